"""Reads a module's header, imports and top-level declarations.

Keys of the table: `module`, `exports`, `imports`; `term name` and `type Name`; `parent term name`, for the
type or class that a constructor, field or method belongs to; `fields Constructor`; and `instance key`.
"""

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, INHERITS, Expr, Facts
from ix_hooks.graph.languages.haskell.expressions import Expressions, Scope, extent, grouped
from ix_hooks.graph.languages.haskell.names import TERM, TYPE_LEVEL, declared, item, split
from ix_hooks.graph.languages.syntax import TOO_DEEP, children, line, span, text

_TYPE_KINDS = {
    "data_type": "class",
    "newtype": "class",
    "class": "interface",
    "type_synonym": "type",
    "type_family": "type",
    "data_family": "type",
}
_NO_SYMBOL = ("foreign", "")


class Extractor(Expressions):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._selectors: set[tuple[str, str]] = set()

    def file(self, root: Node) -> None:
        nodes: list[Node] = []
        pending = children(root)[::-1]
        while pending:
            node = pending.pop()
            if node.type in ("imports", "declarations", "ERROR"):
                pending += children(node)[::-1]
            else:
                nodes.append(
                    node.child_by_field_name("signature") or node if node.type == "foreign_import" else node
                )
        self.facts.names["imports"] = (
            "list",
            *(self._import(node) for node in nodes if node.type == "import"),
        )
        for node in nodes:
            try:
                self._declaration(node)
            except RecursionError:
                self.facts.problem = TOO_DEEP
        self._functions(nodes, "")
        self.facts.definitions.sort(key=lambda definition: definition.line)

    def _bind(self, namespace: str, name: str, expr: Expr, parent: str = "") -> None:
        """Functions are bound last, so one wins over a field of its name, as with `NoFieldSelectors`."""
        self.facts.names[f"{namespace} {name}"] = expr
        if parent:
            self.facts.names[f"parent {namespace} {name}"] = ("list", parent)
        else:
            self.facts.names.pop(f"parent {namespace} {name}", None)

    def _import(self, node: Node) -> Expr:
        part = node.child_by_field_name
        module, words = text(part("module")), {child.type for child in node.children}
        # With another package's name, a module of this project that has the same name may not be meant.
        is_certain = text(part("package")) in ("", '"this"')
        self.facts.refer(module, IMPORT, ("imported", module, is_certain), line(node), "")
        items = tuple(map(item, children(part("names")))) if part("names") else None
        for entry, (namespace, _, name, _) in zip(children(part("names")), items or (), strict=True):
            if "hiding" not in words and is_certain:
                self.facts.refer(name, IMPORT, ("exported", module, namespace, name), line(entry), "")
        return (
            module,
            text(part("alias")) or module,
            "qualified" in words,
            "hiding" in words,
            items,
            is_certain,
        )

    def _header(self, node: Node) -> None:
        module = text(node.child_by_field_name("module"))
        self.facts.names["module"] = ("list", module)
        self.facts.provides.add(f"haskell {module}")
        if exports := node.child_by_field_name("exports"):
            self.facts.names["exports"] = ("list", *map(item, children(exports)))

    def _declaration(self, node: Node, parent: str = "") -> None:
        if node.type == "header":
            self._header(node)
        elif node.type in _TYPE_KINDS:
            self._type(node, parent)
        elif node.type == "instance":
            self._instance(node)
        elif node.type == "data_instance":
            for inner in children(node):
                self._constructors(inner, text(inner.child_by_field_name("name")), "", Scope())
        elif node.type in ("deriving_instance", "type_instance", "kind_signature"):
            self.types(node, Scope())
        elif node.type == "pattern_synonym":
            self._synonym(node)
        elif node.type == "top_splice":
            self.visit(node, Scope())

    def _functions(self, nodes: list[Node], parent: str, *, is_instance: bool = False) -> dict[str, str]:
        keys: dict[str, str] = {}
        for word, (name, clauses) in grouped(nodes).items():
            kind = "method" if parent else "function" if any(map(_is_callable, clauses)) else "variable"
            key = keys[word] = self.facts.define(parent, word, kind, line(name), extent(clauses))
            if not is_instance:
                self._bind(
                    TERM, word, ("variable", key, None) if kind == "variable" else ("function", key), parent
                )
        for node in nodes:
            if node.type == "bind" and (pattern := node.child_by_field_name("pattern")):
                self.pattern(pattern, bound := Scope())
                for word in bound.names.keys() - keys.keys():
                    self._bind(TERM, word, _NO_SYMBOL)
        self.bodies(nodes, keys, Scope(parent))
        return keys

    def _type(self, node: Node, parent: str) -> None:
        part = node.child_by_field_name
        names = (
            declared(node)
            if part("name")
            else [n for p in children(node) if p.type == "infix" for n in declared(p)]
        )
        if not names:
            return
        word, kind = text(names[0]), _TYPE_KINDS[node.type]
        constructors = children(part("constructors"))
        if len(constructors) > 1 and all(text(constructor).isidentifier() for constructor in constructors):
            kind = "enum"
        key = self.facts.define("", word, kind, line(names[0]), span(node))
        self._bind(TYPE_LEVEL, word, ("class", key), parent)
        scope = Scope(key)
        self.types(part("context"), scope, INHERITS if kind == "interface" else "type")
        for inner in (
            part("type"),
            part("kind"),
            part("closed_family"),
            *node.children_by_field_name("deriving"),
        ):
            self.types(inner, scope)
        self._constructors(node, word, key, scope)
        members = children(part("declarations"))
        self._functions(members, key)
        for member in members:
            self._declaration(member, word)

    def _constructors(self, node: Node, type_name: str, key: str, scope: Scope) -> None:
        for constructor in children(node.child_by_field_name("constructors")) + node.children_by_field_name(
            "constructor"
        ):
            fields: list[Node] = []
            pending = children(constructor)
            names = declared(constructor)
            while pending:
                inner = pending.pop()
                if inner.type == "field_name":
                    fields.append(split(inner)[1])
                elif inner.type in ("name", "qualified"):
                    self.types(inner, scope)
                else:
                    pending += children(inner)
            for field in reversed(fields):
                self._selector(field, type_name, key)
            for name in names:
                own = self.facts.define(
                    key, text(name), "method", line(name), span(constructor), "constructor"
                )
                self._bind(TERM, text(name), ("class", key) if key else ("function", own), type_name)
                self.facts.names[f"fields {text(name)}"] = ("list", *map(text, fields))

    def _selector(self, name: Node, type_name: str, type_key: str) -> None:
        """A record's field is a function too. Its type's constructors may share it."""
        word, names = text(name), self.facts.names
        if (type_name, word) in self._selectors:
            return
        self._selectors.add((type_name, word))
        key = self.facts.define(type_key, word, "method", line(name), span(name.parent or name))
        if f"{TERM} {word}" in names:  # only types could tell the fields of two records apart
            names[f"{TERM} {word}"] = _NO_SYMBOL
        else:
            self._bind(TERM, word, ("function", key), type_name)

    def _instance(self, node: Node) -> None:
        name, subject = node.child_by_field_name("name"), node.child_by_field_name("patterns")
        if name is None:
            return
        qualifier, class_name = split(name)
        # An instance has no name of its own, so it goes by its class and its first type, as `Show Tree`.
        while subject and subject.type not in ("name", "qualified") and subject.named_child_count:
            subject = subject.named_children[0]
        word = f"{text(class_name)} {text(split(subject)[1]) if subject else 'instance'}"
        scope = Scope(self.facts.define("", word, "class", line(name), span(node)))
        self.refer(name, INHERITS, scope, TYPE_LEVEL)
        for field in ("context", "patterns"):
            self.types(node.child_by_field_name(field), scope)
        members = children(node.child_by_field_name("declarations"))
        methods = self._functions(members, scope.owner, is_instance=True)
        self.facts.names[f"instance {scope.owner}"] = (qualifier, text(class_name), *methods.items())
        for member in members:
            self._declaration(member)

    def _synonym(self, node: Node) -> None:
        for equation in (part for part in children(node) if part.type == "equation"):
            head = equation.child_by_field_name("synonym")
            while head and head.type in ("apply", "infix", "record"):
                part = head.child_by_field_name
                head = part("function") or part("operator") or part("constructor")
            if head is None:
                continue
            name = split(head)[1]
            key = self.facts.define("", text(name), "function", line(name), span(node))
            self._bind(TERM, text(name), ("function", key))
            self.clause(equation, equation.children_by_field_name("pattern"), Scope(key))
            for builder in children(equation.child_by_field_name("constructors")):
                self.clause(builder, builder.children_by_field_name("pattern"), Scope(key))


def _is_callable(clause: Node) -> bool:
    """A binding without parameters is a function all the same if it has such a type, or is an action."""
    if clause.type == "signature":
        written = text(clause.child_by_field_name("type"))
        return "->" in written or "=>" in written or written.startswith("IO ")
    match = clause.child_by_field_name("match")
    body = match.child_by_field_name("expression") if match else None
    return clause.type == "function" or (body is not None and body.type in ("do", "lambda", "lambda_case"))
