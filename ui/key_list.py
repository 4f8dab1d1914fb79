"""The keys as the user has them: their list in the preferences, and the status bar with their hints."""

import os
from collections.abc import Iterator

import bpy
import rna_keymap_ui

from ..core.model.fields import title
from ..operators.context import BLOCKOUT_TOOL, LEVEL_TOOL, PLACE_TOOL, active_tool
from ..operators.keys import DRAG_KEYMAP, PLAY_KEYMAP
from ..operators.tiles.base import TILE_TOOL
from ..scene import projects
from ..scene.runtime import scheduler
from .toolbar import IS_MAC, TOOLS

_HINTS = {
    LEVEL_TOOL: {
        "Move": "Move",
        "Rotate": "Rotate",
        "Scale": "Scale",
        "Frame": "levelsmith.frame",
        "Duplicate": "object.duplicate",
        "Drop": "levelsmith.drop_to_ground",
        "Quick Place": "levelsmith.quick_place",
        "Play": "levelsmith.play",
    },
    PLACE_TOOL: {
        "Turn Preview": "levelsmith.turn_brush",
        "Eyedropper": "levelsmith.sample_brush",
        "One": "Single",
        "Scatter": "Scatter",
        "Erase Scatter": "Erase",
        "Line": "Line",
        "Curve": "Curve",
        "Done": "wm.tool_set_by_id",
    },
    TILE_TOOL: {
        "Pencil": "Brush",
        "Box": "Rectangle",
        "Room": "Room",
        "Fill": "Fill",
        "Erase": "Erase",
        "Pick": "Pick",
        "Select": "Select",
        "Turn Tile": "levelsmith.turn_tiles",
        "Done": "levelsmith.leave_tiles",
    },
    BLOCKOUT_TOOL: {"Play": "levelsmith.play", "Done": "wm.tool_set_by_id"},
}
"""Each hint's key is found by its operator, or by what `variant_of` says of it."""
_KEYMAPS = {tool.bl_idname: f"3D View Tool: Object, {tool.bl_label}" for tool in TOOLS}


def variant_of(item: bpy.types.KeyMapItem) -> str:
    """Tell apart the keys of one operator, by the properties that they set."""
    values = item.properties
    words = []
    for spec in values.bl_rna.properties if values else ():
        name = spec.identifier
        if name != "data_path" and not spec.is_readonly and values.is_property_set(name):
            value = getattr(values, name)
            subject = title(getattr(values, "data_path", "").rpartition(".")[2]) or spec.name
            number = f"{subject} {value:g}" if isinstance(value, int | float) else ""
            words.append(spec.name if value is True else number or title(str(value).rpartition(".")[2].lower()))
    return ", ".join(words)


def hints(context: bpy.types.Context) -> Iterator[tuple[str, bpy.types.KeyMapItem]]:
    tool = active_tool(context)
    keymap = context.window_manager.keyconfigs.user.keymaps.get(_KEYMAPS.get(tool, ""))
    if keymap is None:
        return
    keys = [(item, variant_of(item)) for item in keymap.keymap_items if item.active]
    keys.sort(key=lambda pair: (pair[0].map_type != "KEYBOARD", bool(pair[1]), bool(pair[0].oskey) != IS_MAC))
    for text, wanted in _HINTS[tool].items():
        if item := next((item for item, variant in keys if wanted in (item.idname, variant)), None):
            yield text, item


def draw_keys(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    config = context.window_manager.keyconfigs.user
    headings = {_KEYMAPS[tool.bl_idname]: f"{tool.bl_label} Tool" for tool in TOOLS}
    for name, heading in (headings | {DRAG_KEYMAP: "While Dragging", PLAY_KEYMAP: "While Playing"}).items():
        header, body = layout.panel(f"levelsmith_keys_{heading}", default_closed=True)
        header.label(text=f"Keys: {heading}")
        keymap = config.keymaps.get(name)
        if body and keymap:
            body.context_pointer_set("keymap", keymap)
            for item in reversed(keymap.keymap_items):  # Blender has an add-on's keys last to first.
                halves = body.split(factor=0.8)
                rna_keymap_ui.draw_kmi([], config, keymap, item, halves, 0)
                halves.label(text=variant_of(item))
            if keymap.is_user_modified:
                body.operator("preferences.keymap_restore", text="Restore", icon="BACK")


def _draw_status_bar(header: bpy.types.Header, context: bpy.types.Context) -> None:
    """Every workspace has it, so a mistake in the project file is shown there instead."""
    loaded = projects.cached(context.scene)
    if loaded.error:
        folder = f"{loaded.file.parent}{os.sep}" if loaded.file else ""
        row = header.layout.row()
        row.alert = True
        row.label(text=str(loaded.error).removeprefix(folder), icon="ERROR", translate=False)
    elif not scheduler.is_busy():  # A drag shows its own.
        for text, item in hints(context):
            header.layout.row(align=True).template_event_from_keymap_item(item, text=text)


def register() -> None:
    bpy.types.STATUSBAR_HT_header.prepend(_draw_status_bar)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw_status_bar)
