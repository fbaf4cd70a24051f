"""The fields that keywords and strings name in Django's queries, forms, serializers and admin classes.

That covers lookups through `__`, `Q`, `F`, aggregates, `update_fields`, the lists of `Meta` and of views, and
a serializer's `source` and method fields.

Not resolved: `**kwargs`, a `Q` from another function, `OuterRef`, and the fields of a dependency's model.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import VALUE, WRITE, Definition, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Framework
from ix_hooks.graph.frameworks.kit import django_owners as roles
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.django_owners import Owners
from ix_hooks.graph.frameworks.kit.python import (
    assigned_field,
    imports,
    keys_in,
    string_in,
    strings_in,
    value_of,
)
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    Function,
    Instance,
    Value,
    Variable,
    each,
    either,
    options,
    upper_bound,
)

_MODULES = rb"django\b"
# The methods of a queryset, by what their arguments are.
_BY_KEYWORD = words("aget aget_or_create aupdate_or_create exclude filter get get_or_create update_or_create")
_WRITING = words("acreate aupdate create update")
_BY_STRING = words("""
    aearliest alatest defer distinct earliest latest only order_by prefetch_related select_related values
    values_list""")
_BY_EXPRESSION = words("aaggregate aggregate alias annotate")
_SHORTCUTS = words("aget_list_or_404 aget_object_or_404 get_list_or_404 get_object_or_404")
# The methods that take a list of fields: its keyword, its position, and what is done to them.
_BY_LIST = {
    "save": ("update_fields", 3, WRITE),
    "asave": ("update_fields", 3, WRITE),
    "refresh_from_db": ("fields", 1, VALUE),
    "bulk_update": ("fields", 1, WRITE),
    "abulk_update": ("fields", 1, WRITE),
}
# The expressions that take a field's name first, and those that take one in every place.
_OF_ONE_FIELD = words("""
    Abs ArrayAgg Avg Cast Count Extract ExtractDay ExtractMonth ExtractYear F FilteredRelation Length Lower
    Max Min Prefetch Round StdDev StringAgg Sum Trim Trunc TruncDate TruncDay TruncMonth TruncWeek
    TruncYear Upper Variance""")
_OF_FIELDS = words("Coalesce Concat Greatest Least SearchVector")
_CONDITIONS = ("Q", "When")
_OPTIONS = ("defaults", "create_defaults", "then", "_connector", "_negated")
_SUBQUERIES = ("Exists", "Subquery")
_LOOKUPS = words("""
    contains endswith exact gt gte icontains iendswith iexact in iregex isnull istartswith lt lte pk range
    regex startswith""")
# The attributes that list fields: of a `Meta`, and of any other class.
_IN_META = words("""
    constraints error_messages exclude extra_kwargs field_classes fields get_latest_by help_texts indexes
    labels order_with_respect_to ordering read_only_fields unique_together widgets""")
_IN_CLASS = words("""
    EMAIL_FIELD REQUIRED_FIELDS USERNAME_FIELD actions add_fieldsets autocomplete_fields date_field
    date_hierarchy exclude fields fieldsets filter_horizontal filter_vertical filterset_fields fk_name
    list_display list_display_links list_editable list_filter list_select_related lookup_field ordering
    ordering_fields prepopulated_fields radio_fields raw_id_fields readonly_fields search_fields
    slug_field""")
# Of those, the ones that may also name a method or a property.
_SHOWN = words("actions fields fieldsets list_display list_display_links readonly_fields read_only_fields")
_PATH = re.compile(r"[-^=@$]?(\w+)")


class DjangoFields(Framework):
    watched_calls = frozenset((*_BY_KEYWORD, *_WRITING, *_BY_STRING, *_BY_EXPRESSION, *_SHORTCUTS, *_BY_LIST))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    # Queries.

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        assert call.callee
        if call.name in _SHORTCUTS and call.args:
            subject = call.args[0]
        elif call.callee[0] == "member" and (call.keywords or call.name not in ("get", "update", "create")):
            subject = call.callee[1]
        else:
            return None
        if subject and subject[-1] != "client" and (written := call_at(call.node)):
            _Names(self.name, facts, subject, call.owner).read_query(written)
        return None

    # Classes.

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if b"class " not in source or "/migrations/" in path:
            return
        has_sources = b"source=" in source or b"SerializerMethodField" in source
        for field in facts.definitions:
            if field.kind != "field":
                continue
            owner = field.key.rpartition(".")[0]
            if owner.endswith(".Meta"):
                if field.name in _IN_META:
                    self._read_list(facts, field, owner.removesuffix(".Meta"))
            elif field.name in _IN_CLASS and facts.signatures[owner].bases:
                self._read_list(facts, field, owner)
            elif has_sources and (call := call_at(value_of(facts, field))):
                self._read_serializer_field(facts, call, owner)

    def _read_list(self, facts: Facts, field: Definition, owner: str) -> None:
        value = value_of(facts, field)
        names = _Names(self.name, facts, (self.name, "subject", owner), owner)
        if field.name in ("constraints", "indexes"):
            names.read_constraints(value)
            return
        for node in _listed(field.name, value):
            name = string_in(node)
            if field.name in _SHOWN and name.isidentifier() and "__" not in name:
                facts.refer(name, VALUE, (self.name, "shown", owner, name), line(node), owner)
            else:
                names.refer(name, node)

    def _read_serializer_field(self, facts: Facts, call: Call, owner: str) -> None:
        if call.name == "SerializerMethodField":
            field, named = assigned_field(call.node), string_in(call.argument(0, "method_name"))
            method = (self.name, "method", owner, named or f"get_{field}")
            facts.refer(named or field, VALUE, method, line(call.node), owner)
        elif source := call.keywords.get("source"):
            value: Expr = (self.name, "subject", owner)
            for name in filter(str.isidentifier, string_in(source).split(".")):
                value = ("member", value, name)
                facts.refer(name, VALUE, (self.name, "attribute", value), line(source), owner)

    # Rules.

    def op_field(self, resolver: Resolver, path: str, subject: Expr, *steps: str) -> Value:
        """Find the field at the end of some relations, from a model, a query or one of their instances."""
        models = Owners(resolver)
        if not models.is_dependency(path):
            return OPAQUE
        value = resolver.evaluate(path, subject)
        if not all(options(value)) and not isinstance(resolver, Inferrer):
            return None
        return each(value, lambda option: _followed(models, option, steps))

    def op_subject(self, resolver: Resolver, path: str, key: str) -> Value:
        owners, owner = Owners(resolver), Instance(path, key)
        if owners.is_model(owner):
            return owner
        return owners.subject(owner)

    def op_shown(self, resolver: Resolver, path: str, key: str, name: str) -> Value:
        """Find a column or an input: a member of the class that lists it, or of its model."""
        owners, owner = Owners(resolver), Instance(path, key)
        model = owners.subject(owner)
        found = [_defined(resolver.member(owner, name)), _defined(resolver.member(model, name))]
        role = owners.role(owner)
        if not role:
            return None
        if found[0] and not (role == roles.FORM and is_field(found[1])):
            is_column = role == roles.ADMIN and is_field(found[1])  # where the model's field comes first
            return found[1] if is_column else found[0]
        return either(filter(None, found)) if found[1] else None

    def op_method(self, resolver: Resolver, path: str, key: str, name: str) -> Value:
        return _defined(resolver.member(Instance(path, key), name))

    def op_attribute(self, resolver: Resolver, path: str, member: Expr) -> Value:
        return _defined(resolver.denote(path, member))


def _defined(member: Value) -> Value:
    return member if isinstance(member, Function | Variable) else None


def model_at(models: Owners, subject: Value, relations: tuple[str, ...]) -> Value:
    """Find the model that some relations lead to, from a model, a query or one of their instances."""
    model = subject if models.is_model(subject) else models.model_in(subject)
    for step in relations:
        model = _related(models, model, step)
    return model


def _followed(models: Owners, subject: Value, steps: tuple[str, ...]) -> Value:
    if subject is None:
        return None
    if not models.is_model(subject) and not models.model_in(subject):
        return None if models.kind(subject) else OPAQUE
    return each(model_at(models, subject, steps[:-1]), lambda one: _field(models, one, steps[-1]))


def _field(models: Owners, model: Value, name: str) -> Value:
    if not upper_bound(model):
        return None
    found = next(filter(is_field, options(models.resolver.member(model, name))), None)
    reverse = None if found else models.reverse(model, name, in_query=True) or models.reverse(model, name)
    if reverse:
        return models.declared_field(reverse)
    return found or OPAQUE  # an annotation, a transform, or a field of a dependency's model


def _related(models: Owners, model: Value, name: str) -> Value:
    for declarer, relation in models.relations(model):
        if relation.field == name:
            return models.target(declarer, relation)
    if not model:
        return None
    reverse = models.reverse(model, name, in_query=True) or models.reverse(model, name)
    return reverse.model if reverse else models.child(model, name) or OPAQUE


def _listed(attribute: str, value: Node | None) -> Iterator[Node]:
    """Yield the strings that name fields in the value of an attribute."""
    if attribute.endswith("fieldsets"):
        for section in children(value):
            for pair in children(children(section)[-1]) if children(section) else ():
                if string_in(pair.child_by_field_name("key")) == "fields":
                    yield from strings_in(pair.child_by_field_name("value"))
    else:
        yield from keys_in(value)
        yield from strings_in(value)


class _Names:
    """Leaves references to the fields of one subject."""

    def __init__(self, framework: str, facts: Facts, subject: Expr, owner: str) -> None:
        self._framework, self._facts, self._subject, self._owner = framework, facts, subject, owner
        self._followed: set[str] = set()

    def refer(self, written: str, node: Node, relation: str = VALUE) -> None:
        """Refer to each step of a path such as `-author__name`."""
        path = _PATH.fullmatch(written)
        steps = path[1].split("__") if path else []
        if steps and steps[-1] in _LOOKUPS and (len(steps) > 1 or steps == ["pk"]):
            steps.pop()
        for count, step in enumerate(steps, 1):
            if not step:
                break
            if step != "pk":
                expr = (self._framework, "field", self._subject, *steps[:count])
                self._facts.refer(step, relation, expr, line(node), self._owner)

    def read_query(self, call: Call) -> None:
        if call.name in _BY_LIST:
            keyword, position, relation = _BY_LIST[call.name]
            self._read_strings(call.argument(position, keyword), relation)
            return
        for node in call.args:
            if call.name in _BY_STRING:
                self._read_strings(node)
            self._read_expression(node)
        if call.name in _BY_STRING or call.name in _BY_EXPRESSION:
            for node in call.keywords.values():
                self._read_expression(node)
        else:
            self._read_keywords(call, WRITE if call.name in _WRITING else VALUE)

    def read_constraints(self, listed: Node | None) -> None:
        for call in filter(None, map(call_at, children(listed))):
            self._read_strings(call.keywords.get("fields"))
            for node in (*call.args, *call.keywords.values()):
                self._read_expression(node)

    def _read_strings(self, node: Node | None, relation: str = VALUE) -> None:
        for string in strings_in(node):
            self.refer(string_in(string), string, relation)

    def _read_keywords(self, call: Call, relation: str) -> None:
        for keyword, value in call.keywords.items():
            if keyword not in _OPTIONS:
                self.refer(keyword, value.parent or value, relation)
            for key in keys_in(value) if keyword.endswith("defaults") else ():
                self.refer(string_in(key), key, WRITE)
            if value.type in ("call", "binary_operator"):
                self._read_expression(value)

    def _read_expression(self, node: Node) -> None:
        """Read `Q`, `F` and the like. A method's call is left out, since it may be another model's query."""
        if node.type == "identifier":
            self._read_variable(node)
        elif node.type in ("binary_operator", "unary_operator", "parenthesized_expression"):
            for operand in children(node):
                self._read_expression(operand)
        elif call := call_at(node):
            if call.receiver and call.name in ("asc", "desc"):
                self._read_expression(call.receiver)
            elif call.name[:1].isupper() and call.name not in _SUBQUERIES:
                self._read_function(call)

    def _read_function(self, call: Call) -> None:
        if call.name in _OF_ONE_FIELD or call.name in _OF_FIELDS:
            for node in call.args if call.name in _OF_FIELDS else call.args[:1]:
                self._read_strings(node)
        for node in call.args:
            self._read_expression(node)
        if call.name in _CONDITIONS:
            self._read_keywords(call, VALUE)
        else:
            for node in call.keywords.values():
                self._read_expression(node)

    def _read_variable(self, name: Node) -> None:
        """Read the conditions that a function has gathered in a variable, above its use."""
        function = name.parent
        while function and function.type != "function_definition":
            function = function.parent
        if not function or text(name) in self._followed or b"Q(" not in (function.text or b""):
            return
        self._followed.add(text(name))
        above = (function.text or b"")[: name.start_byte - function.start_byte]
        assignments = re.finditer(rb"(?m)^[ \t]+%s ([|&]?=) " % re.escape(name.text or b""), above)
        for sign in (function.start_byte + found.start(1) for found in reversed(list(assignments))):
            statement = function.named_descendant_for_byte_range(sign, sign + 1)
            value = statement and statement.child_by_field_name("right")
            if statement and value:
                self._read_expression(value)
                if _replaces(statement, value, name):
                    break


def _replaces(statement: Node, value: Node, name: Node) -> bool:
    """Tell whether an assignment always runs before a use of its variable, and keeps nothing of its value."""
    block = statement.parent and statement.parent.parent
    is_before = block is not None and block.end_byte >= name.end_byte
    return is_before and statement.type == "assignment" and not re.search(rf"\b{text(name)}\b", text(value))
