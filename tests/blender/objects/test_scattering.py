"""Entities, prefabs and solids that Blender multiplies are exported once for each instance, with steady ids."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, duplicate, instance, new_collection, place, reopen, select, use_project
from ..scatterers import Nodes, as_particles, by_nodes, mesh_object, on_faces, on_vertices

IN_GAME = [(10, 0, 0), (20, 0, -30), (20, 0, 0)]
AS_INSTANCE = {"As Instance": True}
OF_OBJECTS = {
    "nodes": lambda obj: by_nodes(obj, AS_INSTANCE),
    "vertices": on_vertices,
    "faces": on_faces,
    "particles": as_particles,
}
OF_PREFABS = {
    "nodes": by_nodes,
    "separate children": lambda prefab: by_nodes(prefab, {"Separate Children": True}),
    "nodes, of an instance": lambda prefab: by_nodes(source(instance(prefab, (0, 0, 0))), AS_INSTANCE),
    "nodes, of an instance's geometry": lambda prefab: by_nodes(source(instance(prefab, (0, 0, 0)))),
    "vertices": lambda prefab: on_vertices(source(instance(prefab, (0, 0, 0)))),
    "faces": lambda prefab: on_faces(source(instance(prefab, (0, 0, 0)))),
    "particles": as_particles,
}


def each(ways):
    return pytest.mark.parametrize("scatter", ways.values(), ids=ways)


@pytest.fixture(autouse=True)
def project(empty_file):
    bpy.context.scene.name = "town"
    use_project()


def source(obj):
    obj.levelsmith_editor_only = True
    return obj


def solid(obj):
    select(obj)
    bpy.ops.levelsmith.set_solid(how="WALL")
    return obj


def camp(*more):
    return new_collection("Camp", add_cube("Tent"), place("spawner", "Bats"), *more, in_scene=False)


def run():
    return export_level(bpy.context.scene)


def spots(export, kind="spawner"):
    found = (entity.position for entity in export.level.entities if entity.kind == kind)
    return sorted(tuple(round(part, 3) for part in position) for position in found)


def ids(export):
    return {entity.id: (entity.name, tuple(entity.position)) for entity in export.level.entities}


def art():
    path = Path("levels/town.glb")
    nodes = Glb.parse(path.read_bytes()).document["nodes"] if path.exists() else []
    return sorted(tuple(round(part, 3) for part in node.get("translation", (0, 0, 0))) for node in nodes)


@each(OF_PREFABS)
@pytest.mark.parametrize("hidden", [False, True])
def test_a_prefab_on_three_points_gives_three_cubes_and_three_spawners(scatter, hidden):
    scatter(camp()).hide_viewport = hidden
    export = run()
    assert (spots(export), art(), export.warnings) == (IN_GAME, IN_GAME, [])
    assert len(ids(export)) == 3


@each(OF_OBJECTS)
def test_an_entity_and_a_solid_are_exported_for_each_instance(scatter):
    scatter(source(place("spawner", "Bats")))
    scatter(source(solid(add_cube("Rock"))))
    export = run()
    assert (spots(export), spots(export, "collider"), art()) == (IN_GAME, IN_GAME, IN_GAME)
    assert [list(it.fields["size"]) for it in export.level.entities if it.kind == "collider"] == [[2, 2, 2]] * 3


@each(OF_PREFABS)
def test_ids_outlast_reopening_renaming_hiding_and_a_new_member(scatter):
    scatterer = scatter(camp())
    before = ids(run())
    scatterer.name = "Renamed"
    extra = add_cube("A Stone")
    bpy.data.collections["Camp"].objects.link(source(extra))
    scatterer.hide_viewport = True
    reopen()
    assert ids(run()) == before


def test_the_id_attribute_keeps_ids_when_a_point_goes():
    obj = by_nodes(camp())
    obj.data.attributes.new("id", "INT", "POINT").data.foreach_set("value", [7, 8, 9])
    before = ids(run())
    obj.data = mesh_object("Fewer", [(20, 0, 0), (20, 30, 0)]).data
    obj.data.attributes.new("id", "INT", "POINT").data.foreach_set("value", [8, 9])
    assert ids(run()) == {id: it for id, it in before.items() if it[1] != (10, 0, 0)}


def test_a_duplicate_scatterer_has_ids_of_its_own():
    obj = by_nodes(camp())
    before = ids(run())
    duplicate(obj)[0].location.z = 5
    after = ids(run())
    assert len(after) == 6
    assert before.items() <= after.items()


def test_twins_in_a_collection_that_is_in_no_level_are_told_apart():
    prefab = camp()
    twin = bpy.data.objects["Bats"].copy()
    twin.location.z = 1
    prefab.objects.link(twin)
    by_nodes(prefab)
    assert len(ids(run())) == 6


def test_an_original_that_the_viewport_shows_is_exported_too():
    by_nodes(place("spawner", "Bats", (0, 0, 7)), AS_INSTANCE)
    assert spots(run()) == [(0, 7, 0), *IN_GAME]


def test_copies_are_turned_and_scaled_with_their_instance_and_its_object():
    prefab = new_collection("Camp", place("spawner", "Bats", (1, 0, 0)), in_scene=False)
    obj = by_nodes(prefab, placing={"Rotation": (0, 0, 1.5707964), "Scale": (2, 2, 2)})
    obj.location.z = 5
    export = run()
    assert spots(export) == [(10, 5, -2), (20, 5, -32), (20, 5, -2)]
    assert export.level.entities[0].scale == pytest.approx((2, 2, 2))
    assert export.level.entities[0].rotation == pytest.approx((0, 0.70711, 0, 0.70711), abs=1e-4)


def test_an_instance_of_scale_zero_is_left_out_and_shear_names_its_scatterer():
    by_nodes(prefab := camp(), placing={"Scale": (0, 0, 0)})
    assert spots(run()) == []
    by_nodes(prefab, placing={"Rotation": (0, 0, 0.7)}, obj=mesh_object("Field")).scale.x = 3
    with pytest.raises(api.LevelError, match='"Bats", as "Field" scatters it'):
        run()


@each({name: OF_PREFABS[name] for name in ("nodes", "separate children", "vertices", "particles")})
def test_links_and_parents_stay_inside_each_copy(scatter):
    trigger = place("trigger", "Alarm")
    prefab = camp(trigger)
    bats = bpy.data.objects["Bats"]
    bats.parent = trigger
    api.set_field(trigger, "targets", [bats])
    scatter(prefab)
    by_id = {entity.id: entity for entity in run().level.entities}
    alarms = [entity for entity in by_id.values() if entity.kind == "trigger"]
    assert len(alarms) == 3
    for alarm in alarms:
        target = by_id[alarm.fields["targets"][0]["entity"]]
        assert (target.position, target.parent) == (alarm.position, alarm.id)


@each({name: OF_PREFABS[name] for name in ("nodes", "separate children", "vertices", "particles")})
def test_a_disabled_member_is_exported_and_an_editor_only_one_is_not(scatter):
    hidden = place("collider", "Fence")
    hidden.hide_viewport = True
    scatter(camp(hidden, source(place("player_start", "Test Start")), source(add_cube("Note"))))
    export = run()
    assert (spots(export, "collider"), spots(export, "player_start"), art()) == (IN_GAME, [], IN_GAME)


def test_scatterers_and_collection_instances_nest():
    inner = new_collection("Inner", place("spawner", "Bats"), in_scene=False)
    middle = bpy.data.collections.new("Middle")
    instance(inner, (0, 0, 1), into=middle)
    outer = new_collection("Outer", by_nodes(middle), in_scene=False)
    instance(outer, (100, 0, 0))
    by_nodes(outer, obj=mesh_object("High", [(0, 0, 50)]))
    export = run()
    assert spots(export) == sorted([(x + 100, 1, z) for x, _, z in IN_GAME] + [(x, 51, z) for x, _, z in IN_GAME])
    assert len(ids(export)) == 6


def test_a_collection_that_holds_both_a_prefab_and_an_instance_of_it():
    inner = new_collection("Inner", place("spawner", "Bats"), in_scene=False)
    outer = bpy.data.collections.new("Outer")
    outer.children.link(inner)
    instance(inner, (0, 0, 1), into=outer)
    by_nodes(outer)
    assert spots(run()) == sorted([(x, y, z) for x, _, z in IN_GAME for y in (0, 1)])


def test_each_point_picks_one_object_of_a_collection():
    prefab = new_collection("Choice", place("spawner", "A"), place("player_start", "B"), in_scene=False)
    by_nodes(prefab, {"Separate Children": True}, {"Pick Instance": True})
    export = run()
    assert (spots(export), spots(export, "player_start")) == ([(10, 0, 0), (20, 0, -30)], [(20, 0, 0)])


def test_the_source_may_be_a_modifiers_input_to_a_nested_group():
    inner, obj = Nodes(), mesh_object()
    outer = Nodes(obj)
    for nodes in (inner, outer):
        socket = nodes.tree.interface.new_socket("Prefab", socket_type="NodeSocketCollection")
    inner.show(inner.on_points(inner.add("CollectionInfo", {0: inner.input.outputs["Prefab"]})))
    outer.show(outer.add("Group", {0: outer.input, 1: outer.input.outputs["Prefab"]}, node_tree=inner.tree))
    if bpy.app.version >= (5, 2):
        getattr(outer.modifier.properties.inputs, socket.identifier).value = camp()
    else:
        outer.modifier[socket.identifier] = camp()
    obj.update_tag()
    assert spots(run()) == IN_GAME


def test_a_solid_is_known_by_its_mesh_without_as_instance():
    rock = source(solid(add_cube("Rock")))
    rock.modifiers.new("Bevel", "BEVEL")
    by_nodes(rock)
    export = run()
    assert (spots(export, "collider"), art(), export.warnings) == (IN_GAME, IN_GAME, [])


def test_a_solid_that_instances_its_own_mesh_has_a_collider_for_each():
    nodes = Nodes(solid(add_cube("Post")))
    line = nodes.add("MeshLine", {"Count": 3, "Offset": (5, 0, 0)})
    nodes.show(nodes.on_points(nodes.input, {"Points": line}))
    export = run()
    assert (spots(export, "collider"), export.warnings) == ([(0, 0, 0), (5, 0, 0), (10, 0, 0)], [])


def test_a_solid_that_shows_only_other_shapes_is_named():
    nodes = Nodes(solid(add_cube("Hedge")))
    nodes.show(nodes.on_points(nodes.add("MeshCone")))
    (warning,) = run().warnings
    assert '"Hedge" is solid' in warning


def test_grass_on_solid_ground_adds_no_colliders_and_no_warning():
    ground = solid(add_cube("Ground"))
    own = Nodes(ground)
    own.show(own.input, own.on_points(own.add("MeshCone")))
    other = Nodes(mesh_object("Meadow"))
    points = other.add("DistributePointsOnFaces", {"Mesh": other.info(ground), "Density": 0.2})
    other.show(other.on_points(other.add("MeshCone"), {"Points": points}))
    export = run()
    assert (spots(export, "collider"), export.warnings) == ([(0, 0, 0)], [])


def test_a_scattered_props_model_is_not_art():
    add_cube()
    bpy.ops.export_scene.gltf(filepath=str(Path("crate.glb").absolute()))
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    crate = source(place("prop", "Crate"))
    api.set_field(crate, "model", "crate.glb")
    reopen()
    crate = bpy.data.objects["Crate"]
    assert crate.instance_collection.objects
    by_nodes(crate, AS_INSTANCE)
    by_nodes(crate).location.z = 1
    export = run()
    assert spots(export, "prop") == sorted([(x, y, z) for x, _, z in IN_GAME for y in (0, 1)])
    assert (art(), export.warnings) == ([], [])


def test_realized_instances_are_named_in_a_warning():
    nodes = Nodes(mesh_object("Field"))
    nodes.show(nodes.add("RealizeInstances", {0: nodes.on_points(nodes.info(camp()))}))
    export = run()
    (warning,) = export.warnings
    assert spots(export) == []
    assert '"Field" makes no instances of "Camp"' in warning


def test_emitted_particles_are_where_the_viewport_shows_them():
    obj = as_particles(camp(), "EMITTER")
    settings = obj.particle_systems[0].settings
    settings.frame_end, settings.normal_factor = 1, 0
    for frame in range(1, 11):
        bpy.context.scene.frame_set(frame)
    export = run()
    assert spots(export) == art()
    assert [height < -0.3 for _, height, _ in art()] == [True] * 3
    assert any("Animation" in warning and '"Points"' in warning for warning in export.warnings)


@each(OF_PREFABS)
def test_reload_makes_no_objects_of_copies(scatter):
    scatter(camp(solid(add_cube("Rock"))))
    before, objects = ids(run()), set(bpy.data.objects.keys())
    bpy.ops.levelsmith.reload()
    assert (ids(run()), set(bpy.data.objects.keys())) == (before, objects)


@pytest.mark.parametrize("kind", ["spawner", "collider"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_copy_that_the_file_changed_is_not_undone_unless_forced(kind, is_deleted):
    by_nodes(camp(solid(add_cube("Rock"))))
    run()
    path = Path("levels/town.json")
    level = json.loads(good := path.read_bytes())
    changed = next(entity for entity in level["entities"] if entity["kind"] == kind)
    changed["position"][1] = 9
    if is_deleted:
        level["entities"].remove(changed)
    path.write_text(json.dumps(level))
    bpy.ops.levelsmith.reload()
    with pytest.raises(api.LevelError, match='"Points" scatters'):
        run()
    assert json.loads(path.read_bytes()) == level
    path.write_bytes(good)
    bpy.ops.levelsmith.reload()
    run()
    assert path.read_bytes() == good


def test_a_copy_that_comes_back_replaces_the_object_that_the_file_made_of_it():
    obj = by_nodes(camp())
    before = ids(run())
    obj.modifiers[0].show_viewport = False
    bpy.ops.levelsmith.reload()
    obj.modifiers[0].show_viewport = True
    export = run()
    assert ids(export) == before
    assert ["is not exported" in warning for warning in export.warnings] == [True] * 3


def test_unpacking_a_prefab_keeps_the_ids_of_what_it_scatters():
    outer = new_collection("Outer", by_nodes(camp()), place("player_start", "Start"), in_scene=False)
    holder = instance(outer, (100, 0, 0))
    before = ids(run())
    select(holder)
    bpy.ops.levelsmith.unpack_prefab()
    assert ids(run()) == before


def test_a_scattered_prefab_follows_a_change_of_units():
    by_nodes(new_collection("Trap", place("trigger", "Alarm"), in_scene=False))
    (size,) = {tuple(entity.fields["size"]) for entity in run().level.entities}
    Path("levelsmith.toml").write_text("[space]\nunits_per_meter = 100\n")
    assert [tuple(entity.fields["size"]) for entity in run().level.entities] == [tuple(100 * it for it in size)] * 3


@pytest.mark.parametrize("format", ["pvg", "babylon", "helios"])
def test_copies_are_steady_in_an_engines_file(format):
    Path("levelsmith.toml").unlink()
    start_project(Path.cwd(), format)
    by_nodes(new_collection("Yard", place("collider", "Fence"), in_scene=False))
    export = run()
    assert spots(export, "collider") == IN_GAME
    reopen()
    bpy.ops.levelsmith.reload()
    assert (run().text, bpy.context.scene.objects.keys()) == (export.text, ["Points"])
