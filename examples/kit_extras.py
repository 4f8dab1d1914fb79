"""What the example adds to the kit of `build_kit`: rims for the ground, a bridge, battlements and more props."""

import math
import random
from itertools import pairwise, product

from build_kit import FLOOR_TOP, HALF, STONES, ground
from low_poly import Model, Point

DEPTH = 3.4
"""How far the island reaches below its grass."""


def lump(model: Model, paint: str, at: Point, radius: float, height: float, sides: int = 6) -> Model:
    profile = [(0, 0), (0.7, 0), (1, 0.35), (0.8, 0.78), (0, 1)]
    return model.lathe([(r * radius, y * height) for r, y in profile], paint, at, sides)


def blades(model: Model, x: float, z: float, height: float, paint: str = "grass") -> Model:
    for dx, dz, share in ((0, 0, 1), (0.13, 0.05, 0.7), (-0.1, 0.09, 0.8)):
        model.lathe([(0.07, 0), (0, height * share)], paint, (x + dx, 0, z + dz), sides=3)
    return model


def meadow(seed: int, *petals: str) -> Model:
    model, chance = ground("grass"), random.Random(seed)
    for _ in range(5):
        blades(model, chance.uniform(-1.7, 1.7), chance.uniform(-1.7, 1.7), chance.uniform(0.35, 0.55))
    for paint in petals:
        x, z = chance.uniform(-1.2, 1.2), chance.uniform(-1.2, 1.2)
        for _ in range(3):
            at = (x + chance.uniform(-0.5, 0.5), 0.1, z + chance.uniform(-0.5, 0.5))
            model.lathe([(0, 0), (0.12, 0.14), (0, 0.18)], paint, at, sides=5)
    return model


SHORE = (("shallows", 0.95, -0.035), ("sand", 0.55, 0.01), ("grass", 0.2, FLOOR_TOP))
"""The bands of a shore: each one's paint, width and height."""


def shore() -> Model:
    model = Model()
    for paint, width, top in SHORE:
        line = [(-HALF, width), (-0.9, width + 0.16), (0.7, width + 0.2), (HALF, width)]
        model.patch([(HALF, HALF), (-HALF, HALF), *((x, HALF - out) for x, out in line)], -0.1, top, paint)
    lump(model, "stone", (0.9, -0.1, 1.25), 0.28, 0.36)
    return blades(model, -1, 1.3, 0.9, "leaves")


def shore_corner() -> Model:
    """It rounds off the water between the front and +X."""
    model = Model()
    for paint, width, top in SHORE:
        angles = [math.pi / 2 * step / 5 for step in range(6)]
        reach = 2 * HALF - width - 1
        arc = [(reach * math.sin(it) - 1, reach * math.cos(it) - 1) for it in angles]
        for one, other in pairwise([(-HALF, HALF), (-HALF, HALF - width), *arc, (HALF - width, -HALF), (HALF, -HALF)]):
            model.patch([(HALF, HALF), one, other], -0.1, top, paint)
    return lump(model, "stone", (0.9, -0.1, 0.7), 0.4, 0.5)


def shore_inner() -> Model:
    model = Model()
    for paint, width, top in SHORE:
        arc = [
            (HALF - width * math.cos(it * math.pi / 6), HALF - width * math.sin(it * math.pi / 6)) for it in range(4)
        ]
        model.patch([(HALF, HALF), *arc], -0.1, top, paint)
    return model


def cliff(seed: int) -> Model:
    model, chance = Model(), random.Random(seed)
    for foot, top, paint, out in ((-0.35, 0.045, "grass", 0.4), (-1.5, -0.2, "earth", 0.15), (-DEPTH, -1.3, "rock", 0)):
        for left, right in pairwise((-2.2, chance.uniform(-1.1, -0.3), chance.uniform(0.3, 1.1), 2.2)):
            low, high = (left - 0.1, foot - chance.random() * -foot * 0.3, 1), (right + 0.1, top, HALF + out)
            model.block(low, (*high[:2], high[2] + chance.random() * 0.3), paint, 0.18)
    return model


