"""Each test gets the add-on, an empty unsaved file, and a folder of its own."""

import bpy
import pytest

import levelsmith


@pytest.fixture(autouse=True)
def empty_file(tmp_path, monkeypatch):
    levelsmith.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    monkeypatch.chdir(tmp_path)
