"""Lambdas, comprehensions and generators: the expressions that run apart from the code around them."""

from tree_sitter import Node

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.python.conditions import Conditions
from ix_hooks.graph.languages.python.scopes import Env
from ix_hooks.graph.languages.python.targets import bound_names, unpacked
from ix_hooks.graph.languages.syntax import children, text

_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "generator_expression": "Iterator",
    "dictionary_comprehension": "dict",
}


class Closures(Conditions):
    def read_lambda(self, node: Node) -> Expr:
        names = self.scope.outside_class()
        parameters = children(node.child_by_field_name("parameters"))
        expected = self._expectation(node) if parameters else None
        for index, parameter in enumerate(parameters):
            self.value(parameter.child_by_field_name("value"))
            value = expected and ("parameter", expected, index) if parameter.type == "identifier" else None
            names.update(dict.fromkeys(bound_names(parameter), value))
        fields, self.scope.fields = self.scope.fields, set()
        result = self.given(names, self.value, node.named_children[-1])
        self.scope.fields = fields
        return ("signature", result)

    def read_yield(self, node: Node) -> Expr:
        value = self.read_parenthesized_expression(node)
        delegates = node.child_count > 1 and node.children[1].type == "from"
        self.scope.yields.append(("element", value) if delegates else value)
        return None if delegates else ("sent", ("name", f"{self.scope.key}()"))

    def _expectation(self, node: Node) -> Expr:
        """The callable that a lambda is passed as. The call fills it in, once all its arguments are read."""
        arguments, where = node.parent, None
        if arguments and arguments.type == "keyword_argument":
            where = text(arguments.child(0))
            arguments = arguments.parent
        if not arguments or arguments.type != "argument_list":
            return None
        slot = self.facts.slot(self.owner)
        self.facts.names[slot] = None
        self.lambdas.setdefault(arguments.id, []).append((slot, where or children(arguments).index(node)))
        return ("name", slot)

    def _comprehension(self, node: Node) -> Expr:
        body, *clauses = children(node)
        loops = [clause.child_by_field_name("left") for clause in clauses]
        own = {name for target in loops if target for name in bound_names(target)}
        # Its own names must not leak, and the first iterable still sees the outer ones.
        beyond = self.scope.outside_class()
        outer = {name: self.scope.lookup(name) for name in (*own, *beyond)}
        fields = self.scope.fields
        made: Expr = self.given(outer, lambda _: self._clauses(node.type, body, clauses, beyond), node)
        self.scope.fields = fields
        return made

    read_list_comprehension = read_set_comprehension = _comprehension
    read_generator_expression = read_dictionary_comprehension = _comprehension

    def _clauses(self, kind: str, body: Node, clauses: list[Node], beyond: Env) -> Expr:
        if not clauses:
            parts = children(body) if body.type == "pair" else [body]
            return ("external", _COMPREHENSIONS[kind], *(self.value(part) for part in parts))
        parts = children(clauses[0])
        known: Env = {}
        if clauses[0].type == "for_in_clause":
            iterable = [self.value(part) for part in parts[1:]]
            self.scope.env.update(beyond)
            self.scope.fields = set()
            mark = len(self.scope.history)
            self.bind_locally(parts[0], ("element", iterable[0]) if iterable and iterable[0] else None)
            del self.scope.history[mark:]
        elif parts:
            known = self.condition(parts[0])[1]
        return self.given(known, lambda _: self._clauses(kind, body, clauses[1:], {}), body)  # type: ignore[no-any-return]

    def bind_locally(self, target: Node, value: Expr) -> None:
        """Bind the names of a comprehension's target, which are no variables of the scope around it."""
        if target.type == "identifier":
            self.scope.env[text(target)] = self.keep(value)
        else:
            for part, item in unpacked(target, self.keep(value)):
                self.bind_locally(part, item)
