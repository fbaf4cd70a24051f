"""`ix-hooks activity`: what it lists, and that it keeps no more than it may."""

import json
import os
import subprocess
import time

import pytest

from ix_hooks import hosts
from ix_hooks.core import activity
from ix_hooks.core.log import Log
from ix_hooks.core.platform import locks
from ix_hooks.core.session import LEDGER, Session
from ix_hooks.events.event import BEFORE_TOOL, PROMPT, STOP, Event, Reply
from ix_hooks.events.request import Request
from ix_hooks.features import delivery
from ix_hooks.features.turn_summary import summary
from tests.faults.test_disk import obey_file_modes
from tests.support.memory import files_holding, injected, store
from tests.support.openclaw import answer, recorded, tool
from tests.support.sandbox import BIN, Repo
from tests.support.shop import ALL_ON
from tests.support.transcripts import NO_YAML, Transcript

FACT = "The zeppelin importer needs <batch> & friends,\nat most 750 at a time"
QUESTION = "How many does the zeppelin importer take at a time?"
TOKEN = "ghp_" + "a1B2" * 9


def rows(repo, *args):
    return repo.json("activity", *args)["results"]


def texts(repo):
    return [entry.text for entry in activity.entries_of(str(repo.path))]


def give(repo, reply, session="session", kind=PROMPT):
    """Deliver a reply in this process, as the runner does."""
    host, event = hosts.load("claude-code"), Event(kind=kind, session=session, cwd=str(repo.path))
    request = Request(event, Log("ix-recall", "", explain=False), force=False)
    delivery.keep_all(host, event, host.write_reply(event, reply), [(request, reply)], [])


def entry(repo, text="", session="session", days_ago=0):
    fields = {"agent": "main", "turn": "", "hook": "ix-recall", "milliseconds": 1, "text": text}
    moment = time.time() - days_ago * 86400
    return activity.Entry(time=moment, repository=str(repo.path), session=session, **fields)


def converse(repo, days_ago=0):
    Transcript(repo, days_ago=days_ago).prompt(QUESTION).reply("The zeppelin importer takes 750.").stop()


def test_it_lists_what_the_model_was_told_in_every_format(shop):
    assert "No hook has told the model anything here yet" in shop.cli("activity").stdout
    start = shop.hook("ix-session", shop.payload("SessionStart.startup", session_id="first"))
    assert start["systemMessage"]
    hint = shop.context("ix-intercept", shop.payload("PreToolUse.Grep", agent_id="explorer"), env=ALL_ON)
    grep = shop.payload("PreToolUse.Grep", {"pattern": "unused_helper"})
    denial = shop.hook("ix-intercept", grep, env={"IX_BLOCK_ON_HIGH_CONFIDENCE": "on"})
    assert shop.hook("ix-annotate", shop.payload("Stop"))["systemMessage"]

    found = rows(shop)
    assert [(row["session"], row["hook"], row["agent"], row["decision"], row["text"]) for row in found] == [
        ("first", "ix-session", "main", "", start["hookSpecificOutput"]["additionalContext"]),
        ("session", "ix-intercept", "explorer", "", hint),
        ("session", "ix-intercept", "main", "deny", denial["reason"]),
    ]
    assert found[1]["time"].endswith("Z")
    assert abs(found[1]["tokens"] - len(hint) / 4) < 1
    assert found[1]["milliseconds"] > 0
    assert rows(shop, "--session", "fir") == found[:1]
    latest = shop.json("activity", "--limit", "1")
    assert (latest["results"], latest["truncated"]) == (found[2:], True)
    assert f"    {hint}\n" in shop.cli("activity").stdout
    assert shop.cli("activity", "--format", "llm").stdout.count("\nentry time=") == 3
    assert "begins with other" in shop.json("activity", "--session", "other")["note"]
    assert {path.stat().st_mode & 0o777 for path in shop.box.state.glob("state/activity/*")} == {0o600}


