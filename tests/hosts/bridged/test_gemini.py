"""What is particular to Gemini CLI."""

import json
import shutil
import tomllib

import pytest

from ix_hooks import hosts
from ix_hooks.events import event as e
from ix_hooks.events.event import Reply
from ix_hooks.hosts import transcripts
from ix_hooks.hosts.gemini import HOST
from ix_hooks.hosts.gemini.shell_results import ShellResult
from ix_hooks.hosts.installing import Setup
from tests.support.hosts.gemini import Replay, Transcript, shell_result
from tests.support.sandbox import CAPTURES

SHELL = "run_shell_command"


@pytest.fixture
def log(repo):
    return Transcript(repo.box.home, repo.path, "session-1")


@pytest.fixture
def read(repo, log):
    def read(capture, **fields):
        place = {"session_id": "session-1", "transcript_path": str(log.path)}
        return HOST.read_event(Replay(repo).payload(capture) | place | fields, "")

    return read


@pytest.fixture
def extension(box):
    installer = hosts.load("gemini").installer()
    installer.install(Setup([], {}, say=lambda _: None, confirm=lambda _: None))
    return installer


def turns(log, offset=0):
    return [turn for turn in transcripts.read_turns(str(log.path), offset) if turn.identity]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("shown", "output", "state"),
    [
        (shell_result("out\nboom", 3), "out\nboom", "failed"),
        (shell_result(""), "", ""),
        (shell_result("Exit Code: 2\nand more"), "Exit Code: 2\nand more", ""),
        (shell_result("boom", 1) + "\n\n<hook_context>[ix] A hint.</hook_context>", "boom", "failed"),
        ("Output too large. Showing some.\n" + shell_result("boom", 1), "boom", "failed"),
        ("Output: a\nSignal: 15\nBackground PIDs: 4, 5\nProcess Group PGID: 3", "a", "was_cut_short"),
    ],
)
def test_a_commands_result_loses_the_hosts_wrapping(shown, output, state):
    result = ShellResult(shown)
    assert result.output == output
    assert [name for name, value in vars(result).items() if value is True] == [*filter(None, [state])]


def test_a_command_runs_in_the_folder_that_it_names(repo, read):
    event = read("AfterTool.run_shell_command.failed", tool_input={"command": "make", "dir_path": "web"})
    assert (event.cwd, event.start_directory) == (str(repo.path / "web"), str(repo.path))
    assert (event.output, event.failed) == ("out\nboom", True)


def test_tags_and_code_stay_readable_under_the_hosts_escaping(read):
    def told(context):
        return HOST.told_by(HOST.write_reply(read("BeforeAgent"), Reply(context=context)))

    assert (
        told("<file-memories>\n- A rule.\n</file-memories>") == "[file-memories]\n- A rule.\n[/file-memories]"
    )
    assert told("3 def f() -> int:").startswith("3 def f() -> int:\n[ix] Above, &lt; and &gt; stand for")


def test_a_prompt_is_the_users_words_and_an_expanded_command_is_not(repo, read, extension):
    assert read("BeforeAgent").prompt == "Fix total in calc.py."
    referring = "Fix @calc.py\n--- Content from referenced files ---\nContent from @calc.py:\nx = 1"
    assert read("BeforeAgent", prompt=referring).prompt == "Fix @calc.py"
    write(repo.path / ".gemini/commands/git/tidy.toml", 'prompt = """\nTidy up the history of {{args}}\n"""')
    ours = tomllib.loads((extension.skills_folder() / "ix-review.toml").read_text())["prompt"]
    prompts = [ours, "Tidy up the history of main", "Please continue.", "Tidy up the cart"]
    assert [read("BeforeAgent", prompt=each).is_from_user for each in prompts] == [False, False, False, True]


def test_every_skill_is_a_command_that_takes_arguments_and_runs_nothing_itself(extension):
    prompts = [tomllib.loads(path.read_text())["prompt"] for path in extension.skill_files()]
    assert len(prompts) > 9
    assert all("{{args}}" in prompt and "!{" not in prompt and "@{" not in prompt for prompt in prompts)


