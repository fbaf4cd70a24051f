"""What is particular to Copilot CLI: its two formats, its words around a result, and its transcript."""

import json

import pytest

from ix_hooks import hosts
from ix_hooks.events import event as e
from ix_hooks.events.event import Reply
from ix_hooks.events.transcript import STARTED, USER_RAN
from ix_hooks.hosts.copilot import transcript
from ix_hooks.hosts.copilot.todos import TodoTable
from tests.support.hosts.copilot import Replay
from tests.support.sandbox import CAPTURES

HOST = hosts.load("copilot")
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-def f():\n+def g():\n"
PATCH += "*** Add File: b.py\n+x\n*** End Patch\n"
OPENING = "This project has a code graph"


def read(**payload):
    return HOST.read_event(payload, "")


def shell_result(text, tool="bash", **fields):
    given = {"command": "make"} if tool == "bash" else {"shellId": "a"}
    return read(toolName=tool, toolArgs=given, toolResult={"textResultForLlm": text}, **fields)


def turns_of(session, offset=0):
    return list(transcript.read_turns(str(session.transcript), offset))


@pytest.fixture
def session(repo):
    """With no registration, so that only its transcript is written."""
    session = Replay(repo)
    session.begin("Make the export build.")
    return session


@pytest.mark.parametrize("capture", Replay.captures())
def test_a_capture_is_taken_for_its_own_event_and_has_its_transcript(repo, capture):
    payload = Replay(repo).payload(capture)
    event = HOST.read_event(payload, e.PROMPT)
    assert event.native_name == capture.split(".")[1]
    assert event.failed == capture.endswith("failed")
    assert event.transcript == f"{repo.box.home}/.copilot/session-state/{event.session}/events.jsonl"


def test_an_id_cannot_lead_out_of_the_hosts_folder():
    assert read(sessionId="../../other", prompt="Go on").transcript == ""


def test_context_is_written_where_each_format_delivers_it():
    def written(name):
        return HOST.write_reply(read(hook_event_name=name), Reply(context="x"))

    assert written("preToolUse") == written("PostToolUse") == {"additionalContext": "x"}
    assert written("PreToolUse")["hookSpecificOutput"]["additionalContext"] == "x"
    assert written("preCompact") == written("PostToolUseFailure") == written("agentStop") == {}
    long = HOST.write_reply(read(prompt="Go"), Reply(context="x" * 20_000))["additionalContext"]
    assert (len(long), long[-1]) == (10_000, "…")


@pytest.mark.parametrize(
    ("tool", "given", "action", "paths"),
    [
        ("view", '{"path": "a.py"}', e.READ, ("a.py",)),
        ("rg", {"pattern": "f", "paths": ["x", "y"]}, e.SEARCH, ("x", "y")),
        ("glob", {"pattern": "*.py", "paths": "x"}, e.FIND_FILES, ("x",)),
        ("apply_patch", PATCH, e.EDIT, ("a.py", "b.py")),
        ("Edit", {"input": PATCH}, e.EDIT, ("a.py", "b.py")),
        ("str_replace_editor", {"command": "view", "path": "a.py"}, e.READ, ("a.py",)),
        ("str_replace_editor", {"command": "insert", "path": "a.py", "new_str": "x"}, e.EDIT, ("a.py",)),
        ("files-write_file", None, e.OTHER_WRITER, ()),
    ],
)
def test_each_tool_is_read_by_its_own_arguments(tool, given, action, paths):
    event = read(toolName=tool, toolArgs=given)
    assert (event.action, event.paths, event.command) == (action, paths, "")


def test_a_commands_ending_is_taken_from_its_last_line():
    failed = shell_result("boom\n<shellId: 1 completed with exit code 3>")
    assert (failed.failed, failed.output) == (True, "boom")
    assert not shell_result("<shellId: 1 completed with exit code 3>\n<exited with exit code 0>").failed
    assert shell_result("\n<shellId: 1 completed with exit code 130>").was_interrupted
    assert shell_result("a\n<command with shellId: 1 is still running after 30 seconds.>").in_background
    assert read(toolName="powershell", toolArgs={"command": "dir"}).is_powershell


