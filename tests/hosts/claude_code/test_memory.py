"""Memory in the real Claude Code."""

import json
import re

from tests.support.host import use
from tests.support.memory import listed
from tests.support.sandbox import BIN

QUESTION = "Why does the zeppelin importer skip rotated invoices?"
ADDED = r"(?s)hook additional context: (.*?)\n\n"


def test_one_session_is_recalled_in_the_next(host, box, repo):
    steps = [
        use("Bash", command="ix-hooks remember 'Ship the new checkout' --category goal"),
        {"type": "text", "text": "It reads the page box too early."},
    ]
    first = host.session(repo, steps, prompt=QUESTION, env={"IX_AUTO_CAPTURE": "on"})
    box.wait_for_maps()
    assert "keeps your prompts" in first.said_at_start()
    assert "ix-hooks remember 'ONE SENTENCE'" in first.received()
    assert repo.json("memory", "list")["results"][0]["session"] == first.id
    second = host.session(repo, prompt="Remind me why the zeppelin importer skips invoices?")
    box.wait_for_maps()
    assert f"User: {QUESTION} Assistant: It reads the page box too early." in second.received()
    assert "] Ship the new checkout" in second.received()
    assert not second.failed_hooks()
    told = {row["hook"]: row["text"] for row in repo.json("activity", "--session", second.id)["results"]}
    assert told.keys() == {"ix-session", "ix-briefing", "ix-recall"}
    assert sorted(told.values()) == sorted(re.findall(ADDED, second.received()))
    assert (
        listed(repo, "--source", "exchange")[0]
        == "Remind me why the zeppelin importer skips invoices?\n\nDone."
    )


def test_the_skill_and_the_rule_approve_remember_and_no_other_write(host, box, repo):

    def refused(**options):
        steps = [use("Bash", command=f"ix-hooks {verb} 'A fact'") for verb in ("remember", "memory store")]
        results = host.session(repo, steps, allowed=(), **options).tool_results()
        return [bool(result.get("is_error")) for result in results]

    assert refused(prompt="/ix-remember a fact") == [False, True]
    box.wait_for_maps()
    assert listed(repo, "--source", "exchange") == []
    assert "--allow-remember" in host.command(BIN / "ix-hooks", "setup", "claude-code")
    assert refused(plugin=None) == [True, True]
    said = host.command(BIN / "ix-hooks", "setup", "claude-code", "--allow-remember")
    assert "the model is asked to store" in said
    assert refused(plugin=None) == [False, True]
    host.command(BIN / "ix-hooks", "setup", "claude-code", "--remove")
    assert "permissions" not in json.loads((box.home / ".claude/settings.json").read_text())
