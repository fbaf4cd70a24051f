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
    from ix_hooks.core.redact import redact  # a parser's message may quote the source

    site = f"{printable(found.path)}:{found.line}"
    if found.source:
        site += f" {quote(found.source, BROKEN_LINE)}"
    return f"{site}: {harmless(redact(found.message()))}"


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
