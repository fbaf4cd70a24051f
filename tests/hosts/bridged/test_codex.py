"""What is particular to Codex: exit codes from the transcript, that transcript's turns, and trust."""

import json
import sys

import pytest

from ix_hooks.api.learning import learn_new_part
from ix_hooks.events.event import EDIT, SHELL, Reply
from ix_hooks.events.transcript import SAID, STARTED, USER_RAN, Choice
from ix_hooks.hosts import transcripts
from ix_hooks.hosts.claude_code.borrowers import borrower
from ix_hooks.hosts.codex import HOST, app_server
from ix_hooks.hosts.installing import Setup
from tests.support.hosts.codex import Replay, Rollout, patch_of
from tests.support.sandbox import BIN, CAPTURES

ERROR = "error: SHOP_REGION is not set\n"


@pytest.fixture
def rollout(box):
    return Rollout(box.home, "session", box.root)


def after(rollout, command, output=ERROR, **fields):
    payload = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    payload |= {"tool_use_id": "call_1", "tool_response": output, "transcript_path": str(rollout.path)}
    return HOST.read_event(payload | fields, "")


def turns_of(rollout, offset=0):
    return [turn for turn in transcripts.read_turns(str(rollout.path), offset) if turn.time]


@pytest.mark.parametrize(
    ("status", "failed", "was_interrupted"), [(0, False, False), (2, True, False), (130, True, True)]
)
def test_the_transcript_says_how_a_command_ended(rollout, status, failed, was_interrupted):
    rollout.command("call_1", "./build", ERROR, status)
    rollout.command("call_2", "echo call_1", '"call_1"', status=0 if failed else 1)
    event = after(rollout, "./build")
    assert (event.failed, event.was_interrupted) == (failed, was_interrupted)


def test_a_command_that_is_collected_late_has_all_of_its_output(rollout):
    rollout.command("call_1", "./build", f"{ERROR}cleaning up\n", status=1)
    rollout.command("call_2", "cat big.log", "line\n" * 100_000)
    event = after(rollout, "./build", "cleaning up\n")
    assert (event.failed, event.output) == (True, f"{ERROR}cleaning up\n")


@pytest.mark.parametrize("transcript", [{}, {"transcript_path": None}, {"transcript_path": "/no/such\0file"}])
def test_without_its_row_a_command_failed_if_it_names_an_error_and_does_not_only_read(rollout, transcript):
    assert after(rollout, "./build", **transcript).failed
    assert after(rollout, "./build", "bash: line 1: ./build: Permission denied\n", **transcript).failed
    assert not after(rollout, "./build", "built\n", **transcript).failed
    assert not after(rollout, "cd logs && cat build.log | tail -5", **transcript).failed


def test_a_patch_on_another_machine_is_no_edit(repo):
    payload = Replay(repo).payload("PostToolUse.apply_patch")
    assert HOST.read_event(payload, "").paths == ("calc.py",)
    assert HOST.read_event(payload | {"tool_target_is_remote": True}, "").action == ""


def test_the_first_prompt_gets_starting_files_and_a_patch_in_a_longer_line_is_checked(shop):
    shop.cli("setup", "codex")
    session = Replay(shop)
    assert "shop/cart.py" in session.begin("cart_total is wrong for an empty basket, please mend it")
    edit = ("shop/cart.py", "def cart_total(items):", "def cart_total(items, tax):")
    shop.box.wait_for_maps()
    session.replace_in_file(*edit)
    assert "report_0.py:5" in session.shell(f"apply_patch <<'EOF'\n{patch_of(*edit)}EOF\necho done", "done")


def test_a_reply_has_nothing_for_which_codex_would_drop_it(repo):
    event = HOST.read_event(Replay(repo).payload("PreToolUse.apply_patch"), "")
    specific = {"hookEventName": "PreToolUse", "additionalContext": "news"}
    assert HOST.write_reply(event, Reply(context="news", ask="Sure?")) == {"hookSpecificOutput": specific}


