"""What holds for every hook."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from importlib import import_module, metadata

import pytest

from ix_hooks import __version__
from ix_hooks.events.event import Event
from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.claude_code.registration import registration
from ix_hooks.memory.schema import MEMORY
from tests.support.host import CHECKOUT
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON, FILES

SCRIPTS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["scripts"]
HOOKS = {
    name: import_module(target.partition(":")[0]).HOOK
    for name, target in SCRIPTS.items()
    if target.startswith("ix_hooks.hooks.")
}
LINE = re.compile(r"\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\] \[ix-[a-z-]+\] (\w+) (.*)")
AWK = '/ EXIT ms=/ { sub(/^ms=/, "", $4); n[$2]++; t[$2] += $4 } END { for (h in t) print h, n[h], t[h] }'


@pytest.fixture
def log(box):
    return box.root / "logs" / "debug.log"


@pytest.fixture
def env(log):
    return {**ALL_ON, "IX_DEBUG_LOG": str(log)}


def entries(log):
    """The log of one run, which must end with its only EXIT line."""
    found = [LINE.fullmatch(line).groups() for line in log.read_text().splitlines()]
    assert [kind for kind, _ in found].index("EXIT") == len(found) - 1
    assert re.fullmatch(r"ms=\d+ rc=0 tool=\S+", found[-1][1])
    log.unlink()
    return found


@pytest.mark.parametrize("hook", HOOKS)
def test_bad_payloads_are_silent_and_logged(box, repo, env, log, hook):
    for payload, cause in (
        (b"", "empty"),
        (b'{"tool_name": "Gr', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"prompt": "\xff\xfe"}', "not UTF-8"),
        (b"[]", "not a JSON object"),
        (b'{"cwd": 7}', "`cwd` in the payload is not a string"),
        (b'{"tool_name": "Grep", "tool_input": "x"}', "`tool_input` in the payload is not an object"),
        (b'{"cwd": "/no/such/place"}', "does not exist"),
        *[(json.dumps({"cwd": str(box.root)}).encode(), "not in a git repository")]
        * HOOKS[hook].needs_project,
        (b'{"hook_event_name": "Setup"}', "not an event for this hook"),
    ):
        done = box.run(hook, stdin=payload, cwd=repo.path, env=env)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        (kind, reason), _ = entries(log)
        assert kind == "SKIP"
        assert cause in reason


@pytest.mark.parametrize("hook", HOOKS)
def test_the_sample_in_the_usage_works(box, shop, env, log, hook):
    sample = re.search(r"echo '(.*)' \|", box.run(hook, "--help").stdout)[1]
    done = box.run(hook, "--force", "--explain", stdin=sample.encode(), cwd=shop.path, env=env)
    assert f"{hook}: " in done.stderr
    assert not [
        text for kind, text in entries(log) if kind == "ERROR" or "payload" in text or "--help" in text
    ]


def test_a_hook_started_from_a_terminal_prints_its_usage(box):
    terminal, stdin = pty.openpty()
    done = subprocess.run([BIN / "ix-bash"], stdin=stdin, capture_output=True, text=True, timeout=30)
    os.close(terminal)
    os.close(stdin)
    assert done.stdout.startswith("Usage: ix-bash")


def test_the_log_of_a_hint(shop, env, log):
    hint = shop.context("ix-intercept", shop.payload("PreToolUse.Grep"), env=env)
    *lookups, (_, injected), (_, last) = entries(log)
    assert lookups == [("CMD", "ix-hooks locate cart_total"), ("CMD", "ix-hooks callers cart_total")]
    assert json.loads(injected.removeprefix("additionalContext=")) == hint
    assert last.endswith("tool=Grep")
    for _, command in lookups:
        assert subprocess.run(["sh", "-c", command], cwd=shop.path, capture_output=True).returncode == 0


def test_awk_sums_the_log_of_parallel_hooks_whatever_the_text(box, shop, env, log):
    shop.write({"a EXIT ms=9\n.py": "def odd_one(): ...\nodd_one()  # EXIT ms=999\n"})
    shop.cli("map")
    payloads = {
        "ix-intercept": shop.payload("PreToolUse.Grep", {"pattern": "odd_one"}),
        "ix-pre-edit": shop.payload("PreToolUse.Edit", {"file_path": "a EXIT ms=9\n.py"}),
        "ix-bash": shop.payload("PreToolUse.Bash.grep", tool_name="a EXIT ms=9\nb"),
    }
    runs = []
    for hook, payload in [*payloads.items()] * 8:
        process = subprocess.Popen(
            [BIN / hook], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=box.env | env
        )
        process.stdin.write(json.dumps(payload).encode())
        runs.append(process)
    for process in runs:
        process.stdin.close()
    assert [process.wait() for process in runs] == [0] * 24
    assert all(LINE.fullmatch(line) for line in log.read_text().splitlines())
    assert "INJECT" in log.read_text()
    summed = subprocess.run(["awk", AWK, log], capture_output=True, text=True).stdout.splitlines()
    assert sorted(row.split()[:2] for row in summed) == [[f"[{hook}]", "8"] for hook in sorted(payloads)]


def test_a_switched_off_hook_says_why_and_writes_nothing_else(box, log):
    done = box.run("ix-intercept", "--explain", stdin=b"x" * 1_000_000)
    assert (done.stdout, done.stderr) == (
        "",
        "ix-intercept: SKIP switched off. Set IX_GREP_INTERCEPT=on, or pass --force\n",
    )
    assert not box.state.exists()
    box.run("ix-intercept", env={"IX_DEBUG_LOG": str(log)})
    assert entries(log)[-1][1].endswith("tool=-")


def test_ix_hooks_off_and_disable_silence_a_hook_unless_forced(shop):
    def hint(*args, **env):
        return shop.context(
            "ix-intercept", shop.payload("PreToolUse.Grep", session_id=""), *args, env=ALL_ON | env
        )

    assert not hint(IX_HOOKS="OFF")
    assert hint("--force", IX_HOOKS="off")
    shop.cli("disable", cwd="shop")
    assert not hint()
    assert hint("--force")
    shop.box.run("ix-hooks", "enable", shop.path)
    assert hint()


def test_force_ignores_stamps_and_claims_none(shop):
    def hint(*args):
        return shop.context("ix-bash", shop.payload("PreToolUse.Bash.grep"), *args, env=ALL_ON)

    assert [bool(hint(*args)) for args in (["--force"], [], [], ["--force"])] == [True, True, False, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_payload_as_another_system_saves_it(box, shop, encoding):
    text = json.dumps(shop.payload("PreToolUse.Grep"), indent=1).replace("\n", "\r\n")
    assert "shop/cart.py:1" in box.run("ix-intercept", stdin=text.encode(encoding), env=ALL_ON).stdout


def test_an_unwritable_state_directory(shop, env, log):
    shutil.rmtree(shop.box.state / "state")
    (shop.box.state / "state").write_text("a file where the directory should be")
    assert not shop.hook("ix-bash", shop.payload("PreToolUse.Bash.grep"), env=env)
    assert entries(log)[-2][0] == "ERROR"


def test_a_directory_that_vanished_under_the_hook(box, shop, env, log):
    script = f'cd shop && rm -r "$PWD" && echo {{}} | {BIN}/ix-session'
    done = subprocess.run(["sh", "-c", script], cwd=shop.path, env=box.env | env, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert "gone" in entries(log)[0][1]


def test_without_git_installed(box, shop, env, log):
    shop.write({"shop/cart.py": "def cart_total(): ...\n"})
    assert not shop.hook("ix-dependents", shop.payload("PostToolUse.Edit"), env={**env, "PATH": str(BIN)})
    assert "cannot run git" in entries(log)[-2][1]


@pytest.mark.parametrize("ending", ["deadline", "SIGTERM"])
def test_a_hook_that_is_kept_waiting_still_exits_cleanly(box, env, log, ending):
    hook = subprocess.Popen([BIN / "ix-bash"], stdin=subprocess.PIPE, env=box.env | env)
    hook.stdin.write(b" " * 1_000_000)  # returns only once the hook is reading
    hook.stdin.flush()
    if ending == "SIGTERM":
        hook.send_signal(signal.SIGTERM)
    assert hook.wait(60) == 0
    hook.stdin.close()
    assert ("gave up" if ending == "deadline" else "stopped by the host") in entries(log)[0][1]


def test_a_token_reaches_neither_the_log_nor_the_model(shop, env, log):
    token = "ghp_" + "a1B2" * 9
    shop.write({"leak.py": f"from shop.cart import unused_helper\nunused_helper('{token}')\n"})
    shop.cli("map")
    command = f"grep -r -e {token} -e unused_helper ."
    assert "[redacted]" in shop.context(
        "ix-bash", shop.payload("PreToolUse.Bash.grep", {"command": command}), env=env
    )
    assert "a1B2" not in log.read_text()


def run_and_list(repo, argv, payload, env):
    """What a Python process printed, and the modules that it loaded."""
    command = [sys.executable, "-X", "importtime", *argv]
    done = subprocess.run(
        command, input=json.dumps(payload), env=repo.box.env | env, capture_output=True, text=True
    )
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def loaded_by(repo, hook, payload, env, beyond):
    """A hook's reply, and the modules that it loads beyond those of an import statement."""
    start = f"from {SCRIPTS[hook].partition(':')[0]} import main; main()"
    reply, loaded = run_and_list(repo, ["-c", start], payload, env)
    return reply, loaded - run_and_list(repo, ["-c", f"import {beyond}"], {}, env)[1]


