"""The inspector, the level settings and the Kinds panel, used with the mouse and the keyboard."""

import json

import bpy
from mathutils import Vector

from .helpers import is_near, place, position
from .sidebar import enter, point_at, show_only

INSPECTOR = "LEVELSMITH_PT_inspector"
ITEMS = ["apple", "axe", "bow", "bread", "gem", "map", "potion", "rope", "shield", "sword"]
PROJECT = """\
[kinds.chest]  # wooden
color = "#d9a441"
fields.gold = { type = "int", default = 10, min = 0 }
fields.prize = { type = "enum", values = { file = "items.json" } }
fields.loot = { type = "enum", values = ["coins", "key"], list = true }
fields.guard = { type = "ref", kinds = ["spawner"], required = true }
fields.glow = { type = "color", default = "#ffcc55" }
fields.sound = { type = "file" }
fields.locked = { type = "bool" }

[components.Health]
fields.max = { type = "float", default = 100 }

[level]
fields.music = { type = "file" }
"""


def start(ui, tab="Level"):
    (ui.folder / "items.json").write_text(json.dumps(ITEMS))
    (ui.folder / "levelsmith.toml").write_text(PROJECT)
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "game.blend"))
    yield from ui.set_view((3, -9, 6))
    yield from place(ui, "spawner", "Guard", (-2, 0, 0))
    yield from place(ui, "chest", "Small", (0, 2, 0))
    yield from place(ui, "chest", "Big", (0, 0, 0))
    yield from ui.open_sidebar(tab)


def field(name, key):
    return bpy.context.window_manager.levelsmith.api.get_field(bpy.data.objects[name], key)


def test_editing_a_selection(ui):
    with show_only(ui, INSPECTOR):
        yield from start(ui)
        bpy.data.objects["Small"].select_set(True)
        yield from ui.checkpoint()
        gold = yield from point_at(ui, "Gold")
        yield from enter(ui, "25")
        assert (field("Big", "gold"), field("Small", "gold")) == (25, 25)
        yield from ui.undo()
        assert (field("Big", "gold"), field("Small", "gold")) == (10, 10)
        yield from ui.redo()

        yield from point_at(ui, "Prize", start=gold)
        yield from enter(ui, "rop")
        assert field("Small", "prize") == "rope"
        yield from point_at(ui, "add_item", start=ui.mouse)
        yield from ui.click()
        assert field("Small", "loot") == ["coins"]

        yield from point_at(ui, "pick_ref", from_right=68, start=ui.mouse)
        row = ui.mouse.copy()
        yield from ui.click()
        yield from ui.click((0, 2, 0))  # A chest can't be a guard, so this click is ignored.
        yield from ui.click((-2, 0, 0))
        guard = bpy.data.objects["Guard"]["ls_id"]
        assert field("Big", "guard")["entity"] == field("Small", "guard")["entity"] == guard

        yield from point_at(ui, "clear_ref", from_right=50, start=row)
        yield from ui.click()
        assert field("Small", "guard") is None
        yield from ui.click(row - Vector((50, 0)))
        yield from ui.key("RET")  # The search offers only the spawner.
        assert field("Small", "guard")["entity"] == guard

        yield from point_at(ui, "Add Tag", start=row)
        yield from enter(ui, "wooden")
        yield from point_at(ui, "add_component", start=ui.mouse)
        yield from ui.click()
        yield from ui.key("RET")
        editing = ui.module("scene.editing.value_editing")
        assert ui.module("api").get_tags(bpy.data.objects["Small"]) == ["wooden"]
        assert editing.values_in(bpy.data.objects["Small"], "components") == {"Health": {"max": 100}}

        bpy.context.window_manager.levelsmith.api.set_field(bpy.data.objects["Small"], "locked", True)
        yield from point_at(ui, "reset_field", from_right=50, start=gold)
        yield from ui.screenshot("inspector", crop=True, docs=True)
        yield from ui.click()
        assert (field("Big", "gold"), field("Small", "gold")) == (10, 10)


