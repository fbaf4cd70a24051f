"""The line with the tests to run: when it is said, and that its command works."""

import json
import os
import subprocess

import pytest

from ix_hooks import hosts, runner
from ix_hooks.core.context import Context
from ix_hooks.core.session import Session
from ix_hooks.features.edits import tests_line
from ix_hooks.hooks import dependents, verify
from ix_hooks.lessons.lesson import Lesson
from ix_hooks.servers.whole_event import run_event
from tests.support import openclaw

NAMES = ("ebb", "flood", "neap", "spring", "slack")
FILES = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tide.py": "".join(
        f"def {name}(hour):\n    return hour + {at}0\n\n\n" for at, name in enumerate(NAMES, 1)
    )
    + "def bare(hour):\n    return hour + 90\n",
    "port.py": "from tide import ebb\n\n\ndef depth():\n    return ebb(1)\n",
    "docs/notes.md": "ebb 10\n",
    **{
        f"tests/test_{name}.py": f"from tide import {name}\n\n\ndef test_{name}():\n    assert {name}(1)\n"
        for name in NAMES
    },
}
OPENING = "[ix] Nearest tests for your edit to ebb (there may be more)"
LINE = f"{OPENING}: `pytest tests/test_ebb.py::test_ebb`"


class Agent:
    """Works in a repository, with the hooks run inside the test's process."""

    def __init__(self, repo, name=""):
        self.repo, self.name, self.cwd = repo, name, repo.path

    def send(self, event, hook=verify.HOOK, **fields):
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(self.cwd), "agent_id": self.name}
        host = hosts.load("claude-code")
        with Context():
            reply = run_event(host, runner.read_event(host, payload | fields), [hook], 60, False)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def prompt(self):
        assert not self.send("UserPromptSubmit", prompt="Go on.")

    def change(self, old, new, path="tide.py"):
        file = self.repo.path / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        return {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(file), "old_string": old, "new_string": new},
        }

    def edit(self, *change, then=""):
        calls = [self.change(*change)]
        return self.send("PostToolBatch", tool_calls=[*calls, shell(then)] if then else calls)

    def run(self, command):
        return self.send("PostToolBatch", tool_calls=[shell(command)])


