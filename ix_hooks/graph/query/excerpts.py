"""A definition's source as an answer shows it: numbered, masked and bounded. A search hint loads this."""

from __future__ import annotations

from ix_hooks.core.redact import redact, redact_lines
from ix_hooks.core.text import printable_source, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from ix_hooks.graph.query.symbols import Symbol

MAX_COLUMNS = 200
# A credential's name or first line may stand this far from the lines that are shown.
_MARGIN = 3
_LONGEST_KEY = 500
_MAX_MASKED_COLUMNS = 2000
_SHORT_DOCSTRING = 4
# More lines than this before a definition's own are overloads and their comments, or a table of cases.
_MAX_PREAMBLE = 8
_MAX_SIGNATURE = 60


def excerpt(
    lines: list[str], symbol: Symbol, members: Sequence[Symbol], room: int, seen: Container[int] = ()
) -> list[str]:
    """Give a definition in about `room` characters, without the lines that the reader has `seen`.

    `lines` are its file's. One that is too long loses most of its docstring, and then its end. A row that
    begins with `…` names the lines left out, or outlines the `members` among them.
    """
    wanted = [number for number in range(symbol.start, min(symbol.end, len(lines)) + 1) if number not in seen]
    if _fitting(lines, wanted, room) == wanted:
        return numbered(lines, wanted)
    if symbol.line - symbol.start > _MAX_PREAMBLE:
        wanted = [number for number in wanted if number >= symbol.line]
    folded = [number for number in docstring_of(lines, symbol) if number not in seen]
    code = sorted(set(wanted) - set(folded))
    shown = _fitting(lines, code, room)
    if shown != code and members:
        shown = _fitting(lines, code, max(room // 3, room - len(outline(members, room))))
        shown = _without_stub(shown, members)
    rest = code[len(shown) :]
    if not folded or (rest and rest[0] < folded[0]):
        rows = numbered(lines, shown)
    else:
        rows = numbered(lines, [number for number in shown if number < folded[0]])
        rows.append(f"… {folded[0]}-{folded[-1]}: the rest of the docstring")
        rows += numbered(lines, [number for number in shown if number > folded[0]])
    if rest:
        later = [member for member in members if member.line >= rest[0]]
        ending = f", with {outline(later, room)}" if later else ""
        rows.append(f"… {rest[0]}-{symbol.end} not shown{ending}")
    return rows


def members_of(symbol: Symbol, in_file: Sequence[Symbol]) -> list[Symbol]:
    """Pick the methods and inner types that an outline of a type lists. A function has none."""
    if symbol.kind in ("function", "method"):
        return []
    inside = (each for each in in_file if each.key.rpartition(".")[0] == symbol.key)
    members = (each for each in inside if each.kind not in ("field", "variable", "route"))
    return [each for each in members if symbol.line < each.line <= symbol.end]


def outline(members: Sequence[Symbol], room: int) -> str:
    """List members with their first lines, as `open 12, close 30`, and count those that do not fit."""
    entries: list[str] = []
    for member in members:
        entry = f"{shorten(printable_source(member.name), 60)} {member.line}"
        room -= len(entry) + 2
        if room < 0:
            entries.append(f"{len(members) - len(entries)} more from line {member.line}")
            break
        entries.append(entry)
    return redact(", ".join(entries))


def numbered(lines: list[str], numbers: Sequence[int]) -> list[str]:
    """Write some of a file's lines, each after its number and a tab, with credentials masked."""
    rows = []
    for first, last in runs_of(numbers):
        begin = _masking_start(lines, first)
        masked = redact_lines([line[:_MAX_MASKED_COLUMNS] for line in lines[begin - 1 : last + _MARGIN]])
        for number in range(first, last + 1):
            text = shorten(printable_source(masked[number - begin].rstrip()), MAX_COLUMNS)
            rows.append(f"{number}\t{text}".rstrip())
    return rows


def runs_of(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Group rising numbers into unbroken ranges."""
    runs: list[tuple[int, int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1] = (runs[-1][0], number)
        else:
            runs.append((number, number))
    return runs


def docstring_of(lines: list[str], symbol: Symbol) -> range:
    """Find the lines of a long Python docstring after its summary, up to and with its closing quotes."""
    body = [line.strip() for line in lines[symbol.line - 1 : symbol.end]]
    for at, line in enumerate(body[1:_MAX_SIGNATURE], 1):
        text = line.lstrip("rRuU")
        quotes = text[:3]
        if quotes not in ('"""', "'''"):
            continue
        before = filter(None, (each.partition("#")[0].rstrip() for each in body[:at]))
        opens_block = [each.endswith(":") for each in before]
        if quotes in text[3:] or sum(opens_block) != 1 or not opens_block[-1]:
            break
        summary = at if text[3:] else at + 1
        closing = next((later for later in range(at + 1, len(body)) if quotes in body[later]), 0)
        if closing - summary > _SHORT_DOCSTRING:
            return range(symbol.line + summary + 1, symbol.line + closing + 1)
        break
    return range(0)


def _fitting(lines: list[str], numbers: list[int], room: int) -> list[int]:
    for taken, number in enumerate(numbers):
        width = len(printable_source(lines[number - 1][:MAX_COLUMNS]))
        room -= min(width, MAX_COLUMNS) + len(str(number)) + 2
        if room < 0:
            return numbers[:taken]
    return numbers


def _without_stub(shown: list[int], members: Sequence[Symbol]) -> list[int]:
    """End before a member that would be cut, unless it is the first, which is usually the constructor."""
    for member in members[1:]:
        if shown and member.start <= shown[-1] < member.end:
            return [number for number in shown if number < member.start]
    return shown


def _masking_start(lines: list[str], first: int) -> int:
    """Go back far enough to recognise a credential that a line is part of, such as a private key."""
    earlier = range(max(first - _LONGEST_KEY, 1), first)
    openings = [number for number in earlier if "-----BEGIN " in lines[number - 1]]
    return min([max(first - _MARGIN, 1), *openings[-1:]])
