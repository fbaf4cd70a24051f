"""The embedded graph's answers to a hook. They cite a line only if its file is as it was when mapped."""

from __future__ import annotations

import os
import posixpath

from ix_hooks.api.backends.protocol import Assessment, Backend, Definitions, Starts, Uses
from ix_hooks.api.maps import ready_graph, request_maps
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count, operand
from ix_hooks.graph import languages, open_graph

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ix_hooks.events.request import Request
    from ix_hooks.events.shell.definitions import Wanted
    from ix_hooks.events.shell.searches import Search
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Site, Symbol

# Checking every user's file would make a popular name slow. Past this many, only a count can be behind.
_MAX_CHECKED = 40
_MENTIONS = 2
_CALLS = ("call", "decorator")
_WAIT_FOR_MAP = "`ix-hooks map` returns when it is current"


class EmbeddedBackend(Backend):
    most_names = 12
    knows_dependents = True

    def __init__(self, request: Request) -> None:
        self._request = request
        self._opened: EmbeddedGraph | None = None

    @property
    def _graph(self) -> EmbeddedGraph:
        if self._opened is None:
            self._opened = ready_graph(self._request)
        return self._opened

    def uses_of(self, name: str, search: Search) -> Uses:
        from ix_hooks.graph.query import targets

        graph, log = self._graph, self._request.log
        place = posixpath.commonpath(self._searched_places(search))
        log.command("ix-hooks", "locate", name)
        everywhere = targets.named(graph, name)
        found = targets.nearest(everywhere, place)
        if len(found) != 1:
            raise Silence(f"{name} has {count(len(found), 'definition')} in the graph")
        uses = _EmbeddedUses(graph, found[0], place, namesakes=len(everywhere) - 1)
        log.command(*uses.command())
        users = list(dict.fromkeys(site.path for site in uses.sites))
        if languages.is_declarative(uses.symbol.path) and set(users) <= {uses.symbol.path}:
            raise Silence(f"no other file uses {uses.symbol.qualified}, so {name} may be a plain word")
        self._require_current([uses.symbol.path, *users[:_MAX_CHECKED], *self._new_users(uses.symbol.name)])
        return uses

    def definitions_of(self, wanted: Wanted, search: Search) -> Definitions:
        from ix_hooks.api.backends.embedded_definitions import EmbeddedDefinitions

        places = self._searched_places(search)
        self._request.log.command("ix-hooks", "locate", wanted.name)
        self._require_current(place for place in places if self._graph.symbol(place))
        found = EmbeddedDefinitions(self._graph, wanted, search, places)
        self._require_current([*(symbol.path for symbol in found.symbols), *self._new_users(wanted.name)])
        return found

    def routes_at(self, url: str, search: Search) -> list[tuple[str, Symbol]]:
        from ix_hooks.graph.query.route_lookup import handlers_at

        self._searched_places(search)
        routes = handlers_at(self._graph, url)
        if not routes:
            raise Silence("no route serves that path")
        self._request.log.command("ix-hooks", "routes", url)
        self._require_current(handler.path for _, handler in routes)
        return routes

    def files_under(self, folder: str) -> list[str]:
        paths = self._graph.files_under(folder)
        narrowing = ["--path", folder] if folder else []
        self._request.log.command("ix-hooks", "inventory", "--kind", "file", *narrowing)
        return paths

    def outlines(self, paths: list[str]) -> dict[str, list[str]]:
        self._require_current(paths)
        return {path: [s.name for s in self._graph.symbols_in(path) if _is_top_level(s)] for path in paths}

    def assess(self, paths: list[str], once: bool) -> tuple[list[Assessment], int]:
        from ix_hooks.graph.query.symbols import risk_level

        files: list[Assessment] = []
        users: set[str] = set()
        for path in paths:
            file = self._graph.symbol(path) if languages.source_language(path) else None
            if file is None:
                files.append(Assessment(path, "unknown", remark="not in the graph"))
                continue
            self._request.log.command("ix-hooks", "impact", *operand(path))
            dependents = dict(self._graph.dependent_files(path))
            users.update(dependents)
            others = self._files_naming(file, len(dependents)) - dependents.keys()
            level = risk_level(len(dependents) + len(others))
            assessment = Assessment(path, level, len(dependents), in_tests=sum(dependents.values()))
            assessment.mentioned_in = len(others)
            if level != "low":
                assessment.busiest = [(each.qualified, n) for each, n in self._graph.busiest_members(file)]
            files.append(assessment)
        return files, len(users)

    def _files_naming(self, file: Symbol, dependents: int) -> set[str]:
        """Find the files that evidently use a file unseen, if there can be enough to raise its risk level."""
        from ix_hooks.graph.query.symbols import risk_level

        if risk_level(dependents + self._graph.files_with_its_names(file.path)) == risk_level(dependents):
            return set()
        from ix_hooks.graph.query.mentions import files_naming

        return files_naming(self._graph, file)

    def unseen_uses(self, path: str) -> str:
        from ix_hooks.graph.query.impact import unseen_of
        from ix_hooks.graph.query.members import members_of

        file = self._graph.symbol(path)
        return unseen_of(self._graph, file, members_of(self._graph, file)).in_words() if file else ""

    def starts(self, task: str, stamp: str) -> Starts:
        graph = self._graph  # before the try is claimed, as the graph may still be building
        self._request.session.claim(stamp)

        from ix_hooks.graph.ranking.rank import Ranking

        self._request.log.command("ix-hooks", "context", "--from-issue", "-", "--lean")
        ranking = Ranking(graph, task)
        if not ranking.is_task:
            self._request.session.release(stamp)
        if ranking.doubt:
            raise Silence(ranking.doubt, "`ix-hooks context --from-issue -` ranks the files all the same")
        if not all(graph.is_current(file.path) for file in ranking.starts):
            request_maps(self._request)
        # An edited file is still named, without its lines. One that is gone is not.
        files = [
            file for file in ranking.starts if os.path.exists(os.path.join(graph.project.root, file.path))
        ]
        named = [file.path for file in files if file.is_named]
        if not named and files[:1] != ranking.starts[:1]:
            raise Silence("the best file has gone since the last map", _WAIT_FOR_MAP)
        return Starts({file.path: file.symbols(graph) for file in files}, named, further=[])

    def explores(self) -> bool:
        return True

    def knows_routes(self) -> bool:
        graph = open_graph(self._request.project)
        query = "SELECT 1 FROM routes JOIN files ON id = file WHERE NOT is_test LIMIT 1"
        return bool(graph and graph.database.execute(query).fetchone())

    def require_answers(self) -> None:
        graph = open_graph(self._request.project)
        if graph is None and not settings.AUTO_INDEX.is_on():
            raise Silence("the project is not mapped, and IX_AUTO_INDEX is off", "Run `ix-hooks map`")
        if graph and not graph.covers(""):
            raise Silence("the project has no code in an indexed language")

    def _searched_places(self, search: Search) -> list[str]:
        """List the parts of the project that a search covers. Raises Silence if they hold no indexed code."""
        if search.filters and not any(map(_may_match_source, search.filters)):
            raise Silence("the search is limited to files that are not indexed")
        places = []
        for path in search.paths:
            if "*" in os.path.basename(path) and not _may_match_source(path):
                continue
            while "*" in path or "{" in path:
                path = os.path.dirname(path)
            place = self._request.project.relative(path, self._request.event.cwd)
            if place is not None and self._graph.covers(place):
                places.append(place)
        if not places:
            raise Silence("the search is outside the project's indexed code")
        return places

    def _new_users(self, name: str) -> list[str]:
        """List the files that mention a name, and whose edit a map has yet to see."""
        from ix_hooks.graph.index.background import map_job

        edited = map_job(self._request.project.cache).requested()
        return [path for path in edited if name in self._graph.text(path)]

    def _require_current(self, paths: Iterable[str]) -> None:
        for path in dict.fromkeys(paths):
            if not self._graph.is_current(path):
                request_maps(self._request)
                raise Silence(f"{path} has changed since the last map", _WAIT_FOR_MAP)


