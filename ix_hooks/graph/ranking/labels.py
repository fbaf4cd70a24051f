"""Finds the templates and components that show a quoted text, themselves or through a translation's key."""

import re

from ix_hooks.core import disk
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.ranking.paths import is_catalogue, is_view
from ix_hooks.graph.ranking.terms import terms_of
from ix_hooks.graph.ranking.words import Words

MAX_LABELS, MAX_CATALOGUES, MAX_KEYS, MAX_READS = 4, 4, 3, 25
# A text that more files show, such as "Save", points nowhere.
MAX_FILES = 3
_QUOTED = r"""(?<!\w)["'`“„«]([^\W\d_][^"'`“”»\n_=(){}/]{3,80})["'`”“»](?!\w)"""
# In JSON, YAML, properties, PHP or JavaScript. Of a nested key, this is the last part.
_KEY = r"""\s*["']?([^"':=\n]{3,80}?)["']?\s*(?:=>|[:=])"""
# `instr` goes first because it is several times as fast as the pattern.
_ENGLISH = """SELECT path FROM files
    WHERE instr(path, 'messages.properties')
    OR ((instr(path, '/en') OR instr(path, '_en') OR instr(path, '.en')) AND path GLOB '*[/._]en[/._-]*')"""


def showing(graph: EmbeddedGraph, words: Words, text: str) -> list[set[str]]:
    """List, for each quoted text that the project shows, the files that do so."""
    if not any(mark in text for mark in "\"'`“„«"):
        return []
    quoted = dict.fromkeys(label.strip(" .:") for label in re.findall(_QUOTED, text))
    labels = [label for label in quoted if label[0].isupper() and (" " in label or label.istitle())]
    if not labels:
        return []
    search = _Search(graph, words)
    found = (search.shown(label) or search.translated(label) for label in labels[:MAX_LABELS])
    return [files for files in found if 0 < len(files) <= MAX_FILES]


class _Search:
    def __init__(self, graph: EmbeddedGraph, words: Words) -> None:
        self._graph, self._words = graph, words
        self._texts: dict[str, str] = {}
        paths = (path for (path,) in graph.database.execute(_ENGLISH))
        self._catalogues = sorted(sorted(filter(is_catalogue, paths)), key=len)[:MAX_CATALOGUES]

    def shown(self, label: str) -> set[str]:
        return self._with(
            list(filter(is_view, self._holding(label))), label, before=">\"'`}", after="<\"'`{.:"
        )

    def translated(self, label: str) -> set[str]:
        keys = []
        for path in self._catalogues:
            for line in self._text(path).split("\n"):
                if (
                    label in line
                    and line.rstrip("\"',.: \r").endswith(label)
                    and (found := re.match(_KEY, line))
                ):
                    keys.append(found[1])
        files: set[str] = set()
        for key in list(dict.fromkeys(keys))[:MAX_KEYS]:
            users = [path for path in self._holding(key) if not is_catalogue(path)]
            files |= self._with(users, key, before="\"'`.{", after="\"'`)}")
        return files

    def _holding(self, text: str) -> list[str]:
        """List the files that have all of a text's terms."""
        query = "SELECT file FROM postings WHERE term = ?"
        holders = [
            {file for (file,) in self._graph.database.execute(query, (t,))} for t in set(terms_of(text))
        ]
        if not holders:
            return []
        return sorted(self._words.paths[file] for file in set.intersection(*holders))

    def _with(self, paths: list[str], sought: str, before: str, after: str) -> set[str]:
        """Find a text where it stands whole: between two of some characters, or at the ends of a line."""
        if len(paths) > MAX_READS:
            return set()
        files: set[str] = set()
        for path in paths:
            for line in self._text(path).split("\n"):
                head, found, tail = line.partition(sought)
                if found and head.rstrip()[-1:] in before and tail.lstrip()[:1] in after:
                    files.add(path)
        return files

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = disk.text_of(self._graph.project.root, path)
        return self._texts[path]
