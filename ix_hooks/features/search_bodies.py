"""The answer to a search for a definition: its body, without the lines that the agent sees anyway.

It leaves out what the search itself prints, what a `cat`, `head` or `sed -n` on the same line prints, and
what a recent result shows from the definition's start. That is one of the main agent's last four results in
Claude Code, and the call's own in OpenClaw. If nothing is left it is silent, or gives only the place when the
search prints no line numbers. A body is given again when its text has changed.

A long body is cut, a Python docstring first, and the range that remains is named. For a class, the members in
that range are listed with their lines.

There is no body if the file has changed since the last map or holds secrets, if the line may also write, or
if the grep reads a diff. Claude Code's Edit tool may still ask for a Read of the file.
"""

from __future__ import annotations

from ix_hooks import hosts
from ix_hooks.core import disk
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import printable
from ix_hooks.events.event import Reply
from ix_hooks.features.citing import place, span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.api.backends.protocol import Definitions
    from ix_hooks.events.request import Request
    from ix_hooks.events.shell.searches import Search
    from ix_hooks.graph.query.symbols import Symbol

# Characters of source. A body that fits the first is given whole, and a longer one is cut to the second.
WHOLE, CUT = 3000, 1600
# The most for all the bodies of one call.
PER_CALL = 4000
_LEAST = 400
_SHORT_ONES, _OTHERS, _CALLERS = 3, 6, 2
_TELLING_LINES = 3
_LAST_CLASS = "the class last searched for"


class Bodies:
    """Words the bodies for one tool call, which share its room."""

    def __init__(self, request: Request, call: str | None) -> None:
        self._request, self._call = request, call
        self._room = PER_CALL
        self._given: dict[str, set[int]] = {}  # a class's body may hold a method's
        self._outputs: list[str] | None = None

    def answer(self, found: Definitions, search: Search, knows_callers: bool) -> Reply:
        """Give the likeliest definition, or a few short ones. Raises Silence if none of it is news."""
        ranked = self._ranked(found)
        if ranked[0].kind == "class":
            self._request.session.save(_LAST_CLASS, _identity(ranked[0]), per_agent=True)
        if search.printing.feeds_a_search:
            raise Silence(f"the search for {ranked[0].name} only narrows another")
        shown = _first_and_short(found, ranked)
        with_callers = len(shown) == 1 and not knows_callers
        blocks = [self._block(found, symbol, search, with_callers) for symbol in shown]
        if not any(blocks):
            raise Silence(f"the body of {ranked[0].name} is no news", "--force answers again")
        if others := [each for each in ranked if each not in shown]:
            blocks.append(_others(others, ranked[0].path))
        return Reply(context="\n".join(filter(None, blocks)), note=f"showed {ranked[0].qualified}")

    def _ranked(self, found: Definitions) -> list[Symbol]:
        """Put first a member of the class last searched for, then a base class's, then the most used."""
        if len(found.symbols) == 1:
            return found.symbols
        last_class = self._request.session.load(_LAST_CLASS, per_agent=True)

        def order(symbol: Symbol) -> tuple[int, ...]:
            is_member = _identity(symbol).rpartition(b".")[0] == last_class
            heirs, uses = found.popularity(symbol)
            return not is_member, _is_aside(symbol), -heirs, -uses

        return sorted(found.symbols, key=order)

    def _block(self, found: Definitions, symbol: Symbol, search: Search, with_callers: bool) -> str:
        from ix_hooks.graph.query.excerpts import excerpt

        if self._room < _LEAST:
            return ""
        lines = found.lines(symbol.path)
        printed = found.printed(symbol) | search.printing.lines_viewed(found.full_path(symbol), len(lines))
        recent = self._just_read(lines, symbol)
        seen = printed | recent | self._given.get(symbol.path, set())
        if len(recent) > 1:
            seen |= set(range(symbol.start, symbol.line))  # which whoever read the body has done without
        unseen = [number for number in range(symbol.start, symbol.end + 1) if number not in seen]
        is_news = any(_has_words(lines[number - 1]) for number in unseen)
        is_placed = search.printing.is_numbered and symbol.line in printed
        if not is_news and (is_placed or symbol.line not in printed):
            return ""
        version = disk.checksum(_source(found, symbol).encode(errors="replace"))
        if not self._request.session.claim(f"body {symbol.path} {symbol.key} {version}", self._call):
            return ""
        heading = _heading(found, symbol)
        if not is_news:
            return heading
        size = sum(len(lines[number - 1]) + len(str(number)) + 2 for number in unseen)
        room = min(WHOLE if size <= WHOLE else CUT, self._room)
        rows = excerpt(lines, symbol, found.members(symbol), room, seen)
        body = "\n".join(rows)
        self._room -= len(body)
        self._given.setdefault(symbol.path, set()).update(
            int(row.split()[0]) for row in rows if row[0] != "…"
        )
        if with_callers and (sites := found.some_calls(symbol, _CALLERS)):
            heading += f". Callers include {', '.join(map(place, sites))}"
        if "</" in body:
            heading += ". Each `< /` below has no space in the file"
        return f"{heading}\n{body}"

    def _just_read(self, lines: list[str], symbol: Symbol) -> set[int]:
        """Find how far a recent output shows a definition as it is now, in an unbroken run from its start."""
        if self._outputs is None:
            event = self._request.event
            self._outputs = [event.output, *hosts.load(event.host).recent_outputs(event)]
        body = [line.rstrip() for line in lines[symbol.line - 1 : symbol.end]]
        longest = 0
        for output in (each for each in self._outputs if body[0] in each):
            rows = [row.rstrip() for row in output.split("\n")]
            for start in (at for at, row in enumerate(rows) if row.endswith(body[0])):
                agree = [row.endswith(line) for row, line in zip(rows[start:], body, strict=False)]
                longest = max(longest, [*agree, False].index(False))
        # A first line or two may as well be a namesake's.
        if longest < min(len(body), _TELLING_LINES):
            return set()
        return set(range(symbol.line, symbol.line + longest))


