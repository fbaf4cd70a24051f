"""The templates that Python renders with Django, Flask, Starlette or Jinja, and their contexts.

`render` and the like, `template_name` and a generic view's default name call the template. Any other string
that names one likely does. A context may come from a dictionary, keywords, a helper, `get_context_data` or a
generic view's model.

Not resolved: what a subclass adds to the context of a template that its base names, and templates in strings.
"""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, IMPORT, Expr, Facts, append_once
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field, words
from ix_hooks.graph.frameworks.kit.jinja import files, records
from ix_hooks.graph.frameworks.kit.jinja.contexts import Context, ContextReader, default_template
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.frameworks.kit.python_views import around, class_settings, defined_by, keep_setting
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.crossfile.paths import base_name
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Instance, Value, likely, options

_MODULES = rb"(?:django|flask|quart|\w*jinja2|\w+\.templating)"
_NAME = re.compile(rb"""(["'][\w/.@-]+\.(?:html?|xml|j2|jinja2?)["'])""")
_RENDERERS = words("""
    SimpleTemplateResponse TemplateResponse get_or_select_template get_template inclusion_tag render
    render_template render_to_response render_to_string select_template stream_template""")
_RENDERING = re.compile(rb"\b(?=\w++\()(?<!def )(\w*render\w*|\w*TemplateResponse|get_context_data)\(")
_RETURN = re.compile(
    rb"(return)(?<!\wreturn) (?:\{|dict\(|\w*(?:context|ctx|data|kwargs)\w*\b|super\(\)\.get_context)"
)
_SETTINGS = re.compile(
    rb"\n[ \t]+(model|queryset|form_class|context_object_name|extra_context|template_name(?:_suffix)?)\b"
)
_FOR_TEMPLATES = re.compile(r"(?i)templ|render|tm?pl")
_FOR_FILES = re.compile(r"(?i)open|join|path|file|with$|url|redirect|route|static|read|write|^get$")
_CHOICES = words(
    "list tuple conditional_expression boolean_operator parenthesized_expression keyword_argument"
)


