"""OpenClaw. Its plugin is a JavaScript shim, which takes one answer for each event.

`before_prompt_build` gets the briefing, starting files, recall and the request to store facts. Heartbeats and
scheduled jobs get only the last. `before_tool_call` runs the edit gate. A tool's result gets breaks,
warnings, lessons and hints. `after_tool_call` and `session_end` start a map. `agent_end` does too, and learns
from the turn, also from calls inside Tool Search and Code Mode.

The host drops what was put before a prompt from later turns, so an item may be recalled again after ten
minutes. In Code Mode, a lesson is given only if the script returns the failed command's result. A command
that outlasts its call counts when the model asks `process` how it ended.
"""

from __future__ import annotations

import os

from ix_hooks.events import event as e
from ix_hooks.events.payload import table_of
from ix_hooks.hosts import Host
from ix_hooks.hosts.openclaw import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.hook import Trigger
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import Turn
    from ix_hooks.hosts.installing import Installer

_WORKSPACE_FILES = "soul.md tools.md identity.md user.md heartbeat.md bootstrap.md memory.md"
_INSTRUCTIONS = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "MEMORY")
_LOADED_CHARS = 20_000
# The turns that are read at the end of each. The host hands over the whole session every time.
_RECENT_TURNS = 5


class OpenClaw(Host):
    title = "OpenClaw"
    program = "openclaw"
    shell_variable = "OPENCLAW_SHELL"
    shows_messages = False
    gives_context_before_tools = False
    keeps_prompt_context = False
    gates_whole_edits = True
    keeps_agents_apart = True
    read_event = staticmethod(payloads.read_event)
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(payloads.told_by)

    def home(self) -> str:
        return os.environ.get("OPENCLAW_STATE_DIR") or os.path.expanduser("~/.openclaw")

    def is_set_up(self) -> bool:
        return os.path.isdir(os.path.join(self.home(), "extensions", "ix-hooks"))

    def read_settings(self, payload: Table, event: Event) -> dict[str, str]:
        from ix_hooks.hosts.openclaw import options

        return options.overrides(table_of(payload, "config"), event.start_directory)

    def occasions(self, event: Event) -> list[Event]:
        """Let a tool's result stand for the call's start too, since only then is the model spoken to."""
        if event.native_name == "session_end":
            return [event.replace(kind=e.STOP)]
        if event.native_name == "before_tool_call" and event.action != e.EDIT:
            return []
        if event.native_name != payloads.RESULT:
            return [event]
        if event.action == e.READ and not event.failed:
            return [event.replace(kind=e.BEFORE_TOOL)]
        if event.action not in (e.EDIT, e.SHELL, e.OTHER_WRITER):
            return []
        commands = [call for call in (event, *event.batch) if call.command]
        endings = [call for call in event.batch if call.output]
        whole = event
        if event.action == e.OTHER_WRITER:  # a script may have edited anything
            whole = event.replace(action=e.EDIT, batch=())
        starts = [call.replace(kind=e.BEFORE_TOOL) for call in commands]
        inner = [call for call in event.batch if call.command]
        return [*endings, *starts, *inner, whole.replace(kind=e.AFTER_BATCH), whole]

    def runs(self, trigger: Trigger, event: Event) -> bool:
        """Share a call's hooks between its two reports: the result, which is waited for, and the later."""
        if event.native_name == payloads.RESULT:
            return not trigger.in_background
        return trigger.in_background or event.kind in (e.PROMPT, e.BEFORE_TOOL)

    def can_hold_back(self, event: Event) -> bool:
        return event.native_name == "before_tool_call"

    def takes_held(self, event: Event) -> bool:
        return event.native_name == payloads.RESULT

    def loads_document(self, directory: str, path: str) -> bool:
        return super().loads_document(directory, path) or path.lower() in _WORKSPACE_FILES.split()

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from ix_hooks.hosts.instruction_files import read_file

        return [read_file(f"{directory}/{name}.md")[:_LOADED_CHARS] for name in _INSTRUCTIONS]

    def turns_in(self, event: Event) -> list[Turn]:
        from ix_hooks.hosts.openclaw.transcript import read_turns

        return read_turns(event.messages or [], event.session)[-_RECENT_TURNS:]

    def installer(self) -> Installer:
        from ix_hooks.hosts.openclaw import install

        return install


HOST = OpenClaw()
