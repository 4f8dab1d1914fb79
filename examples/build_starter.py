"""Builds `starter/`, which Open Example opens, from its project file. Run it with a Python that has bpy and Levelsmith.

Each step is a stroke or a click of the Tile and Place tools. Cell (i, j) reaches from (4i, -4j) to (4i + 4, -4j - 4).
"""

import math
from pathlib import Path

import bpy
import build_kit
import kit_extras
from building import link_doors, new_level, place, project, steady_id

from levelsmith import api
from levelsmith.core.project.settings import PROJECT_FILE_NAME
from levelsmith.scene.storage import entities, levels

Cell = tuple[int, int]
Spot = tuple[float, float]

NORTH, SOUTH, WEST, EAST = "LOW_J", "HIGH_J", "LOW_I", "HIGH_I"
TOWARDS = {NORTH: (0, 1, 0), SOUTH: (0, -1, 0), WEST: (-1, 0, 0), EAST: (1, 0, 0)}
UPSTAIRS = build_kit.STOREY

ops = bpy.ops.levelsmith


def write_kit(folder: Path) -> None:
    """Write the props, and the pieces that the project's tiles are made of."""
    settings = (folder / PROJECT_FILE_NAME).read_text(encoding="utf-8")
    for name, model in (build_kit.models() | kit_extras.models()).items():
        is_tile = f'"tiles/{name}.glb"' in settings
        if is_tile or not name.startswith(("floor_", "grass_", "road_", "wall_")):
            path = folder / ("tiles" if is_tile else "props") / f"{name}.glb"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(model.glb(name))


def paint(mode: str, tile: str, *cells: Cell, **options: object) -> None:
    ops.paint_tiles(tile=tile, mode=mode, start=cells[0], end=cells[-1], **options)


def openings(tile: str, edge: str, *cells: Cell) -> None:
    for cell in cells:
        paint("BRUSH", tile, cell, edge=edge)


def take(*models: str, kind: str = "prop", turn: float = 0, varied: bool = False) -> None:
    for at, model in enumerate(models):
        ops.take_brush(kind=kind, model=f"props/{model}.glb", extend=at > 0)
    brush = bpy.context.window_manager.levelsmith_brush
    brush.turn, brush.random_turn, brush.random_scale = math.radians(turn), varied, 25 if varied else 0


def put(model: str, *spots: Spot, floor: float = 0, turn: float = 0, kind: str = "obstacle") -> None:
    """Click on the floor, or on what stands there."""
    take(model, kind=kind, turn=turn)
    for spot in spots:
        ops.place_on_surface(origin=(*spot, floor + 3.5))


def hang(model: str, wall: str, *spots: Spot, height: float = 2.5) -> None:
    """Click on the wall that is seen from each spot."""
    take(model)
    for spot in spots:
        ops.place_on_surface(origin=(*spot, height), direction=TOWARDS[wall])


def firelight(name: str, x: float, y: float, z: float) -> None:
    place("light", name, (x, y, z), color=[1, 0.6, 0.28], intensity=260, range=11)


def coins(*spots: Spot, floor: float = 0) -> None:
    for spot in spots:
        place("pickup", "Coin", (*spot, floor + 0.75))


def paint_grounds() -> None:
    bpy.context.scene.levelsmith_grid.tile = build_kit.CELL
    ops.add_tile_layer(name="ground", height=0, tile=build_kit.CELL)
    for low, high in (((1, -1), (11, 7)), ((0, 0), (12, 6)), ((2, 8), (11, 8)), ((0, 7), (0, 7))):
        paint("RECTANGLE", "grass", low, high)
    for low, high in (((10, -1), (10, 4)), ((9, 4), (9, 8)), ((10, 5), (11, 5)), ((11, 4), (11, 4))):
        paint("RECTANGLE", "water", low, high)
    paint("RECTANGLE", "dirt", (1, 4), (1, 5))
    paint("LINE", "road", (0, 7), (8, 7))
    paint("LINE", "road", (5, 7), (5, 6))
    paint("LINE", "road", (10, 7), (11, 7))