def _first_and_short(found: Definitions, ranked: list[Symbol]) -> list[Symbol]:
    """Take the likeliest definition, and those of the next few that fit whole beside it."""
    shown, room = ranked[:1], CUT - len(_source(found, ranked[0]))
    for symbol in ranked[1:_SHORT_ONES]:
        size = len(_source(found, symbol))
        if size <= room and _is_aside(symbol) <= _is_aside(ranked[0]):
            shown.append(symbol)
            room -= size
    return shown


def _is_aside(symbol: Symbol) -> bool:
    return bool(symbol.is_generated or symbol.is_test or symbol.role == "local")


def _identity(symbol: Symbol) -> bytes:
    return f"{symbol.path} {symbol.key}".encode(errors="replace")


def _source(found: Definitions, symbol: Symbol) -> str:
    return "\n".join(found.lines(symbol.path)[symbol.start - 1 : symbol.end])


def _has_words(line: str) -> bool:
    """Tell code from a line that only closes a block."""
    return any(map(str.isalnum, line)) and line.strip() != "end"


def _heading(found: Definitions, symbol: Symbol) -> str:
    text = f"[ix] {symbol.qualified}: {symbol.kind} at {span(symbol)}"
    if found.is_outside:
        text += ", outside the files searched"
    return printable(text)


def _others(symbols: list[Symbol], home: str) -> str:
    """Name the definitions that were passed over. A search does not show whose they are, or their ends."""
    entries = []
    for symbol in symbols[:_OTHERS]:
        entries.append(f"{symbol.qualified} {span(symbol).removeprefix(f'{home}:')}")
    if len(symbols) > _OTHERS:
        entries.append(f"{len(symbols) - _OTHERS} more")
    return printable(f"Also defined: {', '.join(entries)}")
