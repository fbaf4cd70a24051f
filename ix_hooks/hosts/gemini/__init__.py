"""Gemini CLI. Its hooks come from an extension, and its payloads leave much for the transcript to tell.

It escapes `<` and `>`, so our tags have square brackets, and quoted code carries a note. The skills are
commands, since as skills they would be sent with every request. A command of the user's is known as one only
if it opens with 20 fixed characters. A retry that another hook forces gets recall, but is not learnt as the
user's words.

The line of `ix-session` comes with the first prompt.
"""

from __future__ import annotations

import os

from ix_hooks.events import event as e
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.gemini import payloads, places, unreported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles
    from ix_hooks.hosts.installing import Installer


class Gemini(BridgedHost):
    title = "Gemini CLI"
    program = "gemini"
    shell_variable = "GEMINI_CLI"
    gives_context_before_tools = False
    kinds = payloads.KINDS
    speaking_events = payloads.SPEAKING_EVENTS
    started_late = (e.READ, e.SEARCH, e.FIND_FILES, e.SHELL)
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(payloads.told_by)
    observe = staticmethod(unreported.watch_for_retry)
    recent_outputs = staticmethod(unreported.recent_outputs)

    def home(self) -> str:
        return places.home()

    def folder(self) -> str:
        return os.path.join(self.home(), "extensions", "ix-hooks")

    def read_event(self, payload: Table, usual_kind: str) -> Event:
        event = payloads.read_event(payload, self.usual_name(usual_kind))
        if event.tool:
            event.agent, event.agent_type = unreported.subagent(event, payload.get("tool_input"))
        return event

    def occasions(self, event: Event) -> list[Event]:
        """Add the starts that the host does not report: a subagent's, and that after a compaction."""
        occasions = super().occasions(event)
        if self.holds_context(event):
            return occasions
        if event.agent and unreported.is_first_call(event):
            return [event.replace(kind=e.AGENT_START), *occasions]
        if not event.agent and unreported.has_new_compaction(event):
            start = event.replace(kind=e.SESSION_START, prompt="", context_was_reset=True, was_compacted=True)
            return [start, *(each for each in occasions if each.kind != e.SESSION_START)]
        return occasions

    def can_ask(self, event: Event) -> bool:
        """Never ask. That silently ends a headless run, and no payload says whether a run is one."""
        return False

    def loads_document(self, directory: str, path: str) -> bool:
        from ix_hooks.hosts.gemini.instructions import is_loaded

        return is_loaded(directory, path)

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from ix_hooks.hosts.gemini.instructions import instructions

        return instructions(directory)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.gemini import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.gemini.install import Extension

        return Extension(self, "gemini")


HOST = Gemini()
