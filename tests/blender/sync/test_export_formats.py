"""Exporting a level in another format than its own, and again after an undo."""

from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.exporters.level_files import read_level_file

from ..engines.test_levels_in_engines import make_linked_game
from ..helpers import place, save, use_project


def test_a_copy_in_another_format_never_replaces_the_levels_own_file(capsys):
    use_project()
    place()
    bpy.ops.levelsmith.export()
    save()
    own = Path("levels/Scene.json").absolute()
    before = own.read_bytes()
    for place_given in ([], ["-o", "levels"]):
        assert main(["export", "work.blend", "--format", "pvg", *place_given]) == 1
        assert 'is its own file, in the format "json"' in capsys.readouterr().err
    assert main(["export", "work.blend", "--format", "pvg", "-o", "copies"]) == 0
    assert own.read_bytes() == before
    bpy.ops.export_scene.levelsmith(format="pvg", force=True)
    bpy.ops.levelsmith.export()
    assert read_level_file(own).format.name == "pvg"


@pytest.mark.parametrize("preset", ["pvg", "babylon"])
def test_links_in_other_files_follow_a_rename_that_is_exported_and_undone(preset):
    def target():
        house = read_level_file(next(Path().rglob("scenes/house*.json"))).level
        return [ref["entity"] for entity in house.entities for _, ref in entity.refs()]

    make_linked_game(preset)
    bpy.ops.ed.undo_push(message="Before")
    bpy.data.objects["Gate"].name = "Arch"
    bpy.ops.ed.undo_push(message="Rename")
    bpy.ops.levelsmith.export()
    assert target() == ["Arch"]
    bpy.ops.ed.undo()
    bpy.ops.levelsmith.export()
    assert target() == ["Gate"]
