"""Where entities are in the exported file. Expected values follow from game = Blender (x, z, -y)."""

import math
from itertools import pairwise
from pathlib import Path

import bpy
import pytest
from mathutils import Euler, Matrix, Quaternion

from levelsmith import api

from ..helpers import (
    add_cube,
    export,
    exported,
    import_level,
    instance,
    new_collection,
    place,
    reopen,
    save,
    start_over,
    use_project,
)


def test_position_and_scale_change_axes():
    place(location=(1, 2, 3)).scale = (1, 2, 3)
    door = exported()["Door"]
    assert (door["position"], door["scale"]) == ([1, 3, -2], [1, 3, 2])


@pytest.mark.parametrize("mode", ["XYZ", "ZYX", "YXZ", "QUATERNION", "AXIS_ANGLE"])
def test_rotation_is_the_same_in_every_mode(mode):
    door = place()
    door.rotation_mode = mode
    door.matrix_basis = Euler([math.radians(angle) for angle in (30, 45, 60)]).to_matrix().to_4x4()
    assert exported()["Door"]["rotation"] == pytest.approx([0.0223, 0.3604, -0.4397, 0.8224], abs=1e-4)


@pytest.mark.parametrize(
    ("space", "position", "rotation"),
    [
        ('up = "y"\nhandedness = "left"', [1, 3, 2], [0, -0.707107, 0, 0.707107]),
        ('up = "z"\nunits_per_meter = 64', [64, 128, 192], [0, 0, 0.707107, 0.707107]),
        ('up = "z"\nhandedness = "left"', [1, -2, 3], [0, 0, -0.707107, 0.707107]),
    ],
)
def test_other_spaces(space, position, rotation):
    use_project(f"[space]\n{space}")
    place(location=(1, 2, 3), heading=math.pi / 2)
    door = exported()["Door"]
    assert (door["position"], door["rotation"]) == (position, rotation)


@pytest.mark.parametrize("handedness", ["right", "left"])
def test_a_camera_that_looks_along_y_is_unturned(handedness):
    use_project(f'[space]\nhandedness = "{handedness}"')
    place("camera", "Eye").rotation_euler = (math.pi / 2, 0, 0)
    assert exported()["Eye"]["rotation"] == [0, 0, 0, 1]


def test_a_location_that_was_just_set_is_exported():
    door = place()
    export()
    door.location = (4, 5, 6)
    assert exported()["Door"]["position"] == [4, 6, -5]


@pytest.mark.parametrize("how", ["disabled", "excluded", "collection disabled", "hidden"])
@pytest.mark.parametrize("constrained", [False, True])
def test_hiding_leaves_nothing_out(how, constrained):
    door = place(location=(0, 0, 0) if constrained else (5, 6, 7))
    if constrained:
        door.constraints.new("COPY_LOCATION").target = place("prop", "Leader", (5, 6, 7))
    collection = new_collection("Away", door)
    door.hide_set(how == "hidden")
    door.hide_viewport = how == "disabled"
    collection.hide_viewport = how == "collection disabled"
    bpy.context.view_layer.layer_collection.children["Away"].exclude = how == "excluded"
    reopen()
    assert exported()["Door"]["position"] == [5, 7, -6]
    assert len(bpy.data.scenes) == 1


@pytest.mark.parametrize("hidden", [False, True])
def test_a_child_follows_its_parent(hidden):
    parent, child = place("prop", "Cart", (1, 0, 0)), place(location=(3, 1, 0))
    bpy.context.view_layer.update()
    child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    parent.location, child.hide_viewport = (11, 0, 2), hidden
    reopen()
    found = exported()
    assert (found["Door"]["position"], found["Door"]["parent"]) == ([13, 2, -1], found["Cart"]["id"])
    assert "parent" not in found["Cart"]


def test_a_delta_transform_counts():
    place(location=(1, 0, 0)).delta_location = (0, 0, 2)
    assert exported()["Door"]["position"] == [1, 2, 0]


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, -2, 1), (-1, -1, -1), (-1, -1, 1)])
def test_a_mirrored_entity_rebuilds_the_same_matrix(scale):
    door = place(heading=0.4)
    door.scale = scale
    found = exported()["Door"]
    x, y, z, w = found["rotation"]
    change = Matrix(((1, 0, 0), (0, 0, 1), (0, -1, 0)))
    rebuilt = Quaternion((w, x, y, z)).to_matrix() @ Matrix.Diagonal(found["scale"])
    for row, wanted in zip(rebuilt, change @ door.matrix_world.to_3x3() @ change.inverted(), strict=True):
        assert row[:] == pytest.approx(wanted[:], abs=1e-5)
    assert found["fields"]["size"] == [1, 2, 0.25]


