"""The Place tool's brush: taking up things, turning the ghost, and the eyedropper."""

import math
from random import Random

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..scene import feedback
from ..scene.brush import hand, swapping, things
from ..scene.brush.things import Thing
from ..scene.editing.field_access import project_path
from ..scene.models import library
from ..scene.objects import selection
from ..scene.storage import levels
from ..scene.viewport import picking, snapping
from ..scene.viewport.surfaces import Surfaces
from .base import OBJECT_MODE, SELECTION, ObjectModeOperator, ViewportOperator
from .context import PLACE_TOOL
from .gestures import mouse_pixel

_WIDEST_CELL_FOR_A_PROP = 2
"""In metres."""


def take_up(context: bpy.types.Context, thing: Thing, extend: bool = False) -> None:
    """With `extend`, a thing joins those that are chosen, or leaves them if it is one of several."""
    options = context.window_manager.levelsmith_brush
    held = hand.chosen(context) if extend and options.chosen else []
    if thing in held and len(held) > 1:
        held.remove(thing)
    elif thing not in held:
        with library.between_undo_steps():
            things.body_of(thing, context.scene)
        held.append(thing)
    hand.choose(context, held)
    if not extend:  # The table's turn would set a fence across its line.
        options.turn = options.wall_turn = 0
    if thing.model:
        _snap_for_furnishing(context)
    _take_place_tool(context)
    feedback.redraw_viewports()


def _snap_for_furnishing(context: bpy.types.Context) -> None:
    """The middle of a kit's cell is metres from the click. A snap that the user has chosen stays."""
    options, scene = context.window_manager.levelsmith, context.scene
    cell = levels.grid_of(scene).tile / levels.project_of(scene).space.units_per_meter
    if cell > _WIDEST_CELL_FOR_A_PROP and not options.is_property_set("place_snap"):
        options.place_snap = "STEP"


def _take_place_tool(context: bpy.types.Context) -> None:
    """The button may be in another editor than the viewport."""
    for window, area in () if bpy.app.background else feedback.viewports():
        if window == context.window:
            with context.temp_override(area=area, region=area.regions[-1]):
                bpy.ops.wm.tool_set_by_id(name=PLACE_TOOL)


class _ThingOperator(ObjectModeOperator):
    kind: StringProperty(name="Kind", description="A kind of entity", options={"SKIP_SAVE", "HIDDEN"})
    model: StringProperty(
        name="Model", description="A model's file, from the project's root", options={"SKIP_SAVE", "HIDDEN"}
    )
    prefab: StringProperty(name="Prefab", description="A prefab's name", options={"SKIP_SAVE", "HIDDEN"})

    def thing(self, context: bpy.types.Context) -> Thing | None:
        if self.prefab and (self.kind or self.model):
            raise LevelError("Give a prefab, or a kind or a model, but not both")
        if self.model:
            return Thing(self.kind or things.PROP, project_path(self.model, levels.project_of(context.scene)))
        return Thing(self.kind, prefab=self.prefab) if self.kind or self.prefab else None


class LEVELSMITH_OT_take_brush(_ThingOperator):
    """Place one of these with each click. Shift+click adds it to the brush's random mix"""

    bl_idname = "levelsmith.take_brush"
    bl_label = "Place with the Mouse"
    bl_options = {"INTERNAL"}

    extend: BoolProperty(name="Extend", description="Add it to the brush's mix, or remove it", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.extend |= event.shift
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        thing = self.thing(context)
        if thing is None:
            raise LevelError("Give a kind, a model or a prefab for the brush")
        take_up(context, thing, self.extend)


class LEVELSMITH_OT_sample_brush(ViewportOperator):
    """Load the brush with what is under the mouse, to place more of it"""

    bl_idname = "levelsmith.sample_brush"
    bl_label = "Eyedropper"
    bl_options = {"INTERNAL"}

    extend: BoolProperty(name="Extend", description="Add it to the brush's mix", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        ray = picking.aim_at(context, mouse_pixel(event)).ray
        marker = next(iter(picking.entities_along(context, ray)), None)
        if marker and (thing := things.thing_of(marker.selectable)):
            take_up(context, thing, self.extend)
            return {"FINISHED"}
        self.report({"INFO"}, "Point at an entity or a prefab to load the brush with it")
        return {"CANCELLED"}


class LEVELSMITH_OT_turn_brush(ObjectModeOperator):
    """Turn the preview under the mouse by the project's rotate step"""

    bl_idname = "levelsmith.turn_brush"
    bl_label = "Turn Preview"
    bl_options = {"INTERNAL"}

    steps: IntProperty(name="Steps", description="Anticlockwise from above", default=1, options={"SKIP_SAVE"})
    on_wall: BoolProperty(
        name="On a Wall", description="Turn it away from facing outward, for walls only", options={"SKIP_SAVE"}
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        brush = hand.shown_in_hand(context)
        if brush and context.region_data and context.window_manager.levelsmith_brush.mode == "SINGLE":
            ray = picking.aim_at(context, mouse_pixel(event)).ray
            found = brush.copy_along(Surfaces(context), ray)
            self.on_wall = found is not None and found[0].wall_height is not None
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        options, name = context.window_manager.levelsmith_brush, "wall_turn" if self.on_wall else "turn"
        degrees = round(math.degrees(getattr(options, name)), 3) + self.steps * snapping.snap_of(context.scene).rotate
        setattr(options, name, math.radians(math.remainder(degrees, 360)))


class LEVELSMITH_OT_replace_selected(_ThingOperator):
    """Put what the Place tool holds in the place of each selected entity or prefab"""

    bl_idname = "levelsmith.replace_selected"
    bl_label = "Replace Selected"
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, *SELECTION]

    def run(self, context: bpy.types.Context) -> None:
        old = sorted(filter(things.thing_of, context.selected_editable_objects), key=lambda obj: obj.name)
        if not old:
            raise LevelError("Select entities or prefabs to replace. Plain meshes are left as they are")
        thing = self.thing(context)
        brush = hand.Brush((things.body_of(thing, context.scene),)) if thing else hand.in_hand(context)
        dice = Random(brush.seed)
        new = [swapping.replace(context.scene, obj, brush.roll(dice)[0].thing) for obj in old]
        context.view_layer.update()
        selection.select_only(context.view_layer, new)


classes = (
    LEVELSMITH_OT_take_brush,
    LEVELSMITH_OT_sample_brush,
    LEVELSMITH_OT_turn_brush,
    LEVELSMITH_OT_replace_selected,
)
