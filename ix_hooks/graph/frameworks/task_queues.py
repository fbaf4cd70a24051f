"""The tasks of Celery, Huey, Dramatiq and RQ: to queue one, directly or by its name, is to call it.

Schedules count too. A task that is a class, or is held in a local variable, is not resolved.

Tried on bookwyrm-social/bookwyrm and flaskbb/flaskbb.
"""

import re

from ix_hooks.graph.facts import CALL, EVIDENCE, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Framework
from ix_hooks.graph.frameworks.kit.calls import call_at
from ix_hooks.graph.frameworks.kit.python import imports, is_global, string_in
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, Function, Value

_MODULES = rb"(?:celery|huey|dramatiq|rq|django_rq)\b"
_QUEUES = re.compile(
    rb"\w\.(delay|delay_on_commit|apply_async|apply|si?|signature|subtask|schedule|call_local|send"
    rb"|send_with_options)\("
)
# In a call that sends a task, and in the entry of a schedule.
_BY_NAME = re.compile(
    rb"""(?:\b(?:send_task|signature)\(\s*(?:name=)?|["']task["']: *|\btask=)["']([\w.:-]+)["']"""
)
_TASK_NAMED = "task "  # a topic of evidence: the key of the function that is given this name


class TaskQueues(Framework):
    watched_calls = frozenset(("task", "shared_task", "periodic_task"))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        written = call_at(call.node)
        if written and call.node.parent.type == "decorator" and "name" in written.keywords:
            facts.testify(_TASK_NAMED + string_in(written.keywords["name"]), call.owner)
        return None

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        for call in reading.calls(_QUEUES):
            if is_global(task := reading.expr(call.receiver)):
                name = call.name_node
                facts.refer(text(name), CALL, (self.name, "queued", task), line(name), reading.owner(name))
        for content in reading.find(_BY_NAME):
            if content.type == "string_content":
                task = (self.name, "named", text(content))
                facts.refer(
                    text(content).rpartition(".")[2], CALL, task, line(content), reading.owner(content)
                )

    def op_queued(self, resolver: Resolver, path: str, task: Expr) -> Value:
        """Find a task. A function has such methods only from a decorator, which may be the project's own."""
        found = resolver.evaluate(path, task)
        if isinstance(found, Function) and resolver.flags(found):
            return found
        return OPAQUE

    def op_named(self, resolver: Resolver, path: str, name: str) -> Value:
        topic = EVIDENCE + _TASK_NAMED + name
        files = resolver.lookups.providers(topic)
        named = [Function(file, key) for file in files for (key,) in resolver.listed(file, topic)]
        if named:
            return named[0] if len(named) == 1 else None
        found = resolver.denote(path, ("dotted", name))
        return found if isinstance(found, Function) else None
