"""Answers questions from the embedded graph. This is all that a hint loads, so it parses nothing."""

from __future__ import annotations

import os
import posixpath

from ix_hooks.core import disk
from ix_hooks.core.platform.paths import long_path
from ix_hooks.core.project import Project
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.graph import languages
from ix_hooks.graph.index import source, store
from ix_hooks.graph.query.symbols import Site, Symbol

SYMBOLS = """
    SELECT path, key, name, qualified, kind, line, start, stop, role, is_test, is_generated
    FROM symbols JOIN files ON id = file"""
_FILE_ID = "(SELECT id FROM files WHERE path = :path)"
_SITES = """SELECT path, line, relation, caller, certain, is_test, likely, via
    FROM edges JOIN files ON id = file"""
# The edges that count as uses.
TRUSTED = "(certain OR likely)"
_USES = "target = :key AND relation != 'import'"

# Calls on a receiver of unknown type, or of a class that lacks the method, as a mixin's does.
OPEN_CALL = "u.relation = 'call' AND NOT u.inferred AND (u.wanted = '' OR u.wanted LIKE '%.%')"
# Such a call is guessed to reach the one method of its name, unless built-in types have that name too.
GUESSES = f"""
    FROM unresolved u JOIN files site ON site.id = u.file
    JOIN symbols s ON s.name = u.name AND s.kind = 'method'
    JOIN files home ON home.id = s.file AND home.language = site.language AND home.is_test <= site.is_test
    WHERE {OPEN_CALL} AND NOT EXISTS (
        SELECT 1 FROM symbols other WHERE other.name = s.name AND other.kind = 'method'
        AND (other.file != s.file OR other.key != s.key))
    AND lower(u.name) NOT IN (
        'add', 'append', 'apply', 'call', 'catch', 'clear', 'close', 'contains', 'copy', 'count',
        'decode', 'delete', 'encode', 'equals', 'error', 'extend', 'filter', 'find', 'flush', 'foreach',
        'format', 'get', 'has', 'index', 'insert', 'items', 'join', 'keys', 'lower', 'map', 'match',
        'next', 'open', 'pop', 'push', 'put', 'read', 'remove', 'replace', 'set', 'size', 'slice',
        'sort', 'split', 'string', 'strip', 'then', 'tostring', 'update', 'upper', 'values', 'write')"""


