"""Runs a command in a second Blender, so that the file that is open in this one is not disturbed."""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from ..core.errors import LevelError

_LIBRARIES = ("yaml", "tomlkit")


class BackgroundCommand:
    """`blender` is the executable, or empty where bpy is a Python module."""

    def __init__(self, arguments: list[str], blender: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="levelsmith-", ignore_cleanup_errors=True)
        folder, script = Path(self._folder.name), str(Path(__file__).with_name("child.py"))
        self._job, self._log = folder / "job.json", folder / "log.txt"
        libraries = [str(Path(str(importlib.import_module(name).__file__)).parents[1]) for name in _LIBRARIES]
        self._job.write_text(json.dumps({"arguments": arguments, "libraries": libraries}), encoding="ascii")
        start = [blender, "--background", "--factory-startup", "--python"] if blender else [sys.executable, "-P"]
        try:
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    [*start, script, "--", str(self._job)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    # With the user's own folders, a Blender without extensions would tidy their wheels away.
                    env={key: value for key, value in os.environ.items() if not key.startswith("BLENDER_USER_")}
                    | {"BLENDER_USER_RESOURCES": str(folder)},
                )
        except OSError as error:
            self._folder.cleanup()
            raise LevelError(f"A second Blender could not be started: {error.strerror}") from None

    @property
    def is_done(self) -> bool:
        return self._process.poll() is not None

    def printed(self) -> str:
        """Wait for the command, and return its output and its errors."""
        with self._folder:
            status = self._process.wait()
            result = json.loads(self._job.read_bytes())
            if "printed" not in result:
                last_words = self._log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-3:]
                raise LevelError("\n".join([f"The second Blender stopped with status {status}", *last_words]))
            if result["status"] and not re.search("^error: ", result["printed"], re.MULTILINE):
                raise LevelError(f"The second Blender failed: {result['printed'].strip()}")
            return str(result["printed"])

    def stop(self) -> None:
        with self._folder:
            self._process.kill()
            self._process.wait()
