"""What goes on around an event's hooks: it is noted before them, and their replies are joined and kept.

Every hook that is switched on loads this, so `delivery.py` is loaded only when there is work for it.
"""

from __future__ import annotations

from ix_hooks.core import context
from ix_hooks.core.errors import IxError
from ix_hooks.core.log import describe_error
from ix_hooks.events.event import SESSION_END, STOP, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.core.activity import Entry
    from ix_hooks.events.event import Event
    from ix_hooks.events.hook import Hook
    from ix_hooks.events.payload import Table
    from ix_hooks.events.request import Request
    from ix_hooks.hosts import Host

    Answered = tuple[Request, Reply]
    Held = tuple[Entry, Reply]


def take_note(host: Host, event: Event, hooks: list[Hook]) -> None:
    """Let the host record an event, and note a turn that is taken while learning is off."""
    try:
        host.observe(event)
    except (OSError, IxError) as error:  # a full disk must not cost the hooks their say
        context.notify(f"the event was not recorded: {describe_error(error)}")
    if any(hook.witness and event.kind in hook.kinds for hook in hooks):
        _witness(host, event)


def _witness(host: Host, event: Event) -> None:
    from ix_hooks.events.witness import kinds_off_for, witness

    if event.messages is None:
        witness(event)
    elif kinds := kinds_off_for(event):
        from ix_hooks.api.withholding import withhold

        withhold(host.turns_in(event), kinds)


def take_held(host: Host, event: Event) -> list[Held]:
    """Take the replies that the host could not deliver with their own events, if it can with this one."""
    ends_turn = event.kind in (STOP, SESSION_END) and not event.agent
    takes_messages = ends_turn and not host.shows_messages_beside_context
    if not event.session or not (takes_messages or host.takes_held(event)):
        return []
    from ix_hooks.core.session import HELD_MESSAGES, Session, held_for

    if not (data := Session(event.session).take(HELD_MESSAGES if takes_messages else held_for(event.agent))):
        return []
    from ix_hooks.features.delivery import held_messages, held_replies

    return held_messages(data) if takes_messages else held_replies(data)


def output_of(host: Host, event: Event, answers: list[Answered], held: list[Held]) -> Table:
    """Write the host's one answer to an event. What was held comes first."""
    return host.write_reply(event, Reply.of_all([reply for _, reply in (*held, *answers)]))


def keep(host: Host, event: Event, output: Table, answers: list[Answered], held: list[Held]) -> None:
    """Record what was said, and hold what must wait. A payload with no session has nothing to keep it by."""
    said = [(request, reply) for request, reply in answers if _is_worth_keeping(host, reply)]
    if not event.session or not (said or held):
        return
    from ix_hooks.features import delivery

    delivery.keep_all(host, event, output, said, held)


def _is_worth_keeping(host: Host, reply: Reply) -> bool:
    is_passed_on = reply.message and not host.shows_messages  # the model is asked to tell the user
    may_wait = reply.message and not host.shows_messages_beside_context
    return bool(reply.context or reply.deny or reply.ask or reply.note or is_passed_on or may_wait)
