"""The editor's own options, which are neither saved nor undone, and the add-on's page in Preferences."""

from dataclasses import replace
from types import ModuleType
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from .. import api
from ..operators.base import kind_items
from ..operators.context import ADDON, Preferences
from ..scene import feedback
from ..scene.storage import id_properties
from ..scene.viewport import snapping
from .key_list import draw_keys
from .sidebar import kept_by_name, redraw


def _restyle_view(_self: object, context: bpy.types.Context) -> None:
    viewport = feedback.viewport_of(context)
    if viewport and not viewport.spaces.active.region_3d.is_perspective:
        bpy.ops.levelsmith.isometric_view(turn=0)


def _hold_only_the_kind(options: object, context: bpy.types.Context) -> None:
    context.window_manager.levelsmith_brush.chosen.clear()
    redraw(options, context)


def _snap_accessors(name: str) -> dict[str, Any]:
    def change(_options: "EditorOptions", value: float) -> None:
        scene, exact = bpy.context.scene, value if isinstance(value, bool) else id_properties.short_float(value)
        changes: dict[str, Any] = {name: exact}
        snapping.change(scene, replace(snapping.snap_of(scene), **changes))

    return {"get": lambda _options: getattr(snapping.snap_of(bpy.context.scene), name), "set": change}


def _step_property(name: str, description: str, **widget: Any) -> Any:
    description += ". It comes from [snap] in the project file; a change here lasts until Blender closes"
    return FloatProperty(name=name.title(), description=description, min=0.0001, **_snap_accessors(name), **widget)


def _switch(name: str, description: str, default: bool) -> object:
    return BoolProperty(name=name, description=description, default=default, update=redraw)


class EditorOptions(Preferences, bpy.types.PropertyGroup):
    place_kind_name: StringProperty(default="door")
    place_kind: EnumProperty(
        name="Kind",
        description="What the Place tool adds",
        update=_hold_only_the_kind,
        **kept_by_name(kind_items, "place_kind_name"),
    )
    place_snap: EnumProperty(
        name="Snap To",
        description="Where on the grid the Place tool puts an entity",
        items=(
            ("CENTER", "Cell", "In the centre of the cell", "SNAP_FACE_CENTER", 0),
            ("EDGE", "Edge", "On the cell's nearest edge, facing across it", "SNAP_MIDPOINT", 1),
            ("STEP", "Step", "On the nearest multiple of the move step", "SNAP_INCREMENT", 2),
            ("FREE", "Off", "Exactly under the mouse", "SNAP_OFF", 3),
        ),
        update=redraw,
    )
    isometric_style: EnumProperty(
        name="Isometric Style",
        description="The angle of the isometric view",
        items=(
            ("TRUE", "Exact", "True isometric: all three axes are equally foreshortened"),
            ("PIXEL", "2:1", "A tile is twice as wide as it is high, as in pixel art"),
        ),
        update=_restyle_view,
    )
    transform_mode: EnumProperty(
        name="Gizmo",
        description="Which gizmo the Level tool shows",
        items=(
            ("MOVE", "Move", "Arrows that move the selection (W)", "EMPTY_ARROWS", 0),
            ("ROTATE", "Rotate", "Rings that turn the selection (E)", "ORIENTATION_GIMBAL", 1),
            ("SCALE", "Scale", "Handles that scale the selection along its own axes (R)", "FULLSCREEN_ENTER", 2),
        ),
        update=redraw,
    )
    transform_space: EnumProperty(
        name="Orientation",
        description="The axes that the arrows and rings follow",
        items=(
            ("WORLD", "World", "The game's axes", "ORIENTATION_GLOBAL", 0),
            ("LOCAL", "Local", "The active object's own axes", "ORIENTATION_LOCAL", 1),
        ),
        update=redraw,
    )
    slide_on_ground: BoolProperty(
        name="Along Ground", description="A dragged entity keeps its height, whatever it passes over"
    )
    slide_on_surfaces: BoolProperty(
        name="Surfaces",
        description="Slide a dragged entity over floors, props and walls. If off, it moves in the plane that faces you",
        **_snap_accessors("surfaces"),
    )
    move_routes: EnumProperty(
        name="Move Routes",
        description="Whether an entity's lists of points, such as a patrol, go along when it is moved",
        items=(
            ("SELECTION", "Together", "They go along when several objects are moved together"),
            ("ALWAYS", "Always", "They go along with an entity that is moved alone, too"),
            ("NEVER", "Never", "They stay where they are"),
        ),
    )
    snap_always: BoolProperty(
        name="Snap", description="Snap every drag. Holding Ctrl does the opposite", **_snap_accessors("always")
    )
    snap_move: _step_property("move", "The step of a move, in game units", precision=2, step=25)
    snap_rotate: _step_property("rotate", "The step of a turn, in degrees", precision=0, step=500, max=180)
    snap_scale: _step_property("scale", "The step of a scale", precision=2, step=5)
    show_entities: _switch("Entities", "Draw entities' boxes", default=True)
    show_notes: _switch("Notes", "Draw the level's notes", default=True)
    show_names: _switch("Names", "Draw entities' names", default=True)

    @property
    def api(self) -> ModuleType:
        return api


class ViewOptions(bpy.types.PropertyGroup):
    show_handles: _switch("Handles", "Show handles for the fields of the selected entity", default=True)
    show_preview: _switch("Camera Preview", "Show what a selected camera entity sees, in a corner", default=True)
    keep_in_grid: _switch("Keep View Inside", "Keep the view's focus inside the grid's box", default=False)


class LevelsmithPreferences(Preferences, bpy.types.AddonPreferences):
    bl_idname = ADDON

    def draw(self, context: bpy.types.Context) -> None:
        for name in Preferences.__annotations__:
            self.layout.prop(self, name)
        draw_keys(context, self.layout)


classes = (EditorOptions, ViewOptions, LevelsmithPreferences)
PROPERTIES = {
    "WindowManager.levelsmith": PointerProperty(type=EditorOptions),
    "WindowManager.levelsmith_view": PointerProperty(type=ViewOptions),
}
