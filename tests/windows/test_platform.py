"""What `core.platform` promises on every system: locks, deadlines, children, jobs and files."""

import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import platformdirs
import pytest

from ix_hooks.core import context, git
from ix_hooks.core.platform import deadlines, dirs, find_program, locks, processes
from ix_hooks.core.platform.deadlines import Interrupted, TimeLimit
from ix_hooks.core.platform.machine import account, network_file_system
from ix_hooks.core.threads import Future

HOLD = """
import sys, time
from ix_hooks.core.platform import locks
held = locks.lock(sys.argv[1], 5, "busy")
print("held", flush=True)
time.sleep(600)
"""
# Its child holds the lock, and the pipes. It goes on once the child has the lock.
PARENT = """
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", *sys.argv[1:3]], stdout=subprocess.PIPE, stderr=sys.stderr)
print(child.stdout.readline().decode().strip(), flush=True)
time.sleep(float(sys.argv[3]))
"""
APPEND = """
import sys
from ix_hooks.core.platform import dirs
print(flush=True)
sys.stdin.read()
for number in range(300):
    dirs.append(sys.argv[1], f"{sys.argv[2]} {number}\\n".encode())
"""


def python(code, *arguments):
    return [sys.executable, "-c", code, *map(str, arguments)]


def runaway():
    re.match(r"(a+)+$", "a" * 80 + "b")


def test_shared_and_exclusive_locks(tmp_path):
    path = str(tmp_path / "né" / "a.lock")
    with locks.try_lock(path, shared=True), locks.try_lock(path, shared=True):
        assert not locks.try_lock(path)
    with locks.try_lock(path):
        assert not locks.try_lock(path)
        assert not locks.try_lock(path, shared=True)
    locks.try_lock(path).release()


def test_a_lock_that_may_only_be_read_still_locks(tmp_path):
    path = tmp_path / "a.lock"
    path.touch(0o400)
    with locks.try_lock(str(path)):
        assert not locks.try_lock(str(path))
        assert not locks.try_lock(str(path), shared=True)


