"""What levels share is converted to a new space exactly once."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.scene.migration.preparing import follow_project_file
from levelsmith.scene.sync.exporting import export_level

from ..helpers import instance, new_collection, open_blend, place, save, select, start_over, use_project

ops = bpy.ops.levelsmith
COMPONENT = '[components.Aura]\nfields.reach = { type = "float", handle = "radius", default = 2 }\n'


def set_units(units):
    Path("levelsmith.toml").write_text(f"[space]\nunits_per_meter = {units}\n{COMPONENT}")


def trigger(name="Zone"):
    zone = place("trigger", name)
    api.set_field(zone, "size", [1, 1, 1])
    api.set_component(zone, "Aura", {"reach": 3})
    return zone


def two_levels(how):
    use_project(COMPONENT)
    town, zone = bpy.context.scene, trigger()
    if how == "prefab":
        select(zone)
        ops.make_prefab(name="Kit")
    elif how == "collection":
        instance(new_collection("Kit", zone, in_scene=False), (0, 0, 0))
    ops.new_level(name="cave")
    if how == "object":
        bpy.context.scene.collection.objects.link(zone)
    else:
        ops.place_prefab(prefab="Kit", location=(5, 0, 0))
    if how == "prefab":
        ops.edit_prefab(prefab="Kit")
    bpy.context.window.scene = town
    for scene in bpy.data.scenes:
        export_level(scene)
    save()


def lengths(level, name="Zone"):
    zone = next(it for it in json.loads(Path(f"levels/{level}.json").read_bytes())["entities"] if it["name"] == name)
    return zone["fields"]["size"], zone["components"]["Aura"]["reach"]


@pytest.mark.parametrize("first", ["Scene", "cave", "command line"])
@pytest.mark.parametrize("how", ["prefab", "collection", "object"])
def test_a_size_of_one_becomes_a_hundred_in_both_levels(how, first):
    two_levels(how)
    set_units(100)
    if first == "command line":
        assert main(["export", "work.blend"]) == 0
    else:
        export_level(bpy.data.scenes[first])
        save()
        open_blend()
        for scene in bpy.data.scenes:
            export_level(scene)
    assert lengths("Scene") == lengths("cave") == ([100, 100, 100], 300)


@pytest.mark.parametrize("is_shared", [False, True])
def test_reloading_a_file_in_the_old_space_keeps_prefabs_whole(is_shared):
    two_levels("collection")
    if not is_shared:
        bpy.data.scenes.remove(bpy.data.scenes["cave"])
    set_units(100)
    follow_project_file(bpy.context.scene)
    ops.reload()
    assert [bool(obj.instance_collection) for obj in bpy.context.scene.objects] == [True]
    for scene in bpy.data.scenes:
        export_level(scene)
        assert lengths(scene.name) == ([100, 100, 100], 300)


def test_a_prefab_that_is_not_placed_yet_is_converted_too():
    use_project(COMPONENT)
    kit = new_collection("Kit", trigger(), in_scene=False)
    set_units(100)
    follow_project_file(bpy.context.scene)
    instance(kit, (0, 0, 0))
    ops.export()
    assert lengths("Scene") == ([100, 100, 100], 300)


@pytest.mark.parametrize("broken", ["json:{oops", 'json:{"Aura": 3}'])
@pytest.mark.parametrize("mend", ["by hand", "by reloading"])
def test_unreadable_components_stop_the_whole_conversion(broken, mend):
    use_project(COMPONENT)
    zones = [trigger(f"Zone {number}") for number in range(9)]
    ops.export()
    whole, zones[4]["ls_components"] = zones[4]["ls_components"], broken
    set_units(100)
    for _ in range(2):
        follow_project_file(bpy.context.scene)
        with pytest.raises(RuntimeError, match='components of Trigger "Zone 4" can\'t be read'):
            ops.export()
    if mend == "by hand":
        zones[4]["ls_components"] = whole
    else:
        ops.reload()
    ops.export()
    assert [lengths("Scene", zone.name) for zone in zones] == [([100, 100, 100], 300)] * 9


def test_what_an_override_inherits_is_converted_by_its_library_alone(capfd):
    use_project(COMPONENT)
    bpy.context.scene.levelsmith.level_name = trigger().name
    save("library.blend")
    start_over()
    save()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        wanted.objects = ["Zone"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    zone = wanted.objects[0].override_create(remap_local_usages=True)
    api.set_field(zone, "size", [2, 2, 2])
    save()
    set_units(100)
    open_blend("library.blend")
    follow_project_file(bpy.context.scene)
    save("library.blend")
    open_blend()
    ops.export()
    assert lengths("Scene") == ([200, 200, 200], 300)
    assert "library.blend" in capfd.readouterr().err


def test_a_door_that_becomes_a_prefab_keeps_its_name_in_other_pvg_levels():
    use_project(project_text(PRESETS["pvg"]))
    town, gate = bpy.context.scene, place("door", "Gate")
    export_level(town)
    ops.new_level(name="house")
    api.set_field(place("door", "Back"), "target", gate)
    house = bpy.context.scene
    paths = [export_level(scene).path for scene in (town, house)]
    before = [path.read_bytes() for path in paths]
    assert b'"Gate"' in before[1]
    bpy.context.window.scene = town
    select(gate)
    ops.make_prefab(name="Arch")
    assert [path.read_bytes() for path in paths] == before
    assert [export_level(scene).path.read_bytes() for scene in (town, house)] == before


RENAME = '[[renames]]\ncomponent = "Aura"\nfield = "reach"\nto = "range"\n'


@pytest.mark.parametrize("how", ["prefab", "collection", "object"])
def test_a_pulled_rename_reaches_shared_data_before_the_first_level_is_exported(how):
    two_levels(how)
    Path("levelsmith.toml").write_text(COMPONENT.replace("reach", "range") + RENAME)
    for path in Path("levels").glob("*.json"):
        path.write_text(path.read_text().replace("reach", "range"))
    for scene in bpy.data.scenes:
        assert export_level(scene).level.entities[0].components == {"Aura": {"range": 3}}


def test_unreadable_components_do_not_stop_a_rename_halfway():
    use_project(COMPONENT)
    zones = [trigger(f"Zone {number}") for number in range(3)]
    zones[1]["ls_components"] = "json:{oops"
    Path("levelsmith.toml").write_text(COMPONENT.replace("reach", "range") + RENAME)
    with pytest.raises(RuntimeError, match='components of Trigger "Zone 1" can\'t be read'):
        ops.export()
    assert [api.get_components(zone) for zone in zones[::2]] == [{"Aura": {"range": 3}}] * 2
    assert zones[1]["ls_components"] == "json:{oops"