class TemplateViews(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def needs_values(self, path: str, source: bytes) -> bool:
        return not _is_test_case(path, source)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        contexts = ContextReader(reading)
        named: set[int] = set()  # the calls that hold a template's name
        for string in reading.find(_NAME):
            if string.type == "string":
                named.update(self._add_name(reading, contexts, string, _is_test_case(path, source)))
        if _is_test_case(path, source):
            return
        for call in reading.calls(_RENDERING):
            if call.node.id not in named:
                _add_loose(reading, call, contexts.arguments(call))
        for statement in reading.find(_RETURN):
            function = defined_by(reading, around(statement, "function_definition"))
            if function and statement.type == "return_statement":
                for part in contexts.read(children(statement)[0]):
                    append_once(facts.names, records.RETURNED + function.key, part)
        if b"View" in source:
            self._add_settings(reading, contexts)

    def _add_name(self, reading: Reading, contexts: ContextReader, string: Node, is_test: bool) -> list[int]:
        """Refer to the template that a string names. Returns the call that takes it with a context."""
        name, place = posixpath.normpath(reading.literal(string) or ""), string
        while place.parent and place.parent.type in _CHOICES:
            place = place.parent
        parent = place.parent
        call = call_at(parent.parent) if parent and parent.type == "argument_list" else None
        target = text(field(parent, "left")) if parent and parent.type == "assignment" else ""
        if place.type == "keyword_argument":
            target = text(field(place, "name"))
        is_proven = target.endswith("template_name") or bool(call and call.name in _RENDERERS)
        if not is_proven and not _may_be_template(target or (call.name if call else ""), is_test):
            return []
        # A test may give the engine templates of its own, in strings.
        owner, is_proven = reading.owner(string), is_proven and not is_test
        file: Expr = (self.name, "template", name, is_proven)
        reading.facts.refer(base_name(name), IMPORT, file, line(string), owner)
        reading.facts.refer(base_name(name), CALL, (self.name, "symbol", file), line(string), owner)
        if is_test:
            return []
        given = _given_by(contexts, call)
        context = given or _context_around(reading, string)
        if call and call.name == "as_view":
            context += (("view", reading.expr(call.receiver)),)
        elif call and call.name not in _RENDERERS:
            context += (("helper", reading.expr(field(call.node, "function"))),)
        reading.facts.testify(records.RENDERS + base_name(name), name, is_proven, context)
        return [call.node.id] if call and given else []

    def _add_settings(self, reading: Reading, contexts: ContextReader) -> None:
        facts = reading.facts
        for owner, name, value in class_settings(reading, _SETTINGS):
            if owner.endswith(".Meta"):
                continue
            if name == "extra_context":
                keep_setting(reading, owner, name, *contexts.read(value))
            elif name not in ("model", "queryset", "form_class"):
                keep_setting(reading, owner, name, reading.literal(value) or "")
            elif named := _class_in(value):
                written = text(named).rpartition(".")[2]
                keep_setting(
                    reading, owner, name.replace("queryset", "view queryset"), written, reading.expr(named)
                )
                if name != "form_class":
                    facts.testify(records.MODEL_VIEW + written.lower(), owner)
                    file: Expr = (self.name, "default", owner)
                    facts.refer("template_name", IMPORT, file, line(value), owner)
                    facts.refer("template_name", CALL, (self.name, "symbol", file), line(value), owner)

    def op_template(self, resolver: Resolver, path: str, name: str, is_proven: bool) -> Value:
        found = files.rendered(resolver, path, name)
        return found if is_proven else likely(found)

    def op_default(self, resolver: Resolver, path: str, key: str) -> Value:
        name = default_template(resolver, Instance(path, key))
        found = (name and files.rendered(resolver, path, name)) or NULL
        has_own_choice = resolver.lookups.has(path, f"{key}.get_template_names")
        return likely(found) if has_own_choice else found

    def op_symbol(self, resolver: Resolver, path: str, file: Expr) -> Value:
        found = resolver.denote(path, file)
        return files.symbol_of(resolver, found) if any(options(found)) else NULL


def _is_test_case(path: str, source: bytes) -> bool:
    """Tell tests, whose contexts show little, from the views of an application that they use."""
    return layout.is_test(path) and b"def test" in source


def _may_be_template(taker: str, is_test: bool) -> bool:
    """Judge a file's name by the variable, keyword or function that takes it."""
    if _FOR_TEMPLATES.search(taker):
        return True
    return not is_test and not _FOR_FILES.search(taker)


def _given_by(contexts: ContextReader, call: Call | None) -> Context:
    """Read the context in a call, or in the `render` of the template that it returns."""
    if not call or around(call.node, "decorator"):
        return ()
    outer = call_at(call.node.parent and call.node.parent.parent)
    if outer and outer.receiver == call.node and outer.name.startswith("render"):
        return contexts.arguments(outer)
    parts = contexts.arguments(call)
    if all(part[1] in ("template_name", "request") for part in parts) and call.name not in _RENDERERS:
        return ()
    return parts


def _context_around(reading: Reading, name: Node) -> Context:
    """Say where the context of a template is, if it does not come in the same call as the name."""
    if decorator := around(name, "decorator"):
        function = defined_by(reading, decorator.parent)
        return (("result", ("function", function.key)),) if function else ()
    scope = defined_by(reading, around(name, "function_definition", "class_definition"))
    if not scope:  # a template that is loaded once, and kept in a variable
        return (("loose", reading.owner(name)),)
    if scope.kind == "class":
        return (("view", ("class", scope.key)),)
    if "template" in scope.name and scope.kind == "method":
        return (("view", ("class", scope.key.rpartition(".")[0])), ("loose", scope.key))
    return (("loose", scope.key),)


def _add_loose(reading: Reading, call: Call, context: Context) -> None:
    """Keep a context whose template is named elsewhere: in the function, its class, or the callee."""
    if not context:
        return
    facts = reading.facts
    scopes = [defined_by(reading, around(call.node, "function_definition"))]
    if call.name == "get_context_data" or re.search(r"self\.(?:render|\w*template)", text(call.node)):
        scopes.append(defined_by(reading, around(call.node, "class_definition")))
    keys = [scope.key for scope in scopes if scope]
    if call.name == "render" and text(call.receiver) in facts.names:
        keys = [text(call.receiver)]
    for key in keys:
        for part in context:
            append_once(facts.names, records.LOOSE + key, part)
    if call.name not in _RENDERERS and (callee := reading.expr(field(call.node, "function"))):
        facts.testify(records.PASSES + call.name, callee, context)


def _class_in(value: Node | None) -> Node | None:
    """Find the class that an expression begins with, as `Book` in `models.Book.objects.all()`."""
    while value and value.type in ("identifier", "attribute", "call"):
        if value.type != "call" and text(field(value, "attribute") or value)[:1].isupper():
            return value
        value = field(value, "object", "function")
    return None