def test_a_skill_is_a_command_and_the_editors_context_is_not_the_request(repo):
    repo.write({".agents/skills/ship/SKILL.md": "Ship it."})

    def read(prompt, **fields):
        payload = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": str(repo.path)}
        return HOST.read_event(payload | fields, "")

    assert not read("$ix-plan add a tax to the cart").is_from_user
    assert not read("$ship the staging site now").is_from_user
    assert not read("Look at the cart.", agent_id="helper").is_from_user
    assert read("$total is wrong in the cart").is_from_user
    wrapped = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix it.\n"
    assert read(wrapped).prompt == "Fix it."


def test_it_loads_agents_md_from_the_root_down_and_no_claude_md(repo):
    repo.write({"AGENTS.md": "root", "app/AGENTS.md": "displaced", "app/AGENTS.override.md": "inner"})
    (repo.box.root / "AGENTS.md").write_text("outside")
    assert HOST.instructions(str(repo.path / "app"), "") == ["", "root\n\ninner"]
    assert HOST.loads_document(str(repo.path), "AGENTS.md")
    assert not HOST.loads_document(str(repo.path), "CLAUDE.md")


def test_claude_codes_hooks_know_an_ephemeral_session_for_codexs(repo):
    payload = Replay(repo).payload("SessionStart") | {"transcript_path": None}
    assert borrower(payload) == "codex"


def test_the_recorded_transcript_is_one_turn_with_its_steps():
    path = str(CAPTURES / "codex" / "transcript.error-fix-pass.jsonl")
    assert (transcripts.host_of(path), transcripts.start_directory(path)) == ("codex", "/home/dev/project")
    *_, turn = transcripts.read_turns(path)
    assert (turn.prompt, turn.reply) == ("Fix total in calc.py.", "Fixed.")
    assert [(step.action, step.failed) for step in turn.steps] == [
        (SHELL, True),
        (EDIT, False),
        (SHELL, False),
    ]
    failed, edit, _ = turn.steps
    assert (failed.directory, failed.output.split()[0]) == ("/home/dev/project", "Traceback")
    assert failed.command.startswith("python3 -B")
    assert (edit.path, edit.symbols) == ("/home/dev/project/calc.py", ("total",))


def test_a_turn_has_what_was_queued_asked_planned_and_left_running(rollout):
    rollout.prompt("Deploy it.")
    rollout.answer("I will look first.")
    rollout.call("plan", "update_plan", plan=[{"step": "Look", "status": "completed"}, {"step": "Ship"}])
    rollout.result("plan", "Plan updated")
    rollout.call("ask", "request_user_input", questions=[{"id": "where", "question": "Where to?"}])
    rollout.result("ask", json.dumps({"answers": {"where": {"answers": ["Staging"]}}}))
    rollout.prompt("And be quick.", is_queued=True)
    rollout.command("own", "git status", source="user_shell")
    results = {
        "./serve": "Wall time: 9 seconds\nProcess running with session ID 7\nOutput:\n",
        "./ship": "Wall time: 0 seconds\nProcess exited with code 126\nOutput:\nPermission denied\n",
        "rm -rf /srv": "Command blocked by PreToolUse hook: no",
    }
    for command, result in results.items():
        rollout.call(command, "exec_command", cmd=command, workdir="app")
        rollout.result(command, result)
    rollout.row("compacted", message="A summary that the model wrote.")
    rollout.answer("It is deployed to staging.")
    rollout.message("user", "<hook_prompt>Go on.</hook_prompt>")
    rollout.item("HookPrompt", fragments=[{"text": "Go on."}])
    rollout.answer("Done.")
    rollout.command("./serve", "./serve", status=137)

    (turn,) = turns_of(rollout)
    assert turn.typed() == "Deploy it.\n\nAnd be quick."
    assert (turn.remarks, turn.reply) == (["I will look first."], "It is deployed to staging.\n\nDone.")
    assert ([todo.text for todo in turn.todos], turn.choices) == (["Ship"], [Choice("Where to?", "Staging")])
    assert [step.action for step in turn.timeline()] == [SAID, SAID, USER_RAN, STARTED, SHELL]
    assert (turn.steps[0].failed, turn.steps[0].output) == (True, "Permission denied\n")
    assert turn.steps[0].directory == str(rollout.directory / "app")
    assert turn.compacted > turn.time


