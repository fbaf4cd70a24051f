"""Tells the user, once, of a rule that was noticed in their words."""

from __future__ import annotations

import time
from contextlib import suppress

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.stamps import claim_notice
from ix_hooks.core.text import printable, shell_line, shorten
from ix_hooks.events.event import MAIN_AGENT, Reply
from ix_hooks.features.memory.access import access_of, require_recalling_agent, require_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request

_QUOTED = 160
_EXPECTED = "expects a proposal"
# Only a prompt with one of these is looked at twice. Any other rule is told of at the next prompt.
_CUES = ("never ", "always ", " ever ", "now on", " forward", "in this repo")
# How long the end of a turn waits for the turn to be learnt.
_SECONDS = 2


def expect_proposal(request: Request) -> None:
    """Note that a prompt states a rule, so that the end of its turn waits for the proposal."""
    prompt = request.event.prompt
    if not settings.NOTICE_RULES.is_on() or not settings.KEEP_EXCHANGES.is_on():
        return
    if not any(cue in prompt.lower() for cue in _CUES):
        return
    from ix_hooks.memory.rules.cues import may_state_rule

    if not may_state_rule(prompt):
        return
    from ix_hooks.memory.rules.noticing import rules_in

    if rules_in(prompt):
        request.session.claim(_EXPECTED)


def awaited_proposals(request: Request) -> Reply | None:
    if not request.session.release(_EXPECTED):
        return None
    require_recalling_agent(request)
    end = time.monotonic() + _SECONDS
    while time.monotonic() < end:
        with suppress(Silence):  # the store may not exist yet
            if reply := new_proposals(request):
                return reply
        time.sleep(0.1)
    return None


def new_proposals(request: Request) -> Reply | None:
    if not settings.NOTICE_RULES.is_on():
        return None
    require_store(request)

    from ix_hooks.memory.rules.lookup import proposals

    waiting = proposals(access_of(request).scopes)
    news = [item for item in waiting if request.force or claim_notice(f"rule-{item.id}")]
    if not news:
        return None

    from ix_hooks.memory.last_word.overtaking import last_words_on

    withdrawals = last_words_on(news, access_of(request).scopes)
    news = [item for item, withdrawal in zip(news, withdrawals, strict=True) if not withdrawal]
    if not news:
        return None
    item, agent = news[0], request.event.agent_name
    option = "" if agent == MAIN_AGENT else f" {shell_line('--agent', agent)}"
    said = shorten(printable(item.text), _QUOTED)
    message = (
        f'[ix] Is "{said}" a standing rule? To keep it: `ix-hooks memory confirm {item.id}{option}`. '
        f"If not: `ix-hooks memory drop {item.id}{option}`"
    )
    if len(news) > 1:
        message += f". For {len(news) - 1} more: `ix-hooks memory list --status proposed{option}`"
    return Reply(message=message, quotes=(item.id,))
