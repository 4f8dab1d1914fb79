"""Finding targets and referrers, and the three door buttons."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.scene.links import targets

from ..helpers import duplicate, instance, new_collection, open_blend, place, save, select, start_over
from ..two_blends import entity_in_file, files, make_game, target_in_file

ops = bpy.ops.levelsmith


@pytest.fixture(autouse=True)
def gate():
    make_game()
    return bpy.data.objects["Gate"]


def shown(door):
    bpy.context.view_layer.update()
    return targets.describe(bpy.context.scene, api.get_field(door, "target"))


def referrers(obj):
    bpy.context.view_layer.update()
    return sorted((source.label, field) for source, field in targets.referrers(bpy.context.scene, obj))


def test_targets_come_from_every_level(gate):
    place("door", "Back")
    place("trigger", "Trap")
    assert [target.label for target in targets.candidates(bpy.context.scene, ["door"], gate)] == [
        "Back",
        "Front (house)",
    ]


def test_a_targets_name_follows_renames_deletes_and_undo(gate):
    assert shown(gate) == ("Front (house)", True)
    back = place("door", "Back")
    api.set_field(gate, "target", back)
    assert shown(gate) == ("Back", True)
    back.name = "Rear"
    assert shown(gate) == ("Rear", True)
    bpy.ops.ed.undo_push()
    bpy.ops.object.delete()
    bpy.ops.ed.undo_push()
    assert shown(gate) == ("Missing", False)
    bpy.ops.ed.undo()
    assert shown(bpy.data.objects["Gate"]) == ("Rear", True)


def test_referrers_come_from_every_level_and_follow_edits(gate):
    trap = place("trigger", "Trap")
    assert referrers(gate) == [("Front (house)", "target")]
    api.set_field(trap, "targets", [gate])
    assert referrers(gate) == [("Front (house)", "target"), ("Trap", "targets")]
    assert referrers(duplicate(gate)[0]) == []
    instance(new_collection("Traps", trap, in_scene=False), (0, 0, 0))
    instance(bpy.data.collections["Traps"], (5, 0, 0))
    traps = [("Trap (Traps Instance)", "targets"), ("Trap (Traps Instance.001)", "targets")]
    assert referrers(gate) == [("Front (house)", "target"), *traps]


def test_two_selected_doors_are_linked_both_ways():
    east, west = place("door", "East"), place("door", "West")
    api.set_field(east, "one_way", True)
    assert not ops.link_both_ways.poll()
    select(east, west)
    ops.link_both_ways()
    ops.export()
    assert (target_in_file("town", "East"), target_in_file("town", "West")) == (("town", "West"), ("town", "East"))
    assert api.get_field(east, "one_way") is False


def test_linking_back_from_a_closed_level_changes_one_line_and_can_be_undone(gate):
    api.set_field(place("door", "Back"), "target", api.get_field(gate, "target"))
    ops.export()
    before = files()["house.json"]
    bpy.ops.ed.undo_push()
    ops.link_both_ways()
    bpy.ops.ed.undo_push()
    assert target_in_file("house", "Front") == ("town", "Back")
    assert len(set(files()["house.json"].splitlines()) - set(before.splitlines())) == 1
    bpy.ops.ed.undo()
    assert files()["house.json"] == before


def test_the_file_of_a_blend_with_unexported_changes_is_left_alone():
    open_blend("house.blend")
    bpy.context.object.location.x = 9
    save("house.blend")
    open_blend("town.blend")
    before = files()
    with pytest.raises(RuntimeError, match=r"unexported changes in house\.blend"):
        ops.create_other_side(level="house")
    assert files() == before


def test_the_other_side_in_a_closed_level_is_there_after_going_through():
    place("door", "Back")
    ops.create_other_side(level="house")
    ops.export()
    assert target_in_file("town", "Back") == ("house", "To town")
    assert target_in_file("house", "To town") == ("town", "Back")
    assert entity_in_file("house", "To town")["position"] == [3, 1, 0]  # Beside Front, and standing on the ground.
    ops.go_through(save=True)
    assert Path(bpy.data.filepath).name == "house.blend"
    assert [obj.name for obj in bpy.context.view_layer.objects.selected] == ["To town"]


def test_the_other_side_in_a_new_level():
    ops.create_other_side(new_level="cave")
    assert bpy.context.scene.name == "town"
    ops.export()
    ops.go_through()
    assert (bpy.context.scene.name, bpy.context.object.name) == ("cave", "To town")
    ops.export()
    assert (target_in_file("town", "Gate"), target_in_file("cave", "To town")) == (
        ("cave", "To town"),
        ("town", "Gate"),
    )


@pytest.mark.parametrize("button", ["go_through", "link_both_ways"])
@pytest.mark.parametrize("level", ["town", "house", "nowhere"])
def test_a_broken_link_gets_an_error_and_changes_nothing(gate, button, level):
    api.set_field(gate, "target", {"level": level, "entity": "gone"})
    before = files()
    with pytest.raises(RuntimeError, match="Choose"):
        getattr(ops, button)()
    assert (files(), bpy.context.object) == (before, gate)


def test_after_export_all_the_other_side_reaches_a_blend_that_was_ahead():
    open_blend("house.blend")
    bpy.context.object.location.x = 9
    save("house.blend")
    open_blend("town.blend")
    ops.export_all()
    ops.create_other_side(level="house")
    ops.go_through(save=True)
    assert (bpy.context.object.name, bpy.data.objects["Front"].location.x) == ("To town", 9)


def test_there_is_a_way_back_to_a_level_that_was_never_exported():
    start_over()
    bpy.context.scene.name = "cave"
    save("cave.blend")
    place("door", "Mouth")
    ops.create_other_side(level="house")
    ops.go_through(save=True)
    assert shown(bpy.context.object) == ("Unknown (cave)", True)
    with pytest.raises(RuntimeError, match=r"in cave\.blend and has no file yet"):
        ops.rename_level(level="cave", name="mine")
    ops.go_through(save=True)
    assert (Path(bpy.data.filepath).name, bpy.context.object.name) == ("cave.blend", "Mouth")
