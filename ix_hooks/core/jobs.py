"""Work that no hook waits for: maps, scans, embedding and learning. Each runs detached, one at a time.

A request is appended to a file. The process that holds the job's lock serves requests until none is left, and
looks once more after letting go. So one that arrives just as it ends is served by it or by a successor.
"""

from __future__ import annotations

import os
import sys
import time

from ix_hooks.core import context, settings
from ix_hooks.core.platform import dirs, locks, processes
from ix_hooks.core.platform.locks import Lock, try_lock


class Job:
    """`work` is `module:function`. The function is given `subject`, and the items that were requested.

    The job's files are in `directory`, and begin with `name`. Two runs are at least `debounce` seconds apart.
    """

    def __init__(self, directory: str, name: str, work: str, subject: str, debounce: float = 0) -> None:
        self._arguments = [directory, name, work, subject, str(debounce)]
        self._name = name
        self._work = work
        self._subject = subject
        self._debounce = debounce
        stem = os.path.join(directory, name)
        self.lock_path = f"{stem}.lock"
        self._requests = f"{stem}.requests"
        self._outcome = f"{stem}.outcome"  # why the last run failed, or nothing
        self._began = f"{stem}.began"  # when the last run that succeeded began

    def request(self, *items: str) -> bool:
        """Have the work done. Returns False if a process is at it already, which then runs once more."""
        with self._lock_requests():
            dirs.append(self._requests, os.fsencode("".join(f"{item}\0" for item in items)))
        return self.resume()

    def resume(self) -> bool:
        """Start a process for the waiting requests, unless one is at work."""
        lock = self._lock_if_requested()
        if lock is None:
            return False
        # The lock is handed over, so that two hooks in the same instant start one process.
        with lock:
            environment = os.environ | context.current().overrides
            processes.detach("ix_hooks.core.jobs", self._arguments, environment, lock.descriptor)
        return True

    def requested(self) -> list[str]:
        """Return the items that no run has taken up yet."""
        items = (dirs.read_text(self._requests) or "").split("\0")[:-1]
        return list(dict.fromkeys(items))

    def is_requested(self) -> bool:
        return os.path.exists(self._requests)

    def last_began(self) -> float:
        """Return when the last run that succeeded began, or 0."""
        try:
            return float(dirs.read_text(self._began) or 0)
        except ValueError:
            return 0

    def cancel(self) -> None:
        """Drop the waiting requests, which also ends the wait of a debounced run."""
        dirs.remove(self._requests)

    def wait(self, seconds: float) -> None:
        """Wait until no process is at work, but no longer than `seconds`."""
        if lock := try_lock(self.lock_path, seconds):
            lock.release()
            self.resume()  # a request of that instant took this process for one at work

    def failure(self, within: float = float("inf")) -> str:
        """Say why the last run failed, if it did, and ended within so many seconds."""
        if abs(self._idle_seconds()) < within:
            return dirs.read_text(self._outcome) or ""
        return ""

    def clear_failure(self) -> None:
        dirs.remove(self._outcome)

    def _lock_requests(self) -> Lock:
        """Keep a run from taking the file away between a request's opening it and writing to it."""
        return locks.lock(f"{self._requests}.lock", 1, f"the requests of {self._name} are locked")

    def _lock_if_requested(self) -> Lock | None:
        if not os.path.exists(self._requests):
            return None
        return try_lock(self.lock_path)

    def _idle_seconds(self) -> float:
        try:
            return time.time() - os.stat(self._outcome).st_mtime
        except OSError:
            return float("inf")

    def _serve(self, lock: Lock | None) -> None:
        while lock:
            with lock:
                while self._await_debounce():
                    self._run_once()
            lock = self._lock_if_requested()

    def _await_debounce(self) -> bool:
        """Wait out the debounce, and return whether a request still stands."""
        # A clock that jumped back must not lengthen the wait.
        end = time.monotonic() + self._debounce - max(self._idle_seconds(), 0)
        while os.path.exists(self._requests):
            left = end - time.monotonic()
            if left <= 0:
                return True
            time.sleep(min(left, 1))
        return False

    def _run_once(self) -> None:
        from importlib import import_module

        from ix_hooks.core.log import Log
        from ix_hooks.core.redact import redact

        with self._lock_requests():
            items = self.requested()
            if not dirs.remove(self._requests):
                return  # cancelled just now
        module, _, function = self._work.partition(":")
        began, failure = time.time(), ""
        with context.Context() as run:
            try:
                getattr(import_module(module), function)(self._subject, items)
            except Exception as error:
                failure = redact(str(error) or repr(error))
                context.notify(f"{self._name} failed for {self._subject}: {failure}")
            log = Log("ix-background", settings.DEBUG_LOG.value(), explain=False)
            for notice in run.notices:
                log.note("ERROR", notice)
        if not failure:
            dirs.write_whole(self._began, b"%f" % began)
        dirs.write_whole(self._outcome, failure.encode(errors="replace"))


if __name__ == "__main__":
    directory, name, work, subject, debounce, inherited = sys.argv[1:]
    processes.lower_priority()
    Job(directory, name, work, subject, float(debounce))._serve(Lock(processes.adopt(inherited)))
