"""Detached jobs, with real processes. Their work is in this file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ix_hooks.core.context import Context
from ix_hooks.core.jobs import Job
from ix_hooks.core.platform.locks import lock
from tests.support.host import CHECKOUT


def job(directory, work):
    return Job(str(directory), work, f"tests.core.test_jobs:{work}", str(directory))


def note(directory, items):
    with Path(directory, "noted").open("a") as file:
        print(*items, os.environ.get("IX_LESSONS", ""), file=file)


def note_priority(directory, items):
    child = subprocess.check_output([sys.executable, "-c", "import os; print(os.nice(0))"], text=True)
    Path(directory, "noted").write_text(child)


def stall(directory, items):
    lock(f"{directory}/gate", 60, "the test holds it").release()


def start_another(directory, items):
    job(directory, "stall").request()


def finish(job):
    lock(job.lock_path, 20, "the job's lock is still held").release()


@pytest.fixture
def folder(box, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    return box.root


def test_a_hosts_settings_reach_the_job(folder):
    with Context({"IX_LESSONS": "off"}):
        job(folder, "note").request("a", "b", "a")
    finish(job(folder, "note"))
    assert (folder / "noted").read_text() == "a b off\n"


def test_what_a_job_starts_runs_at_low_priority(folder):
    job(folder, "note_priority").request()
    finish(job(folder, "note_priority"))
    assert int((folder / "noted").read_text()) == min(os.nice(0) + 5, 19)


def test_a_job_does_not_leave_its_lock_to_one_that_it_starts(folder):
    with lock(f"{folder}/gate", 0, "nobody holds it"):
        job(folder, "start_another").request()
        finish(job(folder, "start_another"))
        assert not job(folder, "stall").request()  # which is still at work
    finish(job(folder, "stall"))


def test_a_request_that_met_a_waiters_lock_is_served(folder):
    noting = job(folder, "note")
    with lock(noting.lock_path, 0, "nobody holds it"):
        assert not noting.request("a")
    noting.wait(0)
    finish(noting)
    assert (folder / "noted").read_text().split() == ["a"]
