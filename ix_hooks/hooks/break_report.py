"""What `ix-verify` does: pins the base when a prompt arrives, and says each break once."""

from __future__ import annotations

import json

from ix_hooks.core import settings
from ix_hooks.core.disk import checksum
from ix_hooks.core.git import GitError
from ix_hooks.core.session import BASE
from ix_hooks.core.text import count, printable
from ix_hooks.events.event import EDIT, Reply, Silence
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.verify.base import Base, Changes, is_merging
from ix_hooks.hooks.graph_access import harmless, quote, refresh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.graph.verify.judge import Break

MAX_SITES = 10
# Far more than an agent edits: a generator or a formatter has run, and comparing would take too long.
MAX_FILES = 200
# From this many on, comparing is slow enough not to be repeated after every run of the tests.
MANY_FILES = 20
SNIPPET = 100
_TOLD, _COMPARED = "broken callers", "compared changes"


def begin_turn(request: Request) -> str:
    """Pin the base, and say what was done."""
    if request.event.is_notification and request.session.load(BASE):
        return "a notification does not begin a new turn"
    try:
        _pin(request)
    except GitError as error:
        return f"cannot pin the base: {error}"
    return "pinned the base of this turn"


def is_watching(request: Request) -> bool:
    """Whether the hook runs in this session, and has a base to compare with."""
    return settings.VERIFY.is_on() and bool(request.session.load(BASE))


def _pin(request: Request) -> None:
    # Should this fail or run out of time, the last turn's base must not stand in: the user has edited since.
    request.session.save(BASE, b"")
    request.session.save(BASE, Base.pin(request.project.root).packed())


def report(request: Request) -> Reply:
    try:
        base = _base(request)
        changes = base.changes()
        breaks = _breaks(request, base, changes)
        if base.adopt([path for path in _edited(request) if path not in changes]):
            request.session.save(BASE, base.packed())
    except GitError as error:
        raise Silence(f"there is no base to compare with: {error}") from None
    news = _news(request, breaks)
    if not changes:
        raise Silence("no file has changed in a language that is verified", "See docs/verify.md")
    if not news:
        raise Silence("every break was already reported" if breaks else "nothing is certainly broken")
    rows = [
        f"{printable(b.path)}:{b.line} {quote(b.source, SNIPPET)}: {harmless(b.problem)}"
        for b in news[:MAX_SITES]
    ]
    if len(news) > MAX_SITES:
        rows.append(f"and {len(news) - MAX_SITES} more, which follow as these are fixed")
    sites = count(len(news), "site")
    return Reply(
        context="\n".join([f"[ix] This turn's edits broke {sites}:", *rows]), note=f"found {sites} broken"
    )


def _base(request: Request) -> Base:
    root = request.project.root
    if is_merging(root):
        _pin(request)  # what it brings in, and the mending of its conflicts, belong to the base
        raise Silence("a merge or rebase is under way")
    packed = request.session.load(BASE)
    if packed is None:
        base = Base.at(root, "HEAD")
        request.session.save(BASE, base.packed())  # so that a later commit hides nothing
        return base
    pinned = Base.unpacked(packed)
    if pinned is None or pinned.root != root or pinned.was_left():
        _pin(request)
        raise Silence("the base was not pinned, or a merge, rebase or checkout has left it; pinned it anew")
    return pinned


def _edited(request: Request) -> list[str]:
    calls = request.event.batch or (request.event,)
    given = (path for call in calls if call.action == EDIT for path in call.paths if path.isprintable())
    return [path for each in given if (path := request.project.relative(each, request.event.cwd))]


def _breaks(request: Request, base: Base, changes: Changes) -> list[Break]:
    if not changes:
        return []
    if len(changes) > MAX_FILES:
        raise Silence(f"more than {MAX_FILES} source files have changed", "Run `ix-hooks verify`")
    if len(changes) >= MANY_FILES and not _edited(request) and _was_compared(request, changes):
        raise Silence("the changed files are as they were when last compared")

    from ix_hooks.graph.lookahead import Lookahead

    ahead = Lookahead(request.project)

    from ix_hooks.graph.verify.breaks import NeedsMap, find_breaks

    request.log.command("ix-hooks", "verify", "--base", base.commit or "HEAD")
    try:
        return find_breaks(request.project, base, changes, ahead)
    except NeedsMap as error:
        request.session.save(_COMPARED, b"", per_agent=True)
        refresh(request)
        raise Silence(str(error)) from None


def _was_compared(request: Request, changes: Changes) -> bool:
    mark = checksum(b"\0".join(side or b"" for sides in changes.values() for side in sides)).encode()
    last = request.session.load(_COMPARED, per_agent=True)
    request.session.save(_COMPARED, mark, per_agent=True)
    return mark == last


def _news(request: Request, breaks: list[Break]) -> list[Break]:
    """The breaks that this agent has not been shown. One that was fixed is news again if it comes back."""
    # A break is known by its text, because its line moves with every edit above it.
    marks: dict[str, Break] = {}
    for each in sorted(breaks, key=lambda each: is_test(each.path)):
        mark = checksum(ascii((each.path, each.problem, each.source)).encode())
        while mark in marks:
            mark = checksum(mark.encode())
        marks[mark] = each
    saved = request.session.load(_TOLD, per_agent=True)
    shown, seen = json.loads(saved) if saved else ([], [])
    if set(marks) == set(seen):
        return []
    shown = [mark for mark in shown if mark in marks]
    news = [mark for mark in marks if mark not in shown]
    request.session.save(_TOLD, json.dumps([shown + news[:MAX_SITES], list(marks)]).encode(), per_agent=True)
    return [marks[mark] for mark in news]
