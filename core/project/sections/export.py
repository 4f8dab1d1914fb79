"""`[export]`: what the game gets beyond the level itself, and in what form. All of it is off unless it is asked for."""

from dataclasses import dataclass
from typing import Self

from ...parsing.data_files import is_project_path
from ...parsing.expected import Expected
from ...parsing.tables import Table
from ..settings import Project, Section


@dataclass(frozen=True)
class ExportOptions(Section):
    prefab_names: bool
    """Each entity of an instance names its prefab and its instance."""
    prefab_files: str | None
    """The folder in which each prefab gets a file."""
    local_transforms: bool
    """Each child has its transform within its parent too."""
    navigation: bool
    """Each level gets a mesh of all that is solid or walkable."""
    short_rows: bool
    """Each row of tiles ends at its last tile."""

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table = root.table("export")
        wanted = 'a folder from the project\'s, such as "prefabs"'
        folder = table.value("prefab_files", None, Expected(wanted, _is_folder))
        options = cls(
            prefab_names=table.flag("prefab_names", default=False),
            prefab_files=folder and folder.replace("\\", "/"),
            local_transforms=table.flag("local_transforms", default=False),
            navigation=table.flag("navigation", default=False),
            short_rows=table.flag("short_rows", default=False),
        )
        table.finish()
        return options


def _is_folder(value: object) -> bool:
    return isinstance(value, str) and bool(value) and is_project_path(value.replace("\\", "/"))
