"""Builds `game/` from its project file. Run it with bpy 4.2, whose .blend files every later Blender opens."""

import math
from pathlib import Path

import bpy
from building import (
    Point,
    block,
    bound_grid,
    collider,
    cone,
    finish,
    gable,
    instance,
    link_doors,
    lump,
    make_solid,
    model,
    new_level,
    place,
    prefab,
    project,
    solid,
    tree,
)
from game_harbour import harbour

from levelsmith import api
from levelsmith.scene.storage import id_properties

Prefabs = dict[str, bpy.types.Collection]


def build_models(folder: Path) -> None:
    with model(folder / "key.glb"):
        bpy.ops.mesh.primitive_torus_add(
            major_segments=8,
            minor_segments=4,
            major_radius=0.14,
            minor_radius=0.045,
            location=(0, 0, 0.22),
            rotation=(math.pi / 2, 0, 0),
            generate_uvs=False,
        )
        finish("Bow", "Gold")
        block("Shank", "Gold", (-0.035, -0.035, -0.38), (0.035, 0.035, 0.1))
        for z in (-0.38, -0.24):
            block("Bit", "Gold", (0, -0.03, z), (0.17, 0.03, z + 0.07))
    with model(folder / "coin.glb"):
        cone("Coin", "Gold", (0, 0, -0.025), (0.18, 0.18), 0.05, sides=10)
        bpy.context.object.rotation_euler = (math.pi / 2, 0, 0)
    with model(folder / "chest.glb"):
        block("Box", "Planks", (-0.5, -0.3, 0), (0.5, 0.3, 0.45))
        block("Lid", "Timber", (-0.53, -0.33, 0.45), (0.53, 0.33, 0.65))
        for x in (-0.35, 0.27):
            block("Band", "Gold", (x, -0.345, 0), (x + 0.08, 0.345, 0.665))
        block("Lock", "Gold", (-0.07, -0.36, 0.35), (0.07, -0.3, 0.52))


def build_prefabs() -> Prefabs:
    with prefab("Pine") as pine:
        make_solid(tree(0, 0, 3))
    with prefab("Oak") as oak:
        make_solid(cone("Trunk", "Timber", (0, 0, 0), (0.24, 0.15), 1.5))
        lump("Crown", "Autumn", (0, 0, 2.1), (1.15, 1.15, 0.95))
        lump("Crown", "Autumn", (0.6, -0.4, 1.65), (0.65, 0.65, 0.55))
    with prefab("Brazier") as brazier:
        make_solid(cone("Stand", "Iron", (0, 0, 0), (0.22, 0.07), 0.7, sides=6))
        cone("Bowl", "Iron", (0, 0, 0.7), (0.12, 0.35), 0.22, sides=6)
        cone("Flame", "Flame", (0, 0, 0.92), (0.24, 0), 0.5, sides=5)
        place("light", "Firelight", (0, 0, 1.6), color=[1, 0.62, 0.3], intensity=60, range=6)
    with prefab("Haunted Tomb") as tomb:
        solid("Tomb", "Stone", (-0.45, 0.1, 0), (0.45, 1.9, 0.6))
        gable("Tomb Lid", "Slate", (-0.55, 0, 0.6), (0.55, 2, 0.9))
        sleeper = place("spawner", "Sleeper", (0, -0.5, 0), spawns="skeleton", radius=0.25)
        place("trigger", "Wake", (0, -1.25, 1), size=[2, 2, 1], event="wake", once=True, targets=[sleeper])
    return {collection.name: collection for collection in (pine, oak, brazier, tomb)}


def edges(width: int, depth: int, height: float = 3) -> None:
    """Bound the grid, and keep the player on it."""
    x, y = width / 2, depth / 2
    bound_grid(width, depth)
    collider("West Edge", (-x - 0.25, -y, 0), (-x, y, height))
    collider("East Edge", (x, -y, 0), (x + 0.25, y, height))
    collider("South Edge", (-x, -y - 0.25, 0), (x, -y, height))
    collider("North Edge", (-x, y, 0), (x, y + 0.25, height))


