"""Finding where the Place tool's ghost goes, among 5,000 props on ground that Geometry Nodes strews with stones."""

import itertools
from collections.abc import Iterator

import bpy

from ..entity_levels import blend_of, installed, new_project
from ..measuring import Ratio, medians, timed

_SIDE = 200


def measure() -> Iterator[Ratio]:
    level_file = new_project("json", count=10)
    bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.export_scene.gltf(filepath=str(level_file.parent.parent / "statue.glb"))
    bpy.ops.object.delete()
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    bpy.ops.levelsmith.take_brush(model="statue.glb")
    for row in range(50):
        bpy.ops.levelsmith.place_row(start=(0, row * 4, 0), end=(_SIDE - 2, row * 4, 0), spacing=2)
    _add_strewn_ground()
    depsgraph = bpy.context.evaluated_depsgraph_get()
    hand, surfaces = installed("scene.brush.hand"), installed("scene.viewport.surfaces")
    ray_from = installed("core.geometry.rays").Ray
    rays = (ray_from((step * 1.3 % _SIDE, step * 0.7 % _SIDE, 30), (0, 0.6, -0.8)) for step in itertools.count())

    def hover() -> None:
        if not hand.shown_in_hand(bpy.context).copy_along(surfaces.Surfaces(bpy.context), next(rays)):
            raise RuntimeError("The ghost found no surface")

    def cast() -> None:
        ray = next(rays)
        bpy.context.scene.ray_cast(depsgraph, ray.origin, ray.direction)

    own, blender = medians(lambda: timed(hover), lambda: timed(cast), rounds=40)
    yield Ratio("one hover step of the brush", own, "Blender casts one ray", blender, most=0.5)


def _add_strewn_ground() -> None:
    bpy.ops.mesh.primitive_grid_add(size=_SIDE, x_subdivisions=99, y_subdivisions=99, location=(100, 100, 0))
    tree = bpy.data.node_groups.new("Stones", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    ground, output = map(tree.nodes.new, ("NodeGroupInput", "NodeGroupOutput"))
    stone, strewn, both = (
        tree.nodes.new(f"GeometryNode{it}") for it in ("MeshCube", "InstanceOnPoints", "JoinGeometry")
    )
    for source, target, socket in ((ground, strewn, 0), (stone, strewn, 2), (ground, both, 0), (strewn, both, 0)):
        tree.links.new(source.outputs[0], target.inputs[socket])
    tree.links.new(both.outputs[0], output.inputs[0])
    bpy.data.objects["Grid"].modifiers.new("Stones", "NODES").node_group = tree
