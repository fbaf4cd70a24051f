"""A conversation as turns, whichever host recorded it."""

from dataclasses import dataclass


@dataclass
class Turn:
    """A prompt and all that followed it."""

    prompt: str = ""  # empty unless a person typed it for the model
    reply: str = ""  # what the model said after its last tool call
    session: str = ""
    identity: str = ""  # the host's own, if it has one
    time: float = 0.0
    is_over: bool = False  # another has begun
    offset: int = 0  # where it begins in its file
