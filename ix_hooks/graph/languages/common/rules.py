"""Finds what names mean: through scopes, imports, namespaces and the members of types."""

from collections.abc import Iterator, Sequence

from ix_hooks.graph.facts import KEYWORD_REST, REST, Expr
from ix_hooks.graph.languages.common.names import ANY, FINAL, PARTIAL, PRIVATE, TYPES, Want, join, nearest
from ix_hooks.graph.link.resolver import Resolver, Symbol
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    External,
    Foreign,
    Function,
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
    guess,
    identity,
    options,
    upper_bound,
)


class Rules(Resolver):
    """The methods that search return a list of candidates, which is empty if there is none."""

    language = ""
    # Whether functions of one name differ by their parameters.
    overloads = False

    # The rules that a language is most likely to change.

    def visible(self, path: str, paths: Sequence[str]) -> list[str]:
        """Which of the files that declare one full name are meant from `path`."""
        return nearest(path, paths)

    def in_scope(self, path: str, scope: str, name: str, want: Want) -> list[Value]:
        """What one scope says about a name, leaving out those around it."""
        return (
            self.imported(path, scope, name, want)
            or self.members(path, self.holder(path, scope), name, want)
            or self.starred(path, scope, name, want)
        )

    def unbound(self, path: str, name: str, want: Want) -> Value:
        """A name that no scope has."""
        return Foreign(name)

    def extensions(self, path: str, scope: str, receiver: Value, name: str, want: Want) -> list[Value]:
        """What `receiver.name` may mean when the receiver has no such member."""
        return []

    def accepts(self, function: Function, labels: tuple[str, ...]) -> bool:
        params = self.lookups.signature(function.path, function.key).params
        needed = [p for p in params if not p[2] and p[1] not in (REST, KEYWORD_REST)]
        is_open = any(p[1] in (REST, KEYWORD_REST) for p in params)
        return len(needed) <= len(labels) and (is_open or len(labels) <= len(params))

    def replaces(self, own: Function, base: Function) -> bool:
        """Whether a method has the signature of a base's method of the same name."""
        if not self.overloads:
            return True
        ours, theirs = self.parameter_types(own), self.parameter_types(base)
        return len(ours) == len(theirs) and all(
            a is None or b is None or isinstance(b, TypeParam) or identity(a) == identity(b)
            for a, b in zip(ours, theirs, strict=True)
        )

    def choose(self, found: list[Value]) -> Value:
        """One meaning from at least one candidate. Several are guesses."""
        found = list(dict.fromkeys(found))
        return found[0] if len(found) == 1 else guess(either(found))

    # Tables.

    def providers(self, name: str) -> Sequence[str]:
        return self.lookups.providers(f"{self.language}:{name}")

    def parameter_types(self, function: Function) -> list[Value]:
        params = self.lookups.signature(function.path, function.key).params
        return [self.evaluate(function.path, param[3]) for param in params]

    def full_name(self, instance: Instance) -> str:
        return next(iter(self.listed(instance.path, f"{instance.key}=")), instance.key)

    def entries(self, paths: Sequence[str], full: str) -> list[Value]:
        return [self.denote(path, expr) for path in paths for expr in self.listed(path, f"={full}")]

    def fitting(self, found: Sequence[Value], want: Want) -> list[Value]:
        if want == TYPES:
            return [value for value in found if not isinstance(value, Function | Variable)]
        if isinstance(want, str):
            return list(found)
        return [
            value
            for value in found
            if (self.accepts(value, want) if isinstance(value, Function) else not isinstance(value, Module))
        ]

    # Namespaces.

    def declared(self, path: str, full: str, want: Want = ANY) -> list[Value]:
        """What has a full name, as seen from `path`."""
        own = self.fitting(self.entries([path], full), want)
        if own and not (self.overloads and isinstance(own[0], Function)):
            return self._whole(own)
        found = {other: self.fitting(self.entries([other], full), want) for other in self.providers(full)}
        found[path] = own
        paths = self.visible(path, [other for other, values in found.items() if values])
        if paths:
            return self._whole([value for other in paths for value in found[other]])
        return self.fitting([Module(full)], want) if self.providers(f"{full}.") else []

    def _whole(self, found: list[Value]) -> list[Value]:
        """The first part of a partial type stands for all."""
        parts = [
            value
            for value in found
            if isinstance(value, TypeOf)
            and isinstance(value.instance, Instance)
            and PARTIAL in self.flags(value.instance)
        ]
        return [value for value in dict.fromkeys(found) if value not in parts or value == parts[0]]

    def op_namespace(self, path: str, full: str) -> Value:
        return Module(full)

    def op_full(self, path: str, full: str, want: Want = ANY) -> Value:
        found = self.declared(path, full, want)
        return self.choose(found) if found else Foreign(full.rpartition(".")[2])

    # Scopes.

    def scopes(self, path: str, scope: str) -> Iterator[str]:
        """A scope and those around it."""
        while scope:
            yield scope
            scope = self.listed(path, scope)[0]

    def holder(self, path: str, scope: str) -> Value:
        """The namespace or the receiver whose members a scope puts in sight."""
        expr = self.listed(path, scope)[2]
        return self.lookups.remember(("holder", path, scope), None, self.evaluate, path, expr)

    def imported(self, path: str, scope: str, name: str, want: Want) -> list[Value]:
        found: list[Value] = []
        for target in self.listed(path, f"{scope} {name}"):
            full = target[1] if target and target[0] == "full" and len(target) == 2 else ""
            if full and (self.providers(full) or self.declared(path, full)):
                found += self.declared(path, full, want)
            else:
                found += self.fitting([self.denote(path, target)], want)
        return found

    def starred(self, path: str, scope: str, name: str, want: Want) -> list[Value]:
        stars = self.star_imports(path, scope)
        return [value for star in stars for value in self.members(path, star, name, want)]

    def star_imports(self, path: str, scope: str) -> list[Value]:
        return self.lookups.remember(("stars", path, scope), [], self.stars, path, scope)

    def stars(self, path: str, scope: str) -> list[Value]:
        """The project's namespaces and types that a scope imports whole."""
        found = [self.evaluate(path, target) for target in self.listed(path, f"{scope} *")]
        return [star for star in found if star and not isinstance(star, Foreign)]

    def op_lookup(
        self, path: str, scope: str, name: str, want: Want, stop: str = "", local: Expr = None
    ) -> Value:
        """A bare name. A local of the scope `stop` is meant, unless a scope inside that has the name."""
        key = ("lookup", path, scope, name, want, stop)
        found: list[Value] = self.lookups.remember(key, [], self.outward, path, scope, name, want, stop)
        if found:
            return self.choose(found)
        return self.denote(path, local) if stop else self.unbound(path, name, want)

    def outward(self, path: str, scope: str, name: str, want: Want, stop: str) -> list[Value]:
        for around in self.scopes(path, scope):
            if around == stop:
                break
            if found := self.in_scope(path, around, name, want):
                return found
        return []

    def op_assigned(self, path: str, slot: str) -> Value:
        return Variable(path, "", ("name", slot))

    # Types and their members.

    def op_this(self, path: str, type_expr: Expr) -> Value:
        return each(self.op_instance(path, type_expr), lambda value: value and TypeParam(SELF, value))

    def op_above(self, path: str, this: Expr) -> Value:
        receiver = self.evaluate(path, this)
        own = upper_bound(receiver)
        return Super(own, receiver) if isinstance(own, Instance) else None

    def parts(self, instance: Instance, suffix: str) -> list[str]:
        """The files that add something to a type: `.name` for a member, `.*` for methods, `:` for bases."""
        full = self.full_name(instance)
        others = [path for path in self.providers(full + suffix) if path != instance.path]
        if not others:
            return [instance.path]
        homes = self.providers(full)
        if PARTIAL in self.flags(instance):
            kin = self.visible(instance.path, [home for home in homes if home != instance.path])
            others = [p for p in others if p not in homes or self._is_part(instance.path, p, kin, homes)]
            return [instance.path, *others]
        # Another type of the same name keeps its own members, and those that are added nearer to it.
        return [instance.path, *(p for p in others if p not in homes and instance.path in nearest(p, homes))]

    def _is_part(self, path: str, other: str, kin: list[str], homes: Sequence[str]) -> bool:
        """A file that has a namesake nearer to `path` belongs to a copy of the project."""
        file = other.rpartition("/")[2]
        return other in kin or other in nearest(path, [p for p in homes if p.rpartition("/")[2] == file])

    def bases(self, instance: Instance) -> list[Value]:
        key = f"={self.full_name(instance)}:"
        return [self.evaluate(p, base) for p in self.parts(instance, ":") for base in self.listed(p, key)]

    def linearize(self, lineages: list[list[Value]]) -> list[Value]:
        """Depth first, but a shared ancestor comes after all that derive from it."""
        backwards = [base for lineage in lineages for base in lineage][::-1]
        return list({identity(base): base for base in backwards}.values())[::-1]

    def own_members(self, instance: Instance, name: str) -> list[Value]:
        return self.entries(self.parts(instance, f".{join('', name)}"), join(self.full_name(instance), name))

    def members(self, path: str, owner: Value, name: str, want: Want) -> list[Value]:
        """What the project declares by a name in a namespace, a type or a value."""
        holder = upper_bound(owner)
        if isinstance(holder, Module):
            return self.declared(path, join(holder.name, name), want)
        if isinstance(holder, TypeOf):
            return self.members(path, holder.instance, name, want)
        if isinstance(holder, Super):
            return self.search(self.lineage(holder.after)[1:], holder.receiver, name, want)
        if not isinstance(holder, Instance):
            return []
        # Most type names are no member, and asking for the lineage while bases are read makes a cycle.
        if want == TYPES and not self.may_be_nested(name):
            return []
        return self.search(self.lineage(holder), owner, name, want)

    def may_be_nested(self, name: str) -> bool:
        return bool(self.providers(f"nested {name}"))

    def search(self, family: list[Value], receiver: Value, name: str, want: Want) -> list[Value]:
        found: list[Value] = []
        doubt = False
        for kin in family:
            if not isinstance(kin, Instance):
                doubt = doubt or (
                    not found and want != TYPES and self.outside_base_has(kin, name) is not False
                )
                continue
            own = self._whole(self.fitting(self.own_members(kin, name), want))
            if kin is not family[0]:
                own = [v for v in own if not (isinstance(v, Function) and PRIVATE in self.flags(v))]
            if found:  # only an overload that nothing has replaced still counts
                nearer = [value for value in found if isinstance(value, Function)]
                own = [
                    v for v in own if isinstance(v, Function) and not any(self.replaces(n, v) for n in nearer)
                ]
            found += [self.bind(value, ((SELF, receiver), *self.bindings_of(kin))) for value in own]
            if found and not (self.overloads and isinstance(found[0], Function)):
                break
        return [*found, None] if found and doubt else found

    def op_member(self, path: str, owner: Expr, name: str, want: Want = ANY, scope: str = "") -> Value:
        return each(self.evaluate(path, owner), lambda value: self.select(path, scope, value, name, want))

    def member(self, owner: Value, name: str) -> Value:
        return each(owner, lambda value: self.select("", "", value, name, ANY))

    def select(self, path: str, scope: str, owner: Value, name: str, want: Want) -> Value:
        """`owner.name`, written in a scope."""
        holder = upper_bound(owner)
        if isinstance(holder, Union):
            return either(self.select(path, scope, option, name, want) for option in options(holder))
        if found := self.members(path, owner, name, want) or self.extensions(path, scope, owner, name, want):
            return self.choose(found)
        if isinstance(holder, Foreign | Module):
            return Foreign(name)
        if isinstance(holder, TypeOf | Super):
            holder = upper_bound(holder.instance) if isinstance(holder, TypeOf) else holder.after
        if isinstance(holder, Instance):
            is_known = all(isinstance(kin, Instance) for kin in self.lineage(holder))
            return Missing(holder.path, f"{holder.key}.{name}") if is_known else OPAQUE
        return self.external_member(holder, name) if isinstance(holder, External) else None

    # Overrides.

    def overrides(self, path: str, key: str) -> Iterator[tuple[Symbol, Symbol]]:
        own = Instance(path, key)
        ancestors = [kin for kin in self.lineage(own)[1:] if isinstance(kin, Instance)]
        if not ancestors:
            return
        full = self.full_name(own)
        for part in self.parts(own, ".*"):
            for name in self.listed(part, f"={full}.*"):
                inherited = [base for kin in ancestors for base in self._virtual(self.own_members(kin, name))]
                for method in self._virtual(self.entries([part], join(full, name))):
                    for base in inherited:
                        if method != base and self.replaces(method, base):
                            yield (method.path, method.key), (base.path, base.key)

    def _virtual(self, found: list[Value]) -> list[Function]:
        return [value for value in found if isinstance(value, Function) and FINAL not in self.flags(value)]
