"""Active Record: what finders, queries, scopes and associations give.

An association or a scope is a field of its model, so that its uses are edges. A query gives
`supplied.records_of(model)`, which has the model's scopes and class methods too.

`class_name`, `through` and `source` are read. A block's records, factories, fixtures, `Current.user` and a
gem's `current_user` give likely edges.

Not resolved: columns, polymorphic associations, and an association's own methods.
"""

import re
from typing import cast

from ix_hooks.graph.facts import EVIDENCE, VALUE, Definition, Expr, Facts, Signature
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.calls import Call, words
from ix_hooks.graph.frameworks.kit.inflection import camelized, singular
from ix_hooks.graph.frameworks.kit.ruby import RubyReading, items, options_of, pairs, word
from ix_hooks.graph.frameworks.routing.base import handled_inline
from ix_hooks.graph.languages.ruby.evidence import RUBY
from ix_hooks.graph.languages.ruby.kinship import as_object, class_of
from ix_hooks.graph.languages.ruby.rules import STATIC, RubyRules
from ix_hooks.graph.languages.ruby.supplied import (
    POLYMORPHIC,
    SYMBOL,
    TEMPLATE,
    record_in,
    records_of,
    tag_of,
)
from ix_hooks.graph.languages.syntax import line, span, text
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    TypeOf,
    Value,
    options,
)

_MODEL = re.compile(rb"(?m)^[ \t]*class +[\w:]+ *< *(?:::)?(ActiveRecord::Base|ApplicationRecord)\b")
_DECLARATION = re.compile(rb"\b(belongs_to|has_one|has_many|has_and_belongs_to_many|scope)[ (]+[:\"']")
_ENUM = re.compile(rb"(?m)^[ \t]*(enum)\b")
_FACTORY = re.compile(rb"\b(factory)[ (]+:")
# A member of a class that inherits directly from the library.
_IS_MODEL = "is model"
# This and a factory's name is the topic under which its class, or else its parent, is named.
_FACTORY_OF = "factory "
_FINDERS = words("""
    build create create! create_or_find_by create_or_find_by! find find_by find_by! find_or_create_by
    find_or_create_by! find_or_initialize_by find_signed find_signed! find_sole_by first first!
    first_or_create first_or_create! first_or_initialize last last! second second! sole take take! third""")
_QUERIES = words("""
    all and annotate create_with distinct eager_load except excluding extending find_each friendly from group
    having in_order_of includes invert_where joins left_joins left_outer_joins limit load load_async lock
    merge none not offset only or order page paginate per preload readonly references regroup reload reorder
    reselect reverse_order rewhere select strict_loading unscope unscoped where with without""")
_OF_WHERE = words("associated missing")
_BATCHES = words("find_in_batches in_batches")
_OF_RECORD = words("lock! reload")
# Every record has these, so a call of one is no sign of a subclass that overrides it.
_OF_EVERY_RECORD = words("""
    as_json assign_attributes attributes cache_key delete destroy destroy! errors id persisted? save save!
    to_param touch update update! valid?""")
_FACTORY_CALLS = words("build build_stubbed create")


