"""A definition's callers, callees and tests, as rows and as three short lines."""

from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, shorten
from ix_hooks.graph.explore.plan import title_of
from ix_hooks.graph.query.completeness import unseen_uses
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.members import is_within
from ix_hooks.graph.query.outgoing import CALLS, Outgoing
from ix_hooks.graph.query.reach import tests_reaching
from ix_hooks.graph.query.rows import Row
from ix_hooks.graph.query.symbols import Site, Symbol, grounds
from ix_hooks.graph.ranking.paths import is_aside
from ix_hooks.graph.ranking.terms import terms_of

# The most rows of each kind, and of tests.
MAX_ROWS, MAX_TESTS = 8, 3
# How many definitions the search for tests may visit, for the main subject and for another.
EFFORT, SLIGHT_EFFORT = 30, 2
# And how many users of each, in tests and outside them.
BREADTH = 8
# A longer path is cut to its last parts, where those are enough to tell the file.
LONG_PATH = 48


class _Narrowed(EmbeddedGraph):
    """The graph with only a few users of each definition, since a search for tests would visit thousands."""

    def __init__(self, graph: EmbeddedGraph, subject: Symbol, sites: list[Site]) -> None:
        vars(self).update(vars(graph))  # with its caches
        self._subject, self._its_sites = subject, sites
        self._terms = set(terms_of(f"{subject.path} {subject.qualified}"))

    def runners(self, symbol: Symbol) -> list[Site]:
        sites = self._its_sites if symbol is self._subject and symbol.key else super().runners(symbol)
        trusted = [site for site in sites if site.is_trusted]
        likeness = {path: self._likeness(path) for path in {site.path for site in trusted if site.is_test}}
        tests = sorted((site for site in trusted if site.is_test), key=lambda site: -likeness[site.path])
        tests = sorted(
            tests[: 10 * BREADTH], key=lambda site: -likeness[site.path] - self._likeness(site.caller)
        )
        users = [site for site in trusted if not site.is_test]
        if symbol.kind in ("function", "method"):  # a test of the router does not run all that it registers
            users = [site for site in users if site.relation != "value"]
        return tests[:BREADTH] + users[:BREADTH]

    def heirs(self, base: Symbol, method: str = "") -> list[Symbol]:
        """Follow no constructor into subclasses, of which a framework's base class has thousands too."""
        return []

    def _likeness(self, text: str) -> int:
        return len(self._terms.intersection(terms_of(text)))


