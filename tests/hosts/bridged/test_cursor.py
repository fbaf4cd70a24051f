"""What is particular to Cursor. Its payloads are written from its documentation, and not recorded."""

import json
import os
from unittest import mock

import pytest

from ix_hooks import runner
from ix_hooks.core import context
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import Reply
from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.cursor import HOST, transcript
from ix_hooks.hosts.installing import Setup
from ix_hooks.memory import memories
from ix_hooks.memory.scopes import access_at
from ix_hooks.servers.whole_event import run_event
from tests.support.hosts import cursor
from tests.support.shop import ALL_ON

ERROR = "error: SHOP_REGION is not set"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TASK = "Decide where to archive the walrus ledger."
ANSWER = "We archive the walrus ledger in the bucket cold-storage."


class Replay(cursor.Replay):
    """Answers the registered events in this process. The replays of all hosts run the launcher."""

    def run(self, command, payload, cwd=None, env=None):
        with mock.patch.dict(os.environ, self.env | env), context.Context(is_timed=True):
            return json.dumps(run_event(HOST, runner.read_event(HOST, payload), all_hooks(), 60, False))


def set_up():
    said = []
    HOST.installer().install(Setup([], {}, said.append, lambda question: None))
    assert "untested" in " ".join(said)


@pytest.fixture
def session(shop):
    set_up()
    return Replay(shop)


@pytest.fixture
def chat(repo):
    """A session that needs no graph."""
    set_up()
    return Replay(repo, {"IX_AUTO_INDEX": "off"})


def read(**payload):
    return HOST.read_event({"hook_event_name": "postToolUse", "workspace_roots": ["/shop"], **payload}, "")


def on_disk(box):
    box.wait_for_maps()
    return b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())


def records(box):
    return list(box.state.glob("state/sessions/*/unlearnt*"))


def recalled(repo):
    """Return the whole text of each item that holds the task's words."""
    repo.box.wait_for_maps()
    scopes = access_at(str(repo.path), "main").scopes
    return [item.whole_text() for item in memories.forget(scopes, containing="walrus", dry_run=True)]


def write_transcript(session, *turns):
    """Write turns, each a prompt and the blocks of its answer, where and as Cursor is reported to."""
    project = str(session.repo.path).strip("/").replace("/", "-")
    folder = session.box.home / ".cursor/projects" / project / "agent-transcripts" / session.session
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for prompt, *blocks in turns:
        blocks = [{"type": "text", "text": each} if isinstance(each, str) else each for each in blocks]
        query = f"<attached_files>notes</attached_files>\n<user_query>\n{prompt}\n</user_query>"
        rows.append({"role": "user", "message": {"content": [{"type": "text", "text": query}]}})
        rows += [{"role": "assistant", "message": {"content": blocks}}, {"type": "turn_ended"}]
    session.transcript = folder / f"{session.session}.jsonl"
    session.transcript.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


@pytest.mark.parametrize(
    "ending",
    [
        {"tool_output": json.dumps({"exitCode": 1, "output": ERROR})},
        {"tool_output": {"exit_code": 2, "stdout": "", "stderr": ERROR}},
        {"tool_output": f"Exit code: 1\n\n{ERROR}"},
        {"hook_event_name": "postToolUseFailure", "error_message": ERROR},
        {
            "hook_event_name": "postToolUseFailure",
            "error_message": f"Command failed with exit code 1\n{ERROR}",
        },
    ],
)
def test_each_form_of_a_failed_command_gives_the_bare_error(ending):
    event = read(tool_name="Shell", tool_input=json.dumps({"command": "./build"}), **ending)
    assert (event.command, event.failed, event.output.strip()) == ("./build", True, ERROR)


def test_a_command_that_was_refused_or_prints_a_status_did_not_fail_by_itself():
    call = {"tool_name": "Shell", "tool_input": {"command": "cat log"}}
    assert read(**call, hook_event_name="postToolUseFailure", failure_type="timeout").was_interrupted
    assert not read(**call, tool_output=json.dumps({"output": "Exit code 1\n", "exitCode": 0})).failed


def test_a_payload_without_a_folder_or_with_a_fault_names_the_cause():
    for fields, cause in [
        ({"workspace_roots": []}, "no folder"),
        ({"workspace_roots": "/shop"}, "workspace_roots"),
        ({"tool_name": "Shell", "tool_input": 3}, "tool_input"),
    ]:
        with pytest.raises(Silence, match=cause):
            read(**fields)


