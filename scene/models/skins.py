"""A model's triangles with their textures, apart from Blender's data, and pictures of them.

They are drawn with numpy, because a render would need the GPU, a scene and a camera for each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.cache import UNTIL_LOAD
from ...core.colors import to_srgb
from ...core.files.model_files import files_of
from ...core.files.stamps import Stamp, stamp_of
from ...core.geometry.affine import Affine
from ...core.tiles.shapes import Face, triangulated
from ...core.vectors import vec3
from ..columns import column, corner_uvs, corners_of
from ..objects.matrices import Array
from .loading import data_of, discard, load_parts
from .textures import color_node, digest_of_image

Numbers = NDArray[np.intp]

_VIEW = np.array([(0.8, 0.6, 0), (-0.27, 0.36, 0.893), (0.536, -0.714, 0.45)])
"""Right, up and back, from above the model's front right."""
_LIGHT = np.array((-0.35, 0.6, 0.72))
_SAMPLES_PER_PIXEL = 8
_MOST_SAMPLES = 1_000_000
_MARGIN = 0.9
_TEXTURE_SIDE = 256
_GREY = (0.8, 0.8, 0.8)

_textures: dict[str, Array] = UNTIL_LOAD.keep({})
"""By digest, since decoding takes longer than the rest of a small model."""


@dataclass(frozen=True)
class Skin:
    corners: Array
    """Three points for each triangle, in Blender's axes."""
    uvs: NDArray[np.floating]
    paints: Numbers
    """Each triangle's place in `textures`."""
    textures: tuple[Array, ...]
    """Rows of sRGB from the bottom up. A plain colour is one pixel."""
    files: tuple[Path, ...] = ()
    """The images that the model's file doesn't embed."""

    @classmethod
    def plain(cls, faces: list[Face]) -> "Skin":
        triangles, known = triangulated(faces), list(dict.fromkeys(face.color for face in faces))
        paints = np.array([known.index(it.color) for it in triangles], np.intp)
        corners = np.array([it.points for it in triangles], np.float64).reshape(-1, 3, 3)
        return cls(corners, np.zeros((len(paints), 3, 2)), paints, tuple(np.array([[color]]) for color in known))

    @classmethod
    def joined(cls, skins: Sequence["Skin"]) -> "Skin":
        textures = {id(texture): texture for skin in skins for texture in skin.textures}
        places = [np.array([list(textures).index(id(it)) for it in skin.textures], np.intp) for skin in skins]
        return cls(
            np.concatenate([skin.corners for skin in skins]),
            np.concatenate([skin.uvs for skin in skins]),
            np.concatenate([place[skin.paints] for skin, place in zip(skins, places, strict=True)]),
            tuple(textures.values()),
        )

    def moved(self, matrix: Affine) -> "Skin":
        return replace(self, corners=self.corners @ np.array(matrix.axes) + matrix.origin)

    def colors_at(self, triangles: Numbers, weights: Array) -> Array:
        """`weights` are the shares of each triangle's second and third corner."""
        spots, paints = np.nan_to_num(_between(self.uvs[triangles], weights)) % 1, self.paints[triangles]
        colors = np.empty((len(triangles), 3))
        for paint, texture in enumerate(self.textures):
            x, y = (spots[paints == paint] * (np.array(texture.shape[1::-1]) - 0.01)).astype(int).T
            colors[paints == paint] = texture[y, x]
        return colors

    def picture(self, size: int, view: Array = _VIEW) -> Array:
        """Return rows of sRGB and alpha from the bottom up."""
        corners = fitted((self.corners @ view.T).reshape(-1, 3), size).reshape(-1, 3, 3)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facing = np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
        # Each triangle is sprinkled with points, by its area on screen, and the nearest point colours a pixel.
        counts = np.abs(normals[:, 2]) / 2 * _SAMPLES_PER_PIXEL
        counts = np.ceil(counts * min(_MOST_SAMPLES / (counts.sum() + 1), 1)).astype(int)
        owners = np.repeat(np.arange(len(corners)), counts)
        # Multiples of these two cover a square evenly, and folding it gives a triangle.
        weights = np.arange(len(owners))[:, None] * (0.7548776662, 0.5698402910) % 1
        weights = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights)
        points = _between(corners[owners], weights)
        order, nearest = np.argsort(points[:, 2]), np.full((size, size), -1)
        x, y = np.clip(points[order, :2].astype(int), 0, size - 1).T
        nearest[y, x] = order
        picture, seen = np.zeros((size, size, 4)), nearest[nearest >= 0]
        shades = 0.4 + 0.6 * facing[owners[seen], None]
        picture[nearest >= 0] = np.hstack((self.colors_at(owners[seen], weights[seen]) * shades, np.ones_like(shades)))
        return picture


def fitted(points: Array, size: int, share: float = _MARGIN) -> Array:
    """Centre points on a picture, and scale them to fill a share of it."""
    low, high = points.min(axis=0), points.max(axis=0)
    centred: Array = (points - (low + high) / 2) * size * share / ((high - low)[:2].max() or 1) + size / 2
    return centred


def skin_of(path: Path) -> Skin:
    """Import a model, unless that was done since its files last changed. See `can_import`."""
    return _skin_of(path, tuple(map(stamp_of, files_of(path))))


@UNTIL_LOAD.keep
@lru_cache(maxsize=64)
def _skin_of(path: Path, _stamps: tuple[Stamp, ...]) -> Skin:
    parts = load_parts(path)
    try:
        images = [it for it in data_of(parts) if isinstance(it, bpy.types.Image) and it.filepath]
        files = tuple(sorted(Path(bpy.path.abspath(image.filepath)) for image in images))
        return replace(Skin.joined([skin_of_mesh(part.data) for part in parts]), files=files)
    finally:
        discard(parts)


def skin_of_mesh(mesh: bpy.types.Mesh) -> Skin:
    textures = tuple(map(_texture_of, list(mesh.materials) or [None]))
    paints = column(mesh.loop_triangles, "material_index", np.int32).clip(max=len(textures) - 1).astype(np.intp)
    uvs = corner_uvs(mesh, mesh.uv_layers[0]) if mesh.uv_layers else np.zeros((len(paints), 3, 2))
    return Skin(corners_of(mesh).astype(np.float64), uvs, paints, textures)


def _texture_of(material: bpy.types.Material | None) -> Array:
    if node := material and color_node(material):
        image, digest = node.image, digest_of_image(node.image)
        if digest not in _textures and image.size[0]:
            pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
            image.pixels.foreach_get(pixels.reshape(-1))
            step = -(-max(image.size) // _TEXTURE_SIDE)
            _textures[digest] = pixels[::step, ::step, :3].astype(np.float64)
        if digest in _textures:
            return _textures[digest]
    return np.array([[to_srgb(vec3(material.diffuse_color[:3])) if material else _GREY]])


def _between(corners: NDArray[np.floating], weights: Array) -> Array:
    first, second, third = corners.transpose(1, 0, 2)
    points: Array = first + weights[:, :1] * (second - first) + weights[:, 1:] * (third - first)
    return points
