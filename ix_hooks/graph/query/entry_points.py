"""Tells why a definition may be run by something that no edge shows: a framework, or the language itself.

That is so if it:

- handles a route, or has a decorator, an annotation or a tag that may register it;
- is never called, but is passed to a call that leaves the project, as a view is to a router;
- is in a class that extends a dependency's, and is a field, has no known use, or looks like an override;
- implements a dependency's trait in Rust, or is a public Go method with no known use;
- is a constant in a `settings` module, or an unused variable in a `conf` or `config` one;
- is a subclass of a dependency's class that the project never makes;
- is `main`, a test, an operator, or a method that the language calls, such as `__eq__` or `ServeHTTP`.
"""

from __future__ import annotations

import re

from ix_hooks.graph import languages
from ix_hooks.graph.mentions import MEMBER, NAME, OUTSIDE
from ix_hooks.graph.query.symbols import Site, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph

# Decorators and annotations that hand nothing to anyone, in lower case and without underscores.
_INERT = """
    abstractmethod allow asynccontextmanager cache cachedproperty cfg cfgattr checkreturnvalue classmethod
    cold contextmanager dataclass deleter deny deprecated derive discardableresult doc expect final flags
    functionalinterface getter inline jvmfield jvmname jvmoverloads jvmstatic lrucache mainactor mustuse
    noinline nonexhaustive nonnull notnull nullable obsolete optin overload override property publishedapi
    repr runtimecheckable safevarargs setter slf4j staticmethod suppress suppresswarnings tailrec throws
    totalordering trackcaller unique visiblefortesting volatile warn wraps"""
# Bases that call nothing of their subclasses but special methods.
_INERT_BASES = """
    ABC Any BaseException BasicObject Enum Error Exception Generic IntEnum Kernel NamedTuple Object Protocol
    Record RuntimeException StandardError StrEnum Throwable dict list object set str tuple"""
# How the names begin that frameworks give the methods which they call.
_HOOKS = """
    after allow before can check clean componentDid componentWill dispatch do form get handle has is ng on
    perform post pre process render should to validate visit"""
_RUST_BLOCKS = ("impl ", "impl<", "unsafe impl", "trait ", "pub trait ", "pub(crate) trait ")
# The language's own functions, which use a function on the spot or give it back.
_PLAIN_TAKERS = """
    classmethod defaultdict every filter find flatMap forEach len map max min reduce some sort sorted
    staticmethod super update_wrapper"""
_ACCESSORS = ("property", ".setter", "get ", "set ")
# How many places are examined where a function is passed, and how far above each its call may begin.
MAX_PASSED, CALL_LINES = 5, 6
_DECORATOR = r"(?:(?<![\w\"'])@(?:\w+:)?|^\s*#?\[)([A-Za-z][\w.:]*)"


def why_run_unseen(graph: EmbeddedGraph, symbol: Symbol, uses: list[Site]) -> str:
    """Give the reason as the rest of a sentence about it, or nothing. `uses` are all the known ones."""
    uses = [site for site in uses if site.is_trusted]
    uses = [site for site in uses if site.caller != symbol.key or site.path != symbol.path]
    is_used = bool(uses)
    if not symbol.is_test:
        uses = [site for site in uses if not site.is_test]
    if symbol.role == "local" and symbol.kind not in ("function", "method"):
        return ""
    return (
        _as_handler(graph, symbol)
        or _special_name(symbol, uses)
        or decoration(graph, symbol, is_used)
        or _through_owner(graph, symbol, uses)
        or _for_an_interface(graph, symbol, uses)
        or _as_setting(symbol, uses)
        or _as_subclass(graph, symbol, uses)
        or _as_value(graph, symbol, uses)
    )


def _as_handler(graph: EmbeddedGraph, symbol: Symbol) -> str:
    if symbol.role == "declaration":
        return "may be requested from outside the project"
    query = """SELECT method, route FROM routes
        WHERE handler_file = (SELECT id FROM files WHERE path = ?) AND handler = ? ORDER BY route, method"""
    for method, route in graph.database.execute(query, (symbol.path, symbol.key)):
        return f"serves {method} {route}, which may be requested from outside the project"
    return ""


