"""Puts a project's paths and source into a hint, so that they stay text."""

from __future__ import annotations

from ix_hooks.core.text import printable, shorten
from ix_hooks.graph.query.symbols import Site, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ix_hooks.graph.verify.findings import Finding

SNIPPET = 60
BROKEN_LINE = 100
# A message becomes a heading if that saves so many characters. Under it, a file's first two lines are quoted.
_WORTH_A_HEADING, _QUOTES_IN_A_FILE = 220, 2


def place(site: Site) -> str:
    if not site.line:  # Ix 0.9 knows no lines
        return harmless(f"{site.caller} in {site.path}")
    return f"{printable(site.path)}:{site.line}"


def span(symbol: Symbol) -> str:
    """Write where a definition is, as `shop/cart.py:5-11`."""
    text = printable(symbol.path)
    if symbol.line:
        text += f":{symbol.line}"
    if symbol.end > symbol.line > 0:
        text += f"-{symbol.end}"
    return text


def cite(site: Site, code: str) -> str:
    return f"{place(site)} {quote(code, SNIPPET)}" if code else place(site)


def cite_finding(found: Finding) -> str:
    return f"{_site_of(found)}: {_message_of(found)}"


def cite_findings(findings: Sequence[Finding]) -> list[tuple[Finding | None, str]]:
    """Give the lines of a list, each with the finding that it cites, or with None if it is a heading.

    A message that many share is said once, above them. The others come first, so as to stand under none.
    """
    by_message: dict[str, list[Finding]] = {}
    for each in findings:
        by_message.setdefault(each.message(), []).append(each)
    lines: list[tuple[Finding | None, str]] = []
    for group in sorted(by_message.values(), key=_needs_heading):
        if not _needs_heading(group):
            lines += [(each, cite_finding(each)) for each in group]
            continue
        lines.append((None, f"{_message_of(group[0])}:"))
        for number, each in enumerate(group):
            is_quoted = sum(other.path == each.path for other in group[:number]) < _QUOTES_IN_A_FILE
            lines.append((each, _site_of(each if is_quoted else each._replace(source=""))))
    return lines


def _needs_heading(group: list[Finding]) -> bool:
    return (len(group) - 1) * len(group[0].message()) >= _WORTH_A_HEADING


def _site_of(found: Finding) -> str:
    site = f"{printable(found.path)}:{found.line}"
    if found.source:
        site += f" {quote(found.source, BROKEN_LINE)}"
    return site


def _message_of(found: Finding) -> str:
    from ix_hooks.core.redact import redact  # a parser's message may quote the source

    return harmless(redact(found.message()))


def incomplete(unseen: str, mentions: Sequence[Site]) -> str:
    """Say what a hint may lack. A mention is given by its place alone, as it may be in a file of secrets."""
    text = f"Incomplete: {harmless(unseen)}"
    if mentions:
        text += f" (see {', '.join(map(place, mentions))})"
    return text


def quote(code: str, limit: int) -> str:
    from ix_hooks.core.redact import redact  # a hook with nothing to say does not load it

    # Redacted first: a token that is cut short would no longer be recognised.
    return f"`{shorten(harmless(redact(code[:1000])), limit)}`"


def harmless(text: str) -> str:
    """Keep source from closing our quotes, or the tags that the host wraps context in."""
    return printable(text).replace("`", "'").replace("</", "< /")
