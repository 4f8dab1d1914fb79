"""Does one piece of work on a level, and prints its time and the most memory that it added."""

import importlib
import json
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).resolve().parents[1]))
levels = importlib.import_module("benchmarks.entity_levels")
measuring = importlib.import_module("benchmarks.measuring")

_PROCESS = Path("/proc/self")
"""Only Linux has it. Elsewhere, memory is not measured."""


def prepared(work: str, level_file: Path) -> Callable[[], object]:
    """The exports open the .blend that `import` leaves."""
    if work == "import":
        return lambda: levels.import_level(level_file)
    if work == "export tiles":
        bpy.ops.wm.open_mainfile(filepath=levels.blend_of(level_file))
        bpy.context.view_layer.update()
        level_file.with_suffix(".tiles.glb").unlink(missing_ok=True)
        return partial(bpy.ops.levelsmith.export)
    if work == "export":
        bpy.ops.wm.open_mainfile(filepath=levels.blend_of(level_file))
        levels.move_one()
        return lambda: bpy.ops.export_scene.levelsmith(filepath=str(level_file.parents[1] / "copy.json"), force=True)
    ours, theirs = (_edited(level_file, name, first) for first, name in enumerate(("ours", "theirs")))
    arguments, status = {
        "check": ([level_file], 0),
        "diff": ([level_file, ours], 1),
        "merge": ([level_file, ours, theirs], 0),
    }[work]
    return lambda: levels.command_line(work, *arguments, status=status)


def _edited(level_file: Path, name: str, first: int) -> Path:
    """Return a copy in which one entity in a hundred is raised."""
    head, *rest = level_file.read_text(encoding="utf-8").split('"position": [')
    rest[first::100] = [text.replace(", 1, ", ", 2, ", 1) for text in rest[first::100]]
    path = level_file.parents[1] / f"{name}.json"
    path.write_text('"position": ['.join([head, *rest]), encoding="utf-8")
    return path


def _memory(key: str) -> int:
    found = re.search(rf"{key}:\s*(\d+) kB", (_PROCESS / "status").read_text()) if _PROCESS.exists() else None
    return int(found[1]) * 1024 if found else 0


def main(work: str, level_file: Path) -> None:
    bpy.ops.preferences.addon_enable(module=levels.PACKAGE)
    bpy.ops.wm.read_homefile(use_empty=True)
    run = prepared(work, level_file)
    if _PROCESS.exists():
        (_PROCESS / "clear_refs").write_text("5")  # Starts the peak anew.
    before = _memory("VmRSS")
    result = [measuring.timed(run), _memory("VmHWM") - before]
    if work == "import":
        bpy.ops.wm.save_as_mainfile(filepath=levels.blend_of(level_file))
    print(measuring.MARKER + json.dumps(result), flush=True)
    os._exit(0)  # Quitting in order takes long after a large scene.


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
