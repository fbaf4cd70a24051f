"""Runs a query with Ix, and passes its output on."""

from collections.abc import Callable

from ix_hooks.api.answers import Miss, Output, Query
from ix_hooks.api.backends.ix_targets import Question, definition, from_root, resolve, stop_at_error
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import settings
from ix_hooks.core.ix import replies, workspaces
from ix_hooks.core.ix.client import FAILED, MAP_SECONDS, UNREACHABLE, Ix, Unavailable, line
from ix_hooks.core.ix.health import backend_health
from ix_hooks.core.ix.targets import Flags, words_of
from ix_hooks.core.log import Log
from ix_hooks.core.platform.paths import forward_slashes, is_absolute, path_below, real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.text import printable_source, unix_lines


def answer(
    workspace: Workspace, query: Query, takes_target: bool, read_issue: Callable[[str], str]
) -> Output:
    name, operand, given, style = query
    flags: Flags = {flag: _argument(value) for flag, value in given.items()}
    log = Log("ix-hooks", settings.DEBUG_LOG.value(), explain=False)
    if name == "map":  # asked for by hand, so it may register a workspace
        ix = Ix(workspace.project_at(operand), log)
        return _shown(ix.run(line(words_of(name, flags), style, ix.project.root), MAP_SECONDS), style)
    ix, directory = Ix(_project(workspace), log).require_workspace(), workspace.directory
    feed = b""
    if name == "context":
        feed = read_issue(flags["--from-issue"] or "-").encode(errors="replace")
        flags["--from-issue"] = "-"
    part = flags.get("--path") or ""
    if is_absolute(part) or forward_slashes(part).startswith(("./", "../")):
        flags["--path"] = from_root(ix.project, directory, part)
    if end := flags.get("--to"):
        located = definition(ix, from_root(ix.project, directory, end), {})
        flags["--to"] = replies.resolved(located).get("id", end)
    if name == "text" and operand and operand.startswith("-"):
        operand = f"\\{operand}"  # Ix hands it to ripgrep with no `--`, so it would be taken for flags
    if takes_target and operand is not None:
        # Only the JSON shows whether Ix answered for this very target, so it is asked for first.
        question, reply = resolve(ix, Question(name, flags, from_root(ix.project, directory, operand)))
        if style == "json":
            return Output(reply, [])
        flags, operand = question.flags, question.target
    return _shown(_run(ix, name, flags, operand, style, feed), style)


def _argument(value: object) -> str | None:
    if isinstance(value, tuple):  # of a flag that may be repeated, and was not
        return str(value[0])
    return None if value is True else str(value)


def _run(ix: Ix, name: str, flags: Flags, operand: str | None, style: str, feed: bytes) -> str:
    words, seconds = words_of(name, flags), settings.QUERY_TIMEOUT.number()
    try:
        output = ix.run(line(words, style, operand), seconds, feed)
    except Unavailable as failure:
        if style != "json" and failure.code == UNREACHABLE:
            # Only the JSON tells a server that is down from an unknown region or project.
            stop_at_error(ix.ask(*words, target=operand, seconds=seconds, feed=feed))
        raise
    if name == "subsystems" and operand and not output.strip():
        raise Miss(f"Ix has no region {operand}", "`ix-hooks subsystems` lists them", code="unknown_target")
    if style == "json":
        value = replies.parsed(output)
        if value is None:
            raise Unavailable(FAILED, f"`ix {name}` printed no JSON", "Check that `ix status` works")
        stop_at_error(replies.table(value))
    return output


def _shown(output: str, style: str) -> Output:
    value = replies.parsed(output) if style == "json" else None
    if value is not None or not output.strip():
        return Output(value, [])
    # It may be source code, so tabs stay and nothing is redacted.
    rows = unix_lines(replies.uncoloured(output)).rstrip("\n").split("\n")
    return Output(None, [printable_source(row) for row in rows])


def status(workspace: Workspace) -> replies.Record:
    project = _project(workspace)
    health = backend_health(project)
    return {
        "backend": "ok" if health.ok or health.status else "unavailable",
        **(health.status or {}),
        "backendName": "ix",
        "backendSetting": settings.BACKEND.value(),
        "backendNote": ". ".join(filter(None, (health.summary, health.remedy))),
        "root": project.root,
        "hooksDisabled": project.is_disabled(),
        "graphCompleted": replies.is_mapped(health.status or {}),
    }


def _project(workspace: Workspace) -> Project:
    """Return the project or, outside git, the workspace of Ix's that holds the directory."""
    real = real_path(workspace.directory)
    if find_project(real) is None:
        around = [root for root in workspaces.all_roots() if root and path_below(root, real) is not None]
        if around:
            return Project(max(around, key=len))
    return workspace.project
