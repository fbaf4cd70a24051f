"""Lexical scopes. What a class inherits is known only when linking, so a look-up lists the classes passed."""

from __future__ import annotations

from ix_hooks.graph.facts import Expr


class Scope:
    def __init__(self, parent: Scope | None = None, *, owner: str | None = None, body_of: str = "") -> None:
        self.parent = parent
        self.variables: dict[str, Expr] = {}
        # Type parameters and local classes.
        self.types: dict[str, Expr] = {}
        # The key of the definition around this scope.
        self.owner: str = owner if owner is not None else parent.owner if parent else ""
        # The keys of the classes around it, innermost first.
        self.classes: tuple[str, ...] = parent.classes if parent else ()
        if body_of:
            self.classes = (body_of, *self.classes)
        self.is_local: bool = parent.is_local if parent else False
        # What a `return` is expected to give, and what those so far gave. Likewise for `yield`.
        self.returns: Exits = parent.returns if parent else Exits(None)
        self.yields: Exits = parent.yields if parent else Exits(None)

    def variable(self, name: str) -> tuple[Scope | None, tuple[str, ...]]:
        """The scope that declares a local variable, and the classes whose fields would hide it."""
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope, self._classes_inside(scope)

    def type(self, name: str) -> Expr:
        """What a simple name means as a type or package."""
        scope: Scope | None = self
        while scope and name not in scope.types:
            scope = scope.parent
        local = scope.types[name] if scope else None
        classes = self._classes_inside(scope)
        return local if local and not classes else ("type_name", name, classes, local)

    def _classes_inside(self, outer: Scope | None) -> tuple[str, ...]:
        return self.classes[: len(self.classes) - len(outer.classes)] if outer else self.classes


class Exits:
    def __init__(self, expected: Expr) -> None:
        self.expected = expected
        self.values: list[Expr] = []
