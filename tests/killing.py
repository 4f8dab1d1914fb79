"""Kills a copy of this process in the middle of its work on files."""

import itertools
import os
import signal
import sys

import pytest

ANY_CALL = frozenset({"mkdir", "open", "write", "flush", "fsync", "chmod", "rename", "replace", "unlink", "rmdir"})
VISIBLE_CALLS = frozenset({"replace", "unlink", "rmdir"})
"""Those after which another process finds other files."""

forks = [
    pytest.mark.skipif(sys.platform != "linux", reason="it forks"),
    pytest.mark.filterwarnings("ignore:.*use of fork"),
]


def is_killed_at(step, work, calls=VISIBLE_CALLS):
    """Do the work in a fork that dies before one of its calls. Return False if it makes fewer, and so finishes."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    count = itertools.count()

    def watch(_frame, event, function):
        is_step = event == "c_call" and function.__name__ in calls and not isinstance(function.__self__, str | bytes)
        if is_step and next(count) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.setprofile(watch)
        work()
        os._exit(0)
    except Exception:  # noqa: BLE001 (the parent sees the status)
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def tree(root):
    """Return what a teammate would get of a folder."""
    paths = (path for path in root.rglob("*") if path.is_file() and not {".levelsmith", ".git"} & {*path.parts})
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
