"""What Django's ORM makes of a project's classes: models, their relations, and their managers.

A model is an instance of its class. A manager or a queryset has its model as its first type argument, whether
its class is Django's or the project's. A manager may have a second: the class of its querysets. Inside a
manager's method, `self` stands in for the model of a queryset, since only a caller knows which that is.
"""

from typing import Any, NamedTuple

from ix_hooks.graph.facts import EVIDENCE, Expr
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    External,
    Foreign,
    Function,
    Instance,
    TypeOf,
    TypeParam,
    Value,
    Variable,
    either,
    identity,
    options,
    upper_bound,
)

MANAGER, QUERYSET = "django.db.models.Manager", "django.db.models.QuerySet"
# A queryset of dictionaries or tuples, which still takes the names of its model's fields.
ROWS = "django.db.models.ValuesQuerySet"
DEFAULT_USER = External("django.contrib.auth.models.User")

# Topics of evidence, with what each item holds.
MODEL_NAMED = "django model "  # the key of a class that has this name in lower case
RELATED_AS = "django related "  # the key of a class, and its field that has this reverse name
MANAGED_BY = "django manager "  # the key of a class that has a manager made from a class of this name
APP_LABEL = "django label "  # nothing: the file's folder is the app
USER_MODEL = "django user"  # the value of AUTH_USER_MODEL
# These follow a class's key in the table, for the lists of its relations and of its managers' names.
RELATIONS, MANAGERS = " relations", " managers"

ONE, MANY, UNIQUE = "ForeignKey", "ManyToManyField", "OneToOneField"
_MODEL_BASES = words("AbstractBaseUser AbstractUser AL_Node Group MP_Node NS_Node Page PermissionsMixin User")
_MAX_WITNESSES = 60


class Relation(NamedTuple):
    field: str
    kind: str
    target: Expr
    accessor: str  # `related_name`
    query_name: str  # `related_query_name`


class Reverse(NamedTuple):
    """A relation, seen from the model that it leads to."""

    model: Instance
    declarer: Instance  # the model, or a base of it
    relation: Relation


def last_name(name: str) -> str:
    return name.rpartition(".")[2]


def is_model_base(base: External) -> bool:
    name = last_name(base.name)
    return "models" in base.name.split(".") and (name.endswith("Model") or name in _MODEL_BASES)


def kind_of(base: External) -> str:
    """Tell whether an outside class is a manager, a queryset or neither."""
    if base.name == ROWS:
        return ROWS
    if base.name.endswith("QuerySet"):
        return QUERYSET
    if base.name.endswith("Manager") and "migrations" not in base.name:
        return MANAGER
    return ""