OFF = "__future__, contextvars, gc, select"
CHEAP = f"{OFF}, _sqlite3, collections.abc, contextlib, fcntl, json, math, signal, zlib"


@pytest.mark.parametrize("hook", HOOKS)
def test_what_a_switched_off_hook_loads(repo, hook):
    ours = """core core.config core.context core.errors core.log core.platform core.platform.dirs
        core.quick_import core.settings events events.event events.hook hooks runner"""
    expected = {f"ix_hooks.{name}" for name in ours.split()} | {"ix_hooks", SCRIPTS[hook].partition(":")[0]}
    assert loaded_by(repo, hook, {}, {"IX_HOOKS": "off"}, OFF) == ("", expected)


@pytest.mark.parametrize(
    ("hook", "capture", "given", "proof"),
    [
        ("ix-intercept", "PreToolUse.Grep", {}, "INJECT"),
        ("ix-intercept", "PreToolUse.Glob", {}, "INJECT"),
        ("ix-bash", "PreToolUse.Bash.grep", {}, "INJECT"),
        (
            "ix-bash",
            "PreToolUse.Bash.grep",
            {"tool_input": {"command": "rg 'class Basket' | head"}},
            "append",
        ),
        ("ix-pre-edit", "PreToolUse.Edit", {"tool_input": {"file_path": "shop/cart.py"}}, "INJECT"),
        ("ix-generated", "PreToolUse.Edit", {"tool_input": {"file_path": "tax_pb2.py"}}, "INJECT"),
        ("ix-generated", "PostToolUse.Bash.sed", {}, "edits no generated file"),
        ("ix-rules", "PreToolUse.Edit", {"tool_input": {"file_path": "shop/cart.py"}}, "INJECT"),
        ("ix-rules", "PreToolUse.Bash.grep", {"tool_input": {"command": "cat shop/cart.py >a"}}, "INJECT"),
        ("ix-ingest", "PostToolUse.Bash.sed", {}, "AUTOMAP started"),
        (
            "ix-briefing",
            "UserPromptSubmit",
            {"prompt": "cart_total is wrong for an empty basket, mend it"},
            "starting",
        ),
        ("ix-session", "SessionStart.startup", {}, "INJECT"),
        ("ix-annotate", "Stop", {}, "INJECT"),
        ("ix-recall", "UserPromptSubmit", {"prompt": "Why does the cart test fail on Mondays?"}, "INJECT"),
        ("ix-learn", "Stop", {"transcript_path": "shop/cart.py"}, "being read"),
        (
            "ix-advise",
            "PostToolUseFailure.Bash",
            {"error": "NameError: name 'item' is not defined"},
            "INJECT",
        ),
        ("ix-map", "Stop", {}, "AUTOMAP started"),
    ],
)
def test_a_working_hook_loads_only_what_is_cheap(shop, log, hook, capture, given, proof):
    shop.box.configure("grep_intercept = true\nlessons_digest = false")  # parsed once, and then cached
    shop.write({"tax_pb2.py": "", ".gitattributes": "*_pb2.py linguist-generated"})
    shop.cli("remember", "The cart test fails on Mondays", "--category", "bug", "--paths", "cart.py")
    shop.cli("lessons", "add", "NameError: name 'item' is not defined", "The cart test needs `items`")
    shop.hook("ix-intercept", shop.payload("PreToolUse.Grep", {"pattern": "unused_helper"}))
    env = ALL_ON | {"IX_DEBUG_LOG": str(log), "IX_LESSONS_WEANING": "0"}
    _, loaded = loaded_by(shop, hook, shop.payload(capture) | given, env, CHEAP)
    assert proof in log.read_text()
    assert {name for name in loaded if not name.startswith("ix_hooks")} == set()


