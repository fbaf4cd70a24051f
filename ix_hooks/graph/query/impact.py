"""What depends on a symbol or a file. Certain and likely edges count, and guesses do not."""

from typing import NamedTuple

from ix_hooks.graph.languages.layout import may_hold_methods
from ix_hooks.graph.query import folders
from ix_hooks.graph.query.completeness import MAX_REASONS, Unseen, unseen_uses, with_loading
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.entry_points import why_run_unseen
from ix_hooks.graph.query.members import members_of
from ix_hooks.graph.query.mentions import Mention
from ix_hooks.graph.query.symbols import Site, Symbol, risk_level

# Past this many definitions, a walk to the dependents of dependents stops.
MAX_VISITED = 2000
# The most definitions that one question examines for uses that are not seen.
MAX_EXAMINED = 200


class Impact(NamedTuple):
    members: list[Symbol]
    uses: list[Site]  # of the target itself
    member_uses: list[Site]  # of what it holds, from outside it
    imports: list[Site]
    # For a file, the other files that use it. Otherwise the definitions that do, and the files that only
    # import it. Each is a path and a key.
    dependents: list[tuple[str, str]]
    unseen: Unseen

    @property
    def risk(self) -> str:
        """Give the level that the known dependents reach. It is never low while others may be unseen."""
        level = risk_level(len(self.dependents))
        if level == "low" and self.unseen:
            return "unknown"
        return level


def outside_uses(graph: EmbeddedGraph, symbol: Symbol, around: Symbol) -> list[Site]:
    """List the uses of a symbol that count, through its bases too, that are not inside another."""
    sites = graph.callers(symbol, through_bases=True)
    return [site for site in sites if site.is_trusted and not _is_inside(graph, site, around)]


def _is_inside(graph: EmbeddedGraph, site: Site, around: Symbol) -> bool:
    # A method belongs to its type even if it is written outside the type's lines, or its file.
    is_member = site.caller.startswith(f"{around.key}.")
    if site.path == around.path:
        return is_member or around.start <= site.line <= around.end
    return is_member and may_hold_methods(site.path, around.path) and not graph.symbol(site.path, around.key)


def impact_of(graph: EmbeddedGraph, target: Symbol) -> Impact:
    if target.kind == folders.FOLDER:
        return _of_folder(graph, target)
    members = members_of(graph, target)
    imports = graph.importers(target)
    uses = outside_uses(graph, target, target) if target.key else []
    direct = {(site.path, site.line) for site in uses}
    member_uses = [
        site
        for member in members
        for site in outside_uses(graph, member, target)
        if (site.path, site.line) not in direct
    ]
    if not target.key:
        users = _users(graph, target, whole_files=True)
        return Impact(members, uses, member_uses, imports, users, unseen_of(graph, target, members))
    dependents = dict.fromkeys((site.path, site.caller) for site in uses + member_uses)
    using = {path for path, _ in dependents}
    dependents |= dict.fromkeys((site.path, "") for site in imports if site.path not in using)
    return Impact(members, uses, member_uses, imports, list(dependents), unseen_of(graph, target, members))


def _of_folder(graph: EmbeddedGraph, folder: Symbol) -> Impact:
    inside = folders.contents(graph, folder)
    users = dict.fromkeys((user, "") for user, _, _ in folders.outside_uses(graph, folder))
    unseen = unseen_uses(graph, folder, [symbol for symbol in inside if symbol.key])
    return Impact([symbol for symbol in inside if symbol.key], [], [], [], list(users), unseen)


def unseen_of(graph: EmbeddedGraph, target: Symbol, members: list[Symbol]) -> Unseen:
    return with_loading(graph, target, unseen_uses(graph, target, members))


def unseen_by_tests(graph: EmbeddedGraph, targets: list[Symbol], dead_ends: list[Symbol]) -> Unseen:
    """Find how tests may reach the targets unseen: by name, or through one of `dead_ends`, such as a view."""
    mentions: dict[tuple[str, int], Mention] = {}
    reasons = []
    for target in targets[:MAX_EXAMINED]:
        if not target.is_test:
            unseen = unseen_uses(graph, target, members_of(graph, target))
            mentions.update({(mention.path, mention.line): mention for mention in unseen.mentions})
            reasons += [f"{target.qualified}: {reason}" for reason in unseen.reasons]
    if len(targets) > MAX_EXAMINED:
        reasons.insert(0, f"only {MAX_EXAMINED} of the {len(targets)} definitions were searched for mentions")
    if not reasons and graph.has_tests():
        for symbol in dead_ends[:MAX_EXAMINED]:
            if not symbol.is_test and (reason := why_run_unseen(graph, symbol, graph.callers(symbol))):
                reasons.append(f"it is reached from {symbol.qualified}, which {reason}")
                break
    return Unseen(sorted(mentions.values(), key=lambda mention: not mention.is_test), reasons[:MAX_REASONS])


def indirect(
    graph: EmbeddedGraph, targets: list[Symbol], direct: list[tuple[str, str]], depth: int
) -> list[tuple[Symbol, int, Symbol]]:
    """List the dependents of dependents, each with its distance (2 or more) and the one that it uses."""
    seen = {*((target.path, target.key) for target in targets), *direct}
    whole_files = not any(target.key for target in targets)
    found: list[tuple[Symbol, int, Symbol]] = []
    frontier = [symbol for path, key in direct if (symbol := graph.symbol(path, key))]
    for distance in range(2, depth + 1):
        reached = []
        for symbol in frontier:
            for place in _users(graph, symbol, whole_files):
                if place not in seen and len(seen) < MAX_VISITED and (user := graph.symbol(*place)):
                    seen.add(place)
                    reached.append(user)
                    found.append((user, distance, symbol))
        frontier = reached
    return found


def _users(graph: EmbeddedGraph, symbol: Symbol, whole_files: bool) -> list[tuple[str, str]]:
    if whole_files:
        return [(path, "") for path, _ in graph.dependent_files(symbol.path)]
    return [(site.path, site.caller) for site in graph.runners(symbol) if site.is_trusted]
