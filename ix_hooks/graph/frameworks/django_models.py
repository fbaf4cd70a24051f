"""Django's models: what their managers, querysets, relations and the shortcuts return.

Custom managers count, with `as_manager` and `from_queryset`, and so do the async methods. A relation may name
its model by class or by string. A reverse accessor and `author_id` lead to the relation's field. A bare
`QuerySet` parameter, and a variable that is named after its model, give likely edges.

Not resolved: generic foreign keys, a computed `related_name`, the models inside migrations, and a manager's
own methods if several models share it.

Django's rules for models, objects, fields and apps were tried on sissbruecker/linkding,
healthchecks/healthchecks, bookwyrm-social/bookwyrm and babybuddy/babybuddy.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ix_hooks.graph.facts import TYPE, Expr, Facts
from ix_hooks.graph.frameworks.base import IN_CLASS_BODY, CallSite, Library
from ix_hooks.graph.frameworks.kit import django_orm as orm
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.django_orm import Orm, Relation, last_name
from ix_hooks.graph.frameworks.kit.python import assigned_field, imports, string_in
from ix_hooks.graph.frameworks.kit.signals import Receivers
from ix_hooks.graph.languages.python.fields import DECLARED
from ix_hooks.graph.languages.python.inference.evidence import MEMBERS
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    External,
    Foreign,
    FunctionType,
    Instance,
    TypeOf,
    TypeParam,
    Value,
    Variable,
    each,
    either,
    identity,
    upper_bound,
    with_args,
)

_MODULES = rb"django\b"
_USER_SETTING = re.compile(rb"""(?m)^\s*AUTH_USER_MODEL\b[^=\n]*=\s*["']([\w.]+)["']""")
_LABEL = re.compile(rb"""(?m)^\s+label\s*=\s*["'](\w+)["']""")
_MANAGER_CLASS = re.compile(r"\w*(?:Manager|Query[Ss]et)\b")
# Projects and dependencies subclass the relations, and keep a part of the name.
_RELATIONS = {
    "ForeignKey": orm.ONE,
    "ParentalKey": orm.ONE,
    "OneToOne": orm.UNIQUE,
    "ManyToMany": orm.MANY,
    "GenericRelation": orm.MANY,
}
_CHAINED = words("""
    alias all annotate complex_filter defer difference distinct exclude extra filter intersection none only
    order_by prefetch_related reverse select_for_update select_related union using __and__ __or__""")
_ONE = words("""
    create earliest first get last latest __getitem__ create_user create_superuser get_by_natural_key""")
_ROWS = words("dates datetimes values values_list")
_MODEL_MEMBERS = words("""
    adelete arefresh_from_db asave check clean clean_fields date_error_message delete from_db full_clean
    get_constraints get_deferred_fields pk prepare_database_save refresh_from_db save save_base
    serializable_value unique_error_message validate_constraints validate_unique""")
_SIGNALS = {
    **dict.fromkeys(("save", "asave"), ("pre_save", "post_save")),
    **dict.fromkeys(("delete", "adelete"), ("pre_delete", "post_delete")),
}


class DjangoModels(Library):
    watched_calls = frozenset((IN_CLASS_BODY, "get_model", "from_queryset"))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    # Facts.

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if b"AUTH_USER_MODEL" in source and (setting := _USER_SETTING.search(source)):
            name, number = setting[1].decode(), source.count(b"\n", 0, setting.end()) + 1
            facts.testify(orm.USER_MODEL, name)
            facts.refer(last_name(name), TYPE, (self.name, "named", name), number, "")
        if b"AppConfig" in source:
            for label in _LABEL.findall(source):
                facts.testify(orm.APP_LABEL + label.decode())
        is_home = re.search(r"(?:^|/|_)models?(?:\.py$|/)", path) or b"Field(" in source or b"Key(" in source
        if is_home and not _is_migration(path):
            self._add_models(source.decode().split("\n"), facts)

    def _add_models(self, lines: list[str], facts: Facts) -> None:
        classes = set()
        for each_one in facts.definitions:
            owner = each_one.key.rpartition(".")[0]
            if each_one.kind == "class" and not owner and facts.signatures[each_one.key].bases:
                classes.add(each_one.key)
                facts.testify(orm.MODEL_NAMED + each_one.name.lower(), each_one.key)
            elif each_one.kind == "field" and owner in classes:
                value = lines[each_one.line - 1]
                if each_one.name == "objects" or "anager" in value:
                    facts.append(owner + orm.MANAGERS, each_one.name)
                    for name in _MANAGER_CLASS.findall(value):
                        facts.testify(orm.MANAGED_BY + name, owner)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        kind = _kind_of_relation(call)
        if not (kind or call.name in self.watched_calls):
            return None
        written = call_at(call.node)
        if not written or _is_migration(call.path):  # whose models are those of the past
            return None
        if call.name == "from_queryset" and call.callee and call.callee[0] == "member" and call.args:
            return (self.name, "from_queryset", call.callee[1], call.args[0])
        if kind:
            return self._relation(call, kind, written, facts)
        parts = [string_in(node) for node in written.args[:2]]
        if not parts or not all(parts):
            return None
        return ("type_of", self._named(".".join(parts), written.args[-1], call.owner, facts))

    def _relation(self, call: CallSite, kind: str, written: Call, facts: Facts) -> Expr:
        field, node = assigned_field(call.node), written.argument(0, "to")
        if not field or not node:
            return None
        target: Expr = (self.name, "model", next(iter(call.args), None) or call.keywords.get("to"))
        if string_in(node) == "self":
            target = ("self", call.owner)
        elif string_in(node):
            target = self._named(string_in(node), node, call.owner, facts)
        elif text(node).endswith("AUTH_USER_MODEL"):
            target = (self.name, "user")
        accessor, query_name = (_reverse_name(written, key) for key in ("related_name", "related_query_name"))
        if call.name == "GenericRelation":
            accessor = "+"
        relation = Relation(field, kind, target, accessor, query_name)
        facts.append(call.owner + orm.RELATIONS, tuple(relation))
        for name in (accessor, query_name):
            if name.isidentifier():
                facts.testify(orm.RELATED_AS + name, call.owner, field)
        if through := written.keywords.get("through"):
            self._named(string_in(through), through, call.owner, facts)
        return (self.name, "related", target, relation.kind == orm.MANY)

    def _named(self, name: str, node: Node, owner: str, facts: Facts) -> Expr:
        """Leave a reference to the model that a string names, and give an expression for its instances."""
        if not name:
            return None
        model = (self.name, "named", name)
        facts.refer(last_name(name), TYPE, model, line(node), owner)
        return ("instance", model)

    # Rules.

    def op_named(self, resolver: Resolver, path: str, name: str) -> Value:
        models = Orm(resolver)
        model = models.is_dependency(path) and models.named(path, name)
        return TypeOf(model) if model else None

    def op_model(self, resolver: Resolver, path: str, named: Expr) -> Value:
        """Find the model that a relation is given: as a class, or as the setting that names the user."""
        value = resolver.evaluate(path, named)
        if isinstance(value, Foreign) and value.name.endswith("AUTH_USER_MODEL"):
            return Orm(resolver).user()
        model = resolver.instance_of(value)
        # SQLAlchemy has a `ForeignKey` too, and a class whose bases are unknown may be a model.
        return model if isinstance(model, Instance) or Orm(resolver).is_model(model) else None

    def op_user(self, resolver: Resolver, path: str) -> Value:
        return Orm(resolver).user()

    def op_related(self, resolver: Resolver, path: str, target: Expr, is_many: bool) -> Value:
        models = Orm(resolver)
        if not models.is_dependency(path):
            return None
        model = resolver.evaluate(path, target)
        if is_many:
            return models.default_manager(model)
        return model

    def op_from_queryset(self, resolver: Resolver, path: str, manager: Expr, queryset: Expr) -> Value:
        base = resolver.op_instance(path, manager)
        if not isinstance(base, Instance | External) or not Orm(resolver).kind(base):
            return None
        return TypeOf(with_args(base, (None, resolver.op_instance(path, queryset))))

    def op_reverse(self, resolver: Resolver, path: str, file: str, key: str, is_many: bool) -> Value:
        if is_many:
            return Orm(resolver).default_manager(Instance(file, key))
        return Instance(file, key)

    def op_listeners(self, resolver: Resolver, path: str, key: str, method: str) -> Value:
        return either(_listeners(Orm(resolver), Instance(path, key), method))

    # Values.

    def has_member(self, base: External, name: str) -> bool | None:
        if base.name == "django.db.models.Model":
            return name in _MODEL_MEMBERS or name.startswith("_")
        return None

    def field(self, resolver: Resolver, owner: Instance, held: Value) -> Value:
        models = Orm(resolver)
        is_free = isinstance(held, Instance | External) and not (held.args and held.args[0])
        if is_free and models.kind(held) == orm.MANAGER and models.is_model(owner):
            return models.bound(held, TypeParam(SELF, owner))
        return held

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        models = Orm(resolver)
        if kind := orm.kind_of(base):
            return _of_query(models, kind, receiver, name)
        if orm.is_model_base(base):
            return self._of_model(models, receiver, name)
        return OPAQUE

    def _of_model(self, models: Orm, model: Value, name: str) -> Value:
        if name in ("objects", "_base_manager"):
            return External(orm.MANAGER, (model,))
        if name == "_default_manager":
            return models.default_manager(model)
        if name in _SIGNALS and _listeners(models, model, name):
            return _sending(model, name)
        if name in _MODEL_MEMBERS or name.startswith("_"):
            return OPAQUE
        if name.endswith("_id"):
            return _column(models, model, name.removesuffix("_id"))
        if name.startswith(("get_next_by_", "get_previous_by_")):
            return FunctionType((), model)
        reverse = models.reverse(model, name)
        if reverse and (field := models.declared_field(reverse)):
            is_many = reverse.relation.kind != orm.UNIQUE
            value = (self.name, "reverse", reverse.model.path, reverse.model.key, is_many)
            return Variable(field.path, field.key, value)
        return models.child(model, name) or OPAQUE

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        models = Orm(resolver)
        owner, _, name = callee.rpartition(".")
        if name == "get_user_model":
            return each(models.user(), lambda user: user and TypeOf(user))
        if name in ("authenticate", "aauthenticate", "get_user") and owner == "django.contrib.auth":
            return models.user()
        if name in ("get_object_or_404", "aget_object_or_404") and args:
            return models.model_in(resolver.evaluate(path, args[0]))
        if name in ("get_list_or_404", "aget_list_or_404") and args:
            return External("list", (models.model_in(resolver.evaluate(path, args[0])),))
        if owner == f"{orm.DEFAULT_USER.name}.objects":
            return resolver.call(
                resolver.member(External(orm.MANAGER, (orm.DEFAULT_USER,)), name), path, args
            )
        return OPAQUE

    def by_name(self, resolver: Resolver, name: str, member: str) -> Value:
        """Take a value for the model that it is named after, if no other class has the member."""
        models = Orm(resolver)
        model = models.user() if name == "user" else models.named("", name.replace("_", ""))
        if not model or not models.is_model(model):
            return None
        having = {Instance(path, key) for path, (key,) in models.evidence(MEMBERS + member)}
        if having and having.issubset(models.own_family(model)):
            return model
        return model if models.reverse(model, member) else None


def _column(models: Orm, model: Value, field: str) -> Value:
    """Find the relation whose key an attribute such as `author_id` holds."""
    for declarer, relation in models.relations(model):
        found = models.resolver.own_member(declarer, field) if relation.field == field else None
        if isinstance(found, Variable):
            return Variable(found.path, found.key, (DECLARED, ("foreign", "")))
    return OPAQUE


def _listeners(models: Orm, model: Value, method: str) -> list[Value]:
    """List the receivers that wait for this very model to be saved or deleted."""
    return [
        function
        for signal in _SIGNALS[method]
        for function, path, sender in Receivers(models.resolver).connected(Foreign(signal), "")
        if sender and identity(models.sender(path, sender)) == identity(upper_bound(model))
    ]


def _sending(model: Value, method: str) -> Value:
    """Make a method of Django's that inference takes for a call of the receivers."""
    held = upper_bound(model)
    if not isinstance(held, Instance):
        return OPAQUE
    return Variable(
        held.path, "", ("inferred", ("foreign", ""), ("django_models", "listeners", held.key, method))
    )


def _of_query(models: Orm, kind: str, receiver: Value, name: str) -> Value:
    """Find a member of a manager or a queryset."""
    if name == "as_manager":
        return FunctionType((), External(orm.MANAGER, (None, upper_bound(receiver))))
    if kind != orm.ROWS and (queryset := models.given_queryset(receiver)):
        copied = models.resolver.member(models.bound(queryset, models.managed_model(receiver)), name)
        if not isinstance(copied, Foreign | FunctionType):
            return copied
    if name == "db_manager" or (name in _CHAINED and kind != orm.MANAGER):
        return FunctionType((), receiver)
    if name in _CHAINED or name == "get_queryset":
        return FunctionType((), models.queryset(receiver, is_inherited=name == "get_queryset"))
    if kind == orm.ROWS:
        return OPAQUE
    model = models.managed_model(receiver)
    if name == "model":
        return model and TypeOf(model)
    result = _result(name, model)
    if result is OPAQUE and name.startswith("a"):
        result = _result(name[1:], model)
    return OPAQUE if result is OPAQUE else FunctionType((), result)


def _result(method: str, model: Value) -> Value:
    if method in _ONE:
        return model
    if method in _ROWS:
        return External(orm.ROWS, (model,))
    if method in ("get_or_create", "update_or_create"):
        return External("tuple", (model, External("bool")))
    if method in ("__iter__", "iterator", "raw", "bulk_create"):
        return External("Sequence", (model,))
    if method == "in_bulk":
        return External("dict", (OPAQUE, model))
    return OPAQUE


def _kind_of_relation(call: CallSite) -> str:
    if call.name == "GenericForeignKey":  # whose model is in another column
        return ""
    for word, kind in _RELATIONS.items():
        if word in call.name:
            return kind
    if "on_delete" in call.keywords:
        return orm.ONE
    if call.name.endswith("Field") and not {"related_name", "through"}.isdisjoint(call.keywords):
        return orm.MANY
    return ""


def _reverse_name(call: Call, keyword: str) -> str:
    """Read a relation's reverse name. One that is computed is as good as hidden."""
    if keyword not in call.keywords or call.keywords[keyword].type == "none":
        return ""
    return string_in(call.keywords[keyword]) or "+"


def _is_migration(path: str) -> bool:
    return "/migrations/" in f"/{path}"
