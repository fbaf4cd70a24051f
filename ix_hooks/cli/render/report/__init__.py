"""Puts the report's page together: one file that holds its data, style and scripts.

The scripts are plain JavaScript, formatted by Prettier at 110 columns. They build text nodes and never
markup, and draw charts with Plotly's own copy of its library.
"""

import html
import json
from importlib import resources
from importlib.util import find_spec
from string import Template

from ix_hooks.api.answers import Row

# They share one scope, and the last one starts the page.
_SCRIPTS = (
    *("elements", "places", "graph", "reach", "charts", "diagram", "layouts"),
    *("map", "file", "definition", "structure", "search", "branch", "activity", "main"),
)


def can_draw() -> bool:
    return find_spec("plotly") is not None


def html_page(contents: Row) -> bytes:
    page = Template(_read("page.html")).substitute(
        title=html.escape(contents["project"]),
        style=_read("style.css"),
        # With no `<` in it, no text can end the element or begin a comment.
        data=json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(_read(f"script/{name}.js") for name in _SCRIPTS),
        library=_plotly(),
    )
    return page.encode(errors="replace")


def _read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


def _plotly() -> str:
    if not can_draw():
        return ""
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())
