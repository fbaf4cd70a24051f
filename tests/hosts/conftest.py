import pytest

from tests.support.host import find_claude


@pytest.fixture
def claude():
    return find_claude() or pytest.skip(
        "the pinned Claude Code is not installed; .ci/run installs it in .host"
    )
