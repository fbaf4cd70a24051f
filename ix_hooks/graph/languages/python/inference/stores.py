"""What flows into attributes and containers, from wherever they are assigned or added to."""

from typing import Any

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.fields import IN_CLASS, IN_METHODS
from ix_hooks.graph.languages.python.inference.evidence import ADDS, SETS, own_name
from ix_hooks.graph.languages.python.inference.kin import is_telling
from ix_hooks.graph.languages.python.inference.receivers import Receivers
from ix_hooks.graph.link.values import (
    SELF,
    External,
    Instance,
    TypeOf,
    Value,
    Variable,
    options,
    substitute,
    upper_bound,
)

MAX_STORES = 24
# Marks the variable that stands for an attribute which only code outside its class assigns.
SET_ELSEWHERE = "set elsewhere"


class Stores(Receivers):
    def contents(self, value: Value) -> Value:
        if type(value) is not Variable or not value.expr:
            return super().contents(value)
        receiver = dict(value.bindings).get(SELF)
        holder = upper_bound(receiver)
        if not isinstance(holder, Instance):
            holder = None
        key = ("stored", value.path, value.key, value.expr, holder)
        return substitute(self.lookups.settle(key, self._stored, value, holder), value.bindings)

    def _stored(self, variable: Variable, receiver: Instance | None) -> Value:
        assert variable.expr
        if variable.expr[0] == SET_ELSEWHERE:
            return self._with_stores(None, Instance(variable.path, variable.expr[1]), variable.expr[2])
        if self.height > 1:
            bindings = ((SELF, receiver),) if receiver else ()
            nearer = self.below.contents(Variable(variable.path, variable.key, variable.expr, bindings))
            if is_telling(nearer):
                return nearer
        held = self._own_value(variable)
        name = own_name(variable.key)
        if variable.expr[0] in (IN_CLASS, IN_METHODS):
            _, owner, name, _ = variable.expr
            inherited = map(self._own_value, self.declarations(variable))
            held = self.merge([held, *inherited])
            held = self._with_stores(held, receiver or Instance(variable.path, owner), name)
        if name and any(map(_is_container, options(held))):
            held = self._filled(held, self._added(variable, name))
        return held

    def _own_value(self, variable: Variable) -> Value:
        """Infer what a variable's own class or module gives it."""
        key = ("own value", variable.path, variable.expr)
        return self.lookups.settle(key, self.read, variable.path, variable.expr)

    def _with_stores(self, held: Value, receiver: Instance, name: str) -> Value:
        """Add what subclasses, and code outside the class, assign to an attribute."""
        is_test = layout.is_test(receiver.path)
        held = self.merge([held, *self._assigned(receiver, name, is_test)])
        if is_test or is_telling(held) or not self.asks_tests:
            return held
        return self.with_samples(held, self._assigned(receiver, name, True))

    def _assigned(self, receiver: Instance, name: str, in_tests: bool) -> list[Value]:
        is_sample = in_tests and not layout.is_test(receiver.path)
        stores = self.plain.lookups.settle(("python stores", name, in_tests), self._stores, name, in_tests)
        values: list[Value] = []
        for path, owner, value, holder in stores:
            if owner[0] != "self":
                if self.descends(holder, receiver) or holder in self.family(receiver)[1:]:
                    values.append(self.read(path, value, is_sample))
            elif self.descends(holder, receiver):
                # The class's own entry says what a descriptor or a metaclass makes of the value.
                field = self.plain.own_member(holder, name)
                if isinstance(field, Variable):
                    values.append(self.read(path, field.expr, is_sample))
            if len(values) == MAX_STORES:
                break
        return values

    def _stores(self, name: str, in_tests: bool) -> list[tuple[str, Any, Expr, Instance]]:
        """List the assignments to attributes of a name: file, owner, value, and the owner's class."""
        return [
            (path, owner, value, holder)
            for path, (owner, value) in self.evidence_on(SETS, name, in_tests)
            for holder in self._classes(self.plain.evaluate(path, owner) or self.by_use(path, owner))
        ]

    def _classes(self, value: Value) -> list[Instance]:
        held = (option.instance if isinstance(option, TypeOf) else option for option in options(value))
        return [bound for bound in map(upper_bound, held) if isinstance(bound, Instance)]

    # Containers.

    def op_filled(self, path: str, container: Expr, key: str) -> Value:
        """Infer a local container, from the entry that holds what is added to it."""
        return self._filled(self.evaluate(path, container), list(options(self.op_name(path, key))))

    def _added(self, variable: Variable, name: str) -> list[Value]:
        wanted = {(variable.path, variable.expr)}
        wanted.update((above.path, above.expr) for above in self.declarations(variable))
        added: list[Value] = []
        for path, (container, items) in self.evidence_on(ADDS, name, layout.is_test(variable.path)):
            for found in options(self.plain.denote(path, container)):
                if isinstance(found, Variable):
                    same = (found, *self.declarations(found))
                    if not wanted.isdisjoint((each.path, each.expr) for each in same):
                        added += options(self.read(path, items))
        return added

    def _filled(self, held: Value, added: list[Value]) -> Value:
        """Add to a container. `added` are lists, and dictionaries for what is stored under an index."""
        batches = [batch for batch in added if isinstance(batch, External) and batch.args]
        if not batches:
            return held
        filled: list[Value] = []
        for container in options(held):
            if not isinstance(container, External) or not _is_container(container):
                filled.append(container)
            elif container.name in library.MAPPINGS:
                mappings = [batch for batch in batches if batch.name in library.MAPPINGS]
                keys = self._joined(container.argument(0), [batch.argument(0) for batch in mappings])
                values = self._joined(container.argument(1), [batch.argument(1) for batch in mappings])
                filled.append(External(container.name, (keys, values)))
            else:
                items = self._joined(container.argument(0), [batch.args[-1] for batch in batches])
                filled.append(External(container.name, (items,)))
        return self.merge(filled)

    def _joined(self, initial: Value, added: list[Value]) -> Value:
        """Merge items. A container that began empty has an unknown item, which must not count."""
        if initial is None and added:
            return self.merge(added)
        return self.merge([initial, *added])


def _is_container(value: Value) -> bool:
    if not isinstance(value, External):
        return False
    return value.name in library.COLLECTIONS or value.name in library.MAPPINGS
