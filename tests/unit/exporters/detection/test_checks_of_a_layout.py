"""What `detect` turns off is off only for the levels of its layout."""

from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.exporters.project.checking import check_paths

from .scenes import detected, write


def thing(component):
    return {"name": "Well", "components": {"Transform": {"pos": [1, 0, 0]}, component: {"depth": 2}}}


def codes_by_file():
    problems = check_paths([Path("town.json"), Path("cave.json")]).problems
    return {(found.file.name, found.problem.code, found.problem.severity) for found in problems}


@pytest.fixture(autouse=True)
def game():
    detected({"things": [thing("Water")]})
    write("town.json", {"things": [thing("Echo")]})
    write("old/cave.json", {"things": [thing("Echo")]})
    assert main(["convert", "old/cave.json", "-o", "new", "--format", "json"]) == 0
    Path("old/cave.json").unlink()
    Path("new/cave.json").rename("cave.json")


def test_a_level_in_another_format_is_still_checked():
    assert codes_by_file() == {("cave.json", "unknown-component", "warning")}


@pytest.mark.parametrize(("start", "is_reported"), [("town", False), ("cave", True)])
def test_a_rule_across_the_game_goes_by_the_level_that_it_names(start, is_reported):
    write("levelsmith.toml", f'start = "{start}"\n' + Path("levelsmith.toml").read_text("utf-8"))
    assert ((f"{start}.json", "no-player-start", "error") in codes_by_file()) == is_reported


def test_a_mistake_is_named_with_its_key(capsys):
    write("levelsmith.toml", Path("levelsmith.toml").read_text("utf-8").replace("orphaned-value", "orphan-value"))
    assert main(["check", "town.json"]) != 0
    assert "formats.game.checks.orphan-value" in "".join(capsys.readouterr())


def test_each_scene_of_a_file_has_the_checks_of_its_layout():
    def scenes(component):
        return {"scenes": [{"name": name, "things": [thing(component)]} for name in ("Inn", "Mill")]}

    assert main(["detect", str(write("village.json", scenes("Water")))]) == 0
    report = check_paths([write("village.json", scenes("Echo")).absolute()])
    assert (len(report.levels), report.problems) == (2, [])
