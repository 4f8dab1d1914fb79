"""The Tile tool, with the mouse and the keys."""

import json
import re
import shutil
from pathlib import Path

import bpy
import numpy as np

from .helpers import PLACE, position

TILE = "levelsmith.tile"
LETTERS = {"grass": "g", "water": "w", "path": "p", "wall": "W", "sand": "s", "floor": "f"}


def at(i, j, z=0):
    """Return the middle of a cell of the default space."""
    return (i + 0.5, -j - 0.5, z)


def start(ui, ortho=True):
    yield from ui.set_view((11, -12, 9), target=(3, -3, 0), ortho=ortho)
    yield from ui.set_tool(TILE)


def choose(ui, tile, key):
    yield from ui.run("levelsmith.choose_tile", tile=tile)
    yield from ui.key(key)


def paint(ui, tile, start, end=None, mode="BRUSH", **options):
    yield from ui.run("levelsmith.paint_tiles", tile=tile, mode=mode, start=start, end=end or start, **options)


def picture(layer, width, depth, key="rows"):
    """Spell the cells from 0, 0 on: a letter for each type of tile, or a digit of `turns` or `pieces`."""
    i, j = layer["origin"]
    letters = ["."] + [LETTERS[entry["name"]] for entry in layer["palette"]]
    spell = letters.__getitem__ if key == "rows" else str
    return ["".join(map(spell, row[-i : width - i])) for row in layer[key][-j : depth - j]]


def painted(ui, width, depth, key="rows"):
    return picture(ui.module("scene.tiles.file_form").read_layers(bpy.context.scene)[-1], width, depth, key)


def preview(ui):
    with ui.context():
        return ui.module("gizmos.tile_preview").shown_preview(bpy.context)


def reports(ui):
    """Return all that operators have reported, as the Info editor lists it."""
    timeline = next(area for area in ui.window.screen.areas if area.ui_type == "TIMELINE")
    timeline.ui_type = "INFO"
    yield from ui.settle()
    with bpy.context.temp_override(window=ui.window, area=timeline):
        bpy.ops.info.select_all(action="SELECT")
        bpy.ops.info.report_copy()
    return bpy.context.window_manager.clipboard


def tool_header_texts(ui):
    drawn = []

    def note(header, _context):
        drawn.append(str(header.layout.introspect()))

    bpy.types.VIEW3D_HT_tool_header.append(note)
    ui.area.tag_redraw()
    yield from ui.settle()
    bpy.types.VIEW3D_HT_tool_header.remove(note)
    return set(re.findall(r"'draw_string': '(.*?)'", drawn[-1]))


def test_paint_route_erase_undo_and_export(ui):
    yield from start(ui)
    yield from choose(ui, "grass", "U")
    yield from ui.drag(at(0, 0), at(6, 3), moves=1)
    yield from choose(ui, "water", "B")
    yield from ui.drag(at(3, 0), at(3, 2), moves=1)
    yield from choose(ui, "path", "P")
    yield from ui.drag(at(0, 0), at(6, 3), hold=True, moves=1)
    assert (3, 3) in preview(ui).covered
    yield from ui.move(at(3, 1))
    assert "3, 1 can't be walked on" in preview(ui).label
    yield from ui.key("ESC")
    yield from ui.release()
    assert painted(ui, 7, 4) == ["gggwggg"] * 3 + ["ggggggg"]
    yield from ui.drag(at(2, 0), at(4, 0), moves=1)
    routed = ["ggpwpgg"] * 3 + ["ggpppgg"]
    assert painted(ui, 7, 4) == routed

    yield from ui.click(at(3, 3), ctrl=True)
    assert painted(ui, 7, 4)[3] == "ggp.pgg"
    assert painted(ui, 7, 4, "pieces")[3] == "0010100"
    yield from ui.undo()

    path = ui.folder / "town.json"
    yield from ui.run("export_scene.levelsmith", filepath=str(path))
    level = json.loads(path.read_text(encoding="utf-8"))
    [layer] = level["layers"]
    assert picture(layer, 7, 4) == routed
    assert picture(layer, 7, 4, "pieces") == ["0010100", "0020200", "0020200", "0032300"]
    # The ends open towards +Z. One corner joins -Z and +X, the other -Z and -X.
    assert picture(layer, 7, 4, "turns") == ["0000000"] * 3 + ["0011200"]
    assert (ui.folder / level["settings"]["tile_geometry"]).read_bytes().startswith(b"glTF")
    red, green, blue = yield from ui.color(at(5, 2))
    assert green > red > blue

    for _ in range(3):
        yield from ui.undo()
    assert not bpy.context.scene.objects
    yield from ui.redo()
    assert painted(ui, 7, 4) == ["ggggggg"] * 4


