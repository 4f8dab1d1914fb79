"""Each loader, built by its real compiler, holds what Python does."""

import json
import os
import re
from dataclasses import replace

import pytest

from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import load_project
from levelsmith.exporters.live import writing
from levelsmith.exporters.live.files import LiveReader, Player, live_file, read_player

from ...live_level import LiveLevel
from ..conftest import output_of
from .conftest import HERE, SANITIZED
from .expected import assert_holds

TEXT = (HERE / "town.json").read_text("utf-8")
TOWN = json.loads(TEXT)
PROJECT = load_project(HERE / "levelsmith.toml")
EXPORTED = sorted(HERE.parents[2].glob("tests/town/levels/*.json"))


def level_of(data):
    entities = []
    for keys in map(dict, data["entities"]):
        extras = {key: keys.pop(key) for key in ("prefab", "local") if key in keys}
        entities.append(Entity(**{"name": keys["id"]} | keys, extras=extras))
    return Level(data["id"], data["name"], settings=data["settings"], entities=entities, layers=data["layers"])


def edits():
    """Yield the level after each step of a designer's work, which ends with all of it undone."""
    level = first = level_of(TOWN)
    full, bare, gate, *others = first.entities
    ground = first.layers[0]
    for step in range(8):
        yield (level := replace(level, entities=[full, bare, replace(gate, position=(step / 4, 2, 3)), *others]))
    new = [Entity(f"new{number}", "light", "Lamp é", fields={"type": "spot"}) for number in range(5)]
    yield (level := replace(level, entities=[replace(bare, fields=full.fields), *new, replace(gate, kind="gone")]))
    yield (level := replace(level, settings={"music": "loud.ogg", "grid": {"tile": 2}}))
    painted = ground | {"origin": [-18, -17], "rows": [[2, 0], [0, 4]], "pieces": [[5, 0], [0, 1]], "turns": []}
    painted |= {"variants": [], "palette": [*ground["palette"], {"name": "acid", "fields": {"hiss": True}}]}
    yield (level := replace(level, layers=[painted | {"edges": [[0, 0, 1, 3, 0, 2], [1, 1, 1, 3, 0, 0]]}, {}, ground]))
    yield replace(level, layers=[ground | {"height": 4}])
    yield replace(level, layers=[])
    yield first


