"""Shares a budget of characters among an answer's parts, and writes its lines."""

from ix_hooks.core.redact import redact
from ix_hooks.core.text import operand, printable, shell_line, shorten
from ix_hooks.graph.explore.excerpts import GAP, Excerpt, size_of
from ix_hooks.graph.explore.paths import Call, place_among
from ix_hooks.graph.explore.plan import Focus, Plan, encloses, title_of
from ix_hooks.graph.explore.relations import MAX_ROWS, Relations, mention, short_path
from ix_hooks.graph.explore.words import Relevance
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol

# Less of a definition than so many lines is not worth its heading.
LEAST_LINES = 7
FEW_ROWS, MAX_OTHERS = 3, 5
# The shares of the budget: for notes and paths, for what was left out, and for all the relations.
NOTES, FOOTER, RELATIONS = 0.25, 0.08, 0.2
# A class that takes more of the budget than this is outlined.
WHOLE_CLASS = 0.4
# The footer needs so many characters, but never gets more than a quarter of a small budget.
LEAST_FOOTER = 220
# A definition is not cut to its share if it is at most so much longer.
LEEWAY = 1.3


class Section:
    """One definition in the answer: a heading, the `shown` lines, and so many `rows` of each relation."""

    def __init__(self, graph: EmbeddedGraph, focus: Focus, excerpt: Excerpt) -> None:
        self.focus, self.symbol, self.excerpt = focus, focus.symbol, excerpt
        self.relations = Relations(graph, focus.symbol, is_main=focus.weight >= 1)
        self.shown: list[int] = []
        self.rows = 0

    def source(self) -> list[str]:
        return self.excerpt.numbered(self.shown)

    def related(self) -> list[str]:
        return list(map(printable, self.relations.lines(self.rows))) if self.rows else []

    def lines(self) -> list[str]:
        return [_heading(self.excerpt), *self.source(), *self.related()]

    def is_cut(self) -> bool:
        return self.excerpt.omitted(self.shown) > 0


