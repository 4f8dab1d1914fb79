"""Runs the steps of installing.py in a Blender of their own, which starts with the first release installed."""

import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest

from levelsmith.devtools import extension
from levelsmith.devtools.folders import ROOT

from ..git import git

RELEASE = "d95e158"
STEPS = "tests.window.installing"


def release_zip(command, folder):
    """Return None in a checkout that lacks the commit, as a shallow one does."""
    if git("-C", ROOT, "archive", f"--output={folder / 'source.zip'}", RELEASE, check=False).returncode:
        return None
    with zipfile.ZipFile(folder / "source.zip") as source:
        source.extractall(folder / "source")
    return extension.build(extension.builder_in_blender(command), folder, folder / "source")


@pytest.fixture(scope="module")
def window(blender_window):
    folder = Path(tempfile.mkdtemp(prefix="levelsmith-installing-"))
    window = blender_window.another(folder)
    try:
        window.install(release_zip(window.command, folder) or blender_window.archive)
        yield window
    finally:
        window.stop()
        shutil.rmtree(folder)


def test_upgrading_with_a_project_open(window, blender_window):
    if window.archive == blender_window.archive:
        pytest.skip(f"This checkout lacks {RELEASE}, the release to upgrade from. Run `git fetch --unshallow`")
    window.run(STEPS, "upgrade", {"archive": str(blender_window.archive)})


def test_install_from_disk(window, blender_window):
    window.run(STEPS, "install_afresh", {"archive": str(blender_window.archive)})
