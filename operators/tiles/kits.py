"""Making tiles of a kit, of a model and of meshes."""

from collections import Counter
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ...core.errors import LevelError
from ...core.files.assets import find_content
from ...core.files.disk import absolute_path
from ...core.project.sections.tiles import Tiles
from ...core.wording import counted, first_few
from ...scene import projects
from ...scene.kits import adding
from ...scene.objects.members import GEOMETRY_TYPES
from ...scene.storage import levels
from ...scene.tiles.chunks import is_chunk
from ..base import A_PROJECT, OBJECT_MODE, SOUND_PROJECT, EnumItem, LevelOperator, Need, kept_alive
from ..paths import FileBrowser


class TileTypeOperator(LevelOperator):
    """It edits the project file's `[tiles]`."""

    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, A_PROJECT, SOUND_PROJECT]


class ModelSearch(bpy.types.Operator):
    """Lets the user choose `file` among the project's models."""

    bl_property = "choice"

    file: StringProperty(name="Model", description="A path from the project's folder", options={"SKIP_SAVE"})
    choice: EnumProperty(items=lambda _self, context: _model_items(context), options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def chosen_file(self) -> str:
        if not self.file and not self.properties.is_property_set("choice"):
            raise LevelError("Say which model, as a path from the project's folder")
        return str(self.file.replace("\\", "/") or self.choice)


def _model_items(context: bpy.types.Context | None) -> list[EnumItem]:
    root = projects.cached((context or bpy.context).scene).project.root
    paths = find_content(root).paths["MODEL"] if root else []
    names = Counter(Path(path).name for path in paths)
    return kept_alive("models", ((it, it if names[Path(it).name] > 1 else Path(it).name, it) for it in paths))


def _take_up(context: bpy.types.Context, names: list[str]) -> None:
    if names:
        context.window_manager.levelsmith_tiles.tile_name = names[0]


class LEVELSMITH_OT_add_kit(FileBrowser, TileTypeOperator):
    """Make tiles of the floors, walls, roads and stairs in a folder of models. The other models become props"""

    bl_idname = "levelsmith.add_kit"
    bl_label = "Add Kit"

    directory: StringProperty(name="Folder", description="The kit's folder", subtype="DIR_PATH")
    filter_folder: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default="*.glb;*.gltf;*.obj;*.fbx", options={"HIDDEN", "SKIP_SAVE"})
    cell: FloatProperty(
        name="Cell Size",
        description="The cell that the models are made for, in the game's units. With 0, it is found from them",
        min=0,
        options={"SKIP_SAVE"},
    )

    def run(self, context: bpy.types.Context) -> None:
        if not self.directory:
            raise LevelError("Choose the kit's folder")
        added = adding.add_kit(context.scene, absolute_path(Path(bpy.path.abspath(self.directory))), self.cell)
        _take_up(context, added.names)
        sentences = [_summary(added, context.scene), added.copied_to and f"The kit's files are in {added.copied_to}"]
        if added.unreadable:
            causes = [f"{Path(error.file or '').name} ({error.cause})" for error in added.unreadable]
            sentences.append(f"Left out: {first_few(causes, 3)}")
        if added.lost_textures:
            names = first_few([it.name for it in added.lost_textures], 3)
            sentences.append(f"Textures are missing, so some models are blank and may be sorted wrongly: {names}")
        is_sound = added.cell and not (added.unreadable or added.lost_textures)
        self.report({"INFO" if is_sound else "WARNING"}, ". ".join(filter(None, sentences)))


def _summary(added: adding.Added, scene: bpy.types.Scene) -> str:
    props = f"{counted(added.props, 'prop')} for the library"
    if not added.cell:
        return f"Found no floors or walls, only {props}"
    if not added.names:
        return "The project already has this kit's tiles"
    project = levels.project_of(scene)
    roles = Counter(project.section(Tiles).types[name].role for name in added.names)
    nouns = {"stairs": ("flight of stairs", "flights of stairs"), "prop": ("other tile", "")}
    tiles = ", ".join(counted(count, *nouns.get(role, (role, ""))) for role, count in roles.items())
    return f"Added {tiles} for cells of {added.cell * project.space.units_per_meter:g}, and {props}"


class LEVELSMITH_OT_tile_from_model(ModelSearch, TileTypeOperator):
    """Make a tile of one of the project's models, such as one that Add Kit took for a prop"""

    bl_idname = "levelsmith.tile_from_model"
    bl_label = "Tile from Model"
    bl_property = "choice"

    def run(self, context: bpy.types.Context) -> None:
        if not (names := adding.add_models(context.scene, [self.chosen_file()])):
            raise LevelError(f"A tile already uses {self.chosen_file()}")
        _take_up(context, names)


def _meshes(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.selected_objects if obj.type in GEOMETRY_TYPES and not is_chunk(obj)]


class LEVELSMITH_OT_tiles_from_meshes(TileTypeOperator):
    """Save each selected mesh as a model and make tiles of them. Do it again to update the models"""

    bl_idname = "levelsmith.tiles_from_meshes"
    bl_label = "Tiles from Selected"
    needs = [*TileTypeOperator.needs, Need(_meshes, "Select the meshes to make tiles of")]

    def run(self, context: bpy.types.Context) -> None:
        files = adding.export_meshes(context.scene, _meshes(context))
        names = adding.add_models(context.scene, files)
        _take_up(context, names)
        saved = f"Saved {counted(len(files), 'model')} in {adding.MESHES_FOLDER}"
        self.report({"INFO"}, f"{saved}, and added {counted(len(names), 'tile')}")


classes = (LEVELSMITH_OT_add_kit, LEVELSMITH_OT_tile_from_model, LEVELSMITH_OT_tiles_from_meshes)
