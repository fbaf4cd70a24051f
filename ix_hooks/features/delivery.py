"""What is kept of the replies that hooks give: the activity, the turn's ledger, and what a host must hold.

Only a hook that has something to say loads this.

An entry carries the ids of what it quotes, and is erased when they are. A hand-off counts as quoting every
exchange of its session. `<private>` spans are left out, but an excerpt from the middle of one in a document
has no tag to show it, and is kept. While exchanges are not kept, an entry that quotes a conversation keeps
only its time and size. If an entry cannot be written within a second, the hook still answers.
"""

from __future__ import annotations

import time

from ix_hooks.core import activity, context, settings
from ix_hooks.core.activity import Entry
from ix_hooks.core.errors import Silence
from ix_hooks.core.log import Log, describe_error
from ix_hooks.core.platform.deadlines import Deadline, Interrupted
from ix_hooks.core.privacy.faults import find_faults
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.redact import redact
from ix_hooks.core.session import HELD_MESSAGES, LEDGER, held_for
from ix_hooks.core.text import count, printable, shorten
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.hosts import Host

NOT_KEPT = "[not kept: it quotes a conversation]"
MAX_NOTE = 500
_SECONDS_TO_RECORD = 1
# A `<private>` tag as it stands in a reply, where it was escaped or broken up.
_DISARMED_TAG = r"(?i)(?:<|&lt;) ?(/?private(?:\s[^<>&]{0,200})?)(?:>|&gt;)"


def keep_all(
    host: Host,
    event: Event,
    output: Table,
    said: list[tuple[Request, Reply]],
    held: list[tuple[Entry, Reply]],
) -> None:
    """Keep the replies that make up the `output` for an event, whether they were said now or held."""
    for entry, reply in held:
        _at_no_cost(_keep_held, host, event, output, entry, reply)
    for request, reply in said:
        _at_no_cost(_keep, host, event, output, request, reply)


def record_aside(event: Event, log: Log, text: str) -> None:
    """Record, once in a session, what a host's bridge itself puts before the model."""

    def work() -> None:
        request = Request(event, log, force=False)
        if event.session and request.session.claim("aside"):
            add_to_activity(event, entry_for(request, Reply()), text, request.began)

    _at_no_cost(work)


def _at_no_cost(work: Callable[..., None], *arguments: object) -> None:
    """Do work whose failure or delay, as on a full disk, must not cost a hook its reply."""
    try:
        with Deadline(_SECONDS_TO_RECORD):
            work(*arguments)
    except Silence:
        pass
    except (Exception, Interrupted) as error:
        context.notify(f"the reply was not recorded: {describe_error(error)}")


def _keep(host: Host, event: Event, output: Table, request: Request, reply: Reply) -> None:
    """Keep one hook's reply, which is part or all of the `output` that answers an event."""
    entry = entry_for(request, reply)
    if reply.context and host.holds_context(event):
        waiting = entry.replace(text=redact(reply.context), breaks=reply.breaks)
        activity.append(request.session.file(held_for(event.agent)), waiting, request.began)
    if reply.message and not host.shows_messages_beside_context and host.told_by(output):
        message = entry.replace(text=redact(reply.message))
        activity.append(request.session.file(HELD_MESSAGES), message, request.began)
    # If the host shows no summary, nothing would empty the ledger.
    if reply.note and host.shows_messages and settings.LEDGER_MODE.is_on():
        note = entry.replace(text=_note(event, reply))
        activity.append(request.session.file(LEDGER), note, request.began)
    if reply.deny:
        entry.decision = "deny"
    elif reply.ask:
        entry.decision = "ask"
    entry.breaks = list(reply.breaks)
    add_to_activity(event, entry, _share_of(host, event, output, reply), request.began)


def held_replies(data: bytes) -> list[tuple[Entry, Reply]]:
    """Read what was held for a later event. Each entry is dated now, when it is delivered."""
    return [(entry.replace(time=time.time()), Reply(context=entry.text)) for entry in activity.parse(data)]


def held_messages(data: bytes) -> list[tuple[Entry, Reply]]:
    """Read the messages to the user that had to give way to context."""
    return [(entry, Reply(message=entry.text)) for entry in activity.parse(data)]


def _keep_held(host: Host, event: Event, output: Table, entry: Entry, reply: Reply) -> None:
    """Keep a reply that was held, now that it is part of an `output`."""
    project = find_project(event.cwd) or Project(event.cwd)
    if not project.is_disabled():
        add_to_activity(event, entry, _share_of(host, event, output, reply), entry.time)


def entry_for(request: Request, reply: Reply) -> Entry:
    """Describe who gave a reply, and when. The entry has no text yet."""
    event = request.event
    return Entry(
        time=time.time(),
        repository=request.repository,
        session=event.session,
        agent=event.agent or event.agent_name,
        turn=event.turn,
        hook=request.log.hook,
        milliseconds=request.milliseconds,
        quotes=reply.quotes,
    )


def add_to_activity(event: Event, entry: Entry, text: str, began: float) -> None:
    """Record that the model was told a text, as far as the settings allow."""
    if not text or activity.switch_that_is_off() or find_faults():
        return
    tokens = (len(text) + 3) // 4
    if _quotes_unkept_conversation(event, entry.quotes):
        text = NOT_KEPT
    text = _fit_to_keep(text, activity.MAX_TEXT)
    # Only what the text holds, so that all that masks, withholds or erases the text reaches the breaks too.
    breaks = [each for each in entry.breaks if each["text"] in text]
    activity.add(entry.replace(text=text, tokens=tokens, breaks=breaks), began)


def _share_of(host: Host, event: Event, output: Table, reply: Reply) -> str:
    """Return what an output tells the model of one reply. The host, or another reply, may displace some."""
    whole = host.told_by(output)
    own = host.told_by(host.write_reply(event, reply))
    return "\n".join(line for line in own.split("\n") if line in whole).strip("\n")


def _note(event: Event, reply: Reply) -> str:
    if _quotes_unkept_conversation(event, reply.quotes):
        return f"recalled {count(len(reply.quotes), 'item')}"
    return printable(_fit_to_keep(reply.note, MAX_NOTE))


def _fit_to_keep(text: str, limit: int) -> str:
    """Clean a text and then cut it, since a secret that is cut in two would not be recognised."""
    text = text[: 2 * limit]
    if any(opening in text.lower() for opening in ("<private", "&lt;private")):
        import re

        from ix_hooks.core.markup import without_private

        text = without_private(re.sub(_DISARMED_TAG, r"<\1>", text))
    return shorten(redact(text), limit)


def _quotes_unkept_conversation(event: Event, quotes: Sequence[str]) -> bool:
    """Say whether a reply may quote a prompt, although this agent's conversations are not to be kept."""
    if not quotes:
        return False
    from ix_hooks.core.privacy.switches import keeps_exchanges

    if keeps_exchanges(event.agent_name):
        return False
    from ix_hooks.api.activity import may_be_conversation

    return may_be_conversation(quotes)
