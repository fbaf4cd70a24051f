"""Registers the hooks in `~/.cursor/hooks.json`, which is the user's."""

from collections.abc import Iterator

from ix_hooks.core.findings import FAIL, WARN, Finding
from ix_hooks.hosts.cursor import payloads
from ix_hooks.hosts.installing import REPLACED
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.installer import FileInstaller
from ix_hooks.hosts.registering.shared_file import SharedFile
from ix_hooks.hosts.users_json import Document

# Not `afterFileEdit` and `afterShellExecution`, which repeat `postToolUse` and cannot reach the model.
_EVENTS = ("sessionStart", payloads.PROMPT, "afterAgentResponse", "preCompact", "stop", "sessionEnd")
_MATCHERS = {
    payloads.RESULT: f"^({'|'.join(payloads.TOOLS)}|{payloads.MCP}.*)$",
    payloads.FAILURE: "^Shell$",
}


class CursorInstaller(FileInstaller):
    caveat = "untested: it follows Cursor's documentation, and has not been run with Cursor"

    def shared_file(self) -> SharedFile:
        command = launcher.command(self.folder, follows_a_pipe=True)
        entry: Document = {"command": command, "timeout": launcher.TIMEOUT}
        entries = dict.fromkeys(_EVENTS, entry)
        entries |= {event: entry | {"matcher": matcher} for event, matcher in _MATCHERS.items()}
        return SharedFile(self.home / "hooks.json", entries, header={"version": 1})

    def problems(self) -> Iterator[Finding]:
        shared = self.shared_file()
        version = shared.read().get("version")
        if not isinstance(version, int | float) or version < 1:
            yield Finding(
                FAIL, f"Cursor ignores {shared.path}, which has no valid version", 'Set "version": 1'
            )
        for name, title in REPLACED.items():
            if (plugin := self.home / "plugins" / "local" / name).is_dir():
                yield Finding(WARN, f"{title} is in Cursor too, and does the same work", f"Remove {plugin}")
