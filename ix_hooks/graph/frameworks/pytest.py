"""pytest's fixtures: a parameter of a test stands for the fixture of its name.

So does a name in `usefixtures`. The fixture is sought in the class, the module and each `conftest.py` above,
and calls on what it returns or yields are resolved.

Not resolved: the fixtures of plugins, and the parameters of a test that has `patch` or `given`.
"""

import posixpath
import re

from ix_hooks.graph.facts import EITHER, KEYWORD, VALUE, Expr, Facts, Param
from ix_hooks.graph.folders import folders_above
from ix_hooks.graph.frameworks.base import Framework, Header
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import External, Function, Instance, Value

_IMPORT = re.compile(rb"(?m)^[ \t]*(?:from |import (?:[\w.]+, *)*)_?pytest")


class Pytest(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        if posixpath.basename(path) == "conftest.py":
            return True
        return b"pytest" in source and bool(_IMPORT.search(source))

    def supply_parameters(self, header: Header, facts: Facts) -> dict[str, Expr]:
        offered = _offered_name(header)
        if offered:
            facts.names[_table_key(header.class_key, offered)] = ("function", header.key)
            requested = _requested(header.params, header.decorators)
        elif header.name.startswith("test"):
            requested = _requested(header.params, [*header.decorators, *header.class_decorators])
        else:
            return {}
        untyped = {name for name, _, _, declared in header.params if declared is None}
        supplied: dict[str, Expr] = {}
        for name in requested:
            # A fixture that asks for its own name means the one that it overrides.
            asker = header.key if name == offered else ""
            fixture = ("pytest", "fixture", header.class_key, name, asker)
            facts.refer(name, VALUE, fixture, header.line, header.key)
            if name in untyped:
                supplied[name] = facts.keep(header.key, ("pytest", "provided", fixture))
        return supplied

    def op_fixture(self, resolver: Resolver, path: str, class_key: str, name: str, asker: str) -> Value:
        """Find the nearest fixture but the asker: in the class, the module, then each conftest.py above."""
        family = resolver.lineage(Instance(path, class_key)) if class_key else []
        places = [(kin.path, kin.key) for kin in family if isinstance(kin, Instance)]
        places.append((path, ""))
        places += [(posixpath.join(folder, "conftest.py"), "") for folder in folders_above(path)]
        lookups = resolver.lookups
        for file, key in places:
            fixture = lookups.name(file, _table_key(key, name))
            if fixture and (file, fixture[1]) != (path, asker):
                return Function(file, fixture[1])
            if not fixture and not key and lookups.exists(file):
                imported = resolver.op_global(file, name)
                if isinstance(imported, Function) and lookups.has(
                    imported.path, _table_key("", imported.key)
                ):
                    return imported
        return None

    def op_provided(self, resolver: Resolver, path: str, fixture: Expr) -> Value:
        """Work out what a fixture returns, or yields."""
        result = resolver.call(resolver.evaluate(path, fixture), "", ())
        if isinstance(result, External) and result.name.endswith(("Iterator", "Generator", "Iterable")):
            return resolver.element(result)
        return result


def _offered_name(header: Header) -> str | None:
    """Find the name under which a function is a fixture, if it is one."""
    for decorator in header.decorators:
        if decorator.partition("(")[0].rpartition(".")[2] == "fixture":
            renamed = re.search(r"""\bname\s*=\s*["'](\w+)""", decorator)
            return renamed[1] if renamed else header.name
    return None


def _table_key(class_key: str, name: str) -> str:
    return f"{class_key}.fixture {name}".removeprefix(".")


def _requested(params: list[Param], decorators: list[str]) -> list[str]:
    """List the fixtures that a test or fixture asks for. A decorator may supply a parameter instead."""
    names = [name for name, passing, optional, _ in params if passing in (EITHER, KEYWORD) and not optional]
    supplied = set()
    for decorator in decorators:
        called, _, arguments = decorator.partition("(")
        if "patch" in called or called.rpartition(".")[2] == "given":  # these fill parameters by position
            return []
        if called.endswith("usefixtures"):
            names += re.findall(r"\w+", arguments)
        else:
            supplied.update(re.findall(r"\w+", arguments[:300]))
    return [name for name in names if name not in supplied]
