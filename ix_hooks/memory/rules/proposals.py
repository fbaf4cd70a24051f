"""A rule that was noticed waits as a *proposed* memory, until the user confirms or drops it.

It has the scope, the session and the time of its exchange, and lasts no longer than that does.
"""

from collections.abc import Callable, Iterable, Sequence

from ix_hooks.core.ids import mark_of
from ix_hooks.events.transcript import Turn
from ix_hooks.memory.item import EXCHANGE, PREFERENCE, PROPOSED, USER, Item, select
from ix_hooks.memory.rules.noticing import rules_in
from ix_hooks.memory.writer import Writer, prepare, writing


def propose_rules(turns: Iterable[Turn], scopes: Sequence[str], is_known: Callable[[str], bool]) -> None:
    """Propose the rules of turns whose exchanges are kept in these scopes."""
    stated = [(turn, rule) for turn in turns for rule in _rules_of(turn) if not is_known(rule)]
    if not stated:
        return
    with writing() as writer:
        for turn, rule in stated:
            rest = "AND digest = ? AND source = ?"
            if exchange := next(select(writer.database, scopes, rest, turn.digest(), EXCHANGE), None):
                _propose(writer, rule, exchange, scopes)


def _rules_of(turn: Turn) -> list[str]:
    return [rule for typed in (turn.prompt, *turn.queued) for rule in rules_in(typed)]


def _propose(writer: Writer, rule: str, exchange: Item, scopes: Sequence[str]) -> None:
    item = Item(text=rule, category=PREFERENCE, status=PROPOSED, author=USER, expires=True)
    item.scope, item.session, item.time = exchange.scope, exchange.session, exchange.time
    prepare(item)
    # The turn is read again, and gives the same id, by which a rule that was dropped is known.
    item.id = mark_of(exchange.digest, item.digest)[:12]
    is_stored = any(select(writer.database, scopes, "AND digest = ? AND author = ?", item.digest, USER))
    is_verbatim = item.text in " ".join(exchange.text.split("\n"))
    if is_verbatim and not (is_stored or writer.has_id(item.id) or writer.was_forgotten(item)):
        writer.add(item)
