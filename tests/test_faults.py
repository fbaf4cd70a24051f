"""Whatever goes wrong, the agent carries on, nothing acknowledged is lost, and the next run recovers."""

import ctypes
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from tests.support.ix import StandIn
from tests.support.memory import FACTS, injected, listed, store
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON, FILES
from tests.support.transcripts import Transcript

ROUND = (
    ("ix-session", "SessionStart.startup"),
    ("ix-briefing", "UserPromptSubmit"),
    ("ix-recall", "UserPromptSubmit"),
    ("ix-verify", "UserPromptSubmit"),
    ("ix-bash", "PreToolUse.Bash.grep"),
    ("ix-intercept", "PreToolUse.Grep"),
    ("ix-pre-edit", "PreToolUse.Edit"),
    ("ix-ingest", "PostToolUse.Bash.sed"),
    ("ix-dependents", "PostToolUse.Edit"),
    ("ix-verify", "PostToolBatch"),
    ("ix-advise", "PostToolUseFailure.Bash"),
    ("ix-learn", "Stop"),
    ("ix-annotate", "Stop"),
    ("ix-map", "Stop"),
)


def start(repo, hook, payload, env=None, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([BIN / hook], env=repo.box.env | ALL_ON | (env or {}), **pipes, **options)
    process.stdin.write(json.dumps(payload).encode())
    process.stdin.close()
    return process


def finish(processes):
    """Each must end well, having printed one object or nothing."""
    for process in processes:
        with process:
            assert (process.wait(60), process.stderr.read()) == (0, b"")
            assert isinstance(json.loads(process.stdout.read() or "{}"), dict)


def every_hook(repo, times=1, between=lambda: None, **options):
    talk = Transcript(repo).prompt("Why is the zeppelin slow?").reply("It parses twice.")
    payloads = [
        (hook, repo.payload(capture, transcript_path=str(talk.path))) for hook, capture in ROUND * times
    ]
    processes = [start(repo, hook, payload, cwd=repo.path, **options) for hook, payload in payloads]
    between()
    finish(processes)
    repo.box.wait_for_maps()


def assert_recovers(repo):
    assert repo.callers("cart_total")
    store(repo, FACTS[2])
    assert FACTS[2] in injected(repo, "Which port has the billing database?")


def doctor(repo):
    """With no host on PATH."""
    return repo.cli("doctor", env={"PATH": "/usr/bin:/bin"}).stdout


def lessons(repo):
    return sorted(row["what"] for row in json.loads(repo.cli("lessons", "export").stdout))


def our_processes(box):
    mark = f"IX_HOOKS_HOME={box.state}\0".encode()
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        try:
            with open(f"/proc/{pid}/environ", "rb") as file:
                found += [pid] * (mark in file.read())
        except OSError:
            continue
    return found


@pytest.fixture(autouse=True)
def no_process_is_left(box):
    yield
    box.wait_for_maps()
    end = time.monotonic() + 20
    while our_processes(box) and time.monotonic() < end:
        time.sleep(0.05)
    assert our_processes(box) == []


def test_fifty_hooks_at_once_on_a_first_run(box):
    repo = box.repo(FILES)
    writers = [
        subprocess.Popen([BIN / "ix-hooks", *args], cwd=repo.path, env=box.env, stdout=subprocess.DEVNULL)
        for args in (("remember", FACTS[0]), ("lessons", "add", "It fails", "Mend it"))
    ]
    every_hook(repo, times=4)
    assert [writer.wait() for writer in writers] == [0, 0]
    assert (listed(repo), lessons(repo)) == ([FACTS[0]], ["It fails"])
    assert_recovers(repo)
    assert len(listed(repo, "--source", "exchange")) <= 1


def test_a_full_disk(shop):
    def no_space():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    store(shop, FACTS[0])
    shop.write({"shop/new.py": "def added(): ...\n"})
    every_hook(shop, preexec_fn=no_space)
    argv = [BIN / "ix-hooks", "remember", "lost"]
    done = subprocess.run(argv, cwd=shop.path, env=shop.box.env, preexec_fn=no_space, capture_output=True)
    assert (done.returncode, b"has space" in done.stderr) == (1, True)
    assert listed(shop) == [FACTS[0]]
    assert not list(shop.box.state.rglob("*.tmp"))
    assert_recovers(shop)


def obey_file_modes():
    """Root gives up CAP_DAC_OVERRIDE, through PR_CAPBSET_DROP, for the program that it starts next."""
    if os.getuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0


def test_read_only_directories_still_answer(box, shop):
    def cli(*args):
        options = {"cwd": shop.path, "env": box.env, "capture_output": True, "text": True}
        return subprocess.run([BIN / "ix-hooks", *args], preexec_fn=obey_file_modes, **options)

    store(shop, FACTS[0])
    shop.cli("lessons", "add", "It fails", "Mend it")
    shop.cli("map", "--full")
    subprocess.run(["chmod", "-R", "a-w", box.state], check=True)
    every_hook(shop, preexec_fn=obey_file_modes)
    assert FACTS[0] in cli("memory", "recall", "pnpm").stdout
    assert "Mend it" in cli("lessons", "export").stdout
    assert "is writable" in cli("remember", "lost").stderr
    current = cli("callers", "cart_total")
    assert ("shop/checkout.py:6" in current.stdout, current.stderr) == (True, "")
    shop.write({"shop/new.py": "def added(): ...\n"})
    behind = cli("callers", "cart_total")
    assert (behind.stdout, "may lack the latest edits" in behind.stderr) == (current.stdout, True)
    subprocess.run(["chmod", "-R", "u+w", box.state], check=True)
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)


