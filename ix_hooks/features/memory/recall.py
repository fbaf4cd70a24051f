"""Recall: the stored items that bear on a prompt, each with the last word on it."""

from __future__ import annotations

from ix_hooks import hosts
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import Reply
from ix_hooks.features.memory.access import access_of, require_store, scan_documents
from ix_hooks.features.memory.telling import STANDING, block, claims_rule, is_news, prompt_stamp_of, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item
    from ix_hooks.memory.last_word.passages import Passage
    from ix_hooks.memory.recall import Recall

# A result that scores below this share of the best one is not worth its tokens beside it.
_LEAST_SHARE = 0.4
_ORDER = "The latest is first, and holds where they differ."
_HANDED_OVER = "(as in the hand-off)"
# What the turn's summary quotes of an item.
_NOTE_CHARACTERS, _NOTE_WORDS = 60, 4


def recalled(request: Request) -> Reply:
    scan_documents(request)
    require_store(request)
    _note_unreported_compaction(request)
    search = _search(request)
    most = int(settings.RECALL_LIMIT.number())
    # Cut before those already given are taken out: a repeated prompt must not draw the next best.
    best = _best(request, search)[:most]
    if not best:
        raise Silence("nothing stored bears on the prompt")

    from ix_hooks.core.markup import MEMORY_TAG

    room = int(settings.RECALL_TOKENS.number() * 4) - len(block(MEMORY_TAG, [], _ORDER))
    passages = _arranged(request, search, best, most, room)
    if not passages:
        raise Silence("what bears on the prompt has been given, or tells nothing")
    items = [item for passage in passages for item in passage]
    if not [item for item in (*items, *best) if is_news(request, item)]:
        # The briefing runs at the same time, and may have claimed them since they were arranged.
        raise Silence("what bears on the prompt has been given")
    if any(_is_rule(request, item) for item in items):
        room -= len(STANDING) + 1
    context = _block(request, passages, _lines(request, passages, search.worth, room))
    return Reply(context=context, note=_note(passages), quotes=tuple(item.id for item in items))


def _note_unreported_compaction(request: Request) -> None:
    """Take a compaction from the transcript if `ix-session`, which is told of it, failed or did not run."""
    if request.session.compacted_at():
        return
    if moment := hosts.load(request.event.host).recent_compaction(request.event):
        request.session.note_compaction(moment)


def _search(request: Request) -> Recall:
    from ix_hooks.core.markup import without_injected, without_private
    from ix_hooks.memory.documents import document_scopes
    from ix_hooks.memory.item import OPEN
    from ix_hooks.memory.keywords import Filter
    from ix_hooks.memory.recall import Recall

    access, event = access_of(request), request.event
    scopes = [*access.scopes, *document_scopes(access)]
    wanted = Filter(
        scopes, not_session=event.session, statuses=[OPEN], compacted=request.session.compacted_at()
    )
    return Recall(without_injected(without_private(event.prompt)), wanted)


def _best(request: Request, search: Recall) -> list[Item]:
    from ix_hooks.memory.documents import is_current
    from ix_hooks.memory.item import MEMORY

    hits = search.relevant()
    for problem in search.problems:
        request.log.note("ERROR", problem)
    if not hits:
        return []

    from ix_hooks.features.memory.host_knowledge import is_known_to_host

    access = access_of(request)
    hits = [hit for hit in hits if not is_known_to_host(request, hit.item)]
    current = [hit for hit in hits if is_current(access, hit.item)]
    if len(current) < len(hits):
        scan_documents(request, is_behind=True)
    best = [hit.item for hit in current if hit.item.source == MEMORY][:1]  # it was kept on purpose
    best += [hit.item for hit in current if hit.score >= _LEAST_SHARE * current[0].score]
    return list({stamp_of(item): item for item in best}.values())  # the same words may be in two scopes


