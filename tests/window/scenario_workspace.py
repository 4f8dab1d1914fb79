"""The Level workspace: building it, the library, and buttons that act on the viewport from a pane."""

import shutil
from pathlib import Path

import bpy

from ..example_kit import write_kit
from .helpers import LEVEL, PLACE, deselect, place, selected
from .sidebar import ROW, hovered


def pane(ui, name):
    tab = getattr(ui.module("scene.feedback"), name)
    return next(it for it in ui.window.screen.areas if getattr(it.spaces.active, "context", "") == tab)


def opened(ui):
    yield from ui.until(lambda: not ui.module("operators.workspace").is_opening())


def new_project(ui):
    ui.module("operators.context").preferences(bpy.context).opens_workspace = True
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder))
    yield from opened(ui)


def page(ui):
    dock = pane(ui, "DOCK")
    with bpy.context.temp_override(window=ui.window, area=dock, region=dock.regions[-1]):
        return ui.module("ui.workspace.library").page_of(bpy.context)


def shown(ui):
    return [entry.name for entry in page(ui).shown]


def first_thumbnail(ui):
    dock = pane(ui, "DOCK")
    return (dock.x + 185, dock.y + dock.height - 85)


def point_at(ui, area, text, from_left, from_top=70):
    for y in range(area.y + area.height - from_top, area.y, -18):
        yield from ui.move((area.x + from_left, y))
        if text in hovered(ui, area):
            return
    raise LookupError(f"The pane has no button {text}")


def tool(ui):
    return ui.window.workspace.tools.from_space_view3d_mode("OBJECT").idname


def test_a_new_project_is_furnished_from_the_library(ui):
    write_kit(ui.folder / "models" / "keep", "barrel", "crate")
    (ui.folder / "models" / "many").mkdir()
    for number in range(500):
        shutil.copy(ui.folder / "models/keep/crate.gltf.glb", ui.folder / f"models/many/box{number:03}.glb")
    yield from new_project(ui)
    library, inspector = bpy.context.window_manager.levelsmith_library, pane(ui, "INSPECTOR")
    assert (ui.window.workspace.name, tool(ui)) == ("Level", LEVEL)
    assert sorted(area.type for area in ui.window.screen.areas) == ["OUTLINER", *["PROPERTIES"] * 3, "VIEW_3D"]
    assert inspector.x > ui.area.x
    assert inspector.height > ui.area.height + pane(ui, "DOCK").height - 10
    yield from ui.until(lambda: len(page(ui).entries) > 502)

    library.search = "barr"
    yield from ui.click(first_thumbnail(ui))
    assert tool(ui) == PLACE
    yield from ui.click((1, 1, 0))
    assert [obj["lv_model"] for obj in bpy.context.scene.objects] == ["models/keep/barrel.gltf.glb"]

    yield from ui.run("levelsmith.make_prefab", name="Store")
    prefabs = ui.module("ui.browsing.prefabs")
    yield from ui.until(lambda: prefabs.icon_for("Store"))

    library.search = "grass"
    yield from ui.click(first_thumbnail(ui))
    assert tool(ui) == "levelsmith.tile"

    library.search, library.active = "", 1
    yield from ui.settle()
    recent = ["grass", "models/keep/barrel.gltf.glb"]
    assert shown(ui) == recent
    x, y = first_thumbnail(ui)
    yield from ui.click((x + 90, y))
    assert (tool(ui), shown(ui)) == (PLACE, recent)

    library.active = 7  # After the six that are always there, and "keep".
    yield from ui.wheel(-1)
    assert len(page(ui).entries) == 500
    assert shown(ui)[0] == f"models/many/box{page(ui).columns:03}.glb"
    made, wanted = ui.module("ui.browsing.content_cache")._cache.previews, ui.module("ui.icon_store").queue.wanted
    asked_for = [file for file in (*(item.file for item in made), *map(Path, wanted)) if file.parent.name == "many"]
    assert 0 < len(asked_for) < 50
    wanted.clear()


