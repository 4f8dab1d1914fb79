"""A program that runs in the background. Its `Group` ends it with all that it started, even if we crash."""

import os
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from pathlib import Path
from typing import IO, Any

from ..console import LONGEST_LINE, MOST_LINES
from ..errors import LevelError
from .programs import command_line, environment_for

_GRACE_SECONDS = 2
_LAST_WORDS_SECONDS = 0.5
_MOST_BYTES_READ, _MOST_BYTES_STORED = 2**20, 2**24
# On Windows an inherited handle doesn't append by itself, hence the seek.
_RELAY = """
import os
while chunk := os.read(0, 65536):
    os.lseek(1, 0, os.SEEK_END)
    os.write(1, chunk)
"""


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


class ProcessTree:
    """Unless its output is `captured`, it prints to our own terminal."""

    def __init__(self, arguments: list[str], folder: Path, captured: bool) -> None:
        try:
            self._process = subprocess.Popen(
                command_line(arguments, sys.platform),
                cwd=folder,
                env=environment_for(sys.platform),
                bufsize=0,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if captured else None,
                stderr=subprocess.STDOUT if captured else None,
                **(Group.WITHOUT_TERMINAL if captured else Group.OPTIONS),
            )
        except (OSError, ValueError) as error:
            raise LevelError(f"{arguments[0]} could not be started: {getattr(error, 'strerror', error)}") from None
        try:
            self._group: Group | None = Group(self._process.pid)
            self._output = _Output(self._process.stdout) if self._process.stdout else None
        except OSError as error:
            with self._process:
                self._process.kill()
            raise LevelError(f"{arguments[0]} was not started, as it could not be watched: {error.strerror}") from None
        self._kill_at: float | None = None
        self._exited_at: float | None = None

    def exit_status(self) -> int | None:
        """Return the first process's status, once its last lines are in. A child may hold the pipe open for good."""
        status = self._process.poll()
        if status is None or self._output is None or self._output.is_closed:
            return status
        self._exited_at = self._exited_at or time.monotonic()
        return status if time.monotonic() > self._exited_at + _LAST_WORDS_SECONDS else None

    def is_alive(self) -> bool:
        """Tell whether any process is left. Those that have outstayed a `stop` are killed."""
        is_leader_alive = self._process.poll() is None
        is_overdue = self._kill_at is not None and time.monotonic() > self._kill_at
        if self._group and (is_overdue or not (is_leader_alive or self._group.has_members())):
            self.kill()
        return self._group is not None

    def stop(self) -> None:
        if self._group and self._kill_at is None:
            self._kill_at = time.monotonic() + _GRACE_SECONDS
            self._group.ask_to_end()

    def kill(self) -> None:
        if self._group:
            self._group.close()
            self._group = None
            self._process.kill()
            self._process.wait()

    def new_lines(self) -> list[str]:
        return self._output.take_lines() if self._output else []


class _Output:
    """A second process moves the pipe's bytes to a file, so that the program never waits for a busy Blender.

    The program can't be given the file itself, which a script's `> /dev/stderr` would empty.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        folder = tempfile.TemporaryDirectory(prefix="levelsmith-", ignore_cleanup_errors=True)
        path = Path(folder.name, "output")
        with pipe, path.open("ab") as file:
            self._relay = subprocess.Popen(
                [sys.executable or "python", "-I", "-S", "-c", _RELAY],
                stdin=pipe,
                stdout=file,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        self._file = path.open("r+b", buffering=0)
        self._waiting = bytearray()
        weakref.finalize(self, _close, self._relay, self._file, folder)

    @property
    def is_closed(self) -> bool:
        return self._relay.poll() is not None

    def take_lines(self) -> list[str]:
        is_closed = self.is_closed
        self._read_newest()
        end = max(self._waiting.rfind(b"\n"), self._waiting.rfind(b"\r")) + 1
        if is_closed or len(self._waiting) - end > 4 * LONGEST_LINE:
            end = len(self._waiting)
        whole = self._waiting[:end]
        del self._waiting[:end]
        return whole.decode(errors="replace").splitlines()[-MOST_LINES:]

    def _read_newest(self) -> None:
        size = os.fstat(self._file.fileno()).st_size
        if size - self._file.tell() > _MOST_BYTES_READ:
            self._waiting.clear()
            self._file.seek(size - _MOST_BYTES_READ)
        self._waiting += self._file.read(_MOST_BYTES_READ)
        if size > _MOST_BYTES_STORED:  # What arrives at this very moment is lost, but a flood can't fill the disk.
            self._file.truncate(0)
            self._file.seek(0)


def _close(relay: subprocess.Popen[bytes], file: IO[bytes], folder: tempfile.TemporaryDirectory[str]) -> None:
    with folder, file, relay:
        relay.kill()
