"""The triangles of a glTF model, for walking on where there may be no Blender."""

import math
import re
from pathlib import Path

from ...core.errors import LevelError
from ...core.files.gltf import GLTF_SUFFIXES, Glb, reading
from ...core.files.stamps import cached_by_stamp
from ...core.geometry.triangles import Triangles
from ...core.vectors import vec3
from .surfaces import surfaces_of

_LEAF = re.compile(r"(?:(?<![a-z])|(?=[A-Z]))(?i:door|gate)(?![a-z])")


@cached_by_stamp(256)
def triangles_of(path: Path) -> Triangles | None:
    """Return None for a file of another type, or one that can't be read."""
    if path.suffix.lower() not in GLTF_SUFFIXES:
        return None
    try:
        with reading(path):
            surfaces = list(surfaces_of(Glb.read(path)))
            # A kit ships a doorway with its door shut, as a mesh of its own for the game to swing open.
            still = [it for it in surfaces if not _LEAF.search(it.name)]
            if not still:
                widest = max(surfaces, key=lambda it: _diagonal(it.attributes["POSITION"]))
                still = [it for it in surfaces if it.name == widest.name]
            corners = [vec3(it.attributes["POSITION"][index]) for it in still for index in it.indices]
            return Triangles.of(corners) if corners and math.isfinite(sum(map(sum, corners))) else None
    except LevelError:
        return None


def _diagonal(points: list[tuple[float, ...]]) -> float:
    return math.hypot(*(max(column) - min(column) for column in zip(*points, strict=True)))
