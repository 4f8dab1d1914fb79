"""Writes a modular kit for a keep and its grounds: `python examples/build_kit.py FOLDER`. It needs no Blender.

It has the habits of kits that people buy. The cell is 4. Pieces are turned every which way, and their origins differ.
The road has no end, and its openings show only as a gap in the kerb. Banisters stand above the steps, a floor's top is
at 0.05, every file embeds the one texture, and most have two suffixes. Y is up, and +Z is the front.
"""

import random
import sys
from itertools import pairwise, product
from pathlib import Path

from low_poly import Model

CELL, HALF, STOREY = 4, 2, 4
FLOOR_TOP, FLOOR_FOOT = 0.05, -0.15
COURSES = (0.5, 1.1, 1.7, 2.3, 2.9, 3.55)
STONES = ("stone", "stone", "warm stone", "blue stone")
FRONT, RIGHT, BACK, LEFT = range(4)
"""The quarter turns that take the front to each side."""

Hole = tuple[float, float, float]
"""Half its width, its foot and its top."""


def masonry(start: float, stop: float, hole: Hole = (0, 0, 0), seed: int = 0) -> Model:
    """Return a wall along X: a plinth, courses of stone and a coping."""
    model, chance = Model(), random.Random(seed)
    reach, sill, lintel = hole
    for course, (foot, top) in enumerate(pairwise((0, *COURSES, STOREY))):
        is_trim = foot == 0 or top == STOREY
        depth = 0.5 if is_trim else 0.4
        for left, right in [(start, -reach), (reach, stop)] if sill <= foot < lintel else [(start, stop)]:
            model.block((left + 0.01, foot, -0.32), (right - 0.01, min(top, STOREY - 0.1), 0.32), "mortar")
            joints = (0,) if is_trim else ((-1, 0.1, 1.1), (-1.4, -0.45, 0.6, 1.5))[course % 2]
            for a, b in pairwise([left, *(it for it in joints if left + 0.3 < it < right - 0.3), right]):
                paint = "dark stone" if is_trim else STONES[int(chance.random() * len(STONES))]
                out = depth + (0 if is_trim else chance.random() * 0.04)
                model.block((a, foot, -out), (b, top, out), paint, 0.06)
    return model


def pier() -> Model:
    model = Model().block((-0.5, 0, -0.5), (0.5, STOREY - 0.1, 0.5), "mortar")
    for course, (foot, top) in enumerate(pairwise((0, 0.6, 1.55, 2.5, 3.45, STOREY))):
        out, paint = (0.66, "dark stone") if course in (0, 4) else (0.57, STONES[course])
        model.block((-out, foot, -out), (out, top, out), paint, 0.08)
    return model


def junction(*sides: int) -> Model:
    model = pier()
    for side in sides:
        model.add(masonry(0.5, HALF, seed=side), side - RIGHT)
    return model


def doorway() -> Model:
    model = masonry(-HALF, HALF, (1.2, 0, 2.9), seed=5)
    for x in (-1.1, 1.1):
        model.block((x - 0.14, 0, -0.52), (x + 0.14, 2.8, 0.52), "dark wood", 0.04)
    return model.block((-1.45, 2.8, -0.55), (1.45, 3.15, 0.55), "wood", 0.05)


def window() -> Model:
    model = masonry(-HALF, HALF, (0.7, 1.7, 2.9), seed=6)
    for foot in (1.55, 2.85):
        model.block((-0.9, foot, -0.52), (0.9, foot + 0.22, 0.52), "pale flag", 0.05)
    for x in (-0.35, 0, 0.35):
        model.lathe([(0.045, 1.7), (0.045, 2.9)], "iron", (x, 0, 0), sides=5)
    return model


