"""What repeats in a level is stored once in its .glb, and the triangles are still those of the viewport."""

from collections import Counter
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith.core.cache import UNTIL_LOAD
from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.glb.surfaces import surfaces_of

from ..helpers import add_cube, export, use_project


def paint(tile, start, end=None, **more):
    bpy.ops.levelsmith.paint_tiles(tile=tile, mode="RECTANGLE", start=start, end=end or start, **more)


def exported(setting="tile_geometry"):
    return Glb.parse(Path(export()["settings"][setting]).read_bytes())


def summed(triangles):
    """Return the area, and the sum of each triangle's middle times its normal, which shows where they face."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas, middles = np.linalg.norm(normals, axis=1), triangles.mean(axis=1)
    return [len(triangles), areas.sum(), *areas @ middles, *(middles.T @ normals).ravel()]


def assert_as_in_the_viewport(glb):
    shown = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            mesh, matrix = instance.object.data, instance.matrix_world
            points = [matrix @ vertex.co for vertex in mesh.vertices]
            shown += [[(x, z, -y) for x, y, z in map(points.__getitem__, it.vertices)] for it in mesh.loop_triangles]
    written = []
    for surface in surfaces_of(glb):
        corners, normals = (np.array(surface.attributes[key])[surface.indices] for key in ("POSITION", "NORMAL"))
        written.append(corners.reshape(-1, 3, 3))
        facing = np.cross(corners[1::3] - corners[::3], corners[2::3] - corners[::3])
        assert normals[::3] == pytest.approx(facing / np.linalg.norm(facing, axis=1, keepdims=True), abs=0.02)
    assert summed(np.concatenate(written)) == pytest.approx(summed(np.array(shown)), rel=1e-4, abs=0.01)


def test_equal_chunks_share_a_mesh():
    paint("grass", (0, 0), (95, 31))
    paint("water", (70, 5))
    glb = exported()
    assert sorted(Counter(node["mesh"] for node in glb.document["nodes"]).values()) == [1, 2]


def test_tiles_give_the_same_bytes_whatever_was_exported_before():
    paint("grass", (28, 0), (35, 3))
    paint("water", (33, 1))
    exported()
    paint("sand", (29, 2))
    paint("wall", (30, 0), (31, 0))
    after_another = exported()
    assert_as_in_the_viewport(after_another)
    UNTIL_LOAD.clear()
    assert exported() == after_another


def test_turned_and_stretched_tiles_keep_their_places_and_normals():
    for name, add in (("cone", lambda: bpy.ops.mesh.primitive_cone_add(vertices=5)), ("torus", add_torus)):
        add()
        bpy.context.object.location = (0.3, 0.1, 0.2)
        bpy.ops.wm.obj_export(filepath=str(Path(f"{name}.obj").absolute()))
        bpy.ops.object.delete()
    fit = "scale = [1, 2, 0.5], turn = 30, offset = [0.1, 0.2, 0.3]"
    use_project("\n".join(f'tiles.{name}.model = {{ file = "{name}.obj", {fit} }}' for name in ("cone", "torus")))
    for turns, tile in enumerate(("cone", "torus", "torus", "cone")):
        paint(tile, (30, turns), (33, turns), turns=turns)
    glb = exported()
    assert_as_in_the_viewport(glb)
    assert Counter(node["mesh"] for node in glb.document["nodes"] if node["name"] == "torus").popitem()[1] == 8
    assert len(glb.document["meshes"]) == 3  # The torus, and the cones of each chunk.


def add_torus():
    bpy.ops.mesh.primitive_torus_add(major_segments=6, minor_segments=5)


def test_a_chunk_is_split_where_16_bit_indices_run_out():
    paint("plain_stairs", (0, 0), (31, 31))
    glb = exported()
    counts = [accessor["count"] for accessor in glb.document["accessors"] if "min" in accessor]
    assert max(counts) <= 65535 < sum(counts)
    assert_as_in_the_viewport(glb)


@pytest.mark.parametrize("change", ["turn", "modifier"])
def test_a_chunk_that_was_changed_by_hand_is_exported_as_it_shows(change):
    paint("wall", (0, 0), (2, 0))
    [chunk] = bpy.context.scene.objects
    if change == "turn":
        chunk.rotation_euler, chunk.scale = (0.3, 0, 1), (1, 2, 3)
    else:
        chunk.modifiers.new("Twice", "ARRAY")
    assert_as_in_the_viewport(exported())


def test_linked_copies_share_a_mesh_if_their_modifiers_make_the_same():
    cube = add_cube()
    cube.modifiers.new("Bevel", "BEVEL")
    for width in (0.3, *[0.1] * 40):  # From Blender 5, about every other copy gets UVs that differ in their last bit.
        copy = cube.copy()
        copy.modifiers[0].width = width
        bpy.context.scene.collection.objects.link(copy)
    glb = exported("geometry")
    assert [node["mesh"] for node in glb.document["nodes"]] == [0, 1, *[0] * 40]
    assert_as_in_the_viewport(glb)


def test_linked_copies_whose_modifiers_make_other_uvs_keep_their_own_meshes():
    cube = add_cube()
    cube.modifiers.new("Shift", "UV_WARP")
    copy = cube.copy()
    copy.modifiers[0].offset = (0.001, 0)
    bpy.context.scene.collection.objects.link(copy)
    assert [node["mesh"] for node in exported("geometry").document["nodes"]] == [0, 1]
