"""Cuts an image into types of tile."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.errors import LevelError
from ...core.files.disk import read_bytes, relative_path, write_atomically
from ...core.parsing import toml_editing
from ...core.project.sections.tiles import Tiles
from ...core.project.tile_pictures import FLAT, UPRIGHT
from ...core.project_file.editing import edited
from ...core.values import RawMap
from .. import projects
from ..models.images import Pixels, read_pixels
from .following import edit_tile_types

MAX_SHEET_TILES = 2048
FOLDER = "tiles"
"""Where an image from outside the project is copied to."""


class Cuts(NamedTuple):
    """In pixels."""

    size: tuple[int, int]
    """Of one tile. 0 is the whole image's."""
    margin: int = 0
    spacing: int = 0
    projection: str = FLAT
    foot: int = 0
    """How far a sprite reaches below the diamond of its cell."""


def add_sheet(scene: bpy.types.Scene, file: Path, cuts: Cuts, name: str = "", walkable: bool = True) -> list[str]:
    """Write a type for each cell that isn't empty into the project file, and return their names."""
    project = projects.require(scene)
    if project.root is None:
        raise LevelError("This .blend is in no project. Save it in one, or use New Project")
    regions = _regions(read_pixels(file), cuts, file)
    copy = file if file.is_relative_to(project.root) else project.root / FOLDER / file.name
    if copy.exists() and read_bytes(copy) != read_bytes(file):
        raise LevelError(f"The project already has another {FOLDER}/{file.name}. Rename the image, or move it in")
    shared: RawMap = {} if cuts.projection == FLAT else {"projection": cuts.projection}
    shared |= {"pixel_offset": [0, cuts.foot]} if cuts.foot and shared else {}
    shared |= {"role": "prop"} if cuts.projection == UPRIGHT else {}  # So that painting it leaves the floor.
    shared |= {} if walkable else {"walkable": False}
    stem, image = name.strip() or file.stem, relative_path(copy, project.root)
    tables = {
        f"{stem}_{number}" if any(cuts.size) else stem: {"image": image}
        | ({"region": region} if any(cuts.size) else {})
        | shared
        for number, region in regions.items()
    }
    if taken := next((it for it in tables if it in project.section(Tiles).types), None):
        raise LevelError(f'The project already has a tile "{taken}". Give these another name')
    edit = edited(project, lambda text: toml_editing.with_tables(text, {("tiles", key): tables[key] for key in tables}))
    write_atomically(copy, read_bytes(file))
    edit_tile_types(scene, edit)
    return list(tables)


def _regions(pixels: Pixels, cuts: Cuts, file: Path) -> dict[int, list[int]]:
    """They are numbered as Tiled and LDtk do: from 0, row by row."""
    depth, across, _ = pixels.shape
    width, height = cuts.size[0] or across - 2 * cuts.margin, cuts.size[1] or depth - 2 * cuts.margin
    if not (0 < width <= across - cuts.margin and 0 < height <= depth - cuts.margin):
        raise LevelError(f"{file.name} is {across} by {depth} pixels, too small for such tiles. Check the tile size")
    lefts = range(cuts.margin, across - width + 1, width + cuts.spacing)
    tops = range(cuts.margin, depth - height + 1, height + cuts.spacing)
    regions = {}
    for number, (y, x) in enumerate(product(tops, lefts)):
        if pixels[y : y + height, x : x + width, 3].any():
            regions[number] = [x, y, width, height]
        if len(regions) > MAX_SHEET_TILES:
            raise LevelError(f"{file.name} would make over {MAX_SHEET_TILES:,} tiles. Check the tile size")
    if not regions:
        raise LevelError(f"{file.name} is wholly transparent")
    return regions
