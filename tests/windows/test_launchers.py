"""The entries that start a hook without `sh`. Those for PowerShell also run in `pwsh` on other systems."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.claude_code import plugin
from ix_hooks.hosts.claude_code.registration import without_shell
from ix_hooks.hosts.installing import entry_point, run_host, starts
from ix_hooks.hosts.registering import launcher
from tests.support.shop import ALL_ON, FILES

OUTER_PATH = os.environ["PATH"]
AWKWARD = "O'Neil & Zo\u00eb\u2019s $HOME %OS% \u65e5\u672c"
# It takes the place of Python's own module, if PYTHONPATH is left.
TRAP = {"json.py": "raise SystemExit(2)"}
FACT = "The warehouse in Z\u00fcrich closes on Mondays, \u65e5\u672c too."


@pytest.fixture(autouse=True)
def _as_the_command(machine, monkeypatch):
    monkeypatch.setattr("sys.argv", [machine.program("ix-hooks")])


@pytest.fixture(params=["pwsh", "powershell"])
def powershell(request, machine, monkeypatch):
    """Runs a line as the hosts do, and returns its output. Any other sign would reach the user."""
    program = shutil.which(request.param, path=OUTER_PATH)
    if not program or shutil.which("winecfg", path=os.environ.get("SYSTEMROOT", "") + r"\system32"):
        pytest.skip(f"needs {request.param}")  # Wine's own does nothing
    monkeypatch.setattr("ix_hooks.core.platform.shell_is_powershell", lambda: True)
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def run(line, payload, **env):
        argv = [program, "-NoProfile", "-NonInteractive", "-Command", line]
        environment = dict(os.environ) | machine.env | quiet | env
        done = subprocess.run(argv, input=payload, env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    return run


@pytest.mark.parametrize("follows_a_pipe", [False, True])
def test_an_entry_in_powershell(machine, powershell, follows_a_pipe):
    project = machine.folder(TRAP | {"a.py": ""})
    assert project.cli("remember", FACT).returncode == 0
    folder = machine.root / AWKWARD / "ix-hooks"
    folder.mkdir(parents=True)
    program = Path(shutil.copy(machine.program("ix-event"), folder))
    ((file, text),) = launcher.files(folder, program, "gemini").items()
    file.write_bytes(text.encode())
    line = launcher.command(folder, follows_a_pipe=follows_a_pipe)
    assert launcher.is_run_by(line)
    event = {"hook_event_name": "BeforeAgent", "session_id": "s", "cwd": str(project.path)}
    prompt = "When does the warehouse in Z\u00fcrich close?"
    payload = json.dumps(event | {"prompt": prompt, "more": " " * 100_000}, ensure_ascii=False).encode()
    if follows_a_pipe:  # as Cursor does it
        stored = machine.root / "payload.json"
        stored.write_bytes(payload)
        read = f"Get-Content -LiteralPath '{stored}' -Encoding UTF8 -Raw"
        line, payload = f"$OutputEncoding = [Text.Encoding]::UTF8; {read} | & {{ $input | {line} }}", b""

    reply = json.loads(powershell(line, payload, PYTHONPATH=str(project.path), PYTHONHOME=str(folder)))
    assert FACT in reply["hookSpecificOutput"]["additionalContext"]
    for gone in (program, file):
        gone.unlink()
        assert powershell(line, payload) == ""


def test_claude_codes_entry(machine):
    project = machine.folder(FILES | TRAP, name=AWKWARD)
    entry = without_shell(next(hook for hook in all_hooks() if hook.name == "ix-bash"))
    search = {"tool_name": "PowerShell", "tool_input": {"command": r"gci .\shop -r | sls cart_total"}}
    payload = json.dumps(search | {"cwd": str(project.path)}, ensure_ascii=False).encode()

    def run(*options):
        argv = [entry["command"], *options, *entry["args"]]
        env = machine.env | ALL_ON | {"PYTHONPATH": str(project.path)}
        done = subprocess.run(argv, input=payload, env=env, cwd=project.path, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    # The first run compiles the modules, which under Wine can outlast the hook's deadline.
    assert b"shop/checkout.py:6" in (run() or run())
    assert run("-S") == b""  # with no site-packages, as if it were uninstalled


def test_setting_up_claude_code_needs_no_sh(windows, machine, monkeypatch):
    tools = machine.root / "R & D"
    tools.mkdir()
    (tools / "claude.cmd").write_text("@echo []\n")
    monkeypatch.setenv("PATH", str(tools))
    assert run_host("Claude Code", "claude", "plugin", "list").strip() == "[]"
    plugin.install(all_hooks())
    registered = json.loads((plugin.plugin_directory() / "hooks.json").read_text())["hooks"]
    entries = [entry for groups in registered.values() for group in groups for entry in group["hooks"]]
    assert {entry["command"] for entry in entries} == {sys.executable}
    assert all(os.path.isfile(entry["args"][-1]) for entry in entries)
    assert starts(entry_point("ix-session"))
    skill = (plugin.plugin_directory() / "skills/ix-remember/SKILL.md").read_text("utf-8")
    assert "- PowerShell(ix-hooks remember *)" in skill
