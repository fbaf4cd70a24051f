"""pytest's fixtures: a parameter of a test stands for the fixture of its name."""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph.facts import EITHER, KEYWORD, Expr, Param
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import External, Function, Instance, Value


def offered_name(name: str, decorators: list[Node]) -> str | None:
    """The name under which a function is a fixture, if it is one."""
    for decorator in map(text, decorators):
        if decorator.partition("(")[0].rpartition(".")[2] == "fixture":
            renamed = re.search(r"""\bname\s*=\s*["'](\w+)""", decorator)
            return renamed[1] if renamed else name
    return None


def table_key(owner: str, name: str) -> str:
    return f"{owner}.fixture {name}" if owner else f"fixture {name}"


def requested(params: list[Param], decorators: list[Node]) -> list[str]:
    """The fixtures that a test or fixture asks for. A decorator may supply a parameter instead."""
    supplied, names = (
        set(),
        [name for name, passing, optional, _ in params if passing in (EITHER, KEYWORD) and not optional],
    )
    for decorator in map(text, decorators):
        called, _, arguments = decorator.partition("(")
        if "patch" in called or called.rpartition(".")[2] == "given":  # these fill parameters by position
            return []
        if called.endswith("usefixtures"):
            names += re.findall(r"\w+", arguments)
        else:
            supplied.update(re.findall(r"\w+", arguments[:300]))
    return [name for name in names if name not in supplied]


def find(resolver: Resolver, path: str, owner: str, name: str, asker: str) -> Value:
    """The nearest fixture: in the class, the module, then each conftest.py above. Never the asker itself."""
    family = resolver.lineage(Instance(path, owner)) if owner else []
    places = [(kin.path, kin.key) for kin in family if isinstance(kin, Instance)] + [(path, "")]
    directory = path
    while directory:
        directory = posixpath.dirname(directory)
        places.append((posixpath.join(directory, "conftest.py"), ""))
    for file, key in places:
        fixture: Expr = resolver.lookups.name(file, table_key(key, name))
        if fixture and (file, fixture[1]) != (path, asker):
            return Function(file, fixture[1])
        if not fixture and not key and resolver.lookups.exists(file):
            imported = resolver.op_global(file, name)
            if isinstance(imported, Function) and resolver.lookups.has(
                imported.path, table_key("", imported.key)
            ):
                return imported
    return None


def provided(resolver: Resolver, fixture: Value) -> Value:
    """What a fixture returns, or yields."""
    result = resolver.call(fixture, "", ())
    is_generator = isinstance(result, External) and result.name.endswith(
        ("Iterator", "Generator", "Iterable")
    )
    return resolver.element(result) if is_generator else result
