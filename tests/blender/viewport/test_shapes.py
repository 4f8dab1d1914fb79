"""Entities that are no boxes: drawing and editing them through operators, and their way through files."""

import json
import math
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.core.console import log
from levelsmith.core.geometry.rays import Ray
from levelsmith.scene.viewport import picking

from ..helpers import (
    export,
    exported,
    hang,
    import_file,
    import_level,
    place,
    reopen,
    save,
    select,
    start_over,
    use_project,
)

ops = bpy.ops.levelsmith
L = [[-2, 2], [2, 2], [2, 0], [0, 0], [0, -2], [-2, -2]]


def draw_zone(what="trigger"):
    ops.draw_box(what=what, shape="polygon", outline="0,0 4,0 4,2 2,2 2,4 0,4", opposite=(0, 0, 3))
    return bpy.context.object


def state(name="Trigger"):
    entity = exported()[name]
    return entity["position"], {key: it for key, it in entity["fields"].items() if key in ("size", "shape", "outline")}


ZONE = ([2, 1.5, -2], {"size": [4, 3, 4], "shape": "polygon", "outline": L})


def test_a_polygon_survives_reopening_and_importing():
    draw_zone()
    reopen()
    assert state() == ZONE
    written = Path("level.json").read_bytes()
    start_over()
    import_file("level.json")
    export()
    assert Path("level.json").read_bytes() == written


def test_a_box_writes_no_shape():
    zone = draw_zone()
    ops.set_shape(shape="cylinder")
    assert state()[1] == {"size": [4, 3, 4], "shape": "cylinder"}
    api.set_field(zone, "shape", "box")
    assert (state()[1], api.get_field(zone, "shape")) == ({"size": [4, 3, 4]}, "box")


@pytest.mark.parametrize(
    ("shape", "axis", "size", "position", "extents"),
    [
        ("sphere", 2, 5, [1, 2, -1], [5, 5, 5]),
        ("cylinder", 1, 5, [1, 2, -1], [5, 4, 5]),
        ("cylinder", 2, 1, [1, 0.5, -1], [2, 1, 2]),
        ("capsule", 2, 1, [1, 1, -1], [2, 2, 2]),
    ],
)
def test_a_round_shape_stays_round(shape, axis, size, position, extents):
    ops.draw_box(what="trigger", shape=shape, corner=(0, 0, 0), opposite=(2, 2, 4))
    ops.drag_face(axis=axis, far_side=True, size=size)
    assert state() == (position, {"size": extents, "shape": shape})


def test_an_edit_of_a_corner_moves_nothing_else():
    lamp, zone = place("prop", "Lamp", (1, 1, 0)), draw_zone()
    hang(lamp, zone)
    select(zone)
    ops.drag_corner(index=2, point=(4, 1), insert=True)
    outline = [[-3, 2], [1, 2], [3, 1], [1, 0], [-1, 0], [-1, -2], [-3, -2]]
    assert state() == ([3, 1.5, -2], {"size": [6, 3, 4], "shape": "polygon", "outline": outline})
    assert exported()["Lamp"]["position"] == [1, 0, -1]
    ops.drag_corner(index=2, remove=True)
    assert state() == ZONE


def test_a_corner_of_a_turned_and_scaled_polygon():
    zone = draw_zone()
    zone.rotation_euler.z, zone.scale.x = math.pi / 2, 2
    ops.drag_corner(index=1, point=(4, 2))
    position, fields = state()
    assert (position, fields["size"], fields["outline"][:2]) == ([2, 1.5, -4], [6, 3, 4], [[-3, 2], [3, 2]])


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: ops.drag_corner(index=0, point=(3, -1)), "crosses itself"),
        (lambda: ops.drag_corner(index=6, remove=True), "has no corner 6"),
        (lambda: ops.draw_box(what="trigger", shape="polygon", outline="0,0 1,x 2"), "is not an outline"),
        (lambda: ops.draw_box(what="BLOCK", shape="sphere", opposite=(1, 1, 1)), "can't be drawn as a sphere"),
    ],
)
def test_a_refused_edit_changes_nothing(act, cause):
    draw_zone()
    with pytest.raises(RuntimeError, match=cause):
        act()
    assert (len(bpy.data.objects), state()) == (1, ZONE)


def test_a_click_in_the_notch_misses_the_zone():
    draw_zone()
    bpy.context.view_layer.update()
    hits = [picking.entities_along(bpy.context, Ray((x, 3, 9), (0, 0, -1))) for x in (1, 3)]
    assert list(map(len, hits)) == [1, 0]


def test_a_polygon_stays_in_place_when_the_project_changes_its_space():
    use_project()
    draw_zone()
    use_project('[space]\nup = "z"\nunits_per_meter = 10\n')
    reopen()
    outline = [[10 * u, -10 * v] for u, v in L]
    assert state() == ([20, 20, 15], {"size": [40, 40, 30], "shape": "polygon", "outline": outline})


def test_a_kind_with_a_shape_field_of_its_own_keeps_it():
    use_project('[kinds.trigger]\nfields.shape = { type = "string", default = "star" }')
    trigger = place("trigger", "Trigger")
    api.set_field(trigger, "size", [1, 2, 3])
    for value in ("sphere", "box"):
        api.set_field(trigger, "shape", value)
        assert state()[1] == {"size": [1, 2, 3], "shape": value}


def test_what_a_file_says_of_a_shape_is_kept_even_if_it_is_wrong():
    wrong = [{"shape": "ball"}, {"shape": "box"}, {"shape": "polygon", "outline": 7}, {"shape": "sphere", "size": "x"}]
    path = import_level(
        [{"id": f"t{x}", "kind": "trigger", "position": [x, 0, 0], "fields": it} for x, it in enumerate(wrong)]
    )
    assert picking.entities_along(bpy.context, Ray((0, 0, 9), (0, 0, -1)))
    assert [entity["fields"] for entity in export(path)["entities"]] == wrong


def test_an_engine_that_has_no_shapes_says_so():
    draw_zone()
    bpy.ops.export_scene.levelsmith(filepath=str(Path("scene.json").absolute()), format="babylon")
    assert "outline" not in json.dumps(json.loads(Path("scene.json").read_bytes()))
    assert any("shape" in line.text and "outline" in line.text for line in log.lines())


def test_a_kind_whose_own_field_was_renamed_out_of_the_way_keeps_both_through_a_merge():
    use_project('[kinds.trigger]\nfields.shape = { type = "string", default = "sphere" }')
    trigger = place("trigger", "Trigger")
    export("base.json")
    Path("theirs.json").write_text(Path("base.json").read_text().replace('"once": false', '"once": true'))
    ops.rename_definition(owner="trigger", field="shape", to="look")
    api.set_field(trigger, "shape", "cylinder")
    export("ours.json")
    assert main(["merge", "base.json", "ours.json", "theirs.json"]) == 0
    fields = json.loads(Path("ours.json").read_bytes())["entities"][0]["fields"]
    assert (fields["look"], fields["shape"], fields["once"]) == ("sphere", "cylinder", True)


def test_a_linked_entity_keeps_both_as_well():
    use_project('[kinds.trigger]\nfields.shape = { type = "string", default = "star" }')
    trigger = place("trigger", "Trigger")
    ops.rename_definition(owner="trigger", field="shape", to="look")
    api.set_field(trigger, "shape", "cylinder")
    save("library.blend")
    start_over()
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        wanted.objects = ["Trigger"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    reopen()
    fields = exported()["Trigger"]["fields"]
    assert (fields["look"], fields["shape"]) == ("star", "cylinder")
