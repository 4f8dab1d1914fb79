"""Budgets, and the figures that they are held against."""

import base64
import json
import struct

import pytest

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.errors import ReadError
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import parse_project
from levelsmith.core.stats.costs import cost_of_file
from levelsmith.core.stats.frames import FrameClock

PNG = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 768, 256)
JPEG = b"\xff\xd8\xff\xe0\x00\x04ab\xff\xc0" + struct.pack(">HBHH", 17, 8, 512, 768)
MODEL = {
    "nodes": [{"mesh": 0}, {"mesh": 0}, {}],
    "meshes": [{"primitives": [{"indices": 0}, {"attributes": {"POSITION": 1}, "mode": 5}]}],
    "accessors": [{"count": 30}, {"count": 4}],
    "images": [{"uri": "data:image/png;base64," + base64.b64encode(PNG).decode()}, {"uri": "a%20b.jpg"}],
}
"""Twice a mesh of 10 + 2 triangles in two parts, and textures of 1 and 2 MiB with their mipmaps."""


def over_budget(root, budgets):
    (root / "tree.gltf").write_text(json.dumps(MODEL))
    (root / "a b.jpg").write_bytes(JPEG)
    props = [Entity(name, "prop", name, fields={"model": "tree.gltf"}) for name in "ab"]
    layer = {"name": "ground", "palette": [{"name": "grass"}, {"name": "wood", "model": "tree.gltf"}]}
    level = Level("id", "town", entities=[*props, Entity("c", "light", "c")], layers=[layer | {"rows": [[1, 0, 2, 1]]}])
    problems = find_problems(Game(parse_project(f"[budgets]\n{budgets}", root), [level]))
    return [(problem.code, problem.finding.text) for problem in problems if problem.code.endswith("-budget")]


@pytest.mark.parametrize(
    ("key", "used", "code"),
    [
        ("entities", 3, "entity-budget"),
        ("kinds.light", 1, "entity-budget"),
        ("tiles", 3, "tile-budget"),
        ("triangles", 3 * 24, "triangle-budget"),
        ("draw_calls", 3 * 4, "draw-call-budget"),
        ("gpu_memory", 3, "memory-budget"),
    ],
)
def test_a_budget_may_be_met_but_not_passed(tmp_path, key, used, code):
    assert over_budget(tmp_path, f"{key} = {used}") == []
    ((found, text),) = over_budget(tmp_path, f"{key} = {used - 1}")
    assert found == code
    assert text.startswith(f"it has {used}")
    assert text.endswith(f"raise budgets.{key}")


@pytest.mark.parametrize("text", ["tiles = -1", "triangles = 1.5", "gpu_memory = 0", "kinds.ligth = 2", "fps = 60"])
def test_a_wrong_budget_is_named(text):
    with pytest.raises(ReadError, match=f"budgets.{text.split()[0]}"):
        parse_project(f"[budgets]\n{text}")


@pytest.mark.parametrize("content", [b"", b"glTF", b"[]", b'{"nodes": [{"mesh": 4}]}', b"[" * 100_000])
def test_a_damaged_model_costs_nothing(tmp_path, content):
    (tmp_path / "bad.glb").write_bytes(content)
    assert cost_of_file(tmp_path / "bad.glb").triangles == 0


def test_a_pause_is_not_a_slow_frame():
    clock = FrameClock()
    for frame in range(10):
        clock.begin(frame / 50)
        clock.end(frame / 50 + 0.005)
    assert (clock.frames_per_second, clock.frame_time) == pytest.approx((50, 0.005))
    clock.begin(60)
    clock.end(60.5)
    assert (clock.frames_per_second, clock.frame_time) == (None, 0.5)
