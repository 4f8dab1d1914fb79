"""A model's triangles in world space, for loaders that ignore nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...core.files.gltf import FACE_MODES, STRIP, TRIANGLES, Glb, Json, Rows
from ...core.geometry import rotations
from ...core.geometry.affine import Affine
from ...core.vectors import UNIT_AXES, ZERO, Vec3, cross, dot, normalized, scaled, vec3

_ATTRIBUTE_ORDER = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_", "COLOR_0")
_INSTANCING = "EXT_mesh_gpu_instancing"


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
    """Yield each node of the default scene that has a mesh, with its transform in the world."""
    nodes = document.get("nodes", [])
    pending = [(index, Affine()) for index in reversed(_roots(document))]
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
        primitives = list(filter(_has_faces, glb.document["meshes"][node["mesh"]]["primitives"]))
        for place in _instances(glb, node, world):
            surfaces = (surface_of(glb, node.get("name", ""), primitive, place) for primitive in primitives)
            yield from (surface for surface in surfaces if surface.indices)


def beyond_surfaces(document: Json) -> Iterator[str]:
    """Yield a sentence for each thing that a model shows and its surfaces lack."""
    for node, _ in placed_meshes(document):
        mesh, subject = document["meshes"][node["mesh"]], f'Mesh "{node.get("name", "")}"'
        if not all(map(_has_faces, mesh["primitives"])):
            yield f"{subject}: its points and lines were left out, because the engine draws only triangles"
        if "skin" in node or any(node.get("weights", mesh.get("weights", ()))):
            yield f"{subject}: its pose and shape keys were left out. Apply them, and export the model again"
    for animation in document.get("animations", ()):
        yield f'Animation "{animation.get("name", "")}" was left out, because a level\'s geometry is still'


def _roots(document: Json) -> list[int]:
    if scenes := document.get("scenes"):
        return sorted(scenes[document.get("scene", 0)].get("nodes", ()))
    nodes = document.get("nodes", [])
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def _has_faces(primitive: Json) -> bool:
    return primitive.get("mode", TRIANGLES) in FACE_MODES


def _instances(glb: Glb, node: Json, world: Affine) -> list[Affine]:
    accessors = node.get("extensions", {}).get(_INSTANCING, {}).get("attributes", {})
    keys = [key for key in ("translation", "rotation", "scale") if key.upper() in accessors]
    rows = zip(*(glb.rows(accessors[key.upper()]) for key in keys), strict=True)
    return [world.after(_transform(dict(zip(keys, row, strict=True)))) for row in rows] or [world]


def _as_triangles(indices: list[int], mode: int) -> list[int]:
    if mode == TRIANGLES:
        return indices[: len(indices) // 3 * 3]
    # Every other triangle of a strip is turned over, so that all face the same way.
    triangles = (
        (indices[at], indices[at + 1 + at % 2], indices[at + 2 - at % 2])
        if mode == STRIP
        else (indices[at + 1], indices[at + 2], indices[0])
        for at in range(len(indices) - 2)
    )
    return [index for triangle in triangles if len(set(triangle)) == 3 for index in triangle]


def _transform(node: Json) -> Affine:
    if matrix := node.get("matrix"):
        return Affine(*(vec3(matrix[start : start + 3]) for start in (0, 4, 8, 12)))
    rotation = rotations.quat(node.get("rotation", rotations.IDENTITY))
    return Affine.of(vec3(node.get("translation", ZERO)), rotation, vec3(node.get("scale", (1, 1, 1))))


def surface_of(glb: Glb, name: str, primitive: Json, world: Affine) -> Surface:
    stored = primitive["attributes"]
    attributes = {key: glb.rows(stored[key]) for start in _ATTRIBUTE_ORDER for key in stored if key.startswith(start)}
    count = len(attributes["POSITION"])
    indices = [int(row[0]) for row in glb.rows(primitive["indices"])] if "indices" in primitive else list(range(count))
    indices = _as_triangles(indices, primitive.get("mode", TRIANGLES))
    sign = -1 if dot(cross(world.x, world.y), world.z) < 0 else 1
    attributes["POSITION"] = list(_mapped(attributes["POSITION"], world, world.origin))
    if "NORMAL" in attributes:
        # The cofactors keep normals upright on a stretched surface.
        cofactors = Affine(cross(world.y, world.z), cross(world.z, world.x), cross(world.x, world.y))
        attributes["NORMAL"] = [_unit(scaled(normal, sign)) for normal in _mapped(attributes["NORMAL"], cofactors)]
    if tangents := attributes.get("TANGENT"):
        turned = _mapped([row[:3] for row in tangents], world)
        attributes["TANGENT"] = [(*_unit(new), old[3] * sign) for new, old in zip(turned, tangents, strict=True)]
    if sign < 0:
        indices[1::3], indices[2::3] = indices[2::3], indices[1::3]
    return Surface(name, glb, primitive, attributes, indices)


def _mapped(rows: Rows, by: Affine, origin: Vec3 = ZERO) -> list[Vec3]:
    """Written out, because it is done for every vertex."""
    (a, b, c), (d, e, f), (g, h, i), (u, v, w) = by.x, by.y, by.z, origin
    return [(a * x + d * y + g * z + u, b * x + e * y + h * z + v, c * x + f * y + i * z + w) for x, y, z in rows]


def _unit(vector: Vec3) -> Vec3:
    return normalized(vector) if any(vector) else UNIT_AXES[1]
