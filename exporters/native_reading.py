"""Reads and checks the data of Levelsmith's own level file."""

import math
from collections.abc import Iterable
from itertools import chain, repeat, starmap
from operator import ge
from types import NoneType
from typing import Any

from ..core.bulk import types_of
from ..core.errors import DuplicateIdError, NewerVersionError
from ..core.garbage import without_garbage_collection
from ..core.ids import id_from
from ..core.level import Entity, Level
from ..core.numbers import FLOAT32_MAX, is_integer, is_positive
from ..core.rotations import IDENTITY
from ..core.space import HANDEDNESS, UP_AXES, Space
from ..core.tiles.validation import find_fault
from ..core.values import Raw, Value, Values
from ..core.vectors import ONES
from .syntax import Document
from .values import REQUIRED, MapReader

LEVEL_VERSION = 1

_SURELY_A_ROTATION = 1e-6
_LEVEL_KEYS = frozenset(("levelsmith", "id", "name", "space", "settings", "entities", "layers"))
_ENTITY_KEYS = frozenset(
    ("id", "name", "kind", "parent", "position", "rotation", "scale", "tags", "fields", "components")
)


@without_garbage_collection()
def read_level(document: Document, file_stem: str, project_space: Space) -> Level:
    """The file's stem and the project's space stand in for a name and a space that the file leaves out."""
    root = MapReader(document, (), document.data, "the level")
    version = root.value("levelsmith", REQUIRED, lambda value: is_integer(value) and value > 0, "a format version")
    if version > LEVEL_VERSION:
        cause = f"format version {version} is newer than this Levelsmith reads ({LEVEL_VERSION}). Upgrade Levelsmith"
        raise NewerVersionError(cause, document.line_of(("levelsmith",)))
    name = root.text("name", file_stem)
    return Level(
        id=root.text("id", "") or id_from(name),
        name=name,
        space=_read_space(root.map("space"), project_space),
        settings=root.values("settings"),
        entities=_read_entities(root),
        layers=[_read_layer(layer) for layer in root.maps("layers", "layer")],
        extras=root.others(_LEVEL_KEYS),
    )


def _read_space(space: MapReader, default: Space) -> Space:
    return Space(
        space.value("up", default.up, UP_AXES.__contains__, '"y" or "z"'),
        space.value("handedness", default.handedness, HANDEDNESS.__contains__, '"right" or "left"'),
        space.value("units_per_meter", default.units_per_meter, is_positive, "above 0"),
    )


def _read_layer(reader: MapReader) -> Values:
    if isinstance(name := reader.data.get("name"), str):
        reader.subject = f'layer "{name}"'
    if fault := find_fault(reader.data):
        raise reader.error(fault.cause, *fault.keys)
    return reader.data


def _read_entities(root: MapReader) -> list[Entity]:
    items = root.data.get("entities")
    entities = _plain_entities(items) if isinstance(items, list) else None
    if entities is not None and len({entity.id for entity in entities}) == len(entities):
        return entities
    return _checked_entities(root)


def _plain_entities(items: list[Raw]) -> list[Entity] | None:
    """Check all entities key by key, which is many times quicker. Return None if any needs a closer look."""

    def column(key: str, default: Value = None) -> list[Raw]:
        return [item.get(key, default) for item in items]

    if not _are(items, dict):
        return None
    ids, kinds, parents = column("id"), column("kind"), column("parent")
    names = [item.get("name", item.get("id")) for item in items]
    positions, rotations, scales = column("position"), column("rotation", [*IDENTITY]), column("scale", [*ONES])
    tags, fields, components = column("tags", []), column("fields", {}), column("components", {})
    is_plain = (
        _are(chain(ids, kinds, names), str)
        and all(chain(ids, kinds))
        and _are(parents, str, NoneType)
        and _are_vectors(positions + scales, 3)
        and _are_vectors(rotations, 4)
        and min(starmap(math.hypot, rotations), default=1) > _SURELY_A_ROTATION
        and _are(tags, list)
        and _are(chain.from_iterable(tags), str)
        and _are(fields + components, dict)
        and _are(chain.from_iterable(map(dict.values, components)), dict)
    )
    if not is_plain:
        return None
    no_extras: Values = {}
    extras = [
        no_extras if _ENTITY_KEYS.issuperset(item) else {key: item[key] for key in item if key not in _ENTITY_KEYS}
        for item in items
    ]
    transforms = (map(tuple, vectors) for vectors in (positions, rotations, scales))
    columns: list[Any] = [ids, kinds, names, *transforms, parents, tags, fields, components, extras]
    return list(map(Entity, *columns))


def _are(values: Iterable[Value], *types: type) -> bool:
    return types_of(values).issubset(types)


def _are_vectors(vectors: list[Raw], length: int) -> bool:
    if not _are(vectors, list) or not set(map(len, vectors)) <= {length}:
        return False
    parts = list(chain.from_iterable(vectors))
    return _are(parts, int, float) and all(map(ge, repeat(FLOAT32_MAX), map(abs, parts)))


def _checked_entities(root: MapReader) -> list[Entity]:
    entities = []
    readers: dict[str, MapReader] = {}
    for reader in root.maps("entities", "entity"):
        entity = _read_entity(reader)
        first = readers.setdefault(entity.id, reader)
        if first is not reader:
            line = root.document.line_of((*first.path, "id"))
            error = reader.error(f'duplicate id "{entity.id}", also on line {line}. Give one of them another id', "id")
            raise DuplicateIdError(error.cause, error.line)
        entities.append(entity)
    return entities


def _read_entity(reader: MapReader) -> Entity:
    entity_id = reader.text("id", REQUIRED)
    name = reader.text("name", entity_id)
    reader.subject = f'entity "{name}"'
    kind = reader.text("kind", REQUIRED)
    for key, text in (("id", entity_id), ("kind", kind)):
        if not text:
            raise reader.error(f'"{key}" is empty', key)
    components = reader.map("components")
    return Entity(
        id=entity_id,
        kind=kind,
        name=name,
        position=reader.vector("position", REQUIRED),
        rotation=reader.quaternion("rotation", IDENTITY),
        scale=reader.vector("scale", ONES),
        parent=reader.text("parent", None),
        tags=reader.texts("tags"),
        fields=reader.values("fields"),
        components={component: components.values(component) for component in components.data},
        extras=reader.others(_ENTITY_KEYS),
    )
