"""Registers the hooks in Codex's `hooks.json`. Trusting them is left to the user."""

from collections.abc import Iterator
from pathlib import Path

from ix_hooks.core.findings import Finding
from ix_hooks.hosts.codex import checks
from ix_hooks.hosts.codex.payloads import KINDS
from ix_hooks.hosts.installing import Setup
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.installer import FileInstaller
from ix_hooks.hosts.registering.receipt import Receipt
from ix_hooks.hosts.registering.shared_file import SharedFile
from ix_hooks.hosts.users_json import Document

# Codex forgets its trust in an entry that changes in any way, so no release may change these.
_MATCHERS = {"PreToolUse": "^(Bash|apply_patch)$", "PostToolUse": "^(Bash|apply_patch|mcp__.*)$"}
# It allows no more at the end of a session, and warns of a longer time at every start.
_TIMEOUTS = {"SessionEnd": 3}
# It keeps a skill out of the model's list, and `$name` still invokes it.
_HIDDEN = "policy:\n  allow_implicit_invocation: false\n"


class CodexInstaller(FileInstaller):
    def shared_file(self) -> SharedFile:
        return SharedFile(self.home / "hooks.json", {event: self._entry(event) for event in KINDS})

    def _entry(self, event: str) -> Document:
        timeout = _TIMEOUTS.get(event, launcher.TIMEOUT)
        hooks = [{"type": "command", "command": launcher.command(self.folder), "timeout": timeout}]
        if event in _MATCHERS:
            return {"matcher": _MATCHERS[event], "hooks": hooks}
        return {"hooks": hooks}

    def skill_files(self) -> dict[Path, str]:
        files = super().skill_files()
        skills = [path for path in files if path.name == "SKILL.md"]
        ours = [skill for skill in skills if not self._is_taken(skill, files[skill])]
        return files | {skill.parent / "agents" / "openai.yaml": _HIDDEN for skill in ours}

    def _is_taken(self, skill: Path, text: str) -> bool:
        """Say whether the user has a skill of that name, which must not be hidden."""
        is_other = skill.exists() and skill.read_bytes() != text.encode()
        return is_other and str(skill) not in Receipt(self.folder).checksums

    def advice(self) -> Iterator[str]:
        yield (
            f"Codex runs no hook until you trust it: start `codex`, enter /hooks, and trust the {len(KINDS)} "
            "that run ix-hooks/launch. `ix-hooks doctor` says whether any is left."
        )

    def problems(self) -> Iterator[Finding]:
        return checks.problems(self.home, self.shared_file())

    def remove(self, setup: Setup) -> None:
        before = checks.hooks_by_place(self.shared_file().read())
        super().remove(setup)
        after = checks.hooks_by_place(self.shared_file().read())
        if moved := {event for (event, place), hook in after.items() if before.get((event, place)) != hook}:
            setup.say(
                f"Your own hooks for {', '.join(sorted(moved))} have moved up in hooks.json. Codex trusts "
                "a hook by its place, so they will not run until you trust them again with /hooks."
            )
