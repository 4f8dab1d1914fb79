"""The checks in a scene: at export, in the live list, and their quick fixes."""

import json
import math
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.files.disk import find_blends
from levelsmith.scene import feedback
from levelsmith.scene.checks import live
from levelsmith.scene.runtime import scheduler
from levelsmith.scene.solid import solids
from levelsmith.scene.storage import entities, id_properties, levels
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, duplicate, exported, instance, new_collection, open_blend, place, select, use_project

GAME = Path(__file__).parents[3] / "examples/game"


def codes():
    return [problem.code for problem in live.check_now(bpy.context.scene)]


def fix(code, **properties):
    bpy.ops.levelsmith.fix_problem(code=code, **properties)


def new_level(name):
    bpy.context.window.scene = bpy.data.scenes.new(name)


def test_unfinished_work_exports_with_the_problems_that_the_list_shows():
    use_project('start = "Scene"')
    place("door", "Gate")
    assert codes() == ["door-no-target", "no-player-start"]
    export = export_level(bpy.context.scene)
    assert export.warnings == [problem.message for problem in live.results.problems]
    assert export.path.is_file()


def test_what_stops_an_export_is_listed_by_entity():
    flat = place("prop", "Flat")
    flat.scale.x = 0
    (problem,) = live.check_now(bpy.context.scene)
    assert (problem.code, problem.finding.entity_id) == ("not-exportable", entities.id_of(flat))


def test_links_are_followed_into_open_levels_before_they_are_exported():
    use_project()
    town, gate = bpy.context.scene, place("door", "Gate")
    new_level("house")
    inner = place("door", "Inner")
    api.set_field(gate, "target", inner)
    fix("door-no-target")
    assert api.get_field(inner, "target") == {"level": "Scene", "entity": entities.id_of(gate)}
    assert codes() == export_level(town).warnings == []


def test_an_unreadable_level_file_is_listed():
    use_project()
    place("prop")
    Path("levels").mkdir()
    Path("levels/cave.json").write_text("{\n<<<<<<< HEAD\n", encoding="utf-8")
    (problem,) = live.check_now(bpy.context.scene)
    assert (problem.code, problem.finding.title) == ("unreadable", "cave.json, line 2")


def test_moving_out_of_a_wall_works_through_a_turned_parent_and_when_hidden():
    place("collider", "Wall", (0, 0, 0.5))
    parent = place("prop", "Cart", (5, 0, 0), heading=math.pi / 2)
    child = place("spawner", "Rats", (0, 4.75, 0))
    child.parent, child.hide_viewport = parent, True
    fix("inside-collider")
    assert exported()["Rats"]["position"] == [1, 0, 0]


def test_deleting_a_copy_leaves_its_children_where_they_are():
    duplicate(place("prop", "Crate", (1, 2, 0)))
    child = place("spawner", "Rats", (0, 0, 1))
    spare = entities.find(bpy.context.scene, live.check_now(bpy.context.scene)[0].finding.entity_id)
    child.parent = spare
    fix("stacked")
    left = exported()
    assert (len(left), left["Rats"]["position"], codes()) == (2, [1, 1, -2], [])


def test_fixing_all_clears_every_broken_link_of_a_list():
    kept, *gone = (place("prop", f"Lamp {x}", (x, 0, 0)) for x in range(3))
    trigger = place("trigger", "Switch")
    api.set_field(trigger, "targets", [gone[0], kept, gone[1]])
    bpy.data.batch_remove(gone)
    fix("broken-link", every=True)
    assert [ref["entity"] for ref in api.get_field(trigger, "targets")] == [entities.id_of(kept)]


def test_fixes_of_components_settings_and_orphans():
    use_project('[components.Health]\nfields.max = { type = "int", default = 5, min = 1 }')
    crate = place("prop", "Crate")
    id_properties.put(crate, entities.COMPONENTS, {"Health": {"max": 0, "old": 1}, "Mana": {}})
    id_properties.put_field(crate, "weight", 3)
    id_properties.put_field(bpy.context.scene, "ambient_strength", -1)
    for code in ("out-of-range", "orphaned-value", "unknown-component"):
        fix(code, every=True)
    after = exported()["Crate"]
    assert (after["components"], after["fields"], codes()) == ({"Health": {"max": 1}}, {"model": ""}, [])
    assert id_properties.get_field(bpy.context.scene, "ambient_strength") == 0


def test_adding_the_missing_player_start():
    use_project('start = "Scene"')
    place("prop")
    bpy.context.scene.cursor.location = (1, 2, 0)
    fix("no-player-start")
    assert exported()["Player Start"]["position"] == [1, 0, -2]
    with pytest.raises(RuntimeError, match="no such no-player-start problem"):
        fix("no-player-start")


def test_a_prefab_members_value_is_fixed_but_not_its_place():
    spawner = place("spawner", "Rats")
    api.set_field(spawner, "count", -1)
    nest = instance(new_collection("Nest", spawner, in_scene=False), (0, 0, 0))
    select(place("collider", "Wall"))
    fix("out-of-range")
    assert api.get_field(spawner, "count") == 0
    with pytest.raises(RuntimeError, match="no such inside-collider problem with a quick fix"):
        fix("inside-collider")
    bpy.context.window_manager.levelsmith_problems.clicked = 0
    assert bpy.context.selected_objects == [nest]


