"""Where a walk can go next from a definition or a file, in either direction."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ix_hooks.graph.query.embedded import EmbeddedGraph, ranked
from ix_hooks.graph.query.impact import outside_uses
from ix_hooks.graph.query.members import members_of
from ix_hooks.graph.query.outgoing import CALLS, Outgoing
from ix_hooks.graph.query.rows import children_of, container_of
from ix_hooks.graph.query.symbols import CONTAINERS, Site, Symbol
from ix_hooks.graph.query.targets import MAX_ANCESTRY

EDGE_KINDS = ("calls", "imports", "depends", "contains", "mixed")

# What a relation is called from the side of its site, and from that of its target.
_WORDS = {
    "call": ("calls", "called_by"),
    "decorator": ("calls", "called_by"),
    "inherits": ("extends", "extended_by"),
    "write": ("references", "referenced_by"),
    "value": ("references", "referenced_by"),
    "type": ("references", "referenced_by"),
    "import": ("imports", "imported_by"),
}


class Step(NamedTuple):
    path: str
    key: str
    rel: str = ""  # empty at the start of a walk
    certain: bool = True
    site: tuple[str, int] | None = None
    through: str = ""
    likely: bool = False

    @property
    def place(self) -> tuple[str, str]:
        return self.path, self.key


class Steps:
    """Gives each neighbour once, by its best edge: proven before guessed."""

    def __init__(self, graph: EmbeddedGraph, goal: Symbol | None = None) -> None:
        self.graph = graph
        self._wants_fields = goal is not None and goal.kind == "field"
        self._outgoing = Outgoing(graph)

    def downstream(self, at: Step, kind: str, least: str = "guess") -> list[Step]:
        """Step to what a definition uses, by the edges that have at `least` some confidence."""
        guesses = least == "guess"
        symbol = self.graph.symbol(*at.place)
        if symbol is None:
            return []
        if kind == "contains":
            return [Step(child.path, child.key, "contains") for child in children_of(self.graph, symbol)]
        if symbol.key and symbol.kind in CONTAINERS and at.rel:
            return [step for step in self._past_a_type(symbol, at, kind) if guesses or step.certain]
        steps = []
        for use in self._outgoing.uses(symbol, guesses):
            if least == "certain" and not use.certain:
                continue
            if _follows(kind, use.relation) and not (symbol.key and use.relation == "import"):
                key = use.key if symbol.key else ""  # a walk from a file goes from file to file
                is_access = use.relation not in CALLS and self.graph.is_field(use.path, key)
                if is_access and not self._wants_fields:  # they would fill the walk
                    continue
                (rel, _), site = _WORDS[use.relation], (symbol.path, use.line)
                steps.append(Step(use.path, key, rel, bool(use.certain), site, likely=bool(use.likely)))
        if at.rel == "calls" and symbol.kind == "method":
            steps += [Step(*place, "overridden_by") for place in self._overrides.get(at.place, ())]
        return _distinct(steps)

    def _past_a_type(self, owner: Symbol, at: Step, kind: str) -> list[Step]:
        """Step to a called class's constructor, or to a mentioned one's bases. Neither runs its methods."""
        if at.rel != "calls":
            bases = self.graph.bases(owner)
            return [Step(base.path, base.key, "extends") for base in bases if _follows(kind, "inherits")]
        owners = [owner]
        for _ in range(MAX_ANCESTRY):
            found = [c for each in owners for c in self._constructors.get((each.path, each.key), ())]
            if found or not owners:
                # The edge names the class, so it does not say which of several constructors runs.
                return _distinct(Step(*place, "constructs_with", len(found) == 1) for place in found)
            owners = [base for each in owners for base in self.graph.bases(each)]
        return []

    def upstream(self, at: Step, kind: str) -> list[Step]:
        symbol = self.graph.symbol(*at.place)
        if symbol is None:
            return []
        if kind == "contains":
            outer = container_of(self.graph, symbol)
            return [Step(outer.path, outer.key, "contained_in")] if outer else []
        steps = []
        sites = self._sites(symbol, kind, is_start=not at.rel)
        for site in sorted(sites, key=lambda site: (not site.certain, not site.likely, site.is_test)):
            key = site.caller if symbol.key and site.relation != "import" else ""
            _, rel = _WORDS[site.relation]
            place = (site.path, site.line)
            steps.append(Step(site.path, key, rel, site.certain, place, site.through, site.likely))
        return _distinct(steps)

    def _sites(self, symbol: Symbol, kind: str, is_start: bool) -> list[Site]:
        graph = self.graph
        imports, uses = [], []
        if _follows(kind, "import"):
            imports = graph.importers(symbol)
        if kind != "imports":
            uses = graph.callers(symbol, through_bases=True)
            if is_start and symbol.key and (members := members_of(graph, symbol)):
                of_members = [site for member in members for site in outside_uses(graph, member, symbol)]
                uses = ranked(uses + of_members, symbol.path)
        uses = [site for site in uses if _follows(kind, site.relation)]
        if not symbol.key:
            return imports + uses
        using = {site.path for site in uses if site.is_trusted}
        return uses + [site for site in imports if is_start and site.path not in using]

    @cached_property
    def _overrides(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        query = """SELECT DISTINCT home.path, base, own.path, method FROM overrides
            JOIN files home ON home.id = base_file JOIN files own ON own.id = method_file
            WHERE own.is_test <= home.is_test ORDER BY own.path, method"""
        found: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for base_path, base, path, key in self.graph.database.execute(query):
            found.setdefault((base_path, base), []).append((path, key))
        return found

    @cached_property
    def _constructors(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        query = "SELECT path, key FROM symbols JOIN files ON id = file WHERE role = 'constructor'"
        found: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for path, key in sorted(self.graph.database.execute(query)):
            found.setdefault((path, key.rpartition(".")[0]), []).append((path, key))
        return found


def _follows(kind: str, relation: str) -> bool:
    if kind == "calls":
        return relation in CALLS
    return kind != "imports" or relation == "import"


def _distinct(steps: Iterable[Step]) -> list[Step]:
    first: dict[tuple[str, str], Step] = {}
    for step in steps:
        first.setdefault(step.place, step)
    return list(first.values())
