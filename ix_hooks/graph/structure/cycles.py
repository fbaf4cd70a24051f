"""Import cycles: between files, or between packages in a language whose files may use each other freely.

These imports do not count: those inside functions, under `TYPE_CHECKING`, of TypeScript types alone, by
`import()` or for Javadoc, and a Python module's import of its own package.
"""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

import networkx as nx

from ix_hooks.graph.languages.conventions import Import, conventions_for
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.structure.files import FileGraph

# An import inside a function runs later, and is the usual way to break a cycle.
_IMPORTS = """
    SELECT DISTINCT site.path, e.line, home.path, coalesce(named.kind, 'file') FROM edges e
    JOIN files site ON site.id = e.file JOIN files home ON home.id = e.target_file
    LEFT JOIN symbols named ON named.file = e.target_file AND named.key = e.target
    LEFT JOIN symbols around ON around.file = e.file AND around.key = e.caller
    WHERE e.relation = 'import' AND e.certain AND e.file != e.target_file AND NOT site.is_test
    AND coalesce(around.kind, '') NOT IN ('function', 'method') AND around.role IS NOT 'local'
    ORDER BY 1, 2, 3, 4"""
# The shortest loop is sought from this many members of a tangle, which keeps a vast one cheap.
_STARTS = 50


class Cycle(NamedTuple):
    members: list[str]  # files or packages, each of which leads to all the others
    loop: list[Import]  # a short way round, as an example


def import_cycles(graph: EmbeddedGraph, code: FileGraph) -> list[Cycle]:
    units = {path: conventions_for(path).cycle_unit(path) for path in code.files}
    rows = map(Import._make, graph.database.execute(_IMPORTS))
    imports = [found for found in rows if found.path in units and found.target in units]
    # Reading source is the slow part, so only files that seem to be in a cycle are read.
    suspects = {unit for tangle in _tangles(_network(imports, units)) for unit in tangle}
    binding = [
        found
        for path, own in groupby(imports, lambda found: found.path)
        if units[path] in suspects
        for found in conventions_for(path).binding_imports(path, graph.text(path), list(own))
    ]
    network = _network(binding, units)
    return [Cycle(tangle, _short_loop(network, tangle)) for tangle in _tangles(network)]


def _network(imports: Iterable[Import], units: dict[str, str]) -> nx.DiGraph:
    network = nx.DiGraph()
    for found in imports:
        ends = units[found.path], units[found.target]
        if ends[0] != ends[1] and not network.has_edge(*ends):
            network.add_edge(*ends, site=found)
    return network


def _tangles(network: nx.DiGraph) -> list[list[str]]:
    return sorted(sorted(group) for group in nx.strongly_connected_components(network) if len(group) > 1)


def _short_loop(network: nx.DiGraph, tangle: list[str]) -> list[Import]:
    loops = []
    for start in tangle[:_STARTS]:
        ways = nx.single_source_shortest_path(network, start)
        loops += [[*ways[last], start] for last in network.predecessors(start) if last in ways]
    shortest = min(loops, key=lambda loop: (len(loop), loop))
    return [network.edges[step]["site"] for step in pairwise(shortest)]