class EmbeddedGraph:
    def __init__(self, project: Project, database: sqlite3.Connection) -> None:
        self.project = project
        self.database = database
        self._lines: dict[str, list[str]] = {}
        self._subclasses: dict[tuple[str, str], list[Symbol]] = {}
        self._constructed: dict[tuple[str, str], list[Site]] = {}
        self._known: dict[tuple[str, str], Symbol | None] = {}

    @classmethod
    def open(cls, project: Project) -> EmbeddedGraph | None:
        database = store.open_snapshot(project.graph_path)
        return cls(project, database) if database else None

    def close(self) -> None:
        self.database.close()

    def _symbols(self, condition: str, *values: str) -> list[Symbol]:
        query = f"{SYMBOLS} WHERE {condition} ORDER BY path, line, key"
        return [Symbol(*row) for row in self.database.execute(query, _storable(*values))]

    def definitions(self, name: str, fields: bool = False) -> list[Symbol]:
        """Find the symbols called exactly `name`, or `Class.name`: either the fields, or all the others."""
        kinds = "kind = 'field'" if fields else "kind NOT IN ('field', 'file', 'route')"
        # A name may itself hold a dot, as Make's `main.o` does.
        found = self._symbols(f"name IN (?, ?) AND {kinds}", name.rpartition(".")[2], name)
        return [s for s in found if s.name == name or f".{s.qualified}".endswith(f".{name}")]

    def names_holding(self, text: str, place: str) -> list[Symbol]:
        """Find a file's definitions whose names hold a text, in any case, or a folder's that begin so."""
        kinds = "kind NOT IN ('file', 'route')"
        if self.symbol(place):
            return self._symbols(f"path = ? AND instr(lower(name), lower(?)) AND {kinds}", place, text)
        # In the index's order, so that the name itself comes before the thousands that `test` begins.
        first = f"""SELECT file, key FROM symbols JOIN files ON id = file
            WHERE name >= ? AND name < ? AND +path > ? AND +path < ? AND {kinds} ORDER BY name LIMIT 60"""
        return self._symbols(f"(file, key) IN ({first})", text, text + _LAST, *range_below(place))

    def symbol(self, path: str, key: str = "") -> Symbol | None:
        """Find a symbol by its key. The empty key is the file's."""
        if (path, key) not in self._known:
            self._known[path, key] = next(iter(self._symbols("path = ? AND key = ?", path, key)), None)
        return self._known[path, key]

    def is_field(self, path: str, key: str) -> bool:
        symbol = self.symbol(path, key)
        return symbol is not None and symbol.kind == "field"

    def symbols_in(self, path: str) -> list[Symbol]:
        return self._symbols("path = ? AND key != ''", path)

    def top_level_under(self, directory: str) -> list[Symbol]:
        """List the files below a directory, and the definitions at their top level."""
        return self._symbols("path > ? AND path < ? AND NOT instr(key, '.')", *range_below(directory))

    def methods_elsewhere(self, owner: Symbol) -> list[Symbol]:
        """List a type's methods that are written in other files, as Go, Swift and C++ allow."""
        if owner.kind not in ("class", "type", "enum"):
            return []
        from ix_hooks.graph.languages import layout  # which a search hint does not need

        folder = "" if languages.spec_of(owner.path).has_scattered_methods else posixpath.dirname(owner.path)
        condition = "file IN (SELECT id FROM files WHERE path > ? AND path < ?) AND key > ? AND key < ?"
        found = self._symbols(condition, *range_below(folder), *keys_inside(owner))
        return [
            method
            for method in found
            if (method.kind, method.is_test) == ("method", owner.is_test)
            and layout.may_hold_methods(method.path, owner.path)
            and not self.symbol(method.path, owner.key)
        ]

    def names(self) -> list[str]:
        return [name for (name,) in self.database.execute("SELECT DISTINCT name FROM symbols")]

    def files_named(self, name: str) -> list[Symbol]:
        return self._symbols("name = ? AND kind = 'file'", name)

    def inventory(self, kind: str, path_part: str = "") -> list[Symbol]:
        return self._symbols("kind = ? AND instr(path, ?) AND role != 'local'", kind, path_part)

    def files_under(self, directory: str) -> list[str]:
        """List the indexed source files below a directory, sorted."""
        query = "SELECT path FROM files WHERE path > ? AND path < ? AND is_source AND NOT skipped ORDER BY 1"
        return [path for (path,) in self.database.execute(query, range_below(directory))]

    def covers(self, path: str) -> bool:
        """Tell whether a path is an indexed file, or a directory with one below it."""
        query = "SELECT 1 FROM files WHERE (path > ? AND path < ? OR path = ?) AND is_source LIMIT 1"
        return bool(self.database.execute(query, range_below(path) + _storable(path)).fetchone())

    def has_tests(self) -> bool:
        return bool(self.database.execute("SELECT 1 FROM files WHERE is_test AND is_source").fetchone())

    def callers(self, symbol: Symbol, through_bases: bool = False) -> list[Site]:
        """List every use but imports, best first: proven, outside tests, and near the definition."""
        if not symbol.key:
            return ranked(self._sites(symbol, f"file != {_FILE_ID} AND relation != 'import'"), symbol.path)
        sites = self._sites(symbol, _USES)
        if symbol.role == "constructor":
            if (symbol.path, symbol.key) not in self._constructed:  # a base class may have thousands of heirs
                self._constructed[symbol.path, symbol.key] = self._constructions(symbol)
            sites += self._constructed[symbol.path, symbol.key]
        elif symbol.role == "declaration":
            sites += self._requests(symbol)
        elif symbol.kind == "method":
            query = f"""SELECT DISTINCT site.path, u.line, u.relation, u.caller, 0, site.is_test {GUESSES}
                AND u.name = ? AND home.path = ? AND s.key = ?"""
            guesses = self.database.execute(query, (symbol.name, symbol.path, symbol.key))
            sites += [Site(*row) for row in guesses]
        else:
            for companion in self._companions(symbol):
                sites += self._sites(companion, _USES)
        if through_bases and (bases := self.overridden(symbol)):
            seen = {(site.path, site.line) for site in sites if site.is_trusted}
            for base in bases:
                for site in self._sites(base, f"target = :key AND {TRUSTED}"):
                    # `super().save()` in an override names the base and cannot reach a sibling.
                    if (site.path, site.line) not in seen and not self.is_super_call(site, base):
                        seen.add((site.path, site.line))
                        site.through = base.qualified
                        sites.append(site)
        return ranked(sites, symbol.path)

    def _companions(self, symbol: Symbol) -> list[Symbol]:
        if symbol.kind == "function" or symbol.role:
            return []
        condition = "name = ? AND path = ? AND qualified = ? AND role = 'companion'"
        return self._symbols(condition, symbol.name, symbol.path, symbol.qualified)

    def proven_calls(self, symbol: Symbol, most: int) -> list[Site]:
        """List a few certain calls outside tests, the nearest first, however many there are."""
        condition = f"target = :key AND relation = 'call' AND certain AND NOT is_test LIMIT {most:d}"
        return ranked(self._sites(symbol, condition), symbol.path)

    def count_uses(self, path: str, key: str) -> tuple[int, int]:
        """Count a definition's direct subclasses, and all of its uses, among the first hundred."""
        query = f"""SELECT total(relation = 'inherits'), count(*) FROM (SELECT relation FROM edges
            WHERE target_file = {_FILE_ID} AND target = :key AND {TRUSTED} LIMIT 100)"""
        heirs, uses = self.database.execute(query, {"path": path, "key": key}).fetchone()
        return int(heirs), uses

    def runners(self, symbol: Symbol) -> list[Site]:
        """List the sites that may run a symbol. A file's top level runs only where a framework renders it."""
        if symbol.key:
            return self.callers(symbol, through_bases=True)
        return ranked(self._sites(symbol, "target = '' AND via NOT IN ('', 'inference')"), symbol.path)

    def _requests(self, route: Symbol) -> list[Site]:
        """List the requests that reach a route's handlers, by this route or by another of theirs."""
        handlers = (
            "SELECT handler_file, handler FROM routes JOIN files ON id = file WHERE path = ? AND key = ?"
        )
        found = self._symbols(f"(file, key) IN ({handlers})", route.path, route.key)
        condition = "target = :key AND relation = 'call' AND via NOT IN ('', 'inference')"
        return [site for handler in found for site in self._sites(handler, condition)]

    def _constructions(self, constructor: Symbol) -> list[Site]:
        """List the calls of a constructor's class. They do not say which of several overloads is meant."""
        if not (owner := self._class_made_by(constructor)):
            return []
        if languages.is_component(owner.path):  # whose hooks also run where a router is given it
            return self._sites(owner, "target = :key AND relation IN ('call', 'value', 'inherits')")
        calls = "target = :key AND relation = 'call'"
        sites = self._sites(owner, calls)
        for heir in self.heirs(owner, constructor.name):
            for site in self._sites(heir, calls):
                # Another base, or a decorator, may give it a constructor that comes first.
                site.certain, site.likely = False, site.is_trusted
                sites.append(site)
        condition = "path IN (?, ?) AND qualified = ?"
        if len(self._symbols(condition, constructor.path, owner.path, constructor.qualified)) != 1:
            for site in sites:
                site.certain = site.likely = site.is_trusted = False
        return sites

    def _class_made_by(self, constructor: Symbol) -> Symbol | None:
        """Find the class around a constructor, or the one that it names if that is in another file."""
        key = constructor.key.rpartition(".")[0]
        if key and (around := self.symbol(constructor.path, key)):
            return around
        return next((t for t in self._targets(constructor, "type") if t.name == constructor.name), None)

    def is_super_call(self, site: Site, base: Symbol) -> bool:
        if not site.caller.endswith(f".{base.name}"):
            return False
        import re  # which a hook that has nothing to say has no need of

        pattern = languages.spec_of(site.path).base_call
        return bool(re.search(pattern.format(re.escape(base.name)), self.snippet(site.path, site.line)))

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        """List the methods of bases and interfaces, a call of which may reach this one."""
        bases = """SELECT base_file, base FROM overrides JOIN files ON id = method_file
            WHERE path = ? AND method = ?"""
        return self._symbols(f"(file, key) IN ({bases})", symbol.path, symbol.key)

    def importers(self, symbol: Symbol) -> list[Site]:
        condition = "target = :key" if symbol.key else f"file != {_FILE_ID}"
        return ranked(self._sites(symbol, f"{condition} AND relation = 'import'"), symbol.path)

    def _sites(self, symbol: Symbol, condition: str) -> list[Site]:
        values = {"path": symbol.path, "key": symbol.key}
        rows = self.database.execute(f"{_SITES} WHERE target_file = {_FILE_ID} AND {condition}", values)
        return [Site(*row) for row in dict.fromkeys(rows)]  # faster than DISTINCT

    def callees(self, symbol: Symbol) -> list[Symbol]:
        return self._targets(symbol, "call")

    def bases(self, symbol: Symbol) -> list[Symbol]:
        """List the project's types that a type directly inherits from."""
        return self._targets(symbol, "inherits")

    def subclasses(self, base: Symbol) -> list[Symbol]:
        place = (base.path, base.key)
        if place not in self._subclasses:
            inherits = "target = :key AND relation = 'inherits' AND certain"
            sites = [site for each in (base, *self._companions(base)) for site in self._sites(each, inherits)]
            children = (self.symbol(site.path, site.caller) for site in ranked(sites, base.path))
            self._subclasses[place] = list(filter(None, children))
        return list(self._subclasses[place])

    def heirs(self, base: Symbol, method: str = "") -> list[Symbol]:
        """List the subclasses at any depth: all, or those that inherit a method and do not replace it."""
        query = "SELECT path, key FROM symbols JOIN files ON id = file WHERE name = ?"
        namesakes = set(self.database.execute(query, (method,))) if method and self.subclasses(base) else ()
        found, seen = [base], {base}
        for parent in found:
            for child in self.subclasses(parent):
                if method == base.name:  # some languages name a constructor after its class
                    is_replaced = bool(self.symbol(child.path, f"{child.key}.{child.name}"))
                else:
                    is_replaced = (child.path, f"{child.key}.{method}") in namesakes
                if child not in seen and not is_replaced:
                    found.append(child)
                seen.add(child)
        return found[1:]

    def _targets(self, symbol: Symbol, relation: str) -> list[Symbol]:
        targets = """SELECT target_file, target FROM edges JOIN files ON id = file
            WHERE path = ? AND caller = ? AND relation = ? AND certain"""
        return self._symbols(f"(file, key) IN ({targets})", symbol.path, symbol.key, relation)

    def unproven_calls(self, name: str) -> int:
        """Count the method calls by this name whose receiver is of unknown type."""
        query = f"SELECT count(*) FROM unresolved u WHERE name = ? AND {OPEN_CALL}"
        return int(self.database.execute(query, (name,)).fetchone()[0])

    def files_with_its_names(self, path: str) -> int:
        """Count the files that have a mention of any of a file's top-level names, whatever it may mean."""
        query = f"""SELECT count(DISTINCT file) FROM mentions WHERE name = :stem
            OR name IN (SELECT name FROM symbols WHERE file = {_FILE_ID} AND NOT instr(key, '.'))"""
        values = {"path": path, "stem": posixpath.basename(path).partition(".")[0]}
        return int(self.database.execute(query, values).fetchone()[0])

    def dependent_files(self, path: str) -> list[tuple[str, bool]]:
        """List the other files that certainly or likely use a file, each with whether it is a test."""
        query = f"""SELECT path, is_test FROM files WHERE path != :path
            AND id IN (SELECT file FROM edges WHERE target_file = {_FILE_ID} AND {TRUSTED}) ORDER BY path"""
        return [(user, bool(is_test)) for user, is_test in self.database.execute(query, {"path": path})]

    def busiest_members(self, symbol: Symbol) -> list[tuple[Symbol, int]]:
        """List the ten members of a file or class that most other files use, each with how many do."""
        query = f"""SELECT target, count(DISTINCT file) AS users FROM edges
            WHERE target_file = {_FILE_ID} AND file != target_file AND {TRUSTED}
            AND target > :low AND target < :high
            GROUP BY target ORDER BY users DESC, target LIMIT 10"""
        low, high = keys_inside(symbol)
        rows = self.database.execute(query, {"path": symbol.path, "low": low, "high": high}).fetchall()
        return [(member, users) for key, users in rows if (member := self.symbol(symbol.path, key))]

    def is_current(self, path: str) -> bool:
        """Tell whether a file on disk is as it was when mapped, so that its lines may be cited."""
        row = self.database.execute("SELECT stamp, checksum FROM files WHERE path = ?", (path,)).fetchone()
        try:
            stamp = disk.stamp(os.lstat(long_path(os.path.join(self.project.root, path))))
        except OSError:
            return False
        return bool(row) and (row[0] == stamp or row[1] == disk.current_checksum(self.project.root, path))

    def text(self, path: str) -> str:
        return "\n".join(self.lines_of(path))

    def snippet(self, path: str, line: int) -> str:
        return "".join(self.lines_of(path)[line - 1 : line]).strip()

    def lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            text = disk.text_of(self.project.root, path)
            self._lines[path] = languages.code_in(path, text).split("\n")
        return self._lines[path]


_LAST = "\U0010ffff"


def range_below(directory: str) -> list[str]:
    if not directory:
        return ["", _LAST]
    return _storable(f"{directory}/", f"{directory}0")  # "0" is the character after "/"


def keys_inside(symbol: Symbol) -> list[str]:
    if not symbol.key:
        return ["", _LAST]
    return [f"{symbol.key}.", f"{symbol.key}/"]  # "/" is the character after "."


def _storable(*texts: str) -> list[str]:
    """Escape lone surrogates, which SQLite refuses. No stored text has any, so these match nothing."""
    return [text.encode("utf-8", "backslashreplace").decode() for text in texts]


def ranked(sites: list[Site], home: str) -> list[Site]:
    """Order sites by confidence, then those outside tests first, then those near the definition's file."""
    distances: dict[str, tuple[int, int]] = {}
    for path in {site.path for site in sites}:
        shared = source.shared_folders(home, path)
        distances[path] = (-shared, path.count("/") - shared)

    def order(s: Site) -> tuple[object, ...]:
        return (
            -s.certain - s.is_trusted,
            s.is_test,
            bool(s.through),
            distances[s.path],
            s.path,
            s.line,
            s.relation,
        )

    return sorted(sites, key=order)
