"""The first build writes no log, and is still whole or absent for readers and after a kill."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph.index import store
from ix_hooks.graph.index.first_build import first_build
from ix_hooks.graph.index.update import update
from tests.support.shop import FILES

KILLED = """
import os, signal, sys
from ix_hooks.core.project import Project
from ix_hooks.graph.index import store, update
tune = store.tune
store.tune = lambda database, journal, cache=0: tune(database, journal, cache=8)  # so that it spills at once
setattr(update, sys.argv[1], lambda *_: os.kill(os.getpid(), signal.SIGKILL))
update.update(Project(os.getcwd()))
"""


def fill(database):
    database.execute("PRAGMA cache_size = 1")
    database.execute("BEGIN IMMEDIATE")
    database.execute("CREATE TABLE filler (data)")
    database.executemany("INSERT INTO filler VALUES (zeroblob(?))", [(9000,)] * 50)


def test_readers_pass_over_it_at_once_until_it_ends(tmp_path):
    path = str(tmp_path / "graph.db")
    with first_build(path) as database:
        fill(database)
        assert os.listdir(tmp_path) == ["graph.db"]
        assert os.path.getsize(path) > 100_000
        with closing(store.connect_read_only(path)) as reader:
            assert store.format_of(reader) == 0  # a lock would raise
        assert store.damage(path) == ""
        database.execute("COMMIT")
        assert store.open_snapshot(path) is None
    with closing(store.open_snapshot(path)) as reader:
        assert reader.execute("SELECT count(*) FROM filler").fetchone() == (50,)
        assert reader.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_one_that_fails_gives_its_space_back(tmp_path):
    path = str(tmp_path / "graph.db")
    with pytest.raises(KeyboardInterrupt), first_build(path) as database:
        fill(database)
        raise KeyboardInterrupt
    assert os.path.getsize(path) == 0


@pytest.mark.parametrize("step", ["mark_generated", "note_departures"], ids=["writing", "committed"])
def test_what_a_kill_leaves_is_no_graph_and_is_replaced(box, step):
    repo = box.repo(FILES)
    killed = subprocess.run([sys.executable, "-P", "-c", KILLED, step], cwd=repo.path, env=box.env)
    assert killed.returncode == -signal.SIGKILL
    project = Project(str(repo.path))
    assert os.path.getsize(project.graph_path) > 20_000
    assert store.open_snapshot(project.graph_path) is None
    assert update(project).read > 0
    assert len(repo.callers("cart_total")) == 6
