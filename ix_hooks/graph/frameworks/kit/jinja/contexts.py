"""Reads the contexts that Python builds for templates, and looks a variable up in one.

A context is a tuple of parts:

- `("entry", name, value)`;
- `("result", callee)`, the context that a function returns;
- `("parameter", key)`, those that the callers of a function pass to it;
- `("view", class)`, that of a class-based view;
- `("loose", key)`, what a function renders with, where the call does not hold the template's name;
- `("helper", callee)`, the same of a function that is handed the name.
"""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field, words
from ix_hooks.graph.frameworks.kit.jinja import records
from ix_hooks.graph.frameworks.kit.python_views import (
    around,
    defined_by,
    find_setting,
    outside_names,
    own_family,
    setting,
)
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function, Instance, options

Context = tuple[tuple[Any, ...], ...]
# A Python expression, with its file.
Source = tuple[str, Expr]

_HOLDERS = words("context ctx dictionary extra_context")
_MAKERS = words("dict Context RequestContext OrderedDict get_context_data")
_GROUPS = words("await binary_operator boolean_operator dictionary dictionary_splat parenthesized_expression")
_MAX_DEPTH = 5


class ContextReader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._following: set[str] = set()

    def value(self, node: Node) -> Expr:
        return self._reading.facts.values.get(node.id)

    def arguments(self, call: Call) -> Context:
        """Read all that a call may hand to a template: dictionaries, keywords and the request."""
        parts: Context = ()
        for argument in call.args:
            if text(argument) in ("request", "self.request"):
                parts += (("entry", "request", self.value(argument)),)
            else:
                parts += self.read(argument)
        for keyword, argument in call.keywords.items():
            if keyword in _HOLDERS:
                parts += self.read(argument)
            else:
                parts += (("entry", keyword, self.value(argument)),)
        return parts

    def read(self, node: Node) -> Context:
        if node.type in _GROUPS:
            return tuple(part for child in children(node) for part in self.read(child))
        if node.type == "conditional_expression":
            return self.read(children(node)[0]) + self.read(children(node)[-1])
        if node.type == "pair":
            return self._entry(field(node, "key"), field(node, "value"))
        if node.type == "identifier":
            return self._variable(node)
        call = call_at(node)
        if not call:
            return ()
        if call.name == "locals":
            return self._locals(node)
        given = self.arguments(call) if call.name in _MAKERS or "context" in call.name else ()
        callee = self._reading.expr(field(node, "function"))
        return (*given, ("result", callee)) if callee and call.name != "dict" else given

    def _entry(self, key: Node | None, value: Node | None) -> Context:
        name = self._reading.literal(key) if key and key.type == "string" else None
        return (("entry", name, self.value(value)),) if name and value else ()

    def _variable(self, name: Node) -> Context:
        """Gather all that a function puts into a dictionary, in whatever order."""
        if text(name) in self._following:
            return ()
        self._following.add(text(name))
        function = around(name, "function_definition")
        parts: Context = ()
        for use in _words_in(function or self._reading.root, re.escape(name.text or b"")):
            parts += self._added(use)
        self._following.discard(text(name))
        return parts

    def _added(self, use: Node) -> Context:
        parent = use.parent
        above = parent and parent.parent
        if not parent or not above:
            return ()
        if "parameter" in parent.type and (
            function := defined_by(self._reading, around(use, "function_definition"))
        ):
            return (("parameter", function.key),)
        if parent.type.endswith("assignment") and field(parent, "left") == use:
            value = field(parent, "right")
            return self.read(value) if value else ()
        if parent.type == "subscript" and field(parent, "value") == use and field(above, "left") == parent:
            return self._entry(field(parent, "subscript"), field(above, "right"))
        call = call_at(above)
        if call and call.receiver == use and call.name == "update":
            return self.arguments(call)
        if call and call.receiver == use and call.name == "setdefault":
            return self._entry(call.argument(0), call.argument(1))
        return ()

    def _locals(self, call: Node) -> Context:
        function = around(call, "function_definition")
        assignments = [name.parent for name in _words_in(function, rb"\w+(?= = )")] if function else []
        pairs = [(field(each, "left"), field(each, "right")) for each in assignments if each]
        return tuple(("entry", text(name), self.value(value)) for name, value in pairs if name and value)


def _words_in(scope: Node, word: bytes) -> Iterator[Node]:
    for found in re.finditer(rb"(?<![\w.])%s\b" % word, scope.text or b""):
        start = scope.start_byte + found.start()
        node = scope.named_descendant_for_byte_range(start, start + len(found[0]))
        if node and node.type == "identifier":
            yield node


