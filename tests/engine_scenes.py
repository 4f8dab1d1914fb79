"""The engines' scene files that several suites work on, and ways to compare their texts."""

import difflib
import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures" / "engines"
SHARED = Path(__file__).parent.parent.parent / "shared" / "formats"
OWN = {
    "pvg": FIXTURES / "pvg" / "harbour.json",
    "babylon": FIXTURES / "babylon" / "workshop.scene.json",
    "helios": FIXTURES / "helios" / "Assets" / "Scenes" / "Main_Scene.hvescn",
}


def all_scenes():
    """Return (format, path) parameters: the project's own scenes, and those beside the checkout if they are there."""
    found = [
        pytest.param(format, path, id=f"{root.name}-{path.name}")
        for root in (FIXTURES, SHARED)
        for format in OWN
        for path in sorted((root / format).rglob("*"))
        if path.suffix in (".json", ".hvescn")
    ]
    absent = pytest.mark.skip(reason="there is no ../shared/formats")
    return found if SHARED.is_dir() else [*found, pytest.param("", None, id="shared", marks=absent)]


def copy_of(format, folder, scene=None):
    """Copy all of a format's files into a folder, and return the scene's new path."""
    scene = scene or OWN[format]
    root = next(parent for parent in scene.parents if parent.name == format)
    for path in filter(Path.is_file, root.rglob("*")):
        (folder / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / path.relative_to(root))
    return folder / scene.relative_to(root)


def changes(before, after):
    """Return the removed and added lines, as `-text` and `+text` without their indentation."""
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    return [line[0] + line[1:].strip() for line in list(lines)[2:] if line[0] != "@"]
