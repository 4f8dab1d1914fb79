"""Entities that are Blender curves. Blender's own evaluation says where a curve runs."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector
from mathutils.geometry import intersect_point_line

from levelsmith import api
from levelsmith.cli import main
from levelsmith.scene.sync.exporting import export_level

from ..helpers import (
    duplicate,
    export,
    exported,
    import_file,
    import_level,
    place,
    reopen,
    select,
    start_over,
    use_project,
)

CORNERS = [(0, 0, 0), (4, 0, 1), (4, 3, 0), (1, 5, 2), (-2, 4, 0), (-3, 2, 1), (-2.9, 1.9, 1)]
HANDLES = ["AUTO", "AUTO", "VECTOR", "ALIGNED", "FREE", "AUTO", "AUTO"]


def add_spline(data, type, **settings):
    spline = data.splines.new(type)
    points = spline.bezier_points if type == "BEZIER" else spline.points
    points.add(len(CORNERS) - 1)
    for name, value in settings.items():
        setattr(spline, name, value)
    for index, (point, corner) in enumerate(zip(points, CORNERS, strict=True)):
        point.co = corner if type == "BEZIER" else (*corner, 1 + index % 2)
        point.tilt, point.radius = index / 4, 1 + index / 2
    for point, handle in zip(spline.bezier_points, HANDLES, strict=False):
        point.handle_left_type = point.handle_right_type = "AUTO"
        point.handle_left_type = point.handle_right_type = handle


def curve_entity(kind="spline", *splines):
    data = bpy.data.curves.new("Rail", "CURVE")
    data.dimensions = "3D"
    for type, settings in splines or [("BEZIER", {})]:
        add_spline(data, type, **settings)
    obj = bpy.data.objects.new("Rail", data)
    bpy.context.scene.collection.objects.link(obj)
    select(obj)
    bpy.ops.levelsmith.make_entity(kind=kind)
    return obj


def course(obj):
    bpy.context.view_layer.update()
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    return np.array([vertex.co for vertex in mesh.vertices])


def distance(point, line):
    feet = ((a, b, intersect_point_line(point, a, b)[1]) for a, b in zip(line, line[1:] + line[:1], strict=True))
    return min((a.lerp(b, min(max(share, 0), 1)) - point).length for a, b, share in feet)


SPLINES = [
    *((type, {"use_cyclic_u": closed}) for type in ("BEZIER", "POLY") for closed in (False, True)),
    *(
        ("NURBS", {"use_cyclic_u": closed, "use_endpoint_u": ends, "use_bezier_u": bezier, "order_u": order})
        for closed, order in ((False, 4), (True, 3))
        for ends in (False, True)
        for bezier in (False, True)
    ),
]


@pytest.mark.parametrize(("type", "settings"), SPLINES)
def test_the_samples_lie_on_blenders_curve(type, settings):
    obj = curve_entity("spline", (type, settings | {"resolution_u": 3}))
    samples = [Vector((x, -z, y)) for x, y, z in exported()["Rail"]["fields"]["curve"][0]["samples"]]
    obj.data.splines[0].resolution_u = 48
    obj.data.update_tag()
    line = [*map(Vector, course(obj))]
    assert max(distance(sample, line) for sample in samples) < 0.02
    assert settings["use_cyclic_u"] or (samples[0] - line[0]).length + (samples[-1] - line[-1]).length < 0.001


@pytest.mark.parametrize("kind", ["spline", "trigger"])
def test_splines_of_every_type_come_back_whatever_the_kind(kind):
    use_project('[space]\nup = "z"\nhandedness = "left"\nunits_per_meter = 100\n')
    before = course(curve_entity(kind, *SPLINES))
    export("levels/town.json")
    text = Path("levels/town.json").read_bytes()
    start_over()
    import_file("levels/town.json")
    reopen()
    obj = bpy.data.objects["Rail"]
    assert course(obj) == pytest.approx(before, abs=1e-4)
    point = obj.data.splines[0].bezier_points[3]
    assert (point.tilt, point.radius, point.handle_left_type) == (pytest.approx(0.75, abs=1e-4), 2.5, "ALIGNED")
    export("levels/town.json")
    assert Path("levels/town.json").read_bytes() == text


def test_a_hand_edit_moves_the_curve_and_the_next_export_samples_it():
    place("spline", "Rail")
    (twin,) = duplicate(bpy.data.objects["Rail"])
    twin.data = bpy.data.objects["Rail"].data
    level = export()
    spline = next(it for it in level["entities"] if it["name"] == "Rail")["fields"]["curve"][0]
    spline["points"][1] |= {"position": [6.123456, 0, 0], "wait": 2}
    Path("level.json").write_text(json.dumps(level))
    bpy.ops.levelsmith.reload()
    rail = bpy.data.objects["Rail"]
    assert (course(rail)[-1][0], course(twin)[-1][0]) == pytest.approx((6.123456, 2))
    rail.data.splines[0].bezier_points[0].tilt = np.pi / 2
    (spline,) = exported()["Rail"]["fields"]["curve"]
    assert spline["samples"][-1] == [6.1235, 0, 0]
    first, second = spline["points"]
    assert (first["tilt"], second["wait"], second["position"][0]) == (90, 2, 6.123456)


def test_a_curve_that_is_being_edited_is_exported_as_it_is_shown():
    place("spline", "Rail")
    bpy.ops.levelsmith.edit_curve()
    bpy.ops.curve.extrude_move(TRANSFORM_OT_translate={"value": (0, 3, 0)})
    curve = bpy.context.window_manager.levelsmith.api.get_field(bpy.context.object, "curve")
    bpy.ops.levelsmith.edit_curve()
    assert curve == exported()["Rail"]["fields"]["curve"]
    assert [point["position"] for point in curve[0]["points"]] == [[0, 0, 0], [2, 0, 0], [2, 0, -3]]


def test_a_curve_outlasts_changes_of_kind_and_of_space():
    ramp = '[kinds.ramp]\nfields.curve = { type = "float" }\n'
    use_project(ramp)
    obj = curve_entity()
    before = course(obj)
    bpy.ops.levelsmith.make_entity(kind="ramp")
    Path("levelsmith.toml").write_text(ramp + "[space]\nunits_per_meter = 10\n")
    fields = exported("levels/town.json")["Rail"]["fields"]
    assert (fields["curve"], fields["blender_curve"][0]["points"][1]["position"]) == (0, [40, 10, 0])
    assert course(obj) == pytest.approx(before, abs=1e-4)


def converted_after_export(kind):
    """Return an entity that was edited, exported and converted to a mesh, and the text of that export."""
    use_project()
    obj = curve_entity(kind)
    obj.data.splines[0].bezier_points[1].co = (9, 7, 5)
    export_level(bpy.context.scene)
    bpy.ops.object.convert(target="MESH")
    return obj, Path("levels/Scene.json").read_bytes()


@pytest.mark.parametrize("kind", ["spline", "trigger"])
def test_a_curve_that_was_converted_to_a_mesh_stays_in_the_file(kind):
    _, text = converted_after_export(kind)
    with pytest.raises(api.LevelError, match='"Rail": it is no longer a curve'):
        export_level(bpy.context.scene)
    assert Path("levels/Scene.json").read_bytes() == text
    bpy.ops.levelsmith.reload()
    export_level(bpy.context.scene)
    assert Path("levels/Scene.json").read_bytes() == text


@pytest.mark.parametrize("kind", ["spline", "trigger"])
def test_a_converted_curve_that_is_made_an_entity_again_has_no_curve(kind):
    converted_after_export(kind)
    bpy.ops.levelsmith.make_entity(kind="trigger")
    assert "curve" not in exported()["Rail"]["fields"]


def test_entities_from_before_there_were_curves_export_as_they_did(capfd):
    import_level([{"id": "a", "name": "Old", "kind": "spline", "position": [0, 0, 0]}])
    del bpy.data.objects["Old"]["ls_omitted"], bpy.data.objects["Old"]["lv_curve"]
    obj = curve_entity("prop")
    del obj["lv_curve"], obj["ls_readings"]
    assert [entity.get("fields", {}).keys() - {"model"} for entity in exported().values()] == [set(), set()]
    assert 'Prop "Rail": its curve is not in the level file' in capfd.readouterr().out


@pytest.mark.parametrize("format", ["yaml", "babylon", "helios", "threejs", "playcanvas", "hazel", "pvg"])
def test_each_format_holds_a_curve_or_says_that_it_is_lost(format, capfd):
    before = course(curve_entity())
    export()
    capfd.readouterr()
    assert main(["convert", "level.json", "--format", format, "-o", "out"]) == 0
    said = capfd.readouterr()
    start_over()
    import_file(said.out.rpartition("wrote ")[2].strip())
    if format in ("helios", "pvg"):
        assert '"Rail"' in said.err
    else:
        assert course(bpy.data.objects["Rail"]) == pytest.approx(before, abs=1e-4)
