"""Damaged and oversized maps get a refusal that names the file, the line and the cause."""

import base64
import re
import tracemalloc
import zlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.errors import ReadError
from levelsmith.core.tiles.validation import find_fault
from levelsmith.exporters.level_files import levels_in

from ....odd_input import ODD_VALUES, places_in
from ....other_editors import objects, tile_layer, tmx, world, write

FAR_CHUNKS = '<chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="9000" y="9000" width="1" height="1">1</chunk>'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (tile_layer("1,2,3"), "fewer than its 6 cells"),
        (tile_layer("1,2,3,4,5,6,7"), "more than its 6 cells"),
        (tile_layer("1,2,x,4,5,6"), 'cell 3 is "x"'),
        (tile_layer("@", 'encoding="base64"'), "not valid base64"),
        (tile_layer("AAAA", 'encoding="base64" compression="zlib"'), "damaged or cut off"),
        (tile_layer("AAAA", 'encoding="base64" compression="lzma"'), 'the compression "lzma"'),
        (tile_layer("1", size='width="100000" height="100000"'), "more than the 4,194,304"),
        (tile_layer(FAR_CHUNKS), "9001 by 9001 cells"),
        (objects('<object id="1" x="nan"/>'), '"x" is "nan"'),
        (objects('<object id="1"/><object id="1"/>'), 'the id "1" is used twice'),
        ("<group>" * 200, "nested more than 100 deep"),
        ("<layer></group>", "not valid XML: mismatched tag"),
        ("<<<<<<< ours", "merge-conflict marker"),
    ],
)
def test_a_fault_in_a_tmx(body, cause):
    with pytest.raises(ReadError, match=rf"town\.tmx, line 4: .*{re.escape(cause)}"):
        levels_in(tmx(body))


def test_what_is_no_square_map():
    with pytest.raises(ReadError, match='line 2: the map is "hexagonal"'):
        levels_in(tmx(orientation="hexagonal"))
    with pytest.raises(ReadError, match='this is a "tileset", not a map'):
        levels_in(write("land.tsx", '<tileset name="land"/>'))


def test_a_fault_in_another_file_names_that_one():
    write("land.tsx", '<tileset>\n<tile id="x"/></tileset>')
    with pytest.raises(ReadError, match=r'land\.tsx, line 2: "id" is "x"'):
        levels_in(tmx(tile_layer("1,0,0,0,0,0"), tileset='<tileset firstgid="1" source="land.tsx"/>'))


def test_a_fault_in_an_ldtk():
    data = world()
    data["levels"][1]["layerInstances"][0]["entityInstances"][0]["px"] = "there"
    path = write("world.ldtk", data)
    line = path.read_text().splitlines().index('       "px": "there",') + 1
    with pytest.raises(ReadError, match=rf'world\.ldtk, line {line}: "px" is "there", which is not two numbers'):
        levels_in(path)
    with pytest.raises(ReadError, match=r"world\.ldtk, line \d+: .*cut off"):
        levels_in(write(path, path.read_text()[:500]))


@pytest.mark.parametrize("declared", ['[<!ENTITY a "aaaa">]', '[<!ENTITY a SYSTEM "own.txt">]', 'SYSTEM "own.dtd"'])
def test_xml_entities_are_never_expanded(declared):
    write("own.txt", "aaaa")
    write("own.dtd", '<!ENTITY a "aaaa">')
    path = tmx(objects('<object id="1"><text>&a;</text></object>'))
    with pytest.raises(ReadError, match="XML entities"):
        levels_in(write(path, path.read_text().replace("<map", f"<!DOCTYPE map {declared}><map")))


def test_an_old_maps_doctype_is_passed_over():
    path = tmx(objects('<object name="a &amp; b"/>'))
    write(path, path.read_text().replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'))
    assert levels_in(path)[0].level.entities[0].name == "a & b"


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_no_more_is_unpacked_than_the_layer_holds(compression):
    library = zlib if compression == "zlib" else pytest.importorskip("zstandard")
    data = base64.b64encode(library.compress(bytes(2**26))).decode()
    path = tmx(tile_layer(data, f'encoding="base64" compression="{compression}"'))
    tracemalloc.start()
    try:
        with pytest.raises(ReadError, match="more than the 24 bytes of its 6 cells"):
            levels_in(path)
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_all_layers_together_have_a_limit(monkeypatch):
    monkeypatch.setattr("levelsmith.exporters.editors.draft.MAX_MAP_CELLS", 12)
    assert len(levels_in(tmx(tile_layer("1,0,0,0,0,0") * 2))[0].level.layers) == 2
    with pytest.raises(ReadError, match="more than the limit of 12 cells"):
        levels_in(tmx(tile_layer("1,0,0,0,0,0") * 3))


def test_a_class_that_holds_itself():
    member = {"name": "again", "type": "class", "propertyType": "Loop", "value": {}}
    write("game.tiled-project", {"propertyTypes": [{"type": "class", "name": "Loop", "members": [member]}]})
    with pytest.raises(ReadError, match=r"game\.tiled-project, line \d+: classes are nested"):
        levels_in(tmx(objects('<object id="1" type="Loop"/>')))


TMJ = {"orientation": "isometric", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 8}


def small_tmj():
    types = {"int": 1, "color": "#102030", "file": "a", "object": 1, "class": {"a": 1}, "list": [{"value": "a"}]}
    properties = [{"name": name, "type": name, "value": value} for name, value in types.items()]
    things = [
        {"id": 1, "type": "a", "x": 1, "width": 8, "rotation": 5, "gid": 1, "properties": properties},
        {"id": 2, "polygon": [{"x": 1, "y": 2}], "template": "gone.tx"},
        {"id": 3, "text": {"text": "a"}},
    ]
    layers = [
        {"type": "tilelayer", "offsety": 8, "chunks": [{"x": 0, "y": 0, "width": 2, "height": 1, "data": [1, 0]}]},
        {"type": "group", "layers": [{"type": "objectgroup", "objects": things}]},
    ]
    return TMJ | {"tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "type": "water"}]}], "layers": layers}


@pytest.mark.parametrize(("make", "name", "key"), [(world, "a.ldtk", "defs"), (small_tmj, "a.tmj", "layers")])
def test_a_map_that_is_too_damaged_to_recognise_gets_its_own_formats_error(make, name, key):
    with pytest.raises(ReadError, match=f'"{key}" is missing'):
        levels_in(write(name, {other: value for other, value in make().items() if other != key}))
    with pytest.raises(ReadError, match="line 1: Expected a value"):
        levels_in(write(name, "```\n" + write(name, make()).read_text()))


@pytest.mark.parametrize("make", [world, small_tmj])
@settings(max_examples=200)
@given(data=st.data())
def test_any_wrong_value_is_read_or_refused(make, data, tmp_path_factory):
    content = make()
    places = list(places_in(content))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    with suppress(ReadError):
        for file in levels_in(write(tmp_path_factory.getbasetemp() / "odd" / "map.json", content)):
            assert not any(map(find_fault, file.level.layers))
