"""Tile layers in a .blend: painting, storing, importing and exporting them."""

import json
import struct
from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith.scene.sync import outside_changes

from ..helpers import (
    add_cube,
    export,
    import_file,
    import_level,
    new_collection,
    open_blend,
    place,
    reopen,
    save,
    start_over,
    use_project,
)

ODD_FILE = """\
{
  "levelsmith": 1,
  "id": "level001",
  "name": "town",
  "entities": [],
  "layers": [
    {
      "opacity": 0.5,
      "name": "ground",
      "origin": [-33, 31],
      "height": 0.123456789,
      "palette": [
        {"name": "grass", "walkable": true, "sound": "soft"},
        {"name": "water", "walkable": true},
        {"name": "path"},
        {"name": "unused", "model": "missing.glb"}
      ],
      "rows": [
        [1, 1, 0],
        [1, 1, 0],
        [1, 1, 0],
        [3, 3, 2.0],
        [1]
      ]
    },
    {"name": "ground", "tile": 2, "palette": [{"name": "lava"}], "rows": [[0, 1]], "turns": [[2, 1]]},
    {}
  ]
}
"""


def paint(tile, start, end=None, mode="BRUSH", **options):
    bpy.ops.levelsmith.paint_tiles(tile=tile, mode=mode, start=start, end=end or start, **options)


def cells(layer, key="rows"):
    i, j = layer["origin"]
    return {(i + c, j + r): it for r, row in enumerate(layer[key]) for c, it in enumerate(row) if layer["rows"][r][c]}


def names(layer):
    return {cell: layer["palette"][number - 1]["name"] for cell, number in cells(layer).items()}


def drawn_points():
    """Return every vertex that the viewport shows, in the world."""
    found = bpy.context.evaluated_depsgraph_get().object_instances
    meshes = ((it.object.data, it.matrix_world) for it in found if it.object.type == "MESH")
    return {tuple(round(part, 3) for part in matrix @ v.co) for mesh, matrix in meshes for v in mesh.vertices}


def bounds(points):
    return [(min(parts), max(parts)) for parts in zip(*points, strict=True)]


def gltf(path):
    content = Path(path).read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


def import_odd_file():
    Path("level.json").write_text(ODD_FILE, encoding="utf-8", newline="\n")
    import_file("level.json")


def changed_lines():
    export()
    now = Path("level.json").read_text(encoding="utf-8").splitlines()
    return [new.strip() for old, new in zip(ODD_FILE.splitlines(), now, strict=True) if old != new]


def test_the_first_stroke_makes_a_layer_that_is_exported_as_rows():
    paint("grass", (-1, -1), (0, -1))
    paint("water", (0, 0), turns=3)
    [layer] = export()["layers"]
    assert (layer["name"], layer["height"], layer["tile"], layer["origin"]) == ("ground", 0, 1, [-16, -16])
    assert layer["palette"] == [{"name": "grass", "walkable": True}, {"name": "water", "walkable": False}]
    assert cells(layer) == {(-1, -1): 1, (0, -1): 1, (0, 0): 2}
    assert cells(layer, "turns")[0, 0] == 3
    assert "pieces" not in layer
    assert {len(layer["rows"]), *map(len, layer["rows"])} == {32}


@pytest.mark.parametrize("in_project", [False, True])
def test_an_imported_file_comes_back_byte_for_byte_through_a_reopened_blend(in_project):
    if in_project:
        use_project()
    import_odd_file()
    reopen()
    export()
    export("elsewhere.json")
    assert Path("level.json").read_bytes() == Path("elsewhere.json").read_bytes() == ODD_FILE.encode()
    assert not list(Path().glob("*.glb"))


@pytest.mark.parametrize(
    ("cell", "row"), [((-33, 32), "[2, 1, 0],"), ((-33, 33), "[2, 1, 0],"), ((-31, 35), "[1, 0, 2]")]
)
def test_painting_one_cell_changes_one_row(cell, row):
    import_odd_file()
    paint("water", cell)
    assert changed_lines() == [row]


def test_rows_do_not_shrink_after_they_have_been_exported():
    paint("grass", (0, 0))
    paint("grass", (40, 0))
    export()
    paint("grass", (40, 0), mode="ERASE")
    assert len(export()["layers"][0]["rows"][0]) == 48


