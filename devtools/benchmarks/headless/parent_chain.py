"""A chain of parents ten times as long takes about ten times as long."""

import json
from collections.abc import Iterator

import bpy

from ..entity_levels import blend_of, import_level, new_project
from ..measuring import Ratio, medians_of, timed

_SHORT, _LONG = 300, 3000


def measure() -> Iterator[Ratio]:
    times = medians_of([[*_round(_LONG), *_round(_SHORT)] for _ in range(5)])
    for work, long, short in zip(("import", "export"), times[:2], times[2:], strict=True):
        yield Ratio(f"{work} a chain of {_LONG:,} parents", long, f"of {_SHORT}", short, most=15)


def _round(length: int) -> list[float]:
    level_file = new_project("json", length)
    level = json.loads(level_file.read_bytes())
    for parent, child in zip(level["entities"], level["entities"][1:], strict=False):
        child["parent"] = parent["id"]
    level_file.write_text(json.dumps(level, indent=2), encoding="utf-8")
    importing = timed(lambda: import_level(level_file))
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    bpy.data.objects[level["entities"][length // 2]["name"]].location.x += 0.25
    bpy.context.view_layer.update()
    return [importing, timed(bpy.ops.levelsmith.export)]