def test_a_compaction_is_a_new_start_once_and_its_copies_are_not_turns(log, read):
    def compactions():
        return sum(each.was_compacted for each in HOST.occasions(read("AfterTool.run_shell_command")))

    log.user("Move the ledger.")
    log.call(SHELL, {"command": "cat log"}, shell_result("x" * 200_000))
    assert compactions() == 0
    log.compact("Move the ledger.")
    log.message("gemini", "Moved.")
    assert (compactions(), compactions()) == (1, 0)
    (turn,) = turns(log)
    assert (turn.prompt, turn.reply, len(turn.steps)) == ("Move the ledger.", "Moved.", 1)
    assert turn.compacted > turn.time
    log.compact()
    assert compactions() == 1


def test_a_call_while_the_agent_waits_for_a_subagent_is_the_subagents(log, read):
    (log.path.parent / "session-1").mkdir()
    waiting = log.schedule("invoke_agent", {"agent_name": "generalist"})
    event = read("AfterTool.grep_search")
    assert (event.agent, event.agent_type) == (waiting["toolCalls"][0]["id"], "generalist")
    assert [HOST.occasions(event)[0].kind for _ in range(2)] == [e.AGENT_START, e.BEFORE_TOOL]
    log.finish(waiting, "Found.")
    assert not read("AfterTool.grep_search").agent


def test_only_what_the_user_typed_is_learnt_as_theirs(log, read):
    log.user("Fix the cart.", "<hook_context>[ix] A hint.</hook_context>", typed="Fix the cart.")
    log.message("gemini", "Fixed.")
    log.user("Run the linter first.", typed="Fix the cart.")
    log.message("gemini", "Linted.")
    HOST.observe(read("BeforeAgent", prompt="Now the tests."))
    log.user("Now the tests.")
    log.user("User steering update:\n<user_input>\nUse pytest.\n</user_input>\nInternal instruction")
    log.message("gemini", "Tested.")
    HOST.observe(read("AfterAgent", prompt="Fix the cart."))
    log.user("I ran the following shell command:\n```sh\nmake db\n```\n\nThis produced the following result:")
    log.user("Here is the user's editor context as a JSON object.")
    log.user("Review this branch.", typed="/ix-review main")
    log.message("gemini", "Fine.")
    first, second = turns(log)
    assert (first.typed(), first.reply) == ("Fix the cart.\n\nUse pytest.", "Fixed.\n\nLinted.\n\nTested.")
    assert first.timeline()[-1].command == "make db"
    assert (second.prompt, second.command) == ("", "/ix-review main")


def test_a_turn_has_its_calls_and_is_masked_from_an_offset(log):
    log.user("The key is <private>tango-lima</private>.")
    log.message("gemini", "Noted.")
    log.user("Start the server.")
    log.finish(
        log.schedule(SHELL, {"command": "serve"}, "Starting."), "Command is running in background. PID: 4"
    )
    log.call(SHELL, {"command": "sleep 99"}, "Command was cancelled by user before it could complete.")
    log.call(SHELL, {"command": "rm -r x"}, "", status="cancelled")
    log.call(SHELL, {"command": "login tango-lima"}, shell_result("denied", 1))
    log.call("write_todos", {"todos": [{"description": "Log in", "status": "pending"}]}, "Updated.")
    log.call("ask_user", {"questions": [{"question": "Which port?"}]}, '{"answers":{"0":"8080"}}')
    log.message("gemini", "It refuses tango-lima.")
    (turn,) = turns(log, turns(log)[1].offset)
    assert [(step.action, step.command) for step in turn.timeline()[1:]] == [
        ("started", "serve"),
        ("shell", "login …"),
    ]
    assert (turn.reply, turn.remarks, turn.session) == ("It refuses ….", ["Starting."], "session-1")
    assert ([todo.text for todo in turn.todos], turn.choices[0].answer) == (["Log in"], "8080")


