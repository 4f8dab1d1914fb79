"""The inspector's widgets and buttons, and the level's settings."""

import json
import math
from dataclasses import replace
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.model.field_types import FIELD_TYPES, field_like
from levelsmith.core.model.places import Place
from levelsmith.scene.editing import value_editing
from levelsmith.scene.storage import id_properties
from levelsmith.ui.values import field_widgets, widgets

from ..helpers import export, exported, import_level, open_blend, place, reopen, save, select, start_over, use_project

ops = bpy.ops.levelsmith
HEALTH = '[components.Health]\nfields.max = { type = "int", default = 100 }\nfields.healer = { type = "ref" }\n'


def widget(*steps):
    """Return the name of the property that the inspector would draw for a value."""
    where = Place(steps[0], steps[1:])
    holder = value_editing.holder_of(bpy.context, where)
    value = value_editing.get(holder, where)
    spec = value_editing.spec_of(holder, where) or field_like("value", value)
    wanted = field_widgets.widget_for(where, replace(spec, is_list=False, default=spec.first_item()), value)
    widgets.property_name(wanted)
    widgets.add_wanted()
    return widgets.property_name(wanted)


def enter(value, *steps):
    setattr(bpy.context.scene.levelsmith_widgets, widget(*steps), value)


def enter_axis(axis, number, *steps):
    getattr(bpy.context.scene.levelsmith_widgets, widget(*steps))[axis] = number


def at(*steps):
    return json.dumps(steps)


@pytest.mark.parametrize(
    ("definition", "first", "typed", "stored"),
    [
        ('"bool"', False, True, True),
        ('"int", min = 2', 2, 5, 5),
        ('"float"', 0, 0.1, 0.1),
        ('"string"', "", "Tür", "Tür"),
        ('"enum", values = ["a", "b"]', "a", "V1", "b"),
        (f'"enum", values = {list("abcdefghij")}', "a", "j", "j"),
        ('"vec3"', [0, 0, 0], (0.1, 2, 3), [0.1, 2, 3]),
        ('"vec2"', [0, 0], (0.1, 2), [0.1, 2]),
        ('"vec4", min = 1', [1, 1, 1, 1], (1.1, 2, 3, 4), [1.1, 2, 3, 4]),
        ('"color", alpha = true', [1, 1, 1, 1], (0.2, 0.4, 1, 0.5), [0.2, 0.4, 1, 0.5]),
        ('"color"', [1, 1, 1], (0.2, 0.4, 1), [0.2, 0.4, 1]),
        ('"file"', "", "//art\\a.png", "art/a.png"),
    ],
)
def test_every_type_is_edited_alone_and_in_a_list(definition, first, typed, stored):
    use_project(
        f"[kinds.x]\nfields.one = {{ type = {definition} }}\nfields.many = {{ type = {definition}, list = true }}"
    )
    obj = place("x")
    enter(typed, "fields", "one")
    for _ in range(3):
        ops.add_item(field="many")
    enter(typed, "fields", "many", 2)
    ops.move_item(field="many", index=2)
    assert api.get_field(obj, "many") == [first, stored, first]
    ops.remove_value(field=at("fields", "many", 0))
    assert exported()["Door"]["fields"] == {"one": stored, "many": [stored, first]}
    ops.reset_field(field="one")
    assert api.get_field(obj, "one") == first


def test_a_selection_changes_only_the_axis_that_was_touched():
    door, trigger, spawner = place("door"), place("trigger", "Trigger"), place("spawner", "Spawner")
    unselected = place("door", "Other")
    select(spawner, trigger, door)
    enter_axis(0, 5, "fields", "size")
    assert [api.get_field(obj, "size") for obj in (door, trigger, unselected)] == [
        [5, 2, 0.25],
        [5, 2, 2],
        [1, 2, 0.25],
    ]
    assert "size" not in exported()["Spawner"]["fields"]
    ops.copy_field(field="size")
    assert api.get_field(trigger, "size") == [5, 2, 0.25]
    ops.reset_field(field="size")
    assert [api.get_field(obj, "size") for obj in (door, trigger)] == [[1, 2, 0.25], [2, 2, 2]]


def test_a_list_is_edited_only_where_it_is_the_same_list():
    door, other = place("door"), place("door", "Other")
    first, same, different = (place("trigger", name) for name in "ABC")
    for trigger, target in ((first, door), (same, door), (different, other)):
        api.set_field(trigger, "targets", [target])
    select(different, same, first)
    ops.remove_value(field=at("fields", "targets", 0))
    assert [len(api.get_field(obj, "targets")) for obj in (first, same, different)] == [0, 0, 1]


