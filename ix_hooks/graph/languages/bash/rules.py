"""How a script's functions are found."""

import posixpath

from ix_hooks.graph.languages.crossfile.rules import IncludeResolver
from ix_hooks.graph.link.values import Value, either, guess


class BashResolver(IncludeResolver):
    language = "bash"

    def op_visible(self, path: str, name: str) -> Value:
        """A function that stands above a `source` may be replaced by it."""
        if self.lookups.has(path, f"{name} early") and (later := self.op_included(path, name)):
            return guess(either((self.op_name(path, name), later)))
        return super().op_visible(path, name)

    def may_supply(self, home: str, path: str, name: str) -> bool:
        """A plain word is more likely a program on the PATH than some distant library's function."""
        if not self.is_included(path):
            return ("_" in name or "::" in name) and self.is_included(home)
        is_close = "_" in name or "::" in name or posixpath.dirname(home) == posixpath.dirname(path)
        return (is_close and self.is_included(home)) or path in dict(self.included(home))
