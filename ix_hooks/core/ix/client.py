"""Runs `ix` for one project: the only place that does.

Each call has a time limit that kills its process group, and a `CMD` line in the debug log. A hook's calls
together stay below the host's timeout. After a timeout, or under `auto` after any failure, hooks leave Ix
alone for `IX_RETRY_SECONDS`; `--force` asks anyway.
"""

from __future__ import annotations

import os
import time

from ix_hooks.core import platform, settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.ix import replies, workspaces
from ix_hooks.core.log import Log
from ix_hooks.core.platform import deadlines, processes
from ix_hooks.core.privacy.faults import describe_faults
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.core.text import shell_line, shorten

MISSING, NOT_MAPPED, UNREACHABLE = "ix_not_found", "workspace_not_mapped", "backend_unreachable"
TIMEOUT, UNSUPPORTED, FAILED = "ix_timeout", "unsupported_by_ix", "ix_failed"
MAP_SECONDS = 900

# Variables and not flags, since a version that lacks one ignores the first and stops at the second.
# IX_MCP_CHILD is what keeps 0.9 from asking the network for a newer release.
_ALWAYS = {"IX_NO_UPDATE_CHECK": "1", "IX_MCP_CHILD": "1", "IX_STRICT_TARGETS": "1", "NO_COLOR": "1"}
# A hook has no time for a search after a miss, and maps only through the guard.
_IN_HOOKS = {"IX_MISS_PROBE": "0", "IX_MAP_BACKGROUND_REFRESH": "0"}
_REJECTIONS = ("unknown option", "unknown command", "required option", "requires Ix Pro")
_START_IT = "Start Ix's server with `ix docker start`, or set IX_BACKEND=embedded"


