"""How a style sheet's names are found."""

from ix_hooks.graph.languages.crossfile.rules import IncludeResolver


class CssResolver(IncludeResolver):
    language = "css"

    def all_apply(self, homes: list[tuple[str, bool]]) -> bool:
        """Rules cascade: those of every sheet take part."""
        return True
