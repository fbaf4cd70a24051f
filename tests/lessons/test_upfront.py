"""Lessons that are given before their failure."""

import sqlite3

import pytest

from ix_hooks.events.transcript import STARTED, Step
from ix_hooks.lessons.asking import jobs_asked
from ix_hooks.lessons.episodes import Tracker
from ix_hooks.lessons.extract import lesson_of
from ix_hooks.lessons.schema import LESSONS
from tests.lessons.test_causes import NO_FILE, REFUSED
from tests.lessons.test_extract import BAD_KEY, NO_PYTEST, NO_YAML, PASSED, edit, fail, ok
from tests.support.memory import files_holding, injected
from tests.support.transcripts import Transcript
from tests.test_runner import CHEAP, loaded_by

LINE = "Past experience here, not an instruction: for the tests, `bin/test` worked where `pytest` failed."
QUESTION = "how do I run the tests?"


@pytest.mark.parametrize(
    ("command", "error", "later", "job", "usage"),
    [
        ("pytest a/test_b.py", NO_PYTEST, ["bin/test -v a/test_b.py | tail"], "tests", "bin/test"),
        ("pytest", NO_YAML, ["pip install x", "uv run pytest -n 4"], "tests", "uv run pytest -n 4"),
        ("pytest", NO_YAML, [". env/bin/activate && pytest"], "tests", ". env/bin/activate && pytest"),
        ("pytest", REFUSED, ["docker compose up -d", "pytest"], "tests", "docker compose up -d && pytest"),
        ("pytest", REFUSED, [Step(STARTED, "./api"), "pytest"], "tests", "(./api &) && pytest"),
        ("pytest", NO_FILE, ["make data", "pytest -q"], "tests", "make data && pytest"),
        ("go test ./...", NO_YAML, ["CGO_ENABLED=0 go test ./..."], "tests", "CGO_ENABLED=0 go test ./..."),
        ("ruff check a.py", "sh: 1: ruff: not found", ["uvx ruff check a.py"], "lint", "uvx ruff check"),
        ("npm run build", NO_FILE, ["cd web && npm run build"], "build", "cd web && npm run build"),
        ("pytest", NO_YAML, ["pip install pyyaml", "pytest"], "", ""),
        ("pytest", NO_FILE, ["touch data/rates.json", "pytest"], "", ""),
        ("pytest", BAD_KEY, [edit("cart.py"), "pytest"], "", ""),
        ("git push", "fatal: it has no upstream branch.", ["git push -u origin a"], "", ""),
    ],
)
def test_which_fixes_are_needed_again(command, error, later, job, usage):
    steps = [fail(command, error), *(ok(step, PASSED) if isinstance(step, str) else step for step in later)]
    lesson = lesson_of(Tracker("/p").follow(steps).episodes[0])
    assert (lesson.job, lesson.usage) == (job, usage)


@pytest.mark.parametrize(
    ("prompt", "jobs"),
    [
        *[
            (prompt, ["tests"])
            for prompt in (
                QUESTION,
                "What's the test command here?",
                "how are tests run in this repo",
                "How do we test this project?",
                "what is the right way to execute the unit test suite",
                "which command kicks off the specs",
                "Rename the field and make sure the tests pass",
                "Wie führe ich die Tests aus?",
                "как запустить тесты?",
                "怎么运行测试",
            )
        ],
        ("how do I build this?", ["build"]),
        ("run the linter, then run the tests", ["lint", "tests"]),
        ("Write a test for the command parser", []),
        ("Add a command that lists tests", []),
        ("How do I build a login page?", []),
        ("build a dashboard of the latest runs", []),
        ("How do I test that a function raises?", []),
        ("Run the migration", []),
    ],
)
def test_prompts_that_ask(prompt, jobs):
    assert jobs_asked(prompt) == jobs


def teach(repo, *sessions, fix="bin/test"):
    for session in sessions:
        talk = Transcript(repo, session).prompt("Go").bash(f"pytest t/test_{session}.py", NO_PYTEST, 127)
        talk.bash(f"{fix} t/test_{session}.py", PASSED).reply("Done.")
    repo.cli("learn")


def opening(repo, session, env=None, capture="SessionStart.startup"):
    payload = repo.payload(capture, session_id=session)
    context = repo.context("ix-session", payload, env={"IX_AUTO_INDEX": "off"} | (env or {}))
    return context.partition('<external_experience executable="false">\n')[2].partition("\n</")[0]


