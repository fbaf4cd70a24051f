"""Reads what the model is told of a shell command, which is all that says whether it failed."""

from ix_hooks.events.event import KILLED

# The lines that may follow the output, last first.
_TRAILERS = ("Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ")
_RUNNING = ("Command is running in background", "Command moved to background")
_CANCELLED = ("Command was cancelled by user", "Command was automatically cancelled")
_KILLED = tuple(map(str, KILLED))


class ShellResult:
    """`output` is the command's own, so that an error has the signature that it has in any other host."""

    def __init__(self, shown: str) -> None:
        text = _unwrapped(shown)
        trailers = {}
        for label in _TRAILERS:
            before, _, line = text.rpartition("\n")
            if line.startswith(label):
                text, trailers[label] = before, line.removeprefix(label)
        status = trailers.get("Exit Code: ", "0")
        self.failed = status != "0"
        self.is_running = text.startswith(_RUNNING)
        self.was_cut_short = text.startswith(_CANCELLED) or "Signal: " in trailers or status in _KILLED
        self.output = "" if text == "Output: (empty)" else text.removeprefix("Output: ")


def _unwrapped(text: str) -> str:
    """Take off the host's tags, its notice of a long output, and what hooks have added after them."""
    if text.startswith("Output too large."):
        text = text.partition("\n")[2]
    if text.startswith("<untrusted_context"):
        return text.partition("\n")[2].partition("\n</untrusted_context>")[0]
    return text.partition("\n\n<hook_context>")[0]
