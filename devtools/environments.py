"""Virtual environments, and npm and conda packages, kept in the cache under the hash of what they hold."""

import shutil
import sys
import tomllib
from pathlib import Path

from . import pythons, requirements, system
from .folders import ROOT, cache_entry, cache_folder, fill_once
from .process import DevError, announce, run, succeeds


def for_lint() -> Path:
    """Return the environment's interpreter, like the other `for_` functions."""
    return _environment("lint", pythons.running(), [*_dependencies(), *requirements.LINT_PACKAGES])


def for_tests() -> Path:
    packages = [*_dependencies(), *requirements.TEST_PACKAGES, *requirements.BUNDLED_WITH_BLENDER]
    return _environment("tests", pythons.running(), packages)


def for_bpy(version: str) -> Path:
    system.require_libraries(requirements.BPY_LIBRARIES)
    python_version = requirements.BPY_PYTHONS[version]
    python = pythons.find(python_version) or _download_python(python_version)
    bpy = [f"bpy=={version}.*", *requirements.BPY_EXTRAS.get(version, [])]
    return _environment(f"bpy{version}", python, [*bpy, *_dependencies(), *requirements.TEST_PACKAGES])


def for_consumers() -> Path:
    return _environment("consumers", pythons.running(), requirements.CONSUMER_PACKAGES)


def for_pip() -> Path:
    """Return an interpreter that has pip, which a system's own may not."""
    return _environment("pip", pythons.running(), [])


def default_bpy() -> str:
    """Return the newest bpy for the running Python, else for another one that is installed."""
    newest_for = {python: bpy for bpy, python in requirements.BPY_PYTHONS.items()}
    for python in [pythons.RUNNING_VERSION, *newest_for]:
        if python in newest_for and pythons.find(python):
            return newest_for[python]
    return next(iter(newest_for.values()))


def node_modules(packages: list[str]) -> Path:
    folder = cache_entry("npm", packages)

    def fill() -> None:
        system.require_program("npm", "npm")
        announce(f"Installing {' '.join(packages)}")
        run([shutil.which("npm") or "npm", "install", "--prefix", folder, "--no-audit", "--no-fund", *packages])

    return fill_once(folder, fill) / "node_modules"


def conda_packages(packages: list[str]) -> Path | None:
    """Return the folder that they are installed in, or None on a machine without micromamba."""
    folder, micromamba = cache_entry("conda", packages), shutil.which("micromamba")
    if micromamba is None:
        return None

    def fill() -> None:
        announce(f"Installing {' '.join(packages)}")
        run([micromamba, "create", "--yes", "--prefix", folder / "env", "--channel", "conda-forge", *packages])

    return fill_once(folder, fill) / "env"


def _dependencies() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(project["dependencies"])


def _environment(name: str, base_python: Path, packages: list[str]) -> Path:
    folder = cache_entry(name, [str(base_python), *packages])
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def fill() -> None:
        announce(f"Setting up {folder} (first use only)")
        if not succeeds([base_python, "-c", "import ensurepip"]):
            system.install([f"{base_python.name}-venv"])  # Debian ships it apart from Python
        run([base_python, "-m", "venv", folder])
        if packages:
            run([python, "-m", "pip", "install", "--quiet", "--no-compile", *packages])

    fill_once(folder, fill)
    return python


def _download_python(version: str) -> Path:
    """Fetch a private interpreter with uv, for machines whose only Python has no bpy wheel."""
    folder = cache_folder() / f"python{version}"
    uv = [str(_environment("uv", pythons.running(), ["uv>=0.8"])), "-m", "uv", "--quiet", "python"]
    env = {"UV_PYTHON_INSTALL_DIR": str(folder)}

    def fill() -> None:
        announce(f"Downloading Python {version}, which bpy needs")
        try:
            run([*uv, "install", "--no-bin", "--no-registry", version], env=env)
        except DevError as error:
            raise DevError(f"{error}\nInstall Python {version} yourself, then run this again") from error

    fill_once(folder, fill)
    return Path(run([*uv, "find", "--managed-python", "--system", version], env=env).strip())
