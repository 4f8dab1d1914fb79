"""Tiles that are images: making them from a sheet, and what the scene and the export hold."""

import json
import tomllib
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.core.files.gltf import Glb
from levelsmith.scene.tiles import following, layers

from ...images import BLUE, CLEAR, GREEN, RED, png
from ...other_editors import objects, tile_layer, tmx, write
from ..helpers import export, import_file, reopen, save, use_project

ops = bpy.ops.levelsmith


def sheet(path="art/land.png"):
    """Three cells of 4 pixels with a gap of 1: red, empty, and green over blue."""
    return png(path, 14, 4, lambda x, y: RED if x < 4 else CLEAR if x < 10 else GREEN if y < 2 else BLUE)


def add_sheet(path=None, **options):
    ops.add_picture_tiles(**{"filepath": str(path or sheet()), "size": (4, 4), "spacing": 1} | options)


def seen(origin, direction=(0, 0, -1)):
    """Return the colour of the image where a ray first meets a tile."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    _, point, _, index, obj, matrix = bpy.context.scene.ray_cast(depsgraph, origin, direction)
    mesh = obj.evaluated_get(depsgraph).data
    face = mesh.polygons[index]
    corners = np.array([(*(matrix @ mesh.vertices[it].co), 1) for it in face.vertices])
    uvs = np.array([mesh.uv_layers[0].data[it].uv for it in face.loop_indices])
    u, v = np.linalg.lstsq(corners.T, (*point, 1), rcond=1e-6)[0] @ uvs
    image = mesh.materials[face.material_index].node_tree.nodes.active.image
    first = 4 * (int(v * image.size[1]) * image.size[0] + int(u * image.size[0]))
    return tuple(round(part * 255) for part in image.pixels[first : first + 4])


@pytest.fixture
def level():
    use_project("")
    ops.add_tile_layer()


def test_a_sheet_is_cut_painted_turned_and_exported(level):
    add_sheet()
    ops.paint_tiles(tile="land_0", start=(0, 0))
    ops.paint_tiles(tile="land_2", start=(1, 0), turns=1)
    reopen()
    assert [seen((x, -0.5, 1)) for x in (0.5, 1.25, 1.75)] == [RED, GREEN, BLUE]
    export("a.json")
    entry = json.loads(Path("a.json").read_bytes())["layers"][0]["palette"][1]
    assert entry == {"name": "land_2", "walkable": True, "image": "art/land.png", "region": [10, 0, 4, 4]}
    document = Glb.parse(next(Path().glob("*.tiles.glb")).read_bytes()).document
    assert [it["alphaMode"] for it in document["materials"]] == ["MASK"]
    assert (len(document["images"]), document["samplers"][0]["magFilter"]) == (1, 9728)  # Nearest.
    assert "land_1" not in Path("levelsmith.toml").read_text()


@pytest.mark.parametrize("projection", ["isometric", "upright"])
def test_a_nearer_sprite_covers_a_farther_one_however_it_is_turned(level, projection):
    for name, color in (("near", RED), ("far", BLUE)):
        add_sheet(png(f"{name}.png", 4, 8, lambda _x, _y, color=color: color), size=(0, 0), projection=projection)
    ops.paint_tiles(tile="near", start=(1, 1), turns=1)
    ops.paint_tiles(tile="far", start=(0, 0))
    back = np.array((0.375**0.5, -(0.375**0.5), 0.5))
    # Each is four diamonds tall, and the far one starts one higher.
    colors = [seen(np.array((1.5 - up, up - 1.5, 0)) + 20 * back, -back) for up in (0.1, 1.1, 3.4, 3.6)]
    assert colors == [RED, RED, RED, BLUE]


def test_a_changed_image_is_followed_and_a_missing_one_is_kept_and_named(level, capsys):
    add_sheet()
    ops.paint_tiles(tile="land_0", start=(0, 0))
    png("art/land.png", 28, 8, lambda x, y: BLUE if x < 4 and y < 4 else GREEN)
    following.look_at_project(bpy.context.scene)
    export("levels/a.json")
    Path("art/land.png").unlink()
    reopen()
    ops.paint_tiles(tile="land_0", start=(1, 0))
    assert [seen((x, -0.9, 1)) for x in (0.9, 1.9)] == [BLUE, BLUE]
    main(["check", "levels/a.json"])
    assert 'the image "art/land.png" of the tile "land_0" is missing' in "".join(capsys.readouterr())


def test_a_sheet_is_added_to_tiles_that_are_written_inline(level):
    Path("levelsmith.toml").write_text('tiles = { lava = { color = "#ff0000" } }\n')
    add_sheet()
    assert list(tomllib.loads(Path("levelsmith.toml").read_text())["tiles"]) == ["lava", "land_0", "land_2"]


def test_bad_sheets_are_refused(level):
    add_sheet()
    before = Path("levelsmith.toml").read_bytes()
    Path("cut.png").write_bytes(sheet().read_bytes()[:30])
    for path, options, cause in (
        (Path("cut.png").absolute(), {}, "cut.png.*damaged"),
        (sheet(), {"size": (16, 16)}, "14 by 4 pixels"),
        (sheet(), {}, 'already has a tile "land_0"'),
    ):
        with pytest.raises(RuntimeError, match=cause):
            add_sheet(path, **options)
    assert Path("levelsmith.toml").read_bytes() == before


def test_a_map_shows_its_pictures_and_its_paths_follow_it_into_a_project():
    sheet("maps/land.png")
    image = '<image source="land.png" trans="00ff00"/>'
    tileset = f'<tileset firstgid="1" name="land" tilewidth="4" tileheight="4" spacing="1">{image}</tileset>'
    hidden = tile_layer("1,1,1,0,0,0").replace('name="ground"', 'name="solid" visible="0"')
    import_file(tmx(tile_layer("1,3,0,0,0,0") + hidden, "maps/town.tmx", tileset, tilewidth=4, tileheight=4))
    assert [seen((1.5, y, 1)) for y in (-0.25, -0.75)] == [CLEAR, BLUE]
    assert [it.hide_viewport for it in layers.all_layers(bpy.context.scene)] == [False, True]
    write("game/levelsmith.toml", "")
    save("game/work.blend")
    export("game/town.json")
    assert json.loads(Path("game/town.json").read_bytes())["layers"][0]["palette"][0]["image"] == "../maps/land.png"
    assert seen((0.5, -0.5, 1)) == RED


LAND = '<tileset firstgid="1" name="land" tilewidth="4" tileheight="4" spacing="1"><image source="land.png"/></tileset>'


def test_a_maps_objects_and_image_layers_show_in_their_order():
    sheet("land.png")
    png("sky.png", 12, 8, lambda x, y: BLUE if x < 8 else GREEN)
    sky = '<imagelayer id="7" name="sky" offsety="4"><image source="sky.png"/></imagelayer>'
    tall = '<object id="1" name="tall" gid="3" x="0" y="8" width="4" height="8"/>'
    body = sky + tile_layer("0,0,0,1,1,0") + objects(tall) + tile_layer("1,0,0,0,0,0").replace("ground", "roof")
    import_file(tmx(body, tileset=LAND, tilewidth=4, tileheight=4))
    reopen()
    spots = ((0.5, -0.5), (0.5, -1.5), (1.5, -1.5), (2.5, -1.5), (1.5, -2.5))
    assert [seen((*it, 2)) for it in spots] == [RED, BLUE, RED, GREEN, BLUE]
    bpy.data.objects["tall"].location.x += 4
    api.set_field(bpy.data.objects["tall"], "size", (3, 1, 2))
    assert seen((5.75, -0.5, 2)) == GREEN
    export("a.json")
    entities = {it["name"]: it["fields"] for it in json.loads(Path("a.json").read_bytes())["entities"]}
    assert (entities["tall"]["picture_region"], entities["sky"]["picture_image"]) == ([10, 0, 4, 4], "sky.png")
    assert not list(Path().glob("a.glb"))


@pytest.mark.parametrize(("flip", "left", "right"), [(0, RED, GREEN), (1 << 31, GREEN, RED)])
def test_an_isometric_object_faces_the_view(flip, left, right):
    png("land.png", 4, 4, lambda x, y: RED if x < 2 else GREEN)
    tree = f'<object id="1" gid="{1 | flip}" x="2" y="2" width="4" height="4"/>'
    import_file(tmx(objects(tree), tileset=LAND, orientation="isometric", tilewidth=4, tileheight=2))
    # It stands on the cell 0, 0, and the screen's right is along +X and +Y.
    to_viewer = np.array((6**0.5 / 4, -(6**0.5) / 4, 0.5))
    eyes = (np.array((0.5 + it, -0.5 + it, 0.7)) + 9 * to_viewer for it in (-0.4, 0.4))
    assert [seen(eye, -to_viewer) for eye in eyes] == [left, right]
