"""A process that is killed at work loses nothing that was acknowledged."""

import os
import signal
import subprocess
import sys
import time

from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from tests.faults.rounds import assert_recovers, lessons, our_processes
from tests.support.memory import FACTS, listed, store
from tests.support.sandbox import BIN
from tests.support.shop import FILES
from tests.support.transcripts import Transcript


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
        return len(our_processes(box)) > 2 or any(file.stat().st_size for file in box.state.rglob("graph.db"))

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
from ix_hooks.core.sqlite.database import Database
from ix_hooks.memory.schema import MEMORY
def fatal(database):
    database.execute("DELETE FROM bodies")
    os.kill(os.getpid(), signal.SIGKILL)
Database("memory.db", [*MEMORY.migrations, fatal]).reading().__enter__()
"""


def test_killed_during_a_migration(shop):
    store(shop, FACTS[0])
    assert subprocess.run([sys.executable, "-c", MIGRATION], env=shop.box.env).returncode == -signal.SIGKILL
    assert listed(shop) == [FACTS[0]]
    assert (MEMORY.damage(), len(MEMORY.backups())) == ("", 1)
