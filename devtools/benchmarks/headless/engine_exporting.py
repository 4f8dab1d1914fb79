"""Exporting an engine's own scene, against glTF. In the detected layout, four entities in five have a parent."""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from .. import gltf
from ..entity_levels import ENTITIES, NAME, command_line, import_level
from ..measuring import Ratio, medians_of, timed

_FAMILY = 5
_LABELS = {"detected": "a detected layout", "helios": "Helios", "babylon": "Babylon"}


def measure() -> Iterator[Ratio]:
    for format, label in _LABELS.items():
        first, second, peer = medians_of([_round(format) for _ in range(2)])
        yield Ratio(f"first export to {label}", first, "glTF", peer, most=0.2)
        yield Ratio(f"export to {label} after one more edit", second, "glTF", peer, most=0.2)


def _round(format: str) -> list[float]:
    """The first export is that of a .blend that has just been opened, in which one entity is moved."""
    scene_file = new_scene(format, ENTITIES)
    import_level(scene_file)
    blend = str(Path(format, "work.blend").resolve())
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    bpy.ops.wm.open_mainfile(filepath=blend)
    times = []
    for _ in range(2):
        bpy.data.objects["Thing 11"].location.x += 0.25
        bpy.context.view_layer.update()
        before = scene_file.read_bytes()
        times.append(timed(bpy.ops.levelsmith.export))
        if scene_file.read_bytes() == before:
            raise RuntimeError("The export wrote nothing")
    return [*times, gltf.export_time()]


def new_scene(format: str, count: int) -> Path:
    bpy.ops.wm.read_homefile(use_empty=True)
    root = Path(format).resolve()
    shutil.rmtree(root, ignore_errors=True)
    folder = root / "scenes"
    folder.mkdir(parents=True)
    source = folder / f"{NAME}.json"
    things = _things(count, _FAMILY if format == "detected" else 1)
    source.write_text(json.dumps({"name": NAME, "objects": things}, indent=2), encoding="utf-8")
    (root / "levelsmith.toml").touch()
    command_line("detect", source)
    if format == "detected":
        return source
    command_line("convert", source, "-o", root / format, "--format", format)
    shutil.rmtree(folder)
    (root / "levelsmith.toml").write_text(f'format = "{format}"\nlevels = "{format}"\n', encoding="utf-8")
    return next((root / format).glob(f"{NAME}.*"))


def _things(count: int, family: int) -> list[dict[str, Any]]:
    chance = random.Random(count)
    ids = [f"{chance.getrandbits(64):016x}" for _ in range(count)]
    return [
        {
            "id": ids[number],
            "name": f"Thing {number}",
            "parent": ids[number - (1 + number % family) // 2] if number % family else None,
            "transform": {
                "position": [round(chance.uniform(-1, 1) * (3 if number % family else 200), 3) for _ in range(3)],
                "rotation": [0, chance.choice((0, 0, 90, 37.5)), 0],
                "scale": [1, 1, 1],
            },
            "components": {"Health": {"max": chance.randrange(1, 100)}} if number % 4 == 0 else {},
        }
        for number in range(count)
    ]
