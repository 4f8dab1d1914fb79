"""The example game, played in the viewport with the keyboard."""

import itertools
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest

from .helpers import LEVEL, selected
from .sidebar import point_at, show_only

GAME = Path(__file__).parents[2] / "examples/game"
KEY = (4.5, 4, 0.9)


def open_example(ui):
    shutil.copytree(GAME, ui.folder / "game")
    with ui.context():
        bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "game/game.blend"), load_ui=False)
    yield from ui.settle()
    yield from ui.set_tool(LEVEL)
    yield from ui.move((ui.region.x + 400, ui.region.y + 300))
    ui.module("core.console").log.clear()


def playing(ui):
    session = ui.module("scene.play.session").current()
    return session and session.game


def said(ui):
    return [line.text for line in ui.module("core.console").log.lines() if line.level != "debug"]


def hold(ui, key, until, frame_seconds=0.1):
    """Each frame counts as the same time, so that a busy machine doesn't walk the player past the mark."""
    operators = ui.module("operators.play")
    operators.time = SimpleNamespace(monotonic=itertools.count(time.monotonic(), frame_seconds).__next__)
    try:
        yield from ui.press(key)
        yield from ui.until(until, seconds=90)
        yield from ui.release(key)
    finally:
        operators.time = time


def color_at(ui, point):
    x, y = ui.module("gizmos.play.screen").pixel_of(point, playing(ui).eye, ui.region)
    return (yield from ui.color((ui.region.x + x, ui.region.y + y)))


def is_red(color):
    return color[0] > 200 > 30 > max(color[1:])


def is_gold(color):
    return color[0] > color[1] > 1.8 * color[2]


def add_textured_mat(ui, location):
    yield from ui.run("mesh.primitive_plane_add", size=0.5, location=location)
    material = bpy.data.materials.new("Mat")
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Red", 2, 2)
    texture.image.generated_color = (1, 0, 0, 1)
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.context.view_layer.objects.active.data.materials.append(material)


def exported(ui):
    """Every file of every level, as an export would write it now."""
    prepare = ui.module("scene.sync.exporting").prepare_export
    plan = ui.module("scene.sync.export_plan").plan_export
    with ui.context():
        exports = [plan(prepare(scene)) for scene in list(bpy.data.scenes)]
        return {path: content for export in exports for path, content in export.files.items()}


def everything(ui):
    space, view = ui.area.spaces.active, ui.view
    return (
        sorted((data.session_uid, data.name) for data in bpy.data.user_map()),
        [(obj.matrix_basis.copy(), obj.hide_viewport, obj.instance_collection) for obj in bpy.data.objects],
        (bpy.context.scene.name, selected(), bpy.context.view_layer.objects.active, bpy.context.scene.cursor.matrix),
        (view.view_matrix.copy(), view.view_perspective, space.lens, space.show_gizmo, space.overlay.show_overlays),
    )


def test_play_through_a_door_and_back(ui):
    yield from open_example(ui)
    files = exported(ui)
    yield from ui.checkpoint()
    yield from ui.run("object.select_all", action="DESELECT")
    bpy.data.objects["Hens"].select_set(True)
    bpy.context.scene.cursor.location = (6.5, 0, 0)
    yield from ui.checkpoint()
    before = everything(ui)

    yield from ui.key("F5")
    game = playing(ui)
    assert game.body.feet == pytest.approx((0, -8, 0), abs=0.05)
    yield from hold(ui, "W", lambda: game.body.feet[1] > -6)
    yield from ui.key("V")
    yield from ui.screenshot("play-wires", crop=True, docs=True)
    bpy.context.window_manager.levelsmith_play.show_wires = False
    yield from hold(ui, "E", lambda: game.turn < 0)
    yield from ui.key("R")
    assert game.turn == 0
    yield from ui.key("ESC")
    assert not playing(ui)

    yield from ui.key("F5", shift=True)
    game = playing(ui)
    yield from hold(ui, "D", lambda: game.stage.name == "forest")
    yield from ui.screenshot("play-forest", crop=True)
    yield from hold(ui, "A", lambda: game.stage.name == "village")
    yield from ui.key("X")
    yield from ui.click()
    yield from ui.key("ESC")
    assert said(ui) == [
        'Playing "village"',
        'Trigger "Welcome" fired "welcome"',
        "Stopped playing",
        'Playing "village"',
        'Door "Forest Gate" leads to "Village Gate" in "forest"',
        'Door "Village Gate" leads to "Forest Gate" in "village"',
        "Stopped playing",
    ]
    assert everything(ui) == before
    assert exported(ui) == files

    yield from ui.undo()
    assert selected() == [], "The last undo step is still the one that selected the hens"
    with show_only(ui, "LEVELSMITH_PT_play", "LEVELSMITH_PT_console"):
        yield from ui.open_sidebar()
        bpy.context.window_manager.levelsmith_console.search = 'door "village"'
        x, y = yield from point_at(ui, "toggle_channel", from_right=120)
        yield from ui.click((x, y - 30))
        assert (bpy.context.scene.name, selected()) == ("forest", ["Village Gate"])
        yield from ui.run("levelsmith.copy_console")
        assert [line[9:] for line in bpy.context.window_manager.clipboard.splitlines()] == [
            'info  [play] Door "Village Gate" leads to "Forest Gate" in "village"'
        ]


def test_a_level_of_another_blend_and_saving_and_loading_in_play(ui):
    yield from open_example(ui)
    bpy.data.scenes.remove(bpy.data.scenes["harbour"])
    ui.window.scene = bpy.data.scenes["forest"]
    bpy.context.scene.cursor.location = (4.5, 2.5, 0)
    yield from ui.checkpoint()
    with show_only(ui, "LEVELSMITH_PT_play", "LEVELSMITH_PT_console"):
        yield from ui.open_sidebar()
        button = yield from point_at(ui, "from_here=True")
        yield from ui.click()
        game = playing(ui)
        assert is_gold((yield from color_at(ui, KEY)))
        yield from hold(ui, "W", lambda: game.keys)
        assert not is_gold((yield from color_at(ui, KEY)))
        yield from hold(ui, "S", lambda: game.body.feet[1] < 0.5)
        yield from ui.screenshot("play", crop=True, docs=True)
        yield from ui.click(button)  # Stop has taken its place.
        assert not playing(ui)

    bpy.context.scene.cursor.location = (7, -5.25, 0)
    yield from add_textured_mat(ui, (6, -5.25, 0.3))
    before = everything(ui)
    yield from ui.run("levelsmith.play", invoke=True, from_here=True)
    game = playing(ui)
    assert is_red((yield from color_at(ui, (6, -5.25, 0.3))))
    yield from hold(ui, "D", lambda: game.stage.name == "harbour")
    yield from ui.screenshot("play-harbour", crop=True)
    assert game.eye.ortho_height == 20
    yield from ui.key("C")
    assert game.eye.ortho_height is None
    bpy.context.window_manager.levelsmith_play.use_cameras = True
    assert everything(ui)[:3] == before[:3]

    yield from ui.key("S", ctrl=True)
    assert playing(ui) is game
    assert not bpy.data.is_dirty
    assert not ui.area.spaces.active.show_gizmo
    with ui.context():
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath, load_ui=True)
    yield from ui.settle()
    assert not playing(ui)
    assert "harbour" not in bpy.data.scenes
    assert everything(ui)[3][3:] == (True, True)
