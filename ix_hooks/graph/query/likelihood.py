"""Weighs whether a mention of a word means a given definition or file.

Three signs count. The word is compound, and so seldom written by chance. It has a form in which such a
definition can be used. Its file also uses or names the class or the module around the definition.

One sign is enough; for a class, a file or a folder, the mentions of its members need two. An everyday word in
a string of unrelated code has none, and counts only for a definition with no known use. So does a site with a
likely edge to a namesake. A default export is also mentioned by its file's path, and a Java or PHP getter by
its property.
"""

from __future__ import annotations

import posixpath

from ix_hooks.graph import languages
from ix_hooks.graph.mentions import (
    DOTTED,
    INFERRED,
    KEY,
    MEMBER,
    MODULE,
    NAME,
    OUTSIDE,
    PATH,
    STRING,
    kinds,
    word_of,
)
from ix_hooks.graph.query.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph

# By the number of signs.
UNLIKELY, POSSIBLE, PROBABLE, EVIDENT = range(4)

# In more files than this, a plain word in a string is taken for data.
COMMON = 8

_FILE = "(SELECT id FROM files WHERE path = ?)"
# The files that stand for their folder.
_INDEXES = ("__init__", "index", "init", "mod")


class Neighbours:
    """Finds the files that have to do with a class or a module. Its members all ask, so each is kept."""

    def __init__(self, graph: EmbeddedGraph) -> None:
        self._ask = graph.database.execute
        self._naming: dict[str, dict[str, dict[str, str]]] = {}
        self._using: dict[tuple[str, str], set[str]] = {}
        self._common: dict[str, bool] = {}
        self._users: dict[Symbol, dict[str, bool]] = {}

    def forms(self, word: str, path: str) -> dict[str, str]:
        """Return the forms in which a file mentions a word, each with its lines."""
        return self._files_naming(word).get(path, {})

    def is_common_string(self, word: str) -> bool:
        """Tell whether so many files have a word as a string that it is the project's everyday data."""
        if word not in self._common:
            files = sum(STRING in forms for forms in self._files_naming(word).values())
            self._common[word] = files > COMMON
        return self._common[word]

    def _files_naming(self, word: str) -> dict[str, dict[str, str]]:
        if word not in self._naming:
            files = self._naming[word] = {}
            query = "SELECT path, form, lines FROM mentions JOIN files ON id = file WHERE name = ?"
            for file, form, lines in self._ask(query, (word,)):
                files.setdefault(file, {})[form] = lines
        return self._naming[word]

    def is_on(self, word: str, path: str, lines: set[int]) -> bool:
        """Tell whether a word is part of a dotted name or a path on one of some lines."""
        forms = self.forms(word, path)
        return not lines.isdisjoint(map(int, f"{forms.get(DOTTED, '')} {forms.get(PATH, '')}".split()))

    def using(self, path: str, key: str) -> set[str]:
        """Return the files that have an edge to a class or its members, or with no key, into its file."""
        if (path, key) not in self._using:
            query = f"""SELECT path FROM files WHERE id IN (
                SELECT file FROM edges WHERE target_file = {_FILE} AND target BETWEEN ? AND ?)"""
            last = f"{key}/" if key else "\U0010ffff"  # "/" is the character after "."
            self._using[path, key] = {path, *(user for (user,) in self._ask(query, (path, key, last)))}
        return self._using[path, key]

    def users(self, symbol: Symbol) -> dict[str, bool]:
        """Return the files that have an edge to a definition, each with whether it is a test."""
        if symbol not in self._users:
            query = f"""SELECT path, is_test FROM files WHERE id IN (
                SELECT file FROM edges WHERE target_file = {_FILE} AND target = ?)"""
            self._users[symbol] = dict(self._ask(query, (symbol.path, symbol.key)))
        return self._users[symbol]


