"""Notes where a Python file's values go, as evidence for inference: into calls and containers."""

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, union
from ix_hooks.graph.languages.python.closures import Closures
from ix_hooks.graph.languages.python.expressions import name_in
from ix_hooks.graph.languages.python.inference.evidence import Call, CallFields
from ix_hooks.graph.languages.python.inference.patterns import affixes
from ix_hooks.graph.languages.python.scopes import Scope

_ADDS_ONE = frozenset(("append", "appendleft", "add", "insert"))
_ADDS_SEVERAL = frozenset(("extend", "extendleft", "update"))
_ADDING = frozenset((*_ADDS_ONE, *_ADDS_SEVERAL, "setdefault"))
# Functions that call their first argument with the others.
_CALLS_FIRST = frozenset(("partial", "submit", "to_thread", "call_soon"))
# The calls that `with_inference` may improve on.
LOOKING_UP = ("getattr", "get", "pop")


class Flows(Closures):
    def note_call(self, function: Node, call: CallFields) -> None:
        callee, args, keywords, _, _ = call
        assert callee
        name = callee[-1]
        if self.evidence.is_test and callee[0] == "member" and name.startswith("assert"):
            return
        self.evidence.calls[call] = None
        if name in _CALLS_FIRST and args:
            self.evidence.calls[Call(args[0], args[1:], *call[2:])] = None
        elif name in ("Thread", "Process"):
            named = dict(keywords)
            passed = named.get("args")
            if passed and passed[:2] == ("external", "tuple"):
                self.evidence.calls[Call(named.get("target"), passed[2:], ())] = None
        elif name in _ADDING and args and callee[0] == "member" and (added := _added_by(name, args)):
            receiver = function.children[0] if function.type == "attribute" else function
            self.note_addition(receiver, callee[1], added)

    def note_addition(self, node: Node, container: Expr, added: Expr) -> None:
        """Note what is put into a container. `added` is a container of just that."""
        if node.type == "identifier" and (key := _items_key(self.scope, self.word(node))):
            self.evidence.add_locally(key, added)
            return
        if node.type == "call" and container and container[0] == "name":
            container = self.facts.names.get(container[1])
        match container:
            case ("index" | "item" | "keyed", outer, *_) if node.type == "subscript":
                self.note_addition(node.children[0], outer, ("external", "dict", None, added))
            case ("call", ("member", outer, "setdefault"), *_) if node.type == "call":
                self.note_addition(node.children[0].children[0], outer, ("external", "dict", None, added))
            case ("assigned", _, attribute):
                self.evidence.additions[attribute, added] = None
            case ("member" | "global" | "variable", *_):
                self.evidence.additions[container, added] = None

    def peek(self, node: Node) -> Expr:
        """Give the expression of a name or of its attribute, without leaving a reference."""
        if node.type == "identifier":
            return self.scope.lookup(self.word(node))
        if node.type == "attribute" and (owner := self.peek(node.children[0])):
            return ("member", owner, self.word(node.children[-1]))
        return None

    def with_inference(self, value: Expr, nodes: list[Node]) -> Expr:
        """Give inference a better expression for a call that looks something up by name."""
        match value:
            case ("call", ("global", "getattr"), owner, _, *default) if owner:
                if name := name_in(nodes[1]):
                    return ("inferred", None, union([("member", owner, name), *default]))
                if pattern := affixes(nodes[1]):
                    return ("inferred", None, ("any_of", ("reflected", owner, *pattern), *default))
            case ("call", ("member", owner, "get" | "pop"), _, *default) if key := name_in(nodes[0]):
                return self.or_keyword(value, owner, key, next(iter(default), None))
        return value


def _added_by(method: str, args: tuple[Expr, ...]) -> Expr:
    if method in _ADDS_ONE:
        return ("external", "list", args[-1])
    if method in _ADDS_SEVERAL:
        return args[0]
    if method == "setdefault" and len(args) == 2:
        return ("external", "dict", *args)
    return None


def _items_key(scope: Scope | None, name: str) -> str:
    """Find the key for what is added to a local container, which may be that of a function around this."""
    while scope and name not in scope.containers and name not in scope.env:
        scope = scope.parent
    return scope.containers.get(name, "") if scope else ""
