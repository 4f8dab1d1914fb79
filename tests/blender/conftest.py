"""Each test gets the add-on, an empty unsaved file, and a folder of its own."""

import atexit
import os
import sys

import bpy
import pytest

import levelsmith

from ..git import let_python_find_levelsmith


@pytest.fixture(autouse=True, scope="session")
def _second_blender_finds_levelsmith(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        let_python_find_levelsmith(tmp_path_factory.mktemp("python"), monkeypatch)
        yield


@pytest.fixture(autouse=True)
def empty_file(tmp_path, monkeypatch):
    levelsmith.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    monkeypatch.chdir(tmp_path)


def pytest_sessionfinish(exitstatus):
    # The 4.x wheels hang or crash at exit if anything still holds bpy, as a failed test's traceback does.
    # test_cli.py checks that the product's own processes end cleanly.
    def leave():
        sys.stdout.flush()
        os._exit(exitstatus)

    atexit.register(leave)
