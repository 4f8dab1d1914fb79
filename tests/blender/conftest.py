"""Each test gets the add-on, an empty unsaved file, and a folder of its own."""

import atexit
import os
import sys

import bpy
import pytest

import levelsmith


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
