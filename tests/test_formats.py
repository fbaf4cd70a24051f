"""A file in each format that users may have opens whole. A new format adds files, and changes none."""

import gzip
from pathlib import Path

import pytest

from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from tests.support.memory import found, listed, store

FORMATS = Path(__file__).parent / "support/formats"


def restore(database, version):
    Path(database.path).parent.mkdir(parents=True)
    Path(database.path).write_bytes(gzip.decompress((FORMATS / f"{version}-{database.name}.gz").read_bytes()))


@pytest.mark.parametrize("version", range(1, len(MEMORY.migrations) + 1))
def test_memory(repo, version):
    restore(MEMORY, version)
    assert found(repo, "billing ports") == ["The billing port is 5433"]
    assert found(repo, "portugal") == ["Where is Lisbon?\n\nIn Portugal."]
    assert listed(repo, "--status", "superseded") == ["The billing port is 5432"]
    (row,) = repo.json("memory", "list")["results"]
    assert store(repo, row["text"], "--scope", "global") == row["id"]
    assert repo.json("memory", "forget", row["id"])["forgotten"] == [row["id"]]


@pytest.mark.parametrize("version", range(1, len(LESSONS.migrations) + 1))
def test_lessons(repo, version):
    restore(LESSONS, version)
    payload = repo.payload("PostToolUseFailure.Bash", error="python: No module named yaml")
    assert "Run pip install pyyaml" in repo.context("ix-advise", payload)
    assert len(repo.json("lessons", "search", "pyyaml")["results"]) == 1
    assert repo.json("lessons", "status")["outbox"] == 0
