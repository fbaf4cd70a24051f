"""Finds the uses and mentions of definitions that are gone, where no checker could prove a break.

A use is a site that had a certain or likely edge, in any language. A mention counts only for a compound name
that nothing else has. A member that may have overridden a dependency's is left alone.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.likelihood import EVIDENT, PROBABLE, alias_of
from ix_hooks.graph.query.mentions import Mention, mentions_of
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.verify.delta import words
from ix_hooks.graph.verify.findings import LEFTOVER, line_of
from ix_hooks.graph.warnings.choice import LINKED, NAMED, Suspicion
from ix_hooks.graph.warnings.losses import Losses
from ix_hooks.graph.warnings.relinking import CutOff, Relinking
from ix_hooks.graph.warnings.survey import Survey, is_code, is_compound

MAX_GONE = 200
_NAMESAKES = "SELECT DISTINCT path FROM symbols JOIN files ON id = file WHERE name = ? AND role != 'local'"
# Code that is prepared for the name to be absent.
_GUARD = r"hasattr|respond_to\?|(?:method|property|function)_exists|@ts-expect-error|\btypeof\b"


class Gone(NamedTuple):
    symbol: Symbol
    successor: str  # the name that it has now, if it was renamed


class Names:
    def __init__(self, survey: Survey, losses: Losses, relinking: Relinking) -> None:
        self._survey, self._relinking = survey, relinking
        gone = [each for path in losses.sources for each in self._gone_from(path, losses)]
        self._gone = {(each.symbol.path, each.symbol.key): each for each in gone[:MAX_GONE]}

    def _gone_from(self, path: str, losses: Losses) -> Iterator[Gone]:
        survey, delta = self._survey, losses.sources[path]
        if languages.is_declarative(path) or not survey.is_kept_by_hand(path):
            return
        if "declare module" in delta.before.text:  # which describes a dependency
            return
        lost = {word for key in delta.lost | delta.left for word in words(key)} | delta.names()
        old = [each for each in survey.definitions(path, delta.before.text) if each.name in lost]
        if not old:
            return
        new = survey.definitions(path, delta.after.text)
        kept = {each.qualified for each in new}
        for each in old:
            if each.qualified not in kept:
                # Its old lines now hold something else.
                symbol = Symbol(path, *each._replace(start=0, end=0), is_test(path))
                yield Gone(symbol, self._successor(path, each, new))

    def _successor(self, path: str, gone: Definition, new: list[Definition]) -> str:
        """Find the new definition whose line differs from the old one's only in the name."""
        before, now = self._survey.before(path), self._survey.text(path)
        known = {each.qualified for each in self._survey.definitions(path, before)}
        was, owner = line_of(before, gone.line), gone.qualified.removesuffix(gone.name)
        names = [
            each.name
            for each in new
            if each.qualified not in known and each.qualified == owner + each.name
            if line_of(now, each.line).replace(each.name, gone.name).split() == was.split()
        ]
        return names[0] if len(names) == 1 else ""

    def suspicions(self) -> Iterator[Suspicion]:
        if not self._gone:
            return
        names = {name for each in self._gone.values() for name in (each.symbol.name, alias_of(each.symbol))}
        names.discard("")
        users = self._survey.index.possible_users({path for path, _ in self._gone}, names)
        for site in self._relinking.cut_off(names, lambda reference: reference[0] in names, users):
            if (gone := self._gone.get(site.target)) and self._is_wanting(site, gone):
                yield self._suspicion(LINKED, site.path, site.line, gone)
        if database := self._survey.index.database:
            graph = EmbeddedGraph(self._survey.project, database)
            for gone in self._gone.values():
                yield from self._mentions(graph, gone)

    def _is_wanting(self, site: CutOff, gone: Gone) -> bool:
        symbol = gone.symbol
        if re.search(_GUARD, "\n".join(self._survey.text(site.path).split("\n")[: site.line][-2:])):
            return False
        language = languages.source_language(symbol.path) or ""
        if languages.source_language(site.path) != language:
            return True
        if "." not in symbol.key:  # the checker had all it needs, and saw a reason to be silent
            return not (site.was_certain and language in languages.VERIFIED)
        if (symbol.path, symbol.key.rpartition(".")[0]) in self._gone and symbol.role != "local":
            return False  # the sites that name its type say so
        return not self._may_be_inherited(gone)

    def _may_be_inherited(self, gone: Gone) -> bool:
        """Tell whether a member may have overridden one of a base class that the project does not have."""
        symbol = gone.symbol
        if gone.successor or "." not in symbol.key:
            return False
        if symbol.role == "local":  # a prop, which may now be among the rest
            return bool(re.search(r"\.\.\.\w+\s*\}", self._survey.text(symbol.path)))
        resolver = self._relinking.before.resolver(languages.source_language(symbol.path) or "")
        return bool(list(resolver.outside_bases(symbol.path, symbol.key.rpartition(".")[0])))

    def _mentions(self, graph: EmbeddedGraph, gone: Gone) -> Iterator[Suspicion]:
        """Take the mentions of a telling name. If something else has that name too, they may mean that."""
        symbol = gone.symbol
        if not is_compound(symbol.name.strip("_")) and not (gone.successor and "." in symbol.key):
            return
        if symbol.role == "local" or self._has_namesake(symbol) or self._may_be_inherited(gone):
            return
        least = PROBABLE if gone.successor or symbol.kind != "field" else EVIDENT
        for mention in mentions_of(graph, symbol):
            is_weighty = mention.weight >= least
            if (is_weighty or symbol.name.isupper()) and self._survey.is_kept_by_hand(mention.path):
                for line in self._lines_now(mention):
                    if mention.path.endswith(".md") or self._reads_environment(mention, line):
                        continue
                    if is_weighty or self._reads_setting(mention, line):
                        yield self._suspicion(NAMED, mention.path, line, gone)

    def _reads_setting(self, mention: Mention, line: int) -> bool:
        """Tell a read through a framework's object, which stands for a module of settings."""
        reading = rf"""(?i:settings|config)(?:\.|\[["']|(?:\.get)?\(["']?|, ["']){mention.word}\b"""
        return bool(re.search(reading, line_of(self._survey.text(mention.path), line)))

    def _reads_environment(self, mention: Mention, line: int) -> bool:
        """Tell an environment variable from the setting that was named after it."""
        reading = rf"""(?i:env\w*)(?:\.get)?[(\[]["']{mention.word}\b"""
        return bool(re.search(reading, line_of(self._survey.text(mention.path), line)))

    def _has_namesake(self, symbol: Symbol) -> bool:
        survey = self._survey
        stale = {*survey.changes, *survey.unmapped}
        if any(path not in stale and is_code(path) for (path,) in survey.rows(_NAMESAKES, symbol.name)):
            return True
        holders = [path for path in stale if is_code(path) and symbol.name in survey.text(path)]
        return any(
            each.name == symbol.name
            for path in holders
            for each in survey.definitions(path, survey.text(path))
        )

    def _lines_now(self, mention: Mention) -> list[int]:
        """Find a mention in its file as it is. The graph may hold the file as it was before the change."""
        survey, path = self._survey, mention.path
        lines = survey.text(path).split("\n")
        if mention.word in "".join(lines[mention.line - 1 : mention.line]):
            numbers = [mention.line]
        else:
            was = line_of(survey.before(path), mention.line)
            numbers = [number for number, line in enumerate(lines, 1) if line.strip() == was]
        whole = rf"(?<![^\W_]){re.escape(mention.word)}(?![^\W_]|_[^\W_])"
        return [number for number in numbers if re.search(whole, lines[number - 1])]

    def _suspicion(self, grounds: int, path: str, line: int, gone: Gone) -> Suspicion:
        problem = (
            f"this probably still means {gone.symbol.qualified}, which is no longer in {gone.symbol.path}"
        )
        advice = f"renamed to {gone.successor}" if gone.successor else ""
        return Suspicion(grounds, self._survey.finding(path, line, problem, LEFTOVER, advice))
