"""Records a turn from its events, since Cursor's transcript has no tool results and may not exist.

The rows are entries of `core/activity.py`, so they are bounded, and `forget` and `purge` erase them. An
entry's `hook` is the kind of row, and its `text` holds the fields. `recorded.py` makes turns of them.
"""

from __future__ import annotations

import os
import time

from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.privacy.journal import EXCHANGES, KINDS
from ix_hooks.core.session import UNLEARNT, Session
from ix_hooks.core.text import head_and_tail
from ix_hooks.events import event as e
from ix_hooks.events.witness import kinds_off_for
from ix_hooks.hosts.cursor import payloads, private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event

# Two files, so that a long turn's calls do not push its prompt out.
WORDS, CALLS = f"{UNLEARNT}-words", f"{UNLEARNT}-calls"
# The kinds of row, beside the actions and `payloads.ANSWER`.
PROMPT, COMMAND, FAILED, STARTED, END = "prompt", "command", "failed", "started", "end"
SEPARATOR = "\0"
# The session's file of its prompts' checksums, a line each.
_ASKED = "asked"
# The characters that are kept of a field. Of a command that passed, only the summary is of use.
_MAX_WORDS, _MAX_FAILURE, _MAX_FIELD = 12_000, 8_000, 2_000


def observe(event: Event) -> None:
    """Record an event. One that ends a turn is pointed to the record, if there is one."""
    if not event.session or event.is_in_further_root:  # whose lessons would go to the first one's repository
        return
    session = Session(event.session)
    private.note(session, event.prompt)
    off = kinds_off_for(event)
    if len(off) == len(KINDS):
        session.forget_all(UNLEARNT)
    elif event.kind in (e.STOP, e.SESSION_END) or event.was_compacted:
        if session.has(WORDS) or session.has(CALLS):
            event.messages = []  # `turns_in` reads them
        elif session.has(_ASKED):
            event.transcript = ""  # its turns have been learnt, and more fully than it gives them
    elif event.kind == e.PROMPT:
        _add_prompt(event, session, EXCHANGES not in off)
    elif event.kind == payloads.ANSWER and EXCHANGES not in off:
        _add(event, WORDS, payloads.ANSWER, "", _MAX_WORDS, event.output)
    elif event.native_name in (payloads.RESULT, payloads.FAILURE) and not event.was_interrupted:
        _add_call(event)


def identity_of(session: str, prompt: str, earlier: list[str]) -> str:
    """Name a turn as both the record and the transcript can: by its prompt, and how often it was said."""
    import zlib

    from ix_hooks.core.markup import without_private

    words = "".join(without_private(prompt).split()).encode(errors="replace")
    checksum = f"{zlib.crc32(words):08x}"
    return f"{session!r} {checksum} {sum(each.rsplit(' ', 2)[1] == checksum for each in earlier)}"


def asked_in(session: Session) -> list[str]:
    """List the identities of a session's recorded turns."""
    lines = (session.load(_ASKED) or b"").decode(errors="replace").split("\n")
    return [line for line in lines if line.count(" ") >= 2]


def _add_prompt(event: Event, session: Session, keeps_words: bool) -> None:
    earlier = asked_in(session)
    identity = identity_of(event.session, event.prompt, earlier)
    # Each hook that is run alone reports the same prompt.
    is_first_report = session.claim(f"recorded {event.turn} {identity.rpartition(' ')[0]}")
    if not is_first_report and session.has(WORDS):
        return
    session.save(_ASKED, "\n".join([*earlier, identity]).encode(errors="replace"))
    kind = PROMPT if event.is_from_user else COMMAND
    _add(event, WORDS, kind, identity, _MAX_WORDS, event.prompt if keeps_words else "")


def _add_call(event: Event) -> None:
    if event.action == e.SHELL:
        kind, limit = e.SHELL, _MAX_FIELD
        if event.failed:
            kind, limit = FAILED, _MAX_FAILURE
        elif event.in_background:
            kind = STARTED
        _add(event, CALLS, kind, event.call, limit, event.tool, event.command, event.cwd, event.output)
    elif event.failed:
        return
    elif event.action in (e.EDIT, e.READ) and event.paths:
        old = "\n".join(each.old for each in event.replacements)
        new = "\n".join(each.new for each in event.replacements)
        path = os.path.join(event.cwd, event.paths[0])
        _add(event, CALLS, event.action, event.call, _MAX_FIELD, event.tool, path, old, new)
    else:
        _add(event, CALLS, e.OTHER_WRITER, event.call, _MAX_FIELD, event.tool)


def _add(event: Event, file: str, kind: str, identity: str, limit: int, *fields: str) -> None:
    from ix_hooks.core import activity
    from ix_hooks.core.project import find_project
    from ix_hooks.core.repository import repository_of

    session, now = Session(event.session), time.time()
    directory = real_path(event.start_directory or event.cwd)
    project = find_project(directory)
    if project and project.is_too_wide():
        project = None
    entry = activity.Entry(
        time=now,
        repository=repository_of(project, directory),
        session=event.session,
        agent="",
        turn=identity,
        hook=kind,
        milliseconds=0,
        text=SEPARATOR.join(_fit_to_keep(session, field, limit) for field in fields),
    )
    activity.append(session.file(file), entry, now)


def _fit_to_keep(session: Session, text: str, limit: int) -> str:
    """Clean a text and then cut it, since a secret that is cut in two would not be recognised."""
    from ix_hooks.core.markup import without_private
    from ix_hooks.core.redact import sanitise

    rough = head_and_tail(without_private(text).replace(SEPARATOR, ""), 8 * limit)
    return head_and_tail(without_private(sanitise(private.masked(session, rough))), limit)
