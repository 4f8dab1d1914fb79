"""Adding a kit and mending a piece, in the sidebar."""

import tomllib

import bpy

from ..example_kit import write_kit
from .sidebar import point_at, show_only


def tiles(ui):
    return tomllib.loads((ui.folder / "levelsmith.toml").read_text("utf-8")).get("tiles", {})


def corner(ui):
    return tiles(ui)["road"]["models"]["corner"]


def is_drawn(ui):
    return not ui.module("ui.icon_store").queue.wanted


def test_add_a_kit_paint_with_it_and_turn_a_piece(ui):
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder))
    yield from ui.run("levelsmith.add_kit", directory=str(write_kit(ui.folder / "keep")))
    yield from ui.set_view((19, -29, 21), target=(12, -8, 0))
    yield from ui.run("levelsmith.paint_tiles", tile="grass", mode="RECTANGLE", start=(-1, -1), end=(5, 4))
    yield from ui.run("levelsmith.paint_tiles", tile="floor_stone", wall="wall", mode="ROOM", start=(0, 0), end=(2, 1))
    yield from ui.run("levelsmith.paint_tiles", tile="wall_doorway", start=(1, 2), edge="LOW_J")
    yield from ui.run("levelsmith.choose_tile", tile="road")
    yield from ui.key("P")
    yield from ui.drag((6, -10, 0), (18, -14, 0))
    red, green, blue = yield from ui.color((2, -14, 0))
    assert green > red + 20 > blue + 20, "The grass has its texture's colour"
    with show_only(ui, "LEVELSMITH_PT_tile_editor"):
        yield from ui.open_sidebar("Tiles")
        yield from ui.until(lambda: is_drawn(ui))
        yield from ui.screenshot("tile-editor", crop=True, docs=True)
        row = yield from point_at(ui, "part='corner'", from_right=130)
        yield from point_at(ui, "turn_tile_piece", from_right=85, start=row)
        yield from ui.click()
        assert corner(ui)["turn"] == 270
        yield from ui.undo()
        assert corner(ui)["turn"] == 180
    assert len(bpy.data.images) == 1


def test_undo_a_kit_and_use_the_editors_dialogs(ui):
    yield from ui.run("levelsmith.new_project", directory=str(ui.folder))
    yield from ui.checkpoint()
    kit = write_kit(ui.folder / "keep", "road_straight", "road_bend", "stairs")
    yield from ui.run("levelsmith.add_kit", directory=str(kit))
    yield from ui.undo()
    assert tiles(ui) == {}
    yield from ui.redo()
    write_kit(kit, "road_split")
    yield from ui.move((0, 0, 0))
    yield from ui.run("levelsmith.choose_tile_piece", invoke=True, tile="road", part="t")
    yield from ui.type("split")
    yield from ui.key("RET")
    assert tiles(ui)["road"]["models"]["t"] == {"file": "keep/road_split.gltf.glb", "turn": 270}
    before = tiles(ui)
    for operator, more in (("define_tile", {}), ("adjust_tile_piece", {"part": "model"})):
        yield from ui.run(f"levelsmith.{operator}", invoke=True, tile="stairs", **more)
        yield from ui.key("RET")
    assert tiles(ui) == before


def test_a_model_is_read_right_after_a_file_is_opened(ui):
    """The palette's pictures are made by a timer, whose context has no window at that moment."""
    model = next(write_kit(ui.folder, "crate").iterdir())
    with bpy.context.temp_override(window=ui.window):
        bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.context.window is None
    ui.module("scene.models.skins").skin_of(model)
    assert bpy.context.scene == bpy.data.scenes[0]
    yield from ui.settle()
