"""Pinning a note with the mouse."""

import bpy

from .helpers import deselect, near, place, start
from .sidebar import point_at, show_only

TEXT = "this door is too easy to miss from the square so put a lamp over it"


def test_a_note_is_pinned_listed_and_resolved(ui):
    yield from start(ui, preset="default")
    yield from place(ui, "player_start", "Start", (0, 0, 0))
    yield from deselect(ui)
    notes, live = ui.module("scene.editing.notes"), ui.module("scene.checks.live")
    with show_only(ui, "LEVELSMITH_PT_checks"):
        yield from ui.open_sidebar()
        yield from point_at(ui, "pin_note")
        yield from ui.click()
        yield from ui.click((-2, -2, 0))
        yield from ui.type(TEXT)
        yield from ui.key("RET")
        yield from ui.key("RET")
        (note,) = notes.of_level(bpy.context.scene)
        assert (note.text, note.position) == (TEXT, near((-2, -2, 0), 0.05))
        theirs = note.path.with_name("theirs.toml")
        theirs.write_text('level = "town"\nposition = [-1.5, -2, 0]\ntext = "Pulled from a teammate"\n')
        yield from ui.until(lambda: len(live.results.problems) == 2)
        yield from ui.screenshot("notes", crop=True)
        yield from point_at(ui, "resolve_note", from_right=60)
        yield from ui.click()
    assert len(notes.of_level(bpy.context.scene)) == 1
    yield from ui.move((0, 0, 0))
    yield from ui.undo()
    assert len(notes.of_level(bpy.context.scene)) == 2
