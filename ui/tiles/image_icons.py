"""The palette's icons for tiles that are an image, or a cell of a sheet."""

from functools import cache
from pathlib import Path

import bpy
import numpy as np

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import ReadError
from ...core.files.stamps import stamp_of
from ...core.project.tile_pictures import Picture
from ...scene import feedback
from ...scene.models import library
from ...scene.runtime import scheduler
from ...scene.tiles.images import Pixels, read_pixels
from ..icon_store import icon_store

_LARGE, _SMALL = 96, 32


_waiting: dict[str, tuple[Path, Picture]] = UNTIL_UNREGISTER.keep({})
"""No image can be loaded while a panel is drawn, so these are blank until a job has."""


def icon_of_picture(picture: Picture, scene: bpy.types.Scene) -> int:
    file = library.file_for(picture.image, scene)
    key = ascii((picture, file, stamp_of(file)))
    if key not in icon_store():
        icon_store().new(key)
        _waiting[key] = (file, picture)
        scheduler.soon(draw_waiting_icons)
    return int(icon_store()[key].icon_id)


def draw_waiting_icons() -> None:
    @cache
    def sheet(file: Path, color_key: str) -> Pixels:
        try:
            return read_pixels(file, color_key)
        except ReadError:  # The checks report it.
            return np.zeros((1, 1, 4), np.float32)

    while _waiting:
        key, (file, picture) = _waiting.popitem()
        pixels, icon = sheet(file, picture.color_key), icon_store()[key]
        x, y, width, height = picture.region_in((pixels.shape[1], pixels.shape[0]))
        part = pixels[y : y + height, x : x + width]
        part = np.rot90(part[:, ::-1] if picture.mirrored else part, picture.image_turns)
        icon.image_size, icon.icon_size = (_LARGE, _LARGE), (_SMALL, _SMALL)
        icon.image_pixels_float.foreach_set(_fitted(part, _LARGE).ravel())
        icon.icon_pixels_float.foreach_set(_fitted(part, _SMALL).ravel())
    feedback.redraw_viewports()


def _fitted(part: Pixels, size: int) -> Pixels:
    """Scale without blurring. An icon's rows go up, and its colours are multiplied by their alpha."""
    steps = (np.arange(size) + 0.5 - size / 2) * max(part.shape[:2]) / size
    rows, columns = (np.floor(steps + extent / 2).astype(int).clip(-1, extent) + 1 for extent in part.shape[:2])
    pixels: Pixels = np.pad(part, ((1, 1), (1, 1), (0, 0)))[np.ix_(rows[::-1], columns)]
    pixels[..., :3] *= pixels[..., 3:]
    return pixels
