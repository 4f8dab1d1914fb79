"""All that is solid or walkable as one mesh, for Recast to bake. It is what Play collides with, less the art."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import numpy as np

from ...core.checks.tile_solids import TileBox
from ...core.files.disk import check_level_name
from ...core.geometry.mesh_shape import MeshShape
from ...core.geometry.rays import Box
from ...core.geometry.space import DEFAULT_SPACE, Space
from ...core.model.colliders import COLLIDER
from ...core.model.level import Level
from ...core.play.stage import Stage
from ...core.project.sections.tiles import Tiles
from ...core.project.settings import Project
from ...core.tiles.ground import Floor
from ...core.tiles.layer import is_walkable
from ...core.tiles.looks import look_of
from ...core.vectors import UNIT_AXES
from ..objects.matrices import Array
from ..solid.solid_shapes import lid_on, walls_between
from ..tiles.model_triangles import model_triangles

BLOCKED, GROUND, STAIRS, WALL = "blocked", "ground", "stairs", "wall"

Marked = tuple[str, Array]
"""An area, and triangles as (n, 3, 3) in Blender's axes and metres, anticlockwise from outside."""

_SEGMENTS = 16
_DECIMALS = 4
_CELL = np.array([[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 0, 0), (1, 1, 0), (0, 1, 0)]], np.float64)


def navigation_files(level: Level, project: Project, level_file: Path) -> dict[Path, bytes]:
    check_level_name(level.name)
    stage = Stage(level, project, read_model=model_triangles)
    areas = defaultdict(list)
    for area, triangles in (*_cells(stage), *_tile_solids(stage), *_colliders(stage)):
        areas[area].append(_facing_down(triangles) if area == BLOCKED else triangles)
    meshes = {area: _for_recast(np.concatenate(areas[area]), level.space) for area in sorted(areas)}
    return {level_file.with_name(f"{level.name}.nav.obj"): _as_obj(meshes)}


def _cells(stage: Stage) -> Iterator[Marked]:
    """Recast lets a walkable face win over a blocked one of the same height, so a covered cell is left out."""
    tiles = stage.project.section(Tiles)
    for floor in stage.ground.floors:
        corners = defaultdict(list)
        for j, row in enumerate(floor.rows, floor.extent.origin.j):
            for i, number in enumerate(row, floor.extent.origin.i):
                if number and not _is_covered(stage, floor, i, j, number):
                    corners[int(number)].append((i * floor.tile, j * floor.tile, floor.height))
        for number, points in corners.items():
            entry, unit = floor.palette[number - 1], _CELL
            is_barred = not is_walkable(entry) and number not in floor.standing
            if is_barred and look_of(entry, tiles).shape == "block":
                unit = _triangles_of(Box((0.5, 0.5, 0.5), UNIT_AXES, (0.5, 0.5, 0.5)))
            copies = unit * floor.tile + np.array(points)[:, None, None]
            yield BLOCKED if is_barred else _area_of(entry["name"]), copies.reshape(-1, 3, 3)


def _is_covered(stage: Stage, floor: Floor, i: int, j: int, number: int) -> bool:
    footing = stage.ground.footing_near((i + 0.5) * floor.tile, (j + 0.5) * floor.tile, floor.height)
    if footing is None or footing.layer == floor.name:
        return False
    return footing.height >= floor.height or number in floor.standing


def _tile_solids(stage: Stage) -> Iterator[Marked]:
    """A floor that is nearly flat has no shape, and its cell stands for it."""
    boxes = {id(box): box for floor in stage.ground.floors for box in stage.solids.within(*_bounds_of(floor))}
    return ((_area_under(stage, box), _triangles_of(box.inner)) for box in boxes.values() if box.inner)


