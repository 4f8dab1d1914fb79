"""Blender's Apply, from its menu."""

import bpy


def test_applying_all_transforms_says_which_entities_it_moved(ui):
    yield from ui.run("levelsmith.place", kind="door", name="Gate", location=(2, 1, 1))
    yield from ui.run("mesh.primitive_cube_add", location=(-2, 0, 1))
    yield from ui.run("object.select_all", action="SELECT")
    yield from ui.set_view(eye=(3, -9, 6))
    yield from ui.move((0, 0, 3))
    log = ui.module("core.console").log
    log.clear()
    yield from ui.key("A", ctrl=True)
    yield from ui.key("A")
    yield from ui.until(log.lines)
    yield from ui.screenshot("applied")
    assert any(line.text.startswith('Apply Object Transform changed "Gate"') for line in log.lines())
    yield from ui.key("ESC")
    yield from ui.undo()
    assert bpy.data.objects["Gate"].location[:] == (2, 1, 1)
    assert len(log.lines()) == 2
