"""LEVEL.collision.glb: a node for each hull or mesh collider, named by its id.

The level file says where each stands, so that moving one changes no binary file.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.errors import LevelError
from ...core.files.disk import read_bytes
from ...core.files.gltf import FLOAT, INDICES, INT, VERTICES, Glb, Json, reading
from ...core.files.stamps import cached_by_stamp, stamp_of
from ...core.geometry.triangles import FACE, POINT, Triangles
from ...core.model.colliders import SHAPE_HASH, collision_file_name
from ...core.values import Values
from ...core.vectors import ONES, Vec3


class Node(NamedTuple):
    id: str
    triangles: Triangles
    scale: Vec3


def collision_glb(level_name: str, nodes: Iterable[Node]) -> bytes:
    """Colliders that have the same triangles share one mesh."""
    glb = Glb()
    meshes: dict[str, int] = {}
    numbers = []
    for name, triangles, scale in sorted(nodes, key=lambda node: node.id):
        if triangles.digest not in meshes:
            meshes[triangles.digest] = _add_mesh(glb, triangles)
        node: Json = {"name": name, "mesh": meshes[triangles.digest]}
        numbers.append(glb.add("nodes", node if scale == ONES else node | {"scale": list(scale)}))
    glb.document |= {"scene": 0, "scenes": [{"name": level_name, "nodes": numbers}]}
    return glb.to_bytes()


def _add_mesh(glb: Glb, triangles: Triangles) -> int:
    low, high = triangles.bounds
    points, faces = glb.add_view(triangles.positions, target=VERTICES), glb.add_view(triangles.indices, target=INDICES)
    positions = glb.add_accessor(points, FLOAT, 3, len(triangles.positions) // POINT.size, min=low, max=high)
    indices = glb.add_accessor(faces, INT, 1, 3 * len(triangles.indices) // FACE.size)
    primitive = {"attributes": {"POSITION": positions}, "indices": indices}
    return glb.add("meshes", {"name": triangles.digest, "primitives": [primitive]})


class _Contents(NamedTuple):
    by_hash: dict[str, Triangles]
    by_id: dict[str, Triangles]
    problem: str = ""


@dataclass(frozen=True)
class CollisionFile:
    """It is read only when a collider asks for its triangles, and again when it has changed."""

    level_path: Path
    level_name: str

    @property
    def path(self) -> Path:
        return self.level_path.parent / Path(collision_file_name(self.level_name)).name

    @property
    def problem(self) -> str:
        """Why a file that is there can't be read."""
        return _read(self.path).problem

    def __call__(self, id: str, fields: Values) -> Triangles | None:
        """A copy of a collider has no node until it is exported, but it has the hash of its original."""
        contents = _read(self.path)
        return contents.by_hash.get(str(fields.get(SHAPE_HASH))) or contents.by_id.get(id)

    def node(self, id: str) -> Triangles | None:
        return _read(self.path).by_id.get(id)


@cached_by_stamp(32)
def _read(path: Path) -> _Contents:
    if stamp_of(path) is None:
        return _Contents({}, {})
    try:
        with reading(path):
            glb = Glb.parse(read_bytes(path))
            meshes = [_triangles_of(glb, mesh) for mesh in glb.document.get("meshes", ())]
            nodes = (node for node in glb.document.get("nodes", ()) if "mesh" in node)
            by_id = {node.get("name", ""): meshes[node["mesh"]] for node in nodes}
    except LevelError as error:
        return _Contents({}, {}, str(error))
    return _Contents({triangles.digest: triangles for triangles in meshes}, by_id)


def _triangles_of(glb: Glb, mesh: Json) -> Triangles:
    [primitive] = mesh["primitives"]
    points = glb.rows(primitive["attributes"]["POSITION"])
    indices = [index for (index,) in glb.rows(primitive["indices"])]
    if not indices or max(indices) >= len(points) or not math.isfinite(sum(map(sum, points))):
        raise ValueError("its triangles are damaged")
    faces = zip(indices[::3], indices[1::3], indices[2::3], strict=True)
    return Triangles(b"".join(POINT.pack(*it) for it in points), b"".join(FACE.pack(*it) for it in faces))