def _bounds_of(floor: Floor) -> tuple[tuple[float, float], tuple[float, float]]:
    filled = [floor.extent.origin, floor.extent.last] if floor.rows else []
    spots = np.array([*filled, *(edge[:2] for edge in floor.edges)])
    (x, y), (far_x, far_y) = (spots.min(axis=0) * floor.tile).tolist(), ((spots.max(axis=0) + 1) * floor.tile).tolist()
    return (x, y), (far_x, far_y)


def _area_under(stage: Stage, box: TileBox) -> str:
    if box.is_stairs or box.is_wall:
        return STAIRS if box.is_stairs else WALL
    footing = stage.ground.footing_near(*box.center[:2], box.floor)
    return _area_of(footing.name) if footing else GROUND


def _area_of(tile_name: str) -> str:
    return "tile:" + quote(tile_name, safe="", errors="replace")


def _colliders(stage: Stage) -> Iterator[Marked]:
    for collider in filter(stage.collides, stage.by_kind[COLLIDER]):
        yield GROUND if stage.value(collider, "walkable") else BLOCKED, _triangles_of(stage.box_of(collider).shape)


def _triangles_of(shape: Box) -> Array:
    if isinstance(shape, MeshShape):
        points = np.frombuffer(shape.triangles.positions, "<f4").reshape(-1, 3) * shape.scale
        faces = np.frombuffer(shape.triangles.indices, "<u4").reshape(-1, 3)
        local = (points @ _matrix_of(DEFAULT_SPACE).T)[faces[:, :: -1 if math.prod(shape.scale) < 0 else 1]]
    else:
        local = _skin(np.array(shape.local_rings(_SEGMENTS), np.float64))
    placed: Array = local[:, :: -1 if np.linalg.det(shape.axes) < 0 else 1] @ shape.axes + shape.center
    return placed


def _skin(rings: Array) -> Array:
    """Join rings from the bottom to the top, and close both ends. They may run either way round."""
    middle = rings[len(rings) // 2]
    if np.cross(middle, np.roll(middle, -1, axis=0))[:, 2].sum() < 0:
        rings = rings[:, ::-1]
    bottom, top = (_facing_down(lid_on(ring)) for ring in rings[[0, -1]])
    return np.concatenate((walls_between(rings), bottom, top[:, ::-1]))


def _facing_down(triangles: Array) -> Array:
    """No baker walks on such a face, even one that reads no areas."""
    a, b, c = triangles.transpose(1, 0, 2)
    return np.where((np.cross(b - a, c - a)[:, 2] > 0)[:, None, None], triangles[:, ::-1], triangles)


def _matrix_of(space: Space) -> Array:
    """Return the change of axes from the game's to Blender's. Its transpose is the way back."""
    return np.array(list(map(space.axes.to_game, UNIT_AXES)), np.float64)


def _for_recast(triangles: Array, space: Space) -> Array:
    """Recast has Y up, and finds a face's normal by the right hand whatever the game's handedness."""
    matrix = _matrix_of(space) * space.units_per_meter
    if space.up == "z":
        matrix = matrix @ _matrix_of(DEFAULT_SPACE)
    turned: Array = triangles[:, :: -1 if np.linalg.det(matrix) < 0 else 1] @ matrix
    return turned.round(_DECIMALS) + 0.0  # Adding makes -0.0 plain 0.0.


def _as_obj(meshes: dict[str, Array]) -> bytes:
    corners = np.concatenate([np.empty((0, 3, 3)), *meshes.values()]).reshape(-1, 3)
    points, numbers = np.unique(corners, axis=0, return_inverse=True)
    lines = ["# Levelsmith navigation input: Y up, in the game's units. Each group is an area."]
    lines += [f"v {x:.10g} {y:.10g} {z:.10g}" for x, y, z in points.tolist()]
    faces, first = numbers.reshape(-1, 3) + 1, 0
    for area, triangles in meshes.items():
        lines.append(f"g {area}")
        lines += [f"f {a} {b} {c}" for a, b, c in faces[first : first + len(triangles)].tolist() if a != b != c != a]
        first += len(triangles)
    return "\n".join([*lines, ""]).encode()
