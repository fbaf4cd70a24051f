"""Makes sure that Ix answers for the very target that was typed, and reports a miss as our commands do."""

import os
import re

from ix_hooks.cli.output import print_record, print_table
from ix_hooks.cli.workspace import current_directory, fail
from ix_hooks.core import settings
from ix_hooks.core.ix import replies
from ix_hooks.core.ix.client import Ix
from ix_hooks.core.ix.replies import Record
from ix_hooks.core.project import Project

CHOICE = "--kind --path --pick"
MAX_CANDIDATES = 10


def words_of(name: str, flags: dict[str, str | None]) -> list[str]:
    return [name, *(word for pair in flags.items() for word in pair if word is not None)]


def from_root(project: Project, target: str) -> str:
    """Ix runs at the root, and a path is typed from the current directory."""
    path = re.sub(r":\d+(-\d+)?$", "", target)
    is_path = os.path.isfile(path) or ("/" in path and os.path.exists(path))
    relative = project.relative(path, current_directory()) if is_path else None
    return target if relative is None else relative + target[len(path) :]


def resolve(ix: Ix, name: str, flags: dict[str, str | None], target: str, style: str) -> tuple[str, Record]:
    """The target as Ix should be given it, and the command's reply. A miss ends the command."""
    seconds = settings.QUERY_TIMEOUT.number()
    # For `trace`, --kind is a kind of edge.
    choice = {f: v for f, v in flags.items() if f in CHOICE.split() and (f, name) != ("--kind", "trace")}
    reply = ix.ask(*words_of(name, flags), target=target, seconds=seconds)
    record = replies.miss(reply, target)
    if record and (member := member_named(ix, choice, target)):
        reply = ix.ask(*words_of(name, flags), target=member["id"], seconds=seconds)
        target, record = member["id"], replies.miss(reply, member["name"])
    if reply.get("resultSource") == "text" and not replies.resolved(reply):  # it may not name its target
        record = replies.miss(ix.ask(*words_of("locate", choice), target=target, seconds=seconds), target)
    if not reply:  # 0.9 says why only to `locate`
        located = replies.miss(ix.ask(*words_of("locate", choice), target=target, seconds=seconds), target)
        if not located and (end := flags.get("--to")):
            located = replies.miss(ix.ask("locate", target=end, seconds=seconds), end)
        record = located or record
    if not record and (end := flags.get("--to")) and "to" in reply:
        record = replies.miss({"target": reply["to"]}, end)
    stop_at_error(record or {}, style)
    return target, reply


def member_named(ix: Ix, choice: dict[str, str | None], target: str) -> Record | None:
    """Ix has no `Class.method`, so each definition of the method is asked for its container."""
    *owners, name = target.split(".")
    if not owners or not all(part.isidentifier() for part in (*owners, name)):
        return None
    seconds = settings.QUERY_TIMEOUT.number()
    first = ix.ask(*words_of("locate", choice), target=name, seconds=seconds)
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


def stop_at_error(record: Record, style: str) -> None:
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
