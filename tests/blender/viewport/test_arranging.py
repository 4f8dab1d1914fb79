"""What the Level tool's handles and keys do, from the operators' properties alone."""

import math

import bpy
import pytest
from mathutils import Matrix

from levelsmith import api
from levelsmith.core.geometry.rays import Ray
from levelsmith.operators.context import preferences
from levelsmith.scene.viewport import index, picking

from ..helpers import add_cube, exported, import_level, instance, new_collection, place, reopen, select, use_project

ops = bpy.ops.levelsmith
FROM_ABOVE = Ray((1.2, 0, 50), (0, 0, -1))


def close(expected):
    return pytest.approx(expected, abs=1e-4)


def world(obj):
    bpy.context.view_layer.update()
    return obj.matrix_world.copy()


def at(obj):
    return world(obj).translation[:]


def flat(matrix):
    return [part for row in matrix for part in row]


def picked():
    bpy.context.view_layer.update()
    return getattr(picking.next_pick(bpy.context, FROM_ABOVE), "name", None)


@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize("handedness", ["right", "left"])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_turns_and_scales_are_about_the_games_axes(up, handedness, axis):
    use_project(f'[space]\nup = "{up}"\nhandedness = "{handedness}"')
    place()
    ops.rotate(handle="XYZ"[axis], degrees=60)
    ops.scale(handle="XYZ"[axis - 1], factor=2)
    door = exported()["Door"]
    assert door["rotation"] == close([0.5 * (part == axis) for part in range(3)] + [math.sqrt(3) / 2])
    assert door["scale"] == [2 if part == (axis - 1) % 3 else 1 for part in range(3)]


