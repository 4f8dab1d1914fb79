"""An L-shaped zone and a round trigger, made with the mouse."""

import json

import bpy

from .helpers import LEVEL, deselect, position, readout, selected, start
from .scenario_blockout import take_up
from .scenario_field_handles import field, grip, grips, pull, use_project

CORNERS = [(-5, -2), (1, -2), (1, 1), (-2, 1), (-2, 4), (-5, 4)]


def take_up_shape(ui, shape, what="trigger"):
    yield from take_up(ui, what)
    bpy.context.window_manager.levelsmith_blockout.shape = shape


def corners(name):
    x, y, _ = position(name)
    return [(x + u, y - v) for u, v in field(name, "outline")]


def shapes():
    return {
        obj.name: (position(obj.name), *(field(obj.name, key) for key in ("shape", "size", "outline")))
        for obj in bpy.data.objects
    }


def draw_both(ui):
    yield from take_up_shape(ui, "polygon")
    for x, y in (*CORNERS[:3], (3, 3)):
        yield from ui.click((x + 0.2, y - 0.2, 0))
    yield from ui.key("BACK_SPACE")
    for x, y in (*CORNERS[3:], CORNERS[0]):
        yield from ui.click((x, y, 0))
    yield from ui.move((*CORNERS[0], 2))
    assert readout(ui) == "Height 2"
    yield from ui.click()
    assert (corners("Trigger"), position("Trigger"), field("Trigger", "size")) == (CORNERS, (-2, 1, 1), [6, 2, 6])

    yield from take_up_shape(ui, "sphere")
    yield from ui.drag((4.1, 2.9, 0), (5.5, 3, 0), moves=1)
    assert shapes()["Trigger.001"] == ((4, 3, 0), "sphere", [3, 3, 3], None)


def edit_both(ui):
    yield from ui.set_tool(LEVEL)
    yield from ui.set_view((7, -6, 6), (3, 2, 0))
    yield from pull(ui, "face +X", (0.5, 0, 0), hold=True)
    assert readout(ui) == "Diameter 4"
    yield from ui.release()
    assert shapes()["Trigger.001"] == ((4, 3, 0), "sphere", [4, 4, 4], None)

    yield from ui.set_view((0, 0, 18), ortho=True)
    yield from deselect(ui)
    yield from ui.click((0, 3, 0))
    assert selected() == [], "The notch is no part of the zone"
    yield from ui.click((-4, 0, 0))
    yield from ui.set_view((5, -10, 11), (-1, 1, 0))
    yield from pull(ui, "corner 1", (2.1, -0.9, 0))
    moved = [CORNERS[0], (3, -3), *CORNERS[2:]]
    assert corners("Trigger") == moved
    yield from pull(ui, "corner 0", (5, 5, 0), hold=True)
    assert "crosses itself" in readout(ui)
    yield from ui.key("ESC")
    yield from ui.release()
    yield from pull(ui, "new corner 0", (-1, 0, 0))
    assert corners("Trigger") == [(-6, 1), *moved]
    yield from ui.click(grip(ui, "corner 0"), ctrl=True)
    assert corners("Trigger") == moved
    for _ in range(3):
        yield from ui.undo()
    assert corners("Trigger") == CORNERS
    assert "face +X" not in grips(ui)


def test_an_l_shaped_zone_and_a_round_trigger(ui):
    yield from use_project(ui, "")
    yield from start(ui)
    try:
        yield from draw_both(ui)
        yield from edit_both(ui)
        for shape, x in (("cylinder", 3), ("capsule", 6)):
            yield from take_up_shape(ui, shape, "collider")
            yield from ui.drag((x, -3, 0), (x + 0.9, -3, 0), moves=1)
            yield from ui.type("3")
            yield from ui.key("RET")
            assert shapes()[selected()[0]] == ((x, -3, 1.5), shape, [2, 3, 2], None)
    finally:
        bpy.context.window_manager.levelsmith_blockout.shape = "box"
    yield from ui.set_tool(LEVEL)
    yield from ui.click((-4, -1, 2))
    yield from ui.set_view((3, -14, 13), (1, 0, 0))
    yield from ui.screenshot("shapes", crop=True, docs=True)

    yield from ui.key("F5", shift=True)
    assert ui.module("scene.play.session").current()
    yield from ui.key("V")
    yield from ui.screenshot("shapes-in-play", crop=True)
    yield from ui.key("V")
    yield from ui.key("ESC")

    made, file = shapes(), ui.folder / "levels" / "Scene.json"
    yield from ui.run("levelsmith.export")
    theirs = json.loads(file.read_bytes())
    next(it for it in theirs["entities"] if it["name"] == "Trigger")["fields"]["event"] = "alarm"
    file.write_text(json.dumps(theirs), encoding="utf-8")
    yield from ui.run("levelsmith.drag_corner", index=3, point=(1, -1))
    made["Trigger"][3][3] = [1, -1]
    yield from ui.run("levelsmith.merge")
    assert (shapes(), field("Trigger", "event")) == (made, "alarm")
    yield from ui.run("levelsmith.export")
    yield from ui.run("wm.save_mainfile")
    yield from ui.run("wm.revert_mainfile")
    assert shapes() == made
    yield from ui.reset()
    yield from ui.run("import_scene.levelsmith", filepath=str(file))
    assert shapes() == made
