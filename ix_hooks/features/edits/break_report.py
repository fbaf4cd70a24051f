"""The breaks and warnings of `ix-verify`: says each once, to the agent that made it."""

from __future__ import annotations

from ix_hooks.api.maps import request_maps
from ix_hooks.core.disk import checksum
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count
from ix_hooks.core.work_trees import work_tree_at
from ix_hooks.events.event import EDIT, Reply
from ix_hooks.features.citing import cite_finding, cite_findings, harmless
from ix_hooks.features.edits import turn_base
from ix_hooks.features.edits.warning_report import WarningReport
from ix_hooks.graph.languages.labels import label
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.verify.base import Changes, is_source, is_verified
from ix_hooks.graph.verify.findings import CONFLICT, STILL_TO_DO, WARNINGS, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ix_hooks.events.request import Request
    from ix_hooks.features.edits.authorship import OwnChanges
    from ix_hooks.graph.verify.comparison import Comparison
    from ix_hooks.graph.verify.quota import Quota

MAX_SITES = 10
# A list that was cut goes on when no more of it than this is left, for some sites may be meant to wait.
NEARLY_DONE = 2
# Sites are counted in so many files. Each has to be parsed.
ENOUGH_FILES = 20
# Far more than an agent edits: a generator or a formatter has run, and comparing would take too long.
MAX_FILES = 200
_TOLD, _TO_DO, _COMPARED = "broken callers", "still to do", "compared changes"
_NOT_YOURS = "somebody else's work in progress: leave alone any that you did not cause."
_NOT_ALL_CHECKED = "[ix] What you changed has too many uses to check them all here. `ix-hooks verify` does."


class BreakReport:
    """After `report`, `is_sound` says that the changes were compared, and that nothing is broken."""

    def __init__(self, request: Request, own: OwnChanges, compare: Callable[[], Comparison]) -> None:
        self._request, self._own, self._compare = request, own, compare
        self.is_sound = False

    def report(self) -> Reply:
        request, own = self._request, self._own
        warnings = WarningReport(request, own.with_new_files)
        compared, was_sound = request.session.load_json(_COMPARED, ("", False), per_agent=True)
        is_edit = any(call.action == EDIT for call in request.event.calls())
        if own.with_new_files and own.state == compared and not is_edit and not warnings.is_turning:
            self.is_sound = was_sound
            raise Silence("the changed files are as they were when last compared")
        request.session.release(_COMPARED)
        found, quota = _findings(request, own.with_new_files, warnings, self._compare)
        self.is_sound = all(each.kind in WARNINGS for each in found)
        if quota is None:
            return _worded(request, own, found, may_be_more=False)
        request.session.save_json(_COMPARED, [own.state, self.is_sound], per_agent=True)
        if quota.is_late and not found and request.session.claim(_late(request)):
            return Reply(context=_NOT_ALL_CHECKED, note="could not check every use")
        return _worded(request, own, found, quota.has_cut_short)


def _late(request: Request) -> str:
    return f"not all checked in the turn of {turn_base.began(request)}"


def report_on_merge(request: Request) -> Reply | None:
    """Report the conflict markers that are left, which is all that can be said without a base."""
    from ix_hooks.features.edits.merges import leftover_markers  # few batches get here

    if markers := _news(request, leftover_markers(request)):
        return Reply(context="\n".join(_conflicts(request, markers)), note="found conflict markers")
    return None


def _worded(request: Request, own: OwnChanges, found: list[Finding], may_be_more: bool) -> Reply:
    breaks = [each for each in found if each.kind not in WARNINGS]
    warnings = [each for each in found if each.kind in WARNINGS]
    news = _news(request, [each for each in breaks if each.kind not in STILL_TO_DO])
    to_do = _to_do(request, [each for each in breaks if each.kind in STILL_TO_DO])
    if not own.with_new_files:
        raise Silence("this agent has changed no file of a kind that is verified", "See docs/hooks.md")
    uncovered = [path for path in filter(is_source, own.with_new_files) if not is_verified(path)]
    if uncovered and not found:
        reason = f"nothing is certainly broken, but verify does not cover {label(min(uncovered))}"
        raise Silence(reason, "See docs/hooks.md")
    if not found:
        raise Silence("nothing is certainly broken")
    if not news and not to_do and not warnings:
        raise Silence("every break was already reported")
    lines, notes = [], []
    if markers := [each for each in news[:MAX_SITES] if each.kind == CONFLICT]:
        lines += _conflicts(request, markers)
        notes.append("found conflict markers")
    if broken := [each for each in news if each.kind != CONFLICT]:
        lines += _broken(request, broken, own.are_doubtful, may_be_more)
        notes.append(f"found {count(len(broken), 'site')} broken")
    if to_do:
        heading = f"[ix] Still to do{_where(request)}: new code uses what is not there yet."
        if own.are_doubtful:
            heading += f" It may be {_NOT_YOURS}"
        lines += [heading, *map(cite_finding, to_do)]
        notes.append(f"found {len(to_do)} still to do")
    if warnings:
        heading = f"[ix] Probably unfinished{_where(request)}; check, and leave what is meant to stay:"
        if own.are_doubtful:
            heading = f"[ix] Probably unfinished{_where(request)}. It may be {_NOT_YOURS}"
        lines += [heading, *map(cite_finding, warnings)]
        notes.append(f"gave {count(len(warnings), 'warning')}")
    cited = [*cite_findings(broken[:MAX_SITES]), *((each, cite_finding(each)) for each in (*markers, *to_do))]
    told = tuple(_for_the_record(each, text, own) for each, text in cited if each)
    return Reply(context="\n".join(lines), note=", ".join(notes), breaks=told)


