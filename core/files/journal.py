"""Changes several files as one step.

Before the first file changes, a journal is written with what each holds and is to hold. If the process dies, whoever
opens the project next finds the journal and finishes the step.
"""

import contextlib
import io
import json
import os
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..console import log
from ..errors import LevelError
from ..names import folded, without_controls
from .disk import (
    PRIVATE_FOLDER,
    absolute_path,
    case_twin,
    private_folder,
    read_bytes,
    real_path,
    relative_path,
    require_writable,
    temporary_beside,
    write_atomically,
)

Contents = Mapping[Path, bytes | None]
"""What files are to hold. None removes a file, or a folder if that is empty by then."""

_JOURNAL = "unfinished.zip"
_LOCK = "unfinished.lock"
_INDEX = "index.json"
_TOKEN = "step"


class _Entry(NamedTuple):
    path: Path
    old: bytes | None
    new: bytes | None


def change_files(contents: Contents, home: Path) -> None:
    """Write and remove files: all of them, or none. `home` is the project's folder, which keeps the journal."""
    home = absolute_path(home)
    try:
        entries = _entries({absolute_path(path): content for path, content in contents.items()})
        _check(entries)
        if len(entries) == 1:
            _put(entries[0].path, entries[0].new, token=None)
        elif entries:
            _change_with_journal(entries, home)
    except _StuckError:
        raise
    except LevelError as error:
        raise LevelError(f"Nothing was changed, because {error}") from None
    except OSError as error:
        raise LevelError(f"Nothing was changed, because of {error.filename}: {error.strerror}") from None


def finish_interrupted(home: Path) -> None:
    """Finish a step whose process died, or undo it if it can't be finished. A file changed since then is left alone."""
    journal = _journal_in(home)
    if not os.path.isfile(journal):  # noqa: PTH113 (this one never raises)
        return
    try:
        with _locked(home) as is_free:
            if is_free and journal.is_file():
                message = _recover(_read_journal(home), home)
                log.add(message, "warn")
                print(without_controls(f"warning: {message}"), file=sys.stderr)
    except OSError as error:
        raise _StuckError(f"{error.filename}: {error.strerror}", home) from None


class _StuckError(LevelError):
    def __init__(self, cause: object, home: Path) -> None:
        super().__init__(
            f"A change to several files was interrupted, and can be neither finished nor undone: {cause}. Mend that "
            f"and open the project again, or delete {_journal_in(home)} to keep the files as they are"
        )


def _entries(contents: Contents) -> list[_Entry]:
    """Removals come last. But `Town` must make way for `town` on Windows and macOS."""
    changes = list(contents.items())
    # Only on Windows do such paths compare equal, and there a file that is replaced keeps its old letter case.
    changes += [(twin, None) for path, new in changes if new is not None and (twin := case_twin(path)) == path and twin]
    written = {folded(str(path)) for path, new in changes if new is not None}
    changes.sort(key=lambda change: 1 if change[1] is not None else 0 if folded(str(change[0])) in written else 2)
    paths = [path for path, _ in changes]
    entries = (_Entry(path, _content(path, paths), new) for path, new in changes)
    return [entry for entry in entries if entry.old != entry.new or entry.path.is_dir()]


def _content(path: Path, paths: Sequence[Path]) -> bytes | None:
    """Where letter case doesn't count, a file opens by both of its names in the step, but has only one of them."""
    if not path.is_file():
        return None
    twin = case_twin(path)
    return None if twin and str(twin) in map(str, paths) and twin.samefile(path) else read_bytes(path)


def _check(entries: Sequence[_Entry]) -> None:
    seen: dict[str, _Entry] = {}
    for entry in entries:
        path = entry.path
        if entry.old is None and entry.new is None:
            continue
        if entry.new is None and path.is_symlink():
            raise LevelError(
                f"{path} is a symbolic link, and {real_path(path)} would be left behind. Put the file itself in its "
                "place first"
            )
        other = seen.setdefault(str(real_path(path)), entry)
        if other.new != entry.new and folded(str(other.path)) != folded(str(path)):
            raise LevelError(f"{other.path} and {path} are one file, through a symbolic link. Remove the link first")
        require_writable(path, "removed" if entry.new is None else "written")


def _change_with_journal(entries: Sequence[_Entry], home: Path) -> None:
    journal = _journal_in(home)
    with _locked(home) as is_free:
        if not is_free:
            raise LevelError(f"another program is changing the files of {home}. Try again")
        if journal.exists():  # This step was worked out from files that are half changed.
            raise LevelError("an earlier change was interrupted. Open the project again to finish it")
        write_atomically(journal, _journal_of(entries, home), token=_TOKEN)
        error = _finish_or_undo(entries, home)
        journal.unlink()
    if error:
        raise error


