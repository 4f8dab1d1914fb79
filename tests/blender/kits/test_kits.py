"""Adding a kit, and mending its tiles."""

import shutil
import tomllib
from pathlib import Path

import bpy
import pytest

from levelsmith.core.project.sections.tiles import Tiles
from levelsmith.core.tiles.samples import joined_patch
from levelsmith.scene import projects
from levelsmith.scene.storage import levels
from levelsmith.scene.tiles.canvas import Canvas
from levelsmith.scene.tiles.palette import tile_names
from levelsmith.ui.tiles.kit_panels import missing_label

from ...example_kit import write_kit
from ..helpers import add_cube, export, select, use_project

ops = bpy.ops.levelsmith
SMALL = ("floor_wood", "road_straight", "road_bend", "crate")
OWN_TEXT = "# Our game\n[kinds.chest]\n"


@pytest.fixture(autouse=True)
def _game(empty_file, tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")
    use_project(OWN_TEXT)


def add_kit(folder="art", *names):
    ops.add_kit(directory=str((write_kit(Path(folder), *names) if names else Path(folder)).absolute()))


def text():
    return Path("levelsmith.toml").read_text("utf-8")


def tables():
    return tomllib.loads(text()).get("tiles", {})


def drawn_bounds():
    points = [
        instance.matrix_world @ vertex.co
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.object.type == "MESH" and len(instance.object.data.polygons)
        for vertex in instance.object.data.vertices
    ]
    return [(round(min(axis), 2), round(max(axis), 2)) for axis in zip(*points, strict=True)]


def test_a_missing_piece_names_what_stands_in_for_it():
    use_project("""
        tiles.lane.models = { straight = "a.glb", corner = "b.glb", crossing = "c.glb" }
        tiles.ford = { joins_as = "lane", models.straight = "d.glb" }
    """)
    types = projects.require(bpy.context.scene).section(Tiles).types
    missing = (("lane", "end"), ("lane", "t"), ("ford", "corner"), ("lane", "post"))
    assert [missing_label(types[name], part) for name, part in missing] == [
        "Straight stands in...",
        "Crossing stands in...",
        "Lane stands in...",
        "Choose...",
    ]


def test_a_kit_becomes_tables_that_paint_on_its_grid():
    add_kit("art", *SMALL)
    assert text().startswith(OWN_TEXT)
    assert tables()["road"]["models"] == {
        "straight": {"file": "art/road_straight.gltf.glb", "turn": 90},
        "corner": {"file": "art/road_bend.gltf.glb", "turn": 180},
    }
    assert (levels.grid_of(bpy.context.scene).tile, tomllib.loads(text())["grid"]) == (4, {"tile": 4})
    ops.paint_tiles(tile="floor_wood", start=(0, 0))
    assert drawn_bounds() == [(0, 4), (-4, 0), (-0.15, 0.05)]


def test_a_kit_from_elsewhere_is_copied_once_and_its_mends_are_kept():
    download = write_kit(Path("../Keep Pack/Models/GLB format"), *SMALL)
    (download / "LICENSE.txt").write_text("CC0")
    add_kit(download)
    ops.turn_tile_piece(tile="road", part="corner")
    before = text()
    add_kit(download)
    add_kit("kits/keep_pack")
    assert (text(), tables()["road"]["models"]["corner"]["turn"]) == (before, 270)
    assert sorted(it.name for it in Path("kits").glob("*/*")) == sorted(it.name for it in download.iterdir())


def test_another_kit_of_the_same_name_replaces_nothing():
    add_kit("../one/keep", "floor_wood")
    shutil.copy(
        next(write_kit(Path("../spare"), "grass").iterdir()),
        write_kit(Path("../two/keep"), "crate") / "floor_wood.gltf.glb",
    )
    add_kit("../two/keep")
    assert tables()["floor_wood"]["model"]["file"] == "kits/keep/floor_wood.gltf.glb"
    assert tables()["floor_wood_2"]["model"] == "kits/keep_2/floor_wood.gltf.glb"


@pytest.mark.parametrize("suffix", ["obj", "fbx", "gltf"])
def test_other_formats_in_subfolders_bring_their_textures(suffix, tmp_path):
    pack = tmp_path / "pack"
    for source in write_kit(tmp_path / "source", "road_straight", "road_bend").iterdir():
        bpy.ops.import_scene.gltf(filepath=str(source))
        for image in bpy.data.images:
            (pack / "textures").mkdir(parents=True, exist_ok=True)
            (pack / "textures/atlas.png").write_bytes(image.packed_file.data)
            image.unpack(method="REMOVE")
            image.filepath = str(pack / "textures/atlas.png")
        target = pack / "models/roads" / f"{source.name.partition('.')[0]}.{suffix}"
        target.parent.mkdir(parents=True, exist_ok=True)
        if suffix == "obj":
            bpy.ops.wm.obj_export(filepath=str(target), path_mode="RELATIVE")
        elif suffix == "fbx":
            bpy.ops.export_scene.fbx(filepath=str(target), path_mode="RELATIVE")
        else:
            bpy.ops.export_scene.gltf(filepath=str(target), export_format="GLTF_SEPARATE", export_keep_originals=True)
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.materials, *bpy.data.images])
    add_kit(pack / "models")
    shutil.rmtree(pack)
    assert tables()["road"]["models"]["corner"] == {"file": f"kits/pack/models/roads/road_bend.{suffix}", "turn": 180}
    ops.paint_tiles(tile="road", mode="PATH", start=(0, 0), end=(2, 2))
    assert [tuple(image.size) for image in bpy.data.images] == [(128, 32)]


