"""What a rule reports."""

from dataclasses import dataclass

from ..vectors import Vec3
from .fixes import Fix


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
