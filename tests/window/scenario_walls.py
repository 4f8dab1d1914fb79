"""Rooms, walls on edges and doorways, with the mouse."""

import bpy

from .scenario_tiles import TILE, choose, preview


def at(u, v, z=0):
    """Return a point of the default space, in cells."""
    return (u, -v, z)


def walls(ui):
    [layer] = ui.module("scene.tiles.file_form").read_layers(bpy.context.scene)
    return {(i, j, axis): layer["palette"][number - 1]["name"] for i, j, axis, number, *_ in layer.get("edges", ())}


def test_a_room_gets_a_doorway_and_an_inner_wall(ui):
    yield from ui.set_view((7, -10, 8), target=(2, -1, 0), ortho=False)
    yield from ui.set_tool(TILE)
    yield from choose(ui, "floor", "O")
    yield from ui.drag(at(0.5, 0.5), at(3.5, 1.5), moves=1)
    room = walls(ui)
    assert room.keys() == {(i, j, 0) for i in range(4) for j in (0, 2)} | {(i, j, 1) for i in (0, 4) for j in (0, 1)}

    yield from ui.run("levelsmith.choose_tile", tile="edge_doorway")
    yield from ui.move(at(1.5, 2, 0.8))  # High on the wall, where the ground behind it is nearer another edge.
    assert preview(ui).covered == {(1, 2, 0)}
    yield from ui.click()
    yield from choose(ui, "edge_wall", "L")
    yield from ui.drag(at(2.1, 0.1), at(1.9, 1.9), moves=1)
    built = room | {(1, 2, 0): "edge_doorway", (2, 0, 1): "edge_wall", (2, 1, 1): "edge_wall"}
    assert walls(ui) == built

    yield from ui.click(at(1.5, 2, 0.8), shift=True)
    assert bpy.context.window_manager.levelsmith_tiles.tile_name == "edge_doorway"
    yield from ui.key("E")
    yield from ui.click(at(3.5, 2, 0.5))
    assert built.keys() - walls(ui).keys() == {(3, 2, 0)}
    yield from ui.key("R", shift=True)
    yield from ui.move(at(5.5, 3.5))
    assert "no tile here to turn" in preview(ui).label
    yield from ui.undo()
    assert walls(ui) == built