def test_a_model_in_two_formats_counts_once_and_a_broken_one_is_named(capfd):
    write_kit(Path("art/gltf"), "floor_wood")
    Path("art/floor_wood.obj").write_text("v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nf 1 2 3 4\n")
    Path("art/cut_short.glb").write_bytes(b"glTF")
    add_kit()
    assert list(tables()) == ["floor_wood"]
    assert "Left out: cut_short.glb" in "".join(capfd.readouterr())


@pytest.mark.parametrize(
    ("folder", "message"), [("nowhere", "There is no folder"), (".", "holds no models"), ("..", "holds the project")]
)
def test_a_folder_that_is_no_kit_is_refused(folder, message):
    with pytest.raises(RuntimeError, match=message):
        add_kit(folder)
    assert text() == OWN_TEXT


def test_what_is_painted_keeps_its_type_and_its_grid():
    ops.paint_tiles(tile="grass", start=(0, 0))
    add_kit("art", "grass", "water")
    assert (sorted(tables()), levels.grid_of(bpy.context.scene).tile) == (["grass_2", "water"], 1)


def test_a_built_in_tile_that_another_blend_may_use_is_kept():
    Path("cellar.blend").touch()
    add_kit("art", "grass")
    assert list(tables()) == ["grass_2"]


@pytest.mark.parametrize(("is_built", "tile"), [(True, 1), (False, 4)])
def test_bounds_stay_round_what_is_built(is_built, tile):
    use_project("grid.size = [20, 20]\n")
    if is_built:
        add_cube("House")
    add_kit("art", "floor_wood")
    assert levels.grid_of(bpy.context.scene).tile == tile


def test_a_wall_can_be_its_own_post():
    write_kit(Path("art"), "wall")
    use_project('[tiles.brick]\nsize = 4\non = "edge"\nmodels.straight = { file = "art/wall.gltf.glb", turn = 90 }\n')
    ops.choose_tile_piece(tile="brick", part="post", file="art/wall.gltf.glb")
    ops.paint_tiles(tile="brick", start=(0, 0), edge="LOW_J")
    (left, right), (front, back), _ = drawn_bounds()
    assert (left, right - 4) == pytest.approx((front, back), abs=0.02), "It reaches as far as the wall is thick"


def test_a_gate_can_be_walked_through_though_it_is_shut():
    art = write_kit(Path("art"), "wall", "wall_window")
    shutil.copy(art / "wall_window.gltf.glb", art / "wall_gate.glb")
    add_kit()
    assert [tables()[name].get("walkable", True) for name in ("wall_window", "wall_gate")] == [False, True]


