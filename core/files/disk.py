"""Reading text as people save it, writing it without risk, and names that are safe as file names."""

import codecs
import contextlib
import json
import os
import re
import secrets
import shutil
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from ..errors import LevelError, ReadError, naming
from ..limits import MAX_FILE_BYTES
from ..names import composed, folded

MAX_LEVEL_NAME_BYTES = 200
PRIVATE_FOLDER = ".levelsmith"

_BYTE_ORDER_MARK = "\ufeff"
_LFS_START = b"version https://git-lfs"
_LFS_CAUSE = "this is a Git LFS pointer. Fetch the file itself with `git lfs pull`"
_NOT_TEXT = {
    (
        b"BLENDER-v",
        b"BLENDER17-",
        b"\x28\xb5\x2f\xfd",
    ): "this is a .blend or a compressed file, not a text file such as a level's",
    (b"glTF\x02",): "this is a .glb, not a text file such as a level's",
    (_LFS_START,): _LFS_CAUSE,
}
_TEMPORARY = ".levelsmith-{}.tmp"
_ABANDONED_AFTER_SECONDS = 3600
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5)
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    """A file's text, with what it takes to write the same bytes again."""

    content: str
    encoding: str = "utf-8"
    has_mark: bool = False

    @classmethod
    def decode(cls, raw: bytes) -> "Text":
        if cause := next((cause for starts, cause in _NOT_TEXT.items() if raw.startswith(starts)), None):
            raise ReadError(cause)
        encoding = json.detect_encoding(raw).removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):  # These would be written back in this machine's byte order.
            encoding += "-le" if raw.startswith(codecs.BOM_LE) else "-be"
        try:
            content = codecs.decode(raw, encoding)
        except UnicodeDecodeError as error:
            line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
            raise ReadError(f"this is not {encoding.upper()} text. Save the file as UTF-8", line) from None
        if "\0" in content:
            raise ReadError("this is not a text file", content.count("\n", 0, content.index("\0")) + 1)
        return cls(content.removeprefix(_BYTE_ORDER_MARK), encoding, content.startswith(_BYTE_ORDER_MARK))

    def encode(self) -> bytes:
        return (_BYTE_ORDER_MARK * self.has_mark + self.content).encode(self.encoding)


def refuse_lfs_pointer(path: Path) -> None:
    """For a file that other code is about to read, and would only call damaged. That code reports any other trouble."""
    with contextlib.suppress(OSError), path.open("rb") as stream:
        if stream.read(len(_LFS_START)) == _LFS_START:
            raise ReadError(_LFS_CAUSE, file=path)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise ReadError("this is a folder, not a file", file=path)
        if path.stat().st_size > limit:
            raise ReadError(f"the file is larger than the limit of {limit // 2**20} MiB", file=path)
        return path.read_bytes()
    except FileNotFoundError:
        raise ReadError("there is no such file", file=path) from None
    except OSError as error:
        raise ReadError(f"the file can't be read: {error.strerror}", file=path) from None