def meadow(color: str, size: int, sky: Point) -> None:
    half = size / 2
    solid("Ground", color, (-half, -half, -0.25), (half, half, 0), walkable=True)
    block("Earth", "Earth", (-half, -half, -1.2), (half, half, -0.25))
    edges(size, size)
    sun = place("light", "Sun", (-half, half, 6), type="directional", color=[1, 0.96, 0.88], intensity=3)
    sun.rotation_euler = (math.radians(45), 0, math.radians(30))
    id_properties.put_field(bpy.context.scene, "clear_color", list(sky))


def path(low: tuple[float, float], high: tuple[float, float], color: str = "Path") -> None:
    block(color, color, (*low, 0), (*high, 0.01))


def cottage(name: str, x: float, y: float, roof: str) -> None:
    solid(name, "Plaster", (x - 2, y - 1.75, 0), (x + 2, y + 1.75, 2.25))
    block("Footing", "Stone", (x - 2.05, y - 1.8, 0), (x + 2.05, y + 1.8, 0.3))
    gable("Gable", "Planks", (x - 2, y - 2.05, 2.25), (x + 2, y + 2.05, 3.6))
    gable("Roof", roof, (x - 2.4, y - 2, 2.2), (x + 2.4, y + 2, 3.9))
    block("Chimney", "Stone", (x + 0.8, y + 0.5, 2.6), (x + 1.3, y + 1, 4.1))
    for dx in (-2.04, 1.84):
        for dy in (-1.79, 1.59):
            block("Post", "Timber", (x + dx, y + dy, 0.3), (x + dx + 0.2, y + dy + 0.2, 2.25))
    for dx in (-1.4, 0.5):
        block("Window", "Water", (x + dx, y - 1.78, 1), (x + dx + 0.9, y - 1.75, 1.75))
        block("Sill", "Timber", (x + dx - 0.1, y - 1.9, 0.9), (x + dx + 1, y - 1.75, 1))
    block("Window", "Water", (x + 2, y - 0.6, 1), (x + 2.03, y + 0.6, 1.75))


def gateway(name: str, x: float, y: float, heading: float) -> bpy.types.Object:
    """Build a wooden arch across a path that runs along X, and return the door in it."""
    for dy in (-1.25, 1):
        solid("Gate Post", "Timber", (x - 0.125, y + dy, 0), (x + 0.125, y + dy + 0.25, 2.4))
    block("Lintel", "Timber", (x - 0.15, y - 1.5, 2.2), (x + 0.15, y + 1.5, 2.45))
    gable("Gate Roof", "Roof", (x - 0.5, y - 1.65, 2.45), (x + 0.5, y + 1.65, 2.85))
    return place("door", name, (x, y, 1), heading, size=[2, 2, 0.25])


def fence(x: float, y: float, length: int) -> None:
    for step in range(length + 1):
        block("Fence Post", "Timber", (x + step - 0.06, y - 0.06, 0), (x + step + 0.06, y + 0.06, 0.9))
    for z in (0.3, 0.62):
        block("Rail", "Planks", (x, y - 0.03, z), (x + length, y + 0.03, z + 0.12))
    collider("Fence", (x, y - 0.1, 0), (x + length, y + 0.1, 1))


def boulder(x: float, y: float, size: float) -> None:
    lump("Boulder", "Stone", (x, y, size * 0.3), (size, size * 0.85, size * 0.75))
    half = size * 0.75
    collider("Boulder Wall", (x - half, y - half, 0), (x + half, y + half, size))


def plant(prefab: bpy.types.Collection, *spots: tuple[float, float]) -> None:
    for number, (x, y) in enumerate(spots):
        instance(prefab, (x, y, 0), heading=90 * number, scale=(1, 1.25, 0.875, 1.125)[number % 4])


def coins(*spots: Point) -> None:
    for spot in spots:
        place("pickup", "Coin", spot)


