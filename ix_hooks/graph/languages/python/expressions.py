"""Reads Python expressions: records the references in them, and says what each one's value is."""

import re
from operator import attrgetter

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, TYPE, VALUE, WRITE, Expr, Facts, union
from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.languages.python.inference.evidence import Evidence
from ix_hooks.graph.languages.python.parsing import PARSER, kind_id
from ix_hooks.graph.languages.python.scopes import MODULE, Scope
from ix_hooks.graph.languages.python.targets import SPLATS
from ix_hooks.graph.languages.syntax import Words, children, text
from ix_hooks.graph.languages.walker import Walker

NULL: Expr = ("null",)
STR: Expr = ("external", "str")
BOOL: Expr = ("external", "bool")
_LITERALS: dict[str, Expr] = {
    "none": NULL,
    "true": BOOL,
    "false": BOOL,
    "integer": ("external", "int"),
    "float": ("external", "float"),
    "ellipsis": None,
    "comment": None,
}
# The commonest nodes are told apart by number, which spares making a string of each one's kind.
_CONSTANTS = {kind_id(kind): value for kind, value in _LITERALS.items()}
_IDENTIFIER, _ATTRIBUTE, _STRING = kind_id("identifier"), kind_id("attribute"), kind_id("string")
SPLAT_KINDS = frozenset(map(kind_id, SPLATS))
_KIND = attrgetter("kind_id")
_QUOTED_NAME = re.compile(rb"""["'](\w+)["']""")
_POSITION = re.compile(r"-?[0-9]{1,4}")
_MAY_BE_OPEN = frozenset(("param", "name", "call", "member", "index", "item", "assigned"))
_COMPUTED = frozenset(("union", "narrow", "exclude"))
# Operations under which a name stands for a definition, and not for a local value.
_NAMED = frozenset(("global", "member", "class", "function", "variable", "union", "imported", "overlaid"))
# Generic types whose arguments are types even outside an annotation, so that a string there names one.
_TYPE_FORMS = words(
    "Union Optional Type List Dict Set Tuple Callable Iterable Iterator Sequence Mapping Generic "
    "type list dict set tuple"
)
_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "%": "mod",
    "&": "and",
    "|": "or",
    "@": "matmul",
}
# Only this many different items of a literal bear on its value.
MAX_ITEMS = 8
MAX_INFERRED_ITEMS = 100


