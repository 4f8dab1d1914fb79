"""The translation arrows and the plane handles."""

import math

import bpy
import pytest
from mathutils import Vector

from .helpers import (
    GAME_AXES,
    arrow_head,
    drag_arrow,
    hover,
    is_near,
    near,
    on_gizmo,
    options,
    place,
    position,
    readout,
    start_bare,
)

RED, GREEN, BLUE, WHITE = 0, 1, 2, (255, 255, 255)


def strongest(color):
    return color.index(max(color)) if max(color) - min(color) > 80 else None


@pytest.mark.parametrize(
    ("preset", "axes"),
    [(None, ((1, 0, 0), (0, 0, 1), (0, -1, 0))), ("isometric", ((1, 0, 0), (0, 1, 0), (0, 0, 1)))],
)
def test_arrows_show_the_games_axes_at_one_size_and_light_up(ui, preset, axes):
    yield from start_bare(ui, ortho=bool(preset), preset=preset)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.move((5, 5, 0))
    for distance in (60, 18):
        ui.view.view_distance = distance
        screen = yield from ui.screen()
        heads = [ui.pixel(on_gizmo(ui, (0, 0, 1), axis, pixels=74)) for axis in axes]
        # The entity's name would lie on the up arrow at the second distance.
        assert [strongest(screen.color(round(x), round(y))) for x, y in heads] == [RED, GREEN, BLUE]
    yield from place(ui, "trigger", "Around", (0, 0, 1))
    bpy.data.objects["Around"].scale = (4, 4, 4)
    yield from ui.click((0, 0, 1))
    yield from ui.move((3, -3, 0))
    assert hover(ui).marker.name == "Around"
    assert is_near((yield from ui.color(heads[0])), (255, 56, 66), 12), "the hovered box is drawn under the arrows"
    yield from ui.move(heads[0])
    assert is_near((yield from ui.color(heads[0])), WHITE, 8)
    yield from ui.press()
    yield from ui.move(heads[0] + Vector((30, 90)))
    assert is_near((yield from ui.color(on_gizmo(ui, position("Gate"), axes[0], pixels=74))), WHITE, 8)
    yield from ui.release()


@pytest.mark.parametrize(
    ("ortho", "preset", "expected"),
    [(False, None, "X 1.25   Y 1.07   Z -0.31"), (True, "isometric", "X 80   Y 19.84   Z 68.48")],
)
def test_a_drag_snaps_to_the_absolute_grid_and_is_one_undo_step(ui, ortho, preset, expected):
    yield from start_bare(ui, ortho, preset=preset)
    yield from place(ui, "door", "Gate", (0.13, 0.31, 1.07))
    yield from drag_arrow(ui, position("Gate"), (1, 0, 0), 1.05, hold=True, moves=1)
    assert readout(ui) == expected
    yield from ui.release()
    assert position("Gate") == near((1.25, 0.31, 1.07))
    yield from ui.undo()
    assert position("Gate") == near((0.13, 0.31, 1.07))

    yield from drag_arrow(ui, position("Gate"), (1, 0, 0), 0.2, ctrl=True, moves=1)
    assert position("Gate") == near((0.33, 0.31, 1.07), 0.03), "no snapping, and no jump at the grab"


def test_snapping_only_with_ctrl_and_steps_from_the_header(ui):
    (ui.folder / "levelsmith.toml").write_text("[snap]\nmove = 0.5\nalways = false\n")
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "town.blend"))
    yield from start_bare(ui)
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from drag_arrow(ui, position("Gate"), (1, 0, 0), 1.3, hold=True, moves=1)
    assert position("Gate") == near((1.3, 0, 1), 0.04)
    yield from ui.press("LEFT_CTRL", ctrl=True)
    assert position("Gate") == (1.5, 0, 1)
    yield from ui.release(ctrl=True)
    yield from ui.release("LEFT_CTRL")

    assert (options().snap_move, options().snap_always) == (0.5, False)
    options().snap_move, options().snap_always = 2, True
    yield from drag_arrow(ui, position("Gate"), (1, 0, 0), 2, moves=1)
    yield from ui.run("levelsmith.reset_steps")
    assert (position("Gate"), options().snap_move) == ((4, 0, 1), 0.5)


