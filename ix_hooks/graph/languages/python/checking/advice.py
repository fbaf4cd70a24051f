"""What new code may have meant: the line that imports a name, or the names that are near it."""

import builtins
import posixpath
import re
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module

from ix_hooks.graph.facts import IMPORT, Reference, unpack_table
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.languages.python.checking.definitions import definition_at
from ix_hooks.graph.languages.python.checking.sources import Sources
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.values import Missing, Module, Value

# Modules of the standard library whose names are usually imported one by one.
_EVERYDAY = (
    "collections.abc typing pathlib dataclasses collections functools contextlib enum abc datetime decimal"
)
_MAX_WITNESSES = 40


def missing_import(
    checker: Sources, path: str, reference: Reference, meaning: Value, homes: list[str]
) -> str:
    name, relation, expr = reference
    if not expr or not isinstance(meaning, Missing) or meaning.name != name:
        return ""
    defined = [f"from {_spec(checker, path, home)} import {name}" for home in homes[:2]]
    if expr[0] != "global":
        if relation == IMPORT and defined:
            return f"use `{'` or `'.join(defined)}`"
        return f"it is defined in {homes[0]}" if len(homes) == 1 else ""
    usual = Counter(_as_others_import(checker, path, name)).most_common(1)
    lines = [line for line, _ in usual] or defined or _from_standard_library(name)
    return f"add `{'` or `'.join(lines)}`" if lines else ""


def _as_others_import(checker: Sources, path: str, name: str) -> Iterator[str]:
    others = checker.files_with(name) if is_test(path) else checker.world.holding_outside_tests(name, ".py")
    for other in others[:_MAX_WITNESSES]:
        match checker.resolver.lookups.name(other, name):
            case ("module" | "top_module" as how, spec):
                yield f"import {spec}" if spec == name or how == "top_module" else f"import {spec} as {name}"
            case ("imported", spec, original):
                module = checker.resolver.op_module(other, spec)
                if (
                    isinstance(checker.resolver.op_global(other, name), Missing)
                    or getattr(module, "path", "") == path
                ):
                    continue
                if isinstance(module, Module) and checker.resolver.op_module(path, spec) != module:
                    spec = _spec(checker, path, module.path or f"{module.name}.py")
                yield f"from {spec} import {original}" + ("" if original == name else f" as {name}")


def _from_standard_library(name: str) -> list[str]:
    if name in sys.stdlib_module_names:
        return [f"import {name}"]
    homes = [module for module in _EVERYDAY.split() if name in _exports(module)]
    return [f"from {module} import {name}" for module in homes[:1]]


def _exports(module: str) -> list[str]:
    found = import_module(module)
    return list(getattr(found, "__all__", dir(found)))


def _spec(checker: Sources, path: str, home: str) -> str:
    """Spell a file as another imports it: by its shortest absolute name, or else relatively."""
    stem = home.removesuffix(".py").removesuffix("/__init__")
    parts = stem.split("/")
    for start in reversed(range(len(parts))):
        spec = ".".join(parts[start:])
        found = checker.resolver.op_module(path, spec)
        is_script_style = start and start == len(parts) - 1 and not home.endswith("__init__.py")
        if isinstance(found, Module) and found.name == stem and not is_script_style:
            return spec
    steps = posixpath.relpath(f"/{stem}", f"/{posixpath.dirname(path)}").split("/")
    return "." * (steps.count("..") + 1) + ".".join(step for step in steps if step.strip("."))


def names_in_reach(checker: Sources, path: str, reference: Reference, meaning: Value) -> set[str]:
    """Collect what could stand for a bare name, a module or a module's member, but not a class's."""
    name, _, expr = reference
    if not expr or not isinstance(meaning, Missing) or "." in meaning.name:
        return set()
    if not meaning.name:
        package = name[: name.rfind(".") + 1]
        return {package + module for module in _modules_in(checker, posixpath.dirname(meaning.path))}
    names = {key for key in unpack_table(checker.world.table(meaning.path)).names if key.isidentifier()}
    if expr[0] != "global":
        return names | _modules_in(checker, meaning.path.removesuffix("/__init__.py"))
    for _, owner in checker.world.references(path)[reference]:
        function = text(definition_at(checker.tree(path), owner))
        code = re.sub(r"""(?s)#[^\n]*|\"\"\".*?\"\"\"|(?<!f)"[^"\n]*"|(?<!f)'[^'\n]*'""", "", function)
        names.update(re.findall(r"(?<![\w.])(?<!def )[^\W\d]\w*", code))
    return names | set(dir(builtins))


def _modules_in(checker: Sources, folder: str) -> set[str]:
    files = (path.removesuffix("/__init__.py") for path in checker.world.paths if path.endswith(".py"))
    return {
        posixpath.basename(file).removesuffix(".py") for file in files if posixpath.dirname(file) == folder
    }
