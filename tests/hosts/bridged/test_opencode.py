"""What is particular to OpenCode: its plugin, its payloads, its messages and its database."""

import json
import sqlite3
from contextlib import closing

import pytest

from ix_hooks.core.errors import Silence
from ix_hooks.events import event as e
from ix_hooks.events.transcript import USER_RAN
from ix_hooks.hosts import transcripts
from ix_hooks.hosts.installing import Setup
from ix_hooks.hosts.opencode import HOST
from ix_hooks.hosts.opencode.messages import turns_of
from tests.support.hosts.opencode import Replay
from tests.support.sandbox import BIN, CAPTURES

OPENING = "This project has a code graph"


def install(program=BIN / "ix-event"):
    installer = HOST.installer()
    installer.program = program
    installer.install(Setup([], {}, say=lambda line: None, confirm=lambda question: None))
    return installer


def with_program(repo, script, **env):
    """Begin a session whose plugin starts a shell script in place of `ix-event`."""
    program = repo.box.root / "program"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    install(program)
    return Replay(repo, env)


def text(words, **fields):
    return [{"type": "text", "text": words, **fields}]


def tool(name, given, **metadata):
    return [
        {"type": "tool", "tool": name, "state": {"status": "completed", "input": given, "metadata": metadata}}
    ]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ('"Fix the \\"total\\" now."', 'Fix the "total" now.'),
        ('"Explain this log"\nerror: "a b"', 'Explain this log\nerror: "a b"'),
        ('"cart total" is wrong in "the basket"', '"cart total" is wrong in "the basket"'),
        ('"total"', '"total"'),
    ],
)
def test_only_the_quotes_that_a_headless_run_adds_are_stripped(sent, typed):
    assert (
        HOST.read_event({"output": {"parts": text(sent) + text("ours", synthetic=True)}}, "").prompt == typed
    )


@pytest.mark.parametrize(("payload", "cause"), [({}, "neither an event"), ({"input": []}, "`input`")])
def test_a_malformed_payload_is_named(payload, cause):
    with pytest.raises(Silence, match=cause):
        HOST.read_event(payload, e.PROMPT)


def test_a_command_has_its_folder_and_one_that_timed_out_is_interrupted():
    given = {"tool": "bash", "args": {"command": "make", "workdir": "web"}}
    result = {"output": "half\n<shell_metadata>", "metadata": {"output": "half\n", "exit": None}}
    event = HOST.read_event({"input": given, "output": result, "directory": "/shop"}, "")
    assert (event.cwd, event.output, event.was_interrupted) == ("/shop/web", "half\n", True)


def test_a_capture_works_in_a_single_hook_as_it_is(shop):
    shop.cli("remember", "Fix total in calc.py only with the rounding table.")
    capture = json.loads((CAPTURES / "opencode/chat.message.json").read_text())
    assert "rounding table" in shop.hook("ix-recall", capture, "--host", "opencode")["context"]


def test_the_captured_transcript_is_a_turn_without_our_part():
    (turn,) = transcripts.read_turns(str(CAPTURES / "opencode/transcript.error-fix-pass.json"))
    assert (turn.prompt, turn.reply, turn.directory) == (
        "Fix total in calc.py.",
        "Fixed.",
        "/home/dev/project",
    )
    failed, edit, passed = turn.steps
    assert (failed.failed, passed.failed, passed.output) == (True, False, "")
    assert (edit.symbols, edit.replacement) == (("total",), (" + 1", ""))


def test_a_turn_has_what_was_queued_and_chosen_and_outlasts_a_compaction(repo):
    session = Replay(repo)
    session.add("user", text("Move the ledger."))
    question = tool("question", {"questions": [{"question": "Where?"}]}, answers=[["Lisbon"]])
    session.add("assistant", question, finish="tool-calls", time={"created": 1, "completed": 10**14})
    session.add("user", text("Keep a copy."))
    session.add("assistant", tool("todowrite", {"todos": [{"content": "Copy it", "status": "pending"}]}))
    session.add("assistant", text("The ledger is in Lisbon now."), finish="stop")
    session.add("user", [{"type": "compaction"}])
    session.add("assistant", text("A summary."), agent="compaction", finish="stop")
    session.add("user", text("Continue if you have next steps", synthetic=True))
    session.add("assistant", text("No more."), finish="stop")
    session.add("user", text("The following tool was executed by the user", synthetic=True))
    session.add("assistant", tool("bash", {"command": "make"}))
    turn, own = turns_of(session.messages)
    assert (turn.queued, turn.reply) == (["Keep a copy."], "The ledger is in Lisbon now.\n\nNo more.")
    assert (turn.choices[0].answer, turn.todos[0].text, bool(turn.compacted)) == ("Lisbon", "Copy it", True)
    assert [(step.action, step.command) for step in own.timeline()] == [(USER_RAN, "make")]


def test_the_plugin_starts_no_process_for_what_no_hook_wants_and_sends_only_the_last_turns(repo):
    sent = repo.box.root / "sent"
    session = with_program(repo, f'[ -z "$PYTHONPATH" ] && cat >> {sent}', PYTHONPATH="src")
    session.event("session.created")
    session.tool("webfetch", {"url": "page"})
    session.call("tool.execute.before", {"tool": "bash", "sessionID": session.session}, {"args": {}})
    assert not sent.exists()
    for prompt in ("It is <private>tango-lima</private>.", *(f"Step {number}." for number in range(20))):
        session.add("user", text(prompt))
        session.add("assistant", text("So it is tango-lima."), finish="stop")
    session.event("session.idle")
    turns = HOST.turns_in(HOST.read_event(json.loads(sent.read_text()), ""))
    assert [turn.prompt for turn in turns] == [f"Step {number}." for number in range(15, 20)]
    assert "tango-lima" not in turns[-1].reply


