"""Painting one cell costs about the same on a large layer as on a small one."""

from collections.abc import Callable, Iterator
from itertools import count

import bpy

from ..measuring import Ratio, medians, timed
from ..tile_levels import full_layer, show


def measure() -> Iterator[Ratio]:
    large, small = medians(_painter(full_layer(512)), _painter(full_layer(32)), rounds=60)
    yield Ratio("paint a cell of 512 by 512", large, "of 32 by 32", small, most=2)


def _painter(scene: bpy.types.Scene) -> Callable[[], float]:
    """Each call paints another cell through the operator, and has Blender rebuild the meshes."""
    numbers = count()

    def paint() -> None:
        bpy.ops.levelsmith.paint_tiles(tile="water", start=divmod(next(numbers), 32))
        bpy.context.view_layer.update()

    def trial() -> float:
        show(scene)
        return timed(paint)

    return trial
