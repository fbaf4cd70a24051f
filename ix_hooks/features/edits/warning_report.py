"""The warnings of `ix-verify`: each is given once, and none unless there is cause to look.

Leftovers follow the batch that made them. An edit that is wanting elsewhere waits until the agent turns to
testing or committing, because until then it may be the very next thing that the agent does.
"""

from __future__ import annotations

from ix_hooks.core import settings
from ix_hooks.core.disk import checksum
from ix_hooks.events.event import SHELL
from ix_hooks.graph.verify.base import Changes, checksum_of
from ix_hooks.graph.verify.findings import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.graph.verify.comparison import Comparison
    from ix_hooks.graph.warnings.losses import Losses

_MAX_REMEMBERED = 200


class WarningReport:
    """`is_turning` says that the batch tests, builds or commits changes that no such batch has seen yet."""

    def __init__(self, request: Request, changes: Changes) -> None:
        self._request, self._name = request, f"warnings in {request.project.root}"
        # Checksums: of the changes when last tested, of the losses when last searched, and of what was said.
        saved = request.session.load_json(self._name, ("", "", []), per_agent=True)
        self._tested, self._searched, self._said = saved
        self.is_turning = False
        if settings.VERIFY_SAME_EDIT.is_on() and _tests_or_commits(request):
            state = checksum_of(changes)
            self.is_turning, self._tested = state != self._tested, state

    def news(self, comparison: Comparison, breaks: list[Finding]) -> list[Finding]:
        from ix_hooks.graph.warnings.losses import Losses

        losses = Losses(comparison)
        state = checksum(losses.summary().encode())
        if not self.is_turning and (not losses or state == self._searched):
            return []
        from ix_hooks.graph.warnings.choice import MAX_WARNINGS, likeliest

        found = self._found(comparison, losses, breaks)
        # Leftovers beyond the first few follow as those are mended.
        self._searched = state if len(found) <= MAX_WARNINGS else ""
        if self.is_turning:
            found = [each for each in found if _mark(each) not in self._said]
        news = [each for each in likeliest(found) if _mark(each) not in self._said]
        self._said = [*self._said, *map(_mark, news)][-_MAX_REMEMBERED:]
        saved = [self._tested, self._searched, self._said]
        self._request.session.save_json(self._name, saved, per_agent=True)
        return news

    def _found(self, comparison: Comparison, losses: Losses, breaks: list[Finding]) -> list[Finding]:
        from ix_hooks.graph.warnings.search import search

        # The graph follows an agent's edits, so the project is listed only if there is none.
        unmapped = () if comparison.index.database else comparison.listing().all_stamps()
        return search(comparison, losses, breaks, unmapped, with_unfinished=self.is_turning)


def _tests_or_commits(request: Request) -> bool:
    calls = [call for call in request.event.calls() if call.action == SHELL]
    if not calls:
        return False
    from ix_hooks.events.shell.checking import checks_or_commits

    return any(checks_or_commits(call.command, call.is_powershell) for call in calls)


def _mark(warning: Finding) -> str:
    """Know a warning by its text, as lines move. What follows a colon is evidence, which may grow."""
    claim = warning.problem.partition(":")[0]
    return checksum(ascii((warning.path, claim, warning.source)).encode())
