"""What a rule reports, and the quick fixes that it offers, as data.

A fix applies to the entity of its finding, or to the level's settings if there is none.
"""

from dataclasses import dataclass

from ..model.places import Step
from ..values import Value
from ..vectors import Vec3


@dataclass(frozen=True)
class SetValue:
    label: str
    field: str
    value: Value
    component: str | None = None
    inside: tuple[Step, ...] = ()
    """The way from the field to a member of a record."""


@dataclass(frozen=True)
class DropValue:
    label: str
    field: str | None
    """None drops the whole component."""
    component: str | None = None
    inside: tuple[Step, ...] = ()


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


@dataclass(frozen=True)
class Finding:
    level: str | None
    """The level's name; None if it is about the project."""
    entity_id: str | None
    title: str
    """What it is about, such as `Door "Vault Gate"`."""
    text: str
    """The cause, then what to do."""
    fixes: tuple[Fix, ...] = ()
    point: Vec3 | None = None
    """Where to look if it is about no entity, such as a tile."""
