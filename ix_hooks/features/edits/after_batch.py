"""What `ix-verify` does after a batch: reads the agent's changes once, for the breaks and for the tests."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import cache

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.git import GitError
from ix_hooks.core.log import describe_error
from ix_hooks.events.event import Reply
from ix_hooks.features.edits import break_report, edit_record, turn_base
from ix_hooks.features.edits.authorship import OwnChanges, own_changes
from ix_hooks.features.edits.tests_to_run import Reminder
from ix_hooks.graph.verify.base import Base, is_merging, is_watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ix_hooks.events.request import Request
    from ix_hooks.graph.verify.comparison import Comparison


def report(request: Request, since: float) -> Reply:
    """Report on each work tree that the calls worked in. They began after `since`."""
    replies, reasons = [], []
    for tree in request.work_trees():
        request.move_to(tree)
        try:
            replies.append(_report_on_tree(request, since))
        except GitError as error:
            reasons.append(f"there is no base to compare with: {error}")
        except Silence as reason:
            reasons.append(str(reason))
    if not replies:
        raise Silence("; ".join(dict.fromkeys(reasons)))
    return Reply.of_all(replies)


def _report_on_tree(request: Request, since: float) -> Reply:
    verifies = request.force or settings.VERIFY.is_on()
    try:
        base = _base(request, since)
    except Silence:
        if verifies and (reply := break_report.report_on_merge(request)):
            return reply
        raise
    own = own_changes(request, edit_record.VERIFY, base, since, is_watched)
    with ExitStack() as stack:
        compare = cache(lambda: stack.enter_context(closing(_comparison(request, own))))
        breaks = break_report.BreakReport(request, own, compare)
        replies, reasons = [], []
        if verifies:
            try:
                replies.append(breaks.report())
            except Silence as reason:
                reasons.append(str(reason))
        if request.force or settings.TESTS_TO_RUN.is_on():
            try:
                replies.append(_tests(request, own, compare, breaks.is_sound if verifies else None))
            except Silence as reason:
                reasons.append(str(reason))
            except Exception as error:  # which must not cost the agent the breaks
                request.log.note("ERROR", describe_error(error))
    if not replies:
        raise Silence("; ".join(reasons))
    return Reply.of_all(replies)


def _comparison(request: Request, own: OwnChanges) -> Comparison:
    from ix_hooks.features.edits.comparing import comparison_of  # which loads only if something has changed

    return comparison_of(request, own, own.with_new_files, break_report.ENOUGH_FILES)


def _tests(
    request: Request, own: OwnChanges, compare: Callable[[], Comparison], is_sound: bool | None
) -> Reply:
    """Name the tests, unless something is broken. `is_sound` is None if breaks were not looked for."""
    tests = Reminder(request, own, turn_base.began(request))
    tests.note_runs()
    tests.require_news()
    if is_sound is None:
        is_sound = not compare().broken_files()
    if not is_sound:
        raise Silence("the tests wait until nothing is broken")
    return tests.report(compare())


def _base(request: Request, since: float) -> Base:
    root = request.project.root
    if is_merging(root):
        turn_base.pin(request)  # what it brings in, and the mending of its conflicts, belong to the base
        raise Silence("a merge or rebase is under way")
    if not turn_base.has_base(request):
        base = Base.before_commits(root, since)
        request.session.save(turn_base.file_name(request), base.packed())  # so that a commit hides nothing
        return base
    pinned = turn_base.pinned(request)
    if pinned is None or pinned.was_left():
        turn_base.pin(request)
        raise Silence("the base was not pinned, or a merge, rebase or checkout has left it; pinned it anew")
    return pinned
