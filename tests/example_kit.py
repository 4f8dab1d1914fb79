"""The kit that examples/build_kit.py makes, which has the awkward habits of real ones."""

import importlib
import sys
from functools import cache
from pathlib import Path

EXAMPLES = str(Path(__file__).parents[1] / "examples")


@cache
def example(module):
    sys.path.insert(0, EXAMPLES)
    try:
        return importlib.import_module(module)
    finally:
        sys.path.remove(EXAMPLES)


@cache
def _files():
    return example("build_kit").files()


def write_kit(folder, *names):
    """Write the kit into a folder, and return that. With names such as "wall", write only those models."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in _files().items():
        if not names or name.partition(".")[0] in names:
            (folder / name).write_bytes(content)
    return folder
