"""The definitions of a stack trace's frames. The trace may come from another version of the code."""

import re
from typing import NamedTuple

from ix_hooks.graph.explore.plan import Focus, Plan, title_of
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking.frames import places_in
from ix_hooks.graph.ranking.mentions import Mentions

MAX_FRAMES = 6
# Of a longer text, so many lines at each end are read.
MAX_LINES = 300
# With more words than this in sentences, a text is a report that quotes a trace.
MAX_PROSE = 15
MAX_TEXT = 100_000
# An error's message, a line of source that a frame quotes, and what joins two traces.
_RUNTIME_LINE = re.compile(r"(?:Error|Exception|error|panic)\b[^ ]{0,3}: |^    |\babove exception\b")
# A call may span lines, so a frame that is this near to one has not moved.
CALL_LINES = 2
# Go and Rust print a frame's function on the line before its place: `shop.(*Cart).Add(0x1)`, `3: shop::add`.
_FUNCTION_ABOVE = re.compile(r"(?:\.|::)(?!func\d)(\w+)(?:\([^()]*\)| in goroutine \d+)?$")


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
    for number, line in enumerate(lines):
        for place in places_in(line[:1000], number):
            if place.depth is not None:
                found.append((place.depth, number, place))
    frames = []
    inner = None  # the frame that the next one has called, if that is the project's
    for _, number, place in sorted(found, key=lambda each: each[0]):
        if file := mentions.file(place.path):
            function = place.function or _function_above(lines, number)
            frames.append(_frame(graph, file, function, place.line, _quoted_below(lines, number), inner))
        inner = frames[-1].symbol if file else None
    return list(dict.fromkeys(frames))


def _function_above(lines: list[str], number: int) -> str:
    if not number or not re.search(r"\.(?:go|rs):\d", lines[number]):
        return ""
    match = _FUNCTION_ABOVE.search(lines[number - 1][:500].rstrip())
    return match[1] if match else ""


def _quoted_below(lines: list[str], number: int) -> str:
    """Give the frame's own line of source, which Python prints below it."""
    below = "".join(lines[number + 1 : number + 2]).strip()
    return below if 'File "' in lines[number] and 'File "' not in below else ""


def _frame(
    graph: EmbeddedGraph, file: Symbol, function: str, given: int, quoted: str, inner: Symbol | None
) -> Frame:
    """Find a frame's place. Its function, its quoted line and its call of `inner` all beat its number."""
    named = [s for s in graph.symbols_in(file.path) if s.name == function and s.kind != "field"]
    numbers = {number for each in named or [file] for number in range(each.start, each.end + 1)}
    better = [number for number in numbers if quoted and graph.snippet(file.path, number) == quoted]
    if not better and inner and named:
        sites = [site for site in graph.runners(inner) if site.path == file.path and site.is_trusted]
        calls = [site.line for site in sites if site.line in numbers and site.relation == "call"]
        if not any(abs(line - given) <= CALL_LINES for line in calls):
            better = calls
    line = min(better, key=lambda number: (abs(number - given), number), default=given)
    symbol = min(named, key=lambda s: max(s.start - line, line - s.end, 0), default=None)
    symbol = symbol or around(graph, file.path, line) or file
    return Frame(symbol, given, line if symbol.start <= line <= symbol.end else 0)


def around(graph: EmbeddedGraph, path: str, line: int) -> Symbol | None:
    """Find the innermost definition around a line, or else its file. Fields and locals do not count."""
    inside = [s for s in graph.symbols_in(path) if s.start <= line <= s.end]
    inside = [s for s in inside if s.kind != "field" and s.role != "local"]
    return min(inside, key=lambda symbol: symbol.end - symbol.start, default=graph.symbol(path))


def is_only_a_trace(text: str) -> bool:
    """Tell whether a text has few words in its author's sentences. A runtime's own do not count."""
    words = 0
    for line in text[:MAX_TEXT].split("\n"):
        parts = line.split()
        plain = sum(part.rstrip(".,:?!").isalpha() for part in parts)
        if plain > 4 and 3 * plain > 2 * len(parts) and not _RUNTIME_LINE.search(line):
            words += plain
    return words <= MAX_PROSE


def plan_for(frames: list[Frame], text: str) -> Plan:
    message = [line[:300] for line in text.split("\n") if not line[:1].isspace()]
    plan = Plan("trace", words=" ".join(message[:MAX_FRAMES]))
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
