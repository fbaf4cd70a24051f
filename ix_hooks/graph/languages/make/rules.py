"""How a makefile's targets and variables are found."""

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.crossfile.rules import IncludeResolver
from ix_hooks.graph.link.values import Module, Value, each


class MakeResolver(IncludeResolver):
    language = "make"

    def op_goal(self, path: str, makefile: Expr, name: str) -> Value:
        """A target of `$(MAKE) -C folder`."""
        return each(
            self.denote(path, makefile),
            lambda file: self.op_visible(file.path, name) if isinstance(file, Module) else None,
        )

    def may_supply(self, home: str, path: str, name: str) -> bool:
        """Only a fragment takes names from files that it does not include."""
        return self.is_included(path) and (self.is_included(home) or path in dict(self.included(home)))
