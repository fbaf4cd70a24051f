"""The little that the resolver knows of Python's standard library: where it hands a value back."""

import builtins
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.link.values import NULL, OPAQUE, External, FunctionType, TypeOf, Value, each, either

_HOMES = ("typing.", "typing_extensions.", "collections.abc.", "collections.", "builtins.", "contextlib.")
_ALIASES = {
    "List": "list",
    "Dict": "dict",
    "Set": "set",
    "FrozenSet": "frozenset",
    "Tuple": "tuple",
    "Type": "type",
    "Deque": "deque",
    "DefaultDict": "defaultdict",
    "AbstractContextManager": "ContextManager",
    "AsyncContextManager": "ContextManager",
    "AbstractAsyncContextManager": "ContextManager",
}
MAPPINGS = words(
    "dict defaultdict OrderedDict Mapping MutableMapping ChainMap UserDict "
    "weakref.WeakValueDictionary weakref.WeakKeyDictionary types.MappingProxyType"
)
COLLECTIONS = words(
    "list set frozenset deque Sequence MutableSequence Collection AbstractSet MutableSet Iterable Iterator "
    "Reversible Generator AsyncIterable AsyncIterator AsyncGenerator KeysView ValuesView UserList Counter "
    "weakref.WeakSet"
)
# The methods by which a container hands out its items.
HANDING_OUT = words("get items pop popleft setdefault values")
# The parameters of a method that may return its second argument.
TAKES_DEFAULT = (External("key"), External("default"))
# Generic types that hold one value, and the methods that hand it out.
_HOLDERS = {
    "contextvars.ContextVar": ("get",),
    "queue.Queue": ("get", "get_nowait"),
    "asyncio.Queue": ("get", "get_nowait"),
    "asyncio.Future": ("result",),
    "asyncio.Task": ("result",),
    "concurrent.futures.Future": ("result",),
}
# The members of `Path` and `Logger`, whose modules would take a small update a thirtieth of its time to load.
_OF_PATHS_AND_LOGGERS = words(
    "absolute addFilter addHandler anchor as_posix as_uri callHandlers chmod critical cwd debug drive error "
    "exception exists expanduser fatal filter findCaller getChild getEffectiveLevel glob handle hardlink_to "
    "hasHandlers home info isEnabledFor is_absolute is_block_device is_char_device is_dir is_fifo is_file "
    "is_mount is_relative_to is_reserved is_socket is_symlink iterdir joinpath lchmod link_to log lstat "
    "makeRecord manager mkdir open owner parent parents parts read_bytes read_text readlink relative_to "
    "removeFilter removeHandler rename resolve rglob rmdir root samefile setLevel stat stem suffix suffixes "
    "symlink_to touch unlink warn warning with_name with_stem with_suffix write_bytes write_text __fspath__ "
    "__slots__ _hash _log _parse_args _parts _root _str"
)
# Modules that are imported to see which members their classes have. Importing them has no side effects.
_INSPECTED = words(
    "abc argparse ast collections collections.abc contextlib datetime decimal enum html.parser http.server "
    "io json logging pathlib socketserver string threading typing unittest"
)


def canonical(name: str) -> str:
    """One spelling for a type that has several: `typing.List` is `list`."""
    for home in _HOMES:
        if name.startswith(home):
            name = name[len(home) :]
            return _ALIASES.get(name, name)
    return name


@cache
def members_of(name: str) -> frozenset[str] | None:
    """The members of a standard class. None for any other."""
    if name in ("Generic", "Protocol", "TypedDict", "abc.ABC"):
        return frozenset()
    module, _, attribute = name.rpartition(".")
    if name == "NamedTuple":
        return frozenset((*dir(tuple), "_asdict", "_replace", "_make", "_fields"))
    if module and module not in _INSPECTED:
        return None
    homes = (
        [import_module(module)]
        if module
        else [builtins, sys.modules["collections"], sys.modules["collections.abc"]]
    )
    found = next((getattr(home, attribute) for home in homes if hasattr(home, attribute)), None)
    if not isinstance(found, type):
        return None
    return frozenset(dir(found)) - (
        frozenset() if found is object else frozenset(dir(object)) - set(vars(found))
    )


@cache
def common_members() -> frozenset[str]:
    """The members of everyday standard types, whose names say nothing about whose they are."""
    everyday = (
        "str bytes int float list dict set deque io.StringIO io.BufferedReader datetime.datetime "
        "threading.Thread threading.Event"
    )
    members = frozenset(member for name in everyday.split() for member in members_of(name) or ())
    return members | _OF_PATHS_AND_LOGGERS | frozenset((*dir(re.Pattern), *dir(re.Match), *dir(type)))


