"""Walls on edges, doorways, the Room mode, and the layer that a stroke goes to."""

from pathlib import Path

import bpy
import pytest

from levelsmith.core.geometry.rays import Ray
from levelsmith.core.tiles.edges import Edge
from levelsmith.core.tiles.layer import Layer
from levelsmith.core.vectors import normalized
from levelsmith.scene.tiles.file_form import read_layers
from levelsmith.scene.tiles.targets import target_along

from ...example_kit import write_kit
from ..helpers import use_project

KIT = """
tiles.stone = { size = 4, role = "floor" }
tiles.planks = { size = 4, role = "floor" }
tiles.mosaic = { size = 2, role = "floor" }
tiles.steps = { size = 4, role = "stairs", rise = 4 }
tiles.brick = { size = 4, role = "wall", shape = "wall", on = "edge" }
tiles.rock = { size = 4, role = "wall", shape = "wall" }
tiles.arch = { joins_as = "rock", shape = "doorway" }
"""


def paint(tile, start, end=None, mode="BRUSH", **options):
    bpy.ops.levelsmith.paint_tiles(tile=tile, mode=mode, start=start, end=end or start, **options)


def layers():
    return {values["name"]: Layer.read(values) for values in read_layers(bpy.context.scene)}


def plan(width, depth):
    """Draw the ground layer from cell 0, 0 on: a tile's initial on its cell, and a line or "d" for each wall."""
    layer = layers()["ground"]

    def mark(x, y):
        if x % 2 == y % 2:
            tile = layer.cells.get((x // 2, y // 2)) if x % 2 else None
            return layer.palette[tile.number - 1]["name"][0] if tile else " "
        tile = layer.edges.get((x // 2, y // 2, y % 2))
        return " " if not tile else "d" if "joins_as" in layer.palette[tile.number - 1] else "-|"[y % 2]

    return ["".join(mark(x, y) for x in range(width * 2 + 1)).rstrip() for y in range(depth * 2 + 1)]


def test_two_walls_one_cell_apart_stay_apart_and_one_is_erased_alone():
    paint("floor", (0, 0), (2, 0), "LINE")
    paint("edge_wall", (0, 0), (2, 0), "LINE")
    paint("edge_wall", (0, 0), (2, 0), "LINE", edge="HIGH_J")
    assert plan(3, 1) == [" - - -", " f f f", " - - -"]
    paint("edge_doorway", (1, 0))
    paint("floor", (2, 0), mode="ERASE", edge="HIGH_J")
    assert plan(3, 1) == [" - d -", " f f f", " - -"]
    paint("floor", (1, 0), mode="TURN", edge="LOW_J")
    assert [layers()["ground"].edges[Edge(i, 0, 0)].turns for i in range(3)] == [1, 3, 1]


@pytest.mark.parametrize("second", [(2, 0), (1, 0)], ids=["touching", "overlapping"])
def test_rooms_of_one_floor_become_one_and_keep_their_doorways(second):
    paint("floor", (0, 0), (1, 1), "ROOM")
    paint("edge_doorway", (1, 0))
    paint("floor", second, (3, 0), "ROOM")
    assert plan(4, 2) == [" - d - -", "|f f f f|", "     - -", "|f f|", " - -"]


def test_rooms_of_two_floors_share_a_wall_and_open_floor_is_no_room():
    paint("floor", (0, 0), (3, 0), "LINE")
    paint("floor", (1, 0), mode="ROOM")
    paint("sand", (2, 0), mode="ROOM")
    assert plan(4, 1) == ["   - -", " f|f|s|f", "   - -"]


def test_erasing_part_of_a_room_closes_what_is_left():
    paint("floor", (0, 0), (2, 0), "ROOM")
    paint("floor", (1, 0), mode="ROOM", erase=True)
    assert plan(3, 1) == [" -   -", "|f| |f|", " -   -"]


@pytest.mark.parametrize("start", [1, 2, 3], ids=["overlapping", "sharing a wall", "touching"])
def test_rooms_with_walls_on_cells_become_one(start):
    paint("floor", (0, 0), (2, 2), "ROOM", wall="wall")
    paint("floor", (start, 0), (5, 2), "ROOM", wall="wall")
    assert plan(6, 3)[1::2] == [" w w w w w w", " w f f f f w", " w w w w w w"]


def test_a_floor_a_wall_and_stairs_on_one_cell_all_stay_in_layers_of_their_size():
    use_project(KIT)
    for tile in ("stone", "rock", "steps", "brick", "mosaic", "planks"):
        paint(tile, (0, 0))
    found = {name: (it.tile, it.palette[it.cells[0, 0].number - 1]["name"]) for name, it in layers().items()}
    assert found == {"ground": (4, "planks"), "walls": (4, "rock"), "stairs": (4, "steps"), "ground 2": (2, "mosaic")}
    assert list(layers()["ground"].edges) == [(0, 0, 0)]
    heights = {obj.name.split()[0]: obj.location.z for obj in bpy.data.objects if "ground 2" not in obj.name}
    assert (heights["walls"], heights["stairs"]) == (0, 0)
    paint("steps", (1, 0), layer="walls")
    assert len(layers()["walls"].cells) == 2


def test_a_doorway_takes_its_walls_direction_and_leaves_its_neighbours_whole():
    use_project(KIT)
    paint("stone", (0, 0), (4, 2), "ROOM", wall="rock")
    before = layers()["walls"].cells
    paint("arch", (2, 0))
    after = layers()["walls"].cells
    assert after == before | {(2, 0): (2, 1, 2, 0)}
    assert len(layers()["ground"].cells) == 15


def test_a_room_is_refused_whole():
    use_project(KIT)
    with pytest.raises(RuntimeError, match='"brick" is made for cells of 4, but "mosaic" has 2'):
        paint("mosaic", (0, 0), (2, 2), "ROOM", wall="brick")
    paint("rock", (9, 9))
    bpy.data.collections["Tiles: walls"].hide_select = True
    with pytest.raises(RuntimeError, match='"walls" is locked'):
        paint("stone", (0, 0), (2, 2), "ROOM", wall="rock")
    assert list(layers()) == ["walls"]


def test_a_path_ends_beside_a_wall_and_goes_through_a_doorway():
    paint("grass", (0, 0), (4, 1), "RECTANGLE")
    paint("wall", (4, 0))
    paint("edge_wall", (2, 0), edge="LOW_I")
    paint("edge_doorway", (2, 1), edge="LOW_I")
    paint("path", (1, 0), (4, 0), "PATH")
    assert plan(5, 2)[1::2] == [" g p|g p w", " g pdp p g"]


@pytest.mark.parametrize(
    ("scale", "height", "is_hit"), [(0.25, 0.9, True), (0.25, 2, False), (1, 2, True), (1, 6, False), (2, 6, True)]
)
def test_a_wall_catches_the_mouse_up_to_its_own_height(scale, height, is_hit):
    write_kit(Path("art"), "wall")  # It is 4 high.
    model = f'{{ file = "art/wall.gltf.glb", turn = 90, scale = [1, {scale}, 1] }}'
    use_project(f'{KIT}tiles.fence = {{ size = 4, role = "wall", on = "edge", models.straight = {model} }}')
    paint("stone", (0, -3), (0, 0), "LINE")
    paint("fence", (0, 0), edge="LOW_J")
    target = target_along(bpy.context, Ray((2, -10, height + 10), normalized((0, 1, -1))))
    assert target.spot == ((0, 0, 0) if is_hit else (0, -1 - height // 4))


def test_a_floor_on_another_gets_a_clip_start_that_parts_them_unless_the_user_has_set_one():
    use_project(KIT)
    own, plain, *_ = (area.spaces[0] for it in bpy.data.screens for area in it.areas if area.type == "VIEW_3D")
    own.clip_start, plain.clip_start = 0.05, 0.01
    paint("stone", (0, 0))
    assert plain.clip_start == pytest.approx(0.01)
    paint("mosaic", (0, 0))
    assert (own.clip_start, plain.clip_start) == pytest.approx((0.05, 0.2))


def test_a_rooms_walls_face_into_it_and_a_doorway_as_its_wall_did():
    paint("floor", (0, 0), (1, 1), "ROOM", wall="edge_wall")
    paint("edge_doorway", (1, 0))
    # Unturned, a wall faces Blender's +X. Rows count towards -Y.
    left, right, near, far, doorway = Edge(0, 0, 1), Edge(2, 0, 1), Edge(0, 2, 0), Edge(0, 0, 0), Edge(1, 0, 0)
    assert [layers()["ground"].edges[it].turns for it in (left, near, right, far, doorway)] == [0, 1, 2, 3, 3]
