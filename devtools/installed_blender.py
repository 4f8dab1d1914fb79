"""Finds the Blender that the user has installed."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from .folders import read_manifest
from .process import DevError, run


def find() -> Path | None:
    """Return $BLENDER, else a Blender that is new enough from PATH or the usual install folders."""
    oldest = read_manifest()["blender_version_min"]
    if chosen := os.environ.get("BLENDER"):
        executable = shutil.which(chosen) or shutil.which(f"{chosen}/Contents/MacOS/Blender")
        if not executable or _version(executable) < _numbers(oldest):
            raise DevError(f'BLENDER is "{chosen}", which is not the executable of Blender {oldest} or later')
        return Path(executable).absolute()
    return next((path for path in _candidates() if _version(path) >= _numbers(oldest)), None)


def _candidates() -> Iterator[Path]:
    if on_path := shutil.which("blender"):
        yield Path(on_path)
    for folder, pattern in _install_places():
        yield from sorted(folder.glob(pattern), key=lambda path: _numbers(str(path)), reverse=True)


def _install_places() -> list[tuple[Path, str]]:
    home = Path.home()
    steam = "Steam/steamapps/common/Blender"
    if sys.platform == "win32":
        programs = [Path(os.environ[name]) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ]
        patterns = ["Blender Foundation/Blender*/blender.exe", f"{steam}/blender.exe"]
        return [(folder, pattern) for folder in programs for pattern in patterns]
    if sys.platform == "darwin":
        folders = [Path("/Applications"), home / "Applications", home / "Library/Application Support" / steam]
        return [(folder, "Blender*.app/Contents/MacOS/Blender") for folder in folders]
    unpacked = [(folder, "[Bb]lender*/blender") for folder in (Path("/opt"), Path("/usr/local"), home)]
    return [*unpacked, (Path("/snap/bin"), "blender"), (home / ".local/share" / steam, "blender")]


def _version(executable: str | Path) -> tuple[int, ...]:
    try:
        match = re.search(r"^Blender (\d+\.\d+\.\d+)", run([executable, "--version"]), re.MULTILINE)
    except DevError:
        return ()
    return _numbers(match[1]) if match else ()


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(digits) for digits in re.findall(r"\d+", text))
