"""A description of a game's own JSON or YAML level file: where its lists are, and what their keys are called."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from ..geometry.space import Space
from ..values import Value, Values

Keys = tuple[str, ...]
"""The way to a value through nested maps and lists. Empty where the file has no such value."""

HERE = "."
"""How the project file names the file's root, or the entry itself."""
ANY_KEY = "*"
"""Stands for the one key of a map that only wraps another."""


def split_keys(text: str) -> Keys:
    """Read keys that are joined by dots. A dot within a key has a backslash before it."""
    return () if text in ("", HERE) else tuple(key.replace("\\.", ".") for key in re.split(r"(?<!\\)\.", text))


def join_keys(keys: Keys) -> str:
    return ".".join(key.replace(".", "\\.") for key in keys) or HERE


def starts_with(keys: Keys, start: Keys) -> bool:
    return keys[: len(start)] == start


def overlap(first: Keys, second: Keys) -> bool:
    """Tell whether two places are the same, or one is inside the other."""
    return starts_with(first, second) or starts_with(second, first)


@dataclass(frozen=True)
class Slot:
    """Where one value of an entity is kept: under one key, or in parts under several."""

    keys: Keys = ()
    axes: tuple[Keys, ...] = ()
    """For a vector: a key for each of its numbers."""
    level: Keys = ()
    """For a link: the key of the target's level. `keys` then leads to the target itself."""
    factor: float = 1
    """The file's number is the field's times this."""
    others: tuple[Keys, ...] = ()
    """Where some entries have the value instead."""
    is_ours: bool = False
    """The place is Levelsmith's choice, so a link is whole there, and a value of another type is the engine's own."""
    default: Value = field(default=None, hash=False)
    """What the engine takes where the key is left out, as the file would spell it."""
    is_in_radians: bool = False
    """The field is in degrees."""
    spellings: tuple[tuple[str, str], ...] = ()
    """Each of an enum's values with the file's word for it."""

    @cached_property
    def paths(self) -> list[Keys]:
        return [path for path in (self.level, self.keys, *self.axes, *self.others) if path]


@dataclass(frozen=True)
class AssetTable:
    """A list or map that entries point into, by index, by key or by id."""

    path: Keys
    file: str
    """The registry that holds it, from the project's root. Empty if it is in the level's own file."""
    by: Keys
    """The id in a row. Without it a row is known by its index or key."""
    value: str
    """The key of what is wanted from a row, or a text with such keys in braces. Empty if the row is that itself."""
    via: Keys
    """The id of another row, for a row that is only a part of that one."""
    part: Keys
    """Which of that model's meshes it is."""


@dataclass(frozen=True)
class Asset:
    """How an entry names its model or its primitive."""

    slot: Slot
    table: AssetTable | None = None
    folder: str = ""
    """What paths start from, from the project's root."""
    scale: float = 1
    up: str = "y"
    has_raw_fbx: bool = False
    """The engine takes an FBX file's numbers as they are, whatever unit the file states."""
    is_indirect: bool = False
    """The path is a data file's, which names the model."""
    size: Keys = ()
    """The key of a primitive's extents."""


@dataclass(frozen=True)
class Components:
    at: Keys
    """Empty if they are keys of the entry itself."""
    type: str = ""
    """The key that tells them apart. Empty if each stands under its name."""
    values: str = ""
    """The key that holds a component's values, if they aren't beside its type."""
    id: str = ""
    """A key whose value no two components share."""


@dataclass(frozen=True)
class Reference:
    """How one entry names others in the hierarchy."""

    keys: Keys
    target: Keys = ()
    """What it holds of the other entry, if that isn't the id."""
    item: str = ""
    """The key of each reference in a list of maps."""
    prefix: str = ""


