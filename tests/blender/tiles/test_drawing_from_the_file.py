"""A game that follows "Drawing layers in a game" of the manual has its models where Blender has them."""

import math
from pathlib import Path

import bpy
import numpy as np

from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.glb.surfaces import surfaces_of

from ..helpers import export, import_file, start_over, use_project

PROJECT = """
[tiles.lawn]
size = 4
role = "floor"
random_turns = true
model = [{ file = "0.obj", weight = 2 }, { file = "1.obj", turn = 30, offset = [1, 0.5, -0.25], scale = [1, 2, 3] }]
border = [{ file = "2.obj", offset = [0, 0, 2] }, "3.obj"]
border_corner = { file = "4.obj", turn = 90 }
border_inner = "5.obj"
side = { file = "6.obj", offset = [0, -2, 0] }
side_corner = "7.obj"
side_height = 2

[tiles.pond]
model = "8.obj"

[tiles.rail]
models = { straight = { file = "9.obj", turn = 90, offset = [0.5, 0, 0] }, t = { file = "10.obj", offset = [0, 0, 1] } }

[tiles.brick]
size = 4
role = "wall"
on = "edge"
models.straight = [{ file = "11.obj", turn = 90 }, { file = "12.obj", scale = 2 }]
post = ["13.obj", "14.obj"]

[tiles.door]
joins_as = "brick"
model = "15.obj"
"""
PIECES = ("single", "end", "straight", "corner", "t", "crossing")
SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))


def triangle(file):
    """Each model is a triangle of its own, which no turn or mirror maps onto itself."""
    return np.array(((0.1, 0, 0.2), (0.9, 0.1, 0.3), (0.2, 1 + int(file.removesuffix(".obj")) / 8, 0.7)))


def turned(points, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return points @ np.array(((cos, 0, -sin), (0, 1, 0), (sin, 0, cos)))


def parts_of(entry):
    paths = dict(zip(PIECES, entry.get("models", ()), strict=False)) | {"model": entry.get("model")}
    return {name: [{"file": path}] for name, path in paths.items() if path} | entry.get("parts", {})


def family(entry):
    return entry.get("joins_as", entry["name"])


def read_layer(layer):
    """Yield the points of every model. This knows only the manual."""
    palette, height = layer["palette"], layer["height"]

    def put(entry, part, turns, variant, u, v, drop=0):
        variants = parts_of(entry).get(part) or parts_of(entry)["model"]
        piece = variants[variant % len(variants)]
        fitted = turned(triangle(piece["file"]) * piece.get("scale", 1), piece.get("turn", 0)) + piece.get("offset", 0)
        return turned(fitted, turns * 90) + np.array((u * layer["tile"], height - drop, v * layer["tile"]))

    cells = {
        (layer["origin"][0] + c, layer["origin"][1] + r): (
            palette[number - 1],
            *(layer[key][r][c] if key in layer else 0 for key in ("turns", "pieces", "variants")),
        )
        for r, row in enumerate(layer["rows"])
        for c, number in enumerate(row)
        if number
    }
    for (i, j), (entry, turns, piece, variant) in cells.items():
        yield put(entry, PIECES[piece], turns, variant, i + 0.5, j + 0.5)
        for part, side, drop in rims(entry, lambda x, y, i=i, j=j: cells.get((i + x, j + y), [None])[0], height):
            yield put(entry, part, side, variant, i + 0.5, j + 0.5, drop)

    corners = {}
    for i, j, axis, number, turns, variant in layer.get("edges", ()):
        yield put(palette[number - 1], "straight", turns, variant, i + (1 - axis) / 2, j + axis / 2)
        for corner in ((i, j), (i + 1 - axis, j + axis)):
            corners.setdefault(corner, []).append((axis, palette[number - 1], variant))
    for corner, walls in corners.items():
        if len(walls) != 2 or walls[0][0] != walls[1][0] or family(walls[0][1]) != family(walls[1][1]):
            _, entry, variant = next(wall for wall in walls if "post" in parts_of(wall[1]))
            yield put(entry, "post", 0, variant, *corner)


def rims(entry, entry_at, height):
    parts = parts_of(entry)
    calls = {"border": lambda other: other and family(other) != family(entry), "side": lambda other: not other}
    for rim in calls.keys() & parts:
        facing = [calls[rim](entry_at(*side)) for side in SIDES]
        left, found = {side for side in range(4) if facing[side]}, []
        for side, after in ((0, 1), (1, 2), (2, 3), (3, 0)):
            if f"{rim}_corner" in parts and {side, after} <= left:
                left -= {side, after}
                found.append((f"{rim}_corner", side))
            between = entry_at(*np.add(SIDES[side], SIDES[after]))
            if f"{rim}_inner" in parts and calls[rim](between) and not (facing[side] or facing[after]):
                found.append((f"{rim}_inner", side))
        drops = range(0, height, entry["side_height"]) if rim == "side" else [0]
        yield from ((part, side, drop) for part, side in found + [(rim, side) for side in left] for drop in drops)


def in_viewport():
    points = [
        instance.matrix_world @ vertex.co
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type == "MESH"
        for vertex in instance.object.data.vertices
    ]
    return [(x, z, -y) for x, y, z in points]


def assert_same_points(found, expected):
    found, expected = (np.reshape(points, (-1, 3)) for points in (found, expected))
    assert len(found) == len(expected)
    gaps = np.abs(found[:, None] - expected).max(axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-3


def test_a_reader_of_the_manual_puts_models_where_the_viewport_and_the_glb_have_them():
    for number in range(16):
        corners = "".join("v {} {} {}\n".format(*point) for point in triangle(f"{number}.obj"))
        Path(f"{number}.obj").write_text(corners + "f 1 2 3\n", encoding="utf-8")
    use_project(PROJECT)
    bpy.ops.levelsmith.add_tile_layer(height=5, tile=4)
    # Cells -1 and 0 are in different chunks, and so are 31 and 32.
    for tile, mode, start, end in (
        ("lawn", "RECTANGLE", (-3, 29), (3, 34)),
        ("pond", "RECTANGLE", (0, 32), (1, 33)),
        ("rail", "RECTANGLE", (5, 30), (7, 32)),
        ("rail", "LINE", (7, 31), (9, 31)),
        ("brick", "RECTANGLE", (-3, 30), (-1, 31)),
        ("brick", "LINE", (0, 32), (2, 32)),
        ("door", "BRUSH", (-2, 30), (-2, 30)),
        ("lawn", "ERASE", (-1, 29), (-1, 29)),
    ):
        bpy.ops.levelsmith.paint_tiles(tile=tile, mode=mode, start=start, end=end)
    level = export("town.json")
    [layer] = level["layers"]
    assert {row[5] for row in layer["edges"]} == {number for row in layer["variants"] for number in row} == {0, 1}
    expected = list(read_layer(layer))
    assert_same_points(in_viewport(), expected)
    surfaces = surfaces_of(Glb.parse(Path(level["settings"]["tile_geometry"]).read_bytes()))
    assert_same_points([it.attributes["POSITION"][index] for it in surfaces for index in it.indices], expected)

    written = Path("town.json").read_bytes()
    start_over()
    use_project(PROJECT)
    import_file("town.json")
    assert_same_points(in_viewport(), expected)
    export("town.json")
    assert Path("town.json").read_bytes() == written