def test_reading_from_an_offset_gives_the_same_turn_and_still_masks(rollout):
    rollout.prompt("The login is <private>tango-lima</private>.")
    rollout.row("event_msg", type="turn_aborted")
    rollout.prompt("$ix-plan rotate it")
    rollout.answer("First revoke tango-lima.")
    first, second = turns_of(rollout)
    assert (first.is_over, second.is_over) == (True, False)
    assert (second.prompt, second.command, second.reply) == ("", "$ix-plan rotate it", "First revoke ….")
    assert turns_of(rollout, second.offset) == [second]


def test_an_older_versions_rows_are_read_and_odd_ones_passed_over(rollout):
    rollout.row("event_msg", type="user_message", message="Add a note.")
    changes = {"/shop/note.md": {"type": "add", "content": "Hello\n"}}
    rollout.row("event_msg", type="patch_apply_end", success=True, changes=changes)
    rollout.item("CommandExecution", command=7, exit_code="1")
    rollout.item("FileChange", status="failed", changes=changes)
    rollout.row("response_item", type="function_call", name="exec_command", arguments="{", call_id=[])
    rollout.row("event_msg", type="agent_message", message="Added.")
    (turn,) = turns_of(rollout)
    assert (turn.prompt, turn.reply, [step.creates for step in turn.steps]) == (
        "Add a note.",
        "Added.",
        [True],
    )


def test_a_subagents_transcript_is_no_conversation(box):
    rollout = Rollout(box.home, "helper", box.root, source={"subagent": {"thread_spawn": {}}})
    rollout.prompt("Always use tabs.")
    assert transcripts.start_directory(str(rollout.path)) is None


def test_only_results_since_a_compaction_are_recent(rollout):
    event = after(rollout, "ls")
    rollout.result("call_1", "before")
    assert (HOST.recent_outputs(event), HOST.recent_compaction(event)) == (["before"], 0)
    rollout.row("event_msg", type="item_completed", item={"type": "ContextCompaction"}, completed_at_ms=7000)
    rollout.result("call_2", [{"type": "input_text", "text": "after"}])
    assert (HOST.recent_outputs(event), HOST.recent_compaction(event)) == (["after"], 7)


def test_a_turn_keeps_the_branch_that_it_ended_on(repo):
    rollout = Rollout(repo.box.home, "session", repo.path)
    rollout.prompt("Get the nightly invoice export to build for the Lisbon warehouse.")
    rollout.command("call_1", "git switch -c export")
    repo.git("switch", "-c", "export")
    rollout.answer("The nightly invoice export builds now, on a branch of its own.")
    learn_new_part(str(rollout.path), [str(repo.path)])
    repo.git("switch", "main")
    rollout.prompt("Why are the invoices of that export rounded down?")
    assert repo.cli("learn").returncode == 0
    assert repo.json("memory", "handoff")["branch"] == "export"


@pytest.fixture
def home(box, monkeypatch):
    """Codex's home at a place that its variable names, with no `codex` on PATH but one that a test adds."""
    monkeypatch.setenv("CODEX_HOME", str(box.root / "codex"))
    monkeypatch.setenv("PATH", str(BIN))
    monkeypatch.setattr(sys, "argv", [str(BIN / "ix-hooks")])
    (box.root / "codex").mkdir()
    return box.root / "codex"


def said_by(work):
    lines = []
    work(Setup([], {}, lines.append, lambda question: None))
    return "\n".join(lines)


def findings():
    return [(finding.status, finding.detail) for finding in HOST.installer().check()]


