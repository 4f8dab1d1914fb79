"""Levelsmith's own format, as JSON or YAML."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import chain, count, repeat, starmap
from operator import ge
from pathlib import Path
from types import NoneType
from typing import Any

from ..core.bulk import types_of, without_garbage_collection
from ..core.errors import DuplicateIdError, NewerVersionError
from ..core.geometry.numbers import FLOAT32_MAX
from ..core.geometry.rotations import IDENTITY
from ..core.geometry.space import HANDEDNESS, UP_AXES, Space
from ..core.model.ids import id_from
from ..core.model.level import Entity, Level, is_ref, same_entity
from ..core.parsing.expected import POSITIVE, VERSION, one_of
from ..core.project.sections.export import ExportOptions
from ..core.project.settings import Project
from ..core.tiles.validation import find_fault
from ..core.values import Raw, Value, Values, with_changes
from ..core.vectors import ONES
from .format import Format, LevelFile, Source, Written
from .local_transforms import has_locals, with_locals, without_locals
from .syntax import JSON, YAML, Document, Edited, Inline, Presented, Syntax
from .syntax.values import is_flat
from .values import REQUIRED, MapReader

LEVEL_VERSION = 1

_SURELY_A_ROTATION = 1e-6
_LEVEL_KEYS = frozenset(("levelsmith", "id", "name", "space", "settings", "entities", "layers"))
_ENTITY_KEYS = frozenset(
    ("id", "name", "kind", "parent", "position", "rotation", "scale", "tags", "fields", "components")
)

_Known = Mapping[int, Entity]
"""Entities that have been read, by the identity of their maps, which a later version of the text shares."""

_NESTED = (list, dict)
_OPENS_LIKE_JSON = re.compile(r"\s*(\{|//|/\*)")


@without_garbage_collection()
def _read_level(document: Document, file_stem: str, project_space: Space, known: _Known) -> Level:
    """The file's stem and the project's space stand in for a name and a space that the file leaves out."""
    document.refuse_repeats()  # In a file that Levelsmith wrote, that is the trace of a bad merge.
    root = MapReader(document, (), document.data, "the level")
    version = root.value("levelsmith", REQUIRED, VERSION.called("a format version"))
    if version > LEVEL_VERSION:
        cause = f"format version {version} is newer than this Levelsmith reads ({LEVEL_VERSION}). Upgrade Levelsmith"
        raise NewerVersionError(cause, document.line_of(("levelsmith",)))
    name = root.text("name", file_stem)
    return Level(
        id=root.text("id", "") or id_from(name),
        name=name,
        space=_read_space(root.map("space"), project_space),
        settings=root.values("settings"),
        entities=_read_entities(root, known),
        layers=[_read_layer(layer) for layer in root.maps("layers", "layer")],
        extras=root.others(_LEVEL_KEYS),
    )


def _read_space(space: MapReader, default: Space) -> Space:
    return Space(
        space.value("up", default.up, one_of(UP_AXES, '"y" or "z"')),
        space.value("handedness", default.handedness, one_of(HANDEDNESS, '"right" or "left"')),
        space.value("units_per_meter", default.units_per_meter, POSITIVE.called("above 0")),
    )


def _read_layer(reader: MapReader) -> Values:
    if isinstance(name := reader.data.get("name"), str):
        reader.subject = f'layer "{name}"'
    if fault := find_fault(reader.data):
        raise reader.error(fault.cause, *fault.keys)
    return reader.data


def _read_entities(root: MapReader, known: _Known) -> list[Entity]:
    items = root.data.get("entities")
    if isinstance(items, list) and (new := _plain_entities([it for it in items if id(it) not in known])) is not None:
        fresh = iter(new)
        entities = [known.get(id(item)) or next(fresh) for item in items]
        if len({entity.id for entity in entities}) == len(entities):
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


class NativeFormat(Format):
    def __init__(self, name: str, syntax: Syntax, suffixes: tuple[str, ...]) -> None:
        self.name, self.label = name, f"Levelsmith {name.upper()}"
        self.syntax, self.suffixes = syntax, suffixes

    def recognises(self, source: Source) -> bool:
        # Much broken JSON is valid YAML, and must get JSON's error instead of passing as the other format.
        named_so = source.path.suffix.lower() in self.suffixes
        if self.syntax is YAML and not named_so and _OPENS_LIKE_JSON.match(source.text.content):
            return False
        return "levelsmith" in source.text.content and "levelsmith" in source.root(self.syntax)

    def read(self, source: Source) -> Level:
        return without_locals(self._as_written(source, {}))

    def read_after(self, source: Source, earlier: LevelFile) -> Level:
        root = earlier.source.document(self.syntax).data
        known = dict(zip(map(id, root.get("entities") or ()), earlier.level.entities, strict=True))
        return without_locals(self._as_written(source, {} if has_locals(root) else known))

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        had_locals = base is not None and has_locals(base.source.root(self.syntax))
        # Away from its project, as in a merge of temporary files, a level keeps what it had.
        wants_locals = project.section(ExportOptions).local_transforms if project.root else had_locals
        level, losses = with_locals(level) if wants_locals else (level, ())
        if base is None:
            return Written(self.syntax.dump(new_level_data(level)), losses)
        old = self._as_written(base.source, {}) if had_locals else base.level
        document = base.source.document(self.syntax)
        stored = document.data.get("entities") or []
        entities = _updated_entities(level.entities, old.entities, stored)
        data = _updated(document.data, _level_data(old, stored), _level_data(level, entities))
        content, notes = document.patched_with_notes(data)
        return Written(content, (*notes, *losses))

    def _as_written(self, source: Source, known: _Known) -> Level:
        return _read_level(source.document(self.syntax), source.path.stem, source.project.space, known)


def new_level_data(level: Level) -> Values:
    return _level_data(level, _new_entities(level.entities))


def _new_entities(entities: list[Entity]) -> Presented:
    traits = [(entity.kind, len(entity.tags), entity.parent is None, not entity.components) for entity in entities]
    return Presented(entities, entity_data, traits)


def _updated_entities(entities: list[Entity], old: list[Entity], stored: list[Values]) -> list[Values]:
    """Return each entity's data: for one that hasn't changed, the very map that the file holds."""
    rows = dict(zip(map(id, old), count()))
    untouched = list(map(rows.pop, map(id, entities), repeat(None)))
    others = {old[row].id: (old[row], stored[row]) for row in rows.values()}

    def updated(entity: Entity) -> Values:
        if entity.id not in others:
            return entity_data(entity)
        was, data = others[entity.id]
        return data if same_entity(entity, was) else _updated(data, entity_data(was), entity_data(entity))

    return [updated(entity) if row is None else stored[row] for entity, row in zip(entities, untouched, strict=True)]


def _updated(stored: Values, before: Values, after: Values) -> Values:
    return Edited(stored, with_changes(stored, before, after, after.get))


def _level_data(level: Level, entities: list[Values]) -> Values:
    data: Values = {
        "levelsmith": LEVEL_VERSION,
        "id": level.id,
        "name": level.name,
        "space": Inline(asdict(level.space)),
        "settings": {key: _inline(value) if key == "grid" else _styled(value) for key, value in level.settings.items()},
        "entities": entities,
        "layers": [
            layer | {"palette": _inline(layer["palette"])} if "palette" in layer else layer for layer in level.layers
        ],
    }
    return data | {key: value for key, value in level.extras.items() if key not in data}


def entity_data(entity: Entity) -> Values:
    data: Values = {"id": entity.id, "name": entity.name, "kind": entity.kind}
    if entity.parent is not None:
        data["parent"] = entity.parent
    data["position"] = list(entity.position)
    data["rotation"] = list(entity.rotation)
    data["scale"] = list(entity.scale)
    data["tags"] = entity.tags
    data["fields"] = {
        name: _styled(value) if isinstance(value, _NESTED) else value for name, value in entity.fields.items()
    }
    if entity.components:
        data["components"] = {name: Inline(values) for name, values in entity.components.items()}
    for key, value in entity.extras.items():
        data.setdefault(key, value)
    return data


def _styled(value: Value) -> Value:
    """Put each link on one line."""
    if isinstance(value, list):
        return value if is_flat(value) else [Inline(item) if is_ref(item) else item for item in value]
    return Inline(value) if is_ref(value) else value


def _inline(value: Value) -> Value:
    if isinstance(value, list):
        return [_inline(item) for item in value]
    return Inline(value) if isinstance(value, dict) else value


JSON_FORMAT = NativeFormat("json", JSON, (".json",))
YAML_FORMAT = NativeFormat("yaml", YAML, (".yaml", ".yml"))
