"""When a bare name, a module or a module's member is certainly not there."""

import posixpath
import re
import sys
from functools import cache

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, Expr, Reference
from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.languages.python.bindings import STARS
from ix_hooks.graph.languages.python.checking import builds, dependencies, scopes
from ix_hooks.graph.languages.python.checking.sources import Sources
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.values import Missing, Module, Value
from ix_hooks.graph.verify.checker import ancestors, found_in
from ix_hooks.graph.verify.world import World

_MAKES_GLOBALS = (
    r"(?<! in )\bglobals\(\)(?!\.(?:get|items|keys|values|copy)\(|\[[^\n=]*\](?!\s*=[^=]))"
    r"|\b(?:locals|vars)\(\)(?:\[|\.update)|(?m:^\w+ = (?:locals|vars)\(\))"
    r"|\bsys\.modules(?:\[|\.get\()__name__|(?m:^(?: {4})?exec\()|\bglobal_enum\b|\._convert_\("
)
_MAKES_MODULES = r"\b__path__\b|\bsys\.(?:modules|meta_path)\b|\bdeclare_namespace\b"
_MAKES_BUILTIN = r"""builtins(?:__)?(?:\.|(?:\.__dict__)?\[["']|,\s*["']){0}\b"""
_INSTALLS_GETTEXT = r"(?:gettext|trans\w*|lang\w*|\))\.{0}\("
# `{1}` stands for the last part of the module's name.
_SETS_BY_STRING = (
    r"""(?:setattr\([\w.]*\b{1},\s*|\b{1}\.__dict__\[|globals__\[)["']{0}["']|modules\[.*\]\.{0} ="""
)
# Built into other releases or systems, or supplied by a type checker or by a program that runs the file.
_SUPPLIED = words("""
    PythonFinalizationError WindowsError dbutils display frozendict get_config get_ipython load_subconfig
    reveal_locals reveal_type snakemake""")
_OF_PYTHON_2 = words("""
    StandardError basestring buffer cmp execfile file long raw_input reduce reload unichr unicode xrange""")
_SUPPLIED_TO = {"conf.py": ("tags",), "_config.py": ("c",)}
# Their Python files are a test's input, and need not work.
_SAMPLE_FOLDERS = words("fixtures test_data testdata test-data snapshots")
_TYPE_WRAPPERS = words("""
    Awaitable Callable ClassVar Dict Final Iterable Iterator List Mapped Mapping Optional Sequence Set
    Tuple Type Union dict list set tuple type""")


