"""Reads a page: its `#id`s, the files that it loads or links to, and the classes that it uses."""

import re

from ix_hooks.graph.facts import VALUE
from ix_hooks.graph.languages.crossfile import tags
from ix_hooks.graph.languages.crossfile.paths import UNKNOWN, file_at_url
from ix_hooks.graph.languages.crossfile.reader import Reader

# Of any template language. What one prints is unknown.
TEMPLATE_TAG = re.compile(
    r"\{%-?\s*+comment\b.*?(?:endcomment\s*+-?%\}|\Z)|\{#(?:[^{#]|\{(?!#)|#(?!\}))*+#\}"
    r"|\{%(?:[^{%]|\{(?!%)|%(?!\}))*+%\}|\{\{[^{}]*+\}\}|<[%?][^<>]*+>",
    re.DOTALL,
)
_RAW_ENDS = {name: re.compile(rf"</{name}|\Z", re.IGNORECASE) for name in ("script", "style", "textarea")}
_ID = re.compile(r"[^\W\d][\w:-]*")
_IMPORT = re.compile(
    r"""(?:^|(?<=[>;]))[ \t]*+import\s++(?:[\w\s{},*$]{1,400}?\sfrom\s*+)?["']([./][^"']+)""", re.MULTILINE
)
_WORD = re.compile(r"\S+")


class HtmlReader(Reader):
    _has_styles = False
    _has_base = False

    def read(self) -> None:
        text = TEMPLATE_TAG.sub(self._masked, self.text)
        self._has_styles |= "<style" in text
        at = 0
        while tag := tags.TAG.search(text, at):
            at = tag.end()
            name = (tag["name"] or "").lower()
            if name and "=" in tag["attributes"]:
                self._element(name, tags.attributes(tag, fold_case=True))
            if name in _RAW_ENDS and (end := _RAW_ENDS[name].search(text, at)):
                if name == "style":
                    self._sheet(text, at, end.start())
                elif name == "script" and "module" in tag["attributes"]:
                    for found in _IMPORT.finditer(text, at, end.start()):
                        self._link(name, found[1], found.start(1))
                at = end.end()

    def _masked(self, tag: re.Match[str]) -> str:
        # A template may get its sheets from the one that it extends, or from a tag.
        self._has_styles |= "extends" in tag[0] or ".css" in tag[0]
        return UNKNOWN * len(tag[0])

    def _sheet(self, masked: str, start: int, end: int) -> None:
        """Leave the inside of a `<style>` to CSS, with the line ends that were masked put back."""
        lines = []
        at = start
        for line in self.text[start:end].split("\n"):
            lines.append(masked[at : at + len(line)])
            at += len(line) + 1
        self.facts.embed("css", "\n".join(lines), self.line_at(start))

    def _element(self, name: str, attributes: tags.Attributes) -> None:
        url, offset = attributes.get("src") or attributes.get("href") or ("", 0)
        if name == "base":
            self._has_base |= bool(url)
        elif url:
            self._link(name, url, offset)
        value, offset = attributes.get("id", ("", 0))
        if _ID.fullmatch(value) and not self.is_defined(f"id {value}"):
            line = self.line_at(offset)
            self.define(f"#{value}", "variable", line, line, f"id {value}")
            self._style("#", value, offset)
        if self._has_styles and "class" in attributes:
            value, offset = attributes["class"]
            for word in _WORD.finditer(value):
                self._style(".", word[0], offset + word.start())

    def _link(self, element: str, url: str, offset: int) -> None:
        # `<base>` moves what a relative URL starts from.
        is_moved = self._has_base and ":" not in url and not url.startswith("/")
        address, _, anchor = url.partition("#")
        address = address.partition("?")[0]
        written = address.rpartition(UNKNOWN)[2].rstrip("/")
        if element == "a" and written and address.endswith("/"):
            address += "index.html"
        file = file_at_url(self.path, f"{UNKNOWN}/{address}" if is_moved else address)
        if _ID.fullmatch(anchor) and (file or (url.startswith("#") and not is_moved)):
            target = ("anchor", file or ("file", self.path), f"id {anchor}")
            self.facts.refer(anchor, VALUE, target, self.line_at(offset), "")
        if file:
            is_sheet = element == "link" and written.endswith(".css")
            self._has_styles |= is_sheet
            refer = self.include if is_sheet else self.mention
            refer(written, file, self.line_at(offset))

    def _style(self, sign: str, name: str, offset: int) -> None:
        if self._has_styles and UNKNOWN not in name:
            self.facts.refer(name, VALUE, ("styled", sign + name), self.line_at(offset), "")
