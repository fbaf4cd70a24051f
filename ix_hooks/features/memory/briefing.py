"""The briefing: what every session should know, whatever its prompt. Standing preferences come first.

The preferences are those that are open and have no paths. A subagent gets them at its start, and a session
again after a compaction. OpenClaw drops what was put before a prompt, so there they come with every prompt.
"""

from __future__ import annotations

import time

from ix_hooks import hosts
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.core.text import count
from ix_hooks.events.event import AGENT_START, Reply
from ix_hooks.features.memory.access import access_of, require_store
from ix_hooks.features.memory.telling import claims_rule, is_news, stamp_of, use_prompt_stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

BRIEFING_SECONDS, BRIEFING_CHARS = 600, 2000
# The most preferences that are considered, and the share of the briefing that they may fill.
PREFERENCES, PREFERENCE_SHARE = 30, 0.75


def briefing(request: Request) -> Reply:
    require_store(request)
    use_prompt_stamps(request)
    preferences = _preferences(request)
    if not _is_due(request):
        return _reply(request, preferences, [], "a briefing was given within the last 10 minutes")
    work = _open_work(request, preferences)
    if work:
        _note_briefed(request)
    return _reply(
        request,
        preferences,
        work,
        "there is no preference, open goal, open bug or recent decision that is news",
    )


def preferences_at_start(request: Request) -> Reply | None:
    """Give the preferences where no prompt follows: to a subagent, and after a compaction."""
    event = request.event
    if not settings.BRIEFING.is_on() or not (event.kind == AGENT_START or event.was_compacted):
        return None
    require_store(request)
    return _reply(request, _preferences(request), [], "there is no standing preference that is news")


def _reply(request: Request, preferences: list[Item], work: list[Item], why_silent: str) -> Reply:
    items = [*preferences, *work]
    if not items:
        raise Silence(why_silent)

    from ix_hooks.features.memory.rules import quoted_by

    notes = []
    if preferences:
        notes.append(count(len(preferences), "standing preference"))
    if work:
        notes.append("the briefing")
    quotes = quoted_by(request, items)
    return Reply(context=_text(request, items), note=f"gave {' and '.join(notes)}", quotes=quotes)


def _text(request: Request, items: list[Item]) -> str:
    from ix_hooks.core.markup import BRIEFING_TAG
    from ix_hooks.features.memory.rules import rules_block

    return rules_block(request, BRIEFING_TAG, items)


def _limit() -> int:
    return min(BRIEFING_CHARS, int(settings.BRIEFING_MAX_CHARS.number()))


def _preferences(request: Request) -> list[Item]:
    from ix_hooks.features.memory.host_knowledge import is_known_to_host
    from ix_hooks.memory.rules.lookup import standing_preferences

    standing = standing_preferences(access_of(request).scopes, PREFERENCES)
    if not standing or _are_told(request, standing):
        return []

    from ix_hooks.features.memory.rules import find_last_words

    standing = [item for item in standing if not is_known_to_host(request, item)]
    find_last_words(request, standing)
    chosen: dict[str, Item] = {}
    # Chosen before those already given are taken out: a later prompt must not draw the next few.
    for item in standing:
        if stamp_of(item) in chosen:
            continue
        if len(_text(request, [*chosen.values(), item])) <= _limit() * PREFERENCE_SHARE:
            chosen[stamp_of(item)] = item
    return [item for item in chosen.values() if _claims_preference(request, item)]


def _are_told(request: Request, preferences: list[Item]) -> bool:
    """Claim the list as a whole, so that later prompts do not pay for writing its lines again."""
    if not hosts.load(request.event.host).keeps_prompt_context:
        return False
    versions = " ".join(str(item.number) for item in preferences)  # a changed item gets a new number
    return not request.session.claim(f"{versions}/preferences")


def _claims_preference(request: Request, item: Item) -> bool:
    from ix_hooks.features.memory.rules import was_said_here

    if was_said_here(request, item):
        return False
    is_unseen = is_news(request, item)
    if not hosts.load(request.event.host).keeps_prompt_context:
        return True  # the last turn's has been dropped
    if item.is_standing_rule():
        return claims_rule(request, item)
    return is_unseen


def _open_work(request: Request, preferences: list[Item]) -> list[Item]:
    """Claim the goals, bugs and decisions that fit after the preferences."""
    from ix_hooks.features.memory.host_knowledge import is_known_to_host
    from ix_hooks.memory.briefing import briefing_items

    items = briefing_items(access_of(request).scopes, request.event.session)
    unseen = [item for item in items if not request.session.is_claimed(stamp_of(item))]
    if not unseen:
        return []

    from ix_hooks.features.memory.rules import find_last_words

    find_last_words(request, unseen)
    work: list[Item] = []
    for item in unseen:
        fits = len(_text(request, [*preferences, *work, item])) <= _limit()
        if fits and not is_known_to_host(request, item) and is_news(request, item):
            work.append(item)
    return work


def _is_due(request: Request) -> bool:
    stamps, name = Stamps(Project(request.directory), request.force), _workspace_stamp(request)
    if name and stamps.recent(name, BRIEFING_SECONDS) is not None:
        return False
    last = request.session.load("briefed", per_agent=True) or b""
    return not last.isdigit() or abs(time.time() - int(last)) >= BRIEFING_SECONDS


def _note_briefed(request: Request) -> None:
    request.session.save("briefed", b"%d" % time.time(), per_agent=True)
    if stamp := _workspace_stamp(request):
        Stamps(Project(request.directory), request.force).write(stamp)


def _workspace_stamp(request: Request) -> str:
    """Name the agent's window in a host that drops a prompt's context, since its sessions come and go."""
    if hosts.load(request.event.host).keeps_prompt_context:
        return ""
    return f"briefing-{request.event.agent_name.encode().hex()}"