def test_unknown_values_and_the_game_transform(ui):
    entity = {
        "id": "a",
        "name": "Crate",
        "kind": "crate",
        "position": [0, 0, 0],
        "fields": {"weight": 2.5, "owner": None},
        "components": {"Body": {"shape": {"radius": 0.5}, "layers": ["a", "b"]}},
    }
    path = ui.folder / "town.json"
    path.write_text(json.dumps({"levelsmith": 1, "entities": [entity]}))
    with show_only(ui, INSPECTOR, "LEVELSMITH_PT_game_transform"):
        yield from ui.run("import_scene.levelsmith", filepath=str(path))
        crate = bpy.context.view_layer.objects.active = bpy.data.objects["Crate"]
        crate.select_set(True)
        yield from ui.open_sidebar()
        yield from point_at(ui, "value_menu", from_right=50)
        yield from ui.click()
        yield from ui.key("R")  # Remove
        yield from point_at(ui, "radius", start=ui.mouse)
        yield from enter(ui, "0.7")
        yield from point_at(ui, "Position[2]", start=ui.mouse)
        yield from enter(ui, "3")
        yield from ui.screenshot("unknown_values", crop=True)
    assert position("Crate") == (0, -3, 0)
    yield from ui.run("export_scene.levelsmith", filepath=str(path))
    del entity["fields"]["owner"]
    entity["position"][2], entity["components"]["Body"]["shape"]["radius"] = 3, 0.7
    assert json.loads(path.read_text())["entities"] == [entity]


def test_the_clear_colour_fills_the_viewport(ui):
    with show_only(ui, "LEVELSMITH_PT_level_settings"):
        yield from start(ui)
        ui.module("scene.editing.value_editing").set_setting(bpy.context.scene, "clear_color", [0.2, 0.4, 0.8])
        yield from point_at(ui, "Strength")
        yield from enter(ui, "0.5")
        yield from ui.set_view((0, -9, 1), target=(0, 0, 3))
        yield from ui.screenshot("level_settings", crop=True)
        assert is_near((yield from ui.color((0, 0, 5))), (51, 102, 204), tolerance=6)


def test_a_field_is_added_and_renamed_in_the_kinds_panel(ui):
    file = ui.folder / "levelsmith.toml"
    with show_only(ui, "LEVELSMITH_PT_kinds", INSPECTOR):
        yield from start(ui, "Project")
        yield from ui.move((ui.region.x + 450, ui.region.y + 600))
        yield from ui.run("levelsmith.define_field", invoke=True, owner="chest", is_new=True, field="mass", min="0")
        yield from ui.screenshot("kinds", crop=True, docs=True)
        yield from ui.key("RET")
        assert 'fields.mass = { type = "float", min = 0 }\n\n[components' in file.read_text()

        yield from ui.run("levelsmith.rename_definition", invoke=True, owner="chest", field="gold", to="coins")
        yield from ui.move(ui.mouse + Vector((0, 25)))  # From the name to the heading, where Enter confirms.
        yield from ui.key("RET")
        assert field("Big", "coins") == 10
        yield from ui.undo()  # The files stay renamed, so the level catches up again.
        yield from ui.until(lambda: "lv_coins" in bpy.data.objects["Small"])

        (ui.folder / "items.json").write_text('["pear"]')
        project_of = ui.module("scene.storage.levels").project_of
        yield from ui.until(lambda: project_of(bpy.context.scene).kinds["chest"].fields["prize"].values == ("pear",))
        file.write_text(file.read_text().replace("fields.coins", "# fields.coins"))
        yield from ui.until(lambda: "coins" not in project_of(bpy.context.scene).kinds["chest"].fields)
        bpy.context.view_layer.objects.active = bpy.data.objects["Small"]
        bpy.data.objects["Small"].select_set(True)
        yield from ui.open_sidebar()
        yield from ui.screenshot("orphans", crop=True, docs=True)
        assert (field("Small", "prize"), field("Small", "coins")) == ("apple", 10)
