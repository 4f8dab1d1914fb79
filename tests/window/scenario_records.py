"""A loot table, defined in the Kinds panel and filled in with the mouse."""

import json

import bpy

from .helpers import LEVEL, place
from .sidebar import enter, point_at, show_only

PROJECT = """\
[records.Stop]
fields.spot = { type = "vec3", role = "point", default = [-3, 0, 1] }
fields.opens = { type = "ref" }

[kinds.enemy]
fields.immune = { type = "flags", values = ["fire", "ice", "acid"] }
fields.says = { type = "string", multiline = true, default = "Halt!\\nWho goes there?" }
fields.tint = { type = "color", alpha = true, default = "#ff880080" }
fields.post = { type = "record", of = "Stop" }
"""


def loot():
    return bpy.context.window_manager.levelsmith.api.get_field(bpy.data.objects["Orc"], "loot")


def test_a_loot_table(ui):
    file = ui.folder / "levels" / "Scene.json"
    file.parent.mkdir()
    (ui.folder / "levelsmith.toml").write_text(PROJECT)
    with show_only(ui, "LEVELSMITH_PT_kinds", "LEVELSMITH_PT_inspector"):
        yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "town.blend"))
        yield from ui.set_view((3, -9, 6))
        yield from place(ui, "enemy", "Orc", (0, 0, 0))
        yield from ui.set_tool(LEVEL)
        yield from ui.open_sidebar("Project")
        yield from ui.move((ui.region.x + 450, ui.region.y + 600))
        drop = {"group": "records", "owner": "Drop"}
        for operator, form in (
            ("define_kind", drop),
            ("define_field", drop | {"field": "item", "type": "enum", "values": "gold, sword"}),
            ("define_field", drop | {"field": "weight", "type": "int", "default": "1", "min": "0"}),
            ("define_field", {"owner": "enemy", "field": "loot", "type": "record", "of": "Drop", "list": True}),
        ):
            yield from ui.run(f"levelsmith.{operator}", invoke=True, is_new=True, **form)
            yield from ui.key("RET")

        yield from ui.open_sidebar()
        top = yield from point_at(ui, "Immune")
        yield from ui.click()
        add = yield from point_at(ui, "add_item", start=(0, top[1] - 260))
        yield from ui.click()
        yield from point_at(ui, "add_item", start=add)
        yield from ui.click()
        first = yield from point_at(ui, "Weight", from_right=130, start=add)
        yield from enter(ui, "9")
        yield from point_at(ui, "Item", from_right=230, start=(0, first[1] - 20))
        yield from ui.click()
        yield from ui.key("S")
        yield from ui.screenshot("records", crop=True, docs=True)
    table = [{"item": "gold", "weight": 9}, {"item": "sword", "weight": 1}]
    yield from ui.run("export_scene.levelsmith", filepath=str(file))
    level = json.loads(file.read_text())
    fields = level["entities"][0]["fields"]
    assert (fields["loot"], fields["immune"]) == (table, ["ice"])

    yield from ui.run("wm.save_mainfile")
    yield from ui.run("wm.revert_mainfile")
    assert loot() == table

    fields["loot"][0]["item"] = "sword"  # A teammate's edit, to the row whose weight is changed here.
    file.write_text(json.dumps(level))
    ui.module("api").set_field(bpy.data.objects["Orc"], "loot", [table[0] | {"weight": 4}, table[1]])
    yield from ui.run("levelsmith.merge")
    merged = [{"item": "sword", "weight": 4}, table[1]]
    assert loot() == merged

    yield from ui.run("export_scene.levelsmith", filepath=str(file))
    bpy.data.objects.remove(bpy.data.objects["Orc"])
    yield from ui.run("import_scene.levelsmith", filepath=str(file))
    assert loot() == merged
