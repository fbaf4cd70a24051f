"""Crowds, clocks, odd or vanishing projects, and programs that hang."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from ix_hooks.core import context, git, listing
from ix_hooks.core.platform.deadlines import Interrupted, TimeLimit
from ix_hooks.core.project import Project
from ix_hooks.graph.verify.base import Base
from tests.faults.rounds import assert_recovers, doctor, every_hook, finish, lessons, logged_errors, start
from tests.support.ix import StandIn
from tests.support.memory import FACTS, injected, listed, store
from tests.support.sandbox import BIN
from tests.support.shop import FILES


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
    assert logged_errors(log) == []
    assert not (repo.path / "imported").exists()
    assert_recovers(repo)


def test_no_git(box, shop):
    store(shop, FACTS[0])
    shop.write({"shop/new.py": "from shop.cart import cart_total\ncart_total([])\n"})
    box.env["PATH"] = str(BIN)
    every_hook(shop)
    assert "shop/new.py" in shop.cli("explore", "cart_total").stdout
    assert "git" in shop.cli("review").stderr
    assert FACTS[0] in injected(shop, "Do we use pnpm or npm?")


def test_a_deadline_that_passes_in_a_finaliser_still_holds():
    class Slow:
        def __del__(self):
            time.sleep(5)

    with context.Context(), pytest.raises(Interrupted), TimeLimit(0.05):
        Slow()
        time.sleep(5)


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


def test_a_hook_that_is_stopped_leaves_no_git_running(box, shop):
    (box.root / "bin").mkdir()
    pids = box.root / "pids"
    (box.root / "bin/git").write_text(f"#!/bin/sh\necho $$ >> {pids}\nexec sleep 600\n")
    (box.root / "bin/git").chmod(0o755)
    hook = start(
        shop, "ix-verify", shop.payload("UserPromptSubmit"), {"PATH": f"{box.root}/bin:/usr/bin:/bin"}
    )
    while hook.poll() is None and not (pids.exists() and len(pids.read_text().split()) == 2):
        time.sleep(0.01)
    time.sleep(0.1)
    hook.terminate()
    finish([hook])
    states = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(pids.read_text().split())], capture_output=True
    )
    assert [state for state in states.stdout.split() if not state.startswith(b"Z")] == []


def test_files_are_listed_without_a_git_that_hangs(repo, monkeypatch):
    waits = []

    def hang(argv, seconds, *_):
        waits.append(seconds)
        raise TimeoutError

    monkeypatch.setattr(git.processes, "run", hang)
    with context.Context() as request:
        assert [listing.project_files(Project(str(repo.path))) for _ in range(2)] == [["main.py"]] * 2
    # The first listing asks for tracked and untracked files side by side, and the second asks nothing.
    assert (git.stall(str(repo.path)), waits) in [(20, [20]), (20, [20, 20])]
    assert "git did not answer within 20 s" in request.notices[0]


def slow_git(box, word):
    """Give a PATH whose git hangs if it is given a word, and the file in which it then notes its process."""
    folder, pid = box.root / "bin", box.root / "pid"
    folder.mkdir()
    hang = f'case "$*" in *" {word} "*) echo $$ > {pid}; exec sleep 20;; esac'
    (folder / "git").write_text(f'#!/bin/sh\n{hang}\nexec {shutil.which("git")} "$@"\n')
    (folder / "git").chmod(0o755)
    return f"{folder}:/usr/bin:/bin", pid


@pytest.mark.parametrize(
    ("word", "ask"),
    [
        ("--others", lambda root: listing.project_files(Project(root))),
        ("status", Base.pin),
        ("diff-index", lambda root: Base(root, "HEAD", {}, set()).candidates),
    ],
)
def test_a_stall_on_another_thread_is_noted(repo, monkeypatch, word, ask):
    monkeypatch.setenv("PATH", slow_git(repo.box, word)[0])
    monkeypatch.setattr(git, "_LONG_WAIT", 0.5)
    with context.Context(), pytest.raises(Interrupted), TimeLimit(0.8):
        ask(str(repo.path))
    assert git.stall(str(repo.path))


def test_a_command_that_is_interrupted_leaves_no_git_running(repo):
    path, pid = slow_git(repo.box, "--others")
    command = subprocess.Popen(
        [BIN / "ix-hooks", "map"],
        cwd=repo.path,
        env=repo.box.env | {"PATH": path},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    )
    while command.poll() is None and not (pid.exists() and pid.read_text()):
        time.sleep(0.01)
    time.sleep(0.1)
    command.send_signal(signal.SIGINT)
    command.wait()
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid.read_text().strip()], capture_output=True)
    assert not state.stdout.strip().startswith(b"S")


def test_an_ix_that_hangs(box, shop):
    ix = StandIn(shop, hangs=["locate"])
    finish([start(shop, "ix-intercept", shop.payload("PreToolUse.Grep"), {"IX_LOCATE_TIMEOUT": "1"})])
    assert ix.children_are_dead()
    box.env["IX_BACKEND"] = "embedded"
    assert_recovers(shop)
