"""Reads a page: its `#id`s, the files that it loads or links to, and the classes that it uses."""

import posixpath
import re

from ix_hooks.graph import languages
from ix_hooks.graph.facts import VALUE
from ix_hooks.graph.languages.crossfile import tags
from ix_hooks.graph.languages.crossfile.paths import UNKNOWN, file_at_url
from ix_hooks.graph.languages.css.reader import CssReader

_TEMPLATE_TAG = re.compile(
    r"\{%-?\s*+comment\b.*?(?:endcomment\s*+-?%\}|\Z)|\{#(?:[^{#]|\{(?!#)|#(?!\}))*+#\}"
    r"|\{%(?:[^{%]|\{(?!%)|%(?!\}))*+%\}|\{\{[^{}]*+\}\}|<[%?][^<>]*+>",
    re.DOTALL,
)
_TEMPLATE = re.compile(r"""\{%[-+]?\s*(extends|include|import|from)\s+["']([^"']+)["'](?!\s*[|~+])""")
_STATIC = re.compile(r"""(?:\{%-?\s*static\s+|url_for\(\s*["']\w*\.?static["'],\s*filename=)["']([^"']+)""")
_TAG = re.compile(rf"{tags.COMMENT}|<(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>{tags.ATTRIBUTES})>", re.DOTALL)
_RAW_ENDS = {name: re.compile(rf"</{name}|\Z", re.IGNORECASE) for name in ("script", "style", "textarea")}
_ID = re.compile(r"[^\W\d][\w:-]*")
_IMPORT = re.compile(
    r"""(?:^|(?<=[>;]))[ \t]*+import\s++(?:[\w\s{},*$]{1,400}?\sfrom\s*+)?["']([./][^"']+)""", re.MULTILINE
)
_WORD = re.compile(r"\S+")


class HtmlReader(CssReader):
    language = "html"
    _has_styles = False
    _has_base = False

    def read(self) -> None:
        text = _TEMPLATE_TAG.sub(self._template_tag, self.text)
        self._has_styles |= "<style" in text
        at, styles, styled_to = 0, [], 0
        while tag := _TAG.search(text, at):
            at = tag.end()
            if name := (tag["name"] or "").lower():
                if "=" in tag["attributes"]:
                    self._element(name, tags.attributes(tag, fold_case=True))
                if name in _RAW_ENDS and (end := _RAW_ENDS[name].search(text, at)):
                    if name == "style":
                        styles += [" " * (at - styled_to), text[at : end.start()]]
                        styled_to = end.start()
                    elif name == "script" and "module" in tag["attributes"]:
                        for found in _IMPORT.finditer(text, at, end.start()):
                            self._link(name, found[1], found.start(1))
                    at = end.end()
        if styles:
            self.read_styles("".join(styles))

    def _template_tag(self, tag: re.Match[str]) -> str:
        """Note the file that a tag names. What it prints is unknown."""
        if tag[0].startswith(("{%", "{{")) and "endcomment" not in tag[0]:
            if found := _TEMPLATE.match(tag[0]):
                # Django keeps Jinja's templates apart from its own, often under the same names.
                folder = "jinja2" if "/jinja2/" in f"/{self.path}" else "templates"
                self._served(found[2], folder, tag.start() + found.start(2), found[1] == "extends")
            elif found := _STATIC.search(tag[0]):
                self._served(found[1], "static", tag.start() + found.start(1), found[1].endswith(".css"))
        return UNKNOWN * len(tag[0])

    def _served(self, name: str, folder: str, offset: int, brings_styles: bool) -> None:
        if languages.source_language(name):
            is_relative = name.startswith(("./", "../"))
            file = (
                file_at_url(self.path, name) if is_relative else ("served", folder, posixpath.normpath(name))
            )
            self._has_styles |= brings_styles
            (self.include if brings_styles else self.mention)(name, file, self.line_at(offset))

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
            (self.include if is_sheet else self.mention)(written, file, self.line_at(offset))

    def _style(self, sign: str, name: str, offset: int) -> None:
        if self._has_styles and UNKNOWN not in name:
            self.facts.refer(name, VALUE, ("styled", sign + name), self.line_at(offset), "")
