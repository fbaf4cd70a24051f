"""Lists, searches, merges, imports and exports the lessons of a repository."""

import os
from collections.abc import Callable
from pathlib import Path

import orjson

from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.scope_summary import limit_option, scope_row
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.repository import SUCCESSOR, names_at
from ix_hooks.core.text import in_folder, shell_line
from ix_hooks.hosts.openclaw.install import state_directory
from ix_hooks.lessons import keeping, match
from ix_hooks.lessons.agentxp import locations
from ix_hooks.lessons.distil import distil
from ix_hooks.lessons.inventory import inventory
from ix_hooks.lessons.lesson import EVERYWHERE, Lesson
from ix_hooks.lessons.relay import records
from ix_hooks.lessons.transfer import Batch, import_lessons, row_of
from ix_hooks.memory.scopes import project_scope

_LIST_COMMAND = ("ix-hooks", "lessons", "list")


def listed(repository: str, limit: int) -> Answer:
    """List lessons, newest first. Where there are none, say where there are some."""
    lessons = keeping.listed(repository, limit + 1)
    found = _found(lessons[:limit], truncated=len(lessons) > limit)
    found["elsewhere"] = [] if lessons else _elsewhere(repository)
    return found


def search(repository: str, query: str, limit: int) -> Answer:
    found = _found(match.search(repository, query, limit), truncated=False)
    found.aside["total"] = _lesson_count(repository)
    return found


def _found(lessons: list[Lesson], truncated: bool) -> Answer:
    """Give the lessons as rows. One that is `published` or `queued` says so in `sharing`."""
    rows, sharing = [row_of(lesson) for lesson in lessons], records.sharing()
    for row in rows:
        if row["id"] in sharing:
            row["sharing"] = sharing[row["id"]]
    return Answer({"results": rows, "truncated": truncated}, lessons=lessons, sharing=sharing)


def _lesson_count(repository: str) -> int:
    counts = inventory()
    return counts[repository] + counts[EVERYWHERE]


def _elsewhere(here: str) -> list[Row]:
    return [
        scope_row(project_scope(other), {"lesson": number}, False, _commands_to_see(other, here))
        for other, number in sorted(inventory().items())
        if other not in (here, EVERYWHERE)
    ]


def _commands_to_see(other: str, here: str) -> list[str]:
    """Give the way to another repository's lessons. One that has moved can be seen only after `relink`."""
    relink = shell_line("ix-hooks", "relink", other)
    if other in names_at(here.partition(SUCCESSOR)[0]):  # it stood at this same path
        return [relink]
    if os.path.isdir(other):
        return [in_folder(other, shell_line(*_LIST_COMMAND))]
    # Another project's lessons must not come here on a guess, so only a like name is offered.
    if os.path.basename(other) == os.path.basename(here):
        return [relink]
    return []


def merge(repository: str, dry_run: bool = False) -> Answer:
    """Merge lessons that say the same. Each of the `pairs` is one that went and the one that stays."""
    pairs = distil(repository, dry_run)
    rows = [{"id": lesson.id, "into": kept.id} for lesson, kept in pairs]
    return Answer({"merged": len(rows), "results": rows, "dryRun": dry_run}, pairs=pairs)


def _agentxp_files(folder: Path | None, workspaces: list[str]) -> list[str]:
    """Find AgentXP's files in a folder, or else in its default places and these workspaces."""
    if folder:
        folders = [folder]
    else:
        workspaces = [*workspaces, os.environ.get("OPENCLAW_WORKSPACE", "")]
        folders = locations.default_folders(state_directory(), filter(None, workspaces))
    found = locations.files_in(folders)
    if not found:
        raise IxError(
            f"AgentXP has no {locations.NAMES} in {', '.join(map(str, folders))}",
            "Give its file, or the workspace in which its skill is installed",
        )
    return list(map(str, found))


def import_files(
    workspace: Workspace, file: str | None, read: Callable[[str], tuple[bytes, str]], of_agentxp: bool
) -> Answer:
    """Import all or nothing from a file, or from AgentXP's files. `read` gives one's content and name."""
    access = workspace.access()
    given = Path(file).expanduser() if file else None
    is_search = given is None or (file != "-" and given.is_dir())
    paths = _agentxp_files(given, [workspace.directory, access.directory]) if is_search else [str(given)]
    batch = Batch(access.repository, of_agentxp)
    for path in paths:
        batch.read(*read(path))
    if not (batch.lessons or batch.left_out.total()):
        notify("there was no lesson to read")
    counts = import_lessons(batch.lessons, restores_forgotten=not of_agentxp)
    scopes = []
    if counts["imported"]:
        # They may be older than the others, so the list must show all.
        command = shell_line(*_LIST_COMMAND, *limit_option(_lesson_count(access.repository)))
        scopes.append(scope_row(access.own, {"lesson": counts["imported"]}, True, [command]))
        if not access.project:
            notify("this folder is in no repository, so the lessons apply only in it")
    totals = {"imported": counts["imported"], "skipped": counts["skipped"] + batch.left_out.total()}
    done = {**totals, "leftOut": batch.left_out, "files": paths, "scopes": scopes}
    return Answer(done, known=counts["skipped"], is_search=is_search)


def export(repository: str) -> bytes:
    """Give the lessons as a JSON list, oldest first."""
    rows = [row_of(lesson) for lesson in reversed(keeping.listed(repository))]
    return orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
