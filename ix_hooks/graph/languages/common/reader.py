"""Walks a tree, keeps its scopes, and records definitions and references."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from ix_hooks.graph.facts import EITHER, IMPORT, Expr, Facts, Param, Signature, append_once, union
from ix_hooks.graph.languages.common.names import (
    ANY,
    BLOCK,
    CLASS,
    FILE_SCOPE,
    NAMESPACE,
    RECEIVER,
    TYPES,
    Want,
    instance,
    join,
)
from ix_hooks.graph.languages.syntax import TOO_DEEP, children, line, span, text
from ix_hooks.graph.languages.walker import Walker

MAX_DEPTH = 90


@dataclass(slots=True)
class Scope:
    parent: Scope | None
    kind: str
    id: str  # in the table. A block shares its parent's until it imports something
    full: str = ""  # of the namespace or type
    key: str = ""  # what the keys of definitions in it begin with
    owner: str = ""  # the definition that its sites belong to
    this: Expr = None
    is_local: bool = False  # inside a function
    values: dict[str, Expr] = field(default_factory=dict)
    types: dict[str, Expr] = field(default_factory=dict)


class Reader(Walker):
    # Keeps one language's full names apart from another's.
    language = ""
    name_quote = ""

    def __init__(self, path: str, facts: Facts) -> None:
        super().__init__(facts)
        self.path = path
        self.scope = Scope(None, NAMESPACE, FILE_SCOPE)
        facts.names[FILE_SCOPE] = ("scope", "", NAMESPACE, ("namespace", ""))
        self._scopes = self._depth = 0

    # Walking.

    def visit(self, node: Node | None) -> Expr:
        """Read a node with its `on_<type>` method. Without one, read what is inside it."""
        if node is None:
            return None
        if self._depth >= MAX_DEPTH:
            self.facts.problem = TOO_DEEP
            return None
        self._depth += 1
        try:
            return self.on[node.type](self, node)
        except RecursionError:
            self.facts.problem = TOO_DEEP
            return None
        finally:
            self._depth -= 1

    def look_through(self, node: Node) -> Expr:
        """Read what is inside a node without recursion, so that a long chain is not too deep."""
        pending = node.named_children[::-1]
        while pending:
            inner = pending.pop()
            handler = self.on[inner.type]
            if handler is Reader.look_through:
                pending += inner.named_children[::-1]
            else:
                handler(self, inner)
        return None

    def visit_all(self, nodes: Iterable[Node | None]) -> list[Expr]:
        return [self.visit(node) for node in nodes]

    def visit_in_block(self, node: Node) -> None:
        with self.block():
            self.visit_all(children(node))

    def last_value(self, node: Node) -> Expr:
        """Read all that is inside a node, whose value is that of its last part."""
        values = self.visit_all(children(node))
        return values[-1] if values else None

    # Scopes.

    @contextmanager
    def block(self) -> Iterator[Scope]:
        """A scope for local names. Every scope that was entered inside it ends with it."""
        outer = self.scope
        self.scope = Scope(outer, BLOCK, outer.id, outer.full, outer.key, outer.owner, outer.this, True)
        try:
            yield self.scope
        finally:
            self.scope = outer

    def enter(self, kind: str, holder: Expr) -> Scope:
        """Begin a scope in which the members of `holder` are in sight, until the one around it ends."""
        outer = self.scope
        self.scope = Scope(
            outer, kind, self._record(kind, holder), outer.full, outer.key, outer.owner, outer.this
        )
        self.scope.is_local = outer.is_local
        return self.scope

    def _record(self, kind: str, holder: Expr) -> str:
        self._scopes += 1
        self.facts.names[f"%{self._scopes}"] = ("scope", self.scope.id, kind, holder)
        return f"%{self._scopes}"

    def enter_namespace(self, name: str, nested: bool = False) -> None:
        """Begin a namespace inside the current one. With `nested`, `a.b` puts `a` in sight too."""
        for part in name.split(".") if nested else [name]:
            full = join(self.scope.full, part)
            self.enter(NAMESPACE, ("namespace", full)).full = full
        full = self.scope.full
        while full:
            self.provide(f"{full}.")
            full = full.rpartition(".")[0]

    @contextmanager
    def namespace(self, name: str, nested: bool = False) -> Iterator[Scope]:
        outer = self.scope
        try:
            self.enter_namespace(name, nested)
            yield self.scope
        finally:
            self.scope = outer

    def enter_receiver(self, value: Expr) -> None:
        """Make a value `this` for the rest of the block."""
        self.enter(RECEIVER, value).this = value

    # Definitions. A `private` one is seen only from its own file.

    def provide(self, name: str) -> None:
        self.facts.provides.add(f"{self.language}:{name}")

    def append(self, key: str, item: object) -> None:
        append_once(self.facts.names, key, item)

    def declare(self, name: str, expr: Expr, private: bool = False) -> None:
        """Give a name a meaning in the current namespace, type or block, without making a symbol."""
        if self.scope.kind == BLOCK:
            self.scope.values[name] = expr
            if expr and expr[0] == "class":
                self.scope.types[name] = expr
            return
        full = join(self.scope.full, name)
        self.append(f"={full}", expr)
        if not private and not self.scope.is_local:
            self.provide(full)
        if self.scope.kind == CLASS and not (expr and expr[0] in ("function", "variable")):
            self.provide(f"nested {name}")

    def define(self, name: Node, node: Node, kind: str, role: str = "", called: str = "") -> str:
        """Make a symbol, and return its key. `called` replaces the name as written."""
        role = role or ("local" if self.scope.is_local else "")
        return self.facts.define(
            self.scope.key, called or self.word(name), kind, line(name), span(node), role
        )

    def word(self, name: Node) -> str:
        """Spell a name as it is looked up, without the backticks that let a keyword be one."""
        return text(name).strip(self.name_quote)

    def type_name(self, word: str, node: Node) -> str:
        """The name by which a type is looked up, where that holds more than its symbol's name."""
        return word

    @contextmanager
    def type(
        self,
        name: Node,
        node: Node,
        kind: str,
        *flags: str,
        private: bool = False,
        called: str = "",
        role: str = "",
    ) -> Iterator[str]:
        """Define a type, and be inside it. Yields its key."""
        key, outer, word = self.define(name, node, kind, role, called), self.scope, called or self.word(name)
        word = self.type_name(word, node)
        self.declare(word, ("class", key), private)
        full = f"{self.path}:{key}" if outer.kind == BLOCK else join(outer.full, word)
        self.facts.names[f"{key}="] = ("full", full)
        self.facts.signatures[key] = Signature(flags=flags)
        with self.reopen(full, key, ("class", key)) as scope:
            scope.owner = key
            yield key

    @contextmanager
    def reopen(self, full: str, key: str, type_expr: Expr) -> Iterator[Scope]:
        """Be inside a type that may be defined elsewhere. The keys of new members begin with `key`."""
        outer = self.scope
        this = ("this", type_expr)
        scope = self.enter(CLASS, this)
        scope.full, scope.key, scope.this = full, key, this
        try:
            yield scope
        finally:
            self.scope = outer

    @contextmanager
    def header(self) -> Iterator[None]:
        """For reading a type's bases: its type parameters are in sight, but not its members."""
        scope, own = self.scope, self.scope.id
        scope.id = scope.parent.id if scope.parent else own
        try:
            yield
        finally:
            scope.id = own

    def inherit(self, type_expr: Expr) -> None:
        """Add a base to the current type. Bases are searched in this order."""
        self.append(f"={self.scope.full}:", instance(type_expr))
        if not self.scope.is_local:
            self.provide(f"{self.scope.full}:")

    @contextmanager
    def function(
        self, name: Node, node: Node, *flags: str, role: str = "", private: bool = False, called: str = ""
    ) -> Iterator[str]:
        """Define a function or method, and be inside it. A constructor is not found by its name."""
        is_method, word = self.scope.kind == CLASS, called or self.word(name)
        key = self.define(name, node, "method" if is_method else "function", role, called)
        self.facts.signatures[key] = Signature(flags=flags)
        if role != "constructor":
            self.declare(word, ("function", key), private)
            if is_method:
                self.append(f"={self.scope.full}.*", word)
                self.provide(f"{self.scope.full}.*")
        with self.block() as scope:
            scope.key = scope.owner = key
            yield key

    def parameter(self, name: str, value: Expr, optional: bool = False, passing: str = EITHER) -> None:
        """Add a parameter to the current function, and bind it."""
        signature = self.facts.signatures.get(self.scope.owner, Signature())
        param: Param = (name, passing, optional, value)
        self.facts.signatures[self.scope.owner] = signature._replace(params=(*signature.params, param))
        self.bind(name, value)

    def type_parameter(self, name: str, bound: Expr = None) -> None:
        """Add a type parameter to the current type or function. `bound` is a value."""
        signature = self.facts.signatures.get(self.scope.owner, Signature())
        self.facts.signatures[self.scope.owner] = signature._replace(
            type_params=(*signature.type_params, name)
        )
        self.scope.types[name] = self.scope.values[name] = ("type_param", name, bound)

    def returns(self, value: Expr) -> None:
        """Say what a call of the current function gives."""
        self.facts.names[f"{self.scope.owner}()"] = ("variable", "", value)

    def variable(self, name: Node, node: Node, value: Expr, private: bool = False) -> None:
        """A symbol in a namespace, a field in a type, or a local in a block."""
        key = self.define(name, node, "variable") if self.scope.kind == NAMESPACE else ""
        self.declare(self.word(name), ("variable", key, self.keep(value)), private)

    def bind(self, name: str, value: Expr) -> None:
        """A local variable from here on. Bind even an unknown one, since it hides other names."""
        self.scope.values[name] = ("variable", "", self.keep(value))

    def assign(self, name: str, value: Expr) -> None:
        """For languages without declared types: a local that may hold anything ever assigned to it."""
        held = self.local(name)
        if held and held[0] == "assigned":
            self.facts.names[held[1]] = union((self.facts.names[held[1]], value))
            return
        slot = self.facts.slot(self.scope.owner)
        self.facts.names[slot] = union((held[2], value)) if held and held[0] == "variable" else value
        self.scope.values[name] = ("assigned", slot)

    # Imports. A target is an expression, usually `("full", "shop.Basket")`.

    def import_name(self, alias: str, target: Expr, site: Node | None = None) -> None:
        self.append(f"{self._importing()} {alias}", target)
        if site:
            self.refer(site, IMPORT, target)

    def import_all(self, target: Expr) -> None:
        self.import_name("*", target)

    def _importing(self) -> str:
        scope = self.scope
        if scope.parent and scope.id == scope.parent.id:
            scope.id = self._record(BLOCK, None)
        return scope.id

    # References. With an empty relation, no site is recorded.

    def refer(self, name: Node, relation: str, expr: Expr) -> Expr:
        if relation and not name.is_missing:
            self.facts.refer(self.word(name), relation, expr, line(name), self.scope.owner)
        return expr

    def keep(self, expr: Expr) -> Expr:
        return self.facts.keep(self.scope.owner, expr)

    def local(self, name: str) -> Expr:
        """What a block of the current function binds a name to, if one does."""
        scope: Scope | None = self.scope
        while scope and scope.kind in (BLOCK, RECEIVER):
            if name in scope.values:
                return scope.values[name]
            scope = scope.parent
        return None

    def lookup(self, name: str, want: Want = ANY) -> Expr:
        """What a bare name means here."""
        scope: Scope | None = self.scope
        while scope:
            if bound := (scope.types if want == TYPES else scope.values).get(name):
                if scope.id == self.scope.id:
                    return bound
                return ("lookup", self.scope.id, name, want, scope.id, bound)
            scope = scope.parent
        return ("lookup", self.scope.id, name, want)

    def named(self, name: Node, relation: str, want: Want = ANY) -> Expr:
        """A use of a bare name."""
        expr = self.lookup(self.word(name), want)
        is_plain = expr and expr[0] in ("variable", "type_param") and not (expr[0] == "variable" and expr[1])
        return expr if is_plain else self.refer(name, relation, expr)

    def member(self, owner: Expr, name: Node, relation: str, want: Want = ANY) -> Expr:
        """A use of `owner.name`, where the owner is a value, a type or a namespace."""
        return self.refer(name, relation, ("member", self.keep(owner), self.word(name), want, self.scope.id))

    def result(self, callee: Expr) -> Expr:
        """What a call gives."""
        return callee and self.keep(("call", callee))

    def super(self) -> Expr:
        return ("above", self.scope.this)
