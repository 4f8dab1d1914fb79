"""What the viewport leaves out, so that the level itself can be seen."""

from contextlib import contextmanager

import bpy

from ..example_kit import write_kit
from .helpers import deselect, hover, is_near, options, place, start_bare
from .sidebar import point_at, show_only


@contextmanager
def watching_labels(ui):
    """Yield a list that holds the texts of the last redraw."""
    labels, texts = ui.module("gizmos.labels").Labels, []
    draw = labels.draw

    def noting(self):
        texts[:] = sorted(label.text for label in self._placed.values() if label.text[0].isalpha())
        draw(self)

    labels.draw = noting
    try:
        yield texts
    finally:
        labels.draw = draw


def test_names_show_only_where_they_help(ui):
    write_kit(ui.folder, "crate")
    (ui.folder / "levelsmith.toml").touch()
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "work.blend"))
    yield from start_bare(ui)
    yield from ui.run("levelsmith.paint_tiles", tile="grass", mode="RECTANGLE", start=(-5, -5), end=(5, 5))
    yield from place(ui, "prop", "Crate", (3, 0, 0))
    options().api.set_field(bpy.data.objects["Crate"], "model", "crate.gltf.glb")
    yield from place(ui, "player_start", "Start", (0, -3, 0))
    yield from place(ui, "spawner", "Rats", (-3, 1, 0))
    yield from ui.run("mesh.primitive_cube_add", location=(-3, 0, 1.5))
    bpy.context.object.scale = (1.5, 0.1, 1.5)
    yield from deselect(ui)
    with watching_labels(ui) as texts:
        yield from ui.set_view((0, -12, 6))
        yield from ui.move((0, 3, 0))
        yield from ui.until(lambda: texts == ["Start"])
        red, green, blue = yield from ui.color((0, -3, 0.15))
        assert min(red, blue) > green + 80
        yield from ui.move((3, 0, 0.4))
        assert texts == ["Crate", "Start"]
        yield from ui.move((0, 3, 0))
        yield from ui.set_view((0, 12, 6), ortho=True)
        yield from ui.until(lambda: texts == ["Rats", "Start"])


def test_kinds_are_hidden_and_locked_and_the_highlight_leaves_with_the_mouse(ui):
    yield from start_bare(ui)
    yield from place(ui, "trigger", "Trap", (0, 0, 1))
    yield from deselect(ui)
    with show_only(ui, "LEVELSMITH_PT_kind_switches"):
        yield from ui.open_sidebar()
        cell = (-3.5, -0.5, 0)
        bare = yield from ui.color(cell)
        yield from ui.move(cell)
        assert not is_near((yield from ui.color(cell)), bare, 20)
        lock = yield from point_at(ui, "lock_kind", from_right=65)
        assert (yield from ui.color(cell)) == bare
        yield from ui.click()
        yield from ui.move((0, 0, 1))
        assert hover(ui).marker is None
        yield from ui.click(lock)
        yield from ui.move((0, 0, 1))
        assert hover(ui).marker.name == "Trap"
        yield from point_at(ui, "hide_kind", from_right=45)
        yield from ui.click()
        assert not bpy.data.objects["Trap"].visible_get()
        yield from ui.undo()
        assert bpy.data.objects["Trap"].visible_get()
