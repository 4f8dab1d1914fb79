"""A script that exports .blends in a Blender of its own, with an empty profile: `child.py -- JOB.json`.

The job holds the paths and the name of our package. It is replaced by a summary of the export.
"""

import dataclasses
import importlib
import json
import sys
from pathlib import Path


def _enable_extension() -> str:
    """Have Blender load this folder, and its wheels, from a read-only repository. Return the module's name."""
    import bpy

    folder = Path(__file__).parents[1]
    repositories = bpy.context.preferences.extensions.repos
    repository = repositories.new(name="Export", module="export", custom_directory=str(folder.parent), source="SYSTEM")
    module = f"bl_ext.{repository.module}.{folder.name}"
    bpy.ops.preferences.addon_enable(module=module)
    return module


def main(job_file: Path) -> None:
    job = json.loads(job_file.read_bytes())
    package = _enable_extension() if job["package"].startswith("bl_ext.") else job["package"]
    summary = importlib.import_module(f"{package}.cli.background").export_and_sum_up(job["paths"], job["skip"])
    job_file.write_text(json.dumps({"summary": dataclasses.asdict(summary)}), encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
