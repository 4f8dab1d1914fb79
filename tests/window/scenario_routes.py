"""A route goes along with Blender's own Move."""

import bpy

from .helpers import place, start

GUARD = '\n[kinds.guard]\nfields.route = { type = "vec3", role = "point", list = true, default = [[1, 0, 0]] }\n'


def test_a_route_goes_along_with_blenders_move(ui):
    yield from start(ui, preset="default")
    with (ui.folder / "levelsmith.toml").open("a") as project:
        project.write(GUARD)
    yield from place(ui, "door", "Door", (3, 0, 1))
    yield from place(ui, "guard", "Guard", (0, 0, 0))
    yield from ui.run("object.select_all", action="SELECT")
    yield from ui.set_tool("builtin.select_box")
    yield from ui.move((0, -3, 0))

    def route():
        return bpy.context.window_manager.levelsmith.api.get_field(bpy.data.objects["Guard"], "route")

    for ending in ("RET", "ESC"):
        yield from ui.type("gx2")
        yield from ui.key(ending)
        assert route() == [[3, 0, 0]]
    yield from ui.undo()
    assert route() == [[1, 0, 0]]
    yield from ui.redo()
    assert route() == [[3, 0, 0]]
