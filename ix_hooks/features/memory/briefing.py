"""The briefing: what every session should know, whatever its prompt."""

from __future__ import annotations

import time

from ix_hooks import hosts
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.events.event import Reply
from ix_hooks.features.memory.access import access_of, require_store
from ix_hooks.features.memory.telling import block, is_news, use_prompt_stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request

BRIEFING_SECONDS, BRIEFING_CHARS = 600, 2000


def briefing(request: Request) -> Reply:
    require_store(request)
    use_prompt_stamps(request)
    if hosts.load(request.event.host).keeps_prompt_context:
        return _briefing(request)
    # Such a host's sessions come and go, so the window is that of the workspace and the agent.
    stamps = Stamps(Project(request.directory), request.force)
    name = f"briefing-{request.event.agent_name.encode().hex()}"
    if stamps.recent(name, BRIEFING_SECONDS) is not None:
        raise Silence("this workspace was briefed within the last 10 minutes")
    reply = _briefing(request)
    stamps.write(name)
    return reply


def _briefing(request: Request) -> Reply:
    last = request.session.load("briefed", per_agent=True) or b""
    if last.isdigit() and abs(time.time() - int(last)) < BRIEFING_SECONDS:
        raise Silence("this session was briefed within the last 10 minutes")

    from ix_hooks.core.markup import BRIEFING_TAG
    from ix_hooks.features.memory.marking import marked
    from ix_hooks.memory.briefing import briefing_items
    from ix_hooks.memory.lines import line_of

    limit = min(BRIEFING_CHARS, int(settings.BRIEFING_MAX_CHARS.number()))
    lines: list[str] = []
    quotes = []
    for item in briefing_items(access_of(request).scopes, request.event.session):
        line = marked(request, item, line_of(item, {}, 300))
        if len(block(BRIEFING_TAG, [*lines, line])) <= limit and is_news(request, item):
            lines.append(line)
            quotes.append(item.id)
    if not lines:
        raise Silence("there is no open goal, open bug or recent decision that is news")
    request.session.save("briefed", b"%d" % time.time(), per_agent=True)
    return Reply(context=block(BRIEFING_TAG, lines), note="gave the briefing", quotes=tuple(quotes))
