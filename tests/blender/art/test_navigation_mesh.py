"""The navigation mesh is in Recast's axes and the game's units, and faces out."""

from collections import defaultdict
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith import cli
from levelsmith.scene.solid import solids
from levelsmith.scene.storage import id_properties

from ..helpers import add_cube, place, save, use_project

FILE = Path("levels/Scene.nav.obj")


def areas():
    points, found, area = [], defaultdict(list), None
    for word, *rest in map(str.split, FILE.read_text().splitlines()):
        if word == "v":
            points.append(list(map(float, rest)))
        elif word == "g":
            (area,) = rest
        elif word == "f":
            found[area].append([points[int(it) - 1] for it in rest])
    return {area: np.array(triangles) for area, triangles in found.items()}


def area_facing_up(triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 1].clip(0).sum() / 2


def volume(triangles):
    return np.linalg.det(triangles).sum() / 6


@pytest.mark.parametrize(
    ("up", "handedness", "units", "middle"),
    [
        ("y", "right", 1, (1, 3, -2)),
        ("y", "left", 1, (1, 3, 2)),
        ("z", "right", 1, (1, 3, -2)),
        ("z", "left", 100, (100, 300, 200)),
    ],
)
@pytest.mark.parametrize("how", ["floor", "mesh"])
def test_a_mirrored_solid_is_in_place_and_faces_out(up, handedness, units, middle, how):
    use_project(
        f'[space]\nup = "{up}"\nhandedness = "{handedness}"\nunits_per_meter = {units}\n[export]\nnavigation = true'
    )
    cube = add_cube(location=(1, 2, 3))
    cube.scale = (-2, 1, 1)
    solids.set_solidity(bpy.context.scene, [cube], how)
    bpy.ops.levelsmith.export()
    box = areas()["ground"]
    assert (box.min(axis=(0, 1)) + box.max(axis=(0, 1))) / 2 == pytest.approx(middle)
    assert volume(box) == pytest.approx(16 * units**3)


def test_a_round_collider_keeps_its_shape():
    use_project()
    pillar = place("collider", "Pillar")
    for name, value in {"shape": "cylinder", "size": [2, 3, 2], "walkable": True}.items():
        id_properties.put_field(pillar, name, value)
    bpy.ops.levelsmith.export_navigation()
    assert volume(areas()["ground"]) == pytest.approx(3 * np.pi, rel=0.03)


def test_tiles_are_marked_by_type_and_nothing_blocked_faces_up():
    use_project()
    bpy.ops.levelsmith.paint_tiles(tile="grass", mode="RECTANGLE", start=(0, 0), end=(3, 1))
    bpy.ops.levelsmith.paint_tiles(tile="water", start=(1, 0))
    bpy.ops.levelsmith.export()
    assert not FILE.exists()
    save()
    assert cli.main(["export", "work.blend", "--navigation"]) == 0
    found = areas()
    assert {area: area_facing_up(it) for area, it in found.items()} == {"blocked": 0, "tile:grass": 7}
    assert found["blocked"].mean(axis=(0, 1)) == pytest.approx((1.5, 0, 0.5))
