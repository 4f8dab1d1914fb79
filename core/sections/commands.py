"""`[commands]`: how the game is built and started."""

from dataclasses import dataclass
from typing import Self

from ..project import Project, Section
from ..tables import Table


@dataclass(frozen=True)
class Commands(Section):
    """Argument lists, which never pass through a shell."""

    build: tuple[str, ...]
    play: tuple[str, ...]

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table = root.table("commands")
        commands = cls(table.texts("build"), table.texts("play"))
        table.finish()
        return commands
