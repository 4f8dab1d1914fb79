"""Hovering with the Level tool and the Place tool over 5,000 props, and then over ground that Geometry Nodes strews."""

import itertools
from collections.abc import Iterator

import bpy

from ..entity_levels import blend_of, import_level, installed
from ..handlers import update_time
from ..measuring import Ratio, medians, timed
from ..prop_levels import prop_level

_SIDE = 200


def measure() -> Iterator[Ratio]:
    level_file = prop_level()
    import_level(level_file)
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    bpy.ops.levelsmith.take_brush(model="statue_0.glb")
    yield from _steps("props not pointed at before")
    yield from _steps("the same props again")
    _add_strewn_ground()
    yield from _steps("props and Geometry Nodes")


def _steps(ground: str) -> Iterator[Ratio]:
    context, ray_from = bpy.context, installed("core.geometry.rays").Ray
    hand, surfaces, picking = map(installed, ("scene.brush.hand", "scene.viewport.surfaces", "scene.viewport.picking"))
    rays = (ray_from((step * 1.3 % _SIDE, -(step * 7.7 % 170) - 30, 30), (0, 0.6, -0.8)) for step in itertools.count())

    def hover() -> None:
        ray = next(rays)
        if not (picking.next_pick(context, ray) or surfaces.Surfaces(context).spot_along(ray, "CENTER")):
            raise RuntimeError("The hover found nothing")

    def brush() -> None:
        if not hand.shown_in_hand(context).copy_along(surfaces.Surfaces(context), next(rays)):
            raise RuntimeError("The ghost found no surface")

    [blender] = medians(lambda: update_time(bpy.data.objects["Statue 10"]), rounds=40)
    own = medians(lambda: timed(hover), lambda: timed(brush), rounds=100)
    for subject, seconds in zip(("hover", "brush"), own, strict=True):
        yield Ratio(f"one {subject} step over {ground}", seconds, "Blender moves one object", blender, most=0.15)


def _add_strewn_ground() -> None:
    bpy.ops.mesh.primitive_grid_add(size=_SIDE, x_subdivisions=99, y_subdivisions=99, location=(100, -100, 0))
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
