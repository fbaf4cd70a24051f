"""Codex CLI. Its hooks have Claude Code's shape, but only its transcript says how a command ended.

Where the transcript has no exit code, a command failed if it names an error and does not only read. A long
command is checked when the model collects it.
"""

from __future__ import annotations

import os

from ix_hooks.events.payload import told_by_hook_output
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.codex import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles
    from ix_hooks.hosts.installing import Installer


class Codex(BridgedHost):
    title = "Codex"
    program = "codex"
    shell_variable = "CODEX_THREAD_ID"
    session_variable = "CODEX_SESSION_ID"
    uses_login_shell = True
    kinds = payloads.KINDS
    speaking_events = payloads.SPEAKING_EVENTS
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(told_by_hook_output)

    def home(self) -> str:
        """Resolve links in CODEX_HOME, as Codex does for the names under which it records trust."""
        if chosen := os.environ.get("CODEX_HOME"):
            return os.path.realpath(chosen)
        return os.path.join(os.path.expanduser("~"), ".codex")

    def read_event(self, payload: Table, usual_kind: str) -> Event:
        event = payloads.read_event(payload, self.usual_name(usual_kind))
        if event.prompt:
            from ix_hooks.hosts.codex import prompts  # no tool call pays for it

            event.prompt = prompts.request_in(event.prompt)
            # A subagent's prompt is written by the model.
            event.is_from_user = not event.agent and not prompts.is_command(event.prompt, event.cwd)
        return event

    def can_ask(self, event: Event) -> bool:
        return False  # Codex drops a reply that asks, and runs the tool

    def loads_document(self, directory: str, path: str) -> bool:
        from ix_hooks.hosts.codex.instructions import loads_document

        return loads_document(directory, path)

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from ix_hooks.hosts.codex.instructions import instructions

        return instructions(self.home(), directory)

    def recent_compaction(self, event: Event) -> float:
        from ix_hooks.hosts.codex.recent import recent_compaction

        return recent_compaction(event.transcript)

    def recent_outputs(self, event: Event) -> list[str]:
        from ix_hooks.hosts.codex.recent import recent_outputs

        return recent_outputs(event.transcript)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.codex import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.codex.install import CodexInstaller

        return CodexInstaller(self, "codex")


HOST = Codex()
