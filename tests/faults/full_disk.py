"""Cases on a small disk that fills up. `test_disk.py` runs them, where they may mount one."""

import errno
import itertools
import os
import subprocess

import pytest

from ix_hooks import hosts
from ix_hooks.core.config import editing
from ix_hooks.core.errors import IxError
from ix_hooks.core.privacy import journal
from ix_hooks.hosts.claude_code import permissions
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.schema import MEMORY
from tests.faults.rounds import assert_answers, assert_recovers, every_hook, logged_errors
from tests.support.hosts import NAMES
from tests.support.memory import FACTS, listed, store
from tests.support.shop import FILES
from tests.test_formats import restore

PAGE = os.sysconf("SC_PAGESIZE")


class Disk:
    def __init__(self, path):
        self.path = path
        self.ballast = path / "ballast"

    def fill(self, but_for_pages=0):
        self.clear()
        self.ballast.write_bytes(bytes((os.statvfs(self.path).f_bavail - but_for_pages) * PAGE))

    def clear(self):
        self.ballast.unlink(missing_ok=True)

    def files(self):
        return {
            path: path.is_file() and path.read_bytes()
            for path in self.path.rglob("*")
            if path != self.ballast
        }


def mounted(path):
    path.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={500 * PAGE}", "disk", path], check=True)
    return Disk(path)


@pytest.mark.parametrize("name", NAMES)
def test_a_setup_that_fails_at_any_moment_leaves_the_home_as_it_was(box, name):
    disk, host = mounted(box.home), hosts.load(name)
    (box.home / f".{name}").mkdir()
    (box.home / f".{name}/hooks.json").write_text('{"hooks": {"Stop": [{"command": "say done"}]}}')
    before = disk.files()
    for pages in itertools.count():
        disk.fill(pages)
        try:
            host.installer().write()
            break
        except OSError as error:
            assert (error.errno, str(box.home) in error.filename) == (errno.ENOSPC, True)
            assert disk.files() == before
    assert pages > 1
    assert host.is_set_up()


def test_the_users_settings_stay_whole(box):
    disk = mounted(box.home)
    (box.home / ".claude").mkdir()
    (box.home / ".claude/settings.json").write_text('{"model": "opus"}')
    (box.home / "config.toml").write_text("verify = false\n")
    (box.state / "config").mkdir(parents=True)
    (box.state / "config/config.toml").symlink_to(box.home / "config.toml")
    before = disk.files()
    disk.fill()
    with pytest.raises(OSError, match=r"No space.*settings\.json"):
        permissions.allow()
    with pytest.raises(OSError, match=r"No space.*config\.toml"):
        editing.store("briefing", True)
    assert disk.files() == before


@pytest.mark.parametrize(("database", "table"), [(MEMORY, "items"), (LESSONS, "lessons")])
def test_a_migration_that_fails_at_any_moment_is_made_later(box, database, table):
    disk = mounted(box.state)
    restore(database, 1)
    for pages in itertools.count(step=3):
        disk.fill(pages)
        try:
            rows = database.rows(f"SELECT * FROM {table}")
            break
        except IxError as error:
            assert "has space" in str(error)
            assert not list(box.state.rglob("*draft"))
    disk.clear()
    assert pages > 3
    assert rows
    assert (database.damage(), database.set_aside_files(), len(database.backups())) == ("", [], 1)


def test_turns_that_cannot_be_withheld_are_not_taken_for_withheld(box):
    disk = mounted(box.state)
    disk.fill(but_for_pages=1)
    with pytest.raises(OSError, match=r"No space.*journal"):
        journal.add_withheld(f"turn {number}" for number in range(PAGE))


def test_hooks_and_commands(box):
    disk, log = mounted(box.state), box.root / "log"
    shop = box.repo(FILES)
    shop.cli("map")
    store(shop, FACTS[0], "--paths", "shop/**")
    shop.write({"shop/new.py": "def added(): ...\n"})
    for pages in (12, 0):
        disk.fill(pages)
        every_hook(shop, env={"IX_DEBUG_LOG": str(log)})
    errors = logged_errors(log)
    assert errors
    assert [line for line in errors if "space" not in line] == []
    disk.fill()
    assert "has space" in shop.cli("remember", "lost").stderr
    assert_answers(shop)
    disk.clear()
    assert listed(shop) == [FACTS[0]]
    assert_recovers(shop)
