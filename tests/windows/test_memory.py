"""The user's databases: writers that race or are killed, damage, and text outside ASCII."""

import json
import subprocess
import sys

import pytest

from ix_hooks.memory.schema import MEMORY

FACTS = [
    "Invoices are rounded half up, in the ledger's own currency.",
    "The search index is rebuilt every Sunday night.",
    "Thumbnails live in the bucket called pictures.",
    "Support tickets close after thirty idle days.",
]
DIES_WRITING = """
import time
from ix_hooks.memory.schema import MEMORY
with MEMORY.writing() as database:
    database.execute("CREATE TABLE half AS SELECT zeroblob(8000000)")
    print("writing", flush=True)
    time.sleep(600)
"""


@pytest.fixture
def folder(machine):
    return machine.folder({"main.py": "x = 1"})


def stored(folder):
    return json.dumps(folder.json("memory", "list"), ensure_ascii=False)


def test_writers_that_race_to_create_the_store_all_arrive(machine, folder):
    commands = [[machine.program("ix-hooks"), "remember", fact] for fact in FACTS]
    writers = [subprocess.Popen(command, cwd=folder.path, env=machine.env) for command in commands]
    assert [writer.wait(300) for writer in writers] == [0] * len(FACTS)
    listed = stored(folder)
    assert [fact for fact in FACTS if fact not in listed] == []


def test_a_killed_writer_leaves_nothing_and_blocks_nobody(machine, folder):
    folder.cli("remember", FACTS[0])
    with subprocess.Popen([sys.executable, "-c", DIES_WRITING], stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        meanwhile = stored(folder)
        writer.kill()
    assert FACTS[0] in meanwhile
    assert folder.cli("remember", FACTS[1]).returncode == 0
    assert MEMORY.rows("SELECT 1 FROM sqlite_master WHERE name = 'half'") == []
    assert MEMORY.damage() == ""


def test_a_damaged_store_is_set_aside_salvaged_and_purged(machine, folder):
    folder.cli("remember", FACTS[0])
    with open(MEMORY.path, "r+b") as file:
        file.write(bytes(50))
    done = folder.cli("remember", FACTS[1])
    assert (done.returncode, len(MEMORY.set_aside_files())) == (0, 1), done.stderr
    done = folder.cli("salvage")
    assert FACTS[0] in stored(folder), done.stderr
    assert folder.cli("purge", "--all", "--yes").returncode == 0
    assert (MEMORY.exists(), MEMORY.set_aside_files()) == (False, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_from_a_pipe_comes_back_as_it_was(machine, folder, encoding):
    fact = "Die Größe heißt 寸法 in the € price list ✓"
    done = machine.run("ix-hooks", "remember", "-", cwd=folder.path, stdin=f"{fact}\r\n".encode(encoding))
    assert done.returncode == 0, done.stderr
    assert fact in folder.cli("memory", "recall", "price list").stdout


def test_an_argument_is_not_expanded(folder):
    (folder.path / "notes.txt").touch()
    folder.cli("remember", "Never", "commit", "*.txt", "from", "%USERPROFILE%", "or", "~")
    assert "Never commit *.txt from %USERPROFILE% or ~" in stored(folder)
