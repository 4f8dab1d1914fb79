"""Merging a changed file in the sidebar, and comparing in the viewport."""

import shutil

import bpy

from .helpers import open_town, place, position, start
from .sidebar import point_at, show_only


def test_a_conflict_is_settled_in_the_sidebar(ui):
    yield from start(ui, preset="default")
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from ui.run("levelsmith.export")
    file = ui.folder / "levels" / "town.json"
    file.write_bytes(file.read_bytes().replace(b"[0, 1, 0]", b"[3, 1, 0]"))
    bpy.data.objects["Gate"].location.y = 2
    with show_only(ui, "LEVELSMITH_PT_changed_file", "LEVELSMITH_PT_project"):
        yield from ui.open_sidebar()
        yield from ui.until(lambda: bpy.types.LEVELSMITH_PT_changed_file_alone.poll(bpy.context))
        yield from point_at(ui, "levelsmith.merge", from_right=220)
        yield from ui.click()
        yield from ui.screenshot("conflict", crop=True)
        yield from point_at(ui, "THEIRS")
        yield from ui.click()
    assert position("Gate") == (3, 0, 1)


def test_a_comparison_shows_what_was_added_removed_and_moved(ui):
    yield from open_town(ui)
    shutil.copy(ui.folder / "levels" / "town.json", ui.folder / "before.json")
    bpy.data.objects.remove(bpy.data.objects["Ducks"])
    yield from place(ui, "door", "Gate", (4, -5, 1))
    yield from ui.run("object.select_all", action="DESELECT")
    yield from ui.run("levelsmith.compare", filepath=str(ui.folder / "before.json"))
    bpy.data.objects["Start"].location = (0.5, -4.5, 0)
    shown = ui.module("scene.sync.comparison").current(bpy.context.scene)
    yield from ui.until(lambda: len(shown.changes) == 3)
    screen = yield from ui.screen()

    def brightest_on_edge(point):
        x, y = map(round, ui.pixel(point))
        return max((screen.color(x + dx, y) for dx in (-1, 0, 1)), key=max)

    # The middle of an upright edge of each mark, which is 0.06 outside the entity's box.
    marks = [brightest_on_edge(at) for at in ((4.56, -5.185, 1), (4.56, 4.06, 0), (1.06, -3.94, 0))]
    assert [(red > 200, green > 200) for red, green, _ in marks] == [(False, True), (True, False), (True, True)]
    yield from ui.open_sidebar()  # It is drawn closed first, which `show_only` has to get over.
    with show_only(ui, "LEVELSMITH_PT_compare"):
        yield from ui.open_sidebar()
        ui.view.view_location = (1.5, 1.5, 0)
        yield from ui.screenshot("compare", crop=True, docs=True)
        yield from point_at(ui, "stop_comparing", from_right=50)
        yield from ui.click()
    assert ui.module("scene.sync.comparison").current(bpy.context.scene) is None
