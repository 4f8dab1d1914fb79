"""Reads the shape of a .hvemesh, the engine's own kind of model, so that the editor can show it."""

import struct
from pathlib import Path

from ....core.errors import ReadError
from ....core.files.disk import read_bytes
from ....core.vectors import Vec3, vec3

_HEADER = struct.Struct("<8s16xIII")
"""Magic, GUID, type, version, and the number of pairs of strings that follow."""
_COUNT = struct.Struct("<I")
_SIZES = struct.Struct("<4xII")
_VERTEX = struct.Struct("<3f36x")
_TRIANGLE = struct.Struct("<3I")


def read_hvemesh(path: Path) -> tuple[list[Vec3], list[tuple[int, ...]]]:
    """Return the points, with Y up, and the triangles."""
    content = read_bytes(path)
    try:
        magic, asset_type, version, pairs = _HEADER.unpack_from(content)
        if (magic, asset_type, version) != (b"HLASSET\0", 1, 1):
            raise ReadError("this is not a Helios mesh of version 1", file=path)
        at = _HEADER.size
        for _ in range(2 * pairs):
            at += _COUNT.size + _COUNT.unpack_from(content, at)[0]
        vertices, indices = _SIZES.unpack_from(content, at)
        at += _SIZES.size
        points = [vec3(_VERTEX.unpack_from(content, at + index * _VERTEX.size)) for index in range(vertices)]
        at += vertices * _VERTEX.size
        triangles = [_TRIANGLE.unpack_from(content, at + index * _TRIANGLE.size) for index in range(indices // 3)]
    except struct.error:
        raise ReadError("this mesh is cut off", file=path) from None
    if any(max(triangle) >= vertices for triangle in triangles):
        raise ReadError("this mesh has a triangle whose vertex is missing", file=path)
    return points, [triangle for triangle in triangles if len(set(triangle)) == 3]
