"""Finds the clients, pages and tests that still ask for a route by its old path, method or name.

That is a request that reached a route and reaches none now, or the route's whole path as a string or a value.
"""

import re
from collections.abc import Iterator
from typing import Any

from ix_hooks.graph import languages
from ix_hooks.graph.facts import CALL, EVIDENCE, Reference, unpack_table
from ix_hooks.graph.frameworks.routing import records
from ix_hooks.graph.frameworks.routing.patterns import words_of
from ix_hooks.graph.frameworks.routing.requests import handlers_at
from ix_hooks.graph.frameworks.routing.table import rows_of
from ix_hooks.graph.link.edges import RouteRow, targets_of
from ix_hooks.graph.link.values import options
from ix_hooks.graph.verify.findings import LEFTOVER
from ix_hooks.graph.verify.world import World
from ix_hooks.graph.warnings.choice import LINKED, NAMED, Suspicion
from ix_hooks.graph.warnings.losses import Losses
from ix_hooks.graph.warnings.relinking import Relinking
from ix_hooks.graph.warnings.survey import Survey

_ROUTES = EVIDENCE + records.BY_SEGMENT
# A path that is a whole string or value, or that follows the address of a local server.
_PATH = re.compile(r"""(?:["'`=]|: |(?:localhost|127\.0\.0\.1)(?::\d+)?)(/[\w./-]{2,})(?=["'`?\s]|$)""")
# The frameworks' operations that find a route: by its path, by its name, or by a helper of Rails.
_ASKING = ("request", "url", "named", "route", "helper")
_MAX_PATHS = 200


class Routes:
    def __init__(self, survey: Survey, losses: Losses, relinking: Relinking) -> None:
        self._survey, self._losses, self._relinking = survey, losses, relinking

    def suspicions(self) -> Iterator[Suspicion]:
        for site in self._relinking.cut_off(self._words(), _is_request):
            yield self._suspicion(LINKED, site.path, site.line, site.name, site.target)
        yield from self._in_text()

    def _words(self) -> set[str]:
        """Collect the words of which a request for a changed route has one. The empty one fits any."""
        found = set()
        for keys in self._losses.routing.values():
            for key in keys:
                is_route = key.startswith((_ROUTES, EVIDENCE + records.BY_NAME))
                found.add(key.removeprefix(_ROUTES).rpartition(" ")[2] if is_route else "")
        return found

    def _in_text(self) -> Iterator[Suspicion]:
        """Find the old paths where no known client is asking, as in a health check."""
        home = next(iter(self._losses.routing))
        language = languages.source_language(home) or ""
        before, now = (world.resolver(language) for world in (self._relinking.before, self._relinking.now))
        hits = self._survey.search(f"/{word}" for word in self._dropped_words())
        paths = [(hit, url) for hit in hits for url in _PATH.findall(hit.text)]
        for (path, line, _), url in paths[:_MAX_PATHS]:
            if path in self._losses.routing:
                continue
            was, is_now = (list(options(handlers_at(each, home, "", (url,)))) for each in (before, now))
            if all(was) and targets_of(was, CALL) and not targets_of(is_now, CALL):
                yield self._suspicion(NAMED, path, line, url, targets_of(was, CALL)[0])

    def _dropped_words(self) -> set[str]:
        """Collect the words of the strings that the files with changed routes have lost."""
        found: set[str] = set()
        for path in self._losses.routing:
            old, new = (
                set(re.findall(r"""["']([\w/{}<>:.^$-]+)["']""", text))
                for text in (self._survey.before(path), self._survey.text(path))
            )
            found.update(word for string in old - new for word in words_of(string) if len(word) > 1)
        return found

    def _suspicion(
        self, grounds: int, path: str, line: int, asked: str, handler: tuple[str, str]
    ) -> Suspicion:
        problem = f"{asked.removeprefix('{}')} probably leads to no route any more"
        old, new = (self._served(world, handler) for world in (self._relinking.before, self._relinking.now))
        advice = ""
        if successors := sorted(new - old):
            advice = f"now {_title(successors[0])}"
            if successors[0].name not in {"", *(row.name for row in old)}:
                advice += f", named {successors[0].name}"
        return Suspicion(grounds, self._survey.finding(path, line, problem, LEFTOVER, advice))

    def _served(self, world: World, handler: tuple[str, str]) -> set[RouteRow]:
        """Collect the routes of a handler that are declared in its own file, or in a changed one."""
        rows: set[RouteRow] = set()
        for path in {handler[0], *self._losses.routing}:
            resolver = world.resolver(languages.source_language(path) or "")
            for route in _declared(world, path):
                rows.update(row._replace(key="") for row in rows_of(resolver, path, route))
        return {row for row in rows if (row.handler_path, row.handler) == handler}


def _declared(world: World, path: str) -> list[Any]:
    names = unpack_table(world.table(path)).names
    return [route for key, listed in names.items() if key.startswith(_ROUTES) for route in (listed or ())[1:]]


def _is_request(reference: Reference) -> bool:
    _, relation, expr = reference
    if relation != CALL or not expr or len(expr) < 3:
        return False
    return expr[0] not in ("member", "imported") and expr[1] in _ASKING


def _title(row: RouteRow) -> str:
    if row.method == records.ANY:
        return row.route
    return f"{row.method} {row.route}"