def mossy_wall() -> Model:
    model = masonry(-HALF, HALF, seed=7)
    for x, foot, width in ((-1.3, 0.42, 0.9), (0.5, 1.02, 0.7), (-0.4, 2.22, 0.6), (0.9, 0.42, 0.6)):
        model.block((x, foot, -0.48), (x + width, foot + 0.18, 0.48), "grass", 0.06)
    return model


def ground(paint: str, half: float = HALF, top: float = FLOOR_TOP) -> Model:
    return Model().block((-half, FLOOR_FOOT, -half), (half, top, half), paint)


def flagstones(half: float = HALF, seed: int = 0) -> Model:
    model, chance = ground("mortar", half, -0.01), random.Random(seed)
    for row, (back, front) in enumerate(pairwise(range(-int(half), int(half) + 1))):
        joints = [it for it in ((-0.7, 0.6), (-1.2, 0.1, 1.2))[row % 2] if abs(it) < half]
        for left, right in pairwise([-half, *joints, half]):
            paint = "flag" if chance.random() < 0.6 else "pale flag"
            model.block((left, -0.05, back), (right, FLOOR_TOP, front), paint, 0.045)
    return model


def strewn(model: Model, paint: str, size: float) -> Model:
    for x, z, share in ((-1.1, 0.8, 1), (-0.7, 1.2, 0.6), (1.2, -0.9, 0.8), (0.3, -1.3, 0.5)):
        r = size * share
        model.lathe([(r, 0), (r * 0.8, r * 0.6), (0, r * 0.8)], paint, (x, FLOOR_TOP, z), sides=5)
    return model


def planks() -> Model:
    model = ground("dark wood", top=-0.01)
    for row in range(8):
        for at, (left, right) in enumerate(pairwise((-HALF, (-0.8, 0.9, 0.1)[row % 3], HALF))):
            paint = "pale wood" if (row + at * 2) % 3 == 0 else "wood"
            model.block((left, -0.05, row / 2 - HALF), (right, FLOOR_TOP, row / 2 - HALF + 0.5), paint, 0.025)
    return model


def road(*sides: int) -> Model:
    """It fills its cell. Where it doesn't go on, there is a verge with a kerb."""
    model = ground("sand", top=0)
    corner = Model().block((1.3, 0, 1.3), (HALF, 0.12, HALF), "grass")
    corner.block((1.15, 0, 1.15), (1.45, 0.15, 1.45), "warm stone", 0.04)
    verge = Model().block((-1.3, 0, 1.3), (1.3, 0.12, HALF), "grass")
    for left, right in pairwise((-1.15, -0.4, 0.4, 1.15)):
        verge.block((left, 0, 1.17), (right, 0.14, 1.4), "stone", 0.04)
    mouth = Model()
    for x in (-1.4, 1.17):
        mouth.block((x, 0, 1.45), (x + 0.23, 0.14, HALF), "stone", 0.04)
    for side in range(4):
        model.add(corner, side).add(mouth if side in sides else verge, side)
    for x, z in ((-0.6, 0.5), (0.5, -0.3), (0.1, 0.75), (-0.3, -0.7)):
        model.block((x - 0.2, -0.05, z - 0.15), (x + 0.2, 0.02, z + 0.15), "flag", 0.02)
    return model


def lamp() -> Model:
    model = Model().lathe([(0.16, 0), (0.07, 0.4), (0.06, 2.3), (0.2, 2.4)], "iron", sides=6)
    model.lathe([(0.15, 2.4), (0.22, 2.8)], "flame", sides=4)
    return model.lathe([(0, 2.8), (0.32, 2.8), (0, 3.05)], "iron", sides=4)


