"""What a game should hold, worked out from the project's fields and docs/level-file.md. A struct is a list."""

import math

import pytest

from levelsmith.core.geometry.rotations import rotate
from levelsmith.core.model.curve_field import CurveField, curve_key
from levelsmith.core.project.tile_parts import PIECES, TRIMS, Piece
from levelsmith.core.project.tile_pictures import Picture
from levelsmith.core.tiles.layer import GRIDS

ORIGIN = [0, 0, 0]
POINT = {"position": ORIGIN, "in": ORIGIN, "out": ORIGIN, "tilt": 0, "radius": 1, "weight": 1}
SPLINE = {"type": "bezier", "closed": False, "resolution": 12, "order": 4, "endpoint": False, "bezier_knots": False}
TILE_TYPE = {"name": "", "walkable": True, "model": "", "models": []}
MORE_OF_TILE_TYPE = {"on": "cell", "role": "", "joins_as": "", "size": 0, "rise": 0, "side_height": 0}


def picked(defaults, data):
    return [data.get(key, default) for key, default in defaults.items()]


def values(specs, data):
    return [value(spec, spec.default if data.get(key) is None else data[key]) for key, spec in specs.items()]


def value(spec, held):
    return [item(spec, it) for it in held] if spec.is_list else item(spec, held)


def item(spec, held):
    if spec.is_curve:
        return [[*picked(SPLINE, it), [picked(POINT, p) for p in it["points"]], it.get("samples", [])] for it in held]
    if spec.record:
        return values(spec.members, held)
    if spec.is_link:
        return held and [held["level"], held["entity"]]
    return [*held, 1][:4] if spec.is_color else [] if held is None else held


def entity(data, project):
    kind = project.kinds[data["kind"]]
    specs = dict(kind.possible_fields)
    if not kind.aimed:
        specs.setdefault(curve_key(specs), CurveField("curve", []))
    position, rotation, scale = picked({"position": None, "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}, data)
    unit = [part / math.hypot(*rotation) for part in rotation]
    axes = [rotate(unit, [scale[axis] * (axis == it) for it in range(3)]) for axis in range(3)]
    matrix = [*(part for axis in axes for part in (*axis, 0)), *position, 1]
    point = [p + x + 2 * y + 3 * z for p, x, y, z in zip(position, *axes, strict=True)]
    held = data.get("components", {})
    components = [values(it.fields, held[name]) if name in held else None for name, it in project.components.items()]
    names = [data["id"], data.get("name", data["id"]), data.get("parent")]
    common = [
        *names,
        position,
        rotation,
        scale,
        data.get("tags", []),
        components,
        data.get("prefab"),
        data.get("local"),
    ]
    return [common, kind.name, values(specs, data.get("fields", {})), matrix, point]


def tile_type(entry):
    parts = [map(Piece.of, entry.get("parts", {}).get(name, [])) for name in ("model", *PIECES, *TRIMS)]
    return [
        *picked(TILE_TYPE, entry),
        picked({"damage": 0, "hiss": False}, entry.get("fields", {})),
        *picked(MORE_OF_TILE_TYPE | {"border_against": []}, entry),
        [[[it.file, it.turn, it.offset, it.scale] for it in variants] for variants in parts],
        *picked({"image": ""} | Picture._field_defaults, entry),
    ]


def layer(data, cells, edges, default_tile):
    box, palette = cells.box, data.get("palette", [])
    rows = enumerate(zip(*(cells.rows(key, box) for key in GRIDS), strict=True), box.j)
    spots = {(i, j, -1): tile for j, row in rows for i, tile in enumerate(zip(*row, strict=True), box.i)} | edges
    tiles = [[*spot, palette[it[0] - 1]["name"], *it[1:]] for spot, it in sorted(spots.items()) if it[0]]
    described = picked({"name": "layer", "height": 0, "tile": default_tile}, data)
    return [[*described, list(map(tile_type, palette)), data.get("visible", True)], tiles]


def level(data, live, project):
    """`live` is the level as Python has followed it."""
    grid = picked({"tile": 1, "origin": [], "size": []}, live.settings.get("grid", {}))
    settings = [*picked({"geometry": "", "tile_geometry": ""}, live.settings), grid]
    return [
        [data["id"], data["name"], list(data["space"].values())],
        settings + values(project.level_fields, live.settings),
        [entity(it, project) for _, it in sorted(live.entities.items()) if it["kind"] in project.kinds],
        [layer(*parts, grid[0]) for parts in zip(live.layers, live.cells, live.edges, strict=True)],
    ]


def as_lists(found, number=lambda it: it):
    if isinstance(found, dict | list | tuple):
        return [as_lists(part, number) for part in (found.values() if isinstance(found, dict) else found)]
    return number(found) if isinstance(found, float) else found


def in_32_bits(number):
    return pytest.approx(number, rel=1e-6)


def assert_holds(game, data, live, project):
    head, settings, entities, layers = as_lists(game("show"))
    wanted = level(data, live, project)
    for found, right in zip(sorted(entities), wanted.pop(2), strict=True):
        assert found[:3] == as_lists(right[:3], in_32_bits)
        assert found[3] + found[4] == pytest.approx(right[3] + right[4], abs=1e-4)
    assert [head, settings, layers] == as_lists(wanted, in_32_bits)
