"""The door buttons: Link Both Ways, Create the Other Side and Go Through."""

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError
from ..scene.editing import field_access
from ..scene.links import doors, targets
from ..scene.project import opening, watching
from ..scene.storage import entities, levels
from .base import OBJECT_MODE, LevelOperator, Need
from .levels import Journey, free_level_name

_DOOR = Need(lambda context: doors.is_door(context.active_object), "Select a door first")
_EDITABLE = Need(lambda context: context.active_object.is_editable, "This door is linked from another file")
_TARGET = Need(
    lambda context: doors.target_of(context.active_object),
    "This door leads nowhere yet. Choose its target, or create the other side",
)
_TARGET_OR_PARTNER = Need(
    lambda context: _partner(context) or _TARGET.is_met(context), "Choose a target, or select two doors"
)


def _partner(context: bpy.types.Context) -> bpy.types.Object | None:
    """Return the other door, if exactly two are selected. This is asked on each redraw, so it stops early."""
    selected = iter(context.view_layer.objects.selected)
    pair = [next(selected, None) for _ in range(3)]
    if pair.pop() is None and context.active_object in pair and all(map(doors.is_door, pair)):
        return pair[pair[0] == context.active_object]
    return None


class LEVELSMITH_OT_link_both_ways(LevelOperator):
    """Make this door's target lead back to it. With two doors selected, link them to each other"""

    bl_idname = "levelsmith.link_both_ways"
    bl_label = "Link Both Ways"
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, _DOOR, _EDITABLE, _TARGET_OR_PARTNER]

    def run(self, context: bpy.types.Context) -> None:
        door, partner = context.active_object, _partner(context)
        ref = field_access.ref_to(partner) if partner else doors.target_of(door)
        assert ref
        doors.link_both_ways(door, ref)
        watching.refresh(context.scene)
        self.report({"INFO"}, f"Linked {entities.name_of(door)} and {targets.describe(context.scene, ref)[0]}")


class LEVELSMITH_OT_create_other_side(LevelOperator):
    """Add a door to a level, and link it and this one to each other"""

    bl_idname = "levelsmith.create_other_side"
    bl_label = "Create the Other Side"
    bl_options = {"UNDO"}
    bl_property = "new_level"
    needs = [OBJECT_MODE, _DOOR, _EDITABLE]

    level: StringProperty(description="The level that gets the door", options={"HIDDEN", "SKIP_SAVE"})
    new_level: StringProperty(
        name="New Level", description="The name of a level to make for the door", options={"SKIP_SAVE"}
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if self.level:
            return self.execute(context)
        self.new_level = free_level_name()
        return context.window_manager.invoke_props_dialog(self, confirm_text="Create")

    def run(self, context: bpy.types.Context) -> None:
        name = self.level or levels.name_of(opening.new_level(context.scene, self.new_level))
        doors.create_other_side(context.active_object, name)
        watching.refresh(context.scene)
        self.report({"INFO"}, f'Added a door to "{name}". Click Go Through to put it in its place')


class LEVELSMITH_OT_go_through(Journey):
    """Go to the door that this one leads to, in whichever level and .blend that is"""

    bl_idname = "levelsmith.go_through"
    bl_label = "Go Through"
    needs = [OBJECT_MODE, _DOOR, _TARGET]

    def destination(self, context: bpy.types.Context) -> tuple[str, str]:
        watching.refresh(context.scene)
        door = context.active_object
        ref = doors.target_of(door)
        assert ref
        if not targets.describe(context.scene, ref)[1]:
            raise LevelError(f'{entities.describe(door)}: its target in "{ref["level"]}" is gone. Choose another')
        return ref["level"], ref["entity"]


classes = (LEVELSMITH_OT_link_both_ways, LEVELSMITH_OT_create_other_side, LEVELSMITH_OT_go_through)
