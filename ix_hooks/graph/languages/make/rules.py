"""How a makefile's targets and variables are found."""

from ix_hooks.graph.languages.crossfile.rules import IncludeResolver


class MakeResolver(IncludeResolver):
    language = "make"

    def may_supply(self, home: str, path: str, name: str) -> bool:
        """Only a fragment takes names from files that it does not include."""
        return self.is_included(path) and (self.is_included(home) or path in dict(self.included(home)))