@pytest.mark.parametrize(
    ("space", "y"), [("", (-8, -6)), ('space.handedness = "left"', (6, 8)), ('space = {up = "z"}', (6, 8))]
)
def test_a_tile_is_drawn_on_its_cell_at_its_layers_height(space, y):
    use_project(space)
    bpy.ops.levelsmith.add_tile_layer(height=5, tile=2)
    paint("sand", (-40, 3))
    assert bounds(drawn_points()) == [(-80, -78), y, (4.4, 5)]


def test_a_corner_is_drawn_open_towards_its_neighbours():
    paint("wall", (0, 0), (1, 0))
    paint("wall", (0, 1))
    rampart = {(x, y) for x, y, z in drawn_points() if z == 0.8 and 0 <= x <= 1 and -1 <= y <= 0}
    assert {(1, -0.25), (1, -0.75), (0.25, -1), (0.75, -1)} <= rampart
    assert not [point for point in rampart if 0 in point]


def test_a_path_goes_round_water_on_another_layer_and_joins_up():
    paint("grass", (0, 0), (4, 1), "RECTANGLE")
    paint("water", (2, 0))
    bpy.ops.levelsmith.add_tile_layer(name="roads")
    paint("path", (0, 0), (4, 0), "PATH")
    pieces = cells(export()["layers"][1], "pieces")
    assert len(pieces) == 7
    assert (pieces[0, 0], pieces[2, 1], pieces[4, 0]) == (1, 2, 1)
    paint("water", (2, 1), layer="ground")
    paint("path", (0, 0), (4, 1), "RECTANGLE", erase=True)
    with pytest.raises(RuntimeError, match="no way on foot from 0, 0 to 4, 0"):
        paint("path", (0, 0), (4, 0), "PATH")


def test_nothing_is_painted_outside_a_bounded_grid():
    use_project("grid.size = [4, 2]")
    paint("grass", (-1000, -1000), (1000, 1000), "RECTANGLE")
    paint("water", (-9, 0), (9, 0), "LINE")
    paint("sand", (0, -1), mode="FILL")
    paint("floor", (2, 0))
    assert names(export()["layers"][0]) == {(i, j): ("water", "sand")[j] for i in range(-2, 2) for j in (-1, 0)}


def test_a_fill_of_an_unbounded_grid_stops_32_cells_from_the_click():
    paint("sand", (100, 0), mode="FILL")
    bpy.context.scene.levelsmith_tile_geometry = False
    assert set(cells(export()["layers"][0])) == {(i, j) for i in range(68, 133) for j in range(-32, 33)}


@pytest.mark.parametrize(("mark", "cause"), [("hide_select", "is locked"), ("hide_viewport", "is hidden")])
def test_a_locked_or_hidden_layer_is_exported_but_not_painted_on(mark, cause):
    paint("grass", (0, 0))
    setattr(bpy.data.collections["Tiles: ground"], mark, True)
    with pytest.raises(RuntimeError, match=f'Layer "ground" {cause}'):
        paint("water", (0, 0))
    reopen()
    level = export()
    assert names(level["layers"][0]) == {(0, 0): "grass"}
    assert len(gltf(level["settings"]["tile_geometry"])["meshes"]) == 1


def test_bad_strokes_say_why_and_change_nothing():
    paint("grass", (0, 0))
    before = export()
    for stroke, cause in (
        ({"tile": "gras", "start": (1, 1)}, 'Did you mean "grass"'),
        ({"tile": "water", "start": (5000, 5000)}, "4,194,304"),
        ({"tile": "water", "start": (0, 0), "end": (600, 600), "mode": "RECTANGLE"}, "262,144"),
        ({"tile": "water", "start": (0, 0), "layer": "roof"}, 'no tile layer "roof"'),
    ):
        with pytest.raises(RuntimeError, match=cause):
            paint(**stroke)
    assert export() == before


def test_tiles_get_a_glb_of_their_own_and_stay_out_of_the_art():
    add_cube()
    paint("grass", (0, 0), (1, 0))
    settings = export()["settings"]
    assert (settings["geometry"], settings["tile_geometry"]) == ("Scene.glb", "Scene.tiles.glb")
    assert [node["name"] for node in gltf("Scene.glb")["nodes"]] == ["Cube"]
    tiles = gltf("Scene.tiles.glb")
    positions = [tiles["accessors"][it["attributes"]["POSITION"]] for it in tiles["meshes"][0]["primitives"]]
    assert [max(accessor["max"][axis] for accessor in positions) for axis in (0, 2)] == [2, 1]
    greens = [material["pbrMetallicRoughness"]["baseColorFactor"][1] for material in tiles["materials"]]
    assert max(greens) == pytest.approx(0.521, abs=0.001)  # #bf, made linear
    bpy.context.scene.levelsmith_tile_geometry = False
    assert "tile_geometry" not in export()["settings"]


