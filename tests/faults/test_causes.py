"""An error gives its true cause, and a remedy that fits."""

import ast
import errno
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ix_hooks.api import doctor
from ix_hooks.core import causes
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs, machine
from ix_hooks.core.project import Project
from ix_hooks.core.sqlite import database
from ix_hooks.events.event import Event
from ix_hooks.graph.index import store
from ix_hooks.memory import memories
from ix_hooks.memory.schema import MEMORY
from ix_hooks.servers.tools.calling import call
from tests.support.host import CHECKOUT
from tests.test_portability import run_on

# What SQLite has gained since 3.34, and what a build of 3.34 often lacks.
NEWER_SQL = re.compile(
    r"ON CONFLICT\s+DO\s+UPDATE|ON CONFLICT.*ON CONFLICT|\b(RETURNING|MATERIALIZED|STRICT|DROP COLUMN)\b|->"
    r"|\b(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM|contentless_|secure-delete|table_list|\b\d+_\d+\b"
    r"|\b(?i:unixepoch|timediff|format|concat|concat_ws|string_agg|octet_length|unhex|unistr|if|jsonb\w*"
    r"|json_pretty|json_error_position|ln|log\d*|exp|pow|power|sqrt|floor|ceil|ceiling|mod|sign|trunc)\(",
    re.DOTALL,
)
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|PRAGMA|WHERE|JOIN|ORDER BY|RETURNING)\b")


def failure(*statements):
    with pytest.raises(IxError) as caught, MEMORY.writing() as connection:
        for statement in statements:
            connection.execute(statement)
    return str(caught.value)


def findings(name):
    return [finding for check, finding in doctor.checkup(None) if check == name]


def test_no_statement_needs_more_than_the_minimum_sqlite():
    statements = []
    for file in (CHECKOUT / "ix_hooks").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value):
                statements.append(node.value)
    assert len(statements) > 100
    assert list(filter(NEWER_SQL.search, statements)) == []


def test_a_faulty_statement_is_our_bug(box):
    message = failure("SELEC 1")
    assert re.search("syntax error.*bug in ix-hooks", message)
    assert "writable" not in message


def test_a_full_database(box):
    grow = "INSERT INTO counts VALUES (hex(zeroblob(900000)), 1)"
    assert re.search("is full.*has space", failure("PRAGMA max_page_count = 1", grow))


def test_a_locked_database(box, monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT", 0.5)
    with MEMORY.writing():
        assert re.search("is locked. Try again when", failure())


def test_a_file_that_cannot_be_opened(box, repo):
    repo.cli("remember", "A fact")
    (box.state / "data/memory.db-wal").mkdir()
    assert "memory.db-wal is a directory. Move it away" in repo.cli("remember", "Another").stderr


def test_a_graph_that_cannot_be_opened_is_not_called_damaged(box, shop):
    path = Project(str(shop.path)).graph_path
    store.discard(path)
    dirs.make_private(path)
    for command in ("map", "doctor"):
        done = shop.cli(command, env={"PATH": "/usr/bin:/bin"})
        assert "graph.db is a directory" in done.stdout + done.stderr


def test_an_old_sqlite_is_named(box, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.22.0")
    truth = "this Python has SQLite 3.22.0, and ix-hooks needs 3.34 or later"
    assert truth in failure("SYNTAX OF LATER YEARS")
    assert ("fail", truth) in [finding[:2] for finding in findings("install")]


def test_a_missing_extension_is_named_and_is_no_damage(box, monkeypatch):
    monkeypatch.setitem(causes._EXTENSIONS, "JSON1", "SELECT * FROM json_absent('1')")
    assert "SQLite lacks JSON1. Reinstall" in failure("SELECT * FROM json_absent('1')")
    with closing(sqlite3.connect(":memory:")) as connection, pytest.raises(sqlite3.Error) as caught:
        connection.execute("SELECT * FROM json_absent('1')")
    assert not store.is_corruption(caught.value)


@pytest.mark.parametrize(
    ("broken", "command", "remedy"),
    [
        ("memory.memories as m; m.prepare = None", "remember x", "a bug in ix-hooks"),
        ("graph.index.update as m; m.scan = None", "map", "map --full"),
    ],
)
def test_only_a_fault_in_the_graph_advises_a_map(repo, broken, command, remedy):
    done = run_on(f"import ix_hooks.{broken}", repo, "ix-hooks", *command.split())
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert re.findall("a bug in ix-hooks|map --full", done.stderr) == [remedy]
    done = run_on(f"import ix_hooks.{broken}", repo, "ix-hooks", *command.split(), env={"IX_DEBUG": "1"})
    assert "Traceback" in done.stderr


def test_a_tool_answers_with_the_cause(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(memories, "prepare", None)
    text, is_error = call("memory_store", {"text": "A fact"}, Event())
    assert is_error
    assert re.search("unexpected TypeError.*a bug in ix-hooks", text)


def test_a_hook_logs_the_cause(box, repo):
    repo.cli("remember", "The zeppelin parses twice")
    with closing(sqlite3.connect(MEMORY.path)) as connection:
        connection.execute("ALTER TABLE scopes RENAME COLUMN items TO others")
    payload = json.dumps(repo.payload("UserPromptSubmit", prompt="Why does the zeppelin parse twice?"))
    done = box.run("ix-recall", "--explain", "--force", cwd=repo.path, stdin=payload.encode())
    assert re.search("no such column.*a bug in ix-hooks", done.stderr)


LINUX_MOUNTS = """/dev/sda1 / ext4 rw 0 0
systemd-1 /srv/my\\040home autofs rw 0 0
files:/home /srv/my\\040home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /srv/my\\040home/scratch xfs rw 0 0
"""
MACOS_MOUNTS = b"""/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
//dev@files/home on /srv/my home (smbfs, nodev, nosuid, mounted by dev)
/dev/disk4s1 on /srv/my home/scratch (apfs, local)
"""


@pytest.mark.parametrize(("platform", "remote"), [("linux", "nfs4"), ("darwin", "smbfs")])
def test_the_innermost_mount_decides(monkeypatch, platform, remote):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(dirs, "read_text", lambda _: LINUX_MOUNTS)
    monkeypatch.setattr(
        subprocess, "run", lambda argv, **_: subprocess.CompletedProcess(argv, 0, MACOS_MOUNTS)
    )
    paths = ("/srv/my home", "/srv/my home/a/b", "/srv/my home/scratch/a", "/srv/my homework")
    assert list(map(machine.network_file_system, paths)) == [remote, remote, "", ""]


def test_doctor_warns_of_a_network_file_system(box, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setattr(machine, "_mounts", lambda: [("/", "ext4"), (str(box.state), "nfs")])
    warnings = [finding.detail for finding in findings("directories") if finding.status == "warn"]
    assert [detail.partition(" is on a network file system (nfs)")[0] for detail in warnings] == [
        f"{box.state}/data",
        f"{box.state}/cache",
    ]


def test_codexs_sandbox_is_known_by_its_refusals_where_it_sets_no_variable(box, monkeypatch):
    refusal = OSError(errno.EROFS, "Read-only file system")
    monkeypatch.setenv("CODEX_THREAD_ID", "thread")
    assert causes.sandbox() == ""
    monkeypatch.setattr(causes, "write_failure", lambda directory: refusal)
    _, remedy = causes.diagnose(refusal, dirs.location("data"))
    assert remedy.startswith("Codex's sandbox blocks")
    assert "runs in Codex's sandbox" in str(findings("directories"))
