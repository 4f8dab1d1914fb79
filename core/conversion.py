"""Expresses a level in another space, leaving everything where it is in the world."""

from dataclasses import replace

from .grid import Grid
from .kinds import Kind
from .level import Entity, Level, Values
from .numbers import round_lengths, round_rotation
from .project import Project
from .space import Space
from .vectors import vec3


def convert_level(level: Level, space: Space, project: Project) -> Level:
    if level.space == space:
        return level
    entities = [_convert_entity(entity, project.kind(entity.kind), level.space, space) for entity in level.entities]
    settings = convert_settings(level.settings, level.space, space)
    return replace(level, space=space, settings=settings, entities=entities)


def convert_settings(settings: Values, old: Space, new: Space) -> Values:
    if not isinstance(settings.get("grid"), dict):
        return settings
    grid = Grid.from_setting(settings["grid"], Grid(old.units_per_meter))
    return settings | {"grid": settings["grid"] | grid.converted(old, new).to_setting()}


def convert_fields(values: Values, kind: Kind, old: Space, new: Space) -> Values:
    return {
        name: kind.fields[name].converted(value, old, new, kind.aimed) if name in kind.fields else value
        for name, value in values.items()
    }


def _convert_entity(entity: Entity, kind: Kind, old: Space, new: Space) -> Entity:
    position = new.point_to_game(old.point_to_blender(entity.position))
    rotation = new.rotation_to_game(old.rotation_to_blender(entity.rotation, kind.aimed), kind.aimed)
    return replace(
        entity,
        position=vec3(round_lengths(position, new.units_per_meter)),
        rotation=round_rotation(rotation),
        scale=new.local_axes(kind.aimed).swap(old.local_axes(kind.aimed).swap(entity.scale)),
        fields=convert_fields(entity.fields, kind, old, new),
    )
