"""Layouts that the project file describes, PVG's among them."""

import json
import math
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.geometry import rotations
from levelsmith.core.model.level import Entity
from levelsmith.core.project_file.loading import parse_project
from levelsmith.exporters.level_files import read_level_file
from levelsmith.exporters.syntax import SJSON

from ....engine_scenes import OWN, changes

HARBOUR = OWN["pvg"]
TOWN_LEVELS = Path(__file__).parents[4] / "tests" / "town" / "levels"


def entities_of(path):
    return {entity.id: entity for entity in read_level_file(Path(path)).level.entities}


def yaw(degrees):
    return rotations.about_axis((0, 1, 0), math.radians(degrees))


def test_pvg_is_read_as_odin_reads_it():
    found = entities_of(HARBOUR)
    turned = rotations.rotate(found["static_geometry#1"].rotation, (1, 0, 0))
    assert turned == pytest.approx((0.67121, 0.72381, -0.15993), abs=1e-5)
    floor = found["walkable_surfaces#0"]
    assert (floor.position, floor.fields) == ((0, -0.5, 0), {"walkable": True, "size": [14, 1, 12.5]})
    assert found["InnDoor"].fields["target"] == {"level": "inn", "entity": "HarbourDoor"}
    assert [found[id].fields["spawns"] for id in ("Gull", "Gull#2")] == ["Bird", 2]


def test_sjson_and_its_strict_rewrite_read_as_equal():
    Path("harbour.json").write_text(json.dumps(SJSON.parse(HARBOUR.read_text()).data))
    assert read_level_file(Path("harbour.json")).level == read_level_file(HARBOUR).level


def test_a_box_has_its_scale_baked_in_and_a_plain_rotation(fresh):
    boxes = [
        Entity("a", "collider", "A", rotation=yaw(120), scale=(-2, 1, 1), fields={"size": [1, 2, 3]}),
        Entity("b", "collider", "B", rotation=rotations.from_euler((0.3, 0.5, 0.7), "ZYX"), fields={"walkable": True}),
    ]
    data, _ = fresh("pvg", *boxes)
    assert data["static_geometry"] == [{"center": [0, 0, 0], "size": [2, 2, 3], "rotation": [0, 2.0944, 0]}]
    assert data["walkable_surfaces"][0]["rotation"] == [0.3, 0.5, 0.7]


def test_a_flat_box_is_refused(fresh):
    with pytest.raises(LevelError, match='Collider "Sheet": its size is 0'):
        fresh("pvg", Entity("a", "collider", "Sheet", fields={"size": [1, 0, 1]}))


def test_losses_name_the_entity_and_the_field(fresh):
    door = Entity("a", "door", "Gate", rotation=yaw(90), tags=["old"], components={"Health": {"max": 3}})
    door.fields = {"size": [1, 2, 0.5], "one_way": True, "key": None}
    data, losses = fresh("pvg", door, Entity("b", "door", "Gate"))
    assert [(entry["name"], entry["size"]) for entry in data["doors"]] == [
        ("Gate", [0.5, 2, 1]),
        ("Gate#2", [1, 2, 0.25]),
    ]
    assert losses == (
        'Door "Gate": PVG can\'t express rotation, tags, one_way, the component Health',
        'Door "Gate": PVG needs a unique name, so it is written as "Gate#2"',
    )


def test_convert_turns_ids_in_links_into_names():
    assert main(["convert", str(TOWN_LEVELS / "house.json"), "-o", "out", "--format", "pvg"]) == 0
    (door,) = json.loads(Path("out/house.json").read_bytes())["doors"]
    assert (door["target_scene"], door["target_door"]) == ("town", "HouseDoor")


def test_each_pvg_key_can_be_remapped(fresh):
    Path("levelsmith.toml").write_text("""
        [formats.pvg]
        name = "scene_name"
        lists.walkable_surfaces.path = ""
        [formats.pvg.lists.doors]
        path = "portals"
        name = "id"
        fields.target.level = "to.scene"
        fields.one_way = "one_way"
    """)
    door = Entity("a", "door", "Gate", fields={"target": {"level": "inn", "entity": "Back"}, "one_way": True})
    data, losses = fresh("pvg", door)
    assert (data["scene_name"], "walkable_surfaces" in data, losses) == ("town", False, ())
    assert data["portals"] == [
        {
            "id": "Gate",
            "pos": [0, 0, 0],
            "size": [1, 2, 0.25],
            "to": {"scene": "inn"},
            "target_door": "Back",
            "one_way": True,
        }
    ]


