"""Asks a level's format what its engine draws for an entity: a model, or a primitive."""

import contextlib
from functools import cached_property

import bpy

from ...core.errors import LevelError
from ...core.model.level import Entity
from ...exporters.engines.layouts import LayoutFormat
from ...exporters.engines.shapes import Look
from ...exporters.format import Source
from ...exporters.formats import FORMATS
from ..storage import entities, id_properties, levels, own_file

_NOTHING = Look()


class Looks:
    def __init__(self, scene: bpy.types.Scene, source: Source | None = None) -> None:
        """An entry may point into a table of its file. That is `source` while one is loaded, and else the base."""
        self._scene, self._project, self._arriving = scene, levels.project_of(scene), source

    def of(self, entity: Entity) -> Look:
        if self._format:
            return self._format.look_of(entity, self._source, self._project)
        if not entity.components:
            return _NOTHING
        # A level that was converted from an engine's format still has that engine's components.
        engines = (it for it in FORMATS.values() if isinstance(it, LayoutFormat) and it.new_primitives)
        looks = (engine.look_of(entity, None, self._project) for engine in engines)
        return next((look for look in looks if look.shape or look.model), _NOTHING)

    def of_object(self, obj: bpy.types.Object) -> Look:
        components = entities.components_of(obj)
        if not (components or self._format):
            return _NOTHING
        fields, extras = id_properties.fields(obj), entities.readable(obj, entities.EXTRAS)
        return self.of(Entity("", entities.kind_name(obj), "", fields=fields, components=components, extras=extras))

    @cached_property
    def _format(self) -> LayoutFormat | None:
        with contextlib.suppress(LevelError):  # An export says what is wrong with it.
            format = own_file.format_of(self._scene, self._project)
            return format if isinstance(format, LayoutFormat) else None
        return None

    @cached_property
    def _source(self) -> Source | None:
        if self._arriving:
            return self._arriving
        base = own_file.readable_base(self._scene, self._project)
        return base.source if base and self._format and base.format.name == self._format.name else None
