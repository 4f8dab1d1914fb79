"""Where Tiled's objects, staggered tiles and the maps of a world end up, and in what shape."""

import math
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.errors import ReadError
from levelsmith.core.geometry import rotations
from levelsmith.core.tiles.layer import layers_of
from levelsmith.exporters.level_files import levels_in

from ....other_editors import objects, tile_layer, tmx, world, write
from .test_tiled import only, read

TRIANGLE = '<polygon points="0,0 32,0 0,64"/>'


def with_property(element, attributes='id="1"'):
    return f"<object {attributes}><properties>{element}</properties></object>"


@pytest.mark.parametrize(("attributes", "center"), [("", (2.5, -0.5)), ('width="32" height="32"', (5, -1))])
def test_a_tile_object_follows_its_tilesets_offset(attributes, center):
    tileset = '<tileset firstgid="1" name="land" tilewidth="16" tileheight="16"><tileoffset x="32"/></tileset>'
    assert only(f'<object id="1" gid="1" x="0" y="0" {attributes}/>', tileset=tileset).position[::2] == center


def test_a_polygon_is_a_polygon():
    entity = only(f'<object id="1" class="collider" x="16" y="0">{TRIANGLE}</object>')
    assert entity.position == (2, 0.5, 2)
    assert entity.fields == {"size": [2, 1, 4], "shape": "polygon", "outline": [[-1, -2], [1, -2], [-1, 2]]}
    assert only(f'<object id="1" x="16" y="0" rotation="90">{TRIANGLE}</object>').position[::2] == (-1, 1)


@pytest.mark.parametrize(
    ("element", "loss"),
    [
        (f'<object id="1" class="player_start">{TRIANGLE}</object>', "the kind has no box"),
        ('<object id="1"><polygon points="0,0 16,16 16,0 0,16"/></object>', "cross themselves"),
    ],
)
def test_a_polygon_that_can_be_no_shape_keeps_its_points(element, loss):
    file = read(objects(element))
    (entity,) = file.level.entities
    assert [a + b for a, b in zip(entity.position, entity.fields["points"][0], strict=True)][::2] == [0, 0]
    assert "shape" not in entity.fields
    assert any(loss in it for it in file.losses)


def test_round_objects_are_round():
    circle = only('<object id="1" class="trigger" width="32" height="32"><ellipse/></object>')
    assert circle.fields == {"size": [2, 2, 2], "shape": "cylinder"}
    oval = only('<object id="1" width="64" height="32"><ellipse/></object>')
    assert (oval.position[::2], oval.fields["size"][::2]) == ((2, 1), [4, 2])
    assert [math.hypot(x / 2, z) for x, z in oval.fields["outline"]] == pytest.approx([1] * 24, abs=1e-3)
    pill = only('<object id="1" width="64" height="32"><capsule/></object>')
    assert [math.hypot(abs(x) - 1, z) for x, z in pill.fields["outline"]] == pytest.approx([1] * 26, abs=1e-3)


def test_a_polyline_fills_its_kinds_curve_or_route():
    write("levelsmith.toml", '[kinds.guard]\nfields.beat = { type = "vec3", role = "offset", list = true }')
    line = '<object id="1" class="{}"><polyline points="0,0 16,32"/></object>'
    assert only(line.format("spline")).fields["curve"][0]["samples"] == [[0, 0, 0], [1, 0, 2]]
    assert only(line.format("guard")).fields == {"beat": [[0, 0, 0], [1, 0, 2]]}


def test_an_empty_list_overrides_a_default_and_fits_any_list():
    loot = {"name": "loot", "type": "list", "value": [{"type": "string", "value": "gold"}]}
    write("game.tiled-project", {"propertyTypes": [{"type": "class", "name": "Chest", "members": [loot]}]})
    empty, numbers = '<property name="loot" type="list"/>', '<item type="int" value="4"/>'
    file = read(
        objects(
            with_property(empty, 'id="1" class="Chest"'),
            with_property(empty, 'id="2"'),
            with_property(f'<property name="loot" type="list">{numbers}</property>', 'id="3"'),
            with_property(empty, 'id="4" class="Sack"'),
        )
    )
    assert [it.fields for it in file.level.entities] == [{"loot": []}, {"loot": []}, {"loot": [4]}, {"loot": []}]
    assert file.source.project.kinds["Chest"].defaults == {"loot": ["gold"]}


def test_opacity_and_blend_modes_are_named():
    layer = tile_layer("1,0,0,0,0,0").replace("<layer", '<layer mode="multiply"')
    losses = read(layer + objects('<object id="1" name="ghost" opacity="0.5"/>')).losses
    assert "Not carried over: the opacity of objects (ghost)" in losses
    assert "Not carried over: the blend modes of layers (ground)" in losses


