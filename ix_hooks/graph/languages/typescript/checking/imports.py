"""Proves that an import names a file or an export that the project lacks."""

import os
import posixpath
import re

from ix_hooks.core.platform.paths import is_link
from ix_hooks.graph import folders
from ix_hooks.graph.facts import Expr, unpack_table
from ix_hooks.graph.languages.typescript import keys, library
from ix_hooks.graph.languages.typescript.checking.surroundings import (
    MAX_FILES,
    Surroundings,
    is_configuration,
)
from ix_hooks.graph.languages.typescript.modules import Finder
from ix_hooks.graph.languages.typescript.rules import TypeScriptResolver
from ix_hooks.graph.link.values import Instance, Missing, Module, Value
from ix_hooks.graph.verify.checker import Checker

_CODE = r"(?:\.d)?\.[cm]?[jt]sx?$"
# What a build writes, even where nobody has told git to ignore it.
_GENERATED = (
    r"(?:^|/)(?:[$+]types|node_modules|dist|build|out|vendor|target|pkg|gen|\.[\w-]+)(?:/|$)"
    r"|generated|\.gen\b|_pb\b|\.ngfactory\b|paraglide"
)
# Parts of projects, which a generator puts together.
_SCAFFOLD = r"(?<!components)(?:^|/)(?:templates?(?:-[\w-]+)?|stubs|blueprints|boilerplates?|fixtures?)/"
# Whatever may export a name without spelling it in an assignment to `exports`.
_COMPUTED_EXPORTS = r"\bexports\b(?!\.[\w$]|\s*=\s*(?:exports\s*=\s*)?\{)|\bmodule\[|^\s*this\.\w+\s*="


