"""The prop brush from scripts: surfaces, names, strokes and arranging."""

import math
from itertools import combinations
from pathlib import Path

import bpy
import pytest
from mathutils import Vector

from levelsmith import api
from levelsmith.scene.objects import selection
from levelsmith.scene.storage import entities
from levelsmith.scene.viewport import snapping
from levelsmith.scene.viewport.index import index_for

from ...example_kit import write_kit
from ..helpers import add_cube, exported, place, select, use_project

ops = bpy.ops.levelsmith


@pytest.fixture(autouse=True)
def project(empty_file):
    write_kit(Path("kit"), "torch_mounted", "banner", "table", "plate", "barrel", "tree", "fence", "wall", "grass")
    use_project('tiles.plain = { model = "kit/grass.gltf.glb" }\ntiles.rampart = { model = "kit/wall.gltf.glb" }')
    options = bpy.context.window_manager.levelsmith_brush
    for name in options.bl_rna.properties.keys()[2:]:
        options.property_unset(name)
    bpy.context.window_manager.levelsmith.place_snap = "STEP"
    yield
    bpy.context.window_manager.levelsmith.place_snap = "CENTER"


def brush():
    return bpy.context.window_manager.levelsmith_brush


def take(name, **properties):
    ops.take_brush(model=f"kit/{name}.gltf.glb", **properties)


def click(origin, direction=(0, 0, -1)):
    ops.place_on_surface(origin=origin, direction=direction)
    bpy.context.view_layer.update()
    return bpy.context.object


def box(obj):
    points = [obj.matrix_world @ it.co for part in obj.instance_collection.objects for it in part.data.vertices]
    return [Vector(map(end, zip(*points, strict=True))) for end in (min, max)]


def props():
    return sorted(entities.in_scene(bpy.context.scene), key=lambda obj: obj.location[:])


def poses():
    shown = [obj for obj in props() if obj.instance_collection]
    return [(obj.instance_collection.name, obj.location[:], obj.rotation_euler.z, obj.scale.x) for obj in shown]


@pytest.mark.parametrize("name", ["torch_mounted", "banner", "barrel"])
def test_on_a_wall_a_thing_faces_outward_with_its_back_against_it(name):
    add_cube(size=6, location=(0, 0, 3))
    take(name)
    ops.turn_brush()
    obj = click((9, 1.1, 2.6), (-1, 0, 0))
    low, high = box(obj)
    assert (low.x, (low.y + high.y) / 2) == pytest.approx((3, 1), abs=0.01)
    assert low.z < 2.5 < high.z
    assert obj.rotation_euler.z == pytest.approx(math.pi / 2)


@pytest.mark.parametrize(("cell", "chosen", "x"), [(1, None, 0.5), (4, None, 0.75), (4, "CENTER", 2)])
def test_a_model_goes_to_the_middle_of_a_wide_cell_only_if_that_was_chosen(cell, chosen, x):
    options = bpy.context.window_manager.levelsmith
    options.property_unset("place_snap")
    if chosen:
        options.place_snap = chosen
    bpy.context.scene.levelsmith_grid.tile = cell
    take("barrel")
    assert click((0.8, -0.8, 9)).location.x == pytest.approx(x)


@pytest.mark.parametrize(("snap", "is_clear"), [("STEP", True), ("FREE", False)])
def test_a_wide_prop_steps_out_of_the_walls_of_a_corner_unless_snapping_is_off(snap, is_clear):
    add_cube(size=8, location=(-4, 4, 4))
    add_cube(size=8, location=(4, -4, 4))
    bpy.context.window_manager.levelsmith.place_snap = snap
    take("table")
    low, _ = box(click((0.2, 0.2, 9)))
    assert [0 <= gap < 0.25 for gap in low.xy] == [is_clear] * 2
    assert click((5, 5, 9)).location.xy[:] == (5, 5)


def test_a_banner_hangs_in_front_of_a_cornice_and_a_torch_below_it():
    wall = add_cube(size=6, location=(0, 0, 3))
    select(add_cube(location=(0, 0, 4.5), scale=(3.2, 3.2, 1)), wall)
    bpy.ops.object.join()
    for name, y, z, back in (("banner", 1, 2.75, 3.2), ("torch_mounted", -1, 2, 3)):
        take(name)
        assert box(click((9, y, z), (-1, 0, 0)))[0].x == pytest.approx(back, abs=1e-3)


