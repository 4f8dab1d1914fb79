"""Pictures of types of tile: an icon for the palette, and a patch of joined pieces for the tile editor."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import ReadError
from ...core.files.stamps import stamp_of
from ...core.geometry.affine import Affine
from ...core.geometry.space import Space
from ...core.project.sections.tiles import Tiles
from ...core.project.tile_pictures import picture_of
from ...core.tiles.placements import Placement
from ...core.tiles.samples import joined_patch, lone_tile
from ...core.tiles.shapes import Face, faces_of
from ...core.values import RawMap
from ...scene import feedback
from ...scene.models import library
from ...scene.models.model_updates import can_import
from ...scene.models.skins import Skin, skin_of
from ...scene.runtime import scheduler
from ...scene.tiles.canvas import Canvas
from ..icon_store import icon_store
from .image_icons import icon_of_picture

_ICON, _SMALL_ICON, _PATCH = 128, 32, 384
_FROM_ABOVE = np.array([(0.94, 0.342, 0), (-0.28, 0.77, 0.574), (0.196, -0.539, 0.819)])
"""Right, up and back: steep enough that one wall doesn't hide the next."""
_LANDING = (0.45, 0.6, 0.8)


class _Subject(NamedTuple):
    placements: list[Placement]
    files: dict[str, Path]
    size: int
    landings: Skin | None


_waiting: dict[str, _Subject] = UNTIL_UNREGISTER.keep({})
"""Pictures of models. Importing isn't allowed while a panel is drawn, so they are blank until a job has."""


def icon_for(canvas: Canvas, name: str) -> int:
    entry = canvas.entry_named(name) or {"name": name}
    if (picture := picture_of(entry)) and not entry.get("model"):
        return icon_of_picture(picture, canvas.scene)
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
    if key not in icon_store():
        icon_store().new(key)
        subject = _Subject(placed, files, size, _landings(entry, placed[0], canvas.space) if size == _PATCH else None)
        if files:
            _waiting[key] = subject
            scheduler.every(0.02, draw_next_model)
        else:
            _show(key, subject)
    return int(icon_store()[key].icon_id)


def draw_next_model() -> None:
    if not _waiting:
        scheduler.cancel(draw_next_model)
    elif can_import():
        first = next(iter(_waiting))
        _show(first, _waiting.pop(first))
        feedback.redraw_panels()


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


def _show(key: str, subject: _Subject) -> None:
    skins = [_skin(it, subject.files) for it in subject.placements] + ([subject.landings] if subject.landings else [])
    skin, size, picture = Skin.joined(skins), subject.size, icon_store()[key]
    pixels = skin.picture(size, _FROM_ABOVE) if size == _PATCH and not subject.landings else skin.picture(size)
    small = pixels.reshape(_SMALL_ICON, size // _SMALL_ICON, _SMALL_ICON, -1, 4).mean(axis=(1, 3))
    picture.image_size, picture.icon_size = pixels.shape[:2], small.shape[:2]
    picture.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
    picture.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())