def test_a_repository_has_that_of_its_work_trees_and_a_folder_its_own(box, repo):
    folder = box.repo({}, "notes", git=False)
    give(repo.work_tree(box.root / "linked"), Reply(context="in the work tree"))
    give(folder, Reply(context="in the folder"))
    assert [row["text"] for row in rows(repo)] == ["in the work tree"]
    assert [row["text"] for row in rows(folder)] == ["in the folder"]


def test_what_the_host_drops_is_not_listed(repo):
    give(repo, Reply(context="at a stop", message="for the user"), kind=STOP)
    give(repo, Reply(context="warned", deny="denied", ask="asked"), kind=BEFORE_TOOL)
    give(repo, Reply(context="long " * 3000))
    assert texts(repo) == ["warned\ndenied", ("long " * 3000)[:9999] + "…"]


def test_a_held_reply_is_listed_once_it_is_delivered(space):
    answer(space, recorded(space, "before_tool_call.edit", {"preEditGate": "warn"}))
    assert texts(space) == []
    told = answer(space, recorded(space, "tool_result_middleware.read", toolName="edit"))["text"]
    assert [(row["hook"], row["text"]) for row in rows(space)] == [("ix-pre-edit", told)]
    asked = answer(space, recorded(space, "before_tool_call.edit", ctx={"sessionId": "other"}))
    assert texts(space) == [told, asked["requireApproval"]["description"]]


def test_each_hook_has_its_share_of_a_joint_answer_and_the_tool_forgets_it(space):
    fact = store(space, FACT)
    store(space, "Ship the new checkout", "--category", "goal")
    output = answer(space, recorded(space, "before_prompt_build.local", prompt=QUESTION))
    *said, nudge = rows(space)
    assert {row["hook"] for row in said} == {"ix-briefing", "ix-recall"}
    assert "\n".join(row["text"] for row in said) == output["prependContext"]
    assert nudge["text"] == output["appendSystemContext"]
    tool(space, "memory_forget", memoryId=fact)
    assert files_holding(space.box, "zeppelin") == []
    assert len(texts(space)) == 2


def test_the_record_and_the_ledger_hold_no_secret(box, repo):
    spans = "a &lt;private&gt;walrus&lt;/private&gt; b <private>walrus</private> c"
    give(repo, Reply(context=f"{TOKEN} {spans}", note=f"recalled {TOKEN} <private>walrus</private>"))
    assert texts(repo) == ["[redacted] a  b  c"]
    assert files_holding(box, "a1B2") + files_holding(box, "walrus") == []


@pytest.mark.parametrize(
    ("env", "why"),
    [
        ({"IX_ACTIVITY": "off"}, "IX_ACTIVITY is off"),
        ({"IX_LEDGER_MODE": "off"}, "IX_LEDGER_MODE is off"),
        ({"IX_HOOKS": "off"}, "IX_HOOKS is off"),
        ({"IX_ACTIVITY": "never"}, "IX_ACTIVITY in the environment"),
    ],
)
def test_a_switch_stops_the_record_and_the_list_says_so(box, repo, monkeypatch, env, why):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    give(repo, Reply(context="walrus"))
    assert files_holding(box, "walrus") == []
    assert why in repo.cli("activity", env=env).stdout


def test_a_forced_hook_and_a_disabled_repository_record_nothing(shop):
    assert shop.context("ix-intercept", shop.payload("PreToolUse.Grep"), "--force")
    shop.cli("disable")
    assert not shop.context("ix-intercept", shop.payload("PreToolUse.Grep"), env=ALL_ON)
    listed = shop.json("activity")
    assert (listed["results"], "disabled" in listed["note"]) == ([], True)


