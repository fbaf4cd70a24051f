"""What the hosts share whose events are each answered by one process, `ix-event`.

None of them reports a batch of calls, and some cannot speak to the model before a tool call or at the start
of a session. So one event may stand for several occasions, and a reply may have to wait for a later event.
"""

from __future__ import annotations

import os

from ix_hooks.core.platform import dirs
from ix_hooks.core.session import BEGUN, Session
from ix_hooks.events import event as e
from ix_hooks.hosts import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table

# Of all that `setup` writes, the file whose presence means that a host is set up.
RECEIPT = "receipt.json"


class BridgedHost(Host):
    kinds: dict[str, str]  # by the host's own name for each event

    # The host's names for the events whose context reaches the model. That of any other is held.
    speaking_events: tuple[str, ...]
    # The actions for which no hook is registered before the call. Its result stands for its start too.
    started_late: tuple[str, ...] = ()

    def folder(self) -> str:
        """Return the folder, in the host's home, that holds the launcher and the receipt."""
        return os.path.join(self.home(), "ix-hooks")

    def is_set_up(self) -> bool:
        return os.path.isfile(os.path.join(self.folder(), RECEIPT))

    def occasions(self, event: Event) -> list[Event]:
        if event.kind == e.SESSION_START:
            is_news = event.context_was_reset or event.was_resumed or not _has_begun(event)
            return [event] if is_news else []
        if event.kind == e.PROMPT and event.session and not _has_begun(event):
            # The start comes later, or never came: the hooks may have been trusted only since.
            return [event.replace(kind=e.SESSION_START, prompt=""), event]
        if event.kind != e.AFTER_TOOL:
            return [event]
        occasions = [event.replace(kind=e.AFTER_BATCH), event]
        could_start = event.action == e.SHELL or not event.failed
        if event.action in self.started_late and could_start:
            occasions.insert(0, event.replace(kind=e.BEFORE_TOOL))
        return occasions

    def can_hold_back(self, event: Event) -> bool:
        return self.kinds.get(event.native_name) == e.BEFORE_TOOL

    def holds_context(self, event: Event) -> bool:
        return event.native_name not in self.speaking_events

    def takes_held(self, event: Event) -> bool:
        return event.kind in (e.PROMPT, e.AFTER_TOOL) and not self.holds_context(event)

    def usual_name(self, kind: str) -> str:
        """Name the event that a payload is taken for, if it was typed by hand and does not say."""
        if kind == e.AFTER_BATCH:
            kind = e.AFTER_TOOL
        return next((name for name, each in self.kinds.items() if each == kind), "")


def made_up_call(payload: Table) -> str:
    """Give an identity to a tool call that has none. Without one, every call would pass for a replay."""
    return dirs.file_name_for(f"{payload!r}/")


def _has_begun(event: Event) -> bool:
    return Session(event.session).has(BEGUN)
