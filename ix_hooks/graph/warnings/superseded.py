"""Finds what a change has left standing: the original of moved code, and what lost its last use.

It also finds a template's variable that no view gives any more. That is a `leftover`, though the hook gives
it with this module's other warnings.
"""

import re
from collections.abc import Iterator

from ix_hooks.graph.facts import Definition
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.verify.findings import LEFTOVER, SUPERSEDED
from ix_hooks.graph.warnings.choice import ALIKE, COPIED, NAMED, Suspicion
from ix_hooks.graph.warnings.code import overlap
from ix_hooks.graph.warnings.corpus import Corpus
from ix_hooks.graph.warnings.survey import is_compound, is_template

MAX_NAMES = 80
# A shorter definition, in tokens, is written twice by chance.
_MIN_COPY = 30
_COPY = 0.8
# More files than this have the name by convention.
_MAX_NAMESAKES = 4
_IN_TEMPLATE = r"(?:\{\{|\{%|<%|\$\{)[^{}%]{0,200}?\b"
# As a key, in a call that sets one, or as a keyword argument.
_SUPPLIED = r"""["']NAME["'](?::|\]\s*=[^=]|\s*=>)|(?:Set|ttribute|Object|put)\("NAME",|[(,]\s*NAME=[^=]"""


def originals(corpus: Corpus) -> Iterator[Suspicion]:
    """Find the definitions that the change has written again in another file."""
    for path in corpus.changed:
        now, before = corpus.now(path), corpus.before(path)
        # Parsing is what costs, so first: were enough lines written for a copy?
        old_rows = set(map(tuple, before.rows))
        written = {line: row for line, row in enumerate(now.rows, 1) if tuple(row) not in old_rows}
        if sum(map(len, written.values())) < _MIN_COPY // 2:
            continue
        added = [each for each in corpus.definitions(now) if each.line in written and each.kind != "field"]
        for definition in added[:MAX_NAMES]:
            # What several files have already is copied by custom.
            found = list(_originals_of(corpus, path, definition))
            if len(found) == 1 and all(each.name != definition.name for each in corpus.definitions(before)):
                yield from found


def _spellings(name: str) -> set[str]:
    return {name, name[0].swapcase() + name[1:]}  # to export a name, Go gives it a capital


def _namesakes(corpus: Corpus, path: str, name: str) -> set[str]:
    """Find the unchanged files of one language that have a name, unless they are many."""
    others = {other for spelt in _spellings(name) for other in corpus.may_hold([spelt], like=path) or ()}
    others -= corpus.survey.changes.keys()
    return others if len(others) <= _MAX_NAMESAKES else set()


def _originals_of(corpus: Corpus, path: str, copy: Definition) -> Iterator[Suspicion]:
    body = corpus.now(path).between_lines(copy.start, copy.end)
    if len(body) < _MIN_COPY:
        return
    for code in map(corpus.now, sorted(_namesakes(corpus, path, copy.name))):
        for each in corpus.definitions(code):
            if each.name not in _spellings(copy.name):
                continue
            if each.kind == "interface":  # which each of its users may declare for itself
                continue
            # A new class may well begin as a copy of its sibling.
            is_of_instance = each.kind == "method" and "static" not in code.rows[each.line - 1]
            if is_of_instance and each.qualified != copy.qualified:
                continue
            if overlap(set(body), set(code.between_lines(each.start, each.end))) >= _COPY:
                problem = f"{each.name} was copied to {path}:{copy.line}, so this one probably has to go"
                found = corpus.survey.finding(code.path, each.line, problem, SUPERSEDED, "or use it there")
                yield Suspicion(COPIED, found)


def abandoned(corpus: Corpus) -> Iterator[Suspicion]:
    """Judge the names that the change has taken out of its files, and that only one other file still has."""
    dropped: dict[str, list[str]] = {}
    for path in corpus.changed:
        for word in sorted(corpus.before(path).vocabulary - corpus.now(path).vocabulary):
            if word.isidentifier() and is_compound(word):
                dropped.setdefault(word, []).append(path)
    unused = {}
    for word in sorted(dropped, key=lambda word: -len(dropped[word]))[:MAX_NAMES]:
        holders = corpus.naming(word) or []
        if len(holders) != 1 or holders[0] in corpus.survey.changes:
            continue
        if suspicion := _unused(corpus, word, holders[0], dropped[word]):
            unused[word] = suspicion
        elif suspicion := _unsupplied(corpus, word, holders[0], dropped[word]):
            yield suspicion
    # A test or a configuration file that names it shows that it is still wanted.
    for path, _, text in corpus.survey.search(unused):
        for word in set(re.findall(r"\w+", text)) & unused.keys():
            if path != unused[word].finding.path:
                del unused[word]
    yield from unused.values()


def _unused(corpus: Corpus, word: str, home: str, users: list[str]) -> Suspicion | None:
    code = corpus.now(home)
    lines = {code.line_at(position) for position in code.find((word,))}
    defined = {each.line for each in corpus.definitions(code) if each.name == word}
    if lines != defined:
        return None
    is_method = any(each.kind == "method" for each in corpus.definitions(code) if each.name == word)
    if is_method and spec_of(home).has_implicit_interfaces and word[0].isupper():
        return None  # a library may call it
    if any(each.name == word for user in users for each in corpus.definitions(corpus.before(user))):
        return None
    problem = f"{word} is probably unused now: its last use, in {users[0]}, was removed"
    return Suspicion(ALIKE, corpus.survey.finding(home, min(lines), problem, SUPERSEDED))


def _unsupplied(corpus: Corpus, word: str, path: str, users: list[str]) -> Suspicion | None:
    """Judge a word of a template that a program had as a key or a keyword, as a view has its variables."""
    code = corpus.now(path)
    use = re.search(_IN_TEMPLATE + word + r"\b", code.text) if is_template(path) else None
    key = _SUPPLIED.replace("NAME", word)
    views = [user for user in users if not is_template(user) and re.search(key, corpus.survey.before(user))]
    if not use or not views:
        return None
    problem = f"{word} is probably undefined here: {views[0]} no longer gives it to a template"
    line = code.text.count("\n", 0, use.end()) + 1
    return Suspicion(NAMED, corpus.survey.finding(path, line, problem, LEFTOVER))
