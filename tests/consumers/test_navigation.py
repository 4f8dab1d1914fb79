"""Recast bakes the example's keep from the navigation mesh."""

import json
import math
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import bpy
import pytest

STARTER = Path(__file__).parents[2] / "examples/starter"


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="The file doesn't depend on Python, so one bake is enough")
def test_recast_finds_the_way_upstairs_and_none_through_a_wall(recast, tmp_path):
    project = shutil.copytree(STARTER, tmp_path / "keep")
    level = json.loads((project / "levels/keep.json").read_bytes())
    start, door = (
        next(it["position"] for it in level["entities"] if it["kind"] == kind) for kind in ("player_start", "door")
    )
    bpy.ops.import_scene.levelsmith(filepath=str(project / "levels/keep.json"))
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "keep.blend"))

    def ways(*pairs):
        bpy.ops.levelsmith.export_navigation()
        return recast(project / "levels/keep.nav.obj", json.dumps(pairs))

    # The south wall is at z = 24, and its gate spans the cell from x = 20 to 24. A straight way in would miss it.
    before_the_door, inside = [door[0], 4, door[2] + 1], [14, 0, 17]
    upstairs, round_the_wall = ways((start, before_the_door), (start, inside))
    assert math.dist(upstairs[0], start) < 0.5
    assert any(12 <= x <= 16 and 11 <= z <= 17 for x, _, z in upstairs), "It must take the stairs"
    crossings = [
        a[0] + (b[0] - a[0]) * (24 - a[2]) / (b[2] - a[2]) for a, b in pairwise(round_the_wall) if b[2] < 24 <= a[2]
    ]
    assert crossings == [pytest.approx(22, abs=1)]

    bpy.ops.levelsmith.paint_tiles(tile="wall", start=(5, 6), edge="LOW_J", layer="ground")
    assert ways((start, before_the_door), (start, inside)) == [None, None]
