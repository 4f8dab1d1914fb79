"""A program that runs in the background, with whatever it starts."""

import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO

from ..console import LONGEST_LINE, MOST_LINES
from ..errors import LevelError
from .groups import Group

_GRACE_SECONDS = 2
_LAST_WORDS_SECONDS = 0.5
_CHUNK_BYTES = 2**16
_MOST_CHUNKS = 16


class ProcessTree:
    """Unless its output is `captured`, it prints to our own terminal."""

    def __init__(self, arguments: list[str], folder: Path, captured: bool) -> None:
        try:
            self._process = subprocess.Popen(
                arguments,
                cwd=folder,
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
        except OSError as error:
            with self._process:
                self._process.kill()
            raise LevelError(f"{arguments[0]} was not started, as it could not be watched: {error.strerror}") from None
        self._output = _Output(self._process.stdout) if self._process.stdout else None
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
    """Its thread only moves bytes, so that a flood neither stalls the program nor takes Python from Blender."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.is_closed = False
        self._waiting = bytearray()
        self._lock = threading.Lock()
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    def take_lines(self) -> list[str]:
        with self._lock:
            end = max(self._waiting.rfind(b"\n"), self._waiting.rfind(b"\r")) + 1
            if self.is_closed or len(self._waiting) - end > 4 * LONGEST_LINE:
                end = len(self._waiting)
            whole = self._waiting[:end]
            del self._waiting[:end]
        return _decoded(whole).splitlines()[-MOST_LINES:]

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(_CHUNK_BYTES):
                with self._lock:
                    self._waiting += chunk
                    del self._waiting[: -_MOST_CHUNKS * _CHUNK_BYTES]
        self.is_closed = True


def _decoded(output: bytearray) -> str:
    """On Windows, a compiler that doesn't print UTF-8 prints in the console's code page."""
    try:
        return output.decode()
    except UnicodeDecodeError:
        return output.decode("oem" if sys.platform == "win32" else "utf-8", "replace")
