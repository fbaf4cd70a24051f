"""A request's deadline, and a limit on processor time."""

from __future__ import annotations

import sys
import time

from ix_hooks.core import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from threading import Thread
    from typing import NoReturn
else:
    import _signal as signal  # the same functions, without the enums that take a hook 0.6 ms to build

if sys.platform == "win32":
    from ix_hooks.core.platform.windows.timers import set_timer

    # Windows itself sends neither SIGTERM nor SIGABRT, so the timers may use them.
    _LATE, _STOPPED, _COMPUTED = signal.SIGTERM, signal.SIGBREAK, signal.SIGABRT
else:
    _LATE, _STOPPED, _COMPUTED = signal.SIGALRM, signal.SIGTERM, signal.SIGVTALRM

# Seconds between two chances for a signal to interrupt, where the first may be missed.
_SLICE = 0.05


class Interrupted(BaseException):
    """Time is up. It is not an Exception, so that nothing on the way mistakes it for a fault of its own."""


class Deadline:
    """Gives the request a deadline, and raises Interrupted when that passes or the process is told to end.

    It is for the main thread of a process that serves one request: afterwards both signals are ignored.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        started = time.monotonic()
        signal.signal(_LATE, lambda *_: _stop(f"gave up after {time.monotonic() - started:.0f} s"))
        signal.signal(_STOPPED, lambda *_: _stop("stopped by the host"))
        self._report_lost, sys.unraisablehook = sys.unraisablehook, self._interrupt_again
        _set_deadline(self._seconds)

    def _interrupt_again(self, lost: sys.UnraisableHookArgs) -> None:
        """Repeat an interruption that came during a finaliser, where Python would print it and go on.

        Every import ends with one, so about one deadline in a hundred would be lost.
        """
        if lost.exc_type is Interrupted:
            _set_alarm(_SLICE)
        else:
            self._report_lost(lost)

    def __exit__(self, *error: object) -> None:
        signal.signal(_LATE, signal.SIG_IGN)
        signal.signal(_STOPPED, signal.SIG_IGN)
        sys.unraisablehook = self._report_lost
        context.current().deadline = float("inf")
        end_children()


class TimeLimit(Deadline):
    """A deadline for a process that goes on afterwards, so both signals get their handlers back."""

    def __enter__(self) -> None:
        self._handlers = {number: signal.getsignal(number) for number in (_LATE, _STOPPED)}
        super().__enter__()

    def __exit__(self, *error: object) -> None:
        super().__exit__()
        _set_alarm(0)
        for number, handler in self._handlers.items():
            signal.signal(number, handler)


def end_children() -> None:
    """End the programs that the request's other threads are waiting for. No signal interrupts those."""
    for leader in list(context.current().children):
        from ix_hooks.core.platform.processes import kill_group

        kill_group(leader)


def seconds_left() -> float:
    return context.current().deadline - time.monotonic()


def join(thread: Thread, timeout: float | None) -> None:
    """Wait for a thread, so that a deadline can interrupt the wait. On Windows only its end would."""
    if sys.platform == "win32":
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while thread.is_alive() and (left := end - time.monotonic()) > 0:
            thread.join(min(left, _SLICE))
    else:
        thread.join(timeout)


def postpone(seconds: float) -> None:
    """Leave at least this long before the request's deadline."""
    if seconds_left() < seconds:
        _set_deadline(seconds)


def _set_deadline(seconds: float) -> None:
    context.current().deadline = time.monotonic() + seconds
    _set_alarm(seconds)


def _set_alarm(seconds: float) -> None:
    if sys.platform == "win32":
        set_timer(_LATE, seconds)
    else:
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _stop(cause: str) -> NoReturn:
    raise Interrupted(cause)


def limit_computing(seconds: float, give_up: Callable[[], None]) -> None:
    """Call `give_up` after this much processor time. Zero lifts the limit."""
    if sys.platform == "win32":
        end = time.process_time() + seconds

        def look(*_: object) -> None:
            """Read the processor's clock, on which Windows has no timer."""
            if seconds and time.process_time() >= end:
                set_timer(_COMPUTED, 0)
                give_up()

        signal.signal(_COMPUTED, look)
        set_timer(_COMPUTED, seconds / 20, repeats=True)
    else:
        signal.signal(_COMPUTED, lambda *_: give_up())
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
