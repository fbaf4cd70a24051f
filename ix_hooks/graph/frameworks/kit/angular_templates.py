"""Reads an Angular template: its elements, bindings and blocks, with the variables that each has in sight."""

import re
from bisect import bisect_left
from typing import NamedTuple

from ix_hooks.graph.facts import CALL, VALUE, WRITE, Expr, Facts
from ix_hooks.graph.frameworks.kit.angular_expressions import Parser, Surroundings, Variables
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.languages.crossfile import tags

INPUT, OUTPUT = "input", "output"
# What a selector is matched with: the template's component, a tag, and its attributes with their values.
Element = tuple[Expr, str, tuple[tuple[str, str], ...]]

_STRING = r"""'[^'\n]*+'|"[^"\n]*+\""""
_INTERPOLATION = r"\{\{(?P<printed>(?:(?!\{\{).)*?)\}\}"
_PIECE = re.compile(
    rf"{tags.COMMENT}|<(?P<raw>script|style)\b.*?(?:</(?P=raw)>|\Z)|{_INTERPOLATION}"
    rf"|<(?P<tag>[A-Za-z][\w:-]*+)(?P<attributes>{tags.ATTRIBUTES})>|</(?P<closed>[\w:-]++)"
    rf"|@let\s+(?P<declared>[\w$]+)\s*=(?P<value>(?:{_STRING}|[^;@])*+);"
    r"|@(?P<block>if|else\s+if|for|switch|case|defer)\s*\(|(?P<brace>[{}])",
    re.DOTALL,
)
_PRINTED = re.compile(_INTERPOLATION, re.DOTALL)
_BRACKET = re.compile(rf"{_STRING}|[()]")
_MARKED = re.compile(r"(\[\(|[\[(*#]|let-|)(.*?)[\])]*")
# What only Angular writes. A Vue or Svelte page has none of it.
_SYNTAX = re.compile(
    rb"""\s(?:\[\(?[\w.-]+\)?\]|\([\w.]+\)|\*[a-z]\w+)=["']|@(?:if|for|switch) ?\(.*\{|<ng-(?:cont|templ)"""
)
_WHOLE_PAGE = re.compile(rb"<html[ >]")
_NAMED_SO = re.compile(r"\.(?:component|page|ng)\.html$|(?:^|/)src/(?:.*/)?(?:app|lib)/.*\.html$")
_VOID = words("area base br col embed hr img input link meta source track wbr")
_ELEMENTS = _VOID | words("""
    a abbr article aside b blockquote button canvas caption circle code dd details dialog div dl dt em
    fieldset figure footer form g h1 h2 h3 h4 h5 h6 header i iframe label legend li main nav ng-container
    ng-content ng-template ol option p path pre rect section select small span strong sub summary sup svg
    table tbody td textarea tfoot th thead tr u ul video""")
_ATTRIBUTES = words("""
    alt autocomplete change checked class click colspan d disabled fill for height hidden href i18n id
    innerHTML name ngClass ngFor ngForOf ngForTrackBy ngIf ngIfElse ngStyle placeholder readonly rel required
    role scope src style submit tabindex target title type value viewBox width xmlns""")
# How many elements may lack an end tag inside one that has it.
_MAX_UNCLOSED = 200
_LOOP_VARIABLES = dict.fromkeys(("$index", "$count", "$first", "$last", "$even", "$odd"))
# The directives whose `let` is the value that they are given.
_HOLDERS = ("ngIf", "ngrxLet", "rxLet", "rxIf", "ngLet")


def is_template(path: str, source: bytes) -> bool:
    """Tell whether a page looks like a component's. Which component names it is known only when linking."""
    if path.endswith(".component.html"):
        return True
    if b"{%" in source or _WHOLE_PAGE.search(source):
        return False
    return bool(_NAMED_SO.search(path) or _SYNTAX.search(source))


class Attribute(NamedTuple):
    mark: str  # `[`, `(`, `[(`, `*`, `#`, `let-`, or nothing
    name: str
    offset: int
    value: str
    value_offset: int


