"""Jobs, mailers and `Current`, whose instance methods are called through their classes.

So `perform_later` leads to `perform`, in Active Job and likewise in Sidekiq. A job that a schedule names is
not resolved.
"""

import re
from typing import cast

from ix_hooks.graph.facts import EVIDENCE, Facts
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.frameworks.kit.ruby import RubyReading
from ix_hooks.graph.languages.ruby.evidence import RUBY, Call
from ix_hooks.graph.languages.ruby.kinship import class_of
from ix_hooks.graph.languages.ruby.rules import RubyRules
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Function,
    FunctionType,
    Instance,
    TypeOf,
    Value,
    options,
)

_JOB = re.compile(rb"(?:<|\binclude) *(?:::)?(ActiveJob::Base|ApplicationJob|Sidekiq::(?:Job|Worker))\b")
_MAILER = re.compile(rb"< *(?:::)?(ActionMailer::Base|ApplicationMailer|Devise::Mailer)\b")
_CURRENT = re.compile(rb"< *(?:::)?(ActiveSupport::CurrentAttributes)\b")
_IS_JOB, _IS_MAILER, _IS_CURRENT = "is job", "is mailer", "is current"
_MARKS = {_IS_JOB: _JOB, _IS_MAILER: _MAILER, _IS_CURRENT: _CURRENT}
# These take the arguments of `perform`, and these a time or a list of them.
_PERFORMS = ("perform_async", "perform_inline", "perform_later", "perform_now")
_SCHEDULES = words("perform_at perform_bulk perform_in")


class RailsJobs(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return any(pattern.search(source) for pattern in _MARKS.values())

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = RubyReading(path, facts)
        for mark, pattern in _MARKS.items():
            for base in reading.find(pattern):
                if cls := reading.class_around(base):
                    reading.add_member(cls, mark, ("class", cls.key))
        for name in _PERFORMS:
            for call in (facts.names.get(f"{EVIDENCE}{RUBY}call {name}") or ())[1:]:
                facts.testify(f"{RUBY}call perform", *Call(*call)._replace(name="perform"))

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        return self._member(cast(RubyRules, resolver), receiver, name) or OPAQUE

    def _member(self, rules: RubyRules, owner: Value, name: str) -> Value:
        cls = class_of(owner)
        if cls is None or not isinstance(owner, TypeOf):
            return None
        kind = rules.lookups.remember(("job or mailer", cls.path, cls.key), "", _kind, rules, cls)
        if (kind, name) in ((_IS_JOB, "set"), (_IS_MAILER, "with")):
            return FunctionType((), owner)
        if kind == _IS_JOB and (name in (*_PERFORMS, "perform") or name in _SCHEDULES):
            return _method(rules, owner.instance, "perform")
        if kind in (_IS_MAILER, _IS_CURRENT):
            return _method(rules, owner.instance, name)
        return None


def _kind(rules: RubyRules, cls: Instance) -> str:
    family = [kin for kin in rules.lineage(cls) if isinstance(kin, Instance)]
    return next((mark for kin in family for mark in _MARKS if rules.own_members(kin, mark)), "")


def _method(rules: RubyRules, instance: Value, name: str) -> Value:
    found = rules.find(instance, name)
    return found if any(isinstance(option, Function) for option in options(found)) else None
