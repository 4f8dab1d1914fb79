"""Exports .blends in a second Blender, so that the file that is open in this one is not disturbed."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import LevelError, message_of
from .blend_exports import Options, export_blends


@dataclass
class Summary:
    written: int = 0
    """How many files have changed."""
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def export_and_sum_up(paths: list[str], skip: list[str]) -> Summary:
    """This is what the second Blender does."""
    summary = Summary()
    try:
        for result in export_blends(map(Path, paths), Options(skip=[Path(path) for path in skip])):
            if isinstance(result, LevelError):
                summary.errors.append(str(result))
            else:
                summary.written += len(result.changed)
                summary.warnings += result.export.warnings
    except (LevelError, OSError) as error:
        summary.errors.append(message_of(error))
    return summary


class BackgroundExport:
    """`blender` is the executable, or empty where bpy is a Python module."""

    def __init__(self, paths: Iterable[Path], blender: str, skip: Iterable[Path] = ()) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="levelsmith-", ignore_cleanup_errors=True)
        folder, script = Path(self._folder.name), str(Path(__file__).with_name("child.py"))
        self._job, self._log = folder / "job.json", folder / "log.txt"
        package = str(__package__).removesuffix(".cli")
        job = {"paths": list(map(str, paths)), "skip": list(map(str, skip)), "package": package}
        self._job.write_text(json.dumps(job), encoding="ascii")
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

    def summary(self) -> Summary:
        """Wait for the export, and return what came of it."""
        with self._folder:
            status = self._process.wait()
            result = json.loads(self._job.read_bytes())
            if "summary" not in result:
                last_words = self._log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-3:]
                raise LevelError("\n".join([f"The second Blender stopped with status {status}", *last_words]))
            return Summary(**result["summary"])

    def stop(self) -> None:
        with self._folder:
            self._process.kill()
            self._process.wait()