class Subject:
    """A definition or a file, with the `word` by which it may be mentioned."""

    def __init__(self, symbol: Symbol, neighbours: Neighbours, alias: str = "") -> None:
        self.symbol = symbol
        self._neighbours = neighbours
        self._spec = languages.spec_of(symbol.path)
        parts = symbol.qualified.split(".")
        self._owner_key = symbol.key.rpartition(".")[0]
        if not symbol.key:
            parts = [_module_name(symbol.path)]
        elif symbol.role == "constructor" and len(parts) > 1:  # which is called by the name of its class
            parts.pop()
            self._owner_key = self._owner_key.rpartition(".")[0]
        self.word = alias or word_of(parts[-1])
        self._is_alias = bool(alias)
        self._is_member = len(parts) > 1 and (symbol.role != "local" or symbol.kind in ("method", "field"))
        self._owner = parts[-2] if self._is_member else _module_name(symbol.path)
        self._is_of_component = self._is_member and languages.is_component(symbol.path)
        self._is_compound = _is_compound(self.word)

    def weight(self, path: str, form: str, lines: set[int]) -> int:
        """Weigh the mentions that one file has in one form."""
        if not self.symbol.key:
            return self._weight_as_file(path, form, lines)
        if self._is_alias and languages.spec_of(path) is self._spec:
            return UNLIKELY
        if form in (MODULE, PATH) or (self.symbol.role == "local" and path != self.symbol.path):
            return UNLIKELY
        if self._is_of_component and not self._may_reach_component(path, form):
            return UNLIKELY
        if form == OUTSIDE:
            return self._weight_as_foreign(path)
        if form == INFERRED:
            is_candidate = self._is_member and languages.spec_of(path) is self._spec
            return self._weight_as_last_resort(path) if is_candidate else UNLIKELY
        if form == DOTTED and self._owner != self.word and self._neighbours.is_on(self._owner, path, lines):
            return EVIDENT
        runtime = languages.spec_of(path).runtime
        if runtime not in ("", self._spec.runtime):  # as a client reads a field of what a server sends
            return POSSIBLE if self._is_compound else UNLIKELY
        fits = self._fits(form, is_code=bool(runtime))
        if self._is_compound:
            return 1 + fits + self._is_related(path)
        if fits:
            return 1 + self._is_related(path)
        return self._weight_as_coincidence(path, form, is_code=bool(runtime))

    def _may_reach_component(self, path: str, form: str) -> bool:
        """Only code reaches a component's members, and only its own users what its script declares."""
        if path == self.symbol.path:
            return form != DOTTED  # as the key of a translation is
        if form in (STRING, DOTTED, KEY) or languages.spec_of(path) is not self._spec:
            return False
        return self.symbol.kind not in ("function", "variable") or self._is_related(path)

    def _fits(self, form: str, is_code: bool) -> bool:
        """Tell whether such a definition can be used in this form. In code, most strings are only data."""
        if form == KEY:
            return False
        if form in (STRING, DOTTED) and not self._is_compound:
            return form == STRING and not is_code and not self._neighbours.is_common_string(self.word)
        if not self._is_member:
            return form != MEMBER
        if form == NAME and is_code:
            return self._spec.has_implicit_receiver or self.symbol.kind == "field"  # as patterns name them
        return True

    def _weight_as_coincidence(self, path: str, form: str, is_code: bool) -> int:
        """Weigh an everyday word in an unlikely form. It needs a reason to be taken for more than chance."""
        if is_code and form in (MEMBER, NAME):
            return UNLIKELY
        is_data = is_code or form == KEY
        if self._is_related(path) and (self._is_member or not is_data) and self._is_listed(path, form):
            return PROBABLE
        if form == KEY:
            return UNLIKELY
        return self._weight_as_last_resort(path)

    def _weight_as_last_resort(self, path: str) -> int:
        """Count a weak sign only where the answer would otherwise be that nothing but tests uses it."""
        users = self._neighbours.users(self.symbol)
        if path in users or not all(users.values()):
            return UNLIKELY
        return POSSIBLE

    def _is_listed(self, path: str, form: str) -> bool:
        """Tell whether a string in a related file may list the member, as a form or a query does."""
        if self.symbol.kind == "field":
            return True
        return form != DOTTED and path != self.symbol.path

    def _weight_as_file(self, path: str, form: str, lines: set[int]) -> int:
        """Weigh what may be the last word of a path, or of a module's dotted name."""
        if form not in (PATH, DOTTED, STRING):
            return UNLIKELY
        folder = _module_name(posixpath.dirname(self.symbol.path).removesuffix(f"/{self.word}"))
        if self._neighbours.is_on(folder, path, lines):
            return EVIDENT
        if form == PATH and kinds.ending_of(path) in kinds.UNREAD:
            return PROBABLE
        return POSSIBLE if self._is_compound else UNLIKELY

    def _is_related(self, path: str) -> bool:
        """Tell whether a file uses or names the class or the module around the definition."""
        if path in self._neighbours.using(self.symbol.path, self._owner_key):
            return True
        if self._owner == self.word:
            return PATH in self._neighbours.forms(self._owner, path)
        # A template has only the name of a variable, as in `book.title`.
        return any(self._neighbours.forms(word, path) for word in (self._owner, self._owner.lower()))

    def _weight_as_foreign(self, path: str) -> int:
        """Weigh a name that the linker gave to a dependency. It may have been misled."""
        if self._was_taken_for_foreign(path):
            return EVIDENT
        if not self._is_compound or languages.spec_of(path) is not self._spec:
            return UNLIKELY
        if self._is_member and self._spec.inferrer and self._is_related(path):
            return POSSIBLE  # in untyped code, a declared type is only a remark
        if path == self.symbol.path and not self._spec.has_macros:  # it wraps the library's of its name
            return UNLIKELY
        return self._weight_as_last_resort(path)

    def _was_taken_for_foreign(self, path: str) -> bool:
        """Tell whether the linker missed the owner too, as behind an alias or in another language."""
        spec = languages.spec_of(path)
        if spec.runtime != self._spec.runtime or path == self.symbol.path:
            return False
        forms = self._neighbours.forms(self._owner, path)
        if spec is not self._spec:
            return bool(forms) or not self._is_member
        if self._owner == self.word:
            return MODULE in forms or PATH in forms
        return MODULE in forms or PATH in forms or OUTSIDE in forms


def alias_of(symbol: Symbol) -> str:
    """Give the other word by which templates may know a definition: a bean's property."""
    if symbol.kind != "method" or not symbol.path.endswith((".java", ".kt", ".php")):
        return ""
    for prefix in ("get", "set", "is"):
        rest = symbol.name.removeprefix(prefix)
        if rest != symbol.name and rest[:1].isupper():
            return rest[0].lower() + rest[1:]
    return ""


def _module_name(path: str) -> str:
    """Return the last word of the name by which a file or a folder is imported."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    if stem in _INDEXES and folder:
        return posixpath.basename(folder)
    return stem


def _is_compound(word: str) -> bool:
    inner = word.strip("_")
    if "_" in inner or "-" in inner:
        return True
    return not inner.isupper() and any(letter.isupper() for letter in inner[1:])
