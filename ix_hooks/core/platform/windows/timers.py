"""Timers that raise a signal in the main thread, as `setitimer` does elsewhere.

A Python thread would not do: it needs the interpreter's lock, which a runaway regular expression never gives
up. So a thread of Windows calls `PyErr_SetInterruptEx` directly, which needs no lock. The signal ends no
system call, so whoever waits for long does it in slices.
"""

import ctypes
import sys

from ix_hooks.core.platform.windows import api

assert sys.platform == "win32"

_LONGEST = 0x7FFFFFFF  # milliseconds

# By signal. Like the signals' handlers, they belong to the process.
_timers: dict[int, ctypes.c_void_p] = {}


def set_timer(signal: int, seconds: float, repeats: bool = False) -> None:
    """Raise a signal after so many seconds, in place of the last one set for it. Zero only cancels that."""
    if earlier := _timers.pop(signal, None):
        api.DeleteTimerQueueTimer(None, earlier, api.INVALID_HANDLE)  # waits, if it is firing just now
    if seconds <= 0:
        return
    due = int(min(seconds * 1000 + 1, _LONGEST))
    timer = ctypes.c_void_p()
    interrupt = ctypes.cast(ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p)
    api.CreateTimerQueueTimer(
        ctypes.byref(timer), None, interrupt, int(signal), due, due if repeats else 0, 0
    )
    _timers[signal] = timer
