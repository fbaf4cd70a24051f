"""Damaged databases and state files, and `salvage`."""

import json
import os

import pytest

from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from tests.faults.rounds import assert_answers, assert_recovers, doctor, every_hook, lessons, logged_errors
from tests.support.hosts.cursor import Replay
from tests.support.memory import FACTS, listed, store
from tests.support.transcripts import Transcript

DAMAGE = {
    "garbage": lambda data: b"garbage" * 999,
    "halved": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damaged_databases(box, shop, damage):
    store(shop, FACTS[0])
    shop.cli("lessons", "add", "It fails", "Mend it")
    for file in box.state.rglob("*.db"):
        file.write_bytes(damage(file.read_bytes()))
    every_hook(shop)
    assert_recovers(shop)
    assert doctor(shop).count("Run `ix-hooks salvage`") == 2
    assert shop.cli("salvage").returncode == 0


def test_state_files_as_a_power_cut_leaves_them(box, shop):
    def break_a_caller(old, new):
        return session.edit("shop/cart.py", f"def cart_total({old}):", f"def cart_total({new}):")

    log = box.root / "log"
    box.env["IX_DEBUG_LOG"] = str(log)
    store(shop, FACTS[0], "--paths", "shop/**")
    shop.cli("setup", "cursor")
    session = Replay(shop)
    session.begin("Add a tax to the total.")
    break_a_caller("items", "items, tax")
    box.wait_for_maps()
    for damage in (DAMAGE["halved"], lambda data: bytes(len(data))):
        for file in box.state.rglob("*"):
            if file.is_file() and ".db" not in file.name:
                file.write_bytes(damage(file.read_bytes()))
        shop.git("checkout", ".")
        session.prompt("Add a rate to the total instead.")
        assert "shop/checkout.py:6" in break_a_caller("items", "items, rate")
        box.wait_for_maps()
    every_hook(shop)
    assert logged_errors(log) == []
    shop.git("checkout", ".")
    assert_answers(shop)
    assert listed(shop) == [FACTS[0]]


def test_salvage_brings_back_what_can_be_read(box, repo):
    assert repo.json("salvage") == {"items": 0, "lessons": 0}
    facts = [f"Fact {number}: {'padding ' * 40}".strip() for number in range(200)]
    rows = "".join(json.dumps({"category": "fact", "text": fact}) + "\n" for fact in facts)
    box.run("ix-hooks", "memory", "import", "-", cwd=repo.path, stdin=rows.encode())
    repo.cli("lessons", "add", "It fails", "Mend it")
    memory, learnt = box.state / "data/memory.db", box.state / "data/lessons.db"
    data = memory.read_bytes()
    page = data.index(b"Fact 100:") // 4096 * 4096
    data = (data[:page] + b"\xff" * 4096 + data[page + 4096 :])[:-4096]
    memory.write_bytes(data)
    learnt.write_bytes(learnt.read_bytes()[:-4096])
    left = [fact for fact in facts if fact.encode() in data]
    assert 180 < len(left) < 200
    assert repo.json("salvage") == {"items": len(left), "lessons": 1}
    assert sorted(listed(repo, "--limit", "200")) == sorted(left)
    assert (lessons(repo), MEMORY.damage(), LESSONS.damage()) == (["It fails"], "", "")
    assert repo.json("salvage") == {"items": 0, "lessons": 0}
    assert "may still hold" in repo.cli("purge", "--project", "--yes").stderr


def test_what_is_forgotten_after_a_salvage_stays_forgotten(box, repo):
    store(repo, "The zeppelin is slow")
    repo.cli("learn", Transcript(repo).prompt("Why is the zeppelin slow?").reply("It parses twice.").path)
    os.rename(MEMORY.path, f"{MEMORY.path}.damaged-1")
    assert repo.json("salvage")["items"] == 2
    assert "damaged-1 may still hold" in repo.cli("memory", "forget", "--containing", "zeppelin").stderr
    assert repo.json("salvage")["items"] == 0


def test_salvage_reads_past_a_lost_header_and_names_what_it_cannot_read(box, repo):
    for fact in FACTS:
        store(repo, fact)
    repo.cli("lessons", "add", "It fails", "Mend it")
    for database, lost in ((MEMORY, 100), (LESSONS, 4096)):
        with open(database.path, "r+b") as file:
            file.write(b"\xff" * lost)
    done = repo.cli("salvage")
    assert sorted(listed(repo)) == sorted(FACTS)
    assert f"nothing can be read in {LESSONS.set_aside_files()[0]}" in done.stderr
