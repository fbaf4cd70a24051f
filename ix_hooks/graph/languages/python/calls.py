"""Reads Python's calls, with the fields that their keywords and strings name."""

import re
from collections.abc import Sequence
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, VALUE, WRITE, Expr
from ix_hooks.graph.frameworks.base import IN_CLASS_BODY, CallSite, Framework
from ix_hooks.graph.languages.python.expressions import SPLAT_KINDS, name_in
from ix_hooks.graph.languages.python.fields import EXPLAINED
from ix_hooks.graph.languages.python.flows import LOOKING_UP, Flows
from ix_hooks.graph.languages.python.inference.evidence import Given, own_name
from ix_hooks.graph.languages.python.parsing import kind_id
from ix_hooks.graph.languages.python.scopes import CLASS
from ix_hooks.graph.languages.syntax import children, text

_ARGUMENT_LIST, _KEYWORD_ARGUMENT = kind_id("argument_list"), kind_id("keyword_argument")
_COMMENT = kind_id("comment")
_COMPUTED_CALLEES = frozenset(map(kind_id, ("call", "subscript", "parenthesized_expression")))
# The name of a call whose callee has none, as in `handlers[kind]()`.
UNNAMED = "()"
# Only this many arguments of a call bear on its value.
MAX_ARGUMENTS = 4
# Built-in functions that take an attribute's name: what they do to it, and the operation that finds it.
_REFLECTION = {
    "getattr": (VALUE, "probed"),
    "hasattr": (VALUE, "probed"),
    "setattr": (WRITE, "stored"),
    "delattr": (WRITE, "stored"),
}
_NAMING_FIELDS = ("get", *_REFLECTION)


