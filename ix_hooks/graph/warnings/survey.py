"""A change, and the means to search the project around it.

The graph may be from before the change or after it. It only says which files to read, and they are then read
as they are now.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from ix_hooks.core import disk, git
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition
from ix_hooks.graph.generated.signs import looks_generated
from ix_hooks.graph.index.source import is_minified
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.ranking.paths import is_vendored
from ix_hooks.graph.verify import left_out
from ix_hooks.graph.verify.base import Changes, decoded, is_own, is_watched
from ix_hooks.graph.verify.findings import Finding, line_of
from ix_hooks.graph.verify.index import Index

# The files that show which environment variables there are, and are meant to hold no secret.
_ENV_EXAMPLE = r"(?:^|[/.])env(?:\.\w+)?\.(?:example|sample|template|dist)$|(?:example|sample)\.env$"
# What is never searched: real `.env` files, which are not even opened, and bulky data.
_NOT_SEARCHED = ("*.env", "*.env.*", "*.envrc", "*.po", "*.lock", "*-lock.*", "*.svg", "*.map", "*.min.*")
_EXAMPLES = ("*env*.example", "*env*.sample", "*env*.template", "*env*.dist", "*example.env", "*sample.env")
# A record of the past, which is right to keep an old name.
_HISTORY = r"(?i)(?:^|/)(?:migrations?|migrate|changelogs?|alembic/versions)/"
_COMMENTS = ("#", "//", "/*", "* ", "<!--", "{#", "-- ", ";")
_MAX_FILES = 200
_SYMBOLS = """SELECT key, name, qualified, kind, line, start, stop, role
    FROM symbols JOIN files ON id = file WHERE path = ? AND checksum = ?"""


class Hit(NamedTuple):
    path: str
    line: int
    text: str


class Survey:
    """`unmapped` names the files, besides the changed ones, that the graph has not seen as they are."""

    def __init__(self, project: Project, index: Index, changes: Changes, unmapped: Collection[str]) -> None:
        self.project, self.index, self.changes, self.unmapped = project, index, changes, unmapped
        self.text = cache(self._text)
        self.before = cache(self._before)
        self.definitions = cache(self._definitions)
        self.is_kept_by_hand = cache(self._is_kept_by_hand)

    def _text(self, path: str) -> str:
        if path in self.changes:
            return decoded(self.changes[path][1], path)
        return disk.text_of(self.project.root, path)

    def _before(self, path: str) -> str:
        if path in self.changes:
            return decoded(self.changes[path][0], path)
        return self.text(path)

    def rows(self, query: str, *values: object) -> list[Any]:
        """Ask the graph, which has no rows if it is absent."""
        if not self.index.database:
            return []
        return self.index.database.execute(query, values).fetchall()

    def _definitions(self, path: str, text: str) -> list[Definition]:
        """List what a text defines outside functions. It is parsed only if the graph holds another."""
        if not text or not languages.is_program(path):
            return []
        found = [Definition(*row) for row in self.rows(_SYMBOLS, path, disk.checksum(text.encode()))]
        try:
            found = found or list(self.index.parse(path, text).definitions)
        except (disk.Unreadable, ValueError):
            return []
        outer = [each for each in found if _is_outer(each) and each.kind not in ("route", "file")]
        return sorted(outer, key=lambda each: (each.start, -each.end, each.key))

    @cached_property
    def _generated(self) -> set[str]:
        return {path for (path,) in self.rows("SELECT path FROM files WHERE is_generated")}

    def _is_kept_by_hand(self, path: str) -> bool:
        """Tell whether a file is one in which somebody would make an edit."""
        if is_vendored(path) or not is_own(path) or path in self._generated or re.search(_HISTORY, path):
            return False
        text = self.text(path) or self.before(path)
        return not is_minified(path, text) and not looks_generated(path, text)

    def finding(self, path: str, line: int, problem: str, kind: str, advice: str = "") -> Finding:
        """Make a warning. Only source is quoted, since a line of configuration may hold a secret."""
        source = ""
        if is_code(path):
            source = line_of(self.text(path), line)
        return Finding(path, line, problem, source, kind, advice)

    def search(self, needles: Iterable[str]) -> Iterator[Hit]:
        """Find the lines of source, templates and configuration that hold any of some texts."""
        wanted = sorted({needle for needle in needles if needle and needle.isprintable()})
        paths = self._grep(wanted, [f":!{pattern}" for pattern in _NOT_SEARCHED])
        yield from self._lines([path for path in paths if is_watched(path)], wanted)

    def search_env_examples(self, needles: Iterable[str]) -> Iterator[Hit]:
        wanted = sorted(needles)
        yield from self._lines(list(filter(is_env_example, self._grep(wanted, _EXAMPLES))), wanted)

    def _grep(self, needles: list[str], pathspecs: Iterable[str]) -> list[str]:
        if not needles:
            return []
        feed = "\n".join(needles).encode()
        return git.grep_files(self.project.root, "-I", "-f", "-", "--", *pathspecs, feed=feed)

    def _lines(self, paths: list[str], needles: list[str]) -> Iterator[Hit]:
        unwanted = left_out.by_user(self.project.root, paths)
        # Translations repeat each key dozens of times, and must not crowd out the code.
        for path in sorted(set(paths) - unwanted, key=lambda path: (kinds.is_data(path), path))[:_MAX_FILES]:
            if not self.is_kept_by_hand(path):
                continue
            for number, line in enumerate(self.text(path).split("\n"), 1):
                if any(needle in line for needle in needles) and not line.lstrip().startswith(_COMMENTS):
                    yield Hit(path, number, line[:1000])


def _is_outer(definition: Definition) -> bool:
    """Count the props that a component takes apart in its parameters, which its users name."""
    is_prop = definition.kind == "field" and definition.key.count(".") == 1 and definition.key[0].isupper()
    return definition.role != "local" or is_prop


def is_env_example(path: str) -> bool:
    return bool(re.search(_ENV_EXAMPLE, path))


def is_template(path: str) -> bool:
    if language := languages.language_of(path):
        return language in ("html", "erb")
    return kinds.kind_of(path) == kinds.TEMPLATE


def is_code(path: str) -> bool:
    """Tell programs and templates from configuration, and from the scripts that set things up as it does."""
    if languages.is_declarative(path) or languages.source_language(path) == "bash":
        return is_template(path)
    return languages.is_program(path) or is_template(path)


def is_compound(word: str) -> bool:
    """Tell whether a word is made of several, and so is seldom written by chance."""
    return bool(re.search(r"[a-z\d][A-Z]|[^\W_][_-][^\W\d_]", word))
