"""Builds the level files and geometry of `starter/`. Run it with a Python that has bpy and Levelsmith."""

import math
import shutil
import tempfile
from pathlib import Path

import bpy

import levelsmith
from levelsmith import api
from levelsmith.core.colors import from_hex, to_linear

STARTER = Path(__file__).parent / "starter"
Point = tuple[float, float, float]

COLORS = {
    "Grass": "#5d8f57",
    "Earth": "#6b5541",
    "Path": "#b8a582",
    "Plaster": "#e3d5bb",
    "Roof": "#a8553f",
    "Timber": "#5e4230",
    "Planks": "#9c7650",
    "Leaves": "#3c7550",
    "Water": "#4c8fb8",
    "Stone": "#94979e",
    "Rug": "#8c4a55",
}


def finish(name: str, color: str) -> bpy.types.Object:
    obj = bpy.context.object
    obj.name = name
    material = bpy.data.materials.get(color)
    if material is None:
        material = bpy.data.materials.new(color)
        material.use_nodes = True
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (*to_linear(from_hex(COLORS[color]) or (0, 0, 0)), 1)
        inputs["Roughness"].default_value = 1
    obj.data.materials.append(material)
    return obj


def block(name: str, color: str, low: Point, high: Point) -> bpy.types.Object:
    center = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    size = [b - a for a, b in zip(low, high, strict=True)]
    bpy.ops.mesh.primitive_cube_add(size=1, location=center, scale=size, calc_uvs=False)
    return finish(name, color)


def cone(name: str, color: str, base: Point, radii: tuple[float, float], height: float, sides: int = 7) -> None:
    center = (base[0], base[1], base[2] + height / 2)
    bpy.ops.mesh.primitive_cone_add(
        vertices=sides, radius1=radii[0], radius2=radii[1], depth=height, location=center, calc_uvs=False
    )
    finish(name, color).rotation_euler.z = math.pi / sides


def tree(x: float, y: float, height: float) -> None:
    cone("Trunk", "Timber", (x, y, 0), (0.16, 0.12), 0.6)
    cone("Tree", "Leaves", (x, y, 0.5), (0.8, 0.25), height * 0.45)
    cone("Tree Top", "Leaves", (x, y, 0.3 + height * 0.4), (0.58, 0), height * 0.55)


def place(kind: str, name: str, location: Point, heading: float = 0, **fields: object) -> bpy.types.Object:
    bpy.ops.levelsmith.place(kind=kind, name=name, location=location, heading=math.radians(heading))
    for field, value in fields.items():
        api.set_field(bpy.context.object, field, value)
    return bpy.context.object


def bound_grid(size: int) -> None:
    grid = bpy.context.scene.levelsmith_grid
    grid.bounded, grid.size, grid.origin = True, (size, size), (-size // 2, -size // 2)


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
    levelsmith.register()
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.levelsmith.new_project(directory=folder, level_name="town")
        outside = town()
        bpy.context.window.scene = bpy.data.scenes.new("house")
        inside = house()
        api.set_field(inside, "target", outside)
        api.set_field(outside, "target", inside)
        for scene in list(bpy.data.scenes):
            bpy.context.window.scene = scene
            bpy.ops.levelsmith.export()
        shutil.copytree(folder, STARTER, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "*.blend"))


if __name__ == "__main__":
    main()