def test_while_exchanges_are_not_kept_none_is_quoted(box, repo):
    converse(repo)
    store(repo, "Staging listens on the harbour port 5433")
    env = {"IX_KEEP_EXCHANGES": "off"}
    assert "takes 750" in injected(repo, QUESTION, env=env)
    fact = injected(repo, "Which harbour port does staging listen on?", env=env)
    assert texts(repo) == [delivery.NOT_KEPT, fact]
    assert {name for name in files_holding(box, "zeppelin") if not name.startswith("memory.db")} == set()


@pytest.mark.parametrize("how", ["id", "a part that was not quoted", "its session"])
def test_an_entry_goes_with_the_exchange_that_it_quotes(box, repo, how):
    reply = "The zeppelin importer takes 750. " + "Nothing else matters. " * 200 + "Ask the walrus."
    Transcript(repo).prompt(QUESTION).reply(reply).stop()
    told = injected(repo, QUESTION)
    assert "takes 750" in told
    assert "walrus" not in told
    give(repo, Reply(context="unrelated"))
    (exchange,) = repo.json("memory", "list", "--source", "exchange")["results"]
    words = {"id": [exchange["id"]], "its session": ["--session", "earlier"]}.get(
        how, ["--containing", "WALRUS"]
    )
    repo.json("memory", "forget", "--dry-run", *words)
    assert texts(repo) == [told, "unrelated"]
    repo.json("memory", "forget", *words)
    assert texts(repo) == ["unrelated"]
    assert files_holding(box, "zeppelin") == []


def test_forget_finds_escaped_text_in_every_repository_and_ledger(box, repo):
    other = box.repo({}, "other")
    give(other, Reply(context="needs &lt;Walrus&gt; &amp; friends", note="recalled <walrus> & friends"))
    give(repo, Reply(context="first"), session="first")
    give(repo, Reply(context="second"), session="second")
    for name in ("torn", "draft.1.tmp"):
        (box.state / "state/activity" / name).write_text('\n{"text": "walrus')
    repo.json("memory", "forget", "--containing", "<WALRUS>  & friends")
    assert files_holding(box, "walrus") == []
    repo.json("memory", "forget", "--session", "first")
    assert texts(repo) == ["second"]


def test_an_entry_goes_with_its_lesson(box, repo):
    lesson = repo.json("lessons", "add", NO_YAML, "Ask the walrus")["id"]
    assert "walrus" in repo.context("ix-advise", repo.payload("PostToolUseFailure.Bash", error=NO_YAML))
    assert len(texts(repo)) == 1
    repo.json("lessons", "forget", lesson)
    assert files_holding(box, "walrus") == []


def test_an_entry_expires_with_its_exchange(box, repo):
    converse(repo, days_ago=5)
    assert injected(repo, QUESTION)
    box.configure("keep_exchanges_days = 3")
    assert rows(repo) == []
    Transcript(repo, "later").prompt("Thank you").reply("Done.").stop()
    assert set(files_holding(box, "zeppelin")) <= {"memory.db", "memory.db-wal"}


def test_a_hook_that_began_before_an_erasure_does_not_bring_the_text_back(repo):
    give(repo, Reply(context="before"))
    began = time.time()
    activity.erase_quoting(["an id"])
    activity.add(entry(repo, "read before the erasure"), began)
    give(repo, Reply(context="after"))
    assert texts(repo) == ["before", "after"]


def test_a_sandbox_that_may_not_write_the_state_leaves_the_erasure_to_a_hook(box, repo):
    fact = store(repo, FACT)
    assert injected(repo, QUESTION)
    subprocess.run(["chmod", "-R", "a-w", box.state / "state"], check=True)
    argv = [BIN / "ix-hooks", "memory", "forget", fact]
    done = subprocess.run(argv, cwd=repo.path, env=box.env, preexec_fn=obey_file_modes, capture_output=True)
    subprocess.run(["chmod", "-R", "u+w", box.state / "state"], check=True)
    assert (done.returncode, b"The next hook" in done.stderr) == (0, True)
    assert texts(repo) == []
    give(repo, Reply(context="next"))
    assert files_holding(box, "zeppelin") == []


