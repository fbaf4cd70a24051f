"""Evaluates types: their instances, their arguments, their ancestors, and what a test narrows them to."""

from collections.abc import Sequence

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.link.evaluator import Evaluator
from ix_hooks.graph.link.values import (
    Bindings,
    External,
    Foreign,
    Instance,
    TypeOf,
    Union,
    Value,
    each,
    either,
    identity,
    options,
    substitute,
    type_params_in,
    upper_bound,
)


class Types(Evaluator):
    def op_instance(self, path: str, type_expr: Expr) -> Value:
        """Make a value of a type, as an annotation declares one."""
        return self.instance_of(self.evaluate(path, type_expr))

    def op_type_of(self, path: str, instance: Expr) -> Value:
        return each(self.evaluate(path, instance), lambda value: TypeOf(value) if value else None)

    def op_apply(self, path: str, generic: Expr, *type_args: Expr) -> Value:
        """Give a generic type its arguments, all of them types."""
        return self.apply(self.evaluate(path, generic), tuple(self.op_instance(path, t) for t in type_args))

    def op_narrow(self, path: str, subject: Expr, type_expr: Expr) -> Value:
        """Narrow the subject, where a test has shown it to be of a type."""
        held = options(self.evaluate(path, subject))

        def narrowed(wanted: Value) -> Value:
            fitting = [option for option in held if self.is_a(option, wanted)]
            return either(fitting) if fitting else wanted

        return each(self.op_instance(path, type_expr), narrowed)

    def op_exclude(self, path: str, subject: Expr, type_expr: Expr) -> Value:
        """Narrow the subject, where a test has shown it not to be of a type."""
        unwanted = options(self.op_instance(path, type_expr))
        held = options(self.evaluate(path, subject))
        return either(option for option in held if not any(self.is_a(option, other) for other in unwanted))

    def instance_of(self, type_value: Value) -> Value:
        match type_value:
            case TypeOf():
                return type_value.instance
            case Foreign():
                return External(type_value.name)
            case Union():
                return each(type_value, self.instance_of)
        return None

    def apply(self, generic: Value, args: tuple[Value, ...]) -> Value:
        instance = self.instance_of(generic)
        if isinstance(instance, Instance) and not instance.args:
            return TypeOf(Instance(instance.path, instance.key, args))
        if isinstance(instance, External) and not instance.args:
            return TypeOf(External(instance.name, args))
        bindings = tuple(zip(type_params_in(instance), args, strict=False))  # a generic alias
        return TypeOf(substitute(instance, bindings)) if instance else None

    def type_params(self, instance: Instance) -> Sequence[str]:
        return self.lookups.signature(instance.path, instance.key).type_params

    def bindings_of(self, instance: Instance) -> Bindings:
        return tuple(zip(self.type_params(instance), instance.args, strict=False)) if instance.args else ()

    def bases(self, instance: Instance) -> list[Value]:
        signature = self.lookups.signature(instance.path, instance.key)
        return [self.evaluate(instance.path, base) for base in signature.bases]

    def lineage(self, instance: Instance) -> list[Value]:
        """List a type and its ancestors in the order of member lookup, with type arguments filled in."""
        key = ("lineage", instance.path, instance.key)
        ancestors: list[Value] = self.lookups.remember(key, [], self._ancestors, instance)
        if bindings := self.bindings_of(instance):
            ancestors = [substitute(ancestor, bindings) for ancestor in ancestors]
        return [instance, *ancestors]

    def _ancestors(self, instance: Instance) -> list[Value]:
        return self.linearize([self._family(base) for base in self.bases(instance)])

    def linearize(self, lineages: list[list[Value]]) -> list[Value]:
        """Order the ancestors for member lookup, given each base's own order. By default, depth first."""
        return list({identity(base): base for lineage in lineages for base in lineage}.values())

    def _family(self, value: Value) -> list[Value]:
        return self.lineage(value) if isinstance(value, Instance) else [value]

    def is_a(self, value: Value, wanted: Value) -> bool:
        family = self._family(upper_bound(value))
        return wanted is not None and identity(wanted) in map(identity, family)
