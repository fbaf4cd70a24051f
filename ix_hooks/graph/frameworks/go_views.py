"""Go code that renders templates: which one, with what data, and with which functions.

It reads `ParseFiles`, `ParseFS`, `ExecuteTemplate`, gin's `HTML` and echo's `Render`. These give likely
edges: the project's own `render` helpers, what `Set("key", value)` puts in their context, and any method that
is given a template's path in a constant.

Not resolved: files that only a glob names, and a constant of another file.
"""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, VALUE, Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.go.reading import STRINGS, GoReading
from ix_hooks.graph.frameworks.kit.go.scopes import FUNCTIONS, around, bare
from ix_hooks.graph.frameworks.kit.go.templates import names
from ix_hooks.graph.frameworks.routing.base import handled_inline
from ix_hooks.graph.languages.syntax import children, every, line, span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Function, Value, likely

_USE = re.compile(
    rb'"(?:html|text)/template"|\.LoadHTML\w+\(|\.HTML\(http\.|\.Render\(http\.|gofiber/template'
)
_RENDERING = re.compile(
    rb"\b(Execute|HTML|Html\w*|\w*(?:[Rr]ender|[Tt]emplate|[Tt]mpl)\w*"
    rb"|(?i:show|serve|write|display)\w*(?:Page|View))\("
)
_PARSING = re.compile(rb"\.(ParseFiles|ParseFS)\(")
_FUNCTIONS = re.compile(rb"\b(FuncMap)\{")
# Where a request's context collects data, for whichever template is rendered in the end.
_SETTING = re.compile(rb'\.((?:Set|Add)(?:View|Template)?Data)\("')
_STORING = re.compile(rb'\.(Data)\["\w+"\] = ')
# The libraries' own calls, each with the number of its arguments. The name is the second, and the data last.
_STANDARD = {("ExecuteTemplate", 3), ("HTML", 3)}
_NAME = re.compile(r"[\w./:-]+")
# A constant that may name a template, by its folders or its ending.
_CONSTANT = re.compile(
    rb'(?m)^(?:const |\t)(\w+) +(?:[\w.]+ +)?= "\w[\w-]*(?:/[\w./-]+|\.(?:go)?(?:html|tmpl))"'
)
_MAX_DEPTH = 3

# An expression, and then each key that is seen to be put in its value, with a pair like this of its own.
_Given = tuple[Any, ...]


class GoViews(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_USE.search(source))

    def needs_values(self, path: str, source: bytes) -> bool:
        return True

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = GoReading(path, facts)
        for call in reading.calls(_RENDERING):
            self._rendering(reading, call)
        for call in reading.calls(_PARSING):
            for node, name in _files_in(reading, call.node):
                self._refer(reading, node, name, is_proven=True)
        for node, name in _constants_passed(reading, source):
            self._refer(reading, node, name, is_proven=False)
        for name_node in reading.find(_FUNCTIONS):
            for key, value in _pairs(reading, around(name_node, "composite_literal")):
                facts.testify(names.FUNCTION + key, self._function(reading, key, value))
        for key, value in _collected(reading):
            facts.testify(names.KEY + key, (facts.values.get(value.id),))

    def _function(self, reading: GoReading, name: str, value: Node) -> Expr:
        """Read an entry of a `FuncMap`. A function literal becomes a symbol, for templates to call."""
        facts = reading.facts
        if value.type != "func_literal" or not name.isidentifier():
            return facts.values.get(value.id)
        owner = reading.owner(value)
        key = facts.define("", f"func {name}", "function", line(value), span(value))
        handled_inline(facts, key, span(value), owner)
        literal = (self.name, "literal", key)
        facts.refer(name, VALUE, literal, line(value), owner)
        return literal

    def _rendering(self, reading: GoReading, call: Call) -> None:
        is_echo = call.name == "Render" and len(call.args) == 3 and "echo" in reading.libraries.values()
        is_standard = is_echo or (call.name, len(call.args)) in _STANDARD
        strings = [(node, reading.literal(node)) for node in call.args]
        named = [(node, name) for node, name in strings if name and _NAME.fullmatch(name)][:1]
        data = call.args[-1] if call.args and (not named or named[0][0] != call.args[-1]) else None
        parsed: tuple[str, ...] = ()
        if call.name in ("Execute", "ExecuteTemplate") and len(call.args) > 1:
            files = list(_files_in(reading, call.receiver))
            parsed = tuple(name for _, name in files)
            if not files and (page := _page_loaded_by(reading, call.receiver)):
                parsed = (page,)
                self._give(reading, page, _given(reading, data), is_proven=False)
            for _, name in files if call.name == "ExecuteTemplate" else files[:1]:
                self._give(reading, name, _given(reading, data), is_proven=len(files) == 1 and not named)
            for node, name in files:
                if not call_at(node.parent and node.parent.parent):  # as in `pages["a.html"]`
                    self._refer(reading, node, name, is_proven=False)
        for node, name in named if call.name != "Execute" else ():
            self._refer(reading, node, name, is_standard, parsed)
            given = _given(reading, data) if data else (None, *_stored_in(reading, call.receiver, 0))
            self._give(reading, name, given, is_standard, parsed)

    def _refer(
        self, reading: GoReading, node: Node, name: str, is_proven: bool, parsed: tuple[str, ...] = ()
    ) -> None:
        expr = (self.name, "template", name, is_proven, parsed)
        reading.facts.refer(name, CALL, expr, line(node), reading.owner(node))

    def _give(
        self, reading: GoReading, name: str, given: _Given, is_proven: bool, parsed: tuple[str, ...] = ()
    ) -> None:
        reading.facts.testify(names.RENDERED + names.stem_of(name), name, given, is_proven, parsed)
        for key, inner in given[1:]:
            reading.facts.testify(names.KEY + key, inner[:1])

    def op_template(
        self, resolver: Resolver, path: str, name: str, is_proven: bool, parsed: tuple[str, ...]
    ) -> Value:
        found = names.named(resolver, path, name, parsed)
        if not found:
            return NULL
        defines = names.defined(resolver, path, name)
        if len(defines) > 1 and found not in defines:  # a file of that name, but any of these may be meant
            is_proven = False
        return Function(*found) if is_proven else likely(Function(*found))

    def op_literal(self, resolver: Resolver, path: str, key: str) -> Value:
        return Function(path, key)