def test_tiles_alone_make_no_art():
    paint("grass", (0, 0))
    assert "geometry" not in export()["settings"]


def test_tiles_show_without_the_add_on_and_survive_saving_without_it():
    paint("wall", (0, 0), (3, 0))
    before, drawn = export(), drawn_points()
    save()
    levelsmith.unregister()
    open_blend()
    assert drawn_points() == drawn
    save()
    levelsmith.register()
    open_blend()
    assert export() == before


def test_importing_again_updates_layers_in_place():
    layer = {"name": "a", "palette": [{"name": "grass"}], "rows": [[1]]}
    import_level([], layers=[layer, layer | {"name": "b"}])
    bpy.data.collections["Tiles: b"].hide_select = True
    wanted = [layer | {"name": "b", "origin": [70, 0]}, layer | {"name": "c", "height": 3}]
    import_level([], layers=wanted)
    assert export()["layers"] == wanted
    assert bpy.data.collections["Tiles: b"].hide_select
    assert len(bpy.context.scene.objects) == 2


def test_layers_are_renamed_moved_resized_and_removed():
    paint("sand", (1, 0))
    bpy.ops.levelsmith.add_tile_layer(name="roof")
    bpy.ops.levelsmith.move_tile_layer(by=-1)
    ground = bpy.data.collections["Tiles: ground"].levelsmith_layer
    ground.label, ground.height, ground.tile = "beach", 0.1, 2
    found = [(layer["name"], layer["height"], layer["tile"]) for layer in export()["layers"]]
    assert found == [("roof", 0, 1), ("beach", 0.1, 2)]
    assert bounds(drawn_points()) == [(2, 4), (-2, 0), (-0.5, 0.1)]
    door = place()
    bpy.context.scene.collection.objects.unlink(door)
    bpy.data.collections["Tiles: roof"].objects.link(door)
    bpy.ops.levelsmith.remove_tile_layer()
    level = export()
    assert ([layer["name"] for layer in level["layers"]], len(level["entities"])) == (["beach"], 1)


def test_a_layer_in_an_editor_only_collection_is_left_out():
    paint("grass", (0, 0))
    sketches, layer = new_collection("Sketches"), bpy.data.collections["Tiles: ground"]
    bpy.context.scene.collection.children.unlink(layer)
    sketches.children.link(layer)
    sketches.levelsmith_editor_only = True
    assert export()["layers"] == []


def test_a_copy_of_a_scene_has_tiles_of_its_own():
    paint("grass", (0, 0))
    original = bpy.context.scene
    bpy.ops.scene.new(type="FULL_COPY")
    paint("water", (0, 0))
    assert names(export("copy.json")["layers"][0]) == {(0, 0): "water"}
    bpy.context.window.scene = original
    assert names(export()["layers"][0]) == {(0, 0): "grass"}


def test_tiles_stay_where_they_are_when_the_projects_space_changes():
    use_project()
    paint("wall", (2, 3), (2, 4))
    drawn = drawn_points()
    use_project('space = {up = "z", units_per_meter = 64}')
    [layer] = export()["layers"]
    assert (layer["tile"], set(cells(layer))) == (64, {(2, -4), (2, -5)})
    assert drawn_points() == drawn


def test_a_changed_type_reaches_the_palette_and_the_viewport():
    use_project("tiles.sand.fields = {speed = 1.0, noise = 2}")
    paint("sand", (0, 0))
    use_project('tiles.sand = {shape = "block", fields = {speed = 0.5}}')
    assert export()["layers"][0]["palette"] == [{"name": "sand", "walkable": False, "fields": {"speed": 0.5}}]
    assert bounds(drawn_points())[2] == (-0.3, 1)


