"""The signals of Django and of Blinker: to send one is to call its receivers.

Only the receivers for its sender count. A model's `save` and `delete` likely call those that name the model.

Not resolved: signals that are attributes of an object, `create`, and bulk operations.

Tried on sissbruecker/linkding and bookwyrm-social/bookwyrm.
"""

from ix_hooks.graph.facts import CALL, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Framework
from ix_hooks.graph.frameworks.kit.python import imports, is_global
from ix_hooks.graph.frameworks.kit.signals import Receivers, connect
from ix_hooks.graph.languages.syntax import line
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, Foreign, Value, Variable

_MODULES = rb"(?:django|blinker|flask\.signals)\b"
_SENDING = ("send", "send_robust", "send_async", "asend", "asend_robust")


class Signals(Framework):
    watched_calls = frozenset((*_SENDING, "receiver", "connect", "connect_via"))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        assert call.callee
        is_decorator = call.node.parent.type == "decorator"
        first, sender = next(iter(call.args), None), call.keywords.get("sender")
        if call.name == "receiver" and is_decorator:
            for signal in _listed(first or call.keywords.get("signal")):
                connect(facts, signal, ("function", call.owner), sender)
        elif call.callee[0] != "member" or not is_global(call.callee):
            return None
        elif call.name in _SENDING:
            receivers = (self.name, "receivers", call.callee[1], sender or first)
            facts.refer(call.name, CALL, receivers, line(call.node.children[0].children[-1]), call.owner)
        elif is_decorator:
            connect(facts, call.callee[1], ("function", call.owner), sender or first)
        else:
            sender = sender or next(iter(call.args[1:]), None)
            connect(facts, call.callee[1], first or call.keywords.get("receiver"), sender)
        return None

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        """Add the functions under a bare `@signal.connect`, which is no call."""
        if b".connect\n" in source:
            for (name, relation, expr), sites in list(facts.references.items()):
                if (name, relation) == ("connect", "decorator") and expr and expr[0] == "member":
                    for _, owner in sites:
                        connect(facts, expr[1], ("function", owner), None)

    def op_receivers(self, resolver: Resolver, path: str, signal: Expr, sender: Expr) -> Value:
        named = resolver.denote(path, signal)
        held = resolver.contents(named)
        is_signal = isinstance(held, External) and held.name.lower().endswith("signal")
        if (
            isinstance(named, Variable | Foreign)
            and named != OPAQUE
            and (is_signal or isinstance(held, Foreign))
        ):
            return Receivers(resolver).of(named, resolver.evaluate(path, sender), path) or OPAQUE
        return OPAQUE


def _listed(signals: Expr) -> tuple[Expr, ...]:
    match signals:
        case ("external", "list", ("union", *each)) | ("external", "list" | "tuple", *each):
            return tuple(each)
    return (signals,)
