"""How the names of schemas and XSLT style sheets are found."""

from ix_hooks.graph.languages.crossfile.rules import IncludeResolver


class XmlResolver(IncludeResolver):
    language = "xml"

    def may_supply(self, home: str, path: str, name: str) -> bool:
        return self.is_included(path)
