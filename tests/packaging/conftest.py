import sys
from pathlib import Path

import pytest

from levelsmith.devtools import extension
from levelsmith.devtools.folders import ROOT, read_manifest
from levelsmith.devtools.process import run


@pytest.fixture(scope="session")
def product_files():
    """What both the zip and the wheel must hold, worked out without their lists of exclusions."""
    packages = [init.parent for init in ROOT.glob("*/__init__.py") if init.parent.name != "devtools"]
    paths = [path for path in ROOT.glob("*.py") if path.name != "dev.py"]
    for folder in [*packages, ROOT / "examples/starter"]:
        paths += [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.as_posix()
        for path in (path.relative_to(ROOT) for path in paths)
        if not path.suffix.startswith(".blend")
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


@pytest.fixture(scope="session")
def builder():
    return extension.builder_in_wheel(Path(sys.executable))


@pytest.fixture(scope="session")
def archive(builder, tmp_path_factory):
    """The zip. Building it includes passing Blender's validator."""
    return extension.build(builder, tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run([sys.executable, "-m", "pip", "wheel", "--no-deps", f"--wheel-dir={folder}", ROOT])
    return folder / f"levelsmith-{read_manifest()['version']}-py3-none-any.whl"
