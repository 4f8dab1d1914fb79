"""Pictures of types of tile: an icon for the palette, and a patch of joined pieces for the tile editor."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...core.cache import UNTIL_EDIT
from ...core.errors import ReadError
from ...core.files.stamps import Stamp, stamp_of
from ...core.geometry.affine import Affine
from ...core.geometry.space import Space
from ...core.project.sections.tiles import Tiles
from ...core.project.tile_pictures import Picture, picture_of
from ...core.tiles.placements import Placement
from ...core.tiles.samples import joined_patch, lone_tile
from ...core.tiles.shapes import Face, faces_of
from ...core.values import RawMap
from ...scene.models import library
from ...scene.models.images import Pixels, read_pixels
from ...scene.models.skins import Skin, skin_of
from ...scene.objects.matrices import Array
from ...scene.tiles.canvas import Canvas
from ..icon_store import lasting_icon

_CUT_OUT, _ICON, _PATCH = 96, 128, 384
_FROM_ABOVE = np.array([(0.94, 0.342, 0), (-0.28, 0.77, 0.574), (0.196, -0.539, 0.819)])
"""Right, up and back: steep enough that one wall doesn't hide the next."""
_LANDING = (0.45, 0.6, 0.8)


def icon_for(canvas: Canvas, name: str) -> int:
    entry = canvas.entry_named(name) or {"name": name}
    if (picture := picture_of(entry)) and not entry.get("model"):
        file = library.file_for(picture.image, canvas.scene)
        return lasting_icon(ascii((picture, file, stamp_of(file))), lambda: _cut_out(picture, file))
    return _picture(canvas, entry, lone_tile, _ICON)


def patch_for(canvas: Canvas, name: str) -> int:
    return _picture(canvas, canvas.tiles.types[name].palette_entry(), joined_patch, _PATCH)


def _picture(
    canvas: Canvas, entry: RawMap, sample: Callable[[RawMap, Tiles, Space], list[Placement]], size: int
) -> int:
    placed = sample(entry, canvas.tiles, canvas.space)
    files = {it.file: library.file_for(it.file, canvas.scene) for it in placed if it.file}
    figures = [(it.figure.look.color, it.figure.picture, it.figure[1:]) for it in placed]
    key = ascii((size, entry.get("rise"), *files.values(), *map(stamp_of, files.values()), hash(tuple(figures))))
    space = canvas.space

    def draw() -> Array:
        landings = _landings(entry, placed[0], space) if size == _PATCH else None
        skin = Skin.joined([_skin(it, files) for it in placed] + ([landings] if landings else []))
        return skin.picture(size, _FROM_ABOVE) if size == _PATCH and not landings else skin.picture(size)

    return lasting_icon(key, draw, at_once=not files)


def _landings(entry: RawMap, stairs: Placement, space: Space) -> Skin | None:
    """Return the floors that stairs lead from and to, which show at once if they climb the wrong way."""
    if not entry.get("rise"):
        return None
    square = [
        ((-0.5, y - 0.5, z), (0.5, y - 0.5, z), (0.5, y + 0.5, z), (-0.5, y + 0.5, z)) for y, z in ((-1, 0), (1, 1))
    ]
    floors = Skin.plain([Face(points, _LANDING) for points in square])
    cell, rise = stairs.figure.shape_pose.scale[0], entry["rise"] / space.units_per_meter
    return floors.moved(Affine((cell, 0, 0), (0, cell, 0), (0, 0, rise), stairs.anchor))


def _skin(placement: Placement, files: dict[str, Path]) -> Skin:
    figure = placement.figure
    if figure.file:
        try:
            return skin_of(files[figure.file]).moved(placement.matrix)
        except ReadError:  # The checks report it.
            pass
    shape = Skin.plain(faces_of(figure.shape, figure.look.color, figure.piece, variant=2))
    return shape.moved(placement.shape_matrix)


def _cut_out(picture: Picture, file: Path) -> Pixels:
    """Scale without blurring. An icon's rows go up, and its colours are multiplied by their alpha."""
    sheet = _sheet(file, picture.color_key, stamp_of(file))
    x, y, width, height = picture.region_in((sheet.shape[1], sheet.shape[0]))
    part = sheet[y : y + height, x : x + width]
    part = np.rot90(part[:, ::-1] if picture.mirrored else part, picture.image_turns)
    steps = (np.arange(_CUT_OUT) + 0.5 - _CUT_OUT / 2) * max(part.shape[:2]) / _CUT_OUT
    rows, columns = (np.floor(steps + extent / 2).astype(int).clip(-1, extent) + 1 for extent in part.shape[:2])
    pixels: Pixels = np.pad(part, ((1, 1), (1, 1), (0, 0)))[np.ix_(rows[::-1], columns)]
    pixels[..., :3] *= pixels[..., 3:]
    return pixels


@UNTIL_EDIT.keep
@lru_cache(maxsize=4)
def _sheet(file: Path, color_key: str, _stamp: Stamp) -> Pixels:
    try:
        return read_pixels(file, color_key)
    except ReadError:  # The checks report it.
        return np.zeros((1, 1, 4), np.float32)
