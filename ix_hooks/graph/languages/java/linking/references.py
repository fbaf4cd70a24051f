"""Resolves method references, whose arguments are the parameters of the interface that they stand for."""

from collections.abc import Sequence

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.linking.calls import Calls, Found
from ix_hooks.graph.languages.java.linking.methods import Method
from ix_hooks.graph.languages.java.linking.overloads import Lambda, Reference
from ix_hooks.graph.languages.java.linking.types import ANY, unbounded
from ix_hooks.graph.link.values import Instance, TypeOf, Value, substitute, type_params_in


class References(Calls):
    def op_lambda(self, path: str, *details: object) -> Value:
        """A function has no type of its own. Only a call's arguments look inside it."""
        return None

    op_reference = op_lambda

    def op_referred(self, path: str, receiver: Expr, name: str, expected: Expr) -> Value:
        found = self.lookup(path, receiver, name)
        if len(found.methods) > 1 and (function := self.function_type(self.evaluate(path, expected))):
            matches = self._matches(Reference(path, receiver, name, expected), found, function.params)
            found = found._replace(methods=tuple(method for method, _ in matches) or found.methods)
        return found.meaning

    def _names_type(self, reference: Reference) -> bool:
        return isinstance(self.evaluate(reference.path, reference.receiver), TypeOf)

    def _matches(
        self, reference: Reference, found: Found, params: Sequence[Value]
    ) -> list[tuple[Method, Sequence[Value]]]:
        """The methods that may be meant, each with its arguments."""
        # A variable that is still to be inferred can be anything.
        args = [None if param == ANY else unbounded(param) for param in params]
        if reference.name == table.CONSTRUCTOR or not self._names_type(reference):
            return [(each.method, args) for each in self.choose(found.methods, args)]
        matches: list[tuple[Method, Sequence[Value]]] = [
            (each.method, args)
            for each in self.choose(found.methods, args)
            if table.STATIC in each.method.flags
        ]
        # In `Item::price`, the first argument is the receiver.
        if args and self.is_subtype(args[0], found.owner) is not False:
            view = self.seen_as(args[0], found.owner) if isinstance(found.owner, Instance) else None
            methods = self.methods(view, reference.name) if view else found.methods
            chosen = self.choose(methods, args[1:])
            matches += [(each.method, args[1:]) for each in chosen if table.STATIC not in each.method.flags]
        return matches

    def reference_fits(self, reference: Reference, function: Method) -> bool | None:
        if reference.receiver is None:
            return None
        found = self.lookup(reference.path, reference.receiver, reference.name)
        if not found.methods:
            return None
        count, names_type = len(function.params), self._names_type(reference)
        for method in found.methods:
            is_unbound = (
                names_type and table.STATIC not in method.flags and reference.name != table.CONSTRUCTOR
            )
            if method.takes(count - is_unbound):
                return True
        return False

    def _exact(self, reference: Reference) -> tuple[Found, Method | None]:
        found = self.lookup(reference.path, reference.receiver, reference.name)
        return found, found.methods[0] if len(found.methods) == 1 and not found.methods[
            0
        ].is_varargs else None

    def explicit_result(self, argument: Lambda | Reference) -> tuple[bool, Value]:
        if isinstance(argument, Lambda):
            is_explicit = None not in argument.params
            return is_explicit, self.type_of(argument.path, argument.result) if is_explicit else None
        found, method = self._exact(argument)
        if argument.name == table.CONSTRUCTOR:
            return method is not None, found.owner
        is_plain = method and not type_params_in(method.returns) and method.returns != ANY
        return method is not None, method.returns if method and is_plain else None

    def reference_type(self, reference: Reference) -> tuple[tuple[Value, ...], Value]:
        if reference.name == table.CONSTRUCTOR:
            made = self.instance(self.evaluate(reference.path, reference.receiver))
            if isinstance(made, Instance) and not made.args:
                made = Instance(made.path, made.key, (None,) * len(self.variables_of(made.path, made.key)))
            return (), made
        found, exact = self._exact(reference)
        params: tuple[Value, ...] = ()
        if exact and not exact.variables:
            is_unbound = table.STATIC not in exact.flags and self._names_type(reference)
            params = (found.owner, *exact.params) if is_unbound else exact.params
        function = self.function_type(self.evaluate(reference.path, reference.expected))
        matches = self._matches(reference, found, function.params) if function else []
        results = {
            substitute(method.returns, self.solve(method, self.is_spread(method, args), args, None))
            for method, args in matches or ([(exact, ())] if exact else [])
        }
        return params, results.pop() if len(results) == 1 else None
