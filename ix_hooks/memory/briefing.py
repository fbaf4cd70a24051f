"""What a briefing holds: open goals, open bugs and recent decisions.

It follows the preferences, at most once in ten minutes of a session, and has only what the session has not
seen.
"""

import time

from ix_hooks.memory.item import Item, select
from ix_hooks.memory.schema import MEMORY as FILE

RECENT_DAYS = 14
EACH = 5


def briefing_items(scopes: list[str], not_session: str) -> list[Item]:
    """Take the kinds in turn, most important first, so that a full briefing still has all three."""
    rest = """AND source = 'memory' AND category = ? AND time > ? AND status = 'open'
        AND (session = '' OR session != ?) ORDER BY importance DESC, time DESC LIMIT ?"""
    kinds = (("goal", float("-inf")), ("bug", float("-inf")), ("decision", time.time() - RECENT_DAYS * 86400))
    with FILE.reading() as database:
        found = [list(select(database, scopes, rest, *kind, not_session, EACH)) for kind in kinds]
    return [items[place] for place in range(EACH) for items in found if place < len(items)]
