"""OpenCode. It loads plugin.js, which starts `ix-event` for a callback and hands over a turn's messages.

The agent's shell gets `OPENCODE_SESSION_ID` and, except on Windows, `ix-hooks` last on its PATH. `opencode
run` shows no toasts, so one-time notices wait. In sessions from before `setup`, `learn` takes a slash
command's template for the user's words.

The line of `ix-session` comes with the first prompt.
"""

from __future__ import annotations

import os

from ix_hooks.events import event as e
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.opencode import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ix_hooks.events.event import Event, Reply
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles, Turn
    from ix_hooks.hosts.installing import Installer


class OpenCode(BridgedHost):
    title = "OpenCode"
    program = "opencode"
    shell_variable = "OPENCODE"
    session_variable = "OPENCODE_SESSION_ID"  # set by the plugin
    gives_context_before_tools = False
    kinds = payloads.KINDS
    speaking_events = (payloads.MESSAGE, payloads.AFTER)
    started_late = (e.READ, e.SEARCH, e.FIND_FILES, e.SHELL)
    read_event = staticmethod(payloads.read_event)
    told_by = staticmethod(payloads.told_by)

    def home(self) -> str:
        return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")

    def command_link(self) -> str:
        """Return the link to `ix-hooks`, whose folder the plugin adds to the PATH of the agent's shell."""
        return os.path.join(self.folder(), "bin", "ix-hooks")

    @property
    def puts_command_on_path(self) -> bool:  # type: ignore[override]
        return os.path.exists(self.command_link())

    def write_reply(self, event: Event, reply: Reply) -> Table:
        """Write what the plugin applies. It appends `context`, shows `message`, and throws `deny`."""
        output: Table = {"message": reply.message}
        if not self.holds_context(event):
            output["context"] = reply.context
        if self.can_hold_back(event):
            output["deny"] = reply.deny
        return {key: text for key, text in output.items() if text}

    def can_ask(self, event: Event) -> bool:
        return False

    def reaches_user(self, event: Event) -> bool:
        """A message is a toast, which only an interface shows."""
        return not event.is_headless

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        """Read the user's file and the project's. Of each, the host loads the first name that it finds."""
        from ix_hooks.hosts.instruction_files import read_file

        users = (os.path.join(self.home(), "AGENTS.md"), os.path.expanduser("~/.claude/CLAUDE.md"))
        projects = [os.path.join(directory, name) for name in ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")]
        return [read_file(next(filter(os.path.isfile, paths), "")) for paths in (users, projects)]

    def loads_document(self, directory: str, path: str) -> bool:
        if path == "CONTEXT.md":
            return not any(os.path.isfile(f"{directory}/{name}.md") for name in ("AGENTS", "CLAUDE"))
        return super().loads_document(directory, path) or "/.opencode/" in f"/{path}"

    def turns_in(self, event: Event) -> list[Turn]:
        from ix_hooks.hosts.opencode.messages import turns_of

        return turns_of(event.messages or [])

    def stored_sessions(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, list[Turn]]]:
        from ix_hooks.hosts.opencode.database import sessions

        return sessions(is_wanted)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.opencode import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.opencode.install import OpenCodeInstaller

        return OpenCodeInstaller(self, self.command_link())


HOST = OpenCode()
