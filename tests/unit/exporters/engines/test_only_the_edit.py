"""An edit is only that edit, also in Babylon and Helios, and with the keys of a layout that those two brought."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from levelsmith.core.errors import ReadError
from levelsmith.core.geometry import rotations
from levelsmith.core.model.level import Entity
from levelsmith.exporters.level_files import read_level_file, render_level

from ....engine_scenes import changes

LAMPS = """
format = "lamps"
[formats.lamps]
space.handedness = "{handedness}"
[formats.lamps.lists.lamps]
kind = "light"
rotations = "direction"
rotation = {{ key = "aim", default = [0, -1, 0] }}
fields.type = {{ key = "type", default = "SPOT", values = {{ spot = "SPOT", directional = "SUN" }} }}
fields.angle = {{ key = "cone", radians = true, default = 0.5 }}
"""


def scene(format, position, more=""):
    """Write a scene with the one entity A, and return its path."""
    components = f'{{"position": {position}}}{more}'
    if format == "babylon":
        text = f'{{"entities": {{"A": {{"layer": 7, "components": {{"MeshPrimitive": {components}}}}}}}}}\n'
    else:
        text = f'scene:\n  entities:\n    - {{name: A, layer: 7, components: {{"Transform": {components}}}}}\n'
    path = Path("a.json" if format == "babylon" else "a.hvescn")
    path.write_text(text)
    return path


def with_added(path, make):
    file = read_level_file(path)
    level = replace(file.level, entities=[*file.level.entities, make(file.level.entities[0])])
    data = yaml.safe_load(render_level(level, file.format, file, path, file.source.project).text.content)
    return data["scene"]["entities"][-1] if "scene" in data else [*data["entities"].values()][-1]


each_format = pytest.mark.parametrize("format", ["babylon", "helios"])


@each_format
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[1.0, 2.0, 3.0]", "[2.0, 2.0, 3.0]"),
        ("[1.5, 2.0, 3.0]", "[2.0, 2.0, 3.0]"),
        ("[1.5, 2, 3]", "[2, 2, 3]"),
    ],
)
def test_a_move_keeps_the_shape_and_the_number_type(format, before, after, edit):
    path = scene(format, before)
    assert after in edit(path, "A", position=(2, 2, 3)).text.content


def test_a_babylon_map_keeps_its_keys_and_leaving_its_plane_is_reported(edit):
    output = edit(scene("babylon", '{"$type": "Vec2", "x": 1, "y": 2}'), "A", position=(4, 2, 5))
    assert '{"$type": "Vec2", "x": 4, "y": 2}' in output.text.content
    assert 'Prop "A": Babylon can\'t express position' in output.losses


@each_format
def test_a_shape_that_the_engine_does_not_take_is_refused(format):
    with pytest.raises(ReadError, match=r'"position" is \[1, 2\], which is not three numbers'):
        read_level_file(scene(format, "[1, 2]"))


@each_format
@pytest.mark.parametrize(("spelled", "number_type"), [("2.0", float), ("2", int)])
def test_a_copy_keeps_the_number_type(format, spelled, number_type):
    path = scene(format, "[1, 2, 3]", f', "RigidBody": {{"mass": {spelled}}}')
    copy = with_added(path, lambda first: replace(first, id="b", name="B"))
    assert type(copy["components"]["RigidBody"]["mass"]) is number_type


@pytest.mark.parametrize(("format", "component"), [("babylon", "MeshPrimitive"), ("helios", "Transform")])
def test_a_new_entity_has_its_siblings_keys_but_not_their_components(format, component):
    entry = with_added(scene(format, "[1, 2, 3]", ', "AudioSource": {}'), lambda _: Entity("b", "prop", "B"))
    assert (entry["layer"], list(entry["components"])) == (7, [component])


def test_a_babylon_primitive_among_doors_is_neither_a_door_nor_invisible():
    door = {"tags": ["door"], "components": {"MeshPrimitive": {"visible": False, "width": 3}}}
    Path("a.json").write_text(json.dumps({"entities": {"A": door, "B": door}}))
    ball = Entity("c", "prop", "C", components={"MeshPrimitive": {"primitive": "sphere"}})
    written = {"components": {"MeshPrimitive": {"primitive": "sphere", "position": [0, 0, 0]}}}
    assert with_added(Path("a.json"), lambda _: ball) == written


def test_an_entity_that_becomes_a_light_keeps_how_the_rest_is_spelled(edit):
    path = Path("a.hvescn")
    path.write_text("scene:\n  entities:\n    - name: 123\n      components:\n        RenderLayers: {mask: 010}\n")
    lines = edit(path, "123", kind="light").text.content.splitlines()
    assert {*path.read_text().splitlines(), "        PointLight:"} <= set(lines)


def test_a_second_light_on_an_entity_outlives_a_move(edit):
    lights = "    DirectionalLightComponent: {Intensity: 1}\n    PointLightComponent: {Intensity: 2}\n"
    text = f"Scene: A\nEntities:\n  - Entity: 5\n    TransformComponent: {{Translation: [0, 0, 0]}}\n{lights}"
    Path("a.hazel").write_text(text)
    moved = edit("a.hazel", "5", position=(1, 0, 0)).text.content
    assert changes(text, moved)[1:] == ["+TransformComponent: {Translation: [1, 0, 0]}"]


@pytest.mark.parametrize(("handedness", "ahead"), [("right", (0, 0, -1)), ("left", (0, 0, 1))])
def test_a_layout_has_defaults_directions_radians_and_words_of_its_own(handedness, ahead, edit):
    Path("levelsmith.toml").write_text(LAMPS.format(handedness=handedness))
    Path("a.json").write_text('{"lamps": [{"name": "A", "position": [0, 0, 0]}]}')
    (lamp,) = read_level_file(Path("a.json")).level.entities
    assert lamp.fields == {"type": "spot", "angle": 28.6479}
    assert rotations.rotate(lamp.rotation, ahead) == pytest.approx((0, -1, 0))
    output = edit("a.json", "A", rotation=rotations.IDENTITY, fields={"type": "directional", "angle": 90})
    written = {"name": "A", "position": [0, 0, 0], "aim": list(ahead), "type": "SUN", "cone": 1.5708}
    assert json.loads(output.text.content)["lamps"] == [written]


@pytest.mark.parametrize(
    ("key", "cause"), [('"aim": [0, 0, 0]', "not a direction"), ('"cone": "wide"', '"cone": "wide" is not a number')]
)
def test_a_wrong_value_of_such_a_key_is_named_with_its_line(key, cause):
    Path("levelsmith.toml").write_text(LAMPS.format(handedness="right"))
    Path("a.json").write_text(f'{{"lamps": [{{"name": "A", "position": [0, 0, 0],\n{key}}}]}}')
    with pytest.raises(ReadError, match=f'a.json, line 2: light "A": .*{cause}'):
        read_level_file(Path("a.json"))
