"""What only the real Codex can show: trust, Claude Code's plugin, compaction, scripts and subagents."""

import json
import os
import shutil
import subprocess

import pytest

from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.claude_code.registration import registration
from ix_hooks.hosts.codex.app_server import list_hooks
from tests.support.host import CHECKOUT
from tests.support.hosts.codex import patch_of
from tests.support.real_host import Step
from tests.support.sandbox import BIN

OPENING, MEMORY = "has a code graph", "make ship-staging"
BUILD = '#!/bin/sh\n[ -n "$SHOP_REGION" ] && exit\necho "error: SHOP_REGION is not set"\nsleep 1\nexit 1\n'
LESSON = "`SHOP_REGION=eu ./build` worked where `./build` failed."
BREAKING = ("shop/cart.py", "def cart_total(items):", "def cart_total(items, tax):")


@pytest.fixture
def codex(real, shop):
    shop.cli("remember", "Staging is deployed with make ship-staging, never by hand.")
    host = real("codex")
    host.env["PATH"] += f"{os.pathsep}{host.executable.parents[3] / '.bin'}"
    return host


def doctor(shop, codex):
    return " ".join(shop.cli("doctor", env=codex.env).stdout.split())


def script(source):
    return Step("exec", source)


def test_hooks_do_nothing_until_they_are_trusted_and_doctor_says_so(codex, shop, monkeypatch):
    codex.bypasses_trust = False
    assert OPENING not in codex.session(shop, "Go.").received()
    assert "Stop, which are not trusted" in doctor(shop, codex)

    # What /hooks writes for the user.
    monkeypatch.setenv("PATH", codex.env["PATH"])
    tables = [
        f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n' for hook in list_hooks()
    ]
    (shop.box.home / ".codex/config.toml").write_text("".join(tables))
    shop.cli("setup", "codex", "--remove")
    codex.set_up()
    run = codex.session(shop, "$ix-plan add a tax")
    assert OPENING in run.received()
    assert "warning: clamping" not in run.printed
    assert "<name>ix-plan</name>" in run.received()
    assert "ix-debug/SKILL.md" not in run.received()
    assert "is set up in Codex" in doctor(shop, codex)
    assert "were trusted in Codex" in " ".join(shop.cli("doctor", env={"PATH": "/usr/bin"}).stdout.split())

    file = shop.box.home / ".codex/hooks.json"
    file.write_text(file.read_text().replace('"timeout": 3', '"timeout": 2'))
    assert "SessionEnd, which have changed" in doctor(shop, codex)


@pytest.mark.parametrize("args", [(), ("--ephemeral",)])
def test_nothing_fires_twice_beside_the_plugin_for_claude_code(codex, shop, args):
    plugin, log = shop.box.root / "plugin", shop.box.root / "log"
    shutil.copytree(CHECKOUT / ".claude-plugin", plugin / ".claude-plugin")
    shutil.copytree(CHECKOUT / "scripts", plugin / "scripts")
    (plugin / "hooks.json").write_text(registration(all_hooks()))
    for command in (["marketplace", "add", plugin], ["add", "ix-hooks@ix-hooks"]):
        subprocess.run([codex.executable, "plugin", *command], env=codex.env, check=True, capture_output=True)
    steps, env = [codex.edit(*BREAKING)], {"IX_DEBUG_LOG": str(log)}
    received = codex.session(shop, "How is staging deployed?", steps, args=args, env=env).received()
    assert [received.count(news) for news in (OPENING, MEMORY, "report_0.py:5")] == [1, 1, 1]
    silenced = [line for line in log.read_text().splitlines() if "Codex has hooks of its own" in line]
    assert all(any(hook in line for line in silenced) for hook in ("ix-session", "ix-recall", "ix-rules"))
    assert "the plugin for Claude Code" in doctor(shop, codex)


def test_what_a_compaction_took_is_told_again_and_a_resumed_session_is_not_told_twice(codex, shop):
    listing = Step("exec_command", {"cmd": "ls"}, tokens=900_000)
    run = codex.session(shop, "Get the nightly invoice export to build.", [listing])
    assert "produced a summary" in run.received()
    assert run.received().count(OPENING) == 1
    resumed = codex.session(shop, "", args=["resume", "--last", "How is staging deployed?"]).received()
    assert (resumed.count(OPENING), resumed.count(MEMORY)) == (1, 1)


def test_a_rule_holds_back_a_patch_in_the_shell_and_the_sandboxed_query_is_fresh(codex, shop):
    shop.cli("remember", "Never change a price in floats.", "--paths", "shop/cart.py")
    patch = patch_of("cart.py", *BREAKING[1:])
    patching = codex.shell(f"apply_patch <<'EOF'\n{patch}EOF", workdir="shop")
    adding = "printf 'from shop.cart import unused_helper\\nunused_helper()\\n' > late.py"
    steps = [patching, patching, codex.shell(f"{adding}; {BIN}/ix-hooks callers unused_helper")]
    received = codex.session(shop, "Go.", steps).received()
    for news in ("blocked by PreToolUse hook", "price in floats", "report_0.py:5", "late.py:2"):
        assert received.count(news) == 1, news
    assert f"run it as {BIN}/ix-hooks" in received  # the login shell may have lost it


def test_a_model_that_calls_tools_from_scripts_and_its_subagent_are_told_too(codex, shop):
    shop.write({"build": BUILD})
    (shop.path / "build").chmod(0o755)
    shop.commit()
    codex.model = "gpt-6.2-sol"
    collected_late = script(
        'const {session_id} = await tools.exec_command({cmd: "./build", yield_time_ms: 250});'
        'text(await tools.write_stdin({session_id, chars: "", yield_time_ms: 9000}))'
    )
    fixed = script('await tools.exec_command({cmd: "SHOP_REGION=eu ./build"})')
    edit = script(f"await tools.apply_patch({json.dumps(patch_of(*BREAKING))})")
    assert codex.session(shop, "Go.", [collected_late, fixed, edit]).received().count("report_0.py:5") == 1

    codex.subagent_steps = [collected_late]
    spawn = Step(
        "collaboration.spawn_agent", {"task_name": "build", "message": "Build.", "fork_turns": "none"}
    )
    run = codex.session(shop, "Go.", [spawn, Step("collaboration.wait_agent", {})])
    subagents = json.dumps(run.side_requests[-1])
    assert (subagents.count(OPENING), subagents.count(LESSON)) == (1, 1)
