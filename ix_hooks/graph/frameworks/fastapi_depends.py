"""FastAPI's dependencies: a parameter without a type is what the function in its `Depends` gives.

The edges are likely, and `dependency_overrides` is not read. This was tried on no real application.
"""

from collections.abc import Sequence

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, Value

_MODULES = rb"fastapi\b"


class FastApiDepends(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        if not args or not callee.endswith((".Depends", ".Security")):
            return OPAQUE
        result = resolver.op_call(path, args[0])
        if isinstance(result, External) and result.name.endswith(("Iterator", "Generator")):
            return resolver.element(result)
        return result
