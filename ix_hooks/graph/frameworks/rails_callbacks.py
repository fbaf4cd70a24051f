"""The methods that a Rails class names by a symbol, and those that its concerns and `delegate` give it.

That covers filters, callbacks, validations and validators, `if:`, `unless:`, `only:` and `rescue_from`. The
actions of a class are the callers of its own filters.

Not resolved: `set_callback`, callback objects, and other gems' macros.
"""

import re
from typing import cast

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, EVIDENCE, VALUE, Definition, Expr, Facts
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit import rails
from ix_hooks.graph.frameworks.kit.calls import Call, words
from ix_hooks.graph.frameworks.kit.inflection import camelized
from ix_hooks.graph.frameworks.kit.ruby import SYMBOLS, RubyReading, items, options_of, pairs, word
from ix_hooks.graph.languages.ruby.evidence import RUBY
from ix_hooks.graph.languages.ruby.kinship import CLASS_METHODS, class_of
from ix_hooks.graph.languages.ruby.rules import STATIC, RubyRules
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    SELF,
    External,
    Function,
    Instance,
    TypeOf,
    Value,
    either,
    likely,
    options,
)

_USE = re.compile(rb"\bActive(?:Record::Base|Job::Base|Model::[A-Z]|Support::Concern)")
_EVENTS = """action commit create deliver destroy discard enqueue filter find initialize perform rollback save
    subscribe touch unsubscribe update validation"""
_CALLBACK = re.compile(
    rf"(?:prepend_|append_)?(?:before|after|around)_(?:{'|'.join(_EVENTS.split())})(?:_commit)?|validate"
)
_DECLARATION = re.compile(
    rb"(?m)^[ \t]*(?:\w+\.)?((?:skip_|prepend_|append_)?(?:before|after|around)_\w+|validate\w*|helper_method"
    rb"|rescue_from|layout|rate_limit|protect_from_forgery|with_options|has_many|has_and_belongs_to_many)\b"
)
_DELEGATE = re.compile(rb"(?m)^[ \t]*(?:private +)?(delegate|delegate_missing_to)\b")
_CONCERN = re.compile(rb"\bextend[ (]+(?:::)?(ActiveSupport::Concern)\b")
_CONDITIONS = words("after_add after_remove before_add before_remove if unless")
_IS_CONCERN = "is concern"


