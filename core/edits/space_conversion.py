"""Expresses a level in another space, leaving everything where it is in the world."""

from dataclasses import replace

from ..geometry.grid import Grid
from ..geometry.numbers import round_lengths, round_rotation
from ..geometry.space import Space
from ..model.curve_field import with_spare_curve
from ..model.fields import Field
from ..model.level import Entity, Level
from ..project.settings import Project
from ..tiles.conversion import convert_layers
from ..values import Values
from ..vectors import vec3


def convert_level(level: Level, space: Space, project: Project) -> Level:
    if level.space == space:
        return level
    return replace(
        level,
        space=space,
        settings=convert_settings(level.settings, level.space, space, project),
        entities=[convert_entity(entity, level.space, space, project) for entity in level.entities],
        layers=convert_layers(level.layers, level.space, space, project),
    )


def convert_settings(settings: Values, old: Space, new: Space, project: Project) -> Values:
    settings = _convert_fields(settings, project.level_fields, old, new)
    if not isinstance(stated := settings.get("grid"), dict):
        return settings
    grid = Grid.from_setting(stated, Grid(old.units_per_meter))
    return settings | {"grid": stated | grid.converted(old, new).to_setting()}


def _convert_fields(values: Values, specs: dict[str, Field], old: Space, new: Space, aimed: bool = False) -> Values:
    specs = with_spare_curve(specs, values)
    return {
        name: specs[name].converted(value, old, new, aimed) if name in specs else value
        for name, value in values.items()
    }


def convert_entity(entity: Entity, old: Space, new: Space, project: Project) -> Entity:
    kind = project.kind(entity.kind)
    position = new.point_to_game(old.point_to_blender(entity.position))
    rotation = new.rotation_to_game(old.rotation_to_blender(entity.rotation, kind.aimed), kind.aimed)
    return replace(
        entity,
        position=vec3(round_lengths(position, new.units_per_meter)),
        rotation=round_rotation(rotation),
        scale=new.local_axes(kind.aimed).swap(old.local_axes(kind.aimed).swap(entity.scale)),
        fields=_convert_fields(entity.fields, kind.possible_fields, old, new, kind.aimed),
        components={
            name: _convert_fields(values, project.component(name).fields, old, new, kind.aimed)
            for name, values in entity.components.items()
        },
    )
