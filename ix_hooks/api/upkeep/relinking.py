"""Brings what was kept for a repository's old path to the place that it has moved to."""

import os

from ix_hooks.core import activity
from ix_hooks.core.errors import IxError
from ix_hooks.core.repository import SUCCESSOR, former_name, names_at
from ix_hooks.lessons import keeping
from ix_hooks.memory import memories
from ix_hooks.memory.scopes import OF_AGENT, Access, is_of_a_directory, project_scope


def relink(access: Access, old: str) -> tuple[str, int, int]:
    """Move from a real path, or from the one likely path. Return it, and how many items and lessons moved."""
    scopes = [scope.partition(OF_AGENT) for scope in memories.all_scopes() if is_of_a_directory(scope)]
    known = {scope.removeprefix("project:") for scope, _, _ in scopes}
    known.update(filter(os.path.isabs, [*keeping.repositories(), *activity.repositories()]))
    path = _old_path(access, old, known)
    endings = [mark + agent for scope, mark, agent in scopes if scope == project_scope(path)]
    items = sum(memories.move_scope(project_scope(path) + end, access.own + end) for end in endings)
    activity.move(path, access.repository)
    return path, items, keeping.move(path, access.repository)


def _old_path(access: Access, path: str, known: set[str]) -> str:
    # A repository has gone if its folder has, or if another has taken its place here.
    replaced = names_at(access.place().repository())
    others = sorted(known - {access.repository})
    gone = [one for one in others if one in replaced or not os.path.exists(one.partition(SUCCESSOR)[0])]
    remedy = f"Give one of: {', '.join(gone)}" if gone else "No project with data has gone"
    if not path:
        # Another project's text must not come here on a guess, so only a like name goes without saying.
        name = os.path.basename(access.own)
        alike = [one for one in gone if os.path.basename(one) == name and one not in replaced]
        if len(alike) != 1:
            raise IxError("cannot tell the old path", remedy)
        path = alike[0]
    if access.project and SUCCESSOR not in path and path != access.project.repository():
        path = former_name(access.project, path)
    if path not in known or project_scope(path) == access.own:
        raise IxError(f"nothing to move from {path}", remedy)
    return path