class RailsCallbacks(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(rails.USE_OF_RAILS.search(source) or _USE.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = RubyReading(path, facts)
        for concern in reading.find(_CONCERN):
            if cls := reading.class_around(concern):
                reading.add_member(cls, _IS_CONCERN, ("class", cls.key))
        for pattern, read in ((_DECLARATION, self._declaration), (_DELEGATE, self._delegation)):
            for call in reading.calls(pattern):
                if cls := reading.class_declaring(call):
                    read(reading, cls, call)

    def _declaration(self, reading: RubyReading, cls: Definition, call: Call) -> None:
        def refer(node: Node | None, relation: str, owners: list[str]) -> None:
            for symbol in items(node):
                if symbol.type in SYMBOLS and word(symbol):
                    method = (self.name, "method", ("this", ("class", cls.key)), word(symbol))
                    for owner in owners:
                        reading.facts.refer(word(symbol), relation, method, line(symbol), owner)

        given = options_of(call)
        for argument in call.args:
            if _CALLBACK.fullmatch(call.name):
                refer(argument, CALL, _filtered(reading, cls, call) or [cls.key])
            elif call.name.startswith(("skip_", "validates", "helper_method", "layout")):
                refer(argument, VALUE, [cls.key])
        for key, value in given.items():
            if key in _CONDITIONS or (key in ("with", "by") and call.name in ("rescue_from", "rate_limit")):
                refer(value, CALL, [cls.key])
            elif key in ("only", "except"):
                refer(value, VALUE, [cls.key])
            elif call.name == "validates":
                validator = (self.name, "validator", reading.full_name(cls), f"{camelized(key)}Validator")
                reading.facts.refer(key, CALL, validator, line(value), cls.key)
                for condition in _CONDITIONS & pairs(value).keys():
                    refer(pairs(value)[condition], CALL, [cls.key])

    def _delegation(self, reading: RubyReading, cls: Definition, call: Call) -> None:
        facts, given, full = reading.facts, options_of(call), reading.full_name(cls)
        to = given.get("to") if call.name == "delegate" else call.argument(0)
        if to is None:
            return
        is_static = _is_in_singleton(call.node)
        this: Expr = ("this", ("class", cls.key))
        if is_static:
            this = ("type_of", this)
        holder = _holder(reading, this, to)
        if re.fullmatch(r"[a-z_]\w*", word(to)):
            facts.refer(word(to), CALL, (self.name, "method", this, word(to)), line(to), cls.key)
        prefix = word(to) if text(given.get("prefix")) == "true" else word(given.get("prefix"))
        for symbol in call.args if call.name == "delegate" else ():
            if name := word(symbol):
                facts.refer(name, CALL, (self.name, "method", holder, name), line(symbol), cls.key)
                own = (STATIC if is_static else "") + (f"{prefix}_{name}" if prefix else name)
                if len(facts.names.get(f"={full}.{own}") or ()) <= 2:  # which no `def` redefines
                    facts.names.pop(f"={full}.{own}", None)
                    reading.add_member(cls, own, (self.name, "delegated", holder, name))

    def op_method(self, rules: RubyRules, path: str, receiver: Expr, name: str) -> Value:
        """Find a method. One that only a subclass or a concern's host has is likely."""
        if found := rails.proven_or_likely(rules.member(rules.evaluate(path, receiver), name)):
            return found
        inferrer = rules.peers.inferrer("ruby")
        inferred = options(inferrer.member(inferrer.evaluate(path, receiver), name))
        methods = [option for option in inferred if isinstance(option, Function)]
        return likely(either(methods)) if methods else None

    def op_delegated(self, rules: RubyRules, path: str, holder: Expr, name: str) -> Value:
        def find() -> Value:
            found = rules.member(rules.evaluate(path, holder), name)
            return found if isinstance(found, Function) else None

        return rules.lookups.remember(("delegated", path, holder, name), None, find)

    def op_validator(self, rules: RubyRules, path: str, owner: str, name: str) -> Value:
        validator = class_of(rules.constant(path, f"{owner}.{name}") or rules.constant(path, name))
        if validator is None:
            return NULL
        return rails.proven_or_likely(rules.find(validator, "validate_each")) or TypeOf(validator)

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        return self._member(cast(RubyRules, resolver), receiver, name) or OPAQUE

    def _member(self, rules: RubyRules, owner: Value, name: str) -> Value:
        """Find a class method that a concern gives to the classes that include it."""
        cls = class_of(owner)
        if (
            cls is None
            or not isinstance(owner, TypeOf)
            or not rules.lookups.is_provided(f"{EVIDENCE}{RUBY}def {name}")
        ):
            return None
        for kin in rules.lineage(cls):
            if isinstance(kin, Instance) and rules.own_members(kin, _IS_CONCERN):
                if found := rules.own_members(kin, STATIC + name):
                    return rules.bind(rules.choose(found), ((SELF, owner.instance),))
                module = class_of(rules.constant(kin.path, f"{rules.full_name(kin)}.{CLASS_METHODS}"))
                if module and (found := rules.own_members(module, name)):
                    return rules.bind(rules.choose(found), ((SELF, owner),))
        return None


def _filtered(reading: RubyReading, cls: Definition, call: Call) -> list[str]:
    """List the actions of a class that run a filter. They are its callers, so that their tests are its."""
    if not (call.name.endswith(("_action", "_filter")) and cls.name.endswith(("Controller", "Mailer"))):
        return []
    limits = {key: [word(item) for item in items(value)] for key, value in options_of(call).items()}
    filters = [word(argument) for argument in call.args]
    if cls.name.startswith(("Application", "Base")) or "" in limits.get("except", ()):
        return []
    return [
        action.key
        for action, _ in reading.public_methods(cls)
        if action.name in limits.get("only", [action.name])
        and action.name not in (*limits.get("except", ()), *filters)
    ]


def _holder(reading: RubyReading, this: Expr, to: Node) -> Expr:
    name = word(to)
    if not name:
        return reading.value(to)
    if name == "class":
        return ("type_of", this)
    if name.startswith("@"):
        return ("held", this, name)
    return ("call", ("member", this, name))


def _is_in_singleton(node: Node) -> bool:
    around = node.parent and node.parent.parent
    if around and around.type == "do_block" and around.parent:
        return text(around.parent.child_by_field_name("method")) == "class_methods"
    return around is not None and around.type == "singleton_class"
