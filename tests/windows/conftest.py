"""Tests that Windows runs by itself, and `scripts/test --wine` too. They need no shell, and few git."""

import os
import shutil
import sys

import pytest

from tests.conftest import FOREIGN
from tests.support.sandbox import BIN, Repo, Sandbox

# Windows starts few programs without these. The last lets Wine keep its compiled modules.
INHERITED = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "PYTHONPYCACHEPREFIX")


class Machine(Sandbox):
    def __init__(self, root):
        super().__init__(root)
        self.env |= {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.env |= {"USERPROFILE": str(self.home), "LOCALAPPDATA": str(self.home / "AppData" / "Local")}

    def program(self, name):
        return shutil.which(name, path=BIN)

    def folder(self, files, name="shop"):
        """A mapped folder that is no repository."""
        folder = Folder(self, self.repo(files, name, git=False).path)
        done = folder.cli("map")
        assert done.returncode == 0, done.stderr
        return folder


class Folder(Repo):
    def hook(self, name, payload, *args, env=None):
        return super().hook(name, {"cwd": str(self.path), "session_id": "session"} | payload, *args, env=env)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A temporary home. Code that runs inside the test process sees it too."""
    machine = Machine(tmp_path.resolve())
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        monkeypatch.delenv(name)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    yield machine
    machine.wait_for_maps()


@pytest.fixture
def box(machine):
    """The same, for the fixtures that all tests share."""
    return machine


@pytest.fixture
def windows():
    if sys.platform != "win32":
        pytest.skip("needs Windows")


@pytest.fixture
def git():
    if not shutil.which("git"):
        pytest.skip("needs git")
