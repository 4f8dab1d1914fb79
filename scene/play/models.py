"""Triangles to draw and to stand on, from a Blender mesh or a .glb. Points are in Blender's axes."""

from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import bpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.cache import UNTIL_LOAD
from ...core.colors import to_linear
from ...core.errors import ReadError
from ...core.files.gltf import DAMAGED, Glb
from ...core.project.tile_pictures import Picture
from ...core.tiles.shapes import Face, triangulated
from ...exporters.glb.surfaces import Surface, surfaces_of
from ..columns import column, corner_uvs, corners_of
from ..models.textures import color_node

Floats = NDArray[np.float32]
_PLAIN, _WHITE = (0.6, 0.6, 0.6), (1, 1, 1)
_LARGEST_TEXTURE = 1024
_GAMMA = 2.2


@dataclass(frozen=True, eq=False)
class Pixels:
    rows: Floats
    """Linear colour and alpha, from the bottom up."""

    @classmethod
    def from_srgb(cls, rows: Floats) -> "Pixels":
        return cls(rows ** np.array((_GAMMA, _GAMMA, _GAMMA, 1), np.float32))


Texture = tuple[str, str | None] | Pixels | None
"""An image of the .blend is known by its key in `bpy.data.images`, since undo would spoil a reference."""
_decoded: WeakValueDictionary[int, Pixels] = UNTIL_LOAD.keep(WeakValueDictionary())
"""By the hash of an image file, since all the models of a kit embed the same."""


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles that share a texture. Each array has a row for each corner."""

    points: Floats
    colors: Floats
    """Linear."""
    image: Texture = None
    uvs: Floats | None = None

    def textured(self, image: Texture, uvs: ArrayLike) -> "Part":
        return Part(self.points, self.colors, image, np.asarray(uvs, np.float32).reshape(-1, 2))


Model = list[Part]


def plain_part(points: object, color: tuple[float, ...]) -> Part:
    corners = np.asarray(points, np.float32).reshape(-1, 3)
    return Part(corners, np.broadcast_to(np.array(color[:3], np.float32), corners.shape))


def from_faces(faces: list[Face]) -> Model:
    triangles = triangulated(faces)
    points = np.array([it.points for it in triangles], np.float32).reshape(-1, 3)
    return [Part(points, np.repeat(np.array([to_linear(it.color) for it in triangles], np.float32), 3, axis=0))]


def from_picture(picture: Picture, sheet: Pixels) -> Model:
    size = (sheet.rows.shape[1], sheet.rows.shape[0])
    corners = [quad[at] for quad in picture.faces(size) for at in (0, 1, 2, 0, 2, 3)]
    uvs = np.divide([corner.pixel for corner in corners], size) * (1, -1) + (0, 1)
    return [plain_part([corner.point for corner in corners], _WHITE).textured(sheet, uvs)]


def from_object(evaluated: bpy.types.Object) -> Model:
    mesh = evaluated.data
    points, slots = corners_of(mesh), column(mesh.loop_triangles, "material_index", np.int32)
    materials = [slot.material and slot.material.original for slot in evaluated.material_slots] or [None]
    parts = []
    for slot in np.unique(slots).tolist():
        color, image = _look_of(materials[min(slot, len(materials) - 1)])
        if image and mesh.uv_layers.active:
            key = (image.name, image.library.filepath if image.library else None)
            uvs = corner_uvs(mesh, mesh.uv_layers.active)[slots == slot]
            parts.append(plain_part(points[slots == slot], _WHITE).textured(key, uvs))
        else:
            parts.append(plain_part(points[slots == slot], color))
    return parts


def from_glb(path: Path) -> Model:
    """Not for drawing code, because decoding a texture takes an image in the .blend for a moment."""
    try:
        return [_part_of(surface, path.parent) for surface in surfaces_of(Glb.read(path))]
    except DAMAGED:
        raise ReadError("it is not a plain .glb", file=path) from None


def _part_of(surface: Surface, folder: Path) -> Part:
    model, document, index = surface.source, surface.source.document, surface.primitive.get("material")
    material = {} if index is None else document["materials"][index].get("pbrMetallicRoughness", {})
    x, y, z = np.array(surface.attributes["POSITION"], np.float32)[surface.indices].T
    points, texture = np.column_stack((x, -z, y)), material.get("baseColorTexture", {})
    uvs = surface.attributes.get(f"TEXCOORD_{texture.get('texCoord', 0)}")
    source = document["textures"][texture["index"]].get("source") if texture else None
    if uvs and source is not None and (pixels := _pixels_of(model.image_content(document["images"][source], folder))):
        part = plain_part(points, material.get("baseColorFactor", _WHITE))
        return part.textured(pixels, np.array(uvs)[surface.indices] * (1, -1) + (0, 1))
    return plain_part(points, material.get("baseColorFactor", _PLAIN))


def _pixels_of(content: bytes) -> Pixels | None:
    """A texture that is missing or damaged leaves the model plain."""
    if not content or hash(content) in _decoded:
        return _decoded.get(hash(content))
    image = bpy.data.images.new(".Play", 1, 1)
    try:
        image.pack(data=content, data_len=len(content))  # type: ignore[arg-type]  # The stubs say text.
        image.source = "FILE"
        if not image.size[0]:
            return None
        image.scale(*(min(side, _LARGEST_TEXTURE) for side in image.size))
        rows = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(rows.reshape(-1))
        pixels = _decoded[hash(content)] = Pixels(rows) if image.is_float else Pixels.from_srgb(rows)
    finally:
        bpy.data.images.remove(image)
    return pixels


def _look_of(material: bpy.types.Material | None) -> tuple[tuple[float, ...], bpy.types.Image | None]:
    """Return the base colour, as the .glb would have it, or else the image that gives it."""
    if material is None:
        return _PLAIN, None
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED" and not (base := node.inputs["Base Color"]).is_linked:
            return tuple(base.default_value), None
    return tuple(material.diffuse_color), getattr(color_node(material), "image", None)
