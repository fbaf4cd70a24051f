"""What only the real Gemini CLI can show: the forms in which it records and expands things."""

import json

from ix_hooks.hosts import transcripts
from tests.support.host import strings
from tests.support.real_host import Step

OPENING = "has a code graph"


def prompts():
    (path,) = transcripts.all_transcripts()
    return [turn.prompt or turn.command for turn in transcripts.read_turns(str(path)) if turn.identity]


def test_after_a_compaction_the_model_is_told_again_and_no_turn_is_doubled(real, shop):
    host, tasks = (
        real("gemini"),
        ["Move the walrus ledger to the Lisbon queue.", "Rename the penguin invoices."],
    )
    edit = host.edit(shop.path / "shop/cart.py", "    return 1", "    return 2")
    host.session(
        shop, tasks[0], [host.shell("seq 5000"), host.shell("seq 2 5000"), edit, Step(text="Moved.")]
    )
    filling = host.shell("echo a")
    filling.tokens = 900_000
    steps = [filling, host.shell("echo b"), host.shell("echo c")]
    received = host.session(shop, tasks[1], steps, args=["--resume", "latest"]).received()
    assert "Got it. Thanks for the additional context!" in received
    assert (received.count(OPENING), received.count("[session-handoff]")) == (1, 1)
    assert prompts() == tasks


def test_a_skill_is_a_command_and_a_subagent_is_told_apart(real, shop):
    search = Step("grep_search", {"pattern": "cart_total"})
    steps = [
        Step("invoke_agent", {"agent_name": "generalist", "prompt": "Look for cart_total."}),
        search,
        Step("complete_task", {"result": {"response": "Found."}}),
        search,
    ]
    run = real("gemini").session(shop, "/ix-review main", steps, env={"IX_GREP_INTERCEPT": "on"})
    assert "if one is given: main" in run.received()
    assert "ix-plan" not in run.received()
    for received in ("\n".join(strings(run.requests[2])), run.received()):
        assert (received.count(OPENING), received.count("cart_total: function at")) == (1, 1)
    assert prompts() == ["/ix-review main"]


def test_a_rule_holds_an_edit_back_and_another_hooks_retry_is_no_prompt(real, shop):
    shop.cli("remember", "Never round in the cart.", "--category", "preference", "--paths", "shop/cart.py")
    block = json.dumps({"decision": "block", "reason": "Run the linter first."})
    hook = {
        "type": "command",
        "command": f"cat >/dev/null; mkdir ~/blocked 2>/dev/null && echo '{block}' || true",
    }
    shop.write({".gemini/settings.json": json.dumps({"hooks": {"AfterAgent": [{"hooks": [hook]}]}})})
    host = real("gemini")
    edit = host.edit(shop.path / "shop/cart.py", "    return 1", "    return 2")
    steps = [edit, edit, Step(text="Changed."), host.shell("echo lint")]
    received = host.session(shop, "Go.", steps, env={"IX_PRE_EDIT_GATE": "ask"}).received()
    for news in ("Tool execution blocked", "Never round", "6 dependent files", "Run the linter first."):
        assert received.count(news) == 1, news
    assert "    return 2" in (shop.path / "shop/cart.py").read_text()
    assert prompts() == ["Go."]
