import pytest

from tests.support.openclaw import FILES


@pytest.fixture
def space(box):
    """An agent's workspace, mapped."""
    repo = box.repo(FILES)
    assert repo.cli("map").returncode == 0
    return repo
