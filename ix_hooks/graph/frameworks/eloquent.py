"""What Eloquent's finders, queries, scopes, relations and factories give: a model, or many of one.

Not resolved: attributes and accessors, `morphTo`, a custom builder's methods, and `app(X::class)`.
"""

import re

from ix_hooks.graph.facts import INHERITS, Expr, Facts
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.frameworks.kit.php import PhpReading
from ix_hooks.graph.languages.common.names import ANY, TYPES
from ix_hooks.graph.languages.common.rules import Rules
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Function,
    FunctionType,
    Instance,
    Super,
    TypeOf,
    Value,
    upper_bound,
)

# The names of outside values whose one argument is a model.
_QUERY, _MANY, _FACTORY = "eloquent query", "eloquent collection", "eloquent factory"
# These and a key, in a file's table: a class that extends Eloquent's own, and a relation's value.
_MODEL, _RELATION = "eloquent model @", "eloquent relation @"
_BASES = words("""
    Illuminate.Database.Eloquent.Model Illuminate.Database.Eloquent.Relations.MorphPivot
    Illuminate.Database.Eloquent.Relations.Pivot Illuminate.Foundation.Auth.User""")
_RELATING = re.compile(
    rb"\breturn \$this\s*->\s*(belongsTo|(?:has|morph)One(?:Through)?"
    rb"|(?:has|belongsTo|morph|morphTo|morphedBy)Many(?:Through)?)\("
)
_ONE = words("""
    create createOrFirst createQuietly find findOr findOrFail findOrNew findSole first firstOrCreate
    firstOrFail firstOrNew firstWhere forceCreate make sole updateOrCreate""")
_ALL = words("all createMany cursor cursorPaginate findMany get lazy paginate simplePaginate")
_NARROWING = re.compile(
    r"(?:(?:or)?(?:[wW]here|[hH]as|[dD]oesntHave|[hH]aving)|with|orderBy|groupBy|select|addSelect)(?:[A-Z]\w*)?"
    r"|(?:left|right|cross)?[jJ]oin(?:Sub)?|query|newQuery|without\w*|onlyTrashed|latest|oldest|reorder|distinct"
    r"|inRandomOrder|limit|take|skip|offset|forPage|lockForUpdate|sharedLock|scopes|when|unless"
)
_MADE = re.compile(r"(?:create|make)(?:One)?(?:Quietly)?")
_SAME_FACTORY = words("count for has hasAttached recycle sequence state")
_SAME_MODEL = words("fill forceFill fresh load loadCount loadMissing refresh replicate")
_ONE_OF_MANY = words("find first firstOrFail firstWhere last pop random shift sole")
_SAME_MANY = re.compile(
    r"where\w*|sort\w*|all|each|except|filter|keyBy|load|reject|reverse|slice|take|unique|values"
)


class Eloquent(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return b"Illuminate\\" in source

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        for (_, relation, expr), sites in facts.references.items():
            if relation == INHERITS and expr and expr[0] == "full" and expr[1] in _BASES:
                facts.names.update((_MODEL + owner, None) for _, owner in sites)
        for method in facts.definitions:
            if method.kind == "method" and re.match("scope[A-Z]", method.name):
                this = ("self", method.key.rpartition(".")[0])
                facts.names[f"{method.key}()"] = ("external", _QUERY, this)
        reading = PhpReading(path, facts)
        for call in reading.calls(_RELATING):
            related, key = reading.class_name(call.argument(0, "related")), reading.owner(call.node)
            if related and key:
                model: Expr = ("instance", ("full", related, TYPES))
                facts.names[f"{key}()"] = ("external", _QUERY, model)
                facts.names[_RELATION + key] = ("external", _MANY, model) if "Many" in call.name else model

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        if base.name == _QUERY:
            return _of_query(resolver, base.argument(0), name)
        if base.name == _MANY and name in _ONE_OF_MANY:
            return FunctionType((), base.argument(0))
        if base.name == _MANY and _SAME_MANY.fullmatch(name):
            return FunctionType((), base)
        if base.name == _FACTORY and _MADE.fullmatch(name):
            return FunctionType((), base.argument(0))
        if base.name == _FACTORY and name in _SAME_FACTORY:
            return FunctionType((), base)
        model = receiver.instance if isinstance(receiver, TypeOf) else receiver
        if isinstance(model, Super) or not _is_model(resolver, upper_bound(model)):
            return OPAQUE
        return _of_model(resolver, model, name)


def _is_model(resolver: Resolver, value: Value) -> bool:
    family = resolver.lineage(value) if isinstance(value, Instance) else []
    return any(
        isinstance(kin, Instance) and resolver.lookups.has(kin.path, _MODEL + kin.key) for kin in family
    )


def _of_model(resolver: Resolver, model: Value, name: str) -> Value:
    if name.startswith("$"):
        method = _own_method(resolver, model, name[1:])
        if method and resolver.lookups.has(method.path, _RELATION + method.key):
            return resolver.op_name(method.path, _RELATION + method.key)
        return OPAQUE
    if name == "factory":
        return FunctionType((), External(_FACTORY, (model,)))
    if name in _SAME_MODEL:
        return FunctionType((), model)
    return _of_query(resolver, model, name)


def _of_query(resolver: Resolver, model: Value, name: str) -> Value:
    if scope := _own_method(resolver, model, f"scope{name[:1].upper()}{name[1:]}"):
        return scope
    if name in _ONE:
        return FunctionType((), model)
    if name in _ALL:
        return FunctionType((), External(_MANY, (model,)))
    if _NARROWING.fullmatch(name):
        return FunctionType((), External(_QUERY, (model,)))
    return OPAQUE


def _own_method(resolver: Resolver, model: Value, name: str) -> Function | None:
    """Find a method that the project declares. An outside trait is taken not to hide it."""
    assert isinstance(resolver, Rules)
    return next((each for each in resolver.members("", model, name, ANY) if isinstance(each, Function)), None)
