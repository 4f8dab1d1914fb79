"""New Project and Open Example."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith.core.console import log
from levelsmith.core.play.game import Controls
from levelsmith.scene.play import session as sessions

from ...keep_route import ROUTE
from ..helpers import add_cube, open_blend, place


def test_a_new_project_is_a_clean_saved_level(tmp_path):
    add_cube("Doodle")
    bpy.ops.levelsmith.new_project(directory=str(tmp_path / "Mein Spiel"), preset="isometric", level_name="Höhle")
    open_blend("Mein Spiel/Höhle.blend")
    assert (bpy.data.scenes.keys(), len(bpy.data.objects), len(bpy.data.meshes)) == (["Höhle"], 0, 0)
    bpy.ops.levelsmith.export()
    level = json.loads(Path("Mein Spiel/levels/Höhle.json").read_bytes())
    assert level["space"] == {"up": "z", "handedness": "right", "units_per_meter": 64}
    assert level["settings"]["grid"] == {"tile": 64, "origin": [-10, -10], "size": [20, 20]}
    open_blend("Mein Spiel/.levelsmith/unsaved.blend")
    assert "Doodle" in bpy.data.objects


def test_what_was_placed_before_the_project_comes_along(tmp_path):
    place(location=(1, 2, 1))
    bpy.ops.levelsmith.new_project(directory=str(tmp_path), preset="isometric", level_name="town")
    bpy.ops.levelsmith.export()
    (door,) = json.loads(Path("levels/town.json").read_bytes())["entities"]
    assert (door["position"], door["fields"]["size"]) == ([64, 128, 64], [64, 16, 128])


def test_an_existing_project_is_left_alone(tmp_path):
    Path("levelsmith.toml").write_text("# mine", encoding="utf-8")
    add_cube()
    with pytest.raises(RuntimeError, match="already exists"):
        bpy.ops.levelsmith.new_project(directory=str(tmp_path))
    assert (Path("levelsmith.toml").read_text(encoding="utf-8"), "Cube" in bpy.data.objects) == ("# mine", True)


def play_through_the_keep():
    """Return what is said on the way."""
    log.clear()
    game = sessions.start(bpy.context.scene).game
    for x, z in ROUTE:
        for _ in range(600):
            east, north, level = x - game.body.feet[0], -z - game.body.feet[1], game.stage
            controls = Controls(*((gap > 0.1) - (gap < -0.1) for gap in (east, north)))
            game.advance(1 / 60, controls)
            if controls == Controls() or game.stage is not level:
                break
        game.advance(1 / 60, Controls())
    sessions.stop()
    return "\n".join(line.text for line in log.lines())


def test_the_example_can_be_won_and_exports_as_it_came(tmp_path):
    bpy.ops.levelsmith.open_example(directory=str(tmp_path))
    said = play_through_the_keep()
    assert [text for text in ('fired "wake"', "was picked up", 'fired "you win"') if text not in said] == []
    assert (bpy.context.scene.name, "Vault Key" in bpy.context.scene.objects) == ("keep", True)
    before = Path("levels/keep.json").read_bytes()
    bpy.ops.levelsmith.export()
    assert Path("levels/keep.json").read_bytes() == before
    place(name="Mine")
    bpy.ops.wm.save_mainfile()
    bpy.ops.levelsmith.open_example(directory=str(tmp_path))
    assert "Mine" in bpy.data.objects