def _recover(entries: Sequence[_Entry], home: Path) -> str:
    paths = [entry.path for entry in entries]
    for path in paths:
        with contextlib.suppress(OSError):
            temporary_beside(real_path(path), _TOKEN).unlink()
    found = [(entry, _content(entry.path, paths)) for entry in entries]
    done = [number for number, (entry, now) in enumerate(found) if now == entry.new != entry.old]
    changed = [number for number, (entry, now) in enumerate(found) if now not in (entry.old, entry.new)]
    intact = [entry for number, entry in enumerate(entries) if number not in changed]
    # Files are written in order, so one that comes before a finished one had its turn before it was changed.
    if done and max(changed, default=-1) < max(done):
        error = _finish_or_undo(intact, home)
        outcome = f"undone, because {error}" if error else "finished"
    else:
        _undo(intact, home)
        outcome = "undone"
    _journal_in(home).unlink()
    left = ", ".join(str(paths[number]) for number in changed)
    message = f"A change to several files in {home} was interrupted. It has now been {outcome}"
    return f"{message}. These have changed since, and were left as they are: {left}" if left else message


def _finish_or_undo(entries: Sequence[_Entry], home: Path) -> LevelError | None:
    """Return what stood in the way, if the step was undone."""
    paths = [entry.path for entry in entries]
    try:
        for entry in entries:
            if _content(entry.path, paths) != entry.new or entry.path.is_dir():
                _put(entry.path, entry.new)
    except LevelError as error:
        _undo(entries, home)
        return error
    return None


def _undo(entries: Sequence[_Entry], home: Path) -> None:
    paths = [entry.path for entry in entries]
    try:
        for entry in reversed(entries):
            if _content(entry.path, paths) != entry.old:
                _put(entry.path, entry.old)
    except LevelError as error:
        raise _StuckError(error, home) from None


def _put(path: Path, content: bytes | None, token: str | None = _TOKEN) -> None:
    if content is not None:
        write_atomically(path, content, token=token)
    elif path.is_dir():
        with contextlib.suppress(OSError):
            path.rmdir()
    elif path.exists():
        require_writable(path, "removed")
        try:
            real_path(path).unlink()
        except OSError as error:
            raise LevelError(f"{path} was not removed: {error.strerror}") from None


def _journal_in(home: Path) -> Path:
    return home / PRIVATE_FOLDER / _JOURNAL


def _journal_of(entries: Sequence[_Entry], home: Path) -> bytes:
    index = {"folder": home.stat().st_ino, "files": [relative_path(entry.path, home) for entry in entries]}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(_INDEX, json.dumps(index))
        for number, entry in enumerate(entries):
            for side, content in (("old", entry.old), ("new", entry.new)):
                if content is not None:
                    archive.writestr(f"{number}.{side}", content)
    return buffer.getvalue()


def _read_journal(home: Path) -> list[_Entry]:
    try:
        with zipfile.ZipFile(_journal_in(home)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        index = json.loads(parts[_INDEX])
        is_from_here = index["folder"] == home.stat().st_ino
        paths = [absolute_path(home / name) for name in index["files"]]
        # A journal that came with a download or a clone must not write wherever it likes.
        stray = next((path for path in paths if not (is_from_here or _is_plainly_inside(path, home))), None)
    except (zipfile.BadZipFile, LookupError, TypeError, ValueError):
        raise _StuckError("its journal is damaged", home) from None
    if stray:
        raise _StuckError(f"it was begun in another folder, and would write {stray}", home)
    return [_Entry(path, parts.get(f"{number}.old"), parts.get(f"{number}.new")) for number, path in enumerate(paths)]


def _is_plainly_inside(path: Path, home: Path) -> bool:
    path, home = real_path(path), real_path(home)
    return path.is_relative_to(home) and not any(part.startswith(".") for part in path.relative_to(home).parts)


@contextlib.contextmanager
def _locked(home: Path) -> Iterator[bool]:
    """Yield False while a living process is in the middle of a step. The system frees the lock of one that dies."""
    with (private_folder(home) / _LOCK).open("ab") as file:
        is_free = True
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Some network drives have no locks, and say so with other errors.
            is_free = not isinstance(error, BlockingIOError | PermissionError)
        yield is_free
