"""No fault may leave a process behind."""

import time

import pytest

from tests.faults.rounds import our_processes


@pytest.fixture(autouse=True)
def no_process_is_left(box):
    yield
    box.wait_for_maps()
    end = time.monotonic() + 20
    while our_processes(box) and time.monotonic() < end:
        time.sleep(0.05)
    assert our_processes(box) == []
