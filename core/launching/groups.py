"""Each system's way to end a process with all that it started, even if our own process crashes."""

import os
import signal
import subprocess
import sys
from typing import Any

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _KILL_ON_JOB_CLOSE = 0x2000
    _BASIC_ACCOUNTING, _EXTENDED_LIMITS = 1, 9
    _ALL_ACCESS = 0x1FFFFF

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class _Accounting(ctypes.Structure):
        """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION"""

        _fields_ = (
            ("times", ctypes.c_int64 * 4),
            ("page_faults", wintypes.DWORD),
            ("total", wintypes.DWORD),
            ("active", wintypes.DWORD),
            ("terminated", wintypes.DWORD),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    def _checked(result: Any) -> Any:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class Group:
        """A job object. Windows ends its processes when the last handle to it closes."""

        # Suspended, so that it can't start a child before it is in the job.
        OPTIONS: dict[str, Any] = {"creationflags": _CREATE_SUSPENDED}
        WITHOUT_TERMINAL: dict[str, Any] = {"creationflags": _CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW}

        def __init__(self, leader: int) -> None:
            self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), size))
            process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_ALL_ACCESS, False, leader)))
            try:
                _checked(_kernel.AssignProcessToJobObject(self._job, process))
                ctypes.WinDLL("ntdll").NtResumeProcess(process)
            finally:
                _kernel.CloseHandle(process)

        def has_members(self) -> bool:
            found = _Accounting()
            size = ctypes.sizeof(found)
            _kernel.QueryInformationJobObject(self._job, _BASIC_ACCOUNTING, ctypes.byref(found), size, None)
            return bool(found.active)

        def ask_to_end(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def close(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    # Waits until our end of its pipe closes, which a crash does too. It is given a number and nothing of the project's.
    _GUARD = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0" 2>/dev/null')

    class Group:
        """A process group."""

        OPTIONS: dict[str, Any] = {"start_new_session": True}
        WITHOUT_TERMINAL = OPTIONS

        def __init__(self, leader: int) -> None:
            self._id = leader
            self._guard = subprocess.Popen([*_GUARD, str(leader)], stdin=subprocess.PIPE, start_new_session=True)

        def has_members(self) -> bool:
            return self._send(0)

        def ask_to_end(self) -> None:
            self._send(signal.SIGTERM)

        def close(self) -> None:
            self._send(signal.SIGKILL)
            self._guard.kill()
            self._guard.communicate()

        def _send(self, number: int) -> bool:
            try:
                os.killpg(self._id, number)
            except (ProcessLookupError, PermissionError):
                return False
            return True
