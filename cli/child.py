"""A script that exports .blends in a Blender of its own, which has no add-ons: `child.py -- JOB.json`.

The job holds the paths and the folders of the libraries. It is replaced by a summary of the export.
"""

import dataclasses
import importlib
import importlib.util
import json
import site
import sys
from pathlib import Path


def main(job_file: Path) -> None:
    job = json.loads(job_file.read_bytes())
    for folder in job["libraries"]:
        site.addsitedir(folder)
    spec = importlib.util.spec_from_file_location("levelsmith", Path(__file__).parents[1] / "__init__.py")
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    summary = importlib.import_module(f"{spec.name}.cli.background").export_and_sum_up(job["paths"], job["skip"])
    job_file.write_text(json.dumps({"summary": dataclasses.asdict(summary)}), encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
