"""Decides which of the things between a failure and its success was the cause, if any can be named.

The fix is one of three things: the command itself, run another way; up to three steps such as an install, a
generator or a service; or edits to at most three files. A step that bears on the error comes first, as one
does that names the missing module. A cosmetic change is never the fix, unless the error names that very
option. If a script makes a missing file and the command then passes with `--verbose`, the script is the fix.

What the user does in between decides whether the agent gets the credit. After a command of theirs that may
write, nothing is learnt. Nor is it after a report such as "vpn is up now", unless an edit then changes the
host or port that failed. After an instruction, what the agent did is learnt. After any other words, only a
step that bears on the error is.
"""

import os
import re
from dataclasses import dataclass, field

from ix_hooks.core.platform.paths import is_absolute
from ix_hooks.lessons import outside, remarks
from ix_hooks.lessons.commands import Run
from ix_hooks.lessons.episodes import Edits, Episode
from ix_hooks.lessons.equivalence import differences

# With more edited files than this, there is no telling which of them was the fix.
MAX_FILES = 3
MAX_STEPS = 3
_QUERIES = re.compile(r"list|show|freeze|ls|info|view|status|ps|logs|why|--version|--help|-h|-V")
_PROBES = re.compile(
    r"(?:env|printenv|lsof|ss|netstat|pgrep|top|free|ping|dig|nslookup|host|nc|pg_isready|whereis|hash|ldd)$"
)
# What an agent does between two runs of the tests anyway.
_ROUTINE = re.compile(
    r"git (?:add|commit|push|fetch|branch|tag)\b|gh |(?:\S+ ){0,2}(?:\w*lint|fmt|format|prettier|ruff|"
    r"black|mypy|pyright|flake8|typecheck|clippy|vet)\b"
)
_PROSE = (".md", ".rst", ".adoc")
_SETTINGS = re.compile(
    r"(?i)(?:^|/)\.env|config|settings|conftest|requirements|[mr]akefile|gemfile|"
    r"\.(?:toml|ini|cfg|ya?ml|json|properties|gradle|xml|mod)$"
)


@dataclass
class Cause:
    steps: list[Run] = field(default_factory=list)
    is_variant: bool = False  # the command itself was run another way
    edits: Edits = field(default_factory=dict)


def cause_of(episode: Episode, worked: Run) -> Cause | None:
    if episode.changes.user_acted:
        return None
    cause = _Inquiry(episode, worked).cause()
    return cause if cause.steps or cause.is_variant or cause.edits else None


def in_project(edits: Edits) -> Edits:
    return {path: names for path, names in edits.items() if not is_absolute(path)}


