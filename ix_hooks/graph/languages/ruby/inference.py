"""Infers Ruby's receivers from what flows to them, and from the methods that are called on them.

    def drive(engine)       # `engine` is ("parameter", ...): what the calls of `drive` pass
      engine.spin           # likely `Engine#spin`
    end
    drive(Engine.new)       # left as evidence, under the topic `call drive`

Some of what flows to a place is nearly always unknown. What is known still counts, except for a name that
Ruby's own classes have too: the unknown value is then likely to be one of those.

What is inferred, and from what:

- A parameter: from its default and its calls' arguments, `new`, `super` and `send` included.
- A block's parameter, `it` and `&:name`: from what the method yields, or the container holds.
- An instance or class variable, or a struct's member: from its assignments and its writer's calls. Failing
  those, from the assignments in subclasses and in the classes that mix the module in.
- An item of an array, hash or set: from the literal, and what is added through whatever holds it.
- A method that `self` lacks: from subclasses, and the classes that mix the module in. A module's
  `ClassMethods` extend those.
- `send("show_#{kind}")`: every method of the receiver that fits the name and the number of arguments.
- A variable under `is_a?`, `when` or `rescue`: the class that is named.
- Any value: the one class that has all the methods called on it, if two of them are not Ruby's own.
- A value that nothing is seen to flow to: the Active Record model that it is named after.
- RSpec's `let`, `subject` and `described_class`: from the nearest declaration above.
- `self` in a block: the code around it, unless the callee is seen to pass the block to `instance_eval`.

A value is followed through two calls or assignments to an attribute, and outside tests through four if that
finds nothing. What flows to a parameter is not told apart by caller. An unknown value beside a known one is
taken to be of the highest superclass that has the methods called. Nothing is inferred from a name that over
60 files call, and a test's classes are never the targets of other code.
"""

from itertools import chain
from typing import Any

from ix_hooks.graph.facts import CALL, Expr, Reference
from ix_hooks.graph.languages.ruby import library
from ix_hooks.graph.languages.ruby.evidence import (
    ADDED,
    ARRAY,
    SPREAD,
    USES,
)
from ix_hooks.graph.languages.ruby.flows import Container, Entry, is_of_tests, is_telling, joined, objects_in
from ix_hooks.graph.languages.ruby.kinship import Evidence, as_object, class_of, is_test
from ix_hooks.graph.languages.ruby.parameters import ParameterInferrer
from ix_hooks.graph.languages.ruby.rules import EVALUATES_BLOCK, STATIC
from ix_hooks.graph.link.values import (
    NULL,
    External,
    Function,
    Instance,
    Missing,
    TypeOf,
    Union,
    Value,
    either,
    options,
)

# A value that has more methods of one name than this has mostly passed through code that serves any value.
_MAX_TARGETS = 4