class Layout:
    """`lines` never have more than `room` characters, line ends included."""

    def __init__(self, graph: EmbeddedGraph, plan: Plan, paths: list[list[Call]], room: int) -> None:
        self._graph, self._plan, self._room = graph, plan, room
        notes = [printable(line) for line in (*map(redact, plan.notes), *map(self._path_line, paths))]
        head = _clipped(notes, int(room * NOTES) if plan.foci else room)
        space = room - size_of(head) - min(max(int(room * FOOTER), LEAST_FOOTER), room // 4)
        self.sections = self._admitted(space)
        self._add_relations(min(int(room * RELATIONS), space - self._used()))
        self._add_source(space - self._used())
        self._add_relations(space - self._used())
        shown = {section.focus.place for section in self.sections}
        unshown = [focus.symbol for focus in plan.foci] + plan.others
        self.left_out = list({(s.path, s.key): s for s in unshown if (s.path, s.key) not in shown}.values())
        self._put_in_order(paths)
        lines = head + [line for section in self.sections for line in section.lines()]
        self.lines = lines + self._footer(room - size_of(lines))
        dropped = len(self.sections) < len(plan.foci) or head != notes
        self.is_truncated = dropped or any(section.is_cut() for section in self.sections)

    def _used(self) -> int:
        return sum(size_of(section.lines()) for section in self.sections)

    def _admitted(self, space: int) -> list[Section]:
        """Take the definitions in order while a useful part of each fits. The first has to do with less."""
        relevance = Relevance(self._graph, self._plan.words)
        foci = self._plan.foci
        sections: list[Section] = []
        for focus in foci:
            taken = _lines_inside(focus, foci)
            for earlier in sections:  # which may share a line or a comment with it
                if earlier.symbol.path == focus.symbol.path:
                    taken |= earlier.excerpt.own_lines()
            whole = int(self._room * WHOLE_CLASS * focus.weight)
            excerpt = Excerpt(self._graph, focus, relevance, taken, whole)
            heading = size_of([_heading(excerpt)])
            shown = excerpt.best(LEAST_LINES)
            if not sections and heading + size_of(excerpt.numbered(shown)) > space:
                shown = excerpt.within(space - heading)
            size = heading + size_of(excerpt.numbered(shown))
            # What only matches words must leave the better matches room to be read.
            reserve = self._room // 3 if focus.reason == "words" and len(sections) > 2 else 0
            if size + reserve > space:
                break
            if shown or not sections:
                sections.append(Section(self._graph, focus, excerpt))
                sections[-1].shown = shown
                space -= size
        return sections

    def _add_relations(self, space: int) -> None:
        """Give the main subjects a few rows each, and then more to those that were asked for."""
        asked = [s for s in self.sections if s.focus.reason in ("name", "route")]
        # A member that is named beside its class is what the question is about.
        members = [section.symbol for section in asked]
        asked = [s for s in asked if not any(encloses(s.symbol, member) for member in members)]
        main = asked or [s for s in self.sections if s.focus.weight >= 0.6 and not self._plan.is_weak][:2]
        for rows, sections in (
            (1, main),
            (FEW_ROWS, main),
            (MAX_ROWS, [section for section in asked if section.focus.weight >= 1]),
        ):
            for section in sections:
                before, size = section.rows, size_of(section.related())
                section.rows = max(rows, before)
                growth = size_of(section.related()) - size
                if growth > space:
                    section.rows = before
                else:
                    space -= growth

    def _add_source(self, space: int) -> None:
        """Share the rest by weight. What a short definition does not need goes to the longer ones."""
        needs = {section: self._need(section) for section in self.sections}
        waiting = sorted(self.sections, key=lambda section: needs[section] / section.focus.weight)
        for place, section in enumerate(waiting):
            share = int(space * section.focus.weight / sum(each.focus.weight for each in waiting[place:]))
            size = size_of(section.source())
            shown = section.excerpt.within(size + min(share, needs[section]))
            growth = size_of(section.excerpt.numbered(shown)) - size
            if len(shown) > len(section.shown) and growth <= space:
                section.shown = shown
                space -= growth

    def _need(self, section: Section) -> int:
        """Count the characters that a section could still use."""
        wanted = size_of(section.excerpt.numbered(section.excerpt.everything()))
        if section.focus.reason not in ("name", "route"):
            most = int(self._room * self._plan.share * section.focus.weight)
            if wanted > most * LEEWAY:
                wanted = most
        return max(0, wanted - size_of(section.source()))

    def _put_in_order(self, paths: list[list[Call]]) -> None:
        """Keep a file's matches together, and let named definitions follow their call path."""
        if self._plan.kind == "words":
            files = [section.symbol.path for section in self.sections]
            self.sections.sort(key=lambda section: files.index(section.symbol.path))
        elif paths:
            ends = [end for path in paths for call in path for end in (call.caller, call.callee)]
            self.sections.sort(key=lambda section: place_among(section.symbol, ends))

    def _path_line(self, path: list[Call]) -> str:
        line = f"Call path: {title_of(path[0].caller)}"
        for call in path:
            labels = [f"at {call.site.path.rpartition('/')[2]}:{call.site.line}"]
            if call.site.relation == "value":
                labels.append("as a value")
            if call.site.through:
                labels.append(f"through {call.site.through}")
            if not call.site.certain:
                labels.append("likely")
            line += f" → {title_of(call.callee)} ({', '.join(labels)})"
        return line

    def _footer(self, space: int) -> list[str]:
        """Say what was left out and which command shows it, as fully as there is room for."""
        rest = self._rest_lines()
        tries = [(others, rest) for others in range(min(len(self.left_out), MAX_OTHERS), 0, -1)]
        for others, kept in (*tries, (1, rest[:1]), (0, rest[:1]), (0, [])):
            lines = list(map(printable, (*self._others_line(others), *kept)))
            if size_of(lines) <= space and (lines or not rest):
                return lines
        if not self.sections and self.left_out:
            return _clipped([printable(f"{self._target(self.left_out[0])} is over budget.")], space)
        return _clipped(["Cut; raise the budget."], space)

    def _others_line(self, count: int) -> list[str]:
        if not self.left_out:
            return []
        listed = [mention(self._graph, symbol) for symbol in self.left_out[:count]]
        if count < len(self.left_out):
            listed.append(f"{len(self.left_out) - count} more")
        command = _command("explore", self._target(self.left_out[0]))
        return [f"Left out: {'; '.join(listed)}. To see one: {command}"]

    def _rest_lines(self) -> list[str]:
        parts = []
        if cut := next((section for section in self.sections if section.is_cut()), None):
            span = f"{short_path(self._graph, cut.symbol.path)}:{cut.symbol.start}-{cut.excerpt.last}"
            parts.append(f"Lines are cut at {GAP}; to see a range: {_command('read', span)}")
        for section in self.sections:
            if section.rows and section.relations.is_cut(section.rows):
                which = "callers" if section.relations.caller_count > section.rows else "callees"
                parts.append(f"All {which}: {_command(which, self._target(section.symbol))}")
                break
        return parts

    def _target(self, symbol: Symbol) -> str:
        path = short_path(self._graph, symbol.path)
        return f"{path}:{symbol.line}" if symbol.key else path


def _lines_inside(focus: Focus, foci: list[Focus]) -> set[int]:
    """Give the lines that belong to other definitions of the answer, so that none is shown twice."""
    taken: set[int] = set()
    for other in foci:
        is_twin = encloses(other.symbol, focus.symbol) and foci.index(other) > foci.index(focus)
        if encloses(focus.symbol, other.symbol) and not is_twin:
            taken.update(range(other.symbol.start, other.symbol.end + 1))
    return taken


def _heading(excerpt: Excerpt) -> str:
    symbol = excerpt.symbol
    heading = f"## {symbol.path}:{symbol.start}-{excerpt.last}"
    if symbol.key:
        heading += f" {shorten(title_of(symbol), 120)}"
    labels = {"outline": excerpt.is_outline, "generated": symbol.is_generated, "test": symbol.is_test}
    if true := [label for label, holds in labels.items() if holds]:
        heading += f" ({', '.join(true)})"
    return printable(heading)


def _command(name: str, target: str) -> str:
    return f"`{shell_line('ix-hooks', name, *operand(target))}`"


def _clipped(lines: list[str], room: int) -> list[str]:
    """Keep the lines that fit, and the beginning of the first that does not."""
    kept = []
    for line in lines:
        if room < 2:
            break
        kept.append(shorten(line, room - 1))
        room -= len(kept[-1]) + 1
    return kept