def village(prefabs: Prefabs) -> tuple[bpy.types.Object, bpy.types.Object]:
    meadow("Grass", 20, sky=(0.62, 0.78, 0.9))
    path((-1, -10), (1, -3))
    path((-3, -3), (3, 3))
    path((-1, 3), (1, 6))
    path((3, -1), (10, 1))
    cottage("Mill House", -6.5, 4, "Roof")
    cottage("Weaver's House", -6.5, -3, "Slate")
    make_solid(cone("Well Wall", "Stone", (0, 0, 0), (0.9, 0.9), 0.7, sides=8))
    cone("Well Water", "Water", (0, 0, 0.7), (0.65, 0.65), 0.01, sides=8)
    for y in (-0.8, 0.68):
        block("Well Post", "Timber", (-0.06, y, 0.7), (0.06, y + 0.12, 1.8))
    gable("Well Roof", "Roof", (-0.75, -1, 1.8), (0.75, 1, 2.3))
    solid("Mausoleum", "Stone", (-2, 6, 0), (2, 9.5, 3))
    gable("Mausoleum Roof", "Dark Stone", (-2.4, 5.4, 3), (2.4, 9.7, 4.2))
    block("Iron Door", "Iron", (-0.75, 5.95, 0), (0.75, 6, 2.25))
    block("Keyhole", "Gold", (0.35, 5.9, 0.95), (0.55, 5.95, 1.25))
    for x in (-1.6, 1.6):
        make_solid(cone("Column", "Plaster", (x, 5.7, 0), (0.24, 0.2), 3, sides=8))
        instance(prefabs["Brazier"], (x * 1.75, 5, 0))
    for x, y in ((4.5, 7.5), (6, 8), (5.25, 5.75)):
        solid("Headstone", "Dark Stone", (x - 0.3, y, 0), (x + 0.3, y + 0.2, 0.8))
    fence(3, -3.5, 6)
    for row in range(4):
        path((3.5, -5.2 - row), (8.5, -4.6 - row), "Earth")
        for step in range(4):
            lump("Pumpkin", "Autumn", (4.1 + step * 1.2 + row % 2 * 0.3, -4.9 - row, 0.15), (0.25, 0.25, 0.2))
    plant(prefabs["Pine"], (-8.5, 8.5), (-6, 8.75), (-3.75, 8.25), (8.5, 8.5), (8.75, 5.5), (-8.75, -8.5))
    plant(prefabs["Oak"], (6.5, 3), (-5, -8))
    boulder(-2.75, -6, 0.6)
    coins((4.5, 0, 0.5), (6, 0, 0.5), (-3.5, 0.5, 0.5))
    place("player_start", "Start", (0, -8, 0), heading=180)
    place("trigger", "Welcome", (0, -5.5, 1), size=[2, 2, 1], event="welcome", once=True)
    place("spawner", "Hens", (-6.5, 0.5, 0), spawns="hen", count=3)
    crypt_door = place("door", "Crypt Door", (0, 5.75, 1), size=[1.5, 2, 0.25])
    return gateway("Forest Gate", 9.5, 0, heading=270), crypt_door


def forest(prefabs: Prefabs) -> tuple[bpy.types.Object, bpy.types.Object]:
    meadow("Moss", 18, sky=(0.55, 0.7, 0.68))
    path((-9, -4), (-2, -2))
    path((0, -4), (5.5, -2))
    path((3.5, -2), (5.5, 1.5))
    path((-2, -9), (0, 9), "Water")
    collider("Brook", (-2, -9, 0), (0, -4, 1))
    collider("Brook", (-2, -2, 0), (0, 9, 1))
    solid("Bridge", "Planks", (-2.5, -4, 0), (0.5, -2, 0.15), walkable=True)
    for y in (-4, -2):
        fence(-2.5, y, 3)
    cone("Clearing", "Path", (4.5, 4, 0), (3.2, 3.2), 0.015, sides=12)
    for step in range(1, 7):
        angle = math.tau * step / 7
        x, y = round(4.5 + 2.6 * math.sin(angle), 1), round(4 - 2.6 * math.cos(angle), 1)
        make_solid(cone("Menhir", "Stone", (x, y, 0), (0.45, 0.26), 1.5 + step % 3 * 0.3, sides=5))
    solid("Altar", "Dark Stone", (3.75, 3.25, 0), (5.25, 4.75, 0.2), walkable=True)
    north = ((-8, 7.75), (-6, 8), (-3.5, 7.5), (-7.5, 5), (-4.5, 4.75), (-8, 2), (1, 8), (8, 8), (8.25, 0))
    plant(prefabs["Pine"], *north, (-7.75, -7.5), (-3.5, -7.75), (8, -7.75))
    plant(prefabs["Oak"], (-5, 1), (1.5, 0), (-5.75, -6.25))
    for x, y, size in ((2, -7, 0.8), (3.25, -7.75, 0.45), (7.5, -3, 0.7), (-3, 2.5, 0.5)):
        boulder(x, y, size)
    coins((-1, -3, 0.65), (2.5, -3, 0.5), (5.5, -6.5, 0.5))
    slimes = place("spawner", "Slimes", (5.5, -5, 0), spawns="slime", count=3, interval=1.5)
    place("trigger", "Ambush", (4.5, 0.5, 1), size=[3, 2, 1], event="ambush", once=True, targets=[slimes])
    key = place("pickup", "Crypt Key", (4.5, 4, 1), item="key", model="models/key.glb")
    return gateway("Village Gate", -8.5, -3, heading=90), key


