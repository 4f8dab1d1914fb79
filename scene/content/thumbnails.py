"""Small pictures of models, levels and sounds, as rows of sRGB and alpha from the bottom up.

They are drawn with numpy, because a render would need the GPU, a scene and a camera for each.
"""

from pathlib import Path

import bpy
import numpy as np

from ...core.model.level import Level
from ...core.project.settings import Project
from ..columns import column, points_of
from ..models.loading import discard, load_parts
from ..objects.matrices import Array
from .sounds import samples_of

SIZE = 128

_VIEW = np.array([(0.8, 0.6, 0), (-0.27, 0.36, 0.893), (0.536, -0.714, 0.45)])
"""Right, up and back, from above the model's front right."""
_LIGHT = np.array((-0.35, 0.6, 0.72))
_SAMPLES_PER_PIXEL = 8
_MOST_SAMPLES = 1_000_000
_MARGIN = 0.9
_SECONDS_OF_SOUND = 20


def of_model(path: Path) -> Array:
    parts = load_parts(path)
    try:
        corners, colors = map(np.concatenate, zip(*(_triangles(part.data) for part in parts), strict=True))
    finally:
        discard(parts)
    corners = _fitted((corners @ _VIEW.T).reshape(-1, 3)).reshape(-1, 3, 3)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing = np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    # Each triangle is sprinkled with points, by its area on screen, and the nearest point colours a pixel.
    counts = np.abs(normals[:, 2]) / 2 * _SAMPLES_PER_PIXEL
    owners = np.repeat(
        np.arange(len(corners)), np.ceil(counts * min(_MOST_SAMPLES / (counts.sum() + 1), 1)).astype(int)
    )
    # Multiples of these two cover a square evenly, and folding it gives a triangle.
    weights = np.arange(len(owners))[:, None] * (0.7548776662, 0.5698402910) % 1
    weights = np.where(weights.sum(axis=1, keepdims=True) > 1, 1 - weights, weights)
    first, second, third = corners[owners].transpose(1, 0, 2)
    points = first + weights[:, :1] * (second - first) + weights[:, 1:] * (third - first)
    order = np.argsort(points[:, 2])
    return _painted(points[order], (colors * (0.4 + 0.6 * facing[:, None]))[owners[order]], _blank())


def of_level(level: Level, project: Project) -> Array:
    """Show the entities from above, as dots in their kinds' colours."""
    picture = _blank()
    picture[:] = (0.13, 0.14, 0.16, 1)
    if not level.entities:
        return picture
    points = _fitted(np.array([level.space.point_to_blender(entity.position) for entity in level.entities]), 0.8)
    colors = np.array([project.kind(entity.kind).color for entity in level.entities])
    radius = 5 if len(points) < 100 else 1
    for x, y in np.ndindex(2 * radius + 1, 2 * radius + 1):
        _painted(points + np.array((x - radius, y - radius, 0)), colors, picture)
    return picture


def of_sound(path: Path) -> Array:
    samples = np.abs(samples_of(path, _SECONDS_OF_SOUND))
    peaks = np.array([part.max(initial=0) for part in np.array_split(samples, SIZE)])
    heights = np.abs(np.linspace(-1, 1, SIZE))[:, None]
    picture = _blank()
    picture[heights <= np.maximum(peaks / (peaks.max() or 1) * 0.7, 0.01)] = (0.35, 0.75, 0.95, 1)
    return picture


def _blank() -> Array:
    return np.zeros((SIZE, SIZE, 4))


def _fitted(points: Array, share: float = _MARGIN) -> Array:
    """Centre points on the picture, and scale them to fill a share of it."""
    low, high = points.min(axis=0), points.max(axis=0)
    fitted: Array = (points - (low + high) / 2) * SIZE * share / ((high - low)[:2].max() or 1) + SIZE / 2
    return fitted


def _painted(points: Array, colors: Array, picture: Array) -> Array:
    x, y = np.clip(points[:, :2].astype(int), 0, SIZE - 1).T
    picture[y, x, :3], picture[y, x, 3] = colors, 1
    return picture


def _triangles(mesh: bpy.types.Mesh) -> tuple[Array, Array]:
    """Return each triangle's corners and its colour: its material's, or its texture's at its centre."""
    mesh.calc_loop_triangles()
    triangles = mesh.loop_triangles
    slots = column(triangles, "material_index", np.int32)
    colors = np.full((len(triangles), 3), 0.8)
    for slot, material in enumerate(mesh.materials):
        image = material and mesh.uv_layers and _base_image(material)
        if image:
            loops = column(triangles, "loops", np.int32, 3)[slots == slot]
            centers = np.nan_to_num(column(mesh.uv_layers[0].data, "uv", np.float32, 2)[loops].mean(axis=1)) % 1
            image.scale(*(min(side, 256) for side in image.size))
            x, y = (centers * (np.array(image.size) - 0.01)).astype(int).T
            colors[slots == slot] = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], -1)[y, x, :3]
        elif material:
            colors[slots == slot] = np.array(material.diffuse_color[:3]) ** (1 / 2.2)
    return points_of(mesh)[column(triangles, "vertices", np.int32, 3)].astype(np.float64), colors


def _base_image(material: bpy.types.Material) -> bpy.types.Image | None:
    links = material.node_tree.links if material.node_tree else ()
    images = (getattr(link.from_node, "image", None) for link in links if link.to_socket.name == "Base Color")
    return next((image for image in images if image and image.size[0]), None)
