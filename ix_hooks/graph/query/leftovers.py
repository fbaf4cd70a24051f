"""The mentions that a change leaves behind: of a definition that is gone, or that has other parameters."""

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Facts
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.languages import layout
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.likelihood import EVIDENT
from ix_hooks.graph.query.mentions import Mention, mentions_of
from ix_hooks.graph.query.symbols import Symbol


def altered_definitions(path: str, before: bytes, after: bytes | None) -> tuple[list[Symbol], list[Symbol]]:
    """List the definitions that are gone from a file, and those that take other parameters now."""
    if not languages.is_program(path):
        return [], []
    try:
        old, new = (facts_of(path, disk.decode(side or b"", path)) for side in (before, after))
    except disk.Unreadable:
        return [], []
    if new.problem:  # what does not parse seems to be gone
        return [], []
    kept = {definition.qualified for definition in new.definitions}
    symbols = [Symbol(path, *each, layout.is_test(path)) for each in old.definitions if each.role != "local"]
    gone = [symbol for symbol in symbols if symbol.qualified not in kept]
    stayed = [symbol for symbol in symbols if symbol.qualified in kept]
    return gone, [symbol for symbol in stayed if _parameters(old, symbol) != _parameters(new, symbol)]


def _parameters(facts: Facts, symbol: Symbol) -> list[object]:
    """List a function's parameters, without the optional ones at the end, which break no call."""
    signature = facts.signatures.get(symbol.key)
    params = list(signature.params) if signature else []
    while params and params[-1][2]:
        params.pop()
    return [param[:2] for param in params]


def left_behind(graph: EmbeddedGraph, gone: Symbol) -> list[Mention]:
    """List the mentions of a definition that is gone. If another has its name, only evident ones count."""
    mentions = mentions_of(graph, gone)
    if graph.definitions(gone.name) or graph.definitions(gone.name, fields=True):
        mentions = [mention for mention in mentions if mention.weight == EVIDENT]
    return mentions + _still_wanting(graph, gone)


def _still_wanting(graph: EmbeddedGraph, gone: Symbol) -> list[Mention]:
    """List the sites in other languages, such as a template's, whose links looked for this very key."""
    query = """SELECT path, line, is_test, is_generated FROM unresolved JOIN files ON id = file
        WHERE name = ? AND wanted_path = ? AND wanted = ? ORDER BY path, line"""
    rows = graph.database.execute(query, (gone.name, gone.path, gone.key))
    own = languages.source_language(gone.path)
    return [Mention(gone.name, *row) for row in rows if languages.source_language(row[0]) != own]
