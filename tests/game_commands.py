"""Small Python programs that stand in for a project's build and game."""

import json
import socket
import sys
import time
from pathlib import Path

RECORD = "import json, sys; json.dump(sys.argv[1:], open('started.json', 'w'))"

# The grandchild ignores polite requests, and holds a connection that only its end can close.
_LINGER = """
import signal, socket, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
line = socket.create_connection(('127.0.0.1', int(sys.argv[1])))
time.sleep(120)
"""


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


def commands(**lists):
    return "[commands]\n" + "".join(f"{name} = {json.dumps(words)}\n" for name, words in lists.items())


def started():
    return json.loads(Path("started.json").read_bytes())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Grandchild:
    """Tells whether a process that a command has started is still there, on any system."""

    def __init__(self, parent_waits=True):
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(60)
        code = f"import subprocess, sys; subprocess.{'call' if parent_waits else 'Popen'}(sys.argv[1:])"
        self.command = python(code, *python(_LINGER, str(self._server.getsockname()[1])))

    def await_start(self):
        with self._server:
            self._line = self._server.accept()[0]
        self._line.settimeout(60)

    def has_ended(self):
        with self._line:
            try:
                return self._line.recv(1) == b""
            except ConnectionResetError:
                return True
