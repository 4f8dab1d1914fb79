"""The inspector's widgets that every entity has: its transform in game coordinates, and a new tag."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy import props

from ...core.vectors import ONES, ZERO, Vec3
from ...scene.editing import game_transform, value_editing
from ...scene.feedback import alerting
from ...scene.storage import entities
from .widgets import changed_parts


def _channel(channel: str, description: str, default: Vec3, step: int) -> Any:
    def get(_self: object) -> Vec3:
        obj = bpy.context.view_layer.objects.active
        return game_transform.read(obj, channel) if entities.is_entity(obj) else default

    def put(self: object, shown: Sequence[float]) -> None:
        if parts := changed_parts(shown, get(self)):
            game_transform.write(value_editing.selected_entities(bpy.context), channel, parts)

    return props.FloatVectorProperty(
        name=channel.title(),
        description=description,
        default=default,
        subtype="XYZ",
        precision=3,
        step=step,
        options=set(),
        get=get,
        set=put,
    )


def _add_tag(_self: object, tag: str) -> None:
    if tag.strip():
        with alerting("The tag was not added"):
            value_editing.add_tag(bpy.context, tag)


def _known_tags(_self: object, context: bpy.types.Context, _text: str) -> list[str]:
    return list({tag for obj in bpy.data.objects if entities.TAGS in obj for tag in entities.get_tags(obj)})


class LevelsmithSelection(bpy.types.PropertyGroup):
    position: _channel(game_transform.POSITION, "In the world, in the game's axes and units", ZERO, 10)
    rotation: _channel(game_transform.ROTATION, "Degrees about the game's axes, with the turn about up last", ZERO, 100)
    scale: _channel(game_transform.SCALE, "In the world, along the entity's own game axes", ONES, 10)
    new_tag: props.StringProperty(
        name="Add Tag",
        description="Type a new tag or choose one that is in use, for all the selected entities",
        get=lambda _self: "",
        set=_add_tag,
        search=_known_tags,
        search_options={"SORT", "SUGGESTION"},
    )


classes = (LevelsmithSelection,)
PROPERTIES = {"Scene.levelsmith_selection": props.PointerProperty(type=LevelsmithSelection)}
