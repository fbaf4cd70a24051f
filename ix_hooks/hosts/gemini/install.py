"""Sets Gemini CLI up with an extension, which needs no edit to the user's settings."""

import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ix_hooks import __version__
from ix_hooks.core.findings import FAIL, WARN, Finding
from ix_hooks.events.event import EDIT
from ix_hooks.events.payload import table_of, tables_of
from ix_hooks.hosts.commented_json import read_settings
from ix_hooks.hosts.gemini import settings_files
from ix_hooks.hosts.gemini.payloads import ACTIONS, KINDS, MCP_PREFIX
from ix_hooks.hosts.installing import REPLACED, shipped_files
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.installer import FileInstaller
from ix_hooks.hosts.registering.skills import brief_with_method, read_markdown, with_brief_names

NAME = "ix-hooks"
# What is said before a call is dropped, so only an edit, which can be held back, is looked at then.
_TOOLS = {
    "BeforeTool": [tool for tool, action in ACTIONS.items() if action == EDIT],
    "AfterTool": [*ACTIONS, f"{MCP_PREFIX}.*"],
}
_OWN_PROGRAM = r"\bix-[a-z-]+\b.*--host[ =]gemini"


class Extension(FileInstaller):
    def own_files(self) -> dict[Path, str]:
        manifest = {"name": NAME, "version": __version__, "description": "A code graph, memory and lessons"}
        hooks = {"hooks": {event: [self._group(event)] for event in KINDS}}
        documents = {"gemini-extension.json": manifest, "hooks/hooks.json": hooks}
        return {self.folder / name: f"{json.dumps(each, indent=2)}\n" for name, each in documents.items()}

    def _group(self, event: str) -> dict[str, Any]:
        command, milliseconds = launcher.command(self.folder), launcher.TIMEOUT * 1000
        hooks = [{"name": NAME, "type": "command", "command": command, "timeout": milliseconds}]
        if event in _TOOLS:
            return {"matcher": f"^({'|'.join(_TOOLS[event])})$", "hooks": hooks}
        return {"hooks": hooks}

    def skills_folder(self) -> Path:
        return self.folder / "commands"

    def skill_files(self) -> dict[Path, str]:
        """Make each skill a command. As a skill it would be in every request, for the model to start."""
        files = sorted(shipped_files().glob("skills/*/SKILL.md"))
        return {self.skills_folder() / f"{file.parent.name}.toml": _command(file) for file in files}

    def problems(self) -> Iterator[Finding]:
        directory = os.getcwd()
        switches = settings_files.section(directory, "hooksConfig")
        if switches.get("enabled") is False:
            remedy = "Remove hooksConfig.enabled from its settings.json"
            yield Finding(FAIL, "all hooks are switched off in Gemini CLI", remedy)
        for path in settings_files.paths(directory):
            yield from _problems_in(path)
        if self._is_disabled_in(directory):
            remedy = f"Run: gemini extensions enable {NAME}"
            yield Finding(FAIL, "the extension is disabled here in Gemini CLI", remedy)
        for manifest in sorted(self.folder.parent.glob("*/gemini-extension.json")):
            name = read_settings(str(manifest)).get("name")
            if name == NAME and manifest.parent != self.folder:
                yield Finding(FAIL, f"Gemini CLI has a second copy in {manifest.parent}", "Delete it")
            elif name in [*REPLACED] and not self._is_disabled_in(directory, name):
                detail = f"{REPLACED[name]} is active in Gemini CLI too, so the model is told things twice"
                yield Finding(WARN, detail, f"Run: gemini extensions disable {name}")

    def _is_disabled_in(self, directory: str, name: str = NAME) -> bool:
        """Follow the host's rules, each a path that may begin with `!`. The last one that matches holds."""
        listed = read_settings(str(self.folder.parent / "extension-enablement.json"))
        place = f"/{Path(directory).as_posix().strip('/')}/"
        rules = _strings(table_of(listed, name).get("overrides"))
        matching = [rule for rule in rules if fnmatchcase(place, rule.removeprefix("!"))]
        return bool(matching) and matching[-1].startswith("!")


def _problems_in(path: str) -> Iterator[Finding]:
    settings = read_settings(path)
    if NAME in _strings(table_of(settings, "hooksConfig").get("disabled")):
        yield Finding(FAIL, f"the hooks are disabled in {path}", f"In Gemini CLI, run: /hooks enable {NAME}")
    events = table_of(settings, "hooks")
    groups = [group for event in events for group in tables_of(events, event)]
    commands = [str(hook.get("command")) for group in groups for hook in tables_of(group, "hooks")]
    if any(launcher.is_run_by(command) or re.search(_OWN_PROGRAM, command) for command in commands):
        yield Finding(WARN, f"{path} runs our hooks a second time", "Take those entries out")


def _strings(value: object) -> list[str]:
    return [str(each) for each in value] if isinstance(value, list) else []


def _command(file: Path) -> str:
    """Write a skill as a command. It holds its briefs, since the model may not read outside the project.

    The first line is what tells the expanded command from a typed prompt.
    """
    skill = read_markdown(file)
    body, briefs = with_brief_names(skill.with_arguments("{{args}}"))
    parts = [f"This is the command /{file.parent.name} of ix-hooks.", body.strip()]
    parts += [f"# {brief.name}\n\n{brief_with_method(brief).strip()}" for brief in briefs]
    fields = {"description": skill.description, "prompt": "\n\n".join(parts)}
    return "".join(f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in fields.items())
