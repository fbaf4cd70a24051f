"""Links one file: each of its references becomes edges, an unresolved name, a mention, or nothing."""

from collections.abc import Callable
from typing import NamedTuple

from ix_hooks.graph.facts import CALL, IMPORT, Expr, Reference
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.parts import TYPES, WHOLE, Trace, part_of
from ix_hooks.graph.link.resolver import Resolver, Symbol
from ix_hooks.graph.link.unexplained import EXPLAINED, LIKELY, OPEN, Verdicts, unexplained, verdict_on
from ix_hooks.graph.link.values import (
    CONVENTION,
    Function,
    Instance,
    Missing,
    Module,
    TypeOf,
    Value,
    Variable,
    upper_bound,
)
from ix_hooks.graph.mentions import word_of
from ix_hooks.graph.mentions.words import Mentions

# Where a reference stands: each line, with the key of the definition around it.
Sites = list[tuple[int, str]]
_DEFINED = (Function, Variable)


class Proof(NamedTuple):
    """What an edge rests on. A stronger one sorts later. The flags are ints: SQLite binds a bool slowly."""

    certain: int
    likely: int
    via: str  # `inference`, a framework's name, or nothing


_CERTAIN, _INFERRED, _GUESSED = Proof(1, 0, ""), Proof(0, 1, "inference"), Proof(0, 0, "")


class RouteRow(NamedTuple):
    key: str  # of the route's symbol
    method: str
    route: str
    name: str
    framework: str
    handler_path: str  # empty if the handler is not the project's
    handler: str  # its key, or else as it is written


class Links:
    """What linking found in one file, in all of its languages."""

    def __init__(self, path: str, parts: int = WHOLE) -> None:
        self.path = path
        self.parts = parts  # that were linked
        # By line, name, relation, the definition around the site, target file and key.
        self.edges: dict[tuple[int, str, str, str, str, str], Proof] = {}
        # Line, name, relation, the definition around the site, and the file and name that were wanted. Those
        # two are empty for a method call on an unknown receiver, which is what guesses by name are made from.
        # Last comes whether inference found a target, which leaves nothing to guess.
        self.unresolved: set[tuple[int, str, str, str, str, str, int]] = set()
        self.overrides: set[tuple[Symbol, Symbol]] = set()
        # A type's key, and the name of an ancestor from outside the project. That is empty if it is unknown.
        self.outside_bases: set[tuple[str, str]] = set()
        self.routes: dict[RouteRow, None] = {}
        self.route_lines: dict[str, tuple[int, int]] = {}  # of each declaration, by its key
        self.mentions: list[tuple[str, str, str]] = []
        self.trace = Trace([], [])
        self.fault = ""
        self._verdicts: Verdicts = {}
        self._asks_via = False

    def add(
        self,
        resolver: Resolver,
        references: dict[Reference, Sites],
        types: list[str],
        inferrer: Inferrer | None = None,
    ) -> None:
        """Link what is in one language. A fault in its rules costs one reference, and `status` names it."""
        self._asks_via = resolver.has_libraries(self.path)
        lookups = resolver.lookups
        for reference, sites in references.items():
            lookups.begin(part_of(reference[0]))
            try:
                self._add_reference(resolver, inferrer, reference, sites)
            except Exception as error:
                self.fault = self.fault or _describe(error)
                self._add_unresolved(reference, sites, [None], is_inferred=False)
                self._judge(reference[0], sites, OPEN)
        for key in types:
            lookups.begin(TYPES)
            try:
                self.overrides.update(resolver.overrides(self.path, key))
                self.outside_bases.update((key, base) for base in resolver.outside_bases(self.path, key))
            except Exception as error:
                self.fault = self.fault or _describe(error)
        self.trace.keys.extend(lookups.looked_up(self.path))
        lookups.finish_file(self.path)

    def add_route(self, key: str, lines: tuple[int, int], rows_of: Callable[[], list[RouteRow]]) -> None:
        self.route_lines[key] = lines
        try:
            self.routes.update(dict.fromkeys(rows_of()))
        except Exception as error:
            self.fault = self.fault or _describe(error)

    def keep_unexplained(self, candidates: Mentions, members: set[str]) -> None:
        """Make mentions of the words of the text, and of the references, that no edge accounts for."""
        self.mentions = unexplained(candidates, members, self._verdicts, self.trace.import_lines())
        self._verdicts = {}

    def _add_reference(
        self, resolver: Resolver, inferrer: Inferrer | None, reference: Reference, sites: Sites
    ) -> None:
        name, relation, expr = reference
        meanings = resolver.meanings(self.path, expr, relation)
        certain, targets = all(meanings), targets_of(meanings, relation)
        if targets:
            proof = _proof(resolver, expr, certain, meanings)
            if self._asks_via and proof is _CERTAIN and (via := resolver.library_behind(self.path, expr)):
                proof = Proof(1, 0, via)
            self._add_edges(reference, sites, targets, proof)
            if proof.likely:
                self._judge(name, sites, LIKELY)
                return
        if certain and targets:
            self._judge(name, sites, EXPLAINED)
            if inferrer and _calls_variable(meanings, relation):
                held = inferrer.likely_meanings(self.path, reference, meanings)
                self._add_edges(reference, sites, targets_of(held, relation), _INFERRED)
            return
        likely: list[Symbol] = []
        if inferrer and (inferred := inferrer.likely_meanings(self.path, reference, meanings)):
            likely = targets_of(inferred, relation)
        if likely:
            self._add_edges(reference, sites, likely, _INFERRED)
            self._judge(name, sites, LIKELY)
        else:
            self._judge(name, sites, verdict_on(resolver, self.path, expr, meanings))
        if not targets:
            self._add_unresolved(reference, sites, meanings, is_inferred=bool(likely))

    def _add_edges(self, reference: Reference, sites: Sites, targets: list[Symbol], proof: Proof) -> None:
        name, relation, _ = reference
        if relation == IMPORT and targets:
            self.trace.imports.append((part_of(name), [line for line, _ in sites]))
        for target_path, key in targets:
            for line, owner in sites:
                edge = (line, name, relation, owner, target_path, key)
                if self.edges.setdefault(edge, proof) < proof:
                    self.edges[edge] = proof

    def _add_unresolved(
        self, reference: Reference, sites: Sites, meanings: list[Value], is_inferred: bool
    ) -> None:
        name, relation, expr = reference
        if wanted := _wanted(meanings, relation, expr):
            rest = (*wanted, int(is_inferred))
            self.unresolved.update([(line, name, relation, owner, *rest) for line, owner in sites])

    def _judge(self, name: str, sites: Sites, verdict: int) -> None:
        word = word_of(name)
        for line, _ in sites:
            if self._verdicts.setdefault((word, line), verdict) < verdict:
                self._verdicts[word, line] = verdict