def stairs() -> Model:
    """They climb towards their origin, at the back."""
    model, steps = Model(), 10
    for step in range(steps):
        back, top = CELL * (1 - (step + 1) / steps), STOREY * (step + 1) / steps
        model.block((-1.7, 0, back), (1.7, top - 0.15, back + 0.36), "blue stone")
        model.block((-1.7, top - 0.18, back), (1.7, top, back + 0.4), "pale flag" if step % 2 else "flag", 0.04)
    for x in (-1.85, 1.85):
        model.slab([(0, 0), (CELL, 0), (CELL, 0.5), (0.4, 4.1), (0, 4.1)], x - 0.15, x + 0.15, "dark stone")
        model.slab([(0.2, 4.8), (3.8, 1.2), (3.8, 1.4), (0.2, 5)], x - 0.07, x + 0.07, "wood")
        for z in (0.2, 1.4, 2.6, 3.8):
            model.block((x - 0.11, STOREY - z, z - 0.11), (x + 0.11, 5.3 - z, z + 0.11), "dark wood", 0.03)
    return model


def fence(*sides: int) -> Model:
    model = Model().block((-0.14, 0, -0.14), (0.14, 1.3, 0.14), "dark wood", 0.04)
    arm = Model().block((-0.08, 0, 1.25), (0.08, 1.15, 1.41), "dark wood", 0.03)
    for foot in (0.35, 0.8):
        arm.block((-0.05, foot, 0), (0.05, foot + 0.2, HALF), "pale wood", 0.02)
    for side in sides:
        model.add(arm, side)
    return model


def torch() -> Model:
    """It hangs on a wall, with its origin at the back."""
    model = Model().block((-0.13, -0.25, 0), (0.13, 0.15, 0.06), "iron", 0.02)
    model.block((-0.04, -0.08, 0), (0.04, 0, 0.3), "iron")
    model.lathe([(0, -0.4), (0.04, -0.4), (0.08, 0.2)], "wood", (0, 0, 0.3), sides=6)
    model.lathe([(0.08, 0.15), (0.17, 0.32), (0, 0.32)], "iron", (0, 0, 0.3), sides=6)
    return model.lathe([(0.08, 0.32), (0.16, 0.46), (0, 0.85)], "flame", (0, 0, 0.3), sides=5)


def banner() -> Model:
    cloth = Model().slab([(-0.55, 3.3), (-0.55, 1.6), (0, 1.2), (0.55, 1.6), (0.55, 3.3)], 0.52, 0.56, "cloth")
    cloth.slab([(0, 2.8), (-0.28, 2.35), (0, 1.9), (0.28, 2.35)], 0.56, 0.58, "gold")
    return Model().add(cloth, -1).block((-0.75, 3.25, 0.48), (0.75, 3.38, 0.62), "dark wood", 0.03)


def table(half_width: float, half_length: float, height: float) -> Model:
    model = Model()
    for at, (left, right) in enumerate(pairwise(half_width * share for share in (-1, -0.33, 0.33, 1))):
        model.block(
            (left, height - 0.13, -half_length), (right, height, half_length), ("wood", "pale wood")[at % 2], 0.03
        )
    for x, z in product((0.16 - half_width, half_width - 0.16), (0.18 - half_length, half_length - 0.18)):
        model.block((x - 0.08, 0, z - 0.08), (x + 0.08, height - 0.13, z + 0.08), "dark wood", 0.02)
    return model


def plate() -> Model:
    model = Model().lathe([(0, 0), (0.2, 0), (0.34, 0.07), (0.2, 0.04), (0, 0.04)], "china", sides=10)
    model.lathe([(0.13, 0.04), (0.14, 0.12), (0, 0.19)], "pale wood", (-0.06, 0, 0), sides=6)
    return model.lathe([(0.03, 0.04), (0.07, 0.1), (0.04, 0.16), (0, 0.16)], "cloth", (0.14, 0, 0.06), sides=6)


def barrel() -> Model:
    staves = [(0, 0), (0.45, 0), (0.58, 0.45), (0.58, 0.85), (0.45, 1.3), (0.38, 1.3), (0.38, 1.22), (0, 1.22)]
    model = Model().lathe(staves, "wood", sides=10)
    for hoop in (
        [(0.5, 0.2), (0.54, 0.2), (0.58, 0.33), (0.5, 0.33)],
        [(0.5, 0.97), (0.58, 0.97), (0.54, 1.1), (0.5, 1.1)],
    ):
        model.lathe(hoop, "iron", sides=10)
    return model


