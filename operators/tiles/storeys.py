"""Going up and down the storeys."""

import bpy
from bpy.props import IntProperty

from ...scene.migration.preparing import prepare
from ...scene.storage import id_properties, levels
from ...scene.tiles import cutaway, storeys
from ..base import ObjectModeOperator

_MOST_AT_ONCE = 100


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


classes = (LEVELSMITH_OT_go_to_storey,)
