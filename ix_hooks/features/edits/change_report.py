"""What `ix-dependents` says: the users of each symbol that this agent has changed.

Changes are measured from the base of the turn, or from HEAD if both of `ix-verify`'s switches are off.
Besides callers, importers and a test, it gives two mentions that have at least two signs, such as a
template's. What does not fit in a report follows after the next tool call. A file's first version, and edits
inside a submodule, are not reported.

It does not repeat another hook. Callers that a search hint has quoted are given by place alone. A removed
top-level name and the nearest test are left to `ix-verify`, where that covers them.
"""

import time

from ix_hooks.api.backends import backend_for
from ix_hooks.api.maps import ready_graph
from ix_hooks.core import disk, git
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import shorten
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request
from ix_hooks.features.edits import edit_record, turn_base
from ix_hooks.features.edits.authorship import OwnChanges, own_changes
from ix_hooks.graph import open_graph
from ix_hooks.graph.languages import layout
from ix_hooks.graph.verify.base import Base, is_source

# How long to wait for the first map of a work tree.
TIMEOUT = 3
IX_BUDGET = 13
MAX_REPORT = 2000  # of a report that a backend words itself


def report(request: Request, since: float, follows_report: bool) -> Reply:
    """Report on the call's first work tree that has anything to report. The call began after `since`."""
    text = backend_for(request, IX_BUDGET).own_edit_report(follows_report)
    if text is not None:
        context = shorten(f"[ix] {text}".replace("</", "< /"), MAX_REPORT)
        return Reply(context=context, note="listed the users of what changed")
    *firsts, last = request.work_trees()
    for tree in firsts:
        request.move_to(tree)
        try:
            return _report_on_tree(request, since)
        except Silence as reason:
            request.log.note("MISS", str(reason))
    request.move_to(last)
    return _report_on_tree(request, since)


def _report_on_tree(request: Request, since: float) -> Reply:
    own = _own_changes(request, since)
    if not own.changes:
        raise Silence("this agent has changed no source file outside tests")
    sides = (side or b"" for sides in own.changes.values() for side in sides)
    settled = f"diff {request.project.key} {disk.checksum(b''.join(sides))}"
    if request.session.is_claimed(settled):
        raise Silence("the diff has not changed since it was last read")
    _require_graph(request)
    from ix_hooks.features.edits.change_entries import entries_for  # which loads the parsers

    told = {entry.text: entry for entry in entries_for(request, own) if request.session.claim(entry.stamp)}
    if not told:
        request.session.claim(settled)
        raise Silence("no changed symbol has users that were not already reported")
    context = "\n".join(["[ix] Users of what has changed:", *told])
    if any(entry.has_command for entry in told.values()) and request.session.claim("the tests command"):
        context += "\n`ix-hooks tests` prints a command that runs the tests for these changes."
    names = ", ".join(entry.name for entry in told.values())
    return Reply(context=context, note=f"listed the users of {names}")


def _own_changes(request: Request, since: float) -> OwnChanges:
    def is_wanted(path: str) -> bool:
        return is_source(path) and not layout.is_test(path)

    # `ix-verify` may be off, and then nothing is pinned.
    base = turn_base.pinned(request)
    try:
        if base is None or base.was_left():
            base = Base(request.project.root, "HEAD", {}, set())
        request.log.command("git", "diff-index", base.commit)
        return own_changes(request, edit_record.DEPENDENTS, base, since, is_wanted)
    except git.GitError as error:
        raise Silence(f"there is no diff against HEAD: {error}") from None


def _require_graph(request: Request) -> None:
    """Raise Silence if there is no graph, after a short wait in a work tree that is new to the session."""
    try:
        ready_graph(request).close()
    except Silence:
        if request.project.root == request.home.root or not request.session.claim(request.project.key):
            raise
        deadline = time.monotonic() + TIMEOUT
        while not (graph := open_graph(request.project)):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        graph.close()
