"""The checkout, and the cache that all of a user's checkouts share."""

import hashlib
import os
import shutil
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def read_manifest(source: Path = ROOT) -> dict[str, Any]:
    return tomllib.loads((source / "blender_manifest.toml").read_text(encoding="utf-8"))


def cache_folder() -> Path:
    if chosen := os.environ.get("LEVELSMITH_DEV_CACHE"):
        return Path(chosen).resolve()
    if sys.platform == "win32":
        base = Path(os.environ["LOCALAPPDATA"])
    elif sys.platform == "darwin":
        base = Path.home() / "Library/Caches"
    else:
        base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return base / "levelsmith-dev"


def cache_entry(name: str, contents: list[str]) -> Path:
    """Return a place in the cache that moves whenever the list of its `contents` changes."""
    digest = hashlib.sha256("\n".join(sorted(contents)).encode()).hexdigest()
    return cache_folder() / f"{name}-{digest[:10]}"


def is_ready(folder: Path) -> bool:
    return (folder / ".ready").exists()


def fill_once(folder: Path, fill: Callable[[], object]) -> Path:
    """Have `fill` make `folder`, unless a run has done so. Other runs wait; an interrupted one is redone."""
    if is_ready(folder):
        return folder
    with locked(folder):
        if not is_ready(folder):
            if folder.exists():
                shutil.rmtree(folder)
            folder.mkdir()
            fill()
            (folder / ".ready").touch()
    return folder


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes from `path`. The system frees the lock of a process that dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("a") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with suppress(OSError):  # each attempt gives up after ten seconds
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