class Unavailable(Silence):
    """Ix could not answer, which says nothing about what was asked."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message, remedy, code=code)


class Ix:
    """With a `budget`, in seconds for all calls together, it serves a hook and heeds earlier failures."""

    def __init__(self, project: Project, log: Log, budget: float | None = None, force: bool = False) -> None:
        self.project, self.log = project, log
        self.stamps = Stamps(project, force)
        self._end = None if budget is None else time.monotonic() + budget
        self._program = platform.find_program("ix")
        self._must_be_new = False
        if not self._program:
            raise Unavailable(MISSING, "`ix` is not on PATH", "Install Ix, or set IX_BACKEND=embedded")

    def require_workspace(self) -> Ix:
        """Refuse a project that Ix does not know. For one, 0.9 answers from its default workspace."""
        try:
            usual = workspaces.roots(workspaces.usual_config())
            moved = workspaces.roots(workspaces.moved_config())
        except OSError as error:
            raise Unavailable(NOT_MAPPED, f"cannot read {error.filename}", "Check its permissions") from None
        root = self.project.root
        # With no workspace on record there is no wrong one to answer from, so Ix may speak for itself.
        if root not in usual + moved and (usual or moved or settings.BACKEND.value() != "ix"):
            raise self.not_mapped()
        self._must_be_new = bool(usual) and root not in usual
        return self

    def not_mapped(self) -> Unavailable:
        remedy = f"Run `{shell_line('ix', 'map', self.project.root)}`"
        return Unavailable(NOT_MAPPED, f"{self.project.root} is not mapped by Ix", remedy)

    def last_failure(self) -> str:
        """Say why hooks recently got no answer, if they did not."""
        seconds = settings.RETRY.number()
        return self.stamps.recent("stalled", seconds) or self.stamps.recent("failed", seconds) or ""

    def version(self) -> str:
        return self.run(["--version"], settings.STATUS_TIMEOUT.number()).strip().rpartition("\n")[2]

    def status(self) -> replies.Record:
        return self.ask("status", "--root", self.project.root, seconds=settings.STATUS_TIMEOUT.number())

    def ask(
        self, *words: str, seconds: float, target: str | None = None, feed: bytes = b""
    ) -> replies.Record:
        """Return a command's JSON reply. It is empty if 0.9 found no one target; `replies.miss` judges it."""
        return replies.table(replies.parsed(self.run(line(words, "json", target), seconds, feed)))

    def run(self, arguments: list[str], seconds: float, feed: bytes = b"", **variables: str) -> str:
        """Return what a command printed on stdout, whether an answer or the record of a miss."""
        if self._must_be_new:
            self._must_be_new = False
            if self.version().startswith("0.9."):
                raise self.not_mapped()
        if self._end is None:
            return self._run(arguments, seconds, feed, variables)
        self._heed_failures(arguments[0])
        allowed = min(seconds, self._end - time.monotonic())
        if allowed <= 0:
            raise Unavailable(TIMEOUT, "the hook has no time left for Ix", "See docs/code.md")
        try:
            output = self._run(arguments, allowed, feed, _IN_HOOKS | variables)
        except Unavailable as failure:
            if failure.code == UNSUPPORTED:
                self.stamps.write(f"lacks-{arguments[0]}", failure.message)
            elif failure.code != TIMEOUT:
                self.stamps.write("failed", failure.message)
            elif allowed >= min(seconds, 1):  # the last scrap of a budget proves nothing
                self.stamps.write("stalled", failure.message)
            raise
        self.stamps.forget("failed")
        return output

    def _heed_failures(self, command: str) -> None:
        # Where Ix is all that there is, a quick failure is worth another try. A stall never is.
        names = ["stalled", f"lacks-{command}"]
        if settings.BACKEND.value() != "ix":
            names.append("failed")
        for name in names:
            if problem := self.stamps.recent(name, settings.RETRY.number()):
                raise Unavailable(FAILED, f"not asked again yet: {problem}", "See IX_RETRY_SECONDS")

    def _run(self, arguments: list[str], seconds: float, feed: bytes, variables: dict[str, str]) -> str:
        self.log.command("ix", *arguments)
        name = f"`ix {arguments[0]}`"
        environment = {**os.environ, **_ALWAYS, **variables}
        try:
            done = processes.run([self._program, *arguments], seconds, environment, feed, self.project.root)
        except TimeoutError:
            problem = f"{name} did not answer within {round(seconds, 1):g} s"
            raise Unavailable(TIMEOUT, problem, "Check that `ix status` works") from None
        except (OSError, ValueError) as error:
            raise Unavailable(FAILED, f"cannot run {name}: {error}", "Check that `ix status` works") from None

        # stdout comes first, because the same miss exits 0, 1 or 3 by version.
        output = done.stdout.decode(errors="replace")
        value = replies.parsed(output)
        record = replies.table(value)
        if record.get("error") == NOT_MAPPED or output.startswith(f"error code={NOT_MAPPED}"):
            raise self.not_mapped()
        is_down = record.get("error") == UNREACHABLE
        if not is_down and (done.returncode == 0 or value is not None):
            return output
        complaint = replies.plain(done.stderr.decode(errors="replace") + output).split("\n")
        if rejection := next((said for said in complaint if any(cue in said for cue in _REJECTIONS)), ""):
            remedy = "Upgrade Ix, or set IX_BACKEND=embedded"
            raise Unavailable(UNSUPPORTED, f"{name} is refused ({shorten(rejection.strip(), 200)})", remedy)
        said = replies.plain(replies.word(record.get("message"))) or next(filter(_is_cause, complaint), "")
        cause = shorten(said.strip(), 200) or f"exit status {done.returncode}"
        if arguments[0] == "text":  # the one query that needs no server
            raise Unavailable(
                FAILED, f"{name} failed ({cause})", "Check the pattern, and that `rg` is on PATH"
            )
        raise Unavailable(UNREACHABLE, f"{name} failed ({cause})", _START_IT)


def connect(project: Project, log: Log, budget: float = 0, force: bool = False) -> Ix:
    """Return Ix for a hook in one of its workspaces. The deadline grows to hold the `budget`."""
    if fault := describe_faults():
        raise Silence(fault)  # Ix is another program, and is sent prompts and source
    ix = Ix(project, log, budget, force).require_workspace()
    deadlines.postpone(budget + 0.5)
    return ix


def _is_cause(said: str) -> bool:
    return bool(said.strip()) and "Update available" not in said and "ix upgrade" not in said


def line(words: tuple[str, ...] | list[str], style: str, target: str | None = None) -> list[str]:
    """Build Ix's arguments. The format is always given, since its config can change the default."""
    if target is None:
        return [*words, "--format", style]
    return [*words, "--format", style, "--", target]  # after `--`, it is never taken for a flag
