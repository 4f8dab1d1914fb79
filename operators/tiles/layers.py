"""Adding, removing and ordering tile layers, and going up and down the storeys."""

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty

from ...core.errors import LevelError
from ...core.geometry.numbers import is_number
from ...core.tiles.layer import Layer
from ...scene.migration.preparing import prepare
from ...scene.storage import id_properties, levels
from ...scene.tiles import cutaway, layers, storeys
from ...scene.tiles.targets import size_in_use
from ..base import OBJECT_MODE, LevelOperator, Need, ObjectModeOperator

_FRESH = {"SKIP_SAVE"}


_LAYER = Need(lambda context: layers.active_layer(context.scene), "There is no tile layer yet")
_EDITABLE = Need(lambda context: _layer_of(context).is_editable, "The layer is linked from another file")
_UNLOCKED = Need(lambda context: not _layer_of(context).hide_select, "Unlock the layer first")
_MOST_AT_ONCE = 100


def _layer_of(context: bpy.types.Context) -> bpy.types.Collection:
    layer = layers.active_layer(context.scene)
    assert layer  # The operators need one.
    return layer


class LEVELSMITH_OT_add_tile_layer(ObjectModeOperator):
    """Add a tile layer, and make it the one that is painted on"""

    bl_idname = "levelsmith.add_tile_layer"
    bl_label = "Add Tile Layer"
    bl_options = {"REGISTER", "UNDO"}

    name: StringProperty(name="Name", description="The layer's name in the level file", options=_FRESH)
    height: FloatProperty(name="Height", description="Where its tiles are walked on, in game units", options=_FRESH)
    tile: FloatProperty(name="Cell Size", description="In game units. With 0, it is the grid's", min=0, options=_FRESH)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        tile = size_in_use(context.scene, context.window_manager.levelsmith_tiles.tile_name)
        self.fill_in(tile=tile, height=storeys.current(context.scene).height)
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


class LEVELSMITH_OT_remove_tile_layer(LevelOperator):
    """Remove the active layer and its tiles"""

    bl_idname = "levelsmith.remove_tile_layer"
    bl_label = "Remove Tile Layer"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, _LAYER, _EDITABLE, _UNLOCKED]

    def run(self, context: bpy.types.Context) -> None:
        height = storeys.current(context.scene).height
        layers.remove_layer(context.scene, _layer_of(context))
        layers.arrange(context.scene)
        if layers.CHOSEN_FLOOR in context.scene:
            storeys.choose(context.scene, height)
        cutaway.follow(context.scene)


class LEVELSMITH_OT_move_tile_layer(LevelOperator):
    """Move the active layer in the list"""

    bl_idname = "levelsmith.move_tile_layer"
    bl_label = "Move Tile Layer"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, _LAYER, _EDITABLE]

    by: IntProperty(name="By", description="Places towards the top of the list, which is the end of the file")

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        way = "up" if properties.by > 0 else "down"
        return f"Move the active layer {way}. Of layers at one height, the one nearest the top lies over the others"

    def run(self, context: bpy.types.Context) -> None:
        order, layer = layers.all_layers(context.scene), _layer_of(context)
        index = order.index(layer)
        order.insert(max(index + self.by, 0), order.pop(index))
        layers.put_in_order(context.scene, order)
        layers.activate(context.scene, layer)


class LEVELSMITH_OT_go_to_storey(ObjectModeOperator):
    """Go up or down a storey"""

    bl_idname = "levelsmith.go_to_storey"
    bl_label = "Go to Storey"
    bl_options = {"UNDO"}

    by: IntProperty(
        name="By",
        description="How many storeys to go up, or down if below 0",
        default=1,
        min=-_MOST_AT_ONCE,
        max=_MOST_AT_ONCE,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.by < 0:
            return "Go down a storey (Page Down), and hide what is above it. Below the lowest, start a cellar"
        return "Go up a storey (Page Up). Above the highest, start a new one"

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        prepare(scene)
        before = storeys.current(scene).height
        for _ in range(abs(self.by)):
            _step(scene, 1 if self.by > 0 else -1)
        cutaway.follow(scene)
        storey = storeys.current(scene)
        if context.area and context.area.type == "VIEW_3D":
            rise = (storey.height - before) / levels.space_of(scene).units_per_meter
            context.space_data.region_3d.view_location.z += rise
        self.report({"INFO"}, f"{storey.label}, at height {storey.height:g}")


def _step(scene: bpy.types.Scene, way: int) -> None:
    """An empty storey at the top or the bottom is forgotten on the way back from it."""
    id_properties.require_editable(scene)
    known, last = storeys.all_storeys(scene), storeys.current(scene)
    index = known.index(last) + way
    height = known[index].height if 0 <= index < len(known) else last.height + way * storeys.rise_of(scene)
    is_outermost = len(known) > 1 and last == known[0 if way > 0 else -1] and last.number != 0
    storeys.choose(scene, height, keeps_last=not is_outermost or cutaway.has_objects(scene, last))


classes = (
    LEVELSMITH_OT_add_tile_layer,
    LEVELSMITH_OT_remove_tile_layer,
    LEVELSMITH_OT_move_tile_layer,
    LEVELSMITH_OT_go_to_storey,
)
