"""Records, flags and multiline text in a scene: editing them, and what is written."""

import json
import tomllib
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.checks.findings import Finding, SetValue
from levelsmith.core.errors import LevelError
from levelsmith.core.model.places import Place
from levelsmith.scene import projects
from levelsmith.scene.checks.fixing import apply_fixes
from levelsmith.scene.editing import value_editing
from levelsmith.scene.field_handles.subject import subject_of
from levelsmith.scene.reading import link_index
from levelsmith.ui.values import field_widgets, widgets

from ..helpers import (
    export,
    exported,
    import_level,
    instance,
    new_collection,
    open_blend,
    place,
    save,
    select,
    start_over,
    use_project,
)
from .test_inspector import at, enter

ops = bpy.ops.levelsmith
PROJECT = """
[kinds.enemy]
fields.loot = { type = "record", of = "Drop", list = true }
fields.route = { type = "record", of = "Stop", list = true }
fields.immune = { type = "flags", values = ["fire", "ice"] }
fields.says = { type = "string", multiline = true }

[records.Stop]
fields.spot = { type = "vec3", role = "point" }
fields.opens = { type = "ref" }

[records.Drop]
fields.item = { type = "enum", values = ["gold", "sword"] }
fields.weight = { type = "int", default = 1, min = 0 }
"""


@pytest.fixture
def orc():
    use_project(PROJECT)
    return place("enemy", "Orc")


def set_part(widget_type, field, part, value):
    where = Place.parse(field)
    widget = widget_type(where, value_editing.spec_of(bpy.context.object, where), part)
    widgets.property_name(widget)
    widgets.add_wanted()
    setattr(bpy.context.scene.levelsmith_widgets, widgets.property_name(widget), value)


def test_members_are_edited_reset_and_filled_in(orc):
    api.set_field(orc, "loot", [{"item": "sword"}])
    ops.add_item(field="loot")
    enter(7, "fields", "loot", 1, "weight")
    ops.reset_field(field=at("fields", "loot", 0, "item"))
    with pytest.raises(LevelError, match='loot: item: "axe" is not one of its values'):
        api.set_field(orc, "loot", [{"item": "axe"}])
    ops.define_field(group="records", owner="Drop", field="tint", type="color", alpha=True, default="#ff000033")
    assert exported()["Orc"]["fields"]["loot"] == [
        {"item": "gold", "weight": weight, "tint": [1, 0, 0, 0.2]} for weight in (1, 7)
    ]


def test_an_imported_record_stays_as_it_is_until_it_is_edited():
    use_project(PROJECT)
    loot = [{"item": "axe", "luck": 2}, {"weight": 3}]
    path = import_level([{"id": "a", "name": "Orc", "kind": "enemy", "position": [0, 0, 0], "fields": {"loot": loot}}])
    before = path.read_bytes()
    export()
    assert path.read_bytes() == before
    select(bpy.data.objects["Orc"])
    enter(4, "fields", "loot", 1, "weight")
    assert exported()["Orc"]["fields"] == {"loot": [loot[0] | {"weight": 1}, {"item": "gold", "weight": 4}]}


def test_handles_and_fixes_reach_a_member(orc):
    door = place("door", "Gate")
    select(orc)
    api.set_field(orc, "route", [{}, {}])
    ops.drag_point(field="route.1.spot", point=(1, 2, 3))
    ops.drag_link(field="route.0.opens", target="Gate")
    first, second = api.get_field(orc, "route")
    assert (first["opens"]["entity"], second) == (door["ls_id"], {"spot": [1, 2, 3], "opens": None})
    assert link_index.of_scene(bpy.context.scene).nodes[orc["ls_id"]].links[0].entity == door["ls_id"]
    assert subject_of(bpy.context).paths() == [[(0, 0, 0), (1, -3, 2)]]
    fix = SetValue("Clear the Link", "route", None, inside=(0, "opens"))
    apply_fixes(bpy.context.scene, [(Finding("work", orc["ls_id"], "", ""), fix)])
    assert api.get_field(orc, "route") == [{"spot": [0, 0, 0], "opens": None}, second]


def test_a_closed_blend_and_its_file_follow_renames_in_a_record(orc):
    api.set_field(orc, "loot", [{"item": "sword"}])
    Path("levels").mkdir(exist_ok=True)
    export("levels/work.json")
    save()
    start_over()
    save("other.blend")
    projects.refresh(bpy.context.scene)
    ops.rename_definition(group="records", owner="Drop", field="item", value="sword", to="blade")
    ops.rename_definition(group="records", owner="Drop", field="item", to="thing")
    ops.rename_definition(owner="enemy", field="loot", to="drops")
    written = json.loads(Path("levels/work.json").read_text())
    assert written["entities"][0]["fields"]["drops"] == [{"thing": "blade", "weight": 1}]
    open_blend()
    assert export("levels/work.json") == written


def test_an_override_of_a_record_gets_a_new_member(orc):
    for collection in orc.users_collection:
        collection.objects.unlink(orc)
    select(instance(new_collection("Post", orc, in_scene=False), (5, 0, 0)))
    ops.add_item(field="loot")
    ops.define_field(group="records", owner="Drop", field="rare", type="bool")
    (entity,) = export()["entities"]
    assert entity["fields"]["loot"] == [{"item": "gold", "weight": 1, "rare": False}]
    assert orc["lv_loot"] == "json:[]"


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ({"type": "flags", "values": "a, b", "default": "b"}, '"flags", default = ["b"], values = ["a", "b"]'),
        ({"type": "string", "multiline": True}, '"string", multiline = true'),
        ({"type": "vec2", "default": "1, 2"}, '"vec2", default = [1, 2]'),
        (
            {"type": "record", "of": "Drop", "list": True, "default": "{ weight = 2 }"},
            '"record", list = true, default = [{ weight = 2 }], of = "Drop"',
        ),
    ],
)
def test_the_dialog_defines_each_type(form, written):
    use_project(PROJECT)
    ops.define_field(owner="enemy", field="it", **form)
    fields = tomllib.loads(Path("levelsmith.toml").read_text())["kinds"]["enemy"]["fields"]
    assert fields["it"] == tomllib.loads(f"it = {{ type = {written} }}")["it"]


def test_a_flag_is_set_in_a_selection_whose_other_flags_differ(orc):
    imp = place("enemy", "Imp")
    api.set_field(imp, "immune", ["ice"])
    select(imp, orc)
    set_part(field_widgets.FlagToggle, "immune", "fire", True)
    assert [api.get_field(obj, "immune") for obj in (orc, imp)] == [["fire"], ["fire", "ice"]]


def test_text_is_edited_line_by_line(orc):
    api.set_field(orc, "says", "Halt\nWho\nGo")
    ops.remove_line(field="says", index=1)
    ops.insert_line(field="says", index=0)
    set_part(field_widgets.LineBox, "says", 1, "Grüß dich")
    assert exported()["Orc"]["fields"]["says"] == "Halt\nGrüß dich\nGo"