class Relations:
    def __init__(self, graph: EmbeddedGraph, symbol: Symbol, is_main: bool) -> None:
        self._graph, self._symbol = graph, symbol
        sites = graph.callers(symbol, through_bases=True)
        outside = [s for s in sites if s.path != symbol.path or not is_within(s.caller, symbol.key)]
        self.test_uses = sum(site.is_test and site.is_trusted for site in outside)
        callers: dict[tuple[str, str], Row] = {}
        users = [site for site in outside if symbol.is_test or not site.is_test]
        for site in sorted(users, key=_telling_first):
            if (site.path, site.caller) not in callers:
                row = {"path": site.path, "line": site.line, **grounds(site.certain, site.likely, site.via)}
                if site.through:
                    row["through"] = site.through
                callers[site.path, site.caller] = row | {"relation": site.relation}
        self.caller_count = len(callers)
        self.callers = [self._named(place) | row for place, row in list(callers.items())[:MAX_ROWS]]
        callees = self._callees()
        self.callee_count, self.callees = len(callees), callees[:MAX_ROWS]
        self.tests: list[Row] = []
        if not symbol.is_test:
            self.tests = self._tests(sites, EFFORT if is_main else SLIGHT_EFFORT)
        self.unseen = unseen_uses(graph, symbol, uses=sites).in_words()

    def _named(self, place: tuple[str, str]) -> Row:
        symbol = self._graph.symbol(*place)
        return {"name": title_of(symbol) if symbol and symbol.key else ""}

    def _callees(self) -> list[Row]:
        """List what it calls, inherits or renders, each at its own place. Guesses are left out."""
        found: dict[Symbol, Row] = {}
        for use in Outgoing(self._graph).uses(self._symbol, guesses=False):
            target = self._graph.symbol(use.path, use.key)
            if target is None or target in found or use.relation == "import":
                continue
            if use.path == self._symbol.path and is_within(use.key, self._symbol.key):
                continue
            if use.relation in (*CALLS, "inherits") or target.kind in ("function", "method", "file"):
                row = {**self._named((use.path, use.key)), "path": target.path, "line": target.line}
                found[target] = row | grounds(use.certain, use.likely, use.via) | {"relation": use.relation}
        return [found[target] for target in sorted(found, key=lambda target: target.kind == "field")]

    def _tests(self, sites: list[Site], effort: int) -> list[Row]:
        graph = _Narrowed(self._graph, self._symbol, sites)
        reached = tests_reaching(graph, [self._symbol], MAX_TESTS, proven=True, effort=effort)
        return [
            {**each.test._asdict(), "name": redact(each.test.name), **grounds(each.certain, each.is_trusted)}
            for each in reached
        ]

    def lines(self, rows: int) -> list[str]:
        """Word them, with at most so many `rows` of each kind."""
        lines = [self._callers_line(rows)]
        if self.unseen:
            reasons = self.unseen if rows == MAX_ROWS else self.unseen.partition("; ")[0]
            lines[0] += f". Incomplete: {shorten(reasons, 200)}"
        if self.callees:
            lines.append(
                f"Callees ({self.callee_count}): {self._listed(self.callees[:rows], self.callee_count)}"
            )
        if self.tests:
            lines.append(f"Nearest tests: {self._listed(self.tests[: max(1, rows // 2)], 0)}")
        elif rows == MAX_ROWS and not self._symbol.is_test:
            lines.append("Nearest tests: none found close by")
        return lines

    def _callers_line(self, rows: int) -> str:
        in_tests = f"{count(self.test_uses, 'use')} in tests"
        if not self.callers and self.test_uses:
            return f"Callers: none known but {in_tests}"
        if not self.callers:
            return "Callers: none known"
        listed = self._listed(self.callers[:rows], self.caller_count)
        if self.test_uses:
            return f"Callers ({self.caller_count}, and {in_tests}): {listed}"
        return f"Callers ({self.caller_count}): {listed}"

    def is_cut(self, rows: int) -> bool:
        return max(self.caller_count, self.callee_count) > rows

    def _listed(self, rows: list[Row], total: int) -> str:
        """Write rows by file, as `cart.py: total:12, add:30 (likely)`."""
        by_file: dict[str, list[str]] = {}
        for row in rows:
            by_file.setdefault(row["path"], []).append(_entry(row))
        groups = []
        for path, entries in by_file.items():
            place = "this file" if path == self._symbol.path else short_path(self._graph, path)
            groups.append(f"{', '.join(entries)} in {place}")
        if total > len(rows):
            groups.append(f"{total - len(rows)} more")
        return "; ".join(groups)


def _telling_first(site: Site) -> tuple[bool, ...]:
    return not site.is_trusted, is_aside(site.path), site.relation not in CALLS


def _entry(row: Row) -> str:
    entry = f"{shorten(row['name'], 90)}:{row['line']}" if row["name"] else f"line {row['line']}"
    labels = []
    if row.get("relation") == "inherits":
        labels.append("inheritance")
    if row["confidence"] != "certain":
        labels.append(row["confidence"])
    if "through" in row:
        labels.append(f"through {row['through']}")
    return f"{entry} ({', '.join(labels)})" if labels else entry


def short_path(graph: EmbeddedGraph, path: str) -> str:
    """Cut a long path to its file's name, if no other file has that. Every command takes it so."""
    name = path.rpartition("/")[2]
    if len(path) > LONG_PATH and len(graph.files_named(name)) == 1:
        return name
    return path


def mention(graph: EmbeddedGraph, symbol: Symbol) -> str:
    if not symbol.key:
        return short_path(graph, symbol.path)
    return f"{title_of(symbol)} {short_path(graph, symbol.path)}:{symbol.line}"
