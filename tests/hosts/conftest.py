import pytest

from tests.support.host import Host, find_claude
from tests.support.sandbox import BIN


@pytest.fixture
def claude():
    return find_claude() or pytest.skip(
        "the pinned Claude Code is not installed; .ci/run installs it in .host"
    )


@pytest.fixture
def host(claude, box):
    """With ix-hooks on its PATH."""
    return Host(claude, box, [BIN])
