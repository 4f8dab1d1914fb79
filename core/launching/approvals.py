"""Which commands the user has agreed to run. They are kept outside the project, so that none can come with it."""

import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import LevelError
from ..files.disk import is_up_to_date, write_atomically
from ..names import escaped
from ..project.sections.commands import Commands
from ..project.settings import Project


@dataclass(frozen=True)
class Approval:
    """Covers exactly these commands in exactly this folder: the same words elsewhere run other programs."""

    root: Path
    commands: Commands

    @classmethod
    def needed_for(cls, project: Project) -> "Approval":
        commands = project.section(Commands)
        if project.root is None or not commands.play:
            where = project.file or "a project file"
            raise LevelError(
                f'There is no command that starts the game. Add play = ["./game"] to [commands] in {where}'
            )
        return cls(project.root.resolve(), commands)

    @property
    def is_given(self) -> bool:
        return is_up_to_date(self._file, self._record)

    @property
    def digest(self) -> str:
        """Tells whether the commands are still those that were shown."""
        return hashlib.sha256(self._record).hexdigest()

    def require(self) -> None:
        if not self.is_given:
            ways = "Approve them with Run in the Play panel, or with levelsmith play --trust"
            raise LevelError("\n".join(["The project's commands have not been approved:", *self.shown(), ways]))

    def give(self) -> None:
        write_atomically(self._file, self._record)

    def shown(self) -> list[str]:
        return [f"{name} = {spell_command(command)}" for name, command in asdict(self.commands).items() if command]

    @property
    def _file(self) -> Path:
        return _user_folder() / "approved" / f"{hashlib.sha256(os.fsencode(self.root)).hexdigest()}.json"

    @property
    def _record(self) -> bytes:
        return json.dumps({"project": str(self.root), **asdict(self.commands)}, indent=2).encode()


def spell_command(command: tuple[str, ...] | list[str]) -> str:
    """Show where each argument ends, and escape whatever could hide or reorder text."""
    return escaped(json.dumps(command, ensure_ascii=False))


def _user_folder() -> Path:
    """The add-on and the command line share it. A relative setting is ignored: it could point into the project."""
    if (chosen := Path(os.environ.get("LEVELSMITH_CONFIG", ""))).is_absolute():
        return chosen
    variable, usual = {
        "win32": ("APPDATA", "AppData/Roaming"),
        "darwin": ("XDG_CONFIG_HOME", "Library/Application Support"),
    }.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / usual) / "levelsmith"
