"""Dressing a level with the Place tool, and sliding props over its surfaces."""

import math
from itertools import combinations

import bpy
import pytest
from mathutils import Vector

from ..example_kit import write_kit
from .helpers import LEVEL, deselect, hover, near, options, position, selected

TILES = """
[tiles.flags]
size = 4
role = "floor"
model = "kit/floor_stone.gltf.glb"

[tiles.stone_wall]
size = 4
role = "wall"
on = "edge"
model = { file = "kit/wall.gltf.glb", turn = 90 }
"""


def brush():
    return bpy.context.window_manager.levelsmith_brush


def start(ui, eye, target):
    write_kit(ui.folder / "kit")
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder))
    with (ui.folder / "levelsmith.toml").open("a") as project:
        project.write(TILES)
    yield from ui.run("levelsmith.place", kind="player_start", location=(1.5, -7, 0.05))
    ui.area.spaces.active.show_region_ui = False
    yield from ui.set_view(eye, target)


def take(ui, name, **properties):
    yield from ui.run("levelsmith.take_brush", model=f"kit/{name}.gltf.glb", **properties)


def copies(name):
    return sorted(
        (obj for obj in bpy.context.scene.objects if obj.name.partition(".")[0] == name), key=lambda it: it.name
    )


def box(obj):
    points = [obj.matrix_world @ it.co for part in obj.instance_collection.objects for it in part.data.vertices]
    return [Vector(map(end, zip(*points, strict=True))) for end in (min, max)]


def facing(obj):
    return tuple(round(part, 3) for part in obj.matrix_world.to_3x3() @ Vector((0, -1, 0)))


def build_room(ui):
    """Two walls of 8 m, whose middles are at X = 0 and Y = 0, and the floor between them."""
    yield from start(ui, eye=(11.5, -12.5, 8), target=(4, -4, 1))
    yield from ui.run("levelsmith.paint_tiles", tile="flags", mode="RECTANGLE", start=(0, 0), end=(1, 1))
    for edge, end in (("LOW_J", (1, 0)), ("LOW_I", (0, 1))):
        yield from ui.run("levelsmith.paint_tiles", tile="stone_wall", mode="LINE", edge=edge, start=(0, 0), end=end)


def test_a_room_is_furnished_at_one_click_a_prop(ui):
    yield from build_room(ui)
    yield from take(ui, "table")
    yield from ui.move((4.4, -4.4, 0.05))
    yield from ui.key("R")
    yield from ui.wheel(1)
    yield from ui.click()
    (table,) = copies("table")
    assert (position("table"), facing(table)) == (near((4.5, -4.5, 0.05), 0.02), (1, 0, 0))
    top = box(table)[1].z

    yield from take(ui, "plate")
    for x in (3.5, 4.5, 5.5):  # The second is where the table's handles would be.
        yield from ui.click((x, -4.5, top))
    assert [obj.location[:] for obj in copies("plate")] == [near((x, -4.5, top), 0.02) for x in (3.5, 4.5, 5.5)]

    yield from take(ui, "torch_mounted")
    for point in ((2.5, -0.4, 2.5), (6.5, -0.4, 2.5), (0.4, -2.5, 2.5), (0.4, -6.5, 2.5)):
        yield from ui.click(point)
    torches = copies("torch_mounted")
    assert [facing(torch) for torch in torches] == [(0, -1, 0)] * 2 + [(1, 0, 0)] * 2
    backs = [-box(torch)[1].y for torch in torches[:2]] + [box(torch)[0].x for torch in torches[2:]]
    assert backs == [pytest.approx(0.375, abs=0.13)] * 4
    assert [torch.location.z for torch in torches] == [2.5] * 4

    yield from take(ui, "banner")
    yield from ui.move((7, -7, 0))
    bare = yield from ui.color((4.2, -0.5, 2.5))
    updates = ui.module("scene.viewport.index").revision()
    yield from ui.move((4.5, -0.4, 2.5))
    red, green, _ = yield from ui.color((4.2, -0.5, 2.5))
    assert red - green > bare[0] - bare[1] + 30, "the ghost is the real model"
    assert (ui.module("scene.viewport.index").revision(), copies("banner")) == (updates, [])
    yield from ui.screenshot("brush-room", crop=True, docs=True)
    ghost = hover(ui).copy.pose.location
    yield from ui.click()
    assert position("banner") == near(ghost)

    yield from ui.click((3.5, -4.5, top + 0.1), shift=True)
    yield from ui.click((6.5, -7.5, 0.05))
    assert len(copies("plate")) == 4
    yield from ui.undo()
    assert (len(copies("plate")), len(copies("banner"))) == (3, 1)


