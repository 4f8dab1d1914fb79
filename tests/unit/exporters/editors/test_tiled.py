"""Tiled's rules, on small maps."""

import base64
import gzip
import struct
import sys
import zlib

import pytest

from levelsmith.core.errors import ReadError
from levelsmith.core.geometry import rotations
from levelsmith.core.tiles.layer import layers_of
from levelsmith.exporters.level_files import levels_in

from ....other_editors import objects, tile_layer, tmx, write

GIDS = [1, 0, 3, 0, 0, 1]
RAW = struct.pack("<6I", *GIDS)
ACROSS, DOWN, DIAGONAL = 0x80000000, 0x40000000, 0x20000000
TMJ = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16}
TMJ |= {"tilesets": [{"firstgid": 1, "name": "land"}]}


def read(*arguments, **options):
    return levels_in(tmx(*arguments, **options))[0]


def only(element, **options):
    return read(objects(element), **options).level.entities[0]


def packed(compression):
    if compression == "zstd":
        return base64.b64encode(pytest.importorskip("zstandard").compress(RAW)).decode()
    return base64.b64encode({"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[compression](RAW)).decode()


def assert_gids(file):
    (layer,) = file.level.layers
    assert (layer["rows"], [it["id"] for it in layer["palette"]]) == ([[1, 0, 2], [0, 0, 1]], [0, 2])


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_base64(compression):
    assert_gids(read(tile_layer(f"\n  {packed(compression)}\n ", f'encoding="base64" compression="{compression}"')))
    layer = {"type": "tilelayer", "width": 3, "height": 2, "encoding": "base64", "compression": compression}
    assert_gids(levels_in(write("map.json", TMJ | {"layers": [layer | {"data": packed(compression)}]}))[0])


def test_csv_and_elements():
    assert_gids(read(tile_layer("\n1,0,3,\n0,0,1\n")))
    assert_gids(read(tile_layer("".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS), "")))


def test_zstd_without_its_library_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(ReadError, match=r"line 4: .*pip install zstandard"):
        read(tile_layer("AAAA", 'encoding="base64" compression="zstd"'))


def test_an_infinite_map():
    chunks = '<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="4" y="3" width="2" height="1">0,1</chunk>'
    level = read(tile_layer(chunks) + tile_layer("\n"), infinite=1).level
    assert [set(layer.cells) for layer in layers_of(level)] == [{(-2, -1), (5, 3)}, set()]
    assert level.settings["grid"] == {"tile": 1}


@pytest.mark.parametrize("flags", [flags << 29 for flags in range(8)])
def test_flips_become_turns_and_mirrors(flags):
    x, y = 1, 2  # A point of the tile, with y down. Tiled swaps the axes first.
    x, y = (y, x) if flags & DIAGONAL else (x, y)
    wanted = (-x if flags & ACROSS else x, -y if flags & DOWN else y)
    (layer,) = layers_of(read(tile_layer(f"{1 | flags | 1 << 28},0,0,0,0,0")).level)
    x, y = -1 if layer.palette[0].get("mirrored") else 1, 2
    for _ in range(layer.cells[0, 0].turns):
        x, y = y, -x
    assert ((x, y), layer.palette[0]["id"]) == (wanted, 0)


def test_groups_pass_on_their_names_offsets_and_visibility():
    inner = tile_layer("1,0,0,0,0,0") + objects('<object id="1" x="8" y="8"/>')
    file = read(f'<group name="up" offsetx="32" offsety="4" visible="0">{inner}</group>')
    (layer,), (entity,) = file.level.layers, file.level.entities
    assert (layer["name"], layer["origin"], layer["visible"]) == ("up/ground", [2, 0], False)
    assert (entity.position, entity.tags) == ((2.5, 0, 0.75), ["up/things", "hidden"])
    assert any("less than a cell (up/ground)" in loss for loss in file.losses)


def test_an_isometric_map_counts_in_tile_heights_and_stacks_its_storeys():
    things = objects('<object id="1" x="20" y="4"/>', '<object id="2" gid="1" x="24" y="16" width="16" height="24"/>')
    body = f'{things}<group offsety="-16">{tile_layer("1,0,0,0,0,0")}</group>'
    level = read(body, orientation="isometric", tileheight=8).level
    assert [it.position[::2] for it in level.entities] == [(2.5, 0.5), (2.5, 1.5)]
    assert (level.layers[0]["height"], level.layers[0]["origin"]) == (2, [0, 0])


def test_a_rectangle_turns_clockwise_about_its_corner():
    entity = only('<object id="1" x="16" y="0" width="32" height="16" rotation="90"/>')
    assert (entity.position, entity.fields["size"]) == ((0.5, 0.5, 1), [2, 1, 1])
    assert rotations.rotate(entity.rotation, (1, 0, 0)) == pytest.approx((0, 0, 1), abs=1e-5)


@pytest.mark.parametrize(("alignment", "center"), [("unspecified", (1.5, 0.5)), ("topright", (0.5, 1.5))])
def test_a_tile_object_hangs_from_its_anchor(alignment, center):
    tileset = f'<tileset firstgid="1" name="land" objectalignment="{alignment}"><tile id="4" type="coin"/></tileset>'
    entity = only(f'<object id="1" gid="{5 | ACROSS}" x="16" y="16" width="16" height="16"/>', tileset=tileset)
    assert (entity.kind, entity.position[::2], entity.scale) == ("coin", center, (-1, 1, 1))
    assert entity.fields["tile"] == "land 4"


def test_lines_keep_their_points():
    line = '<object id="1" type="patrol" x="16" y="16" rotation="{}"><polyline points="0,0 16,-8"/></object>'
    entity = only(line.format(0))
    assert (entity.fields["points"], entity.tags) == ([[0, 0, 0], [1, 0, -0.5]], ["things", "polyline"])
    # Half a turn on the screen is half a turn on the ground.
    entity = only(line.format(180), orientation="isometric", tileheight=8)
    assert (entity.fields["points"][1], entity.rotation) == ([-2, 0, 1], rotations.IDENTITY)


def test_a_built_in_kind_is_used_as_it_is():
    entity = only('<object id="1" class="trigger" x="0" y="0" width="48" height="16"/>')
    assert (entity.kind, entity.position, entity.fields) == ("trigger", (1.5, 1, 0.5), {"size": [3, 2, 1]})


def test_typed_properties():
    write("levelsmith.toml", "")
    properties = """<object id="1"><properties>
        <property name="to" type="object" value="2"/><property name="nobody" type="object" value="0"/>
        <property name="tint" type="color" value="#80ff0000"/><property name="song" type="file" value="../a.ogg"/>
        <property name="n" type="int" value="7"/><property name="tale">one\ntwo</property>
        <property name="at" type="list"><item type="float" value="1.5"/></property></properties></object>
        <object id="2"><properties><property name="n" value="seven"/></properties></object>"""
    file = read(objects(properties), "maps/town.tmx")
    first, second = file.level.entities
    link = {"level": "town", "entity": "2"}
    wanted = {"to": link, "nobody": None, "tint": [1, 0, 0], "song": "a.ogg", "n": 7, "tale": "one\ntwo", "at": [1.5]}
    assert (first.fields, second.fields) == (wanted, {"n_2": "seven"})
    assert [loss.rpartition("(")[2] for loss in file.losses] == ["tint)", "n is now n_2)"]


def test_templates_and_external_tilesets():
    tile = {"id": 2, "type": "coin", "properties": [{"name": "worth", "type": "int", "value": 1}]}
    write("parts/items.tsj", {"type": "tileset", "name": "items", "tiles": [tile]})
    shiny = '<properties><property name="shiny" type="bool" value="true"/></properties>'
    coin = f'<object name="Coin" gid="3" width="8" height="8">{shiny}</object>'
    write("parts/coin.tx", f'<template><tileset firstgid="1" source="items.tsj"/>{coin}</template>')
    write("parts/zone.tx", '<template>\n<object width="16" height="32">\n</object></template>')
    worth = '<properties><property name="worth" type="int" value="5"/></properties>'
    body = objects(
        f'<object id="1" template="parts/coin.tx" x="0" y="8">{worth}</object>',
        '<object id="2" template="parts/zone.tx" width="48"/><object id="3" template="gone.tx"/>',
    )
    file = read(body + tile_layer("2,0,0,0,0,0"), tileset='<tileset firstgid="1" source="lost.tsx"/>')
    coin, zone, _ = file.level.entities
    assert (coin.kind, coin.name) == ("coin", "Coin")
    assert coin.fields == {"size": [0.5, 0.5, 0.5], "worth": 5, "shiny": True, "tile": "items 2"}
    assert (zone.kind, zone.fields) == ("tiled_rectangle", {"size": [3, 1, 2]})
    assert file.level.layers[0]["palette"][0]["name"] == "lost 1"
    assert all(any(name in loss for loss in file.losses) for name in ("(gone.tx)", "(lost.tsx)"))


def test_a_tiled_projects_classes_and_enums():
    stats = [{"name": "life", "type": "int", "value": 10}, {"name": "speed", "type": "float", "value": 2}]
    orc = [
        {"name": "mood", "type": "int", "propertyType": "Mood", "value": 1},
        {"name": "fears", "type": "string", "propertyType": "Fears", "value": "fire"},
        {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"life": 30}},
    ]
    types = [
        {"type": "enum", "name": "Mood", "values": ["calm", "angry"], "storageType": "int"},
        {"type": "enum", "name": "Fears", "values": ["fire", "ice"], "valuesAsFlags": True},
        {"type": "class", "name": "Stats", "members": stats, "useAs": ["property"]},
        {"type": "class", "name": "Orc", "members": orc, "useAs": ["object"], "color": "#ff00ff00"},
        {"type": "class", "name": "Unused", "members": [], "useAs": ["object"]},
    ]
    write("game.tiled-project", {"propertyTypes": types})
    speed = '<properties><property name="speed" type="float" value="4"/></properties>'
    own = f"""<property name="stats" type="class" propertytype="Stats">{speed}</property>
        <property name="fears" propertytype="Fears" value="fire,ice"/>"""
    file = read(objects(f'<object id="1" type="Orc"><properties>{own}</properties></object>'), "maps/town.tmx")
    wanted = {"mood": "angry", "fears": ["fire", "ice"], "stats.life": 30, "stats.speed": 4}
    assert file.level.entities[0].fields == wanted
    kinds = file.source.project.kinds
    assert kinds["Orc"].defaults == {"mood": "angry", "fears": ["fire"], "stats.life": 30, "stats.speed": 2}
    assert (kinds["Orc"].color, "Unused" in kinds, "Stats" in kinds) == ((0, 1, 0), True, False)


def test_a_tiles_class_and_properties_say_where_one_can_walk():
    closed = '<properties><property name="walkable" type="bool" value="false"/></properties>'
    tileset = f'<tileset firstgid="1" name="land"><tile id="0" type="Water"/><tile id="1">{closed}</tile></tileset>'
    (layer,) = read(tile_layer("1,2,3,0,0,0"), tileset=tileset).level.layers
    assert [it["walkable"] for it in layer["palette"]] == [False, False, True]


def test_things_outside_the_map_leave_its_grid_unbounded():
    assert read(objects('<object id="1" x="47" y="31"/>')).level.settings["grid"]["size"] == [3, 2]
    assert read(objects('<object id="1" x="-1" y="0"/>')).level.settings["grid"] == {"tile": 1}
