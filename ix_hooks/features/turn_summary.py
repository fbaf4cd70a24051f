"""The line that tells the user, at the end of a turn, what was injected."""

from ix_hooks.core import activity
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import shares
from ix_hooks.events.event import Reply

SHOWN = 3
# For the notes together. A note may quote what was recalled, and the line is read at a glance.
MAX_CHARACTERS = 240


def summary(ledger: bytes, turn: str) -> Reply:
    entries = [entry for entry in activity.parse(ledger) if not turn or entry.turn in (turn, "")]
    notes = list(dict.fromkeys(entry.text for entry in entries if entry.text))
    if not notes:
        raise Silence("nothing was injected this turn")
    limits = shares([len(note) for note in notes[:SHOWN]], MAX_CHARACTERS)
    shown = list(map(_cut, notes, limits))
    if len(notes) > SHOWN:
        shown.append(f"and {len(notes) - SHOWN} more")
    line = f"[ix] This turn: {'; '.join(shown)}"
    return Reply(message=line if line.endswith("…") else f"{line}.")


def _cut(note: str, limit: int) -> str:
    """Cut a note between words, and close a quotation that the cut leaves open."""
    if len(note) <= limit:
        return note
    kept = note[: limit - 2]
    if " " in kept[limit // 2 :]:  # some scripts have no spaces
        kept = kept.rpartition(" ")[0]
    kept = kept.rstrip(",;:… ") + "…"
    if kept.count("“") > kept.count("”"):
        return f"{kept}”"
    if kept.count('"') % 2:
        return f'{kept}"'
    return kept