def crate() -> Model:
    model = Model().block((-0.54, 0, -0.54), (0.54, 1.14, 0.54), "pale wood")
    side = Model().block((0.44, 0, 0.44), (0.6, 1.2, 0.6), "dark wood", 0.03)
    for foot in (0, 1.04):
        side.block((-0.44, foot, 0.44), (0.44, foot + 0.16, 0.6), "wood", 0.03)
    for turns in range(4):
        model.add(side, turns)
    return model


def chest() -> Model:
    outline = [(-0.42, 0), (0.42, 0), (0.42, 0.65), (0.22, 0.9), (-0.22, 0.9), (-0.42, 0.65)]
    model = Model().slab(outline, -0.7, 0.7, "wood").block((-0.72, 0.5, -0.44), (0.72, 0.56, 0.44), "dark wood")
    for x in (-0.58, 0.42):
        model.slab([(z * 1.08, y * 1.04) for z, y in outline], x, x + 0.16, "iron")
    return model.block((-0.1, 0.38, 0.4), (0.1, 0.64, 0.49), "gold", 0.03)


def tree() -> Model:
    model = Model().lathe([(0.42, 0), (0.26, 0.4), (0.22, 1.4)], "dark wood", sides=6)
    for radius, foot in ((1.5, 1.1), (1.2, 2.2), (0.85, 3.3)):
        model.lathe([(0, foot + 0.2), (radius, foot), (0, foot + 1.9)], "leaves", sides=7)
    return model


def models() -> dict[str, Model]:
    return {
        "floor_stone": flagstones(),
        "floor_stone_rubble": strewn(flagstones(seed=1), "stone", 0.3),
        "floor_stone_small": flagstones(half=1),
        "floor_wood": Model().add(planks(), at=(HALF, 0, -HALF)),
        "floor_dirt": strewn(ground("earth"), "earth", 0.15),
        "grass": ground("grass"),
        "grass_tufts": strewn(ground("grass"), "leaves", 0.25),
        "water": ground("water", top=-0.05),
        "wall": masonry(-HALF, HALF),
        "wall_mossy": mossy_wall(),
        "wall_doorway": doorway(),
        "wall_window": window(),
        "wall_corner": junction(LEFT, FRONT),
        "wall_Tsplit": junction(LEFT, RIGHT, BACK),
        "wall_crossing": junction(FRONT, RIGHT, BACK, LEFT),
        "wall_end": junction(LEFT),
        "wall_half": Model().add(masonry(-1, 1), at=(1, 0, 0)),
        "pillar": pier(),
        "stairs": stairs(),
        "road_straight": road(LEFT, RIGHT),
        "road_straight_lamp": road(FRONT, BACK).add(lamp(), at=(1.7, 0.12, 0)),
        "road_bend": road(BACK, LEFT),
        "road_split": road(FRONT, BACK, RIGHT),
        "road_intersection": road(FRONT, RIGHT, BACK, LEFT),
        "fence": fence(FRONT, BACK),
        "fence_corner": fence(RIGHT, BACK),
        "torch_mounted": torch(),
        "banner": banner(),
        "table": table(0.8, 1.5, 1),
        "stool": table(0.35, 0.35, 0.55),
        "plate": plate(),
        "barrel": barrel(),
        "crate": crate(),
        "chest": chest(),
        "tree": tree(),
    }


def files() -> dict[str, bytes]:
    """Return the content of each of the kit's files, by its name."""
    plain = ("chest", "wall_doorway")
    return {name + (".glb" if name in plain else ".gltf.glb"): model.glb(name) for name, model in models().items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files().items():
        (folder / name).write_bytes(content)
