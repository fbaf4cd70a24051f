"""Reads what gives a scope its names, apart from definitions: `use`, `mod` and `extern crate`."""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, TYPE, Expr, Facts
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.reading.macros import MacroReader
from ix_hooks.graph.languages.rust.reading.parsing import name_of
from ix_hooks.graph.languages.syntax import children, line, text

_PATH = re.compile(r'#\[\s*(cfg_attr\b.*\b)?path\s*=\s*"([^"]*)"', re.DOTALL)


class ScopeReader(MacroReader):
    def __init__(self, path: str, facts: Facts) -> None:
        super().__init__(path, facts)
        # Those of the item in hand.
        self.attributes: list[Node] = []
        # The folders that the inline modules around the code in hand stand for.
        self.folders = ""
        # The real names of what the file imports or declares under another.
        self.renamed: dict[str, str] = {}

    def bind(self, name: str, namespace: str, item: Node, meaning: object) -> None:
        key = names.inside(self.scope, name)
        binding = (namespace, visibility(item), meaning)
        self.facts.names[key] = (*(self.facts.names.get(key) or ("binds",)), binding)

    def on_use_declaration(self, node: Node) -> Expr:
        self._use(node, node.child_by_field_name("argument"), ())
        return None

    def _use(self, item: Node, node: Node | None, prefix: tuple[str, ...]) -> None:
        if node is None:
            return
        if node.type == "use_list":
            for child in children(node):
                self._use(item, child, prefix)
        elif node.type == "scoped_use_list":
            path = self._segments(node.child_by_field_name("path"), prefix, TYPE)
            self._use(item, node.child_by_field_name("list"), path)
        elif node.type == "use_wildcard":
            path = self._segments(next(iter(children(node)), None), prefix, IMPORT)
            self.facts.append(names.globs(self.scope), f"{visibility(item)} {'::'.join(path)}")
        else:
            alias = node.child_by_field_name("alias")
            written = node.child_by_field_name("path") if alias else node
            if path := self._segments(written, prefix, IMPORT):
                if alias:
                    self.renamed[name_of(alias)] = path[-1]
                name, spec = name_of(alias) or path[-1], "::".join(path)
                if text(written) == "self" and prefix:
                    self.bind(name, names.IMPORTED, item, f"{spec}::self")
                else:
                    self.bind(name, names.IMPORTED, item, spec)

    def _segments(self, node: Node | None, prefix: tuple[str, ...], relation: str) -> tuple[str, ...]:
        """A path's names, each of which is a reference. A leading `::` is an empty name."""
        if node is None:
            return prefix
        if node.type == "scoped_identifier":
            before = node.child_by_field_name("path")
            prefix = self._segments(before, prefix, TYPE) if before else ("",)
            node = node.child_by_field_name("name") or node
        path = prefix if text(node) == "self" and prefix else (*prefix, name_of(node))
        if relation == IMPORT:
            self.refer(node, IMPORT, ("import", self.scope, "::".join(path)))
        elif text(node) not in names.ANCHORS:
            self.refer(node, TYPE, ("use", self.scope, "::".join(path)))
        return path

    def on_extern_crate_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            crate = ("use", "", "crate") if text(name) == "self" else ("crate", text(name))
            self.bind(name_of(node.child_by_field_name("alias") or name), names.TYPES, node, crate)
            self.refer(name, IMPORT, crate)
        return None

    def explicit_paths(self) -> tuple[list[str], bool]:
        """What `#[path]` attributes say, and whether the usual place may be meant too."""
        found = [match for attribute in self.attributes if (match := _PATH.match(text(attribute)))]
        return [match[2] for match in found], all(match[1] for match in found)

    def file_module(self, node: Node, name: Node) -> None:
        """`mod name;`. Where it leads depends on whether this is a crate's root, which linking finds out."""
        given, is_usual = self.explicit_paths()
        is_head = names.is_folder_head(self.path)
        base = posixpath.dirname(self.path) if is_head or not self.folders else self.path.removesuffix(".rs")
        modules: list[tuple[Expr, list[str]]] = []
        for relative in given:
            file = posixpath.normpath(posixpath.join(base, self.folders, relative))
            modules.append((("file", file), [names.declares(file, is_explicit=True)]))
        if is_usual:
            places = (
                names.module_files(self.path, self.folders, name_of(name), owns) for owns in (is_head, True)
            )
            keys = [names.declares(file) for files in dict.fromkeys(places) for file in files]
            modules.append((("submodule", self.folders, name_of(name)), keys))
        for module, keys in modules:
            self.bind(name_of(name), names.TYPES, node, module)
            self.facts.refer(name_of(name), IMPORT, module, line(name), self.owner)
            self.facts.provides.update(keys)
            self.facts.names.update(dict.fromkeys(keys, ("declared", self.scope, module)))


def visibility(item: Node) -> int:
    first = item.children[0]
    if first.type != "visibility_modifier":
        return names.PRIVATE
    return {"pub": names.PUBLIC, "pub(self)": names.PRIVATE}.get(text(first), names.IN_CRATE)
