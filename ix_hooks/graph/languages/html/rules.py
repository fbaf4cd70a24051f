"""How a page's templates, static files and styles are found."""

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.crossfile.paths import base_name
from ix_hooks.graph.languages.css.rules import CssResolver
from ix_hooks.graph.link.values import Module, Value, each, either, guess


class HtmlResolver(CssResolver):
    def op_styled(self, path: str, name: str) -> Value:
        """The rules for a class or an id, in the page itself and in its sheets."""
        own = self.op_name(path, name) if self.lookups.has(path, name) else None
        included = self.op_included(path, name)
        return either((own, included)) if own and included else own or included

    def op_anchor(self, path: str, file: Expr, name: str) -> Value:
        def element(page: Value) -> Value:
            is_there = isinstance(page, Module) and self.lookups.has(page.path, name)
            return self.op_name(page.path, name) if isinstance(page, Module) and is_there else None

        return each(self.denote(path, file), element)

    def op_served(self, path: str, folder: str, name: str) -> Value:
        """A file that a framework looks for in every `templates` or `static` folder, in its own order."""
        tail, provided = f"{folder}/{name}", f"file {base_name(name)}"
        # Scripts do not announce their names, so they are found only from the folders above.
        found = self.above(path, tail)
        everywhere = [file for file in self.census(path, provided, tail).get("", ()) if file != path]
        files = list(dict.fromkeys([*found, *(self.op_file(path, file) for file in everywhere)]))
        if len(files) == 1 and found:
            return found[0]
        # The file may itself lie in a folder of templates that has another name.
        if nearby := found or self.above(path, name):
            return guess(nearby[0])
        if len(files) == 1:
            return files[0]
        shipped = self.census("", provided, tail).get("", [])
        return guess(
            self.op_file(path, shipped[0] if len(shipped) == 1 else self.nearest(path, provided, tail))
        )
