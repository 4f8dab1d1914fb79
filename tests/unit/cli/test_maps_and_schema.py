import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from levelsmith.cli import main

EXAMPLES = Path(__file__).parents[3] / "examples"
SVG = "{http://www.w3.org/2000/svg}"
NASTY = '</text><script>alert("x")</script> & \x01'


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_level(name, *entities, **keys):
    Path("levels").mkdir(exist_ok=True)
    level = {"levelsmith": 1, "name": name, "entities": list(entities), **keys}
    Path(f"levels/{name}.json").write_text(json.dumps(level), encoding="utf-8")


def door(name, position, level, target):
    fields = {"target": {"level": level, "entity": target}}
    return {"id": name, "kind": "door", "position": position, "fields": fields}


def drawn(path):
    assert main(["map", path, "-o", "map.svg"]) == 0
    return ElementTree.parse("map.svg").getroot()


def corners(shape):
    return [tuple(map(float, pair.split(","))) for pair in shape.get("points").split()]


def test_a_level_from_above():
    wall = {"id": "w", "kind": "collider", "position": [0, 0, 0], "rotation": [0, 0.707107, 0, 0.707107]}
    layer = {"palette": [{"name": "grass"}], "rows": [[1, 1, 0, 1]], "edges": [[0, 0, 0, 1, 1, 0]]}
    write_level(
        "town",
        wall | {"fields": {"size": [8, 1, 2]}},
        {"id": "s", "name": NASTY, "kind": "spawner", "position": [3, 0, 4]},
        door("Gate", [-3, 0, 0], "town", "s"),
        door("Exit", [-3, 0, 2], "cave", "x"),
        layers=[layer],
    )
    svg = drawn("levels/town.json")
    texts = [text.text for text in svg.iter(f"{SVG}text")]
    assert {NASTY.replace("\x01", "\ufffd"), "→ cave", "Door (2)", "grass"} <= set(texts)
    assert not list(svg.iter(f"{SVG}script"))
    xs, ys = zip(*corners(next(svg.iter(f"{SVG}polygon"))), strict=True)
    assert (max(ys) - min(ys)) / (max(xs) - min(xs)) == pytest.approx(4, abs=0.01)
    spawner = next(svg.iter(f"{SVG}circle"))
    assert (float(spawner.get("cx")) > max(xs), float(spawner.get("cy"))) == (True, pytest.approx(max(ys), abs=0.02))
    assert svg.find("*[@class='tiles']").get("d").count("z") == 2
    assert svg.find("*[@class='walls']").get("d").count("M") == 1
    assert len(svg.findall("*[@class='link']")) == 1


def test_a_project_marks_what_nothing_reaches():
    Path("levelsmith.toml").write_text('start = "town"', encoding="utf-8")
    write_level("town", door("Gate", [0, 0, 0], "cave", "In"))
    write_level("cave", door("In", [0, 0, 0], "town", "Gate"))
    write_level("attic", door("Hatch", [0, 0, 0], "town", "Gate"))
    svg = drawn(".")
    assert [group.find(f"{SVG}text").text for group in svg.findall("*[@class='level unreachable']")] == ["attic"]
    assert len(svg.findall("*[@class='link']")) == 3


def validator(folder, capsys):
    assert main(["schema", str(folder)]) == 0
    schema = json.loads(capsys.readouterr().out)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/levels/*.json")), ids=lambda path: path.stem)
def test_exported_levels_fit_their_projects_schema(path, capsys):
    validator(path.parent.parent, capsys).validate(json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    ("change", "fits"),
    [
        ({"fields": {"gold": 3, "loot": ["sword"], "guard": None, "unknown": 1}}, True),
        ({"fields": {"gold": -1}}, False),
        ({"fields": {"gold": 1.5}}, False),
        ({"fields": {"loot": ["axe"]}}, False),
        ({"fields": {"guard": {"entity": "a"}}}, False),
        ({"components": {"Health": {"max": "ten"}}}, False),
        ({"kind": "trigger", "fields": {"shape": "polygon", "outline": [[0, 0], [1, 0], [0, 1]]}}, True),
        ({"kind": "trigger", "fields": {"shape": "polygon", "outline": [[0, 0], [1, 0]]}}, False),
        ({"kind": "trigger", "fields": {"shape": "ball"}}, False),
        ({"kind": "chets"}, False),
        ({"position": [0, 0]}, False),
    ],
)
def test_the_schema_knows_the_projects_kinds(change, fits, capsys):
    Path("levelsmith.toml").write_text(
        '[kinds."a/chest"]\nfields.gold = { type = "int", min = 0 }\nfields.guard = { type = "ref" }\n'
        'fields.loot = { type = "enum", values = ["sword"], list = true }\n'
        '[components.Health]\nfields.max = { type = "int" }',
        encoding="utf-8",
    )
    chest = {"id": "a", "kind": "a/chest", "position": [0, 0, 0]} | change
    assert validator(".", capsys).is_valid({"levelsmith": 1, "entities": [chest]}) == fits


@pytest.mark.parametrize(
    ("mark", "fits"), [({"levelsmith_prefab": 1}, True), ({"levelsmith_prefab": "one"}, False), ({}, False)]
)
def test_a_prefabs_file_fits_by_its_own_mark(mark, fits, capsys):
    gate = door("Gate", [0, 0, 0], "", "Other")
    assert validator(".", capsys).is_valid(mark | {"name": "Post", "entities": [gate]}) == fits
