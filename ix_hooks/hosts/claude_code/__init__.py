"""Claude Code. It runs one program for each hook, and keeps its transcripts as files."""

from __future__ import annotations

import os
import sys

from ix_hooks.core import quick_json
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform import dirs, shell_is_powershell
from ix_hooks.core.text import shell_line
from ix_hooks.events.event import AGENT_START, BEFORE_TOOL
from ix_hooks.events.payload import told_by_hook_output
from ix_hooks.hosts import Host, load
from ix_hooks.hosts.claude_code import borrowers, payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.events.transcript import TranscriptFiles
    from ix_hooks.hosts.installing import Installer

# The bytes of a transcript that hold a compaction's rows, until the next turn has been written.
_TAIL = 256 * 1024


class ClaudeCode(Host):
    title = "Claude Code"
    program = "claude"
    shell_variable = session_variable = "CLAUDE_CODE_SESSION_ID"
    puts_command_on_path = not shell_is_powershell()  # on Windows a link takes a privilege
    write_reply = staticmethod(payloads.write_reply)
    told_by = staticmethod(told_by_hook_output)

    def home(self) -> str:
        return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")

    def is_set_up(self) -> bool:
        from ix_hooks.hosts.claude_code.plugin import plugin_directory

        return plugin_directory().is_dir()

    def read_event(self, payload: Table, usual_kind: str) -> Event:
        borrower = borrowers.borrower(payload)
        if borrower and (host := load(borrower)).is_set_up():  # or each hook would fire twice
            raise Silence(f"{host.title} has hooks of its own", f"For its payloads, pass --host {borrower}")
        event = payloads.read_event(payload, usual_kind)
        if borrower == "cursor" and event.kind in (BEFORE_TOOL, AGENT_START):
            reason = "Cursor may block a call for what a hook says before it"
            raise Silence(reason, "Run `ix-hooks setup cursor`")
        return event

    def begin_session(self) -> None:
        """Put `ix-hooks` on the PATH, by CLAUDE_ENV_FILE, which the Bash tool runs before each command.

        A directory with one link is added, since our own also holds a `python` that is not the user's.
        """
        script = os.environ.get("CLAUDE_ENV_FILE")
        command = os.path.join(os.path.dirname(os.path.realpath(sys.argv[0])), "ix-hooks")
        if not script or not self.puts_command_on_path or not os.path.exists(command):
            return
        directory = os.path.join(dirs.location("state"), "bin", dirs.file_name_for(command))
        dirs.make_private(directory)
        try:
            os.symlink(command, os.path.join(directory, "ix-hooks"))
        except FileExistsError:
            pass
        line = f'export PATH="$PATH":{shell_line(directory)}\n'
        if line not in (dirs.read_text(script) or ""):
            dirs.append(script, os.fsencode(line))

    def plugin_version(self) -> str:
        root = os.environ.get("CLAUDE_PLUGIN_ROOT")
        if not root:
            return ""
        try:
            manifest = quick_json.loads(dirs.read_text(f"{root}/.claude-plugin/plugin.json") or "")
            if manifest["name"] == "ix-hooks":
                return str(os.path.basename(manifest["version"]))
        except (ValueError, KeyError, TypeError):
            pass
        return ""

    def loads_document(self, directory: str, path: str) -> bool:
        """Count also the files that CLAUDE.md names after an `@`, or is a link to."""
        from ix_hooks.core import disk

        if super().loads_document(directory, path):
            return True
        if f"@{path}" in disk.text_of(directory, "CLAUDE.md").replace("@./", "@"):
            return True
        linked = os.path.realpath(os.path.join(directory, "CLAUDE.md"))
        return linked == os.path.normpath(os.path.join(directory, path))

    def instructions(self, directory: str, agent_type: str) -> list[str]:
        from ix_hooks.hosts.claude_code.instructions import instructions

        return instructions(self.home(), directory, agent_type)

    def recent_compaction(self, event: Event) -> float:
        try:
            with open(event.transcript, "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
                if b'"compact_boundary"' not in file.read():
                    return 0.0
                end = file.tell()
        except (OSError, ValueError):
            return 0.0
        from ix_hooks.hosts.claude_code.transcript import last_compaction

        return last_compaction(event.transcript, max(0, end - _TAIL))

    def recent_outputs(self, event: Event) -> list[str]:
        from ix_hooks.hosts.claude_code.recent import recent_outputs

        return recent_outputs(event)

    def transcript_files(self) -> TranscriptFiles:
        from ix_hooks.hosts.claude_code import transcript

        return transcript

    def installer(self) -> Installer:
        from ix_hooks.hosts.claude_code import install

        return install


HOST = ClaudeCode()
