"""`levelsmith detect`, and the other commands on the files that it has described."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.project_file.loading import load_project
from levelsmith.exporters.level_files import read_level_file

from .scenes import Scene, detected, project_file, write


def town(well=(4.0, 0.0, 1.5), cart=(-3.0, 0.0, 6.0), mass=40.0):
    body = {"mass": mass, "layer": 2, "asleep": False, "surface": "wood", "offset": [0.0, 0.5, 0.0]}
    paint = {"tint": [1.0, 0.5, 0.0], "texture": "art/oak.png"}
    things = [
        {"id": 1, "name": "Well", "pos": well, "rot": [0.0, 90.0, 0.0], "components": {"Body": body}},
        {"id": 2, "name": "Cart", "pos": cart, "rot": [0.0, 0.0, 0.0], "components": {"Paint": paint}},
    ]
    return {"engine": "tin 0.3", "things": things}


def test_it_starts_a_project_in_the_formats_space(capsys):
    things = [{"name": name, "pos": [x, 900, 0]} for name, x in (("Well", 400), ("Cart", -300))]
    scene = detected({"gravity": [0, 0, -980], "things": things}, "maps/town.lvl")
    assert [entity.position for entity in scene.entities] == [(400, 900, 0), (-300, 900, 0)]
    project = project_file()
    assert (project["format"], project["levels"]) == ("lvl", "maps")
    assert project["space"] == {"up": "z", "handedness": "right", "units_per_meter": 100}
    found, assumed = capsys.readouterr().out.split("Assumed:")
    assert "2 entities in 1 level" in found
    assert "Z is up (gravity points down it)" in assumed
    assert "a metre is 100 units" in assumed
    assert '# Where the entities are.\npath = "things"' in Path("levelsmith.toml").read_text(encoding="utf-8")


def test_it_runs_in_a_process_of_its_own():
    """There it is the first to import the formats."""
    start = f"import runpy; runpy.run_path({str(Path(__file__).parents[3] / 'importing.py')!r})"
    code = f"{start}; from levelsmith.cli import main; raise SystemExit(main(['detect', 'town.json']))"
    write("town.json", town())
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_it_adds_to_the_nearest_project_file_and_keeps_what_is_there():
    own = '# Ours.\nformat = "yaml"\n\n[checks]\nno-player-start = "warning"\n'
    write("levelsmith.toml", "# The outer one.\n")
    write("inner/levelsmith.toml", own)
    assert main(["detect", str(write("inner/maps/town.json", town())), "--up", "z", "--name", "tin"]) == 0
    assert Path("levelsmith.toml").read_bytes() == b"# The outer one.\n"
    assert Path("inner/levelsmith.toml").read_text(encoding="utf-8").startswith(own)
    file = read_level_file(Path("inner/maps/town.json").absolute())
    assert (file.format.name, file.level.space.up) == ("tin", "z")
    assert (file.source.project.format, file.source.project.space.up) == ("yaml", "y")


def test_an_option_replaces_a_guess_and_is_no_assumption(capsys):
    assert main(["detect", str(write("town.json", town())), "--handedness", "left", "--euler-order", "ZXY"]) == 0
    assert project_file()["space"]["handedness"] == "left"
    assert project_file()["formats"]["game"]["euler_order"] == "ZXY"
    printed = capsys.readouterr().out
    assert "handed" not in printed
    assert "order" not in printed


def test_a_second_run_adds_only_new_components(capsys):
    detected(town())
    layouts, cave = project_file()["formats"], town()
    cave["things"][0]["components"]["Echo"] = {"delay": 0.5}
    detected(cave, "cave.json")
    assert project_file()["formats"] == layouts
    assert list(project_file()["components"]) == ["Body", "Paint", "Echo"]
    assert main(["detect", "cave.json", "--up", "z"]) == 2
    assert "[formats.game]" in capsys.readouterr().err


def test_several_files_make_one_layout():
    cave = town()
    cave["things"][1] |= {"parent": 1, "pos": [0.0, 0.0, 2.0]}
    assert main(["detect", str(write("town.json", town())), str(write("cave.json", cave))]) == 0
    assert list(project_file()["formats"]) == ["game"]
    # A quarter turn about Y takes the well's Z to X.
    assert Scene(read_level_file(Path("cave.json").absolute()))["Cart"].position == pytest.approx((6, 0, 1.5))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"items": [{"name": "Sword", "price": 3}]}', "no list or map of things that have a position"),
        ("Just a note.", "neither JSON nor YAML"),
        ("", "empty"),
        ('{"things": [{"pos": [1, 2, 3]},\n{"pos": [1, null, 3]},\n{"pos": [4, 5, 6]}]}', "line 2"),
        ('{"things": [\n{"pos": [1, 2, 3]},\n{"pos": [1, 2', "line 3"),
    ],
)
def test_a_file_without_entities_is_refused_with_the_reason(content, reason, capsys):
    assert main(["detect", str(write("notes.txt", content))]) == 2
    error = capsys.readouterr().err
    assert "notes.txt" in error
    assert reason in error
    assert not Path("levelsmith.toml").exists()


def test_a_file_that_is_unlike_the_others_is_named(capsys):
    assert main(["detect", str(write("town.json", town())), str(write("prices.json", {"sword": 3}))]) == 2
    assert "prices.json: it is not laid out as the other files are" in capsys.readouterr().err
    assert not Path("levelsmith.toml").exists()


def test_an_unknown_file_points_to_detect(capsys):
    assert main(["check", str(write("town.json", town()))]) == 2
    assert "levelsmith detect" in capsys.readouterr().out


def test_the_other_commands_just_work_afterwards(capsys):
    detected(town())
    assert main(["check", "town.json"]) == 0
    assert "No problems" in capsys.readouterr().out

    assert main(["convert", "town.json", "-o", "out", "--format", "json"]) == 0
    converted = json.loads(Path("out/town.json").read_bytes())["entities"]
    assert [(it["name"], it["position"]) for it in converted] == [("Well", [4, 0, 1.5]), ("Cart", [-3, 0, 6])]

    write("ours/town.json", town(well=(5.0, 0.0, 1.5)))
    write("theirs/town.json", town(cart=(-3.0, 0.0, 7.0), mass=777.0))
    capsys.readouterr()
    assert main(["diff", "town.json", "ours/town.json"]) == 1
    printed = capsys.readouterr().out
    assert "Well" in printed
    assert "Cart" not in printed

    assert main(["merge", "town.json", "ours/town.json", "theirs/town.json"]) == 0
    both = write("both.txt", town(well=(5.0, 0.0, 1.5), cart=(-3.0, 0.0, 7.0), mass=777.0))
    assert Path("ours/town.json").read_bytes() == both.read_bytes()


def test_components_get_their_fields_types_and_defaults():
    detected(town())
    components = load_project(Path("levelsmith.toml").absolute()).components
    fields = {
        name: (spec.type, spec.default) for it in ("Body", "Paint") for name, spec in components[it].fields.items()
    }
    assert fields == {
        "mass": ("float", 40),
        "layer": ("int", 2),
        "asleep": ("bool", False),
        "surface": ("string", "wood"),
        "offset": ("vec3", [0, 0.5, 0]),
        "tint": ("color", [1, 0.5, 0]),
        "texture": ("string", ""),
    }


def test_text_from_a_file_stays_text_in_the_project_file_and_the_terminal(capsys):
    odd = 'a"]\n[play]\ncommand = "x\x1b[2J'
    things = [{"name": "Well", "pos": [1, 2, 3], "components": {'B"]': {"note": odd, odd: 1}, odd: {}}}]
    assert detected({"things": things, odd: [{"pos": [0, 0, 0]}]}).names[0] == "Well"
    assert "play" not in project_file()
    assert project_file()["components"]['B"]']["fields"]["note"]["type"] == "string"
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("name", ["own.json", "own.yaml"])
def test_a_key_may_stand_twice_with_one_value_but_not_in_a_native_file(name, capsys):
    text = '{"sky": "day", "things": [{"name": "Well", "pos": [1, 2, 3]}],\n"sky": "day"}'
    assert detected(text).changed("Well", position=(7, 2, 3)).text.content == text.replace("1", "7")
    assert main(["check", str(write(name, '{"levelsmith": 1, "name": "own", "entities": [],\n"name": "own"}'))]) == 2
    assert 'Duplicate key "name"' in capsys.readouterr().out
