import sys
from pathlib import Path

import pytest

from ix_hooks.core.project import Project
from ix_hooks.graph import frameworks
from ix_hooks.graph.index.update import update
from tests.support.graphs import exported

HERE = Path(__file__).parent
TESTS = {
    "shop.py": "class Till:\n    def open(self): ...\n",
    "test_till.py": "from kit import fixture\nfrom shop import Till\n"
    "@fixture\ndef till():\n    return Till()\n"
    "def test_it(till):\n    till.open()\n",
}


def proven(path):
    return {r["name"] for r in exported(path) if r["type"] == "edge" and r["certain"] and r["line"] >= 6}


def test_every_trigger_is_found_also_inside_longer_words():
    for row in frameworks.FRAMEWORKS:
        for trigger in row.triggers:
            for source in (trigger, b"x\xc3\xa9" + trigger + b"x"):
                assert row.name in frameworks.triggered_by(row.languages[0], "tests/a.py", source)
    assert not frameworks.triggered_by("python", "a.py", b"objects = filter(models)")
    assert not frameworks.triggered_by("python", "a.py", b"client")  # which matters only in a test


def test_each_framework_has_a_row_examples_and_a_decoy():
    names = {row.name for row in frameworks.FRAMEWORKS}
    files = {file.stem for file in Path(frameworks.__file__).parent.glob("*.py")}
    assert files == {"__init__", "base", "table", *names}
    for name in names:
        examples = {file.stem for file in (HERE / "examples" / name).glob("*.txt")}
        assert examples > {"decoy"}


@pytest.mark.parametrize(
    ("path", "text"),
    [("kit.py", "from pytest import fixture\n"), ("a.py", "import os, pytest\n"), ("conftest.py", "")],
)
def test_rules_apply_for_as_long_as_some_file_uses_the_framework(box, path, text):
    repo = box.repo(TESTS, git=False)
    assert proven(repo.path) == set()
    repo.write({path: text + "# fixtures\n"})
    assert proven(repo.path) == {"till", "open"}
    (repo.path / path).unlink()
    assert proven(repo.path) == set()


def test_one_more_file_that_uses_a_framework_relinks_no_other(box):
    repo = box.repo(TESTS | {"kit.py": "from pytest import fixture\n"}, git=False)
    assert proven(repo.path)
    repo.write({"test_more.py": "import pytest\n"})
    assert update(Project(str(repo.path))).linked == 1


def test_a_project_without_frameworks_loads_none(box):
    repo = box.repo({"a.py": "def pay(sum): ...\n", "a.html": "<p id=top>\n"})
    code = "import sys; from ix_hooks.core.project import Project; from ix_hooks.graph.index import update"
    code += f"; update.update(Project({str(repo.path)!r})); print(*sys.modules)"
    loaded = box.run(sys.executable, "-c", code).stdout.split()
    parts = {name.partition(".frameworks.")[2] for name in loaded if ".frameworks." in name}
    assert parts == {"base", "kit", "kit.triggers", "table"}


def test_an_edge_names_the_library_that_typed_its_receiver(box):
    source = (
        "from django.db import models\n"
        "class Book(models.Model):\n    sequel = models.ForeignKey('self')\n    def label(self): ...\n"
        "def show(typed: Book):\n    typed.label()\n    typed.sequel.label()\n"
        "    for book in Book.objects.all():\n        book.label()\n"
    )
    edges = [r for r in exported(box.repo({"models.py": source}, git=False).path) if r["type"] == "edge"]
    via = {edge["line"]: edge.get("via") for edge in edges if edge["name"] == "label"}
    assert via == {6: None, 7: "django_models", 9: "django_models"}
