"""A file that this .blend once wrote is replaced only while the scene still has, or has undone, all that it holds."""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.exporters.level_files import read_level_file
from levelsmith.scene.sync import outside_changes
from levelsmith.scene.sync.exporting import export_level

from ...git import git
from ..helpers import export, open_blend, place, save, use_project

FILE = Path("levels/Scene.json")
ops = bpy.ops.levelsmith


def start(preset="default"):
    use_project(project_text(PRESETS[preset]))
    place(name="Gate", location=(1, 0, 0))
    path = export_level(bpy.context.scene).path
    save()
    return path


def move_gate(x):
    bpy.data.objects["Gate"].location.x = x


def gate_x(path=FILE):
    return next(it.position[0] for it in read_level_file(path.absolute()).level.entities if it.name == "Gate")


def commit(path):
    git("add", str(path))
    git("commit", "-m", "Change the level")


def assert_refused(path=FILE):
    before = path.read_bytes()
    assert outside_changes.changed_file(bpy.context.scene) == path.absolute()
    with pytest.raises(RuntimeError, match="changed on disk"):
        ops.export()
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("preset", "then"),
    [("default", ""), ("default", "save"), ("default", "edit and reopen"), ("pvg", ""), ("helios", "save")],
)
def test_a_branchs_level_does_not_replace_mains(preset, then):
    path = start(preset)
    git("init", "-b", "main")
    commit(path)
    git("branch", "older")
    place(name="Only on main", location=(4, 0, 0))
    ops.export()
    commit(path)
    git("checkout", "older")
    ops.reload()
    git("checkout", "main")
    if then == "edit and reopen":
        bpy.context.scene.objects["Gate"].location.x = 3
    if then:
        save()
    if then == "edit and reopen":
        open_blend()
    assert_refused(path)
    ops.merge()
    ops.export()
    assert b"Only on main" in path.read_bytes()


@pytest.mark.parametrize("take_in", ["merge", "reload"])
def test_undoing_what_was_taken_in_does_not_export_it_away(take_in):
    start()
    bpy.ops.ed.undo_push()
    level = json.loads(FILE.read_bytes())
    level["entities"].append({"id": "w", "name": "Well", "kind": "prop", "position": [0, 0, 2]})
    FILE.write_text(json.dumps(level))
    getattr(ops, take_in)()
    move_gate(2)
    ops.export()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert "Well" not in bpy.data.objects
    assert_refused()
    bpy.ops.ed.redo()
    move_gate(3)
    ops.export()
    assert gate_x() == 3


def test_an_export_of_work_that_was_never_saved_is_not_replaced(capfd):
    start()
    move_gate(2)
    save()
    move_gate(3)
    ops.export()
    assert main(["export", "work.blend"]) == 1
    assert "both changed" in capfd.readouterr().err
    save()
    assert_refused()
    assert gate_x() == 3


def export_from_the_command_line():
    """As in another process: the .blend is afterwards open as it was saved, without having seen the export."""
    before = FILE.read_bytes()
    assert main(["export", "work.blend"]) == 0
    after = FILE.read_bytes()
    FILE.write_bytes(before)
    open_blend()
    FILE.write_bytes(after)


def test_the_command_line_follows_a_blend_that_stays_open_and_is_saved_again(capfd):
    start()
    base = bpy.context.scene.levelsmith.base_text
    for x in (2, 3, 1):
        move_gate(x)
        bpy.context.scene.levelsmith.base_text = base
        current = FILE.read_bytes()
        FILE.unlink()  # So that saving can't move the base on.
        save()
        FILE.write_bytes(current)
        assert main(["export", "work.blend"]) == 0
        assert gate_x() == x
    assert "both changed" not in capfd.readouterr().err


def test_the_command_lines_export_is_no_change_for_the_open_blend_until_that_reloads():
    start()
    first = FILE.read_bytes()
    move_gate(2)
    save()
    export_from_the_command_line()
    second = FILE.read_bytes()
    assert outside_changes.changed_file(bpy.context.scene) is None
    FILE.write_bytes(first)
    ops.reload()
    FILE.write_bytes(second)
    assert_refused()


def test_another_version_of_the_blend_does_not_replace_the_command_lines_export():
    start()
    move_gate(5)
    save()
    shutil.copy("work.blend", "five.bak")
    move_gate(2)
    save()
    assert main(["export", "work.blend"]) == 0
    shutil.copy("five.bak", "work.blend")
    assert main(["export", "work.blend"]) == 1
    assert gate_x() == 2


def test_a_copy_is_written_again_after_a_reload_and_in_another_session():
    start()
    export("copy.json")
    FILE.write_text(FILE.read_text().replace("[1, 0, 0]", "[7, 0, 0]"))
    open_blend()
    export("copy.json")
    assert gate_x(Path("copy.json")) == 7