def proven_targets(resolver: Resolver, path: str, reference: Reference) -> list[Symbol]:
    """Find where one reference certainly leads."""
    _, relation, expr = reference
    try:
        meanings = resolver.meanings(path, expr, relation)
    except RecursionError:
        return []
    if not all(meanings):
        return []
    return targets_of(meanings, relation)


def _proof(resolver: Resolver, expr: Expr, certain: bool, meanings: list[Value]) -> Proof:
    if expr and expr[0] in resolver.frameworks:
        return Proof(int(certain), int(CONVENTION in meanings), expr[0])
    return _CERTAIN if certain else _GUESSED


def _calls_variable(meanings: list[Value], relation: str) -> bool:
    """Tell whether a call is known to read a field or a variable, but not what that holds."""
    return relation == CALL and all(isinstance(meaning, Variable) for meaning in meanings)


def _describe(error: Exception) -> str:
    if isinstance(error, RecursionError):  # a chain too long to follow is no fault: it is only unknown
        return ""
    return f"linked in part, after an internal error: {error!r}"


def targets_of(meanings: list[Value], relation: str) -> list[Symbol]:
    targets = []
    for meaning in meanings:
        if isinstance(meaning, _DEFINED) and meaning.key:
            targets.append((meaning.path, meaning.key))
        elif isinstance(meaning, TypeOf):
            # `cls()` constructs the class, but a mention of `cls` or of a type parameter is no use of it.
            instance = upper_bound(meaning.instance) if relation == CALL else meaning.instance
            if isinstance(instance, Instance):
                targets.append((instance.path, instance.key))
        elif isinstance(meaning, Module) and relation == IMPORT and meaning.path:
            targets.append((meaning.path, ""))
    return targets


def _wanted(meanings: list[Value], relation: str, expr: Expr) -> tuple[str, str] | None:
    for meaning in meanings:
        if isinstance(meaning, Missing):
            return meaning.path, meaning.name
    is_method_call = relation == CALL and (expr is None or expr[0] == "member")
    if is_method_call and not all(meanings):
        return "", ""
    return None