def _page_loaded_by(reading: GoReading, node: Node | None) -> str:
    """Give the name in a call such as `getTemplate("home")`."""
    call = call_at(reading.value(node))
    if not call or not _RENDERING.match(f"{call.name}(".encode()):
        return ""
    strings = (reading.literal(argument) or "" for argument in call.args)
    return next(filter(_NAME.fullmatch, strings), "")


def _constants_passed(reading: GoReading, source: bytes) -> Iterator[tuple[Node, str]]:
    """Yield the names that constants give to other methods, as in `c.Success(issuePage)`."""
    constants = b"|".join(sorted(set(_CONSTANT.findall(source))))
    if not constants:
        return
    for node in reading.find(re.compile(rb"[( ](%s)[,)]" % constants)):
        call = call_at(node.parent and node.parent.parent)
        if not call or not call.receiver or reading.package(call.receiver):
            continue
        is_read = _RENDERING.match(f"{call.name}(".encode()) or call.name.startswith("Parse")
        if not is_read and (name := reading.literal(node)):
            yield node, name


def _collected(reading: GoReading) -> Iterator[tuple[str, Node]]:
    """Yield what is put in a request's data, by `ctx.SetData("key", value)` or `ctx.Data["key"] = value`."""
    for call in reading.calls(_SETTING):
        if len(call.args) == 2 and (key := reading.literal(call.args[0])):
            yield key, call.args[1]
    for name in reading.find(_STORING):
        target, statement = around(name, "index_expression"), around(name, "assignment_statement")
        if target and statement and (key := reading.literal(target.child_by_field_name("index"))):
            yield from ((key, value) for value in children(statement.child_by_field_name("right"))[-1:])


def _files_in(reading: GoReading, node: Node | None, depth: int = 0) -> Iterator[tuple[Node, str]]:
    """Yield the names of templates' files that an expression is made from."""
    node = reading.value(node)
    if node is None or depth > 4 * _MAX_DEPTH or node.type in FUNCTIONS:
        return
    if node.type == "identifier" and not reading.scopes.local(node):
        binding = reading.scopes.top_level(reading.root, text(node))
        yield from _files_in(reading, binding and binding.value, depth + 1)
    elif node.type in STRINGS:
        if (name := text(node)[1:-1]).endswith(names.ENDINGS) and _NAME.fullmatch(name):
            yield node, name
    elif not ((call := call_at(node)) and call.name in ("New", "Funcs")):
        for part in children(node):
            yield from _files_in(reading, part, depth + 1)


def _given(reading: GoReading, node: Node | None, depth: int = 0) -> _Given:
    if node is None:
        return (None,)
    expr = reading.facts.values.get(node.id)
    if depth >= _MAX_DEPTH:
        return (expr,)
    written = [
        (key, _given(reading, value, depth + 1)) for key, value in _pairs(reading, reading.value(node))
    ]
    return (expr, *written, *_stored_in(reading, node, depth))


def _pairs(reading: GoReading, literal: Node | None) -> Iterator[tuple[str, Node]]:
    """Yield the entries of a map's literal, or the named fields of a struct's."""
    body = literal.child_by_field_name("body") if literal and literal.type == "composite_literal" else None
    for element in every(body, "keyed_element"):
        key, value = element.named_children[0], element.named_children[-1]
        yield text(key).strip('"`'), children(value)[0]


def _stored_in(reading: GoReading, variable: Node | None, depth: int) -> Iterator[tuple[str, _Given]]:
    """Yield what its function puts in a variable: by `data["key"] =`, `.Key =` or `.Set("key", ...)`."""
    variable = bare(variable)
    function = around(variable, "function_declaration", "method_declaration")
    if not variable or not function or variable.type != "identifier":
        return
    pattern = (
        rb'\b%s(?:\.Data)?(?:\["(\w+)"\] =|\.(\w+) =|\.(?:Set|Add|Put|With)(?:\w*Data)?\("(\w+)",) (\S)'
        % (variable.text or b"")
    )
    for found in re.finditer(pattern, function.text or b""):
        start = function.start_byte + found.start(4)
        value = function.named_descendant_for_byte_range(start, start + 1)
        while value and value.parent and value.parent.type not in ("argument_list", "expression_list"):
            value = value.parent
        yield (found[1] or found[2] or found[3]).decode(), _given(reading, value, depth + 1)