def test_the_panes_do_what_the_sidebar_does(ui):
    yield from ui.run("levelsmith.place", kind="door", name="Inner", location=(3, 0, 1))
    yield from ui.run("levelsmith.place", kind="door", name="Outer", location=(-3, 0, 1))
    layout = [area.type for area in ui.window.screen.areas]
    for _ in range(2):
        ui.window.workspace = bpy.data.workspaces["Layout"]
        yield from ui.settle()
        assert [area.type for area in ui.window.screen.areas] == layout
        yield from ui.run("levelsmith.open_workspace")
        yield from opened(ui)
    assert [it.name for it in bpy.data.workspaces if it.name.startswith("Level")] == ["Level"]

    yield from ui.set_view((0, -14, 8))
    inspector = pane(ui, "INSPECTOR")
    yield from point_at(ui, inspector, "pick_ref", inspector.width - 40, from_top=130)
    yield from ui.click()
    yield from ui.click((3, 0, 1))
    assert bpy.data.objects["Inner"]["ls_id"] in bpy.data.objects["Outer"]["lv_target"]

    panes = bpy.context.window_manager.levelsmith_panes
    for panes.tools, panes.dock in (("Tool", "CHECKS"), ("Project", "CONSOLE"), ("Tiles", "LIBRARY")):
        ui.module("scene.feedback").redraw_viewports()
        yield from ui.settle()
    yield from point_at(ui, pane(ui, "TOOLS"), "tile_mode", 50)
    yield from ui.click()
    assert tool(ui) == "levelsmith.tile"


def is_cut_off(ui, region):
    """A header scrolls only if its buttons don't fit."""
    before = region.view2d.region_to_view(0, 0)
    with bpy.context.temp_override(window=ui.window, area=ui.area, region=region):
        bpy.ops.view2d.pan(deltax=500)
    return region.view2d.region_to_view(0, 0) != before


def test_the_tool_headers_fit_and_a_new_layer_takes_one_row_of_the_outliner(ui):
    bpy.context.window_manager.levelsmith_library.search = "none"  # Thumbnails take time.
    yield from new_project(ui)
    yield from place(ui, "door", "Gate", (3, 0, 1))
    yield from deselect(ui)
    yield from ui.run("levelsmith.paint_tiles", mode="LINE", start=(-1, 0), end=(1, 0))
    folding = ui.module("operators.outliner")
    yield from ui.until(lambda: folding._folded and not folding._searches)
    rows = next(it for it in ui.window.screen.areas if it.type == "OUTLINER").regions[-1]
    yield from ui.click((rows.x + 85, rows.y + rows.height - 2.5 * ROW))  # Below the scene's and the layer's.
    assert selected() == ["Gate"]

    header = next(it for it in ui.area.regions if it.type == "TOOL_HEADER")
    assert not is_cut_off(ui, header)
    yield from ui.run("levelsmith.tile_mode", mode="ROOM")
    assert not is_cut_off(ui, header)
    yield from ui.set_tool(PLACE)
    brush = bpy.context.window_manager.levelsmith_brush
    for brush.mode in ("SCATTER", "LINE", "SINGLE"):
        yield from ui.settle()
        assert not is_cut_off(ui, header), brush.mode


def test_a_mistake_in_the_project_file_shows_in_the_status_bar(ui):
    def is_red(screen):
        return any(red > 1.5 * green + 40 for x in range(200) for red, green, _ in [screen.color(x, 11)])

    yield from ui.run("levelsmith.new_project", directory=str(ui.folder))
    assert not is_red((yield from ui.screen()))
    (ui.folder / "levelsmith.toml").write_text("[kinds")
    yield from ui.until(lambda: ui.module("scene.projects").cached(bpy.context.scene).error)
    assert is_red((yield from ui.screen()))


def test_the_tabs_stay_when_an_object_becomes_active(ui):
    def tab_under_mouse():
        yield from ui.click((ui.sidebar.x + ui.sidebar.width - 10, ui.sidebar.y + ui.sidebar.height - 165))
        return ui.sidebar.active_panel_category

    yield from ui.open_sidebar("View")
    before = yield from tab_under_mouse()
    yield from ui.run("levelsmith.place", kind="door")
    yield from ui.open_sidebar("View")
    assert (yield from tab_under_mouse()) == before != "View"
