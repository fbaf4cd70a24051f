"""What Python offers to every template: tags, filters, globals and the results of context processors.

Libraries are found by `load` and `builtins`. An inclusion tag's context and arguments are followed.

Not resolved: whether the settings list a context processor, what a tag's node puts in the context, and
Jinja's tests.
"""

import posixpath
import re

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import call_at, field
from ix_hooks.graph.frameworks.kit.jinja import records
from ix_hooks.graph.frameworks.kit.jinja.contexts import Context, ContextReader
from ix_hooks.graph.frameworks.kit.python_views import around, defined_by
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages.syntax import children, text

_DJANGO = re.compile(rb"\bregister\.(filter|tag|(?:simple|simple_block|inclusion|assignment)_tag)\b")
_FLASK = re.compile(rb"\.((?:add_)?(?:app_)?template_(?:filter|global))\b")
_ENVIRONMENT = re.compile(rb"(?:env\w*|environment|jinja\w*)\.(filters|globals)(?:\[|\.update\()")
_RETURN = re.compile(rb"\b(return) ")
_PROCESSOR = re.compile(r"@[\w.]+context_processor\b")
_BUILTINS = re.compile(rb"""["']builtins["']: *[\[(]([^\])]*)""")


class TemplateLibraries(Framework):
    def needs_values(self, path: str, source: bytes) -> bool:
        return True

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        contexts = ContextReader(reading)
        library = posixpath.splitext(posixpath.basename(path.removesuffix("/__init__.py")))[0]
        for method in reading.find(_DJANGO):
            _register(reading, method, records.FILTER if text(method) == "filter" else records.TAG, library)
        for method in reading.find(_FLASK):
            _register(reading, method, records.FILTER if "filter" in text(method) else records.GLOBAL, "")
        for table in reading.find(_ENVIRONMENT):
            topic = records.FILTER if text(table) == "filters" else records.GLOBAL
            _offer(facts, topic, _added_to(reading, contexts, table))
        if "context_processor" in path or b"context_processor" in source:
            for statement in reading.find(_RETURN):
                if statement.type == "return_statement" and _is_in_processor(reading, statement):
                    _offer(facts, records.GLOBAL, contexts.read(children(statement)[0]))
        for listed in _BUILTINS.findall(source):
            for name in re.findall(r"""\.(\w+)["']""", listed.decode("utf-8", "replace")):
                facts.testify(records.BUILTIN + name)


def _register(reading: Reading, method: Node, topic: str, library: str) -> None:
    """Read a registration: a decorator with or without arguments, or a call that is given the function."""
    if method.type != "identifier":
        return
    call = call_at(method.parent and method.parent.parent)
    given = [*call.args, *call.keywords.values()] if call else []
    names = [
        node
        for node in (call.args if call else ())
        if node.type == "string" and "inclusion" not in text(method)
    ]
    name = reading.literal(call.keywords.get("name") or next(iter(names), None)) if call else None
    decorator = around(method, "decorator")
    function: Expr
    if decorator and (decorated := defined_by(reading, decorator.parent)):
        function, own_name = (
            ("class" if decorated.kind == "class" else "function", decorated.key),
            decorated.name,
        )
    else:
        outer = call_at(call.node.parent) if call else None  # as in `register.simple_tag(name="a")(f)`
        named = [
            node for node in (outer.args if outer else given) if node.type in ("identifier", "attribute")
        ]
        if not named:
            return
        function, own_name = reading.expr(named[0]), text(named[0]).rpartition(".")[2]
    reading.facts.testify(topic + (name or own_name), function, library)


def _added_to(reading: Reading, contexts: ContextReader, table: Node) -> Context:
    """Read `env.filters["a"] = f` and `env.filters.update(...)`."""
    use = table.parent and table.parent.parent
    statement = use and use.parent
    if not use or not statement:
        return ()
    if call := call_at(statement):
        return contexts.arguments(call)
    name, value = reading.literal(field(use, "subscript")), field(statement, "right")
    if name and value and field(statement, "left") == use:
        return (("entry", name, contexts.value(value)),)
    return ()


def _offer(facts: Facts, topic: str, context: Context) -> None:
    for kind, *entry in context:
        if kind == "entry":
            facts.testify(topic + entry[0], entry[1], "")


def _is_in_processor(reading: Reading, statement: Node) -> bool:
    function = around(statement, "function_definition")
    if not function or not function.parent:
        return False
    if function.parent.type == "decorated_definition":
        return any(_PROCESSOR.match(text(decorator)) for decorator in children(function.parent))
    takes_request = text(field(function, "parameters")).startswith(("(request", "(_"))
    return takes_request and "context_processor" in reading.path