class Orm:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.lookups = resolver.lookups

    def is_dependency(self, path: str) -> bool:
        """Tell whether Django comes from outside. Its own source is left to Python's rules."""
        return isinstance(self.resolver.op_module(path, "django"), Foreign)

    def evidence(self, topic: str) -> list[tuple[str, tuple[Any, ...]]]:
        files = self.lookups.providers(EVIDENCE + topic)[:_MAX_WITNESSES]
        return [(path, item) for path in files for item in self.lookups.listed(path, EVIDENCE + topic)]

    def family(self, value: Value) -> list[Value]:
        held = upper_bound(value)
        if isinstance(held, Instance):
            return self.resolver.lineage(held)
        return [held]

    def own_family(self, value: Value) -> list[Instance]:
        return [kin for kin in self.family(value) if isinstance(kin, Instance)]

    def outside_family(self, value: Value) -> list[External]:
        return [kin for kin in self.family(value) if isinstance(kin, External)]

    def attribute(self, owner: Value, name: str) -> Value:
        """Evaluate what the project's classes assign to an attribute in their bodies."""
        for kin in self.own_family(owner):
            if self.lookups.has(kin.path, f"{kin.key}.{name}"):
                return self.resolver.contents(self.resolver.member(kin, name))
        return None

    # Models.

    def is_model(self, value: Value) -> bool:
        return any(map(is_model_base, self.outside_family(value)))

    def model_in(self, value: Value) -> Value:
        """Find the model of a class, a manager or a queryset."""
        found = either(map(self._model_in, options(value)))
        return found if options(found) else None

    def _model_in(self, value: Value) -> Value:
        if isinstance(value, TypeOf | Foreign):
            made = self.resolver.instance_of(value)
            return made if self.is_model(made) else None
        return self.managed_model(value) if self.kind(value) else None

    def named(self, path: str, written: str) -> Value:
        """Find the model that a string names, as `shop.Order`, or as `Order` in the app of a file."""
        label, _, name = written.rpartition(".")
        if written.lower() == "auth.user":
            return DEFAULT_USER
        found = [Instance(file, key) for file, (key,) in self.evidence(MODEL_NAMED + name.lower())]
        if label:
            found = [model for model in found if self.is_in_app(model.path, label)]
        else:
            found = [model for model in found if _app_of(model.path) == _app_of(path)] or found
        if len(found) > 1:
            found = [model for model in found if self.is_model(model)]
        if len(found) > 1:
            found = [model for model in found if model.path == path]
        return found[0] if len(found) == 1 else None

    def is_in_app(self, path: str, label: str) -> bool:
        declared = [file.rpartition("/")[0] for file, _ in self.evidence(APP_LABEL + label)]
        if declared:
            return any(path.startswith(f"{folder}/") for folder in declared)
        return label == (_app_of(path) or self.lookups.root_name()).rpartition("/")[2]

    def user(self) -> Value:
        return self.lookups.remember(("django user",), None, self._user)

    def _user(self) -> Value:
        settings = {written: path for path, (written,) in self.evidence(USER_MODEL)}
        if not settings:
            return DEFAULT_USER
        found = {self.named(path, written) for written, path in settings.items()}
        return found.pop() if len(found) == 1 else None

    def sender(self, path: str, sender: Expr) -> Value:
        """Find the model that a receiver of a signal waits for."""
        if sender and sender[-1] == "AUTH_USER_MODEL":
            return self.user()
        return self.model_in(self.resolver.evaluate(path, sender))

    # Relations.

    def relations(self, model: Value) -> list[tuple[Instance, Relation]]:
        """List a model's relations, each with the class that declares it."""
        return [
            (kin, Relation(*item))
            for kin in self.own_family(model)
            for item in self.lookups.listed(kin.path, kin.key + RELATIONS)
        ]

    def target(self, declarer: Instance, relation: Relation) -> Value:
        return self.resolver.evaluate(declarer.path, relation.target)

    def reverse(self, model: Value, name: str, in_query: bool = False) -> Reverse | None:
        """Find the relation that leads to a model, by the name of its accessor or by its name in a query."""
        family = {identity(kin) for kin in self.family(model)}
        found = [
            each
            for each in self._reverses(name, in_query)
            if (target := upper_bound(self.target(each.declarer, each.relation)))
            and identity(target) in family
        ]
        return found[0] if len(found) == 1 else None

    def _reverses(self, name: str, in_query: bool) -> list[Reverse]:
        found = []
        for path, (key, field) in self.evidence(RELATED_AS + name):
            model = Instance(path, key)
            for declarer, relation in self.relations(model):
                known_as = (in_query and relation.query_name) or relation.accessor
                if declarer == model and relation.field == field and known_as == name:
                    found.append(Reverse(model, declarer, relation))
        for path, (key,) in self.evidence(MODEL_NAMED + name.removesuffix("_set")):
            model = Instance(path, key)
            for declarer, relation in self.relations(model):
                is_set = relation.kind != UNIQUE and not in_query
                is_renamed = relation.accessor or (in_query and relation.query_name)
                is_own = declarer == model or self._copies_from(model, declarer)
                if is_own and not is_renamed and is_set == name.endswith("_set"):
                    found.append(Reverse(model, declarer, relation))
        return found

    def _copies_from(self, model: Instance, base: Instance) -> bool:
        """Tell whether a model has a base's fields in its own table, as no concrete model stands between."""
        above = [kin for kin in self.own_family(model)[1:] if base in self.own_family(kin)]
        return all(self.lookups.has(kin.path, f"{kin.key}.Meta.abstract") for kin in above)

    def child(self, model: Value, name: str) -> Value:
        """Find the subclass with a table of its own that a concrete model reaches by this name."""
        parent = upper_bound(model)
        for path, (key,) in self.evidence(MODEL_NAMED + name):
            if parent in self.own_family(Instance(path, key))[1:]:
                return Instance(path, key)
        return None

    def declared_field(self, reverse: Reverse) -> Variable | None:
        found = self.resolver.own_member(reverse.declarer, reverse.relation.field)
        return found if isinstance(found, Variable) else None

    # Managers and querysets.

    def kind(self, value: Value) -> str:
        return next(filter(None, map(kind_of, self.outside_family(value))), "")

    def default_manager(self, model: Value) -> Value:
        """Find a model's first manager, which is also the one that its relations use."""
        for kin in self.own_family(model):
            for name in self.lookups.listed(kin.path, kin.key + MANAGERS):
                manager = self.resolver.contents(self.resolver.member(model, name))
                if self.kind(manager):
                    return manager
        return External(MANAGER, (model,))

    def bound(self, value: Value, model: Value) -> Value:
        """Give a manager or a queryset its model."""
        held = upper_bound(value)
        if isinstance(held, Instance):
            return Instance(held.path, held.key, (model, *held.args[1:]))
        if isinstance(held, External):
            return External(held.name, (model, *held.args[1:]))
        return None

    def managed_model(self, manager: Value) -> Value:
        """Find the model of a manager or queryset. In its own methods, that is the one model that uses it."""
        for kin in self.family(manager):
            is_typed = isinstance(kin, Instance) or (isinstance(kin, External) and kind_of(kin))
            if is_typed and isinstance(kin, Instance | External) and kin.args and upper_bound(kin.args[0]):
                return self.managed_model(kin.args[0]) if self.kind(kin.args[0]) else kin.args[0]
        held = upper_bound(manager)
        if not isinstance(held, Instance):
            return None
        return self.lookups.remember(("django managed", held.path, held.key), None, self._only_user, held)

    def _only_user(self, manager: Instance) -> Value:
        models = {Instance(path, key) for path, (key,) in self.evidence(MANAGED_BY + last_name(manager.key))}
        models = {model for model in models if self._has_manager(model, manager)}
        topmost = [model for model in models if models.isdisjoint(self.own_family(model)[1:])]
        return topmost[0] if len(topmost) == 1 else None

    def _has_manager(self, model: Instance, wanted: Instance) -> bool:
        for name in self.lookups.listed(model.path, model.key + MANAGERS):
            manager = self.resolver.contents(self.resolver.member(model, name))
            if identity(wanted) in (identity(manager), identity(self.given_queryset(manager))):
                return True
        return False

    def given_queryset(self, manager: Value) -> Value:
        """Find the class that `as_manager` or `from_queryset` made a manager from."""
        for kin in self.family(manager):
            if isinstance(kin, Instance | External) and len(kin.args) > 1 and self.kind(kin.args[1]):
                return kin.args[1]
        if isinstance(manager, External) and self.kind(manager.argument(0)):
            return self.given_queryset(manager.argument(0))
        return None

    def queryset(self, manager: Value, is_inherited: bool = False) -> Value:
        """Work out what a manager's `all()` is. `is_inherited` asks for Django's own `get_queryset`."""
        model = manager if isinstance(manager, TypeParam) else self.managed_model(manager)
        made = self.given_queryset(manager)
        if not is_inherited and isinstance(method := self.attribute(manager, "get_queryset"), Function):
            own = self.resolver.call(method, "", ())
            if isinstance(own, Instance):
                made = own
        return self.bound(made or External(QUERYSET), model)


def _app_of(path: str) -> str:
    """Give the folder of the app that a file of models is in."""
    folders = path.split("/")[:-1]
    if "models" in folders:
        folders = folders[: len(folders) - 1 - folders[::-1].index("models")]
    return "/".join(folders)
