"""One object for each way that a tile can look, shared by all levels of a .blend.

Geometry Nodes picks them by the order of their names, so they are numbered, and only ever added to.
"""

from typing import NamedTuple

import bpy

from ...core.colors import to_hex, to_linear
from ...core.tiles.looks import Look
from ...core.tiles.shapes import VARIANTS, Face, faces_of
from ...core.vectors import Vec3, scaled
from ..materials import plain_material
from ..models import library
from .nodes import prototypes_of, tile_nodes

_KEY = "ls_tile_look"
_MOST_LIGHT_FACES = 200
_SOLID_VIEW_GAIN = 1.9
"""Blender's studio light would show the ground at half its colour. Renders and the .glb get the true one."""


class Prototype(NamedTuple):
    rank: int
    is_model: bool
    """A model keeps its own size; a shape takes the layer's."""
    is_heavy: bool


class Prototypes:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.nodes = tile_nodes()
        self.collection = prototypes_of(self.nodes)
        self.known = {obj.get(_KEY): (rank, obj) for rank, obj in enumerate(self.collection.objects)}
        self._models: dict[str, bpy.types.Collection] = {}

    def find(self, look: Look, piece: int, variant: int) -> Prototype:
        """Return a prototype, making it if it is new. A model that can't be read gives way to the shape."""
        model = self._model(look.models[piece]) if look.models[piece] else None
        if model and model.objects:
            rank, obj = self.known.get(look.models[piece]) or self._add(look.models[piece], None)
            _show_model(obj, model)
            return Prototype(rank, True, sum(len(part.data.polygons) for part in model.objects) > _MOST_LIGHT_FACES)
        piece, variant = piece if look.shape in ("path", "wall") else 0, variant % VARIANTS.get(look.shape, 2)
        key = f"{look.shape} {to_hex(look.color)} {piece} {variant}"
        rank, _ = self.known.get(key) or self._add(key, _mesh(faces_of(look.shape, look.color, piece, variant)))
        return Prototype(rank, False, False)

    def _model(self, path: str) -> bpy.types.Collection | None:
        if path not in self._models and path.isprintable():
            self._models[path] = library.model_for(library.file_for(path, self.scene))
        return self._models.get(path)

    def _add(self, key: str, mesh: bpy.types.Mesh | None) -> tuple[int, bpy.types.Object]:
        rank = len(self.collection.objects)
        obj = bpy.data.objects.new(f".Tile {rank:06}", mesh)
        obj[_KEY] = key
        self.collection.objects.link(obj)
        self.known[key] = (rank, obj)
        return rank, obj


def is_prototype(obj: bpy.types.Object) -> bool:
    return _KEY in obj


def _show_model(obj: bpy.types.Object, model: bpy.types.Collection) -> None:
    """Through a collection between them, because a model is taken from whatever instances it and is no entity."""
    if obj.instance_collection is None:
        obj.instance_type, obj.instance_collection = "COLLECTION", bpy.data.collections.new(obj.name)
    shown = obj.instance_collection.children
    if list(shown) != [model]:
        for other in list(shown):
            shown.unlink(other)
        shown.link(model)


def _mesh(faces: list[Face]) -> bpy.types.Mesh:
    points = {point: index for index, point in enumerate(dict.fromkeys(p for face in faces for p in face.points))}
    colors = list(dict.fromkeys(face.color for face in faces))
    mesh = bpy.data.meshes.new(".Tile")
    mesh.from_pydata(list(points), [], [[points[point] for point in face.points] for face in faces])
    for color in colors:
        mesh.materials.append(_material(color))
    mesh.polygons.foreach_set("material_index", [colors.index(face.color) for face in faces])
    return mesh


def _material(color: Vec3) -> bpy.types.Material:
    linear = to_linear(color)
    return plain_material(f".Tile {to_hex(color)}", linear, scaled(linear, _SOLID_VIEW_GAIN), roughness=1)
