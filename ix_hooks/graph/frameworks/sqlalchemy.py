"""SQLAlchemy, with Flask-SQLAlchemy and SQLModel: what queries and relationships return.

A query, a statement and a result each have one type argument, which is their row. After a join they have a
second, since `filter_by` then means the joined model.

The fields in `filter_by`, `values`, `back_populates` and `validates` are resolved. An untyped `session` or
`db` gives likely edges.

Not resolved: `filter_by` after a join, `with_entities`, expressions in strings, and imperative mapping.

Tried, with Alembic, on miguelgrinberg/microblog, CTFd/CTFd, flaskbb/flaskbb, mealie-recipes/mealie and
fastapi/full-stack-fastapi-template.
"""

import re
from collections.abc import Sequence

from ix_hooks.graph.facts import EVIDENCE, TYPE, VALUE, WRITE, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Library
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.python import assigned_field, imports, string_in
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Foreign,
    FunctionType,
    Instance,
    Missing,
    TypeOf,
    Value,
    Variable,
    each,
    options,
    upper_bound,
    with_args,
)

_MODULES = rb"(?:sqlalchemy|flask_sqlalchemy|sqlmodel)\b"
# Topics of evidence: the key of a class of this name; a class, and its field that has this `backref`.
_MODEL_NAMED, _BACKREF = "sql model ", "sql backref "

_SESSION = External("sqlalchemy.orm.Session")
_QUERY, _SELECT, _RESULT = "sqlalchemy.orm.Query", "sqlalchemy.Select", "sqlalchemy.Result"
# A relationship of which only the database's keys say whether it is one model or a list of them.
_RELATED = "sqlalchemy.orm.Related"
_MODELS = words("DeclarativeBase DeclarativeBaseNoMeta MappedAsDataclass Model SQLModel")
_MODEL_MEMBERS = words("metadata query query_class registry")
_SESSIONS = words("AsyncSession Session async_scoped_session scoped_session")
_FACTORIES = words("async_scoped_session async_sessionmaker scoped_session sessionmaker")
_QUERIES = words("AppenderQuery BaseQuery DynamicMapped Query")
_STATEMENTS = words("Select SelectOfScalar")
_RESULTS = words("AsyncResult AsyncScalarResult Result ScalarResult")
_CHAINED = words("""
    autoflush correlate distinct except_ execution_options filter filter_by group_by having intersect limit
    offset on_conflict_do_nothing on_conflict_do_update options order_by params populate_existing slice
    union union_all unique where with_for_update with_hint with_parent yield_per""")
_JOINS = words("join join_from outerjoin outerjoin_from select_from")
_ONE = words("fetchone first first_or_404 get get_or_404 one one_or_404 one_or_none __getitem__")
_SCALAR = words("scalar scalar_one scalar_one_or_none")
_RUNNING = words("exec execute get get_one merge query scalar scalars stream stream_scalars")
_OF_EXTENSION = words("first_or_404 get_or_404 one_or_404 paginate")
_OF_COLLECTIONS = words("add append clear copy count discard extend index insert pop remove reverse sort")


