"""What a new user sees first: the example, in the Level workspace."""

import bpy
import gpu

from .scenario_links import select
from .scenario_workspace import pane, shown


def test_the_example_opens_in_the_workspace(ui):
    ui.module("operators.context").preferences(bpy.context).opens_workspace = True
    with ui.context():
        bpy.ops.levelsmith.open_example(directory=str(ui.folder))
        bpy.ops.levelsmith.hide_kind(kind="light")
    assert ui.area.spaces.active.shading.show_shadows == (gpu.platform.device_type_get() != "SOFTWARE")
    ui.view.view_location.z += 1000  # The keep is slow to draw, so it is out of sight until all is ready.
    yield from ui.until(lambda: not ui.module("operators.workspace").is_opening(), seconds=120)
    bpy.context.window_manager.levelsmith_panes.tools = "Tiles"
    select(ui, "Bandits")
    bpy.context.window_manager.levelsmith_library.active = 6  # The folder of props.
    yield from ui.move((pane(ui, "INSPECTOR").x + 100, 60))
    results, thumbnails = ui.module("scene.checks.live").results, ui.module("ui.browsing.content_cache")._cache
    queue = ui.module("ui.icon_store").queue
    yield from ui.until(lambda: thumbnails.previews and not queue.wanted and not results.is_stale, seconds=120)
    assert (ui.window.workspace.name, results.problems) == ("Level", [])
    assert shown(ui)[:2] == ["props/banner.glb", "props/barrel.glb"]

    ui.module("scene.project.starting").show_example(ui.area.spaces.active)
    ui.area.spaces.active.shading.show_shadows = bool(ui._request.docs_images)
    yield from ui.screenshot("editor", docs=True)
