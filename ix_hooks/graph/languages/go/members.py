"""Types: what they are made of, and which field or method a selector picks."""

from collections.abc import Iterator, Sequence
from posixpath import dirname

from ix_hooks.graph.languages.go import library, names
from ix_hooks.graph.languages.go.packages import PackageResolver, View, variants
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Foreign,
    FunctionType,
    Instance,
    Missing,
    Module,
    TypeOf,
    TypeParam,
    Union,
    Value,
    each,
    guess,
    identity,
    options,
    substitute,
)


def type_param_name(path: str, key: str) -> str:
    """Unique in the project, so that one declaration's `T` is never taken for another's."""
    return f"{path}\0{key}"


class MemberResolver(PackageResolver):
    def type_params(self, instance: Instance) -> Sequence[str]:
        if around := self.lookups.name(instance.path, f"{instance.key}[]"):  # a type literal
            params = (self.op_instance(instance.path, expr) for expr in around[1:])
            return [param.name if isinstance(param, TypeParam) else "" for param in params]
        return self.type_params_of(instance.path, instance.key)

    def type_params_of(self, path: str, key: str) -> list[str]:
        declared = self.lookups.signature(path, key).type_params
        return [type_param_name(path, f"{key}[{name}]") for name in declared]

    def constraint(self, param: TypeParam) -> Value:
        """Looked up only when needed, because a constraint often mentions its own parameter."""
        path, _, key = param.name.partition("\0")
        return self.op_name(path, key)

    def underlying(self, value: Value) -> Value:
        """The struct, interface, container, function or outside type behind a chain of named types."""
        if not isinstance(value, Instance) or self.flags(value):
            return value
        found = self.lookups.remember(("underlying", value.path, value.key), None, self._underlying, value)
        return substitute(found, self.bindings_of(value))

    def _underlying(self, named: Instance) -> Value:
        return each(self.op_name(named.path, f"{named.key}="), self.underlying)

    def core(self, value: Value) -> Value:
        """What indexing, ranging and calling work on. For a type parameter, its constraint says."""
        if isinstance(value, TypeParam):
            terms = (
                term
                for term in self.flattened(self.constraint(value))
                if not self.has_flag(term, names.INTERFACE)
            )
            value = next((term for term in terms if isinstance(term, FunctionType) or _has_args(term)), None)
        value = self.underlying(value)
        if isinstance(value, External) and value.name in ("iter.Seq", "iter.Seq2"):
            return library.iterator(*value.args)
        return value

    def embedded(self, holder: Instance) -> list[Value]:
        bases = self.lookups.remember(("bases", holder.path, holder.key), [], self.bases, holder)
        bindings = self.bindings_of(holder)
        return [option for base in bases for option in options(substitute(base, bindings))]

    def flattened(self, interface: Value) -> Iterator[Value]:
        """An interface and all that it embeds, in order. Embedding in an interface adds no depth."""
        pending, seen = [interface], set()
        while pending:
            value = self.underlying(pending.pop())
            if identity(value) not in seen:
                seen.add(identity(value))
                yield value
                if isinstance(value, Instance) and self.has_flag(value, names.INTERFACE):
                    pending += reversed(self.embedded(value))

    def levels(self, view: View, start: Instance) -> Iterator[list[Value]]:
        """A type, then the types that it embeds, then those that they embed."""
        level: list[Value] = [start]
        seen = {identity(start)}
        while level:
            yield level
            below = []
            for holder in (option for value in level for option in options(self.underlying(value))):
                if isinstance(holder, Instance) and self.has_flag(holder, names.STRUCT):
                    for base in self.embedded(holder):
                        if identity(base) not in seen and self._is_built(view, base):
                            seen.add(identity(base))
                            below.append(base)
            level = below

    def _is_built(self, view: View, value: Value) -> bool:
        return not isinstance(value, Instance) or self.builds_with(view, value.path)

    def select(self, view: View, owner: Value, name: str) -> Value:
        """`owner.name`."""
        match owner:
            case Instance():
                return self.lookups.remember((view, owner, name), None, self._select, view, owner, name)
            case Module():
                return self.in_package(view, owner, name)
            case Foreign():
                return self.member(owner, name)
            case TypeOf():
                return self.select(view, owner.instance, name)
            case TypeParam():
                bound = self.constraint(owner)
                return None if isinstance(bound, TypeParam) else self.select(view, bound, name)
            case External() if owner.args and f"{owner.name}.{name}" in library.GETTERS:
                return FunctionType((), owner.args[0])
            case External():
                return OPAQUE
            case Union():
                built = [option for option in owner.options if self._is_built(view, option)]
                return _present([self.select(view, option, name) for option in built])
        return None

    def _select(self, view: View, owner: Instance, name: str) -> Value:
        """The shallowest member wins. Two at one depth would not compile, so a find there is proof."""
        doubts: list[Value] = []
        for level in self.levels(view, owner):
            answers = [answer for holder in level for answer in self._answers(view, holder, name)]
            if found := [answer for answer in answers if answer not in (None, OPAQUE)]:
                return guess(variants(found)) if doubts else variants(found)
            doubts += answers
        if doubts:
            return None if None in doubts else OPAQUE
        return Missing(owner.path, f"{owner.key}.{name}")

    def _answers(self, view: View, holder: Value, name: str) -> list[Value]:
        """A type's own members of that name. OPAQUE or None says that it may have one which is not seen."""
        if methods := self._methods_called(view, holder, name):
            return methods
        answers: list[Value] = []
        for body in options(self.underlying(holder)):
            is_interface = self.has_flag(body, names.INTERFACE)
            for part in self.flattened(body):
                if isinstance(part, Instance):
                    key = f"{part.key}.{name}" if is_interface else names.field(part.key, name)
                    if _may_see(view, part, name) and self.lookups.has(part.path, key):
                        answers.append(self.bind(self.op_name(part.path, key), self.bindings_of(part)))
                        break
                elif isinstance(part, External):
                    known = library.known_members(part)
                    if names.is_exported(name) if known is None else name in known:
                        answers.append(OPAQUE)
                elif part is None or isinstance(part, Union):
                    answers.append(None)
        return answers

    def _methods_called(self, view: View, holder: Value, name: str) -> list[Value]:
        if not isinstance(holder, Instance) or not _may_see(view, holder, name):
            return []
        key = f"{holder.key}.{name}"
        if self.lookups.has(holder.path, key):
            return [self.bind(self.op_name(holder.path, key), self.bindings_of(holder))]
        home, scope = self.view(holder.path), self.scope_of(holder.path)
        return [
            self.bind(self.op_name(path, f"{receiver}.{name}"), self.bindings_of(holder))
            for receiver in self.spellings(holder)
            for path in self.declaring(view, scope, f"{receiver}.{name}")
            if self.builds_with(home, path)
        ]

    def spellings(self, named: Instance) -> list[str]:
        """The names that a method's receiver may give a type: its own, and its package's aliases of it."""
        key = f"{named.key} aliases"
        files = self.lookups.providers(names.declared(self.scope_of(named.path), key))
        return [named.key, *(alias for path in files for alias in self.listed(path, key))]


def _may_see(view: View, holder: Instance, name: str) -> bool:
    return names.is_exported(name) or dirname(holder.path) == view.directory


def _has_args(value: Value) -> bool:
    return isinstance(value, External) and bool(value.args)


def _present(found: list[Value]) -> Value:
    """Code that uses a member is only built with the variants that have it."""
    return variants([value for value in found if not isinstance(value, Missing)] or found)
