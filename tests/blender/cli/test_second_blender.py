"""What the second Blender of Export All and Play in Game hands back."""

from pathlib import Path

import bpy
import pytest

from levelsmith.cli.background import BackgroundExport

from ..helpers import place, save, use_project

pytestmark = pytest.mark.slow


def test_a_name_that_looks_like_a_result_is_not_taken_for_one():
    use_project()
    name = "Gate\nerror: no\nwrote it"
    place("door", name)
    save()
    Path("broken.blend").write_bytes(b"not a blend")
    summary = BackgroundExport([Path.cwd()], bpy.app.binary_path).summary()
    assert summary.written == 1
    assert any(name in warning for warning in summary.warnings)
    (error,) = summary.errors
    assert "broken.blend" in error
