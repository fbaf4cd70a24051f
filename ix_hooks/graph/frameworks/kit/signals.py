"""Which functions are connected to a signal, and for which sender."""

from ix_hooks.graph.facts import EVIDENCE, Expr, Facts
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python.inference.evidence import name_of, own_name
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    Foreign,
    Function,
    TypeOf,
    Value,
    Variable,
    either,
    identity,
    likely,
    upper_bound,
)

# A topic of evidence: a signal of this name, a function and a sender, as expressions.
_CONNECTED = "signal "


def connect(facts: Facts, signal: Expr, function: Expr, sender: Expr) -> None:
    if function and (name := name_of(signal, facts.names)):
        facts.testify(_CONNECTED + name, signal, function, sender)


class Receivers:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def connected(self, signal: Foreign | Variable, path: str) -> list[tuple[Function, str, Expr]]:
        """List a signal's receivers, each with the file and the expression of its sender.

        What a test connects is heard only in that test's own file.
        """
        resolver = self._resolver
        topic = EVIDENCE + _CONNECTED + own_name(signal.name if isinstance(signal, Foreign) else signal.key)
        found = []
        for file in resolver.lookups.providers(topic):
            if file != path and layout.is_test(file):
                continue
            for named, receiver, sender in resolver.listed(file, topic):
                function = resolver.evaluate(file, receiver)
                if isinstance(function, Function) and _is_same(resolver.denote(file, named), signal):
                    found.append((Function(function.path, function.key), file, sender))
        return found

    def of(self, signal: Foreign | Variable, sender: Value, path: str) -> Value:
        """Find the receivers that hear a sender. They are only likely if one waits for an unknown sender."""
        found, is_proven = [], True
        for function, file, expected in self.connected(signal, path):
            wanted = self._resolver.evaluate(file, expected)
            if isinstance(wanted, TypeOf) and isinstance(sender, TypeOf):
                if identity(wanted.instance) == identity(upper_bound(sender.instance)):
                    found.append(function)
            else:
                found.append(function)
                is_proven = is_proven and not expected
        if not found:
            return None
        return either(found) if is_proven else likely(either(found))


def _is_same(one: Value, other: Foreign | Variable) -> bool:
    if isinstance(one, Variable) and isinstance(other, Variable):
        return (one.path, one.key) == (other.path, other.key)
    return isinstance(one, Foreign) and isinstance(other, Foreign)  # of one name, by whatever import