def test_line_fill_pick_and_turn(ui):
    yield from start(ui, ortho=False)
    yield from paint(ui, "grass", (0, 0), (3, 2), "RECTANGLE")
    yield from choose(ui, "sand", "L")
    yield from ui.drag(at(1, 0), at(1, 2), moves=1)
    yield from choose(ui, "water", "F")
    before = yield from ui.color(at(3, 2))
    yield from ui.move(at(2, 0))
    assert preview(ui).covered == {(i, j) for i in (2, 3) for j in range(3)}
    tinted = yield from ui.color(at(3, 2))
    assert tinted[2] > before[2] + 40
    yield from ui.click()
    yield from ui.click(at(1, 1), shift=True)
    yield from ui.key("B")
    yield from ui.key("R")
    yield from ui.click(at(0, 0))
    yield from ui.key("R", shift=True)
    yield from ui.click()
    assert painted(ui, 4, 3) == ["ssww", "gsww", "gsww"]
    assert painted(ui, 4, 3, "turns") == ["2000", "0000", "0000"]


def test_a_fill_warns_of_its_limit_also_if_the_click_slips(ui):
    yield from start(ui)
    yield from choose(ui, "grass", "F")
    press = ui.pixel(at(3, 3))
    yield from ui.drag(press, (press.x + 5, press.y), moves=1)
    assert "The fill stopped 32 cells" in (yield from reports(ui))


def test_the_header_names_the_layer_that_a_stroke_lands_on(ui):
    yield from start(ui)
    yield from paint(ui, "floor", (0, 0))
    yield from paint(ui, "plain_stairs", (0, 0))
    yield from ui.move(at(3, 3))
    yield from ui.key("O")
    assert {"ground", "stairs"} & (yield from tool_header_texts(ui)) == {"ground"}
    yield from ui.key("E")
    assert {"ground", "stairs"} & (yield from tool_header_texts(ui)) == {"stairs"}


def test_select_move_copy_and_paste_tiles(ui):
    yield from start(ui)
    yield from paint(ui, "sand", (0, 0))
    yield from paint(ui, "water", (1, 0))
    yield from ui.key("S")
    yield from ui.drag(at(0, 0), at(1, 0), moves=1)
    yield from ui.drag(at(0, 0), at(1, 1), moves=1)
    assert painted(ui, 5, 3) == [".....", ".sw..", "....."]
    yield from ui.key("C", ctrl=True)
    yield from ui.key("V", ctrl=True)
    yield from ui.key("R")
    yield from ui.click(at(4, 2))
    assert painted(ui, 5, 3) == [".....", ".sw.w", "....s"]
    yield from ui.key("ESC")
    yield from ui.drag(at(2, 0), at(4, 1), moves=1)
    yield from ui.key("DEL")
    assert painted(ui, 5, 3) == [".....", ".s...", "....s"]
    yield from ui.undo()
    assert painted(ui, 5, 3) == [".....", ".sw.w", "....s"]


