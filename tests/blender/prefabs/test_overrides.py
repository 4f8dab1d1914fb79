"""An instance's own values for its prefab's members."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.checks.findings import Finding, SetValue
from levelsmith.scene.checks import fixing
from levelsmith.scene.links import doors, targets

from ..helpers import duplicate, place, reopen, save, select, start_over, use_project
from .test_prefabs import make_prefab, place_prefab, unpack

ops = bpy.ops.levelsmith
PROJECT = """\
[kinds.guard]
fields.health = { type = "int", default = 100, max = 500 }
fields.sight = { type = "float", handle = "radius", default = 2 }
fields.watches = { type = "ref" }
[components.Armor]
fields.rating = { type = "int", default = 1 }
"""
FILE = Path("levels/Scene.json")
RATING = '["components", "Armor", "rating"]'


def named(name):
    return bpy.data.objects[name]


def override(instance, field, value, member="Guard"):
    select(named(instance))
    ops.choose_member(member=member)
    ops.edit_as_json(field=field, text=json.dumps(value))


def written():
    ops.export()
    return json.loads(FILE.read_text())["entities"]


def guards():
    """From west to east."""
    return sorted((it for it in written() if it["name"] == "Guard"), key=lambda it: it["position"][0])


def values(field="health"):
    return [guard["fields"][field] for guard in guards()]


def id_of(instance, member):
    return f"{named(instance)['ls_id']}/{named(member)['ls_id']}"


def teammate_edits(entity_id, edit):
    level = json.loads(FILE.read_text())
    edit(next(entity for entity in level["entities"] if entity["id"] == entity_id))
    FILE.write_text(json.dumps(level))


@pytest.fixture(autouse=True)
def posts():
    """Post at x = 0 and Post.001 at x = 10, each with a guard and a gate."""
    use_project(PROJECT)
    gate, guard = place("door", "Gate", (1, 0, 1)), place("guard", "Guard")
    ops.add_component(component="Armor")
    make_prefab(gate, guard, name="Post")
    place_prefab((10, 0, 0), "Post")


def test_an_override_is_one_instances_and_the_rest_follows_the_prefab():
    override("Post.001", "health", 250)
    override("Post.001", RATING, 3)
    api.set_field(named("Guard"), "health", 120)
    api.set_field(named("Guard"), "sight", 7)
    reopen()
    assert (values(), values("sight")) == ([120, 250], [7, 7])
    assert [guard["components"]["Armor"]["rating"] for guard in guards()] == [1, 3]
    select(named("Post.001"))
    ops.choose_member(member="Guard")
    ops.reset_override(field="health")
    assert (values(), guards()[1]["components"]["Armor"]["rating"]) == ([120, 120], 3)
    ops.reset_override()
    assert "ls_overrides" not in named("Post.001")


def test_selected_instances_are_edited_together_and_bad_input_is_refused():
    select(named("Post"), named("Post.001"))
    ops.choose_member(member="Guard")
    ops.edit_as_json(field="health", text="5")
    assert (values(), api.get_field(named("Guard"), "health")) == ([5, 5], 100)
    with pytest.raises(RuntimeError, match=r'Guard "Guard" in "Post.001": health'):
        ops.edit_as_json(field="health", text='"strong"')
    with pytest.raises(RuntimeError, match='Did you mean "Guard"'):
        ops.choose_member(member="Gaurd")
    with pytest.raises(RuntimeError, match="comes from the prefab"):
        ops.remove_value(field="health")
    named("Post")["ls_overrides"] = "json:{oops"
    with pytest.raises(RuntimeError, match='overrides of "Post" can\'t be read'):
        ops.export()


def test_applying_reaches_every_instance_and_keeps_a_link_inside_each():
    override("Post.001", "health", 250)
    override("Post.001", "watches", {"level": "Scene", "entity": id_of("Post.001", "Gate")})
    ops.apply_override()
    assert "ls_overrides" not in named("Post.001")
    assert values() == [250, 250]
    assert [ref["entity"] for ref in values("watches")] == [id_of("Post", "Gate"), id_of("Post.001", "Gate")]


def test_nested_overrides_go_from_the_inside_out_and_survive_unpacking():
    override("Post", "health", 150)
    override("Post", "watches", {"level": "Scene", "entity": id_of("Post.001", "Gate")})
    make_prefab(named("Post"), named("Post.001"), name="Fort")
    place_prefab((105, 0, 0), "Fort")
    override("Fort.001", "health", 300, member=id_of("Post", "Guard"))
    override("Fort.001", "sight", 9, member=id_of("Post.001", "Guard"))
    ops.apply_override(field="sight")
    assert (values(), values("sight")) == ([150, 100, 300, 100], [2, 9, 2, 9])
    gates = [f"{named(fort)['ls_id']}/{id_of('Post.001', 'Gate')}" for fort in ("Fort", "Fort.001")]
    assert [ref and ref["entity"] for ref in values("watches")] == [gates[0], None, gates[1], None]
    before = FILE.read_bytes()
    unpack(named("Fort.001"))
    written()
    assert FILE.read_bytes() == before
    unpack(*bpy.context.selected_objects)
    written()
    assert FILE.read_bytes() == before


def test_a_copy_of_an_instance_keeps_its_overrides_and_links_within_itself():
    override("Post.001", "watches", {"level": "Scene", "entity": id_of("Post.001", "Gate")})
    [copy] = duplicate(named("Post.001"))
    copy.location.x = 20
    found = [ref and ref["entity"] for ref in values("watches")]
    assert found == [None, id_of("Post.001", "Gate"), id_of(copy.name, "Gate")]


def test_a_teammates_edit_arrives_as_an_override_and_merges_with_ours():
    written()
    teammate_edits(id_of("Post.001", "Guard"), lambda guard: guard["fields"].update(health=400))
    teammate_edits(id_of("Post.001", "Guard"), lambda guard: guard["components"]["Armor"].update(rating=4))
    override("Post.001", "sight", 6)
    ops.merge()
    assert (values(), values("sight"), guards()[1]["components"]) == ([100, 400], [2, 6], {"Armor": {"rating": 4}})
    teammate_edits(id_of("Post.001", "Guard"), lambda guard: guard["fields"].update(health=100))
    ops.reload()
    api.set_field(named("Guard"), "health", 110)
    assert values() == [110, 110]
    assert named("Post.001").instance_collection.name == "Post"


def test_a_teammates_edit_of_a_curve_unpacks_the_instance_so_that_it_is_seen():
    make_prefab(place("spline", "Rail"), name="Track")
    rail = id_of("Track", "Rail")
    written()
    teammate_edits(rail, lambda entity: entity["fields"]["curve"][0].update(closed=True))
    ops.reload()
    [copy] = [obj for obj in bpy.context.scene.objects if obj.get("ls_id") == rail]
    assert copy.data.splines[0].use_cyclic_u


def test_renames_and_a_change_of_space_reach_overrides():
    override("Post.001", "health", 250)
    override("Post.001", "sight", 3)
    ops.rename_definition(group="kinds", owner="guard", field="health", to="life")
    ops.rename_definition(group="kinds", owner="guard", to="sentry")
    project = Path("levelsmith.toml")
    project.write_text(project.read_text() + "\n[space]\nunits_per_meter = 100\n")
    assert (values("life"), values("sight")) == ([100, 250], [200, 300])


def test_links_into_an_instance_are_told_apart_and_follow_their_target():
    scene, bell = bpy.context.scene, place("prop", "Bell")
    assert [target.label for target in targets.candidates(scene, ["door"])] == ["Gate (Post)", "Gate (Post.001)"]
    override("Post.001", "watches", {"level": "Scene", "entity": bell["ls_id"]})
    bpy.context.view_layer.update()
    assert [(source.label, field) for source, field in targets.referrers(scene, bell)] == [
        ("Guard (Post.001)", "watches")
    ]
    make_prefab(bell, name="Tower")
    assert values("watches")[1]["entity"] == id_of("Tower", "Bell")


def test_the_override_of_a_member_that_left_waits_for_its_return():
    override("Post.001", "health", 250)
    named("Guard").levelsmith_editor_only = True
    assert values() == []
    named("Guard").levelsmith_editor_only = False
    assert values() == [100, 250]
    named("Guard").levelsmith_editor_only = True
    ops.drop_unused_overrides()
    assert "ls_overrides" not in named("Post.001")


def test_a_linked_prefab_is_overridden_here_and_applied_only_in_its_library():
    bpy.data.libraries.write("library.blend", {bpy.data.collections["Post"]})
    start_over()
    save()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, linked):
        linked.collections = ["Post"]
    override(place_prefab((0, 0, 0), "Post").name, "health", 250)
    with pytest.raises(RuntimeError, match='Prefab "Post" is linked'):
        ops.apply_override(field="health")
    reopen()
    assert values() == [250]


def test_a_door_in_an_instance_is_linked_back_in_that_instance_only():
    hall, gate = place("door", "Hall"), {"level": "Scene", "entity": id_of("Post.001", "Gate")}
    doors.link_both_ways(hall, gate)
    found = {entity["id"]: entity["fields"].get("target") for entity in written()}
    assert (found[hall["ls_id"]], found[id_of("Post", "Gate")]) == (gate, None)
    assert found[gate["entity"]] == {"level": "Scene", "entity": hall["ls_id"]}


def test_a_quick_fix_mends_the_override_and_not_the_prefab():
    override("Post.001", "health", 900)
    finding = Finding("Scene", id_of("Post.001", "Guard"), "Guard", "it is too strong")
    fixing.apply_fixes(bpy.context.scene, [(finding, SetValue("Set to 500", "health", 500))])
    assert values() == [100, 500]


def test_an_edit_in_an_engines_file_arrives_as_an_override():
    Path("levelsmith.toml").write_text('format = "babylon"\n' + PROJECT)
    override("Post.001", "health", 251)
    ops.export()
    [file] = Path("levels").iterdir()
    file.write_text(file.read_text().replace("251", "333"))
    ops.reload()
    assert "333" in named("Post.001")["ls_overrides"]
    assert "ls_overrides" not in named("Post")
