"""Claude Code's sandbox: what `setup` adds to the settings, and what commands can then do in the real one."""

import json
import os
import pty
import re
import shutil
import subprocess
import tempfile

import pytest

from ix_hooks.core.errors import IxError
from ix_hooks.hosts.claude_code import permissions, sandbox
from ix_hooks.lessons import state
from tests.support.host import CHECKOUT, use
from tests.support.memory import FACTS, listed, store
from tests.support.sandbox import BIN

ON = {"sandbox": {"enabled": True, "failIfUnavailable": True}}
SETUP = (BIN / "ix-hooks", "setup", "claude-code")


@pytest.fixture
def settings(box, monkeypatch):
    monkeypatch.chdir(box.root)
    file = box.home / ".claude/settings.json"
    file.parent.mkdir()
    file.write_text(json.dumps(ON))
    return file


@pytest.fixture
def short_directory():
    """The sandbox makes Unix sockets in TMPDIR, and their paths may have about a hundred bytes."""
    with tempfile.TemporaryDirectory() as directory:
        yield directory


@pytest.fixture
def sandboxed(host, settings, short_directory):
    """Runs commands as the model, in the real sandbox. Gives each one's output, and whether it failed."""
    for name in ("bwrap", "socat"):
        program = shutil.which(name) or pytest.skip(f"the sandbox needs {name}; .ci/run installs it")
        (host.claude.parent / name).symlink_to(program)
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if (done := subprocess.run(trial, capture_output=True, text=True)).returncode:
        pytest.skip(f"bubblewrap cannot start here: {done.stderr}")
    host.env |= {"TMPDIR": short_directory, "CLAUDE_CODE_TMPDIR": short_directory}

    def run(repo, *commands, **options):
        session = host.session(repo, [use("Bash", command=command) for command in commands], **options)
        return [(result["content"], bool(result.get("is_error"))) for result in session.tool_results()]

    return run


def sandbox_check(repo):
    report = json.loads(repo.cli("doctor", "--format", "json", env={"PATH": "/usr/bin:/bin"}).stdout)
    return [f"{row['status']} {row['detail']}" for row in report["results"] if row["check"] == "sandbox"]


def test_without_access_writes_name_the_setting_and_queries_answer(sandboxed, box, shop):
    store(shop, FACTS[0])
    remember, add, pause, recall, callers, doctor = sandboxed(
        shop,
        "ix-hooks remember 'A fact'",
        "ix-hooks lessons add 'It fails' 'Mend it'",
        "ix-hooks lessons pause",
        "ix-hooks memory recall pnpm",
        "ix-hooks callers cart_total",
        "ix-hooks doctor",
    )
    for text, failed in (remember, add):
        assert failed
        assert f"sandbox.filesystem.allowWrite lists {box.state}/data" in text
        assert "--allow-sandbox" in text
    assert f"{box.state}/config (see sandbox.filesystem.allowWrite)" in pause[0]
    assert FACTS[0] in recall[0]
    assert "shop/checkout.py:6" in callers[0]
    assert "ix-hooks:" not in recall[0] + callers[0]
    assert re.search("warn sandbox .*allowWrite lacks", doctor[0])
    assert set(re.findall(r"^fail (\w+)", doctor[0], re.MULTILINE)) <= {"host"}


@pytest.mark.parametrize("is_one_folder", [False, True], ids=["linux", "as on macOS"])
def test_with_access_memory_and_lessons_are_written_and_nothing_else(
    sandboxed, host, box, repo, is_one_folder
):
    data, config = box.state / "data", box.state / "config"
    if is_one_folder:
        data.mkdir(parents=True)
        config.symlink_to(data)
        (box.state / "state").symlink_to(data)
    host.command(*SETUP, "--allow-remember")
    state.note_trial("session", "signature", "lesson", str(repo.path), True, 10)
    closed = [
        config / "config.toml",
        data / "relay-keys.json",
        data / "claude-code-plugin/hooks.json",
        box.state / "state/bin/new",
        box.state / "cache/new",
    ]
    results = sandboxed(
        repo,
        "ix-hooks remember 'A fact'",
        "ix-hooks lessons add 'It fails' 'Mend it'",
        "ix-hooks lessons status",
        *(f"touch {path}" for path in closed),
        plugin=None,
    )
    assert [failed for _, failed in results] == [False] * 3 + [True] * len(closed), results
    sandboxed(repo, "ix-hooks remember 'By the skill'", prompt="/ix-remember it", allowed=(), plugin=None)
    assert sorted(listed(repo, "--source", "memory")) == ["A fact", "By the skill"]
    assert "Mend it" in repo.cli("lessons", "export").stdout


