"""Quick fixes, as data. Each applies to the entity of its finding, or to the level's settings if there is none."""

from dataclasses import dataclass

from ..values import Value
from ..vectors import Vec3


@dataclass(frozen=True)
class SetValue:
    label: str
    field: str
    value: Value
    component: str | None = None


@dataclass(frozen=True)
class DropValue:
    label: str
    field: str | None
    """None drops the whole component."""
    component: str | None = None


@dataclass(frozen=True)
class Move:
    label: str
    position: Vec3


@dataclass(frozen=True)
class Delete:
    label: str = "Delete"


@dataclass(frozen=True)
class Add:
    label: str
    kind: str


Fix = SetValue | DropValue | Move | Delete | Add
