"""Evaluates expressions across files, as far as that takes only names. `Resolver` builds on it.

An expression `("member", a, b)` is evaluated by the method `op_member(path, a, b)`, where `path` is the
file that the expression came from. A language adds an operation by adding such a method.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ix_hooks.graph.facts import CALL, DECORATOR, INHERITS, Expr
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.values import (
    NULL,
    SELF,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Missing,
    Module,
    Super,
    TypeOf,
    TypeParam,
    Union,
    Value,
    Variable,
    each,
    either,
    is_oversized,
    options,
    substitute,
)

_FLAT = frozenset((type(None), Function, Variable, Module, Foreign, Missing))
_INDIRECT = frozenset((Union, Variable))


class Evaluator:
    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self.operations: dict[str, Callable[..., Value]] = {
            name[3:]: getattr(self, name) for name in dir(self) if name.startswith("op_")
        }

    # The rules that a language plugs in.

    def find_module(self, path: str, spec: str) -> Value:
        """Find what an import in `path` refers to: a Module, Foreign, Missing or unknown."""
        raise NotImplementedError

    def unbound_name(self, path: str, name: str) -> Value:
        """Find a name that the file does not bind: in a star import, the package, or the language."""
        raise NotImplementedError

    # Evaluation.

    def listed(self, path: str, key: str) -> tuple[Any, ...]:
        return self.lookups.listed(path, key)

    def flags(self, symbol: Instance | Function | Variable) -> tuple[str, ...]:
        return self.lookups.signature(symbol.path, symbol.key).flags

    def has_flag(self, value: Value, flag: str) -> bool:
        return isinstance(value, Instance | Function) and flag in self.flags(value)

    def denote(self, path: str, expr: Expr) -> Value:
        """Find what an expression names, which may be a variable."""
        return None if expr is None else self.operations[expr[0]](path, *expr[1:])

    def meanings(self, path: str, expr: Expr, relation: str) -> list[Value]:
        """List all that a reference may stand for. With `None` among them, the others are not proven."""
        denoted = self.denote(path, expr)
        if type(denoted) not in _INDIRECT:
            return [denoted]
        meanings = list(options(denoted))
        if relation in (CALL, DECORATOR, INHERITS):
            # To call a variable that holds a definition is to call that definition.
            for variable in [meaning for meaning in meanings if isinstance(meaning, Variable)]:
                held = options(self.contents(variable))
                if any(isinstance(option, Function | TypeOf) for option in held):
                    meanings += held
        return meanings

    def receiver(self, path: str, expr: Expr) -> Value:
        """Work out whose member an expression names. It is null if there is no such operand."""
        match expr:
            case ("member", (operation, *_) as owner, *_) if operation in self.operations:
                return self.evaluate(path, tuple(owner))
        return NULL

    def evaluate(self, path: str, expr: Expr) -> Value:
        """Work out an expression's value."""
        if expr is None:
            return None
        value = self.operations[expr[0]](path, *expr[1:])
        if type(value) is Variable or type(value) is Union:
            return self.contents(value)
        return value

    def contents(self, value: Value) -> Value:
        if type(value) is Variable:
            held = self.lookups.remember(("held", value.path, value.expr), NULL, self._held, value)
            return substitute(held, value.bindings)
        if type(value) is Union and Variable in map(type, value.options):
            return each(value, self.contents)
        return value

    def _held(self, variable: Variable) -> Value:
        return self.evaluate(variable.path, variable.expr)

    def op_name(self, path: str, key: str) -> Value:
        """Read an entry of the file's own table."""
        return self.lookups.remember((path, key), NULL, self._table_entry, path, key)

    def _table_entry(self, path: str, key: str) -> Value:
        value = self.denote(path, self.lookups.name(path, key))
        if type(value) not in _FLAT and is_oversized(value):
            return None
        return value

    def op_global(self, path: str, name: str) -> Value:
        """Find a name that no enclosing function binds."""
        return self.lookups.remember(("global", path, name), None, self._global, path, name)

    def _global(self, path: str, name: str) -> Value:
        if self.lookups.has(path, name):
            return self._table_entry(path, name)
        return self.unbound_name(path, name)

    def op_module(self, path: str, spec: str) -> Value:
        return self.lookups.remember(("module", path, spec), None, self.find_module, path, spec)

    def op_class(self, path: str, key: str) -> Value:
        return _class_named(path, key)

    def op_function(self, path: str, key: str) -> Value:
        return Function(path, key)

    def op_variable(self, path: str, key: str, expr: Expr) -> Value:
        """Make the variable that is the symbol `key`; or, with an empty key, a field."""
        return Variable(path, key, expr)

    def op_self(self, path: str, key: str) -> Value:
        """Make the receiver inside a method of the class `key`."""
        return _receiver_in(path, key)

    def op_super(self, path: str, key: str) -> Value:
        return Super(Instance(path, key), self.op_self(path, key))

    def op_null(self, path: str) -> Value:
        return NULL

    def op_foreign(self, path: str, name: str) -> Value:
        return Foreign(name)

    def op_external(self, path: str, name: str, *args: Expr) -> Value:
        """Make a value of a built-in type, such as `("external", "list", element)`."""
        if not args:
            return External(name)
        return External(name, tuple([self.evaluate(path, arg) for arg in args]))

    def op_signature(self, path: str, returns: Expr, *params: Expr) -> Value:
        return FunctionType(
            tuple(self.evaluate(path, param) for param in params), self.evaluate(path, returns)
        )

    def op_type_param(self, path: str, name: str, bound: Expr) -> Value:
        """Take a type parameter as a type. `bound` evaluates to an instance."""
        return TypeOf(TypeParam(name, self.evaluate(path, bound)))

    def op_union(self, path: str, *choices: Expr) -> Value:
        return either(self.denote(path, choice) for choice in choices)


@lru_cache(256)
def _class_named(path: str, key: str) -> Value:
    return TypeOf(Instance(path, key))


@lru_cache(256)
def _receiver_in(path: str, key: str) -> Value:
    return TypeParam(SELF, Instance(path, key))
