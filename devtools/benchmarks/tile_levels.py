"""The levels that the tile benchmarks share."""

import json
import random
from pathlib import Path

import bpy

from .entity_levels import new_project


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


def landscape(side: int) -> Path:
    """Return the file of a full layer in a new project. One cell in five is not grass, so no two chunks are alike."""
    level_file, chance = new_project("json", count=0, name=f"tiles-{side}"), random.Random(side)
    palette = [{"name": name} for name in ("grass", "sand", "water")]
    layer = {
        "name": "ground",
        "palette": palette,
        "rows": [chance.choices((1, 2, 3), (8, 1, 1), k=side) for _ in range(side)],
    }
    level = json.loads(level_file.read_bytes()) | {"layers": [layer]}
    level["settings"]["tile_geometry"] = f"{level_file.stem}.tiles.glb"
    level_file.write_text(json.dumps(level), encoding="utf-8")
    return level_file
