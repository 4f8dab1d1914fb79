"""Solid meshes and props export a collider, and blockout draws them."""

import math
from pathlib import Path

import bpy
import pytest
from mathutils import Euler, Matrix, Quaternion, Vector

from levelsmith import api
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.scene.sync import outside_changes
from levelsmith.scene.sync.exporting import export_level

from ..helpers import (
    add_cube,
    duplicate,
    export,
    exported,
    import_file,
    instance,
    new_collection,
    place,
    reopen,
    select,
    start_over,
    use_project,
)
from ..model_files import write_model


def solid(obj, how="WALL"):
    select(obj)
    bpy.ops.levelsmith.set_solid(how=how)
    return obj


def draw(what, corner, opposite, **properties):
    bpy.ops.levelsmith.draw_box(what=what, corner=corner, opposite=opposite, **properties)
    return bpy.context.object


def box(name="Cube Collider"):
    entity = exported()[name]
    return entity["position"], entity["fields"]["size"]


def frame(entity):
    x, y, z, w = entity["rotation"]
    return Matrix.LocRotScale(entity["position"], Quaternion((w, x, y, z)), entity["scale"])


def test_a_solid_mesh_stays_art_and_exports_its_box():
    cube = solid(add_cube(location=(1, 2, 3), rotation=(0, 0, math.pi / 2)))
    cube.scale = (2, 0.25, 1)
    level = export()
    [collider] = level["entities"]
    assert (collider["kind"], collider["position"], collider["scale"]) == ("collider", [1, 3, -2], [1, 1, 1])
    assert collider["rotation"] == [0, 0.707107, 0, 0.707107]
    assert collider["fields"] == {"size": [4, 2, 0.5], "walkable": False}
    assert level["settings"]["geometry"] == "Scene.glb"
    solid(cube, "FLOOR")
    assert exported()["Cube Collider"]["fields"]["walkable"] is True
    solid(cube, "NONE")
    assert export()["entities"] == []


@pytest.mark.parametrize("hidden", [False, True])
def test_the_box_follows_edits_and_modifiers(hidden):
    cube = solid(add_cube())
    assert box() == ([0, 0, 0], [2, 2, 2])
    cube.data.transform(Matrix.Translation((0, 0, 1)))
    cube.modifiers.new("Row", "ARRAY").count = 3
    cube.hide_viewport = hidden
    reopen()
    assert box() == ([2, 1, 0], [6, 2, 2])


def test_the_box_follows_a_mesh_that_is_in_edit_mode_through_another_object():
    cube = solid(add_cube())
    twin = add_cube(location=(5, 0, 0))
    twin.data, twin.levelsmith_editor_only = cube.data, True
    select(twin)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0, 3))
    assert box() == ([0, 3, 0], [2, 2, 2])


def test_the_box_is_tight_after_the_rotation_is_applied():
    cube = solid(add_cube())
    cube.data.transform(Matrix.LocRotScale(None, Euler((0.2, 0.3, 0.5)), (3, 0.25, 1)))
    assert box() == ([0, 0, 0], [6, 2, 0.5])


@pytest.mark.parametrize("scale", [(-1, 1, 1), (3, 1, 1), (1, 1, 0)])
def test_a_mirrored_sheared_or_flat_mesh_is_inside_its_box(scale):
    parent, cube = place("prop", "Parent"), solid(add_cube(location=(1, 0, 1), rotation=(0, 0, 0.5)))
    holder = bpy.data.objects.new("Holder", None)
    bpy.context.scene.collection.objects.link(holder)
    holder.parent, holder.scale, cube.parent = parent, scale, holder
    collider = exported()["Cube Collider"]
    for vertex in cube.data.vertices:
        x, y, z = cube.matrix_world @ vertex.co
        local = frame(collider).inverted() @ Vector((x, z, -y))
        assert all(abs(part) <= side / 2 + 1e-3 for part, side in zip(local, collider["fields"]["size"], strict=True))


def test_the_id_outlasts_a_rename_and_a_copy_gets_its_own():
    cube = solid(add_cube())
    first = exported()["Cube Collider"]["id"]
    cube.name = "Wall"
    duplicate(cube)[0].name = "Annex"
    reopen()
    found = exported()
    assert found["Wall Collider"]["id"] == first != found["Annex Collider"]["id"]


