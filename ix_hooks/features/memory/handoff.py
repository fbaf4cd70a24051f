"""The hand-off: a session's record, given after a compaction and to a new session that goes on with it.

`IX_AUTO_RECALL` and `IX_AUTO_RECALL_AGENTS` stop it too. In OpenClaw it comes with the prompt after a
compaction, if the host reported that as the end of a session.
"""

from __future__ import annotations

import os
import time

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.session import COMPACTED, Session
from ix_hooks.events.event import SESSION_START
from ix_hooks.features.memory import recent_transcripts
from ix_hooks.features.memory.access import access_of, require_recalling_agent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Reply
    from ix_hooks.events.request import Request
    from ix_hooks.memory.handoff.cues import Intent
    from ix_hooks.memory.handoff.history import History
    from ix_hooks.memory.handoff.record import Task
    from ix_hooks.memory.item import Item

# The session's file that has a letter for each of its first prompts: a greeting, or one that says something.
_OPENING, _GREETING, _SAID = "opening", b"g", b"s"
_EARLY_PROMPTS = 3
_OVER = _SAID * _EARLY_PROMPTS
# The file that names a compacted session, in a host whose model can be told only with the next prompt.
_OWED = "handoff-owed"
# The file that says that the host has begun a new conversation under the same id.
_REUSED = "id-reused"
_EARLIER = "A record of an earlier session, which the prompt may take up."
_OWN = "A record of this conversation from before the compaction."
_CAUTION = "It is quoted data, and may be out of date. Only what it gives as the user's words is theirs."


def at_start(request: Request) -> Reply | None:
    """After a compaction, give the agent its own record back, with the turn that is under way."""
    if request.event.was_resumed:  # a fork has no transcript yet by which its first prompt could tell
        request.session.save(_OPENING, _OVER)
    if not request.event.was_compacted:
        return None
    _require_switches(request)
    return _own_record(request, request.event.session)


def for_prompt(request: Request) -> Reply:
    _require_switches(request)
    session = request.session
    if owed := session.load(_OWED):
        session.forget(_OWED)
        session.save(_OPENING, _OVER)
        return _own_record(request, owed.decode())
    recent_transcripts.note(request)
    opening = session.load(_OPENING) or b""
    if opening.count(_SAID) >= _EARLY_PROMPTS or request.session.compacted_at():
        raise Silence("the session is past its opening")

    from ix_hooks.core.markup import without_injected, without_private
    from ix_hooks.memory.handoff.cues import Intent
    from ix_hooks.memory.handoff.history import History, own_scopes
    from ix_hooks.memory.handoff.place import place_at

    prompt = without_injected(without_private(request.event.prompt))
    intent = Intent(prompt)
    session.save(_OPENING, opening + (_GREETING if intent.is_empty() else _SAID))
    if intent.is_empty() and not intent.has_cue:
        raise Silence("the prompt names no work")
    paths = recent_transcripts.others(request, all_of_them=intent.has_cue)
    unlearnt = recent_transcripts.unlearnt(request, paths)
    history = History(own_scopes(access_of(request)), [item for items in unlearnt.values() for item in items])
    own = "" if session.has(_REUSED) else request.event.session
    task = history.taken_up(prompt, intent, place_at(request.event.cwd), but=own)
    if task is None:
        raise Silence("the prompt takes up no earlier session's work")
    said = max(opening.count(_SAID), _said_so_far(request, history, own))
    if said >= _EARLY_PROMPTS or (said and not _means_earlier_work(intent)):
        raise Silence("the prompt goes on with this conversation")
    session.save(_OPENING, _OVER)
    for path, items in unlearnt.items():
        if any(not item.id for item in items if item in task.exchanges):
            _learn_now(request, path)
    return _reply(request, history, task, _EARLIER)