def read_if_any(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> Text:
    with naming(path):
        return Text.decode(read_bytes(path, limit))


def is_up_to_date(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def write_atomically(path: Path, content: bytes, *, is_cache: bool = False, token: str | None = None) -> bool:
    """Replace a file in one step, so that it is always the old or the new one. Return whether it changed.

    A cache may be lost in a power cut, so there is no waiting for the disk. `token` names the temporary file, for a
    caller that holds a lock and wants to find what a dead process left.
    """
    path = real_path(path)
    temporary = temporary_beside(path, token or secrets.token_hex(6))
    if is_up_to_date(path, content):
        return False
    require_writable(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(path.parent)
        try:
            temporary.unlink(missing_ok=True)
            with temporary.open("xb") as stream:
                stream.write(content)
                stream.flush()
                if not is_cache:
                    os.fsync(stream.fileno())
            if path.is_file():
                shutil.copymode(path, temporary)
            _replace_patiently(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise LevelError(f"{path} was not written: {error.strerror}") from None
    return True


def require_writable(path: Path, verb: str = "written") -> None:
    """Go by the marks on the file and its folder, which bind neither root nor, outside Windows, a replacement."""
    real = real_path(path)
    folder = next(filter(os.path.exists, real.parents), real.parent)
    try:
        if not folder.is_dir():
            cause = f"{folder} is not a folder"
        elif real.is_dir():
            cause = "it is a folder"
        elif real.exists() and _is_read_only(real):
            # Perforce and Git LFS mark a file so while it isn't yours to change.
            cause = "it is read-only. Check it out, or make it writable"
        elif os.name != "nt" and _is_read_only(folder):  # On Windows the mark only means a customised folder.
            cause = f"the folder {folder} is read-only. Make it writable"
        else:
            return
    except OSError as error:
        cause = str(error.strerror)
    raise LevelError(f"{path} was not {verb}: {cause}")


def _is_read_only(path: Path) -> bool:
    return not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP)


def temporary_beside(path: Path, token: str) -> Path:
    return path.with_name(_TEMPORARY.format(token))


def private_folder(parent: Path) -> Path:
    """Return the folder for what belongs to this computer alone, which keeps itself out of git."""
    folder = parent / PRIVATE_FOLDER
    write_atomically(folder / ".gitignore", b"*\n")
    return folder


def list_folder(folder: Path) -> list[Path]:
    """Return what is in a folder, or nothing if there is no such folder."""
    try:
        paths = list(folder.iterdir())
        os.stat(f"{folder}/.")  # noqa: PTH116 (fails where names can be listed, but no file reached)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise ReadError(f"the folder can't be read: {error.strerror}", file=folder) from None
    return paths


def list_if_readable(folder: Path) -> list[Path]:
    """For a search, in which a folder that can't be read is as good as empty."""
    with contextlib.suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _replace_patiently(source: Path, target: Path) -> None:
    """Windows can't replace a file while a game, an editor or a virus scanner is reading it."""
    for seconds in _RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    try:
        source.replace(target)
    except PermissionError as error:
        raise OSError(error.errno, f"{error.strerror}. Close any program that has it open") from None


def _remove_abandoned(folder: Path) -> None:
    """Remove the temporary files of processes that died. A recent one may belong to a process that is at work."""
    for path in folder.glob(_TEMPORARY.format("*")):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()


def check_level_name(name: str, of: str = "level") -> None:
    """Refuse a name that isn't one plain file name on Windows, macOS and Linux alike."""
    if not name.strip():
        cause = "it is empty"
    elif forbidden := re.search(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', name):
        cause = f"it contains {forbidden.group()!r}"
    elif name[0] in ". " or name[-1] in ". ":
        cause = "it starts or ends with a dot or a space"
    elif _WINDOWS_DEVICES.fullmatch(name):
        cause = "Windows reserves that name for a device"
    elif len(name.encode()) > MAX_LEVEL_NAME_BYTES:
        cause = "it is too long"
    else:
        return
    raise LevelError(f"{of.title()} \"{name}\" can't be a file's name, because {cause}. Give the {of} another name")


def case_twin(path: Path) -> Path | None:
    """Return another file beside `path`, which on Windows or macOS would be the same file."""
    name = folded(path.name)
    alike = (other for other in list_folder(path.parent) if folded(other.name) == name and other.name != path.name)
    return next((other for other in alike if not _is_respelling(other, path)), None)


def _is_respelling(listed: Path, path: Path) -> bool:
    """A system that opens one file by both names may list it with its accents apart, or its suffix in another case."""
    return composed(listed.stem) == composed(path.stem) and path.exists() and path.samefile(listed)


def find_blends(folder: Path) -> list[Path]:
    """Return the .blend files in and under a folder, leaving out hidden folders."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name.lower().endswith(".blend") and name[0] != "."]
    return sorted(found)


def absolute_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this follows no links, so a linked file stays in the project that holds the link."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def real_path(path: Path) -> Path:
    """Follow links. Unlike `Path.resolve`, this doesn't raise at a loop."""
    return Path(os.path.realpath(path))


def relative_path(path: Path, folder: Path) -> str:
    """Spell a path from a folder, with `/`. On another Windows drive it stays absolute."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.as_posix()