class Expressions(Walker):
    def __init__(self, facts: Facts, source: bytes, evidence: Evidence) -> None:
        super().__init__(facts)
        self.evidence = evidence
        self.source = source
        self.scope = Scope(MODULE, "", {})
        # The definition that sites belong to. It is set ahead of the scope for decorators and signatures.
        self.owner = ""
        self.in_type = False
        # The line of the string annotation that is being read.
        self._string_line = 0
        # By argument list: the slot of each lambda in it, and its position or keyword.
        self.lambdas: dict[int, list[tuple[str, int | str]]] = {}
        self._words = Words()
        self.readers = self.handlers("read_", "look_through", PARSER.language)

    def assign(self, target: Node, value: Expr) -> None:
        raise NotImplementedError

    def word(self, node: Node) -> str:
        """`text`, for an identifier: twice as fast, and equal names share one string."""
        return self._words[self.source[node.start_byte : node.end_byte]]

    def value(self, node: Node | None) -> Expr:
        if node is None:
            return None
        return self.readers[node.kind_id](self, node)

    def values(self, nodes: list[Node]) -> list[Expr]:
        readers = self.readers
        return [readers[node.kind_id](self, node) for node in nodes]

    def look_through(self, node: Node) -> Expr:
        if (kind := node.kind_id) in _CONSTANTS:
            return _CONSTANTS[kind]
        for child in node.named_children:
            self.value(child)
        return None

    def annotation(self, node: Node | None) -> Expr:
        """The type that a node names."""
        was, self.in_type = self.in_type, True
        try:
            return self.value(node)
        finally:
            self.in_type = was

    def keep(self, expr: Expr) -> Expr:
        return expr and self.facts.keep(self.owner, expr)

    def refer(self, name: str, node: Node, relation: str, expr: Expr) -> None:
        site = (self._string_line or node.start_point[0] + 1, self.owner)
        self.facts.references.setdefault((name, relation, expr), []).append(site)

    def named(self, node: Node, relation: str) -> Expr:
        """Read a node that is called, inherited from or used as a decorator."""
        kind = node.kind_id
        if kind == _ATTRIBUTE:
            return self.read_attribute(node, relation)
        if kind == _IDENTIFIER:
            return self.read_identifier(node, relation)
        return self.read_subscript(node, relation) if node.type == "subscript" else self.value(node)

    def read_identifier(self, node: Node, relation: str = VALUE) -> Expr:
        name = self._words[self.source[node.start_byte : node.end_byte]]
        env = self.scope.env
        expr = env[name] if name in env else self.scope.lookup(name)
        if name in self.scope.fields:
            self.refer(name, node, VALUE, ("own_field", self.scope.key, name))
        if expr is None:
            return None
        operation = expr[0]
        if relation != VALUE:
            self.refer(name, node, relation, expr)
        elif operation in _NAMED and (operation != "union" or _is_named(expr[1])):
            self.refer(name, node, TYPE if self.in_type else VALUE, expr)
        elif operation in _COMPUTED:
            return self.keep(expr)
        return expr

    def read_attribute(self, node: Node, relation: str = VALUE) -> Expr:
        left, attribute = node.child(0), node.child(node.child_count - 1)
        assert left and attribute
        owner = self.read_identifier(left) if left.kind_id == _IDENTIFIER else self.value(left)
        if owner is None:
            if relation == CALL:
                self.refer(self.word(attribute), attribute, CALL, None)
            return None
        name = self._words[self.source[attribute.start_byte : attribute.end_byte]]
        receiver = self.keep(owner) if owner[0] == "call" else owner
        expr = ("member", receiver, name)
        if owner[0] in _MAY_BE_OPEN and not self.evidence.is_test:
            self.note_use(left, receiver, name)
        if owner is not STR:
            self.refer(name, attribute, TYPE if self.in_type and relation == VALUE else relation, expr)
        return self.scope.env.get(expr, expr) if self.scope.knows_attributes else expr

    def note_use(self, node: Node, receiver: Expr, member: str) -> None:
        """Note a member that is used on a receiver, which may be all that shows what the receiver is."""
        self.evidence.uses.setdefault(receiver, {})[member] = None
        if node.kind_id == _IDENTIFIER:
            self.evidence.variables[receiver] = self.word(node)

    def read_string(self, node: Node) -> Expr:
        if self.in_type:
            return self._quoted_type(node)
        if self.source[node.start_byte] not in b"'\"":  # it has a prefix, which may be `f`
            for part in node.named_children:
                if part.type == "interpolation":
                    self.value(part)
        return STR

    def _quoted_type(self, node: Node) -> Expr:
        source = "".join(text(part) for part in node.named_children if part.type == "string_content")
        inner, outer = f"({source})".encode(), self.source
        root = PARSER.parse(inner).root_node
        if root.has_error or self._string_line or root.named_child_count != 1:
            return None
        self._string_line, self.source = node.start_point[0] + 1, inner
        try:
            return self.value(root.named_children[0].named_children[0])
        finally:
            self._string_line, self.source = 0, outer

    def read_concatenated_string(self, node: Node) -> Expr:
        for part in node.named_children:
            self.value(part)
        return STR

    def read_parenthesized_expression(self, node: Node) -> Expr:
        values = self.values(children(node))
        return values[0] if values else None

    read_type = read_parenthesized_expression

    def read_await(self, node: Node) -> Expr:
        awaited = self.read_parenthesized_expression(node)
        return awaited and ("await", awaited)

    def read_keyword_argument(self, node: Node) -> Expr:
        return self.value(node.named_children[-1])

    def read_subscript(self, node: Node, relation: str = VALUE, key_relation: str = VALUE) -> Expr:
        base, *indexes = children(node)
        if node.type == "generic_type":
            indexes = children(indexes[0])
        last_name = (
            text(base.named_children[-1] if base.type == "attribute" else base)
            if base.type in ("attribute", "identifier")
            else ""
        )
        # `handlers[kind]()` does not call `handlers`, but `Box[int]()` does construct a Box.
        owner = self.named(base, relation if last_name[:1].isupper() and not last_name.isupper() else VALUE)
        if last_name == "Literal":
            return ("type_of", STR)
        if last_name == "Annotated" and indexes:
            for index in indexes[1:]:
                if "string" not in (index.type, *(child.type for child in children(index))):
                    self.value(index)
            return self.annotation(indexes[0])
        if self.in_type or last_name in _TYPE_FORMS or relation not in (VALUE, CALL):
            return owner and ("index", owner, *(self.annotation(index) for index in indexes))
        values = self.values(indexes)
        if owner is None or not indexes:
            return None
        if key := self.refer_to_key(owner, indexes[0], key_relation):
            return self.or_keyword(("keyed", owner, key), owner, key, None)
        if indexes[0].type == "slice":
            return ("slice", owner)
        position = text(indexes[0]) if indexes[0].type in ("integer", "unary_operator") else ""
        if position and _POSITION.fullmatch(position):
            return ("item", owner, int(position))
        return ("index", owner, *values)

    read_generic_type = read_subscript

    def refer_to_key(self, owner: Expr, node: Node, relation: str) -> str:
        """If a node is a string that may name a field of a TypedDict, refer to that, and return the name."""
        key = name_in(node)
        if key:
            self.refer(key, node, relation, ("key", owner, key))
        return key

    def or_keyword(self, value: Expr, owner: Expr, key: str, default: Expr) -> Expr:
        """Let inference take an item of `**kwargs` for the parameter that it is in all but name."""
        if owner == self.scope.keyword_rest:
            return ("inferred", value, ("param", self.scope.key, key, default))
        return value

    def write_keys(self, node: Node | None, declared: Expr) -> None:
        """Refer to the fields that a literal sets, if it is a dictionary or a list of them."""
        if node and node.type == "dictionary":
            for pair in children(node):
                if pair.type == "pair" and (key := self.refer_to_key(declared, pair.children[0], WRITE)):
                    self.write_keys(pair.children[-1], ("key", declared, key))
        elif node and node.type == "list":
            for item in children(node):
                self.write_keys(item, ("element", declared))

    def read_binary_operator(self, node: Node) -> Expr:
        # A long sum nests to the left, deeper than recursion allows.
        chain = []
        while node.type == "binary_operator":
            chain.append(node)
            node = node.named_children[0]
        result = self.value(node)
        for link in reversed(chain):
            right = self.value(link.named_children[-1])
            operator = _OPERATORS.get(text(link.child_by_field_name("operator")))
            if result != STR:
                known = result and operator and len(chain) <= 2 * MAX_ITEMS
                result = (
                    ("operator", result, operator, right if operator == "or" else None) if known else None
                )
        return result

    def read_union_type(self, node: Node) -> Expr:
        return union(self.value(child) for child in children(node))

    def read_not_operator(self, node: Node) -> Expr:
        self.value(node.named_children[-1])
        return BOOL

    def read_comparison_operator(self, node: Node) -> Expr:
        for child in node.named_children:
            self.value(child)
        return BOOL

    def read_named_expression(self, node: Node) -> Expr:
        parts = node.named_children
        value = self.keep(self.value(parts[-1]))
        self.assign(parts[0], value)
        return value

    def read_tuple(self, node: Node) -> Expr:
        parts = children(node)
        values = self.values(parts)
        if len(parts) > MAX_ITEMS or not SPLAT_KINDS.isdisjoint(map(_KIND, parts)):
            return ("external", "Sequence", _any_of(values))
        return ("external", "tuple", *values)

    read_expression_list = read_tuple

    def read_list(self, node: Node) -> Expr:
        values = self.values(children(node))
        return ("external", "tuple", *values) if self.in_type else ("external", node.type, _any_of(values))

    read_set = read_list

    def read_dictionary(self, node: Node) -> Expr:
        keys, values = [], []
        for part in children(node):
            is_pair = part.type == "pair"
            keys.append(self.value(part.child(0)) if is_pair else None)
            values.append(self.value(part.child(part.child_count - 1) if is_pair else part))
        return ("external", "dict", _any_of(keys), _any_of(values))


def name_in(node: Node) -> str:
    """Give the name that a plain string holds, or nothing for any other node."""
    quoted = _QUOTED_NAME.fullmatch(node.text or b"") if node.kind_id == _STRING else None
    return quoted[1].decode() if quoted else ""


def _any_of(values: list[Expr]) -> Expr:
    if len(values) < 2:
        return values[0] if values else None
    different = dict.fromkeys(values)
    if len(different) <= MAX_ITEMS:
        return union(different)
    if len(different) <= MAX_INFERRED_ITEMS:
        return ("inferred", None, ("any_of", *different))
    return None


def _is_named(expr: Expr) -> bool:
    return expr is not None and expr[0] in _NAMED