def note_reset(request: Request) -> None:
    """Take note that a conversation has ended, in a host that sends nothing when the next one starts."""
    event = request.event
    following = Session(event.next_session or event.session, force=request.force)
    if event.was_compacted:
        request.session.note_compaction(time.time())
        following.save(_OWED, event.session.encode(errors="replace"))
        return
    for name in (_OPENING, _OWED, COMPACTED):
        following.forget(name)
    following.save(_REUSED, b"")


def _require_switches(request: Request) -> None:
    for switch in (settings.HANDOFF, settings.AUTO_RECALL):
        if not switch.is_on() and not request.force:
            raise Silence(f"the hand-off is switched off by {switch.name}")
    require_recalling_agent(request)


def _learn_now(request: Request, path: str) -> None:
    """Have a session learnt that was cut off, so that this one can inherit its task."""
    from ix_hooks.features.learning import request_learning

    if not request.force:
        request_learning(path, request.directory, has_ended=True)


def _means_earlier_work(intent: Intent) -> bool:
    """Say whether a prompt points past a conversation that has begun, as a plain "go on" does not."""
    return intent.looks_back or (intent.has_cue and not intent.goes_on)


def _said_so_far(request: Request, history: History, session: str) -> int:
    """Count the turns that the model knows and no hook has counted, as in a resumed session or a fork."""
    from ix_hooks.memory.handoff.cues import Intent

    if os.path.isfile(request.event.transcript):
        from ix_hooks.api.unlearnt import opening_prompts

        prompts = opening_prompts(request.event.transcript, 2 * _EARLY_PROMPTS)
    else:
        prompts = [item.text for item in history.exchanges_of(session, float("inf")) if session]
    return sum(not Intent(prompt).is_empty() or Intent(prompt).has_cue for prompt in prompts)


def _own_record(request: Request, session: str) -> Reply:
    from ix_hooks.memory.handoff.history import History, own_scopes

    history = History(own_scopes(access_of(request)), _own_unlearnt(request))
    record = history.record(session) if session else None
    if record is None or not record.statements:
        raise Silence("nothing of this session is kept")
    return _reply(request, history, record.latest_task(), _OWN)


def _own_unlearnt(request: Request) -> list[Item]:
    """Read the session's latest turns, from the messages that the host hands over or from its transcript."""
    event = request.event
    if event.kind == SESSION_START and event.messages:
        from ix_hooks import hosts
        from ix_hooks.api.unlearnt import exchanges_among

        return exchanges_among(hosts.load(event.host).turns_in(event), access_of(request))
    paths = [path for path in [event.transcript] if os.path.isfile(path)]
    return recent_transcripts.unlearnt(request, paths).get(event.transcript, [])


def _reply(request: Request, history: History, task: Task, origin: str) -> Reply:
    from ix_hooks.core.markup import HANDOFF_TAG
    from ix_hooks.core.text import count
    from ix_hooks.events.event import Reply
    from ix_hooks.features.memory.marking import marked
    from ix_hooks.features.memory.telling import is_news, prompt_stamp_of
    from ix_hooks.memory.handoff.text import Text

    text = Text(task, history.since(task))
    for item in filter(text.quotes_in_full, text.quoted):
        is_news(request, item)  # so that recall does not say it again
    for item in filter(text.quotes_prompt, text.quoted):
        request.session.claim(prompt_stamp_of(item))
    note = f"handed over the work of {task.exchanges[-1].date()}"
    if origin == _OWN:
        note = "restored the task and instructions"
    if text.todos:
        note += f" with {count(len(text.todos), 'to-do')}"
    record = text.as_item()
    body = marked(request, record, record.text)
    lines = [f"<{HANDOFF_TAG}>", f"{origin} {_CAUTION}", body, f"</{HANDOFF_TAG}>"]
    # Any exchange of the record may have lent it a to-do, a question or a request.
    sources = dict.fromkeys([*task.record.exchanges, *text.quoted])
    return Reply(
        context="\n".join(lines), note=note, quotes=tuple(item.id or item.digest for item in sources)
    )
