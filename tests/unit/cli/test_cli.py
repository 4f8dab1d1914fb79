"""The commands that need no Blender, on Levelsmith's own formats."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from levelsmith.cli import main

TOWN_LEVELS = Path(__file__).parents[3] / "tests" / "town" / "levels"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(TOWN_LEVELS, "in")


def test_new_writes_a_preset_once():
    assert main(["new", "game", "--preset", "isometric"]) == 0
    project = tomllib.loads(Path("game/levelsmith.toml").read_text(encoding="utf-8"))
    assert (project["space"]["up"], project["grid"]) == ("z", {"tile": 64, "size": [20, 20]})
    assert main(["new", "game"]) == 1


def test_convert_there_and_back_gives_the_same_bytes_and_takes_the_geometry_along():
    assert main(["convert", "in/town.json", "-o", "yaml", "--format", "yaml"]) == 0
    assert yaml.safe_load(Path("yaml/town.yaml").read_bytes()) == json.loads(Path("in/town.json").read_bytes())
    assert main(["convert", "yaml/town.yaml", "-o", "back", "--format", "json"]) == 0
    for name in ("town.json", "town.glb"):
        assert Path("back", name).read_bytes() == Path("in", name).read_bytes()


@pytest.mark.parametrize(("first", "second"), [("json", "pvg"), ("pvg", "json")])
def test_convert_replaces_a_level_in_another_format_only_by_force(first, second, capsys):
    assert main(["convert", "in/town.json", "-o", "out", "--format", first]) == 0
    before, again = Path("out/town.json").read_bytes(), ["convert", "out/town.json", "-o", "out", "--format", second]
    assert main(again) == 1
    assert re.search(f'town.json, which holds "town" as [^.]*{first.upper()}', capsys.readouterr().err)
    assert Path("out/town.json").read_bytes() == before
    assert main([*again, "--force"]) == 0
    assert Path("out/town.json").read_bytes() != before


def test_the_format_is_told_from_the_content():
    Path("TOWN.TXT").write_text("levelsmith: 1\nname: town\n", encoding="utf-8")
    assert main(["convert", "TOWN.TXT", "-o", "out", "--format", "json"]) == 0
    assert json.loads(Path("out/town.json").read_bytes())["name"] == "town"


def test_broken_json_does_not_pass_as_yaml(capsys):
    Path("town.json").write_text('{"levelsmith": 1,\n"name": town}', encoding="utf-8")
    assert main(["convert", "town.json", "in/house.json", "-o", "out", "--format", "json"]) == 2
    assert "town.json, line 2: " in capsys.readouterr().err
    assert Path("out/house.json").exists()


def test_a_levels_name_cannot_leave_the_folder():
    Path("x.json").write_text('{"levelsmith": 1, "name": "../escaped"}', encoding="utf-8")
    assert main(["convert", "x.json", "-o", "out", "--format", "json"]) == 1
    assert not list(Path().rglob("escaped*"))


@pytest.mark.parametrize(
    "arguments", [[], ["convert"], ["new", "x", "--preset", "nope"], ["import", "a", "-o", "b.txt"]]
)
def test_a_wrong_call_is_status_2(arguments):
    assert main(arguments) == 2


def test_wildcards_work_without_a_shell_that_expands_them(tmp_path):
    levels = shutil.copytree(Path(__file__).parents[3] / "tests/town/levels", tmp_path / "game [old]")
    assert main(["convert", str(levels / "*.json"), "-o", str(tmp_path / "out"), "--format", "yaml"]) == 0
    assert sorted(path.name for path in (tmp_path / "out").glob("*.yaml")) == ["house.yaml", "town.yaml"]
    assert main(["check", str(levels / "*.yaml")]) == 2


def in_a_process(*arguments, **options):
    script = (
        "import runpy, sys; runpy.run_path(sys.argv[1]); from levelsmith.cli import main; sys.exit(main(sys.argv[2:]))"
    )
    command = [sys.executable, "-c", script, Path(__file__).parents[2] / "importing.py", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, check=False, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows tells a closed pipe from no other fault")
def test_a_reader_that_stops_early_gets_no_complaint():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert in_a_process("check", "in", stdout=pipe).stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names don't depend on the locale")
def test_a_name_that_the_locale_cannot_spell_is_named():
    Path("a.json").write_text('{"levelsmith": 1, "name": "Tür"}', encoding="utf-8")
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = in_a_process("convert", "a.json", "-o", "out", "--format", "yaml", env=ascii_locale)
    assert re.fullmatch(rb"error: .*T\\xfcr.*UTF-8 locale\n", done.stderr)


@pytest.mark.parametrize("command", [["check"], ["map", "-o", "a.svg"]])
def test_a_unit_too_small_to_divide_by_is_refused(command, capsys):
    Path("a.json").write_text('{"levelsmith": 1, "space": {"units_per_meter": 5e-324}}', encoding="utf-8")
    assert main([*command, "a.json"]) == 2
    assert "units_per_meter" in "".join(capsys.readouterr())