class _EmbeddedUses(Uses):
    def __init__(self, graph: EmbeddedGraph, symbol: Symbol, place: str, namesakes: int) -> None:
        from ix_hooks.graph.query.completeness import unlisted_uses
        from ix_hooks.graph.query.counting import count_sites

        self._graph, self._place = graph, place
        self.symbol, self.namesakes = symbol, namesakes
        counted = [site for site in graph.callers(symbol) if site.is_trusted]
        calls = [site for site in counted if site.relation in _CALLS]
        others = [site for site in counted if site.relation not in _CALLS]
        self.sites, self.total = calls + others, len(counted)
        self.tallies = []
        if calls:
            self.tallies.append(count_sites(calls, "call site"))
        if others:
            self.tallies.append(count_sites(others, "other use" if calls else "use"))
        unseen = unlisted_uses(graph, symbol, counted)
        self.unseen = unseen.in_words()
        self.mentions = [each for each in unseen.mentions[:_MENTIONS] if graph.is_current(each.path)]

    def snippet(self, site: Site) -> str:
        return self._graph.snippet(site.path, site.line)

    def every_site(self, most: int) -> list[Site] | None:
        from ix_hooks.graph.index.scan import scan

        graph, symbol = self._graph, self.symbol
        if self.namesakes or self.unseen or not all(site.certain for site in self.sites):
            return None
        if languages.is_declarative(symbol.path) or not symbol.key:  # most of their uses are in strings
            return None
        sites = self.sites + graph.importers(symbol)
        if len(sites) > most or not self.are_within(self._place, sites):
            return None
        longer_names = (name for name in graph.names() if symbol.name in name and name != symbol.name)
        if any(not other.is_test for name in longer_names for other in graph.definitions(name)):
            return None
        # Any file may have gained a use. Checking them all is slow, but far cheaper than a wrong denial.
        if not all(map(graph.is_current, scan(graph.project).stamps)):
            return None
        return sites


def _is_top_level(symbol: Symbol) -> bool:
    return symbol.name == symbol.qualified and symbol.kind != "variable"


def _may_match_source(glob: str) -> bool:
    from ix_hooks.graph.languages.labels import names_program  # most searches have no filter

    _, dot, endings = os.path.basename(glob).rpartition(".")
    if not dot or glob.startswith("!") or any(sign in endings for sign in "*?["):
        return True
    return any(map(names_program, endings.strip("{}").split(",")))
