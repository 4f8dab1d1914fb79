import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.errors import LevelError, NewerVersionError
from levelsmith.core.model.level import Entity, Level
from levelsmith.exporters.live import writing
from levelsmith.exporters.live.files import LiveReader, Player, live_file, player_file, read_player
from levelsmith.exporters.live.grids import Cells
from levelsmith.exporters.live.writing import Changes, LiveWriter
from levelsmith.exporters.native import entity_data

from ....live_level import LiveLevel

DOOR = Entity("d", "door", "Gate")
FLOOR = {"name": "floor", "origin": [0, 0], "palette": [{"name": "grass"}], "rows": [[1] * 64 for _ in range(64)]}


def town(**parts):
    return Level("id", "town", **{"entities": [DOOR], "layers": [FLOOR]} | parts)


def loaded(level):
    entities = list(map(entity_data, level.entities))
    return LiveLevel.of({"settings": level.settings, "entities": entities, "layers": level.layers})


def state(game):
    cells = [
        {
            (key, i, j): number
            for key, grid in it.grids.items()
            for j, row in enumerate(grid, it.box.j)
            for i, number in enumerate(row, it.box.i)
            if number
        }
        for it in game.cells
    ]
    return game.settings, game.entities, game.layers, cells, game.edges


def lines_of(changes):
    return list(map(json.loads, changes.take_lines().splitlines()))


def test_what_has_not_changed_makes_no_line():
    changes = Changes(town())
    changes.set_level(town(entities=[replace(DOOR)]))
    changes.remove_entity("never there")
    assert lines_of(changes) == []


def test_a_painted_cell_is_sent_alone():
    changes = Changes(town())
    variants = [[7 * ((i, j) == (5, 9)) for i in range(64)] for j in range(64)]
    changes.set_layers([FLOOR | {"variants": variants}])
    assert lines_of(changes) == [
        {"op": "tiles", "layer": 0, "origin": [5, 9], "grids": {"rows": [[1]], "variants": [[7]]}}
    ]
    changes.paint(0, Cells.of((-2, 9), {"rows": [[0, 1, 1]]}))
    assert lines_of(changes) == [{"op": "tiles", "layer": 0, "origin": [-1, 9], "grids": {"rows": [[1]]}}]


def test_only_the_walls_that_changed_are_sent():
    kept, gone, new = [0, 0, 0, 1, 0, 0], [1, 0, 0, 1, 0, 0], [5, 5, 1, 1, 2, 3]
    changes = Changes(town(layers=[FLOOR | {"edges": [kept, gone]}]))
    changes.set_layers([FLOOR | {"edges": [kept, new]}])
    assert lines_of(changes) == [{"op": "edges", "layer": 0, "edges": [[1, 0, 0, 0, 0, 0], new]}]


def test_raising_a_layer_sends_no_cells():
    changes = Changes(town())
    changes.set_layers([FLOOR | {"height": 2}])
    assert lines_of(changes) == [
        {"op": "layers", "layers": [{"name": "floor", "palette": [{"name": "grass"}], "height": 2}]}
    ]


def test_a_half_written_line_waits(tmp_path):
    writer = LiveWriter(tmp_path, Changes(town()))
    writer.changes.remove_entity("d")
    writer.flush()
    content, reader = writer.path.read_bytes(), LiveReader(tmp_path / ".levelsmith/live/town.jsonl")
    for length in range(len(content)):
        writer.path.write_bytes(content[:length])
        assert reader.read() == []
    writer.path.write_bytes(content)
    assert reader.read() == [{"op": "remove", "id": "d"}]
    assert reader.read() == []


def test_a_long_drag_leaves_a_small_file_that_is_never_replaced(tmp_path):
    writer = LiveWriter(tmp_path, Changes(town()))
    writer.flush()
    inode = writer.path.stat().st_ino
    for step in range(5000):
        writer.changes.set_entity(replace(DOOR, position=(step, 0, 0)))
        writer.flush()
        assert writer.path.stat().st_size < writing.SMALL_FILE_BYTES + 1000
    assert writer.path.stat().st_ino == inode
    assert LiveReader(writer.path).read()[-1]["entity"]["position"] == [4999, 0, 0]
    writer.stop()
    assert LiveReader(writer.path).read() == []


def test_a_deleted_file_comes_back_whole(tmp_path):
    writer = LiveWriter(tmp_path, Changes(town()))
    writer.changes.remove_entity("d")
    writer.flush()
    writer.path.unlink()
    writer.flush()
    assert LiveReader(writer.path).read() == [{"op": "remove", "id": "d"}]


def test_errors_name_their_cause(tmp_path):
    with pytest.raises(LevelError, match='"Gate" has a number that is not finite'):
        Changes(town()).set_entity(replace(DOOR, position=(float("nan"), 0, 0)))
    with pytest.raises(LevelError, match="can't be a file's name"):
        live_file(tmp_path, "../town")
    (tmp_path / "town.jsonl").write_text('{"levelsmith_live":2}\n')
    with pytest.raises(NewerVersionError, match=r"town\.jsonl: live version 2"):
        LiveReader(tmp_path / "town.jsonl").read()


@pytest.mark.parametrize(
    ("text", "player"),
    [
        ('{"level":"town","position":[1,2,3]}', Player("town", (1, 2, 3), (0, 0, 0, 1))),
        ('{"level":"town","position":[1,2,3],"rotation":[0,1,0,0]}', Player("town", (1, 2, 3), (0, 1, 0, 0))),
        ('{"level":"town","position":[1,2,', None),
        ('{"level":"town","position":[1,2,NaN]}', None),
        ("[]", None),
        ("", None),
    ],
)
def test_the_players_report(tmp_path, text, player):
    player_file(tmp_path).parent.mkdir(parents=True)
    player_file(tmp_path).write_text(text)
    assert read_player(tmp_path) == player


_grids = st.lists(st.lists(st.integers(0, 2), max_size=3), max_size=3)
_edges = st.lists(st.sampled_from([[0, 0, 0, 1, 0, 0], [0, 0, 0, 2, 2, 1], [-3, 0, 1, 1, 0, 0]]))
_layers = st.fixed_dictionaries(
    {
        "name": st.sampled_from("ab"),
        "origin": st.sampled_from([[0, 0], [-2, 15], [1, 1], [9000, 9000]]),
        "rows": _grids,
    },
    optional={"turns": _grids, "edges": _edges},
)
_entities = st.builds(Entity, st.sampled_from("abc"), st.just("door"), st.sampled_from("xy"))
_levels = st.builds(
    town,
    entities=st.lists(_entities, unique_by=lambda it: it.id),
    layers=st.lists(_layers, max_size=3),
    settings=st.dictionaries(st.just("music"), st.sampled_from([1, 2])),
)


@settings(max_examples=100, deadline=None)
@given(st.lists(_levels, min_size=2, max_size=5))
def test_a_game_ends_up_with_the_last_level_whichever_lines_it_missed(levels):
    changes, follower = Changes(levels[0]), loaded(levels[0])
    for level in levels[1:]:
        changes.set_level(level)
        for change in lines_of(changes):
            follower.apply(change)
        assert state(follower) == state(loaded(level))
    for game in map(loaded, levels):
        for line in changes.summary().splitlines():
            game.apply(json.loads(line))
        assert state(game) == state(follower)
