import os
import sys
from contextlib import closing

import pytest

from ix_hooks.core.platform import processes
from ix_hooks.graph.index.workers import RECURSION_LIMIT
from tests.support import openclaw
from tests.support.sandbox import Sandbox
from tests.support.shop import FILES
from tests.support.warm import WarmPython

# A map inside the test process raises it for good, and no test may depend on whether one has run.
sys.setrecursionlimit(RECURSION_LIMIT)
# The beginnings of the variables by which the developer's own settings, or host, would reach a test.
FOREIGN = ("IX_", "XDG_", "GIT_", "CLAUDE", "CODEX_", "COPILOT_", "CURSOR_", "GEMINI_", "OPENCODE")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait: for the disk, a debounce or a deadline."""
    return processes.cores() + 1


@pytest.fixture(scope="session", autouse=True)
def warm_python():
    """Fork the entry points where that is safe. With IX_TEST_COLD=1, each is started anew."""
    if sys.platform != "linux" or os.environ.get("IX_TEST_COLD"):
        yield
        return
    with closing(WarmPython()) as Sandbox.warm:
        yield


@pytest.fixture
def box(tmp_path, monkeypatch):
    """A temporary home. Code that runs inside the test process sees it too."""
    sandbox = Sandbox(tmp_path.resolve())
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    yield sandbox
    sandbox.wait_for_maps()


@pytest.fixture
def shop(box):
    """A committed and mapped repository."""
    repo = box.repo(FILES)
    assert repo.cli("map").returncode == 0
    return repo


@pytest.fixture
def repo(box):
    """A repository with next to nothing in it."""
    return box.repo({"main.py": "x = 1"})


@pytest.fixture
def space(box):
    """An agent's workspace, mapped."""
    repo = box.repo(openclaw.FILES)
    assert repo.cli("map").returncode == 0
    return repo
