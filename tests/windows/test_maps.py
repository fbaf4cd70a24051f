"""Maps and queries, through the installed programs."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from ix_hooks.core.platform import locks
from ix_hooks.core.project import Project
from tests.support.shop import FILES

MANY = {f"more/m{n}.py": "from shop.cart import unused_helper\nunused_helper()\n" for n in range(80)}


def graph_of(folder):
    return Path(Project(str(folder.path)).graph_path)


def test_queries(machine):
    shop = machine.folder(FILES)
    assert shop.callers("add_item") == ["shop/checkout.py:5"]
    for query, expected in (
        ("locate Basket", "shop/cart.py"),
        ("impact cart_total", "shop/checkout.py"),
        ("tests cart_total", "tests/test_cart.py"),
        ("text price", "shop/cart.py"),
        ("explore cart_total", "def cart_total(items):"),
        ("doctor", "SQLite"),
    ):
        done = shop.cli(*query.split())
        assert expected in done.stdout, done.stderr
        assert "\r" not in done.stdout


def test_workers_import_nothing_of_the_project(machine):
    traps = dict.fromkeys(("json.py", "pickle.py", "signal.py"), "open('imported', 'w')")
    shop = machine.folder(FILES | traps | MANY)
    assert len(shop.callers("unused_helper", "--limit", 100)) == len(MANY)
    assert not (shop.path / "imported").exists()


def test_deeply_nested_code_is_mapped(machine):
    deep = {
        "sum.py": "x = " + "f() + " * 3000 + "1",
        "chain.js": "a" + ".b()" * 900,
        "list.py": "[" * 900 + "]" * 900,
    }
    assert machine.folder(FILES | deep).callers("add_item") == ["shop/checkout.py:5"]


def test_names_and_paths_outside_ascii(machine):
    files = {"größe/数.py": "def 合計(): ...\n", "main.py": "from größe.数 import 合計\n合計()  # €✓\n"}
    shop = machine.folder(files, name="läden 店")
    assert shop.callers("合計") == ["main.py:2"]
    assert "größe/数.py" in shop.cli("locate", "合計").stdout
    assert "€✓" in shop.cli("read", "main.py").stdout
    assert "足りない" in shop.cli("locate", "足りない").stderr


def test_a_background_map_holds_neither_the_hooks_pipes_nor_the_project(machine):
    shop = machine.folder(FILES)
    shop.write({"late.py": "def arrives_late(): ...\n"})
    project = Project(str(shop.path))
    # The job waits for this lock, so the hook returns while its job is still there.
    with locks.lock(project.write_lock, 30, "a map is running"):
        shop.hook("ix-map", shop.payload("Stop"))
        assert not locks.try_lock(f"{project.cache}/background.lock")
        shop.path.rename(shop.path.with_name("moved")).rename(shop.path)
    machine.wait_for_maps()
    with closing(sqlite3.connect(project.graph_path)) as database:
        assert database.execute("SELECT 1 FROM symbols WHERE name = 'arrives_late'").fetchone()


def test_maps_at_once_and_a_killed_one_leave_a_whole_graph(machine):
    shop = machine.folder(FILES | MANY)
    before = shop.cli("export").stdout
    assert "unused_helper" in before

    def start():
        command = [machine.program("ix-hooks"), "map", "--full"]
        return subprocess.Popen(command, cwd=shop.path, env=machine.env, stdout=subprocess.DEVNULL)

    killed = start()
    while killed.poll() is None and (lock := locks.try_lock(Project(str(shop.path)).write_lock)):
        lock.release()
        time.sleep(0.02)
    killed.kill()
    killed.wait()
    assert [each.wait(300) for each in (start(), start())] == [0, 0]
    assert shop.cli("export").stdout == before


def test_a_graph_is_rebuilt_under_a_reader(machine):
    shop = machine.folder(FILES)
    with closing(sqlite3.connect(graph_of(shop))) as reader:
        reader.execute("BEGIN")
        count = reader.execute("SELECT count(*) FROM symbols").fetchone()
        shop.write({"late.py": "def arrives_late(): ...\n"})
        assert shop.json("map", "--full")["read"]
        assert reader.execute("SELECT count(*) FROM symbols").fetchone() == count
    assert "late.py" in shop.cli("locate", "arrives_late").stdout


@pytest.mark.parametrize("first_reader", ["hook", "command"])
def test_a_reader_that_meets_damage_discards_the_graph_that_it_has_open(machine, first_reader):
    shop = machine.folder(FILES)
    query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'symbols_name'"
    with closing(sqlite3.connect(graph_of(shop))) as database:
        page, size = database.execute(query).fetchone()
    with graph_of(shop).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    search = ("ix-intercept", shop.payload("PreToolUse.Grep"), "--force")
    if first_reader == "hook":
        assert not shop.context(*search)
        machine.wait_for_maps()
    else:
        shop.cli("callers", "cart_total")
        assert not graph_of(shop).exists()  # a plain folder is mapped only on request
        shop.cli("map")
    assert "shop/cart.py:1" in shop.context(*search)


def test_a_graph_that_stays_open_is_named_by_purge(windows, machine):
    shop = machine.folder(FILES)
    with closing(sqlite3.connect(graph_of(shop))) as reader:
        reader.execute("SELECT 1 FROM symbols").fetchall()
        done = shop.cli("purge", "--all", "--yes")
    assert done.returncode == 1
    assert "graph.db" in done.stderr
    assert "has closed it" in done.stderr
    assert shop.cli("purge", "--all", "--yes").returncode == 0
    assert not graph_of(shop).parent.exists()


def test_a_tool_answers_over_mcp(machine):
    pytest.importorskip("mcp", exc_type=ImportError)  # pydantic does not load under Wine 8
    shop = machine.folder({"größe.py": "def größe(): ...\n"})
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    call = {"name": "ix-locate", "arguments": {"pattern": "größe"}}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [machine.program("ix-hooks"), "mcp"], cwd=shop.path, env=machine.env, stdin=pipe, stdout=pipe
    ) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n")
            server.stdin.flush()

        send(id=1, method="initialize", params=hello)
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        answer = json.loads(server.stdout.readline())
    assert "größe.py" in answer["result"]["content"][0]["text"]


def test_verify_finds_a_broken_caller_in_a_repository(git, machine):
    shop = machine.repo(FILES, name="läden")
    shop.write({"shop/cart.py": FILES["shop/cart.py"].replace("(self, item)", "(self, item, count)")})
    assert "shop/checkout.py" in json.dumps(shop.json("verify", status=1)["results"])
