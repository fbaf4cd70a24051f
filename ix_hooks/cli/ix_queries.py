"""Sends a query command to Ix. Our own parser still reads the command line, so usage errors are alike."""

import copy
import os
import re
from typing import Any

import click
from click.core import ParameterSource

from ix_hooks.cli.output import print_json, print_record, print_table, warn
from ix_hooks.cli.workspace import current_directory, current_project, fail, project_at
from ix_hooks.core import settings
from ix_hooks.core.ix import replies, workspaces
from ix_hooks.core.ix.client import FAILED, MAP_SECONDS, Ix, Unavailable, line
from ix_hooks.core.ix.replies import Record
from ix_hooks.core.log import Log
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.text import printable, unix_lines

_CHOICE = "--kind --path --pick"
# The commands that take a target, and then the others, each with the flags that Ix 0.12 has for it.
_TARGETED = {
    **dict.fromkeys(("callers", "callees", "imports", "imported-by"), f"{_CHOICE} --limit"),
    **dict.fromkeys(("locate", "explain", "overview"), _CHOICE),
    "depends": f"{_CHOICE} --depth --cap",
    "impact": f"{_CHOICE} --depth --limit",
    "read": f"{_CHOICE} --all",
    "trace": f"{_CHOICE} --upstream --downstream --to --depth --cap",
}
FLAGS = {
    **_TARGETED,
    "context": "--from-issue --lean",
    "inventory": "--kind --path --limit",
    "map": "--silent",
    "rank": "--by --kind --top --path --exclude-path",
    "search": "--limit --kind --language --path",
    "smells": "--list",
    "stats": "",
    "subsystems": "--list --detailed --limit --level --explain",
    "text": "--limit --path --language",
}
MAX_CANDIDATES = 10


def through_ix(name: str, command: click.Command) -> click.Command:
    """The same command, answered by Ix unless it is given something that Ix lacks."""
    embedded = command.callback
    if name not in FLAGS or embedded is None:
        return command

    def answer(**values: Any) -> Any:
        style = values.get("style", "text")
        flags, operand, lacking = _read_command_line(name, click.get_current_context())
        if lacking:
            warn(f"Ix 0.12 has no `{name} {lacking}`, so the embedded graph answers")
            return embedded(**values)
        try:
            return _answer(name, flags, operand, style)
        except Unavailable as failure:
            raise fail(style, failure.code, str(failure)) from None

    routed = copy.copy(command)
    routed.callback = answer
    return routed


def _read_command_line(name: str, context: click.Context) -> tuple[dict[str, str | None], str | None, str]:
    """The flags to pass on, the operand, and the first thing given that Ix lacks."""
    flags: dict[str, str | None] = {}
    operand, known = None, FLAGS[name].split()
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        flag = max(parameter.opts, key=len)
        is_given = context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
        if isinstance(value, tuple):
            if len(value) > 1:
                return {}, None, f"with more than one {flag}"
            value = value[0] if value else None
        if isinstance(parameter, click.Argument):
            operand = value
        elif flag == "--format":
            if value not in ("text", "json", "llm"):
                return {}, None, f"--format {value}"
        elif is_given and flag not in known:
            return {}, None, flag
        elif is_given:
            flags[flag] = None if value is True else str(value)
    if name == "subsystems" and "--limit" in flags and not {"--list", "--detailed"} <= flags.keys():
        return {}, None, "--limit without --list --detailed"
    return flags, operand, "without --lean" if name == "context" and "--lean" not in flags else ""


def _words(name: str, flags: dict[str, str | None]) -> list[str]:
    return [name, *(word for pair in flags.items() for word in pair if word is not None)]


def _answer(name: str, flags: dict[str, str | None], operand: str | None, style: str) -> None:
    log = Log("ix-hooks", settings.DEBUG_LOG.value(), explain=False)
    if name == "map":  # asked for by hand, so it may register a workspace
        ix = Ix(project_at(operand), log)
        _show(ix.run(line(_words(name, flags), style, ix.project.root), MAP_SECONDS), style)
        return
    ix = Ix(ix_project(style), log).require_workspace()
    feed = b""
    if name == "context":
        from ix_hooks.cli.context import read_issue

        feed = read_issue(flags["--from-issue"] or "-", style).encode(errors="replace")
        flags["--from-issue"] = "-"
    if (part := flags.get("--path")) and part.startswith(("/", "./", "../")):
        flags["--path"] = _from_root(ix.project, part)
    words, seconds = _words(name, flags), settings.QUERY_TIMEOUT.number()
    if name in _TARGETED and operand is not None:
        # Only the JSON shows whether Ix answered for this very target, so it is asked for first.
        operand, reply = _resolve(ix, name, flags, _from_root(ix.project, operand), style)
        if style == "json":
            print_json(reply)
            return
    try:
        output = ix.run(line(words, style, operand), seconds, feed)
    except Unavailable:
        if style != "json" and name == "subsystems" and operand:  # an unknown region, not a broken server
            _stop_at_error(ix.ask(*words, target=operand, seconds=seconds), style)
        raise
    _stop_at_error(replies.table(replies.parsed(output)) if style == "json" else {}, style)
    if name == "subsystems" and operand and not output.strip():
        raise fail(style, "unknown_target", f"Ix has no region {operand}. `ix-hooks subsystems` lists them")
    if style == "json" and replies.parsed(output) is None:
        raise Unavailable(FAILED, f"`ix {name}` printed no JSON", "Check that `ix status` works")
    _show(output, style)