def test_a_selection_moves_together_and_esc_or_right_click_cancels(ui):
    yield from start_bare(ui)
    yield from place(ui, "door", "Other", (3.1, 2, 1))
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.run("object.select_all", action="SELECT")
    for cancel in ("ESC", "RIGHTMOUSE"):
        yield from drag_arrow(ui, (0, 0, 1), GAME_AXES["Z"], 2, hold=True, moves=1)
        assert (position("Gate"), position("Other")) == ((0, -2, 1), near((3.1, 0, 1)))
        yield from ui.key(cancel)
        yield from ui.release()
        assert (position("Gate"), position("Other")) == ((0, 0, 1), near((3.1, 2, 1)))


def test_parents_and_locks_behave_as_in_blender(ui):
    yield from start_bare(ui)
    yield from place(ui, "collider", "Parent", (-3, 0, 0))
    yield from place(ui, "collider", "Child", (0, 0, 0))
    parent, child = bpy.data.objects["Parent"], bpy.data.objects["Child"]
    parent.rotation_euler.z, parent.scale = math.pi / 2, (2, 2, 2)
    child.parent, child.location = parent, (0, -1.5, 0)
    yield from ui.settle()
    yield from drag_arrow(ui, (0, 0, 0), (1, 0, 0), 1, moves=1)
    assert position("Child") == near((1, 0, 0))

    parent.select_set(True)
    yield from drag_arrow(ui, (1, 0, 0), (1, 0, 0), 1, moves=1)
    assert (position("Parent"), position("Child")) == (near((-2, 0, 0)), near((2, 0, 0))), "the child moves once"

    parent.select_set(False)
    child.lock_location = (False, True, False)  # The parent's turn puts this along the world's X.
    yield from ui.move((-6, -3, 0))
    assert strongest((yield from ui.color(on_gizmo(ui, (2, 0, 0), (1, 0, 0), pixels=74)))) != RED
    yield from ui.set_view((0, 0, 16), ortho=True)
    yield from ui.drag((2, 0, 0), (4, 1, 0), moves=1)
    assert position("Child") == near((2, 1, 0))


def test_an_arrow_that_points_at_the_camera_is_gone(ui):
    yield from start_bare(ui, preset="babylon")  # Its free drag keeps to the plane that faces the camera.
    yield from place(ui, "door", "Gate", (0, 0, 0))
    yield from ui.set_view((0.9, -12, 0.9))
    head = arrow_head(ui, (0, 0, 0), GAME_AXES["Z"])
    assert strongest((yield from ui.color(head))) != BLUE
    yield from ui.drag(head, ui.pixel(head) + Vector((-25, -25)), moves=1)
    assert Vector(position("Gate")).length < 1


@pytest.mark.parametrize("ortho", [False, True])
def test_plane_handles_move_on_two_axes(ui, ortho):
    yield from start_bare(ui, ortho)
    yield from place(ui, "door", "Gate", (0.1, 0.1, 1.1))
    for names, shift, expected in (
        ("XZ", (1, -2, 0), (1, -2, 1.1)),
        ("XY", (-2, 0, 1), (-1, -2, 2)),
        ("YZ", (0, 1, -1), (-1, -1, 1)),
    ):
        grab = on_gizmo(ui, position("Gate"), *(GAME_AXES[name] for name in names), pixels=35)
        yield from ui.drag(grab, grab + Vector(shift), moves=1)
        assert position("Gate") == near(expected), names


def test_local_space_and_a_typed_distance(ui):
    yield from start_bare(ui, preset="isometric")
    yield from ui.run("levelsmith.place", kind="door", name="Gate", location=(0, 0, 1), heading=math.radians(30))
    options().transform_space = "LOCAL"
    own_x = Vector((math.sqrt(3) / 2, 0.5, 0))
    yield from drag_arrow(ui, (0, 0, 1), own_x, 2.05, moves=1)
    assert position("Gate") == near((math.sqrt(3), 1, 1))

    options().transform_space = "WORLD"
    yield from drag_arrow(ui, position("Gate"), (0, 0, 1), 1, hold=True, moves=1)
    yield from ui.type("-38")
    yield from ui.key("BACK_SPACE")
    yield from ui.type("2")
    yield from ui.key("RET")
    yield from ui.release()
    assert position("Gate") == near((math.sqrt(3), 1, 0.5)), "32 units are half a metre"
