"""The example game plays a level of kit tiles, and follows its live file."""

import json
import shutil
from pathlib import Path

import pytest

STARTER = Path(__file__).parents[2] / "examples/starter"


def test_the_keep_is_played_from_its_palette_and_follows_the_live_file(run_with_raylib, tmp_path):
    shutil.copytree(STARTER, tmp_path / "keep")
    stopped, upstairs, walled_in, reported = map(
        json.loads, run_with_raylib("play_the_keep.py", tmp_path / "keep")[-4:]
    )
    # The south wall is at z = 24, the player's radius is 0.25, and the stairs climb 4 from z = 16 to 12.
    assert stopped == pytest.approx([18, 0, 24.25], abs=0.07)
    assert upstairs == pytest.approx([14, 4, 10], abs=0.07)
    assert walled_in == pytest.approx([22, 0, 24.25], abs=0.07)
    assert reported == {"level": "keep", "position": walled_in}