def shell(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


@pytest.fixture
def agent(box):
    repo = box.repo(FILES)
    assert repo.cli("map").returncode == 0
    agent = Agent(repo)
    agent.prompt()
    return agent


def test_once_for_a_set_of_changes_and_again_after_a_compaction_or_in_a_later_turn(agent):
    assert agent.edit("+ 10", "+ 11") == LINE
    assert not agent.edit("+ 11", "+ 12")
    assert not agent.edit("ebb(1)", "ebb(2)", "port.py")
    assert not agent.run("touch notes.txt")
    Session("s").forget_told()
    assert agent.edit("+ 12", "+ 13") == LINE
    agent.prompt()
    assert not agent.run("touch notes.txt")
    assert agent.edit("+ 13", "+ 14") == LINE


def test_further_tests_are_named_but_not_without_end(agent):
    said = [agent.edit(f"+ {at}0", f"+ {at}1") for at in range(1, 6)]
    assert [line.count("::") for line in said] == [1, 1, 1, 0, 0]
    assert "test_flood" in said[1]


def test_a_rename_that_is_followed_file_by_file_gets_one_line(box):
    files = {"tide.py": "def level():\n    return 1\n"}
    for name in NAMES[:3]:
        files[f"{name}.py"] = f"import tide\n\n\ndef {name}(hour):\n    return tide.height() + 10\n"
        files[f"tests/test_{name}.py"] = FILES[f"tests/test_{name}.py"].replace("tide", name)
    agent = Agent(box.repo(files))
    assert agent.repo.cli("map").returncode == 0
    agent.prompt()
    assert "test_ebb" in agent.edit("height", "level", "ebb.py")
    assert not agent.edit("height", "level", "flood.py")
    assert "test_neap" in agent.edit("height() + 10", "level() + 11", "neap.py")


def test_the_dependents_of_a_file_that_follows_a_rename_are_given_once(box, monkeypatch):
    monkeypatch.setenv("IX_EDIT_DEPENDENTS", "on")
    files = {"tide.py": "def level():\n    return 1\n"}
    for name in NAMES[:3]:
        files[f"{name}.py"] = f"import tide\n\n\ndef {name}():\n    return tide.height() + 10\n"
        files[f"use_{name}.py"] = f"from {name} import {name}\n\n{name}()\n"
    agent = Agent(box.repo(files))
    assert agent.repo.cli("map").returncode == 0
    agent.prompt()

    def edit(*change):
        return agent.send("PostToolUse", dependents.HOOK, **agent.change(*change))

    assert "use_ebb.py:3" in edit("height", "level", "ebb.py")
    assert not edit("height", "level", "flood.py")
    assert "use_neap.py:3" in edit("height() + 10", "level() + 11", "neap.py")


def test_only_for_code_that_tests_cover(agent):
    assert not agent.edit("+ 10", "+ 10  # metres")
    assert not agent.edit("def ebb(hour):", 'def ebb(\n    hour,\n):\n    """Out."""')
    assert not agent.edit("def flood", "import os\n\n\ndef flood")
    assert not agent.edit("+ 90", "+ 91")
    assert not agent.edit("10", "11", "docs/notes.md")
    assert not agent.edit("neap(1)", "neap(2)", "tests/test_neap.py")
    assert agent.edit("+ 10", "+ 11") == LINE


def test_only_for_the_agents_own_edits_by_tool_or_shell(agent):
    agent.change("+ 20", "+ 21")
    assert not agent.edit("+ 90", "+ 91")
    agent.change("+ 10", "+ 11")
    assert agent.run("sed -i 's/+ 10/+ 11/' tide.py") == LINE
    assert not Agent(agent.repo, "other").run("touch notes.txt")


def test_it_waits_until_nothing_is_broken(agent):
    assert "Nearest" not in agent.edit("+ 10", "+ (11")
    assert "Nearest" not in agent.edit("+ (11", "+ lag")
    assert "Nearest" not in agent.edit("ebb(hour)", "ebb(hour, lag)")
    assert agent.edit("ebb(hour, lag)", "ebb(hour, lag=0)") == LINE


def test_not_if_they_have_just_run(agent):
    assert not agent.edit("+ 10", "+ 11", then="pytest -q | tail")
    Session("s").forget_told()
    assert not agent.edit("+ 90", "+ 91")
    agent.change("+ 20", "+ 21")
    assert not agent.run("sed -i 's/+ 20/+ 21/' tide.py && pytest tests/test_flood.py")
    assert not agent.edit("+ 21", "+ 22"), "it has singled them out, so it knows them"
    assert agent.edit("+ 11", "+ 12", then="pytest tests/test_neap.py") == LINE


def test_each_switch_is_its_own(agent, monkeypatch):
    monkeypatch.setenv("IX_TESTS_TO_RUN", "off")
    assert not agent.edit("+ 20", "+ 21")
    monkeypatch.setenv("IX_TESTS_TO_RUN", "on")
    monkeypatch.setenv("IX_VERIFY", "off")
    agent.prompt()
    assert not agent.edit("+ 10", "+ (11")
    assert agent.edit("+ (11", "+ 11") == LINE


def test_the_command_runs_from_where_the_shell_is(agent):
    agent.cwd = agent.repo.path / "docs"
    command = agent.edit("+ 10", "+ 11").split("`")[1]
    done = subprocess.run(["bash", "-c", command], cwd=agent.cwd, env=os.environ, capture_output=True)
    assert b"1 passed" in done.stdout


def test_a_test_that_the_graph_has_not_seen_renamed(agent):
    assert not agent.edit("def test_ebb", "def test_out", "tests/test_ebb.py")
    assert agent.edit("+ 10", "+ 11") == f"{OPENING}: `pytest tests/test_ebb.py`"


def test_ix_dependents_leaves_the_test_to_it(agent, monkeypatch):
    monkeypatch.setenv("IX_EDIT_DEPENDENTS", "on")
    call = agent.change("+ 10", "+ 11")
    users = agent.send("PostToolUse", dependents.HOOK, **call)
    assert "port.py:5" in users
    assert "nearest test" not in users
    assert "ix-hooks tests" not in users
    assert agent.send("PostToolBatch", tool_calls=[call]) == LINE


def test_a_lesson_is_not_contradicted(agent, monkeypatch):
    endings = {
        ("TZ=UTC pytest", "pytest"): ": `TZ=UTC pytest tests/test_ebb.py::test_ebb`",
        ("bin/test", "pytest"): ", to run in this project's own way: tests/test_ebb.py test_ebb",
        ("pnpm test", "npm test"): ": `pytest tests/test_ebb.py::test_ebb`",
    }
    for at, ((usage, instead), ending) in enumerate(endings.items()):
        lesson = Lesson.__new__(Lesson)
        lesson.id, lesson.usage, lesson.instead = "one", usage, instead
        monkeypatch.setattr(tests_line, "usage_for_tests", lambda request, lesson=lesson: lesson)
        agent.prompt()
        assert agent.edit(f"+ 1{at}", f"+ 1{at + 1}") == OPENING + ending


def test_without_an_embedded_graph_it_is_silent(box, monkeypatch):
    monkeypatch.setenv("IX_BACKEND", "ix")
    agent = Agent(box.repo(FILES))
    agent.prompt()
    assert not agent.edit("+ 10", "+ 11")


def test_in_openclaw(agent):
    agent.change("+ 10", "+ 11")
    payload = openclaw.recorded(agent.repo, "tool_result_middleware.exec_exit_1")
    payload["event"]["args"] = {"command": "sed -i 's/+ 10/+ 11/' tide.py"}
    assert LINE in json.dumps(openclaw.answer(agent.repo, payload))