def paint_ground_floor() -> None:
    paint("ROOM", "dirt", (3, 1), (8, 2), wall="wall")
    paint("ROOM", "flagstones", (3, 3), (6, 5), wall="wall")
    paint("ROOM", "planks", (7, 3), (8, 4), wall="battlement")
    paint("LINE", "wall", (7, 3), (8, 3), edge=NORTH)
    paint("LINE", "wall", (7, 3), (7, 4), edge=WEST)
    paint("LINE", "wall", (6, 1), (6, 2), edge=WEST)
    openings("doorway", SOUTH, (5, 5), (7, 2))
    openings("doorway", WEST, (7, 4), (6, 1))
    openings("window", SOUTH, (3, 5), (4, 5), (6, 5))
    openings("window", EAST, (8, 1), (8, 2), (6, 5))
    openings("window", WEST, (3, 5))
    paint("BRUSH", "stairs", (3, 3))
    ops.add_tile_layer(name="bridges", height=0.25, tile=4)
    paint("BRUSH", "bridge", (9, 7))


def paint_upper_floor() -> None:
    ops.add_tile_layer(name="upstairs", height=UPSTAIRS, tile=build_kit.CELL)
    paint("ROOM", "flagstones", (3, 1), (5, 2), wall="battlement")
    paint("ROOM", "planks", (6, 1), (8, 2), wall="wall")
    paint("LINE", "battlement", (6, 2), (8, 2), edge=SOUTH)
    paint("LINE", "battlement", (8, 1), (8, 2), edge=EAST)
    paint("BRUSH", "battlement", (3, 2), edge=SOUTH, erase=True)
    openings("doorway", WEST, (6, 2))
    openings("window", NORTH, (8, 1))


def furnish_ground_floor() -> None:
    put("rug", (22, -20.5), kind="prop")
    put("table", (20.5, -15.5), (23.5, -15.5), turn=90)
    put("plate", *((x, y) for x in (19.75, 21.25, 22.75, 24.25) for y in (-15.25, -16)), kind="prop")
    put("stool", *((x, y) for x in (19.75, 21.25, 22.75, 24.25) for y in (-14, -17)), kind="prop")
    put("barrel", (13.5, -19), (14.75, -18.5), (34.5, -13.5), (33.25, -13.25), (34.75, -14.75))
    put("crate", (13.5, -20.5), (34.5, -18.5), (34.5, -18.5), (33, -18.75), (26, -10.5), (34.5, -10.5))
    put("table", (31, -16.5))
    put("plate", (31, -15.75), (31, -17.25), kind="prop")
    put("brazier", (19.25, -25.5), (24.75, -25.5), (14, -6))
    put("chest", (16.5, -5.25))
    hang("banner", NORTH, (20, -14), (24, -14), height=2.4)
    hang("torch_mounted", NORTH, (18, -14), (22, -14), (26, -14), (33, -14), (20, -6), (30, -6))
    hang("torch_mounted", WEST, (15, -18), (30, -14))
    hang("banner", NORTH, (16, -27), height=2.4)
    firelight("Hall Light", 22, -14, 3)
    firelight("Gate Light", 22, -26.5, 2.5)
    firelight("Dungeon Light", 16, -7, 2.5)
    firelight("Cellar Light", 30, -6, 2.5)


def furnish_upper_floor() -> None:
    put("rug", (30, -8.5), floor=UPSTAIRS, turn=90, kind="prop")
    put("bed", (34, -6.25), floor=UPSTAIRS)
    put("bookcase", (26.25, -5), floor=UPSTAIRS)
    put("brazier", (14, -6), (22, -6), floor=UPSTAIRS)
    put("crate", (17.25, -5.5), floor=UPSTAIRS)
    put("barrel", (18.75, -5.5), floor=UPSTAIRS)
    put("chest", (34.5, -10), floor=UPSTAIRS, turn=270)
    hang("vault_door", NORTH, (30, -6), height=UPSTAIRS + 1.5)
    hang("torch_mounted", NORTH, (28.25, -6), (31.75, -6), height=UPSTAIRS + 2.5)
    hang("banner", WEST, (26, -6.5), height=UPSTAIRS + 2.4)
    firelight("Chamber Light", 30, -6.5, UPSTAIRS + 3)


