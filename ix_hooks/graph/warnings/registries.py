"""Finds the file that names all the others of a folder, and not a new one there, which nothing uses yet.

So it is with plug-ins, commands and components, each of which has to be imported or listed in one place.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ix_hooks.graph.languages.conventions import conventions_for
from ix_hooks.graph.verify.findings import SAME_EDIT
from ix_hooks.graph.warnings.choice import REPEATED, Suspicion
from ix_hooks.graph.warnings.corpus import Corpus

MAX_NEW_FILES = 20
_MIN_SIBLINGS, _MAX_SIBLINGS = 3, 12
# The share of the siblings that a registry names.
_NEARLY_ALL = 0.75
_INDEXES = ("__init__", "index", "mod")
_BELOW = "SELECT path FROM files WHERE path > ? AND path < ? AND NOT is_test"


def unregistered(corpus: Corpus) -> Iterator[Suspicion]:
    survey = corpus.survey
    new = [path for path in corpus.changed if not survey.changes[path][0] and _stem(path) not in _INDEXES]
    for path in new[:MAX_NEW_FILES]:
        if conventions_for(path).IMPORTS_PACKAGES or _naming(corpus, path) != []:
            continue
        found = {sibling: _naming(corpus, sibling) for sibling in _siblings(corpus, path)}
        namers = {sibling: paths for sibling, paths in found.items() if paths is not None}
        counts = Counter(namer for paths in namers.values() for namer in paths)
        for registry, count in counts.most_common(1):
            if count >= max(_MIN_SIBLINGS, _NEARLY_ALL * len(namers)):
                named = [sibling for sibling in namers if registry in namers[sibling]]
                yield _suspicion(corpus, registry, path, named[0])


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _siblings(corpus: Corpus, path: str) -> list[str]:
    """List some of the older files of the same kind in a folder."""
    survey, folder, ending = corpus.survey, posixpath.dirname(path), posixpath.splitext(path)[1]
    stored = [other for (other,) in survey.rows(_BELOW, f"{folder}/", f"{folder}0")]  # "0" follows "/"
    beside = [other for other in {*stored, *survey.unmapped} if posixpath.dirname(other) == folder]
    older = [other for other in beside if other not in survey.changes and other.endswith(ending)]
    return sorted(other for other in older if _stem(other) not in _INDEXES)[:_MAX_SIBLINGS]


def _name_in(corpus: Corpus, user: str, path: str) -> re.Match[str] | None:
    return re.search(rf"(?<![\w-]){re.escape(_stem(path))}(?![\w-])", corpus.survey.text(user))


def _naming(corpus: Corpus, path: str) -> list[str] | None:
    """List the other files that have a file's name, or give None if they are too many."""
    if (holders := corpus.may_hold(re.findall(r"\w+", _stem(path)))) is None:
        return None
    return [user for user in holders if user != path and _name_in(corpus, user, path)]


def _suspicion(corpus: Corpus, registry: str, path: str, sibling: str) -> Suspicion:
    named = _name_in(corpus, registry, sibling)
    assert named
    line = named.string.count("\n", 0, named.start()) + 1
    problem = f"{path} probably has to be added here: nothing names it, and this file names its siblings"
    return Suspicion(REPEATED, corpus.survey.finding(registry, line, problem, SAME_EDIT))
