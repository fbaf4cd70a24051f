"""Finds the files of modules, the module above a file, and the crates that a package can name."""

import posixpath
import re

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Foreign, Missing, Module, Value

STANDARD = ("std", "core", "alloc", "proc_macro")
# Where Cargo finds a package's targets without being told.
_TARGET = re.compile(r"build\.rs|src/(lib|main)\.rs|(src/bin|tests|examples|benches)/[^/]+(/main)?\.rs")


class CrateResolver(Resolver):
    """A `Module` is a file and the key of a scope in it."""

    def text(self, path: str, key: str) -> str:
        return str((self.lookups.name(path, key) or ("text", ""))[1])

    def offers(self, name: str) -> list[tuple[str, str]]:
        return [(path, item) for path in self.lookups.providers(name) for item in self.listed(path, name)]

    # Down.

    def op_inline(self, path: str, scope: str) -> Value:
        return Module(scope, path)

    def op_file(self, path: str, file: str) -> Value:
        return Module("", file) if self.lookups.exists(file) else Missing(file, "")

    def op_submodule(self, path: str, folders: str, name: str) -> Value:
        files = list(names.module_files(path, folders, name, names.is_folder_head(path)))
        # A crate's root has its modules beside it, whatever it is called. So has a file named by `#[path]`.
        if self.is_target(path) or not self.lookups.providers(names.declares(path)):
            files += names.module_files(path, folders, name, True)
        return self.op_file(path, next((file for file in files if self.lookups.exists(file)), files[0]))

    # Up.

    def enclosing(self, scope: Module) -> Module:
        """The module that a block is in."""
        while scope.name.endswith("}") and self.lookups.has(scope.path, names.around(scope.name)):
            scope = Module(self.text(scope.path, names.around(scope.name)), scope.path)
        return scope

    def parent(self, module: Module) -> Module | None:
        if module.name:
            return self.enclosing(Module(self.text(module.path, names.around(module.name)), module.path))
        return self.lookups.remember(("declarer", module.path), None, self._declarer, module.path)

    def _declarer(self, path: str) -> Module | None:
        """A file that several crates include is seen as part of the library, or else of the first."""
        keys = (names.declares(path), names.declares(path, is_explicit=True))
        found = [(other, key) for key in keys for other in self.lookups.providers(key) if other != path]
        for other, key in sorted(found, key=lambda pair: not pair[0].endswith("lib.rs")):
            entry = self.lookups.name(other, key)
            if entry and self.denote(other, entry[2]) == Module("", path):
                return self.enclosing(Module(entry[1], other))
        return None

    def ancestry(self, scope: Module) -> list[Module]:
        """The module of a scope, and those above it."""
        return self.lookups.remember(("ancestry", scope.path, scope.name), [scope], self._ancestry, scope)

    def _ancestry(self, scope: Module) -> list[Module]:
        found = [self.enclosing(scope)]
        while (above := self.parent(found[-1])) and above not in found:
            found.append(above)
        return found

    def root(self, path: str) -> Module:
        top = self.ancestry(Module("", path))[-1]
        manifest = self.manifest(top.path)
        if manifest and not self.is_target(top.path):
            # A macro may declare the module, and then its place is all there is to go by.
            source = posixpath.join(posixpath.dirname(manifest), "src/")
            if top.path.startswith(source) and not top.path.startswith(f"{source}bin/"):
                roots = (self.text(manifest, names.LIBRARY), f"{source}main.rs")
                return next((Module("", file) for file in roots if self.lookups.exists(file)), top)
        return top

    def is_target(self, path: str) -> bool:
        manifest = self.manifest(path)
        if not manifest:
            return posixpath.basename(path) in ("lib.rs", "main.rs")
        named = (self.text(manifest, names.LIBRARY), *self.listed(manifest, names.TARGETS))
        return path in named or bool(_TARGET.fullmatch(path[len(manifest) - len("Cargo.toml") :]))

    # Across.

    def manifest(self, path: str, having: str = names.PACKAGE) -> str:
        folder = posixpath.dirname(path)
        return self.lookups.remember(("manifest", folder, having), "", self._manifest, folder, having)

    def _manifest(self, folder: str, having: str) -> str:
        manifest = posixpath.join(folder, "Cargo.toml")
        if self.lookups.has(manifest, having):
            return manifest
        return self.manifest(folder, having) if folder.strip("/") else ""

    def is_old_edition(self, path: str) -> bool:
        return self.text(self.manifest(path), names.EDITION) == "2015"

    def op_crate(self, path: str, name: str) -> Value:
        return self.crate(path, name) or Foreign(name)

    def crate(self, path: str, name: str) -> Value:
        """The crate that a file's package knows by a name, if there is one."""
        if name in STANDARD:
            return Foreign("std")
        manifest = self.manifest(path)
        return self.lookups.remember(("crate", manifest, name), None, self._crate, manifest, name)

    def _crate(self, manifest: str, name: str) -> Value:
        if not manifest:
            return None
        if home := self._home(manifest, name):
            return self._library(home) or Foreign(name)
        if self.lookups.has(manifest, f"needs@{name}"):
            return Foreign(name)
        if name == self.text(manifest, names.PACKAGE):
            return self._library(manifest)
        # A library may have another name than its package.
        for other in self.listed(manifest, names.DEPENDENCIES):
            if (home := self._home(manifest, other)) and self.text(home, names.PACKAGE) == name:
                return self._library(home)
        return None

    def _home(self, manifest: str, name: str) -> str:
        """The manifest of a dependency that is in the project."""
        entry: Expr = self.lookups.name(manifest, f"needs@{name}")
        if entry is None:
            return ""
        workspace = self.manifest(manifest, names.WORKSPACE) or manifest
        _, home, package, is_shared = entry
        if is_shared and (shared := self.lookups.name(workspace, f"shares@{name}")):
            _, home, package, _ = shared
        return str(home or self.text(workspace, f"patches@{(package or name).replace('-', '_')}"))

    def _library(self, manifest: str) -> Value:
        file = self.text(manifest, names.LIBRARY)
        return Module("", file) if file and self.lookups.exists(file) else None