@pytest.mark.parametrize("projects", [(), ("out",), ("source",), ("source", "out")])
@pytest.mark.parametrize("editor", ["tiled", "ldtk"])
def test_convert_spells_paths_from_where_the_level_goes(editor, projects):
    write("source/scripts/a.lua", "")
    for folder in projects:
        write(f"{folder}/levelsmith.toml", "")
    path = tmx(objects(with_property('<property name="run" type="file" value="../scripts/a.lua"/>')), "source/m/a.tmx")
    if editor == "ldtk":
        data = world()
        script = {"__identifier": "run", "__type": "FilePath", "__value": "../scripts/a.lua"}
        data["levels"][0] |= {"identifier": "a", "fieldInstances": [script]}
        path = write("source/m/a.ldtk", data)
    assert main(["convert", str(path), "-o", "out", "--format", "json"]) == 0
    assert '"../source/scripts/a.lua"' in Path("out/a.json").read_text(encoding="utf-8")
    assert main(["check", "out"]) == 0


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_staggered_maps_objects_stand_on_the_tiles_that_they_are_drawn_over(axis, index):
    middles = []
    for y, x in ((y, x) for y in range(2) for x in range(3)):
        shift = ((x if axis == "x" else y) % 2 == 1) == (index == "odd")
        left, top = (x * 16, y * 16 + shift * 8) if axis == "x" else (x * 32 + shift * 16, y * 8)
        middles.append((left + 16, top + 8))
    points = objects(*(f'<object id="{id}" x="{x}" y="{y}"/>' for id, (x, y) in enumerate(middles)))
    options = {"orientation": "staggered", "tilewidth": 32, "staggeraxis": axis, "staggerindex": index}
    level = read(tile_layer("1,2,3,4,5,6") + points, **options).level
    cells = {tile.number: (i + 0.5, j + 0.5) for (i, j), tile in layers_of(level)[0].cells.items()}
    assert [it.position[::2] for it in level.entities] == [cells[number] for number in range(1, 7)]
    (i, j), (x, y) = cells[1], middles[0]
    assert [(x + (a - i - b + j) * 16, y + (a - i + b - j) * 8) for _, (a, b) in sorted(cells.items())] == middles


def test_a_staggered_maps_rectangle_lies_along_the_screen():
    entity = only('<object id="1" x="16" y="0" width="64" height="16"/>', orientation="staggered", tilewidth=32)
    assert entity.position[::2] == (1.5, -0.5)
    assert rotations.rotate(entity.rotation, (entity.fields["size"][0], 0, 0)) == pytest.approx((2, 0, -2), abs=1e-3)


def test_a_world_has_its_listed_and_its_matching_maps_each_at_its_place():
    for name in ("a/town.tmx", "b/town.tmx", "m_1_-2.tmx", "other.tmx"):
        tmx(objects(with_property('<property name="to" type="object" value="1"/>')), name)
    maps = [{"fileName": "a/town.tmx", "x": 0, "y": 0}, {"fileName": "b\\town.tmx", "x": 48, "y": 16}]
    pattern = {"regexp": r"m_(?<x>\d+)_(-?\d+)\.tmx", "multiplierX": 48, "multiplierY": 32, "offsetX": 16}
    path = write("all.world", {"type": "world", "maps": [*maps, {"fileName": "gone.tmx"}], "patterns": [pattern]})
    files = levels_in(path)
    assert {it.level.name: (it.level.settings["world_position"], it.level.settings["neighbours"]) for it in files} == {
        "a_town_tmx": ([0, 0, 0], ["b_town_tmx"]),
        "b_town_tmx": ([3, 0, 1], ["a_town_tmx"]),
        "m_1_-2": ([4, 0, -4], []),
    }
    assert files[1].level.entities[0].fields["to"] == {"level": "b_town_tmx", "entity": "1"}
    assert "Not carried over: maps that are missing (gone.tmx)" in files[0].losses
    assert main(["convert", "all.world", "-o", "out", "--format", "json"]) == 0
    assert len(list(Path("out").glob("*.json"))) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"patterns": [{"regexp": "("}]}, "not a regular expression"),
        ({"patterns": [{"regexp": r"(\d+)"}]}, "two numbers"),
        ({"maps": []}, "none of this world's maps"),
        ({"maps": [{"fileName": "all.world"}]}, "not a map"),
    ],
)
def test_a_bad_world_is_refused(content, cause):
    with pytest.raises(ReadError, match=rf"all\.world.*{cause}"):
        levels_in(write("all.world", content | {"type": "world"}))
