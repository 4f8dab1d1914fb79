"""The palette's pictures: one icon for each type of tile."""

from pathlib import Path

import bpy
import bpy.utils.previews
import numpy as np

from ...core.cache import UNTIL_UNREGISTER
from ...core.colors import to_srgb
from ...core.errors import ReadError
from ...core.stamps import stamp_of
from ...core.tiles.looks import Look, look_of
from ...core.tiles.shapes import Face, faces_of
from ...core.vectors import vec3
from ...scene import feedback
from ...scene.models import library
from ...scene.models.loading import discard, load_parts
from ...scene.models.watching import can_import
from ...scene.runtime import scheduler
from ...scene.tiles.canvas import Canvas
from .rendering import SIZE, render

_MOST_TRIANGLES = 4000
_STRAIGHT = 2


def _free_pictures() -> None:
    for pictures in _pictures:
        bpy.utils.previews.remove(pictures)


_pictures: list[bpy.utils.previews.ImagePreviewCollection] = UNTIL_UNREGISTER.keep([], release=_free_pictures)
_waiting: dict[str, tuple[Path, Look]] = UNTIL_UNREGISTER.keep({})
"""Pictures of models. Importing isn't allowed while a panel is drawn, so the shape stands in until a job has."""


def icon_for(canvas: Canvas, name: str) -> int:
    look = look_of(canvas.entry_named(name) or {"name": name}, canvas.tiles)
    piece = _STRAIGHT if look.joins else 0
    file = library.file_for(look.models[piece], canvas.scene) if look.models[piece] else None
    key = ascii((look, file and stamp_of(file)))
    if not _pictures:
        _pictures.append(bpy.utils.previews.new())
    if key not in _pictures[0]:
        _pictures[0].new(key)
        _show(key, faces_of(look.shape, look.color, piece, variant=2))
        if file:
            _waiting[key] = (file, look)
            scheduler.every(0.1, draw_next_model)
    return int(_pictures[0][key].icon_id)


def draw_next_model() -> None:
    if not _waiting:
        scheduler.cancel(draw_next_model)
    elif can_import():
        key, (file, look) = _waiting.popitem()
        try:
            parts = load_parts(file)
        except ReadError:  # The checks report it.
            return
        _show(key, [face for part in parts for face in _faces_of_mesh(part.data, look)])
        discard(parts)
        feedback.redraw_viewports()


def _faces_of_mesh(mesh: bpy.types.Mesh, look: Look) -> list[Face]:
    colors = [to_srgb(vec3(it.diffuse_color[:3])) if it else look.color for it in mesh.materials] or [look.color]
    largest = sorted(mesh.loop_triangles, key=lambda triangle: -triangle.area)[:_MOST_TRIANGLES]
    return [
        Face(tuple(vec3(mesh.vertices[index].co) for index in it.vertices), colors[it.material_index % len(colors)])
        for it in largest
    ]


def _show(key: str, faces: list[Face]) -> None:
    pixels, picture = render(faces), _pictures[0][key]
    small = pixels.reshape(SIZE // 3, 3, SIZE // 3, 3, 4).mean(axis=(1, 3))
    picture.image_size, picture.icon_size = pixels.shape[:2], small.shape[:2]
    picture.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
    picture.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())