class Names(Sources):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        # It searches the project, and is asked at each site of a name.
        self.is_global_gone = cache(self._is_global_gone)

    def lacks_name(self, path: str, reference: Reference, meaning: Missing) -> bool:
        """Tell whether new code uses a name in vain. One that comes by an import is reported only there."""
        name, relation, expr = reference
        if not expr or not _SAMPLE_FOLDERS.isdisjoint(path.split("/")):
            return False
        if expr[0] == "global":
            is_unbound = meaning == Missing(path, name) and not self.resolver.lookups.has(path, name)
            return is_unbound and self._is_undefined(path, reference)
        if relation == IMPORT and self._may_mean_another(path, expr[1], meaning.name):
            return False
        if expr[0] == "module":
            return self.is_module_gone(meaning.path)
        module = self._module_of(path, relation, expr)
        if not module or meaning != Missing(module.path or module.name, name):
            return False
        if relation != IMPORT and self._may_mean_another(path, self._spec_behind(path, expr[1]), name):
            return False
        is_package = not module.path or module.path.endswith("__init__.py")
        if is_package and not self.is_module_gone(posixpath.join(module.name, f"{name}.py")):
            return False
        return self.is_global_gone(meaning.path, name)

    def _module_of(self, path: str, relation: str, expr: Expr) -> Module | None:
        found: Value = None
        if expr and expr[0] == "imported" and relation == IMPORT:
            found = self.resolver.op_module(path, expr[1])
        elif expr and expr[0] == "member":
            found = self.resolver.evaluate(path, expr[1])
        return found if isinstance(found, Module) else None

    def _spec_behind(self, path: str, module: Expr) -> str:
        """Give the dotted name under which an expression's module was imported."""
        match module:
            case ("global", name):
                return self._spec_behind(path, self.resolver.lookups.name(path, name))
            case ("module", spec):
                return str(spec)
            case ("top_module", spec):
                return str(spec.partition(".")[0])
            case ("imported", spec, name):
                return f"{spec}.{name}"
            case ("member", owner, name):
                return f"{self._spec_behind(path, owner)}.{name}"
        return ""

    # Bare names.

    def _is_undefined(self, path: str, reference: Reference) -> bool:
        name = reference[0]
        if name in _SUPPLIED or any(
            path.endswith(end) and name in given for end, given in _SUPPLIED_TO.items()
        ):
            return False
        if name in _OF_PYTHON_2 and found_in(
            r"\bPY[23]\b|version_info|__future__ import (?!ann)", self.world.text(path)
        ):
            return False
        lines = {line for line, _ in self.world.references(path)[reference]}
        if not self._was_local(path, name, lines) and (
            not self.is_global_gone(path, name) or self._is_run_by_another(path)
        ):
            return False
        uses = [node for line in lines for node in self.mentions(path, line, name) if _may_spell(node, name)]
        return bool(uses) and not any(scopes.is_bound_around(self.tree(path), use, name) for use in uses)

    def _was_local(self, path: str, name: str, lines: set[int]) -> bool:
        """Tell whether old lines use a name that the file had at the base, but not as a global."""
        if path not in self.changed or lines <= self.changed[path].new_lines:
            return False
        return isinstance(self.at_base().resolver.op_global(path, name), Missing)

    def _is_run_by_another(self, path: str) -> bool:
        """Tell whether a file's text may be executed among another's names, as split settings are."""
        if "settings" in path and self.files_with("split_settings"):
            return True
        name = posixpath.basename(path)
        naming = self.world.mentioning(name.removesuffix(".py"), ".py")
        namers = [each for each in naming if name in self.world.text(each)]
        return any(found_in(r"\b(?:exec|execfile|run_path)\(", self.world.text(each)) for each in namers)

    def _is_global_gone(self, home: str, name: str) -> bool:
        """Tell whether nothing but its statements gives names to a module, or to its star imports."""
        if home not in self.world.paths:
            return True  # a folder without `__init__.py`
        modules = [home]
        for module in modules:
            if not self.world.is_sound(module) or found_in(_MAKES_GLOBALS, self.world.text(module)):
                return False
            if name in found_in(r"\w+", self.world.text(f"{module}i")):  # its stub
                return False
            starred = (self.resolver.op_module(module, spec) for spec in self.resolver.listed(module, STARS))
            modules += [
                each.path for each in starred if isinstance(each, Module) and each.path not in (*modules, "")
            ]
        return not self._is_injected(modules, name)

    def _is_injected(self, modules: list[str], name: str) -> bool:
        """Tell whether other code puts a name into one of some modules, or among the built-ins."""
        if name in ("_", "ngettext", "pgettext") and any(self.lines_matching(_INSTALLS_GETTEXT, "install")):
            return True
        among = self.world.mentioning(name, ".py", modules)
        if any(self.lines_matching(_MAKES_BUILTIN, name, among=among)):
            return True
        for module in modules:
            stem = module.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
            if any(self.lines_matching(_SETS_BY_STRING.replace("{1}", re.escape(stem)), name, among=among)):
                return True
        owners = self.assigned_on(name, among=among)
        return any(isinstance(owner, Module) and owner.path in modules for owner in owners)

    # Modules.

    def is_module_gone(self, wanted: str) -> bool:
        """Tell whether a module that has no source can come from no build, and from no code above it."""
        return not self.may_conjure(wanted) and not builds.may_make(self.world, wanted.removesuffix(".py"))

    def may_conjure(self, wanted: str) -> bool:
        """Tell whether the nearest module above one that has no file may supply it."""
        above = posixpath.dirname(wanted)
        while above and not self._source_of(above) and f"{above}/" not in self.world.paths:
            above = posixpath.dirname(above)
        return bool(found_in(_MAKES_MODULES, self._source_of(above)))

    def _source_of(self, module: str) -> str:
        return self.world.text(posixpath.join(module, "__init__.py")) + self.world.text(f"{module}.py")

    def _may_mean_another(self, path: str, spec: str, name: str) -> bool:
        """Tell whether an absolute import may find something else than the file that it is linked to."""
        top = spec.partition(".")[0]
        found = self.resolver.op_module(path, top) if top else None
        if not isinstance(found, Module):
            return False
        if top in sys.stdlib_module_names:
            return True
        # Which of several of one name is found depends on `sys.path`.
        for other in self.world.providers(f"python:{top}"):
            stem = other.removesuffix(".py").removesuffix("/__init__")
            is_top_level = f"{posixpath.dirname(stem)}/__init__.py".lstrip("/") not in self.world.paths
            if stem != found.name and is_top_level and self._offers(stem, spec, name):
                return True
        return not dependencies.is_own_package(self.world, found) and dependencies.may_provide(
            self.world, path, top
        )

    def _offers(self, top: str, spec: str, name: str) -> bool:
        stem = "/".join([top, *spec.split(".")[1:]])
        files = [each for each in (f"{stem}.py", f"{stem}/__init__.py") if each in self.world.paths]
        return any(
            not name or not isinstance(self.resolver.member(Module(stem, each), name), Missing)
            for each in files
        )

    def missing_in_folder(self, path: str, spec: str) -> Missing | None:
        """Find the file that an import wants from a folder without `__init__.py`, if that is the project's.

        A dependency may have the folder's name, so another of the file's imports must lead into it.
        """
        parent, _, name = spec.rpartition(".")
        folder = self.resolver.op_module(path, parent) if parent and parent[0] != "." else None
        if not isinstance(folder, Module) or folder.path:
            return None
        for _, relation, expr in self.world.references(path):
            if relation == IMPORT and expr and expr[0] == "module" and expr[1].startswith(f"{parent}."):
                found = self.resolver.op_module(path, expr[1])
                if isinstance(found, Module) and posixpath.dirname(found.path) == folder.name:
                    return Missing(f"{folder.name}/{name}.py", "")
        return None

    def may_be_installed(self, path: str, module: str) -> bool:
        """Tell whether a deleted top-level module may now come from a dependency, or from another folder."""
        providers = self.world.providers(f"python:{module}")
        folders = (posixpath.dirname(each.removesuffix("/__init__.py")) for each in providers)
        if any(f"{folder}/__init__.py" not in self.world.paths for folder in folders):
            return True
        return module in sys.stdlib_module_names or dependencies.may_provide(self.world, path, module)


def _may_spell(node: Node, name: str) -> bool:
    """Tell whether a node is the name, or a string that certainly names it as a type."""
    if node.type != "string_content":
        return text(node) == name
    if not name.lstrip("_")[:1].isupper() and f"{name}." not in text(node):
        return False
    for above, child in ancestors(node):
        is_index = above.type in ("subscript", "generic_type") and child != above.children[0]
        if is_index and text(above.children[0]).rpartition(".")[2] not in _TYPE_WRAPPERS:
            return False
    return any(above.type == "type" for above, _ in ancestors(node))
