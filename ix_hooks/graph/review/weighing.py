"""What depends on each thing that a change touched, and so how risky it is."""

from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.graph import languages
from ix_hooks.graph.query.completeness import Unseen
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.impact import Impact, impact_of
from ix_hooks.graph.query.leftovers import left_behind
from ix_hooks.graph.query.members import is_within
from ix_hooks.graph.query.routes import Route, declared_as, handled_by
from ix_hooks.graph.query.symbols import CONTAINERS, Site, Symbol
from ix_hooks.graph.review.definitions import ADDED, CHANGED, MOVED, REMOVED, Edit

# Worst first. What cannot be vouched for comes before what is known to be small.
RISKS = ("critical", "high", "medium", "unknown", "low")
_CHANGES = (REMOVED, CHANGED, MOVED, ADDED)

# The sites that used a definition at the base and no longer reach it, by its file and key.
CutOff = dict[tuple[str, str], list[Site]]


class Weighed(NamedTuple):
    edit: Edit
    impact: Impact
    route: Route | None = None  # if it stands for a route that is served now
    part_of: str = ""  # the type that was added, moved or removed together with it

    @property
    def risk(self) -> str:
        """Give the level that `impact` does. To remove what is still used is never less than high."""
        if self.edit.change == REMOVED and self.impact.dependents:
            return min(self.impact.risk, "high", key=RISKS.index)
        return self.impact.risk


def weigh(graph: EmbeddedGraph, edits: list[Edit], cut_off: CutOff) -> list[Weighed]:
    """Weigh the edits, and the routes that they declare or handle. The riskiest come first."""
    by_place = {(edit.symbol.path, edit.symbol.key): edit for edit in edits}
    weighed = []
    for edit in edits:
        if edit.change == REMOVED:
            impact = _of_removed(graph, edit.symbol, cut_off)
        elif edit.symbol.kind == "route":
            continue
        else:
            impact = impact_of(graph, edit.symbol)
        weighed.append(Weighed(edit, impact, part_of=_outermost(edit, by_place)))
    routes: dict[tuple[str, str], Weighed] = {}
    for route, edit in _routes(graph, edits):
        place = (route.title, route.declaration.path)
        if place not in routes:
            routes[place] = Weighed(edit, impact_of(graph, route.handler), route)
    return sorted([*weighed, *routes.values()], key=_order)


def _order(each: Weighed) -> tuple[object, ...]:
    symbol = each.edit.symbol
    is_aside = symbol.is_generated or not languages.is_program(symbol.path)
    weight = (RISKS.index(each.risk), is_aside, _CHANGES.index(each.edit.change))
    return *weight, -len(each.impact.dependents), symbol.path, symbol.line


def _of_removed(graph: EmbeddedGraph, gone: Symbol, cut_off: CutOff) -> Impact:
    if gone.kind == "route":
        return Impact([], [], [], [], [], Unseen([], ["it may be requested from outside the project"]))
    held = [key for path, key in cut_off if path == gone.path and is_within(key, gone.key)]
    sites = [site for key in held for site in cut_off[gone.path, key]]
    known = {(site.path, site.line) for site in sites}
    mentions = [each for each in left_behind(graph, gone) if (each.path, each.line) not in known]
    uses = [site for site in sites if site.relation != "import"]
    using = {site.path for site in uses}
    dependents = dict.fromkeys((site.path, site.caller) for site in uses)
    dependents |= dict.fromkeys((site.path, "") for site in sites if site.path not in using)
    return Impact([], sites, [], [], list(dependents), Unseen(mentions, []))


def _outermost(edit: Edit, by_place: dict[tuple[str, str], Edit]) -> str:
    if edit.change == CHANGED:
        return ""
    parts = edit.symbol.key.split(".")
    for depth in range(1, len(parts)):
        outer = by_place.get((edit.symbol.path, ".".join(parts[:depth])))
        if outer and outer.change == edit.change:
            return outer.symbol.qualified
    return ""


def _routes(graph: EmbeddedGraph, edits: list[Edit]) -> Iterator[tuple[Route, Edit]]:
    """Yield the routes whose declarations were edited, and then those whose handlers were."""
    present = [edit for edit in edits if edit.change != REMOVED]
    for edit in present:
        if edit.symbol.kind == "route":
            yield from ((route, edit) for route in declared_as(graph, edit.symbol))
    for edit in present:
        if edit.change != MOVED and edit.symbol.kind != "route":
            for route in handled_by(graph, edit.symbol):
                if not route.declaration.is_test:
                    yield route, Edit(route.declaration, CHANGED)


def is_unused(graph: EmbeddedGraph, each: Weighed) -> bool:
    """Tell whether a definition is new, and nothing uses it or may: no guess, mention, base or framework."""
    symbol = each.edit.symbol
    if each.edit.change != ADDED or symbol.kind in ("file", "route") or symbol.role == "constructor":
        return False
    if each.impact.dependents or each.impact.unseen or graph.overridden(symbol):
        return False
    if symbol.kind in ("field", "variable") and _is_used_unnamed(graph, symbol):
        return False
    inside = each.impact.members if symbol.kind in CONTAINERS else []
    guesses = (site for target in (symbol, *inside) for site in graph.callers(target))
    return all(site.is_trusted for site in guesses)


def _is_used_unnamed(graph: EmbeddedGraph, value: Symbol) -> bool:
    """Tell what the language itself reads, what a Go struct embeds, and an enum's member."""
    if value.name in ("_", "serialVersionUID") or (value.name.startswith("__") and value.name.endswith("__")):
        return True
    if value.kind == "field" and value.path.endswith(".go"):
        return len(graph.snippet(value.path, value.line).partition("//")[0].split()) == 1
    owner = graph.symbol(value.path, value.key.rpartition(".")[0])
    return owner is not None and owner.kind == "enum"