class SqlAlchemy(Library):
    watched_calls = frozenset(("relationship", "Relationship", "filter_by", "values", "validates"))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    # Facts.

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if re.search(rb"Column\(|_column\(|elationship\(|__tablename__|table=True", source):
            for found in facts.definitions:
                if found.kind == "class" and found.key == found.name:
                    facts.testify(_MODEL_NAMED + found.name, found.key)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        written = call_at(call.node)
        assert written and call.callee
        if call.name.endswith("elationship"):
            return self._relationship(call, written, facts)
        if call.name == "validates":
            model = ("self", call.owner.rpartition(".")[0])
            for node in filter(string_in, written.args):
                name = string_in(node)
                facts.refer(name, VALUE, (self.name, "column", model, name), line(node), call.owner)
        elif call.callee[0] == "member":
            relation = WRITE if call.name == "values" else VALUE
            for name, node in written.keywords.items():
                column = (self.name, "column", call.callee[1], name)
                facts.refer(name, relation, column, line(node.parent or node), call.owner)
        return None

    def _relationship(self, call: CallSite, written: Call, facts: Facts) -> Expr:
        field, node = assigned_field(call.node), written.argument(0, "argument")
        if not field:
            return None
        model: Expr = ("instance", next(iter(call.args), None))
        if node and (name := string_in(node)):
            named = (self.name, "named", name)
            facts.refer(name.rpartition(".")[2], TYPE, named, line(node), call.owner)
            model = ("instance", named)
        elif not node:  # the annotation has it
            model = ("member", ("self", call.owner), field)
        if (other := written.keywords.get("back_populates")) and string_in(other):
            opposite = (self.name, "column", model, string_in(other))
            facts.refer(string_in(other), VALUE, opposite, line(other), call.owner)
        if backref := written.keywords.get("backref"):
            detailed = call_at(backref)
            name = string_in(detailed.argument(0, "name") if detailed else backref)
            facts.testify(_BACKREF + name, call.owner, field, model, _shape(detailed))
        return (self.name, "related", model, _shape(written), call.owner, field)

    # Rules.

    def op_named(self, resolver: Resolver, path: str, written: str) -> Value:
        """Find the class that a relationship names. It need not be imported, and may have its module."""
        module, _, name = written.rpartition(".")
        files = resolver.lookups.providers(EVIDENCE + _MODEL_NAMED + name)
        files = [file for file in files if f".{module}" in "." + file.replace("/", ".")]
        if len(files) > 1:
            files = [file for file in files if _is_model(resolver, Instance(file, name))]
        if len(files) == 1:
            return TypeOf(Instance(files[0], name))
        in_sight = resolver.op_global(path, name)
        return in_sight if isinstance(in_sight, TypeOf) else None

    def op_related(
        self, resolver: Resolver, path: str, target: Expr, shape: str, key: str, field: str
    ) -> Value:
        model = resolver.evaluate(path, target)
        if not isinstance(model, Instance):
            return None
        if shape == _RELATED and resolver.lookups.has(path, f"{key}.{field}_id"):
            return model
        return External(shape, (model,)) if shape else model

    def op_column(self, resolver: Resolver, path: str, subject: Expr, name: str) -> Value:
        def column(value: Value) -> Value:
            return next(filter(is_field, options(resolver.member(model_in(resolver, value), name))), None)

        found = each(resolver.evaluate(path, subject), column)
        return found if all(options(found)) else None

    # Values.

    def has_member(self, base: External, name: str) -> bool | None:
        if _last(base) in _MODELS and _last(base) != "SQLModel":
            return name in _MODEL_MEMBERS or name.startswith("_")
        return None

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        kind = _last(base)
        if kind in _MODELS:
            return self._of_model(resolver, receiver, name)
        if kind == "SQLAlchemy":
            return _of_extension(name)
        if kind in _SESSIONS:
            return _of_session(receiver, name)
        if kind in _QUERIES or kind in _STATEMENTS or kind in _RESULTS:
            return _of_query(receiver, _row(resolver, receiver), name)
        if kind in ("WriteOnlyMapped", "WriteOnlyCollection") and name == "select":
            return FunctionType((), External(_SELECT, base.args))
        if kind in ("Pagination", "Related") and name == "__iter__":
            return FunctionType((), External("list", base.args))
        if kind == "Pagination" and name == "items":
            return External("list", base.args)
        if kind == "Related":
            return _of_related(resolver, base.argument(0), name)
        return OPAQUE

    def _of_model(self, resolver: Resolver, model: Value, name: str) -> Value:
        if name == "query":
            custom = resolver.instance_of(resolver.contents(resolver.member(model, "query_class")))
            if isinstance(custom, Instance):
                return with_args(custom, (model,))
            return External(_QUERY, (model,))
        topic = EVIDENCE + _BACKREF + name
        for path in resolver.lookups.providers(topic):
            for key, field, target, shape in resolver.listed(path, topic):
                declared = resolver.own_member(Instance(path, key), field)
                if isinstance(declared, Variable) and resolver.is_a(model, resolver.evaluate(path, target)):
                    value = (self.name, "related", ("instance", ("class", key)), shape, "", "")
                    return Variable(path, declared.key, value)
        return OPAQUE

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        owner, _, name = callee.rpartition(".")
        if name in ("declarative_base", "generate_base"):
            return Foreign("sqlalchemy.orm.DeclarativeBase")
        if name in _FACTORIES:
            return TypeOf(_SESSION)
        if name == "object_session":
            return _SESSION
        if not args:
            return OPAQUE
        if name in ("aliased", "merge"):
            return resolver.evaluate(path, args[0])
        if name in ("select", "update", "delete", "insert") or (name == "query" and owner == _SESSION.name):
            row = _entities(resolver, path, args)
            return External(_QUERY if name == "query" else _SELECT, (row,))
        if owner != _SESSION.name:
            return OPAQUE
        if name in ("get", "get_one", "get_or_404"):
            return _entities(resolver, path, args[:1])
        return each(resolver.evaluate(path, args[0]), lambda each: _run(name, _row(resolver, each)))

    def by_name(self, resolver: Resolver, name: str, member: str) -> Value:
        if member in _RUNNING and re.fullmatch(r"_?(?:db|(?:db_?|async_)?sess(?:ion)?)", name):
            return _SESSION
        return None