def _arranged(request: Request, search: Recall, best: list[Item], most: int, room: int) -> list[Passage]:
    from ix_hooks.memory.last_word.passages import Arrangement
    from ix_hooks.memory.last_word.threads import Threads
    from ix_hooks.memory.schema import MEMORY as FILE

    arrangement = Arrangement(most, room)
    with FILE.reading() as database:
        threads = Threads(database, access_of(request).scopes, search.worth)
        for item in best:
            # Of an item that has been given, only what came later needs room.
            if request.session.is_claimed(stamp_of(item)) or not arrangement.shuts_out(item):
                arrangement.add(_untold(request, item, threads.of(item)))
    return arrangement.passages()


def _untold(request: Request, item: Item, thread: list[Item]) -> list[Item]:
    """Leave out what the model has. A correction is said again, though, with what it corrects."""
    from ix_hooks.memory.last_word.cues import corrects

    def is_in_context(each: Item) -> bool:
        is_own = bool(each.session) and each.session == request.event.session
        return is_own and each.time >= request.session.compacted_at()

    def is_told(each: Item) -> bool:
        return is_in_context(each) or request.session.is_claimed(stamp_of(each))

    if is_told(item):
        return [each for each in thread if each.time > item.time and not is_told(each)]
    return [each for each in thread if not is_in_context(each) or corrects(each.text)]


def _block(request: Request, passages: list[Passage], lines: list[str]) -> str:
    """Give the user's rules as theirs, since the briefing will not give them again."""
    from ix_hooks.core.markup import MEMORY_TAG

    rules, others = [], []
    for (item, *_), line in zip(passages, lines, strict=True):
        if not _is_rule(request, item):
            others.append(line)
        elif claims_rule(request, item):
            rules.append(line)
    if not rules and not others:
        raise Silence("what bears on the prompt has been given")
    return block(MEMORY_TAG, others, _ORDER if len(others) > 1 else "", rules)


def _is_rule(request: Request, item: Item) -> bool:
    if not item.is_standing_rule():
        return False
    from ix_hooks.features.memory.rules import is_in_force

    return is_in_force(request, item)


def _lines(request: Request, passages: list[Passage], worth: dict[str, float], room: int) -> list[str]:
    from ix_hooks.core.text import shares
    from ix_hooks.features.memory.marking import marked
    from ix_hooks.memory.item import EXCHANGE
    from ix_hooks.memory.last_word.passages import size_of
    from ix_hooks.memory.lines import line_of, line_of_conversation

    limits = shares([size_of(passage) for passage in passages], room - len(passages))
    spare = (room - len(passages) - sum(limits)) // len(passages)
    lines = []
    for passage, limit in zip(passages, limits, strict=True):
        if passage[0].source == EXCHANGE:
            line = line_of_conversation(
                [_unrepeated(request, item) for item in passage], worth, limit + spare
            )
        else:
            line = line_of(passage[0], worth, limit + spare)
        lines.append(marked(request, passage[-1], line, limit + spare))
    return lines


def _unrepeated(request: Request, item: Item) -> Item:
    """Point to the hand-off for a prompt that it has quoted."""
    if len(item.text) <= len(_HANDED_OVER) or not request.session.is_claimed(prompt_stamp_of(item)):
        return item
    from ix_hooks.memory.item import Item

    return Item(source=item.source, text=_HANDED_OVER, reply=item.reply, time=item.time)


def _note(passages: list[Passage]) -> str:
    from ix_hooks.core.text import shorten
    from ix_hooks.memory.item import DOCUMENT

    names = []
    for passage in passages:
        item = passage[-1]
        if len(item.text.split()) < _NOTE_WORDS:  # a bare "yes" does not say what was recalled
            item = passage[0]
        if item.source == DOCUMENT:
            names.append(f"{item.path}:{item.line}")
        else:
            names.append(f'"{shorten(" ".join(item.text.split()) or item.reply, _NOTE_CHARACTERS)}"')
    return f"recalled {', '.join(names)}"