@pytest.mark.parametrize("fault", ["zero", "NaN", "shear"])
def test_a_transform_that_has_no_parts_is_refused_by_name(fault):
    door = place(name="Vault Gate")
    export()
    before = Path("level.json").read_bytes()
    if fault == "shear":
        door.parent = place("prop", "Stretched")
        door.parent.scale, door.rotation_euler = (3, 1, 1), (0, 0, 0.7)
    else:
        door.scale.x = 0 if fault == "zero" else math.nan
    with pytest.raises(RuntimeError, match=f'Door "Vault Gate".*{fault}'):
        export()
    assert Path("level.json").read_bytes() == before


def test_numbers_are_clean():
    place(location=(0.1, 0, 5000.1), heading=math.pi / 2)
    export()
    text = Path("level.json").read_text(encoding="utf-8")
    assert '"position": [0.1, 5000.1, 0]' in text
    assert '"rotation": [0, 0.707107, 0, 0.707107]' in text


def test_the_unit_scale_changes_nothing():
    place(location=(1, 2, 3))
    before = export()
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert export("scaled.json") == before


def test_instances_export_their_members_with_steady_ids_and_inner_links():
    door, trigger = place(location=(2, 5, 0)), place("trigger", "Plate", (2, 4, 0))
    api.set_field(trigger, "targets", [door])
    room = new_collection("Room", door, trigger, in_scene=False)
    instance(room, (10, 0, 0))
    instance(room, (20, 0, 0))
    entities = export()["entities"]
    by_place = {tuple(entity["position"]): entity for entity in entities}
    assert sorted(by_place) == [(12, 0, -5), (12, 0, -4), (22, 0, -5), (22, 0, -4)]
    assert len({entity["id"] for entity in entities}) == 4
    for x in (12, 22):
        assert by_place[x, 0, -4]["fields"]["targets"] == [{"level": "Scene", "entity": by_place[x, 0, -5]["id"]}]
    reopen()
    assert export("again.json")["entities"] == entities


def test_nested_instances_and_instance_offsets():
    room = new_collection("Room", place(location=(2, 5, 0)), in_scene=False)
    room.instance_offset = (1, 0, 0)
    floor = new_collection("Floor", in_scene=False)
    instance(room, (10, 0, 0), into=floor)
    instance(floor, (0, 0, 3))
    door = exported()["Door"]
    assert (door["position"], door["id"].count("/")) == ([11, 3, -5], 2)


@pytest.mark.parametrize("override", [False, True])
def test_a_linked_entity_is_exported_with_its_overrides(override):
    api.set_field(place("spawner", "Nest", (1, 2, 3)), "radius", 2.5)
    save("library.blend")
    start_over()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        wanted.objects = ["Nest"]
    nest = wanted.objects[0]
    bpy.context.scene.collection.objects.link(nest)
    place()
    if override:
        api.set_field(nest.override_create(remap_local_usages=True), "radius", 0.1)
    else:
        with pytest.raises(api.LevelError, match="linked from another file"):
            api.set_field(nest, "radius", 0.1)
    reopen()
    found = exported()["Nest"]
    assert (found["position"], found["fields"]["radius"]) == ([1, 3, -2], 0.1 if override else 2.5)


def test_a_large_hierarchy_stands_where_blender_shows_it():
    """Above 200 entities, they are composed together. Among the parents are art and a constrained entity."""
    import_level([{"id": f"p{number}", "kind": "prop", "position": [number, 0, 0]} for number in range(210)])
    props = [bpy.data.objects[f"p{number}"] for number in range(210)]
    art = add_cube(location=(0, 5, 1))
    for child, parent in [*pairwise(props[:40]), (art, props[50]), (props[30], art), (props[60], props[61])]:
        child.parent, child.matrix_parent_inverse = parent, Matrix.Translation(-parent.location)
        child.rotation_euler.z = 0.1
    props[10].constraints.new("COPY_LOCATION").target = props[70]
    bpy.context.view_layer.update()
    found = {entity["id"]: entity for entity in export()["entities"]}
    for prop in props:
        x, y, z = prop.matrix_world.translation
        assert found[prop.name]["position"] == pytest.approx([x, z, -y], abs=1e-3)