def test_a_reply_never_blocks_or_continues_and_a_message_outlasts_a_long_context(repo):
    reply = Reply(context="😀" * 20_000, message="[ix] News.", deny="no", ask="sure?")
    for capture in Replay.captures():
        output = HOST.write_reply(HOST.read_event(Replay(repo).payload(capture), ""), reply)
        assert output.pop("continue", True) is True
        if output:
            assert output.keys() == {"additional_context"}
            assert output["additional_context"].endswith("[ix] News. Tell the user this.")
            assert len(output["additional_context"].encode("utf-16-le")) <= 20_000


def test_a_notice_waits_for_a_prompt_and_a_compaction_for_the_next_event(session):
    assert "keeps your prompts" not in Replay(session.repo).send("sessionStart")
    assert session.begin(TASK).count("keeps your prompts") == 1
    session.edit("shop/cart.py", "    return 1", "    return 2")
    assert session.send("preCompact") == ""
    told = session.shell("ls")
    assert told.count("has a code graph") == 1
    assert "from before the compaction" in told
    assert "walrus ledger" in told
    assert session.shell("ls") == ""
    session.stop(ANSWER)
    assert ["cold-storage" in text for text in recalled(session.repo)] == [True]


def test_an_edit_is_checked_in_the_folder_that_holds_its_file(session, shop):
    session.roots.insert(0, str(shop.box.repo({"notes.py": "x = 1\n"}, name="notes").path))
    session.begin("Go.")
    told = session.edit("shop/cart.py", "def add_item(self, item):", "def add_item(self, item, count):")
    assert told.count("shop/checkout.py:5") == 1


def test_the_record_is_clean_and_goes_once_it_is_learnt(chat, repo):
    chat.env["IX_DEBUG_LOG"] = str(repo.box.state / "debug.log")
    chat.prompt(f"{TASK} Use {TOKEN} and <private>tango-lima</private>.")
    chat.shell("login tango-lima", f"tango-lima {TOKEN}\n" + "many lines\n" * 50_000)
    chat.send("afterAgentResponse", text=f"{ANSWER} It took tango-lima.")
    assert 0 < sum(path.stat().st_size for path in records(repo.box)) < 5000
    for text in (TOKEN, "tango-lima", "dev@example.com"):
        assert text.encode() not in on_disk(repo.box)
    chat.send("stop")
    assert records(repo.box) == []
    chat.prompt("Is the walrus ledger safe there?")
    chat.stop("The walrus ledger is safe behind tango-lima.")
    assert len(recalled(repo)) == 2
    assert b"tango-lima" not in on_disk(repo.box)


def test_an_error_waits_without_its_words_for_the_turn_that_fixes_it(chat, repo):
    chat.prompt(TASK)
    chat.shell("./build", ERROR, status=1)
    chat.stop(ANSWER)
    assert [b"walrus" in path.read_bytes() for path in records(repo.box)] == [False]
    chat.prompt("Try again.")
    chat.shell("SHOP_REGION=eu ./build", "built\n")
    chat.stop("It builds.")
    assert records(repo.box) == []
    assert "SHOP_REGION=eu ./build" in Replay(repo).shell("./build", ERROR, status=1)


@pytest.mark.parametrize(
    "command", [("purge", "--project", "--yes"), ("memory", "forget", "--containing", "walrus")]
)
def test_erasing_reaches_a_turn_that_is_under_way(chat, repo, command):
    chat.prompt(TASK)
    write_transcript(chat, (TASK, ANSWER))
    assert records(repo.box)
    repo.box.wait_for_maps()
    assert repo.cli(*command).returncode == 0
    assert b"walrus" not in on_disk(repo.box)
    chat.send("stop")
    assert repo.cli("learn").returncode == 0
    assert b"walrus" not in on_disk(repo.box)


def test_nothing_is_recorded_with_learning_off_or_in_a_disabled_project(chat, repo):
    Replay(repo, {"IX_KEEP_EXCHANGES": "off"}).prompt(TASK)
    Replay(repo, {"IX_KEEP_EXCHANGES": "off", "IX_LESSONS": "off"}).shell("./walrus", ERROR, status=1)
    repo.cli("disable")
    assert chat.prompt(TASK) + chat.shell("./walrus", ERROR, status=1) == ""
    assert b"walrus" not in on_disk(repo.box)


