"""The plugin's launcher ends a hook that is switched off, and never one that is on."""

import re
import stat
import subprocess

import pytest

from ix_hooks.core import context, settings
from ix_hooks.hooks import all_hooks
from tests.support.host import CHECKOUT

HOOKS = {hook.name: hook for hook in all_hooks()}
SWITCHES = sorted({switch.name for hook in HOOKS.values() for switch in hook.switches})
# They note the turns during which learning is off.
WITNESSES = {name for name, hook in HOOKS.items() if hook.witness}


@pytest.fixture
def ended(box, monkeypatch):
    """A function that names the hooks which end in the launcher, and those that Python holds to be off."""
    programs = box.root / "bin"
    programs.mkdir()
    for name in ("ix-hooks", *HOOKS):
        (programs / name).write_text("#!/bin/sh\necho started\n")
        (programs / name).chmod(0o755)

    def run(env=None, names=HOOKS):
        for name, value in (env or {}).items():
            monkeypatch.setenv(name, value)
        with context.Context():
            off = {name for name, hook in HOOKS.items() if is_off(hook)}
        variables = box.env | (env or {}) | {"PATH": f"{programs}:/usr/bin:/bin"}
        argv = ["sh", CHECKOUT / "scripts/launch"]
        options = {"env": variables, "input": b"{}", "stderr": subprocess.STDOUT}
        said = {name: subprocess.check_output([*argv, name], **options) for name in names}
        assert set(said.values()) <= {b"", b"started\n"}
        return {name for name in names if not said[name]}, off

    return run


def is_off(hook):
    return not settings.HOOKS.is_on() or (hook.switches and not any(each.is_on() for each in hook.switches))


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize("is_on", [False, True])
@pytest.mark.parametrize("switch", SWITCHES)
def test_it_agrees_with_python_on_each_switch(box, ended, switch, is_on, in_file):
    env = {switch: "on" if is_on else "off"}
    if in_file:
        box.configure(f"{switch.removeprefix('IX_').lower()} = {str(is_on).lower()}\n")
        env = {}
    in_launcher, off = ended(env)
    assert in_launcher == off


def test_the_environment_beats_the_file_and_the_witnesses_run_while_learning_is_off(box, ended):
    box.configure("hooks = false\ngrep_intercept = true\n")
    assert ended()[0] == HOOKS.keys() - WITNESSES
    assert ended({"IX_HOOKS": "on"})[0] == {"ix-dependents", "ix-pre-edit"}
    assert "ix-recall" not in ended({"IX_AUTO_RECALL": "off", "IX_KEEP_EXCHANGES": "off"})[0]


@pytest.mark.parametrize(
    "saved",
    [
        b"grepIntercept = true\nIX_EDIT_DEPENDENTS = 'on'",
        b"[grep]\nintercept = true\n[pre-edit]\ngate = 'ask'\n",
        b'[projects."/srv/shop"]\nverify = false\n',
        b"# mine\r\nverify = false # slow\r\ntests-to-run = true\r\n",
        "grep_intercept = true\n".encode("utf-16"),
        "grep_intercept = true\n".encode("utf-8-sig"),
        b"# verify = false\nbriefing = 'offer'\n",
    ],
)
def test_no_spelling_ends_a_hook_that_is_on(box, ended, saved):
    box.configure(saved)
    in_launcher, off = ended()
    assert in_launcher <= off


def test_the_debug_log_gets_its_exit_line(box, ended):
    log = box.root / "debug.log"
    assert ended({"IX_DEBUG_LOG": str(log)}, ["ix-bash"])[0] == {"ix-bash"}
    last = log.read_text().splitlines()[-1]
    assert re.fullmatch(r"\[\d{4}-\d\d-\d\dT[\d:]{8}\] \[ix-bash\] EXIT ms=0 rc=0 tool=-", last)
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert not ended({"IX_DEBUG_LOG": str(box.root / "new/debug.log")}, ["ix-bash"])[0]
    box.configure(f'debug_log = "{log}"')
    assert not ended({"IX_DEBUG_LOG": ""}, ["ix-bash"])[0]
