import os
import subprocess
import sys

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from ix_hooks.core import config, settings
from ix_hooks.core.config.parsing import parse
from ix_hooks.core.context import Context, notify
from ix_hooks.core.platform import dirs
from ix_hooks.core.text import shell_line
from ix_hooks.core.threads import Future


@pytest.mark.parametrize(("platform", "authority"), [("linux", Unix), ("darwin", MacOS)])
@pytest.mark.parametrize("kind", ["cache", "config", "data", "state"])
@pytest.mark.parametrize("xdg", ["", "/somewhere"])
def test_locations_are_those_of_platformdirs(box, monkeypatch, platform, authority, kind, xdg):
    monkeypatch.delenv("IX_HOOKS_HOME")
    monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", xdg)
    expected = getattr(authority("ix-hooks"), f"user_{kind}_dir")
    monkeypatch.setattr(sys, "platform", platform)
    with Context(is_timed=True):
        assert dirs.location(kind) == expected


@pytest.mark.parametrize("kind", ["cache", "config", "data", "state"])
@pytest.mark.parametrize("xdg", ["", "relative", " /padded"])
def test_a_command_and_a_hook_agree_on_each_location(box, monkeypatch, kind, xdg):
    monkeypatch.delenv("IX_HOOKS_HOME")
    monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", xdg)
    with Context(is_timed=True):
        of_a_hook = dirs.location(kind)
    assert dirs.location(kind) == of_a_hook
    assert of_a_hook.startswith(str(box.home))


def test_two_requests_in_one_process_share_nothing(box):
    with Context({"IX_VERIFY": "off"}) as first:
        notify("first")
        with Context() as second:
            assert settings.VERIFY.is_on()
        assert not Future(settings.VERIFY.is_on).result()
    assert (first.notices, second.notices, "IX_VERIFY" in os.environ) == (["first"], [], False)


@pytest.mark.parametrize(
    ("given", "value"),
    [
        *((word, "on") for word in ("on", "1", "TRUE", " Yes")),
        *((word, "off") for word in ("OFF", "0", "false", "no")),
        ("Ask", "ask"),
        ("maybe", "off"),
    ],
)
def test_the_spellings_of_a_switch(box, monkeypatch, given, value):
    monkeypatch.setenv("IX_PRE_EDIT_GATE", given)
    assert settings.PRE_EDIT_GATE.value() == value


def explained(repo, env=None):
    return repo.box.run("ix-intercept", "--explain", cwd=repo.path, env=env).stderr


@pytest.mark.parametrize(
    "saved",
    [
        b"grep_intercept = true",
        b'\xef\xbb\xbfIX_GREP_INTERCEPT = "On"\r\n',
        "grep-intercept = 1\r\n".encode("utf-16"),
    ],
)
def test_the_config_switches_a_hook_on_and_the_environment_beats_it(repo, saved):
    repo.box.configure(saved)
    assert "switched off" not in explained(repo)
    assert "switched off" in explained(repo, {"IX_GREP_INTERCEPT": "off"})
    repo.box.configure("grep_intercept = false")
    assert "switched off" in explained(repo)


def test_a_bad_config_or_value_is_named_and_a_repository_supplies_none(repo):
    repo.write(
        {"config.toml": "grep_intercept = true", ".config/ix-hooks/config.toml": "grep_intercept = true"}
    )
    assert "switched off" in explained(repo)
    assert "IX_GREP_INTERCEPT=onn is not one of: on, off" in explained(repo, {"IX_GREP_INTERCEPT": "onn"})
    repo.box.configure('grep_intercep = true\npre_edit_gate = "on"\n[projects."/x"]\nexcludes = []')
    for output in (explained(repo), repo.cli("status").stderr):
        assert output.count("is not a setting") == 2
    repo.box.configure("grep_intercept = on")
    assert "config.toml, line 1 is not valid TOML" in explained(repo)
    assert "config.toml, line 1 is not valid TOML" in repo.cli("status").stderr


def test_a_logged_command_reads_back_as_its_words():
    words = ["plain", "", "a b", "it's", "$(x)", "new\nline", "\x1b[31m", "naïve \u202e", "back\\slash\t"]
    line = shell_line("printf", "%s\\0", *words)
    assert line.isprintable()
    assert subprocess.run(["bash", "-c", line], capture_output=True).stdout.decode().split("\0")[:-1] == words


def test_a_line_that_is_not_toml_costs_only_itself(box, repo):
    box.configure(
        "keep_exchanges = false\n"
        "grep_intercept = on\n"
        "auto_recall_agents = [\n  'main',\n]\n"
        "verfy = false\n"
        "[embedding]\napi_key = sk-unquoted\nmodel = 'small'\n"
        "[reranker\nmodel = 'large'\ntimeout = 9\n"
        "[lessons]\nweaning = 0.5\nweaning = 0.6\n"
    )
    given = {row["key"]: row["value"] for row in repo.json("config")["results"] if row["origin"] != "default"}
    assert given.pop("map_debounce_seconds") and given.pop("lessons_weaning")  # the sandbox sets these
    assert given == {"keep_exchanges": "off", "auto_recall_agents": '["main"]', "embedding_model": "small"}
    checks = repo.json("doctor", status=1)["results"]
    report = "\n".join(row["detail"] for row in checks if row["check"] == "settings")
    assert [line.partition(", line ")[2].partition(" ")[0] for line in report.split("\n")[:4]] == [
        "2",
        "8",
        "10",
        "15",
    ]
    assert 'grep_intercept = "value"' in report
    assert "Did you mean verify?" in report
    assert "sk-unquoted" not in report


@pytest.mark.parametrize("stray", ["- a note", '"model": "large"', "= 5", "sk-pasted", "sk-pasted=="])
def test_a_stray_line_costs_nothing_above_it_and_is_not_repeated(box, stray):
    box.configure(f"keep_exchanges = false\n# why\n\n{stray}\n[lessons]\n{stray}\ndigest = false\n")
    table, problems = parse(config.path())
    assert table == {"keep_exchanges": False, "lessons": {"digest": False}}
    assert [problem.partition(", line ")[2][0] for problem in problems] == ["4", "6"]
    assert "sk-pasted" not in str(problems)
