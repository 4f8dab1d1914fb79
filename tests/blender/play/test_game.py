"""Playing in the game, and the stats."""

import shutil
from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith.core.launching.approvals import Approval
from levelsmith.core.launching.launch import Status
from levelsmith.core.stats.costs import cost_of_file
from levelsmith.operators import play_in_game
from levelsmith.scene import projects
from levelsmith.scene.content import stats
from levelsmith.scene.runtime import scheduler
from levelsmith.scene.sync.exporting import export_level

from ...game_commands import RECORD, Grandchild, commands, python, started, wait_until
from ..helpers import add_cube, instance, new_collection, open_blend, place, save, use_project
from ..two_blends import entity_in_file, make_game

GAME = Path(__file__).parents[3] / "examples/game"


@pytest.fixture(autouse=True)
def _own_approvals(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LEVELSMITH_CONFIG", str(tmp_path_factory.mktemp("user")))


def approval():
    return Approval.needed_for(projects.require(bpy.context.scene))


def has_played_out():
    play_in_game.advance()
    return not scheduler.is_waiting(play_in_game.advance)


def play_out(**properties):
    bpy.ops.levelsmith.play_in_game(**properties)
    wait_until(has_played_out)


def counted():
    return stats.count(bpy.context.scene, bpy.context.evaluated_depsgraph_get())


def test_only_the_commands_that_were_shown_are_run():
    use_project(commands(play=python(RECORD, "shown")))
    place("player_start")
    shown = approval().digest
    with pytest.raises(RuntimeError, match="not been approved"):
        play_out()
    use_project(commands(play=python(RECORD, "swapped")))
    with pytest.raises(RuntimeError, match="just changed"):
        play_out(approved=shown)
    assert not Path("levels").exists()
    play_out(approved=approval().digest)
    assert started() == ["swapped"]


def test_the_start_is_given_in_the_games_space():
    use_project(commands(play=python(RECORD, "{level}", "{x},{y},{z}")) + "[space]\nunits_per_meter = 2")
    place("player_start", location=(1, 2, 3))
    approval().give()
    play_out()
    assert started() == ["Scene", "2,6,-4"]
    bpy.context.scene.cursor.location = (-1, 0.1, 0)
    play_out(from_here=True)
    assert started() == ["Scene", "-2,0,-0.2"]


def test_what_changed_in_any_blend_is_exported_before_the_build():
    make_game()
    Path("levelsmith.toml").write_text(
        commands(build=python("import shutil; shutil.copytree('levels', 'packed')"), play=python(RECORD))
    )
    open_blend("house.blend")
    bpy.data.objects["Front"].location.x = 4
    bpy.context.view_layer.update()
    save("house.blend")
    open_blend("town.blend")
    bpy.data.objects["Gate"].location.x = 7
    approval().give()
    play_out()
    assert play_in_game.session.launch.status is Status.IDLE
    shutil.rmtree("levels")
    Path("packed").rename("levels")
    assert [entity_in_file(*door)["position"][0] for door in (("town", "Gate"), ("house", "Front"))] == [7, 4]


def test_the_game_outlives_its_blend_but_not_the_add_on():
    child = Grandchild()
    use_project(commands(play=child.command))
    place("player_start")
    bpy.ops.levelsmith.play_in_game(approved=approval().digest)
    play_in_game.advance()
    child.await_start()
    open_blend()
    assert scheduler.is_waiting(play_in_game.advance)
    assert bpy.ops.levelsmith.stop_game.poll()
    levelsmith.unregister()
    assert child.has_ended()


def test_stats_count_what_is_exported():
    place("door")
    lamp = new_collection("Lamp", add_cube("Post"), place("light"), in_scene=False)
    instance(lamp, (0, 0, 0))
    instance(lamp, (5, 0, 0))
    add_cube("Fence").modifiers.new("Array", "ARRAY").count = 3
    add_cube("Note").levelsmith_editor_only = True
    found = counted()
    assert found.kinds == {"door": 1, "light": 2}
    assert (found.cost.triangles, found.cost.draw_calls) == (2 * 12 + 3 * 12, 3)
    assert found.cost.gpu_bytes == (12 + 36) * 108
    add_cube("Edited")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.subdivide()
    assert counted().cost.triangles == found.cost.triangles + 4 * 12


def test_an_export_is_held_to_its_budget_before_it_is_written():
    use_project("[budgets]\ntriangles = 12")
    place("player_start")
    add_cube()
    assert export_level(bpy.context.scene).warnings == []
    add_cube()
    (warning,) = export_level(bpy.context.scene).warnings
    assert "24 triangles, and the budget is 12" in warning


def test_the_overlay_and_the_files_agree_on_the_example():
    open_blend(shutil.copytree(GAME, "game") + "/game.blend")
    for name in ("village", "harbour"):
        bpy.context.window.scene = bpy.data.scenes[name]
        level = export_level(bpy.context.scene).level
        files = [*Path("game/levels").glob(f"{name}*.glb")]
        files += [Path("game", entity.fields["model"]) for entity in level.entities if entity.fields.get("model")]
        found = counted()
        costs = [cost_of_file(file.absolute()) for file in files]
        # The glTF exporter drops a face that repeats another.
        assert found.cost.triangles == pytest.approx(sum(cost.triangles for cost in costs), rel=0.01)
        assert found.cost.draw_calls == sum(cost.draw_calls for cost in costs) > 50
        assert found.kinds.total() == len(level.entities)
        assert found.tiles == sum(bool(cell) for layer in level.layers for row in layer["rows"] for cell in row)
