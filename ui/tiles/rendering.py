"""Draws a tile's faces from an isometric angle, without the GPU or a render."""

import numpy as np

from ...core.tiles.shapes import Face
from ...scene.matrices import Array

SIZE = 96
_VIEW = np.array(((1, 1, 0), (-1, 1, 2), (1, -1, 1))) / np.sqrt((2, 6, 3))[:, None]
"""Right, up, and towards the viewer."""
_LIGHT = np.array((-0.1, -0.5, 0.86))


def render(faces: list[Face]) -> Array:
    """Draw at twice the size and scale down, which smooths the edges."""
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