@pytest.mark.parametrize("path", [HERE / "town.json", *EXPORTED], ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_level_has_the_values_that_python_finds(game, path):
    data = json.loads(path.read_bytes())
    assert game("load", path) is None
    assert_holds(game, data, LiveLevel.of(data), PROJECT)


def test_a_game_reaches_them_by_name(game):
    game("load", HERE / "town.json")
    assert game("play") == [2, "Gate", False, True, 7, 5, 50, 7, 2]


def test_a_file_that_was_edited_by_hand_is_the_same_level(game, tmp_path):
    text = TEXT.replace('"name": "town",', '// Its "name" is the file\'s.').replace("{}\n  ]", "{}, /* [ * */\n  ],")
    (tmp_path / "town.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert game("load", tmp_path / "town.json") is None
    assert_holds(game, TOWN, LiveLevel.of(TOWN), PROJECT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"levelsmith": 1', '"levelsmith": 2', "its version is newer"),
        ('"levelsmith": 1', '"version": 1', "this is not a file of Levelsmith's"),
        ('"id": "w2q8z0rd",', "<<<<<<< HEAD", "this is not JSON"),
        ('"open": false', '"open": 0', 'entity "Trésor 😀": fields.open: .*0'),
        ('"weight": 7.0', '"weight": 7.5', 'entity "Trésor 😀": fields.bag.drops.0.weight: .*7.5'),
        ('"metal": "iron"', '"metal": 3', "fields.metal: "),
        ('"enums": ["x"]', '"enums": "x"', "fields.enums: "),
        ('"kind": "door"', '"kind": 3', 'entity "Gate": kind: '),
        ('"position": [1, 2, 3], "rotation"', '"position": [1, 2], "rotation"', 'entity "Gate": position: '),
        ('"kind": "chest", "position": [0, 0, 0]', '"kind": "chest"', 'entity "bare": position: it is missing'),
        ('"id": "bare"', '"id": "full"', 'entity "full": another has the same id'),
        ("[[0, 3, 0], [0, 1]", "[[0, 4, 0], [0, 1]", r"layers.0.*turns.*4 is not within its range"),
        ("[[1, 1, 0], [0, 2], [],", f"[{[0] * 3000}, {'[],' * 3000}", "layers.0: it has too many cells"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_names_the_file_and_the_cause(game, tmp_path, old, new, message):
    (tmp_path / "bad.json").write_text(TEXT.replace(old, new), "utf-8")
    assert re.search(rf"bad\.json: .*{message}", game("load", tmp_path / "bad.json"))


@pytest.mark.parametrize(
    ("old", "unknown", "same_as", "message"),
    [
        ('"metal": "iron"', '"metal": "tin"', '"metal": null', 'entity "Trésor 😀": fields.metal: "tin"'),
        ('["fire", "ice"]', '["fire", "tin", "ice"]', '["fire", "ice"]', 'fields.traps.1: "tin"'),
        ('"enums": ["x"]', '"enums": ["tin", "lead"]', '"enums": []', '"lead"'),
        ('{"item": "sword"}', '{"item": "tin", "weight": 4}', '{"weight": 4}', 'fields.bag.drops.1.item: "tin"'),
        ('"shape": "polygon"', '"shape": "cone"', '"shape": "box"', 'fields.shape: "cone"'),
        ('"projection": "upright"', '"projection": "tin"', '"projection": "flat"', 'palette.1.projection: "tin"'),
        ('"kind": "door"', '"kind": "npc"', '"kind": "npc"', 'entity "Gate": kind: "npc"'),
    ],
    ids=lambda text: text[:20],
)
def test_an_unknown_name_is_passed_over_with_a_warning(game, tmp_path, old, unknown, same_as, message):
    text, path = TEXT.replace('"kind": "constructor"', '"kind": "level"'), tmp_path / "town.json"
    path.write_text(text, "utf-8")
    assert (game("load", path), game("warn")) == (None, None)
    path.write_text(text.replace(old, unknown), "utf-8")
    assert game("load", path) is None
    assert re.search(rf"town\.json: .*{message} is not known to this loader$", game("warn"))
    data = json.loads(text.replace(old, same_as))
    assert_holds(game, data, LiveLevel.of(data), PROJECT)


def test_an_unknown_name_in_a_live_change_is_passed_over_too(game, tmp_path):
    game("load", HERE / "town.json")
    writer = writing.LiveWriter(tmp_path, writing.Changes(level_of(TOWN)))
    writer.changes.set_entity(Entity("bare", "chest", "bare", fields={"metal": "tin"}))
    writer.flush()
    assert game("live", tmp_path) == [["bare"], False, False, None]
    assert game("warn").endswith('town.jsonl: entity "bare": fields.metal: "tin" is not known to this loader')


@pytest.mark.parametrize("every", [1, 3, 14], ids=["at once", "slow", "late"])
@pytest.mark.parametrize("limit", [writing.SMALL_FILE_BYTES, -(10**6)], ids=["appended", "started afresh"])
def test_a_game_follows_live_changes(game, tmp_path, monkeypatch, every, limit):
    monkeypatch.setattr(writing, "SMALL_FILE_BYTES", limit)
    writer = writing.LiveWriter(tmp_path, writing.Changes(level_of(TOWN)))
    live, reader = LiveLevel.of(TOWN), LiveReader(writer.path)
    game("load", HERE / "town.json")
    assert game("live", tmp_path) == [[], False, False, None]
    for step, level in enumerate(edits(), 1):
        writer.changes.set_level(level)
        writer.flush()
        if step % every == 0:
            changes = reader.read()
            for change in changes:
                live.apply(change)
            ids, settings, layers, error = game("live", tmp_path)
            operations = {it["op"] for it in changes}
            assert set(ids) == {it.get("entity", it).get("id") for it in changes} - {None}
            assert (settings, layers) == ("settings" in operations, bool(operations & {"layers", "tiles", "edges"}))
            assert error is None
            assert_holds(game, TOWN, live, PROJECT)


def test_half_a_line_waits_and_a_bad_one_is_skipped(game, tmp_path):
    path = live_file(tmp_path, "town")
    path.parent.mkdir(parents=True)
    game("load", HERE / "town.json")

    def after(text):
        path.write_text(text, newline="\n")
        return game("live", tmp_path)

    text = '{"levelsmith_live":1,"start":"a"}\n{"op":"later"}\n{"op":"remove","id":"gate"}\n'
    for length in range(len(text)):
        assert after(text[:length]) == [[], False, False, None]
    assert after(text) == [["gate"], False, False, None]
    assert after(text) == [[], False, False, None]
    ids, _, _, error = after(text + '{"op":"set","entity":{"id":"bare","kind":"chest"}}\n{"op":"remove","id":"odd"}\n')
    assert ids == ["odd"]
    assert error.endswith('town.jsonl: entity "bare": position: it is missing')
    ids, _, _, error = after(text.replace(":1", ":2"))
    assert (ids, "its version is newer" in error) == ([], True)


def test_the_player_is_reported_only_if_the_editor_listens(game, tmp_path):
    game("load", HERE / "town.json")
    game("tell", tmp_path)
    assert not list(tmp_path.iterdir())
    writing.LiveWriter(tmp_path, writing.Changes(level_of(TOWN))).flush()
    game("tell", tmp_path)
    assert read_player(tmp_path) == Player("town", (1.5, 2, -3), (0, 1, 0, 0))


def test_the_c_loader_survives_damaged_files(folder, tmp_path):
    rounds = int(os.environ.get("LEVELSMITH_FUZZ_ROUNDS", "2000"))
    (tmp_path / "town.json").write_text(TEXT, "utf-8")
    writer = writing.LiveWriter(tmp_path, writing.Changes(level_of(TOWN)))
    for level in list(edits())[7:]:
        writer.changes.set_level(level)
        writer.flush()
    output_of("gcc", "-std=c99", "-O1", *SANITIZED, folder / "fuzz.c", "-o", tmp_path / "fuzz")
    survivors = map(int, output_of(tmp_path / "fuzz", tmp_path, 1, rounds).split())
    # Half of the rounds are of each sort. The damage is neither always fatal nor always harmless.
    assert all(0 < count < rounds / 2 for count in survivors)
