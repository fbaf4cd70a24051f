"""Work on another thread: to overlap two waits, or to give up on one that has no time limit of its own."""

# Loaded before any thread starts. If one thread imports it while another imports one of its submodules,
# CPython makes a second copy of its bootstrap that is never set up, and `import_module` fails from then on.
import importlib  # noqa: F401
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Generic, TypeVar

from ix_hooks.core.platform import deadlines

Result = TypeVar("Result")


class Future(Generic[Result]):
    """Starts the work at once. Unlike an executor's, work that nobody waits for does not delay the exit."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._results: list[Result] = []
        self._errors: list[Exception] = []
        self._thread = threading.Thread(target=copy_context().run, args=(self._attempt, work), daemon=True)
        self._thread.start()

    def _attempt(self, work: Callable[[], Result]) -> None:
        try:
            self._results.append(work())
        except Exception as error:
            self._errors.append(error)

    def result(self, timeout: float | None = None) -> Result:
        """Return what the work returned, or raise what it raised. Raises TimeoutError if it is late."""
        deadlines.join(self._thread, timeout)
        if self._errors:
            raise self._errors[0]
        if not self._results:
            raise TimeoutError
        return self._results[0]