def test_each_prefab_instance_has_its_own_collider():
    prefab = new_collection("Hut", solid(add_cube(location=(2, 5, 0))), in_scene=False)
    instance(prefab, (10, 0, 0))
    instance(prefab, (20, 0, 0))
    colliders = export()["entities"]
    assert sorted(collider["position"] for collider in colliders) == [[12, 0, -5], [22, 0, -5]]
    assert export()["entities"] == colliders
    assert colliders[0]["id"] != colliders[1]["id"]


def test_a_prop_is_as_solid_as_its_model_also_straight_after_opening():
    write_model("crate.gltf", (1, 2, 3))
    use_project()
    prop = solid(place("prop", "Crate", (10, 0, 0)))
    assert box("Crate Collider") == ([10, 0, 0], [1, 1, 1])
    flat = [0.01, 2, round(math.hypot(1, 3), 4)]  # The model is an upright triangle.
    api.set_field(prop, "model", "crate.gltf")
    assert box("Crate Collider") == ([10.5, 1, 1.5], flat)
    reopen()
    found = exported()
    assert (found["Crate Collider"]["fields"]["size"], found["Crate Collider"]["parent"]) == (
        flat,
        found["Crate"]["id"],
    )


def test_importing_into_the_same_scene_makes_no_second_object():
    solid(add_cube())
    solid(place("prop", "Crate"))
    export()
    before = Path("level.json").read_bytes()
    import_file("level.json")
    assert sorted(bpy.data.objects.keys()) == ["Crate", "Cube"]
    export()
    assert Path("level.json").read_bytes() == before


@pytest.mark.parametrize("preset", PRESETS)
def test_no_presets_file_brings_a_second_object(preset):
    use_project(project_text(PRESETS[preset]))
    solid(add_cube(location=(1, 2, 3)))
    scene = bpy.context.scene
    path = export_level(scene).path
    before = path.read_bytes() + b"\n"
    path.write_bytes(before)
    import_file(path)
    outside_changes.reload(scene)
    engines_own = ["Root"] if preset == "playcanvas" else []
    assert sorted(obj.name for obj in scene.objects) == ["Cube", *engines_own]
    assert export_level(scene).path.read_bytes() == before


def test_someone_without_the_blend_gets_a_plain_collider():
    solid(add_cube())
    level = export()
    start_over()
    import_file("level.json")
    assert bpy.data.objects["Cube Collider"]["ls_kind"] == "collider"
    assert export() == level


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_ramps_collider_is_its_walkable_slope(turns, mirror):
    ramp = draw("RAMP", (0, 0, 0), (4, 4, 3), turns=turns)
    ramp.scale.y = mirror
    collider = exported()["Ramp Collider"]
    assert collider["fields"] == {"size": [4, 0.1, 5], "walkable": True}
    assert frame(collider).col[1].y == pytest.approx(4 / 5, abs=1e-5)
    for index in (0, 1, 4, 5):
        x, y, z = ramp.matrix_world @ ramp.data.vertices[index].co
        assert (frame(collider).inverted() @ Vector((x, z, -y))).y == pytest.approx(0.05, abs=1e-3)


def test_drawn_boxes_are_in_the_games_space():
    use_project('[space]\nup = "z"\nhandedness = "left"\nunits_per_meter = 64')
    block = draw("BLOCK", (0, 0, 0), (1, 2, 3), walkable=True)
    draw("collider", (0, 0, 0), (1, 2, 3), walkable=True)
    for name in ("Block Collider", "Collider"):
        entity = exported()[name]
        assert (entity["position"], entity["fields"]) == ([32, -64, 96], {"size": [64, 128, 192], "walkable": True})
    assert all(face.normal.dot(face.center) > 0 for face in block.data.polygons)


@pytest.mark.parametrize(
    ("what", "opposite", "message"),
    [
        ("BLOCK", (1, 1, 0), "needs a width"),
        ("spawner", (1, 1, 1), "no size to draw"),
        ("triger", (1, 1, 1), '"trigger"'),
    ],
)
def test_what_cannot_be_drawn_is_refused(what, opposite, message):
    with pytest.raises(RuntimeError, match=message):
        draw(what, (0, 0, 0), opposite)
    assert not bpy.data.objects


def test_a_light_cannot_be_solid():
    place("light", "Lamp")
    with pytest.raises(RuntimeError, match="Select a mesh or a prop"):
        bpy.ops.levelsmith.set_solid()
