"""Infers what untyped code leaves unsaid, from the values that flow there. Its edges are only `likely`.

A reference is first evaluated by the language's `Resolver`. Only if that leaves it open does the language's
`Inferrer` evaluate it again, so nothing that is inferred can ever reach a certain edge.

Inference is circular by nature: a parameter is what its callers pass, which may be their own parameters.
Inferrers are therefore stacked. Each one reads the evidence, such as a call's arguments, with the one
`below` it, and the lowest with the plain resolver. That bounds the work, and how many files one edit can
affect, and no result depends on which file was linked first.
"""

from typing import Any

from ix_hooks.graph.facts import EVIDENCE, Reference
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Value


class Inferrer(Resolver):
    """A language's inferrer inherits from this and then its resolver, and overrides what it can infer."""

    # How many are stacked, and so through how many calls a value is followed.
    HOPS = 2
    # A topic on which more files have evidence is too common to follow.
    MAX_WITNESSES = 40

    def __init__(self, lookups: Lookups, below: Resolver) -> None:
        super().__init__(lookups)
        self.below = below

    def evidence(self, topic: str) -> list[tuple[str, tuple[Any, ...]]]:
        """List what `Facts.testify` left on a topic, each with the file in which to evaluate it."""
        return self.evidence_of_few(topic, self.MAX_WITNESSES)

    def evidence_of_few(self, topic: str, most: int) -> list[tuple[str, tuple[Any, ...]]]:
        key = EVIDENCE + topic
        files = self.lookups.few_providers(key, most)
        return [(path, item) for path in files for item in self.lookups.listed(path, key)]

    def likely_meanings(self, path: str, reference: Reference, proven: list[Value]) -> list[Value]:
        """Say what a reference likely stands for, given the resolver's answer, which proves no target."""
        if all(proven):
            return []
        _, relation, expr = reference
        inferred = self.meanings(path, expr, relation)
        if not all(inferred):
            return []
        return inferred
