"""Finds definitions and files by a part of their name, and names that are near a misspelt one."""

from ix_hooks.graph.answers.files import is_in_language, language_label
from ix_hooks.graph.answers.rows import Row, described
from ix_hooks.graph.embedded import SYMBOLS, EmbeddedGraph
from ix_hooks.graph.protocol import Graph, Symbol

# Each tier of match, best first.
_SOURCES = ("exact", "spelling", "prefix", "substring", "words")
# So many of the best matches are ordered by how much they are used.
_WEIGHED = 200


def search(
    graph: EmbeddedGraph, term: str, limit: int = 10, kind: str = "", language: str = "", path: str = ""
) -> Row:
    words = [folded for word in term.split() if (folded := _fold(word))]
    # A dot means `Class.method`, or a file's name.
    column = "qualified" if "." in term else "name"
    names = graph.database.execute(f"SELECT DISTINCT {column} FROM symbols").fetchall()
    longest = max(words, key=len, default=term)
    tiers = {
        name: tier
        for (name,) in names
        if (longest in _fold(name) or name == term) and (tier := _tier(name, term, words))
    }
    graph.database.create_function("is_match", 1, tiers.__contains__)
    everywhere = [Symbol(*row) for row in graph.database.execute(f"{SYMBOLS} WHERE is_match({column})")]
    found = [
        symbol
        for symbol in everywhere
        if kind in ("", symbol.kind) and path in symbol.path and is_in_language(symbol.path, language)
    ]

    def standing(symbol: Symbol) -> tuple[bool, bool, int]:
        tier = tiers[getattr(symbol, column)]
        # A test that only contains the word is rarely what was meant.
        return tier > 2, bool(symbol.is_test) or symbol.role == "local", tier

    found.sort(key=lambda symbol: (standing(symbol), len(symbol.name), symbol.path, symbol.line))
    found[:_WEIGHED] = sorted(found[:_WEIGHED], key=lambda s: (standing(s), -_user_files(graph, s)))
    rows = [
        {
            **described(symbol),
            "language": language_label(symbol.path),
            "rank": rank,
            "tier": (tier := standing(symbol)[2]),
            "score": round(1 / tier, 2),
            "matchSource": _SOURCES[tier - 1],
        }
        for rank, symbol in enumerate(found[:limit], 1)
    ]
    diagnostics = []
    if everywhere and not found:
        message = f"{len(everywhere)} without --kind, --language and --path"
        diagnostics.append({"code": "filtered_out", "message": f"The filters left no match, of {message}"})
    elif not found and (close := close_names(graph, term)):
        diagnostics.append({"code": "did_you_mean", "message": f"Did you mean {' or '.join(close)}?"})
    summary = {"count": len(rows), "totalCandidates": len(found), "truncated": len(rows) < len(found)}
    return {"results": rows, "summary": summary, "diagnostics": diagnostics}


def _fold(name: str) -> str:
    """`cart_total`, `cartTotal` and `CART-TOTAL` are one spelling."""
    return name.casefold().replace("_", "").replace("-", "")


def _tier(name: str, term: str, words: list[str]) -> int:
    if name == term:
        return 1
    folded, whole = _fold(name), "".join(words)
    if not words or not all(word in folded for word in words):
        return 0
    return 2 if folded == whole else 3 if folded.startswith(whole) else 4 if whole in folded else 5


def _user_files(graph: EmbeddedGraph, symbol: Symbol) -> int:
    query = """SELECT count(DISTINCT file) FROM edges
        WHERE target_file = (SELECT id FROM files WHERE path = ?) AND target = ? AND certain"""
    return int(graph.database.execute(query, (symbol.path, symbol.key)).fetchone()[0])


def close_names(graph: Graph, target: str) -> list[str]:
    """What a misspelt `name` or `Class.method` may have meant, nearest first."""
    owner, _, name = target.rpartition(".")
    close = nearest_texts(name, graph.names(), 10 if owner else 3)
    if owner:
        # Either half can be the misspelt one.
        members = {symbol.qualified for each in close for symbol in graph.definitions(each)}
        close = nearest_texts(".".join(target.split(".")[-2:]), sorted(members), cutoff=80) or close
    return [each for each in close if each != target][:3]


def nearest_texts(text: str, choices: list[str], limit: int = 3, cutoff: int = 75) -> list[str]:
    from rapidfuzz import fuzz, process  # slow to load, and only a miss needs it

    found = process.extract(
        text, choices, scorer=fuzz.ratio, processor=str.casefold, limit=limit, score_cutoff=cutoff
    )
    return [choice for choice, _, _ in found]


def completions(graph: EmbeddedGraph, prefix: str, limit: int = 200) -> list[str]:
    """The names, `Class.method`s and paths that begin so."""
    column = "qualified" if "." in prefix else "name"
    query = f"""SELECT DISTINCT {column} FROM symbols WHERE substr({column}, 1, :length) = :prefix
        AND key != '' AND role != 'local' ORDER BY 1 LIMIT :limit"""
    values = {"length": len(prefix), "prefix": prefix, "limit": limit}
    names = [name for (name,) in graph.database.execute(query, values)] if prefix else []
    return (names + [path for path in graph.files_under("") if path.startswith(prefix)])[:limit]
