"""The functions of Windows that Python does not wrap. Each raises OSError when it fails."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_int as BOOL
from ctypes import c_ulong as DWORD
from ctypes import c_void_p as HANDLE
from ctypes import c_void_p as POINTER
from ctypes import c_wchar_p as TEXT

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
INVALID_HANDLE = HANDLE(-1).value
_DRIVE_REMOTE = 4
_EXCLUSIVE = 2
_PROFILE = 40
_IO_PRIORITY, _IO_LOW = 33, 1
_LONGEST_NAME, _MAX_PATH = 257, 260


def _declare(name: str, result: type, *arguments: type, failure: int | None = 0) -> Callable[..., int]:
    function = _kernel32[name]
    function.restype, function.argtypes = result, arguments

    def call(*values: object) -> int:
        answer: int = function(*values) or 0  # a null handle arrives as None
        if answer == failure:
            raise ctypes.WinError(ctypes.get_last_error())
        return answer

    return call


CreateFile = _declare(
    "CreateFileW", HANDLE, TEXT, DWORD, DWORD, POINTER, DWORD, DWORD, HANDLE, failure=INVALID_HANDLE
)
CloseHandle = _declare("CloseHandle", BOOL, HANDLE)
LockFileEx = _declare("LockFileEx", BOOL, HANDLE, DWORD, DWORD, DWORD, DWORD, POINTER)
GetDriveType = _declare("GetDriveTypeW", DWORD, TEXT, failure=None)

CreateTimerQueueTimer = _declare(
    "CreateTimerQueueTimer", BOOL, POINTER, HANDLE, POINTER, POINTER, DWORD, DWORD, DWORD
)
DeleteTimerQueueTimer = _declare("DeleteTimerQueueTimer", BOOL, HANDLE, HANDLE, HANDLE)

CreateJobObject = _declare("CreateJobObjectW", HANDLE, POINTER, TEXT)
SetInformationJobObject = _declare("SetInformationJobObject", BOOL, HANDLE, DWORD, POINTER, DWORD)
AssignProcessToJobObject = _declare("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
TerminateJobObject = _declare("TerminateJobObject", BOOL, HANDLE, DWORD)
SetPriorityClass = _declare("SetPriorityClass", BOOL, HANDLE, DWORD)


def lower_io_priority(process: int) -> None:
    """Ask for it, with no word of failure. The background mode would also hold a process to 32 MB."""
    level = DWORD(_IO_LOW)
    change = ctypes.WinDLL("ntdll").NtSetInformationProcess
    change(HANDLE(process), _IO_PRIORITY, ctypes.byref(level), ctypes.sizeof(level))


class _Overlapped(ctypes.Structure):
    _fields_ = (("status", POINTER * 2), ("offset", ctypes.c_uint64), ("event", HANDLE))


def lock_byte(file: int, offset: int) -> None:
    """Wait for a byte of a file, and hold it until the file is closed."""
    LockFileEx(file, _EXCLUSIVE, 0, 1, 0, ctypes.byref(_Overlapped(offset=offset)))


def resume_process(process: int) -> None:
    """Let a suspended process run. `subprocess` closes the thread's handle, which `ResumeThread` needs."""
    ctypes.WinDLL("ntdll").NtResumeProcess(HANDLE(process))


def is_console(handle: int) -> bool:
    return bool(_kernel32.GetConsoleMode(HANDLE(handle), ctypes.byref(DWORD())))


def is_remote(drive: str) -> bool:
    """Say whether a drive, such as `Z:` or a share's name, is on the network."""
    return GetDriveType(drive + "\\") == _DRIVE_REMOTE


def account() -> tuple[str, str] | None:
    """Return the user's name and profile folder."""
    name, home = ctypes.create_unicode_buffer(_LONGEST_NAME), ctypes.create_unicode_buffer(_MAX_PATH)
    if not ctypes.WinDLL("advapi32").GetUserNameW(name, ctypes.byref(DWORD(len(name)))):
        return None
    if ctypes.WinDLL("shell32").SHGetFolderPathW(None, _PROFILE, None, 0, home):
        return None  # a service may have no profile
    return name.value, home.value
