"""`levelsmith check`, on the examples and on damaged copies of one."""

import json
import shutil
from pathlib import Path

import pytest

from levelsmith.cli import main

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES / "game", tmp_path / "game")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check(capsys):
    def run(*paths):
        status = main(["check", *map(str, paths), "--json"])
        return status, [(found["code"], found["file"]) for found in json.loads(capsys.readouterr().out)["problems"]]

    return run


def edit(level, name, **changes):
    path = Path(f"game/levels/{level}.json")
    data = json.loads(path.read_bytes())
    entity = next(entity for entity in data["entities"] if entity["name"] == name)
    for key, value in changes.items():
        (entity if key in entity else entity["fields"])[key] = value
    path.write_text(json.dumps(data, indent=2), encoding="utf-8")
    return entity


@pytest.mark.parametrize("name", ["game", "starter"])
def test_the_examples_check_clean(name, check):
    assert check(EXAMPLES / name) == (0, [])


def test_the_example_game_has_a_locked_door_whose_key_is_of_its_own_kind():
    key = edit("forest", "Crypt Key")
    door = edit("village", "Crypt Door")["fields"]
    assert (key["kind"], door["target"]["level"]) == ("pickup", "crypt")
    assert door["key"] == {"level": "forest", "entity": key["id"]}


def test_output_for_people_and_for_tools(capsys):
    trigger = edit("village", "Welcome", event="")
    message = 'Trigger "Welcome": it does nothing. Give it an event or targets'
    assert main(["check", "game"]) == 1
    first, last = capsys.readouterr().out.splitlines()
    assert first == f"game/levels/village.json: error: {message} [empty-trigger]"
    assert last.startswith("1 error in ")
    assert main(["check", "game/levels/village.json", "--json"]) == 1
    problem = {"code": "empty-trigger", "severity": "error", "message": message, "file": "game/levels/village.json"}
    assert json.loads(capsys.readouterr().out) == {
        "levels": 1,
        "errors": 1,
        "warnings": 0,
        "problems": [problem | {"line": None, "level": "village", "entity": trigger["id"]}],
    }


@pytest.mark.parametrize("paths", ["game", "game/levels", "game/levelsmith.toml", "game game/levels/village.json"])
def test_the_key_locked_in_is_found_once_however_the_project_is_named(paths, check):
    edit("village", "Crypt Door", key={"level": "crypt", "entity": edit("crypt", "Treasure Chest")["id"]})
    assert check(*paths.split()) == (1, [("key-behind-door", "game/levels/village.json")])


def test_a_file_answers_only_for_itself_but_its_links_are_followed(check):
    edit("forest", "Crypt Key", id="another")
    assert check("game/levels/forest.json") == (0, [])
    assert check("game/levels/village.json") == (1, [("broken-link", "game/levels/village.json")])


def test_a_copy_outside_the_levels_folder_stands_in_for_its_level(check):
    shutil.copytree("game/levels", "game/build")
    assert check("game/build/forest.json") == check("game/build") == (0, [])


def test_a_lone_file_passes_with_warnings_for_what_only_its_project_knows(check):
    for name in ("forest.json", "forest.glb"):
        shutil.copy(f"game/levels/{name}", name)
    status, problems = check("forest.json")
    assert (status, set(problems)) == (0, {("unknown-kind", "forest.json")})
    Path("forest.glb").unlink()
    assert ("missing-asset", "forest.json") in check("forest.json")[1]


def test_without_a_project_links_are_followed_among_what_is_given(check):
    edit("forest", "Crypt Key", id="another")
    Path("game/levelsmith.toml").unlink()
    assert check("game/levels/village.json")[0] == 0
    for paths in (["game"], ["game/levels"], ["game/levels/village.json", "game/levels/forest.json"]):
        assert ("broken-link", "game/levels/village.json") in check(*paths)[1]


@pytest.mark.parametrize("path", ["game", "game/levels/forest.json"])
def test_a_duplicate_id_is_a_finding_and_breaks_no_link_into_its_level(path, check):
    edit("forest", "Slimes", id=edit("forest", "Ambush")["id"])
    assert check(path) == (1, [("duplicate-id", "game/levels/forest.json")])


def test_unreadable_input_is_named_and_the_rest_is_still_checked(check):
    Path("game/levels/forest.json").write_text('{"levelsmith": 1, "entities": [', encoding="utf-8")
    edit("village", "Welcome", event="")
    expected = [("unreadable", "game/levels/forest.json"), ("empty-trigger", "game/levels/village.json")]
    assert check("game") == (2, expected)


@pytest.mark.parametrize("path", ["nowhere.json", "game/game.blend", "game/models", "game/LICENSE"])
def test_what_holds_no_level_is_a_wrong_call(path, check):
    assert check(path) == (2, [("unreadable", path)])


def test_a_mistake_in_the_project_file_is_named(check):
    Path("game/levelsmith.toml").write_text("strat = 1", encoding="utf-8")
    assert check("game") == (2, [("unreadable", "game/levelsmith.toml")])


@pytest.mark.parametrize(
    ("door", "trigger", "codes"),
    [
        ('leads_to = "house"', 'says = "hello"', []),
        ("", "", ["door-no-target", "empty-trigger"]),
    ],
)
def test_an_engines_own_file_is_not_held_to_fields_that_it_lacks(door, trigger, codes, check):
    # The wall is where a door's default arrival would be.
    text = f"""
        objects = []
        static_geometry = [{{ center = [0, 1, 1], size = [4, 2, 1] }}]
        doors = [{{ pos = [0, 1, 0] {door} }}]
        triggers = [{{ pos = [5, 1, 0] {trigger} }}]
        entity_spawners = []
    """
    Path("town.json").write_text(text, encoding="utf-8")
    assert check("town.json") == (1 if codes else 0, [(code, "town.json") for code in codes])