def test_the_entries_never_change_since_codex_would_stop_trusting_them(home):
    assert "/hooks" in said_by(HOST.installer().install)
    hook = {"type": "command", "command": f"sh {home}/ix-hooks/launch || true", "timeout": 15}
    assert json.loads((home / "hooks.json").read_text())["hooks"] == {
        "SessionStart": [{"hooks": [hook]}],
        "SubagentStart": [{"hooks": [hook]}],
        "UserPromptSubmit": [{"hooks": [hook]}],
        "PreToolUse": [{"matcher": "^(Bash|apply_patch)$", "hooks": [hook]}],
        "PostToolUse": [{"matcher": "^(Bash|apply_patch|mcp__.*)$", "hooks": [hook]}],
        "Stop": [{"hooks": [hook]}],
        "SessionEnd": [{"hooks": [hook | {"timeout": 3}]}],
    }
    assert not (home / "config.toml").exists()


def test_remove_says_which_of_the_users_hooks_lose_their_trust(home):
    theirs = {"hooks": [{"type": "command", "command": "true"}]}
    (home / "hooks.json").write_text(json.dumps({"hooks": {"PreToolUse": [theirs]}}))
    said_by(HOST.installer().install)
    document = json.loads((home / "hooks.json").read_text())
    document["hooks"]["Stop"].append(theirs)
    document["hooks"]["SessionEnd"][0]["hooks"] += theirs["hooks"]
    (home / "hooks.json").write_text(json.dumps(document))
    assert "Your own hooks for SessionEnd, Stop have moved" in said_by(HOST.installer().remove)


def test_without_codex_doctor_goes_by_its_settings_and_says_what_it_cannot_know(home):
    said_by(HOST.installer().install)
    events = "session_start subagent_start user_prompt_submit pre_tool_use post_tool_use session_end stop"
    tables = [
        f'[hooks.state."{home}/hooks.json:{event}:0:0"]\ntrusted_hash = "x"\n' for event in events.split()
    ]
    (home / "config.toml").write_text("".join(tables[1:]) + "enabled = false\n")
    assert findings() == [
        ("fail", "Codex skips the hooks for SessionStart, which are not trusted"),
        ("fail", "Codex skips the hooks for Stop, which are disabled"),
    ]
    (home / "config.toml").write_text("".join(tables))
    ((status, detail),) = findings()
    assert (status, detail.endswith("`codex` is not on PATH")) == ("warn", True)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[features]\nhooks = false", "switches every hook off"),
        ("[features", "cannot read"),
        ('[plugins."ix-hooks@ix-hooks"]\nenabled = true', "the plugin for Claude Code"),
        ('[plugins."ix-memory@ix"]\nenabled = true', "ix-hooks replaces it"),
        ('[[hooks.Stop]]\nhooks = [{type = "command", command = "ix-learn --host codex"}]', "run twice"),
    ],
)
def test_doctor_finds_what_stops_or_doubles_the_hooks(home, config, cause):
    said_by(HOST.installer().install)
    (home / "config.toml").write_text(config)
    assert any(cause in detail for _, detail in findings())


def test_doctor_asks_codex_and_gives_up_on_one_that_does_not_answer(home, monkeypatch):
    said_by(HOST.installer().install)
    (hook,) = json.loads((CAPTURES / "codex" / "app-server.hooks-list.json").read_text())["hooks"]
    ours = hook | {"command": f"sh {home}/ix-hooks/launch || true", "trustStatus": "modified"}
    answer = json.dumps({"id": 2, "result": {"data": [{"hooks": [hook, ours]}]}})
    program, waiting = home.parent / "codex-program" / "codex", "while read -r line; do :; done"
    program.parent.mkdir()
    monkeypatch.setenv("PATH", str(program.parent))
    program.write_text(f"#!/bin/sh\necho hello\necho '{answer}'\n{waiting}\n")
    program.chmod(0o755)
    modified = "Codex skips the hooks for PreToolUse, which have changed since you trusted them"
    assert findings() == [("fail", modified)]
    monkeypatch.setattr(app_server, "SECONDS", 0.1)
    program.write_text(f"#!/bin/sh\n{waiting}\n")
    assert findings()[0][1].endswith("Stop, SessionEnd, which are not trusted")