@pytest.mark.parametrize(
    ("hook", "capture"),
    [
        ("ix-rules", "PreToolUse.Bash.grep"),
        ("ix-generated", "PostToolUse.Bash"),
        ("ix-verify", "PostToolUse.Bash"),
        ("ix-dependents", "PostToolUse.Bash"),
    ],
)
def test_a_command_that_only_reads_costs_neither_json_nor_re(shop, hook, capture):
    shop.cli("remember", "Prices are in cents", "--paths", "cart.py")
    payload = shop.payload(capture, {"command": "ls shop | head"})
    # The first call after a change to memory asks the database whether any memory is stored.
    os.utime(MEMORY.path, (1, 1))
    shop.hook(hook, payload)
    reply, loaded = loaded_by(shop, hook, payload, ALL_ON, OFF)
    assert (reply, "ix_hooks.events.shell.line" in loaded) == ("", True)
    assert loaded.isdisjoint({"json", "re", "collections"})


@pytest.mark.parametrize("hook", ["ix-verify", "ix-dependents"])
def test_the_hooks_that_parse_an_edit_load_no_slow_library(shop, hook):
    shop.write({"shop/cart.py": FILES["shop/cart.py"].replace("def cart_total", "def basket_total")})
    payload = shop.payload("PostToolUse.Edit", {"file_path": "shop/cart.py"})
    reply, loaded = loaded_by(shop, hook, payload, ALL_ON, CHEAP)
    assert "cart_total" in reply
    packages = {name.partition(".")[0] for name in loaded}
    installed = packages & metadata.packages_distributions().keys()
    assert installed - {"ix_hooks"} == {"tree_sitter"}
    assert packages.isdisjoint({"dataclasses", "pathlib"})


def test_the_plugin_files_are_those_of_the_package():
    assert json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_text())["version"] == __version__
    assert {hook.name: hook for hook in all_hooks()} == HOOKS
    assert (CHECKOUT / "hooks.json").read_text() == registration(all_hooks()), "run scripts/register"


def test_hooks_holds_one_file_for_each_entry_point():
    modules = {f"ix_hooks.hooks.{file.stem}" for file in (CHECKOUT / "ix_hooks/hooks").glob("[!_]*.py")}
    assert modules == {SCRIPTS[name].partition(":")[0] for name in HOOKS}


def test_a_hook_gives_up_before_its_host_does():
    assert [hook.name for hook in all_hooks() if hook.deadline >= hook.timeout] == []


def test_an_unknown_host_is_named_in_the_log(repo, env, log):
    assert repo.hook("ix-recall", repo.payload("UserPromptSubmit"), "--host", "emacs", env=env) == {}
    assert "emacs is not a host. Give one of claude-code, openclaw" in log.read_text()


def test_an_event_refuses_a_misspelt_field():
    with pytest.raises(TypeError):
        Event(sesion="1")
    with pytest.raises(TypeError):
        Event().replace(sesion="1")
