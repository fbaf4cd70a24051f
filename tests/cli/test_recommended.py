"""`ix-hooks setup --recommended`."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from ix_hooks.api.upkeep import configuration
from ix_hooks.api.upkeep.recommended import RECOMMENDED
from ix_hooks.cli.commands import setup as command
from ix_hooks.core import config
from ix_hooks.core.context import Context

ALL_ON = {each.setting.key: True for each in RECOMMENDED}


@pytest.fixture
def setup(box, monkeypatch):
    """Run the command, for a host that has nothing to install. A terminal would give the `answer`."""
    installer = SimpleNamespace(install=lambda setup: None, remove=lambda setup: None)
    host = SimpleNamespace(installer=lambda: installer, is_installed=lambda: True, is_set_up=lambda: True)
    monkeypatch.setattr(command.hosts, "load", lambda name: host)

    def run(*arguments, answer=None, status=0):
        asked = []
        monkeypatch.setattr(command, "_confirm", lambda question: asked.append(question) or answer)
        with Context():
            done = CliRunner().invoke(command.setup_command, arguments)
        assert done.exit_code == status, done.output
        return "\n".join([*asked, done.output])

    return run


def stored():
    file = Path(config.path())
    return tomllib.loads(file.read_text()) if file.exists() else {}


def test_it_is_repeatable_and_can_be_undone(box, setup):
    box.configure("# mine\nverify = false\n")
    said = setup("--recommended")
    assert "Switched grep_intercept on: a search" in said
    assert "ix-hooks setup --no-recommended" in said
    assert stored() == {"verify": False, **ALL_ON}
    assert "grep_intercept is on already" in setup("--recommended")
    assert "Put grep_intercept back" in setup("--no-recommended")
    assert Path(config.path()).read_text() == "# mine\nverify = false\n"


@pytest.mark.parametrize(
    "line", ["IX_GREP_INTERCEPT = false", "grepIntercept = 'maybe'", "grep_intercept = true"]
)
def test_the_users_value_stays(box, setup, line):
    box.configure(f"{line}\n")
    assert "Switched grep_intercept" not in setup("--recommended")
    setup("--no-recommended")
    assert Path(config.path()).read_text().strip() == line


def test_a_value_in_the_environment_is_the_users_too(setup, monkeypatch):
    monkeypatch.setenv("IX_GREP_INTERCEPT", "off")
    assert "as you set it in the environment" in setup("--recommended")
    assert "grep_intercept" not in stored()


def test_a_switch_that_is_then_set_by_name_is_not_undone(setup):
    setup("--recommended")
    with Context():
        configuration.change("grep_intercept", "on")
    setup("--no-recommended")
    assert stored() == {"grep_intercept": True}


@pytest.mark.parametrize(("answer", "expected"), [(True, ALL_ON), (False, {})])
def test_a_terminal_is_asked_once(setup, answer, expected):
    assert "ix-hooks setup --recommended" in setup("claude-code")
    assert "recommended hooks (grep_intercept" in setup("claude-code", answer=answer)
    assert "recommended" not in setup("claude-code", answer=not answer)
    assert stored() == expected


def test_removing_keeps_the_settings_and_says_so(setup):
    setup("claude-code", "--recommended")
    assert f"Your settings stay in {config.path()}" in setup("claude-code", "--remove")
    assert stored() == ALL_ON


@pytest.mark.parametrize(
    "arguments", ["", "--remove", "--recommended --allow-remember", "claude-code --remove --recommended"]
)
def test_what_makes_no_sense_changes_nothing(setup, arguments):
    setup(*arguments.split(), status=2)
    assert stored() == {}


def test_an_attempt_to_remove_them_learns_how(setup):
    assert "--no-recommended" in setup("--recommended", "--remove", status=2)


def test_a_file_that_does_not_parse_is_left_alone(box, repo):
    box.configure("verify = off\n")
    done = repo.cli("setup", "--recommended")
    assert done.returncode == 1
    assert "is not valid TOML, and is left as it is" in done.stderr
    assert "line 1" in done.stderr
    assert Path(config.path()).read_text() == "verify = off\n"
