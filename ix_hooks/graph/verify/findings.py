"""What `verify` reports: breaks, which are certain, and warnings, which are probable."""

from typing import NamedTuple

from ix_hooks.core.disk import checksum

# The kinds of break.
SYNTAX = "syntax"  # a file that parsed and no longer does
CONFLICT = "conflict"  # a leftover conflict marker
REMOVED = "removed"  # a use of what the change took away
SIGNATURE = "signature"  # a call, or a component's tag, that no longer fits
INTERFACE = "interface"  # a type that lacks what its interface, trait or abstract base requires
UNDEFINED = "undefined"  # new code that uses a name, file or member that is not there
ARGUMENTS = "arguments"  # new code that passes what the definition does not take
# An agent often writes the use before the definition, so these are no mistake yet.
STILL_TO_DO = (UNDEFINED, ARGUMENTS)

# The kinds of warning.
LEFTOVER = "leftover"  # a name, route, template, key or variable that is gone from its definition
SAME_EDIT = "same-edit"  # a sibling or a copy that lacks an edit which was made elsewhere
SUPERSEDED = "superseded"  # a definition that the change has copied, or taken the last use from
WARNINGS = (LEFTOVER, SAME_EDIT, SUPERSEDED)


class Finding(NamedTuple):
    path: str
    line: int
    problem: str
    source: str  # the line, as it is written
    kind: str
    advice: str = ""  # kept apart, because a finding is the same one when only its advice changes

    def message(self) -> str:
        if self.advice:
            return f"{self.problem} ({self.advice})"
        return self.problem

    def marks(self) -> list[str]:
        """Give two checksums, by one of which it is known again after its line has moved, or was edited."""
        of_problem = checksum(ascii((self.path, self.line, self.problem)).encode())
        return [mark_of_source(self.path, self.source), of_problem]


def mark_of_source(path: str, source: str) -> str:
    return checksum(ascii((path, source)).encode())


def line_of(text: str, line: int) -> str:
    return "".join(text.split("\n")[line - 1 : line]).strip()