class ActiveRecord(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_MODEL.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = RubyReading(path, facts)
        for base in reading.find(_MODEL):
            if cls := reading.class_around(base):
                reading.add_member(cls, _IS_MODEL, ("class", cls.key))
        for call in list(reading.calls(_DECLARATION)):
            cls = reading.class_declaring(call)
            if cls and not call.receiver and word(call.argument(0)):
                self._declare(reading, cls, call)
        for call in reading.calls(_ENUM):
            if cls := reading.class_declaring(call):
                for scope in _scopes_of_enum(call):
                    reading.add_member(cls, STATIC + scope, (self.name, "enum_scope", cls.key))
                    facts.testify(f"{RUBY}def {scope}", reading.full_name(cls), True)
        for call in reading.calls(_FACTORY):
            given = {key: word(node) or text(node) for key, node in options_of(call).items()}
            topic = _FACTORY_OF + word(call.argument(0))
            facts.testify(RUBY + topic, given.get("class", ""), given.get("parent", ""))

    def _declare(self, reading: RubyReading, cls: Definition, call: Call) -> None:
        facts, name, full = reading.facts, word(call.args[0]), reading.full_name(cls)
        is_scope = call.name == "scope"
        if is_scope and len(call.args) < 2:
            return
        key = facts.define(cls.key, name, "field", line(call.args[0]), span(call.node))
        handled_inline(facts, key, span(call.node), cls.key)
        this: Expr = ("this", ("class", cls.key))
        if is_scope:
            names = [STATIC + name]
            facts.names[f"{key}()"] = (self.name, "records", this)
        else:
            names = [name, f"{name}="]
            record = self._associated(reading, cls, call, key)
            facts.names[f"{key} holds"] = record
            facts.names[f"{key}()"] = (self.name, "records", record)
            if call.name in ("belongs_to", "has_one"):
                names += [f"build_{name}", f"create_{name}", f"create_{name}!"]
                facts.names[f"{key}()"] = record
        for member in names:
            if f"={full}.{member}" not in facts.names:  # a method of the class overrides it
                reading.add_member(cls, member, (self.name, "declared", key))
                facts.testify(f"{RUBY}def {member.removeprefix(STATIC)}", full, is_scope)

    def _associated(self, reading: RubyReading, cls: Definition, call: Call, key: str) -> Expr:
        """Make a record of an association's class, and refer to that class or to the way there."""
        name, given = word(call.args[0]), options_of(call)
        one = name if call.name in ("belongs_to", "has_one") else singular(name)
        if text(given.get("polymorphic")) == "true":
            reading.facts.signatures[key] = Signature(flags=(POLYMORPHIC,))
            return None
        named = given.get("class_name") or given.get("source_type")
        if through := given.get("through"):
            way = (self.name, "association", cls.key, word(through))
            reading.facts.refer(word(through), VALUE, way, line(through), key)
            if not named:
                sources = (word(given["source"]),) if "source" in given else (one, name)
                return (self.name, "through", way, *sources)
        written = camelized(one)
        if named:
            written = word(named) or re.sub(r"\.(?:name|to_s)$", "", text(named))
        model = (self.name, "model", reading.full_name(cls), written)
        shown = written.rpartition("::")[2] if named else name
        reading.facts.refer(shown, VALUE, model, line(named or call.args[0]), key)
        return (self.name, "record", model)

    def op_declared(self, rules: RubyRules, path: str, key: str) -> Value:
        return Function(path, key)

    def op_enum_scope(self, rules: RubyRules, path: str, key: str) -> Value:
        model = TypeOf(Instance(path, key))
        return FunctionType((), records_of(_record_of(model)) if _is_model(rules, model) else None)

    def op_record(self, rules: RubyRules, path: str, model: Expr) -> Value:
        return _record_of(rules.evaluate(path, model))

    def op_records(self, rules: RubyRules, path: str, record: Expr) -> Value:
        value = rules.evaluate(path, record)
        return records_of(value) if class_of(value) else None

    def op_model(self, rules: RubyRules, path: str, owner: str, written: str) -> Value:
        """Find a class as an association does: inside its owner, then in each module around that."""
        outer = [] if written.startswith("::") else owner.split(".")
        name = written.removeprefix("::").replace("::", ".")
        for depth in range(len(outer), -1, -1):
            found = rules.constant(path, ".".join([*filter(None, outer[:depth]), name]))
            if isinstance(found, TypeOf) and _is_model(rules, found):
                return found
        return None

    def op_association(self, rules: RubyRules, path: str, key: str, name: str) -> Value:
        return _association(rules, Instance(path, key), name)

    def op_through(self, rules: RubyRules, path: str, way: Expr, *sources: str) -> Value:
        middle = _held(rules, rules.denote(path, way))
        found = (_association(rules, middle, name) for name in sources)
        return _held(rules, next(filter(None, found), None))

    def by_name(self, resolver: Resolver, name: str, member: str) -> Value:
        """Take a name for a record of the model that it is named after, or for several."""
        rules = cast(RubyRules, resolver.peers.resolver("ruby"))
        return rules.lookups.remember(("record named", name), None, self._named, rules, name)

    def _named(self, rules: RubyRules, name: str) -> Value:
        if model := self.op_model(rules, "", "", camelized(name)):
            return _record_of(model)
        model = self.op_model(rules, "", "", camelized(singular(name)))
        return model and records_of(_record_of(model))

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        return self._member(cast(RubyRules, resolver), receiver, name) or OPAQUE

    def _member(self, rules: RubyRules, owner: Value, name: str) -> Value:
        if record := record_in(owner):
            return _of_relation(rules, record, name) or _query(record, name)
        if isinstance(owner, TypeOf) and (query := _query(_record_of(owner), name)):
            return query if _is_model(rules, owner) else None
        if name in _OF_RECORD and _is_model(rules, owner):
            return FunctionType((), owner)
        if name in _OF_EVERY_RECORD and _is_model(rules, owner):
            return Foreign(name)
        if isinstance(rules, Inferrer) and (value := self._by_convention(rules, owner, name)):
            return FunctionType((), value)
        return None

    def _by_convention(self, rules: RubyRules, owner: Value, name: str) -> Value:
        """Say what a factory, a fixture, `Current.user` or a dependency's `current_user` gives."""
        if symbol := tag_of(SYMBOL, owner):
            if name.removesuffix("_list") not in _FACTORY_CALLS:
                return record_in(self.by_name(rules, name, ""))
            record = self._made(rules, symbol)
            return records_of(record) if record and name.endswith("_list") else record
        cls = class_of(owner)
        if cls and cls.key == "Current":
            return self.by_name(rules, name, "")
        if name.startswith("current_") and (tag_of(TEMPLATE, owner) or (cls and "Controller" in cls.key)):
            return self.by_name(rules, name.removeprefix("current_"), "")
        return None

    def _made(self, rules: RubyRules, factory: str, depth: int = 4) -> Value:
        assert isinstance(rules, Inferrer)
        for path, (written, parent) in rules.evidence(_FACTORY_OF + factory):
            if parent and not written and depth:
                return self._made(rules, parent, depth - 1)
            return _record_of(self.op_model(rules, path, "", camelized(written or factory)))
        return None


def _scopes_of_enum(call: Call) -> list[str]:
    """Name the scopes that an enum makes of its values, unless an option renames them."""
    given = options_of(call)
    if any(key.endswith(("prefix", "suffix", "scopes")) for key in given):
        return []
    values = call.argument(1) if call.args else next(iter(given.values()), None)
    if values is None:
        return []
    return list(pairs(values)) or [name for name in map(word, items(values)) if name]


def _is_model(rules: RubyRules, value: Value) -> bool:
    cls = class_of(value)
    if cls is None:
        return False
    return rules.lookups.remember(("is model", cls.path, cls.key), False, _has_model_base, rules, cls)


def _has_model_base(rules: RubyRules, cls: Instance) -> bool:
    return any(rules.own_members(kin, _IS_MODEL) for kin in rules.lineage(cls) if isinstance(kin, Instance))


def _record_of(model: Value) -> Value:
    """Make a record of a model. It may be of a subclass, since those share the table."""
    if isinstance(model, TypeOf) and isinstance(model.instance, Instance):
        return as_object(model.instance, is_static=False)
    return model.instance if isinstance(model, TypeOf) else None


def _query(record: Value, name: str) -> Value:
    """Describe a method that a model and its relations have. Its parameter is what it gives to a block."""
    records = records_of(record)
    if name in _FINDERS or (name.startswith("find_by_") and name != "find_by_sql"):
        return FunctionType((record,), record)
    if name in _QUERIES or name == "find_by_sql":
        return FunctionType((record,), records)
    if name in _BATCHES:
        return FunctionType((records,), None)
    return None


def _of_relation(rules: RubyRules, record: Value, name: str) -> Value:
    """Find a scope or a class method, which a relation hands on to its model."""
    if name in _OF_WHERE:
        return FunctionType((), records_of(record))
    if name == "new" or not rules.lookups.is_provided(f"{EVIDENCE}{RUBY}def {name}"):
        return None
    found = rules.find(TypeOf(record), name)
    methods = [option for option in options(found) if isinstance(option, Function | FunctionType)]
    return found if methods else None


def _association(rules: RubyRules, owner: Value, name: str) -> Value:
    for found in options(rules.find(owner, name)) if owner else ():
        if isinstance(found, Function) and rules.lookups.has(found.path, f"{found.key} holds"):
            return Function(found.path, found.key)
    return None


def _held(rules: RubyRules, association: Value) -> Value:
    if not isinstance(association, Function):
        return None
    record = rules.op_name(association.path, f"{association.key} holds")
    return None if record == NULL else record