def test_a_project_supplies_its_own_six_models():
    pieces = ("single", "end", "straight", "corner", "t", "crossing")
    for number, piece in enumerate(pieces, 1):  # A triangle that points forwards, at a height that tells the piece.
        Path(f"{piece}.obj").write_text(f"v -0.1 {number} 0\nv 0 {number} 0.4\nv 0.1 {number} 0\nf 1 2 3\n")
    use_project("\n".join(f'tiles.rail.models.{piece} = "{piece}.obj"' for piece in pieces))
    paint("rail", (0, 0), (2, 0))
    reopen()
    assert {(0.9, -0.5, 2), (1.9, -0.5, 3), (2.1, -0.5, 2)} <= drawn_points()
    level = export()
    assert level["layers"][0]["palette"][0]["models"] == [f"{piece}.obj" for piece in pieces]
    assert "geometry" not in level["settings"]


def test_a_heavy_model_is_instanced_not_copied():
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5)
    bpy.ops.wm.obj_export(filepath=str(Path("ball.obj").absolute()))
    bpy.ops.object.delete()
    use_project('tiles.ball.model = "ball.obj"')
    paint("ball", (0, 0), (2, 0))
    assert bounds(drawn_points()) == [(0, 3), (-1, 0), (-0.5, 0.5)]
    tiles = gltf(export()["settings"]["tile_geometry"])
    assert ([node["mesh"] for node in tiles["nodes"] if "mesh" in node], len(tiles["meshes"])) == ([0, 0, 0], 1)


def test_a_chunk_whose_mesh_was_replaced_is_named():
    paint("grass", (0, 0))
    [chunk] = bpy.context.scene.objects
    chunk.data = add_cube().data
    with pytest.raises(RuntimeError, match=f'"{chunk.name}" held tiles, but its mesh was changed'):
        export()


def test_undoing_a_stroke_keeps_the_layer_that_was_chosen_for_it():
    paint("grass", (0, 0))
    bpy.ops.levelsmith.add_tile_layer(name="roof")
    bpy.ops.ed.undo_push()
    bpy.context.window_manager.levelsmith_tiles.layer_index = bpy.data.collections.find("Tiles: ground")
    paint("water", (0, 0))
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    paint("sand", (1, 0))
    assert [names(layer) for layer in export()["layers"]] == [{(0, 0): "grass", (1, 0): "sand"}, {}]


def test_painting_one_cell_changes_one_line_of_yaml():
    paint("grass", (0, 0), (15, 15), "RECTANGLE")
    paint("water", (0, 0))
    path = Path("level.yaml").absolute()
    bpy.ops.export_scene.levelsmith(filepath=str(path), format="yaml")
    before = path.read_text().splitlines()
    start_over()
    import_file(path)
    paint("water", (3, 7))
    bpy.ops.export_scene.levelsmith(filepath=str(path), format="yaml")
    changed = [new.strip() for old, new in zip(before, path.read_text().splitlines(), strict=True) if old != new]
    assert changed == [f"- {[1, 1, 1, 2] + [1] * 12}"]


def test_a_broken_layer_is_refused_with_its_line():
    Path("level.json").write_text(ODD_FILE.replace("[3, 3, 2.0]", "[3, 5, 2]"), encoding="utf-8")
    with pytest.raises(RuntimeError, match=r'line 22: layer "ground": row 4, column 2 of "rows" is 5'):
        import_file("level.json")
    assert len(bpy.data.scenes) == 1


def test_a_format_with_one_glb_gets_the_tiles_in_it_and_reloading_keeps_them():
    use_project('format = "babylon"')
    paint("sand", (0, 0))
    add_cube()
    bpy.ops.levelsmith.export()
    [glb] = Path().rglob("*.glb")
    assert len(gltf(glb)["meshes"]) == 2
    drawn = drawn_points()
    outside_changes.reload(bpy.context.scene)
    assert drawn_points() == drawn


def test_the_tiles_glb_does_not_depend_on_the_order_of_painting():
    for number, tile in enumerate(("wall", "water", "grass", "sand")):
        paint(tile, (number, 0), (number, 3))
    paint("grass", (0, 0), (0, 3))
    paint("wall", (5, 0))
    export()
    first = Path("Scene.tiles.glb").read_bytes()
    start_over()
    bpy.context.scene.name = "other"
    paint("floor", (0, 0))
    paint("sand", (0, 0), (1, 0))
    import_file("level.json")
    export()
    assert Path("Scene.tiles.glb").read_bytes() == first
