"""The pieces that several answers share."""

from typing import Any, NamedTuple, TypeVar

from ix_hooks.core.text import shorten
from ix_hooks.graph.query.completeness import Unseen
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.mentions import Mention
from ix_hooks.graph.query.symbols import Site, Symbol, grounds

Row = dict[str, Any]
T = TypeVar("T")

SNIPPET = 160
MENTIONS = 10


class Page(NamedTuple):
    limit: int | None = 50
    offset: int = 0

    def of(self, items: list[T]) -> list[T]:
        return items[self.offset :][: self.limit]


def described(symbol: Symbol) -> Row:
    row: Row = {
        "id": f"{symbol.path}::{symbol.key}" if symbol.key else symbol.path,
        "kind": symbol.kind,
        "name": symbol.name,
        "path": symbol.path,
        "qualifiedName": symbol.qualified,
        "line": symbol.line,
    }
    if symbol.is_generated:
        row["generated"] = True
    return row


def site_row(graph: EmbeddedGraph, site: Site, about: Symbol | None = None) -> Row:
    """Describe a site, under the name of the definition around it unless another is given."""
    row: Row = {}
    if about := about or graph.symbol(site.path, site.caller) or graph.symbol(site.path):
        row = described(about) | {"lineStart": about.line, "lineEnd": about.end}
        del row["line"]
    snippet = shorten(graph.snippet(site.path, site.line), SNIPPET)
    row["site"] = {"path": site.path, "line": site.line, "snippet": snippet}
    row |= {
        "relation": site.relation,
        "certain": site.certain,
        **grounds(site.certain, site.likely, site.via),
    }
    if site.through:
        row["through"] = site.through
    return row


def unseen_rows(graph: EmbeddedGraph, unseen: Unseen, limit: int = MENTIONS) -> Row:
    """Give the keys by which an answer admits what it may lack."""
    return {
        "complete": not unseen,
        "incompleteBecause": unseen.in_words() or None,
        "mentions": [_mention_row(graph, mention) for mention in unseen.mentions[:limit]],
        "mentionCount": len(unseen.mentions),
    }


def _mention_row(graph: EmbeddedGraph, mention: Mention) -> Row:
    from ix_hooks.core.redact import redact  # for configuration files. Most answers do not need it

    snippet = redact(graph.snippet(mention.path, mention.line)[:5000])
    # The lines of templates are long, and the name must not be cut off.
    if (at := snippet.find(mention.word)) + len(mention.word) >= SNIPPET:
        snippet = f"…{snippet[max(0, at - SNIPPET // 2) :]}"
    return {"path": mention.path, "line": mention.line, "snippet": shorten(snippet, SNIPPET)}


def container_of(graph: EmbeddedGraph, symbol: Symbol) -> Symbol | None:
    if not symbol.key:
        return None
    return graph.symbol(symbol.path, symbol.key.rpartition(".")[0]) or graph.symbol(symbol.path)


def lineage(graph: EmbeddedGraph, symbol: Symbol) -> list[Symbol]:
    """List a symbol's file, each definition around it, and itself."""
    if outer := container_of(graph, symbol):
        return [*lineage(graph, outer), symbol]
    return [symbol]


def children_of(graph: EmbeddedGraph, symbol: Symbol) -> list[Symbol]:
    inside = graph.symbols_in(symbol.path)
    if symbol.key:
        children = [child for child in inside if child.key.rpartition(".")[0] == symbol.key]
        return children + graph.methods_elsewhere(symbol)
    # A method can be in another file than its type, and then that file holds it too.
    keys = {child.key for child in inside}
    return [child for child in inside if child.key.rpartition(".")[0] not in keys]
