"""Reads and checks the data of Levelsmith's own level file."""

from ..core.errors import DuplicateIdError, NewerVersionError
from ..core.ids import id_from
from ..core.level import Entity, Level, Values
from ..core.numbers import is_integer, is_number
from ..core.rotations import IDENTITY
from ..core.space import HANDEDNESS, UP_AXES, Space
from ..core.tiles.validation import find_fault
from ..core.vectors import ONES
from .syntax import Document
from .values import REQUIRED, MapReader

LEVEL_VERSION = 1

_LEVEL_KEYS = frozenset(("levelsmith", "id", "name", "space", "settings", "entities", "layers"))
_ENTITY_KEYS = frozenset(
    ("id", "name", "kind", "parent", "position", "rotation", "scale", "tags", "fields", "components")
)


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
        space.value(
            "units_per_meter", default.units_per_meter, lambda value: is_number(value) and value > 0, "above 0"
        ),
    )


def _read_layer(reader: MapReader) -> Values:
    if isinstance(name := reader.data.get("name"), str):
        reader.subject = f'layer "{name}"'
    if fault := find_fault(reader.data):
        raise reader.error(fault.cause, *fault.keys)
    return reader.data


def _read_entities(root: MapReader) -> list[Entity]:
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
