"""A model's triangles in world space, for loaders that ignore nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core import rotations
from ...core.vectors import UNIT_AXES, ZERO, Vec3, add, cross, dot, normalized, scaled, vec3
from .container import Glb, Json, Rows

_TRIANGLES = 4
_KEPT_ATTRIBUTES = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0")


class Affine(NamedTuple):
    """Where the three axes and the origin go."""

    x: Vec3 = UNIT_AXES[0]
    y: Vec3 = UNIT_AXES[1]
    z: Vec3 = UNIT_AXES[2]
    origin: Vec3 = ZERO

    def apply(self, rows: Rows, *, as_points: bool = False) -> list[Vec3]:
        (a, b, c), (d, e, f), (g, h, i) = self.x, self.y, self.z
        u, v, w = self.origin if as_points else ZERO
        return [(a * x + d * y + g * z + u, b * x + e * y + h * z + v, c * x + f * y + i * z + w) for x, y, z in rows]

    def after(self, first: "Affine") -> "Affine":
        x, y, z, origin = self.apply(list(first))
        return Affine(x, y, z, add(origin, self.origin))


@dataclass(frozen=True)
class Surface:
    """One primitive of one node."""

    name: str
    source: Glb
    primitive: Json
    attributes: dict[str, Rows]
    indices: list[int]

    def pieces(self, most_vertices: int) -> Iterator["Surface"]:
        """Split the triangles, in their order, into runs that each use few enough vertices."""
        if len(self.attributes["POSITION"]) <= most_vertices:
            yield self
            return
        numbers: dict[int, int] = {}
        indices: list[int] = []
        for start in range(0, len(self.indices), 3):
            if len(numbers) + 3 > most_vertices:
                yield self._part(numbers, indices)
                numbers, indices = {}, []
            indices += [numbers.setdefault(old, len(numbers)) for old in self.indices[start : start + 3]]
        yield self._part(numbers, indices)

    def _part(self, numbers: dict[int, int], indices: list[int]) -> "Surface":
        attributes = {name: [rows[old] for old in numbers] for name, rows in self.attributes.items()}
        return replace(self, attributes=attributes, indices=indices)


def placed_meshes(document: Json) -> Iterator[tuple[Json, Affine]]:
    """Yield each node that has a mesh, with its transform in the world."""
    nodes = document.get("nodes", [])
    children = {child for node in nodes for child in node.get("children", ())}
    pending = [(index, Affine()) for index in reversed(range(len(nodes))) if index not in children]
    seen = set()
    while pending:
        index, parent = pending.pop()
        if index in seen:
            raise ValueError("a node has two parents")
        seen.add(index)
        node = nodes[index]
        world = parent.after(_transform(node))
        if "mesh" in node:
            yield node, world
        pending += [(child, world) for child in reversed(node.get("children", ()))]


def surfaces_of(glb: Glb) -> Iterator[Surface]:
    for node, world in placed_meshes(glb.document):
        for primitive in glb.document["meshes"][node["mesh"]]["primitives"]:
            if primitive.get("mode", _TRIANGLES) == _TRIANGLES:
                yield _surface(glb, node.get("name", ""), primitive, world)


def _transform(node: Json) -> Affine:
    if matrix := node.get("matrix"):
        return Affine(*(vec3(matrix[start : start + 3]) for start in (0, 4, 8, 12)))
    rotation = rotations.unit(rotations.quat(node.get("rotation", rotations.IDENTITY)))
    x, y, z = map(scaled, (rotations.rotate(rotation, axis) for axis in UNIT_AXES), node.get("scale", (1, 1, 1)))
    return Affine(x, y, z, vec3(node.get("translation", ZERO)))


def _surface(glb: Glb, name: str, primitive: Json, world: Affine) -> Surface:
    stored = primitive["attributes"]
    attributes = {key: glb.rows(stored[key]) for key in _KEPT_ATTRIBUTES if key in stored}
    count = len(attributes["POSITION"])
    indices = [int(row[0]) for row in glb.rows(primitive["indices"])] if "indices" in primitive else list(range(count))
    sign = -1 if dot(cross(world.x, world.y), world.z) < 0 else 1
    attributes["POSITION"] = list(world.apply(attributes["POSITION"], as_points=True))
    if "NORMAL" in attributes:
        # The cofactors keep normals upright on a stretched surface.
        cofactors = Affine(cross(world.y, world.z), cross(world.z, world.x), cross(world.x, world.y))
        attributes["NORMAL"] = [_unit(scaled(normal, sign)) for normal in cofactors.apply(attributes["NORMAL"])]
    if tangents := attributes.get("TANGENT"):
        turned = world.apply([row[:3] for row in tangents])
        attributes["TANGENT"] = [(*_unit(new), old[3] * sign) for new, old in zip(turned, tangents, strict=True)]
    if sign < 0:
        indices[1::3], indices[2::3] = indices[2::3], indices[1::3]
    return Surface(name, glb, primitive, attributes, indices)


def _unit(vector: Vec3) -> Vec3:
    return normalized(vector) if any(vector) else UNIT_AXES[1]