def test_a_plate_lands_on_the_table_also_where_snapping_would_leave_it():
    take("table")
    table = click((0.1, 0, 9))
    top = box(table)[1]
    take("plate")
    bpy.context.window_manager.levelsmith.place_snap = "CENTER"
    assert click((0.3, 0.2, 9)).location[:] == pytest.approx((0.25, 0.25, top.z), abs=0.02)
    table.location.x = 0.2 - top.x
    assert click((0.14, -1, 9)).location[:] == pytest.approx((0.14, -1, top.z), abs=0.02)


def test_tiles_are_hit_as_they_are_drawn_and_as_they_change():
    ops.paint_tiles(tile="rampart", start=(0, 0))
    take("plate")
    assert click((0.5, -0.5, 9)).location.z == pytest.approx(4, abs=0.1)
    bpy.ops.object.delete()
    ops.paint_tiles(tile="rampart", start=(9, 9))
    ops.paint_tiles(tile="rampart", start=(0, 0), erase=True)
    assert click((0.5, -0.5, 9)).location.z == 0


@pytest.mark.parametrize("aligns", [False, True])
def test_on_a_slope(aligns):
    bpy.ops.mesh.primitive_plane_add(size=20, rotation=(0, -math.atan(0.5), 0))
    take("barrel")
    brush().align_to_slope = aligns
    barrel = click((2.1, 0, 9))
    assert barrel.location[:] == pytest.approx((2, 0, 1), abs=2e-3)
    up = Vector((-0.5 * aligns, 0, 1)).normalized()
    assert barrel.matrix_world.col[2].xyz[:] == pytest.approx(up[:], abs=1e-4)


def test_every_way_of_placing_snaps_and_knows_a_wall():
    place(location=(20, 20, 0))
    select(bpy.context.object)
    ops.make_prefab(name="Gate")
    selection.set_picked_point(bpy.context.scene, (5.1, 0.7, 0))
    ops.quick_place(text="spawner")
    assert bpy.context.object.location[:] == (5, 0.75, 0)
    ops.place_prefab(prefab="Gate")
    assert bpy.context.object.location[:] == (5, 0.75, 0)
    add_cube(size=6, location=(0, 0, 3))
    selection.set_picked_point(bpy.context.scene, (3, 0.7, 2.1))
    ops.place_model(path="kit/torch_mounted.gltf.glb")
    assert (*bpy.context.object.location, bpy.context.object.rotation_euler.z) == pytest.approx(
        (3, 0.75, 2, math.pi / 2)
    )


def test_names_are_clean_and_follow_replace_asset():
    take("barrel")
    for x in (0, 3, 6):
        last = click((x, 0, 9))
    last.name = "Ale"
    assert sorted(exported("levels/Scene.json")) == ["Ale", "barrel", "barrel.001"]
    ops.replace_asset(old="kit/barrel.gltf.glb", new="kit/tree.gltf.glb")
    assert [obj.name for obj in props()] == ["tree", "tree.001", "Ale"]
    assert "barrel" not in Path("levels/Scene.json").read_text()


def test_a_scatter_is_repeatable_spaced_and_can_be_erased():
    keeper = place("spawner", "Rats", (5, 0, 0))
    take("tree")
    take("barrel", extend=True)
    brush().random_scale = 20
    stroke = {"start": (0, 0, 0), "end": (10, 0, 0), "radius": 3}
    results = []
    for seed in (7, 8, 7):
        ops.scatter(**stroke, density=0.5, spacing=1.2, seed=seed)
        results.append(poses())
        assert min(math.dist(a.location, b.location) for a, b in combinations(props(), 2)) >= 1.2
        ops.scatter(**stroke, erase=True)
        assert props() == [keeper]
    assert results[0] == results[2] != results[1]
    models, points, turns, scales = zip(*results[0], strict=True)
    assert len(set(models)) == 2
    assert len(set(turns)) == len(points) > 15
    assert 0.8 <= min(scales) < 0.95 < 1.05 < max(scales) <= 1.2


def test_a_scatter_stays_on_its_platform():
    add_cube(size=4, location=(0, 0, -1.5))
    take("barrel")
    ops.scatter(start=(0, 0, 0.5), radius=6, density=1, spacing=0)
    assert len(props()) == 16
    assert {obj.location.z for obj in props()} == {0.5}


