"""Proposes, confirms and drops standing rules."""

from collections.abc import Sequence

from ix_hooks import hosts
from ix_hooks.api import forgetting
from ix_hooks.api.answers import Answer
from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.stamps import was_told
from ix_hooks.events.transcript import Turn
from ix_hooks.memory import memories
from ix_hooks.memory.item import PROPOSED
from ix_hooks.memory.rules.repeats import Instructions
from ix_hooks.memory.scopes import Access


def notice_rules(turns: list[Turn], access: Access, host: str) -> None:
    """Propose the rules that the user states in turns whose exchanges have just been kept."""
    if turns and settings.NOTICE_RULES.is_on():
        from ix_hooks.memory.rules.proposals import propose_rules  # its patterns are slow to compile

        known = Instructions(hosts.load(host).instructions(access.directory, ""))
        propose_rules(turns, access.scopes, known.hold)


def confirm(access: Access, scope: str | None, identity: str, paths: Sequence[str]) -> Answer:
    """Make a memory the user's standing rule.

    An agent may do so only for the user's own words, once the user has been shown them, and as they stand.
    """
    scopes = access.readable(scope)
    item = memories.find(scopes, identity)
    is_as_shown = item.status == PROPOSED and was_told(f"rule-{item.id}") and not paths
    if hosts.is_agents_shell() and not is_as_shown:
        raise IxError("only the user can confirm this", "They can run the command in a terminal of their own")
    item = memories.confirm(scopes, item.id, paths)
    sentence = f"Confirmed {item.id} as a standing rule in {item.scope}"
    return Answer({"id": item.id, "scope": item.scope, "status": item.status}, sentence=sentence)


def drop(access: Access, scope: str | None, identity: str) -> Answer:
    """Erase a proposal, and leave the exchange in which it was said."""
    scopes = access.readable(scope)
    item = memories.find(scopes, identity)
    if item.status != PROPOSED:
        raise IxError(f"{item.id} is not a proposed rule", f"`ix-hooks memory forget {item.id}` erases it")
    return Answer(forgetting.forget(access, scope, [item.id]), sentence=f"Dropped {item.id}")
