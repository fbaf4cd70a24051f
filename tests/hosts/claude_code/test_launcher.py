"""The plugin's launcher ends a hook that is switched off or has no work, and never another."""

import json
import os
import re
import stat
import subprocess
import time
from pathlib import Path

import pytest

from ix_hooks.core import context, settings
from ix_hooks.core.platform import dirs
from ix_hooks.events.event import SHELL, Event
from ix_hooks.events.shell.effects import may_write
from ix_hooks.events.shell.writes import writes_of
from ix_hooks.hooks import all_hooks
from ix_hooks.memory.schema import MEMORY
from tests.support.host import CHECKOUT

HOOKS = {hook.name: hook for hook in all_hooks()}
SWITCHES = sorted({switch.name for hook in HOOKS.values() for switch in hook.switches})
# They note the turns during which learning is off.
WITNESSES = {name for name, hook in HOOKS.items() if hook.witness}


@pytest.fixture
def launch(box):
    """A function that gives the payload as a hook's program received it, or None if none was started."""
    programs = box.root / "bin"
    programs.mkdir()
    for name in ("ix-hooks", *HOOKS):
        (programs / name).write_text("#!/bin/sh\nexec cat\n")
        (programs / name).chmod(0o755)

    def run(name, payload, env=None):
        variables = box.env | (env or {}) | {"PATH": f"{programs}:/usr/bin:/bin"}
        sent = json.dumps(payload, separators=(",", ":"), ensure_ascii=False).encode()
        argv = ["sh", CHECKOUT / "scripts/launch", name]
        said = subprocess.check_output(argv, env=variables, input=sent, stderr=subprocess.STDOUT)
        return json.loads(said) if said else None

    return run


@pytest.fixture
def ended(box, launch, monkeypatch):
    """A function that names the hooks which end in the launcher, and those that Python holds to be off."""
    memory = Path(dirs.location("data"), "memory.db")  # without which ix-rules has no work
    memory.parent.mkdir(parents=True, exist_ok=True)
    memory.touch()

    def run(env=None, names=HOOKS):
        for name, value in (env or {}).items():
            monkeypatch.setenv(name, value)
        with context.Context():
            off = {name for name, hook in HOOKS.items() if is_off(hook)}
        return {name for name in names if launch(name, {}, env) is None}, off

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


def shell_call(command, output=""):
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}


@pytest.mark.parametrize(
    "command",
    [
        "ls",
        "grep -rn cart_total --include=*.py . 2>/dev/null | head -20",
        r"""cd shop && rg -n "def (a|b)\b" 'x; y > z\|w' || echo none; git diff --stat""",
        "nl -ba shop/cart.py | sed -n '10,40p'",
        "find . -name '*.py'",
    ],
)
def test_a_line_that_plainly_only_reads_starts_no_hook_that_follows_edits(launch, command):
    assert not may_write(command)
    call = shell_call(command, "a > b")
    assert launch("ix-ingest", call) is None
    assert launch("ix-generated", call) is None
    assert launch("ix-advise", call) is None
    assert launch("ix-advise", call | {"hook_event_name": "PostToolUseFailure"})
    assert launch("ix-ingest", call, {"IX_BASH_EDIT_CLASSIFIER": "off"}) == call


@pytest.mark.parametrize(
    "command",
    [
        "cat a > b",
        "echo 'é' >> b",
        "ls\nrm a",
        "ls; rm a",
        "ls & rm a",
        "ls | xargs rm",
        "ls $(rm a)",
        'ls "$(rm a)"',
        'ls "`rm a`"',
        'echo "a\\" " > b "c"',
        "echo 'a\\' > b 'c'",
        "echo \\' > b \\'",
        'echo "\'" > b "\'"',
        "lsof",
        "cat a 2>/dev/null.py",
        "sed -n 1p -i a",
        "sed -n '1w b' a",
        "find . -delete",
        "git diff --output=a",
        "git stash",
    ],
)
def test_any_other_line_reaches_its_hook_whole(launch, command):
    assert may_write(command)
    call = shell_call(command, json.dumps(shell_call("ls"), separators=(",", ":")) + " %s \\n\n" * 20_000)
    assert launch("ix-ingest", call) == call


@pytest.mark.parametrize(
    ("command", "is_by_hand"),
    [
        ("make docs && python3 tests/run.py -v 2>&1 | tail -5", False),
        ("git commit -m 'Use sed -i'", False),
        ("make; echo 1 >> a.py", True),
        ("python3 -c \"open('a.py', 'w').write('1')\"", True),
    ],
)
def test_only_a_line_that_may_spell_out_an_edit_starts_the_hook_for_generated_files(
    launch, tmp_path, command, is_by_hand
):
    (tmp_path / "a.py").touch()
    writes = writes_of(Event(action=SHELL, command=command), str(tmp_path))
    assert any(write.is_by_hand for write in writes) == is_by_hand
    assert bool(launch("ix-generated", shell_call(command))) == is_by_hand


def test_a_large_payload_stays_out_of_an_environment_that_has_its_name(launch):
    call = shell_call("rm a", "x" * 200_000)
    assert launch("ix-ingest", call, {"payload": "the user's", "SHELLOPTS": "allexport"}) == call


def test_rules_end_in_the_launcher_only_while_no_memory_is_stored(repo, launch):
    log = repo.box.root / "debug.log"
    edit = repo.payload("PreToolUse.Edit")
    assert launch("ix-rules", edit, {"IX_DEBUG_LOG": str(log)}) is None
    assert log.read_text().endswith("[ix-rules] EXIT ms=0 rc=0 tool=Edit\n")

    def is_ended_after_a_call(age):
        then = time.time() - age
        os.utime(Path(dirs.location("data"), "memory.db"), (then, then))
        repo.hook("ix-rules", edit)
        return launch("ix-rules", edit) is None

    with MEMORY.writing():
        pass
    assert not is_ended_after_a_call(age=-60)
    assert is_ended_after_a_call(age=60)
    repo.cli("remember", "Keep the tax rates sorted.", "--paths", "*.py")
    assert launch("ix-rules", edit) == edit
    assert not is_ended_after_a_call(age=30)
