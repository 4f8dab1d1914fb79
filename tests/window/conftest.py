"""Turns each scenario into a pytest test that has a real Blender run it."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from levelsmith.devtools import debian_blender, environments, installed_blender, system
from levelsmith.devtools.folders import ROOT, is_ready
from levelsmith.devtools.requirements import DEBIAN_RELEASES

from .harness.collection import ScenarioFile
from .harness.window import BlenderWindow


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.name.startswith("scenario_"):
        return ScenarioFile.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="session")
def blender_window(pytestconfig):
    asked_for = pytestconfig.getoption("--blender")
    give_up = pytest.fail if asked_for else pytest.skip
    if sys.platform != "linux":
        give_up("Window tests run under Xvfb, on Linux")
    name = asked_for or _available_blender()
    if name in DEBIAN_RELEASES:
        command, game_env = debian_blender.command(name), debian_blender.game_env(name)
    else:
        command = [installed_blender.find() or give_up("No Blender found. Set BLENDER, or use --window trixie")]
        game_env = {"PATH": f"{environments.for_consumers().parent}{os.pathsep}{os.environ['PATH']}"}
    os.environ["LEVELSMITH_GAME_ENV"] = json.dumps(game_env)  # For the scenario that runs the example game.
    system.require_program("Xvfb", "xvfb")

    folder = Path(tempfile.mkdtemp(prefix="levelsmith-window-"))
    docs_images = ROOT / "docs/images" if pytestconfig.getoption("--docs-images") else None
    window = BlenderWindow(command, folder, ROOT / ".dev/screenshots" / name, docs_images)
    try:
        window.install()
        yield window
    finally:
        window.stop()
        shutil.rmtree(folder)


def _available_blender():
    """Prefer the user's own Blender, and never start a large download unasked."""
    if installed_blender.find() or not system.is_linux_root():
        return "own"
    return next((release for release in DEBIAN_RELEASES if is_ready(debian_blender.root_of(release))), "own")
