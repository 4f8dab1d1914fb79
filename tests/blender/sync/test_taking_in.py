"""Reload, Merge and catching up touch only what changed, only in that level, and destroy nothing but the .blend's."""

import json
import math
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest
from mathutils import Matrix

from levelsmith.cli import main
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.scene.project import open_and_save
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, instance, new_collection, open_blend, place, save, select, start_over, use_project

FILE, OTHER = Path("levels/Scene.json"), Path("levels/cave.json")
ops = bpy.ops.levelsmith
QUARTER_TURN = [0, 0.707107, 0, 0.707107]


@pytest.fixture(autouse=True)
def _project(empty_file):
    use_project()
    place(name="Other", location=(0, 5, 0))


def publish():
    for scene in bpy.data.scenes:
        export_level(scene)
    save()


def in_file(path=FILE):
    return {entity["name"]: entity for entity in json.loads(path.read_bytes())["entities"]}


@contextmanager
def teammate(path=FILE):
    level = json.loads(path.read_bytes())
    entities = {entity["name"]: entity for entity in level["entities"]}
    yield entities
    path.write_text(json.dumps(level | {"entities": list(entities.values())}, indent=2))


def take_in(how):
    open_blend() if how == "open" else getattr(ops, how)()


def assert_exports_change_nothing():
    before = {path: path.read_bytes() for path in Path("levels").glob("*.json")}
    publish()
    open_blend()
    publish()
    assert {path: path.read_bytes() for path in before} == before


def obj(name):
    return bpy.data.objects[name]


def art_empty(name, location):
    empty = bpy.data.objects.new(name, None)
    empty.location = location
    bpy.context.scene.collection.objects.link(empty)
    return empty


def constrained(kind="CHILD_OF"):
    constraint = place(name="Gate", location=(1, 0, 0)).constraints.new(kind)
    constraint.target = art_empty("Raft", (10, 0, 0))
    if kind == "CHILD_OF":
        constraint.inverse_matrix, constraint.set_inverse_pending = Matrix(), False
    publish()


def modelled(name="Statue", kind="prop"):
    select(add_cube(name, location=(3, 0, 1)))
    ops.make_entity(kind=kind)
    return obj(name)


def test_an_entity_with_child_of_stays_when_a_teammate_edits_another():
    constrained()
    with teammate() as entities:
        entities["Other"]["position"] = [4, 0, 0]
    assert main(["export", "work.blend"]) == 0
    assert [in_file()[name]["position"] for name in ("Gate", "Other")] == [[11, 0, 0], [4, 0, 0]]
    assert (obj("Gate").location.x, len(obj("Gate").constraints)) == (1, 1)


@pytest.mark.parametrize("how", ["reload", "merge", "open"])
def test_an_entity_with_child_of_goes_where_a_teammate_put_it(how):
    constrained()
    with teammate() as entities:
        entities["Gate"] |= {"position": [13, 0, 0], "rotation": QUARTER_TURN}
    take_in(how)
    assert obj("Gate").location[:] == pytest.approx((3, 0, 0))
    assert_exports_change_nothing()


def test_a_move_that_a_constraint_prevents_is_not_exported_away(capfd):
    constrained("COPY_LOCATION")
    with teammate() as entities:
        entities["Gate"]["position"] = [13, 0, 0]
    for _ in range(2):
        ops.reload()
        with pytest.raises(RuntimeError, match='"Gate": the file changed its position, but a constraint'):
            ops.export()
    assert "could not take in all of its file" in capfd.readouterr().err
    obj("Raft").location.x = 13
    assert_exports_change_nothing()


