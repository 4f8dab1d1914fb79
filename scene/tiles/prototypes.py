"""One object for each way that a tile can look, and the Geometry Nodes group that puts them on the points of a chunk.

Geometry Nodes picks them by the order of their names, so they are numbered, and only ever added to.
"""

from typing import NamedTuple

import bpy

from ...core.colors import to_hex, to_linear
from ...core.project.tile_pictures import Picture
from ...core.tiles.placements import Figure
from ...core.tiles.shapes import JOINED, VARIANTS, Face, faces_of
from ...core.vectors import Vec3, scaled
from ..materials import plain_material
from ..models import images, library, textures
from ..staging import flush_edit_mode

DATA = ("ls_cell", "ls_tile", "ls_turns", "ls_piece", "ls_variant")
"""A chunk's integer attributes: the point's place in the chunk's block, then the parts of a `Tile`."""
PROTOTYPE, ANGLE, SCALE, IS_HEAVY = DRAWING = ("ls_prototype", "ls_angle", "ls_scales", "ls_heavy")
"""The attributes that are worked out from those, for the group."""

_MARK, _VERSION = "ls_tile_nodes", 2
"""A chunk keeps the group that it was written for until it is written again."""
_COLLECTION_NODE = "Prototypes"


_KEY = "ls_tile_look"
_MOST_LIGHT_FACES = 200
_SOLID_VIEW_GAIN = 1.9
"""Blender's studio light would show the ground at half its colour. Renders and the .glb get the true one."""


class Prototype(NamedTuple):
    rank: int
    is_model: bool
    """A model keeps its own size; a shape takes the layer's."""
    is_heavy: bool


class Source(NamedTuple):
    """What a prototype shows."""

    key: str
    """The same in every .blend. That of a model is its file."""
    is_model: bool
    meshes: list[bpy.types.Mesh]


class Prototypes:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.nodes = _tile_nodes()
        self.collection = prototypes_of(self.nodes)
        self.known = {obj.get(_KEY): (rank, obj) for rank, obj in enumerate(self.collection.objects)}
        self._models: dict[str, bpy.types.Collection] = {}
        self._images: dict[tuple[str, str], bpy.types.Image] = {}
        self._pictures: dict[Picture, int] = {}

    def find(self, figure: Figure, variant: int) -> Prototype:
        """Return a prototype, making it if it is new. A model that can't be read gives way to the shape."""
        model = self._model(figure.file) if figure.file else None
        if model and model.objects:
            rank, obj = self.known.get(figure.file) or self._add(figure.file, None)
            _show_model(obj, model)
            return Prototype(rank, True, sum(len(part.data.polygons) for part in model.objects) > _MOST_LIGHT_FACES)
        if picture := figure.picture:
            if picture not in self._pictures:
                self._pictures[picture] = self._rank_of(picture)
            return Prototype(self._pictures[picture], False, False)
        shape, color = figure.shape, figure.look.color
        piece, variant = figure.piece if shape in JOINED else 0, variant % VARIANTS.get(shape, 2)
        key = f"{shape} {to_hex(color)} {piece} {variant}"
        rank, _ = self.known.get(key) or self._add(key, _mesh(faces_of(shape, color, piece, variant)))
        return Prototype(rank, False, False)

    def _rank_of(self, picture: Picture) -> int:
        source = (picture.image, picture.color_key)
        is_first = source not in self._images
        if is_first:
            self._images[source] = images.image_for(picture, self.scene)
        image = self._images[source]
        key = ascii((image.name, images.size_of(image), *picture[1:]))
        rank, obj = self.known.get(key) or self._add(key, images.mesh_for(picture, image))
        if is_first:
            textures.show([obj])
        return rank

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


def is_tile_group(group: bpy.types.NodeTree | None) -> bool:
    return bool(group and group.get(_MARK) == _VERSION)


def sources_of(group: bpy.types.NodeTree) -> list[Source]:
    """Return what the group puts on a point, by the point's `PROTOTYPE`."""
    sources = []
    for obj in sorted(prototypes_of(group).objects, key=lambda it: it.name):
        parts = obj.instance_collection.all_objects if obj.instance_collection else [obj]
        for part in parts:
            flush_edit_mode(part.data)
        meshes = [part.data for part in parts if part.type == "MESH" and part.data.polygons]
        sources.append(Source(obj.get(_KEY, obj.name), obj.data is None, meshes))
    return sources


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


def _tile_nodes() -> bpy.types.NodeTree:
    groups = (group for group in bpy.data.node_groups if is_tile_group(group) and not group.library)
    return next(groups, None) or _build_tile_nodes()


def prototypes_of(group: bpy.types.NodeTree) -> bpy.types.Collection:
    """Return the collection that the group picks from. It is in no scene, so it is never art."""
    socket = group.nodes[_COLLECTION_NODE].inputs["Collection"]
    prototypes: bpy.types.Collection | None = socket.default_value
    if prototypes is None:
        prototypes = socket.default_value = bpy.data.collections.new(".Levelsmith Tiles")
    return prototypes


def _build_tile_nodes() -> bpy.types.NodeTree:
    """Light tiles become one mesh, which draws many times faster than instances. Heavy ones stay instances."""
    group = bpy.data.node_groups.new("Levelsmith Tiles", "GeometryNodeTree")
    group[_MARK] = _VERSION
    for direction in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")

    def add(node_type: str, inputs: dict[str | int, object], **settings: object) -> bpy.types.Node:
        node = group.nodes.new(node_type)
        node.location = (len(group.nodes) // 3 * 220, len(group.nodes) % 3 * -260)
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in inputs.items():
            if isinstance(value, bpy.types.Node):
                group.links.new(value.outputs[0], node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node

    def attribute(name: str, data_type: str) -> bpy.types.Node:
        return add("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=data_type)

    shared: dict[str | int, object] = {
        "Points": add("NodeGroupInput", {}),
        "Instance": add(
            "GeometryNodeCollectionInfo", {"Separate Children": True, "Reset Children": True}, name=_COLLECTION_NODE
        ),
        "Pick Instance": True,
        "Instance Index": attribute(PROTOTYPE, "INT"),
        "Rotation": add("ShaderNodeCombineXYZ", {"Z": attribute(ANGLE, "FLOAT")}),
        "Scale": attribute(SCALE, "FLOAT_VECTOR"),
    }
    is_heavy = attribute(IS_HEAVY, "BOOLEAN")
    is_light = add("FunctionNodeBooleanMath", {0: is_heavy}, operation="NOT")
    heavy, light = (add("GeometryNodeInstanceOnPoints", shared | {"Selection": it}) for it in (is_heavy, is_light))
    for name in (*DATA, *DRAWING):  # Or every vertex of every tile would get a copy.
        light = add("GeometryNodeRemoveAttribute", {"Geometry": light, "Name": name})
    realized = add("GeometryNodeRealizeInstances", {"Geometry": light})
    joined = add("GeometryNodeJoinGeometry", {"Geometry": realized})
    group.links.new(heavy.outputs[0], joined.inputs[0])
    add("NodeGroupOutput", {0: joined})
    return group
