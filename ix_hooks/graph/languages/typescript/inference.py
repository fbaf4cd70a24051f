"""Infers what untyped JavaScript holds, from the evidence that `evidence.py` left.

Arguments, stores and results are all evaluated by the inferrer below. Functions that call each other would
otherwise form cycles, whose values cannot be kept from one file to the next.
"""

from collections.abc import Sequence
from typing import Any

from ix_hooks.graph.facts import CALL, EVIDENCE, VALUE, WRITE, Expr, Reference
from ix_hooks.graph.languages.typescript import keys, library
from ix_hooks.graph.languages.typescript.components import entries
from ix_hooks.graph.languages.typescript.components.rules import is_left_untyped
from ix_hooks.graph.languages.typescript.flows import (
    filled,
    is_informative,
    is_unplaced,
    join,
    place,
    without_this,
)
from ix_hooks.graph.languages.typescript.rules import TypeScriptResolver
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Function,
    Instance,
    Missing,
    TypeOf,
    TypeParam,
    Union,
    Value,
    Variable,
    identity,
    options,
    substitute,
    upper_bound,
)

# A visitor has a method for each kind of node, which is more than a union may otherwise hold.
_MAX_CANDIDATES = 120
_MAX_HOSTS = 40
_NOT_INFERRED = ("global", "written", "unless_field", "redeclared")


