"""`[player]`: who is played in the viewport."""

from dataclasses import dataclass, replace
from typing import Self

from ...geometry.space import DEFAULT_SPACE, Space
from ...parsing.expected import number_from
from ...parsing.tables import Table
from ..kind_tables import check_layers
from ..settings import Project, Section


@dataclass(frozen=True)
class Player(Section):
    """The defaults are in metres."""

    radius: float = 0.25
    speed: float = 4
    """In a second."""
    slope: float = 50
    """The steepest that is climbed, in degrees."""
    turn: float = 120
    """How fast Q and E turn the camera, in degrees a second."""
    collides_with: tuple[str, ...] | None = None
    """The collision layers that stop and bear the player, or None for all."""

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table, default = root.table("player"), cls().converted(DEFAULT_SPACE, project.space)
        player = cls(
            table.positive("radius", default.radius),
            table.positive("speed", default.speed),
            table.value("slope", default.slope, number_from(0, 85, "from 0 to 85")),
            table.positive("turn", default.turn),
            table.texts("collides_with") if "collides_with" in table else None,
        )
        check_layers(table, "collides_with", player.collides_with or (), project.kinds)
        table.finish()
        return player

    def converted(self, old: Space, new: Space) -> Self:
        ratio = old.ratio_to(new)
        return replace(self, radius=self.radius * ratio, speed=self.speed * ratio)
