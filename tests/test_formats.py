"""A file in each format that users may have opens whole. A new format adds files, and changes none."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ix_hooks.core.platform import locks
from ix_hooks.core.sqlite.database import QUICK_MIGRATION_BYTES
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from ix_hooks.memory.writer import writing
from tests.support.memory import found, injected, listed, store
from tests.support.transcripts import Transcript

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


def test_the_backup_goes_when_an_exchange_expires(repo):
    restore(MEMORY, 1)
    Transcript(repo, days_ago=5).prompt("Build the zeppelin").reply("Built.").stop()
    assert len(MEMORY.backups()) == 1
    Transcript(repo, "later").prompt("Fix the footer").reply("Fixed.").stop({"IX_KEEP_EXCHANGES_DAYS": "2"})
    assert MEMORY.backups() == []


def index():
    queries = ("SELECT * FROM counts", "SELECT * FROM postings", "SELECT * FROM scopes")
    return [MEMORY.rows(query) for query in queries]


def test_memories_in_other_languages_get_their_stems(repo):
    restore(MEMORY, "1-foreign")
    assert found(repo, "платежей") == ["Платежи отправляются через очередь, потому что сервер падает"]
    assert found(repo, "Rechnung") == ["Die Rechnungen werden nachts mit dem Scheduler exportiert"]
    assert found(repo, "billing ports") == ["The billing port is 5433"]
    assert found(repo, "werden") == []
    migrated = index()
    with writing() as writer:
        writer.rebuild_index()
    assert index() == migrated


@pytest.mark.parametrize("query", ["сертификатами", "Verzeichnis"])
def test_lessons_in_other_languages_get_their_stems(repo, query):
    restore(LESSONS, "1-foreign")
    assert len(repo.json("lessons", "search", query)["results"]) == 1


def restore_large():
    restore(MEMORY, "1-foreign")
    with closing(sqlite3.connect(MEMORY.path, isolation_level=None)) as database:
        database.execute("INSERT INTO forgotten VALUES (?)", ("x" * QUICK_MIGRATION_BYTES,))


def test_a_hook_leaves_a_large_store_to_a_job(repo):
    restore_large()
    question = "Wann wird die Rechnung exportiert?"
    with locks.lock(f"{MEMORY.path}.lock", 0, "", shared=True):  # which keeps the job waiting
        assert injected(repo, question) == ""
        assert MEMORY.backups() == []
    locks.lock(f"{MEMORY.path}.migration.lock", 30, "the job did not end").release()
    assert MEMORY.backups() == [f"{MEMORY.path}.backup-1"]
    assert "Die Rechnungen werden nachts" in injected(repo, question)


def test_a_command_migrates_a_large_store_itself(repo):
    restore_large()
    assert len(found(repo, "Rechnung")) == 1