def test_entities_stand_on_tiles(ui):
    yield from start(ui)
    yield from ui.run("levelsmith.add_tile_layer", name="roof", height=2)
    yield from paint(ui, "path", (3, 3))
    yield from ui.set_tool(PLACE)
    yield from ui.run("levelsmith.choose_kind", kind="spawner")
    yield from ui.click((3.93, -3.5, 2))  # On the kerb.
    assert position("Spawner") == (3.5, -3.5, 2)


def test_picture_of_a_tile_town(ui):
    yield from ui.open_sidebar("Tiles")
    yield from ui.set_view((19.3, -15.2, 11), target=(8.3, -4.2, 0), ortho=True)
    for stroke in (
        ("grass", (0, 0), (13, 11), "RECTANGLE"),
        ("sand", (6, 5), (11, 9), "RECTANGLE"),
        ("water", (7, 6), (10, 8), "RECTANGLE"),
        ("water", (10, 7), (13, 7), "LINE"),
        ("floor", (1, 1), (5, 4), "RECTANGLE"),
        ("wall", (1, 1), (5, 4), "RECTANGLE"),
        ("path", (3, 4), (3, 11), "LINE"),
        ("path", (0, 8), (5, 8), "LINE"),
    ):
        yield from paint(ui, *stroke)
    yield from ui.run("levelsmith.add_tile_layer", name="roads")
    yield from choose(ui, "path", "P")
    yield from ui.drag(at(6, 8), at(12, 5), hold=True, moves=1)
    assert not preview(ui).is_refused
    yield from ui.screenshot("tiles", crop=True, docs=True)
    yield from ui.release()


def test_the_example_games_tiles_follow_their_project(ui):
    game = shutil.copytree(Path(__file__).parents[2] / "examples/game", ui.folder / "game")
    with bpy.context.temp_override(window=ui.window):
        bpy.ops.wm.open_mainfile(filepath=str(game / "game.blend"))
    yield from ui.settle()
    ui.window.scene = bpy.data.scenes["harbour"]
    yield from ui.set_view((18, -18, 18), ortho=True)
    ui.area.spaces.active.overlay.show_overlays = False
    yield from ui.screenshot("game-harbour", crop=True, docs=True)
    red, _, blue = yield from ui.color(at(8, 3))
    assert blue > red + 50

    with (game / "levelsmith.toml").open("a", encoding="utf-8") as file:
        file.write('[tiles.water]\ncolor = "#ff0000"\n')
    yield from ui.until(lambda: ".Tile #ff0000" in bpy.data.materials)
    red, _, blue = yield from ui.color(at(8, 3))
    assert red > blue + 50


def test_the_palette_pictures_a_tiles_model(ui):
    (ui.folder / "roof.obj").write_text("v -0.5 0 0.5\nv 0.5 0 0.5\nv 0 3 0\nf 1 2 3\n", encoding="utf-8")
    (ui.folder / "levelsmith.toml").write_text('tiles.roof.model = "roof.obj"', encoding="utf-8")
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "town.blend"))
    yield from start(ui)
    yield from ui.open_sidebar("Tiles")
    yield from ui.until(lambda: not ui.module("ui.icon_store").queue.wanted)
    [picture] = [it for key, it in ui.module("ui.icon_store").icon_store().items() if "roof.obj" in key]
    covered = np.reshape(picture.image_pixels_float, (*picture.image_size, 4))[..., 3] > 0.5
    assert covered.any(axis=1).sum() > 2 * covered.any(axis=0).sum()  # Tall, unlike a flat tile.
    assert not bpy.data.objects
    yield from choose(ui, "roof", "B")
    yield from ui.click(at(1, 1))
    yield from ui.undo()
    yield from ui.redo()
    yield from ui.key("R")
    yield from ui.move(at(3, 3))
    yield from ui.screenshot("tile-model")
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    assert sum(len(it.object.data.polygons) for it in instances if it.object.type == "MESH") == 1
