"""Links files of any language, from facts in the database or in memory.

Take two files:

    # shop.py                       # main.py
    class Basket:                   from shop import new_basket
        def add(self): ...
                                    def buy():
    def new_basket():                   basket = new_basket()
        return Basket()                 basket.add()

Extraction saw each alone. For the call of `add` it left a reference with the expression
`("member", ("name", "buy@0"), "add")`, and these entries in the two files' tables:

    main.py   buy@0          ("call", ("global", "new_basket"))
              new_basket     ("imported", "shop", "new_basket")
    shop.py   new_basket     ("function", "new_basket")
              new_basket()   ("call", ("global", "Basket"))
              Basket         ("class", "Basket")
              Basket.add     ("function", "Basket.add")

`edges.Links` hands the expression to the language's `Resolver`, which has a method for each operation:

1. `op_member` needs the owner, so `op_name` reads `buy@0`, which is a call.
2. `op_call` needs the callee. `op_global` reads `new_basket`, and Python's own `op_imported` finds
   `shop.py` and the name in it. The value is `Function("shop.py", "new_basket")`.
3. A function's result is its entry `new_basket()`. That calls a class, and so is
   `Instance("shop.py", "Basket")`.
4. `member` searches the class and then its ancestors, and finds `Function("shop.py", "Basket.add")`.

That value is a definition, so the site gets a certain edge to it. Had a step given a union with an unknown
option, the edge would be a guess; had the class lacked `add`, the site would be kept as unresolved.
Either way `inference.py` then gets its turn.

Every read went through `Lookups`, which noted its key, misses included. The keys are stored with `main.py`,
each with the words that needed it (`parts.py`). If `new_basket` comes to return something else, its entry
changes and the references of `add` are linked again. If it only moves down a line, nothing is, since tables
hold no line numbers.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.graph import frameworks, languages
from ix_hooks.graph.facts import unpack
from ix_hooks.graph.link.edges import Links, RouteRow
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.lookups import Lookups, Source
from ix_hooks.graph.link.parts import TYPES, WHOLE, part_of, unpack_trace
from ix_hooks.graph.link.resolver import Peers, Resolver
from ix_hooks.graph.ranking.paths import is_vendored

# A file's path, and its references and words as extraction packed them.
PackedFile = tuple[str, bytes, bytes]


class _Languages(Peers):
    """Makes each language's resolver and inferrers when first asked, all on one record of lookups."""

    def __init__(self, source: Source) -> None:
        self._lookups = Lookups(source)
        self._resolvers: dict[str, Resolver] = {}
        self._inferrers: dict[str, Resolver] = {}

    def resolver(self, language: str) -> Resolver:
        if language not in self._resolvers:
            spec, lookups = languages.BY_NAME[language], self._lookups.apart(language)
            self._resolvers[language] = self._equipped(language, spec.load(spec.resolver)(lookups))
        return self._resolvers[language]

    def inferrer(self, language: str) -> Resolver:
        if language not in self._inferrers:
            spec, top = languages.BY_NAME[language], self.resolver(language)
            if spec.inferrer:
                kind: type[Inferrer] = spec.load(spec.inferrer)
                for layer in range(kind.HOPS):
                    top = self._equipped(language, kind(self._lookups.apart(f"{language} {layer}"), top))
            self._inferrers[language] = top
        return self._inferrers[language]

    def _equipped(self, language: str, resolver: Resolver) -> Resolver:
        resolver.peers = self
        frameworks.add_rules(language, resolver)
        return resolver


def resolver_for(language: str, source: Source) -> Resolver:
    return _Languages(source).resolver(language)


