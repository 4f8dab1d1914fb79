"""What operators and panels ask of Blender: the tool in hand, the selection and the preferences."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..scene.feedback import sidebars, viewports
from ..scene.objects import selection
from ..scene.runtime import scheduler
from ..scene.storage import entities
from ..scene.viewport import moving
from .base import ViewportOperator

LEVEL_TOOL = "levelsmith.level"
PLACE_TOOL = "levelsmith.place"
BLOCKOUT_TOOL = "levelsmith.blockout"

ADDON = str(__package__).removesuffix(".operators")


def active_tool(context: bpy.types.Context) -> str:
    if context.mode != "OBJECT" or context.workspace is None:
        return ""
    tool = context.workspace.tools.from_space_view3d_mode("OBJECT", create=False)
    return str(tool.idname) if tool else ""


def is_level_tool_active(context: bpy.types.Context) -> bool:
    return active_tool(context).startswith("levelsmith.")


def transform_mode(context: bpy.types.Context) -> str | None:
    """Return whose handles are showing: "MOVE", "ROTATE", "SCALE" or None. The picked point can only be moved."""
    if active_tool(context) != LEVEL_TOOL or moving.pivot(context) is None:
        return None
    if moving.lead_object(context) is None:
        return "MOVE"
    return str(context.window_manager.levelsmith.transform_mode)


class LEVELSMITH_OT_choose_level_tool(ViewportOperator):
    """Switch to the Level tool: click an entity to select it, and drag it or its arrows to move it"""

    bl_idname = "levelsmith.choose_level_tool"
    bl_label = "Select and Move"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)


def active_entity(context: bpy.types.Context) -> bpy.types.Object | None:
    """Blender keeps an object active after it is deselected. Such a one doesn't count."""
    obj = context.active_object
    return obj if entities.is_entity(obj) and obj.select_get() else None


def select_new(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    """Select what was just added, and let it into a local view, where it would be invisible."""
    if getattr(context.space_data, "local_view", None):
        context.view_layer.update()
        for obj in objects:
            obj.local_view_set(context.space_data, True)
    selection.select_only(context.view_layer, objects)


def show_level_tool() -> None:
    """Leave each viewport ready for work: the Level tool, the sidebar and an isometric view."""
    if bpy.app.background:
        return
    for window, area in viewports():
        space = area.spaces.active
        space.show_region_ui = True
        space.region_3d.view_location, space.region_3d.view_distance = (0, 0, 0), 22
        with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
            bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)
            bpy.ops.levelsmith.isometric_view(turn=0)
    scheduler.soon(_show_level_tab, after=0.1)


def _show_level_tab(tries: int = 20) -> None:
    """A sidebar has no tabs until it has been drawn, which takes longer while a level loads."""
    drawn = [region for region in sidebars() if not region.is_property_readonly("active_panel_category")]
    for region in drawn:
        region.active_panel_category = "Level"
        region.tag_redraw()
    if tries and not drawn:
        scheduler.soon(lambda: _show_level_tab(tries - 1), after=0.1)


class Preferences:
    """Mixed into both the add-on's preferences and the editor's options, which stand in for them."""

    wheel_on_hover: BoolProperty(
        name="Wheel Steps on Hover",
        description="Let the wheel step a hovered entity's field, such as a spawner's count, without Ctrl. "
        "Anywhere else it still zooms",
    )
    opens_workspace: BoolProperty(
        name="Open the Level Workspace",
        description="Let New Project and Open Example go to the Level workspace. Otherwise they open the sidebar",
        default=True,
    )


def preferences(context: bpy.types.Context) -> Any:
    """Installed with pip, the add-on has no entry among Blender's preferences, and its own last a session."""
    addon = context.preferences.addons.get(ADDON)
    return (addon and addon.preferences) or context.window_manager.levelsmith


classes = (LEVELSMITH_OT_choose_level_tool,)