@dataclass(frozen=True)
class Container:
    """A place in the file that holds entries, and how they hang together. Lists that share one have the same object."""

    path: Keys
    keyed_by: str = ""
    """For a map: whether its keys are each entry's "id" or "name"."""
    inside: str = ""
    """The key of a map that wraps each entry."""
    components: Components | None = None
    nested: Keys = ()
    parent: Reference | None = None
    children: Reference | None = None
    roots: Reference | None = None
    has_root: bool = False
    """The first entry without a parent holds all that the engine loads."""
    is_local: bool = True
    example: Values = field(default_factory=dict)
    """An entry as the file would have it, which new ones are modelled on while there is no other."""

    def __hash__(self) -> int:
        return hash(self.path)

    @property
    def has_hierarchy(self) -> bool:
        return bool(self.nested or self.parent or self.children)

    @property
    def paths(self) -> list[Keys]:
        return list(filter(None, (self.nested, *(it.keys for it in (self.parent, self.children) if it))))


@dataclass(frozen=True)
class Transform:
    """Where an entry has its place, and how that is spelled."""

    position: Slot
    rotation: Slot
    scale: Slot
    matrix: Keys
    matrix_order: str
    plane: str
    rotations: str
    angles: str
    euler_order: str
    faces: str
    """The entry's own axis along which a light or camera points."""

    @property
    def is_direction(self) -> bool:
        """Whether the rotation is only the way that a light or camera points."""
        return self.rotations in ("direction", "reverse_direction")

    @property
    def is_about_axis(self) -> bool:
        return self.rotations in ("angle_axis", "axis_angle")

    @cached_property
    def paths(self) -> list[Keys]:
        return [self.matrix] if self.matrix else [*self.position.paths, *self.rotation.paths, *self.scale.paths]


@dataclass(frozen=True)
class EntityList:
    """The entries of one kind in a container."""

    title: str
    container: Container
    kind: str
    match: dict[Keys, object]
    """Keys and values that mark this kind's entries in a list that several kinds share."""
    has: tuple[Keys, ...]
    """Components or keys that mark them."""
    when: Values
    """Field values that all entries have without saying so."""
    id: Keys
    name: Keys
    label: Keys
    """What an entry without a name is called after."""
    unique_names: bool
    unique: tuple[Keys, ...]
    """Further keys whose values no two entries share."""
    transform: Transform
    tags: Keys
    model: Asset | None
    primitive: Asset | None
    fields: dict[str, Slot]
    new_entry: Values
    is_automatic: bool = False
    """It comes from `other_kinds`."""

    def __hash__(self) -> int:
        return hash(self.title)

    @property
    def path(self) -> Keys:
        return self.container.path

    @cached_property
    def has_ids(self) -> bool:
        return bool(self.id) or self.container.keyed_by == "id"

    @cached_property
    def own_paths(self) -> list[Keys]:
        """The places in an entry that aren't a field's."""
        single = (*self.match, self.id, self.name, self.tags, *self.unique)
        return [*filter(None, single), *self.transform.paths, *self.container.paths]


@dataclass(frozen=True)
class Layout:
    name: str
    label: str
    syntax: str
    suffixes: tuple[str, ...]
    space: Space
    scenes: Keys | None
    """Where a file may hold several scenes. All other paths then start from a scene."""
    level_name: Keys
    vectors: str
    ids: str
    typed_numbers: bool
    """Whether the engine tells `2` from `2.0`."""
    omit_defaults: bool
    """Whether a component's keys may be left out, so that none is written just because other entries have it."""
    settings: dict[str, Keys]
    geometry_file: str
    plain_geometry: bool
    new_file: Values
    lists: tuple[EntityList, ...]
    """In the order in which an entry is tried against them."""

    @property
    def has_own_label(self) -> bool:
        return self.label != self.name

    @property
    def subject(self) -> str:
        """What a warning calls the format. A detected one's name, such as `game`, would tell a designer nothing."""
        return self.label if self.has_own_label else "the engine's file"

    @cached_property
    def containers(self) -> list[Container]:
        """In the project file's order."""
        return list(dict.fromkeys(part.container for part in self.lists if not part.is_automatic))

    def needs_unique_name(self, part: EntityList) -> bool:
        is_named_in_references = bool(part.container.parent or part.container.children) and self.ids != "index"
        return not part.has_ids and (part.unique_names or is_named_in_references)

    def list_titled(self, title: str) -> EntityList:
        return next(part for part in self.lists if part.title == title)

    def last_list_in(self, container: Container) -> EntityList:
        """An entry that fits no list is still taken to be spelled like those of this one."""
        return next(part for part in reversed(self.lists) if part.container is container)
