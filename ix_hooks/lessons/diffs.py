"""What the edits to one file changed, as far as a transcript shows. It is weighed, and never stored."""

import re
from dataclasses import dataclass, field

from ix_hooks.lessons.cosmetic import code_lines

_MAX_LENGTH = 50_000
_SUBSTITUTION = re.compile(r"s([/|#,@])(.*?)(?<!\\)\1(.*?)(?<!\\)\1")


@dataclass
class Diff:
    removed: set[str] = field(default_factory=set)  # lines of code
    added: set[str] = field(default_factory=set)
    is_unseen: bool = False  # the text of some edit is not known
    changes_code: bool = False

    def take(self, old: str, new: str) -> None:
        before, after = code_lines(old[:_MAX_LENGTH]), code_lines(new[:_MAX_LENGTH])
        self.removed |= set(before) - set(after)
        self.added |= set(after) - set(before)
        self.is_unseen |= old == new or max(len(old), len(new)) > _MAX_LENGTH
        self.changes_code |= before != after

    def is_cosmetic(self) -> bool:
        return not (self.is_unseen or self.changes_code)

    def old(self) -> str:
        return "\n".join(self.removed)

    def new(self) -> str:
        return "\n".join(self.added)


def replacement_of(script: str) -> tuple[str, str]:
    """Return what a script for `sed` or `perl` replaces, and with what. Any other script is all new text."""
    found = _SUBSTITUTION.findall(script[:2000])
    if not found:
        return "", script
    return "\n".join(old for _, old, _ in found), "\n".join(new for _, _, new in found)
