"""Drawing a camera rail with the mouse."""

import json

import bpy

from .helpers import LEVEL, deselect, near, selected, start
from .sidebar import point_at, show_only


def rail_in(file):
    return next(it for it in json.loads(file.read_bytes())["entities"] if it["kind"] == "spline")["fields"]["curve"][0]


def points():
    return [point.co[:] for point in bpy.data.objects["Spline"].data.splines[0].bezier_points]


def test_a_camera_rail_is_drawn_and_survives(ui):
    yield from start(ui, preset="default")
    yield from ui.set_view((0, -0.001, 22), ortho=True)
    with show_only(ui, "LEVELSMITH_PT_place", "LEVELSMITH_PT_inspector"):
        yield from ui.open_sidebar()
        yield from point_at(ui, "spline", from_right=200)
        yield from ui.click()
        yield from ui.click((-5.5, -2.5, 0))
        yield from point_at(ui, "edit_curve")
        yield from ui.click()
        for spot in ((-1.5, 0.5, 0), (-3.5, 3.5, 0), (1.5, 3.5, 0)):
            yield from ui.click(spot)
        yield from ui.key("TAB")
        assert len(points()) == 5
        assert bpy.data.objects["Spline"].data.splines[0].bezier_points[3].handle_left_type == "AUTO"
        assert points()[-1] == near((7, 6, 0), 0.1)
        yield from deselect(ui)
        yield from ui.set_tool(LEVEL)
        yield from ui.set_view((3, -12, 10))
        yield from ui.click((-0.5, -1.5, 0))
        assert selected() == []
        yield from ui.click((-3.5, 3.5, 0))
        assert selected() == ["Spline"]
        yield from ui.screenshot("camera-rail", crop=True)
    yield from ui.run("levelsmith.export")
    file, drawn = ui.folder / "levels" / "town.json", points()
    assert len(rail_in(file)["samples"]) == 4 * 12 + 1

    theirs = json.loads(file.read_bytes())
    theirs["entities"][0]["fields"]["curve"][0]["points"][0]["position"] = [0, 3, 0]
    file.write_text(json.dumps(theirs))
    bpy.data.objects["Spline"].data.splines[0].bezier_points[1].co.z = 2
    yield from ui.run("levelsmith.merge")
    yield from ui.run("levelsmith.export")
    assert (rail_in(file)["samples"][0], rail_in(file)["samples"][12]) == ([0, 3, 0], [2, 2, 0])
    merged, text = [near(point) for point in ((0, 0, 3), (2, 0, 2), *drawn[2:])], file.read_bytes()

    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "rail.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "rail.blend"), load_ui=False)
    yield from ui.settle()
    assert points() == merged
    bpy.data.objects.remove(bpy.data.objects["Spline"])
    yield from ui.run("levelsmith.reload")
    assert points() == merged
    yield from ui.run("levelsmith.export")
    assert file.read_bytes() == text
