"""Debian's Blender, installed in a private root so that any release of it runs on any Debian-like host."""

import os
import shutil
import tempfile
from pathlib import Path

from . import environments, system
from .folders import ROOT, cache_entry, fill_once
from .process import DevError, announce, run
from .requirements import CONSUMER_PACKAGES, DEBIAN_ROOT_PACKAGES

# Arguments: the root, the folders to share with it, "--", the command.
_ENTER = """
root=$1; shift
while [ "$1" != -- ]; do mkdir -p "$root$1"; mount --rbind "$1" "$root$1"; shift; done
shift; exec chroot "$root" "$@"
"""


def root_of(release: str) -> Path:
    return Path(os.environ.get("LEVELSMITH_BLENDER_ROOTS") or "/var/cache/blender-roots") / release


def install(release: str) -> Path:
    """Return the release's root, making it on first use."""
    if not system.is_linux_root():
        raise DevError(f"The Blender of Debian {release} runs in a chroot, which takes root on Linux")
    root = root_of(release)
    fill_once(root, lambda: _create(release, root))
    # Apart from the root itself, so that one from an earlier run gets the packages that were added since.
    fill_once(root / "opt" / cache_entry("packages", DEBIAN_ROOT_PACKAGES).name, lambda: _install_packages(root))
    return root


def command(release: str) -> list[str]:
    """Return the command that starts the release's Blender. It sees the checkout and the temporary folder."""
    # /tmp holds the X server's socket, wherever the temporary folder is.
    shared = sorted({"/dev", "/proc", "/sys", "/tmp", tempfile.gettempdir(), str(ROOT)})
    return _inside(install(release), shared, ["blender"])


def game_env(release: str) -> dict[str, str]:
    """Return the environment in which the release's own python3 has raylib, installing that on first use."""
    root = install(release)
    folder = root / "opt" / cache_entry("game", CONSUMER_PACKAGES).name
    version = (root / "usr/bin/python3").readlink().name.removeprefix("python")
    options = ["--quiet", "--no-compile", "--only-binary=:all:", f"--python-version={version}", f"--target={folder}"]
    fill_once(folder, lambda: run([environments.for_pip(), "-m", "pip", "install", *options, *CONSUMER_PACKAGES]))
    return {"PYTHONPATH": f"/{folder.relative_to(root)}", "PATH": "/usr/bin:/bin"}


def _create(release: str, root: Path) -> None:
    system.require_program("debootstrap", "debootstrap")
    announce(f"Installing Debian {release} and its Blender in {root} (first use only, 1.7 GB)")
    run(["unshare", "--mount", "debootstrap", "--variant=minbase", release, root])
    for name in ("hosts", "resolv.conf"):
        shutil.copyfile(Path("/etc", name), root / "etc" / name)
    # The root uses the host's mirror, so it follows the host on whether that mirror's index may be an old one.
    (root / "etc/apt/apt.conf.d/99host").write_text(run(["apt-config", "dump", "Acquire::Check-Valid-Until"]), "utf-8")


def _install_packages(root: Path) -> None:
    run(_inside(root, [], ["apt-get", "update"]))
    run(_inside(root, [], [*system.APT_INSTALL, *DEBIAN_ROOT_PACKAGES]), env={**system.APT_ENV, "TMPDIR": "/tmp"})


def _inside(root: Path, shared: list[str], words: list[str]) -> list[str]:
    # In a mount namespace of its own, a process that is killed leaves nothing mounted.
    return ["unshare", "--mount", "sh", "-euc", _ENTER, "sh", str(root), *shared, "--", *words]
