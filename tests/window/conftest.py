"""Turns each scenario into a pytest test that has a real Blender run it."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from levelsmith.devtools import debian_blender, environments, system
from levelsmith.devtools.folders import ROOT
from levelsmith.devtools.requirements import DEBIAN_RELEASES

from ..executable import chosen_blender, give_up
from .harness.collection import ScenarioFile
from .harness.window import BlenderWindow


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.name.startswith("scenario_"):
        return ScenarioFile.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="session")
def blender_window(pytestconfig):
    if sys.platform != "linux":
        give_up(pytestconfig, "Window tests run under Xvfb, on Linux")
    name, command = chosen_blender(pytestconfig)
    if name in DEBIAN_RELEASES:
        game_env = debian_blender.game_env(name)
    else:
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
