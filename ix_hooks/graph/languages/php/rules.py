"""PHP's lookup rules. A class's full name follows from its own file, so few are left for linking."""

import posixpath

from ix_hooks.graph.languages.common.rules import Rules
from ix_hooks.graph.link.values import OPAQUE, External, Function, Module, Value, Variable, guess


class PhpRules(Rules):
    language = "php"

    def op_first(self, path: str, is_function: bool, *candidates: str) -> Value:
        """A function or a constant: that of the current namespace, or else the global one."""
        for full in candidates:
            wanted = Function if is_function else Variable
            if found := [value for value in self.declared(path, full) if isinstance(value, wanted)]:
                return self.choose(list(found))
        return OPAQUE

    def op_file(self, path: str, spec: str, is_anchored: bool) -> Value:
        """An included file. Unless it begins at `__DIR__`, the include path is searched first."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), spec))
        is_beside = self.lookups.exists(beside)
        if not is_anchored and spec != beside and self.lookups.exists(spec):
            return guess(Module(spec, beside if is_beside else spec))
        return Module(spec, beside) if is_beside else OPAQUE

    def element(self, container: Value) -> Value:
        return container.args[0] if isinstance(container, External) and container.args else None