def _special_name(symbol: Symbol, uses: list[Site]) -> str:
    if languages.spec_of(symbol.path).is_markup:
        return "may be named by scripts and templates in ways that are not read"
    if symbol.role == "constructor" and languages.is_component(symbol.path) and not uses:
        return "is a hook, which runs wherever its component is used"
    if symbol.kind not in ("function", "method") or symbol.role == "constructor":
        return ""
    if symbol.name.lower() == "main" and not uses:
        return "is an entry point"
    if symbol.is_test and not uses:
        return "is in a test file, where a runner may call it"
    is_operator = not (symbol.name[:1].isalpha() or symbol.name.startswith(("_", "$", "#")))
    if is_operator or languages.is_called_implicitly(symbol.path, symbol.name):
        return "is called by the language or its library, without being named"
    return ""


def decoration(graph: EmbeddedGraph, symbol: Symbol, is_used: bool) -> str:
    """Find a decorator that may register a definition. The project's own is taken to, if nothing uses it."""
    lines = [graph.snippet(symbol.path, line) for line in range(symbol.start, symbol.line + 1)]
    if symbol.kind == "field" and lines[-1].endswith('"`'):
        return "has a tag, by which a library reads and writes it"
    lines[-1] = lines[-1].partition(symbol.name)[0]
    header = "\n".join(line for line in lines if not line.startswith(("*", "/", "# ")))
    if "@" not in header and "[" not in header:
        return ""
    query = """SELECT name FROM edges
        WHERE file = (SELECT id FROM files WHERE path = ?) AND line BETWEEN ? AND ? AND certain"""
    own = {name for (name,) in graph.database.execute(query, (symbol.path, symbol.start, symbol.line))}
    for written in re.findall(_DECORATOR, header, re.MULTILINE):
        name = written.replace(":", ".").rpartition(".")[2]
        is_wrapper = is_used and name in own and name == written
        if name.lower().replace("_", "") not in _INERT.split() and not is_wrapper:
            return f"is marked with {written}, which may hand it to a framework"
    return ""


def _through_owner(graph: EmbeddedGraph, symbol: Symbol, uses: list[Site]) -> str:
    """Judge a member by its class: a framework that has the class may use the member."""
    owner_key = symbol.key.rpartition(".")[0]
    if not owner_key or (symbol.role == "local" and symbol.kind != "method"):
        return ""
    is_exposed = symbol.kind == "field" or not uses
    if base := _outside_base(graph, symbol.path, owner_key):
        if is_exposed or _is_like_an_override(graph, symbol):
            return f"is in a class that extends {base}, which may use it"
    elif _is_marked_override(graph, symbol) and not graph.overridden(symbol):
        return "overrides a method from outside the project"
    owner = graph.symbol(symbol.path, owner_key)
    if not owner or not is_exposed:
        return ""
    if reason := decoration(graph, owner, is_used=True):
        return f"is in a class that {reason}"
    # Such as Django's `Meta`, which its outer class hands on.
    if base := _outside_base(graph, symbol.path, owner_key.rpartition(".")[0]):
        return f"is inside a class that extends {base}, which may use it"
    return ""


def _is_like_an_override(graph: EmbeddedGraph, method: Symbol) -> bool:
    """Guess, since the base's members are not known."""
    if method.kind != "method" or method.role == "constructor":
        return False
    if _is_marked_override(graph, method):
        return not graph.overridden(method)
    if languages.spec_of(method.path).marks_overrides:
        return False
    for prefix in _HOOKS.split():
        if method.name.startswith(prefix) and not method.name[len(prefix) :][:1].islower():
            return True
    body = (graph.snippet(method.path, line) for line in range(method.line + 1, method.end + 1))
    calls_base = rf"\b(?:super(?:\([^()]*\))?\.|parent::){re.escape(method.name)}\b|\bsuper\b(?!\.|\(.*\)\.)"
    return any(re.search(calls_base, line) for line in body if "super" in line or "parent::" in line)


