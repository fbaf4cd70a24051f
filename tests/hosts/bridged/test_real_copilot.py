"""What is particular to the real Copilot CLI. `scripts/test --hosts` runs this."""

import json
import shutil
import subprocess

import pytest

from ix_hooks import hosts
from ix_hooks.hosts.installing import shipped_files
from tests.support.real_host import Step
from tests.support.sandbox import BIN

OPENING = "This project has a code graph"
BUILD = '[ -n "$SHOP_REGION" ] || { seq "${1:-0}"; echo "error: SHOP_REGION is not set" >&2; exit 1; }\n'
PATCH = """*** Begin Patch
*** Update File: shop/cart.py
@@
-def cart_total(items):
+def cart_total(items, tax):
*** End Patch
"""


def claude_plugin(box):
    plugin = box.root / "plugin"
    shutil.copytree(shipped_files() / ".claude-plugin", plugin / ".claude-plugin")
    shutil.copytree(shipped_files() / "scripts", plugin / "scripts")
    shutil.copy(shipped_files() / "hooks.json", plugin)
    (plugin / "entry-points").write_text(f"{BIN}\n")
    return plugin


@pytest.mark.parametrize("source", ["project", "plugin"])
def test_nothing_fires_twice_beside_the_hooks_for_claude_code(real, shop, source):
    host, plugin, log = real("copilot"), claude_plugin(shop.box), shop.box.root / "debug.log"
    if source == "project":
        hooks = (plugin / "hooks.json").read_text().replace("${CLAUDE_PLUGIN_ROOT}", str(plugin))
        shop.write({".claude/settings.json": hooks})
        (shop.box.home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [str(shop.path)]}))
    else:
        env = host.env | host.launch("", "")[1]
        for arguments in (["marketplace", "add", plugin], ["install", "ix-hooks@ix-hooks"]):
            subprocess.run([host.executable, "plugin", *arguments], env=env, check=True, capture_output=True)
        assert [finding.status for finding in hosts.load("copilot").installer().check()] == ["warn"]
    shop.cli("remember", "Staging is deployed with make ship-staging, never by hand.")
    steps = [
        host.shell("grep -rn add_item ."),
        host.edit(shop.path / "shop/cart.py", "def cart_total(items):", "def cart_total(items, tax):"),
    ]
    env = {"IX_GREP_INTERCEPT": "on", "IX_DEBUG_LOG": str(log), "CLAUDE_PLUGIN_ROOT": str(plugin)}
    received = host.session(shop, "How is staging deployed?", steps, env=env).received()
    for news in (OPENING, "make ship-staging", "Basket.add_item: method at", "report_0.py:5"):
        assert received.count(news) == 1, news
    for hook in ("ix-session", "ix-recall", "ix-bash", "ix-learn"):
        assert f"[{hook}] SKIP Copilot CLI has hooks of its own" in log.read_text()


def test_a_patch_a_subagent_a_compaction_a_resumed_session_and_the_users_messages(real, shop):
    host = real("copilot")
    task = {"description": "Look", "prompt": "Look at the cart.", "agent_type": "explore", "name": "look"}
    steps = [
        Step("apply_patch", {"input": PATCH}),
        Step("task", task),
        Step(text="It is a cart."),
        Step(
            "sql",
            {"description": "Plan", "query": "INSERT INTO todos (id, title) VALUES ('a', 'Fix reports')"},
        ),
        host.shell("sleep 3"),
        Step("bash", {"command": "true", "description": "Fill the context"}, tokens=125_000),
        host.shell("sleep 2"),
        host.shell("true"),
        Step(text="The cart takes the Lisbon tax now."),
    ]
    env = {"COPILOT_MODEL": "gpt-5.4", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "128000"}
    run = host.session(shop, "Add the Lisbon tax to the cart's total.", steps, env=env)
    assert "report_0.py:5" in str(run.requests[1])
    assert str(run.requests[2]).count(OPENING) == 1  # the subagent's
    assert "It is a cart." not in run.received()  # so it has been compacted
    assert (run.received().count(OPENING), run.received().count("Fix reports")) == (1, 1)
    assert run.printed.count("ix-hooks keeps your prompts") == 1
    assert "ix-hooks keeps your prompts" not in str(run.requests)
    assert OPENING in host.session(shop, "Go on.", args=["--continue"], env=env).received()


def test_a_lesson_comes_with_the_long_output_of_a_background_command(real, shop):
    shop.write({"build": BUILD})
    shop.commit()
    host = real("copilot")
    host.session(shop, "Build it.", [host.shell("sh build"), host.shell("SHOP_REGION=eu sh build")])
    steps = [
        host.shell("sleep 1; sh build 9000", mode="async"),
        Step("read_bash", {"shellId": "0", "delay": 9}),
    ]
    assert host.session(shop, "Go.", steps).received().count("`SHOP_REGION=eu sh build` worked") == 1
