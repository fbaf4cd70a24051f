import os

import pytest

from tests.support.hosts import MODULES

# Read here, since a test's home takes it out of the environment.
MODULES_FOLDER = os.environ.get("IX_TEST_HOSTS")


@pytest.fixture
def real(box):
    """A function that sets up a real host by its name."""
    modules = MODULES_FOLDER or pytest.skip("`scripts/test --hosts` runs the real hosts")
    return lambda name: MODULES[name].Real(box, modules).set_up()