def _is_marked_override(graph: EmbeddedGraph, method: Symbol) -> bool:
    header = " ".join(graph.snippet(method.path, line) for line in range(method.start, method.line + 1))
    return method.kind == "method" and not {"@Override", "@override", "override"}.isdisjoint(header.split())


def _for_an_interface(graph: EmbeddedGraph, method: Symbol, uses: list[Site]) -> str:
    """Find a method that may be there for a library's interface, where no base says so: in Go and Rust."""
    if method.kind != "method" or graph.overridden(method):
        return ""
    if languages.spec_of(method.path).has_implicit_interfaces and method.name[0].isupper() and not uses:
        return "is public and has no known use, so it may be there for a library's interface"
    if method.path.endswith(".rs"):
        above = (graph.snippet(method.path, line) for line in range(method.line, 0, -1))
        if " for " in next((line for line in above if line.startswith(_RUST_BLOCKS)), ""):
            return "implements a trait from outside the project"
    return ""


def _as_setting(symbol: Symbol, uses: list[Site]) -> str:
    if symbol.kind != "variable" or "." in symbol.key:
        return ""
    words = symbol.path.replace(".", "/").split("/")
    is_constant_of_settings = "settings" in words and symbol.name.isupper()
    if is_constant_of_settings or (not uses and ("conf" in words or "config" in words)):
        return "is a setting, which a framework or a tool may read"
    return ""


def _as_subclass(graph: EmbeddedGraph, symbol: Symbol, uses: list[Site]) -> str:
    if symbol.kind != "class" or any(site.relation in ("call", "inherits") for site in uses):
        return ""
    if base := _outside_base(graph, symbol.path, symbol.key):
        return f"extends {base}, and the project never makes one, so a framework may"
    return ""


def _outside_base(graph: EmbeddedGraph, path: str, key: str) -> str:
    query = "SELECT base FROM outside_bases WHERE file = (SELECT id FROM files WHERE path = ?) AND key = ?"
    for (base,) in graph.database.execute(f"{query} ORDER BY base DESC", (path, key)):
        name = base.replace(":", ".").rpartition(".")[2]
        if name not in _INERT_BASES.split() and not name.endswith(("Error", "Exception", "Warning")):
            return name or "a type from outside the project"
    return ""


def _as_value(graph: EmbeddedGraph, symbol: Symbol, uses: list[Site]) -> str:
    """Find where a function that nothing calls is given to a call that leaves the project, as to a router."""
    if symbol.kind not in ("function", "method") or any(site.relation == "call" for site in uses):
        return ""
    if _is_property(graph, symbol):
        return ""
    query = """SELECT name, lines FROM mentions
        WHERE file = (SELECT id FROM files WHERE path = ?) AND form IN (?, ?, ?)"""
    for site in [site for site in uses if site.relation == "value"][:MAX_PASSED]:
        for name, lines in graph.database.execute(query, (site.path, OUTSIDE, MEMBER, NAME)).fetchall():
            if name in _PLAIN_TAKERS.split():
                continue
            near = [line for line in map(int, lines.split()) if 0 <= site.line - line <= CALL_LINES]
            if any(_is_open_at(graph, site, name, line) for line in near):
                return f"is handed to {name} at {site.path}:{site.line}"
    return ""


def _is_open_at(graph: EmbeddedGraph, site: Site, callee: str, line: int) -> bool:
    """Tell whether a call that begins on a line goes on to a site's line."""
    _, called, rest = graph.snippet(site.path, line).partition(f"{callee}(")
    rest += "".join(graph.snippet(site.path, between) for between in range(line + 1, site.line))
    return bool(called) and (line == site.line or rest.count("(") >= rest.count(")"))


def _is_property(graph: EmbeddedGraph, method: Symbol) -> bool:
    header = " ".join(graph.snippet(method.path, line) for line in range(method.start, method.line + 1))
    return method.kind == "method" and ("(" not in header or any(sign in header for sign in _ACCESSORS))
