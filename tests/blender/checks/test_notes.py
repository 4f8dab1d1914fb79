"""Notes, from pinning one to a teammate's pull."""

import json
import subprocess
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.scene.checks import live
from levelsmith.scene.editing import notes

from ..helpers import place, reopen, use_project

ODD_TEXT = 'Too "dark" \\ here\n[x] é'


@pytest.fixture
def town():
    use_project()
    place("player_start", "Start")
    bpy.context.scene.levelsmith.level_name = "town"
    bpy.ops.levelsmith.export()


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments], check=True)


def commit():
    git("add", "levels", "levelsmith-notes")
    git("commit", "-qm", "Notes")


def texts():
    return sorted(note.text for note in notes.of_level(bpy.context.scene))


def test_a_note_is_listed_with_the_checks_and_is_in_no_file_of_the_game(town, capfd):
    before = {path: path.read_bytes() for path in Path("levels").iterdir()}
    bpy.ops.levelsmith.add_note(text=ODD_TEXT, location=(1, 2, 3))
    reopen()
    bpy.ops.levelsmith.export()
    assert {path: path.read_bytes() for path in Path("levels").iterdir()} == before
    assert texts() == [ODD_TEXT]
    assert [problem.severity for problem in live.check_now(bpy.context.scene)] == ["note"]
    capfd.readouterr()
    assert main(["check", "levels/town.json"]) == 0
    assert 'note: Level "town", at [1, 3, -2]: Too "dark" \\ here [x] é [note]\n1 note in' in capfd.readouterr().out


def test_a_broken_note_is_named_and_fails_nothing(town, capfd):
    Path("levelsmith-notes").mkdir()
    Path("levelsmith-notes/a.toml").write_text("<<<<<<< HEAD\n")
    capfd.readouterr()
    assert main(["check", ".", "--json"]) == 0
    report = json.loads(capfd.readouterr().out)
    assert (report["errors"], report["warnings"], report["notes"]) == (0, 0, 1)
    assert report["problems"][0]["file"] == "levelsmith-notes/a.toml"
    assert "a.toml: this note can't be read" in live.check_now(bpy.context.scene)[0].message


def test_two_peoples_notes_merge_and_arrive_in_the_open_file(town):
    git("init", "-qb", "ours")
    bpy.ops.levelsmith.add_note(text="Old")
    (old,) = notes.of_level(bpy.context.scene)
    commit()
    git("switch", "-qc", "theirs")
    bpy.ops.levelsmith.add_note(text="Theirs")
    bpy.ops.levelsmith.edit_note(note=old.id, location=(5, 0, 0))
    commit()
    git("switch", "-q", "ours")
    bpy.ops.levelsmith.add_note(text="Ours")
    bpy.ops.levelsmith.edit_note(note=old.id, text="Reworded")
    commit()
    assert texts() == ["Ours", "Reworded"]
    git("merge", "-q", "--no-edit", "theirs")
    notes.look_at_files(bpy.context.scene)
    assert texts() == ["Ours", "Reworded", "Theirs"]
    assert notes.require(bpy.context.scene, old.id).position == (5, 0, 0)


def test_a_note_follows_its_levels_rename_and_shows_in_no_other(town):
    bpy.ops.levelsmith.add_note(text="Here")
    bpy.ops.levelsmith.rename_level(level="town", name="city")
    notes.look_at_files(bpy.context.scene)
    assert [note.level for note in notes.of_level(bpy.context.scene)] == ["city"]
    assert notes.of_level(bpy.data.scenes.new("town")) == []


def test_a_note_without_text_is_refused(town):
    with pytest.raises(RuntimeError, match="needs some text"):
        bpy.ops.levelsmith.add_note(text=" ")
    assert not Path("levelsmith-notes").exists()


def test_undo_takes_a_note_back_unless_its_file_was_edited_since(town, capfd):
    bpy.ops.ed.undo_push()
    bpy.ops.levelsmith.add_note(text="Mine")
    bpy.ops.ed.undo_push()
    (note,) = notes.of_level(bpy.context.scene)
    bpy.ops.ed.undo()
    assert texts() == []
    bpy.ops.ed.redo()
    assert texts() == ["Mine"]
    note.path.write_text(note.path.read_text().replace("Mine", "Theirs too"))
    bpy.ops.ed.undo()
    assert texts() == ["Theirs too"]
    assert f"The note {note.path.name} has been changed since" in capfd.readouterr().err