def test_a_missing_texture_and_a_file_that_git_has_not_fetched_are_named(capfd):
    Path("art").mkdir()
    Path("art/floor.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nusemtl a\nf 1 2 3 4\n")
    Path("art/a.mtl").write_text("newmtl a\nmap_Kd atlas.png\n")
    Path("art/wall.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    add_kit()
    said = "".join(capfd.readouterr())
    assert "wall.glb (this is a Git LFS pointer" in said
    assert "sorted wrongly: atlas.png" in said


def test_the_projects_tiles_come_first_and_the_others_can_be_hidden():
    add_kit("art", *SMALL)
    assert tile_names(Canvas(bpy.context.scene, None))[:3] == ["floor_wood", "road", "grass"]
    bpy.context.scene.levelsmith_built_in_tiles = False
    assert tile_names(Canvas(bpy.context.scene, None)) == ["floor_wood", "road"]


def test_the_palettes_first_tile_is_in_hand_when_a_file_is_opened():
    add_kit("art", "floor_wood")
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert bpy.context.window_manager.levelsmith_tiles.tile_name == "floor_wood"


def test_a_turn_is_about_the_cell_and_reaches_what_is_painted():
    add_kit("art", *SMALL)
    ops.paint_tiles(tile="floor_wood", start=(0, 0))
    ops.turn_tile_piece(tile="floor_wood", part="model")
    assert drawn_bounds()[:2] == [(0, 4), (-4, 0)]
    assert export()["layers"][0]["palette"][0]["parts"]["model"][0]["turn"] == 90


def test_pieces_are_chosen_adjusted_and_removed():
    add_kit("art", *SMALL)
    write_kit(Path("art"), "road_split", "road_straight_lamp")
    ops.choose_tile_piece(tile="road", part="t", file="art/road_split.gltf.glb")
    ops.choose_tile_piece(tile="road", part="straight", variant=1, file="art/road_straight_lamp.gltf.glb")
    ops.adjust_tile_piece(tile="road", part="straight", variant=1, weight=0.1, offset=(0, 0.2, 0))
    ops.remove_tile_piece(tile="road", part="corner")
    assert tables()["road"]["models"] == {
        "straight": [
            {"file": "art/road_straight.gltf.glb", "turn": 90},
            {"file": "art/road_straight_lamp.gltf.glb", "offset": [0, 0.2, 0], "weight": 0.1},
        ],
        "t": {"file": "art/road_split.gltf.glb", "turn": 270},
    }
    with pytest.raises(RuntimeError, match='"road" has no model number 0 for "corner"'):
        ops.turn_tile_piece(tile="road", part="corner")


def test_a_type_is_made_changed_and_removed():
    add_kit("art", *SMALL)
    ops.tile_from_model(file="art/crate.gltf.glb")
    ops.define_tile(tile="crate", label='Big "Box"', walkable=True, joins_as="road")
    assert tables()["crate"].items() >= {"label": 'Big "Box"', "walkable": True, "size": 4}.items()
    ops.remove_tile(tile="road")
    assert list(tables()) == ["floor_wood"]


def test_the_editors_patch_has_every_piece():
    add_kit("art", *SMALL)
    project = projects.require(bpy.context.scene)
    tiles = project.section(Tiles)
    shown = {it.figure.part for it in joined_patch(tiles.types["road"].palette_entry(), tiles, project.space)}
    assert shown == {"single", "end", "straight", "corner", "t", "crossing"}


def test_meshes_become_tiles_and_can_be_updated():
    floor = add_cube("Floor", location=(20, 7, 3))
    floor.scale = (1.5, 1.5, 0.05)
    wall = add_cube("Brick Wall", location=(-9, 0, 1), scale=(1.5, 0.1, 1))
    select(floor, wall)
    ops.tiles_from_meshes()
    assert {name: (it["role"], it["size"]) for name, it in tables().items()} == {
        "floor": ("floor", 3),
        "brick_wall": ("wall", 3),
    }
    before = text()
    floor.scale.z = 0.1
    ops.tiles_from_meshes()
    bpy.data.batch_remove([floor, wall])
    ops.paint_tiles(tile="floor", start=(0, 0))
    assert (text(), drawn_bounds()) == (before, [(0, 3), (-3, 0), (-0.1, 0.1)])
