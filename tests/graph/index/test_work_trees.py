import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ix_hooks.core import context
from ix_hooks.core.platform import locks
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.history.departures import DEPARTED
from ix_hooks.graph.index import gone_trees, store
from ix_hooks.graph.index.cleanup import map_and_prune
from ix_hooks.graph.index.update import update, update_in_memory
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.export import records
from tests.support.graphs import exported, unexported
from tests.support.shop import FILES

PRIVATE = "".join(f"def zebrafish_{number}(): return 'zebrafish'\n" for number in range(400))


def project(repo):
    return Project(str(repo.path))


def assert_is_as_rebuilt(repo):
    made = exported(repo.path), unexported(repo.path)
    assert made == (exported(repo.path, full=True), unexported(repo.path))


def stored_bytes(repo):
    return b"".join(file.read_bytes() for file in Path(project(repo).cache).glob("graph.db*"))


def change_graph(repo, statement):
    with closing(sqlite3.connect(project(repo).graph_path, isolation_level=None)) as database:
        database.execute(statement)


@pytest.fixture
def main(box):
    repo = box.repo(FILES, "first-tree")
    update(project(repo))
    return repo


@pytest.fixture
def second(box, main):
    return main.work_tree(box.root / "second")


def test_a_second_tree_extracts_and_links_nothing(main, second):
    assert update(project(second)) == (0, 0, 0)
    assert b"first-tree" not in stored_bytes(second)
    assert os.stat(project(second).graph_path).st_mode & 0o777 == 0o600
    assert_is_as_rebuilt(second)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_nothing_stays_of_what_only_the_sibling_has_or_had(main, second, is_deleted):
    main.write({"private.py": PRIVATE, "shop/cart.py": FILES["shop/cart.py"] + PRIVATE})
    update(project(main))
    if is_deleted:
        main.write({"private.py": None, "shop/cart.py": FILES["shop/cart.py"]})
        update(project(main))
    Stamps(project(second)).write(DEPARTED, main.git("rev-parse", "HEAD"))  # as if its path was used before
    assert update(project(second)).read == (0 if is_deleted else 1)
    assert b"zebrafish" not in stored_bytes(second)
    assert "zebrafish" not in Stamps(project(second)).recent(DEPARTED, 60)
    assert_is_as_rebuilt(second)


def test_the_trees_own_edits_and_rules_count(second):
    second.write({".ixignore": "shop/checkout.py", "new.py": "from shop.cart import add_item\nadd_item()"})
    assert update(project(second))[:2] == (1, 1)
    assert_is_as_rebuilt(second)


@pytest.mark.parametrize("names", [("acme", "other"), ("other", "acme")])
@pytest.mark.parametrize(
    "files",
    [
        {"__init__.py": "", "a.py": "def f(): ...", "b.py": "from acme.a import f\nf()"},
        {
            "util/a.go": "package util\nfunc F() {}",
            "main.go": 'package main\nimport "example.com/acme/util"\nfunc main() { util.F() }',
        },
    ],
)
def test_links_that_depend_on_the_folders_name_are_made_again(box, names, files):
    main = box.repo(files, names[0])
    before = exported(main.path)
    tree = main.work_tree(box.root / names[1])
    assert update(project(tree)).read == 0
    assert exported(tree.path) != before
    assert_is_as_rebuilt(tree)


def test_the_nearest_sibling_is_taken(box, main, second):
    second.write({"shop/cart.py": "def cart_total(): ..."})
    second.commit()
    update(project(second))
    assert update(project(second.work_tree(box.root / "third"))).read == 0
    assert update(project(main.work_tree(box.root / "fourth"))).read == 0


def test_a_sibling_that_is_being_written_gives_what_it_has_committed(main, second):
    with (
        locks.lock(project(main).write_lock, 0, ""),
        closing(store.open_for_writing(project(main).graph_path)) as database,
    ):
        database.execute("BEGIN IMMEDIATE")
        database.execute("DELETE FROM edges")
        assert update(project(second)).read == 0
    assert_is_as_rebuilt(second)


def test_what_is_still_in_the_siblings_log_is_copied(main, second):
    with closing(store.open_snapshot(project(main).graph_path)):
        for repo in (main, second):
            repo.write({"new.py": "def late(): ..."})
        update(project(main))
        assert update(project(second)).read == 0
    assert_is_as_rebuilt(second)


def test_a_graph_of_other_code_is_not_taken_and_gives_way_to_a_siblings(main, second):
    change_graph(main, "UPDATE meta SET value = 0 WHERE key LIKE 'extractor%'")
    assert update(project(second)).read > 1
    assert update(project(main)).read == 0
    assert_is_as_rebuilt(main)


def test_a_damaged_graph_is_not_taken(main, second):
    with closing(store.open_snapshot(project(main).graph_path)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'edges'").fetchone()
    with open(project(main).graph_path, "r+b") as file:
        file.seek((page - 1) * 8192)
        file.write(b"\xff" * 100)
    assert update(project(second)).read > 1
    assert not list(Path(project(second).cache).glob("*draft*"))
    assert_is_as_rebuilt(second)


def test_a_copy_in_memory_starts_from_a_sibling_too(main, second):
    main.write({"private.py": PRIVATE})
    update(project(main))
    stages = []
    with context.Context():
        update_in_memory(project(second), lambda stage, *_: stages.append(stage))
        in_memory = list(records(EmbeddedGraph.open(project(second))))
    assert "Reading" not in stages
    assert in_memory == exported(second.path, full=True)


def graphs(box):
    return {path.name for path in box.state.glob("cache/graphs/*")}


@pytest.mark.parametrize("by_command", [False, True])
def test_twenty_trees_that_are_gone_leave_no_graph(box, main, second, by_command):
    trees = [main.work_tree(box.root / "trees" / f"tree{number}") for number in range(20)]
    for tree in (second, *trees):
        update(project(tree))
    for tree in trees[:10]:
        main.git("worktree", "remove", tree.path)
    shutil.rmtree(box.root / "trees")
    if by_command:
        main.cli("map")
    else:
        map_and_prune(str(main.path), [])
    assert graphs(box) == {project(main).key, project(second).key}


def test_what_may_be_on_a_disk_that_is_not_mounted_keeps_its_graph(box, main, second, monkeypatch):
    locked = main.work_tree(box.root / "locked")
    main.git("worktree", "lock", locked.path)
    other = box.repo(FILES, "disk/other")
    for repo in (second, locked, other, other.work_tree(box.root / "disk/tree")):
        update(project(repo))
    before = graphs(box)
    shutil.rmtree(locked.path)
    shutil.rmtree(box.root / "disk")
    map_and_prune(str(main.path), [])
    assert graphs(box) == before
    shutil.rmtree(second.path)
    monkeypatch.setattr(gone_trees, "_device_above", lambda path: "the mount point's")
    map_and_prune(str(main.path), [])
    assert graphs(box) == before
