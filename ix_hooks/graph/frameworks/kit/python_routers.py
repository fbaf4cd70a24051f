"""What Flask and FastAPI share: routers that are variables, and routes that decorators put on them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import Definition, Expr
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field, words
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.frameworks.kit.python_views import around, defined_by
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.base import WebFramework, local_router
from ix_hooks.graph.frameworks.routing.records import ANY, METHODS, Action, Route, Router
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Foreign, Function, TypeOf, Value, options

# This and a router's key, in a file's table, name the framework that made it.
_MADE_BY = "router made @"
_WEB_PACKAGES = b"flask|quart|fastapi|starlette"
_PASSED = re.compile(rb"[(,=]\s*(\w*(?:bp|blueprint|router|api|namespace))(?=\s*[,)])")
_MOUNTING = words("Api Mount add_namespace include_router mount register_blueprint")
_APPLICATION = re.compile(r"(?:app|application|self)\)?$")
# The operation that names a function's parameter from outside: it has the function, and a position or a name.
_PARAMETER = "router parameter"
_SEQUENCES = ("list", "tuple", "set")


class PythonRouters(WebFramework):
    PACKAGES: tuple[bytes, ...] = ()

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, b"|".join(self.PACKAGES))

    def is_anothers(self, source: bytes) -> bool:
        """Tell a file of the other framework, whose `@app.get` looks the same."""
        return imports(source, _WEB_PACKAGES) and not imports(source, b"|".join(self.PACKAGES))

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        """Give a class a route for each method that it answers, and a function GET by default."""
        if isinstance(route.router, tuple):
            if isinstance(resolver.denote(path, route.router), Foreign):  # such as `mock.patch`
                return []
            for home, key in self.routers(resolver, path, route.router):
                if resolver.listed(home, _MADE_BY + key) not in ((), (self.name,)):
                    return []
        found = []
        for action in super().actions(resolver, path, route):
            if isinstance(action.handler, TypeOf):
                found += _class_actions(resolver, action)
            elif action.method == ANY:
                found.append(action._replace(method="GET"))
            else:
                found.append(action)
        return found

    def routers(self, resolver: Resolver, path: str, expr: Expr) -> list[Router]:
        if not expr or expr[0] != _PARAMETER:
            return super().routers(resolver, path, expr)
        function, where = resolver.denote(path, expr[1]), expr[2]
        if not isinstance(function, Function) or not function.key:
            return []
        parameters = resolver.lookups.signature(function.path, function.key).params
        names = [each[0] for each in parameters if each[0] not in ("self", "cls")]
        return [
            (function.path, _parameter_key(function.key, name))
            for position, name in enumerate(names)
            if where in (position, name)
        ]

    def is_root(self, resolver: Resolver, router: Router) -> bool:
        """A parameter that is not seen to be given a router is the root only if it is named as one."""
        return not router[1].endswith(")") or bool(_APPLICATION.search(router[1]))

    def add_passed(self, reading: Reading) -> None:
        """Mount the parameter of each function that is given a router, and may put routes on it."""
        for argument in reading.find(_PASSED):
            listed = around(argument, "argument_list")
            call = call_at(listed and listed.parent)
            if not call or call.name in _MOUNTING:
                continue
            callee = reading.expr(field(call.node, "function"))
            for where, given in (*enumerate(call.args), *call.keywords.items()):
                if callee and given == argument:
                    self.add_mount(reading.facts, router_named(reading, given), (_PARAMETER, callee, where))

    def mounted(self, reading: Reading, node: Node) -> Expr:
        """Name a router that is being mounted. A variable holds the routes of the factory that filled it."""
        router = router_named(reading, node)
        made = reading.assigned(node) if node.type == "identifier" else None
        factory = call_at(made)
        if factory and not factory.name[:1].isupper():
            self.add_mount(reading.facts, router, router_named(reading, made))
        return router

    def add_url_for(self, reading: Reading, call: Call, name: str) -> None:
        """Refer to a route by its name, with the method of the client that is given the URL."""
        place, owner = line(call.args[0]), reading.owner(call.node)
        self.add_named_request(reading.facts, place, owner, name, _method_around(call.node))

    def add_made(self, reading: Reading, call: Call, prefix: Text, name: str = "") -> Expr:
        """Declare the router that a constructor makes, and name it. It must be assigned to something."""
        assignment = call.node.parent
        target = assignment and assignment.type == "assignment" and assignment.child_by_field_name("left")
        if not target:
            return None
        key = self.key_of(reading, target)
        reading.facts.names[_MADE_BY + key] = ("list", self.name)
        self.add_router(reading.facts, key, prefix, name)
        return local_router(key)

    def key_of(self, reading: Reading, target: Node) -> str:
        """Give the key of the router that is assigned to a target. One that is returned is its function's."""
        if variable := reading.definition(field(target, "attribute") or target):
            return variable.key
        key = _local_key(reading, target)
        if _is_returned(target):
            self.add_mount(reading.facts, local_router(reading.owner(target)), local_router(key))
        return key