def test_a_change_to_a_linked_entity_is_exported_away_only_by_force():
    new_collection("Kit", place(name="Gate"))
    save("library.blend")
    start_over()
    save()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        wanted.objects = ["Gate"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    publish()
    with teammate() as entities:
        entities["Gate"]["fields"]["one_way"] = True
    assert main(["export", "work.blend"]) == 1
    assert in_file()["Gate"]["fields"]["one_way"] is True
    ops.export(force=True)
    ops.export()
    assert in_file()["Gate"]["fields"]["one_way"] is False


@pytest.mark.parametrize("mode", ["XYZ", "QUATERNION"])
@pytest.mark.parametrize("is_hidden", [False, True])
def test_an_animated_entity_keeps_its_keyframes_and_stays_where_a_teammate_put_it(mode, is_hidden):
    gate = place(name="Gate", location=(1, 0, 0))
    gate.rotation_mode, gate.hide_viewport = mode, is_hidden
    for channel in ("location", "rotation_euler", "rotation_quaternion", "scale"):
        gate.keyframe_insert(channel, frame=1)
    publish()
    with teammate() as entities:
        entities["Gate"] |= {"position": [4, 0, 0], "rotation": QUARTER_TURN, "scale": [1, 2, 3]}
    ops.reload()
    bpy.context.scene.frame_set(2)
    assert (gate.location[:], gate.scale[:]) == ((1, 0, 0), (1, 1, 1))
    assert_exports_change_nothing()


def local_transform(name):
    it = obj(name)
    return it.parent, it.location[:], it.rotation_euler[:], it.scale[:], it.matrix_parent_inverse.copy()


def family():
    parent, child = place(name="Parent", location=(2, 0, 0)), place(name="Child", location=(1, 0, 0))
    child.parent, child.rotation_euler.z, child.scale.y = parent, math.radians(400), -1
    hinge = art_empty("Hinge", (0, 0, 1))
    hinge.parent, place(name="Grandchild", location=(0.123456, 0, 0)).parent = child, hinge
    publish()
    return {name: local_transform(name) for name in ("Child", "Hinge", "Grandchild")}


@pytest.mark.parametrize("moved", [["Other"], ["Parent", "Child", "Grandchild"]])
def test_parents_and_local_transforms_stay(moved):
    before = family()
    with teammate() as entities:
        for name in moved:
            entities[name]["position"][1] += 4
        entities["Child"]["fields"]["one_way"] = True
    ops.reload()
    for name in ("Child", "Hinge"):
        assert local_transform(name) == before[name]
    assert obj("Grandchild").parent == obj("Hinge")
    assert obj("Grandchild").location[:] == pytest.approx((0.123456, 0, 0), abs=1e-4)
    assert_exports_change_nothing()


@pytest.mark.parametrize(
    "edit",
    [
        {"Parent": {"position": [9, 0, 0], "rotation": [0, 0.382683, 0, 0.92388], "scale": [1, 1, 3]}},
        {"Parent": {"scale": [1, 1, 3]}, "Child": {"rotation": [0, 0.382683, 0, 0.92388]}},
        {"Child": {"parent": "Other"}, "Other": {"position": [1, 2, 3]}},
        {"Child": {"parent": None}, "Parent": {"parent": "Grandchild"}},
    ],
    ids=["only the parent", "turned in a stretched parent", "another parent", "upside down"],
)
def test_each_of_a_family_ends_where_the_file_has_it(edit):
    family()
    with teammate() as entities:
        for name, values in edit.items():
            entities[name] |= values
            if parent := values.get("parent"):
                entities[name]["parent"] = entities[parent]["id"]
            elif "parent" in values:
                del entities[name]["parent"]
    ops.reload()
    assert_exports_change_nothing()


def test_lights_that_share_their_data_change_one_by_one():
    first = place("light", "First")
    place("light", "Second").data = first.data
    publish()
    with teammate() as entities:
        entities["First"]["fields"]["intensity"] = 77
    ops.reload()
    assert obj("Second").data.energy != 77
    assert_exports_change_nothing()


def share(how):
    """Put a modelled entity into a second level too."""
    town, statue = bpy.context.scene, modelled()
    ops.new_level(name="cave")
    cave, bpy.context.window.scene = bpy.context.scene, town
    if how == "object":
        cave.collection.objects.link(statue)
    elif how == "collection":
        cave.collection.children.link(new_collection("Common", statue))
    else:
        instance(new_collection("Common", statue), (10, 0, 0), cave.collection)
    publish()


@pytest.mark.parametrize("how", ["object", "collection", "instance"])
def test_a_shared_object_that_one_file_deletes_stays_in_the_other_level_and_can_return(how):
    share(how)
    whole = FILE.read_bytes()
    with teammate() as entities:
        del entities["Statue"]
    open_blend()
    assert "Statue" not in bpy.data.scenes["Scene"].objects
    assert_exports_change_nothing()
    FILE.write_bytes(whole)
    open_blend()
    assert bpy.data.scenes["Scene"].objects["Statue"].type == "MESH"
    assert_exports_change_nothing()


@pytest.mark.parametrize("how", ["object", "collection", "instance"])
def test_a_shared_object_that_one_file_moves_stays_put_in_the_other_level(how):
    share(how)
    with teammate() as entities:
        entities["Statue"]["position"] = [8, 0, 0]
    ops.reload()
    assert [it.type for it in bpy.context.scene.objects if it.location.x == 8] == ["MESH"]
    assert_exports_change_nothing()


@pytest.mark.parametrize("how", ["object", "collection"])
def test_what_both_files_change_alike_stays_shared(how):
    share(how)
    for path in (FILE, OTHER):
        with teammate(path) as entities:
            entities["Statue"]["position"] = [8, 0, 0]
    open_blend()
    assert (len(obj("Statue").users_scene), obj("Statue").location.x) == (2, 8)
    whole = {path: path.read_bytes() for path in (FILE, OTHER)}
    for path in whole:
        with teammate(path) as entities:
            del entities["Statue"]
    open_blend()
    assert not obj("Statue").users_scene
    assert_exports_change_nothing()
    for path, content in whole.items():
        path.write_bytes(content)
    open_blend()
    assert len(obj("Statue").users_scene) == 2
    assert_exports_change_nothing()


def test_shared_tiles_and_instances_change_only_in_the_level_whose_file_did():
    instance(new_collection("Room", place(name="Gate"), in_scene=False), (10, 0, 0))
    ops.paint_tiles(tile="grass", start=(0, 0), end=(1, 0))
    bpy.ops.scene.new(type="LINK_COPY")
    bpy.context.scene.name = bpy.context.scene.levelsmith.level_name = "cave"
    bpy.context.window.scene = bpy.data.scenes["Scene"]
    publish()
    with teammate() as entities:
        entities["Gate"]["position"] = [12, 0, 0]
    level = json.loads(FILE.read_bytes())
    level["layers"][0]["height"] = 3
    FILE.write_text(json.dumps(level))
    ops.reload()
    assert_exports_change_nothing()


@pytest.mark.parametrize("preset", ["default", "pvg", "helios"])
def test_a_modelled_mesh_outlives_an_older_file(preset, capfd):
    use_project(project_text(PRESETS[preset]))
    path = export_level(bpy.context.scene).path
    older = path.read_bytes()
    statue = modelled(kind="door")
    statue.data.vertices[0].co.x = -7
    new_collection("Statues", statue)
    publish()
    newer = path.read_bytes()
    path.write_bytes(older)
    open_blend()
    assert '"Statue"' in capfd.readouterr().err
    assert "Statue" not in bpy.context.scene.objects
    publish()
    assert path.read_bytes() == older
    path.write_bytes(newer)
    open_blend()
    statue = bpy.context.scene.objects["Statue"]
    assert (statue.data.vertices[0].co.x, [it.name for it in statue.users_collection]) == (-7, ["Statues"])
    assert not any(it.name.startswith("Set Aside") for it in bpy.data.collections)
    publish()
    assert path.read_bytes() == newer


def test_a_modelled_mesh_outlives_a_spell_as_a_camera():
    modelled()
    publish()
    before = FILE.read_bytes()
    with teammate() as entities:
        entities["Statue"] |= {"kind": "camera", "fields": {}}
    ops.reload()
    FILE.write_bytes(before)
    ops.reload()
    assert sorted((it.name, it.type) for it in bpy.context.scene.objects) == [("Other", "EMPTY"), ("Statue", "MESH")]
    assert_exports_change_nothing()


def test_instances_constraints_and_their_targets_come_back_with_their_entities():
    instance(new_collection("Room", place(name="Gate"), add_cube("Floor"), in_scene=False), (10, 0, 0))
    place(name="Turret").constraints.new("TRACK_TO").target = obj("Other")
    place(name="Plain")
    publish()
    before = FILE.read_bytes()
    with teammate() as entities:
        entities.clear()
    open_blend()
    assert ("Plain" in bpy.data.objects, len(bpy.context.scene.objects)) == (False, 0)
    save()
    FILE.write_bytes(before)
    with open_and_save.opening_as_saved():
        open_blend()
    ops.merge()
    assert sorted(bpy.context.scene.objects.keys()) == ["Other", "Plain", "Room Instance", "Turret"]
    assert obj("Turret").constraints[0].target == obj("Other")
    assert "Floor" in obj("Room Instance").instance_collection.objects
    assert_exports_change_nothing()


@pytest.mark.parametrize("change", ["prefab", "editor only"])
def test_an_entity_that_an_older_file_has_keeps_its_id(change):
    select(place(name="Gate"))
    publish()
    older = FILE.read_bytes()
    if change == "prefab":
        ops.make_prefab(name="Arch")
    else:
        obj("Gate").levelsmith_editor_only = True
    publish()
    for content in (older, FILE.read_bytes()):
        FILE.write_bytes(content)
        open_blend()
        assert_exports_change_nothing()
    assert sum(bool(it.instance_collection) for it in bpy.context.scene.objects) == (change == "prefab")


def test_what_was_set_aside_can_be_taken_back_by_hand():
    publish()
    older = FILE.read_bytes()
    modelled()
    publish()
    FILE.write_bytes(older)
    ops.reload()
    bpy.context.scene.collection.children.link(bpy.data.collections["Set Aside from Scene"])
    publish()
    ops.reload()
    assert (bpy.context.scene.objects["Statue"].type, "Statue" in in_file()) == ("MESH", True)


@pytest.mark.parametrize("is_modelled", [False, True])
def test_art_hangs_from_its_entity_again_when_that_returns(is_modelled):
    if is_modelled:
        add_cube("Statue", location=(4, 0, 0))
        ops.make_entity(kind="prop")
    else:
        place("spawner", "Statue", (4, 0, 0))
    hat = add_cube("Hat", location=(0, 0, 3))
    hat.parent, hat.matrix_parent_inverse = obj("Statue"), Matrix.Translation((0, 1, 0))
    publish()
    with teammate() as entities:
        statue = entities.pop("Statue")
    ops.reload()
    save()
    with teammate() as entities:
        entities["Statue"] = statue | {"position": [6, 0, 0]}
    open_blend()
    bpy.context.view_layer.update()
    assert (obj("Hat").parent, obj("Hat").location[:]) == (obj("Statue"), pytest.approx((0, 0, 3)))
    assert obj("Hat").matrix_world.translation[:] == pytest.approx((6, 1, 3))