class Calls(Flows):
    path: str
    # The frameworks that are shown the calls of each name.
    watchers: dict[str, list[Framework]]

    def read_call(self, node: Node, relation: str = CALL) -> Expr:
        function, arguments = node.child(0), node.child(node.child_count - 1)
        assert function and arguments
        was, self.in_type = self.in_type, False
        callee = self.named(function, relation)
        if callee and function.kind_id in _COMPUTED_CALLEES and not _is_generic(callee):
            line = function.end_point[0] + 1
            self.facts.refer(UNNAMED, CALL, ("inferred", None, callee), line, self.owner)
        value: Expr
        if arguments.kind_id != _ARGUMENT_LIST:
            generator = self.value(arguments)
            value = callee and ("call", callee, generator)
        elif callee and callee[-1] in ("cast", "TypeVar", "super"):
            value = self._special_call(callee, children(arguments))
        elif arguments.child_count > 2:
            value = self._call_with_arguments(node, function, callee, arguments)
        else:
            value = callee and ("call", callee)
        self.in_type = was
        return value

    def _call_with_arguments(self, node: Node, function: Node, callee: Expr, arguments: Node) -> Expr:
        nodes = arguments.named_children
        given = self._arguments(nodes)
        positional, keywords, _, _ = given
        args = positional[:MAX_ARGUMENTS]
        if self.lambdas:
            for slot, where in self.lambdas.pop(arguments.id, ()):
                others = [None if arg and arg[0] == "signature" else arg for arg in args]
                self.facts.names[slot] = callee and ("expected", callee, where, *others)
        if not callee or not nodes:
            return None
        name = callee[-1]
        value: Expr = ("call", callee, *args)
        if keywords or name in _NAMING_FIELDS:
            self._refer_to_fields(callee, nodes, args)
        self.note_call(function, (callee, *given))
        if name in LOOKING_UP:
            value = self.with_inference(value, nodes)
        if not self.watchers or type(name) is not str:
            return value
        watchers = self.watchers.get(name)
        if not watchers and self.scope.kind == CLASS:
            watchers = self.watchers.get(IN_CLASS_BODY)
        for framework in watchers or ():
            site = CallSite(name, callee, positional, dict(keywords), node, self.path, self.owner)
            if rule := framework.read_call(site, self.facts):
                value = self.keep((EXPLAINED, rule, value))
        return value

    def _arguments(self, nodes: list[Node]) -> Given:
        """Read all arguments. Of the positional ones, those before any `*args` are kept."""
        args: list[Expr] = []
        keywords: list[tuple[str, Expr]] = []
        relays_args = relays_keywords = ""
        positional, readers = True, self.readers
        for node in nodes:
            kind = node.kind_id
            if kind == _KEYWORD_ARGUMENT:
                value = self.value(node.child(node.child_count - 1))
                keywords.append((self.word(node.child(0) or node), value))
            elif kind in SPLAT_KINDS:
                spread = self.read_parenthesized_expression(node)
                if spread and spread == self.scope.rest and positional:
                    relays_args = self.scope.key
                elif spread and spread == self.scope.keyword_rest:
                    relays_keywords = self.scope.key
                positional = False
            elif kind != _COMMENT:
                value = readers[kind](self, node)
                if positional:
                    args.append(value)
        return tuple(args), tuple(keywords), relays_args, relays_keywords

    def _special_call(self, callee: tuple[Any, ...], nodes: list[Node]) -> Expr:
        if callee == ("global", "super"):
            args = self._arguments(nodes)[0]
            own = not args or own_name(text(nodes[0])) == own_name(self.scope.class_key)
            return ("super", self.scope.class_key) if own and self.scope.class_key else None
        if callee[-1] == "TypeVar" and nodes:
            bounds = [n.named_children[-1] for n in nodes if re.match(r"bound\s*=", text(n))]
            bound = self.annotation(bounds[0]) if bounds else None
            self._arguments([n for n in nodes if n.type != "keyword_argument"])
            return ("type_param", text(nodes[0]).strip("'\""), bound and ("instance", bound))
        if callee[-1] == "cast" and len(nodes) == 2 and nodes[0].type in ("string", "subscript"):
            return ("call", callee, self.annotation(nodes[0]), self.value(nodes[1]))
        return ("call", callee, *self._arguments(nodes)[0][:MAX_ARGUMENTS])

    def _refer_to_fields(self, callee: tuple[Any, ...], nodes: list[Node], args: Sequence[Expr]) -> None:
        """Leave a reference for each keyword or string among the arguments that may name a field."""
        name = callee[-1]
        if name == "get" and callee[0] == "member":
            self.refer_to_key(callee[1], nodes[0], VALUE)
        elif callee[0] == "global" and name in _REFLECTION:
            if len(args) > 1 and args[0] and (attribute := name_in(nodes[1])):
                relation, operation = _REFLECTION[name]
                self.refer(attribute, nodes[1], relation, (operation, args[0], attribute))
        elif len(nodes) > len(args) and (made := _made_by(callee, args)):
            for node in nodes:
                if node.kind_id == _KEYWORD_ARGUMENT:
                    keyword = self.word(node.child(0) or node)
                    self.refer(keyword, node, WRITE, ("keyword", made, keyword))


def _is_generic(callee: tuple[Any, ...]) -> bool:
    """Tell `Box[int]`, whose call has its edge already, from `handlers[kind]`."""
    name = callee[1][-1] if callee[0] == "index" else None
    return isinstance(name, str) and name[:1].isupper() and not name.isupper()


def _made_by(callee: tuple[Any, ...], args: Sequence[Expr]) -> Expr:
    """Give the class of which a call may make an instance, going by how the call is written."""
    name = callee[-1]
    if callee[0] in ("class", "type_of") or name == "__class__":
        return callee
    if name == "_replace" and callee[0] == "member":
        return ("type_of", callee[1])
    if name in ("replace", "evolve") and len(args) == 1:
        return ("type_of", args[0])
    if isinstance(name, str) and name.lstrip("_")[:1].isupper():
        return callee
    return None