def waterfall() -> Model:
    model = Model()
    for at, (left, right) in enumerate(pairwise((-2, -1.1, -0.4, 0.5, 1.1, 2))):
        paint = ("water", "shallows")[at % 2]
        model.block((left, -DEPTH - at % 3 * 0.3, 1.8), (right, -0.055, 2.2 + at % 2 * 0.08), paint, 0.05)
    return model


def bridge() -> Model:
    """It runs along X, and overlaps both banks."""
    model = Model()
    for at in range(10):
        left = at * 0.48 - 2.4
        model.block((left, -0.15, -1.35), (left + 0.45, 0, 1.35), ("wood", "pale wood")[at % 2], 0.03)
    for z in (-1.3, 1.3):
        model.block((-2.3, 0.7, z - 0.06), (2.3, 0.86, z + 0.06), "wood", 0.03)
        for x in (-2.1, 0, 2.1):
            model.block((x - 0.12, -0.4, z - 0.12), (x + 0.12, 1.05, z + 0.12), "dark wood", 0.04)
    return model


def battlement() -> Model:
    """It runs from front to back."""
    model = Model()
    for at, (back, front) in enumerate(pairwise((-2, -1, 0, 1, 2))):
        model.block((-0.36, 0, back), (0.36, 0.8, front), STONES[at], 0.06)
    for z in (-1.33, 0, 1.33):
        model.block((-0.42, 0.8, z - 0.38), (0.42, 1.35, z + 0.38), "warm stone", 0.07)
    return model


def battlement_post() -> Model:
    model = Model().block((-0.52, 0, -0.52), (0.52, 1.4, 0.52), "stone", 0.07)
    return model.block((-0.62, 1.4, -0.62), (0.62, 1.7, 0.62), "dark stone", 0.08)


def oak(paint: str) -> Model:
    model = Model().lathe([(0.5, 0), (0.28, 0.5), (0.22, 2.2)], "dark wood", sides=6)
    for at, radius in (((0, 2.1, 0), 1.5), ((0.95, 1.6, 0.4), 0.95), ((-0.8, 1.7, -0.5), 1)):
        lump(model, paint, at, radius, radius * 1.6, sides=7)
    return model


def bush() -> Model:
    return lump(lump(Model(), "leaves", (0, 0, 0), 0.65, 0.95), "lime", (0.6, 0, 0.25), 0.45, 0.6)


def boulder() -> Model:
    return lump(lump(Model(), "stone", (0, 0, 0), 0.7, 0.85, 5), "warm stone", (0.7, 0, 0.4), 0.35, 0.4, 5)


def pumpkin() -> Model:
    model = lump(Model(), "autumn", (0, 0, 0), 0.4, 0.5, sides=8)
    return model.lathe([(0.06, 0.45), (0.04, 0.68), (0, 0.68)], "leaves", sides=4)


def rug() -> Model:
    model = Model().block((-1.2, 0, -2.2), (1.2, 0.02, 2.2), "cloth").block((-1, 0, -2), (1, 0.03, 2), "gold")
    model.block((-0.88, 0, -1.88), (0.88, 0.04, 1.88), "cloth")
    for z in (-1.1, 0, 1.1):
        model.patch([(0.4, z), (0, z + 0.45), (-0.4, z), (0, z - 0.45)], 0, 0.05, "gold")
    return model


def bed() -> Model:
    model = Model().block((-0.95, 0, -1.4), (0.95, 0.45, 1.4), "wood", 0.05)
    model.block((-1, 0, -1.55), (1, 1.4, -1.35), "dark wood", 0.06)
    model.block((-0.85, 0.4, -1.35), (0.85, 0.7, 1.3), "china", 0.1)
    model.block((-0.55, 0.65, -1.25), (0.55, 0.9, -0.7), "china", 0.1)
    return model.block((-0.92, 0.35, -0.4), (0.92, 0.78, 1.36), "blue cloth", 0.1)