def test_state_that_is_deleted_under_the_hooks(box, shop):
    def delete():
        for kind in ("cache", "state"):
            shutil.rmtree(box.state / kind, ignore_errors=True)

    store(shop, FACTS[0])
    every_hook(shop, between=delete)
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)


def test_a_state_directory_that_cannot_be_made(box, shop):
    store(shop, FACTS[0])
    shutil.rmtree(box.state / "state", ignore_errors=True)
    (box.state / "state").write_text("in the way")
    every_hook(shop)
    assert f"cannot write in {box.state}/state" in doctor(shop)
    (box.state / "state").unlink()
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)


DAMAGE = {
    "garbage": lambda data: b"garbage" * 999,
    "halved": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damaged_databases(box, shop, damage):
    store(shop, FACTS[0])
    shop.cli("lessons", "add", "It fails", "Mend it")
    for file in box.state.rglob("*.db"):
        file.write_bytes(damage(file.read_bytes()))
    every_hook(shop)
    assert_recovers(shop)
    assert doctor(shop).count("Run `ix-hooks salvage`") == 2
    assert shop.cli("salvage").returncode == 0


def test_salvage_brings_back_what_can_be_read(box, repo):
    assert repo.json("salvage") == {"items": 0, "lessons": 0}
    facts = [f"Fact {number}: {'padding ' * 40}".strip() for number in range(200)]
    rows = "".join(json.dumps({"category": "fact", "text": fact}) + "\n" for fact in facts)
    box.run("ix-hooks", "memory", "import", "-", cwd=repo.path, stdin=rows.encode())
    repo.cli("lessons", "add", "It fails", "Mend it")
    memory, learnt = box.state / "data/memory.db", box.state / "data/lessons.db"
    data = memory.read_bytes()
    page = data.index(b"Fact 100:") // 4096 * 4096
    data = (data[:page] + b"\xff" * 4096 + data[page + 4096 :])[:-4096]
    memory.write_bytes(data)
    learnt.write_bytes(learnt.read_bytes()[:-4096])
    left = [fact for fact in facts if fact.encode() in data]
    assert 180 < len(left) < 200
    assert repo.json("salvage") == {"items": len(left), "lessons": 1}
    assert sorted(listed(repo, "--limit", "200")) == sorted(left)
    assert (lessons(repo), MEMORY.damage(), LESSONS.damage()) == (["It fails"], "", "")
    assert repo.json("salvage") == {"items": 0, "lessons": 0}
    assert "may still hold" in repo.cli("purge", "--project", "--yes").stderr


def test_a_clock_that_has_jumped_back(box, shop):
    every_hook(shop)
    future = {"category": "fact", "text": FACTS[1], "time": "2099-01-01T00:00:00Z"}
    box.run("ix-hooks", "memory", "import", "-", cwd=shop.path, stdin=json.dumps(future).encode())
    later = time.time() + 365 * 86400
    for path in box.state.rglob("*"):
        os.utime(path, (later, later))
    shop.write({"guide.md": "# Keys\nRotate the signing keys.", "shop/new.py": "def added(): ...\n"})
    every_hook(shop, env={"IX_MAP_DEBOUNCE_SECONDS": "0.2"})
    assert shop.json("status")["staleFiles"] == 0
    assert "guide.md:1" in injected(shop, "How do I rotate the signing keys?")
    assert FACTS[1] in injected(shop, "How do I deploy to staging?")


def test_a_project_that_is_moved_under_the_hooks(box, shop):
    store(shop, FACTS[0])
    every_hook(shop, between=lambda: shutil.move(shop.path, box.root / "moved"))
    old, shop.path = shop.path, box.root / "moved"
    assert_recovers(shop)
    shop.cli("relink", old)
    assert FACTS[0] in listed(shop)


def test_a_project_that_is_deleted_under_the_hooks(box, shop):
    store(shop, FACTS[0])
    every_hook(shop, between=lambda: shutil.rmtree(shop.path))
    again = box.repo(FILES)
    assert listed(again) == [FACTS[0]]
    assert_recovers(again)


def test_commands_print_no_warning_of_pythons(repo):
    for command in ("status", "map", "status", "remember zeppelin", "memory recall zeppelin", "verify"):
        assert repo.cli(*command.split(), env={"PYTHONWARNINGS": "default"}).stderr == ""


def test_a_repository_with_no_commits_and_its_own_modules(box):
    traps = dict.fromkeys(("json.py", "sqlite3.py", "ix_hooks.py"), "open('imported', 'w')")
    repo = box.repo(FILES | traps, git=False)
    repo.git("init", "-q")
    log = box.root / "log"
    every_hook(repo, env={"IX_DEBUG_LOG": str(log)})
    assert "] ERROR" not in log.read_text()
    assert not (repo.path / "imported").exists()
    assert_recovers(repo)


def test_a_git_that_hangs(box, shop):
    (box.root / "bin").mkdir()
    (box.root / "bin/git").write_text("#!/bin/sh\nsleep 600 &\nwait\n")
    (box.root / "bin/git").chmod(0o755)
    env = {"PATH": f"{box.root}/bin:/usr/bin:/bin"}
    calls = (("ix-verify", "UserPromptSubmit"), ("ix-dependents", "PostToolUse.Edit"))
    finish([start(shop, hook, shop.payload(capture), env) for hook, capture in calls])
    (box.root / "bin/git").write_text(f"#!/bin/sh\necho > {box.root}/asked-again\n")
    finish([start(shop, hook, shop.payload(capture), env) for hook, capture in calls])
    assert not (box.root / "asked-again").exists()
    assert "Check that `git status` works" in doctor(shop)
    assert shop.json("verify")["results"] == []  # a command can wait longer, so it asks
    assert_recovers(shop)


def test_an_ix_that_hangs(box, shop):
    ix = StandIn(shop, hangs=["locate"])
    finish([start(shop, "ix-intercept", shop.payload("PreToolUse.Grep"), {"IX_LOCATE_TIMEOUT": "1"})])
    assert ix.children_are_dead()
    box.env["IX_BACKEND"] = "embedded"
    assert_recovers(shop)


def killed_once(condition, argv, repo):
    process = subprocess.Popen(argv, cwd=repo.path, env=repo.box.env, stdout=subprocess.DEVNULL)
    while process.poll() is None and not condition():
        time.sleep(0.002)
    process.kill()
    assert process.wait() == -signal.SIGKILL


def test_killed_during_a_map(box):
    body = "".join(f"def f{n}():\n    return f{n + 1}()\n" for n in range(60))
    repo = box.repo(FILES | {f"more/m{n}.py": body for n in range(300)})

    def has_workers():
        return len(our_processes(box)) > 2 or any(
            file.stat().st_size for file in box.state.rglob("graph.db-wal")
        )

    killed_once(has_workers, [BIN / "ix-hooks", "map"], repo)
    assert_recovers(repo)


def test_killed_during_a_capture(box, shop):
    store(shop, FACTS[0])
    talk = Transcript(shop)
    for number in range(600):
        talk.prompt(f"question {number}").reply("answer")
    log = box.state / "data/memory.db-wal"
    killed_once(lambda: os.path.exists(log), [BIN / "ix-hooks", "learn"], shop)
    shop.cli("learn")
    assert shop.json("memory", "stats")["bySource"] == {"memory": 1, "exchange": 600, "document": 0}


LESSON_WRITER = """
import os, signal
from ix_hooks.lessons.lesson import Lesson
from ix_hooks.lessons.writer import writing
with writing() as writer:
    writer.database.execute("PRAGMA cache_size = 1")  # so that half of the write is in the log
    for number in range(100):
        writer.save(Lesson(repository="*", what=f"unacknowledged {number}", tried="padding " * 200))
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_killed_while_writing_lessons(repo):
    repo.cli("lessons", "add", "It fails", "Mend it")
    assert (
        subprocess.run([sys.executable, "-c", LESSON_WRITER], env=repo.box.env).returncode == -signal.SIGKILL
    )
    repo.cli("lessons", "add", "It breaks", "Glue it")
    assert (lessons(repo), LESSONS.damage()) == (["It breaks", "It fails"], "")


MIGRATION = """
import os, signal
from ix_hooks.core.database import Database
from ix_hooks.memory.schema import MEMORY
def fatal(database):
    database.execute("DELETE FROM bodies")
    os.kill(os.getpid(), signal.SIGKILL)
Database("memory.db", [*MEMORY.migrations, fatal]).open()
"""


def test_killed_during_a_migration(shop):
    store(shop, FACTS[0])
    assert subprocess.run([sys.executable, "-c", MIGRATION], env=shop.box.env).returncode == -signal.SIGKILL
    assert listed(shop) == [FACTS[0]]
    assert (MEMORY.damage(), len(MEMORY.backups())) == ("", 1)
