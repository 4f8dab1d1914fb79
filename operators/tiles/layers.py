"""Adding, removing and ordering tile layers."""

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty

from ...core.errors import LevelError
from ...core.geometry.numbers import is_number
from ...core.tiles.layer import Layer
from ...scene.migration.preparing import prepare
from ...scene.storage import id_properties, levels
from ...scene.tiles import cutaway, layers, storeys
from ...scene.tiles.targets import size_in_use
from ..base import LevelOperator, ObjectModeOperator

_FRESH = {"SKIP_SAVE"}


class LEVELSMITH_OT_add_tile_layer(ObjectModeOperator):
    """Add a tile layer, and make it the one that is painted on"""

    bl_idname = "levelsmith.add_tile_layer"
    bl_label = "Add Tile Layer"
    bl_options = {"REGISTER", "UNDO"}

    name: StringProperty(name="Name", description="The layer's name in the level file", options=_FRESH)
    height: FloatProperty(name="Height", description="Where its tiles are walked on, in game units", options=_FRESH)
    tile: FloatProperty(name="Cell Size", description="In game units. With 0, it is the grid's", min=0, options=_FRESH)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if not self.properties.is_property_set("tile"):
            self.tile = size_in_use(context.scene, context.window_manager.levelsmith_tiles.tile_name)
        if not self.properties.is_property_set("height"):
            self.height = storeys.current(context.scene).height
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        if not (is_number(self.height) and is_number(self.tile)):
            raise LevelError(f"A layer can't have the height {self.height} and the tile size {self.tile}")
        prepare(scene)
        name = layers.unused_name(scene, self.name or ("layer" if layers.all_layers(scene) else "ground"))
        tile = id_properties.short_float(self.tile) or levels.grid_of(scene).tile
        layers.add_layer(scene, Layer(name, id_properties.short_float(self.height), tile))
        cutaway.follow(scene)


class _ActiveLayerOperator(LevelOperator):
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        layer = layers.active_layer(context.scene)
        return (
            cls.in_object_mode(context)
            and cls.requires(layer, "There is no tile layer yet")
            and cls.requires(layer and layer.is_editable, "The layer is linked from another file")
        )


class LEVELSMITH_OT_remove_tile_layer(_ActiveLayerOperator):
    """Remove the active layer and its tiles"""

    bl_idname = "levelsmith.remove_tile_layer"
    bl_label = "Remove Tile Layer"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        layer = layers.active_layer(context.scene)
        return super().poll(context) and cls.requires(layer and not layer.hide_select, "Unlock the layer first")

    def run(self, context: bpy.types.Context) -> None:
        if layer := layers.active_layer(context.scene):
            height = storeys.current(context.scene).height
            layers.remove_layer(context.scene, layer)
            layers.arrange(context.scene)
            if layers.CHOSEN_FLOOR in context.scene:
                storeys.choose(context.scene, height)
            cutaway.follow(context.scene)


class LEVELSMITH_OT_move_tile_layer(_ActiveLayerOperator):
    """Move the active layer in the list"""

    bl_idname = "levelsmith.move_tile_layer"
    bl_label = "Move Tile Layer"

    by: IntProperty(name="By", description="Places towards the top of the list, which is the end of the file")

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        way = "up" if properties.by > 0 else "down"
        return f"Move the active layer {way}. Of layers at one height, the one nearest the top lies over the others"

    def run(self, context: bpy.types.Context) -> None:
        order = layers.all_layers(context.scene)
        if layer := layers.active_layer(context.scene):
            index = order.index(layer)
            order.insert(max(index + self.by, 0), order.pop(index))
            layers.put_in_order(context.scene, order)
            layers.activate(context.scene, layer)


classes = (LEVELSMITH_OT_add_tile_layer, LEVELSMITH_OT_remove_tile_layer, LEVELSMITH_OT_move_tile_layer)
