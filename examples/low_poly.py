"""Bevelled blocks and turned shapes, painted from one small atlas and written as .glb. Y is up, and +Z is the front."""

import json
import math
import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, pairwise, product
from typing import Self

Point = tuple[float, float, float]
Corner = tuple[Point, float]
"""A point, and how light it is from 0 to 1."""

PAINTS = {
    "stone": ("#6f7585", "#aab0ba"),
    "warm stone": ("#7d7a7c", "#bdb8b0"),
    "blue stone": ("#5f687c", "#96a0b2"),
    "dark stone": ("#444a5a", "#737b8c"),
    "mortar": ("#30333e", "#474b58"),
    "flag": ("#857d74", "#b3a996"),
    "pale flag": ("#8f887e", "#c2b9a6"),
    "wood": ("#7a4a2b", "#bd8450"),
    "pale wood": ("#8d5a33", "#cf9a62"),
    "dark wood": ("#42291c", "#744a30"),
    "earth": ("#5c4433", "#94734f"),
    "sand": ("#a68c62", "#d2ba88"),
    "grass": ("#4d8541", "#7cb656"),
    "leaves": ("#275c40", "#5ea65a"),
    "iron": ("#272a33", "#596070"),
    "gold": ("#c4841f", "#ffd966"),
    "flame": ("#f2541b", "#ffe066"),
    "cloth": ("#7d1f2b", "#cc4444"),
    "china": ("#b9bcc4", "#f6f3ea"),
    "water": ("#2a6f9e", "#58b4d9"),
    "shallows": ("#4aa0c4", "#94dbe6"),
    "rock": ("#3f3d4a", "#8a8188"),
    "lime": ("#3f7f3a", "#a5cf55"),
    "autumn": ("#b8452a", "#f7a93c"),
    "blue cloth": ("#27407f", "#4d7fd1"),
}
"""The colours at the foot and at the top of each strip of the atlas."""
STRIP, ATLAS_WIDTH, ATLAS_HEIGHT = 4, 128, 32


