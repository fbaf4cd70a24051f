"""Flask's `g`, whose attributes are what some function assigned to them earlier in the request.

The edges are likely, in templates too. `setattr`, `g.get` and values of a dependency's class are not
resolved. This was tried on no real application.
"""

from ix_hooks.graph.facts import EVIDENCE, Expr
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.languages.python.inference.evidence import SETS, name_of
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, Instance, Value, Variable, either, options

_MODULES = rb"(?:flask|quart)\b"
_GLOBALS = External("flask.ctx._AppCtxGlobals")


class FlaskGlobals(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def imported(self, resolver: Resolver, name: str) -> Value:
        return _GLOBALS if name in ("flask.g", "quart.g") else OPAQUE

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        if base == _GLOBALS and _assigned(resolver, name):
            return Variable("", "", ("inferred", None, (self.name, "assigned", name)))
        return OPAQUE

    def op_assigned(self, resolver: Resolver, path: str, name: str) -> Value:
        values = [resolver.evaluate(file, value) for file, value in _assigned(resolver, name)]
        own = [each for value in values for each in options(value) if isinstance(each, Instance)]
        return either(own) if own else None


def _assigned(resolver: Resolver, name: str) -> list[tuple[str, Expr]]:
    """List the values that an attribute of `g` is given, each with its file."""
    topic = EVIDENCE + SETS + name
    return [
        (path, value)
        for path in resolver.lookups.providers(topic)
        for owner, value in resolver.listed(path, topic)
        if value and name_of(owner, {}) == "g"
    ]
