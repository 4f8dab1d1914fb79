"""Picture tiles as they reach the screen."""

import bpy

from ..images import BLUE, CLEAR, GREEN, RED, YELLOW, png
from .helpers import is_near, start_bare

TILE = "levelsmith.tile"


def sprites(x, y):
    """Two cells of 16 by 32: a green diamond, and a post that is red on the left and blue on the right."""
    if x < 16:
        return GREEN if abs(x - 7.5) / 8 + abs(y - 27.5) / 4 <= 1.1 else CLEAR
    return (RED if x < 24 else BLUE) if 20 <= x < 28 and y < 28 else CLEAR


def test_sprites_are_cut_from_a_sheet_and_painted(ui):
    yield from start_bare(ui, preset="isometric")
    sheet, add = str(png(ui.folder / "art/land.png", 32, 32, sprites)), "levelsmith.add_picture_tiles"
    yield from ui.run(add, filepath=sheet, size=(16, 16))
    yield from ui.undo()
    assert "land_1" not in (ui.folder / "levelsmith.toml").read_text()
    yield from ui.run(add, filepath=sheet, size=(16, 32), projection="isometric")
    yield from ui.run(add, filepath=sheet, size=(16, 32), projection="upright", prefix="post")
    block = png(ui.folder / "art/block.png", 16, 32, lambda _x, _y: YELLOW)
    yield from ui.run(add, filepath=str(block), size=(0, 0), projection="upright")
    yield from ui.run("levelsmith.paint_tiles", tile="land_0", mode="RECTANGLE", start=(4, -10), end=(9, -5))
    ui.view.view_location, ui.view.view_distance = (7, -7, 0), 12
    yield from ui.set_tool(TILE)
    for tile, point in (("post_1", (8.5, -8.5, 0)), ("block", (7.5, -7.5, 0))):
        yield from ui.run("levelsmith.choose_tile", tile=tile)
        yield from ui.click(point)
    yield from ui.open_sidebar("Tiles")
    yield from ui.move((4.5, -9.5, 0))
    yield from ui.screenshot("picture-tiles")

    def on_screen(right, up):
        """From the middle of the post's cell, in widths and heights of a diamond."""
        return (8.5 + right - up, -8.5 + right + up, 0)

    screen = yield from ui.screen()
    # The post covers the block behind it, which shows beside it. Its edges are sharp, and the floor has stayed.
    wanted = {(-0.02, 2.2): RED, (0.02, 2.2): BLUE, (0.3, 2.2): YELLOW, (0, 4.2): YELLOW, (0.35, 0): GREEN}
    for place, color in wanted.items():
        assert is_near(screen.color(*map(round, ui.pixel(on_screen(*place)))), color[:3]), place

    canvas = ui.module("operators.tiles.base").active_canvas(bpy.context)
    icon_id = ui.module("ui.tiles.pictures").icon_for(canvas, "block")
    icons = ui.module("ui.icon_store").icon_store()
    icon = next(it for it in icons.values() if it.icon_id == icon_id)
    yield from ui.until(lambda: icon.icon_size[0])
    assert icon.icon_pixels_float[4 * (16 * 32 + 16) :][:4] == (1, 1, 0, 1)