class Place(NamedTuple):
    """Where a template stands in its file."""

    component: Expr
    line: int = 1
    owner: str = ""


class TemplateReader:
    def __init__(self, text: str, facts: Facts, place: Place) -> None:
        self._text, self._facts, self._place = text, facts, place
        self._line_ends = [end.start() for end in re.finditer("\n", text)]
        self._around = Surroundings(place.component, self._use, self._keep)
        # The elements and blocks that are open: what closes each, and the variables inside it.
        self._open: list[tuple[str, Variables]] = [("", {})]

    def read(self) -> None:
        self._open[0][1].update(self._references())
        at = 0
        entering: Variables = {}  # those of a block whose brace is yet to come
        while piece := _PIECE.search(self._text, at):
            at = piece.end()
            match piece.lastgroup:
                case "printed":
                    self._parser(piece["printed"], piece.start("printed")).statements()
                case "attributes":
                    self._element(piece)
                case "closed":
                    self._close(piece["closed"])
                case "value":
                    value = self._parser(piece["value"], piece.start("value")).expression()
                    self._variables[piece["declared"]] = self._keep(value)
                case "block":
                    start, at = at, self._closing_bracket(at)
                    entering = self._block(piece["block"], self._parser(self._text[start:at], start))
                case "brace" if piece[0] == "{":
                    self._open.append(("}", self._variables | entering))
                    entering = {}
                case "brace":
                    self._close("}")

    def read_expression(self) -> None:
        """Read a text that is one binding of a host element."""
        self._parser(self._text, 0, {"$event": None}).statements()

    @property
    def _variables(self) -> Variables:
        return self._open[-1][1]

    def _parser(self, text: str, offset: int, more: Variables | None = None) -> Parser:
        return Parser(text, offset, self._variables | (more or {}), self._around)

    def _keep(self, expr: Expr) -> Expr:
        return self._facts.keep(self._place.owner, expr)

    def _use(self, name: str, relation: str, expr: Expr, offset: int) -> None:
        line = self._place.line + bisect_left(self._line_ends, offset)
        self._facts.refer(name, relation, ("angular", "use", expr, relation), line, self._place.owner)

    def _close(self, closer: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1)[:_MAX_UNCLOSED]:
            if self._open[depth][0] == closer:
                del self._open[depth:]
                return

    def _closing_bracket(self, start: int) -> int:
        depth = 1
        for token in _BRACKET.finditer(self._text, start):
            depth += (token[0] == "(") - (token[0] == ")")
            if not depth:
                return token.start()
        return len(self._text)

    def _references(self) -> Variables:
        """Find each `#name`, which may be used above its element as well as below."""
        found: Variables = {}
        for piece in _PIECE.finditer(self._text):
            if piece["tag"] and "#" in piece["attributes"]:
                attributes = _attributes_of(piece)
                element = self._selectable(piece["tag"], attributes)
                for reference in (each for each in attributes if each.mark == "#"):
                    value: Expr = ("angular", "referenced", element, reference.value)
                    if found.setdefault(reference.name, value) != value:
                        found[reference.name] = None
        return found

    def _block(self, kind: str, parser: Parser) -> Variables:
        """Read what stands in the brackets of `@if`, `@for` and their kin, and give the variables."""
        declared: Variables = {}
        value: Expr = None
        if kind == "for":
            name, _ = parser.take().text, parser.take()
            declared = {name: self._keep(("element", parser.expression())), **_LOOP_VARIABLES}
            declared |= dict.fromkeys(parser.assigned_names())  # which `track` may use before their `let`
            parser.variables |= declared
        elif kind != "defer":
            value = parser.expression()
        while not parser.is_done():
            if parser.accept("track", "when"):
                parser.expression()
            elif parser.accept("as"):
                declared[parser.take().text] = self._keep(value)
            else:
                parser.take()
        return declared

    def _selectable(self, tag: str, attributes: list[Attribute]) -> Element:
        given = [each for each in attributes if each.mark not in ("*", "#", "let-") and "." not in each.name]
        pairs = [(each.name, "" if each.mark or each.name == "class" else each.value[:30]) for each in given]
        return self._place.component, tag.rpartition(":")[2], tuple(pairs)

    def _element(self, piece: re.Match[str]) -> None:
        tag, attributes = piece["tag"], _attributes_of(piece)
        declared: Variables = {each.name: None for each in attributes if each.mark == "let-"}
        self._open.append((tag, dict(self._variables)))
        for attribute in attributes:
            if attribute.mark == "*":
                self._variables.update(self._structural(attribute))
        self._bindings(tag, piece.start("tag"), attributes)
        self._variables.update(declared)
        if tag in _VOID or piece[0].endswith("/>"):
            self._open.pop()

    def _bindings(self, tag: str, offset: int, attributes: list[Attribute]) -> None:
        element = self._selectable(tag, attributes)
        attributes = [each for each in attributes if each.mark not in ("*", "#", "let-")]
        selectors = [(each.name, each.offset) for each in attributes if may_select(each.name)]
        if tag not in _ELEMENTS:
            selectors.append((element[1], offset))
        for word, at in selectors:
            self._use(word, CALL, ("angular", "selected", element, word), at)
        for mark, name, at, value, value_offset in attributes:
            direction, relation = (OUTPUT, VALUE) if mark == "(" else (INPUT, WRITE)
            binding: Expr = None
            if selectors and "." not in name and name not in ("class", "style", "i18n"):
                binding = ("angular", "binding", element, direction, name)
                self._use(name, relation, binding, at)
            if mark:
                self._parser(value, value_offset, {"$event": ("angular", "emitted", binding)}).statements()
                continue
            for printed in _PRINTED.finditer(value):
                self._parser(printed[1], value_offset + printed.start(1)).statements()

    def _structural(self, directive: Attribute) -> Variables:
        """Read the likes of `*ngFor="let a of b; trackBy: c"`, which stand for a template with inputs."""
        parser = self._parser(directive.value, directive.value_offset)
        declared: Variables = {}
        inputs: dict[str, Expr] = {}
        implicit = []
        is_first = True
        while not parser.is_done():
            if parser.accept(";", ","):
                continue
            if parser.accept("let"):
                name = parser.take().text
                declared[name] = None
                if parser.accept("="):
                    parser.take()
                else:
                    implicit.append(name)
            else:
                key = "" if is_first else parser.take().text
                parser.accept(":")
                value = None
                if parser.peek().text != "as":
                    value = inputs[key] = self._keep(parser.expression())
                if parser.accept("as"):
                    declared[parser.take().text] = value
            is_first = False
        if "of" in inputs and "For" in directive.name:
            declared |= dict.fromkeys(implicit, self._keep(("element", inputs["of"])))
        elif directive.name in _HOLDERS:
            declared |= dict.fromkeys(implicit, inputs.get(""))
        names = dict.fromkeys(directive.name + key[:1].upper() + key[1:] for key in ("", *inputs))
        given = [Attribute("[", name, directive.offset, "", 0) for name in names]
        self._bindings("ng-template", directive.offset, given)
        return declared


def may_select(attribute: str) -> bool:
    """Tell whether an attribute is worth looking for among the project's selectors."""
    is_plain = attribute in _ATTRIBUTES or attribute.startswith(("aria-", "data-", "i18n-", "@"))
    return not is_plain and "." not in attribute


def _attributes_of(piece: re.Match[str]) -> list[Attribute]:
    found = []
    for written in tags.ATTRIBUTE.finditer(piece.string, *piece.span("attributes")):
        last = written.lastindex or 1
        value = written[last] if last > 1 else ""
        if marked := _MARKED.fullmatch(written[1]):
            found.append(Attribute(marked[1], marked[2], written.start(), value, written.start(last)))
    return found