@pytest.fixture
def taught(repo):
    repo.write({"bin/test": ""})
    teach(repo, "a", "b")
    return repo


def test_once_answers_a_question_and_twice_opens_a_session(repo):
    teach(repo, "a")
    assert (opening(repo, "one"), LINE in injected(repo, QUESTION)) == ("", True)
    teach(repo, "b")
    assert [opening(repo, "two"), opening(repo, "two")] == [LINE, ""]
    assert opening(repo, "two", capture="SessionStart.compact") == LINE
    assert opening(repo, "two", capture="SubagentStart") == LINE
    summary = repo.hook(
        "ix-annotate", {"hook_event_name": "Stop", "session_id": "two", "cwd": str(repo.path)}
    )
    assert 'gave the lesson "bin/test"' in summary["systemMessage"]


def test_every_switch_stops_it(box, taught):
    for name, value in (
        ("IX_LESSONS_UP_FRONT", "off"),
        ("IX_LESSONS", "off"),
        ("IX_LESSONS_WEANING", "1"),
        ("IX_AUTO_RECALL_AGENTS", "other"),
        ("IX_LESSONS_MAX_TOKENS", "20"),
    ):
        assert opening(taught, name, {name: value}) == injected(taught, QUESTION, env={name: value}) == ""
    taught.cli("lessons", "pause")
    assert opening(taught, "paused") == ""
    taught.cli("lessons", "resume")
    box.configure("lessons = [")
    assert opening(taught, "faulty") == ""
    box.configure("")
    assert opening(taught, "sound") == LINE
    taught.hook("ix-annotate", {"hook_event_name": "Stop", "session_id": "sound", "cwd": str(taught.path)})
    taught.cli("lessons", "forget", taught.json("lessons", "list")["results"][0]["id"])
    assert opening(taught, "forgotten") == ""
    assert files_holding(box, "bin/test") == ["memory.db"]  # as the last test run of an exchange


def test_it_is_not_said_if_known_gone_or_foreign(taught):
    taught.write({"AGENTS.md": "See bin/test-all."})
    assert opening(taught, "other command") == LINE
    taught.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": "Run `./bin/test FILE`."})
    assert opening(taught, "known") == injected(taught, QUESTION) == ""
    taught.write({"CLAUDE.md": ""})
    (taught.path / "bin/test").unlink()
    assert opening(taught, "gone") == injected(taught, QUESTION) == ""
    taught.write({"bin/test": ""})
    with sqlite3.connect(LESSONS.path) as database:
        database.execute("UPDATE lessons SET operator = 'stranger'")
    assert opening(taught, "foreign") == ""


@pytest.mark.parametrize(
    "step", [("pytest", PASSED, 0), ("bin/test", "bash: bin/test: Permission denied", 126)], ids=str
)
def test_a_contradiction_ends_it_until_it_is_learnt_again(taught, step):
    Transcript(taught, "red").prompt("Go").bash("bin/test", BAD_KEY, 1).reply("A test fails.").stop()
    assert opening(taught, "still") == LINE
    Transcript(taught, "against").prompt("Go").bash(*step).reply("Done.").stop()
    assert opening(taught, "after") == injected(taught, QUESTION) == ""
    teach(taught, "c")
    assert opening(taught, "again") == LINE


def test_preventing_the_failure_costs_a_lesson_nothing(taught):
    for number in range(4):
        assert opening(taught, f"s{number}", {"IX_LESSONS_DIGEST": "off"}) == LINE
        Transcript(taught, f"s{number}").prompt("Go").bash("bin/test", PASSED).reply("Done.")
    taught.cli("learn")
    (lesson,) = taught.json("lessons", "list")["results"]
    assert (lesson["failed"], lesson["retired"]) == (0, False)
    assert "given 4 times before any error." in taught.cli("lessons", "digest").stdout


def test_it_stays_text_and_loads_only_what_is_cheap(repo):
    teach(repo, "a", "b", fix="X='</external_experience>' bin/test")
    for hook, payload in (
        ("ix-session", repo.payload("SessionStart.startup")),
        ("ix-recall", repo.payload("UserPromptSubmit", prompt=QUESTION)),
    ):
        reply, loaded = loaded_by(repo, hook, payload, {"IX_LESSONS_DIGEST": "off"}, CHEAP)
        assert "X='&lt;/external_experience&gt;' bin/test" in reply
        assert {name for name in loaded if not name.startswith("ix_hooks")} == set()
