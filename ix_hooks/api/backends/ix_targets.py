"""Makes sure that Ix answers for the very target that was typed, and reports a miss as our commands do.

Text and `llm` output start Ix twice, since only its JSON shows what it resolved. A method, an imported
function, `--pick` and `--path` take a further `locate`, and are then asked for by Ix's own id. A loose match
of Ix's becomes a suggestion.
"""

import os
import re
from typing import NamedTuple

from ix_hooks.api.answers import Miss
from ix_hooks.api.targets import CHOOSE
from ix_hooks.core import settings
from ix_hooks.core.ix import replies
from ix_hooks.core.ix.client import Ix
from ix_hooks.core.ix.replies import Record
from ix_hooks.core.ix.targets import Flags, is_mistaken_for_another, locate, without, words_of
from ix_hooks.core.platform.paths import forward_slashes, native_path
from ix_hooks.core.project import Project

MAX_CANDIDATES = 10
_LACK_PATH = ("callers", "callees", "imports", "imported-by", "impact")  # in 0.9
# An answer for one of these may be for an import, or for a method where `locate` takes a function.
_DOUBTFUL_KINDS = ("module", "method", "")


class Question(NamedTuple):
    """A query as Ix is given it."""

    command: str
    flags: Flags
    target: str

    def ask(self, ix: Ix) -> Record:
        return ix.ask(*words_of(self.command, self.flags), target=self.target, seconds=_seconds())

    def choice(self) -> Flags:
        """Return the flags that choose among a name's definitions. For `trace`, --kind is a kind of edge."""
        chosen = {flag: value for flag, value in self.flags.items() if flag in ("--kind", "--path", "--pick")}
        return without(chosen, "--kind") if self.command == "trace" else chosen


def _seconds() -> float:
    return settings.QUERY_TIMEOUT.number()


def from_root(project: Project, directory: str, target: str) -> str:
    """Respell a path that was typed in a directory, since Ix runs at the root."""
    path = re.sub(r":\d+(-\d+)?$", "", target)
    whole = os.path.join(directory, native_path(path))
    is_path = os.path.isfile(whole) or ("/" in forward_slashes(path) and os.path.exists(whole))
    relative = project.relative(whole)
    if is_path and relative is not None:
        return relative + target[len(path) :]
    return target


def resolve(ix: Ix, question: Question) -> tuple[Question, Record]:
    """Return the question in a form that Ix answers for this very target, and its reply. Raises Miss."""
    command, flags, target = question
    is_file = os.path.isfile(os.path.join(ix.project.root, target))
    if is_file and command != "read" and is_mistaken_for_another(ix, target, _seconds()):
        raise Miss(f"Ix has not mapped {target}", "Run `ix-hooks map`")
    reply: Record = {}
    if command != "locate" and not (command in _LACK_PATH and "--path" in flags):
        reply = question.ask(ix)
        if _is_settled(question, reply):
            if record := replies.miss(reply, target):
                raise _missed(record, target)
            return question, reply
    located = definition(ix, target, question.choice(), earlier=reply)
    found = replies.resolved(located)
    for pinned in _pinned(question, located):
        reply = located if command == "locate" else pinned.ask(ix)
        is_nameless = reply.get("resultSource") == "text" and not replies.resolved(reply)
        expected = pinned.target if reply.get("targetType") == "file-range" else found["name"]
        record = None if is_nameless else replies.miss(reply, expected)
        if not record:
            break
    if record:
        raise _missed(record, expected)
    if found.get("path"):
        replies.resolved(reply).setdefault("path", found["path"])  # 0.9 leaves it out when given an id
    return pinned, reply


def _is_settled(question: Question, reply: Record) -> bool:
    """Say whether the reply to the question as it was typed stands, so that `locate` need not be asked."""
    if reply.get("targetType") in ("file", "file-range", "ambiguous-file"):
        return True
    if replies.miss(reply, question.target):
        return False
    if reply.get("targetType") == "filename-match" or "--kind" in question.choice():
        return True
    # Ix numbers the imports among its candidates, and we do not show them.
    kind = replies.word(replies.resolved(reply).get("kind"))
    return kind not in _DOUBTFUL_KINDS and "--pick" not in question.flags