def bookcase() -> Model:
    model, chance = Model().block((-1.1, 0, -0.3), (1.1, 2.6, -0.2), "dark wood"), random.Random(1)
    for x in (-1.2, 1.08):
        model.block((x, 0, -0.3), (x + 0.12, 2.7, 0.3), "wood")
    for foot in (0.1, 0.9, 1.7, 2.55):
        model.block((-1.08, foot, -0.3), (1.08, foot + 0.1, 0.3), "wood")
    for foot, at in product((0.2, 1, 1.8), range(7)):
        paint, left = chance.choice(("cloth", "blue cloth", "gold", "leaves", "china")), at * 0.29 - 1
        model.block((left, foot, -0.2), (left + 0.24, foot + chance.uniform(0.4, 0.62), 0.22), paint)
    return model


def brazier() -> Model:
    model = Model().lathe([(0.4, 0), (0.12, 0.2), (0.12, 0.75), (0.55, 1.1), (0, 1.05)], "iron")
    for x, z, height in ((0, 0, 1), (0.2, 0.12, 0.6), (-0.2, 0.1, 0.7)):
        model.lathe([(0.15, 0), (0.25, height * 0.25), (0, height)], "flame", (x, 1.05, z), sides=5)
    return model


def well() -> Model:
    model = Model().lathe([(1, 0), (1, 0.9), (0.72, 0.9), (0.72, 0.5)], "stone", sides=10)
    model.lathe([(0.75, 0.55), (0, 0.6)], "water", sides=10)
    for x in (-0.95, 0.79):
        model.block((x, 0.9, -0.08), (x + 0.16, 2.3, 0.08), "dark wood")
    return model.slab([(-0.9, 2.1), (0.9, 2.1), (0, 2.85)], -1.15, 1.15, "cloth")


def vault_door() -> Model:
    model = Model().block((-1.15, 0, -0.08), (1.15, 3, 0.04), "dark stone")
    for at, (left, right) in enumerate(pairwise((-0.9, -0.45, 0, 0.45, 0.9))):
        model.block((left, 0, 0), (right, 2.75, 0.12), ("wood", "pale wood")[at % 2], 0.03)
    for foot in (0.5, 2.1):
        model.block((-0.92, foot, 0), (0.92, foot + 0.18, 0.16), "iron")
    return model.block((0.35, 1.15, 0), (0.7, 1.6, 0.2), "gold", 0.04)


def key() -> Model:
    model = Model().block((-0.05, -0.45, -0.05), (0.05, 0.15, 0.05), "gold")
    model.block((-0.2, 0.1, -0.06), (0.2, 0.45, 0.06), "gold", 0.1)
    for foot in (-0.45, -0.27):
        model.block((0, foot, -0.04), (0.24, foot + 0.1, 0.04), "gold")
    return model


def coin() -> Model:
    rim = [(0.28 * math.cos(it * math.pi / 5), 0.28 * math.sin(it * math.pi / 5)) for it in range(10)]
    return Model().add(Model().slab(rim, -0.04, 0.04, "gold"), 1)


def models() -> dict[str, Model]:
    return {
        "grass_blades": meadow(1),
        "grass_daisies": meadow(2, "china", "gold"),
        "grass_poppies": meadow(5, "cloth", "china"),
        "shore": shore(),
        "shore_corner": shore_corner(),
        "shore_inner": shore_inner(),
        "cliff": cliff(1),
        "cliff_b": cliff(4),
        "waterfall": waterfall(),
        "bridge": bridge(),
        "battlement": battlement(),
        "battlement_post": battlement_post(),
        "oak": oak("lime"),
        "maple": oak("autumn"),
        "bush": bush(),
        "boulder": boulder(),
        "pumpkin": pumpkin(),
        "rug": rug(),
        "bed": bed(),
        "bookcase": bookcase(),
        "brazier": brazier(),
        "well": well(),
        "vault_door": vault_door(),
        "key": key(),
        "coin": coin(),
    }