def router_named(reading: Reading, node: Node | None) -> Expr:
    """Name the router that an expression stands for. A call stands for the one that its function returns."""
    if call := call_at(node):
        return reading.expr(call.name_node)
    if node is None:
        return None
    if function := _function_given(reading, node):
        return local_router(_parameter_key(function.key, text(node)))
    if expr := reading.expr(node):
        return expr
    made = reading.assigned(node)
    if made and (call_at(made) or made.type == "list") and _function_around(made):
        return local_router(_local_key(reading, made, text(node)))
    if _APPLICATION.search(text(node)):
        return None
    match reading.expr(node.parent):
        case ("member", ("module", _) as module, _):  # for which the language leaves no reference
            return tuple(module)
    return ("null",)  # a router whose place is unknown


def each_of(reading: Reading, node: Node | None) -> list[Node]:
    """List the items of a sequence, or the values of a loop's variable. Any other node is its own."""
    if node is None:
        return []
    if node.type in _SEQUENCES:
        return children(node)
    loop = around(node, "for_statement")
    while loop and not re.fullmatch(rf"(?:\w+, *)?{re.escape(text(node))}", text(field(loop, "left"))):
        loop = around(loop, "for_statement")
    return (loop and _looped_over(reading, loop)) or [node]


def _looped_over(reading: Reading, loop: Node) -> list[Node]:
    """List the items of a loop's sequence, or the values of its dictionary."""
    values = field(loop, "right")
    view = call_at(values)
    if view and view.name in ("items", "values"):
        values = view.receiver
    if values and values.type == "identifier":
        values = reading.assigned(values)
    if values and view and values.type == "dictionary":
        return [value for pair in children(values) if (value := field(pair, "value"))]
    if values and values.type in (*_SEQUENCES, "expression_list") and "," not in text(field(loop, "left")):
        return children(values)
    return []


def methods_of(reading: Reading, call: Call) -> list[str]:
    listed = call.keywords.get("methods")
    if listed and listed.type == "identifier":
        listed = reading.assigned(listed) or listed
    return [method for item in each_of(reading, listed) if (method := reading.literal(item))]


def decorated(
    reading: Reading, pattern: re.Pattern[bytes], keyword: str
) -> Iterator[tuple[Call, Text, Definition]]:
    """Yield the decorators that a pattern finds, each with its path and what it decorates."""
    for call in reading.calls(pattern):
        whole = call.node.parent and call.node.parent.parent
        inner = whole and whole.child_by_field_name("definition")
        handler = reading.definition(inner and inner.child_by_field_name("name"))
        url = reading.text(call.argument(0, keyword))
        if handler and is_path(url):
            yield call, url, handler


def is_path(url: Text) -> bool:
    return not url or not isinstance(url[0], str) or url[0].startswith("/")


def expr_of(definition: Definition) -> Expr:
    if definition.kind == "class":
        return ("class", definition.key)
    return ("function", definition.key)


def _class_actions(resolver: Resolver, action: Action) -> list[Action]:
    found = []
    for method in METHODS:
        member = resolver.member(action.handler, method.lower())
        if action.method in (ANY, method) and (handler := _function_in(member)):
            found.append(action._replace(method=method, handler=handler))
    dispatch = _function_in(resolver.member(action.handler, "dispatch_request"))
    return found or [action._replace(handler=dispatch or action.handler)]


def _function_in(member: Value) -> Value:
    """Take the project's own method, which a base from outside may leave in doubt."""
    return next((option for option in options(member) if isinstance(option, Function)), None)


def _method_around(url: Node) -> str:
    """Read the method in `client.post(url)`. A query may be added to the URL."""
    while url.parent and url.parent.type in ("binary_operator", "parenthesized_expression"):
        url = url.parent
    call = call_at(url.parent and url.parent.parent)
    if call and call.args[:1] == [url] and call.name.upper() in METHODS:
        return call.name
    return ""


def _function_given(reading: Reading, name: Node) -> Definition | None:
    """Find the function that has a name as its parameter, and does not assign it."""
    if name.type != "identifier" or reading.assigned(name):
        return None
    function = _function_around(name)
    while function:
        parameters = children(field(function, "parameters"))
        if any(text((children(each) or [each])[0]) == text(name) for each in parameters):
            return defined_by(reading, function)
        function = _function_around(function)
    return None


def _parameter_key(function: str, name: str) -> str:
    return f"{function}({name})"


def _local_key(reading: Reading, node: Node, name: str = "") -> str:
    return f"{reading.owner(node)} {name or text(node)}"


def _function_around(node: Node) -> Node | None:
    return around(node, "function_definition")


def _is_returned(variable: Node) -> bool:
    return bool(re.search(rf"\breturn {re.escape(text(variable))}\b(?!\.)", text(_function_around(variable))))
