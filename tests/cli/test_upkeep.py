"""`log`, `config`, `clean`, `purge` and `doctor`."""

import json
import shutil

import pytest

from ix_hooks.core import settings
from ix_hooks.core.platform import locks
from ix_hooks.core.project import Project
from tests.support.memory import files_holding
from tests.support.shop import FILES

STAMP = "[2026-01-02T03:04:05]"


def sample_log():
    lines = [f"{STAMP} [ix-bash] EXIT ms={ms} rc=0 tool=Bash" for ms in range(1, 101)]
    lines += [
        f"{STAMP} [ix-bash] INJECT additionalContext={json.dumps('é' * 10 + chr(10))}",
        f"{STAMP} [ix-annotate] INJECT systemMessage={json.dumps('seen')}",
        f"{STAMP} [ix-annotate] ERROR gave up",
        f"{STAMP} [ix-annotate] EXIT ms=7 rc=0 tool=-",
        "",
        f'{STAMP} [ix-bash] INJECT additionalContext="cut sho',
    ]
    return "\n".join(lines)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_log_figures(box, encoding, end):
    data = sample_log().replace("\n", end).encode(encoding)
    report = json.loads(box.run("ix-hooks", "log", "-", "--format", "json", stdin=data).stdout)
    annotate, bash = report["results"]
    assert (bash["runs"], bash["medianMs"], bash["p95Ms"], bash["injectedChars"]) == (100, 50.5, 95, 11)
    assert (annotate["injectedChars"], annotate["shownChars"], annotate["errors"]) == (0, 4, 1)
    assert report["unreadLines"] == 1


def test_log_reads_what_the_hooks_wrote(box, shop):
    assert "there is no debug log" in shop.cli("log").stderr
    assert "is not a debug log" in shop.cli("log", "shop/cart.py").stderr
    env = {"IX_DEBUG_LOG": str(box.root / "log"), "IX_GREP_INTERCEPT": "on"}
    hint = shop.context("ix-intercept", shop.payload("PreToolUse.Grep", {"pattern": "cart_total"}), env=env)
    heading, row = shop.cli("log", env=env).stdout.splitlines()
    assert "p95" in heading
    assert row.split()[:2] == ["ix-intercept", "1"]
    assert row.split()[-3:] == [str(len(hint)), "█" * 8, "0"]


def test_log_lists_only_hooks_and_names_a_missing_file(box):
    log = b"[t] [ix-hooks] CMD ix stats\n[t] [ix-map] EXIT ms=1234567 rc=0 tool=-\n"
    _, row = box.run("ix-hooks", "log", "-", stdin=log).stdout.splitlines()
    assert row.split()[:3] == ["ix-map", "1", "1234567"]
    done = box.run("ix-hooks", "log", env={"IX_DEBUG_LOG": str(box.root / "later")})
    assert (done.returncode, "The next hook that runs creates it" in done.stderr) == (1, True)


def origins(repo, env=None):
    rows = json.loads(repo.cli("config", "--format", "json", env=env).stdout)["results"]
    return {row["name"]: (row["value"], row["origin"]) for row in rows}


def test_config_lists_every_setting_with_its_origin(box, repo):
    box.configure("Grep-Intercept = true\nverify = false\npre_edit_gate = 'sometimes'\n")
    found = origins(repo, env={"IX_VERIFY": "YES"})
    assert list(found) == [setting.name for setting in settings.ALL]
    assert found["IX_GREP_INTERCEPT"] == ("on", "config.toml")
    assert found["IX_VERIFY"] == ("on", "environment")
    assert found["IX_PRE_EDIT_GATE"] == ("off", "default")


def test_config_explains_one_setting(repo):
    assert settings.LOCATE_TIMEOUT.description in repo.cli("config", "locate_timeout").stdout