def test_the_error_of_a_long_output_is_read_from_the_file_that_the_host_saved(tmp_path):
    def shown(path):
        head = f"Output too large to read at once (30 KB). Saved to: {path}\nConsider using tools.\n\n"
        return f"{head}Preview (first 500 chars):\nbegun\n<shellId: 2 completed with exit code 1>"

    saved, other = tmp_path / "1-copilot-tool-output-2.txt", tmp_path / "notes.txt"
    for file in (saved, other):
        file.write_text("begun\nerror: late")
    assert shell_result(shown(saved)).output == "begun\nerror: late"
    assert shell_result(shown(other)).output == "begun"


def test_a_slow_command_counts_when_its_ending_is_read_unless_more_was_done_meanwhile(session):
    ending = "boom\n<shellId: a completed with exit code 2>"
    for command in ("make slow", "make serve"):
        session.call("bash", {"command": command}, lambda: "<command started in background with shellId: a>")
        late = shell_result(ending, "read_bash", sessionId=session.session)
        assert (late.action, late.command, late.failed) == (e.SHELL, command, True)
        if command == "make serve":
            session.shell("ls")
        session.call("read_bash", {"shellId": "a"}, lambda: ending)
    steps = [(step.action, step.command, step.output) for step in turns_of(session)[-1].timeline()[1:]]
    assert steps == [(e.SHELL, "make slow", "boom"), (STARTED, "make serve", ""), (e.SHELL, "ls", "")]


def test_the_captured_transcript_gives_an_error_its_fix_and_the_pass():
    path = str(CAPTURES / "copilot/transcript.error-fix-pass.jsonl")
    turn = list(transcript.read_turns(path))[-1]
    assert (turn.prompt, turn.reply, turn.branch) == ("Fix total in calc.py.", "Fixed.", "master")
    failure, fix, success = turn.steps
    assert (failure.failed, success.failed) == (True, False)
    assert failure.output.endswith("\nAssertionError")
    assert (fix.path, fix.symbols) == ("/home/dev/project/calc.py", ("total",))
    assert transcript.start_directory(path) == "/home/dev/project"
    assert transcript.start_directory(str(CAPTURES / "copilot/camel.agentStop.json")) is None


def test_only_what_a_person_typed_is_a_prompt(session):
    session.record("user.message", content="Use the eu region.", delivery="steering")
    session.record("user.message", content="Search the tree.", source="agent-1")
    session.record("tool.user_requested", toolCallId="1", toolName="bash", arguments={"command": "login"})
    session.call("ask_user", {"question": "Which queue?"}, lambda: "User selected: billing")
    session.call("apply_patch", PATCH, lambda: "Modified 2 file(s)")
    session.stop("The export builds for the eu region.")
    session.record("hook.end", hookType="agentStop", output={"decision": "block", "reason": "Run the tests."})
    session.record("user.message", content="Run the tests.", delivery="queued")
    session.record("user.message", content="Carry on.", isAutopilotContinuation=True)
    session.record("session.compaction_complete", success=False)
    session.stop("They pass.")
    session.prompt('The user explicitly invoked the "/ix-plan" skill. Follow its instructions now.')
    session.record("session.compaction_complete", success=True)
    _, first, second = turns_of(session)
    assert first.typed() == "Make the export build.\n\nUse the eu region."
    assert first.reply == "The export builds for the eu region.\n\nThey pass."
    assert [step.command for step in first.timeline() if step.action == USER_RAN] == ["login"]
    assert [(each.question, each.answer) for each in first.choices] == [("Which queue?", "billing")]
    assert [(step.symbols, step.creates) for step in first.steps] == [(("f", "g"), False), ((), True)]
    assert (first.compacted, second.prompt, second.command) == (0, "", "/ix-plan")
    assert second.compacted


def test_the_to_do_list_and_what_is_private_outlast_an_offset(session, tmp_path):
    def sql(query):
        session.call("sql", {"query": query}, lambda: "Done.")

    session.prompt("The login is <private>tango-lima</private>.")
    sql("INSERT INTO todos (id, title) VALUES ('a', 'Build it'), ('b', 'Rotate tango-lima')")
    session.prompt("Go on.")
    sql("UPDATE todos SET status = 'done' WHERE id = 'a'; DROP TABLE todos")
    sql(f"UPDATE todos SET title = title; VACUUM INTO '{tmp_path}/copy'")
    whole = turns_of(session)[-1]
    assert [todo.text for todo in whole.todos] == ["Rotate …"]
    assert turns_of(session, whole.offset)[-1] == whole
    assert not (tmp_path / "copy").exists()


