"""Levelsmith's own format, as JSON or YAML."""

import re
from dataclasses import asdict, fields
from operator import attrgetter
from pathlib import Path

from ..core.level import Entity, Level, is_ref, same_entity
from ..core.project import Project
from ..core.values import Value, Values, same_value
from .format import Format, LevelFile, Source, Written
from .native_reading import LEVEL_VERSION, read_level
from .syntax import JSON, YAML, Edited, Inline, Presented, Syntax
from .syntax.values import is_flat

_NESTED = (list, dict)
_ENTITY_PARTS = attrgetter(*(field.name for field in fields(Entity)))
_OPENS_LIKE_JSON = re.compile(r"\s*(\{|//|/\*)")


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
        return read_level(source.document(self.syntax), source.path.stem, source.project.space)

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        if base is None:
            return Written(self.syntax.dump(_level_data(level, _new_entities(level.entities))))
        document = base.source.document(self.syntax)
        stored = document.data.get("entities") or []
        entities = _updated_entities(level.entities, base.level.entities, stored)
        data = _updated(document.data, _level_data(base.level, stored), _level_data(level, entities))
        return Written(*document.patched_with_notes(data))


def _new_entities(entities: list[Entity]) -> Presented:
    traits = [(entity.kind, len(entity.tags), entity.parent is None, not entity.components) for entity in entities]
    return Presented(map(_ENTITY_PARTS, entities), lambda parts: _entity_data(Entity(*parts)), traits)


def _updated_entities(entities: list[Entity], old: list[Entity], stored: list[Values]) -> list[Values]:
    """Return each entity's data: for one that hasn't changed, the very map that the file holds."""
    untouched = dict(zip(map(id, old), stored, strict=True))
    found = [untouched.pop(id(entity), None) for entity in entities]
    others = {entity.id: (entity, untouched[id(entity)]) for entity in old if id(entity) in untouched}

    def updated(entity: Entity) -> Values:
        if entity.id not in others:
            return _entity_data(entity)
        was, data = others[entity.id]
        return data if same_entity(entity, was) else _updated(data, _entity_data(was), _entity_data(entity))

    return [updated(entity) if data is None else data for entity, data in zip(entities, found, strict=True)]


def _updated(stored: Values, before: Values, after: Values) -> Values:
    """Apply to a file's map what changed from `before` to `after`, so that keys it left out stay out."""
    updated = {}
    for key, value in after.items():
        if key not in before or not same_value(before[key], value):
            updated[key] = value
        elif key in stored:
            updated[key] = stored[key]
    unspoken = {key: value for key, value in stored.items() if key not in before and key not in after}
    return Edited(stored, updated | unspoken)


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


def _entity_data(entity: Entity) -> Values:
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
