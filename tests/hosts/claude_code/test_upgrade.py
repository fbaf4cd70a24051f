"""Setting up over an installed plugin, with a stand-in for Claude Code's plugin commands."""

import os
import resource
import subprocess

import pytest

from tests.support.sandbox import BIN

# It says that the plugin is installed, and notes every other command.
CLAUDE = """#!/bin/sh
case "$*" in
"plugin list --json") echo '[{"id": "ix-hooks@ix-hooks", "scope": "user"}]' ;;
"plugin marketplace list --json") echo '[{"name": "ix-hooks"}]' ;;
*) echo "$2" >>"$HOME/commands" ;;
esac
"""


@pytest.fixture
def plugin(box):
    """The folder of an older plugin."""
    folder = box.state / "data/claude-code-plugin"
    folder.mkdir(parents=True)
    (folder / "hooks.json").write_text("old")
    (folder / "retired.md").write_text("old")
    return folder


def set_up(box, **options):
    claude = box.root / "host/claude"
    claude.parent.mkdir()
    claude.write_text(CLAUDE)
    claude.chmod(0o755)
    env = box.env | {"PATH": f"{claude.parent}{os.pathsep}{BIN}"}
    argv = [BIN / "ix-hooks", "setup", "claude-code"]
    return subprocess.run(argv, cwd=box.home, env=env, input="", capture_output=True, text=True, **options)


def test_the_new_plugin_replaces_all_of_the_old(box, plugin):
    assert "Installed the plugin" in set_up(box).stdout
    assert (box.home / "commands").read_text().split() == [
        "uninstall",
        "marketplace",
        "marketplace",
        "install",
    ]
    assert "ix-session" in (plugin / "hooks.json").read_text()
    assert (plugin / "skills/ix-remember/SKILL.md").is_file()
    assert not (plugin / "retired.md").exists()
    assert list(plugin.parent.glob("claude*")) == [plugin]


def test_a_failure_to_write_leaves_the_old_plugin(box, plugin):
    def room_for_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    done = set_up(box, preexec_fn=room_for_small_files)
    assert (done.returncode, "has space" in done.stderr) == (1, True)
    assert not (box.home / "commands").exists()
    assert {file.name: file.read_text() for file in plugin.iterdir()} == {
        "hooks.json": "old",
        "retired.md": "old",
    }
    assert list(plugin.parent.glob("claude*")) == [plugin]
