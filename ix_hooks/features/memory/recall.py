"""Recall: the stored items that bear on a prompt."""

from __future__ import annotations

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count
from ix_hooks.events.event import Reply
from ix_hooks.features.memory.access import access_of, require_store, scan_documents
from ix_hooks.features.memory.host_knowledge import is_known_to_host
from ix_hooks.features.memory.telling import block, is_news

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

# A result that scores below this share of the best one is not worth its tokens beside it.
_LEAST_SHARE = 0.4


def recalled(request: Request) -> Reply:
    scan_documents(request)
    require_store(request)

    from ix_hooks.core.markup import MEMORY_TAG, without_injected, without_private
    from ix_hooks.memory import documents
    from ix_hooks.memory.item import MEMORY, OPEN
    from ix_hooks.memory.keywords import Filter
    from ix_hooks.memory.recall import Recall

    access, event = access_of(request), request.event
    wanted = Filter(
        [*access.scopes, *documents.document_scopes(access)], not_session=event.session, statuses=[OPEN]
    )
    search = Recall(without_injected(without_private(event.prompt)), wanted)
    hits = [hit for hit in search.relevant() if not is_known_to_host(request, hit.item)]
    for problem in search.problems:
        request.log.note("ERROR", problem)
    current = [hit for hit in hits if documents.is_current(access, hit.item)]
    if len(current) < len(hits):
        scan_documents(request, is_behind=True)
    # Cut before those already given are taken out: a repeated prompt must not draw the next best.
    best = [hit.item for hit in current if hit.item.source == MEMORY][:1]  # it was kept on purpose
    best += [hit.item for hit in current if hit.score >= _LEAST_SHARE * current[0].score]
    room = int(settings.RECALL_TOKENS.number() * 4) - len(block(MEMORY_TAG, []))
    best = _distinct(best)[: max(0, min(int(settings.RECALL_LIMIT.number()), room // 120))]
    if not best:
        raise Silence("nothing stored bears on the prompt")
    items = [item for item in best if is_news(request, item)]
    if not items:
        raise Silence("what bears on the prompt has been given")

    from ix_hooks.features.memory.marking import marked
    from ix_hooks.memory.lines import line_of

    lines = {}
    for place, item in enumerate(sorted(items, key=lambda item: len(item.whole_text()))):
        limit = room // (len(items) - place) - 1
        lines[item.id] = marked(request, item, line_of(item, search.worth, limit), limit)
        room -= len(lines[item.id]) + 1
    context = block(MEMORY_TAG, [lines[item.id] for item in items])
    return Reply(context=context, note=f"recalled {count(len(items), 'item')}", quotes=tuple(lines))


def _distinct(items: list[Item]) -> list[Item]:
    """Drop repeats. The same words may be kept in two scopes, or have been said in two conversations."""
    by_text: dict[str, Item] = {}
    for item in items:
        by_text.setdefault(item.whole_text().casefold(), item)
    return list(by_text.values())