def test_an_enum_stays_in_the_form_that_it_came_in(edit):
    Path("levelsmith.toml").write_text(
        'kinds.spawner.fields.spawns = { type = "enum", values = ["Cat", "Bird", "Dog"] }'
    )
    Path("harbour.json").write_bytes(HARBOUR.read_bytes())
    assert entities_of("harbour.json")["Gull#2"].fields["spawns"] == "Dog"
    assert "entity = 0 }" in edit("harbour.json", "Gull#2", fields={"spawns": "Cat"}).text.content
    assert "entity = Cat }" in edit("harbour.json", "Gull", fields={"spawns": "Cat"}).text.content


DUNGEON = """
format = "dungeon"
space.up = "z"
[formats.dungeon]
syntax = "yaml"
name = "meta.title"
vectors = "map"
rotations = "{rotations}"
settings.ambient_strength = "meta.glow"
[formats.dungeon.lists.gates]
path = "world.things"
match = {{ type = "gate" }}
kind = "door"
position = ["x", "y", "z"]
rotation = "transform.turn"
fields.size = {{ key = "half", factor = 0.5 }}
fields.key = "opens_with"
[formats.dungeon.lists.nests]
path = "world.things"
match = {{ type = "nest" }}
kind = "spawner"
"""
CRYPT = """\
meta: {{title: Crypt, glow: 0.50}}
world:
  things:
    - {{type: puddle, depth: 3}}
    - type: gate  # Rusty.
      name: North
      x: 1.0
      y: 2
      transform: {{turn: {turn}, pivot: left}}
      half: {{x: 0.5, y: 0.1, z: 1}}
      opens_with: Rats
    - {{type: nest, name: Rats, position: {{x: 4, y: 5, z: 6}}}}
"""


@pytest.mark.parametrize(
    ("spelling", "quarter", "half"),
    [
        ("yaw", "90", "180"),
        ("euler", "{x: 0, y: 0, z: 90}", "{x: 0, y: 0, z: 180}"),
        ("wxyz", "{w: 0.7071068, x: 0, y: 0, z: 0.7071068}", "{w: 0.0, x: 0, y: 0, z: 1.0}"),
        ("xyzw", "[0, 0, 0.7071068, 0.7071068]", "[0, 0, 1.0, 0.0]"),
    ],
)
def test_a_games_own_layout_needs_no_code(spelling, quarter, half, edit):
    Path("levelsmith.toml").write_text(DUNGEON.format(rotations=spelling))
    Path("crypt.yaml").write_text(text := CRYPT.format(turn=quarter), newline="\n")
    level = read_level_file(Path("crypt.yaml")).level
    gate, nest = level.entities
    assert (level.name, level.settings, nest.position) == ("Crypt", {"ambient_strength": 0.5}, (4, 5, 6))
    assert (gate.position, gate.extras) == ((1, 2, 0), {"transform": {"pivot": "left"}})
    assert gate.fields == {"size": [1, 0.2, 2], "key": {"level": "Crypt", "entity": "Rats"}}
    assert rotations.rotate(gate.rotation, (1, 0, 0)) == pytest.approx((0, 1, 0), abs=1e-6)

    assert edit("crypt.yaml", "North", rotation=(0, 0, 1, 0)).text.content == CRYPT.format(turn=half)
    assert changes(text, edit("crypt.yaml", "North", position=(1, 3, 0)).text.content) == ["-y: 2", "+y: 3"]
    assert edit("crypt.yaml", "Rats", name="Bats").text.content == text.replace("Rats", "Bats")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[formats.mine]", "formats.mine.lists: a layout needs some"),
        ("[formats.babylon]", "a name of its own"),
        ("[formats.mine.lists.dor]", 'Did you mean "door"'),
        ('[formats.pvg.lists.doors]\nfields.sise = "s"', 'fields.sise: a door has no such field. Did you mean "size"'),
        ('[formats.pvg.lists.doors]\npositon = "p"', 'Did you mean "position"'),
        ('[formats.pvg.lists.doors]\nposition = "size"', 'share the key "size"'),
        ('[formats.pvg.lists.doors]\nposition = ["x", "y"]', "three"),
        ('[formats.pvg]\ngeometry_file = "../{level}.glb"', "inside the project"),
    ],
)
def test_a_mistake_in_a_layout_names_its_key(text, error):
    with pytest.raises(ReadError, match=error):
        parse_project(text)


def test_a_vector_that_odin_would_refuse_is_named_with_its_line():
    Path("bad.json").write_text('doors = [\n{ name = "A", pos = [1, 2, 3, 4] }\n]')
    with pytest.raises(ReadError, match=r'line 2: door "A": "pos" is .* not three numbers'):
        read_level_file(Path("bad.json"))