def model_in(resolver: Resolver, value: Value) -> Value:
    """Find the model whose columns a keyword names: the value itself, or that of a query without a join."""
    if _is_model(resolver, value):
        return value
    if isinstance(value, External | Instance) and len(value.args) > 1:
        return None
    return _first(_row(resolver, value))


def _last(value: External) -> str:
    return value.name.rpartition(".")[2]


def _family(resolver: Resolver, value: Value) -> list[Value]:
    held = upper_bound(value)
    return resolver.lineage(held) if isinstance(held, Instance) else [held]


def _is_model(resolver: Resolver, value: Value) -> bool:
    return any(isinstance(kin, External) and _last(kin) in _MODELS for kin in _family(resolver, value))


def _shape(relationship: Call | None) -> str:
    """Name the container that a relationship's options give it. With a single model there is none."""
    keywords = relationship.keywords if relationship else {}
    loading = string_in(keywords.get("lazy"))
    if loading == "dynamic":
        return _QUERY
    if loading == "write_only":
        return "sqlalchemy.orm.WriteOnlyCollection"
    if text(keywords.get("uselist")) == "False":
        return ""
    if "collection_class" in keywords:
        return "sqlalchemy.orm.Collection"
    return "list" if "secondary" in keywords else _RELATED


def _entities(resolver: Resolver, path: str, args: Sequence[Expr]) -> Value:
    """Work out the row of a query for some models or columns. A single one stands for itself."""

    def entity(value: Value) -> Value:
        if isinstance(value, TypeOf):
            return value.instance
        return value and OPAQUE

    found = tuple(each(resolver.evaluate(path, arg), entity) for arg in args)
    return found[0] if len(found) == 1 else External("tuple", found)


def _row(resolver: Resolver, query: Value) -> Value:
    for kin in _family(resolver, query):
        if isinstance(kin, External | Instance) and kin.args:
            row = kin.args[0]
            is_single = isinstance(row, External) and row.name == "tuple" and len(row.args) == 1
            return _first(row) if is_single else row
    return None


def _first(row: Value) -> Value:
    if isinstance(row, External) and row.name == "tuple":
        return row.argument(0)
    return row


def _run(method: str, row: Value) -> Value:
    """Work out what a session makes of a statement."""
    if method in ("execute", "stream"):
        return External(_RESULT, (row, External("tuple")))
    if method == "exec":
        return External(_RESULT, (row,))
    if method.endswith("scalars"):
        return External(_RESULT, (_first(row),))
    if method == "paginate":
        return External("flask_sqlalchemy.Pagination", (_first(row),))
    return _first(row)


def _of_extension(name: str) -> Value:
    """Find a member of Flask-SQLAlchemy's `db`, which also offers all of SQLAlchemy's names."""
    if name == "session":
        return _SESSION
    if name == "Model":
        return Foreign("flask_sqlalchemy.model.Model")
    if name in _OF_EXTENSION:
        return Foreign(f"{_SESSION.name}.{name}")
    return Foreign(f"sqlalchemy.{name}")


def _of_session(session: Value, name: str) -> Value:
    if name in _RUNNING:
        return Foreign(f"{_SESSION.name}.{name}")
    if name in ("__enter__", "begin"):
        return FunctionType((), session)
    return OPAQUE


def _of_query(query: Value, row: Value, name: str) -> Value:
    """Find a member of a query, a statement or a result."""
    held = upper_bound(query)
    if name in _CHAINED:
        return FunctionType((), query)
    if name in _JOINS and isinstance(held, External | Instance):
        return FunctionType((), with_args(held, (row, OPAQUE)))
    if name in _SCALAR or name in ("scalars", "paginate"):
        return FunctionType((), _run(name, row))
    is_of_tuples = isinstance(held, External) and held.argument(1) == External("tuple")
    if is_of_tuples and _first(row) == row:
        row = External("tuple", (row,))
    if name in _ONE:
        return FunctionType((), row)
    if name in ("all", "fetchall", "fetchmany", "__iter__"):
        return FunctionType((), External("list", (row,)))
    return OPAQUE


def _of_related(resolver: Resolver, model: Value, name: str) -> Value:
    if name == "__getitem__":
        return FunctionType((), model)
    found = resolver.member(model, name)
    if isinstance(found, Foreign | Missing):
        return OPAQUE
    return None if name in _OF_COLLECTIONS else found
