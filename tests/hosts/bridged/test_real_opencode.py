"""What only the real OpenCode can show: subagents, compaction, skills, patches and its database."""

import json

from tests.support.host import strings
from tests.support.hosts.opencode import Replay
from tests.support.real_host import Step

OPENING = "has a code graph"


def recalled(shop, query):
    return shop.cli("memory", "recall", query, "--format", "json").stdout


def test_a_subagent_a_patch_and_a_compaction_and_the_session_is_read_again_from_the_database(real, shop):
    host = real("opencode")
    host.model = "gpt-5.5"  # which gets `apply_patch`
    patch = "*** Update File: shop/cart.py\n@@\n-def cart_total(items):\n+def cart_total(items, tax):"
    todos = [{"content": "Update the heron reports", "status": "pending", "priority": "high"}]
    steps = [
        Step(
            "task",
            {"description": "Look", "prompt": "Survey the otter receipts.", "subagent_type": "general"},
        ),
        Step(text="The otter receipts are in order."),
        Step("todowrite", {"todos": todos}),
        Step("apply_patch", {"patchText": f"*** Begin Patch\n{patch}\n*** End Patch\n"}, tokens=199_000),
        host.shell("ls"),
        Step(text="The walrus ledger has its tax now."),
    ]
    run = host.session(shop, 'Add a "tax" to the walrus ledger.', steps)
    assert "\n".join(strings(run.requests[1])).count(OPENING) == 1
    assert "report_0.py:5" in "\n".join(strings([run.requests, run.side_requests]))
    record = run.received().rpartition("from before the compaction")[2]
    assert "to the walrus ledger" in record
    assert "Update the heron reports" in record

    assert json.loads(shop.cli("learn", "--format", "json").stdout)["transcripts"] == 1
    stored = recalled(shop, "walrus ledger otter receipts continue next steps")
    assert len(json.loads(stored)["results"]) == 1
    assert 'Add a \\"tax\\" to the walrus ledger.' in stored
    assert "otter" not in stored


def test_a_skill_reads_its_brief_finds_the_command_and_is_not_learnt_as_the_users_words(real, shop):
    host = real("opencode")
    brief = shop.box.home / ".config/opencode/skills/ix-plan/refactor-planner-brief.md"
    steps = [
        Step("read", {"filePath": str(brief)}),
        host.shell("ix-hooks callers cart_total; echo session-$OPENCODE_SESSION_ID"),
        Step(text="The penguin invoices need three steps."),
    ]
    arguments, env = ("--command", "ix-plan"), {"PATH": "/usr/bin:/bin"}
    received = host.session(shop, "penguin invoices", steps, args=arguments, env=env).received()
    for expected in ("# Method", "report_0.py", "session-ses_", OPENING):
        assert expected in received
    assert "not on PATH" not in received
    notice = Replay(shop)
    notice.begin("Go.")
    assert notice.toasts  # what is said once was not spent on a run that shows no toast
    shop.cli("learn")
    assert "Base directory" not in recalled(shop, "penguin invoices plan skill")
