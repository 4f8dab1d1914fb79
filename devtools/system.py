"""Linux packages: installed when we are root on a system with apt, and otherwise named."""

import ctypes
import os
import shutil
import sys

from .folders import cache_folder, locked
from .process import DevError, announce, run, succeeds

APT_ENV = {"DEBIAN_FRONTEND": "noninteractive"}
APT_INSTALL = ["apt-get", "install", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=300"]


def is_linux_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def install(packages: list[str]) -> None:
    if not packages:
        return
    names = " ".join(packages)
    if not (is_linux_root() and shutil.which("apt-get")):
        raise DevError(f"System packages are missing. On Debian or Ubuntu, run: sudo apt-get install {names}")
    with locked(cache_folder() / "apt"):
        announce(f"Installing {names}")
        # One unreachable source fails the update, though the others may well have what we need.
        succeeds(["apt-get", "update"])
        run([*APT_INSTALL, *packages], env=APT_ENV)


def require_program(program: str, package: str) -> None:
    if not shutil.which(program):
        install([package])


def require_libraries(packages_by_library: dict[str, str]) -> None:
    if sys.platform == "linux":
        install([package for library, package in packages_by_library.items() if not _loads(library)])


def require_packages(packages: list[str]) -> None:
    """Install Debian packages by name. Other systems have no way to tell whether they are there."""
    if shutil.which("dpkg"):
        install([package for package in packages if not succeeds(["dpkg", "--status", package])])


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
