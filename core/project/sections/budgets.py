"""`[budgets]`: the most that one level may hold or cost."""

from dataclasses import dataclass
from typing import Self

from ...geometry.numbers import is_integer
from ...parsing.expected import Expected
from ...parsing.tables import Table
from ..settings import Project, Section

MEBIBYTE = 2**20


@dataclass(frozen=True)
class Budgets(Section):
    """None is no limit."""

    entities: int | None
    tiles: int | None
    triangles: int | None
    draw_calls: int | None
    gpu_memory: float | None
    """In MiB."""
    kinds: dict[str, int]

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        table = root.table("budgets")
        by_kind = table.table("kinds")
        budgets = cls(
            entities=_count(table, "entities"),
            tiles=_count(table, "tiles"),
            triangles=_count(table, "triangles"),
            draw_calls=_count(table, "draw_calls"),
            gpu_memory=table.positive("gpu_memory", None),
            kinds={kind: most for kind in project.kinds if (most := _count(by_kind, kind)) is not None},
        )
        by_kind.finish()
        table.finish()
        return budgets


def _count(table: Table, key: str) -> int | None:
    found = table.value(key, None, Expected("a whole number, 0 or more", lambda it: is_integer(it) and it >= 0))
    return None if found is None else int(found)
