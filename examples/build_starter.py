"""Builds the level files and geometry of `starter/`. Run it with a Python that has bpy and Levelsmith."""

from pathlib import Path

import bpy
from building import block, bound_grid, cone, link_doors, new_level, place, project, tree


def town() -> bpy.types.Object:
    block("Grass", "Grass", (-7, -7, -0.15), (7, 7, 0))
    block("Earth", "Earth", (-7, -7, -0.8), (7, 7, -0.15))
    block("Lane", "Path", (-3, -7, 0), (-2, 2, 0.002))
    block("Street", "Path", (-2, -2, 0), (7, -1, 0.002))
    block("Pond", "Water", (2, 2, 0), (6, 5, 0.002))
    block("House", "Plaster", (-5, 2, 0), (-1, 6, 2.6))
    cone("Roof", "Roof", (-3, 4, 2.6), (3.3, 0), 1.9, sides=4)
    block("Chimney", "Stone", (-2.2, 4.4, 2.8), (-1.7, 4.9, 4.2))
    block("Front Door", "Timber", (-3, 1.95, 0), (-2, 2, 2))
    block("Front Window", "Water", (-4.5, 1.96, 1), (-3.6, 2, 1.8))
    block("Side Window", "Water", (-1, 3.3, 1), (-0.96, 4.7, 1.8))
    for x, y, height in ((-6.1, 0.4, 2.6), (-5.8, -5.6, 2.2), (0.6, 6, 3), (6.1, 6, 2.4), (-6.1, -3.9, 2.8)):
        tree(x, y, height)
    bound_grid(14)
    place("player_start", "Start", (-2.5, -5.5, 0), heading=180)
    place("spawner", "Ducks", (4, 3.5, 0), spawns="duck", count=3)
    place("trigger", "Welcome", (-2.5, -1.5, 1), event="welcome", once=True, size=[3, 2, 1])
    return place("door", "HouseDoor", (-2.5, 1.75, 1))


def house() -> bpy.types.Object:
    block("Floor", "Planks", (-3, -3, -0.3), (3, 3, 0))
    block("Rug", "Rug", (-1, -1.5, 0), (2, 1, 0.002))
    block("Back Wall", "Plaster", (-3.2, 3, -0.3), (3, 3.2, 2.6))
    block("Side Wall", "Plaster", (-3.2, -3, -0.3), (-3, 3, 2.6))
    block("Hearth", "Stone", (0, 2.3, 0), (2, 3, 1.4))
    bound_grid(6)
    place("spawner", "Cat", (0.5, 0, 0), spawns="cat", radius=0.75)
    return place("door", "TownDoor", (-2.75, -0.5, 1), heading=90)


def main() -> None:
    with project(Path(__file__).parent / "starter", first_level="town"):
        outside = town()
        new_level("house")
        link_doors(house(), outside)


if __name__ == "__main__":
    main()
