"""Stores a memory in the name of whoever asks."""

from ix_hooks import hosts
from ix_hooks.api.answers import Answer
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import find_project
from ix_hooks.core.repository import record_repository
from ix_hooks.core.session import Session
from ix_hooks.core.text import printable, shell_line, shorten
from ix_hooks.events.event import MAIN_AGENT
from ix_hooks.memory import memories
from ix_hooks.memory.item import PREFERENCE, USER, Item
from ix_hooks.memory.scopes import Access

# Unlike `store`, `remember` is for a sentence or two.
MAX_FACT = 2000
_QUOTED = 120


def author_of(access: Access) -> str:
    if access.agent:
        return f"agent:{access.agent}"
    return "agent" if hosts.is_agents_shell() else USER


def store(access: Access, item: Item, scope: str | None, supersedes: str = "") -> Answer:
    item.scope = access.writable(scope)
    item.author = author_of(access)
    return _store(item, supersedes, [*access.scopes, item.scope])


def remember(workspace: Workspace, item: Item, supersedes: str) -> Answer:
    """Store a short fact for the project, and touch no other scope. One with a session is a model's."""
    # A session keeps the project that it started in, wherever the model has gone since.
    project = find_project(Session(item.session).project_root() or "") or workspace.access().project
    if project is None:
        raise IxError("this directory is not in a project", "Use `ix-hooks memory store` for a global memory")
    record_repository(project)
    item.scope = Access(project, project.root, MAIN_AGENT if item.session else "").writable("project")
    item.author = "agent" if item.session or hosts.is_agents_shell() else USER
    if len(item.text) > MAX_FACT:
        raise IxError(f"the text is longer than {MAX_FACT:,} characters", "Keep to one fact")
    return _store(item, supersedes, [item.scope])


def _reads_as_rule(text: str) -> bool:
    """Accept any order too. `rules_in` doubts some, since in a prompt they may hold for one task alone."""
    from ix_hooks.memory.rules.noticing import rules_in  # its patterns are slow to compile

    return bool(rules_in(text)) or text.lower().startswith(("don't ", "do not ", "never ", "always "))


def _store(item: Item, supersedes: str, scopes: list[str]) -> Answer:
    if item.paths and item.category == "other" and _reads_as_rule(item.text):
        item.category = PREFERENCE
    item, merged = memories.store(item, supersedes, scopes)
    sentence = f"{'Merged into' if merged else 'Stored'} {item.id} in {item.scope}"
    conflicts = memories.conflicting(item, scopes)
    remarks = []
    for other in conflicts:
        command = shell_line("ix-hooks", "memory", "update", other.id, "--close")
        quoted = shorten(printable(" ".join(other.text.split())), _QUOTED)
        remarks += [f"It may replace {other.id}: {quoted}", f"If it does, run: {command}"]
    stored = {"id": item.id, "scope": item.scope, "merged": merged}
    stored["conflicts"] = [other.id for other in conflicts]
    return Answer(stored, sentence=sentence, remarks=remarks)
