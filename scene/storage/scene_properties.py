"""What a level keeps on its Scene, and the editor-only mark on objects and collections."""

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty


class LevelState(bpy.types.PropertyGroup):
    version: IntProperty(description="Version of the way this level is stored; 0 if the scene is not a level")
    level_id: StringProperty(description="The level's permanent id")
    level_name: StringProperty(name="Name", description="The level's name in the game, and its file's name")
    space: StringProperty(description="The space that the level's stored values are in")
    project_space: StringProperty(description="The project's space when the level last followed it")

    file: StringProperty(description="The level's file, where that isn't the project's usual one")
    file_from_blend: StringProperty(description="The same from the .blend, for when the folder is moved or cloned")
    file_format: StringProperty(description="The format of the level's file")

    base_text: StringProperty(description="The text that was last read or written")
    base_format: StringProperty()
    base_name: StringProperty()
    base_encoding: StringProperty()
    base_has_mark: BoolProperty()
    base_layouts: StringProperty(description="The project's `[formats]` when the level last took in or wrote its file")
    intake: StringProperty(description="A token that changes whenever the level takes in its file")
    saves: StringProperty(description="A token for each time that the level was saved since then")

    owns_geometry: BoolProperty(description="The level's .glb is made from this scene's meshes")
    has_picked_point: BoolProperty(description="The 3D cursor was set by a click of the Level tool")
    picked_point: FloatVectorProperty(description="Where that was, for undo, which leaves the 3D cursor alone")
    export_on_save: BoolProperty(name="Export on Save", description="Export this level whenever the .blend is saved")


_EDITOR_ONLY = BoolProperty(
    name="Editor Only",
    description="Leave this out of the exported level and its geometry",
    override={"LIBRARY_OVERRIDABLE"},
    options=set(),
)


classes = (LevelState,)
PROPERTIES = {
    "Scene.levelsmith": PointerProperty(type=LevelState),
    "Object.levelsmith_editor_only": _EDITOR_ONLY,
    "Collection.levelsmith_editor_only": _EDITOR_ONLY,
}