class Linker:
    def __init__(self, source: Source) -> None:
        self._languages = _Languages(source)

    def __call__(self, file: PackedFile) -> Links:
        """Link a file's packed references and words. Each language in it has its own resolver."""
        path, references_by_language, words = file
        links = self._link(path, references_by_language, WHOLE)
        links.keep_unexplained(*unpack(words))
        return links

    def relink(self, job: tuple[PackedFile, int, tuple[bytes, bytes]]) -> Links:
        """Link some parts of a file, given the packed trace that it left when it was last linked."""
        file, parts, trace = job
        if parts == WHOLE:
            return self(file)
        path, references_by_language, words = file
        links, earlier = self._link(path, references_by_language, parts), unpack_trace(*trace)
        links.trace.carry_over(earlier, parts)
        candidates, members = unpack(words)
        # An import that has come to be resolved, or has ceased to be, changes the mentions on its line.
        if lines := links.trace.import_lines() ^ earlier.import_lines():
            beside = sum({part_of(name) for (name, _), at in candidates.items() if not lines.isdisjoint(at)})
            if beside & ~parts:
                return self.relink((file, parts | beside, trace))
        links.keep_unexplained(
            {key: at for key, at in candidates.items() if part_of(key[0]) & parts}, members
        )
        return links

    def _link(self, path: str, references_by_language: bytes, parts: int) -> Links:
        links = Links(path, parts)
        for language, references, types, routes in unpack(references_by_language):
            if parts != WHOLE:
                references = {each: sites for each, sites in references.items() if part_of(each[0]) & parts}
            resolver = self._languages.resolver(language)
            for route, first, last in routes:
                links.add_route(route[1], (first, last), partial(_route_rows, resolver, path, route))
            links.add(
                resolver, references, types if parts & TYPES else [], _inferrer(resolver, language, path)
            )
        return links


def _route_rows(resolver: Resolver, path: str, route: tuple[Any, ...]) -> list[RouteRow]:
    from ix_hooks.graph.frameworks.routing.table import rows_of  # which most projects never load

    return rows_of(resolver, path, route)


def _inferrer(resolver: Resolver, language: str, path: str) -> Inferrer | None:
    if is_vendored(path):  # whose inside is of little interest, and costly to infer
        return None
    top = resolver.peers.inferrer(language)
    return top if isinstance(top, Inferrer) else None


class StoredFacts:
    """Reads only what is asked for, which suits a small update."""

    def __init__(self, database: sqlite3.Connection, root: str, paths: Collection[str]) -> None:
        self._database = database
        self.root_name = os.path.basename(root)
        self.paths = paths

    def table(self, path: str) -> bytes | None:
        query = "SELECT packed FROM tables JOIN files ON id = file WHERE path = ?"
        if path not in self.paths:
            return None
        row = self._database.execute(query, (path,)).fetchone()
        return row[0] if row else None

    def providers(self, name: str) -> Sequence[str]:
        query = "SELECT path FROM provides JOIN files ON id = file WHERE name = ?"
        return sorted(path for (path,) in self._database.execute(query, (name,)))


class LoadedFacts:
    """Holds everything, still packed. Other processes need this: they cannot see an open transaction."""

    def __init__(self, database: sqlite3.Connection, root: str, paths: Collection[str]) -> None:
        self.root_name = os.path.basename(root)
        self.paths = paths
        self._tables = dict(database.execute("SELECT path, packed FROM tables JOIN files ON id = file"))
        self._providers: dict[str, list[str]] = {}
        for name, path in sorted(database.execute("SELECT name, path FROM provides JOIN files ON id = file")):
            self._providers.setdefault(name, []).append(path)

    def table(self, path: str) -> bytes | None:
        return self._tables.get(path)

    def providers(self, name: str) -> Sequence[str]:
        return self._providers.get(name, ())


def with_directories(files: Iterable[str]) -> set[str]:
    """List the files, and every directory above one with a slash at its end."""
    paths = set(files)
    for path in {path[: path.rfind("/") + 1] for path in paths}:
        while path and path not in paths:
            paths.add(path)
            path = path[: path.rfind("/", 0, -1) + 1]
    return paths
