"""A script that runs one command in a Blender of its own, which has no add-ons: `child.py -- JOB.json`.

The job holds the command's arguments and the folders of the libraries. It is replaced by what the command printed.
"""

import contextlib
import importlib
import importlib.util
import io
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
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        status = importlib.import_module(f"{spec.name}.cli").main(job["arguments"])
    job_file.write_text(json.dumps({"status": status, "printed": printed.getvalue()}), encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
