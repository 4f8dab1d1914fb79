"""Layouts that are written by hand, on the things that real engines' files hold."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.errors import ReadError
from levelsmith.core.model.level import Entity
from levelsmith.exporters.level_files import read_level_file

from .scenes import Scene, data_of, detected, write

HAZEL = """\
Scene: Untitled
Entities:
  - Entity: 12837192831273
    TagComponent:
      Tag: Sky
    TransformComponent:
      Translation: [0, 0, 0]
      Rotation: [0, 0, 0]
      Scale: [1, 1, 1]
    SkyLightComponent:
      Intensity: 1
  - Entity: 9182736455647382
    TagComponent:
      Tag: Sun
    TransformComponent:
      Translation: [0, 0, 0]
      Rotation: [0.785398, 0, 0]
      Scale: [1, 1, 1]
    DirectionalLightComponent:
      Radiance: [1, 1, 1]
  - Entity: 5647382910564738
    TagComponent:
      Tag: Well
    TransformComponent:
      Translation: [0, 0, 0]
      Rotation: [0, 0, 0]
      Scale: [1, 1, 1]
    MeshComponent:
      AssetPath: assets\\meshes\\well.obj
"""


def opened(text, keys="", name="town.json", head=""):
    write("levelsmith.toml", f'format = "f"\n[formats.f]\n{head}\n[formats.f.lists.e]\nkind = "prop"\n{keys}\n')
    return Scene(read_level_file(write(name, text).absolute()))


def test_a_move_inside_a_list_of_components_changes_only_the_position():
    scene = opened('{"e":[{"name":"a","c":[{"p":[1,2,3]},{"mesh":"x"}]}]}', 'position = "c.0.p"')
    assert scene.changed("a", position=(2, 2, 3)).text.content == scene.text.replace("[1,", "[2,")
    assert data_of(scene.added(Entity("crate001", "prop", "b", (4, 5, 6))))["e"][1]["c"] == [{"p": [4, 5, 6]}]


def test_decimals_stay_decimals_through_a_move_a_copy_and_a_merge():
    scene = opened('{"e":[{"name":"a","position":[1.0,2.0,3.0],"mass":2.0}]}')
    moved = scene.changed("a", position=(2, 2, 3)).text.content
    assert moved == scene.text.replace("[1.0", "[2.0")
    copy = data_of(scene.copied("a"))["e"][1]
    assert repr((copy["position"], copy["mass"])) == "([1.0, 2.0, 3.0], 2.0)"
    ours, theirs = write("ours/town.json", moved), write("theirs/town.json", scene.text.replace(":2.0", ":777.0"))
    assert main(["merge", "town.json", str(ours), str(theirs)]) == 0
    assert ours.read_text(encoding="utf-8") == moved.replace(":2.0", ":777.0")


@pytest.mark.parametrize("position", ['{"$type":"Vec3","x":1,"y":2,"z":3}', "[1, 2]", '{"x": 1, "y": 2}'])
def test_a_position_keeps_its_keys_and_its_length(position):
    scene = opened(f'{{"e":[{{"name":"a","position":{position}}}]}}')
    output = scene.changed("a", position=(7, *scene["a"].position[1:]))
    assert (output.text.content, output.losses) == (scene.text.replace("1", "7"), ())


@pytest.mark.parametrize("position", [[1, 2], {"x": 1, "y": 2}])
def test_leaving_a_plane_is_reported(position):
    scene = opened({"e": [{"name": "a", "position": position}]})
    output = scene.changed("a", position=(1, 2, 5))
    assert output.text.content == scene.text
    assert ['"a"' in loss and "position" in loss for loss in output.losses] == [True]


def test_a_copy_of_an_entity_without_a_model_gains_none():
    entries = [{"name": "a", "position": [1, 2, 3]}, {"name": "b", "position": [4, 5, 6], "Mesh": {"path": "b.glb"}}]
    scene = opened({"e": entries}, 'fields.model = "Mesh.path"')
    assert data_of(scene.copied("a"))["e"][2] == {"name": "Copy", "position": [1, 2, 3]}
    as_blender_has_it = replace(scene["a"], id="copy0001", name="Copy", fields={"model": ""})
    assert "Mesh" not in data_of(scene.added(as_blender_has_it))["e"][2]


def test_a_misspelt_key_is_an_error_with_the_nearest_key():
    with pytest.raises(ReadError, match=r'"postion", but no entry has it. Did you mean "position"'):
        opened({"e": [{"name": "a", "position": [1, 2, 3]}]}, 'position = "postion"')


@pytest.mark.parametrize(("syntax", "text"), [("json", '{"e": null}'), ("json", '{"e": {}}'), ("yaml", "e:\n")])
def test_a_list_that_is_null_or_an_empty_map_is_empty(syntax, text):
    scene = opened(text, name=f"town.{syntax}", head=f'syntax = "{syntax}"')
    assert scene.entities == []
    assert scene.written([]).text.content == text


def test_a_map_in_place_of_the_list_is_named():
    with pytest.raises(ReadError, match='"e" is a map, where the layout wants a list'):
        opened({"e": {"a": {"position": [1, 2, 3]}}})


@pytest.mark.parametrize(
    ("syntax", "rest"),
    [
        ("json", '"hash": 12e4567'),
        ("json", '"//": "one", "//": "two"'),
        ("yaml", "hash: 12e4567\n"),
        ("yaml", "cells:\n  ? [0, 1]\n  : wall\n"),
        ("yaml", "script: !Game.Spin,Game\n  speed: 2\n"),
        ("yaml", "---\n"),
    ],
)
def test_what_no_layout_reads_is_kept(syntax, rest):
    if syntax == "json":
        text = f'{{"e": [{{"name": "a", "position": [9, 2, 3]}}], {rest}}}'
    else:
        text = f"e:\n  - name: a\n    position: [9, 2, 3]\n{rest}"
    scene = opened(text, name=f"town.{syntax}", head=f'syntax = "{syntax}"')
    assert scene.changed("a", position=(8, 2, 3)).text.content == text.replace("9", "8")


def test_a_hazel_scene_opens():
    assert Scene(read_level_file(write("town.hazel", HAZEL).absolute())).names == ["Sky", "Sun", "Well"]


def problems_in(name, capsys):
    capsys.readouterr()
    main(["check", name, "--json"])
    return [problem["code"] for problem in json.loads(capsys.readouterr().out)["problems"]]


@pytest.mark.parametrize("command", [["detect", "town.hazel"], ["new", ".", "--preset", "hazel"]])
def test_there_is_no_complaint_about_what_the_engine_wrote(command, capsys):
    write("assets/meshes/well.obj", "v 0 0 0\n")
    write("town.hazel", HAZEL)
    assert main(command) == 0
    assert problems_in("town.hazel", capsys) == []
    scene = Scene(read_level_file(Path("town.hazel").absolute()))
    output = scene.changed("Well", position=(1, 0, 0))
    assert output.losses == ()
    assert "assets\\meshes\\well.obj" in output.text.content


def test_only_an_exact_copy_of_an_engines_prop_is_stacked(capsys):
    origin = {"pos": [0, 0, 0]}
    things = [origin | {"name": name, "type": "Group"} for name in ("Props", "Enemies")]
    things += (origin | {"name": type, "type": type} for type in ("PointLight", "DirectionalLight"))
    things += (origin | {"name": name, "type": "Mesh", "model": f"{name}.glb"} for name in ("floor", "fence"))
    scene = detected({"things": things})
    assert problems_in("town.json", capsys) == []
    write("town.json", scene.copied("fence").text.content)
    assert problems_in("town.json", capsys) == ["stacked"]


def test_a_link_in_a_levels_settings_follows_its_entity_to_the_engines_id():
    write(
        "levelsmith.toml",
        'level.fields.exit.type = "ref"\n'
        '[formats.game]\nids = "numbers"\nsettings.exit = "exit"\nlists.doors = { kind = "door", id = "id" }\n',
    )
    link, door = {"level": "town", "entity": "gate"}, {"id": "gate", "kind": "door", "position": [0, 0, 0]}
    write("town.json", {"levelsmith": 1, "id": "one", "name": "town", "settings": {"exit": link}, "entities": [door]})
    assert main(["convert", "town.json", "-o", "out", "--format", "game"]) == 0
    level = read_level_file(Path("out/town.json").absolute()).level
    assert [entity.id for entity in level.entities] == ["1"]
    assert level.settings["exit"] == {"level": "town", "entity": "1"}