def test_a_wood_is_scattered_and_a_fence_is_run_with_one_drag_each(ui):
    yield from start(ui, eye=(13, -23, 21), target=(0, 0, 0))
    yield from take(ui, "tree")
    yield from ui.move((-8, 5, 0))
    yield from ui.key("S")
    brush().radius, brush().spacing, brush().random_scale = 4, 2, 25
    yield from ui.drag((-8, 5, 0), (8, 5, 0), hold=True)
    yield from ui.key("ESC")
    yield from ui.release()
    assert copies("tree") == []
    yield from ui.drag((-8, 5, 0), (8, 5, 0))
    trees = [obj.location[:] for obj in copies("tree")]
    assert len(trees) > 15
    assert all(abs(y - 5) < 4.1 and abs(x) < 12.1 and z == 0 for x, y, z in trees)
    assert min(math.dist(*pair) for pair in combinations(trees, 2)) >= 2
    yield from ui.click((8, 5, 0), ctrl=True)
    assert len(copies("tree")) == sum(math.dist(tree, (8, 5, 0)) > 4 for tree in trees) < len(trees)
    yield from ui.undo()

    yield from take(ui, "fence")
    yield from ui.key("L")
    yield from ui.drag((-7.5, -2.5, 0), (8.5, -2.5, 0))
    assert [obj.location[:] for obj in copies("fence")] == [near((x, -2.5, 0)) for x in (-5.5, -1.5, 2.5, 6.5)]
    yield from ui.key("C")
    bend = [(0.5 + 8 * math.cos(step * math.pi / 8), -2.5 - 8 * math.sin(step * math.pi / 8), 0) for step in range(9)]
    yield from ui.drag(bend[0], bend[1], hold=True, moves=1)
    for point in bend[2:]:
        yield from ui.move(point)
    yield from ui.screenshot("brush-wood", crop=True, docs=True)
    yield from ui.release()
    assert len(copies("fence")) == 4 + 6
    for fences, wood in ((4, len(trees)), (0, len(trees)), (0, 0)):
        yield from ui.undo()
        assert (len(copies("fence")), len(copies("tree"))) == (fences, wood)


def test_the_ghost_outlives_saving_and_undo_and_a_prefab_has_one(ui):
    yield from start(ui, eye=(6, -8, 6), target=(0, 0, 0))
    yield from take(ui, "barrel")
    yield from ui.move((2.5, 0.5, 0))
    yield from ui.run("wm.save_mainfile")  # This drops a model that no entity shows.
    yield from ui.until(lambda: hover(ui).copy and hover(ui).copy.body.meshes)
    yield from ui.click()
    yield from ui.undo()
    yield from ui.click((-2.5, 0.5, 0))
    assert [box(obj)[0].z for obj in copies("barrel")] == [0]
    yield from ui.run("levelsmith.make_prefab", name="Store")
    yield from ui.run("levelsmith.take_brush", prefab="Store")
    yield from ui.move((0.5, -2.5, 0))
    assert len(hover(ui).copy.body.meshes) == 1
    yield from ui.click()
    assert sorted(obj.location[:] for obj in copies("Store")) == [(-2.5, 0.5, 0), (0.5, -2.5, 0)]


def test_a_free_drag_slides_over_floor_table_and_wall_and_a_click_picks_the_wall(ui):
    yield from build_room(ui)
    yield from ui.set_view((15, -15, 12), (4, -4, 1), ortho=True)
    yield from ui.run("levelsmith.place_model", path="kit/table.gltf.glb", location=(5, -3, 0.05))
    yield from ui.run("levelsmith.place_model", path="kit/plate.gltf.glb", location=(6, -7, 0.05))
    yield from ui.run("levelsmith.place", kind="trigger", location=(-3, 1, 1))
    yield from ui.set_tool(LEVEL)
    yield from deselect(ui)
    plate, top = bpy.data.objects["plate"], box(bpy.data.objects["table"])[1].z
    yield from ui.drag((6, -7, 0.05), (3, -7, 0.05), hold=True, moves=1)
    assert position("plate") == near((3, -7, 0.05), 0.03)
    yield from ui.move((5, -3, top))
    assert position("plate") == near((5, -3, top), 0.02)
    yield from ui.move((0.4, -6, 2.5))
    assert (facing(plate), box(plate)[0].x) == ((1, 0, 0), pytest.approx(0.375, abs=0.13))
    yield from ui.key("ESC")
    yield from ui.release()
    assert (position("plate"), facing(plate)) == (near((6, -7, 0.05)), (0, -1, 0))

    yield from ui.click((0.4, -2.4, 3.4))  # The trigger is behind it.
    assert (selected(), bpy.context.scene.cursor.location[:]) == ([], near((0.4, -2.4, 3.4), 0.2))
    options().slide_on_surfaces = False
    yield from ui.drag((6, -7, 0.05), (7, -8, 0.05), moves=1)
    options().slide_on_surfaces = True
    assert position("plate")[2] < 0
