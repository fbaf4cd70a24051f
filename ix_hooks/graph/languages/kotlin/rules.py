"""The order in which Kotlin looks up a call: locals, implicit receivers, imports and the package."""

from collections.abc import Iterable, Iterator

from ix_hooks.graph.languages.common.calls.candidates import Member
from ix_hooks.graph.languages.common.calls.choosing import Tier
from ix_hooks.graph.languages.common.calls.matching import Candidate
from ix_hooks.graph.languages.common.calls.names import COMPANION, INTERFACE, OBJECT, STATIC
from ix_hooks.graph.languages.common.calls.types import Fit, is_function, is_library, library_name
from ix_hooks.graph.languages.common.names import (
    CLASS,
    EVERY,
    FILE_SCOPE,
    OVERRIDE,
    PACKAGED,
    RECEIVER,
    RECEIVING,
    TYPES,
    join,
    nearest,
)
from ix_hooks.graph.languages.kotlin.names import ACTUAL, DEFAULTS, EXPECT, NESTED, Names
from ix_hooks.graph.link.resolver import Symbol
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    External,
    Foreign,
    Function,
    Instance,
    Module,
    Super,
    TypeOf,
    Value,
    Variable,
    options,
    upper_bound,
)


class KotlinRules(Names):
    def member_tiers(self, path: str, scope: str, owner: Value, name: str) -> Iterator[Tier]:
        if isinstance(owner, Module):
            yield self._top_level(path, join(owner.name, name))
            return
        if isinstance(owner, Foreign) and owner.name[:1].isupper():
            return  # an outside type, which is no value
        if isinstance(owner, TypeOf) and not self.has_flag(named := self.instance_of(owner), OBJECT):
            members = self.callable_members(path, scope, named, name)
            yield [each.candidate for each in members if _is_static(each)]
            if not self.known(owner):
                return
        yield from self._receiver_tiers(path, scope, owner, name)

    def _receiver_tiers(self, path: str, scope: str, receiver: Value, name: str) -> Iterator[Tier]:
        if self.known(receiver) or isinstance(receiver, Super):
            found = [member.candidate for member in self.callable_members(path, scope, receiver, name)]
            yield from _functions_first(found)
        if name == "invoke" and is_function(self.known(receiver)):
            yield self.invoked(OPAQUE, receiver)
        if not isinstance(receiver, Super):
            yield from self.extension_tiers(path, scope, receiver, name)

    def bare_tiers(self, path: str, scope: str, name: str, stop: str, local: Value) -> Iterator[Tier]:
        is_known = False
        for tier in self._outward_tiers(path, scope, name, stop, local):
            is_known = is_known or any(not each.receiver for each in tier)
            yield tier
        if not is_known and name[:1].isupper():
            yield self.candidates([Foreign(name)])

    def _outward_tiers(self, path: str, scope: str, name: str, stop: str, local: Value) -> Iterator[Tier]:
        doubt = is_cut_off = False
        for around in self.scopes(path, scope):
            if around == stop:
                yield self.candidates(options(local))
            kind, holder = self.listed(path, around)[1], self.holder(path, around)
            if kind not in (CLASS, RECEIVER):
                for listed in self._file_tiers(path, around, name):
                    yield from _functions_first(listed)
            elif holder != NULL:
                own = upper_bound(holder) if kind == CLASS else None
                has_this = not is_cut_off or self.has_flag(own, OBJECT)
                is_cut_off = is_cut_off or self.has_flag(own, NESTED)
                for tier in self._implicit_tiers(path, scope, holder if has_this else None, own, name):
                    # A lambda's receiver of an unknown or outside type may have a member of this name too.
                    own_or_sure = [each for each in tier if not (each.is_doubtful and is_library(each.meant))]
                    yield [_doubted(each) for each in own_or_sure] if doubt else own_or_sure
                if holder is None and self.is_extended(path, name):
                    for tier in self.extension_tiers(path, scope, None, name):
                        yield [each for each in tier if not is_library(each.meant)]
                doubt = doubt or self.is_unknown_receiver(path, around)
        yield self.candidates(self._in_defaults(name))

    def _implicit_tiers(self, path: str, scope: str, this: Value, own: Value, name: str) -> Iterator[Tier]:
        """List what `this` offers, and then what the class `own` offers without an instance."""
        if self.known(this):
            yield from self._receiver_tiers(path, scope, this, name)
        elif own:
            members = self.callable_members(path, scope, own, name)
            yield [each.candidate for each in members if _is_static(each)]
        for companion in self._companions(own):
            yield from self._receiver_tiers(path, scope, companion, name)

    def _companions(self, own: Value) -> list[Value]:
        return self.lookups.remember(("companions", own), [], self._find_companions, own) if own else []

    def _find_companions(self, own: Value) -> list[Value]:
        return [found for kin in self.family(own) if not is_library(kin) and (found := self.companion(kin))]

    def _file_tiers(self, path: str, scope: str, name: str) -> list[list[Candidate]]:
        """List what is imported by name, what the package has, and what is imported whole."""
        return self.lookups.remember(("file tiers", path, scope, name), [], self._in_file, path, scope, name)

    def _in_file(self, path: str, scope: str, name: str) -> list[list[Candidate]]:
        package = self.holder(path, scope)
        if not isinstance(package, Module) or (scope == FILE_SCOPE and self.lookups.has(path, PACKAGED)):
            return []
        imported: list[Candidate] = []
        for _, full in self.listed(path, f"{scope} {name}"):
            imported += self._top_level(path, full)
            home, _, word = full.rpartition(".")
            if (
                not name.startswith("+")
                and not self.providers(full)
                and not self.providers(f"{home}.+{word}")
            ):
                imported += self.candidates([Foreign(word)])
        starred: list[Candidate] = []
        for star in self.star_imports(path, scope):
            if isinstance(star, Module):
                starred += self._top_level(path, join(star.name, name))
            elif not name.startswith("+"):
                starred += self.candidates(self.members(path, star, name, EVERY))
        return [imported, self._top_level(path, join(package.name, name)), starred]

    def _in_defaults(self, name: str) -> list[Value]:
        for home in (DEFAULTS[:-1], DEFAULTS[-1:]):
            fulls = [join(package, name) for package in home if self.library.provider(join(package, name))]
            if fulls:
                return [
                    value for full in fulls for value in self.entries([self.library.provider(full)], full)
                ]
        return []

    def _top_level(self, path: str, full: str) -> list[Candidate]:
        """List all that has a full name. Of twins, only the nearest is in the same build."""
        paths = sorted({path, *self.providers(full)})
        found = [value for value in self.entries(paths, full) if not isinstance(value, TypeOf)]
        if "+" in full:
            listed = self.extension_candidates(found)
        else:
            types = (
                self.declared(path, full, TYPES) if paths[1:] or self.lookups.has(path, f"={full}") else []
            )
            listed = self.candidates([*found, *types])
        if len(paths) < 2:
            return listed
        return [each for each in listed if not self._has_nearer_twin(path, each, listed)]

    def _has_nearer_twin(self, path: str, own: Candidate, listed: list[Candidate]) -> bool:
        if not isinstance(own.meant, Function | Variable) or is_library(own.meant):
            return False
        twins = {
            each.meant.path: each.meant
            for each in listed
            if isinstance(each.meant, Function | Variable) and self.has_signature_of(each, own)
        }
        near = [path] if path in twins else nearest(path, list(twins))
        expected = [other for other in near if self.has_flag(twins[other], EXPECT)]
        return own.meant.path not in (expected or near)

    def offered(self, path: str, scope: str, name: str) -> Iterator[list[Candidate]]:
        kind, holder = self.listed(path, scope)[1], self.holder(path, scope)
        if kind not in (CLASS, RECEIVER):
            yield from self._file_tiers(path, scope, f"+{name}")
        elif self.known(holder):
            for owner in (holder, *self._companions(upper_bound(holder) if kind == CLASS else None)):
                yield [member.candidate for member in self.callable_members(path, scope, owner, f"+{name}")]
        if scope == FILE_SCOPE:
            yield self.extension_candidates(self._in_defaults(f"+{name}"))

    # Candidates.

    def candidate(self, function: Function) -> Candidate:
        """A platform's function has the default values of the common one, without repeating them."""
        found = super().candidate(function)
        if found.parameters and ACTUAL in self.flags(function):
            return found._replace(parameters=tuple(p._replace(is_optional=True) for p in found.parameters))
        return found

    def overriding(self, own: Member, base: Member) -> Member:
        """So has an override."""
        ours, theirs = own.candidate.parameters, base.candidate.parameters
        if not ours or not theirs or not any(each.is_optional for each in theirs):
            return own
        pairs = zip(ours, theirs, strict=True)
        parameters = tuple(a._replace(is_optional=a.is_optional or b.is_optional) for a, b in pairs)
        return own._replace(candidate=own.candidate._replace(parameters=parameters))

    def privacy(self, owner: Instance) -> str:
        """A class sees what is private to its companion."""
        full = self.type_key(owner)
        return full.rpartition(".")[0] if self.has_flag(owner, COMPANION) else full

    def foreign_result(self, callee: Foreign) -> Value:
        return External(callee.name) if callee.name[:1].isupper() else OPAQUE

    def constructors(self, named: TypeOf) -> list[Candidate]:
        made = self.instance_of(named)
        invoked = self.invoked(named, named) if self.known(named) else []
        if self.has_flag(made, OBJECT):
            return invoked
        if self.has_flag(made, INTERFACE) and not self.function_of(made):  # it may inherit its one method
            return [*invoked, Candidate(named, None, made, ceiling=Fit.UNLIKELY)]
        return super().constructors(named) + invoked

    def invoked(self, meant: Value, value: Value) -> list[Candidate]:
        held = self.known(value)
        if isinstance(upper_bound(held), Instance):
            members = self.callable_members("", "", held, "invoke")
            if members or not any(map(is_function, self.family(held))):
                return [member.candidate._replace(meant=meant) for member in members]
        found = super().invoked(meant, value)
        if isinstance(held, External) and held.name == RECEIVING:  # the receiver may be implicit
            found += [each._replace(parameters=(each.parameters or ())[1:]) for each in found]
        return found

    def overrides(self, path: str, key: str) -> Iterator[tuple[Symbol, Symbol]]:
        return (
            pair
            for pair in super().overrides(path, key)
            if OVERRIDE in self.lookups.signature(*pair[0]).flags
        )


def _is_static(member: Member) -> bool:
    """Tell whether a member may be called without an instance. The library's listing does not say."""
    is_listed = library_name(member.owner).startswith("java.")
    return is_listed or STATIC in member.flags or not isinstance(member.candidate.meant, Function)


def _functions_first(found: list[Candidate]) -> Iterable[Tier]:
    """A function is preferred to a property that can be called."""
    properties = [each for each in found if isinstance(each.meant, Variable)]
    return ([each for each in found if each not in properties], properties) if properties else (found,)


def _doubted(candidate: Candidate) -> Candidate:
    is_own = isinstance(candidate.meant, Function) and not is_library(candidate.meant)
    return candidate._replace(is_doubtful=True) if is_own else candidate