def test_purge(box, repo):
    other = box.repo({}, "other", git=False)
    give(repo, Reply(context="walrus", note="walrus"), session="one")
    give(other, Reply(context="narwhal", note="narwhal"), session="two")
    repo.cli("purge", "--project", "--yes")
    assert (files_holding(box, "walrus"), texts(other)) == ([], ["narwhal"])
    repo.cli("purge", "--all", "--yes")
    assert files_holding(box, "narwhal") == []


def test_relink_brings_it_along(box, repo):
    give(repo, Reply(context="before the move"))
    moved = Repo(box, repo.path.rename(box.root / "moved"))
    give(moved, Reply(context="after the move"))
    moved.json("relink", str(repo.path))
    assert (texts(repo), texts(moved)) == ([], ["before the move", "after the move"])


def test_it_is_bounded(box, repo, monkeypatch):
    monkeypatch.setattr(activity, "MAX_FILE_BYTES", 4000)
    monkeypatch.setattr(activity, "MAX_SESSIONS", 8)
    for number in range(100):
        activity.add(entry(repo, str(number)), time.time())
    (file,) = box.state.glob("state/activity/*")
    kept = texts(repo)
    assert file.stat().st_size <= 4000
    assert kept == [str(number) for number in range(100 - len(kept), 100)]
    os.utime(file, (0, 0))
    for number in range(8):
        activity.add(entry(repo, "new", f"session {number}"), time.time())
    assert texts(repo) == ["new"] * 6


def test_old_entries_are_pruned_at_the_start_of_a_session(box, repo):
    for text, days in (("walrus", 15), ("narwhal", 3), ("recent", 0)):
        activity.add(entry(repo, text, days_ago=days), time.time())
    repo.hook("ix-session", repo.payload("SessionStart.startup"))
    assert (files_holding(box, "walrus"), texts(repo)[:2]) == ([], ["narwhal", "recent"])
    repo.cli("activity", env={"IX_KEEP_EXCHANGES_DAYS": "2"})
    assert files_holding(box, "narwhal") == []


def test_parallel_hooks_after_a_killed_writer_lose_nothing(box, shop):
    give(shop, Reply(context="whole"))
    with next(box.state.glob("state/activity/*")).open("a") as file:
        file.write('\n{"time": 1, "te')
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "env": box.env | ALL_ON}
    runs = [subprocess.Popen([BIN / "ix-intercept"], **options) for _ in range(4)]
    for number, run in enumerate(runs):
        with run.stdin:
            run.stdin.write(json.dumps(shop.payload("PreToolUse.Grep", agent_id=str(number))).encode())
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(row["agent"] for row in rows(shop)) == ["0", "1", "2", "3", "main"]


def test_a_failure_to_record_costs_no_reply(box, space):
    def ask(session):
        return answer(space, recorded(space, "before_tool_call.edit", ctx={"sessionId": session}), env)

    env = {"IX_DEBUG_LOG": str(box.root / "log")}
    with locks.lock(str(box.state / "state/activity.lock"), 0, ""):
        assert ask("locked")["requireApproval"]
    (box.state / "state/activity").write_text("a file where the directory should be")
    assert ask("broken")["requireApproval"]
    assert (box.root / "log").read_text().count("ERROR the reply was not recorded") == 2


def test_the_summary_stays_short_when_notes_quote(repo):
    for note in (
        'recalled "' + "many words " * 40 + '"',
        "located cart_total",
        "recalled “" + "字" * 300 + "”",
    ):
        give(repo, Reply(context="text", note=note))
    line = summary(Session("session").take(LEDGER), "turn").message
    assert len(line) < 270
    assert line.startswith('[ix] This turn: recalled "many words')
    assert '…"; located cart_total; recalled “字' in line
    assert line.endswith("字…”.")
