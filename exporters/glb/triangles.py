"""The triangles of a glTF model, for walking on where there may be no Blender."""

import base64
import math
import re
from pathlib import Path
from urllib.parse import unquote

from ...core.errors import LevelError
from ...core.files.disk import read_bytes
from ...core.files.model_files import split_gltf
from ...core.files.stamps import cached_by_stamp
from ...core.geometry.triangles import Triangles
from ...core.vectors import vec3
from .container import Glb, reading
from .surfaces import surfaces_of

SUFFIXES = (".glb", ".gltf")
_LEAF = re.compile(r"(?:(?<![a-z])|(?=[A-Z]))(?i:door|gate)(?![a-z])")


def read_gltf(path: Path) -> Glb:
    """Read a .glb, or a .gltf with its first buffer. Call it within `reading`."""
    document, buffer = split_gltf(read_bytes(path))
    uri = document["buffers"][0].get("uri")
    return Glb(document, bytearray(content_at(uri, path) if uri else buffer))


def content_at(uri: str, model: Path) -> bytes:
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    return read_bytes(model.parent / unquote(uri))


@cached_by_stamp(256)
def triangles_of(path: Path) -> Triangles | None:
    """Return None for a file of another type, or one that can't be read."""
    if path.suffix.lower() not in SUFFIXES:
        return None
    try:
        with reading(path):
            surfaces = list(surfaces_of(read_gltf(path)))
            # A kit ships a doorway with its door shut, as a mesh of its own for the game to swing open.
            still = [it for it in surfaces if not _LEAF.search(it.name)]
            if not still:
                widest = max(surfaces, key=lambda it: _diagonal(it.attributes["POSITION"]))
                still = [it for it in surfaces if it.name == widest.name]
            whole = ((it.attributes["POSITION"], it.indices[: len(it.indices) // 3 * 3]) for it in still)
            corners = [vec3(points[index]) for points, indices in whole for index in indices]
            return Triangles.of(corners) if corners and math.isfinite(sum(map(sum, corners))) else None
    except LevelError:
        return None


def _diagonal(points: list[tuple[float, ...]]) -> float:
    return math.hypot(*(max(column) - min(column) for column in zip(*points, strict=True)))
