"""`[camera]`: the game's follow camera, and the size of a camera entity's preview."""

from dataclasses import dataclass, replace
from typing import Self

from ...geometry.space import DEFAULT_SPACE, Space
from ...parsing.expected import integer_from, list_of, number_from
from ...parsing.tables import Table
from ...vectors import Vec3
from ..settings import Project, Section

_LARGEST_PREVIEW = 4096


@dataclass(frozen=True)
class Camera(Section):
    """The defaults are in metres with Y up."""

    offset: Vec3 = (0, 4, -5)
    """From what it follows to the camera, along the game's world axes."""
    fov: float = 45
    """Vertical, in degrees."""
    preview: tuple[int, int] = (320, 180)

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table, default = root.table("camera"), cls().converted(DEFAULT_SPACE, project.space)
        offset = table.vector("offset", default.offset)
        if not any(offset):
            raise table.error("offset", "the camera would be inside what it follows. Move it away, as in [0, 4, -5]")
        fov = table.value("fov", default.fov, number_from(1, 170, "from 1 to 170"))
        wanted = f"a width and a height of 16 to {_LARGEST_PREVIEW} pixels, such as [320, 180]"
        width, height = table.value("preview", default.preview, list_of(integer_from(16, _LARGEST_PREVIEW), wanted, 2))
        table.finish()
        return cls(offset, fov, (int(width), int(height)))

    def converted(self, old: Space, new: Space) -> Self:
        return replace(self, offset=new.point_to_game(old.point_to_blender(self.offset)))
