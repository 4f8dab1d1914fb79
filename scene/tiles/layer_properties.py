"""The properties through which panels and scripts change tile layers. They store nothing themselves."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty

from ..feedback import alerting
from ..storage import id_properties, levels
from . import cutaway, layers
from .canvas import Canvas


def _accessors(name: str, key: str, clean: Callable[[Any], Any]) -> dict[str, Any]:
    def write(proxy: bpy.types.PropertyGroup, value: Any) -> None:
        collection, scene = proxy.id_data, layers.scene_of(proxy.id_data)
        canvas = Canvas(scene, collection)
        if clean(value) in ("", getattr(canvas.layer, name)):
            return
        setattr(canvas.layer, name, layers.unused_name(scene, clean(value)) if name == "name" else clean(value))
        with alerting("The layer was not changed"):
            id_properties.require_editable(collection)
            if name == "tile" or (name == "height" and canvas.placer().rimmed):  # Sides reach down to 0.
                canvas.redraw()
            layers.write_header(collection, canvas.layer)
            layers.arrange(scene)
            cutaway.follow(scene)

    return {"get": lambda proxy: id_properties.get(proxy.id_data, key, "" if name == "name" else 0), "set": write}


class LayerProxy(bpy.types.PropertyGroup):
    label: StringProperty(
        name="Name", description="The layer's name in the level file", **_accessors("name", layers.NAME, str.strip)
    )
    height: FloatProperty(
        name="Height",
        description="Where the layer's tiles are walked on, in the game's units",
        options=set(),
        **_accessors("height", layers.HEIGHT, id_properties.short_float),
    )
    tile: FloatProperty(
        name="Cell Size",
        description="The side of the layer's cells, in the game's units",
        min=0.001,
        options=set(),
        **_accessors("tile", layers.TILE, id_properties.short_float),
    )


def active_index(_options: object) -> int:
    """Return the active layer's place among all collections, which is what Blender's list widget goes by."""
    layer = layers.active_layer(bpy.context.scene)
    return next((index for index, collection in enumerate(bpy.data.collections) if collection == layer), -1)


def set_active_index(_options: object, index: int) -> None:
    if (layer := bpy.data.collections[index]) in layers.all_layers(bpy.context.scene):
        layers.activate(bpy.context.scene, layer)
        cutaway.follow(bpy.context.scene)


def _owns_geometry(scene: bpy.types.Scene) -> bool:
    return levels.is_level(scene) and bool(scene.get(layers.OWNS_GEOMETRY))


def _set_owns_geometry(scene: bpy.types.Scene, owns: bool) -> None:
    scene[layers.OWNS_GEOMETRY] = owns
    if not owns:
        id_properties.drop_field(scene, "tile_geometry")


def _set_hide_above(scene: bpy.types.Scene, hides: bool) -> None:
    if levels.is_level(scene) and scene.is_editable:
        cutaway.switch(scene, hides)


classes = (LayerProxy,)
PROPERTIES = {
    "Collection.levelsmith_layer": PointerProperty(type=LayerProxy),
    "Scene.levelsmith_tile_geometry": BoolProperty(
        name="Export Meshes",
        description="Write the tiles to a .glb of their own, for a game that doesn't draw the layers itself",
        get=_owns_geometry,
        set=_set_owns_geometry,
        options=set(),
    ),
    "Scene.levelsmith_hide_above": BoolProperty(
        name="Hide Above",
        description="Hide the storeys above this one. They are still exported and checked",
        get=cutaway.is_on,
        set=_set_hide_above,
        options=set(),
    ),
}