def plant_grounds() -> None:
    put("well", (30.5, -24))
    take("pumpkin", varied=True)
    for x in (5, 7):
        ops.place_row(start=(x, -17, 0), end=(x, -23, 0), spacing=1.5, seed=x)
    take("fence", kind="obstacle")
    for start, end in (((2, -26.5), (18, -26.5)), ((2, -26.5), (2, -14.5))):
        ops.place_row(start=(*start, 0), end=(*end, 0), spacing=0)
    take("tree", "oak", "maple", kind="obstacle", varied=True)
    for seed, (start, end, radius) in enumerate(
        (((6, -10), (6, 0), 5), ((10, 1), (37, 1), 2.4), ((47, -2), (47, -12), 2.8), ((49, -26), (49, -26), 2))
    ):
        ops.scatter(start=(*start, 0), end=(*end, 0), radius=radius, density=0.2, spacing=2.6, seed=seed)
    put("maple", (15, -34))
    put("tree", (11, -34), (38, -1.5))
    take("bush", "boulder", varied=True)
    for start, end in (((18, -34), (34, -34)), ((38, -2), (38, -14)), ((42, -34), (47, -34)), ((27, -26), (34, -26))):
        ops.scatter(start=(*start, 0), end=(*end, 0), radius=1.4, density=0.12, spacing=2, seed=3)


def keep() -> bpy.types.Object:
    """Build the first level, and return its door."""
    paint_grounds()
    paint_ground_floor()
    furnish_ground_floor()
    plant_grounds()
    place("player_start", "Start", (22, -30, 0), heading=180)
    place("trigger", "Welcome", (22, -26, 1), size=[3, 2, 1], event="find the key in the dungeon", once=True)
    skeletons = place("spawner", "Skeletons", (18, -9, 0), spawns="skeleton", count=3, radius=1.5, interval=0.5)
    place("trigger", "Ambush", (22.5, -6, 1), size=[1, 2, 3], event="wake", once=True, targets=[skeletons])
    key = place("pickup", "Vault Key", (14.5, -9, 0.75), item="key", model="props/key.glb")
    coins((44, -30), (46, -30))
    bandits = place("spawner", "Bandits", (31, -30, 0), spawns="bandit", count=4, radius=2.5, interval=0.5)
    place("trigger", "Toll Bridge", (38, -30, 1.25), size=[1, 2, 2.5], event="toll", once=True, targets=[bandits])

    ops.go_to_storey(by=1)
    paint_upper_floor()
    furnish_upper_floor()
    place("spawner", "Guards", (19, -8.75, UPSTAIRS), spawns="guard", count=2, radius=1.5)
    sun = place("light", "Sun", (4, 2, 12), type="directional", color=[1, 0.9, 0.75], intensity=2)
    sun.rotation_euler = (math.radians(45), 0, math.radians(-35))
    set_mood(sky=[0.45, 0.62, 0.78], ambient=[0.7, 0.78, 1], strength=0.45)
    return place("door", "Vault Door", (30, -5, UPSTAIRS + 1.5), size=[2, 3, 0.5], arrival=[0, -1.5, 2], key=key)


def vault() -> bpy.types.Object:
    ops.add_tile_layer(name="vault", height=0, tile=build_kit.CELL)
    paint("ROOM", "flagstones", (0, 0), (2, 2), wall="wall")
    openings("doorway", SOUTH, (1, 2))
    put("rug", (6, -6), kind="prop")
    put("chest", (4.25, -1.5), (6, -1.5), (7.75, -1.5))
    put("brazier", (2, -2), (10, -2))
    hang("banner", NORTH, (4, -3), (8, -3), height=2.4)
    coins((3, -5), (3, -7), (9, -5), (9, -7))
    firelight("Vault Light", 6, -4, 3)
    place("trigger", "Treasure", (6, -3, 1), size=[5, 2, 1.5], event="you win", once=True)
    set_mood(sky=[0.02, 0.02, 0.04], ambient=[0.6, 0.65, 1], strength=0.25)
    return place("door", "Way Out", (6, -11.75, 1.5), heading=180, size=[2, 3, 0.5], arrival=[0, -1.5, 2])


def set_mood(sky: list[float], ambient: list[float], strength: float) -> None:
    scene = bpy.context.scene
    for name, value in (("clear_color", sky), ("ambient_color", ambient), ("ambient_strength", strength)):
        api.set_setting(scene, name, value)


def main() -> None:
    with project(Path(__file__).parent / "starter", first_level="keep") as folder:
        write_kit(folder)
        door = keep()
        new_level("vault")
        link_doors(vault(), door)
        for scene in levels.all_levels():
            scene.levelsmith_tile_geometry = False  # The meshes are far larger than the kit that they are made of.
            for obj in entities.in_scene(scene):
                steady_id(obj)


if __name__ == "__main__":
    main()
