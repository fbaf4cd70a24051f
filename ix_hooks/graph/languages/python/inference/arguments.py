"""What flows into a parameter: its default, and what the calls of its function pass."""

from typing import NamedTuple

from ix_hooks.graph.facts import EITHER, KEYWORD, KEYWORD_REST, POSITIONAL, REST, Expr, Param
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.inference.evidence import CALLS, PASSES, Call, own_name
from ix_hooks.graph.languages.python.inference.kin import Kin, is_telling
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    Function,
    Instance,
    Missing,
    TypeOf,
    Value,
    options,
    upper_bound,
)

# A function with more calls than this is judged by the first ones.
MAX_CALLS = 24
# Through how many functions in a row, and how many at each step, `*args` and `**kwargs` are followed.
MAX_RELAYS = 3


class Site(NamedTuple):
    path: str
    call: Call
    # How many arguments come before the first parameter: one, where a method is called on its class.
    skipped: int


class _Callee(NamedTuple):
    """What is asked of a function for each call that bears its name."""

    function: Function
    name: str
    owner: Instance | None
    # What it takes, with a receiver. Each is None if there is no limit.
    most_args: int | None
    keywords: frozenset[str] | None

    def fits(self, call: Call) -> bool:
        """Tell whether it could take a call's arguments, with or without a receiver among them."""
        if self.most_args is not None and len(call.args) > self.most_args:
            return False
        return self.keywords is None or self.keywords.issuperset(dict(call.keywords))


