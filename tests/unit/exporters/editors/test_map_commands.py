"""The command line on LDtk and Tiled files."""

import json
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.level_files import read_level_file

from ....other_editors import objects, tile_layer, tmx, world, write

CHEST = '<object id="1" type="chest" x="8" y="8"><properties>{}</properties></object>'


def test_convert_starts_a_project_for_the_kinds(capsys):
    write("world.ldtk", world())
    assert main(["convert", "world.ldtk", "-o", "out", "--format", "yaml"]) == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["hall.yaml", "levelsmith.toml", "vault.yaml"]
    assert capsys.readouterr().err.count("world.ldtk: Not carried over: null, where a field can't be empty") == 1
    assert main(["check", "out"]) == 0
    assert "2 levels" in capsys.readouterr().out
    assert main(["diff", "world.ldtk", "out/vault.yaml"]) == 0
    before = Path("out/levelsmith.toml").read_bytes()
    assert main(["convert", "world.ldtk", "-o", "out", "--format", "yaml"]) == 0
    assert Path("out/levelsmith.toml").read_bytes() == before


@pytest.mark.parametrize(
    "kinds",
    [
        '[kinds.chest]  # Mine\ncolor = "#ff0000"\nfields.gold = { type = "string" }\n',
        'kinds = { chest = { color = "#ff0000", fields = { gold = { type = "string" } } } }  # Mine\n',
    ],
)
def test_convert_adds_to_a_project_and_changes_nothing_in_it(kinds, capsys):
    write("game/levelsmith.toml", kinds + '[space]\nup = "z"\nunits_per_meter = 64\n')
    properties = '<property name="gold" type="int" value="5"/><property name="open" type="bool" value="true"/>'
    tmx(objects(CHEST.format(properties), '<object id="2" type="sign post"/>'))
    assert main(["convert", "town.tmx", "-o", "game/levels", "--format", "json"]) == 0
    assert 'Field "gold" of "chest" keeps the project\'s definition' in capsys.readouterr().err
    project = project_for(Path("game"))
    assert "# Mine" in project.file.read_text()
    assert project.kinds["chest"].color == (1, 0, 0)
    assert {name: it.type for name, it in project.kinds["chest"].fields.items()} == {"gold": "string", "open": "bool"}
    assert "sign_post" in project.kinds
    chest = read_level_file(Path("game/levels/town.json")).level.entities[0]
    assert (chest.position, chest.fields) == ((32, -32, 0), {"gold": 5, "open": True})


def test_a_map_is_never_written(capsys):
    data = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": []}
    source = write("town.json", data)
    assert main(["convert", "town.json", "-o", ".", "--format", "json", "--force"]) == 1
    assert main(["convert", "town.json", "-o", "out", "--format", "tiled"]) == 2
    assert capsys.readouterr().err.count("only read") == 2
    assert json.loads(source.read_bytes()) == data


def test_check_knows_the_maps_kinds_and_follows_its_links(capsys):
    data = world()
    data["levels"][1]["layerInstances"][0]["entityInstances"] = []
    data["levels"][0]["layerInstances"][0]["entityInstances"][0]["fieldInstances"][1]["__value"] = 10
    write("world.ldtk", data)
    assert main(["check", "world.ldtk", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["levels"] == 2
    assert {it["code"] for it in report["problems"]} == {"broken-link", "out-of-range", "not-carried-over"}
    assert not Path("levelsmith.toml").exists()


def test_diff_goes_level_by_level_and_reads_each_versions_own_files(capsys):
    for folder, x in (("old", 16), ("new", 0)):
        data = world()
        vault = data["levels"][1]
        vault["layerInstances"][0]["entityInstances"][0]["px"] = [x, 0]
        write(f"{folder}/world/vault.ldtkl", vault)
        vault |= {"layerInstances": None, "externalRelPath": "world/vault.ldtkl"}
        write(f"{folder}/world.ldtk", data)
    assert main(["diff", "old/world.ldtk", "new/world.ldtk", "--json"]) == 1
    assert [(it["level"], it["id"]) for it in json.loads(capsys.readouterr().out)["changes"]] == [("vault", "gate")]
    assert main(["diff", str(tmx(tile_layer("1,0,0,0,0,0"), "a.tmx")), str(tmx(tile_layer("1,0,0,0,0,0")))]) == 0


def test_map_draws_the_levels_or_one_of_them():
    write("world.ldtk", world())
    assert main(["map", "world.ldtk", "-o", "all.svg"]) == 0
    assert main(["map", "world.ldtk", "-o", "one.svg", "--level", "vault"]) == 0
    assert main(["map", "world.ldtk", "-o", "no.svg", "--level", "attic"]) == 2
    assert all(name in Path("all.svg").read_text(encoding="utf-8") for name in ("hall", "vault"))
    assert "Gate" in Path("one.svg").read_text(encoding="utf-8")
