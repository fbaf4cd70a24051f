"""What an expression evaluates to. `None` is "unknown"; values are never changed once made."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import ClassVar

from ix_hooks.graph.facts import Expr

# The type parameter that stands for a method's receiver.
SELF = "Self"


class Record:
    """Compares and hashes by the fields in `__slots__`. `dataclasses` loads too slowly for a hook."""

    __slots__ = ()
    _names: ClassVar[tuple[str, ...]] = ()
    _fields: ClassVar[attrgetter[object]]

    def __init_subclass__(cls) -> None:
        cls._names = (*cls._names, *cls.__slots__)
        cls._fields = attrgetter(*cls._names or ("__class__",))

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and self._fields(self) == self._fields(other)

    def __hash__(self) -> int:
        return hash(self._fields(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(getattr(self, name)) for name in self._names)})"


class Instance(Record):
    """A value of one of the project's classes, interfaces or other named types."""

    __match_args__ = ("path", "key", "args")
    __slots__ = __match_args__

    def __init__(self, path: str, key: str, args: tuple[Value, ...] = ()) -> None:
        self.path = path
        self.key = key
        self.args = args


class External(Record):
    """A value of a type from outside the project, such as a list of `args[0]`."""

    __match_args__ = ("name", "args")
    __slots__ = __match_args__

    def __init__(self, name: str, args: tuple[Value, ...] = ()) -> None:
        self.name = name
        self.args = args

    def argument(self, index: int) -> Value:
        return value_at(self.args, index)


class TypeParam(Record):
    __match_args__ = ("name", "bound")
    __slots__ = __match_args__

    def __init__(self, name: str, bound: Value = None) -> None:
        self.name = name
        self.bound = bound


class TypeOf(Record):
    """A type itself: what a class's name or an annotation evaluates to."""

    __match_args__ = ("instance",)
    __slots__ = __match_args__

    def __init__(self, instance: Value) -> None:
        self.instance = instance


class Function(Record):
    """A function, or a method with what its receiver says about the type parameters."""

    __match_args__ = ("path", "key", "bindings")
    __slots__ = __match_args__

    def __init__(self, path: str, key: str, bindings: Bindings = ()) -> None:
        self.path = path
        self.key = key
        self.bindings = bindings


class FunctionType(Record):
    """A callable that is no definition: a lambda, or a value of a function type."""

    __match_args__ = ("params", "returns")
    __slots__ = __match_args__

    def __init__(self, params: tuple[Value, ...], returns: Value) -> None:
        self.params = params
        self.returns = returns


class Module(Record):
    """`name` is the language's own handle. `path` is the file that stands for it, if one does."""

    __match_args__ = ("name", "path")
    __slots__ = __match_args__

    def __init__(self, name: str, path: str = "") -> None:
        self.name = name
        self.path = path


class Foreign(Record):
    """Something from the standard library or a dependency. The name is empty when it does not matter."""

    __match_args__ = ("name",)
    __slots__ = __match_args__

    def __init__(self, name: str = "") -> None:
        self.name = name


class Super(Record):
    """The receiver, seen as if its class began after `after` in the order of member lookup."""

    __match_args__ = ("after", "receiver")
    __slots__ = __match_args__

    def __init__(self, after: Instance, receiver: Value) -> None:
        self.after = after
        self.receiver = receiver


class Variable(Record):
    """A variable or field whose value is worked out when needed. `key` is empty unless it is a symbol."""

    __match_args__ = ("path", "key", "expr", "bindings")
    __slots__ = __match_args__

    def __init__(self, path: str, key: str, expr: Expr, bindings: Bindings = ()) -> None:
        self.path = path
        self.key = key
        self.expr = expr
        self.bindings = bindings


class Missing(Record):
    """A name that was wanted from one of the project's modules or classes, and is not there."""

    __match_args__ = ("path", "name")
    __slots__ = __match_args__

    def __init__(self, path: str, name: str) -> None:
        self.path = path
        self.name = name


class Convention(Record):
    """Among a union's options, it says that the others are likely. To every rule it is as good as unknown."""

    __slots__ = ()


