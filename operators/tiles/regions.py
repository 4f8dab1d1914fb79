"""What is done to a selected room: move, turn, mirror, copy, cut, paste and delete, and keeping it as a stamp."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, StringProperty

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.rooms import stamp_files
from ...core.rooms.room import Area, Room
from ...scene import feedback, projects
from ...scene.migration.preparing import prepare
from ...scene.rooms import room_edits
from ...scene.rooms.contents import Contents
from ...scene.rooms.hand import hand, selection
from ..base import OBJECT_MODE, LevelOperator, Need, ObjectModeOperator, ViewportOperator
from ..context import LEVEL_TOOL
from .base import TILE_TOOL
from .room_gestures import contents_of, select

_FRESH = {"SKIP_SAVE"}
_AXES = (("X", "X", "Swap the two ends of Blender's X axis"), ("Y", "Y", "Swap the two ends of Blender's Y axis"))


_SELECTED_ROOM = Need(lambda context: selection.area_in(context.scene), "Select a room first, in the Select mode (S)")


def _selected(context: bpy.types.Context) -> Contents:
    """Not a poll: a key whose poll fails would go on to Blender, which would delete or copy the selected objects."""
    if area := selection.area_in(context.scene):
        prepare(context.scene)
        return contents_of(context, area)
    raise LevelError("No tiles are selected. Drag over some in the Select mode (S)")


def _to_paste(context: bpy.types.Context, stamp: str) -> Room:
    if stamp:
        return stamp_files.read(_project_root(context), stamp)
    if hand.clipboard is None:
        raise LevelError("No tiles have been copied. Select some (S) and press Ctrl+C")
    return hand.clipboard


def _project_root(context: bpy.types.Context) -> Path:
    if root := projects.require(context.scene).root:
        return root
    raise LevelError("Stamps are kept in the project, and there is none yet. Make one on the Level tab")


class _RoomOperator(ObjectModeOperator):
    def move(self, contents: Contents, room: Room, area: Area) -> None:
        self.warn(room_edits.move(contents, room, area))

    def warn(self, notes: list[str]) -> None:
        if notes:
            self.report({"WARNING"}, ". ".join(notes))


class LEVELSMITH_OT_select_room(ObjectModeOperator):
    """Select all that is between two cells of the active layer, or the walled room round one"""

    bl_idname = "levelsmith.select_room"
    bl_label = "Select Room"
    bl_options = {"INTERNAL"}

    start: IntVectorProperty(name="Start", description="The cell in one corner", size=2)
    end: IntVectorProperty(name="End", description="The cell in the opposite corner", size=2, options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        select(context, Cell(*self.start), Cell(*self.end) if self.properties.is_property_set("end") else None)


class LEVELSMITH_OT_move_room(_RoomOperator):
    """Move the selected room by whole cells"""

    bl_idname = "levelsmith.move_room"
    bl_label = "Move Room"
    bl_options = {"UNDO", "INTERNAL"}

    by: IntVectorProperty(name="By", description="In the cells of its largest tiles", size=2, options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        contents = _selected(context)
        (i, j), room = contents.area.low, contents.room()
        self.move(contents, room, room.area_at(Cell(i + self.by[0], j + self.by[1])))


class LEVELSMITH_OT_turn_tiles(_RoomOperator):
    """Give a quarter turn to the room that is being pasted or is selected, or else to the chosen tile (R)"""

    bl_idname = "levelsmith.turn_tiles"
    bl_label = "Turn Room or Tile"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        feedback.redraw_viewports()
        if hand.held:
            hand.held = hand.held.turned()
        elif selection.area_in(context.scene):
            return super().execute(context)
        else:
            options = context.window_manager.levelsmith_tiles
            options.turns = (options.turns + 1) % 4
        return {"CANCELLED"}  # The level has not changed, so there is nothing to undo.

    def run(self, context: bpy.types.Context) -> None:
        contents = _selected(context)
        self.move(contents, contents.room().turned(), contents.area.turned())


class LEVELSMITH_OT_mirror_room(_RoomOperator):
    """Mirror what is being pasted, or else the selected room (M, or Shift M for the other way)"""

    bl_idname = "levelsmith.mirror_room"
    bl_label = "Mirror Room"
    bl_options = {"UNDO", "INTERNAL"}

    axis: EnumProperty(name="Axis", items=_AXES, options=_FRESH)

    def execute(self, context: bpy.types.Context) -> set[str]:
        if hand.held is None:
            return super().execute(context)
        hand.held = hand.held.mirrored(self.axis)
        feedback.redraw_viewports()
        return {"CANCELLED"}  # The level has not changed, so there is nothing to undo.

    def run(self, context: bpy.types.Context) -> None:
        contents = _selected(context)
        self.move(contents, contents.room().mirrored(self.axis), contents.area)


class LEVELSMITH_OT_copy_tiles(ObjectModeOperator):
    """Copy the selected room, to paste it in any level"""

    bl_idname = "levelsmith.copy_tiles"
    bl_label = "Copy Room"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        hand.clipboard = room_edits.copy(_selected(context))
        self.report({"INFO"}, f"Copied {hand.clipboard.summary()}")


class LEVELSMITH_OT_delete_tiles(ObjectModeOperator):
    """Delete the selected room's tiles and objects"""

    bl_idname = "levelsmith.delete_tiles"
    bl_label = "Delete Room"
    bl_options = {"UNDO", "INTERNAL"}

    cut: BoolProperty(name="Cut", description="Copy them first", options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        contents = _selected(context)
        if self.cut:
            hand.clipboard = room_edits.copy(contents)
        room_edits.delete(contents)


class LEVELSMITH_OT_paste_tiles(ViewportOperator):
    """Paste the room with each click. R turns it, M mirrors it and Esc stops"""

    bl_idname = "levelsmith.paste_tiles"
    bl_label = "Paste Room"
    bl_options = {"INTERNAL"}

    stamp: StringProperty(name="Stamp", description="The stamp's name; the copied room, if empty", options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        hand.held = _to_paste(context, self.stamp)
        selection.area = None
        bpy.ops.wm.tool_set_by_id(name=TILE_TOOL)


class LEVELSMITH_OT_place_room(_RoomOperator):
    """Paste the copied room, or a stamp, on the current storey"""

    bl_idname = "levelsmith.place_room"
    bl_label = "Place Room"
    bl_options = {"UNDO", "INTERNAL"}

    cell: IntVectorProperty(name="Cell", description="Its lowest cell, in the cells of its largest tiles", size=2)
    stamp: StringProperty(name="Stamp", description="The stamp's name; the copied room, if empty", options=_FRESH)
    mirror: BoolProperty(name="Mirror", description="Mirror it along Blender's X before it is turned", options=_FRESH)
    turns: IntProperty(name="Turns", description="Quarter turns, anticlockwise", min=0, max=3, options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        room = _to_paste(context, self.stamp)
        prepare(context.scene)
        room = room_edits.suited(context.scene, (room.mirrored() if self.mirror else room).turned(self.turns))
        self.warn(room_edits.paste(context.scene, room, room.area_at(Cell(*self.cell))))


class LEVELSMITH_OT_save_stamp(LevelOperator):
    """Keep the selected room in the project, to place it again in any level"""

    bl_idname = "levelsmith.save_stamp"
    bl_label = "Save Stamp"
    bl_options = {"INTERNAL"}
    bl_property = "name"
    needs = [OBJECT_MODE, _SELECTED_ROOM]

    name: StringProperty(name="Name", description="The stamp's name, and its file's", default="room", options=_FRESH)
    replace: BoolProperty(name="Replace", description="Write over a stamp of this name", options=_FRESH)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        root, name = _project_root(context), self.name.strip()
        room = room_edits.copy(_selected(context), is_stamp=True)
        stamp_files.write(root, name, room, self.replace)
        self.report({"INFO"}, f'Saved {room.summary()} as the stamp "{name}"')


class LEVELSMITH_OT_remove_stamp(LevelOperator):
    """Delete this stamp's file from the project. The rooms that were placed from it stay"""

    bl_idname = "levelsmith.remove_stamp"
    bl_label = "Delete Stamp"
    bl_options = {"INTERNAL"}

    stamp: StringProperty(name="Stamp")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = f'Delete the stamp "{self.stamp}"? Undo does not bring it back'
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Delete")

    def run(self, context: bpy.types.Context) -> None:
        stamp_files.file_of(_project_root(context), self.stamp).unlink()


class LEVELSMITH_OT_leave_tiles(LevelOperator):
    """Stop pasting, or deselect the room. With neither, go back to the Level tool"""

    bl_idname = "levelsmith.leave_tiles"
    bl_label = "Deselect or Leave Tool"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not (hand.held or selection.area_in(context.scene)):
            bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)
        hand.held = selection.area = None


classes = (
    LEVELSMITH_OT_select_room,
    LEVELSMITH_OT_move_room,
    LEVELSMITH_OT_turn_tiles,
    LEVELSMITH_OT_mirror_room,
    LEVELSMITH_OT_copy_tiles,
    LEVELSMITH_OT_delete_tiles,
    LEVELSMITH_OT_paste_tiles,
    LEVELSMITH_OT_place_room,
    LEVELSMITH_OT_save_stamp,
    LEVELSMITH_OT_remove_stamp,
    LEVELSMITH_OT_leave_tiles,
)