def test_a_scatter_stays_on_its_side_of_a_wall():
    add_cube(location=(2, 0, 2), scale=(0.5, 20, 2))
    take("barrel")
    ops.scatter(start=(0, 0, 0), radius=5, density=1, spacing=0)
    assert 0.5 < max(obj.location.x for obj in props()) < 1.5


def test_a_fence_runs_end_to_end_and_posts_follow_a_curve():
    take("fence")
    ops.place_row(start=(0, 0, 0), end=(0, 12, 0))
    bpy.context.view_layer.update()
    ends = [corner.y for obj in props() for corner in box(obj)]
    assert ends == pytest.approx([0, 4, 4, 8, 8, 12], abs=1e-3)
    bpy.ops.object.delete()
    bpy.ops.curve.primitive_bezier_circle_add(radius=5, location=(20, 0, 0))
    take("barrel")
    ops.place_row(spacing=2 * 5 * math.sin(math.pi / 10) + 0.01)
    assert [math.dist(obj.location, (20, 0, 0)) for obj in props()] == pytest.approx([5] * 10, abs=0.05)


def test_align_and_distribute_use_the_games_axes():
    things = [place("trigger", "Zone", point) for point in ((0, 0, 0), (1, 5, 1), (9, 2, 2))]
    select(*things)
    ops.align(axis="Z")
    ops.distribute(axis="X")
    assert [obj.location[:] for obj in things] == [(0, 2, 0), (4.5, 2, 1), (9, 2, 2)]
    things[0].scale = (2, 2, 2)
    ops.align(axis="Y", side="MIN")
    ops.distribute(axis="X", gaps=True)
    assert [obj.location[:] for obj in things] == [(0, 2, 3), (5, 2, 2), (9, 2, 2)]


@pytest.mark.parametrize("thing", [{"model": "kit/tree.gltf.glb"}, {"kind": "light"}])
def test_replace_selected_keeps_places_links_children_and_chosen_names(thing):
    take("barrel")
    plain, named, child = click((0, 0, 9)), click((4, 0, 9)), place(location=(1, 0, 0))
    named.name, child.parent = "Ale", named
    api.set_field(child, "target", named)
    select(plain, named)
    ops.replace_selected(**thing)
    found = exported()
    assert sorted(found) == sorted(["Ale", "Door", "tree" if "model" in thing else "Light"])
    assert (found["Ale"]["kind"], found["Ale"]["position"]) == (thing.get("kind", "prop"), [4, 0, 0])
    assert found["Ale"]["fields"].get("model") == thing.get("model")
    assert found["Door"]["fields"]["target"]["entity"] == found["Door"]["parent"] == found["Ale"]["id"]


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"model": "kit/gone.glb"}, "gone.glb: there is no such file"),
        ({"kind": "dor"}, "not a kind"),
        ({"prefab": "Hut"}, "not a prefab"),
        ({"kind": "door", "model": "kit/tree.gltf.glb"}, "no file field"),
        ({}, "Give a kind"),
    ],
)
def test_what_cant_be_taken_up_leaves_the_brush_as_it_was(properties, message):
    take("barrel")
    with pytest.raises(RuntimeError, match=message):
        ops.take_brush(**properties)
    assert click((0, 0, 9)).name == "barrel"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", True), ('format = "babylon"', False), ('format = "babylon"\nsnap.surfaces = true', True)],
)
def test_a_babylon_project_drags_in_the_cameras_plane(text, expected):
    use_project(text)
    place()
    assert snapping.snap_of(bpy.context.scene).surfaces is expected


def wall_with_ledges():
    """Its face is at X = 3. A plinth stands 0.25 m out of that, and a brick with a sloping top 0.14 m."""
    wall = add_cube(size=6, location=(0, 0, 3))
    plinth = add_cube(location=(0, 0, 0.25), scale=(3.25, 3.25, 0.25))
    select(plinth, add_cube(location=(3, 0, 2), scale=(0.1, 2, 0.1), rotation=(0, math.pi / 4, 0)), wall)
    bpy.ops.object.join()


def point_at(x, z):
    return click((x + 5, 1, z + 5), (-1, 0, -1))