class Model:
    def __init__(self) -> None:
        self.faces: list[tuple[str, list[Corner]]] = []

    def block(self, low: Point, high: Point, paint: str, bevel: float = 0) -> Self:
        """Add a box, whose edges are cut back by `bevel`."""
        ends = list(zip(low, high, strict=True))
        cut = min(bevel, *((b - a) / 2.5 for a, b in ends))

        def point(corner: Sequence[int], face_axis: int) -> Point:
            x, y, z = (ends[at][end] + (at != face_axis) * cut * (1 - 2 * end) for at, end in enumerate(corner))
            return x, y, z

        corners = list(product((0, 1), repeat=3))
        faces = []
        for axis, end in product(range(3), (0, 1)):
            a, b, c, d = (point(corner, axis) for corner in corners if corner[axis] == end)
            faces.append([a, b, d, c])
        if cut:
            faces += [[point(corner, axis) for axis in range(3)] for corner in corners]
            for start, stop in combinations(corners, 2):
                shared = [axis for axis in range(3) if start[axis] == stop[axis]]
                if len(shared) == 2:
                    one, other = shared
                    faces.append([point(start, one), point(stop, one), point(stop, other), point(start, other)])
        return self._convex(faces, paint)

    def slab(self, outline: Sequence[tuple[float, float]], left: float, right: float, paint: str) -> Self:
        """Add a convex outline of (z, y), drawn out along X."""
        return self._prism([[(x, y, z) for z, y in outline] for x in (left, right)], paint)

    def patch(self, outline: Sequence[tuple[float, float]], foot: float, top: float, paint: str) -> Self:
        """Add a convex outline of (x, z), drawn upwards."""
        return self._prism([[(x, y, z) for x, z in outline] for y in (foot, top)], paint)

    def lathe(self, profile: Sequence[tuple[float, float]], paint: str, at: Point = (0, 0, 0), sides: int = 8) -> Self:
        """Add what a line of (radius, height) sweeps. It starts underneath, and runs up the outside."""
        heights = [height for _, height in profile]
        angles = [math.tau * (side + 0.5) / sides for side in range(sides + 1)]
        for (below, above), (first, second) in product(pairwise(profile), pairwise(angles)):
            ring = [(*below, first), (*below, second), (*above, second), (*above, first)]
            corners = [
                ((at[0] + r * math.sin(angle), at[1] + y, at[2] + r * math.cos(angle)), _share(y, heights))
                for r, y, angle in ring
            ]
            self.faces.append((paint, list(dict.fromkeys(corners))))
        return self

    def add(self, other: "Model", turns: int = 0, at: Point = (0, 0, 0)) -> Self:
        """Add a model after quarter turns, each of which takes its front to +X."""
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns % 4]
        for paint, corners in other.faces:
            moved = [((at[0] + x * cos + z * sin, at[1] + y, at[2] + z * cos - x * sin), s) for (x, y, z), s in corners]
            self.faces.append((paint, moved))
        return self

    def glb(self, name: str) -> bytes:
        points: list[Point] = []
        normals: list[Point] = []
        spots: list[tuple[float, float]] = []
        indices: list[int] = []
        for paint, corners in self.faces:
            first, u = len(points), (list(PAINTS).index(paint) + 0.5) * STRIP / ATLAS_WIDTH
            points += [(round(x, 4), round(y, 4), round(z, 4)) for (x, y, z), _ in corners]
            normals += [_normal([point for point, _ in corners])] * len(corners)
            spots += [(u, 0.95 - 0.9 * light) for _, light in corners]
            indices += [first + at for fan in range(1, len(corners) - 1) for at in (0, fan, fan + 1)]
        views = [_floats(points), _floats(normals), _floats(spots), struct.pack(f"<{len(indices)}H", *indices), atlas()]
        axes = list(zip(*struct.iter_unpack("<3f", views[0]), strict=True))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        vertices = {"componentType": 5126, "count": len(points)}
        attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
        surface = {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.8}
        document: dict[str, object] = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": name, "mesh": 0}],
            "meshes": [{"name": name, "primitives": [{"attributes": attributes, "indices": 3, "material": 0}]}],
            "materials": [{"name": "keep", "pbrMetallicRoughness": surface}],
            "textures": [{"source": 0}],
            "images": [{"name": "keep_atlas", "mimeType": "image/png", "bufferView": 4}],
            "accessors": [
                {"bufferView": 0, "type": "VEC3", **vertices, **bounds},
                {"bufferView": 1, "type": "VEC3", **vertices},
                {"bufferView": 2, "type": "VEC2", **vertices},
                {"bufferView": 3, "type": "SCALAR", "componentType": 5123, "count": len(indices)},
            ],
        }
        return _container(document, views)

    def _prism(self, ends: list[list[Point]], paint: str) -> Self:
        sides = [[ends[0][at - 1], ends[0][at], ends[1][at], ends[1][at - 1]] for at in range(len(ends[0]))]
        return self._convex(ends + sides, paint)

    def _convex(self, faces: list[list[Point]], paint: str) -> Self:
        """Add the faces of a convex solid, each wound to look outwards."""
        axes = list(zip(*(point for face in faces for point in face), strict=True))
        middle = [sum(axis) / len(axis) for axis in axes]
        heights = min(axes[1]), max(axes[1])
        for face in faces:
            outwards = sum(n * (p - m) for n, p, m in zip(_normal(face), face[0], middle, strict=True)) > 0
            self.faces.append((paint, [(it, _share(it[1], heights)) for it in (face if outwards else face[::-1])]))
        return self


@cache
def atlas() -> bytes:
    """Return the PNG that every model embeds."""
    rows = b""
    for row in range(ATLAS_HEIGHT):
        light = 1 - row / (ATLAS_HEIGHT - 1)
        ends = [zip(bytes.fromhex(foot[1:]), bytes.fromhex(top[1:]), strict=True) for foot, top in PAINTS.values()]
        strips = b"".join(bytes(round(a + (b - a) * light) for a, b in channels) * STRIP for channels in ends)
        rows += b"\0" + strips.ljust(ATLAS_WIDTH * 3, b"\x80")
    header = struct.pack(">IIBBBBB", ATLAS_WIDTH, ATLAS_HEIGHT, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _share(height: float, heights: Sequence[float]) -> float:
    return (height - min(heights)) / (max(heights) - min(heights))


def _normal(face: Sequence[Point]) -> Point:
    (ax, ay, az), (bx, by, bz) = ([p - q for p, q in zip(point, face[0], strict=True)] for point in face[1:3])
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def _floats(rows: Iterable[Sequence[float]]) -> bytes:
    values = [value for row in rows for value in row]
    return struct.pack(f"<{len(values)}f", *values)


def _container(document: dict[str, object], views: list[bytes]) -> bytes:
    buffer, places = b"", []
    for view in views:
        places.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(view)})
        buffer += view + bytes(-len(view) % 4)
    text = json.dumps(document | {"bufferViews": places, "buffers": [{"byteLength": len(buffer)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
