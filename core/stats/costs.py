"""What meshes, textures and glTF files cost to draw. The overlay and the budgets share these sums, so they agree."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import ReadError
from ..files.disk import read_bytes
from ..files.gltf import DAMAGED, FAN, GLTF_SUFFIXES, STRIP, TRIANGLES, Glb
from ..files.images import image_size
from ..files.stamps import cached_by_stamp
from ..values import RawMap

_TRIANGLE_BYTES = 3 * (32 + 4)
"""Three vertices of its own with a position, a normal and texture coordinates, and their indices."""


@dataclass
class Cost:
    triangles: int = 0
    draw_calls: int = 0
    """One for each material of each mesh that is drawn: what an engine needs without batching or culling."""
    buffers: dict[Hashable, int] = field(default_factory=dict)
    """The bytes of each mesh and texture, which is in memory once however often it is drawn."""
    materials: set[Hashable] = field(default_factory=set)
    """Where they are known: meshes that are joined take one draw call for each."""

    @classmethod
    def of_mesh(cls, key: Hashable, triangles: int, materials: int) -> "Cost":
        return cls(triangles, materials, {key: triangles * _TRIANGLE_BYTES})

    @property
    def gpu_bytes(self) -> int:
        return sum(self.buffers.values())

    def add(self, other: "Cost", times: int = 1) -> None:
        self.triangles += other.triangles * times
        self.draw_calls += other.draw_calls * times
        self.buffers |= other.buffers
        self.materials |= other.materials

    def add_texture(self, key: Hashable, width: int, height: int) -> None:
        """Four bytes a pixel, and a third more for mipmaps."""
        self.buffers[key] = width * height * 4 * 4 // 3


@cached_by_stamp(4096)
def cost_of_file(path: Path) -> Cost:
    """A file that is missing, damaged or not glTF costs nothing. The result is shared, so don't change it."""
    is_gltf = path.suffix.lower() in GLTF_SUFFIXES and os.path.isfile(path)  # noqa: PTH113 (this one never raises)
    try:
        return cost_of_content(read_bytes(path), path) if is_gltf else Cost()
    except ReadError:
        return Cost()


def cost_of_content(content: bytes, path: Path) -> Cost:
    try:
        return _measure(content, path)
    except DAMAGED:
        return Cost()


def _measure(content: bytes, path: Path) -> Cost:
    model = Glb.parse_either(content)
    document, cost = model.document, Cost()
    meshes = []
    for index, mesh in enumerate(document.get("meshes", ())):
        triangles = sum(_triangles(document, primitive) for primitive in mesh["primitives"])
        meshes.append(Cost.of_mesh((path, "mesh", index), triangles, len(mesh["primitives"])))
    for node in document.get("nodes", ()):
        if "mesh" in node:
            cost.add(meshes[node["mesh"]])
    for index, image in enumerate(document.get("images", ())):
        cost.add_texture((path, "image", index), *image_size(model.image_content(image, path.parent)))
    return cost


def _triangles(document: RawMap, primitive: RawMap) -> int:
    accessor = primitive["indices"] if "indices" in primitive else primitive["attributes"]["POSITION"]
    corners, mode = int(document["accessors"][accessor]["count"]), primitive.get("mode", TRIANGLES)
    return max(0, {TRIANGLES: corners // 3, STRIP: corners - 2, FAN: corners - 2}.get(mode, 0))