def test_setup_offers_it_to_one_who_has_the_rule_already(host, box, repo, settings):
    permissions.allow()
    assert "--allow-sandbox" in host.command(*SETUP, "--no-recommended")
    assert "allowWrite lacks" in sandbox_check(repo)[0]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    asked = host.command(*SETUP, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert asked.count("[y/N]") == 1
    assert sandbox_check(repo) == ["ok sandboxed commands may write memory and lessons"]
    host.command(*SETUP, "--remove")
    assert json.loads(settings.read_text()) == ON


def test_the_rule_adds_no_access_where_it_is_declined_or_there_is_no_sandbox(host, repo, settings):
    host.command(*SETUP, "--allow-remember", "--no-allow-sandbox")
    assert json.loads(settings.read_text())["sandbox"] == ON["sandbox"]
    settings.write_text("{}")
    assert "sandbox" not in host.command(*SETUP, "--allow-remember").replace(str(repo.box.root), "")
    assert "sandbox" not in json.loads(settings.read_text())
    assert sandbox_check(repo) == []


@pytest.mark.parametrize(
    "before",
    [
        "{}",
        '{"model": "opus", "sandbox": {"filesystem": {}}}',
        '{"sandbox": {"filesystem": {"allowWrite": [], "denyRead": ["~/.ssh"]}}}',
        '{"sandbox": {"filesystem": {"allowWrite": ["/a", "DATA"], "denyWrite": ["DATA/relay-keys.json"]}}}',
    ],
)
def test_granting_is_repeatable_and_withdrawing_restores_the_settings(box, settings, before):
    before = before.replace("DATA", str(box.state / "data"))
    settings.write_text(before)
    sandbox.grant()
    once = settings.read_text()
    sandbox.grant()
    assert settings.read_text() == once
    assert (sandbox.is_writable(), sandbox.exposed()) == (True, [])
    sandbox.withdraw()
    assert json.loads(settings.read_text()) == json.loads(before)


def test_what_the_user_adds_later_stays(settings):
    sandbox.grant()
    settings.write_text(settings.read_text().replace('"allowWrite": [', '"allowWrite": ["/theirs", '))
    sandbox.withdraw()
    assert json.loads(settings.read_text())["sandbox"]["filesystem"] == {"allowWrite": ["/theirs"]}


@pytest.mark.parametrize(
    "text", ['{"sandbox": true}', '{"sandbox": {"filesystem": {"denyWrite": "/a"}}}', '{"sandbox": {']
)
def test_settings_that_are_not_understood_are_left_alone(settings, text):
    settings.write_text(text)
    with pytest.raises(IxError, match="Correct it"):
        sandbox.grant()
    sandbox.withdraw()
    assert settings.read_text() == text


def test_doctor_warns_of_access_that_is_too_wide(box, repo, settings):
    settings.write_text(json.dumps({"sandbox": {"enabled": True, "filesystem": {"allowWrite": ["~/.."]}}}))
    assert re.match("warn .*also write .*claude-code-plugin", sandbox_check(repo)[0])


def test_every_file_of_ours_is_protected_or_known_to_be_harmless():
    """A new file that is in neither list would be writable from the sandbox, unnoticed."""
    harmless = {"memory.db", "lessons.db", "told", "allowed-remember", "config.lock"}
    harmless |= {"withheld", "repositories"}  # `forget` and `remember` write them, as they do the databases
    harmless |= {"activity.postponed"}  # by which a sandboxed `forget` has a hook erase for it
    source = "\n".join(file.read_text() for file in (CHECKOUT / "ix_hooks").rglob("*.py"))
    named = set(re.findall(r'location\("(\w+)"\), "([^"]+)"', source))
    protected = {(kind, name) for kind, names in sandbox.PROTECTED.items() for name in names}
    assert ("config", "config.toml") in named
    assert {name for _, name in named - protected} <= harmless