class RubyInferrer(ParameterInferrer):
    HOPS = 4
    # A site is first tried with so many. That is cheap, and ties its file to few others.
    FEW_HOPS = 2
    MAX_WITNESSES = 60

    def likely_meanings(self, path: str, reference: Reference, proven: list[Value]) -> list[Value]:
        name, relation, expr = reference
        if relation != CALL or expr is None or not self._may_be_ours(path, name, expr):
            return []
        shallow = self.layers[self.FEW_HOPS - 1]
        targets = _targets(path, name, shallow.meanings(path, expr, relation))
        # Calls of Ruby's own names, and calls in tests, are many, and a long search seldom helps them.
        if not (targets or is_test(path) or _is_core(name)):
            targets = _targets(path, name, self.meanings(path, expr, relation))
        if len(targets) > _MAX_TARGETS and expr[0] in ("member", "writer"):
            return []
        return targets

    def _may_be_ours(self, path: str, name: str, expr: tuple[Any, ...]) -> bool:
        """Tell whether the project has a method that a site may call. Most sites call Ruby's own."""
        if expr[0] == "writer":
            name = expr[2]
        elif name in library.SENDERS or expr[0] in ("made", "inherited"):
            return True
        return self.kinship.is_defined(name, path)

    # What the plain rules only guess among candidates stays a guess.

    def constant(self, path: str, full: str) -> Value:
        found = self.plain.constant(path, full)
        return External(full) if isinstance(found, Union) else found

    def op_constant(self, path: str, name: str, nesting: tuple[str, ...], inside: Expr, skip: str) -> Value:
        found = self.plain.op_constant(path, name, nesting, inside, skip)
        return None if isinstance(found, Union) else found

    def top_level(self, path: str, name: str) -> Value:
        found = self.plain.top_level(path, name)
        return None if isinstance(found, Union) else found

    def op_in_blocks(self, path: str, expr: Expr, in_class: bool, *callees: Expr) -> Value:
        """Take a block to keep its `self`, unless a callee is seen to give it another."""
        for callee in callees:
            if any(self.has_flag(one, EVALUATES_BLOCK) for one in options(self.plain.evaluate(path, callee))):
                return None
        return self.denote(path, expr)

    # What the code does with a value.

    def _table_entry(self, path: str, key: str) -> Value:
        names = self.listed(path, key + USES)
        return self.kinship.duck(path, names) or self._fitting(path, super()._table_entry(path, key), names)

    def _fitting(self, path: str, value: Value, names: tuple[str, ...]) -> Value:
        """Keep the objects that have all the methods that are called on a value, if any does.

        What else flows there unseen is taken to be of the most general class that has them too.
        """
        if not names:
            return value
        fitting = [one for one in objects_in(value) if self.kinship.responds(one, names)]
        if not fitting:
            return value
        if None in options(value):
            fitting += [self.kinship.most_general(path, one, names) for one in fitting]
        return either(fitting)

    def op_tested(self, path: str, subject: Expr, *classes: Expr) -> Value:
        """Narrow a value to the classes that `is_a?`, `when` or `rescue` has shown it to be of."""
        found: list[Value] = []
        for tested in (self.evaluate(path, expr) for expr in classes):
            if cls := class_of(tested):
                found.append(as_object(cls, False))
            else:
                found += [one for one in options(self.evaluate(path, subject)) if isinstance(one, External)]
        return joined(found) if found else None

    # Instance variables.

    def op_held(self, path: str, this: Expr, name: str) -> Value:
        cls = class_of(self.evaluate(path, this))
        if cls is None:
            return None
        names = self.listed(path, f"{self.plain.full_name(cls)}.{name}{USES}")
        if duck := self.kinship.duck(path, names):
            return duck
        value = self.lookups.remember(("field", cls.path, cls.key, name), NULL, self._field, cls, name)
        return self._fitting(path, self.as_named(path, value, name.lstrip(":@")), names)

    def _field(self, cls: Instance, name: str) -> Value:
        """Give what a class assigns to a variable, or else what the classes that build on it do."""
        value = self._assigned([(cls, name)])
        if is_telling(value):
            return value
        holders = []
        for heir in self.kinship.heirs(as_object(cls, name.startswith(STATIC))):
            prefix = STATIC if isinstance(heir, TypeOf) else ""
            if host := class_of(heir):
                holders.append((host, prefix + name.removeprefix(STATIC)))
        return self._assigned(holders) if holders else value

    def _assigned(self, holders: list[tuple[Instance, str]]) -> Value:
        """Give what some classes assign to a variable. A container also holds what is added to it."""

        def entries(ending: str) -> Evidence:
            found = (self.kinship.inherited_members(cls, name + ending) for cls, name in holders)
            return list(dict.fromkeys(chain.from_iterable(found)))

        assigned = entries("")
        if not assigned:
            return None
        value = joined(self.below.evaluate(path, expr) for path, expr in assigned)
        kinds = [option.name for option in options(value) if isinstance(option, Container)]
        if objects_in(value) and not kinds:
            return value
        added = [Entry(key, path, expr, self.below) for path, (key, expr) in entries(ADDED)]
        if kinds:
            cls, name = holders[0]
            added.append(Entry(SPREAD, cls.path, ("added", cls.key, name), self))
        if not added:
            return value
        return joined((value, Container(kinds[0] if kinds else ARRAY, tuple(added))))

    def op_added(self, path: str, key: str, name: str) -> Value:
        """Give what is added to an instance variable through a method of its name."""
        cls, reader = Instance(path, key), name.removeprefix(STATIC).lstrip("@")
        entries = []
        for other, (holder, item_key, expr) in self.kinship.evidence(f"add {reader}", path):
            owners = self.below.evaluate(other, holder)
            if any(self.kinship.are_related(cls, owner) for owner in options(owners)) or (
                owners is None and self.kinship.is_unique(reader, path)
            ):
                entries.append(Entry(item_key, other, expr, self.below))
        return Container(ARRAY, tuple(entries))


def _targets(path: str, name: str, meanings: list[Value]) -> list[Value]:
    if _is_core(name) and not all(isinstance(meaning, Function | Missing) for meaning in meanings):
        return []
    # One method is found once for each class that inherits it.
    methods = {(meaning.path, meaning.key): meaning for meaning in meanings if isinstance(meaning, Function)}
    targets: list[Value] = [*methods.values(), *(one for one in meanings if isinstance(one, TypeOf))]
    if targets and not is_test(path):
        return [target for target in targets if not is_of_tests(target)]
    return targets


def _is_core(name: str) -> bool:
    return name in library.CORE_METHODS and name not in library.SENDERS and name != "new"