def _pinned(question: Question, located: Record) -> list[Question]:
    """List the ways to put the question for one definition, the best first."""
    found, lines = replies.resolved(located), replies.table(located.get("lineRange"))
    flags = without(question.flags, *question.choice())
    if question.command != "read":
        return [Question(question.command, flags, found.get("id", question.target))]
    # `read` takes no id in 0.9, and prefers `cart.py` to a function `cart` whatever the flags say.
    narrowed = {**flags, "--kind": found.get("kind", ""), "--path": found.get("path", "")}
    ways = [Question("read", narrowed, found["name"])]
    if lines:
        ways.append(Question("read", flags, f"{found.get('path')}:{lines.get('start')}-{lines.get('end')}"))
    return ways


def definition(ix: Ix, target: str, choice: Flags, earlier: Record | None = None) -> Record:
    """Return what `locate` says of exactly this target. Raises Miss.

    An `earlier` reply that reports the same miss is preferred, since it may give the reason.
    """
    located = locate(ix, target, choice, _seconds())
    record = replies.miss(located, target)
    path = replies.word(replies.resolved(located).get("path"))
    part = choice.get("--path") or ""
    if not record and part.lower() in path.lower():  # for a file, Ix takes --path as a mere preference
        return located
    if member := _member_named(ix, choice, target):
        return member
    reason = earlier if earlier and earlier.get("error") == replies.UNRESOLVED else {}
    if not record and "message" not in reason:
        record = {"error": replies.UNRESOLVED, "message": f"Ix has no {target} in {part}", **reason}
        raise _failure(record, "Check --path", "Check `path`")
    if not record or record["error"] == replies.UNRESOLVED:
        record = {**(record or {}), **reason}
    raise _missed(record, target)


def _member_named(ix: Ix, choice: Flags, target: str) -> Record | None:
    """Find a `Class.method`, which Ix lacks, by asking each definition of the method for its container."""
    *owners, name = target.split(".")
    if not owners or not all(part.isidentifier() for part in (*owners, name)):
        return None
    seconds = _seconds()
    first = ix.ask(*words_of("locate", choice), target=name, seconds=seconds)
    if "--kind" not in choice and replies.resolved(first).get("kind") in ("module", "function"):
        # Either may have won over the method, and then there are no candidates.
        methods = ix.ask(*words_of("locate", {**choice, "--kind": "method"}), target=name, seconds=seconds)
        if replies.resolved(methods).get("name") == name or methods.get("candidates"):
            first = methods
    others = [row["id"] for row in replies.rows(first.get("candidates")) if replies.word(row.get("id"))]
    located = [first, *(ix.ask("locate", target=key, seconds=seconds) for key in others[:MAX_CANDIDATES])]
    members = [
        reply
        for reply in located
        if replies.table(reply.get("container")).get("name") == owners[-1]
        and (found := replies.resolved(reply)).get("name") == name
        and replies.word(found.get("id"))
    ]
    return members[0] if len(members) == 1 else None


def stop_at_error(record: Record) -> None:
    if record.get("error"):
        raise _failure(record)


def _missed(record: Record, target: str) -> Miss:
    """Make the error for a record of `replies.miss`. An ambiguity needs its remedy apart, for a tool."""
    if record["error"] == replies.AMBIGUOUS:
        return _failure({**record, "message": f"{target} has several definitions"}, *CHOOSE)
    return _failure(record)


def _failure(record: Record, remedy: str = "", in_arguments: str = "") -> Miss:
    code, message = str(record["error"]), replies.plain(replies.word(record.get("message")))
    if replies.table(record.get("graph")).get("status") in ("empty", "degraded"):
        message = f"Ix's graph is {record['graph']['status']}, so it cannot say"
        remedy = in_arguments = "Run `ix-hooks map`"
    miss = Miss(message or code, remedy, in_arguments, code)
    miss.details = {key: value for key, value in record.items() if key not in ("error", "code", "message")}
    for rank, row in enumerate(replies.rows(record.get("candidates")), 1):
        miss.choices.append({"pick": rank, **{key: row.get(key, "") for key in ("name", "kind", "path")}})
    return miss
