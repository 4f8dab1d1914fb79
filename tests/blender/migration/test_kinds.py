"""Changing the project's kinds, by hand or in Blender, never loses a stored value."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.exporters.level_files import read_level_file
from levelsmith.scene import projects
from levelsmith.scene.migration.preparing import follow_project_file

from ..helpers import export, exported, import_level, open_blend, place, reopen, save, start_over, use_project

PROJECT = """\
[kinds.chest]  # wooden
fields.gold = { type = "int", default = 10 }
fields.loot = { type = "enum", values = ["sword", "potion"], list = true }
fields.lid = { type = "enum", values = ["shut", "open"] }

[components.Health]
fields.max = { type = "int", default = 100 }

[level]
fields.music = { type = "string", default = "calm" }
"""
FILE = Path("levelsmith.toml")
ops = bpy.ops.levelsmith


def change_project(old, new):
    assert old in FILE.read_text()
    FILE.write_text(FILE.read_text().replace(old, new))
    follow_project_file(bpy.context.scene)


def furnish(level="town", blend="work.blend"):
    FILE.exists() or FILE.write_text(PROJECT)
    bpy.context.scene.name = level
    save(blend)
    chest = place("chest", "Chest")
    for name, value in {"gold": 7, "loot": ["potion", "sword", "potion"], "lid": "open"}.items():
        api.set_field(chest, name, value)
    api.set_component(chest, "Health", {"max": 5})
    api.set_setting(bpy.context.scene, "music", "drums")
    return chest


def level_file(name="town"):
    return Path("levels", f"{name}.json").read_text()


def link_object(blend, name):
    with bpy.data.libraries.load(str(Path(blend).absolute()), link=True) as (_, wanted):
        wanted.objects = [name]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    return wanted.objects[0]


def project():
    return projects.require(bpy.context.scene)


def test_a_value_inserted_at_the_top_of_an_enum_shifts_nothing():
    furnish()
    change_project('["shut"', '["broken", "shut"')
    reopen()
    assert exported()["Chest"]["fields"]["lid"] == "open"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("fields.gold", "# fields.gold"),
        ('"int", default = 10 ', '"string" '),
        ('"int", default = 10 ', '"vec3", list = true '),
        ('"sword", "potion"', '"axe"'),
        ("kinds.chest", "kinds.other"),
        ("components.Health", "components.Other"),
        (PROJECT, ""),
    ],
)
def test_removing_or_retyping_loses_nothing(old, new):
    furnish()
    before = exported()
    change_project(old, new)
    reopen()
    assert exported() == before
    FILE.write_text(PROJECT)
    reopen()
    assert exported() == before


def test_the_last_good_project_stays_in_use():
    furnish()
    change_project('"int", default = 10 ', '"itn" ')
    loaded = projects.cached(bpy.context.scene)
    assert "kinds.chest.fields.gold.type" in str(loaded.error)
    assert loaded.project.kinds["chest"].defaults["gold"] == 10
    assert not ops.define_field.poll()


def test_a_changed_data_file_reloads_the_project():
    Path("items.txt").write_text("sword")
    use_project('[kinds.chest]\nfields.loot = { type = "enum", values = { file = "items.txt" } }')
    chest = place("chest")
    unchanged = project()
    assert project() is unchanged
    Path("items.txt").write_text("axe\nsword")
    follow_project_file(bpy.context.scene)
    assert api.get_field(chest, "loot") == "sword"
    api.set_field(chest, "loot", "axe")


RENAMES = [
    ({"owner": "chest", "to": "crate"}, '"chest"', '"crate"'),
    ({"owner": "chest", "field": "gold", "to": "coins"}, '"gold"', '"coins"'),
    ({"owner": "chest", "field": "loot", "value": "potion", "to": "elixir"}, '"potion"', '"elixir"'),
    ({"group": "components", "owner": "Health", "to": "Life"}, '"Health"', '"Life"'),
    ({"group": "components", "owner": "Health", "field": "max", "to": "most"}, '"max"', '"most"'),
    ({"group": "level", "field": "music", "to": "tune"}, '"music"', '"tune"'),
]


@pytest.mark.parametrize(("rename", "old", "new"), RENAMES)
def test_a_rename_reaches_files_open_levels_and_closed_blends(rename, old, new):
    furnish("cave", "cave.blend")
    ops.export()
    api.set_field(bpy.data.objects["Chest"], "gold", 8)  # Never exported.
    save("cave.blend")
    start_over()
    furnish()
    ops.export()
    town, cave = level_file(), level_file("cave")

    ops.rename_definition(**rename)
    assert (level_file(), level_file("cave")) == (town.replace(old, new), cave.replace(old, new))
    ops.export()
    assert level_file() == town.replace(old, new)

    open_blend("cave.blend")
    ops.export()
    assert level_file("cave") == cave.replace('"gold": 7', '"gold": 8').replace(old, new)


@pytest.mark.parametrize(("format", "holds_fields"), [("babylon", True), ("helios", False)])
def test_renames_reach_an_engines_files(format, holds_fields):
    FILE.write_text(f'format = "{format}"\n{PROJECT}')
    furnish("cave", "cave.blend")
    ops.export()
    api.set_field(bpy.data.objects["Chest"], "gold", 8)  # Never exported.
    save("cave.blend")
    start_over()
    save()
    ops.rename_definition(owner="chest", field="gold", to="coins")
    ops.rename_definition(owner="chest", field="lid", value="open", to="ajar")
    ops.rename_definition(owner="chest", to="crate")
    (path,) = Path("levels").glob("cave.*")

    def check_file(coins):
        (entity,) = read_level_file(path.absolute()).level.entities
        fields = {"coins": coins, "loot": ["potion", "sword", "potion"], "lid": "ajar"}
        assert (entity.kind, entity.fields) == ("crate", fields if holds_fields else {})
        assert "gold" not in path.read_text()

    check_file(7)
    open_blend("cave.blend")
    ops.export()
    check_file(8)
    assert api.get_field(bpy.data.objects["Chest"], "coins") == 8


def test_renames_leave_a_described_layouts_files_and_a_closed_blend_whole():
    FILE.write_text(f'format = "own"\n{PROJECT}\n[formats.own.lists.chest]\nfields.gold = "worth"\n')
    furnish("cave", "cave.blend")
    ops.export()
    before = Path("levels/cave.json").read_text()
    api.set_field(bpy.data.objects["Chest"], "gold", 8)  # Never exported.
    save("cave.blend")
    start_over()
    save()
    ops.rename_definition(owner="chest", field="gold", to="coins")
    ops.rename_definition(owner="chest", to="crate")
    assert Path("levels/cave.json").read_text() == before
    open_blend("cave.blend")
    ops.export()
    assert Path("levels/cave.json").read_text() == before.replace('"worth": 7', '"worth": 8') != before


def test_a_closed_blend_replays_a_swap_of_names_once():
    furnish("cave", "cave.blend")
    save("cave.blend")
    start_over()
    furnish()
    for old, new in (("open", "x"), ("shut", "open"), ("x", "shut")):
        ops.rename_definition(owner="chest", field="lid", value=old, to=new)
    open_blend("cave.blend")
    assert api.get_field(bpy.data.objects["Chest"], "lid") == "shut"
    reopen("cave.blend")
    assert api.get_field(bpy.data.objects["Chest"], "lid") == "shut"


def test_an_old_name_can_be_used_again():
    furnish()
    ops.rename_definition(owner="chest", to="crate")
    ops.define_kind(owner="chest")
    start_over()
    save("new.blend")
    place("chest", "New")
    reopen("new.blend")
    assert exported()["New"]["kind"] == "chest"


def test_orphans_move_to_the_field_that_replaced_theirs():
    furnish()
    change_project("fields.gold", "fields.coins")
    api.set_field(place("chest", "Later"), "coins", 3)
    ops.export()
    ops.rename_definition(owner="chest", field="gold", to="coins")
    fields = {entity["name"]: entity["fields"] for entity in json.loads(level_file())["entities"]}
    assert (fields["Chest"], fields["Later"]["coins"]) == (
        {"coins": 7, "loot": ["potion", "sword", "potion"], "lid": "open"},
        3,
    )
    assert exported()["Chest"]["fields"] == fields["Chest"]


def test_a_value_in_the_way_of_a_rename_is_kept():
    use_project(PROJECT)
    import_level([{"id": "a", "name": "a", "kind": "chest", "position": [0, 0, 0], "fields": {"gold": 1, "coins": 2}}])
    ops.rename_definition(owner="chest", field="gold", to="coins")
    assert exported()["a"]["fields"] == {"coins": 1, "coins_old": 2}


@pytest.mark.parametrize(("stored", "renamed"), [({}, {}), ({"gold": 10}, {"coins": 10})])
def test_a_rename_leaves_out_only_what_the_file_left_out(stored, renamed):
    use_project(PROJECT.replace("gold", "coins") if stored else PROJECT)
    import_level([{"id": "a", "name": "a", "kind": "chest", "position": [0, 0, 0], "fields": stored}])
    ops.rename_definition(owner="chest", field="gold", to="coins")
    assert exported()["a"]["fields"] == renamed


def test_an_unreadable_level_file_stops_a_rename():
    chest = furnish()
    ops.export()
    Path("levels/cave.json").write_text('{"levelsmith": 1,')
    town = level_file()
    with pytest.raises(RuntimeError, match=r"cave\.json"):
        ops.rename_definition(owner="chest", field="gold", to="coins")
    assert (FILE.read_text(), level_file(), api.get_field(chest, "gold")) == (PROJECT, town, 7)


def test_entities_linked_from_a_library_that_is_behind_export_the_new_name():
    furnish("props", "props.blend")
    save("props.blend")
    start_over()
    save()
    place("door")
    link_object("props.blend", "Chest")
    ops.rename_definition(owner="chest", field="gold", to="coins")
    reopen()
    fields = exported()["Chest"]["fields"]
    assert (fields["coins"], "gold" in fields) == (7, False)


@pytest.mark.parametrize("renamed_in", ["props.blend", "work.blend"])
def test_an_overridden_value_survives_a_rename_on_either_side(renamed_in):
    furnish("props", "props.blend")
    save("props.blend")
    start_over()
    save()
    place("door")
    api.set_field(link_object("props.blend", "Chest").override_create(remap_local_usages=True), "gold", 4)
    save()
    open_blend(renamed_in)
    ops.rename_definition(owner="chest", field="gold", to="coins")
    save(renamed_in)
    for _ in range(2):
        open_blend()
        assert exported()["Chest"]["fields"] == {"coins": 4, "loot": ["potion", "sword", "potion"], "lid": "open"}
        save()


def test_fields_added_later_are_written_with_their_defaults():
    furnish()
    ops.define_field(group="components", owner="Health", field="regrows", type="bool", default="true")
    ops.define_field(group="level", field="gravity", default="9.8")
    level = export()
    assert (level["entities"][0]["components"], level["settings"]["gravity"]) == (
        {"Health": {"max": 5, "regrows": True}},
        9.8,
    )


def test_a_kind_made_in_blender():
    use_project("# Ours\n")
    ops.define_kind(owner="torch", is_new=True, color=(1, 0.6, 0), shape="sphere")
    ops.define_field(owner="torch", field="fuel", type="enum", values="oil, wood", list=True, default="oil, wood")
    ops.define_field(owner="torch", field="reach", handle=True, min="0", default="2.5")
    ops.define_field(owner="door", field="size", default="2, 3, 1")
    assert FILE.read_text() == (
        '# Ours\n\n[kinds.torch]\ncolor = "#ff9900"\nshape = "sphere"\n'
        'fields.fuel = { type = "enum", default = ["oil", "wood"], list = true, values = ["oil", "wood"] }\n'
        'fields.reach = { type = "float", default = 2.5, min = 0, handle = "radius" }\n'
        "\n[kinds.door]\nfields.size = { default = [2, 3, 1] }\n"
    )
    place("torch", "Torch")
    assert exported()["Torch"]["fields"] == {"fuel": ["oil", "wood"], "reach": 2.5}


def test_retyping_in_blender_drops_the_keys_of_the_old_type():
    chest = furnish()
    ops.define_field(owner="chest", field="lid", type="bool")
    ops.remove_definition(owner="chest", field="gold")
    assert 'fields.lid = { type = "bool" }' in FILE.read_text()
    assert list(project().kinds["chest"].fields) == ["loot", "lid"]
    assert (api.get_field(chest, "lid"), api.get_field(chest, "gold")) == ("open", 7)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"field": "gold", "min": "many"}, "not a number"),
        ({"field": "gold", "default": "1.5"}, "not a whole number"),
        ({"field": "gold", "is_new": True}, "already is"),
        ({"field": "x", "type": "ref", "kinds": "dor"}, 'Did you mean "door"'),
        ({"field": ""}, "1 to 60 bytes"),
    ],
)
def test_a_wrong_definition_leaves_the_file_alone(keys, cause):
    use_project(PROJECT)
    with pytest.raises(RuntimeError, match=cause):
        ops.define_field(owner="chest", **keys)
    assert FILE.read_text() == PROJECT