class _Inquiry:
    """A thing *bears on* the error if there is evidence for it, beyond having come before the success."""

    def __init__(self, episode: Episode, worked: Run) -> None:
        self._episode, self._worked = episode, worked
        self._failure, self._changes = episode.failure, episode.changes
        self._trouble = outside.trouble_of(self._failure.line, f"{episode.run.text()}\n{episode.output}")
        self._differences = differences(episode.run, worked, self._failure.line)
        self._said = "\n".join(self._changes.said)
        self._is_instructed = remarks.instructs(self._said) and not remarks.asks_to_retry(self._said)

    def cause(self) -> Cause:
        if remarks.reports_a_fix(self._said):
            moved = {path: names for path, names in self._changes.edits.items() if self._moves(path)}
            return self._by_edits(moved, [])
        edits = {path: names for path, names in self._changes.edits.items() if self._may_be_fix(path)}
        runs = [run for run in self._changes.runs if self._may_be_step(run)]
        steps = self._likeliest(runs, edits)
        is_variant = self._is_variant(steps, runs)
        if (steps or is_variant) and not self._are_edits_needed(edits, steps):
            return Cause(steps, is_variant)
        return self._by_edits(edits, steps)

    def _are_edits_needed(self, edits: Edits, steps: list[Run]) -> bool:
        if self._failure.is_of_environment() or self._trouble:
            return any(self._moves(path) for path in edits)
        if self._failure.misses_a_file() and steps:
            return any(self._edit_bears(path) and not self._is_run(path, steps) for path in edits)
        return bool(edits) or self._changes.undone

    def _by_edits(self, edits: Edits, steps: list[Run]) -> Cause:
        # Rewriting a throw-away script, or running one that may change anything, is no fix that can be named.
        scratch = [run for run in (self._worked, *self._changes.runs) if self._is_scratch(run)]
        if self._changes.undone or any(self._is_run(path, scratch) for path in self._changes.edits):
            return Cause()
        # An edit to what the session itself had just written mends a slip, which will not come back.
        own = {
            path: names for path, names in in_project(edits).items() if not self._episode.had_touched(path)
        }
        if not own or len(edits) > MAX_FILES:
            return Cause()
        return Cause(steps, edits=own)

    def _may_be_fix(self, path: str) -> bool:
        """Say whether the edits to a file can have cured the error."""
        is_about_prose = re.search(r"(?i)docstring|comment|doc\b|\.(?:md|rst)\b", self._failure.line)
        if (path.endswith(_PROSE) or self._changes.diffs[path].is_cosmetic()) and not is_about_prose:
            return False
        if self._trouble:
            return self._moves(path) or outside.edit_cures(self._trouble, self._changes.diffs[path].new())
        if not self._said:
            return True
        if self._failure.is_of_environment() or self._failure.misses_a_file():
            return self._edit_bears(path)
        if remarks.asks_to_retry(self._said):
            return self._edit_bears(path)
        return self._is_instructed or self._edit_bears(path) or os.path.basename(path) in self._episode.output

    def _moves(self, path: str) -> bool:
        """Say whether the edits to a file changed the host or port that could not be used."""
        if not self._trouble or not self._trouble.has_address:
            return False
        diff = self._changes.diffs[path]
        if diff.is_unseen:
            return bool(_SETTINGS.search(path)) and not self._said
        return outside.changes_address(self._failure.line, diff.old(), diff.new())

    def _edit_bears(self, path: str) -> bool:
        diff = self._changes.diffs[path]
        if self._names_it(f"{path}\n{diff.old()}\n{diff.new()}"):
            return True
        return self._is_instructed and bool(_SETTINGS.search(path))

    def _may_be_step(self, run: Run) -> bool:
        if run.is_test() or self._only_queries(run):
            return False
        if run.only_sets_cosmetics() and not self._names_it(run.text()):
            return False
        if run.text() in (before.text() for before in self._worked.context):
            return False
        if self._trouble:
            # Of what the user asks for, only a script of unknown purpose may be a cure.
            return self._step_bears(run) or (self._is_asked_for(run) and "/" in " ".join(run.launcher))
        if self._said and not (self._is_instructed or self._step_bears(run) or self._is_asked_for(run)):
            return False
        is_routine = self._episode.run.is_test() and _ROUTINE.match(" ".join(run.core))
        return run.prepares() or not is_routine

    def _only_queries(self, run: Run) -> bool:
        if run.tool == "curl":
            return not run.written and {"-o", "-O", "-X", "-d", "-LO", "--output"}.isdisjoint(run.core)
        return bool(_PROBES.match(run.tool)) or any(map(_QUERIES.fullmatch, run.core[:3]))

    def _likeliest(self, runs: list[Run], edits: Edits) -> list[Run]:
        """Pick the commands between failure and success that are likeliest to have made the difference."""
        chosen = [run for run in runs if self._step_bears(run)]
        if not self._variant_bears():
            chosen = chosen or [run for run in runs if run.generates() and self._failure.misses_a_file()]
        chosen = chosen or [run for run in runs if run.prepares()]
        if not chosen and not self._variant_bears():
            chosen = [run for run in runs if run.generates()] or self._of_unknown_purpose(runs, edits)
        return list({run.text(): run for run in chosen}.values())[-MAX_STEPS:]

    def _of_unknown_purpose(self, runs: list[Run], edits: Edits) -> list[Run]:
        """Credit commands of unknown purpose only if nothing else can have been the fix."""
        if len(runs) > MAX_STEPS or self._changes.undone or any(map(self._is_scratch, runs)):
            return []
        if self._failure.misses_a_file():
            edits = {path: names for path, names in edits.items() if self._edit_bears(path)}
        return [] if edits else runs

    def _step_bears(self, run: Run) -> bool:
        """Say whether a command sets up something that the error names."""
        if run.is_inline:
            return False
        if self._trouble:
            if run.installs() or _ROUTINE.match(" ".join(run.core)):
                return False
            is_service = run.in_background and self._trouble.is_of_service
            return is_service or outside.command_cures(self._trouble, run.text())
        if run.tool == "rm" and self._changes.edits:
            return False  # a clean-up
        if self._failure.misses_a_file() and not run.handles_files():
            missing = self._failure.missing_file()
            if missing and missing in "\n".join([run.output, *run.written, *run.core[1:]]).lower():
                return True
        return self._names_it(run.text()) and (run.prepares() or run.generates() or run.handles_files())

    def _is_asked_for(self, run: Run) -> bool:
        return " ".join(run.core[:2]).lower() in self._said.lower()

    def _is_variant(self, steps: list[Run], runs: list[Run]) -> bool:
        """Say whether the change to the command itself is to be credited."""
        if not self._differences:
            return False
        if self._variant_bears():
            return True
        if self._trouble or self._differences == {"python", "python3"}:
            return False
        if self._said and not (self._is_instructed or self._is_asked_for(self._worked)):
            return False
        if not steps:
            # Something else was done that cannot be named, and an option is not likelier than that.
            return not (runs and self._has_only_other_options())
        is_explained = self._failure.misses_a_file() or any(map(self._step_bears, steps))
        is_explained |= self._failure.is_of_environment()
        return not (is_explained and self._has_only_other_options())

    def _has_only_other_options(self) -> bool:
        return self._worked.manner() == self._episode.run.manner()

    def _variant_bears(self) -> bool:
        changed = " ".join(sorted(self._differences))
        if self._trouble:
            is_elsewhere = self._trouble.has_address and re.search(r"\b\d{4,5}\b", changed)
            return bool(is_elsewhere) or outside.command_cures(self._trouble, changed)
        if self._failure.is_of_environment() and not self._has_only_other_options():
            return True
        is_suggested = any(word in self._episode.output for word in self._differences if word[:2] == "--")
        return is_suggested or self._names_it(changed)

    def _names_it(self, text: str) -> bool:
        names = {name.partition(".")[0] or name for name in self._failure.names()}
        names |= {name.lower() for name in re.findall(r"\b[A-Z]+(?:_[A-Z\d]+)+\b", self._failure.line)}
        return any(name in text.lower() for name in names)

    def _is_scratch(self, run: Run) -> bool:
        return run.is_inline or any(self._is_run(path, [run]) for path in self._episode.scratch)

    @staticmethod
    def _is_run(path: str, runs: list[Run]) -> bool:
        return any(run.tool == os.path.basename(path) for run in runs)