@pytest.mark.parametrize("script", ["echo '{'", "echo null; exit 3", "exec sleep 60"])
def test_a_program_that_fails_or_hangs_blocks_nothing(shop, monkeypatch, script):
    monkeypatch.setattr("ix_hooks.hosts.registering.launcher.TIMEOUT", 0.1)
    assert with_program(shop, script).edit("shop/cart.py", "    return 1", "    return 2") == ""


def test_the_shell_gets_the_command_last_on_its_path_and_the_users_session(repo):
    install()
    session = Replay(repo)
    session.parents = {"child": session.session}
    env = session.call("shell.env", {"sessionID": "child"}, {"env": {}})[0]["env"]
    folder = repo.box.home / ".config/opencode/ix-hooks/bin"
    assert env == {"PATH": f"{session.env['PATH']}:{folder}", "OPENCODE_SESSION_ID": session.session}
    assert [file.resolve() for file in folder.iterdir()] == [BIN / "ix-hooks"]


def test_a_command_is_no_prompt_a_rule_holds_an_edit_and_a_compaction_brings_the_task_back(shop):
    install()
    rule = shop.cli("remember", "Never round in the cart.", "--paths", "shop/cart.py", "--format", "json")
    shop.cli("memory", "confirm", json.loads(rule.stdout)["id"])
    session = Replay(shop)
    assert OPENING in session.prompt("Audit the penguin invoices.", command="audit")
    assert session.toasts
    session.prompt("Raise the walrus fee.")
    assert "was not run" in session.edit("shop/cart.py", "    return 1", "    return 2")
    assert "was not run" not in session.edit("shop/cart.py", "    return 1", "    return 2")
    session.event("session.compacted")
    told = session.shell("ls", "shop\n")
    assert (told.count(OPENING), "Raise the walrus fee." in told, "penguin" in told) == (1, True, False)


def test_a_turn_that_was_cut_off_is_learnt_when_the_host_exits(shop):
    session = Replay(shop)
    session.add("user", text("Raise the walrus fee in the cart."))
    session.add("assistant", tool("write", {"filePath": "shop/fee.py"}, exists=False), finish="tool-calls")
    shop.hook("ix-learn", session.payload("dispose") | {"messages": session.messages}, "--host", "opencode")
    assert "walrus fee" in shop.json("memory", "handoff")["text"]


def store(repo, *sessions):
    """Write sessions to OpenCode's database, with the columns that are read."""
    file = repo.box.home / ".local/share/opencode/opencode.db"
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE session (id, directory, parent_id, time_created)")
        database.execute("CREATE TABLE message (id, session_id, data, time_created)")
        database.execute("CREATE TABLE part (id, message_id, session_id, data)")
        for number, (directory, parent, topic) in enumerate(sessions):
            session = Replay(repo)
            session.add("user", text(f"Decide where to archive the {topic}."))
            session.add("assistant", text(f"We archive the {topic} in the cold bucket."), finish="stop")
            database.execute(
                "INSERT INTO session VALUES (?, ?, ?, 0)", (f"s{number}", str(directory), parent)
            )
            for message in session.messages:
                keys = (message["info"]["id"], f"s{number}")
                database.execute(
                    "INSERT INTO message VALUES (?, ?, ?, 0)", (*keys, json.dumps(message["info"]))
                )
                database.execute(
                    "INSERT INTO part VALUES (0, ?, ?, ?)", (*keys, json.dumps(message["parts"][0]))
                )


def test_learn_reads_the_projects_own_sessions_from_the_database_but_not_what_was_forgotten(shop):
    here, elsewhere = shop.path, shop.box.root
    store(
        shop,
        (here, None, "walrus ledger"),
        (here, None, "heron refunds"),
        (here, "s0", "otter receipts"),
        (elsewhere, None, "penguin invoices"),
    )
    assert shop.cli("memory", "forget", "--containing", "heron refunds").returncode == 0
    assert "2 transcripts: 1 new exchange" in shop.cli("learn").stdout


def test_doctor_finds_a_second_copy_and_the_plugin_that_is_replaced(box):
    installer = install()
    assert not list(installer.problems())
    (installer.home / "plugin").mkdir()
    (installer.home / "plugin/mine.js").write_text((installer.home / "plugins/ix-hooks.js").read_text())
    (installer.home / "opencode.jsonc").write_text('{\n"plugin": [ // ours\n"./plugins/ix-plugin.ts"]}')
    copy, replaced = (finding.detail for finding in installer.problems())
    assert "second copy" in copy
    assert "the Ix plugin" in replaced


def test_a_warning_that_was_held_goes_only_to_the_agent_that_edited(shop):
    def send(agent, tool, is_done):
        given = {"tool": tool, "sessionID": agent, "callID": f"{agent}-{tool}"}
        arguments = {"args": {"filePath": "shop/cart.py", "command": "ls"}}
        payload = {"input": given | arguments, "output": {} if is_done else arguments}
        payload |= {"directory": str(shop.path), "session": {"id": "root"}}
        return str(shop.hook("ix-event", payload, "--host", "opencode", env={"IX_PRE_EDIT_GATE": "warn"}))

    assert "medium risk" not in send("first", "edit", is_done=False)
    told = [send(agent, "bash", is_done=True) for agent in ("second", "root", "first", "first")]
    assert ["medium risk" in text for text in told] == [False, False, True, False]


def test_the_first_setup_does_not_ask_for_a_path_that_the_plugin_provides(box):
    done = box.run("ix-hooks", "setup", "opencode", env={"PATH": "/usr/bin:/bin"})
    assert "Set up OpenCode" in done.stdout
    assert "on your PATH" not in done.stdout
