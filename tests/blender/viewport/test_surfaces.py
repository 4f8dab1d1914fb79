"""Where a ray from the mouse meets the level's art and entities."""

import math
from pathlib import Path

import bpy
import pytest

from levelsmith.core.geometry.rays import Ray
from levelsmith.scene.viewport import picking
from levelsmith.scene.viewport.surfaces import Surface, Surfaces

from ..helpers import add_cube, instance, new_collection, place, use_project


def surface(origin=(0.2, 0.3, 50), direction=(0, 0, -1)):
    bpy.context.view_layer.update()
    return Surfaces(bpy.context).along(Ray(origin, direction))


def height():
    return surface().point[2]


def add_nodes(obj):
    """Have an object show its mesh as an instance, 3 m higher."""
    tree = bpy.data.node_groups.new("Lift", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeGeometryToInstance", "GeometryNodeTransform", "NodeGroupOutput")
    start, instancing, lift, end = map(tree.nodes.new, kinds)
    lift.inputs["Translation"].default_value = (0, 0, 3)
    for source, target in ((start, instancing), (instancing, lift), (lift, end)):
        tree.links.new(source.outputs[0], target.inputs[0])
    obj.modifiers.new("Lift", "NODES").node_group = tree


@pytest.fixture(params=["plain meshes", "instances too"], autouse=True)
def level(request, empty_file):
    place()
    if request.param == "instances too":
        add_nodes(add_cube("Far", location=(100, 100, 0)))


def test_the_nearest_mesh_is_hit_and_follows_each_edit():
    assert height() == 0
    low, high = add_cube(location=(0, 0, 1)), add_cube(location=(0, 0, 5))
    assert height() == 6
    high.location.z = 7
    assert height() == 8
    high.modifiers.new("Stack", "ARRAY").relative_offset_displace = (0, 0, 2)
    assert height() == 12
    high.hide_set(True)
    assert height() == 2
    for vertex in low.data.vertices:
        vertex.co.z *= 2
    low.data.update()
    assert height() == 3
    high.hide_set(False)
    assert height() == 12
    bpy.data.objects.remove(high)
    assert height() == 3


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_slope_under_an_unevenly_scaled_parent(mirror):
    parent = bpy.data.objects["Door"]
    parent.scale = (2 * mirror, 1, 1)
    add_cube(rotation=(0, math.pi / 4, 0)).parent = parent
    # The ridge is at the height of half a diagonal, and the slope falls by one in two.
    found = surface()
    assert found.point == pytest.approx((0.2, 0.3, math.sqrt(2) - 0.1), abs=1e-3)
    assert found.normal == pytest.approx((1 / math.sqrt(5), 0, 2 / math.sqrt(5)), abs=1e-5)


def test_from_inside_a_room_and_past_its_end():
    add_cube(location=(0, 0, 2))
    assert surface((0, 0, 2), (1, 0, 0)) == Surface((1, 0, 2), (-1, 0, 0))
    assert surface((1.5, 0, 2), (1, 0, 0)) is None


def test_a_props_mesh_is_hit_and_meshes_without_faces_are_passed_through():
    add_cube(location=(0, 0, 1))["ls_kind"] = "prop"
    bpy.ops.mesh.primitive_circle_add(location=(0, 0, 10))
    bpy.ops.object.add(type="MESH", location=(0.2, 0.3, 11))
    assert height() == 2


@pytest.mark.parametrize("kind", ["", 'fields.size = { type = "vec3", role = "size", default = [9, 9, 9] }'])
def test_the_nearest_part_of_a_model_is_hit(kind):
    for z in (1, 3, 2):
        add_cube(location=(0, 0, z), size=1)
    bpy.ops.wm.obj_export(filepath=str(Path("stack.obj").absolute()))
    bpy.data.batch_remove(bpy.context.scene.objects)
    use_project(f'[kinds.stack]\nmodel = "stack.obj"\n{kind}')
    place("stack", "Stack", (0, 0, 0)).location.z = 10
    assert height() == 13.5
    assert surface((0.2, 0.3, 8), (0, 0, 1)).point[2] == 10.5


def test_instances_are_hit_where_they_are_shown():
    prefab = instance(new_collection("Hut", add_cube(), in_scene=False), (0, 0, 1))
    assert height() == 2
    bpy.data.objects.remove(prefab)
    add_nodes(add_cube())
    assert height() == 4


def test_an_animated_mesh_is_hit_where_it_is_now():
    lift = add_cube()
    for frame in (5, 1):
        lift.location.z = frame
        lift.keyframe_insert("location", frame=frame)
    assert height() == 2
    bpy.context.scene.frame_set(5)
    assert height() == 6


def test_an_entity_is_picked_where_its_animated_parent_has_taken_it():
    lift = bpy.data.objects["Door"].parent = add_cube()
    for frame in (5, 1):
        lift.location.x = frame
        lift.keyframe_insert("location", frame=frame)
    for frame in (1, 5, 1):
        bpy.context.scene.frame_set(frame)
        hit = [x for x in (1, 5) if picking.next_pick(bpy.context, Ray((x, 0, 50), (0, 0, -1)))]
        assert hit == [frame]