def sources_of(python: Resolver, path: str, context: Context, name: str, depth: int = 0) -> Iterator[Source]:
    """Yield the expressions that a context may have under a name."""
    if depth > _MAX_DEPTH:
        return
    for part in context:
        if part[0] != "entry":
            for file, inner in _contexts_behind(python, path, part):
                yield from sources_of(python, file, inner, name, depth + 1)
        elif part[1] == name:
            yield path, part[2]


def _contexts_behind(python: Resolver, path: str, part: tuple[Any, ...]) -> list[tuple[str, Context]]:
    return python.lookups.settle(("contexts behind", path, part), _behind, python, path, *part)


def _behind(python: Resolver, path: str, kind: str, subject: Any) -> list[tuple[str, Context]]:
    if kind == "loose":
        return [(path, python.listed(path, records.LOOSE + subject))]
    if kind == "view":
        view = python.op_instance(path, subject)
        return list(_of_view(python, view)) if isinstance(view, Instance) else []
    if kind in ("result", "helper"):
        table = records.RETURNED if kind == "result" else records.LOOSE
        return [(file, python.listed(file, table + key)) for file, key in _functions(python, path, subject)]
    calls = evidence(python, records.PASSES + subject.rpartition(".")[2])
    return [
        (file, given)
        for file, (callee, given) in calls
        if (path, subject) in _functions(python, file, callee)
    ]


def _functions(python: Resolver, path: str, callee: Expr) -> list[tuple[str, str]]:
    called = options(python.denote(path, callee))
    return [(function.path, function.key) for function in called if isinstance(function, Function)]


def _of_view(python: Resolver, view: Instance) -> Iterator[tuple[str, Context]]:
    """Yield what a class and its ancestors add, and then what Django's generic views do."""
    for kin in own_family(python, view):
        for method in ("get_context_data", "get_context"):
            yield kin.path, python.listed(kin.path, f"{records.RETURNED}{kin.key}.{method}")
        yield kin.path, python.listed(kin.path, records.LOOSE + kin.key)
    yield find_setting(python, view, "extra_context")
    yield view.path, (("entry", "view", ("instance", ("class", view.key))),)
    path, form = find_setting(python, view, "form_class")
    if form:
        yield path, (("entry", "form", ("instance", form[1])),)
    if kind := generic_kind(python, view):
        yield _of_generic_view(python, view, is_list=kind == "list")


def _of_generic_view(python: Resolver, view: Instance, is_list: bool) -> tuple[str, Context]:
    """Give the object, or the list of them, under each of its names."""
    path, model = model_of(python, view)
    names = list(setting(python, view, "context_object_name"))
    value: Expr
    if model:
        value = ("instance", model[1])
        names = names or [model[0].lower() + "_list" * is_list]
        if is_list:
            value = ("external", "list", value)
    else:
        path, itself = view.path, ("instance", ("class", view.key))
        value = ("call", ("member", itself, "get_queryset" if is_list else "get_object"))
    names += ["object_list", "page_obj"] if is_list else ["object"]
    return path, tuple(("entry", name, value) for name in names)


def model_of(python: Resolver, view: Instance) -> tuple[str, tuple[Any, ...]]:
    """Find a generic view's model: a file, and there the model's name and expression."""
    path, model = find_setting(python, view, "model")
    return (path, model) if model else find_setting(python, view, "view queryset")


def generic_kind(python: Resolver, view: Instance) -> str:
    """Give the ending that a generic view adds to the name of its template, or nothing for another class."""
    bases = " ".join((*outside_names(python, view), *(kin.key for kin in own_family(python, view)[1:])))
    found = re.search(r"(?:\b|Base)(List|Filter|Detail|Create|Update|Delete)View\b", bases)
    kinds = {"Filter": "list", "Create": "form", "Update": "form", "Delete": "confirm_delete"}
    return kinds.get(found[1], found[1].lower()) if found else ""


def default_template(python: Resolver, view: Instance) -> str:
    """Name the template of a generic view that names none: after its model, and the model's application."""
    path, model = model_of(python, view)
    kind = generic_kind(python, view)
    if not model or not kind or find_setting(python, view, "template_name")[0]:
        return ""
    made = python.op_instance(path, model[1])
    if not isinstance(made, Instance):
        return ""
    application = re.sub(r"/models(?:\.py|/.*)$|/[^/]*$", "", made.path, count=1).rpartition("/")[2]
    suffix = "".join(setting(python, view, "template_name_suffix")) or f"_{kind}"
    return f"{application}/{made.key.lower()}{suffix}.html"
