"""The tiles of a kit come from its models' shapes. The expected values are those that examples/build_kit.py builds."""

import math
import random
from functools import cache

import pytest

from levelsmith.core.colors import from_hex
from levelsmith.core.geometry.space import DEFAULT_SPACE, Space
from levelsmith.core.kits.fitting import cell_size
from levelsmith.core.kits.grouping import find_tiles
from levelsmith.core.kits.models import Model, words_of

from ....example_kit import example

KIT, LOW_POLY = example("build_kit"), example("low_poly")
FRONT, RIGHT, BACK, LEFT = range(4)
WANTED_SIDES = {"end": {FRONT}, "straight": {FRONT, BACK}, "corner": {FRONT, RIGHT}, "t": {FRONT, RIGHT, LEFT}}
BUILT_SIDES = {
    "wall": {LEFT, RIGHT},
    "wall_corner": {LEFT, FRONT},
    "wall_Tsplit": {LEFT, RIGHT, BACK},
    "road_straight": {LEFT, RIGHT},
    "road_bend": {BACK, LEFT},
    "road_split": {FRONT, BACK, RIGHT},
    "fence": {FRONT, BACK},
    "fence_corner": {RIGHT, BACK},
}
PROPS = {"banner", "barrel", "chest", "crate", "plate", "stool", "table", "torch_mounted", "tree"}
built = cache(KIT.models)


def model(name, source, scale=1):
    fans = [(paint, face, at) for paint, face in source.faces for at in range(1, len(face) - 1)]
    triangles = [
        [(x * scale, -z * scale, y * scale) for (x, y, z), _ in (it[0], *it[at : at + 2])] for _, it, at in fans
    ]
    return Model(name, triangles, lambda hits: [from_hex(LOW_POLY.PAINTS[fans[it.triangle][0]][1]) for it in hits])


def tiles_of(sources, space=DEFAULT_SPACE, scale=1):
    models = [model(name, source, scale) for name, source in sources.items()]
    return find_tiles(models, cell_size(models), space)


def files(tile, part):
    return [piece.file for piece in tile.parts[part]]


@cache
def as_shipped():
    return {tile.name: tile for tile in tiles_of(built())}


def test_the_models_are_sorted_by_role():
    roles = {name: tile.role for name, tile in as_shipped().items()}
    assert roles == {
        **dict.fromkeys(["floor_stone", "floor_wood", "floor_dirt", "grass", "water", "floor_stone_small"], "floor"),
        **dict.fromkeys(["wall", "wall_doorway", "wall_window", "fence"], "wall"),
        **dict.fromkeys(["road", "road_straight_lamp"], "road"),
        "stairs": "stairs",
    }
    assert built().keys() - {file for tile in as_shipped().values() for file in tile.files} == PROPS | {"wall_half"}


def test_what_each_type_is_told():
    tiles = as_shipped()
    assert [tiles[name].keys["size"] for name in ("floor_stone", "floor_stone_small", "wall")] == [4, 2, 4]
    assert (tiles["stairs"].keys["rise"], tiles["wall"].keys["on"]) == (4, "edge")
    assert [name for name, tile in tiles.items() if tile.keys.get("walkable") is False] == ["water", "wall_window"]
    assert tiles["wall_doorway"].host is tiles["wall_window"].host is tiles["wall"]
    assert (files(tiles["wall"], "end"), files(tiles["wall"], "post")) == (["wall_end"], ["pillar"])
    assert list(tiles["road"].parts) == ["straight", "corner", "t", "crossing"]


def test_worn_models_are_rare_variants():
    for name, part, worn in (("floor_stone", "model", "floor_stone_rubble"), ("wall", "straight", "wall_mossy")):
        first, second = as_shipped()[name].parts[part]
        assert (first.file, second.file, first.weight > second.weight) == (name, worn, True)


