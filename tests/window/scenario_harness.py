"""The harness itself, tried on what Blender has built in."""

import bpy
import pytest


@pytest.mark.parametrize("ortho", [False, True])
def test_mouse_keys_and_screen(ui, ortho):
    assert not bpy.data.objects
    yield from ui.run("mesh.primitive_cube_add", size=1, location=(2, 1, 0))
    yield from ui.run("object.select_all", action="DESELECT")
    yield from ui.set_view(eye=(3, -9, 6), ortho=ortho)
    yield from ui.set_tool("builtin.move")
    yield from ui.click((2, 1, 0))
    assert bpy.data.objects["Cube"].select_get()

    arrow = ui.pixel_along((2, 1, 0), (1, 0, 0), 75)
    red, green, _ = yield from ui.color(arrow)
    assert red > 2 * green
    yield from ui.drag(arrow, arrow + ui.pixel((3, 1, 0)) - ui.pixel((2, 1, 0)))
    assert tuple(bpy.data.objects["Cube"].location) == pytest.approx((3, 1, 0), abs=0.4)
    yield from ui.undo()
    assert tuple(bpy.data.objects["Cube"].location) == (2, 1, 0)

    yield from ui.key("F2")
    yield from ui.type("Crate #2")
    yield from ui.key("RET")
    assert bpy.data.objects.keys() == ["Crate #2"]

    yield from ui.open_sidebar("View")
    yield from ui.screenshot("harness")


def test_a_chord_lets_go_of_its_modifiers(ui):
    held = []

    class TEST_OT_note_ctrl(bpy.types.Operator):
        bl_idname, bl_label = "test.note_ctrl", "Note Ctrl"

        def invoke(self, _context, event):
            held.append(event.ctrl)
            return {"FINISHED"}

    bpy.utils.register_class(TEST_OT_note_ctrl)
    yield from ui.key("F19", ctrl=True)
    yield from ui.run("test.note_ctrl", invoke=True)
    bpy.utils.unregister_class(TEST_OT_note_ctrl)
    assert held == [False]