class Union(Record):
    """One of several. With `None` among them, the others are only guesses; with none at all, it is null."""

    __match_args__ = ("options",)
    __slots__ = __match_args__

    def __init__(self, options: tuple[Value, ...]) -> None:
        self.options = options


Value = (
    Instance
    | External
    | TypeParam
    | TypeOf
    | Function
    | FunctionType
    | Module
    | Foreign
    | Super
    | Variable
    | Missing
    | Convention
    | Union
    | None
)
Bindings = tuple[tuple[str, Value], ...]

NULL = Union(())
OPAQUE = Foreign()
CONVENTION = Convention()
# A wider union says too little to be worth its cost.
MAX_OPTIONS = 16


def value_at(values: Sequence[Value], position: int) -> Value:
    return values[position] if position < len(values) else None


def with_args(value: Instance | External, args: tuple[Value, ...]) -> Value:
    if isinstance(value, Instance):
        return Instance(value.path, value.key, args)
    return External(value.name, args)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def either(values: Iterable[Value]) -> Value:
    flat: list[Value] = []
    for value in values:
        for option in value.options if type(value) is Union else (value,):
            if option not in flat:
                flat.append(option)
        if len(flat) > MAX_OPTIONS:
            return None
    return flat[0] if len(flat) == 1 else Union(tuple(flat))


def each(value: Value, change: Callable[[Value], Value]) -> Value:
    """Apply a function to a value, or to every option of a union."""
    return either(map(change, value.options)) if type(value) is Union else change(value)


def guess(value: Value) -> Value:
    """Mark a value as not proven."""
    return either((value, None))


def likely(value: Value) -> Value:
    """Mark the result of a framework's rule as resting on a convention. A further step makes it a guess."""
    if value is None or value == NULL:
        return value
    return either((value, None, CONVENTION))


def upper_bound(value: Value) -> Value:
    """Replace a type parameter by what is known of it."""
    while type(value) is TypeParam:
        value = value.bound
    return value


def identity(value: Value) -> object:
    """Return what makes two types the same, whatever their arguments."""
    if isinstance(value, Instance):
        return value.path, value.key
    return value.name if isinstance(value, External) else value


def substitute(value: Value, bindings: Bindings) -> Value:
    """Fill in type parameters."""
    if not bindings or value is None:
        return value
    match value:
        case TypeParam():
            for name, known in bindings:
                if name == value.name:
                    return known
        case Instance() if value.args:
            return Instance(value.path, value.key, _substitute_all(value.args, bindings))
        case External() if value.args:
            return External(value.name, _substitute_all(value.args, bindings))
        case TypeOf():
            return each(substitute(value.instance, bindings), TypeOf)
        case FunctionType():
            return FunctionType(_substitute_all(value.params, bindings), substitute(value.returns, bindings))
        case Function() if value.bindings:
            inner = tuple((name, substitute(known, bindings)) for name, known in value.bindings)
            return Function(value.path, value.key, inner)
        case Union():
            return either(_substitute_all(value.options, bindings))
    return value


def _substitute_all(values: tuple[Value, ...], bindings: Bindings) -> tuple[Value, ...]:
    return tuple([value and substitute(value, bindings) for value in values])


def parts(value: Value) -> tuple[Value, ...]:
    """List the values directly inside a value."""
    match value:
        case None:
            return ()
        case Instance() | External():
            return value.args
        case TypeOf():
            return (value.instance,)
        case FunctionType():
            return (*value.params, value.returns)
        case Union():
            return value.options
    return ()


def type_params_in(value: Value) -> list[str]:
    """Name the type parameters that a value mentions, in order of first appearance."""
    if isinstance(value, TypeParam):
        return [value.name]
    names: list[str] = []
    for part in parts(value):
        names += type_params_in(part)
    return names and list(dict.fromkeys(names))


def is_oversized(value: Value, limit: int = 200) -> bool:
    """Tell whether a value has grown past all use, as `x = (x, x)` repeated makes it do exponentially."""
    inside = list(parts(value))
    for part in inside:  # which grows meanwhile
        if part:
            inside += parts(part)
        if len(inside) > limit:
            return True
    return False
