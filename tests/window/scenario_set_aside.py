"""A modelled mesh whose entity a file lacks is set aside with a message, and returns with it."""

import json

import bpy

from .helpers import start


def test_a_modelled_mesh_is_set_aside_and_returns(ui):
    yield from start(ui, preset="default")
    yield from ui.run("mesh.primitive_monkey_add", location=(0, 0, 1))
    yield from ui.run("levelsmith.make_entity", kind="prop")
    yield from ui.run("levelsmith.export")
    file = ui.folder / "levels" / "town.json"
    newer = file.read_bytes()
    file.write_text(json.dumps(json.loads(newer) | {"entities": []}))
    yield from ui.move((0, 0, 1))
    yield from ui.run("levelsmith.reload")
    yield from ui.screenshot("set_aside")
    assert "Suzanne" not in bpy.context.scene.objects
    yield from ui.key("ESC")
    file.write_bytes(newer)
    yield from ui.run("levelsmith.reload")
    assert len(bpy.context.scene.objects["Suzanne"].data.vertices) == 507
    yield from ui.undo()
    assert "Suzanne" in bpy.data.collections["Set Aside from town"].objects
