"""Cursor. This follows its documentation and what its users report, and has not been run with Cursor itself.

No hook is registered before a tool call, since Cursor blocks the call if it dislikes that hook's output.

Recall relies on an undocumented field, and subagents get no line from `ix-session`. With several workspace
folders, memory uses the first. If Codex is set up too, Cursor may list the skills twice.
"""

from __future__ import annotations

import os

from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.events import event as e
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.cursor import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.hook import Trigger
    from ix_hooks.events.transcript import TranscriptFiles, Turn
    from ix_hooks.hosts.installing import Installer

_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", ".cursorrules")


class Cursor(BridgedHost):
    title = "Cursor"
    program = "cursor-agent"
    shell_variable = "CURSOR_AGENT"
    session_variable = "CURSOR_CONVERSATION_ID"
    shows_messages = False
    gives_context_before_tools = False
    kinds = payloads.KINDS
    speaking_events = payloads.SPEAKING_EVENTS
    started_late = (e.SEARCH, e.FIND_FILES, e.SHELL, e.READ, e.EDIT)
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(payloads.told_by)

    def home(self) -> str:
        return os.path.expanduser("~/.cursor")  # CURSOR_CONFIG_DIR does not move the hooks

    def read_event(self, payload: payloads.Table, usual_kind: str) -> Event:
        return payloads.read_event(payload, self.usual_name(usual_kind))

    def observe(self, event: Event) -> None:
        from ix_hooks.hosts.cursor import recording

        recording.observe(event)

    def occasions(self, event: Event) -> list[Event]:
        """Learn the turn under way before a compaction, so that the hand-off has it."""
        if event.was_compacted:
            return [event.replace(kind=e.STOP, context_was_reset=False), event]
        return super().occasions(event)

    def runs(self, trigger: Trigger, event: Event) -> bool:
        return event.kind != e.STOP or trigger.in_background  # nothing that is said then is shown

    def can_hold_back(self, event: Event) -> bool:
        return False

    def reaches_user(self, event: Event) -> bool:
        """A session starts when a chat is opened, and the model may never be asked anything in it."""
        return event.native_name == payloads.PROMPT

    def loads_document(self, directory: str, path: str) -> bool:
        name = os.path.basename(path).lower()
        return name in map(str.lower, _INSTRUCTIONS) or "/.cursor/" in f"/{forward_slashes(path).lower()}"

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from glob import escape, glob

        from ix_hooks.hosts.instruction_files import read_file

        rules = map(read_file, glob(f"{escape(directory)}/.cursor/rules/**/*.mdc", recursive=True))
        always = [text for text in rules if "\nalwaysApply: true" in text.partition("\n---")[0]]
        return [*(read_file(f"{directory}/{name}") for name in _INSTRUCTIONS), *always]

    def turns_in(self, event: Event) -> list[Turn]:
        from ix_hooks.hosts.cursor.recorded import turns_of

        return turns_of(event)

    def after_learning(self, event: Event, turns: list[Turn]) -> None:
        from ix_hooks.hosts.cursor.recorded import discard

        if not event.was_compacted:  # the turn goes on
            discard(event, turns)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.cursor import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.cursor.install import CursorInstaller

        return CursorInstaller(self, payloads.NAME)


HOST = Cursor()