class JavaScriptInferrer(Inferrer, TypeScriptResolver):
    below: TypeScriptResolver
    HOPS = 3

    def likely_meanings(self, path: str, reference: Reference, proven: list[Value]) -> list[Value]:
        _, relation, expr = reference
        if not expr or relation not in (CALL, VALUE, WRITE):
            return []
        if self.is_typed(path) and not is_left_untyped(expr):
            return []
        if expr[0] in _NOT_INFERRED or (proven and all(proven) and not self._may_hide(path, expr, proven)):
            return []
        inferred = self.meanings(path, expr, relation)
        if list(map(place, inferred)) == list(map(place, proven)):
            return []  # nothing was learnt, so a guess stays one
        return [meaning for meaning in inferred if meaning]

    def _may_hide(self, path: str, expr: tuple[Any, ...], proven: list[Value]) -> bool:
        """Whether there is more to learn of a reference that the resolver had no doubt about."""
        if any(isinstance(meaning, Variable) for meaning in proven):
            return True  # it may hold a function
        member = expr[1] if expr[0] == "field" else expr
        if member[0] != "member":
            return False
        owners = options(self.plain.settle(self.plain.evaluate(path, member[1])))
        return any(owner == OPAQUE or isinstance(owner, Instance) or is_unplaced(owner) for owner in owners)

    @property
    def plain(self) -> TypeScriptResolver:
        return self.below.plain if isinstance(self.below, JavaScriptInferrer) else self.below

    def evaluate(self, path: str, expr: Expr) -> Value:
        value = super().evaluate(path, expr)
        if type(value) is Union and None in value.options:
            return join(value.options)
        return value

    def settle(self, value: Value) -> Value:
        return super().settle(self.contents(value))

    def _ask_below(self, path: str, expr: Expr) -> Value:
        return self.lookups.settle(("js below", path, expr), self.below.evaluate, path, expr)

    def op_below(self, path: str, expr: Expr) -> Value:
        """Evaluate a piece of evidence. Its `this` is not that of the code which asks."""
        return without_this(self._ask_below(path, expr))

    def op_likely(self, path: str, inferred: Expr, proven: Expr) -> Value:
        return self.denote(path, inferred)

    def _witnessed(self, home: str, topic: str) -> list[tuple[str, tuple[Any, ...]]]:
        """List the evidence on something that the file `home` defines. Its own always counts."""
        own = [(home, item) for item in self.listed(home, EVIDENCE + topic)]
        return own + [found for found in self.evidence(topic) if found[0] != home]

    def _on(self, kind: str, path: str, key: str) -> list[tuple[str, tuple[Any, ...]]]:
        """List the evidence of a kind under each word by which other files may know a definition."""
        owners = key.split(".")
        words = [keys.last_name(key)]
        if keys.is_anonymous(owners[-1]):
            words = list(self.listed(path, key + keys.TITLE))
        elif kind != keys.CALLS and len(owners) > 1:  # a class that a function makes
            words.append(keys.last_name(owners[-2]))
        if words and (len(owners) == 1 or kind != keys.CALLS):
            words.append(keys.module_word(path))
        return [found for word in dict.fromkeys(words) for found in self._witnessed(path, kind + word)]

    # Parameters.

    def op_argument(self, path: str, function: str, position: int, declared: Expr, *default: Expr) -> Value:
        said = self.evaluate(path, declared)
        if any(isinstance(upper_bound(option), Instance) for option in options(said)):
            return said
        calls = self.lookups.remember(("js calls", path, function), [], self._calls, path, function)
        given = [self.op_below(at, args[position]) for at, args in calls if position < len(args)]
        return join([said, *given, *(self.evaluate(path, value) for value in default)])

    def _calls(self, path: str, key: str) -> list[tuple[str, Sequence[Expr]]]:
        """Find the calls that may reach a function, each as its file and its arguments."""
        owner, _, name = key.rpartition(".")
        made = [Instance(path, key)] if name[:1].isupper() else []
        if name == "constructor":
            made = [Instance(path, owner)]
        for kin in made[:]:
            made += [host for host in self._hosts(kin) if not self._has_constructor(host)]
        callees = {(path, key), *((kin.path, kin.key) for kin in made)}
        if owner and not made:  # a call of a base's method may find this one
            callees.update(map(place, self._above(Instance(path, owner), name)))
        homes = [(kin.path, kin.key) for kin in made] or [(path, key)]
        return [
            (at, args)
            for home in homes
            for at, (callee, *args) in self._on(keys.CALLS, *home)
            if not callees.isdisjoint(map(place, options(self._ask_below(at, callee))))
        ]

    def _has_constructor(self, instance: Instance) -> bool:
        is_class = self.lookups.has(instance.path, instance.key + keys.EXTENDS)
        return not is_class or self.lookups.has(instance.path, f"{instance.key}.{keys.NEW}")

    def op_parameter(self, path: str, context: Expr, position: int) -> Value:
        """A callback's parameter is what the function that takes the callback calls it with."""
        found = super().op_parameter(path, context, position)
        wanted = self._origin(path, context)
        if found is not None or not wanted or wanted[0] != "expected":
            return found
        _, _, callee, _, _, slot, *_ = wanted
        return join(
            self.evaluate(taker.path, args[position])
            for taker in options(self.evaluate(path, callee))
            if isinstance(taker, Function)
            for args in self.listed(taker.path, f"{taker.key}{keys.PASSES}{slot}")
            if position < len(args)
        )

    def op_initially(self, path: str, declared: Expr, assigned: Expr) -> Value:
        if self.is_typed(path):
            return super().op_initially(path, declared, assigned)
        return join([self.evaluate(path, assigned)]) or self.evaluate(path, declared)

    def op_type(self, path: str, name: Expr, *args: Expr) -> Value:
        """A comment may name a class that its file does not import."""
        found = super().op_type(path, name, *args)
        if self.is_typed(path) or not isinstance(found, External) or not is_unplaced(found):
            return found
        classes = self.evidence(keys.CLASSES + found.name)
        if len(classes) != 1:
            return found
        home, (key,) = classes[0]
        return Instance(home, key)

    # Factories.

    def op_call(self, path: str, callee: Expr, *rest: Expr) -> Value:
        """A function that returns its argument, or an instance of it, returns that of this call."""
        function = self.evaluate(path, callee)
        if not isinstance(function, Function) or self.is_typed(function.path):
            return self._invoke(function, path, rest[0] or (), rest[1:])
        returned = self.lookups.name(function.path, f"{function.key}()")
        results, args = [], rest[1:]
        for result in self._branches(function.path, returned):
            is_new = bool(result and result[0] == "new")
            source = self._origin(function.path, result[1]) if result and is_new else result
            if not source or source[:2] != ("argument", function.key):
                results.append(self._ask_below(function.path, result))
            elif source[2] < len(args):
                given = args[source[2]]
                results.append(self.evaluate(path, ("new", given, ()) if is_new else given))
        return substitute(join(results), function.bindings)

    def _origin(self, path: str, expr: Expr) -> Expr:
        return next(iter(self._branches(path, expr, unions=False)), None)

    def _branches(self, path: str, expr: Expr, unions: bool = True) -> list[Expr]:
        """List what an expression may be, behind local names and unions."""
        pending, found = [expr], []
        for part in pending:
            inner: Sequence[Expr] = ()
            if part and part[0] == "name":
                inner = [self.lookups.name(path, part[1])]
            elif part and part[0] == "union" and unions:
                inner = part[1:]
            else:
                found.append(part)
            pending += [branch for branch in inner if branch not in pending]
        return found

    # Attributes and mixins.

    def member(self, owner: Value, name: str) -> Value:
        found = super().member(owner, name)
        holder = self.settle(owner)
        if isinstance(holder, Union) and None in options(found):
            return join(options(found))
        if not isinstance(holder, Instance) or self.is_typed(holder.path) or name[:1] == "<":
            return found
        if isinstance(found, Variable):
            held = ("attribute", holder.path, holder.key, name, found.expr)
            return Variable(found.path, found.key, held, found.bindings)
        if found not in (None, OPAQUE):  # an outside base is only supposed to have it
            return found
        is_this = isinstance(owner, TypeParam) or keys.is_anonymous(holder.key)
        if is_this and (mixed := self._in_hosts(holder, name)):
            return mixed
        return self.op_attribute(holder.path, holder.path, holder.key, name, None) or found

    def op_attribute(self, path: str, home: str, key: str, name: str, own: Expr) -> Value:
        """What a member holds: that which its class assigns, and that which any file stores in it."""
        holder = Instance(home, key)
        held = [self.evaluate(path, own)]
        held += [self.contents(above) for above in self._above(holder, name) if self.is_field(above)]
        stores = self.lookups.remember(("js stores", home, key, name), [], self._stores, holder, name)
        held += [self.op_below(at, value) for at, value, is_addition in stores if not is_addition]
        if own == ("null",):  # left for subclasses to fill in
            held.append(self.contents(self._in_hosts(holder, name)))
        added = [(at, value) for at, value, is_addition in stores if is_addition]
        return filled(join(held), added, "below")

    def _stores(self, holder: Instance, name: str) -> list[tuple[str, Expr, bool]]:
        found = []
        for path, (owner, value, is_addition) in self._witnessed(holder.path, keys.STORES + name):
            targets = options(self.below.settle(self._ask_below(path, owner)))
            if any(self._is_related(holder, target) for target in targets):
                found.append((path, value, is_addition))
        return found

    def _is_related(self, holder: Instance, other: Value) -> bool:
        return isinstance(other, Instance) and (self.is_a(holder, other) or self.is_a(other, holder))

    def bases(self, instance: Instance) -> list[Value]:
        found = super().bases(instance)
        if self.is_typed(instance.path) or keys.is_anonymous(instance.key):
            return found
        mixed = [
            part
            for path, (host, expr) in self._on(keys.PARTS, instance.path, instance.key)
            if identity(self.below.settle(self._ask_below(path, host))) == identity(instance)
            for part in options(self.below.settle(self._ask_below(path, expr)))
            if isinstance(part, Instance)
        ]
        return mixed + found

    def _hosts(self, part: Instance) -> list[Instance]:
        """List the classes and objects that have the members of this one, directly or not."""
        family = [Instance(part.path, part.key)]
        for kin in family:
            direct = self.lookups.remember(("js hosts", kin.path, kin.key), [], self._direct_hosts, kin)
            family += [host for host in direct if host not in family]
            if len(family) > _MAX_HOSTS:
                return []
        return family[1:]

    def _direct_hosts(self, part: Instance) -> list[Instance]:
        hosts: dict[Value, None] = {}
        for path, (host, expr) in self._on(keys.HOSTS, part.path, part.key):
            if identity(self.below.settle(self._ask_below(path, expr))) == identity(part):
                hosts[self.below.settle(self._ask_below(path, host))] = None
        return [host for host in hosts if isinstance(host, Instance)]

    def _in_hosts(self, part: Instance, name: str) -> Value:
        found = [self.inherited(host, name, host) for host in self._hosts(part)]
        return join(option for member in found for option in options(member) if place(option)[1])

    # Vue's applications.

    def application_member(self, path: str, name: str) -> Value:
        """Nothing proves under which root a component is mounted, nor so which mixins it has."""
        if name == "$root":
            return join(self.op_instance_of(*root) for root in self.registered(path, entries.ROOT))
        if name == "$parent":
            return self.lookups.remember(("vue parents", path), None, self._parents, path)
        for mixin in reversed(self.registered(path, entries.MIXIN)):
            instance = self.op_instance_of(*mixin)
            if isinstance(instance, Instance):
                found = Resolver.inherited(self, instance, name, instance)
                if not isinstance(found, Missing | None):
                    return found
        return super().application_member(path, name)

    def _parents(self, path: str) -> Value:
        """Find the components that have a file's own as a tag, with no other component's tag around it."""
        own = self.op_name(path, entries.COMPONENT)
        if not isinstance(own, TypeOf):
            return None
        words = dict.fromkeys((keys.module_word(path), place(own)[1], ""))
        hosts = [host for word in words for host in self.evidence(entries.CHILDREN + word)]
        return join(
            self.instance_of(self.op_name(at, entries.COMPONENT))
            for at, tags in hosts
            for tag in tags
            if own in self.lookups.settle(("vue tags", at, tag), self._components_in, at, tag)
        )

    def _components_in(self, path: str, expr: Expr) -> Sequence[Value]:
        """List a component, or those in a table of them."""
        value = self.below.evaluate(path, expr)
        if not isinstance(value, Instance) or not keys.is_anonymous(value.key):
            return options(value)
        return [self.below.contents(self.below.member(value, name)) for name in self._member_names(value)]

    def unregistered(self, path: str, name: str) -> Value:
        """Where components are registered under computed names, those are likely their files'."""
        found = super().unregistered(path, name)
        if found or not self.registered(path, entries.BY_FILE):
            return found
        files = [
            file for file in self.registered(path, entries.FILE, name) if "components/" in file[0].lower()
        ]
        return self.denote(*files[0]) if len(files) == 1 else None

    # Containers and computed names.

    def op_filled(self, path: str, container: Expr, *added: Expr) -> Value:
        return filled(self.evaluate(path, container), [(path, more) for more in added], "union")

    def op_growing(self, path: str, items: str) -> Value:
        return library.array(Variable(path, "", ("name", items)))

    def external_member(self, receiver: External, name: str) -> Value:
        if receiver.name == "Record":  # a function under a computed key is not that of every name
            receiver = External("Record", tuple(map(self.contents, receiver.args)))
        return super().external_member(receiver, name)

    def index(self, container: Value, key: Value) -> Value:
        """An object that is indexed is a table, of which any entry may be meant."""
        found = super().index(container, key)
        if found is not None or not isinstance(container, Instance) or not keys.is_anonymous(container.key):
            return found
        return self._candidates([container], "", "")

    def op_computed(self, path: str, owner: Expr, prefix: str, suffix: str) -> Value:
        """The members that a name such as `"visit" + kind` may mean."""
        holders = []
        for option in options(self.evaluate(path, owner)):
            if isinstance(holder := self.settle(option), Instance):
                holders.append(holder)
                if isinstance(option, TypeParam):
                    holders += self._hosts(holder)
        return self._candidates(holders, prefix, suffix)

    def _candidates(self, holders: list[Instance], prefix: str, suffix: str) -> Value:
        found: dict[object, Value] = {}
        for holder in holders:
            for name in self._member_names(holder):
                if name.startswith(prefix) and name.endswith(suffix) and name != prefix + suffix:
                    for held in options(self.contents(self.inherited(holder, name, holder))):
                        found.setdefault(place(held) if isinstance(held, Function) else held, held)
        candidates = tuple(filter(is_informative, found.values()))
        if not candidates or len(candidates) > _MAX_CANDIDATES:
            return None
        return Union(candidates) if len(candidates) > 1 else candidates[0]

    def _member_names(self, holder: Instance) -> list[str]:
        names: list[str] = []
        for kin in self.lineage(holder):
            if isinstance(kin, Instance):
                listing = keys.MEMBERS if keys.is_anonymous(kin.key) else ".*"
                names += self.listed(kin.path, kin.key + listing)
        return names

    def op_applied(self, path: str, function: Expr) -> Value:
        held = self.evaluate(path, function)
        if isinstance(held, Union) and any(isinstance(option, Function) for option in held.options):
            return Union(tuple(option for option in held.options if isinstance(option, Function)))
        return super().op_applied(path, function)