@pytest.mark.parametrize("point", [(3.25, 0.1), (3.1, 0.5), (3, 1), (3.07, 2.07), (3, 3)])
def test_a_walls_plinth_and_bricks_are_not_stood_on(point):
    wall_with_ledges()
    ops.take_brush(kind="player_start")
    start = point_at(*point)
    assert (start.location.z, start.rotation_euler.z) == pytest.approx((0, math.pi / 2))
    assert 3.5 <= start.location.x <= 4
    take("barrel")
    barrel = point_at(*point)
    assert barrel.rotation_euler.z == pytest.approx(math.pi / 2)
    assert box(barrel)[0].x > 2.999


def test_steps_and_a_deep_ledge_are_stood_on():
    steps = [add_cube(location=(-0.25 * it, 0, 0.25 * it), scale=(1, 2, 0.25)) for it in range(8)]
    select(*steps, add_cube(location=(-2.25, 0, 2), scale=(1, 2, 2)))
    bpy.ops.object.join()
    take("plate")
    bpy.context.window_manager.levelsmith.place_snap = "FREE"
    assert click((0.6, 1, 9)).location[:] == pytest.approx((0.6, 1, 0.5), abs=2e-3)
    assert click((-1.1, 1, 9)).location[:] == pytest.approx((-1.1, 1, 2), abs=2e-3)


def test_snapping_off_the_end_of_a_slope_lands_on_the_floor():
    bpy.ops.mesh.primitive_plane_add(size=20)
    bpy.ops.mesh.primitive_plane_add(size=0.5, location=(0.3, -2, 0.2), rotation=(0, math.pi / 4, 0))
    bpy.context.scene.levelsmith_grid.tile = 4
    bpy.context.window_manager.levelsmith.place_snap = "CENTER"
    take("barrel")
    assert click((0.3, -2, 9)).location[:] == pytest.approx((2, -2, 0))


def test_a_camera_on_a_wall_looks_into_the_room():
    add_cube(size=6, location=(0, 0, 3))
    ops.take_brush(kind="camera")
    assert (-point_at(3, 2).matrix_world.col[2].xyz)[:] == pytest.approx((1, 0, 0), abs=1e-5)


def test_a_click_measures_only_the_new_prop_and_those_that_changed_with_it():
    def markers():
        bpy.context.view_layer.update()
        return {marker.name: marker for marker in index_for(bpy.context).markers}

    take("barrel")
    _, moved, renamed = (click((x, 0, 9)) for x in (0, 3, 6))
    before = markers()
    moved.location.y, renamed.name = 5, "Ale"
    bpy.context.collection.objects.link(bpy.data.objects.new("Empty", None))
    click((9, 0, 9))
    after = markers()
    assert after["barrel"] is before["barrel"]
    assert sorted(after) == ["Ale", "barrel", "barrel.001", "barrel.002"]
    assert after["barrel.001"].position[:2] == (3, 5)


def test_a_scatter_keeps_out_of_a_wall_with_a_bevel_and_one_that_it_runs_along():
    wall = add_cube(location=(4, 0, 2), scale=(1, 20, 2))
    select(add_cube(location=(3, 0, 0.65), scale=(0.1, 20, 0.1), rotation=(0, math.pi / 4, 0)), wall)
    bpy.ops.object.join()
    take("barrel")
    radius = box(click((-20, 0, 9)))[1].x + 20
    ops.scatter(start=(1.5, 0, 0), radius=4, density=4, spacing=0)
    assert 2.5 - radius < max(obj.location.x for obj in props()) <= 3 - radius


def test_a_row_goes_over_a_table_only_if_it_starts_there():
    take("table")
    top = box(click((0, 0, 9)))[1].z
    take("plate")
    for height, half in ((0, 4), (top, 0.25)):
        ops.place_row(start=(-half, 0, height), end=(half, 0, height), spacing=half)
        assert [obj.location.z for obj in bpy.context.selected_objects] == pytest.approx([height] * 3, abs=0.02)


def test_the_brush_follows_replace_asset():
    take("barrel")
    click((0, 0, 9))
    Path("kit/barrel.gltf.glb").rename("kit/cask.glb")
    ops.replace_asset(old="kit/barrel.gltf.glb", new="kit/cask.glb")
    assert click((5, 0, 9)).name == "cask.001"