def _for_the_record(found: Finding, text: str, own: OwnChanges) -> dict[str, object]:
    """Give what the report needs to look for a break again."""
    return {
        "text": text,
        "path": found.path,
        "kind": found.kind,
        "marks": found.marks(),
        "root": own.base.root,
        "commit": own.base.commit,
        "isUncommitted": own.rests_on_uncommitted,
    }


def _conflicts(request: Request, markers: list[Finding]) -> list[str]:
    """Blame nobody: git wrote the markers."""
    heading = f"[ix] A conflict is not yet resolved in {count(len(markers), 'file')}{_where(request)}:"
    return [heading, *map(cite_finding, markers[:MAX_SITES])]


def _broken(request: Request, news: list[Finding], is_doubtful: bool, may_be_more: bool) -> list[str]:
    at_least = "at least " if may_be_more else ""
    sites = at_least + count(len(news), "site")
    heading = f"[ix] This turn's edits broke {sites}{_where(request)}:"
    if is_doubtful:
        heading = f"[ix] Recent changes broke {sites}{_where(request)}. They may be {_NOT_YOURS}"
    lines = [heading, *(text for _, text in cite_findings(news[:MAX_SITES]))]
    if len(news) > MAX_SITES:
        lines.append(f"and {at_least}{len(news) - MAX_SITES} more, which follow as these are fixed")
    return lines


def _where(request: Request) -> str:
    """Name the work tree if the agent stands in another, where the same paths are other files."""
    here = work_tree_at(request.home, request.event.cwd) or request.home
    if here.root == request.project.root:
        return ""
    return f" in {harmless(request.project.root)}"


def _findings(
    request: Request, changes: Changes, warnings: WarningReport, compare: Callable[[], Comparison]
) -> tuple[list[Finding], Quota | None]:
    """List the breaks and the warnings that are due. The quota says whether there may be more.

    There is none if no sites were looked at.
    """
    if not changes:
        return [], None
    if sum(map(is_source, changes)) > MAX_FILES:
        raise Silence(f"more than {MAX_FILES} source files have changed", "Run `ix-hooks verify`")

    from ix_hooks.graph.verify.present import NeedsMap

    comparison = compare()
    request.log.command("ix-hooks", "verify", "--base", comparison.base.commit or "HEAD")
    broken_files = comparison.broken_files()
    try:
        breaks = broken_files + comparison.broken_sites()
        if comparison.quota.has_cut_short:
            return breaks, comparison.quota  # a warning would be about the sites that were not reached
        return breaks + warnings.news(comparison, breaks), comparison.quota
    except NeedsMap as error:
        request_maps(request)
        if not broken_files:
            raise Silence(str(error)) from None
    return broken_files, None


def _news(request: Request, breaks: list[Finding]) -> list[Finding]:
    """List the breaks that this agent has not been shown. One that was fixed is news if it comes back.

    While it works off a list that was cut, only another problem is news.
    """
    # A break is known by its text, because its line moves with every edit above it.
    marks: dict[str, Finding] = {}
    for each in sorted(breaks, key=lambda each: is_test(each.path)):
        mark = checksum(ascii((each.path, each.problem, each.source)).encode())
        while mark in marks:
            mark = checksum(mark.encode())
        marks[mark] = each
    name = f"{_TOLD} in {request.project.root}"
    shown, seen = request.session.load_json(name, ([], []), per_agent=True)
    if set(marks) == set(seen):
        return []
    was_cut = not set(seen).issubset(shown)
    shown = [mark for mark in shown if mark in marks]
    news = [mark for mark in marks if mark not in shown]
    if was_cut and len(shown) > NEARLY_DONE:
        known = {marks[mark].problem for mark in marks if mark in seen}
        news = [mark for mark in news if marks[mark].problem not in known]
    request.session.save_json(name, [shown + news[:MAX_SITES], list(marks)], per_agent=True)
    return [marks[mark] for mark in news]


def _to_do(request: Request, wanting: list[Finding]) -> list[Finding]:
    """Give the first use of each thing that new code lacks. It is said once in a turn, however often used."""
    uses: dict[str, list[Finding]] = {}
    for each in sorted(wanting, key=lambda each: is_test(each.path)):
        # A missing import has to be added to each file, and a definition only once.
        place = each.path if each.advice else ""
        uses.setdefault(checksum(ascii((place, each.problem)).encode()), []).append(each)
    if not uses:
        return []
    name = f"{_TO_DO} in {request.project.root}"
    turn, said = request.session.load_json(name, (0, []), per_agent=True)
    if turn != turn_base.began(request):
        said = []
    news = [mark for mark in uses if mark not in said][:MAX_SITES]
    request.session.save_json(name, [turn_base.began(request), said + news], per_agent=True)
    return [_with_count(uses[mark]) for mark in news]


def _with_count(uses: list[Finding]) -> Finding:
    first = uses[0]
    if len(uses) == 1:
        return first
    return first._replace(problem=f"{first.problem}, here and at {count(len(uses) - 1, 'more site')}")
