"""A project can have rows end at their last tile, which keeps a sparse layer's file small."""

import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main

from ..helpers import export, import_file, start_over, use_project

PROJECT = "export.short_rows = true"


def paint(cell, **more):
    bpy.ops.levelsmith.paint_tiles(tile="floor", start=cell, **more)


def test_two_far_tiles_make_a_small_file_that_comes_back_the_same():
    use_project(PROJECT)
    paint((0, 0))
    paint((2000, 2000), turns=1)
    [layer] = export("town.json")["layers"]
    assert {j: row for j, row in enumerate(layer["rows"]) if row} == {0: [1], 2000: [0] * 2000 + [1]}
    assert list(map(len, layer["turns"])) == list(map(len, layer["rows"]))
    written = Path("town.json").read_bytes()
    assert len(written) < 2 * (2016 * 12 + 2001 * 3) + 1000  # Two grids: a line a row, and one long row.
    start_over()
    use_project(PROJECT)
    import_file("town.json")
    export("town.json")
    assert Path("town.json").read_bytes() == written


@pytest.mark.parametrize("far", [(2000, -2000), (-2000, 2000), (-2000, -2000)])
def test_the_file_is_as_small_in_the_other_directions(far):
    use_project(PROJECT)
    paint((0, 0))
    paint(far)
    export("town.json")
    assert Path("town.json").stat().st_size < 2016 * (12 + 3) + 1000  # A line a row, and one long row.


def test_painting_and_merging_change_only_their_rows():
    use_project(PROJECT)
    paint((0, 0))
    paint((40, 3))
    for name, cell in (("base", (0, 0)), ("ours", (70, 1)), ("theirs", (2, 2))):
        paint(cell)
        export("town.json")
        shutil.copy("town.json", f"{name}.json")
        if name != "base":
            paint(cell, mode="ERASE")
    assert main(["merge", "base.json", "ours.json", "theirs.json"]) == 0
    import_file("ours.json")
    merged = Path("ours.json").read_bytes()
    [layer] = export("ours.json")["layers"]
    assert list(map(len, layer["rows"])) == [1, 71, 3, 41, *[0] * 12]
    assert Path("ours.json").read_bytes() == merged
