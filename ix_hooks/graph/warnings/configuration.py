"""Finds the code that still reads a key which is gone from its configuration file or its translation.

It reads JSON, YAML, TOML, INI, `.properties` and the English translation. A placeholder such as `${key}`
reads a key too. If a key was renamed, the other files that define it are reported. It is not gone while
another file defines it, and a tool's file such as `package.json` does not count.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.verify.base import is_watched
from ix_hooks.graph.verify.findings import LEFTOVER
from ix_hooks.graph.warnings.choice import ALIKE, NAMED, Suspicion
from ix_hooks.graph.warnings.keys import keys_of
from ix_hooks.graph.warnings.losses import KEYED_ENDINGS
from ix_hooks.graph.warnings.survey import Hit, Survey, is_code, is_compound

MAX_KEYS = 100
# Files whose keys are a tool's or only an example, and which the project's code does not read.
_OF_TOOLS = r"""(?x) (?:^|/) (?: \.(?!config/)[^/]* (?:/|$) | (?:package|composer|deno|biome|renovate)\.json$
    | [jt]sconfig | (?:pyproject|Cargo)\.toml$ | (?:setup\.cfg|tox\.ini)$ | (?:docker-)?compose[.-]
    | (?:openapi|swagger)[./] | pnpm- ) | -lock\. | \.(?:example|sample)\."""
_TRANSLATION = r"(?:^|/)(?:messages|_locales)[/._]"
# The language that the others are translated from, and which they fall back on.
_FIRST_LANGUAGE = r"(?:^|[/._-])en(?:[_-][A-Z]{2})?[/.]|(?:^|/)messages\.properties$"
_TRANSLATING = r"(?:(?:\bt[ce]?|translate|getMessage|\b_+)\(\s*|keypath=|\{\{ *t +)"


class _Key(NamedTuple):
    path: str
    dotted: str
    successor: str

    @property
    def name(self) -> str:
        return self.dotted.rpartition(".")[2]


def old_keys(survey: Survey) -> Iterator[Suspicion]:
    keys_in = cache(lambda path: keys_of(path, survey.text(path)) or {})
    gone = [key for path in survey.changes if _is_read(survey, path) for key in _gone_from(survey, path)]
    gone = gone[:MAX_KEYS]
    hits = list(survey.search(_needle(key) for key in gone))
    for key in gone:
        own = [hit for hit in hits if key.name in hit.text]
        others = [hit for hit in own if _is_like(hit.path, key.path) and key.dotted in keys_in(hit.path)]
        if others and not _is_translation(key.path):
            # The code still finds the key in another file. But a key that was renamed is so everywhere.
            if not key.successor or any(hit.path in survey.changes for hit in others):
                continue
            yield from (_suspicion(survey, ALIKE, hit, key) for hit in _definitions(others, key))
        is_read = re.compile(_reading(key)).search
        for hit in own:
            if is_read(hit.text) and (is_code(hit.path) or f"${{{key.dotted}" in hit.text):
                yield _suspicion(survey, NAMED, hit, key)


def _is_read(survey: Survey, path: str) -> bool:
    """Tell whether a changed file is one whose keys the project's code may read."""
    if not path.endswith(KEYED_ENDINGS) or re.search(_OF_TOOLS, path) or is_test(path):
        return False
    if _is_translation(path):
        return bool(re.search(_FIRST_LANGUAGE, path))
    return is_watched(path) and survey.is_kept_by_hand(path)


def _is_translation(path: str) -> bool:
    return kinds.is_data(path) or bool(re.search(_TRANSLATION, path))


def _is_like(path: str, other: str) -> bool:
    return path != other and path.endswith(KEYED_ENDINGS) and not is_code(path)


def _gone_from(survey: Survey, path: str) -> Iterator[_Key]:
    old, new = (keys_of(path, text) for text in (survey.before(path), survey.text(path)))
    if old is None or new is None:
        return
    elsewhere = _added_elsewhere(survey, path)
    added = {key: value for key, value in new.items() if key not in old}
    for dotted, value in old.items():
        # A name in capitals is an environment variable's.
        if dotted in new or dotted in elsewhere or dotted.rpartition(".")[2].isupper():
            continue
        parent, _, name = dotted.rpartition(".")
        alike = [key for key in added if added[key] == value and value]
        near = [key for key in alike if key.rpartition(".")[0] == parent or key.rpartition(".")[2] == name]
        # A translation's plural forms stand for their key.
        if not any(key.startswith((f"{dotted}_", f"{dotted}.")) and _is_translation(path) for key in added):
            yield _Key(path, dotted, near[0] if len(near) == 1 else "")


def _added_elsewhere(survey: Survey, path: str) -> set[str]:
    """Collect the keys of the new files of a kind, to one of which a key may have moved."""
    ending = posixpath.splitext(path)[1]
    new = [other for other, (before, _) in survey.changes.items() if not before and other.endswith(ending)]
    return {key for other in filter(is_watched, new) for key in keys_of(other, survey.text(other)) or ()}


def _needle(key: _Key) -> str:
    """Choose a text that every use of a key has. A short name alone is in too many files."""
    return key.name if len(key.name) > 2 else ""


def _reading(key: _Key) -> str:
    """Make the pattern of a use: the dotted key as a string, its last two parts, or a telling name."""
    *parents, name = map(re.escape, key.dotted.split("."))
    whole = r"\.".join((*parents, name))
    if _is_translation(key.path):
        whole = whole.removeprefix(r"en\.")  # as Rails has the language at the top
        if r"\." in whole:
            return rf"""(?:["'`:]|[#$]\{{){whole}["'`}}(]"""
        return rf"""{_TRANSLATING}["'`]{whole}["'`]|#\{{{whole}\}}"""
    forms = [rf"\$\{{{whole}[:}}]"]
    if parents:
        forms.append(rf"""["'`]{whole}["'`]""")
        forms.append(rf"""["':]{parents[-1]}["']?\]?(?:, *|\[|\)?\.get\()["':]{name}\b(?![.-])""")
    if is_compound(key.name):
        forms.append(rf"""(?:\[|\b(?i:get\w*|fetch|dig)\()["':]{name}["']?[\],)]""")
    settings = r"\b(?i:config|cfg|conf|settings|Values)"
    forms.append(rf"""{settings}\w*(?:\.{whole}\b|(?:\[|\.get\()["']{whole}["'])""")
    return "|".join(forms)


def _definitions(hits: list[Hit], key: _Key) -> list[Hit]:
    written = re.compile(rf"""\s*["']?(?:[\w.-]+\.)?{re.escape(key.name)}["']?\s*[:=]""")
    return [hit for hit in hits if written.match(hit.text) and not is_test(hit.path)]


def _suspicion(survey: Survey, grounds: int, hit: Hit, key: _Key) -> Suspicion:
    problem = f"this probably still means the key {key.dotted}, which is no longer in {key.path}"
    advice = f"renamed to {key.successor}" if key.successor else ""
    return Suspicion(grounds, survey.finding(hit.path, hit.line, problem, LEFTOVER, advice))
