"""Starts work: a new project with its first .blend, or a copy of the example."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import bpy
import gpu
from mathutils import Euler

from ...core.errors import LevelError, blenders_message
from ...core.files.disk import check_level_name, private_folder
from ...core.project.settings import PROJECT_FILE_NAME
from ...core.project_file.loading import load_project
from ...exporters.format import LevelFile
from ...exporters.project.starting import start_project
from .. import projects
from ..migration.preparing import prepare
from ..objects import selection
from ..storage import levels
from ..sync import importing

_EXAMPLE = Path(__file__).parents[2] / "examples" / "starter"


def new_project(folder: Path, preset: str, level_name: str, keep_scene: bool) -> Path:
    """Write a project file, and save a .blend beside it with one level: the current scene, or a clean one."""
    check_level_name(level_name)
    blend = folder / f"{level_name}.blend"
    if blend.exists():
        raise LevelError(f"{blend} already exists. Choose another folder or level name")
    start_project(folder, preset, start=level_name)
    if not keep_scene:
        _rescue_unsaved_work(folder)
        _keep_only(bpy.data.scenes.new(level_name))
    scene = bpy.context.scene
    scene.name = level_name
    with projects.saving_as(str(blend)):
        project = prepare(scene)
        scene.levelsmith.level_name, scene.levelsmith.file = level_name, ""
        levels.set_grid(scene, project.grid)
    save_as(blend)
    return blend


def open_example(folder: Path) -> Path:
    """Copy the example into a folder, unless it is there already, and save a .blend of its first level."""
    if not (folder / PROJECT_FILE_NAME).exists():
        if folder.is_dir() and any(folder.iterdir()):
            raise LevelError(f"{folder} is not empty. Choose an empty folder for the example")
        try:
            shutil.copytree(_EXAMPLE, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        except OSError as error:
            raise LevelError(f"The example could not be copied to {folder}: {error.strerror or error}") from None
    project = load_project(folder / PROJECT_FILE_NAME)
    blend = folder / "example.blend"
    if blend.exists():
        _rescue_unsaved_work(folder)
        bpy.ops.wm.open_mainfile(filepath=str(blend))
        return blend
    paths = sorted((folder / project.levels).glob("*.json"), key=lambda path: path.stem != project.start)
    if not paths:
        raise LevelError(f"{folder} holds another project. Choose an empty folder for the example")
    _rescue_unsaved_work(folder)
    build_blend(paths, blend, with_art=True)
    return blend


def show_example(space: bpy.types.SpaceView3D) -> None:
    """Look into the keep's rooms from above its gate, in daylight."""
    shading, overlay = space.shading, space.overlay
    if view := space.region_3d:
        view.view_perspective, view.view_location, view.view_distance = "PERSP", (25, -18, 1), 39
        view.view_rotation = Euler((math.radians(48), 0, math.radians(22))).to_quaternion()
    shading.type, shading.light, shading.studio_light = "SOLID", "STUDIO", "paint.sl"
    # Without a graphics card, shadows make each frame some 25 times as slow.
    shading.show_shadows = not bpy.app.background and gpu.platform.device_type_get() != "SOFTWARE"
    shading.shadow_intensity = 0.5
    shading.show_cavity, shading.cavity_type, shading.cavity_ridge_factor = True, "WORLD", 0.4
    shading.show_object_outline = shading.show_specular_highlight = False
    shading.background_type, shading.background_color = "VIEWPORT", (0.035, 0.06, 0.1)
    # Blender's grid would lie on the water, which is below the grass.
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_extras = False
    for display in filter(None, (scene.display for scene in bpy.data.scenes)):
        display.light_direction = (-0.5, 0.76, 0.42)


def build_blend(paths: Sequence[Path], blend: Path, with_art: bool = False) -> list[LevelFile]:
    """Replace all that is open by the levels of some files, show the first, and save that as a .blend."""
    with projects.saving_as(str(blend)):
        files = importing.read_levels(paths)
        placeholder = bpy.data.scenes.new("Levelsmith Placeholder")
        _keep_only(placeholder)
        for file in reversed(files):
            scene = importing.import_and_show(file, with_backdrop=not with_art)
            if with_art and isinstance(geometry := file.level.settings.get("geometry"), str):
                importing.import_art(scene, file.source.path.parent / geometry)
                selection.select_only(scene.view_layers[0], [])
        bpy.data.scenes.remove(placeholder)
    save_as(blend)
    return files


def save_as(blend: Path) -> None:
    try:
        blend.parent.mkdir(parents=True, exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    except (RuntimeError, OSError) as error:
        raise LevelError(f"{blend} was not saved: {blenders_message(error)}") from None


def _keep_only(scene: bpy.types.Scene) -> None:
    """Empty the .blend but for one scene. Unlike loading a new file, this keeps the user's workspace."""
    importing.show(scene)
    doomed = [*bpy.data.scenes, *bpy.data.objects, *bpy.data.collections, *bpy.data.texts]
    bpy.data.batch_remove([data for data in doomed if data != scene])
    bpy.data.orphans_purge(do_recursive=True)


def _rescue_unsaved_work(folder: Path) -> None:
    # Without a window, Blender doesn't notice what scripts change.
    if bpy.data.is_dirty or (bpy.app.background and bpy.data.objects):
        bpy.ops.wm.save_as_mainfile(filepath=str(private_folder(folder) / "unsaved.blend"), copy=True)
