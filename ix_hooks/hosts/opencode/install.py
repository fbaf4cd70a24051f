"""Registers the hooks with OpenCode, which loads every JavaScript file in its `plugins` folder."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ix_hooks.core.findings import FAIL, WARN, Finding
from ix_hooks.events.event import EDIT
from ix_hooks.hosts.bridged import BridgedHost
from ix_hooks.hosts.installing import REPLACED
from ix_hooks.hosts.instruction_files import read_file
from ix_hooks.hosts.opencode import messages, payloads
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.installer import FileInstaller
from ix_hooks.hosts.registering.receipt import Receipt

# The turns that are read at the end of each, since an error may be fixed a prompt or two later.
_RECENT_TURNS = 5
_SIGNATURE = "Written by `ix-hooks setup opencode`"


class OpenCodeInstaller(FileInstaller):
    def __init__(self, host: BridgedHost, command_link: str) -> None:
        super().__init__(host, payloads.NAME)
        self._link = Path(command_link)

    def launcher_files(self) -> dict[Path, str]:
        return {}  # the plugin starts `ix-event` itself

    def own_files(self) -> dict[Path, str]:
        setup = {
            "program": str(self.program),
            "seconds": launcher.TIMEOUT,
            "before": [tool for tool, action in payloads.ACTIONS.items() if action == EDIT],
            "after": [*payloads.ACTIONS],
            "parts": messages.PARTS,
            "turns": _RECENT_TURNS,
            "commandKey": payloads.COMMAND_KEY,
            "bin": str(self._link.parent),
            "sessionVariable": self.host.session_variable,
        }
        template = Path(__file__).with_name("plugin.js").read_text("utf-8")
        return {self._plugin(): template.replace("SETUP = {}", f"SETUP = {json.dumps(setup)}")}

    def _put_in(self, receipt: Receipt) -> list[Path]:
        """Link the command into a folder of its own: ours also holds a `python` that is not the user's."""
        kept = super()._put_in(receipt)
        receipt.make_folder(self._link.parent)
        self._link.unlink(missing_ok=True)
        if os.name != "nt":  # where a link takes a privilege
            self._link.symlink_to(self.program.with_name("ix-hooks"))
        return kept

    def _take_out(self, receipt: Receipt) -> list[Path]:
        with suppress(OSError):  # it is gone already
            self._link.unlink()
            self._link.parent.rmdir()
        return super()._take_out(receipt)

    def advice(self) -> Iterator[str]:
        yield "Restart OpenCode if it is running."
        for problem in self.problems():
            yield f"Warning: {problem.detail}. {problem.remedy}"

    def problems(self) -> Iterator[Finding]:
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield Finding(WARN, "OPENCODE_PURE keeps OpenCode from loading the hooks", "Unset it")
        folders = [self.home, Path.home() / ".opencode", Path.cwd() / ".opencode"]
        if further := os.environ.get("OPENCODE_CONFIG_DIR"):
            folders.append(Path(further))
        for folder in dict.fromkeys(folder.resolve() for folder in folders):
            yield from self._other_plugins(folder)

    def _other_plugins(self, folder: Path) -> Iterator[Finding]:
        for file in sorted(folder.glob("plugin*/*.[jt]s")):
            if file.parent.name not in ("plugin", "plugins") or file.resolve() == self._plugin().resolve():
                continue
            if _SIGNATURE in read_file(str(file)):
                yield Finding(FAIL, f"{file} is a second copy, so OpenCode runs each hook twice", "Delete it")
            elif name := _replaced(file.stem):
                yield Finding(FAIL, f"{name} is in OpenCode, and ix-hooks replaces it", f"Delete {file}")
        for file in sorted(folder.glob("opencode.json*")):
            # The file may have comments, so the list is looked for and not parsed.
            listed = re.search(r'(?m)^[^/\n]*"plugin"\s*:\s*\[([^\]]*)', read_file(str(file)))
            if listed and (name := _replaced(re.sub(r"(?m)^\s*//.*", "", listed[1]))):
                remedy = f'Take it out of "plugin" in {file}'
                yield Finding(FAIL, f"{name} is in OpenCode, and ix-hooks replaces it", remedy)

    def _plugin(self) -> Path:
        return self.home / "plugins" / "ix-hooks.js"


def _replaced(text: str) -> str:
    """Name the plugin that ix-hooks replaces, if a file's name or a list of plugins has one."""
    names = REPLACED | dict.fromkeys(("ix-plugin", "ix-opencode-plugin"), REPLACED["ix-memory"])
    return next((name for key, name in names.items() if re.search(rf"(?<![\w-]){key}(?![\w-])", text)), "")