@pytest.mark.parametrize("seed", [1, 2])
def test_models_that_are_renamed_turned_and_moved_fit_all_the_same(seed):
    chance = random.Random(seed)
    kept = [
        *BUILT_SIDES,
        "wall_crossing",
        "wall_doorway",
        "road_intersection",
        "floor_stone",
        "stairs",
        "table",
        "tree",
    ]
    names = {name: "".join(chance.choices("bcdfghjk", k=8)) for name in kept}
    turns = {name: chance.randrange(4) for name in kept}
    moves = {name: (chance.randint(-6, 6), 0, chance.randint(-6, 6)) for name in kept}
    tiles = tiles_of({names[it]: LOW_POLY.Model().add(built()[it], turns[it], moves[it]) for it in kept})
    found = {
        it.file: (tile, part, it) for tile in tiles for part in tile.parts if part != "post" for it in tile.parts[part]
    }
    assert found.keys() == {names[it] for it in kept[:-2]}
    for name in kept[:-2]:
        tile, part, piece = found[names[name]]
        if name in BUILT_SIDES:
            assert {(side + turns[name] + piece.turn // 90) % 4 for side in BUILT_SIDES[name]} == WANTED_SIDES[part]
            assert tile is found[names[{"road": "road_straight"}.get(name[:4], name.partition("_")[0])]][0]
        # The middle of the cell that it was built on comes to lie on the origin.
        (x, _, z), sin, cos = moves[name], math.sin(math.radians(piece.turn)), math.cos(math.radians(piece.turn))
        if name == "stairs":
            assert (turns[name] + piece.turn // 90) % 4 == 0
        middle = (x * cos + z * sin + piece.offset[0], z * cos - x * sin + piece.offset[2] + 2 * (name == "stairs"))
        assert middle == pytest.approx((0, 0), abs=0.01), name
    assert found[names["wall_doorway"]][0].host is found[names["wall"]][0]


def test_lengths_are_the_games():
    space = Space(up="z", handedness="right", units_per_meter=100)
    floor, stairs = tiles_of({name: built()[name] for name in ("floor_wood", "stairs")}, space, scale=0.5)
    assert (floor.keys["size"], stairs.keys["rise"]) == (200, 200)
    assert (floor.parts["model"][0].offset, stairs.parts["model"][0].offset) == ((-100, -100, 0), (0, 100, 0))


def test_props_alone_have_no_cell():
    assert cell_size([model(name, built()[name]) for name in ("barrel", "crate", "plate", "table", "tree")]) is None


def test_furniture_does_not_outvote_the_walls():
    counter = LOW_POLY.Model().block((-1, 0, -1), (1, 1, 1), "wood")
    wall = LOW_POLY.Model().block((-2, 0, -0.2), (2, 4, 0.2), "stone")
    assert cell_size([*(model("a", counter) for _ in range(12)), model("b", wall), model("c", wall)]) == 4


def square_road(paint, height, width, *sides):
    road = LOW_POLY.Model().block((-1, -0.1, -1), (1, 0, 1), "sand")
    for side in range(4):
        reach = (width, 1) if side in sides else (-1, 1)
        for sign in (-1, 1):
            left, right = sorted(sign * it for it in reach)
            road.add(LOW_POLY.Model().block((left, -0.05, width), (right, height, 1), paint), side)
    return road


@pytest.mark.parametrize(("paint", "height", "width"), [("sand", 0.03, 0.93), ("leaves", 0.001, 0.5)])
def test_an_opening_shows_as_a_thin_kerb_or_as_paint_alone(paint, height, width):
    (road,) = tiles_of(
        {"a": square_road(paint, height, width, LEFT, RIGHT), "b": square_road(paint, height, width, 2, 3)}
    )
    assert {part: (it.file, it.turn) for part, (it,) in road.parts.items()} == {
        "straight": ("a", 90),
        "corner": ("b", 180),
    }


def test_a_block_is_a_wall_unless_it_is_named_as_ground():
    block = LOW_POLY.Model().block((-1, 0, -1), (1, 2, 1), "stone")
    ground, wall = tiles_of({"wall": block, "block_grass": block, "rock": block, "ore": block})[:2]
    assert (ground.role, ground.parts["model"][0].offset, wall.role) == ("floor", (0, -2, 0), "wall")


@pytest.mark.parametrize(
    ("file", "words"),
    [("a/wall.gltf.glb", ("wall",)), ("roadBend-2.OBJ", ("road", "bend", "2")), ("Tür groß.fbx", ("tür", "groß"))],
)
def test_a_name_is_its_words(file, words):
    assert words_of(file) == words


def test_a_junction_with_zebra_crossings_belongs_to_its_road():
    split = LOW_POLY.Model().add(built()["road_split"])
    for side in (FRONT, BACK, RIGHT):
        split.add(LOW_POLY.Model().block((-1.1, 0, 1.6), (1.1, 0.001, 2), "china"), side)
    (road,) = tiles_of({"a": built()["road_straight"], "b": split})
    assert list(road.parts) == ["straight", "t"]


def test_a_gate_of_another_colour_joins_its_wall():
    gate = KIT.masonry(-2, 2, (1.5, 0, 3.5)).block((-1.5, 0, -0.1), (1.5, 3.55, 0.1), "cloth")
    wall, other = tiles_of({"a": built()["wall"], "b": gate})
    assert other.host is wall


def test_a_side_that_is_high_at_one_end_only_is_closed():
    bend = LOW_POLY.Model().block((-1, -0.1, -1), (1, 0, 1), "sand")
    for x, z in ((-1, -1), (-1, 0.8), (0.8, -1)):  # The barrier curves away from the fourth corner.
        bend.block((x, 0, z), (x + 0.2, 0.1, z + 0.2), "sand")
    (road,) = tiles_of({"a": square_road("sand", 0.1, 0.8, LEFT, RIGHT), "b": bend})
    assert [(it.file, it.turn) for it in road.parts["corner"]] == [("b", 180)]


def box(length, height, depth, paint="stone", foot=0):
    return LOW_POLY.Model().block((-length / 2, foot, -depth / 2), (length / 2, foot + height, depth / 2), paint)


def arch(length, height):
    whole = box(length, height / 4, 0.4, foot=height * 0.75)
    for sign in (-1, 1):
        whole.add(box(length / 4, height, 0.4), 0, (sign * length * 3 / 8, 0, 0))
    return whole


WALL, FLOOR = box(4, 4, 0.4), box(4, 0.1, 4)
ROOM = {"floor": FLOOR, "wall": WALL}


def test_floors_are_scaled_if_none_is_as_long_as_the_walls():
    floor, wall = tiles_of({"floor": LOW_POLY.Model().add(box(2, 0.1, 2), 0, (1, 0, 1)), "wall": WALL, "wall_b": WALL})
    (piece,) = floor.parts["model"]
    assert (floor.keys["size"], wall.keys["size"], piece.scale, piece.offset) == (4, 4, (2, 1, 2), (-2, 0, -2))


def test_stones_that_stick_out_of_walls_leave_the_cell_as_it_is():
    assert cell_size([model("floor", FLOOR), *(model("wall", box(4.1, 4, 0.4)) for _ in range(3))]) == 4


@pytest.mark.parametrize(("length", "height", "scale"), [(8, 8, 0.5), (4, 5.5, 1)])
def test_an_arch_is_the_doorway_of_a_wall_that_has_none(length, height, scale):
    _, wall, doorway = tiles_of(ROOM | {"floor_b": FLOOR, "arch": arch(length, height)})
    assert (doorway.host, doorway.keys.get("walkable"), doorway.parts["model"][0].scale) == (wall, None, (scale,) * 3)


def test_a_gantry_a_beam_and_an_armchair_are_props():
    armchair = LOW_POLY.Model()
    for step in range(5):
        armchair.add(box(2, 0.5 + step / 2, 0.5), 0, (0, 0, -step / 2))
    assert [it.name for it in tiles_of(ROOM | {"beam": box(4, 1, 0.9), "seat": armchair})] == ["floor", "wall"]
    assert [it.name for it in tiles_of({"floor": FLOOR, "sign": arch(4, 3), "steps": armchair})] == ["floor", "steps"]


def test_half_a_road_is_no_road_of_its_own():
    roads = {name: built()[name] for name in ("road_straight", "road_bend")}
    assert [it.name for it in tiles_of(roads | {"road_half": box(4, 0.1, 2)})] == ["road"]


def test_a_bend_may_leave_its_outer_corner_empty():
    bend = LOW_POLY.Model().block((-1, -0.1, -1), (1, 0, 0.1), "sand").block((-1, -0.1, 0.1), (0.1, 0, 1), "sand")
    for x, z in ((-1, -1), (-1, 0.8), (0.8, -1)):
        bend.block((x, 0, z), (x + 0.2, 0.1, z + 0.2), "sand")
    (road,) = tiles_of({"a": square_road("sand", 0.1, 0.8, LEFT, RIGHT), "b": bend})
    assert [(it.file, it.turn) for it in road.parts["corner"]] == [("b", 180)]


def test_a_fence_whose_rails_leave_one_post_runs_through_cells():
    def fence(*sides):
        whole = box(1, 2.6, 1, foot=-2)  # Its origin is in the middle of a cube.
        for side in sides:
            whole.add(LOW_POLY.Model().block((-0.1, 0, 0), (0.1, 0.3, 2), "stone"), side)
        return whole

    _, tile = tiles_of({"floor": FLOOR, "fence": fence(LEFT, RIGHT), "fence_90": fence(FRONT, RIGHT)})
    assert ("on" in tile.keys, files(tile, "corner"), tile.parts["corner"][0].offset) == (
        False,
        ["fence_90"],
        (0, 2, 0),
    )


def test_a_thick_wall_without_a_corner_stands_on_edges():
    _, wall = tiles_of({"floor": FLOOR, "wall": box(4, 4, 1.6)})
    assert (wall.keys["on"], files(wall, "post")) == ("edge", ["wall"])


@pytest.mark.parametrize("turns", range(4))
def test_a_walls_decorated_side_is_turned_towards_x(turns):
    panelled, panel = box(4, 4, 0.4), box(0.5, 1, 0.04, foot=1)
    panel.faces = [it for it in panel.faces if any(z > 0 for (_, _, z), _ in it[1])]  # It has no back.
    for x in (-1, 0, 1):
        panelled.add(panel, 0, (x, 0, 0.22))
    _, wall = tiles_of({"floor": FLOOR, "wall": LOW_POLY.Model().add(panelled, turns)})
    assert (FRONT + turns + wall.parts["straight"][0].turn // 90) % 4 == RIGHT


def test_blocks_that_differ_only_at_their_sides_are_no_variants():
    blocks = {f"wall_{paint[0]}": box(4, 4, 4, paint).add(box(4, 0.1, 4, foot=4)) for paint in ("cloth", "leaves")}
    assert [it.name for it in tiles_of(blocks)] == ["wall_c", "wall_l"]


def test_the_rim_of_a_lawn_is_not_turned_at_random():
    tiles = tiles_of({"grass": FLOOR, "grass_side": FLOOR})
    assert [it.keys.get("random_turns") for it in tiles] == [True, None]


def test_the_likeliest_floor_of_a_room_comes_first():
    tiles = tiles_of(dict.fromkeys(["water", "trap", "grass", "old_stone_floor"], FLOOR))
    assert [it.name for it in tiles] == ["old_stone_floor", "grass", "trap", "water"]


def test_stairs_may_be_far_lower_than_their_banisters():
    stairs = LOW_POLY.Model().add(box(0.2, 5, 4), 0, (1.9, 0, 0))
    for step in range(4):
        stairs.add(box(4, 0.5 + step / 2, 1), 0, (0, 0, 1.5 - step))
    assert tiles_of({"floor": FLOOR, "stairs": stairs})[1].keys["rise"] == 2
