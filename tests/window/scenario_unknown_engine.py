"""The scene of an engine that Levelsmith has never met, from File > Import to the export: docs/open-a-scene.md."""

import json
import re
from pathlib import Path

import bpy

from ..engine_scenes import changes
from ..unknown_scene import write_yard
from .helpers import drag_arrow, near, position
from .sidebar import point_at

WALK_THROUGH = Path(__file__).parents[2] / "docs/open-a-scene.md"


def pick_in_file_browser(ui, path):
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    try:
        yield from ui.run("import_scene.levelsmith", invoke=True)
        browser = next(area for area in ui.window.screen.areas if area.type == "FILE_BROWSER")
        params = browser.spaces.active.params
        params.directory, params.filename = bytes(path.parent), path.name
        with bpy.context.temp_override(window=ui.window, area=browser):
            bpy.ops.file.execute()
        yield from ui.settle()
    finally:
        bpy.context.preferences.view.filebrowser_display_type = "WINDOW"


def test_import_switch_place_drag_and_export(ui):
    path = write_yard(ui.folder / "game")
    before = path.read_text("utf-8")
    yield from pick_in_file_browser(ui, path)
    assert position("Top crate") == near((3, 2, 1))
    yield from ui.key("Y")  # Each of a dialog's buttons has a letter.
    assert position("Top crate") == near((3, -1, 2))
    yield from ui.key("Z")
    yield from ui.screenshot("detect", docs=True)
    yield from ui.key("RET")
    assert sorted(scene.name for scene in bpy.data.scenes) == ["Scene", "yard"]
    yield from ui.until(lambda: ui.sidebar.active_panel_category == "Level")

    yield from ui.click((-3, 4, 0.9))
    yield from drag_arrow(ui, position("Lone crate"), (1, 0, 0), 1.05)
    for kind, point in (("trigger", (-3.4, -3.4, 0)), ("spawner", (4.4, -1.4, 0))):
        yield from ui.run("levelsmith.choose_kind", kind=kind)
        yield from ui.click(point)
    export = yield from point_at(ui, "levelsmith.export(", from_right=200)
    yield from point_at(ui, "door", from_right=200, start=export)
    yield from ui.click()
    yield from ui.click((0.3, -4.6, 0))
    yield from ui.key("ESC")
    yield from ui.click(export)
    yield from ui.screenshot("detect-placed", docs=True)

    after = path.read_text("utf-8")
    removed = [line for line in changes(before, after) if line[0] == "-"]
    assert [line.split('"')[5] for line in removed] == ["Lone crate", "Post 4"]  # The last entry gains a comma.
    shown = re.search(r"```diff\n(.+?)```", WALK_THROUGH.read_text("utf-8"), re.DOTALL)[1]
    for line, text in zip(shown.strip().splitlines(), (before, after), strict=True):
        assert line.strip(" +-…") in text
    added = {actor["name"]: actor for actor in json.loads(after)["actors"][9:]}
    assert {name: [part["type"] for part in it["components"]] for name, it in added.items()} == {
        name: ["Transform", name] for name in ("Door", "Trigger", "Spawner")
    }
    assert sorted(actor["id"] for actor in added.values()) == [10, 11, 12]
    assert repr(added["Door"]["components"][0]["position"]) == "[50.0, -450.0, 100.0]"


def test_cancel_leaves_nothing(ui):
    path = write_yard(ui.folder)
    yield from pick_in_file_browser(ui, path)
    assert ui.window.scene.name == "yard"
    yield from ui.key("ESC")
    assert [scene.name for scene in bpy.data.scenes] == ["Scene"]
    assert not (ui.folder / "levelsmith.toml").exists()
