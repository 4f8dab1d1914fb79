"""An engine's own scene in the viewport."""

import bpy

from ..engine_scenes import changes, copy_of
from .helpers import LEVEL, drag_arrow, selected


def test_drag_a_babylon_primitive_and_export_one_line(ui):
    path = copy_of("babylon", ui.folder)
    before = path.read_text("utf-8")
    yield from ui.run("import_scene.levelsmith", filepath=str(path))
    yield from ui.open_sidebar()
    yield from ui.set_view((7, -14, 9), target=(1.5, 0, 0))
    yield from ui.set_tool(LEVEL)
    yield from ui.click((-3.8, 2, 1))
    assert selected() == ["Bench"]
    yield from drag_arrow(ui, (-3, 2, 0.5), (1, 0, 0), -1)
    yield from ui.screenshot("babylon", crop=True, docs=True)
    yield from ui.run("levelsmith.export")
    assert changes(before, path.read_text("utf-8"))[1:] == ['+"position": { "x": -4, "y": 0.5, "z": -2 },']

    with ui.context():
        bpy.ops.wm.call_menu(name="LEVELSMITH_MT_add")
    yield from ui.screenshot("babylon-add")
    yield from ui.key("ESC")
