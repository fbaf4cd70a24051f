"""Migrates a large `Database` in the background, for a request that has a deadline.

A migration that is interrupted is rolled back, so a hook would begin it again at every prompt, for ever.
So a hook migrates only a small file itself, and recalls nothing until the job ends. For 100,000 exchanges, a
fifth of them not in English, that takes about 40 s of processor time.
"""

import os
from importlib import import_module

from ix_hooks.core.errors import IxError, Silence
from ix_hooks.core.jobs import Job
from ix_hooks.core.platform.deadlines import seconds_left
from ix_hooks.core.platform.locks import try_lock

# A request with less time than this has a person waiting, and goes on without the file.
_PATIENT_SECONDS = 15
_RETRY_SECONDS = 600


def request(path: str, schema: str) -> None:
    """Have a file migrated, and wait if there is time. `schema` is the module that declares it."""
    job = _job(path)
    if failure := job.failure(within=_RETRY_SECONDS):
        raise IxError(f"{path} could not be brought to the new format: {failure}")
    job.request(schema)
    wait_if_under_way(path)


def wait_if_under_way(path: str) -> None:
    """Return once no job is migrating the file. Raises Silence if the request cannot wait for that."""
    job = _job(path)
    if not os.path.exists(job.lock_path):
        return
    wait = max(0, seconds_left() - _PATIENT_SECONDS)
    if not (lock := try_lock(job.lock_path, wait, shared=True)):
        raise Silence(f"{path} is being brought to a new format", "Try again in a minute")
    lock.release()


def migrate(path: str, schemas: list[str]) -> None:
    """Open the file, which a process with no deadline does by migrating it."""
    for declared in vars(import_module(schemas[0])).values():
        if getattr(declared, "path", None) == path:
            declared.rows("SELECT 1")


def _job(path: str) -> Job:
    directory, name = os.path.split(path)
    return Job(directory, f"{name}.migration", f"{__name__}:migrate", path)