def test_a_lost_enum_value_does_not_block_its_list():
    use_project('[kinds.x]\nfields.loot = { type = "enum", values = ["a", "b"], list = true }')
    import_level([{"id": "e", "name": "e", "kind": "x", "position": [0, 0, 0], "fields": {"loot": ["gone", "a"]}}])
    select(bpy.data.objects["e"])
    assert getattr(bpy.context.scene.levelsmith_widgets, widget("fields", "loot", 0)) == "gone"
    enter("V1", "fields", "loot", 1)
    assert exported()["e"]["fields"]["loot"] == ["gone", "b"]


def test_components_and_tags_on_a_selection():
    use_project(HEALTH)
    healer, hurt, fresh = place(name="Healer"), place(name="Hurt"), place(name="Fresh")
    select(hurt)
    ops.add_component(component="Health")
    enter(5, "components", "Health", "max")
    ops.add_tag(tag="old")
    select(hurt, fresh)
    ops.add_component(component="Health")
    ref = {"level": "Scene", "entity": healer["ls_id"]}
    ops.choose_ref(field=at("components", "Health", "healer"), target=json.dumps(ref))
    bpy.context.scene.levelsmith_selection.new_tag = " wooden "
    ops.remove_tag(tag="old")
    reopen()
    found = exported()
    assert found["Hurt"]["components"] == {"Health": {"max": 5, "healer": ref}}
    assert found["Fresh"]["components"] == {"Health": {"max": 100, "healer": ref}}
    assert found["Hurt"]["tags"] == found["Fresh"]["tags"] == ["wooden"]
    ops.remove_component(component="Health")
    assert not any("components" in entity for entity in exported().values())


@pytest.mark.parametrize(
    ("steps", "typed", "old", "new"),
    [
        (("fields", "weight"), 0.3, "0.123456789012", "0.3"),
        (("components", "Body", "shape", "solid"), False, "true", "false"),
        (("components", "Body", "shape", "faces", 1), "c", '"b"', '"c"'),
        (("components", "Body", "handle"), "18446744073709551614", "18446744073709551615", "18446744073709551614"),
        (("extras", "layer"), 43, "42", "43"),
        (("level_extras", "author"), "you", '"me"', '"you"'),
        (("settings", "fog", "far"), 81.5, "80.5", "81.5"),
    ],
)
def test_an_unknown_value_is_edited_by_its_type_and_changes_one_line(steps, typed, old, new):
    body = {"handle": 2**64 - 1, "shape": {"solid": True, "faces": ["a", "b"]}}
    entity = {"id": "e", "kind": "x", "position": [0, 0, 0], "fields": {"weight": 0.123456789012}}
    path = import_level(
        [entity | {"components": {"Body": body}, "layer": 42}], author="me", settings={"fog": {"far": 80.5}}
    )
    before = path.read_text()
    select(bpy.data.objects["e"])
    enter(typed, *steps)
    export()
    assert path.read_text() == before.replace(old, new)


def test_json_can_give_an_unknown_value_another_type_but_not_a_field():
    import_level([{"id": "e", "name": "e", "kind": "spawner", "position": [0, 0, 0], "fields": {"speed": 1}}])
    select(bpy.data.objects["e"])
    ops.edit_as_json(field="speed", text="1.5")
    for field, text, cause in (
        ("count", '"x"', "not a whole number"),
        ("speed", "[1,", "line 1"),
        ("sped", "1", '"speed"'),
    ):
        with pytest.raises(RuntimeError, match=cause):
            ops.edit_as_json(field=field, text=text)
    assert exported()["e"]["fields"] == {"speed": 1.5}


@pytest.mark.parametrize("typed", ["json:{oops", 'json:{"Health": 3}', "json:[1]"])
def test_mistyped_components_are_named_by_an_edit_and_kept_through_all_else(typed):
    use_project(HEALTH)
    door, other = place(name="Gate"), place(name="Back")
    api.set_field(door, "target", other)
    export()
    door["ls_components"] = typed
    for edit in (
        api.get_components,
        lambda obj: api.set_component(obj, "Health"),
        lambda obj: api.remove_component(obj, "Health"),
    ):
        with pytest.raises(api.LevelError, match='components of Door "Gate" can\'t be read'):
            edit(door)
    assert value_editing.values_in(door, "components") == {}
    api.set_field(door, "target", other)
    ops.rename_level(name="Cave")
    assert api.get_field(door, "target")["level"] == "Cave"
    assert id_properties.get(door, "ls_components") == id_properties.decode(typed)


@pytest.mark.parametrize("part", ["tags", "extras"])
def test_mistyped_tags_and_extras_show_as_none_and_are_named_by_the_export(part):
    door = place(name="Gate")
    door[f"ls_{part}"] = "json:{oops"
    assert (api.get_tags(door), value_editing.values_in(door, "extras")) == ([], {})
    with pytest.raises(RuntimeError, match=f'{part} of Door "Gate" can\'t be read'):
        export()


def test_a_levels_mistyped_extras_are_named_by_the_export():
    place()
    bpy.context.scene["ls_extras"] = "json:{oops"
    with pytest.raises(RuntimeError, match='extras of "Scene" can\'t be read'):
        export()


