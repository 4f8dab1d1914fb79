"""The example game's isometric level, painted stroke by stroke as the Tile tool would. Cell `j` counts along -Y."""

import math

import bpy
from building import Point, bound_grid, instance, place

from levelsmith.scene.storage import id_properties

Cell = tuple[int, int]


def paint(mode: str, tile: str, *cells: Cell) -> None:
    bpy.ops.levelsmith.paint_tiles(tile=tile, mode=mode, start=cells[0], end=cells[-1])


def on(i: int, j: int, height: float = 0) -> Point:
    return (i + 0.5, -j - 0.5, height)


def paint_ground() -> None:
    paint("FILL", "water", (0, 0))
    for low, high in (((-10, -10), (2, 4)), ((-10, 5), (-2, 7)), ((5, -9), (8, -3))):
        paint("RECTANGLE", "sand", low, high)
    for low, high in (((-10, -10), (1, 2)), ((-10, 3), (-4, 6)), ((6, -8), (7, -4))):
        paint("RECTANGLE", "grass", low, high)
    paint("RECTANGLE", "water", (-6, -1), (-4, 1))
    paint("LINE", "water", (-5, -2), (-4, -2))
    paint("RECTANGLE", "floor", (-8, -9), (-2, -5))
    paint("RECTANGLE", "wall", (-8, -9), (-2, -5))
    paint("PATH", "path", (-10, 0), (-7, 0))
    paint("PATH", "path", (-7, 0), (0, 2))
    paint("LINE", "path", (-5, -5), (-5, -3))
    paint("PATH", "path", (-5, -3), (0, -3))
    paint("PATH", "path", (0, -6), (0, 2))
    paint("LINE", "path", (0, -6), (1, -6))


def paint_piers() -> None:
    """They lie within a step of the water, so they decide that one can walk there."""
    bpy.ops.levelsmith.add_tile_layer(name="piers", height=0.25)
    paint("LINE", "planks", (2, -6), (5, -6))
    paint("LINE", "planks", (0, 4), (0, 7))
    paint("RECTANGLE", "planks", (0, 6), (4, 7))


def harbour(prefabs: dict[str, bpy.types.Collection]) -> bpy.types.Object:
    """Build the level in the current scene, and return its door."""
    bound_grid(20)
    paint_ground()
    paint_piers()
    for name, cells in (("Pine", ((-10, -10), (-10, -7), (0, -9), (7, -8), (-9, 5))), ("Oak", ((-2, -2), (-7, 4)))):
        for cell in cells:
            instance(prefabs[name], on(*cell), scale=0.875)
    instance(prefabs["Brazier"], on(4, 7, 0.25))
    place("prop", "Toll Chest", on(-5, -8), model="models/chest.glb")
    for spot in (on(7, -5, 0.5), on(-4, -7, 0.5), on(3, 6, 0.75)):
        place("pickup", "Coin", spot)
    place("spawner", "Crabs", on(-3, 6), spawns="crab", count=2, radius=0.5)
    place("light", "Harbour Sun", (-10, -10, 7), type="directional", intensity=3).rotation_euler.x = math.radians(40)
    camera = place("camera", "Isometric View", (14, -14, 14), projection="orthographic", ortho_height=20, active=True)
    camera.rotation_euler = (math.atan(math.sqrt(2)), 0, math.radians(45))
    id_properties.put_field(bpy.context.scene, "clear_color", [0.62, 0.78, 0.9])
    return place("door", "Forest Road", (-9.75, -0.5, 1), heading=90)
