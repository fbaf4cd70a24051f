"""Takes the host's own words off a tool's result, so that an error reads the same in every host."""

import os
import re

from ix_hooks.core import disk
from ix_hooks.events.event import KILLED

_GUIDANCE = '" succeeded. Additional guidance from postToolUse hooks:\n'
_STATUS = r"<(?:shellId: |(?:detached )?command |exited )[^<>]*>"
_SAVED = r"Output too large to read at once \([^)\n]*\)\. Saved to: ([^\n\0]+)\n.*\n\nPreview \(.*\):\n"
_COMPACTED = " was automatically compacted. Compacted output below."


class ShellResult:
    """What a command printed, and how it stands. `exit_code` is None unless the last line gives one."""

    def __init__(self, text: str) -> None:
        text = without_guidance(text)
        output, _, status = text.rstrip().rpartition("\n")
        if not re.fullmatch(_STATUS, status):
            output, status = text, ""
        code = re.search(r"exit code (-?\d{1,10})>", status)
        shell = re.search(r"(?:shellId|id): ([^\s>]+)", status)
        self.exit_code = int(code[1]) if code else None
        self.shell = shell[1] if shell else ""
        self.is_running = bool(status) and not code
        self._shown = output

    @property
    def failed(self) -> bool:
        return bool(self.exit_code)

    @property
    def was_killed(self) -> bool:
        return self.exit_code in KILLED

    def output(self) -> str:
        """Return what was printed. Of a long output the host shows only the start, which has no error."""
        first, _, rest = self._shown.partition("\n")
        if _COMPACTED in first:
            return rest
        if not first.startswith("Output too large") or not (saved := re.match(_SAVED, self._shown)):
            return self._shown
        folder, name = os.path.split(saved[1])
        if "-copilot-tool-output-" in name and (whole := disk.text_of(folder, name)):
            return ShellResult(whole)._shown
        return self._shown[saved.end() :]


def without_guidance(text: str) -> str:
    """Drop what hooks have added to a result."""
    result, found, _ = text.partition(_GUIDANCE)
    if not found:
        return text
    return result.rpartition('Tool "')[0].removesuffix("\n\n")
