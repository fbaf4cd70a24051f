"""GitHub Copilot CLI. It runs hooks one after another, so `ix-event` answers each event.

A message to the user that comes with context waits for the turn's end. A continuation that another hook
forces gets recall, but is not learnt as the user's words.

A resumed session may be given a memory again. A failure with over 20 kB of output teaches no lesson.
"""

from __future__ import annotations

from ix_hooks.events import event as e
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.copilot import payloads, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles
    from ix_hooks.hosts.installing import Installer

# A subagent sends these as if it were a session of its own.
_OF_MAIN_AGENT = (e.SESSION_START, e.PROMPT, e.STOP, e.SESSION_END)


class Copilot(BridgedHost):
    title = "Copilot CLI"
    program = "copilot"
    shell_variable = session_variable = "COPILOT_AGENT_SESSION_ID"
    shows_messages_beside_context = False
    kinds = payloads.KINDS
    speaking_events = payloads.SPEAKING_EVENTS
    home = staticmethod(places.home)
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(payloads.told_by)

    def read_event(self, payload: Table, usual_kind: str) -> Event:
        return payloads.read_event(payload, self.usual_name(usual_kind))

    def occasions(self, event: Event) -> list[Event]:
        if event.agent and event.kind in _OF_MAIN_AGENT:
            return []
        return super().occasions(event)

    def loads_document(self, directory: str, path: str) -> bool:
        from ix_hooks.hosts.copilot.instructions import loads_document

        return loads_document(directory, path)

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from ix_hooks.hosts.copilot.instructions import instructions

        return instructions(directory, agent_type)

    def recent_outputs(self, event: Event) -> list[str]:
        from ix_hooks.hosts.copilot.recent import recent_outputs

        return recent_outputs(event)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.copilot import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.copilot.install import CopilotInstaller

        return CopilotInstaller(self, "copilot")


HOST = Copilot()