def test_a_solid_meshs_collider_selects_the_mesh_and_has_no_fix():
    rock = add_cube("Rock", location=(9, 0, 0))
    solids.set_solidity(bpy.context.scene, [rock], "wall")
    id_properties.put_field(bpy.context.scene, "grid", {"tile": 1, "size": [4, 4]})
    select()
    (problem,) = live.check_now(bpy.context.scene)
    bpy.ops.levelsmith.show_problem(index=0)
    assert (problem.code, problem.finding.fixes, bpy.context.selected_objects) == ("outside-grid", (), [rock])


def test_a_problem_of_another_level_is_shown_there():
    use_project('start = "Scene"')
    place("prop")
    new_level("cave")
    place("prop")
    assert codes() == ["no-player-start", "unreachable-level"]
    bpy.ops.levelsmith.show_problem(index=0)
    assert bpy.context.scene.name == "Scene"


def draw_and_wait():
    """Do what a window would, since timers don't run without one."""
    live.shown(bpy.context.scene)
    live.look_at_files(bpy.context.scene)
    scheduler.run_due_jobs()


@pytest.fixture
def no_pause(monkeypatch):
    scheduler.cancel(live.check_if_stale)
    monkeypatch.setattr(live, "_PAUSE", 0)
    monkeypatch.setattr(live, "_PAUSE_PER_OBJECT", 0)


def test_the_list_waits_for_a_pause(monkeypatch):
    monkeypatch.setattr(live, "_PAUSE", 3600)
    place("door")
    bpy.context.view_layer.update()
    draw_and_wait()
    assert scheduler.is_waiting(live.check_if_stale)
    assert live.results.problems == []


def test_the_list_waits_for_a_drag_and_ignores_selecting(no_pause, monkeypatch):
    door = place("door")
    with monkeypatch.context() as during:
        during.setattr(feedback.gesture, "selection_box", ((0, 0), (1, 1)))
        draw_and_wait()
        assert live.results.problems == []
    draw_and_wait()
    assert not scheduler.is_waiting(live.check_if_stale)
    first = live.results.problems
    assert len(first) == 1
    select()
    select(door)
    bpy.context.view_layer.update()
    draw_and_wait()
    assert live.results.problems is first
    bpy.ops.object.delete()
    draw_and_wait()
    assert live.results.problems == []


def test_the_list_follows_settings_and_other_level_files(no_pause):
    use_project()
    door = place("door", location=(9, 0, 0))
    api.set_field(door, "target", {"level": "cave", "entity": "mouth"})
    api.set_field(door, "one_way", True)
    assert codes() == ["broken-link"]
    Path("levels").mkdir()
    cave = {"levelsmith": 1, "entities": [{"id": "mouth", "kind": "door", "position": [0, 0, 0]}]}
    Path("levels/cave.json").write_text(json.dumps(cave), encoding="utf-8")
    draw_and_wait()
    assert live.results.summary == "No problems"
    id_properties.put_field(bpy.context.scene, "grid", {"tile": 1, "size": [4, 4]})
    draw_and_wait()
    assert [problem.code for problem in live.results.problems] == ["outside-grid"]


@pytest.fixture
def begun(no_pause, monkeypatch):
    """Return a door, in a level whose check has read it and has stopped, as that of a large one does."""
    monkeypatch.setattr(live, "_MOST_OBJECTS_AT_ONCE", 0)
    monkeypatch.setattr(live, "_SLICE", 0)
    door = place("door")
    bpy.context.view_layer.update()
    for _ in range(12):
        draw_and_wait()
    assert live.results.is_stale
    return door


def summary_after(slices):
    for _ in range(slices):
        scheduler.run_due_jobs()
    return None if live.results.is_stale else live.results.summary


def test_a_large_level_is_checked_in_slices_that_wait_for_a_drag(begun, monkeypatch):
    with monkeypatch.context() as during:
        during.setattr(feedback.gesture, "selection_box", ((0, 0), (1, 1)))
        assert summary_after(200) is None
    assert summary_after(200) == "1 error"


def test_an_edit_between_slices_starts_the_check_anew(begun):
    bpy.data.objects.remove(begun)
    bpy.context.view_layer.update()
    assert summary_after(200) == "No problems"


def test_the_example_games_blend_checks_clean_and_gives_its_level_files():
    shutil.copytree(GAME, "game")
    (blend,) = find_blends(Path("game"))
    open_blend(blend)
    assert {"village", "forest", "crypt"} <= {levels.name_of(scene) for scene in levels.all_levels()}
    for scene in levels.all_levels():
        assert live.check_now(scene) == []
        export = export_level(scene)
        assert (export.warnings, export.path.read_bytes()) == ([], (GAME / "levels" / export.path.name).read_bytes())
