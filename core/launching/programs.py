"""Finds a command's program as each system has it, and spells the line that a Windows batch file needs."""

import os
import plistlib
import re
from pathlib import Path, PureWindowsPath
from xml.parsers.expat import ExpatError

from ..errors import LevelError

HOMEBREW_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin")
"""On Apple silicon and on Intel. An app from the Dock has neither on its PATH."""

_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\x00-\x1f]')
_NEEDS_NO_QUOTES = re.compile(r"[\w./\\:+-]+", re.ASCII)


def search_path(system: str) -> list[str]:
    """Homebrew comes first, as it does in a terminal, or Apple's own python3 would win."""
    folders = os.get_exec_path()
    lacking = [it for it in HOMEBREW_FOLDERS if it not in folders] if system == "darwin" else []
    return folders if HOMEBREW_FOLDERS[0] in folders else lacking + folders


def environment_for(system: str) -> dict[str, str] | None:
    """The program gets the same PATH, since `npm` has to find `node`. None is our own environment."""
    return os.environ | {"PATH": os.pathsep.join(search_path(system))} if system == "darwin" else None


def find_program(name: str, root: Path, system: str) -> Path:
    """A bare name is sought on PATH alone. Windows would try the current folder first, where a stranger's may lie."""
    on_windows = system == "win32"
    is_path = "/" in name or (on_windows and "\\" in name)
    folders = [root] if is_path else [folder for folder in map(Path, search_path(system)) if folder.is_absolute()]
    suffixes = [".exe", ".com", ".bat", ".cmd"] if on_windows else [""]
    if name.lower().endswith(tuple(suffixes)):
        suffixes = [""]
    for path in (folder / (name + suffix) for folder in folders for suffix in suffixes):
        if os.path.isfile(path) and (is_path or os.access(path, os.X_OK)):  # noqa: PTH113 (this one never raises)
            return path
    if is_path and system == "darwin":
        for bundle in (root / name, root / f"{name}.app"):
            if bundle.suffix.lower() == ".app" and os.path.isdir(bundle):  # noqa: PTH112 (nor does this)
                return _program_in(bundle)
    if is_path:
        raise LevelError(f'There is no program "{name}" in {root}')
    if " " in name:
        raise LevelError(f'There is no program "{name}". Give each argument as an item of its own')
    raise LevelError(f'There is no program "{name}" on PATH. One in the project\'s folder is written "./{name}"')


def _program_in(bundle: Path) -> Path:
    """It is started directly, as `open` would keep its output from the console, and the game from Stop."""
    info = bundle / "Contents/Info.plist"
    try:
        values = plistlib.loads(info.read_bytes())
    except (OSError, ValueError, ExpatError) as error:
        raise LevelError(f"{info} can't be read: {getattr(error, 'strerror', error)}") from None
    name = values.get("CFBundleExecutable", bundle.stem) if isinstance(values, dict) else None
    if not (isinstance(name, str) and "/" not in name and os.path.isfile(bundle / "Contents/MacOS" / name)):  # noqa: PTH113
        raise LevelError(f"{info} names no program in Contents/MacOS. Check its CFBundleExecutable")
    return bundle / "Contents/MacOS" / name


def command_line(arguments: list[str], system: str) -> list[str] | str:
    """Return what `Popen` is given. Windows runs a batch file through cmd.exe, for which Python quotes nothing.

    cmd.exe would split an unquoted argument at a comma, a semicolon or an equals sign. What it reads even between
    quotes, or would read if the script took them off, is refused.
    """
    script = PureWindowsPath(arguments[0]).name
    if system != "win32" or not script.rstrip(". ").lower().endswith((".bat", ".cmd")):
        return arguments
    for argument in arguments:
        if found := _SPECIAL_TO_CMD.search(argument):
            raise LevelError(
                f"Windows runs {script} through a shell, which would read the {found[0]!r} in {argument!r}. Rename "
                "that, or name the program that the script starts instead"
            )
    shell = PureWindowsPath(os.environ.get("SYSTEMROOT", "C:\\Windows"), "System32", "cmd.exe")
    # With /s, exactly the outer quotes are taken off. /d skips the registry's AutoRun, and /v:off leaves ! alone.
    return f'"{shell}" /d /v:off /s /c "{" ".join(map(_quoted, arguments))}"'


def _quoted(argument: str) -> str:
    """The program that the script starts would take a backslash before the closing quote for an escape."""
    if _NEEDS_NO_QUOTES.fullmatch(argument):
        return argument
    return '"' + argument + "\\" * (len(argument) - len(argument.rstrip("\\"))) + '"'