def ix_project(style: str, directory: str | None = None) -> Project:
    """Outside git, the workspace of Ix's that holds the directory."""
    real = os.path.realpath(directory or current_directory())
    if find_project(real) is None:
        roots = workspaces.roots(workspaces.usual_config()) + workspaces.roots(workspaces.moved_config())
        if around := [root for root in roots if root and f"{real}/".startswith(f"{root}/")]:
            return Project(max(around, key=len))
    return current_project(style, directory)


def _from_root(project: Project, target: str) -> str:
    """Ix runs at the root, and a path is typed from the current directory."""
    path = re.sub(r":\d+(-\d+)?$", "", target)
    is_path = os.path.isfile(path) or ("/" in path and os.path.exists(path))
    relative = project.relative(path, current_directory()) if is_path else None
    return target if relative is None else relative + target[len(path) :]


def _resolve(ix: Ix, name: str, flags: dict[str, str | None], target: str, style: str) -> tuple[str, Record]:
    """The target as Ix should be given it, and the command's reply. A miss ends the command."""
    seconds = settings.QUERY_TIMEOUT.number()
    # For `trace`, --kind is a kind of edge.
    choice = {f: v for f, v in flags.items() if f in _CHOICE.split() and (f, name) != ("--kind", "trace")}
    reply = ix.ask(*_words(name, flags), target=target, seconds=seconds)
    record = replies.miss(reply, target)
    if record and (member := _member(ix, choice, target)):
        reply = ix.ask(*_words(name, flags), target=member["id"], seconds=seconds)
        target, record = member["id"], replies.miss(reply, member["name"])
    if not reply:  # 0.9 says why only to `locate`
        located = replies.miss(ix.ask(*_words("locate", choice), target=target, seconds=seconds), target)
        if not located and (end := flags.get("--to")):
            located = replies.miss(ix.ask("locate", target=end, seconds=seconds), end)
        record = located or record
    if not record and (end := flags.get("--to")) and "to" in reply:
        record = replies.miss({"target": reply["to"]}, end)
    _stop_at_error(record or {}, style)
    return target, reply


def _member(ix: Ix, choice: dict[str, str | None], target: str) -> Record | None:
    """Ix has no `Class.method`, so each definition of the method is asked for its container."""
    *owners, name = target.split(".")
    if not owners or not all(part.isidentifier() for part in (*owners, name)):
        return None
    seconds = settings.QUERY_TIMEOUT.number()
    first = ix.ask(*_words("locate", choice), target=name, seconds=seconds)
    others = [row["id"] for row in replies.rows(first.get("candidates")) if replies.word(row.get("id"))]
    located = [first, *(ix.ask("locate", target=key, seconds=seconds) for key in others[:MAX_CANDIDATES])]
    members = [
        found
        for reply in located
        if replies.table(reply.get("container")).get("name") == owners[-1]
        and (found := replies.resolved(reply)).get("name") == name
        and replies.word(found.get("id"))
    ]
    return members[0] if len(members) == 1 else None


def _stop_at_error(record: Record, style: str) -> None:
    if not record.get("error"):
        return
    code, message = str(record["error"]), replies.plain(replies.word(record.get("message")))
    if replies.table(record.get("graph")).get("status") in ("empty", "degraded"):
        message = f"Ix's graph is {record['graph']['status']}, so it cannot say. Run `ix-hooks map`"
    extra = {key: value for key, value in record.items() if key not in ("error", "code", "message", "style")}
    stop = fail(style, code, message or code, **extra)
    candidates = [
        (rank, row.get("name", ""), row.get("kind", ""), row.get("path", ""))
        for rank, row in enumerate(replies.rows(record.get("candidates")), 1)
    ]
    if style == "text":
        print_table(("N", "Name", "Kind", "Where"), candidates)
    for rank, name, kind, path in candidates if style == "llm" else ():
        print_record("candidate", pick=rank, name=name, kind=kind, path=path)
    raise stop


def _show(output: str, style: str) -> None:
    if style == "json" and (value := replies.parsed(output)) is not None:
        print_json(value)
    elif output.strip():
        # It may be source code, so tabs stay and nothing is redacted.
        for row in unix_lines(replies.uncoloured(output)).rstrip("\n").split("\n"):
            click.echo("\t".join(map(printable, row.split("\t"))))
