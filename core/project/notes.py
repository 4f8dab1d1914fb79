"""Notes pinned in levels. Each is a file of its own outside the levels folder, which git merges and no game loads."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

import tomlkit

from ..errors import ReadError
from ..files.disk import list_folder, read_text
from ..files.journal import Contents
from ..files.stamps import cached_by_stamp
from ..geometry.numbers import round_lengths
from ..limits import MAX_PROJECT_FILE_BYTES
from ..parsing import toml_editing
from ..parsing.tables import Table
from ..parsing.toml_reading import parse_toml
from ..vectors import ZERO, Vec3

FOLDER = "levelsmith-notes"
_SUFFIX = ".toml"


@dataclass(frozen=True)
class Note:
    path: Path
    level: str
    level_id: str
    position: Vec3
    """In Blender's axes and metres, which no change of the project's space affects."""
    text: str

    @property
    def id(self) -> str:
        return self.path.stem

    def is_in(self, level: str, level_ids: Container[str]) -> bool:
        """The id holds while someone else renames the level, and the name in a format that has no ids."""
        return self.level_id in level_ids or self.level == level

    def encode(self) -> bytes:
        """Keep what else its file has. A new one's blank lines let git merge one person's move with another's edit."""
        values = {"level": self.level, "level_id": self.level_id, "position": round_lengths(self.position)}
        values |= {"text": self.text}
        if self.path.is_file():
            old = read_text(self.path)
            return replace(old, content=toml_editing.with_keys(old.content, (), values)).encode()
        return "\n".join(tomlkit.dumps({key: value}) for key, value in values.items()).encode()


@dataclass
class Notes:
    readable: list[Note] = field(default_factory=list)
    errors: dict[Path, str] = field(default_factory=dict)


def path_of(root: Path, note_id: str) -> Path:
    return root / FOLDER / (note_id + _SUFFIX)


def read_notes(root: Path | None) -> Notes:
    """Return a project's notes. Only the files that have changed are read again."""
    notes = Notes()
    try:
        paths = sorted(list_folder(root / FOLDER)) if root else []
    except ReadError as error:
        return Notes(errors={Path(error.file or FOLDER): error.cause})
    for path in (path for path in paths if path.suffix == _SUFFIX and path.name[0] != "."):
        if isinstance(found := _note_or_cause(path), Note):
            notes.readable.append(found)
        else:
            notes.errors[path] = found
    return notes


def after_rename(root: Path | None, old: str, new: str) -> Contents:
    """Return the files of a level's notes, with its new name."""
    return {note.path: replace(note, level=new).encode() for note in read_notes(root).readable if note.level == old}


@cached_by_stamp(4096)
def _note_or_cause(path: Path) -> Note | str:
    try:
        table = Table(parse_toml(read_text(path, MAX_PROJECT_FILE_BYTES).content))
        for key in ("level", "text"):
            if key not in table:
                raise table.missing(key)
        level, level_id = table.text("level", ""), table.text("level_id", "")
        return Note(path, level, level_id, table.vector("position", ZERO), table.text("text", ""))
    except ReadError as error:
        return error.cause
