"""Items as dated and escaped lines for a model."""

from ix_hooks.core.markup import escaped_within, unattributed
from ix_hooks.memory.item import DOCUMENT, EXCHANGE, Item


def line_of(item: Item, worth: dict[str, float], limit: int) -> str:
    """Write at most `limit` characters. Of a longer text, take the passage whose terms are `worth` most."""
    if item.source == EXCHANGE:
        return line_of_conversation([item], worth, limit)
    label = f"{item.path}:{item.line}" if item.source == DOCUMENT else f"{item.category} {item.id}"
    line = f"- [{item.date()}, {escaped_within(label, limit // 2)}] "
    if item.source == DOCUMENT:
        line += f"{escaped_within(item.text, (limit - len(line)) // 3)}: "
        return line + _passage(item.reply, worth, limit - len(line))
    return line + _passage(item.text, worth, limit - len(line))


def line_of_conversation(exchanges: list[Item], worth: dict[str, float], limit: int) -> str:
    """Quote exchanges of one conversation, in the order in which they were said."""
    from ix_hooks.memory.quoting import quote_exchanges

    line = f"- [{exchanges[-1].date()}, earlier conversation] "
    return line + quote_exchanges(exchanges, worth, limit - len(line))


def _passage(text: str, worth: dict[str, float], limit: int) -> str:
    if worth and len(text) > limit:
        from ix_hooks.core.search.query import excerpt

        text = excerpt(text, worth, limit)
    return unattributed(escaped_within(text, limit))
