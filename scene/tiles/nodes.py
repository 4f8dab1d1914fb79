"""The one Geometry Nodes group, which puts a tile's prototype on each point of a chunk."""

import math

import bpy

DATA = ("ls_cell", "ls_tile", "ls_turns", "ls_piece")
"""A chunk's integer attributes: the point's place in the chunk, then the parts of a `Tile`."""
PROTOTYPE, SCALE, IS_HEAVY = DRAWING = ("ls_prototype", "ls_scale", "ls_heavy")
"""The attributes that are worked out from those, for the group."""

_MARK = "ls_tile_nodes"
_COLLECTION_NODE = "Prototypes"


def tile_nodes() -> bpy.types.NodeTree:
    return next((group for group in bpy.data.node_groups if _MARK in group and not group.library), None) or _build()


def prototypes_of(group: bpy.types.NodeTree) -> bpy.types.Collection:
    """Return the collection that the group picks from. It is in no scene, so it is never art."""
    socket = group.nodes[_COLLECTION_NODE].inputs["Collection"]
    prototypes: bpy.types.Collection | None = socket.default_value
    if prototypes is None:
        prototypes = socket.default_value = bpy.data.collections.new(".Levelsmith Tiles")
    return prototypes


def _build() -> bpy.types.NodeTree:
    """Light tiles become one mesh, which draws many times faster than instances. Heavy ones stay instances."""
    group = bpy.data.node_groups.new("Levelsmith Tiles", "GeometryNodeTree")
    group[_MARK] = True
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

    angle = add("ShaderNodeMath", {0: attribute("ls_turns", "INT"), 1: math.pi / 2}, operation="MULTIPLY")
    shared: dict[str | int, object] = {
        "Points": add("NodeGroupInput", {}),
        "Instance": add(
            "GeometryNodeCollectionInfo", {"Separate Children": True, "Reset Children": True}, name=_COLLECTION_NODE
        ),
        "Pick Instance": True,
        "Instance Index": attribute(PROTOTYPE, "INT"),
        "Rotation": add("ShaderNodeCombineXYZ", {"Z": angle}),
        "Scale": attribute(SCALE, "FLOAT"),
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
