"""The tile highlight, the Place tool, and the prompts of the first minutes."""

import json
import math

import bpy
import pytest

from .helpers import PLACE, drag_arrow, hover, position, start


def brightness_gain(before, after):
    return sum(after) - sum(before)


@pytest.mark.parametrize("ortho", [False, True])
def test_the_cell_under_the_mouse_lights_up(ui, ortho):
    yield from start(ui, ortho)
    yield from ui.move((2.5, -2.5, 0))
    plain = yield from ui.color((-1.4, 2.3, 0))
    yield from ui.move((-1.8, 2.8, 0))
    assert hover(ui).spot.cell == (-2, -3)
    assert brightness_gain(plain, (yield from ui.color((-1.4, 2.3, 0)))) > 100
    yield from ui.move((2.5, -2.5, 0))
    assert (yield from ui.color((-1.4, 2.3, 0))) == plain


def test_things_stand_on_geometry_and_at_the_foot_of_walls(ui):
    yield from ui.run("mesh.primitive_cube_add", size=2, location=(1, 1, 1))
    yield from ui.run("object.select_all", action="DESELECT")
    yield from start(ui, tool=PLACE)
    yield from ui.click((0.3, 1.7, 2))
    assert position("Door") == (0.5, 1.5, 3)
    yield from ui.click((1.4, 0, 0.8))
    assert position("Door.001") == (1.5, -0.5, 1)


def test_the_sky_gets_no_highlight_and_no_entity(ui):
    yield from ui.set_view((0, -10, 2), target=(0, 0, 2))
    yield from ui.set_tool(PLACE)
    yield from ui.click((0, 0, 4))
    assert (hover(ui).spot, len(bpy.data.objects)) == (None, 0)


@pytest.mark.parametrize(
    ("preset", "snap", "expected", "degrees"),
    [
        ("default", "EDGE", [2, 1, -1.5], 90),
        ("default", "STEP", [2.25, 1, -1.5], 0),
        ("isometric", "CENTER", [160, 96, 64], 0),
        ("isometric", "EDGE", [128, 96, 64], 90),
        ("isometric", "STEP", [144, 96, 64], 0),
    ],
)
def test_the_ghost_shows_what_a_click_places(ui, preset, snap, expected, degrees):
    yield from start(ui, tool=PLACE, preset=preset)
    bpy.context.window_manager.levelsmith.place_snap = snap
    x, y = {"CENTER": (2.5, 1.5), "EDGE": (2, 1.5), "STEP": (2.25, 1.5)}[snap]
    yield from ui.move((-3, -3, 0))
    plain = yield from ui.color((x, y, 1.5))
    yield from ui.move((2.2, 1.45, 0))
    assert brightness_gain(plain, (yield from ui.color((x, y, 1.5)))) > 100
    yield from ui.click()
    yield from ui.run("levelsmith.export")
    (door,) = json.loads((ui.folder / "levels" / "town.json").read_bytes())["entities"]
    assert (door["position"], round(math.degrees(bpy.data.objects["Door"].rotation_euler.z))) == (expected, degrees)
    yield from ui.undo()
    assert not bpy.data.objects


@pytest.mark.parametrize(
    ("preset", "ctrl", "x"), [("pvg", False, 3.25), ("babylon", False, 3.25), ("helios", True, 3.5)]
)
def test_placing_and_snapping_under_an_engines_preset(ui, preset, ctrl, x):
    yield from start(ui, tool=PLACE, preset=preset)
    yield from ui.click((2.2, 1.45, 0))
    assert position("Door") == (2.5, 1.5, 1)
    yield from ui.key("ESC")
    yield from drag_arrow(ui, position("Door"), (1, 0, 0), 0.83, moves=1, ctrl=ctrl)
    assert position("Door") == (x, 1.5, 1)


def test_the_highlight_stays_within_the_bounds(ui):
    yield from start(ui, preset="isometric")
    yield from ui.set_view((30, -40, 35))
    yield from ui.move((14, -3.5, 0))
    assert hover(ui).spot.cell == (9, -4)


def test_quick_place_adds_what_is_typed_at_the_picked_point(ui):
    yield from start(ui)
    yield from ui.click((2, 3, 0))
    yield from ui.key("P")
    yield from ui.type("door TownDoor")
    yield from ui.screenshot("quick-place", crop=True)
    yield from ui.key("RET")
    assert position("TownDoor") == pytest.approx((2, 3, 1), abs=0.05)
    yield from ui.undo()
    assert not bpy.data.objects


def test_the_add_menu_places_each_kind(ui):
    yield from start(ui)
    yield from ui.run("wm.call_menu", name="LEVELSMITH_MT_add")
    yield from ui.key("T")
    assert position("Trigger") == (0, 0, 1)


def test_with_no_project_the_sidebar_offers_one_and_export_asks_where(ui):
    yield from ui.open_sidebar()
    yield from ui.run("levelsmith.place", kind="door")
    yield from ui.run("levelsmith.new_project", invoke=True, directory=str(ui.folder))
    yield from ui.screenshot("new-project")
    yield from ui.key("ESC")
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    try:
        yield from ui.run("levelsmith.export", invoke=True)
        browser = next(area for area in ui.window.screen.areas if area.type == "FILE_BROWSER")
        assert browser.spaces.active.params.filename == "Scene.json"
        browser.spaces.active.params.directory = bytes(ui.folder)
        with bpy.context.temp_override(window=ui.window, area=browser):
            bpy.ops.file.execute()
        yield from ui.until((ui.folder / "Scene.json").exists)
    finally:
        bpy.context.preferences.view.filebrowser_display_type = "WINDOW"


def test_export_on_save_leaves_edit_mode_and_the_window_as_they_were(ui):
    yield from start(ui, preset="default")
    yield from ui.run("mesh.primitive_cube_add")
    bpy.context.scene.levelsmith.export_on_save = True
    camera = bpy.data.objects.new("Lens", bpy.data.cameras.new("Lens"))
    bpy.context.scene.collection.objects.link(camera)
    camera.levelsmith_editor_only = True
    bpy.context.scene.camera = ui.area.spaces.active.camera = camera
    ui.view.view_perspective = "CAMERA"
    yield from ui.run("object.mode_set", mode="EDIT")
    yield from ui.key("S", ctrl=True)
    assert (ui.folder / "levels" / "town.glb").exists()
    assert (bpy.data.objects["Cube"].mode, bpy.data.scenes.keys()) == ("EDIT", ["town"])
    assert (ui.view.view_perspective, ui.area.spaces.active.camera) == ("CAMERA", camera)


def test_a_file_that_changed_on_disk_is_announced_and_can_be_reloaded(ui):
    yield from start(ui, preset="default")
    yield from ui.run("levelsmith.place", kind="door", name="Gate")
    yield from ui.run("levelsmith.export")
    yield from ui.open_sidebar()
    file = ui.folder / "levels" / "town.json"
    file.write_bytes(file.read_bytes().replace(b"[0, 1, 0]", b"[3, 1, 0]"))
    yield from ui.until(lambda: bpy.types.LEVELSMITH_PT_changed_file.poll(bpy.context))
    yield from ui.run("levelsmith.export", invoke=True)
    yield from ui.screenshot("changed-on-disk")
    yield from ui.key("R")
    assert position("Gate") == (3, 0, 1)
