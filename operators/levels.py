"""The project's levels: making, opening and renaming one, and choosing the first."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..core.errors import LevelError
from ..core.names import folded
from ..scene.objects import selection
from ..scene.objects.matrices import world_matrices
from ..scene.project import opening, renaming
from ..scene.project.opening import UnsavedWorkError
from ..scene.reading import link_index
from ..scene.storage import levels
from ..scene.sync import importing
from ..scene.waiting import showing_progress
from .base import A_PROJECT, LevelOperator, ObjectModeOperator

_FARTHEST_VIEW = 25


class LEVELSMITH_OT_new_level(ObjectModeOperator):
    """Add an empty level to the project, as a scene of this .blend"""

    bl_idname = "levelsmith.new_level"
    bl_label = "New Level"
    bl_options = {"UNDO"}
    bl_property = "name"

    name: StringProperty(name="Name", description="The level's name in the game, and its file's name")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.name = free_level_name()
        return context.window_manager.invoke_props_dialog(self, confirm_text="Create")

    def run(self, context: bpy.types.Context) -> None:
        importing.show(opening.new_level(context.scene, self.name))


def free_level_name() -> str:
    taken = {folded(name) for name in link_index.level_names()}
    return next(name for number in range(len(taken) + 1) if (name := f"level_{len(taken) + 1 + number}") not in taken)


class LEVELSMITH_OT_rename_level(LevelOperator):
    """Rename the level, its files and every link to it"""

    bl_idname = "levelsmith.rename_level"
    bl_label = "Rename Level"
    bl_options = {"UNDO"}
    bl_property = "name"

    level: StringProperty(description="The current level, if empty", options={"HIDDEN", "SKIP_SAVE"})
    name: StringProperty(name="Name", description="The level's new name", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.name = self.level or levels.name_of(context.scene)
        return context.window_manager.invoke_props_dialog(self, confirm_text="Rename")

    def run(self, context: bpy.types.Context) -> None:
        renaming.rename_level(context.scene, self.level or levels.name_of(context.scene), self.name)


class LEVELSMITH_OT_set_start_level(LevelOperator):
    """Start the game in this level"""

    bl_idname = "levelsmith.set_start_level"
    bl_label = "Set as Start"
    bl_options = {"UNDO"}
    needs = [A_PROJECT]

    level: StringProperty(description="The current level, if empty", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        opening.set_start(context.scene, self.level or levels.name_of(context.scene))


class Journey(ObjectModeOperator):
    """Goes to a level, and perhaps to an entity in it. Before it leaves a .blend with changes, it asks to save."""

    save: BoolProperty(
        name="Save",
        description="Save this .blend first, if the level is in another",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def destination(self, context: bpy.types.Context) -> tuple[str, str]:
        """Return a level's name, and an entity's id or nothing."""
        raise NotImplementedError

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        with showing_progress():
            try:
                self.run(context)
            except UnsavedWorkError as error:
                self.save = True
                context.window_manager.invoke_confirm(
                    self, event, title="Save Before Leaving?", message=str(error), confirm_text="Save and Open"
                )
                return {"RUNNING_MODAL"}
            return {"FINISHED"}

    def run(self, context: bpy.types.Context) -> None:
        (name, entity_id), blend, label = self.destination(context), bpy.data.filepath, self.bl_label
        scene = opening.open_level(context.scene, name, self.save)
        if entity_id:
            _show_entity(scene, entity_id)
        # With the UNDO flag, Blender would also count a .blend that was only just opened as changed.
        if bpy.data.filepath == blend:
            bpy.ops.ed.undo_push(message=label)


def _show_entity(scene: bpy.types.Scene, entity_id: str) -> None:
    link_index.forget_scenes()
    member = link_index.member(scene, entity_id)
    if member is None:
        raise LevelError(f'Level "{levels.name_of(scene)}" has no entity "{entity_id}". Choose another target')
    place = world_matrices(scene, [member])[0, :3, 3]
    for window in bpy.context.window_manager.windows:
        if window.scene != scene:
            continue
        window.view_layer.update()
        is_there = window.view_layer.objects.get(member.selectable.name) == member.selectable
        selection.select_only(window.view_layer, [member.selectable] * is_there)
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                view = area.spaces.active.region_3d
                view.view_location, view.view_distance = place, min(view.view_distance, _FARTHEST_VIEW)
                area.tag_redraw()


class LEVELSMITH_OT_open_level(Journey):
    """Show the level. Open its .blend if that is another, or import it if it has none"""

    bl_idname = "levelsmith.open_level"
    bl_label = "Open Level"

    level: StringProperty(name="Level", description="The level's name", options={"SKIP_SAVE"})
    entity: StringProperty(name="Entity", description="The id of an entity to select there", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        where = f'level "{properties.level}"'
        return f"Select this entity, in {where}" if properties.entity else f"Open {where}"

    def destination(self, _context: bpy.types.Context) -> tuple[str, str]:
        return self.level, self.entity


classes = (
    LEVELSMITH_OT_new_level,
    LEVELSMITH_OT_rename_level,
    LEVELSMITH_OT_set_start_level,
    LEVELSMITH_OT_open_level,
)
