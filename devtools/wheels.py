"""Fetches the wheels that the manifest lists into the checkout."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import environments
from .folders import ROOT, cache_entry, fill_once, locked, read_manifest
from .process import DevError, announce, run


def fetch(source: Path = ROOT) -> None:
    wheels = [source / path for path in read_manifest(source)["wheels"]]
    names = [wheel.name for wheel in wheels]
    cache = cache_entry("wheels", names)
    fill_once(cache, lambda: _download_all(names, cache))
    with locked(cache):
        for wheel in wheels:
            if not wheel.exists():
                wheel.parent.mkdir(exist_ok=True)
                # Renamed into place, so that an interrupted copy is never taken for a wheel.
                shutil.copyfile(cache / wheel.name, wheel.with_suffix(".part")).replace(wheel)
        _unpack_pyyaml(next(wheel for wheel in wheels if wheel.name.startswith("pyyaml") and "linux" in wheel.name))


def _unpack_pyyaml(wheel: Path) -> None:
    """Put its Python modules and its licence, unchanged, where core/parsing/pyyaml.py looks for them."""
    folder = wheel.with_name("yaml")
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if (name.startswith("yaml/") and name.endswith(".py")) or name.endswith("/LICENSE"):
                path, content = folder / Path(name).name, archive.read(name)
                if not path.exists() or path.read_bytes() != content:  # Another build may be reading it.
                    path.write_bytes(content)


def _download_all(names: list[str], folder: Path) -> None:
    python = environments.for_pip()
    announce(f"Downloading {len(names)} wheels (first use only)")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: _download(python, name, folder), names))


def _download(python: Path, name: str, folder: Path) -> None:
    project, version, python_tag, _abi, platforms = name.removesuffix(".whl").split("-")
    options = ["--no-deps", "--only-binary=:all:", f"--dest={folder}"]
    if platforms != "any":
        options += [f"--python-version={python_tag.removeprefix('cp')}", f"--platform={platforms.split('.')[0]}"]
    output = run([python, "-m", "pip", "download", *options, f"{project}=={version}"])
    if not (folder / name).exists():
        raise DevError(f"{output}\nblender_manifest.toml lists {name}, but pip chose another file")
