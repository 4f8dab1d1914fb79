"""A guard post with a stronger guard, made with the mouse."""

import json

import bpy

from .helpers import place, selected, start
from .sidebar import enter, point_at, show_only

PROJECT = """\
[kinds.guard]
color = "#e4572e"
fields.health = { type = "int", default = 100 }
fields.sight = { type = "float", handle = "radius", default = 1 }
fields.watches = { type = "ref" }
"""


def guards(path):
    """From west to east."""
    found = [entity for entity in json.loads(path.read_text())["entities"] if entity["kind"] == "guard"]
    return sorted(found, key=lambda entity: entity["position"][0])


def healths(ui, path):
    yield from ui.run("levelsmith.export")
    return [guard["fields"]["health"] for guard in guards(path)]


def test_a_guard_post_with_a_stronger_guard(ui):
    path = ui.folder / "levels/Scene.json"
    (ui.folder / "levelsmith.toml").write_text(PROJECT)
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "game.blend"))
    yield from start(ui)
    yield from ui.set_view((1, -11, 7), (1, 0, 0))
    yield from place(ui, "door", "Gate", (-4, 1, 1))
    yield from place(ui, "guard", "Guard", (-3, -1, 0))
    yield from ui.click((-4, 1, 1.5), shift=True)
    with show_only(ui, "LEVELSMITH_PT_prefabs"):
        yield from ui.open_sidebar()
        yield from point_at(ui, "make_prefab", from_right=200)
        yield from ui.click()
        yield from ui.type("Post")
        yield from ui.key("RET")
        yield from ui.key("RET")
        yield from ui.click((0, 1, 0))
        yield from point_at(ui, "place_prefab")
        yield from ui.click()

    with show_only(ui, "LEVELSMITH_PT_inspector"):
        yield from ui.open_sidebar()
        yield from ui.click((1, -1, 0.2))
        assert selected() == ["Post.001"]
        health = yield from point_at(ui, "Health")
        yield from enter(ui, "250")
        yield from point_at(ui, "pick_ref", from_right=68, start=health)
        yield from ui.click()
        yield from ui.click((-4, 1, 1.5))
        yield from ui.screenshot("overrides", crop=True, docs=True)
        assert (yield from healths(ui, path)) == [100, 250]
        gate = f"{bpy.data.objects['Post']['ls_id']}/{bpy.data.objects['Gate']['ls_id']}"
        assert [guard["fields"]["watches"] for guard in guards(path)] == [None, {"level": "Scene", "entity": gate}]

        for button, from_right, outcome in (("reset", 200, [100, 100]), ("apply", 90, [250, 250])):
            yield from point_at(ui, f"{button}_override", from_right=from_right, start=health)
            yield from ui.click()
            assert (yield from healths(ui, path)) == outcome
            yield from ui.undo()
    assert (yield from healths(ui, path)) == [100, 250]

    yield from ui.run("wm.save_mainfile")
    yield from ui.run("wm.revert_mainfile")
    path.write_text(path.read_text().replace('"health": 100', '"health": 80'))
    yield from ui.run("levelsmith.merge")
    assert (yield from healths(ui, path)) == [80, 250]
    assert all(bpy.data.objects[name].instance_collection for name in ("Post", "Post.001"))
    merged = path.read_bytes()
    yield from ui.reset()
    yield from ui.run("import_scene.levelsmith", filepath=str(path))
    yield from ui.run("levelsmith.export")
    assert path.read_bytes() == merged
