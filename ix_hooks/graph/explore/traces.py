"""The definitions of a stack trace's frames. The trace may come from another version of the code."""

from typing import NamedTuple

from ix_hooks.graph.explore.plan import Focus, Plan, title_of
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking.frames import Place, places_in
from ix_hooks.graph.ranking.mentions import Mentions

MAX_FRAMES = 6
# Of a longer text, so many lines at each end are read.
MAX_LINES = 300
# With more words than this in sentences, a text is a report that quotes a trace.
MAX_PROSE = 40


class Frame(NamedTuple):
    symbol: Symbol
    given: int  # the line in the trace
    line: int  # where that line is now; 0 if it cannot be told


def frames_in(graph: EmbeddedGraph, text: str) -> list[Frame]:
    """List the frames that are in the project, the innermost first."""
    lines = text.split("\n")
    del lines[MAX_LINES:-MAX_LINES]
    mentions = Mentions(graph, [])
    found = []
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        for place in places_in(line[:1000], number):
            if place.depth is not None and (file := mentions.file(place.path)):
                # Python quotes each frame's line below it.
                quoted = following.strip() if 'File "' in line and 'File "' not in following else ""
                found.append((place.depth, _frame(graph, place, file, quoted)))
    found.sort(key=lambda pair: pair[0])
    return list(dict.fromkeys(frame for _, frame in found))


def _frame(graph: EmbeddedGraph, place: Place, file: Symbol, quoted: str) -> Frame:
    """Find a frame's place. The function's name and the quoted line both beat the line's number."""
    named = [s for s in graph.symbols_in(file.path) if s.name == place.function and s.kind != "field"]
    spans = [range(symbol.start, symbol.end + 1) for symbol in named or [file]]
    line = place.line
    if quoted and (same := [n for span in spans for n in span if graph.snippet(file.path, n) == quoted]):
        line = min(same, key=lambda number: abs(number - place.line))
    symbol = min(named, key=lambda s: max(s.start - line, line - s.end, 0), default=None)
    symbol = symbol or around(graph, file.path, line) or file
    return Frame(symbol, place.line, line if symbol.start <= line <= symbol.end else 0)


def around(graph: EmbeddedGraph, path: str, line: int) -> Symbol | None:
    """Find the innermost definition around a line, or else its file. Fields and locals do not count."""
    inside = [s for s in graph.symbols_in(path) if s.start <= line <= s.end]
    inside = [s for s in inside if s.kind != "field" and s.role != "local"]
    return min(inside, key=lambda symbol: symbol.end - symbol.start, default=graph.symbol(path))


def is_only_a_trace(text: str) -> bool:
    sentences = [line.split() for line in text.split("\n") if not line[:1].isspace()]
    counts = [sum(map(str.isalpha, sentence)) for sentence in sentences]
    return sum(count for count in counts if count > 4) <= MAX_PROSE


def plan_for(frames: list[Frame], text: str) -> Plan:
    plan = Plan("trace", words=text[-2000:])
    chain = " ← ".join(title_of(frame.symbol) for frame in frames[: 2 * MAX_FRAMES])
    plan.notes.append(f"The project's frames, innermost first, with > at each one's line: {chain}")
    for frame in sorted(frames, key=lambda frame: frame.symbol.is_test or frame.symbol.is_generated):
        if len(plan.foci) < MAX_FRAMES:
            add_frame(plan, frame, 0.4 if plan.foci else 1)
        else:
            plan.others.append(frame.symbol)
    return plan


def add_frame(plan: Plan, frame: Frame, weight: float) -> None:
    plan.add(Focus(frame.symbol, "frame", weight, {frame.line} - {0}))
    if frame.given and frame.line != frame.given and plan.kind == "trace":
        now = f"is now line {frame.line}" if frame.line else "is no longer in it, so no line is marked"
        plan.notes.append(f"{title_of(frame.symbol)} has moved: the trace's line {frame.given} {now}.")
