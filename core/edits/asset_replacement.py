"""Puts one file's path in place of another's, in levels and in the project file."""

import posixpath
from collections.abc import Mapping, MutableMapping, MutableSequence
from dataclasses import dataclass, replace
from typing import Any

import tomlkit

from ..model import prop_names
from ..model.field_types import FIELD_TYPES
from ..model.fields import Field
from ..model.level import Entity, Level, is_ref
from ..model.links import GEOMETRY_SETTINGS
from ..project.settings import Project
from ..values import Value, Values, as_map

_PROSE = ("name", "label", "help", "commands")


@dataclass(frozen=True)
class Replacement:
    """Both paths are from the project's root."""

    old: str
    new: str

    def in_level(self, level: Level, project: Project) -> Level:
        own = {key: level.settings[key] for key in GEOMETRY_SETTINGS if key in level.settings}
        return replace(
            level,
            settings=self._in_fields(level.settings, project.level_fields) | own,
            entities=[self._in_entity(entity, project) for entity in level.entities],
            layers=[self._in_layer(layer) for layer in level.layers],
            extras=self._in_fields(level.extras, {}),
        )

    def in_project_file(self, text: str) -> str:
        """Change kinds' models, defaults and the like, and keep the comments."""
        document = tomlkit.parse(text)
        self._in_toml(document)
        return tomlkit.dumps(document)

    def _is_old(self, value: Value) -> bool:
        return isinstance(value, str) and posixpath.normpath(value.replace("\\", "/")) == self.old

    def _in_entity(self, entity: Entity, project: Project) -> Entity:
        components = {
            name: self._in_fields(values, project.component(name).fields) for name, values in entity.components.items()
        }
        fields = self._in_fields(entity.fields, project.kind(entity.kind).fields)
        extras, name = self._in_fields(entity.extras, {}), entity.name
        if fields.get("model") != entity.fields.get("model"):
            name = prop_names.following(name, self.old, self.new)
        return replace(entity, name=name, fields=fields, components=components, extras=extras)

    def _in_layer(self, layer: Values) -> Values:
        return layer | {"palette": self._in_value(layer["palette"])} if "palette" in layer else layer

    def _in_fields(self, values: Values, specs: Mapping[str, Field]) -> Values:
        return {name: self._in_field(specs.get(name), value) for name, value in values.items()}

    def _in_field(self, spec: Field | None, value: Value) -> Value:
        """Text that only happens to spell the path is left alone, where the project says that it is text."""
        if spec and spec.record:
            return spec.map_items(value, lambda record: self._in_fields(as_map(record), spec.members))
        return value if spec and not spec.is_path else self._in_value(value)

    def _in_value(self, value: Value) -> Value:
        if isinstance(value, list):
            return [self._in_value(item) for item in value]
        if isinstance(value, dict) and not is_ref(value):
            return {key: self._in_value(item) for key, item in value.items()}
        return self.new if self._is_old(value) else value

    def _in_toml(self, container: Any) -> None:
        keys: list[Any] = []
        if isinstance(container, MutableSequence):
            keys = list(range(len(container)))
        elif isinstance(container, MutableMapping):
            field = FIELD_TYPES.get(str(container.get("type")))
            holds_text = field and field.is_text and not field.is_path
            keys = [] if holds_text else [key for key in container if key not in _PROSE]
        for key in keys:
            if self._is_old(container[key]):
                container[key] = self.new
            else:
                self._in_toml(container[key])
