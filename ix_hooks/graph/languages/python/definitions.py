"""Python's modules, classes and functions."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

from tree_sitter import Node

from ix_hooks.graph import facts as f
from ix_hooks.graph import frameworks
from ix_hooks.graph.facts import Expr, Facts, Param, Signature, union
from ix_hooks.graph.frameworks.base import Framework, Header
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python.bindings import Bindings
from ix_hooks.graph.languages.python.expressions import NULL, STR
from ix_hooks.graph.languages.python.fields import IN_CLASS
from ix_hooks.graph.languages.python.inference.evidence import Call, Evidence
from ix_hooks.graph.languages.python.modules import importable_name
from ix_hooks.graph.languages.python.parsing import PARSER, parse_tolerantly
from ix_hooks.graph.languages.python.scopes import CLASS, FUNCTION, Env, Scope
from ix_hooks.graph.languages.python.targets import bound_names
from ix_hooks.graph.languages.syntax import children, line, span, text
from ix_hooks.graph.languages.walker import Handlers

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_KNOWN_DECORATORS = ("property", "reify", "staticmethod", "classmethod", "abstractmethod", "setter", "wraps")
_QUERIES = ("QuerySet", "Query", "Select")


def extract(path: str, source: bytes, facts: Facts) -> None:
    if not path.endswith(".ipynb"):
        facts.provides.add(importable_name(path))
    root, parsed = parse_tolerantly(source, facts)
    Extractor(facts, path, parsed).module(root)


class Extractor(Bindings):
    def __init__(self, facts: Facts, path: str, source: bytes) -> None:
        super().__init__(facts, source, Evidence(facts, layout.is_test(path)))
        self.frameworks = frameworks.triggered_by("python", path, source).values()
        self.path, self.watchers = path, _watchers(tuple(self.frameworks))
        if any(framework.needs_values(path, source) for framework in self.frameworks):
            self.readers = _recording_readers()

    def module(self, root: Node) -> None:
        module = self.scope
        self.run_block(root)
        self._finish(module)
        self.export_globals(module.env)
        self.fields.export()
        self.evidence.export()

    def _finish(self, scope: Scope) -> None:
        """Read the bodies of a scope's functions, which can see names that are bound below them."""
        for read_body in scope.deferred:
            read_body()
        scope.deferred.clear()

    def run_decorated_definition(self, node: Node) -> None:
        definition = node.named_children[-1]
        if definition.type == "class_definition":
            self.run_class_definition(definition, node)
        elif definition.type == "function_definition":
            self.run_function_definition(definition, node)

    def _decorate(self, decorators: list[Node]) -> list[Expr]:
        return [
            self.read_call(node, f.DECORATOR) if node.type == "call" else self.named(node, f.DECORATOR)
            for node in decorators
        ]

    def _define(self, node: Node, whole: Node, kind: str, role: str = "") -> str:
        name = node.child_by_field_name("name") or node
        role = role or ("local" if self.scope.is_local else "")
        return self.facts.define(self.scope.key, self.word(name), kind, line(name), span(whole), role)

    def _type_params(self, node: Node | None) -> Env:
        params: Env = {}
        for part in children(node):
            name, _, _ = text(part).lstrip("*").partition(":")
            inner = children(part)[0]
            bound = self.annotation(children(inner)[-1]) if inner.type == "constrained_type" else None
            params[name.strip()] = ("type_param", name.strip(), bound and ("instance", bound))
        return params

    def run_type_alias_statement(self, node: Node) -> None:
        left, right = children(children(node)[0])[0], children(node)[-1]
        name = children(left)[0] if left.type == "generic_type" else left
        if name.type != "identifier":  # `type(self).x = 1`, which the grammar misreads
            self.value(children(right)[0])
            return
        params = self._type_params(children(left)[-1] if left.type == "generic_type" else None)
        role = "local" if self.scope.is_local else ""
        key = self.facts.define(self.scope.key, text(name), "type", line(name), span(node), role)
        self.scope.bind(text(name), ("variable", key, self.given(params, self.annotation, right)))

    def run_class_definition(self, node: Node, whole: Node | None = None) -> None:
        outside, owner, name = self.scope, self.owner, self.word(node.child_by_field_name("name") or node)
        key = self.owner = self._define(node, whole or node, "class")
        decorators = _decorators(whole)
        self._decorate(decorators)
        written = [text(decorator) for decorator in decorators]
        type_params = self._type_params(node.child_by_field_name("type_parameters"))
        bases, flags = [], list(map(_last_name, written))
        for base in children(node.child_by_field_name("superclasses")):
            if base.type == "keyword_argument":
                value = self.value(base)
                flags.append(text(base.named_children[0]))
                if flags[-1] == "metaclass":
                    self.facts.names[f"{key} metaclass"] = ("instance", value)
            else:
                bases.append(("instance", self.given(type_params, lambda n: self.named(n, f.INHERITS), base)))
        self.facts.signatures[key] = Signature(tuple(type_params), tuple(bases), (), tuple(flags))
        frame = outside.frame
        # Inside a function, the class's own name is already usable in its annotations.
        visible = frame.outer | frame.env | {name: ("class", key)} if frame.is_local else frame.env
        body = self.scope = Scope(CLASS, key, visible | type_params if type_params else visible, outside)
        body.type_params = outside.type_params | type_params
        body.decorators = [*outside.decorators, *written]
        self.run_block(node.child_by_field_name("body"))
        self._export_members(body)
        self.scope, self.owner = outside, owner
        outside.bind(name, ("class", key))

    def _export_members(self, body: Scope) -> None:
        for name, value in body.env.items():
            if isinstance(name, str):
                first = value[1] if value and value[0] == "union" else value
                is_definition = first and first[0] in ("function", "class", "variable", "imported", "module")
                field = ("variable", "", (IN_CLASS, body.key, name, value))
                if not is_definition:
                    self.evidence.stores[("self", body.key), name, value] = None
                self.facts.names[f"{body.key}.{name}"] = value if is_definition else field
        if body.declared:
            self.facts.names[f"{body.key}.field order"] = ("list", *body.declared)

    def run_function_definition(self, node: Node, whole: Node | None = None) -> None:
        outside, owner, name = self.scope, self.owner, self.word(node.child_by_field_name("name") or node)
        decorators = _decorators(whole)
        written = list(map(text, decorators))
        flags = tuple(map(_last_name, written))
        is_method = outside.kind == CLASS
        if "overload" in flags:  # the implementation below is the definition
            self._decorate(decorators)
            outside.overloads.setdefault(name, []).append(self._signature(node)[-1])
            return
        role = "constructor" if is_method and name in ("__init__", "__new__") else ""
        key = self.owner = self._define(node, whole or node, "method" if is_method else "function", role)
        if decorators:
            applied = self._decorate(decorators)
            outermost = applied[0]
            if not flags[-1].lower().endswith(_KNOWN_DECORATORS):
                self.evidence.calls[Call(applied[-1], (("function", key),), ())] = None
            if not name.startswith("test") and not flags[0].lower().endswith(_KNOWN_DECORATORS):
                self.facts.names[f"{key} decorated"] = ("call", outermost, ("function", key))
        type_params = self._type_params(node.child_by_field_name("type_parameters"))
        params, defaults, returns = self.given(type_params, self._signature, node)
        if outside.overloads and (overloads := outside.overloads.pop(name, None)) and not returns:
            # Which overload applies is not worked out, so their results are certain only if they agree.
            returns = overloads[0] if len(set(overloads)) == 1 else ("doubted", union(overloads))
        body = Scope(FUNCTION, key, {}, outside)
        env = self._parameters(body, params, defaults)
        if is_method:
            body.class_key, body.receiver = outside.key, None
            if "staticmethod" not in flags and params and params[0][1] in (f.POSITIONAL, f.EITHER):
                (first, _, _, declared), *params = params
                body.receiver = ("self", outside.key)
                if "classmethod" in flags or "classproperty" in flags or name in _IMPLICIT_CLASS_METHODS:
                    body.receiver = ("type_of", body.receiver)
                env[first] = body.receiver
                returns = ("of_receiver", returns, declared) if declared and returns else returns
        if self.frameworks and (decorators or params) and not outside.is_local:
            header = Header(key, name, outside.key, line(node), params, written, outside.decorators)
            for framework in self.frameworks:
                env |= framework.supply_parameters(header, self.facts)
        if outside.is_local:
            self.share_nonlocals(node)
        body.env = outside.type_params | type_params | env
        body.declared = {name: env[name] for name, _, _, declared in params if declared}
        if params or flags:
            self.facts.signatures[key] = Signature((), (), tuple(params), flags)
        frame = outside.frame
        frame.deferred.append(partial(self._body, node, body, frame.capture(), returns, flags))
        self.owner = owner
        if is_method and flags and any(flag.lower().endswith(("property", "reify")) for flag in flags):
            outside.bind(name, ("variable", key, ("name", f"{key}()")))
        elif not (name in outside.env and {"setter", "deleter", "getter"}.intersection(flags)):
            outside.bind(name, ("function", key))
        elif "setter" in flags:
            self.facts.names[f"{outside.key}.{name} setter"] = ("variable", key, None)

    def _parameters(self, body: Scope, params: list[Param], defaults: Env) -> Env:
        """Say what each parameter stands for inside its function."""
        env: Env = {}
        for name, passing, _, declared in params:
            passed = ("param", body.key, name, defaults.get(name))
            env[name] = self.keep(declared) if declared else passed
            if declared and _is_vague(declared):
                env[name] = self.keep(("refined", declared, passed))
            if passing == f.REST:
                body.rest = env[name]
            elif passing == f.KEYWORD_REST:
                body.keyword_rest = env[name]
        return env

    def _signature(self, node: Node) -> tuple[list[Param], Env, Expr]:
        """Read the parameters, those of their defaults that inference can use, and the result."""
        params: list[Param] = []
        defaults: Env = {}
        passing = f.EITHER
        for part in children(node.child_by_field_name("parameters")):
            kind = part.type
            if kind == "identifier":
                params.append((self.word(part), passing, False, None))
            elif kind == "positional_separator":
                params = [(name, f.POSITIONAL, optional, declared) for name, _, optional, declared in params]
            elif kind == "keyword_separator":
                passing = f.KEYWORD
            elif names := bound_names(part):
                annotation, default = part.child_by_field_name("type"), part.child_by_field_name("value")
                declared = ("instance", self.annotation(annotation)) if annotation else None
                if self.evidence.is_informative(value := self.value(default)):
                    defaults[names[0]] = self.keep(value)
                stars = (part.text or b"")[:2]
                if stars == b"**":
                    params.append((names[0], f.KEYWORD_REST, True, ("external", "dict", STR, declared)))
                elif stars.startswith(b"*"):
                    params.append((names[0], f.REST, True, ("external", "Sequence", declared)))
                    passing = f.KEYWORD
                else:
                    params.append((names[0], passing, default is not None, declared))
        returns = node.child_by_field_name("return_type")
        return params, defaults, ("instance", self.annotation(returns)) if returns else None

    def _body(
        self, node: Node, scope: Scope, captured: Callable[[], Env], returns: Expr, flags: tuple[str, ...]
    ) -> None:
        scope.outer, scope.result = captured(), returns
        self.scope, self.owner = scope, scope.key
        self.run_block(node.child_by_field_name("body"))
        # A name that is bound anywhere in a function is local to all of it, above the binding too.
        for name in scope.read_from_outside.intersection(scope.env) - scope.globals - scope.nonlocals:
            if values := [value for bound, value in scope.history if bound == name]:
                self._make_local(scope, name, union(values))
        if returns is None and scope.yields:
            returns = ("external", "Iterator", union(scope.yields))
        elif returns is None and scope.returns.count(NULL) < len(scope.returns):
            # One that returns nothing is left unknown: it is usually there to be overridden.
            returns = union(scope.returns)
        elif scope.returns and _is_vague(returns):
            returns = ("refined", returns, union(scope.returns))
        if flags and any(flag.endswith("contextmanager") for flag in flags):
            returns = ("external", "ContextManager", ("element", returns))
        if flags and f"{scope.key} decorated" in self.facts.names:
            returns = ("replaced", ("name", f"{scope.key} decorated"), returns)
        if returns:
            self.facts.names[f"{scope.key}()"] = returns
        self._finish(scope)

    def _make_local(self, scope: Scope, name: str, value: Expr) -> None:
        """Correct the calls of a name above its binding, which a lambda may well make."""
        outer = scope.outer.get(name, ("global", name))
        calls = [
            line for line, owner in self.facts.references.get((name, f.CALL, outer), ()) if owner == scope.key
        ]
        self.facts.retract(name, outer, scope.key)
        for number in calls if value else ():
            self.facts.refer(name, f.CALL, value, number, scope.key)


@cache
def _recording_readers() -> Handlers:
    """Make readers that fill `facts.values` as well. Other files are spared even a test for it."""
    readers = Extractor.handlers("read_", "look_through", PARSER.language)

    def record(extractor: Extractor, node: Node) -> Expr:
        expr = readers[node.kind_id](extractor, node)
        if expr:
            extractor.facts.values[node.id] = expr
        return expr

    return defaultdict(lambda: record)


@cache
def _watchers(shown: tuple[Framework, ...]) -> dict[str, list[Framework]]:
    watchers: dict[str, list[Framework]] = {}
    for framework in shown:
        for name in framework.watched_calls:
            watchers.setdefault(name, []).append(framework)
    return watchers


def _is_vague(declared: Expr) -> bool:
    """Tell whether a type is that of a query, written without the model that it is a query of."""
    named = declared[1] if declared and declared[0] == "instance" else None
    return named is not None and named[0] in ("global", "imported", "member") and named[-1] in _QUERIES


def _decorators(whole: Node | None) -> list[Node]:
    return [children(part)[0] for part in children(whole) if part.type == "decorator"] if whole else []


def _last_name(decorator: str) -> str:
    return decorator.partition("(")[0].rpartition(".")[2]