def crypt(prefabs: Prefabs) -> bpy.types.Object:
    solid("Floor", "Dark Stone", (-6, -8, -0.5), (6, 8, 0), walkable=True)
    edges(12, 16)
    block("West Wall", "Stone", (-6.4, -8.4, -0.5), (-6, 8.4, 3))
    block("North Wall", "Stone", (-6, 8, -0.5), (6.4, 8.4, 3))
    # Low, so that a camera in the south-east looks over them.
    block("East Wall", "Stone", (6, -8.4, -0.5), (6.4, 8, 0.6))
    block("South Wall", "Stone", (-6, -8.4, -0.5), (6, -8, 0.6))
    block("Door Frame", "Stone", (-1.1, -8.45, 0), (1.1, -7.95, 2.5))
    block("Iron Door", "Iron", (-0.75, -8.5, 0), (0.75, -7.9, 2.2))
    path((-1, -7.9), (1, 4), "Rug")
    solid("Step", "Stone", (-3, 4, 0), (3, 8, 0.2), walkable=True)
    solid("Dais", "Slate", (-2.25, 4.75, 0.2), (2.25, 8, 0.4), walkable=True)
    for x in (-3.5, 2.5):
        block("Banner", "Rug", (x, 7.95, 1), (x + 1, 8, 2.8))
    for side in (-1, 1):
        instance(prefabs["Brazier"], (side * 1.6, 7, 0.4))
        instance(prefabs["Brazier"], (side * 2, -7, 0))
        for y in (-2.5, 1.5):
            instance(prefabs["Haunted Tomb"], (side * 3.75, y, 0), heading=-90 * side)
        for y in (-4.5, -0.5, 3.25):
            x = side * 2.5
            block("Plinth", "Slate", (x - 0.4, y - 0.4, 0), (x + 0.4, y + 0.4, 0.25))
            make_solid(cone("Pillar", "Stone", (x, y, 0.25), (0.3, 0.26), 2.4 if side < 0 else 1.1 + y / 8, sides=8))
    for x, y, size in ((-5, 7, 0.7), (5, -6.5, 0.5), (-5.1, -6, 0.4)):
        boulder(x, y, size)
    place("prop", "Treasure Chest", (0, 7, 0.4), model="models/chest.glb")
    collider("Chest Body", (-0.5, 6.7, 0.4), (0.5, 7.3, 1.05))
    place("trigger", "Treasure", (0, 6, 1.4), size=[2, 2, 1], event="win", once=True)
    coins((4.75, 6.5, 0.5), (-4.25, 5, 0.5))
    id_properties.put_field(bpy.context.scene, "clear_color", [0.05, 0.05, 0.08])
    id_properties.put_field(bpy.context.scene, "ambient_strength", 0.4)
    return place("door", "Way Out", (0, -7.75, 1), heading=180, size=[1.5, 2, 0.25])


def main() -> None:
    with project(Path(__file__).parent / "game", first_level="village", with_blend=True) as folder:
        build_models(folder / "models")
        prefabs = build_prefabs()
        forest_gate, crypt_door = village(prefabs)
        new_level("forest")
        village_gate, key = forest(prefabs)
        path((3.5, -6.25), (5.5, -4))
        path((5.5, -6.25), (9, -4.25))
        harbour_gate = gateway("Harbour Gate", 8.5, -5.25, heading=270)
        new_level("harbour")
        link_doors(harbour_gate, harbour(prefabs))
        new_level("crypt")
        link_doors(crypt_door, crypt(prefabs))
        link_doors(forest_gate, village_gate)
        api.set_field(crypt_door, "key", key)


if __name__ == "__main__":
    main()
