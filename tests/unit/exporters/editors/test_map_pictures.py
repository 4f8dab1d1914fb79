"""The pictures of maps' tiles are drawn where their editors draw them."""

import pytest

from levelsmith.cli import main
from levelsmith.core.project.tile_pictures import picture_of
from levelsmith.core.tiles.layer import layers_of
from levelsmith.exporters.level_files import levels_in

from ....images import png
from ....other_editors import tile_layer, tmx, world, write
from .test_tiled import ACROSS, DIAGONAL, DOWN, read


def sheet(attributes='tilewidth="16" tileheight="16"', inside='<image source="art/land.png"/>'):
    png("art/land.png", 64, 64)
    return f'<tileset firstgid="1" name="land" {attributes}>{inside}</tileset>'


def corners(layer, cell):
    """Return where in Blender each corner of a tile's picture is, by its pixel."""
    tile, found = layer.cells[cell], {}
    picture = picture_of(layer.palette[tile.number - 1])
    for point, pixel in picture.faces((64, 64))[0]:
        x, y, z = point
        for _ in range(0 if picture.is_sprite else tile.turns):
            x, y = -y, x
        found[pixel] = (cell[0] + 0.5 + x, -cell[1] - 0.5 + y, layer.height + z)
    return found


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
@pytest.mark.parametrize("flags", [flags << 29 for flags in range(8)])
def test_a_tall_flipped_tile_stands_on_the_bottom_left_of_its_cell(flags, orientation):
    tileset = sheet('tilewidth="32" tileheight="48"', '<tileoffset x="3" y="5"/><image source="art/land.png"/>')
    body = f'<group offsetx="2" offsety="-20">{tile_layer(f"0,{1 | flags},0,0,0,0")}</group>'
    (layer,) = layers_of(read(body, tileset=tileset, orientation=orientation, tilewidth=32).level)
    left, bottom = (32, 16) if orientation == "orthogonal" else (0, 24)
    width, height = (48, 32) if flags & DIAGONAL else (32, 48)
    for pixel, (x, y, z) in corners(layer, next(iter(layer.cells))).items():
        u, v = pixel[::-1] if flags & DIAGONAL else pixel
        u, v = width - u if flags & ACROSS else u, height - v if flags & DOWN else v
        # From above, or through a camera 30 degrees above the ground.
        seen = (x * 32, -y * 16) if orientation == "orthogonal" else ((x + y) * 16, (x - y) * 8 - z * 16 * 1.5**0.5)
        assert seen == pytest.approx((left + 3 + 2 + u, bottom - height + 5 - 20 + v), abs=0.01)


def test_sheets_with_margins_and_collections_of_images():
    tileset = sheet(
        'tilewidth="16" tileheight="16" margin="1" spacing="2"', '<image source="art/land.png" trans="ff00ff"/>'
    )
    part = '<tile id="0" y="8" height="32"><image source="art/land.png"/></tile>'
    tileset += f'<tileset firstgid="20" name="trees">{part}</tileset>'
    layer = tile_layer("5,13,20,0,0,0").replace("<layer", '<layer opacity="0.5"')
    file = read(layer, tileset=tileset)
    fifth, outside, tree = file.level.layers[0]["palette"]
    assert picture_of(fifth)._asdict().items() >= {"region": (19, 19, 16, 16), "color_key": "#ff00ff"}.items()
    assert (tree["image"], tree["region"], tree["cell_pixels"]) == ("art/land.png", [0, 8, 64, 32], [16, 16])
    assert (tree["opacity"], "image" in outside) == (0.5, False)
    assert any("outside their image (land 12)" in loss for loss in file.losses)


@pytest.mark.parametrize(("content", "cause"), [(None, "is missing"), ("words", "is no PNG")])
def test_an_image_that_cant_be_shown_is_named(content, cause):
    if content:
        write("bad.png", content)
    file = read(tile_layer("1,2,0,0,0,0"), tileset=sheet(inside='<image source="bad.png"/>'))
    assert [loss for loss in file.losses if f"bad.png, which {cause}" in loss] == list(file.losses) != []
    assert not any("image" in entry for entry in file.level.layers[0]["palette"])


def test_ldtks_rules_draw_their_tiles_over_hidden_values():
    png("stone.png", 64, 64)
    data = world()
    data["defs"]["tilesets"][0] |= {"relPath": "stone.png", "tileGridSize": 16, "__cWid": 3, "spacing": 2, "padding": 1}
    tiles = [{"px": [0, 0], "t": 4}, {"px": [0, 0], "t": 1, "a": 0.5}, {"px": [12, 0], "t": 0, "f": 2}]
    data["levels"][0]["layerInstances"][1] |= {"__tilesetDefUid": 6, "autoLayerTiles": tiles}
    level = levels_in(write("world.ldtk", data))[0].level
    assert [(it["name"], it.get("visible", True)) for it in level.layers[2:]] == [
        ("Walls tiles", True),
        ("Walls tiles 2", True),
        ("Walls tiles 3", True),
        ("Walls", False),
    ]
    first, second, third = layers_of(level)[2:5]
    assert (first.palette[0]["region"], second.palette[0]["opacity"]) == ([19, 19, 16, 16], 0.5)
    assert corners(third, (1, 0))[1, 1][:2] == pytest.approx((0.75, -1))


def test_two_copies_of_a_map_dont_differ_by_their_folders():
    write("levelsmith.toml", "")
    for folder in ("old", "new"):
        png(f"{folder}/art/land.png", 64, 64)
        tmx(tile_layer("1,0,0,0,0,0"), f"{folder}/town.tmx", sheet())
    assert main(["diff", "old/town.tmx", "new/town.tmx"]) == 0
