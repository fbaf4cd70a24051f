"""Mermaid flowcharts. Names never become ids, and labels are escaped, so no name can alter a diagram."""

import re
from collections.abc import Hashable

import click

from ix_hooks.core.text import printable

# All but letters, digits and harmless marks. Also what Mermaid reads even inside quotes: underscores at
# the edge of a word (emphasis), and the space in `direction TB`.
_SPECIAL = re.compile(r"[^\w ./,()-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) ")


class Diagram:
    """Nodes are named by any key of the caller's. Giving a node or an edge twice draws it once."""

    def __init__(self, direction: str = "LR") -> None:
        self._direction = direction
        self._ids: dict[Hashable, str] = {}
        self._nodes: dict[str, str] = {}
        self._edges: dict[str, None] = {}

    def node(self, key: Hashable, *lines: str, marked: bool = False) -> None:
        label = "<br/>".join(escaped(line) for line in lines if line) or " "
        name = self._id(key)
        self._nodes.setdefault(name, f'{name}[["{label}"]]' if marked else f'{name}["{label}"]')

    def edge(self, start: Hashable, end: Hashable, label: str = "", dashed: bool = False) -> None:
        arrow = "-.->" if dashed else "-->"
        if label:
            arrow += f'|"{escaped(label)}"|'
        self._edges[f"{self._id(start)} {arrow} {self._id(end)}"] = None

    def note(self, text: str) -> None:
        """A box that stands alone, such as the notice that a diagram is cut."""
        self.node(object(), text)

    def print(self) -> None:
        lines = (*self._nodes.values(), *self._edges)
        click.echo("\n  ".join((f"flowchart {self._direction}", *lines)))

    def _id(self, key: Hashable) -> str:
        return self._ids.setdefault(key, f"n{len(self._ids)}")


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", printable(text))
