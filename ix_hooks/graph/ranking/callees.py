"""Follows the definitions that a task names to those that do their work.

People report a fault under the name that they call, which often only hands the work on.
"""

from ix_hooks.graph.query.embedded import TRUSTED, EmbeddedGraph
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol

# A name that is weaker than this is not followed.
LEAST_STRENGTH = 0.15
MAX_SUBJECTS, MAX_CALLEES, MAX_USERS = 8, 20, 25
_CALLEES = f"""SELECT DISTINCT target_file, target FROM edges
    WHERE file = ? AND caller = ? AND relation = 'call' AND {TRUSTED} AND target_file != file
    ORDER BY line LIMIT {MAX_CALLEES}"""
_USERS = f"""SELECT count(*) FROM (SELECT DISTINCT file FROM edges
    WHERE target_file = ? AND target = ? AND +file IN (SELECT file FROM lengths) LIMIT {MAX_USERS})"""


def subjects(
    graph: EmbeddedGraph, named: list[tuple[float, Symbol]], title: set[str]
) -> list[tuple[float, Symbol]]:
    """Keep the most strongly named definitions, and add the methods of theirs that are words of the title."""
    strongest: dict[tuple[str, str], tuple[float, Symbol]] = {}
    for strength, symbol in sorted(named, key=lambda pair: -pair[0]):
        if symbol.key and strength >= LEAST_STRENGTH:
            strongest.setdefault((symbol.path, symbol.key), (min(1, strength), symbol))
    kept = list(strongest.values())[:MAX_SUBJECTS]
    methods = [(strength, method) for strength, owner in kept for method in _methods(graph, owner, title)]
    return kept + methods[:MAX_SUBJECTS]


def _methods(graph: EmbeddedGraph, owner: Symbol, words: set[str]) -> list[Symbol]:
    if owner.kind not in CONTAINERS:
        return []
    query = """SELECT key, name FROM symbols JOIN files ON id = file
        WHERE path = ? AND key > ? AND key < ? AND kind = 'method' AND role = ''"""
    rows = graph.database.execute(query, (owner.path, f"{owner.key}.", f"{owner.key}/"))
    found = (graph.symbol(owner.path, key) for key, name in rows if name.lower() in words)
    return [method for method in found if method]


def called_by(graph: EmbeddedGraph, file: int, key: str) -> dict[int, float]:
    """Give each other file that a definition calls a share. A helper that many files use gets little."""
    shares: dict[int, float] = {}
    for target_file, target in graph.database.execute(_CALLEES, (file, key)).fetchall():
        (users,) = graph.database.execute(_USERS, (target_file, target)).fetchone()
        shares[target_file] = max(shares.get(target_file, 0), max(1, users) ** -0.5)
    return shares
