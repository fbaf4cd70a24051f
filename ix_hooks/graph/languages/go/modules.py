"""Finds the directory that an import path means, from go.mod and go.work or without them."""

import posixpath
import re
from collections.abc import Iterator
from posixpath import dirname

from ix_hooks.graph import folders
from ix_hooks.graph.facts import Facts
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages.go import names
from ix_hooks.graph.languages.go.library import STANDARD
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.values import Foreign, Missing, Module, Value, either, guess

_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|[^\s()]+')


def extract_configuration(path: str, source: bytes, facts: Facts) -> None:
    """Reads go.mod or go.work. Each requirement has its own key, so that a new one relinks little."""
    used = []
    for verb, *rest in _directives(source.decode()):
        if verb == "module" and rest:
            facts.names["module"] = ("text", rest[0])
            facts.provides.add(names.module(rest[0]))
        elif verb == "require" and rest:
            facts.names[f"require {rest[0]}"] = None
        elif verb == "replace" and "=>" in rest[1:-1]:
            facts.names[f"replace {rest[0]}"] = ("text", rest[rest.index("=>") + 1])
        elif verb == "use" and rest:
            used.append(rest[0])
    facts.names["use"] = ("list", *used)


def _directives(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    for line in text.split("\n"):
        tokens = [token.strip('"`') for token in _TOKEN.findall(line) if not token.startswith("//")]
        if tokens and tokens[-1] in ("(", ")"):
            block = tokens[:1] if tokens[-1] == "(" else []
        elif tokens:
            yield block + tokens


def _vendor_of(directory: str) -> Iterator[str]:
    return (above for above in folders.upward(directory) if above.rpartition("/")[2] == "vendor")


class Modules:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    def package_in(self, directory: str) -> Module | None:
        return self._lookups.remember(("package in", directory), None, self._package_in, directory)

    def _package_in(self, directory: str) -> Module | None:
        files = self._lookups.providers(names.importable(directory))
        if not files:
            return None
        # No file stands for a package, so imports point at the one that a reader would open first.
        stems = (self._text(files[0], names.PACKAGE), "doc")
        preferred = (posixpath.join(directory, f"{stem}.go") for stem in stems)
        path = next((file for file in preferred if file in files), files[0])
        return Module(names.scope(path, self._text(path, names.PACKAGE)), path)

    def root_of(self, directory: str) -> str | None:
        """The directory of the enclosing module. A vendor directory counts as a module of its own."""
        return self._lookups.remember(("root of", directory), None, self._root_of, directory)

    def _root_of(self, directory: str) -> str | None:
        root = self._nearest(directory, "go.mod")
        for vendor in _vendor_of(directory):
            if root is None or root == dirname(vendor) or root.startswith(f"{vendor}/"):
                return vendor
        return root

    def find(self, path: str, spec: str) -> Value:
        """What `import "spec"` means in a file."""
        directory = dirname(path)
        if spec.startswith("."):
            return self.package_in(folders.join(directory, spec))
        root = self.root_of(directory)
        if root is None:
            asked = (directory, spec, self._text(path, names.PACKAGE).endswith("_test"))
            return self._lookups.remember(("loose", *asked), None, self._loose, *asked)
        return self._lookups.remember(("import", root, spec), None, self._from_module, root, spec)

    def are_linked(self, root: str | None, other: str | None) -> bool:
        """Whether the code of two modules can end up in one program."""
        if root == other or root is None or other is None:
            return root == other
        key = ("linked", root, other)
        return self._lookups.remember(key, False, lambda: self._uses(root, other) or self._uses(other, root))

    def is_built_from(self, viewer: str, directory: str) -> bool:
        """Whether code in one directory is built with the other as it is here, and not as released."""
        root, other = self.root_of(viewer), self.root_of(directory)
        if root is None or other is None:
            return viewer == directory
        workspace, members = self._workspace(root)
        replacement = f"replace {self._module_path(other)}"
        is_replaced = any(
            self._text(file, replacement) for file in (*workspace, folders.join(root, "go.mod"))
        )
        return root == other or other in members or is_replaced

    def import_path(self, directory: str) -> str:
        """How a directory's package is imported, or nothing if it is in no module."""
        root = self.root_of(directory)
        if root is None:
            return ""
        return folders.join(self._module_path(root), directory[len(root) :].lstrip("/"))

    def _uses(self, root: str, other: str) -> bool:
        name = self._module_path(other)
        is_required = self._lookups.has(folders.join(root, "go.mod"), f"require {name}")
        return (
            bool(name)
            and (is_required or other in self._workspace(root)[1])
            and (self._homes(root, name) == [other])
        )

    def _from_module(self, root: str, spec: str) -> Value:
        own = self._module_path(root)
        # Import paths are directories under vendor, and in the standard library's own source.
        if own == "std" or root.rpartition("/")[2] == "vendor":
            return self.package_in(folders.join(root, spec)) or Foreign(spec)
        for prefix in filter(None, folders.upward(spec)):
            rest = spec[len(prefix) + 1 :]
            homes = self._homes(root, prefix)
            if found := [package for home in homes if (package := self.package_in(folders.join(home, rest)))]:
                return found[0] if len(homes) == 1 else guess(either(found))
            if prefix == own and not re.match(r"v\d+(/|$)", rest) and spec.split("/")[0] not in STANDARD:
                return Missing(f"{folders.join(root, rest)}/", "")
            if self._lookups.has(folders.join(root, "go.mod"), f"require {prefix}"):
                break
        return Foreign(spec)

    def _homes(self, root: str, module: str) -> list[str]:
        """Where the repository keeps a module, as seen from another. Several places mean doubt."""
        if module == self._module_path(root):
            return [root]
        workspace, members = self._workspace(root)
        if module in members.values():
            return [member for member, name in members.items() if name == module]
        for file in (*workspace, folders.join(root, "go.mod")):
            if target := self._text(file, f"replace {module}"):
                return [folders.join(dirname(file), target)] if target.startswith(".") else []
        if module.split("/")[0] in STANDARD:
            return []
        # A published version of a module that is developed here: the nearest copy is its source.
        ranked: dict[int, list[str]] = {}
        for file in self._lookups.providers(names.module(module)):
            home = dirname(file)
            shared = shared_folders(folders.join(root, "go.mod"), file)
            if not {"vendor", "testdata"}.intersection(home.split("/")[shared:]):
                ranked.setdefault(shared, []).append(home)
        return ranked[max(ranked)] if ranked else []

    def _workspace(self, root: str) -> tuple[list[str], dict[str, str]]:
        """The go.work that includes a module, if any, and the module path in each directory that it uses."""
        above = self._nearest(root, "go.work")
        if above is None:
            return [], {}
        file = folders.join(above, "go.work")
        members = self._lookups.remember(("workspace", file), {}, self._members, file)
        return ([file], members) if root in members else ([], {})

    def _members(self, file: str) -> dict[str, str]:
        roots = [folders.join(dirname(file), use) for use in self._lookups.listed(file, "use")]
        return {root: self._module_path(root) for root in roots}

    def _loose(self, directory: str, spec: str, is_external_test: bool) -> Value:
        """Without a go.mod, the end of the import path must match directories below one above the file."""
        parts = spec.split("/")
        if parts[0] in STANDARD:
            return Foreign(spec)
        doubtful = None
        for above in folders.upward(directory):
            for cut in range(len(parts) + 1):
                prefix, rest = "/".join(parts[:cut]), "/".join(parts[cut:])
                package = self.package_in(folders.join(above, rest))
                # A package cannot import itself, so this one wraps a dependency of the same name.
                if package and (is_external_test or dirname(package.path) != directory):
                    is_telling = len(parts) - cut > 1 or rest == "internal"
                    if not prefix or is_telling or self._is_called(above, names.project_name(prefix)):
                        return package
                    doubtful = doubtful or (package if rest else None)
        return guess(doubtful) if doubtful else Foreign(spec)

    def _is_called(self, directory: str, name: str) -> bool:
        """Whether a directory looks like the top of a project with this name."""
        package = self.package_in(directory)
        folder = directory.rpartition("/")[2] or self._lookups.root_name()
        return name in (names.project_name(folder), package and self._text(package.path, names.PACKAGE))

    def _nearest(self, directory: str, file: str) -> str | None:
        return next(
            (above for above in folders.upward(directory) if self._lookups.exists(folders.join(above, file))),
            None,
        )

    def _module_path(self, root: str) -> str:
        return self._text(folders.join(root, "go.mod"), "module")

    def _text(self, path: str, key: str) -> str:
        entry = self._lookups.name(path, key)
        return str(entry[1]) if entry else ""
