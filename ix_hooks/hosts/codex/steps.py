"""Makes a turn's steps from the commands and the changes in Codex's transcript."""

import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from ix_hooks.events.event import EDIT, SHELL
from ix_hooks.events.patches import lines_marked
from ix_hooks.events.payload import Table, string_of, table_of
from ix_hooks.events.transcript import STARTED, USER_RAN, Step, bounded, edited_symbols
from ix_hooks.hosts.codex.recent import CUT_SHORT

# The lines that Codex puts above a command's output. A command that was refused has none.
_WRAPPING = re.compile(
    r"(?:Chunk ID: .*\n)?Wall time: .*\nProcess (?:exited with code (?P<status>-?\d{1,10})|running with .*)\n"
    r"(?:Original token count: .*\n)?Output:\n?"
    r"(?:Warning: truncated output .*\n)?(?:Total output lines: .*\n\n)?"
)
_POWERSHELL = re.compile(r"(?i)(?:^|[\\/])(?:pwsh|powershell)(?:\.exe)?$")


def command_step(item: Table) -> Step | None:
    """Make the step of a command that ran to its end."""
    words, status = item.get("command"), item.get("exit_code")
    if not isinstance(words, list) or not words:
        return None
    step = Step(SHELL, _line_of([str(word) for word in words]), call=string_of(item, "id"))
    step.directory = _path_of(string_of(item, "cwd"))
    step.is_powershell = bool(_POWERSHELL.search(str(words[0])))
    if item.get("source") == "user_shell":
        step.action = USER_RAN
        return step
    if not isinstance(status, int) or status in CUT_SHORT or item.get("status") == "declined":
        return None
    step.output, step.failed = bounded(string_of(item, "aggregated_output")), status != 0
    return step


def with_result(step: Step, result: str) -> Step | None:
    """Complete a command's step from what the model was given, where it has no row of its own or not yet."""
    wrapping = _WRAPPING.match(result)
    if not wrapping:
        return None
    if wrapping["status"] is None:
        step.action = STARTED
        return step
    status = int(wrapping["status"])
    step.output, step.failed = bounded(result[wrapping.end() :]), status != 0
    return None if status in CUT_SHORT else step


def edit_steps(changes: Table, call: str) -> Iterator[Step]:
    """Make a step for each file of a patch that was applied."""
    for path in changes:
        change = table_of(changes, path)
        step = Step(EDIT, path=string_of(change, "move_path") or path, call=call)
        if change.get("type") == "add":
            step.creates, step.replacement = True, ("", string_of(change, "content"))
        elif change.get("type") == "delete":
            step.replacement = (string_of(change, "content"), "")
        else:
            hunks = string_of(change, "unified_diff")
            step.replacement = (lines_marked(hunks, " ", "-"), lines_marked(hunks, " ", "+"))
            step.symbols = edited_symbols(
                step.replacement[0], lines_marked(hunks, "-"), lines_marked(hunks, "+")
            )
        yield step


def _line_of(words: list[str]) -> str:
    """Return the command line that a shell was given."""
    if len(words) > 2 and words[-2].lower() in ("-lc", "-c", "-command", "/c"):
        return words[-1]
    return shlex.join(words)


def _path_of(place: str) -> str:
    """Turn a file's URL, which older versions give as a path, into a path."""
    if place.startswith("file://"):
        place = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(place.removeprefix("file://")))
    return place.replace("\0", "")
