"""Small pictures of models, levels and sounds, as rows of sRGB and alpha from the bottom up."""

from collections.abc import Iterable
from pathlib import Path

import bpy
import numpy as np

from ...core.geometry.affine import Affine
from ...core.model.level import Level
from ...core.project.settings import Project
from ...core.vectors import vec3
from ..models.skins import Skin, fitted, skin_of, skin_of_mesh
from ..objects.matrices import Array
from .sounds import samples_of

SIZE = 128
_SECONDS_OF_SOUND = 20


def of_model(path: Path) -> Array:
    return skin_of(path).picture(SIZE)


def of_meshes(meshes: Iterable[tuple[bpy.types.Object, Array]]) -> Array:
    skins = [skin_of_mesh(obj.data).moved(Affine(*map(vec3, matrix[:3].T))) for obj, matrix in meshes]
    return Skin.joined(skins).picture(SIZE)


def of_level(level: Level, project: Project) -> Array:
    """Show the entities from above, as dots in their kinds' colours."""
    picture = np.full((SIZE, SIZE, 4), (0.13, 0.14, 0.16, 1))
    if not level.entities:
        return picture
    points = fitted(np.array([level.space.point_to_blender(entity.position) for entity in level.entities]), SIZE, 0.8)
    colors = np.array([project.kind(entity.kind).color for entity in level.entities])
    radius = 5 if len(points) < 100 else 1
    for shift in np.ndindex(2 * radius + 1, 2 * radius + 1):
        x, y = np.clip((points[:, :2] + shift - radius).astype(int), 0, SIZE - 1).T
        picture[y, x, :3] = colors
    return picture


def of_sound(path: Path) -> Array:
    samples = np.abs(samples_of(path, _SECONDS_OF_SOUND))
    peaks = np.array([part.max(initial=0) for part in np.array_split(samples, SIZE)])
    heights = np.abs(np.linspace(-1, 1, SIZE))[:, None]
    picture = np.zeros((SIZE, SIZE, 4))
    picture[heights <= np.maximum(peaks / (peaks.max() or 1) * 0.7, 0.01)] = (0.35, 0.75, 0.95, 1)
    return picture
