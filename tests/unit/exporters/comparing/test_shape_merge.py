import json
from pathlib import Path

import pytest

from .helpers import Version, merged, merged_text

SQUARE, TRIANGLE = [[-1, -1], [1, -1], [1, 1], [-1, 1]], [[-1, -1], [1, -1], [0, 1]]
BOX = {"size": [2, 2, 2]}
POLYGON = BOX | {"shape": "polygon", "outline": SQUARE}
WIDE_POLYGON = POLYGON | {"size": [4, 2, 2], "outline": [[-2, -1], [2, -1], [2, 1], [-2, 1]]}


def zone(fields):
    version = Version()
    version.add("zone", "trigger", [0, 0, 0], **fields)
    return version


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        (BOX, {"size": [8, 2, 8]}, POLYGON),
        (BOX, {"size": [2, 5, 2]}, BOX | {"shape": "sphere"}),
        (BOX, {"size": [8, 2, 2]}, BOX | {"shape": "cylinder"}),
        (BOX, {"size": [8, 2, 8]}, BOX | {"shape": "capsule"}),
        (BOX, {"size": [8, 2, 2]}, {"size": [3, 3, 3], "shape": "sphere"}),
        (POLYGON, POLYGON | {"outline": TRIANGLE}, WIDE_POLYGON),
        (POLYGON, POLYGON | {"outline": TRIANGLE}, BOX),
    ],
)
def test_shapes_that_do_not_fit_together_are_one_conflict(base, one, other, capsys):
    for ours, theirs in ((one, other), (other, one)):
        status, level = merged(zone(ours), zone(theirs | {"event": "ring"}), zone(base))
        assert (status, level["zone"]["fields"]) == (1, ours | {"event": "ring"})
        assert capsys.readouterr().err.count('Trigger "Zone": we set shape to') == 1


@pytest.mark.parametrize("shaped", [POLYGON, BOX | {"shape": "cylinder"}, BOX | {"shape": "capsule"}])
def test_a_new_height_merges_with_a_shape_that_it_fits(shaped):
    status, level = merged(zone({"size": [2, 5, 2]}), zone(shaped), zone(BOX))
    assert (status, level["zone"]["fields"]) == (0, shaped | {"size": [2, 5, 2]})


def test_a_size_and_a_shape_conflict_in_an_engines_file_too():
    Path("levelsmith.toml").write_text(
        'format = "f"\n[formats.f.lists.areas]\nkind = "trigger"\nfields.size = "extents"\n'
        'fields.shape = { key = "type", values = { box = "Cube", sphere = "Ball" } }\n',
        encoding="utf-8",
    )
    base = {"name": "a", "position": [0, 0, 0], "extents": [2, 2, 2], "type": "Cube"}
    wide, ball = base | {"extents": [8, 2, 8]}, base | {"type": "Ball"}
    for ours, theirs in ((wide, ball), (ball, wide)):
        areas = (base, ours, theirs | {"position": [1, 0, 0]})
        status, text = merged_text(*(json.dumps({"areas": [area]}) for area in areas), ".json")
        assert (status, json.loads(text)["areas"]) == (1, [ours | {"position": [1, 0, 0]}])
