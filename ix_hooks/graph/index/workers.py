"""Spreads extraction and linking over the machine's cores, when there is enough of either to pay."""

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from ix_hooks.core.platform import processes

T = TypeVar("T")
R = TypeVar("R")

BATCH = 16
# The walkers recurse once or twice per level of nesting.
RECURSION_LIMIT = 4000
# How many new objects the collector waits for. Facts are millions of small tuples that stay alive for long,
# and a job that leaves no cycles behind, as linking does, gains nothing from a scan of them.
SELDOM, HARDLY_EVER = 100_000, 5_000_000

_job: Callable[[Any], Any]


def count_for(items: int, least_each: int, cores_each: int = 1) -> int:
    return max(1, min(processes.cores() // cores_each, items // least_each))


def run(job: Callable[[T], R], items: Iterable[T], workers: int, collects: int = SELDOM) -> Iterator[R]:
    """Yield what `map(job, items)` would, in order. Each worker has its own copy of `job`."""
    _tune_interpreter(collects)
    if workers == 1:
        yield from map(job, items)
        return
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    context = multiprocessing.get_context(processes.start_method())
    remaining = iter(items)
    with ProcessPoolExecutor(workers, context, _start_worker, (job, collects)) as pool:
        # A short queue keeps memory flat when the workers are faster than the database.
        queue: deque[Future[list[R]]] = deque()
        while (batch := list(islice(remaining, BATCH))) or queue:
            if batch:
                queue.append(pool.submit(_run_batch, batch))
            if not batch or len(queue) > 8 * workers:
                yield from queue.popleft().result()


@contextmanager
def beside(job: Callable[[], R], is_long: bool) -> Iterator[Callable[[], R]]:
    """Start a long job on another core, if a process can be forked. Give a function that gets its result.

    The job may go on reading a snapshot that is open here: it takes no lock, and never ends the transaction.
    """
    if not is_long or processes.cores() < 2 or processes.start_method() != "fork":
        yield job
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(
        1, multiprocessing.get_context("fork"), _start_worker, (lambda _: job(),)
    ) as pool:
        results = pool.submit(_run_batch, [None])
        yield lambda: results.result()[0]


def _tune_interpreter(collects: int) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    gc.set_threshold(collects, 50, 100)


def _start_worker(job: Callable[[Any], Any], collects: int = SELDOM) -> None:
    import multiprocessing
    import threading

    global _job
    _job = job
    _tune_interpreter(collects)
    processes.ignore_ctrl_c()
    gc.freeze()  # or the collector would copy every page that the fork shares

    def die_with_parent() -> None:
        """Exit with the map, because a worker that outlived a killed one would hold its lock for ever."""
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()


def _run_batch(batch: list[Any]) -> list[Any]:
    return [_job(item) for item in batch]
