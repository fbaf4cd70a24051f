"""Works out what the terms of a template stand for, from the code and the templates that render it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.frameworks.base import evidence_for
from ix_hooks.graph.frameworks.kit.go.templates import names
from ix_hooks.graph.frameworks.kit.go.templates.names import Template
from ix_hooks.graph.languages.go.library import MAP, TUPLE
from ix_hooks.graph.languages.go.rules import GoResolver
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import External, Function, FunctionType, Instance, Value, Variable, options

_MAX_DATA = 60


class Datum(NamedTuple):
    """One thing that a term may stand for."""

    value: Value
    is_proven: bool
    # What is known of its keys, or of its fields whose own types say nothing.
    entries: tuple[tuple[str, "Datum"], ...] = ()
    # Whether it is one of several types that maps have under a key, of which only one is meant.
    is_candidate: bool = False


class Contexts:
    def __init__(self, resolver: Resolver) -> None:
        go = resolver.peers.resolver("go")
        assert isinstance(go, GoResolver)
        self.go = go

    def members(self, path: str, term: Expr) -> list[Datum]:
        """Find the fields and methods that a `field` term names."""
        assert term
        owners = self._owners(path, term[1], term[2])
        found = [Datum(self._member(owner.value, term[2]), owner.is_proven) for owner in owners]
        return [each for each in found if each.value]

    def _owners(self, path: str, term: Expr, member: str) -> list[Datum]:
        """List what a term may stand for. A candidate counts only if no other has the member."""
        data = self.data(path, term)
        able = [each for each in data if each.is_candidate and self._member(each.value, member)]
        return [each for each in data if not each.is_candidate or able == [each]]

    def functions(self, path: str, name: str) -> list[Value]:
        """List what the project's `FuncMap`s have under a name."""
        given = evidence_for(self.go, path, names.FUNCTION + name)
        return list(dict.fromkeys(self.go.denote(file, expr) for file, (expr,) in given))

    def data(self, path: str, term: Expr) -> list[Datum]:
        if term is None:
            return []
        return self.go.lookups.remember(("template data", path, term), [], self._data, path, term)

    def _data(self, path: str, term: tuple[Any, ...]) -> list[Datum]:
        found = getattr(self, f"_{term[0]}")(path, *term[1:])
        return list(dict.fromkeys(each for each in found if each.value or each.entries))[:_MAX_DATA]

    def _member(self, owner: Value, name: str) -> Value:
        if not isinstance(owner, Instance) or not name[0].isupper():
            return None
        member = self.go.select(self.go.view(owner.path), owner, name)
        return member if isinstance(member, Function | Variable) else None

    def _given(self, file: str, given: tuple[Any, ...], is_proven: bool) -> Datum:
        """Evaluate what Go code hands over: an expression, and what it is seen to put in the value."""
        expr, *entries = given
        known = tuple((key, self._given(file, inner, False)) for key, inner in entries)
        return Datum(options(self.go.evaluate(file, expr) or External(""))[0], is_proven, known)

    def _result(self, callee: Value) -> Value:
        value = self.go.contents(callee)
        if isinstance(value, Function | FunctionType):
            value = self.go.call(value, "", ())
        return value.argument(0) if isinstance(value, External) and value.name == TUPLE else value

    # One method for each kind of term.

    def _dot(self, path: str, key: str, name: str) -> Iterator[Datum]:
        own, stem = Template(path, key), names.stem_of(name or path)
        for file, (written, given, is_proven, parsed) in evidence_for(self.go, path, names.RENDERED + stem):
            if names.named(self.go, file, written, parsed) == own:
                yield self._given(file, given, is_proven)
        includes = [
            each
            for each in evidence_for(self.go, path, names.INCLUDED + stem)
            if not name or each[1][0] == name
        ]
        is_filling = bool(name) and self.is_filling(path, name)
        for file, (written, term) in includes:
            if is_filling and file != path and term[0] == "dot":
                continue  # a layout has the data of every page, and passes on only that of this one
            if names.named(self.go, file, written) == own:
                yield from self.data(file, term)
        if is_filling and all(term[0] == "dot" for _, (_, term) in includes):
            whole = self.data(path, ("dot", self.go.listed(path, names.FILE)[0], ""))
            yield from (each._replace(is_proven=False) for each in whole)

    def is_filling(self, path: str, name: str) -> bool:
        """Tell a `define` that runs with its file: several pages have it, or none names it."""
        if len(self.go.lookups.providers(names.DEFINES + name)) > 1:
            return True
        topics = (names.INCLUDED + names.stem_of(name), names.RENDERED + names.stem_of(name))
        return not any(item[0] == name for topic in topics for _, item in evidence_for(self.go, path, topic))

    def _field(self, path: str, owner: Expr, name: str) -> list[Datum]:
        owners, found = self._owners(path, owner, name), []
        for each in owners:
            value = self._result(self._member(each.value, name))
            core = self.go.core(each.value)
            if isinstance(core, External) and core.name == MAP:
                value = core.argument(1)
            given = [datum for key, datum in each.entries if key == name]
            if value not in (None, External("any")):
                found.append(
                    Datum(value, each.is_proven, tuple(entry for datum in given for entry in datum.entries))
                )
            else:
                found += given
        is_of_map = (
            owner is not None
            and owner[0] == "dot"
            and not any(isinstance(each.value, Instance) for each in owners)
        )
        return found or (self._usual(path, name) if is_of_map else [])

    def _usual(self, path: str, key: str) -> list[Datum]:
        """Take a key for what all the project's maps of template data have under it."""
        data = [
            self._given(file, given, False) for file, (given,) in evidence_for(self.go, path, names.KEY + key)
        ]
        values = dict.fromkeys(each.value for each in data if each.value != External(""))
        return [Datum(value, False, is_candidate=len(values) > 1) for value in values]

    def _range(self, path: str, container: Expr, position: int) -> list[Datum]:
        return [
            each._replace(value=self.go.ranged(each.value, position), entries=())
            for each in self.data(path, container)
        ]

    def _function(self, path: str, name: str) -> list[Datum]:
        return [Datum(self._result(function), False) for function in self.functions(path, name)]

    def _dict(self, path: str, *pairs: tuple[str, Expr]) -> list[Datum]:
        entries = [
            (key, each._replace(is_proven=False)) for key, term in pairs for each in self.data(path, term)
        ]
        return [Datum(None, False, tuple(entries))]
