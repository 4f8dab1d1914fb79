"""The tools with other keymaps, and with keys that the user has changed."""

from contextlib import contextmanager

import bpy
import pytest

from .helpers import PLACE, deselect, near, options, place, position, selected, start


@contextmanager
def keymap(name):
    bpy.utils.keyconfig_set(bpy.utils.preset_find(name.removesuffix(" right"), "keyconfig"))
    if name.endswith(" right"):
        bpy.context.window_manager.keyconfigs.active.preferences.select_mouse = "RIGHT"
    try:
        yield
    finally:
        bpy.utils.keyconfig_set(bpy.utils.preset_find("Blender", "keyconfig"))
        bpy.context.window_manager.keyconfigs.active.preferences.select_mouse = "LEFT"


def user_keys(name):
    return bpy.context.window_manager.keyconfigs.user.keymaps[name]


def hints(ui):
    with ui.context():
        return {text: item.type for text, item in ui.module("ui.key_list").hints(bpy.context)}


@pytest.mark.parametrize("name", ["Blender right", "Industry_Compatible"])
def test_the_tools_work_with_another_keymap(ui, name):
    with keymap(name):
        yield from start(ui)
        yield from ui.run("levelsmith.take_brush", kind="door")
        yield from ui.click((2, 2, 0))
        yield from ui.key("ESC")
        (door,) = bpy.context.scene.objects
        before = position(door.name)
        yield from deselect(ui)
        yield from ui.click(before, "RIGHTMOUSE" if name.endswith("right") else "LEFTMOUSE")
        assert selected() == [door.name]
        yield from ui.drag(before, (-3, -2, 1), moves=2)
        assert position(door.name) != near(before, 1)
        yield from ui.key("E")  # An open menu would take it.
        assert options().transform_mode == "ROTATE"
        yield from ui.key("W")

        yield from ui.run("levelsmith.choose_tile", tile="grass")
        yield from ui.key("U")
        yield from ui.drag((0.5, 0.5, 0), (2.5, 1.5, 0), moves=1)
        canvas = ui.module("operators.tiles.base").active_canvas(bpy.context)
        assert [entry["name"] for entry in canvas.layer.palette] == ["grass"]
        yield from ui.key("B")
        if name == "Industry_Compatible":
            rotation = ui.view.view_rotation.copy()
            yield from ui.drag((400, 400), (500, 430), alt=True)
            assert ui.view.view_rotation != rotation


def test_changed_keys_work_and_show_in_the_status_bar(ui):
    tool_keys, drag_keys = "3D View Tool: Object, Level", "Levelsmith: While Dragging"
    yield from start(ui, tool=PLACE)
    for tool in ui.module("ui.toolbar").TOOLS[::-1]:
        yield from ui.set_tool(tool.bl_idname)
        assert list(hints(ui)) == list(ui.module("ui.key_list")._HINTS[tool.bl_idname])
    yield from place(ui, "door", "Gate", (2, 2, 1))
    next(item for item in user_keys(tool_keys).keymap_items if item.type == "E").type = "J"
    yield from ui.settle()
    next(item for item in user_keys(drag_keys).keymap_items if item.type == "ESC").type = "K"
    try:
        yield from ui.drag((2, 2, 1), (-3, -2, 1), hold=True, moves=2)
        assert position("Gate") != near((2, 2, 1), 1)
        yield from ui.key("K")
        yield from ui.release()
        assert position("Gate") == near((2, 2, 1))
        yield from ui.key("J")
        assert (options().transform_mode, hints(ui)["Rotate"]) == ("ROTATE", "J")
        yield from ui.key("W")
        yield from ui.screenshot("status-bar")
    finally:
        for name in (tool_keys, drag_keys):
            user_keys(name).restore_to_default()
