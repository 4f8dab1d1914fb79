"""A description of a game's own JSON or YAML level file: where its lists are, and what their keys are called."""

from dataclasses import dataclass

from .level import Values
from .space import Space

Keys = tuple[str, ...]
"""The way to a value through nested maps. Empty where the file has no such value."""


@dataclass(frozen=True)
class Slot:
    """Where one value of an entity is kept: under one key, or in parts under several."""

    keys: Keys = ()
    axes: tuple[Keys, ...] = ()
    """For a vector: a key for each of x, y and z."""
    level: Keys = ()
    """For a link: the key of the target's level. `keys` then leads to the target itself."""
    factor: float = 1
    """The file's number is the field's times this."""

    @property
    def paths(self) -> list[Keys]:
        return [path for path in (self.level, self.keys, *self.axes) if path]


@dataclass(frozen=True)
class EntityList:
    path: Keys
    kind: str
    match: Values
    """Keys and values that mark this kind's entries in a list that several kinds share."""
    when: Values
    """Field values that all entries have without saying so."""
    id: Keys
    name: Keys
    unique_names: bool
    position: Slot
    rotation: Keys
    scale: Slot
    tags: Keys
    components: Keys
    fields: dict[str, Slot]

    @property
    def paths(self) -> list[Keys]:
        """Every place in an entry that the description accounts for."""
        single = (*((key,) for key in self.match), self.id, self.name, self.rotation, self.tags, self.components)
        slots = (self.position, self.scale, *self.fields.values())
        return [*filter(None, single), *(path for slot in slots for path in slot.paths)]


@dataclass(frozen=True)
class Layout:
    name: str
    label: str
    syntax: str
    suffixes: tuple[str, ...]
    space: Space
    level_name: Keys
    vectors: str
    rotations: str
    angles: str
    euler_order: str
    ids: str
    settings: dict[str, Keys]
    geometry_file: str
    plain_geometry: bool
    new_file: Values
    lists: tuple[EntityList, ...]