def test_config_sets_one_key_and_keeps_the_rest(box, repo):
    box.configure('# mine\nIX_VERIFY = true  # why\n\n[projects."~/x"]\ninclude = ["a/"]\n')
    for words in (["verify", "no"], ["set", "IX_GREP_MAX_NAMES", "5"], ["pre-edit-gate=ASK"]):
        assert repo.cli("config", *words).returncode == 0
    file = box.state / "config/config.toml"
    assert file.read_text().startswith("# mine\nIX_VERIFY = false  # why\n")
    assert file.read_text().endswith('[projects."~/x"]\ninclude = ["a/"]\n')
    found = origins(repo)
    assert [found[f"IX_{name}"][0] for name in ("VERIFY", "GREP_MAX_NAMES", "PRE_EDIT_GATE")] == [
        "off",
        "5",
        "ask",
    ]
    assert "wins over the file" in repo.cli("config", "verify", "on", env={"IX_VERIFY": "off"}).stderr
    repo.cli("config", "--unset", "verify")
    assert origins(repo)["IX_VERIFY"] == ("on", "default")


def test_config_refuses_and_loses_nothing(box, repo):
    box.configure("verify = \n")
    for words, complaint in (
        (["grep_intercpt", "on"], "Did you mean grep_intercept?"),
        (["verify", "maybe"], "Give on or off"),
        (["verify", "on"], "is not valid TOML"),
    ):
        done = repo.cli("config", *words)
        assert (done.returncode, complaint in done.stderr) == (1, True)
    assert (box.state / "config/config.toml").read_text() == "verify = \n"


def test_clean_removes_only_what_is_gone(box, shop):
    gone, busy = (box.repo(FILES, name) for name in ("gone", "busy"))
    for repo in (gone, busy):
        repo.cli("map")
        shutil.rmtree(repo.path)
    lock = locks.try_lock(Project(str(busy.path)).write_lock)
    assert [row["root"] for row in shop.json("clean", "--dry-run")["results"]] == [str(gone.path)]
    assert "Removed 1 graph" in shop.cli("clean").stdout
    lock.release()
    assert [row["root"] for row in shop.json("clean")["results"]] == [str(busy.path)]
    assert [path.name for path in box.state.glob("cache/graphs/*")] == [Project(str(shop.path)).key]


def test_purge_asks_and_erases_one_project_or_all(box, shop):
    other = box.repo({"notes.md": "# Notes\nThe lighthouse."}, "other")
    shop.write({"notes.md": "# Notes\nThe zeppelin."})
    for repo, word in ((shop, "zeppelin"), (other, "lighthouse")):
        repo.cli("remember", f"About the {word}")
        repo.cli("lessons", "add", f"The {word} fails", "Mend it")
        repo.cli("memory", "reindex")
    box.configure("verify = false")
    assert "nothing was erased" in shop.cli("purge", "--project").stderr
    assert files_holding(box, "zeppelin")
    assert box.run("ix-hooks", "purge", "--project", cwd=shop.path, stdin=b"y\n").returncode == 0
    assert files_holding(box, "zeppelin") == []
    assert not shop.json("status")["graphCompleted"]
    assert other.json("memory", "stats")["total"] == 2
    other.cli("purge", "--all", "--yes")
    assert files_holding(box, "lighthouse") == []
    assert (box.state / "config/config.toml").exists()


def test_a_plugin_of_another_version_says_so_once(box, repo):
    plugin = box.repo(
        {".claude-plugin/plugin.json": '{"name": "ix-hooks", "version": "0.0.1"}'}, "plugin", git=False
    )
    env = {"CLAUDE_PLUGIN_ROOT": str(plugin.path)}
    said = [str(repo.hook("ix-session", repo.payload("SessionStart.startup"), env=env)) for _ in range(2)]
    assert ["plugin is version 0.0.1" in text for text in said] == [True, False]


def test_doctor_does_not_answer_a_relay_fault_with_reinstalling(box):
    env = {"IX_LESSONS_MODE": "network", "IX_RELAY_URL": "not a URL"}
    done = box.run("ix-hooks", "doctor", "--format", "json", env=env)
    [relay] = [row for row in json.loads(done.stdout)["results"] if row["check"] == "relay"]
    assert (relay["status"], done.returncode) == ("fail", 1)
    assert "RELAY" in f"{relay['detail']} {relay['remedy']}".upper()
    assert "Reinstall" not in relay["remedy"]
