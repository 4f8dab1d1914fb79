"""The main job, end to end, on the installed zip."""

import json

import bpy
import yaml

from .helpers import GAME_AXES, LEVEL, PLACE, drag_arrow, hover, open_town, options, position


def test_place_drag_undo_and_export(ui):
    yield from open_town(ui)
    yield from ui.open_sidebar()
    ui.view.view_location, ui.view.view_distance = (1.5, 1.2, 0.9), 22
    yield from ui.set_tool(LEVEL)
    yield from ui.move((3.3, -4.6, 0))
    assert hover(ui).spot.cell == (3, 4)

    for kind, name, point in (
        ("trigger", "Ambush", (5.4, -1.3, 0)),
        ("spawner", "Bandits", (4.7, -5.2, 0)),
        ("door", "Gate", (0.3, -4.6, 0)),
    ):
        yield from ui.run("levelsmith.choose_kind", kind=kind)
        assert ui.window.workspace.tools.from_space_view3d_mode("OBJECT").idname == PLACE
        yield from ui.click(point)
        bpy.context.view_layer.objects.active.name = name
    yield from ui.checkpoint()
    assert position("Gate") == (0.5, -4.5, 1)

    yield from ui.key("ESC")
    yield from drag_arrow(ui, position("Gate"), GAME_AXES["X"], 1.05)
    yield from drag_arrow(ui, position("Gate"), GAME_AXES["Z"], 0.7)
    yield from drag_arrow(ui, position("Gate"), GAME_AXES["Y"], 0.45)
    assert position("Gate") == (1.5, -5.25, 1.5)
    yield from ui.undo()
    assert position("Gate") == (1.5, -5.25, 1)

    yield from ui.run("levelsmith.create_other_side", level="house")
    options().api.set_field(bpy.data.objects["Ambush"], "event", "ambush")
    yield from ui.until(lambda: not ui.module("scene.checks.live").results.is_stale)

    for format, parse in (("json", json.loads), ("yaml", yaml.safe_load)):
        path = ui.folder / f"out.{format}"
        yield from ui.run("export_scene.levelsmith", filepath=str(path), format=format)
        found = {entity["name"]: entity for entity in parse(path.read_text(encoding="utf-8"))["entities"]}
        assert (found["Gate"]["kind"], found["Gate"]["position"]) == ("door", [1.5, 1, 5.25])
        assert (found["Ambush"]["kind"], found["Ambush"]["position"]) == ("trigger", [5.5, 1.002, 1.5])
        assert (found["Bandits"]["kind"], found["Bandits"]["position"]) == ("spawner", [4.5, 0, 5.5])
    assert ui.window.scene.name == "town"
    assert sorted(scene.name for scene in bpy.data.scenes) == ["house", "town"]