def test_a_script_sets_components_tags_and_settings():
    use_project(HEALTH)
    healer, hurt = place(name="Healer"), place(name="Hurt")
    api.set_component(hurt, "Health", {"healer": healer})
    assert api.get_components(hurt) == {"Health": {"max": 100, "healer": {"level": "Scene", "entity": healer["ls_id"]}}}
    for mistake, cause in (
        (lambda: api.set_component(hurt, "Helth"), 'Did you mean "Health"'),
        (lambda: api.set_component(hurt, "Health", {"max": "x"}), "Health.max: .* not a whole number"),
        (lambda: api.set_tags(hurt, "wooden"), "a list of texts"),
        (lambda: api.set_setting(bpy.context.scene, "skybx", ""), 'Did you mean "skybox"'),
    ):
        with pytest.raises(api.LevelError, match=cause):
            mistake()


def test_a_library_override_keeps_an_edit_and_follows_the_library_in_the_rest():
    place("spawner", "Bats")
    save("library.blend")
    start_over()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        wanted.objects = ["Bats"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    select(wanted.objects[0].override_create(remap_local_usages=True))
    enter(4, "fields", "count")
    bpy.ops.levelsmith.add_tag(tag="night")
    save()
    open_blend("library.blend")
    api.set_field(bpy.data.objects["Bats"], "radius", 3)
    save("library.blend")
    open_blend()
    found = exported()["Bats"]
    assert (found["fields"]["count"], found["fields"]["radius"], found["tags"]) == (4, 3, ["night"])


def test_an_import_gains_no_defaults():
    use_project(HEALTH + '[level]\nfields.music = { type = "string" }')
    entity = {"id": "e", "kind": "door", "position": [0, 0, 0], "components": {"Health": {"max": 1}}}
    path = import_level([entity], settings={"clear_color": [0.123456789, 0, 1]})
    before = path.read_bytes()
    reopen()
    export()
    assert path.read_bytes() == before


def test_the_transform_is_in_game_coordinates():
    parent = place(name="Parent", location=(4, 0, 0))
    parent.rotation_euler, parent.scale = (0, 0, math.pi / 2), (2, 2, 2)
    child = place(name="Child", location=(1, 0, 3))
    child.parent, child.scale = parent, (1, 2, 3)
    bpy.context.view_layer.update()
    shown = bpy.context.scene.levelsmith_selection
    assert (shown.position[:], shown.rotation[:], shown.scale[:]) == ((4, 6, -2), (0, 90, 0), (2, 6, 4))
    shown.position[2], shown.scale[1] = 5, 1
    shown.rotation = (120, 0, 0)
    assert shown.rotation[:] == (120, 0, 0)
    found = exported()["Child"]
    assert (found["position"], found["scale"]) == ([4, 6, 5], [2, 1, 4])
    assert found["rotation"] == pytest.approx([math.sin(math.pi / 3), 0, 0, 0.5], abs=2e-6)


def test_one_axis_of_the_position_lines_a_selection_up():
    parent, child = place(name="Parent", location=(1, 2, 3)), place(name="Child", location=(1, 1, 1))
    child.parent = parent
    select(child, parent)
    bpy.context.scene.levelsmith_selection.position[1] = 7
    assert {name: entity["position"] for name, entity in exported().items()} == {
        "Parent": [1, 7, -2],
        "Child": [2, 7, -3],
    }


def test_level_settings_are_exported_and_shown_in_a_world_of_their_own():
    use_project('[level]\nfields.music = { type = "string", default = "calm" }')
    scene = bpy.context.scene
    own = scene.world = bpy.data.worlds.new("Own")
    place()
    assert set(export()["settings"]) == {"grid", "music"}
    assert scene.world == own

    picture = bpy.data.images.new("sky", 4, 2)
    picture.save(filepath=str(Path("sky.png").absolute()))
    enter((0.5, 0, 1), "settings", "clear_color")
    enter(0.3, "settings", "ambient_strength")
    ops.choose_file(field=at("settings", "skybox"), filepath=str(Path("sky.png").absolute()))
    reopen()
    settings = export()["settings"]
    assert [settings[key] for key in ("clear_color", "ambient_strength", "skybox")] == [[0.5, 0, 1], 0.3, "sky.png"]
    world = bpy.context.scene.world
    assert world.color[:] == pytest.approx((0.214, 0, 1), abs=1e-3)
    assert world.node_tree.nodes["Ambient"].inputs["Strength"].default_value == pytest.approx(0.3)
    assert world.node_tree.nodes["Skybox"].image.size[:] == (4, 2)
    assert "Own" in bpy.data.worlds


def test_each_field_type_has_a_widget():
    assert set(field_widgets.WIDGETS) | {FIELD_TYPES["record"]} == set(FIELD_TYPES.values())
