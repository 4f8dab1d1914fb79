"""An export's process is killed before each of its calls to the file system."""

import itertools
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.scene.sync.export_plan import plan_export
from levelsmith.scene.sync.export_writing import write_export
from levelsmith.scene.sync.exporting import prepare_export

from ..helpers import add_cube, place, save

pytestmark = pytest.mark.slow

STEPS = {"mkdir", "open", "write", "flush", "fsync", "close", "__exit__", "chmod", "rename", "replace", "unlink"}


def is_killed_at(step, export):
    """Write the export in a copy of this process. Return False if it has fewer steps."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    count = itertools.count()

    def watch(_frame, event, function):
        is_step = event == "c_call" and function.__name__ in STEPS and not isinstance(function.__self__, str)
        if is_step and next(count) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.setprofile(watch)
        write_export(export)
        os._exit(0)
    finally:
        os._exit(1)


def level_files():
    return {path.name: path.read_bytes() for path in Path("game/levels").glob("[!.]*")}


def restore(copy):
    shutil.rmtree("game")
    shutil.copytree(copy, "game")


def build(x):
    add_cube(location=(x, 0, 0))
    place(location=(x, 1, 0))
    bpy.ops.levelsmith.paint_tiles(tile="grass", start=(x, 0), end=(x, 0))


@pytest.mark.skipif(sys.platform != "linux", reason="it forks Blender")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_every_file_is_the_old_or_the_new_one_and_the_next_export_finishes():
    Path("game").mkdir()
    Path("game/levelsmith.toml").touch()
    save("game/work.blend")
    build(1)
    bpy.ops.levelsmith.export()
    build(2)
    save("game/work.blend")
    shutil.copytree("game", "before")
    export = plan_export(prepare_export(bpy.context.scene))
    old, new = level_files(), {path.name: content for path, content in export.files.items()}
    assert len(json.loads(new["Scene.json"])["entities"]) == 2

    outcomes = {}
    for step in itertools.takewhile(lambda step: is_killed_at(step, export), itertools.count()):
        found = level_files()
        assert found.keys() == old.keys()
        assert all(content in (old[name], new[name]) for name, content in found.items())
        renewed = tuple(sorted(name for name in found if found[name] != old[name]))
        if renewed not in outcomes:
            outcomes[renewed] = shutil.copytree("game", f"killed at {step}")
        restore("before")
    # The level file is the last to change.
    geometry = ("Scene.glb", "Scene.tiles.glb")
    assert list(outcomes) == [(), geometry[:1], geometry, ("Scene.glb", "Scene.json", "Scene.tiles.glb")]

    for copy in outcomes.values():
        restore(copy)
        assert main(["export", "game"]) == 0
        assert level_files() == new
