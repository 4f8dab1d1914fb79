"""Finds an interpreter of a given version, since each bpy wheel runs on exactly one."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from .process import DevError, run

RUNNING_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"

_DESCRIBE = "import sys; print('%d.%d' % sys.version_info[:2], sys._base_executable)"


def running() -> Path:
    """Return this interpreter, or the one behind it in a virtual environment."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def find(version: str) -> Path | None:
    if version == RUNNING_VERSION:
        return running()
    for candidate in _candidates(version):
        try:
            found_version, _, executable = run([*candidate, "-c", _DESCRIBE]).strip().partition(" ")
        except DevError:
            continue  # such as pyenv's shim for a version that isn't selected
        if found_version == version:
            return Path(executable).resolve()
    return None


def _candidates(version: str) -> Iterator[list[str]]:
    if on_path := shutil.which(f"python{version}"):
        yield [on_path]
    if launcher := shutil.which("py"):
        yield [launcher, f"-{version}"]
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for executable in sorted(pyenv.glob(f"versions/{version}.*/bin/python")):
        yield [str(executable)]
