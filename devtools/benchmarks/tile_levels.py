"""The level that the tile benchmarks share."""

import bpy


def show(scene: bpy.types.Scene) -> None:
    bpy.context.window.scene = scene
    bpy.context.view_layer.update()


def full_layer(side: int) -> bpy.types.Scene:
    """Return a new level with one full layer of the default grass."""
    scene = bpy.data.scenes.new(f"Tiles {side}")
    show(scene)
    bpy.ops.levelsmith.paint_tiles(tile="grass", mode="RECTANGLE", start=(0, 0), end=(side - 1, side - 1))
    bpy.context.view_layer.update()
    return scene
