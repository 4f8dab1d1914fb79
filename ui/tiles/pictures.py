"""The palette's pictures: one icon for each type of tile."""

from pathlib import Path

import bpy
import bpy.utils.previews
import numpy as np

from ...core.cache import UNTIL_UNREGISTER
from ...core.colors import to_srgb
from ...core.errors import ReadError
from ...core.files.stamps import stamp_of
from ...core.tiles.looks import Look, look_of
from ...core.tiles.shapes import Face, faces_of
from ...core.vectors import vec3
from ...scene import feedback
from ...scene.models import library
from ...scene.models.loading import discard, load_parts
from ...scene.models.model_updates import can_import
from ...scene.objects.matrices import Array
from ...scene.runtime import scheduler
from ...scene.tiles.canvas import Canvas
from .image_icons import icon_of_picture

SIZE = 96
_VIEW = np.array(((1, 1, 0), (-1, 1, 2), (1, -1, 1))) / np.sqrt((2, 6, 3))[:, None]
"""Right, up, and towards the viewer."""
_LIGHT = np.array((-0.1, -0.5, 0.86))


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
    if look.picture and not any(look.models):
        return icon_of_picture(look.picture, canvas.scene)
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
    pixels, picture = _render(faces), _pictures[0][key]
    small = pixels.reshape(SIZE // 3, 3, SIZE // 3, 3, 4).mean(axis=(1, 3))
    picture.image_size, picture.icon_size = pixels.shape[:2], small.shape[:2]
    picture.image_pixels_float.foreach_set(pixels.astype(np.float32).ravel())
    picture.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())


def _render(faces: list[Face]) -> Array:
    """Draw from an isometric angle, without the GPU: at twice the size and scaled down, which smooths the edges."""
    size = 2 * SIZE
    fans = [(face, index) for face in faces for index in range(1, len(face.points) - 1)]
    triangles = np.array([(face.points[0], *face.points[index : index + 2]) for face, index in fans]).reshape(-1, 3, 3)
    pixels, depths = np.zeros((size, size, 4)), np.full((size, size), -np.inf)
    if len(triangles):
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        shades = 0.62 + 0.42 * np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
        seen = triangles @ _VIEW.T
        low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
        seen = (seen - (low + high) / 2) * (size - 4) / max(*(high - low)[:2], 1e-9) + size / 2
        for corners, shade, (face, _) in zip(seen, shades, fans, strict=True):
            _fill_triangle(pixels, depths, corners, (*np.minimum(np.multiply(face.color, shade), 1), 1))
    smooth: Array = pixels.reshape(SIZE, 2, SIZE, 2, 4).mean(axis=(1, 3))
    return smooth


def _fill_triangle(pixels: Array, depths: Array, corners: Array, color: tuple[float, ...]) -> None:
    plane = np.vstack((corners[:, :2].T, np.ones(3)))
    if abs(np.linalg.det(plane)) < 1e-6:
        return
    (left, bottom), (right, top) = np.floor(corners[:, :2].min(axis=0)), np.ceil(corners[:, :2].max(axis=0))
    window = np.s_[int(bottom) : int(top), int(left) : int(right)]
    y, x = np.mgrid[window] + 0.5
    weights = np.stack((x, y, np.ones_like(x)), axis=-1) @ np.linalg.inv(plane).T
    depth = weights @ corners[:, 2]
    nearer = (weights >= -1e-9).all(axis=-1) & (depth > depths[window])
    depths[window][nearer] = depth[nearer]
    pixels[window][nearer] = color