@pytest.mark.parametrize("mode", ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
@pytest.mark.parametrize("parent_scale", [(2, 2, 2), (-1, 1, 1)])
def test_a_child_turns_about_the_worlds_axis(mode, parent_scale):
    parent, child = place(name="Parent", location=(1, 2, 3)), place(name="Child", location=(1, 0, 0))
    parent.rotation_euler, parent.scale, child.parent = (0.3, 0.2, 1), parent_scale, parent
    child.rotation_euler, child.delta_rotation_euler = (0.5, -0.4, 0.1), (0.2, 0, 0)
    child.rotation_mode = mode
    before = world(child)
    ops.quarter_turn()
    assert flat(world(child).to_3x3()) == close(flat(Matrix.Rotation(math.pi / 2, 3, "Z") @ before.to_3x3()))
    assert at(child) == close(before.translation[:])


def test_a_selection_turns_and_scales_about_the_active_object():
    other, lead = place(name="Other", location=(3, 1, 0), heading=math.pi / 2), place(location=(1, 1, 0))
    select(other, lead)
    ops.scale(handle="X", factor=2)
    assert (at(other), other.scale[:], lead.scale[:]) == (close((5, 1, 0)), (1, 2, 1), (2, 1, 1))
    ops.quarter_turn(clockwise=True)
    assert (at(other), at(lead), other.rotation_euler.z) == (close((1, -3, 0)), (1, 1, 0), close(0))


def test_locks_hold():
    door = place()
    door.lock_rotation[2] = door.lock_scale[0] = door.lock_location[1] = True
    ops.quarter_turn()
    ops.scale(factor=3)
    ops.move(offset=(1, 1, 1))
    assert (door.rotation_euler[:], door.scale[:], at(door)) == ((0, 0, 0), (1, 3, 3), (1, 0, 1))


@pytest.mark.parametrize(
    ("operator", "properties", "message"),
    [("rotate", {"handle": "W"}, "not an axis"), ("scale", {"factor": 0}, "zero"), ("step_field", {}, "no field")],
)
def test_mistakes_are_named(operator, properties, message):
    place()
    with pytest.raises(RuntimeError, match=message):
        getattr(ops, operator)(**properties)


def test_bounds_stop_moves_turns_and_scales():
    bounded, free = place(name="Bounded", location=(2, 0, 0)), place(name="Free")
    settings = bounded.levelsmith_drag
    settings.bounded, settings.min, settings.max = True, (1, 0, -0.5), (3, 0, 4)
    select(bounded, free)
    ops.move(offset=(5, -1, 5))
    assert (at(bounded), at(free)) == ((3, -1, 0), (1, -1, 0)), "the selection keeps its shape"
    ops.scale(factor=4)
    assert at(bounded) == (3, -1, 0)
    ops.quarter_turn()
    assert at(bounded) == close((1, 0.5, 0))


def test_snapping_and_nudging_under_the_isometric_preset(tmp_path):
    ops.new_project(directory=str(tmp_path / "game"), preset="isometric")
    first, second = place(name="A", location=(0.13, -0.13, 1)), place(name="B", location=(1.9, 0.5, 0.9))
    second.parent, second.matrix_parent_inverse = first, world(first).inverted()
    select(first, second)
    ops.snap_to_grid()
    ops.nudge(direction="LEFT")
    assert [exported()[name]["position"] for name in "AB"] == [[0, -16, 64], [112, 32, 64]]


def test_dropping_stands_each_on_what_is_below():
    add_cube("Table", size=2, location=(0, 0, 1))
    crate = add_cube("Crate", size=1, location=(0, 0, 6))
    door, sunk = place(location=(0.5, 0, 9)), place(name="Sunk", location=(5, 0, -0.4))
    spawner = place("spawner", "Rats", (-0.5, 0, 4))
    for _ in range(2):
        select(crate, door, sunk, spawner)
        ops.drop_to_ground()
        assert [at(obj)[2] for obj in (crate, door, sunk, spawner)] == close([2.5, 3, 1, 2])


def test_an_instance_lands_on_another_of_the_same_prefab():
    prefab = new_collection("Crate", add_cube(size=1), in_scene=False)
    instance(prefab, (0, 0, 0.5))
    upper = instance(prefab, (0, 0, 5))
    bpy.context.view_layer.update()
    select(upper)
    ops.drop_to_ground()
    assert at(upper) == close((0, 0, 1.5))


def test_drag_settings_are_editor_data_in_game_units():
    use_project("[space]\nunits_per_meter = 10\n[kinds.orb]\npick_radius = 13")
    place("orb", "Orb")
    plain = exported()
    assert picked() == "Orb"
    settings = bpy.data.objects["Orb"].levelsmith_drag
    settings.pick_radius, settings.bounded, settings.max = 11, True, (5, 6, 7)
    reopen()
    settings = bpy.data.objects["Orb"].levelsmith_drag
    assert (settings.pick_radius, settings.min[:], settings.max[:]) == (11, (-20, -20, -20), (5, 6, 7))
    assert (picked(), exported()) == (None, plain)


def test_pointer_drag_and_pool_components_are_the_settings():
    components = {"Ball": {"PointerDrag": {"max": [2, 1, 3], "button": 2}}, "Enemy": {"Pool": {"size": 4}}}
    import_level(
        [
            {"id": name, "name": name, "kind": "prop", "position": position, "components": components[name]}
            for name, position in (("Ball", [0, 0, 0]), ("Enemy", [1.2, 9, 0]))
        ]
    )
    ball = bpy.data.objects["Ball"]
    assert picked() == "Ball", "the default radius is 1.5, and a pool's blueprint is passed through"
    select(ball)
    ops.move(offset=(-9, -9, 9))
    assert at(ball) == (-9, -3, 1)
    ball.levelsmith_drag.draggable = False
    assert exported()["Ball"]["components"] == {"PointerDrag": {"max": [2, 1, 3], "button": 2, "enabled": False}}


def test_selecting_and_moving_keep_the_index_and_hiding_or_locking_is_noticed():
    first, second = place("trigger", "Upper", (1, 0, 5)), place("trigger", "Lower", (1, 0, 0))
    assert picked() == "Upper"
    kept = index.index_for(bpy.context)
    select(first)
    ops.move(offset=(0, 0, 1))
    assert (picked(), index.index_for(bpy.context)) == ("Lower", kept)
    select()
    first.hide_set(True)
    assert picked() == "Lower"
    group = new_collection("Locked", second)
    assert picked() == "Lower"
    group.hide_select = True
    assert picked() is None


def test_a_subscriber_that_raises_breaks_nothing(capsys):
    spawner, heard = place("spawner", "Rats"), []
    endings = [api.subscribe("wheel", subscriber) for subscriber in (lambda event: 1 / 0, heard.append)]
    ops.step_field(notches=2)
    for end in endings:
        end()
    ops.step_field()
    assert ([event.value for event in heard], api.get_field(spawner, "count")) == ([3], 4)
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_preferences_work_without_an_entry_among_the_add_ons():
    assert "levelsmith" not in bpy.context.preferences.addons
    assert preferences(bpy.context).wheel_on_hover is False


def test_scripts_hear_of_placing_and_may_change_a_level_before_its_export(tmp_path):
    heard = []
    endings = [api.subscribe(name, heard.append) for name in ("entity_placed", "before_export", "after_export")]
    endings.append(api.subscribe("before_export", lambda event: api.set_field(heard[0].object, "count", 7)))
    place("spawner", "Rats")
    rats = exported()["Rats"]
    for end in endings:
        end()
    assert [event.name for event in heard] == ["entity_placed", "before_export", "after_export"]
    assert (heard[0].kind, heard[2].path, rats["fields"]["count"]) == ("spawner", tmp_path / "level.json", 7)


def test_a_scene_that_is_first_shown_after_loading_gets_its_matrices():
    place("trigger", "Zone", (2, 0, 1))
    level = bpy.context.scene.name
    bpy.context.window.scene = bpy.data.scenes.new("Other")
    reopen()
    bpy.context.window_manager.windows[0].scene = bpy.data.scenes[level]
    index.mend_stale_matrices()
    assert (at(bpy.data.objects["Zone"]), picked()) == ((2, 0, 1), "Zone")