def element(container: External) -> Value:
    if container.name == "tuple":
        return either(container.args) if container.args else None
    if container.name in COLLECTIONS or container.name in MAPPINGS:
        return container.argument(0)
    return container if container.name == "str" else OPAQUE


def member(receiver: External, name: str) -> Value:
    first, second = receiver.argument(0), receiver.argument(1)
    results: dict[str, Value] = {}
    if receiver.name in MAPPINGS:
        if name in ("get", "pop", "setdefault"):
            return FunctionType(TAKES_DEFAULT, second)
        pair = External("tuple", (first, second))
        results = {"__getitem__": second, "copy": receiver, "popitem": pair, "items": _iterator(pair)}
        results |= {"keys": _iterator(first), "values": _iterator(second)}
    elif receiver.name in COLLECTIONS or receiver.name == "tuple":
        results = dict.fromkeys(("pop", "popleft", "__getitem__", "__next__"), element(receiver))
        results |= dict.fromkeys(("copy", "union", "difference", "intersection"), receiver)
    elif receiver.name == "ContextManager":
        results = {"__enter__": first}
    elif receiver.name in _HOLDERS:
        results = dict.fromkeys(_HOLDERS[receiver.name], first)
    elif receiver.name in ("Any", "object"):
        return None
    return FunctionType((), results[name]) if name in results else OPAQUE


def call(name: str, args: Sequence[Callable[[], Value]], items: Callable[[Value], Value]) -> Value:
    """The result of a standard function. `args` evaluate the arguments, and `items` iterates over one."""

    def arg(index: int) -> Value:
        return args[index]() if index < len(args) else None

    match name:
        case "list" | "set" | "frozenset" | "deque":
            return External(name, (items(arg(0)),))
        case "sorted" | "reversed" | "tuple" | "iter" | "itertools.islice" | "itertools.cycle":
            return External("list" if name == "sorted" else "Sequence", (items(arg(0)),))
        case "filter" | "itertools.takewhile" | "itertools.dropwhile" | "itertools.filterfalse":
            return _iterator(items(arg(1)))
        case "itertools.chain":
            return _iterator(either(items(each_arg()) for each_arg in args) if args else None)
        case "enumerate":
            return _iterator(External("tuple", (External("int"), items(arg(0)))))
        case "zip" | "itertools.zip_longest" | "itertools.product":
            return _iterator(External("tuple", tuple(items(each_arg()) for each_arg in args)))
        case "next" | "anext":
            return either((items(arg(0)), arg(1) if len(args) > 1 else NULL))
        case "min" | "max" | "random.choice":
            return items(arg(0)) if len(args) == 1 else either(each_arg() for each_arg in args)
        case "copy.copy" | "copy.deepcopy" | "copy.replace" | "dataclasses.replace" | "weakref.proxy":
            return arg(0)
        case "asyncio.run" | "asyncio.wait_for" | "asyncio.shield":
            return arg(0)
        case "asyncio.create_task" | "asyncio.ensure_future":
            return External("asyncio.Task", (arg(0),))
        case "weakref.ref":
            return FunctionType((), arg(0))
        case "heapq.heappop":
            return items(arg(0))
        case "itertools.chain.from_iterable":
            return _iterator(items(items(arg(0))))
        case "itertools.groupby":
            return _iterator(External("tuple", (None, _iterator(items(arg(0))))))
        case "closing" | "aclosing" | "nullcontext":
            return External("ContextManager", (arg(0),))
        case "type" if len(args) == 1:
            return each(arg(0), lambda value: value and TypeOf(value))
        case "dict" | "OrderedDict" | "defaultdict":
            source = arg(0)
            if name == "defaultdict":
                return External(name, (None, source.instance if isinstance(source, TypeOf) else None))
            return source if isinstance(source, External) and source.name in MAPPINGS else External(name)
        case "getattr" | "eval" | "type" | "map" | "functools.reduce" | "pickle.loads" | "dataclasses.field":
            return None
    return External(name)


def callback_params(name: str, where: int | str, items: list[Value]) -> tuple[Value, ...]:
    """What a standard function passes to a callable, given the items of each positional argument."""
    match name, where:
        case ("sorted" | "min" | "max", "key") if len(items) == 1:
            return (items[0],)
        case ("itertools.groupby", "key" | 1):
            return tuple(items[:1])
        case ("map" | "filter" | "itertools.takewhile" | "itertools.dropwhile" | "itertools.filterfalse", 0):
            return tuple(items[1:])
        case ("functools.reduce", 0):
            return (None, *items[1:2])
    return ()


def _iterator(item: Value) -> External:
    return External("Iterator", (item,))
