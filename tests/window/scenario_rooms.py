"""Whole rooms, with the mouse and the keys."""

import bpy

from ..example_kit import write_kit
from .helpers import deselect, near, options, place, position
from .sidebar import point_at, show_only

PROJECT = """
tiles.slab = { size = 4, role = "floor", model = "floor_stone.gltf.glb" }
tiles.stone = { size = 4, role = "wall", on = "edge", model = { file = "wall.gltf.glb", turn = 90 } }
tiles.steps = { size = 4, role = "stairs", rise = 4, model = { file = "stairs.gltf.glb", offset = [0, 0, -2] } }
tiles.arch = { joins_as = "stone", model = { file = "wall_doorway.glb", turn = 90 } }
"""


def at(i, j):
    """Return the middle of a cell of 4 in the default space."""
    return (4 * i + 2, -4 * j - 2, 0)


def cells(ui, name):
    layers = map(
        ui.module("core.tiles.layer").Layer.read, ui.module("scene.tiles.file_form").read_layers(ui.window.scene)
    )
    found = ((it, spot, tile) for it in layers for spot, tile in (it.cells | it.edges).items())
    return {tuple(spot) for it, spot, tile in found if it.palette[tile.number - 1]["name"] == name}


def furnished_room(ui):
    write_kit(ui.folder, "floor_stone", "wall", "wall_doorway", "stairs", "table", "barrel")
    (ui.folder / "levelsmith.toml").write_text(PROJECT, encoding="utf-8")
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "keep.blend"))
    yield from ui.run("levelsmith.paint_tiles", tile="slab", wall="stone", mode="ROOM", start=(0, 0), end=(2, 1))
    yield from ui.run("levelsmith.paint_tiles", tile="arch", start=(0, 1), edge="HIGH_J")
    yield from ui.run("levelsmith.paint_tiles", tile="steps", start=(2, 1), turns=3)
    for name, location in (("table", (5, -3, 0)), ("barrel", (2, -2, 0))):
        yield from place(ui, "prop", name, location)
        options().api.set_field(bpy.data.objects[name], "model", f"{name}.gltf.glb")
    yield from place(ui, "spawner", "Rats", (9, -2, 0))
    yield from deselect(ui)
    yield from ui.set_view((20, -21, 21), target=(14, -5, 0), ortho=True)
    yield from ui.set_tool("levelsmith.tile")
    yield from ui.move(at(0, 0))
    yield from ui.key("S")
    yield from ui.click(at(1, 0))


def test_a_furnished_room_is_moved_mirrored_and_stamped(ui):
    yield from furnished_room(ui)
    bare = yield from ui.color(at(6, 1))
    yield from ui.drag(at(1, 1), at(5, 1), hold=True, moves=1)
    assert (yield from ui.color(at(6, 1))) != bare
    yield from ui.screenshot("rooms", crop=True, docs=True)
    assert position("table") == (5, -3, 0)
    yield from ui.release()
    assert (position("table"), cells(ui, "arch")) == ((21, -3, 0), {(4, 2, 0)})
    yield from ui.key("M")
    assert (position("Rats"), cells(ui, "arch")) == ((19, -2, 0), {(6, 2, 0)})
    yield from ui.run("levelsmith.save_stamp", name="cellar")
    yield from ui.undo()
    yield from ui.undo()
    assert (position("table"), cells(ui, "arch")) == ((5, -3, 0), {(0, 2, 0)})

    with show_only(ui, "LEVELSMITH_PT_rooms"):
        yield from ui.open_sidebar("Tiles")
        yield from point_at(ui, "cellar")
        yield from ui.click()
        yield from ui.move(at(4, 2))
        yield from ui.key("R")
        yield from ui.click()
    # Turned, it is 2 by 3 from cell 3, 1. The rats were 3 from its low i and 2 from its low j.
    assert cells(ui, "slab") >= {(i, j) for i in (3, 4) for j in (1, 2, 3)}
    assert position("Rats.001") == near((14, -13, 0))
    yield from ui.undo()
    assert ("Rats.001" not in bpy.data.objects, len(cells(ui, "slab"))) == (True, 6)
    yield from ui.redo()
    assert bpy.data.objects["table.001"].instance_collection == bpy.data.objects["table"].instance_collection
    yield from ui.key("ESC")
