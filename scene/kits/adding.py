"""Makes tiles of a folder of models, of one model, or of meshes in the .blend."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy
import numpy as np

from ...core import progress
from ...core.errors import LevelError, ReadError
from ...core.files.disk import find_blends, real_path, write_atomically
from ...core.geometry.numbers import round_length
from ...core.kits import folders, tables
from ...core.kits.fitting import cell_size
from ...core.kits.grouping import Found, as_it_is, find_tiles
from ...core.kits.models import Hit, Model, words_of
from ...core.parsing.toml_editing import KeyPath, with_tables
from ...core.project.sections.tiles import Tiles
from ...core.project.settings import Project
from ...core.project_file.editing import edited
from ...core.rooms import stamp_files
from ...core.values import RawMap
from ...core.vectors import Vec3, vec3
from ...exporters.project.levels import read_project_files
from ...exporters.project.overwriting import is_foreign_model
from ..art.meshes import to_model
from ..migration.preparing import prepare
from ..models.skins import Skin, skin_of
from ..objects.members import Member
from ..staging import stage
from ..storage import levels
from ..tiles import layers
from ..tiles.following import edit_tile_types

MESHES_FOLDER = "tiles"
_MOST_TRIANGLES = 100_000
"""A model with more is a prop, without being measured."""


@dataclass
class Added:
    cell: float | None = None
    """In metres."""
    names: list[str] = field(default_factory=list)
    """Of the new types of tile."""
    props: int = 0
    copied_to: str = ""
    unreadable: list[ReadError] = field(default_factory=list)
    lost_textures: list[Path] = field(default_factory=list)


def add_kit(scene: bpy.types.Scene, folder: Path, cell: float = 0) -> Added:
    """`cell` is in game units, and is found from the models if it is 0."""
    project, root = _project_and_root(scene)
    if real_path(folder).is_relative_to(real_path(root)):
        folder = root / real_path(folder).relative_to(real_path(root))
    elif real_path(root).is_relative_to(real_path(folder)):
        raise LevelError(f"{folder} holds the project itself. Choose the kit's own folder")
    added, skins = Added(), {}
    for file in progress.counted(folders.models_in(folder), "Measuring models", batch=1):
        try:
            skins[file] = skin_of(file)
        except ReadError as error:
            added.unreadable.append(error)
    if not skins:
        raise added.unreadable[0]
    textures = {file for skin in skins.values() for file in skin.files}
    added.lost_textures = sorted(file for file in textures if not file.is_file())
    places = folders.places_in_project(folder, list(skins), textures, root)
    light = {places[file]: skin for file, skin in skins.items() if len(skin.corners) <= _MOST_TRIANGLES}
    models = [measured(file.relative_to(root).as_posix(), skin) for file, skin in light.items()]
    added.cell = cell / project.space.units_per_meter or cell_size(models)
    found = find_tiles(models, added.cell, project.space) if added.cell else []
    added.props = len(skins) - len({file for it in found for file in it.files})
    folders.copy_in(places)
    if not folder.is_relative_to(root):
        added.copied_to = Path(*places[next(iter(skins))].relative_to(root).parts[:2]).as_posix()
    added.names = _add(scene, project, found, added.cell or 0)
    return added


def add_models(scene: bpy.types.Scene, files: Sequence[str]) -> list[str]:
    """Make a tile of each of some models of the project, whatever its shape, and return the names of the new types."""
    project, root = _project_and_root(scene)
    models = [measured(file, skin_of(root / file)) for file in files]
    cell = levels.grid_of(scene).tile / project.space.units_per_meter
    if not find_tiles(models, cell, project.space) or not any(it.size for it in project.section(Tiles).types.values()):
        cell = cell_size(models) or cell
    found = find_tiles(models, cell, project.space)
    found += [as_it_is(it, cell, project.space) for it in models if not any(it.file in tile.files for tile in found)]
    return _add(scene, project, found, cell)


def export_meshes(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object]) -> list[str]:
    """Write each object to a model of its name, about its own origin. Return their paths from the project's root."""
    _, root = _project_and_root(scene)
    contents: dict[Path, bytes] = {}
    for obj in objects:
        name = "_".join(words_of(obj.name.replace("/", " "))) or "tile"
        path = root / MESHES_FOLDER / f"{name}.glb"
        if path in contents or (path.exists() and is_foreign_model(path.read_bytes())):
            raise LevelError(f'Object "{obj.name}": {path} is another model. Rename the object')
        with stage(scene) as scratch:
            copy = scratch.add_visible_copy(obj)
            copy.parent, copy.matrix_world = None, obj.matrix_world.to_3x3().to_4x4()
            copy.name = f"{name} tile"
            glb = to_model(scratch.scene, [Member(copy)], name).glb
        if glb is None:
            raise LevelError(f'Object "{obj.name}" has no faces to make a tile of')
        contents[path] = glb
    for path, content in contents.items():
        write_atomically(path, content)
    return [path.relative_to(root).as_posix() for path in contents]


def measured(file: str, skin: Skin) -> Model:
    def colors_at(hits: Sequence[Hit]) -> list[Vec3]:
        rows = np.array(hits)
        return list(map(vec3, skin.colors_at(rows[:, 1].astype(np.intp), rows[:, 2:]).tolist()))

    return Model(file, skin.corners.tolist(), colors_at)


def _project_and_root(scene: bpy.types.Scene) -> tuple[Project, Path]:
    project = prepare(scene)
    if project.root is None:
        raise LevelError("There is no project yet. Make one with New Project, on the Level tab")
    return project, project.root


def _add(scene: bpy.types.Scene, project: Project, found: Sequence[Found], cell: float) -> list[str]:
    tiles = project.section(Tiles)
    new = tables.new_names(found, tiles, _taken_names(project))
    size = round_length(cell * project.space.units_per_meter)
    sets_grid = _has_unused_grid(scene) and any(it.role != "prop" for _, it in new)
    grid: dict[KeyPath, RawMap] = {("grid",): {"tile": size}} if sets_grid and project.grid.tile != size else {}
    if new:
        edit_tile_types(scene, edited(project, lambda text: with_tables(text, grid | tables.tables_of(new))))
    if sets_grid:
        levels.set_grid(scene, replace(levels.grid_of(scene), tile=size))
    return [name for name, _ in new]


def _has_unused_grid(scene: bpy.types.Scene) -> bool:
    """Bounds are counted in cells, so another cell size would move them away from what has been built."""
    has_tiles = any(layer.objects for layer in layers.all_layers(scene))
    return not (has_tiles or (levels.grid_of(scene).size and scene.objects))


def _taken_names(project: Project) -> set[str]:
    """A kit may take over a built-in name, unless that may have been painted with or would put its tile on edges."""
    assert project.root
    # What another .blend holds need not have been exported, and some formats keep no layers.
    blends = {real_path(it) for it in find_blends(project.root)} - {real_path(Path(bpy.data.filepath))}
    is_all_seen = not (blends or stamp_files.names_in(project.root))
    types = project.section(Tiles).types
    free = {name for name, it in types.items() if is_all_seen and it.is_built_in and it.on != "edge"}
    here = (layers.read_header(it).palette for scene in levels.all_levels() for it in layers.all_layers(scene))
    stored = (it.get("palette") or () for file in read_project_files(project).files for it in file.level.layers)
    return (types.keys() - free) | {entry["name"] for palette in (*here, *stored) for entry in palette}
