"""A definition's numbered source at any size: its lines are ranked, and the best that fit are shown."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from ix_hooks.graph import languages
from ix_hooks.graph.explore.plan import Focus, encloses
from ix_hooks.graph.explore.words import Relevance
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.excerpts import numbered, runs_of
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol

GAP = "…"
# An outline has a constructor of up to so many lines in full.
SHORT_CONSTRUCTOR = 15
MAX_READ = 1000  # characters of a line
MAX_SIGNATURE, MAX_DECORATORS, MAX_COMMENT, LONG_COMMENT = 8, 3, 4, 7  # lines
MAX_MEMBERS, MAX_HITS = 3, 12
# The ranks of lines. One that shares words with the question has up to 1.
_ESSENTIAL, _MARKED, _OUTLINE, _REST = 9.0, 3.0, 0.3, 0.2
# What a line passes on to its neighbour, and what remains of the rank of a long comment's lines.
_DECAY, _COMMENTARY = 0.8, 0.25
_DATA = ("field", "variable")
_COMMENT = re.compile(r"\s*(?://|/\*|\*(?:\s|/|$)|#(?:\s|$)|-- )")


def size_of(lines: Iterable[str]) -> int:
    return sum(len(line) + 1 for line in lines)


class Excerpt:
    """`taken` are lines that another excerpt shows. A class of more than `whole` characters is outlined."""

    def __init__(
        self, graph: EmbeddedGraph, focus: Focus, relevance: Relevance, taken: set[int], whole: int
    ) -> None:
        self._graph, self._relevance = graph, relevance
        self.symbol, self.marks = focus.symbol, focus.marks
        source = graph.text(self.symbol.path).removesuffix("\n").split("\n")
        self.last = min(self.symbol.end, len(source))
        self.first = _with_comment(source, min(self.symbol.start, self.last))
        # These only decide what is shown. What is printed comes masked from `_rows`.
        self._lines = {number: source[number - 1][:MAX_READ] for number in range(self.first, self.last + 1)}
        self._taken = taken
        self._commentary = self._long_comments()
        members = self._members() if size_of(self._lines.values()) > whole else []
        self.is_outline = bool(members)
        if members:
            ranks = self._outline_ranks(members)
        elif self.marks and focus.reason != "words":
            ranks = {n: _REST / (1 + min(abs(n - mark) for mark in self.marks)) for n in self._lines}
        else:
            ranks = self._body_ranks(self.first, self.last)
        if focus.reason != "name":  # where a long comment is worth its place only for the question's words
            dull = {number for number in self._commentary if ranks.get(number, 0) <= _REST}
            ranks = {number: rank for number, rank in ranks.items() if number not in dull}
        for mark in self.marks & self._lines.keys():
            self._spread(ranks, mark, _MARKED, self.first, self.last)
            ranks[mark] = _ESSENTIAL + 1
        if self.symbol.key:
            ranks |= dict.fromkeys(self._signature(self.symbol), _ESSENTIAL)
            ranks[min(self.symbol.line, self.last)] = _ESSENTIAL + 2
        self._order = sorted(ranks.keys() - taken, key=lambda number: (-ranks[number], number))
        self._rows = dict(zip(self._lines, numbered(source, list(self._lines)), strict=True))

    def best(self, count: int) -> list[int]:
        """Take the best lines. A gap is closed where it would hide only one short line, or blank ones."""
        chosen = sorted(number for number in self._order[:count] if self._lines[number].strip())
        shown: list[int] = []
        for number in chosen:
            between = range(shown[-1] + 1, number) if shown else range(0)
            is_slight = len(between) < 3 and sum(len(self._lines[n].strip()) for n in between) < 12
            if is_slight and self._taken.isdisjoint(between):
                shown += between
            shown.append(number)
        return shown

    def within(self, room: int) -> list[int]:
        """Take the most lines that fit in so many characters."""
        counts = range(min(len(self._order), max(room, 0)) + 1)
        count = bisect_right(counts, room, key=lambda count: size_of(self.numbered(self.best(count)))) - 1
        return self.best(max(count, 0))

    def everything(self) -> list[int]:
        return self.best(len(self._order))

    def own_lines(self) -> set[int]:
        return self._lines.keys() - self._taken

    def omitted(self, shown: list[int]) -> int:
        """Count the lines of the definition, other than blank ones, that the answer does not have."""
        missing = self.own_lines().difference(shown)
        return sum(number >= self.symbol.start and bool(self._lines[number].strip()) for number in missing)

    def numbered(self, shown: list[int]) -> list[str]:
        lines: list[str] = []
        expected = self.symbol.start
        for number in shown:
            if number > expected:
                lines.append(GAP)
            lines.append(">" * (number in self.marks) + self._rows[number])
            expected = number + 1
        if shown and any(self._lines[number].strip() for number in range(expected, self.last + 1)):
            lines.append(GAP)
        return lines

    def _members(self) -> list[Symbol]:
        """List what an outline would have. The blocks of a template, or a script's few names, make none."""
        if self.symbol.kind not in CONTAINERS or not languages.is_program(self.symbol.path):
            return []
        inside = [s for s in self._graph.symbols_in(self.symbol.path) if encloses(self.symbol, s)]
        members = [s for s in inside if s.role != "local" and s.kind != "route" and s.end <= self.last]
        covered = {number for member in members for number in range(member.start, member.end + 1)}
        if not self.symbol.key and 3 * len(covered) < len(self._lines):
            return []
        return members

    def _signature(self, symbol: Symbol) -> range:
        """Give the lines from a definition's decorators to where its parameters close."""
        line = min(symbol.line, self.last)
        end, depth = line, 0
        for end in range(line, min(symbol.end, self.last, line + MAX_SIGNATURE - 1) + 1):
            depth += self._lines[end].count("(") - self._lines[end].count(")")
            if depth <= 0:
                break
        return range(symbol.start if line - symbol.start <= MAX_DECORATORS else line, end + 1)

    def _body_ranks(self, first: int, last: int) -> dict[int, float]:
        """Rank lines by their nearness to the question's words. Without any, the earlier ones come first."""
        numbers = range(first, last + 1)
        ranks = {number: _REST / (1 + (number - first) / 100) for number in numbers}
        hits = self._hits(numbers)
        best = max(hits.values(), default=0)
        for number in sorted(hits, key=lambda number: -hits[number])[:MAX_HITS]:
            self._spread(ranks, number, hits[number] / best, first, last)
        for number in self._commentary.intersection(numbers):
            ranks[number] *= _COMMENTARY
        return ranks

    def _hits(self, numbers: range) -> dict[int, float]:
        """Score the lines that have words of the question. A word that is on many lines tells little."""
        shared = {n: terms for n in numbers if (terms := self._relevance.shared(self._lines[n]))}
        spread = Counter(term for terms in shared.values() for term in terms)
        hits = {}
        for number, terms in shared.items():
            hits[number] = sum(self._relevance.weight(term) / spread[term] ** 0.5 for term in sorted(terms))
            if number in self._commentary:
                hits[number] *= _COMMENTARY
        return hits

    def _spread(self, ranks: dict[int, float], number: int, rank: float, first: int, last: int) -> None:
        """Give a line a rank, nearly as much to the heads of the blocks around it, and less to neighbours."""
        for near in range(max(first, number - 8), min(last, number + 8) + 1):
            ranks[near] = max(ranks.get(near, 0), rank * _DECAY ** abs(near - number))
        indent = _indent(self._lines[number])
        for above in range(number - 1, max(first, number - 200) - 1, -1):
            line = self._lines[above]
            if re.match(r"\s*[\w}<]", line) and _indent(line) < indent and above not in self._commentary:
                indent = _indent(line)
                ranks[above] = max(ranks.get(above, 0), rank * _DECAY)

    def _outline_ranks(self, members: list[Symbol]) -> dict[int, float]:
        """Rank each member's first line, and all the lines of the few members that matter."""
        ranks = {}
        if self.symbol.key:  # its comment, and how its body begins
            opening = range(self.first, min(members[0].start, self.symbol.line + MAX_COMMENT))
            ranks = dict.fromkeys(opening, _OUTLINE)
        for member in members:
            # If the outline itself is cut, what is nested, private or mere data goes first.
            lesser = member.key.count(".") + member.name.startswith("_") / 2 + (member.kind in _DATA) * 0.7
            ranks[member.line] = max(ranks.get(member.line, 0), _OUTLINE - lesser / 100)
        for place, member in enumerate(self._relevant(members)):
            floor = (1, 0.5, 0.1)[place]
            for number, rank in self._body_ranks(member.start, member.end).items():
                ranks[number] = rank if number in self._commentary else floor + rank
            ranks |= dict.fromkeys(self._signature(member), floor + 1)
        return ranks

    def _relevant(self, members: list[Symbol]) -> list[Symbol]:
        """List the members that best match the question, by name above all. Else a short constructor."""
        relevance, scores = self._relevance, {}
        own = relevance.shared(self.symbol.name)
        members = [member for member in members if member.kind not in CONTAINERS]
        for member in members:
            text = " ".join(self._lines[number] for number in range(member.start, member.end + 1))
            in_name = sum(map(relevance.weight, sorted(relevance.shared(member.name) - own)))
            in_body = sum(map(relevance.weight, sorted(relevance.shared(text) - own)))
            scores[member] = 2 * in_name + in_body / (1 + len(text) / 4000)
        best = max(scores.values(), default=0)
        if not best:
            constructors = [
                m for m in members if m.role == "constructor" and m.end - m.start < SHORT_CONSTRUCTOR
            ]
            return constructors[:1] if self.symbol.key else []
        ranked = sorted(members, key=lambda member: -scores[member])
        return [member for member in ranked[:MAX_MEMBERS] if scores[member] >= best / 2]

    def _long_comments(self) -> set[int]:
        """Find the lines of long docstrings and comments, apart from the first two and the last of each."""
        prose, is_inside = [], False
        for number, line in self._lines.items():
            quotes = line.count('"""') + line.count("'''")
            opens = not is_inside and quotes == 1 and line.lstrip(" \tru").startswith(('"""', "'''"))
            if is_inside or opens or _COMMENT.match(line):
                prose.append(number)
            is_inside = opens or (is_inside and not quotes)
        long = [(first, last) for first, last in runs_of(prose) if last - first >= LONG_COMMENT]
        return {number for first, last in long for number in range(first + 2, last)}


def _with_comment(source: list[str], start: int) -> int:
    """Give the first line of the comment above a definition, unless that is long."""
    first = start
    while first > 1 and _COMMENT.match(source[first - 2]):
        first -= 1
    return first if start - first <= MAX_COMMENT else start


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