class Imports:
    def __init__(self, checker: Checker, resolver: TypeScriptResolver, surroundings: Surroundings) -> None:
        self._checker, self._world = checker, checker.world
        self._resolver, self._lookups, self._surroundings = resolver, resolver.lookups, surroundings

    # Files.

    def places(self, path: str, spec: str) -> list[str]:
        """List the paths at which an import would be the project's own."""
        spec, folder = re.sub(r"(?<=.)[?#].*", "", spec), posixpath.dirname(path)
        if spec in (".", "..") or spec.startswith(("./", "../")):
            return [folders.join(folder, spec)]
        package = "/".join(spec.split("/")[: 1 + spec.startswith("@")])
        if package in self._surroundings.dependencies(path):
            return []
        return Finder(self._lookups, self._resolver.is_typed(path)).aliased_places(folder, spec)

    def absent_file(self, path: str, spec: str) -> str:
        """Say which file an import means in vain, if no file, build or declaration can supply it."""
        places = self.places(path, spec)
        if not places or re.search(r"[!*{$<]", spec.removeprefix("$")):  # a loader, a glob or a placeholder
            return ""
        if re.search(_SCAFFOLD, path):
            return ""
        if not spec.startswith(".") and not self._leads_somewhere(spec, places[0]):
            return ""
        if any(place.startswith(("..", "/")) or self._is_on_disk(place) for place in places):
            return ""
        if re.search(_GENERATED, f"{posixpath.relpath(places[0], posixpath.dirname(path) or '.')}"):
            return ""
        if '"rootDirs"' in self._surroundings.compiler_options(path) and spec.startswith("."):
            return ""
        if any(self._may_be_supplied(path, place) for place in places) or self._is_declared(path, spec):
            return ""
        return "" if self._is_relied_on(spec, places[0]) else places[0]

    def _leads_somewhere(self, spec: str, place: str) -> bool:
        """Tell whether an alias's folder is there. If not, a setting that cannot be read overrules it."""
        written, folder = spec.split("/"), posixpath.dirname(place)
        for part in reversed(written[1:-1]):
            if posixpath.basename(folder) != part:
                break
            folder = posixpath.dirname(folder)
        return not folder or self._lookups.exists(f"{folder}/")

    def _is_on_disk(self, place: str) -> bool:
        """Look for a file with any ending, as in `Button.ios.tsx`, or for a folder with an entry point."""
        whole = os.path.join(self._world.root, place)
        folder, name = os.path.split(whole)
        if os.path.isdir(whole) and any(
            re.match(r"index\.|package\.json", file) for file in os.listdir(whole)
        ):
            return True
        if not os.path.isdir(folder):
            return is_link(folder)
        stem = re.sub(_CODE, "", name)
        files = [entry.name for entry in os.scandir(folder) if not entry.is_dir()]
        if posixpath.splitext(stem)[1]:  # an asset may have a variant, as `logo@2x.png` or `a.d.css.ts`
            start, ending = map(re.escape, posixpath.splitext(stem))
            if any(re.fullmatch(rf"{start}[@.].*{ending}(?:\.ts)?", file) for file in files):
                return True
        beside = [file.removeprefix(stem) for file in files if file == stem or file.startswith(f"{stem}.")]
        return any(not re.match(r"\.(?:test|spec|stories|module)\.", rest) for rest in beside)

    def _may_be_supplied(self, path: str, place: str) -> bool:
        ending = ".ts" if self._resolver.is_typed(path) else ".js"
        stem = re.sub(_CODE, "", place)
        files = [stem + ending, f"{stem}.json", f"{stem}/index{ending}"]
        if stem == place or ending == ".js":
            files.append(place)
        return self._surroundings.is_left_out(stem) or self._surroundings.ignores(files)

    def _is_declared(self, path: str, spec: str) -> bool:
        """Tell whether a tool, a declaration or a test makes a module up."""
        quoted = rf"""["'`]{re.escape(spec)}["'`]"""
        for other in self._surroundings.files_with(spec):
            source = self._world.text(other)
            if re.search(rf"declare module {quoted}|\bmock\(\s*{quoted}[^;]*virtual", source):
                return True
            is_alias = other != path and not spec.startswith(".")
            if is_alias and is_configuration(other) and re.search(quoted, source):
                return True
        return False

    def _is_relied_on(self, spec: str, place: str) -> bool:
        """Tell whether a file that has not changed imports from a place too, as it would from a build."""
        word = spec.rpartition("/")[2]
        for other in self._surroundings.files_with(word)[:MAX_FILES] if word.strip(".") else ():
            if other in self._checker.changed or other not in self._world.paths:
                continue
            specs = [name for name, _, expr in self._world.references(other) if expr == ("module", name)]
            if any(name.endswith(word) and place in self.places(other, name) for name in specs):
                return place not in self._deleted_places()
        return False

    def _deleted_places(self) -> set[str]:
        gone = [path for path in self._checker.changed if path not in self._world.paths]
        stems = {re.sub(_CODE, "", path) for path in gone}
        return {*gone, *stems, *(stem.removesuffix("/index") for stem in stems)}

    def specs_near(self, spec: str, place: str) -> set[str]:
        """List the imports that would find a file beside one that is not there."""
        folder = os.path.join(self._world.root, posixpath.dirname(place))
        start, ending = spec.rpartition("/")[0], "".join(re.findall(_CODE, spec))
        files = os.listdir(folder) if os.path.isdir(folder) else []
        return {f"{start}/{re.sub(_CODE, ending, file)}" for file in files}

    # Exports.

    def absent_export(self, path: str, spec: str, name: str) -> Missing | None:
        """Prove that an ES module has neither a value nor a type of a name."""
        module = self._resolver.op_module(path, spec)
        if not isinstance(module, Module) or not self._world.is_sound(module.path):
            return None
        wanted = Missing(module.path, name)
        if any(self._resolver.member(module, prefix + name) != wanted for prefix in ("", keys.TYPE)):
            return None
        if name == "default" and ".d." in module.path:  # which may describe a CommonJS module
            return None
        return None if self._may_be_exported(path, spec, module.path, name) else wanted

    def _may_be_exported(self, path: str, spec: str, home: str, name: str) -> bool:
        source = self._world.text(path)
        is_mocked = re.search(r"\.(?:mock|doMock)\(", source) and not self._resolver.is_typed(path)
        if is_mocked or name.startswith("__") or self._lookups.providers(keys.AUGMENTED_NAME + name):
            return True
        # A package, a build or a platform may put another file in the place of the one that was found.
        exporters = self._lookups.providers(keys.EXPORTED_NAME + name)
        places = [re.sub(_CODE, "", place) for place in self.places(path, spec)]
        if not any(home.startswith(place) for place in places):
            return bool(exporters) or name == "default"
        stem = posixpath.join(posixpath.dirname(home), posixpath.basename(home).partition(".")[0])
        variants = [other for other in exporters if other.startswith(f"{stem}.")]
        return any(not re.search(r"\.(?:test|spec|stories)\.", other) for other in variants)

    def absent_from_commonjs(self, path: str, owner: Expr, name: str) -> Missing | None:
        """Prove that a module which spells out all its exports has none of a name."""
        if owner and owner[0] == "name":
            owner = self._lookups.name(path, owner[1])
        module = self._resolver.op_module(path, owner[1]) if owner and owner[0] == "require" else None
        if not isinstance(module, Module) or not self._world.is_sound(module.path):
            return None
        home, source = module.path, self._world.text(module.path)
        if self._lookups.name(home, keys.FORMAT) != keys.COMMONJS or self._resolver.is_typed(home):
            return None
        if self._lookups.has(home, keys.STARS) or re.search(_COMPUTED_EXPORTS, source, re.M):
            return None
        if name in self.exported_names(home) or name in ("default", "__esModule") or self._has_more(home):
            return None
        if name in library.OBJECT_MEMBERS or re.search(r"\.(?:mock|doMock)\(", self._world.text(path)):
            return None
        if re.search(rf"\.{re.escape(name)}\s*=(?!=)", source + self._world.text(path)):
            return None
        return Missing(home, name)

    def is_added_from_outside(self, name: str) -> bool:
        texts = map(self._world.text, self._surroundings.files_with(name))
        return any(re.search(rf"(?<!exports)(?<!this)\.{re.escape(name)}\s*=(?!=)", text) for text in texts)

    def _assigned(self, home: str) -> Value:
        return self._resolver.contents(self._resolver.op_name(home, keys.ASSIGNED))

    def _has_more(self, home: str) -> bool:
        if not self._lookups.has(home, keys.ASSIGNED):
            return False
        holder = self._assigned(home)
        if not isinstance(holder, Instance) or len(re.findall(r"\.exports\s*=", self._world.text(home))) > 1:
            return True
        return bool(self._resolver.bases(holder)) or self._lookups.has(home, holder.key + keys.OPEN)

    def exported_names(self, home: str) -> set[str]:
        holders = [keys.EXPORTS]
        if isinstance(assigned := self._assigned(home), Instance):
            holders.append(assigned.key)
        entries = (entry.rpartition(".") for entry in unpack_table(self._world.table(home)).names)
        return {name.removeprefix(keys.TYPE) for holder, _, name in entries if holder in holders}