def test_the_captured_transcript_gives_each_call_once():
    path = str(CAPTURES / "gemini/transcript.error-fix-pass.jsonl")
    assert transcripts.host_of(path) == "gemini"
    *_, turn = transcripts.read_turns(path)
    assert (turn.prompt, turn.reply) == ("Fix total in calc.py.", "Fixed.")
    assert [(step.action, step.failed) for step in turn.steps] == [
        ("shell", True),
        ("edit", False),
        ("shell", False),
    ]
    assert turn.steps[0].output.endswith("\nAssertionError")


def test_a_transcripts_directory_is_found_even_if_the_file_was_moved(repo, log):
    assert transcripts.all_transcripts() == [log.path]
    assert transcripts.start_directory(str(log.path)) == str(repo.path)
    write(repo.box.home / ".gemini/projects.json", json.dumps({"projects": {str(repo.path): "shop"}}))
    assert transcripts.start_directory(shutil.copy(log.path, repo.box.root)) == str(repo.path)


def test_only_the_files_that_the_host_loads_are_known_to_it(repo):
    files = {
        "GEMINI.md": "See @docs/style.md",
        "docs/style.md": "Use tabs.",
        "AGENTS.md": "A",
        "CLAUDE.md": "C",
    }
    repo.write(files)
    assert [path for path in files if not HOST.loads_document(str(repo.path), path)] == [
        "AGENTS.md",
        "CLAUDE.md",
    ]
    write(repo.path / ".gemini/settings.json", '{ // ours\n"context": {"fileName": ["AGENTS.md"]}}')
    assert {*HOST.instructions(str(repo.path), "")} - {""} == {"See @docs/style.md", "Use tabs.", "A"}


@pytest.mark.parametrize(
    ("file", "content", "detail"),
    [
        ("settings.json", {"hooksConfig": {"enabled": False}}, "all hooks are switched off"),
        ("settings.json", {"hooksConfig": {"disabled": ["ix-hooks"]}}, "the hooks are disabled"),
        (
            "settings.json",
            {"hooks": {"X": [{"hooks": [{"command": "ix-event --host gemini"}]}]}},
            "second time",
        ),
        ("extensions/extension-enablement.json", {"ix-hooks": {"overrides": ["!/*"]}}, "is disabled here"),
        ("extensions/old/gemini-extension.json", {"name": "ix-hooks"}, "a second copy"),
        ("extensions/ix/gemini-extension.json", {"name": "ix-memory"}, "the Ix plugin is active"),
    ],
)
def test_doctor_says_what_keeps_the_hooks_from_running(extension, file, content, detail):
    assert not list(extension.problems())
    write(extension.home / file, json.dumps(content))
    (finding,) = extension.problems()
    assert detail in finding.detail


def test_the_hosts_variable_moves_its_home(monkeypatch, tmp_path):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    assert HOST.folder() == str(tmp_path / ".gemini/extensions/ix-hooks")


def test_an_edit_is_held_back_for_a_rule_and_a_warning_comes_with_the_result(shop, extension):
    shop.cli("remember", "Never round in the cart.", "--category", "preference", "--paths", "shop/cart.py")
    session = Replay(shop, {"IX_PRE_EDIT_GATE": "ask"})
    session.begin("Go.")
    refusal = session.edit("shop/cart.py", "    return 1", "    return 2")
    assert refusal.startswith("Tool execution blocked")
    assert "Never round in the cart." in refusal
    assert session.edit("shop/cart.py", "    return 1", "    return 2").count("6 dependent files") == 1


def test_the_results_before_a_compaction_are_not_recent(log, read):
    log.call("read_file", {"file_path": "a.py"}, "old")
    log.compact()
    log.call("read_file", {"file_path": "b.py"}, "new")
    assert HOST.recent_outputs(read("AfterTool.grep_search")) == ["new"]