def test_a_killed_holder_leaves_no_lock(tmp_path):
    path = str(tmp_path / "a.lock")
    with subprocess.Popen(python(HOLD, path), stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        is_held = not locks.try_lock(path)
        holder.kill()
    assert is_held
    locks.lock(path, 30, "the lock outlived its holder").release()


def spin():
    while True:
        pass


def wait_for_a_child():
    processes.run(python("import time; time.sleep(600)"), 600, dict(os.environ), feed=bytes(1 << 20))


def wait_for_a_thread():
    Future(threading.Event().wait).result()


@pytest.mark.parametrize("work", [spin, runaway, wait_for_a_child, wait_for_a_thread])
def test_a_deadline_interrupts(work):
    with context.Context() as request, pytest.raises(Interrupted, match="gave up"), TimeLimit(0.3):
        work()
    assert not request.children


def test_a_deadline_can_be_postponed_and_ends_with_its_block():
    with context.Context():
        with TimeLimit(0.2):
            deadlines.postpone(60)
            time.sleep(0.3)
            assert deadlines.seconds_left() > 1
        with TimeLimit(0.1):
            pass
        time.sleep(0.2)


def test_the_limit_on_computing_counts_no_waiting():
    def give_up():
        raise OverflowError

    deadlines.limit_computing(0.2, give_up)
    try:
        time.sleep(0.4)
        with pytest.raises(OverflowError):
            runaway()
    finally:
        deadlines.limit_computing(0, give_up)


def test_a_child_gets_and_gives_every_byte():
    data = bytes(range(256)) * 1000
    echo = "import os, sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); os.write(2, b'x'); sys.exit(3)"
    done = processes.run(python(echo), 60, dict(os.environ), data)
    assert (done.returncode, done.stdout, done.stderr) == (3, data, b"x")


def test_a_late_program_ends_with_its_child(tmp_path):
    path = str(tmp_path / "a.lock")

    def stop_once_held():
        while lock := locks.try_lock(path):
            lock.release()
            time.sleep(0.1)
        for leader in list(request.children):
            processes.kill_group(leader)

    with context.Context() as request:
        Future(stop_once_held)
        assert processes.run(python(PARENT, HOLD, path, 600), 60, dict(os.environ)).returncode
    locks.lock(path, 30, "the child outlived the program").release()
    with pytest.raises(TimeoutError):
        processes.run(python("import time; time.sleep(600)"), 0.2, dict(os.environ))


def test_a_child_that_outlives_its_program_does_not_hold_up_the_answer(tmp_path):
    path = str(tmp_path / "a.lock")
    assert processes.run(python(PARENT, HOLD, path, 0), 60, dict(os.environ)).stdout.strip() == b"held"
    locks.lock(path, 30, "the child still runs").release()


def test_appends_of_several_processes_all_arrive(tmp_path):
    path, pipe = tmp_path / "log", subprocess.PIPE
    writers = [subprocess.Popen(python(APPEND, path, name), stdin=pipe, stdout=pipe) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    expected = [f"{name} {number}".encode() for name in "abc" for number in range(300)]
    assert sorted(path.read_bytes().split(b"\n")[:-1]) == sorted(expected)


def test_files_keep_every_byte(tmp_path):
    path, data = str(tmp_path / "größe" / "数"), b"a\nb\r\n\x1a\xff"
    dirs.write_whole(path, data)
    dirs.append(path, data)
    descriptor = dirs.open_without_waiting(path)
    assert os.read(descriptor, 100) == data * 2
    os.rename(path, f"{path}.1")  # as an editor or git may, while a map reads it
    os.close(descriptor)
    assert dirs.read_text(f"{path}.1").startswith("a\nb\r\n\x1a")


@pytest.mark.parametrize("change", [lambda path: dirs.write_whole(path, b"new"), dirs.remove])
def test_a_file_that_is_being_read_is_replaced_or_removed(tmp_path, change):
    path = tmp_path / "stamp"
    path.write_bytes(b"old")
    closer = threading.Timer(0.3, path.open("rb").close)
    closer.start()
    change(str(path))
    closer.join()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([] if change is dirs.remove else [b"new"])


def test_facts_about_the_machine(tmp_path):
    name, home = account()
    assert name
    assert os.path.isabs(home)
    assert network_file_system(str(tmp_path)) == ""
    assert dirs.is_writable(str(tmp_path))
    assert not dirs.is_writable(str(tmp_path / "missing"))


@pytest.mark.parametrize("has_variable", [True, False])
def test_the_default_directories_are_those_of_platformdirs(windows, monkeypatch, has_variable):
    for name in [name for name in os.environ if name.startswith(("IX_", "XDG_"))]:
        monkeypatch.delenv(name)
    if not has_variable:
        monkeypatch.delenv("LOCALAPPDATA")
    for kind in ("cache", "config", "data", "state"):
        assert dirs.location(kind) == getattr(platformdirs, f"user_{kind}_dir")("ix-hooks", appauthor=False)


def test_a_program_is_never_taken_from_the_project(windows, tmp_path, monkeypatch):
    for folder in ("project", "tools"):
        (tmp_path / folder).mkdir()
    for name in ("project/git.exe", "project/git.cmd", "tools/ix", "tools/ix.js", "tools/ix.cmd"):
        (tmp_path / name).write_text("@echo ran")
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("PATH", f".;;{tmp_path / 'tools'}")
    monkeypatch.setenv("PATHEXT", ".JS;.EXE;.CMD")
    assert Path(find_program("ix")) == tmp_path / "tools/ix.cmd"
    assert find_program("git") == ""
    with pytest.raises(git.GitError, match="No such file"):
        git.run(["git", "--version"])


def test_the_arguments_of_a_batch_file_stay_text(windows, tmp_path):
    script = tmp_path / "my tools" / "show.cmd"
    script.parent.mkdir()
    script.write_text(f'@"{sys.executable}" -c "import sys; print(ascii(sys.argv[1:]))" %*\n')
    words = ["plain", "", "a b", "a&echo no", "x>y", "a|b", "(a)", "größe", "ends with\\", '" & echo no "']
    done = processes.run([str(script), *words], 60, dict(os.environ), cwd=str(tmp_path))
    assert done.stdout.decode().strip() == ascii(words)
    with pytest.raises(OSError, match="line break"):
        processes.run([str(script), "a\necho no"], 60, dict(os.environ))
