"""Changes one of the project's types of tile, or one of its pieces."""

from collections.abc import Sequence
from functools import partial

import bpy

from ...core.errors import LevelError, require_known
from ...core.kits import tables
from ...core.kits.fitting import Section, fits_of
from ...core.kits.grouping import as_post
from ...core.project.sections.tiles import Tiles, TileType
from ...core.project.tile_parts import PIECES, TRIMS, Piece
from ...core.project_file import editing
from ...core.values import RawMap
from .. import projects
from ..models import library
from ..models.skins import skin_of
from ..storage import levels
from ..tiles.following import edit_tile_types
from .adding import measured

PARTS = ("model", *PIECES, *TRIMS)


def type_named(scene: bpy.types.Scene, name: str) -> TileType:
    types = projects.require(scene).section(Tiles).types
    require_known(name, types, "a type of tile")
    return types[name]


def given_variants(tile: TileType, part: str) -> list[Piece]:
    """Return a part's models, without any that only stand in for it."""
    return list(tile.parts[part]) if part in tile.given else []


def fitted(scene: bpy.types.Scene, tile: TileType, part: str, file: str) -> Piece:
    """Return a model turned and moved to be a part, as far as its shape tells how."""
    space = projects.require(scene).space
    model = measured(file, skin_of(library.file_for(file, scene)))
    fits = fits_of(model, (tile.size or levels.grid_of(scene).tile) / space.units_per_meter)
    if part == "post":
        stubs = (as_post(it, it.joint, space) for it in fits if it.part == "straight" and isinstance(it.joint, Section))
        return next(stubs, Piece(file))
    wanted = ("straight",) if part == "model" and tile.joins else (part, "single") if part == "model" else (part,)
    return next((fit.piece(space) for fit in fits if fit.part in wanted), Piece(file))


def set_part(scene: bpy.types.Scene, name: str, part: str, variants: Sequence[Piece]) -> None:
    change = partial(tables.with_part, name=name, part=part, variants=variants)
    edit_tile_types(scene, editing.edited(projects.require(scene), change))


def set_keys(scene: bpy.types.Scene, name: str, changes: RawMap) -> None:
    edit_tile_types(scene, editing.set_keys(projects.require(scene), ("tiles", name), changes))


def remove(scene: bpy.types.Scene, name: str) -> None:
    """Its doorways and windows go with it. What has been painted with them stays."""
    if type_named(scene, name).is_built_in:
        raise LevelError(f'"{name}" is built in. The built-in tiles can be hidden, but not removed')
    project = projects.require(scene)
    going = [it.name for it in project.section(Tiles).types.values() if name in (it.name, it.joins_as)]
    edit_tile_types(scene, editing.set_keys(project, ("tiles",), dict.fromkeys(going)))
