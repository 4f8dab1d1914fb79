"""Triangles to draw and to stand on, from a Blender mesh or a .glb. Points are in Blender's axes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.colors import to_linear
from ...core.errors import ReadError
from ...core.files.disk import read_bytes
from ...core.tiles.shapes import Face
from ...exporters.glb import Glb
from ...exporters.glb.surfaces import Surface, surfaces_of
from ..columns import column, points_of

Floats = NDArray[np.float32]
_PLAIN = (0.6, 0.6, 0.6)


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles that share a texture. Each array has a row for each corner."""

    points: Floats
    colors: Floats
    """Linear."""
    image: tuple[str, str | None] | None = None
    """The texture's key in `bpy.data.images`; undo would spoil a reference."""
    uvs: Floats | None = None


Model = list[Part]


def plain_part(points: object, color: tuple[float, ...]) -> Part:
    corners = np.asarray(points, np.float32).reshape(-1, 3)
    return Part(corners, np.broadcast_to(np.array(color[:3], np.float32), corners.shape))


def from_faces(faces: list[Face]) -> Model:
    fans = [(face, at) for face in faces for at in range(2, len(face.points))]
    points = [point for face, at in fans for point in (face.points[0], face.points[at - 1], face.points[at])]
    colors = np.array([to_linear(face.color) for face, _ in fans], np.float32)
    return [Part(np.array(points, np.float32), np.repeat(colors, 3, axis=0))]


def from_object(evaluated: bpy.types.Object) -> Model:
    mesh = evaluated.data
    triangles = mesh.loop_triangles
    loops = column(triangles, "loops", np.int32, 3)
    points = points_of(mesh)[column(triangles, "vertices", np.int32, 3)]
    slots = column(triangles, "material_index", np.int32)
    materials = [slot.material and slot.material.original for slot in evaluated.material_slots] or [None]
    parts = []
    for slot in np.unique(slots).tolist():
        color, image = _look_of(materials[min(slot, len(materials) - 1)])
        if image and mesh.uv_layers.active:
            part = plain_part(points[slots == slot], (1, 1, 1))
            uvs = column(mesh.uv_layers.active.data, "uv", np.float32, 2)[loops[slots == slot].ravel()]
            library = image.library.filepath if image.library else None
            parts.append(Part(part.points, part.colors, (image.name, library), uvs))
        else:
            parts.append(plain_part(points[slots == slot], color))
    return parts


def from_glb(path: Path) -> Model:
    """Textures are left out, because decoding one takes an image in the .blend."""
    try:
        return [part for surface in surfaces_of(Glb.parse(read_bytes(path))) for part in _parts_of(surface)]
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, struct.error):
        raise ReadError("it is not a plain .glb", file=path) from None


def _parts_of(surface: Surface) -> Iterator[Part]:
    if corners := surface.indices[: len(surface.indices) // 3 * 3]:
        index = surface.primitive.get("material")
        material = {} if index is None else surface.source.document["materials"][index]
        color = material.get("pbrMetallicRoughness", {}).get("baseColorFactor", _PLAIN)
        x, y, z = np.array(surface.attributes["POSITION"], np.float32)[corners].T
        yield plain_part(np.column_stack((x, -z, y)), color)


def _look_of(material: bpy.types.Material | None) -> tuple[tuple[float, ...], bpy.types.Image | None]:
    """Return the base colour, as the .glb would have it, and the image that is plugged into it."""
    if material is None:
        return _PLAIN, None
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            base = node.inputs["Base Color"]
            if not base.is_linked:
                return tuple(base.default_value), None
            return tuple(material.diffuse_color), getattr(base.links[0].from_node, "image", None)
    return tuple(material.diffuse_color), None