def test_messages_wait_for_the_turns_end_and_a_compaction_for_the_next_result(shop):
    shop.cli("setup", "copilot")
    session = Replay(shop)
    assert OPENING in session.begin("Get the nightly invoice export to build for the Lisbon warehouse.")
    assert session.shown == []
    assert session.send("preCompact", trigger="auto") == ""

    subagent = {"agentId": "sub", "agentType": "task", "parentAgentId": session.session}
    assert OPENING in session.send("subagentStart", agentName="task", **subagent)
    subagent["sessionId"] = "sub"
    assert session.send("userPromptSubmitted", prompt="Look at the export.", **subagent) == ""
    assert session.call("bash", {"command": "ls"}, lambda: "shop", **subagent) == ""
    session.send("agentStop", stopReason="end_turn", **subagent)
    assert session.shown == []

    told = session.shell("ls")
    assert (told.count(OPENING), told.count("nightly invoice export")) == (1, 1)
    session.stop("It builds.")
    session.send("sessionEnd", reason="complete")
    (shown,) = session.shown
    assert "ix-hooks" in shown


def test_the_hosts_own_instructions_are_no_news(repo):
    scoped = ".github/instructions/sql.instructions.md"
    repo.write({"AGENTS.md": "Use tabs. @style.md", "style.md": "No globals.", "notes.md": "Other."})
    repo.write({scoped: "---\napplyTo: '*.sql'\n---\nUpper case."})
    directory = str(repo.path)
    assert HOST.instructions(directory, "") == ["Use tabs. @style.md", "No globals."]
    assert HOST.instructions(directory, "explore") == []
    assert [HOST.loads_document(directory, path) for path in ("style.md", scoped, "notes.md")] == [1, 1, 0]


def test_doctor_says_what_keeps_the_hooks_from_running_once(box, monkeypatch):
    home = box.root / "elsewhere"
    monkeypatch.setenv("COPILOT_HOME", str(home))
    box.run("ix-hooks", "setup", "copilot", env={"COPILOT_HOME": str(home)})
    assert [finding.status for finding in HOST.installer().check()] == ["ok"]
    (home / "settings.json").write_text('// mine\n{"disableAllHooks": true,}')
    (home / "config.json").write_text(
        json.dumps({"installedPlugins": [{"name": "memex", "marketplace": "m"}]})
    )
    (home / "hooks/copy.json").write_bytes((home / "hooks/ix-hooks.json").read_bytes())
    off, twice, replaced = HOST.installer().check()
    assert "disableAllHooks" in off.remedy
    assert "copy.json" in twice.detail
    assert replaced.remedy == "Run: copilot plugin uninstall memex@m"


def test_a_prompt_that_comes_before_the_start_has_the_one_opening_line(shop):
    shop.cli("setup", "copilot")
    session = Replay(shop)
    assert OPENING in session.prompt("Tidy the report files.")
    assert session.send("sessionStart", source="new") == ""


def test_a_skill_or_a_notification_is_no_task(repo):
    repo.write({".github/skills/ship/SKILL.md": "Ship it."})
    prompts = ("/ship the new cart now", "<system_notification>\nDone.", "/invoices returns an error")
    assert [read(prompt=each, cwd=str(repo.path)).is_from_user for each in prompts] == [False, False, True]


def test_a_private_answer_is_masked_in_the_turns_after_an_offset(session):
    session.call("ask_user", {"question": "Login?"}, lambda: "User responded: <private>tango-lima</private>")
    session.prompt("Go on.")
    session.stop("I logged in with tango-lima.")
    assert turns_of(session, turns_of(session)[-1].offset)[-1].reply == "I logged in with …."


def test_the_models_sql_can_neither_stop_the_reading_nor_fill_the_memory():
    table = TodoTable()
    assert table.run("INSERT INTO todos (id, title) VALUES ('a', CAST(x'41ff' AS TEXT))") == [
        ("A\ufffd", "pending")
    ]
    doubling = "INSERT INTO todos (id, title) SELECT id || random(), hex(zeroblob(40000)) FROM todos;"
    assert len(table.run(doubling * 8)) < 16