def test_a_turn_during_which_the_project_was_disabled_is_not_learnt_from_the_transcript(chat, repo):
    chat.prompt(TASK)
    repo.cli("disable")
    write_transcript(chat, (TASK, ANSWER))
    chat.stop(ANSWER)
    repo.cli("enable")
    assert repo.json("learn")["transcripts"] == 1
    assert b"walrus" not in on_disk(repo.box)


@pytest.mark.parametrize("told_of", ["nothing", "the prompt", "a call", "all"])
def test_the_transcript_gives_what_no_event_did_and_nothing_twice(chat, repo, told_of):
    if told_of in ("the prompt", "all"):
        chat.prompt(TASK)
    if told_of == "a call":
        chat.shell("ls")
    if told_of == "all":
        chat.send("afterAgentResponse", text=ANSWER)
    write_transcript(chat, (TASK, f"{ANSWER}\n\n[REDACTED]"))
    chat.send("stop")
    (learnt,) = recalled(repo)
    assert "cold-storage" in learnt
    assert not any(text in learnt for text in ("user_query", "attached_files", "REDACTED"))
    assert repo.json("learn")["transcripts"] == 1
    assert len(recalled(repo)) == 1


def test_a_transcripts_turns_have_their_edits_to_dos_and_masks_from_any_offset(repo):
    session = Replay(repo)
    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": "a.py", "old_string": "def total():"}}
    todos = {"todos": [{"id": "x", "content": "Ship it", "status": "pending"}]}
    plan = {"type": "tool_use", "name": "TodoWrite", "input": todos}
    first = "Use <private>tango-lima</private>."
    write_transcript(
        session, (first, "Done."), ("go", "Looking.", edit, plan, "It is tango-lima."), ("go", "Yes.")
    )
    turns = list(transcript.read_turns(str(session.transcript)))
    assert len({turn.key() for turn in turns}) == 3
    again, _ = transcript.read_turns(str(session.transcript), turns[1].offset)
    assert (again.key(), again.remarks, again.reply) == (turns[1].key(), ["Looking."], "It is ….")
    assert ([step.symbols for step in again.steps], again.todos[0].text) == ([("total",)], "Ship it")


def test_claude_codes_hooks_never_block_and_are_silent_once_ours_are_set_up(shop):
    env = ALL_ON | {"IX_PRE_EDIT_GATE": "ask"}
    edit = shop.payload("PreToolUse.Edit", {"file_path": str(shop.path / "shop/cart.py")})
    assert "permissionDecision" in json.dumps(shop.hook("ix-pre-edit", edit, env=env))
    for payload in (edit | {"cursor_version": "3"}, Replay(shop).payload("preToolUse.Write")):
        assert shop.hook("ix-pre-edit", payload, env=env) == {}
    start = shop.payload("SessionStart.startup", cursor_version="3")
    assert shop.hook("ix-session", start, "--force")
    set_up()
    assert shop.hook("ix-session", start, "--force") == {}


def test_only_results_are_registered_and_an_edit_that_is_reported_twice_is_told_once(session, shop):
    assert not {"preToolUse", "afterFileEdit", "afterShellExecution"} & {
        *json.loads((shop.box.home / ".cursor/hooks.json").read_text())["hooks"]
    }
    session.prompt("Go.")
    session.replace_in_file("shop/cart.py", "def cart_total(items):", "def cart_total(items, tax):")
    assert shop.hook("ix-verify", session.event("afterFileEdit"), "--host", "cursor") == {}
    assert session.send("postToolUse.Write").count("report_0.py:5") == 1


def test_doctor_calls_it_untested_and_names_a_file_that_cursor_would_ignore(box):
    box.run("ix-hooks", "setup", "cursor")
    assert ["untested" in finding.detail for finding in HOST.installer().check()] == [True]
    file = box.home / ".cursor/hooks.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": "1"}))
    assert ["no valid version" in finding.detail for finding in HOST.installer().check()] == [True]


def test_a_search_gets_its_hint_and_a_read_its_rules_with_the_result(session, shop):
    shop.cli("remember", "Prices in the cart are whole cents.", "--paths", "shop/cart.py")
    session.env["IX_GREP_INTERCEPT"] = "on"
    assert "Basket.add_item: method at" in session.send("postToolUse.Grep")
    assert "whole cents" in session.send("postToolUse.Read")
