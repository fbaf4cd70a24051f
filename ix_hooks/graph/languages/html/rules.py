"""How a page's templates, static files and styles are found."""

from ix_hooks.graph.languages.crossfile.paths import base_name
from ix_hooks.graph.languages.css.rules import CssResolver
from ix_hooks.graph.link.values import Value, guess


class HtmlResolver(CssResolver):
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
