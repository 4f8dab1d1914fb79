"""A level as the game sees it: every value is in the game's axes and units."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeGuard, TypeVar, cast

from ..geometry.rotations import IDENTITY, Quat
from ..geometry.space import DEFAULT_SPACE, Space
from ..geometry.triangles import Triangles
from ..values import RawMap, Value, Values
from ..vectors import ONES, ZERO, Vec3
from .colliders import FindTriangles, no_triangles

Ref = dict[str, str]
"""A link: the `level` and the `entity` that it leads to."""
V = TypeVar("V", bound=Value)

_NESTED = (list, dict)


@dataclass(slots=True)
class Entity:
    id: str
    kind: str
    name: str
    position: Vec3 = ZERO
    rotation: Quat = IDENTITY
    scale: Vec3 = ONES
    parent: str | None = None
    tags: list[str] = field(default_factory=list)
    fields: Values = field(default_factory=dict)
    components: dict[str, Values] = field(default_factory=dict)
    extras: Values = field(default_factory=dict)
    """Keys of the file that Levelsmith doesn't know."""

    def refs(self) -> Iterator[tuple[str, Ref]]:
        """Yield each link that is set, with the name of its field (`Component.field` in a component)."""
        for name, value in self.fields.items():
            yield from ((name, ref) for ref in refs_in(value))
        for component, values in self.components.items():
            for name, value in values.items():
                yield from ((f"{component}.{name}", ref) for ref in refs_in(value))


@dataclass(slots=True)
class Level:
    id: str
    name: str
    space: Space = DEFAULT_SPACE
    settings: Values = field(default_factory=dict)
    entities: list[Entity] = field(default_factory=list)
    layers: list[RawMap] = field(default_factory=list)
    """Tile layers, as the level file spells them."""
    extras: Values = field(default_factory=dict)
    find_triangles: FindTriangles = field(default=no_triangles, compare=False, repr=False)
    find_node: Callable[[str], Triangles | None] | None = field(default=None, compare=False, repr=False)
    """In a level that was read from a file, finds a collider's triangles as the game does: by its id alone."""

    def by_id(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.entities}


def lineage(id: str | None, entities: Mapping[str, Entity]) -> list[Entity]:
    """Return an entity and its ancestors, as far as they are among `entities`. Parents may form a loop."""
    found: dict[str, Entity] = {}
    while id is not None and id in entities and id not in found:
        found[id] = entities[id]
        id = entities[id].parent
    return list(found.values())


def is_ref(value: object) -> TypeGuard[Ref]:
    """Recognise a link by its shape, so that links hold even in fields that no kind describes."""
    return isinstance(value, dict) and isinstance(value.get("entity"), str) and isinstance(value.get("level"), str)


def refs_in(value: Value) -> Iterator[Ref]:
    if is_ref(value):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, list | dict):
                yield from refs_in(item)


def map_refs(value: V, change: Callable[[Ref], Ref]) -> V:
    """Return a value of the same shape, with `change` applied to each link in it."""
    return cast("V", _mapped(value, change))


def _mapped(value: Value, change: Callable[[Ref], Ref]) -> Value:
    if isinstance(value, dict):
        if is_ref(value):
            return change(value)
        return {key: _mapped(item, change) if isinstance(item, _NESTED) else item for key, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change) if isinstance(item, _NESTED) else item for item in value]
    return value


def same_entity(a: Entity, b: Entity) -> bool:
    if a is b:
        return True
    return (
        a == b
        and _same_booleans(a.fields, b.fields)
        and (not a.components or _same_booleans(a.components, b.components))
        and (not a.extras or _same_booleans(a.extras, b.extras))
    )


def _same_booleans(a: Any, b: Any) -> bool:
    """Of two maps or lists that Python finds equal: tell whether neither has a boolean where the other has a number."""
    for key, value in a.items() if isinstance(a, dict) else enumerate(a):
        kind = type(value)
        if kind is str or value is (other := b[key]):
            continue
        if kind is float or kind is int:
            if type(other) is bool:
                return False
        elif kind is bool or (isinstance(value, _NESTED) and not _same_booleans(value, other)):
            return False
    return True
