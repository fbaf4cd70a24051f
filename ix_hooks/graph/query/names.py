"""Finds definitions and files by a part of their name, and names that are near a misspelt one."""

import heapq

from ix_hooks.graph.languages.labels import is_in_language, label
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.rows import Row, described

_MATCHES = """SELECT {column}, is_test OR is_generated OR role = 'local' OR kind = 'field', path, key, kind
    FROM symbols JOIN files ON id = file WHERE {holds_a_word}"""
# SQLite folds only ASCII, so a name with other letters is always passed on to `_tier`.
_HOLDS = """instr(replace(replace(lower({column}), '_', ''), '-', ''), ?)
    OR length({column}) != length(CAST({column} AS BLOB))"""
_MAX_COMPLETIONS = 200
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
    query = _MATCHES.format(column=column, holds_a_word=_HOLDS.format(column=column))
    needle = max(words, key=len, default="").encode("ascii", "replace").decode()
    matches = ((_tier(row[0], term, words), row) for row in graph.database.execute(query, (needle,)))
    everywhere = [match for match in matches if match[0]]
    # Someone who types no capital may mean any spelling, so then use decides between the first two tiers.
    least = 2 if term.islower() else 1
    found = [
        ((tier > 2, is_minor, max(tier, least)), tier, len(name), file, key)
        for tier, (name, is_minor, file, key, its_kind) in everywhere
        if kind in ("", its_kind) and path in file and is_in_language(file, language)
    ]
    best = heapq.nsmallest(max(limit, _WEIGHED), found)
    best[:_WEIGHED] = sorted(best[:_WEIGHED], key=lambda match: (match[0], -user_files(graph, *match[3:])))
    rows = [
        {
            **described(symbol),
            "language": label(file),
            "rank": rank,
            "tier": tier,
            "score": round(1 / tier, 2),
            "matchSource": _SOURCES[tier - 1],
        }
        for rank, (_, tier, _, file, key) in enumerate(best[:limit], 1)
        if (symbol := graph.symbol(file, key))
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
    """Make one spelling of `cart_total`, `cartTotal` and `CART-TOTAL`."""
    return name.casefold().replace("_", "").replace("-", "")


def _tier(name: str, term: str, words: list[str]) -> int:
    """Grade a match by its place in `_SOURCES`, from 1. It is 0 for no match."""
    if name == term:
        return 1
    folded, whole = _fold(name), "".join(words)
    if not words or not all(word in folded for word in words):
        return 0
    if folded == whole:
        return 2
    if folded.startswith(whole):
        return 3
    return 4 if whole in folded else 5


def user_files(graph: EmbeddedGraph, path: str, key: str) -> int:
    query = """SELECT count(DISTINCT file) FROM edges
        WHERE target_file = (SELECT id FROM files WHERE path = ?) AND target = ? AND certain"""
    return int(graph.database.execute(query, (path, key)).fetchone()[0])


def close_names(graph: EmbeddedGraph, target: str) -> list[str]:
    """Suggest what a misspelt `name` or `Class.method` may have meant, nearest first."""
    owner, _, name = target.rpartition(".")
    close = nearest_texts(name, graph.names(), 10 if owner else 3)
    if owner:
        # Either half can be the misspelt one.
        found = (graph.definitions(each, fields) for each in close for fields in (False, True))
        members = {symbol.qualified for symbols in found for symbol in symbols}
        close = nearest_texts(".".join(target.split(".")[-2:]), sorted(members), cutoff=80) or close
    return [each for each in close if each != target][:3]


def nearest_texts(text: str, choices: list[str], limit: int = 3, cutoff: int = 75) -> list[str]:
    from rapidfuzz import fuzz, process  # slow to load, and only a miss needs it

    found = process.extract(
        text, choices, scorer=fuzz.ratio, processor=str.casefold, limit=limit, score_cutoff=cutoff
    )
    return [choice for choice, _, _ in found]


def completions(graph: EmbeddedGraph, prefix: str) -> list[str]:
    """List the names, `Class.method`s and paths that begin with a prefix."""
    column = "qualified" if "." in prefix else "name"
    query = f"""SELECT DISTINCT {column} FROM symbols WHERE substr({column}, 1, :length) = :prefix
        AND :prefix != '' AND key != '' AND role != 'local' ORDER BY 1 LIMIT :limit"""
    values = {"length": len(prefix), "prefix": prefix, "limit": _MAX_COMPLETIONS}
    names = [name for (name,) in graph.database.execute(query, values)]
    return (names + [path for path in graph.files_under("") if path.startswith(prefix)])[:_MAX_COMPLETIONS]