class Arguments(Kin):
    def op_param(self, path: str, key: str, name: str, default: Expr) -> Value:
        """Infer a parameter, or with a name that is none of the function's, an item of its `**kwargs`."""
        return self.lookups.settle(("param", path, key, name), self._param, path, key, name, default)

    def _param(self, path: str, key: str, name: str, default: Expr) -> Value:
        nearer = self.below.denote(path, ("param", key, name, default))
        if is_telling(nearer):
            return nearer
        function = Function(path, key)
        if supplied := self.library_argument(function, name):
            return supplied
        positional = _positional(self.lookups.signature(path, key).params)
        position = positional.index(name) if name in positional else -1
        is_test = layout.is_test(path)
        passed = self.merge(self._passed(function, position, name, is_test))
        if self.asks_tests and not is_test and not is_telling(passed):
            passed = self.with_samples(passed, self._passed(function, position, name, True))
        if passed == NULL:
            passed = None
        if default:
            return self.merge([passed, self.read(path, default)])
        return passed

    def _passed(
        self, function: Function, position: int, name: str, in_tests: bool, relays: int = MAX_RELAYS
    ) -> list[Value]:
        is_sample = in_tests and not layout.is_test(function.path)
        values: list[Value] = []
        relayed: dict[tuple[Function, int, str], None] = {}
        for path, call, skipped in self._sites(function, in_tests):
            keywords = dict(call.keywords)
            if 0 <= position < len(call.args) - skipped:
                values.append(self.read(path, call.args[position + skipped], is_sample))
            elif name in keywords:
                values.append(self.read(path, keywords[name], is_sample))
            elif relays and (call.relays_args or call.relays_keywords):
                relay = Function(path, call.relays_args or call.relays_keywords)
                params = self.lookups.signature(relay.path, relay.key).params
                later = -1
                if call.relays_args and position >= 0:
                    later = len(_positional(params)) + position + skipped - len(call.args)
                is_taken = not call.relays_keywords or any(param[0] == name for param in params)
                if relay != function and (later >= 0 or not is_taken):
                    relayed[relay, later, "" if is_taken else name] = None
        for relay, later, keyword in list(relayed)[:MAX_RELAYS]:
            values += self._passed(relay, later, keyword, in_tests, relays - 1)
        return values

    def _sites(self, function: Function, in_tests: bool) -> list[Site]:
        key = ("python calls", function.path, function.key, in_tests)
        sites = self.plain.lookups.settle(key, self._named_sites, function, in_tests)
        if sites or in_tests != layout.is_test(function.path):
            return sites
        return self.lookups.settle(key, self._callback_sites, function, in_tests)

    def _named_sites(self, function: Function, in_tests: bool) -> list[Site]:
        return self._sites_by(self._names(function), function, in_tests, self.plain)

    def _callback_sites(self, function: Function, in_tests: bool) -> list[Site]:
        key = ("python aliases", function.path, function.key)
        aliases = self.plain.lookups.settle(key, self._aliases, function)
        return self._sites_by(aliases, function, in_tests, self.below)

    def _sites_by(self, names: list[str], function: Function, in_tests: bool, reader: Resolver) -> list[Site]:
        sites: list[Site] = []
        for name in names:
            key = ("python calls by name", name, in_tests)
            calls = self.plain.lookups.settle(key, self._calls_named, name, in_tests)
            if not calls:
                continue
            callee = self._as_callee(function)
            for path, call in calls:
                if callee.fits(call) and (site := self._site(path, call, callee, reader)):
                    sites.append(site)
                if len(sites) == MAX_CALLS:
                    return sites
        return sites

    def _calls_named(self, name: str, in_tests: bool) -> list[tuple[str, Call]]:
        return [(path, Call(*item)) for path, item in self.evidence_on(CALLS, name, in_tests) if item[0]]

    def _names(self, function: Function) -> list[str]:
        """List the names by which a function is called: a constructor's are those of its classes."""
        owner, _, name = function.key.rpartition(".")
        if name != "__init__" or owner == "":
            return [own_name(name)]
        made = Instance(function.path, owner)
        heirs = [heir for heir in self.descendants(made) if self._constructor(heir) == function]
        return list(dict.fromkeys(own_name(kin.key) for kin in (made, *heirs)))

    def _constructor(self, instance: Value) -> Value:
        found = self.plain.member(instance, "__init__")
        return Function(found.path, found.key) if isinstance(found, Function) else None

    def _aliases(self, function: Function) -> list[str]:
        """List the parameters and attributes that a callback is handed to, by whose names it is called."""
        names = self._names(function)
        aliases: list[str] = []
        for path, (callee, where) in [found for name in names for found in self.evidence(PASSES + name)]:
            if isinstance(where, str):
                aliases.append(where)
                continue
            receiver = self.plain.evaluate(path, callee)
            if isinstance(receiver, TypeOf):
                receiver = self._constructor(receiver.instance)
            if isinstance(receiver, Function):
                params = self.lookups.signature(receiver.path, receiver.key).params
                aliases += _positional(params)[where : where + 1]
        return list(dict.fromkeys(spelling for alias in aliases for spelling in (alias, f"_{alias}")))

    def _as_callee(self, function: Function) -> _Callee:
        params = self.lookups.signature(function.path, function.key).params
        passing = {param[1] for param in params}
        most, keywords = None, None
        if REST not in passing:
            most = len(_positional(params)) + 1
        if KEYWORD_REST not in passing:
            keywords = frozenset(name for name, passed, _, _ in params if passed in (EITHER, KEYWORD))
        return _Callee(function, own_name(function.key), self._class_of(function), most, keywords)

    def _site(self, path: str, call: Call, callee: _Callee, reader: Resolver) -> Site | None:
        """Judge whether a call may reach a function."""
        written = call.callee
        assert written
        is_named = written[0] == "member" and written[2] == callee.name
        called = options(reader.evaluate(path, written))
        for option in called:
            if option and self._reaches(option, callee):
                return Site(path, call, self._skipped(path, written[1], callee.function) if is_named else 0)
        if not is_named or not callee.owner or callee.name in library.common_members():
            return None
        # Of a receiver, nothing may be known but that it has a method of this name with these parameters.
        if not called or None in called or Missing in map(type, called):
            return Site(path, call, 0)
        return None

    def _reaches(self, called: Value, callee: _Callee) -> bool:
        if isinstance(called, TypeOf):
            called = self._constructor(called.instance)
        if not isinstance(called, Function):
            return False
        if called.key == callee.function.key and called.path == callee.function.path:
            return True
        if not callee.owner or callee.name == "__init__" or callee.name != own_name(called.key):
            return False
        above = self._class_of(called)
        return above is not None and self.descends(callee.owner, above)

    def _class_of(self, function: Function) -> Instance | None:
        owner = function.key.rpartition(".")[0]
        if owner and self.lookups.has(function.path, function.key.partition("#")[0]):
            return Instance(function.path, owner)
        return None

    def _skipped(self, path: str, receiver: Expr, function: Function) -> int:
        if {"classmethod", "staticmethod"}.intersection(self.flags(function)):
            return 0
        return int(isinstance(upper_bound(self.plain.evaluate(path, receiver)), TypeOf))


def _positional(params: tuple[Param, ...]) -> list[str]:
    return [name for name, passing, _, _ in params if passing in (POSITIONAL, EITHER)]
