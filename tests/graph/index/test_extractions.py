import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph.index import extractions, store, writer
from ix_hooks.graph.index.cleanup import remove_leftovers
from ix_hooks.graph.index.update import update
from tests.support.graphs import exported, unexported
from tests.support.shop import FILES

ROUTES = 'from flask import Flask\napp = Flask("a")\n@app.get("/crème")\ndef prix(): return "crème"\n'
ON_MAIN = {"web.py": ROUTES, "page.hbs": "{{ cart_total }}", "settings.yml": "hook: add_item"}
ON_OTHER = {**dict.fromkeys(ON_MAIN), "shop/cart.py": "def cart_total(): ...", "new.py": "import shop.cart"}


@pytest.fixture
def main(box):
    repo = box.repo(FILES | ON_MAIN)
    repo.git("switch", "-c", "other")
    repo.write(ON_OTHER)
    repo.commit()
    repo.git("switch", "main")
    update(Project(str(repo.path)))
    return repo


@pytest.fixture
def switch(monkeypatch):
    """Checks out a revision, maps it, and returns the files that were extracted."""
    extracted, extract_file = [], writer.extract_file

    def noting(root, path):
        extracted.append(path)
        return extract_file(root, path)

    def run(repo, revision):
        extracted.clear()
        repo.git("checkout", revision)
        update(Project(str(repo.path)))
        return list(extracted)

    monkeypatch.setattr(writer, "extract_file", noting)
    return run


def kept(repo):
    return Path(Project(str(repo.path)).cache, store.EXTRACTIONS)


def text_index(repo):
    query = """SELECT path, looks_generated, length, packed, terms, term, places FROM files
        JOIN lengths ON lengths.file = id JOIN passages ON passages.file = id
        JOIN postings ON postings.file = id"""
    with closing(store.open_snapshot(Project(str(repo.path)).graph_path)) as database:
        return sorted(database.execute(query))


def assert_is_as_rebuilt(repo):
    made = exported(repo.path), unexported(repo.path), text_index(repo)
    assert made == (exported(repo.path, full=True), unexported(repo.path), text_index(repo))


def test_a_branch_is_extracted_once(main, switch):
    assert switch(main, "other") == ["new.py", "shop/cart.py"]
    for branch in ("main", "other"):
        assert switch(main, branch) == []
        assert_is_as_rebuilt(main)


def test_work_trees_share_it(box, main, switch):
    switch(main, "other")
    switch(main, "main")
    tree = main.work_tree(box.root / "tree")
    assert switch(tree, "other") == []
    assert_is_as_rebuilt(tree)


def test_neither_an_edit_nor_an_excluded_file_is_kept(main, switch):
    main.write({"extra.py": "x = 1"})
    switch(main, "main")
    assert not kept(main).exists()
    main.write({".ixignore": "extra.py"})
    switch(main, "other")
    assert b"web.py" in kept(main).read_bytes()
    assert b"extra.py" not in kept(main).read_bytes()


def test_it_is_bounded_and_drops_the_oldest(main, switch, monkeypatch):
    def keys():
        with closing(sqlite3.connect(kept(main))) as database:
            return dict(database.execute("SELECT key, length(packed) FROM files"))

    switch(main, "other")
    bound = sum(keys().values())
    monkeypatch.setattr(extractions, "MAX_BYTES", bound)
    main.write({"latest.py": "def latest(): ..."})
    switch(main, "--detach")
    assert sum(keys().values()) <= bound
    assert any(key.endswith(" latest.py") for key in keys())


def test_damage_costs_only_the_extraction(main, switch):
    switch(main, "other")
    kept(main).write_bytes(b"damage" * 1000)
    assert "web.py" in switch(main, "main")
    assert switch(main, "other") == []
    assert_is_as_rebuilt(main)


def test_purge_reaches_it_from_any_tree(box, main, switch):
    switch(main, "other")
    assert main.work_tree(box.root / "tree").cli("purge", "--project", "--yes").returncode == 0
    assert not kept(main).exists()


def test_clean_reaches_it_without_a_graph_beside_it(main, switch):
    switch(main, "other")
    store.discard(Project(str(main.path)).graph_path)
    assert not list(remove_leftovers(dry_run=False))
    shutil.rmtree(main.path)
    assert [old.root for old in remove_leftovers(dry_run=False)] == [str(main.path)]
    assert not kept(main).exists()
