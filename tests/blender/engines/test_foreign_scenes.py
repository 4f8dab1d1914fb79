"""Any engine's scene opens after `levelsmith detect` alone, and an edit in Blender is only that edit in its file."""

import json
import math
import re

import bpy
import numpy as np
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.storage import entities, levels, own_file
from levelsmith.scene.sync.exporting import export_level

from ...foreign_scenes import (
    SHAPES,
    all_foreign_scenes,
    foreign_scene,
    list_at_the_root,
    map_by_id,
    nested_matrices,
    tagged_components,
    transform_as_component,
    unnamed_actors,
)
from ..helpers import duplicate, hang, import_file, open_blend, place, reopen, save, select, start_over

PLACED = (("door", "Gate"), ("door", "Back Gate"), ("trigger", "Plate"), ("spawner", "Nest"))
NUMBER = re.compile(r"(?<![\w.\"-])-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?![\w\"-])")


def open_file(path):
    import_file(path)
    # expected.json has the positions of this one of the PlayCanvas file's scenes.
    bpy.context.window.scene = bpy.data.scenes.get("Spawn", bpy.context.scene)


def detected(which):
    path, positions = foreign_scene(which)
    assert main(["detect", str(path)]) == 0
    open_file(path)
    return path, positions


def objects():
    return sorted(entities.in_scene(bpy.context.scene), key=lambda obj: obj.name)


def positions_in_blender():
    bpy.context.view_layer.update()
    space = levels.space_of(bpy.context.scene)
    return [space.point_to_game(tuple(obj.matrix_world.translation)) for obj in objects()]


def assert_same_places(found, expected):
    distances = np.linalg.norm(np.array(found)[:, None] - np.array(expected)[None], axis=2)
    assert len(found) == len(expected)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 2e-3


def export():
    return export_level(bpy.context.scene).text.content


def in_file():
    scene = bpy.context.scene
    return own_file.read_own(scene, levels.project_of(scene)).level.entities


def assert_changes_one_value(edit, most=4):
    """A vector's numbers stand together, and so do the 16 of a matrix."""
    before = export()
    edit()
    after = export()
    assert NUMBER.sub("", after) == NUMBER.sub("", before)
    pairs = list(zip(NUMBER.findall(before), NUMBER.findall(after), strict=True))
    changed = [index for index, (old, new) in enumerate(pairs) if old != new]
    assert changed
    assert changed[-1] - changed[0] < (16 if '"matrix"' in before else most), [pairs[index] for index in changed]
    assert all("." in new for old, new in pairs if old.endswith(".0"))


def turned_parents():
    """The two with the most below them, short of a root. In a flat file it is one that the file turns and scales."""
    parents = [obj for obj in objects() if obj.children and len(obj.children_recursive) < len(objects()) - 1]
    parents.sort(key=lambda obj: -len(obj.children_recursive))
    return parents[:2] or [max(objects(), key=lambda obj: (any(obj.rotation_euler), obj.scale.x))]


@pytest.mark.parametrize("which", all_foreign_scenes())
def test_it_opens_and_a_parents_change_is_in_its_lines_alone(which):
    path, positions = detected(which)
    original = path.read_bytes()
    assert_same_places(positions_in_blender(), positions)
    warnings = export_level(bpy.context.scene).warnings
    assert (path.read_bytes(), warnings) == (original, [])
    for obj in turned_parents():
        assert_changes_one_value(lambda obj=obj: setattr(obj.location, "x", obj.location.x + 1.5))
        assert_changes_one_value(lambda obj=obj: obj.rotation_euler.rotate_axis("Z", 0.5))
        assert_changes_one_value(lambda obj=obj: setattr(obj, "scale", obj.scale * 1.37137), most=3)
    assert_same_places([entity.position for entity in in_file()], positions_in_blender())


@pytest.mark.parametrize("which", all_foreign_scenes())
def test_reparenting_copying_adding_and_deleting(which):
    path, _ = detected(which)
    original, parent = export(), turned_parents()[-1]
    leaf = next(obj for obj in reversed(objects()) if not obj.children and parent not in (obj, obj.parent))

    added = [place(kind, name, (x, 2, 3)) for x, (kind, name) in enumerate(PLACED)]
    api.set_field(added[0], "target", added[1])
    api.set_field(added[2], "targets", [added[0], added[3]])
    added += duplicate(leaf)
    export()
    select(*added)
    with_additions = path.read_bytes()
    assert with_additions.count(b'"type": ""') == original.count('"type": ""')
    bpy.ops.object.delete()
    assert export() == original

    has_hierarchy = bool(parent.children) or which == "stride"
    hang(leaf, parent)
    assert (export() != original) == has_hierarchy
    parents = {entity.id: entity.parent for entity in in_file()}
    assert parents[leaf["ls_id"]] == (parent["ls_id"] if has_hierarchy else None)
    select(parent)
    bpy.ops.object.delete()
    edited = export()
    assert_same_places([entity.position for entity in in_file()], positions_in_blender())
    reopen()
    assert export() == edited

    path.write_bytes(with_additions)
    start_over()
    open_file(path)
    gate, back, plate, nest = (bpy.context.scene.objects[name] for _, name in PLACED)
    assert [obj["ls_kind"] for obj in (gate, back, plate, nest)] == [kind for kind, _ in PLACED]
    assert api.get_field(gate, "target")["entity"] == back["ls_id"]
    assert [ref["entity"] for ref in api.get_field(plate, "targets")] == [gate["ls_id"], nest["ls_id"]]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_whole_float_stays_one_in_a_copy_that_was_saved_and_reopened(shape):
    _, positions = detected(shape)
    duplicate(objects()[-1])[0].location.x += 1
    reopen()
    assert len(re.findall(r"[Mm]ass\"?: 2\.0\b", export())) == len(positions) + 1


def test_a_rotation_that_was_left_empty_is_filled_in_like_the_others():
    detected(transform_as_component)
    bpy.data.objects["Rock"].rotation_euler.z = math.pi
    rock = json.loads(export())["objects"][3]["parts"][0]["$context"]["transform"]
    assert {axis: abs(part) for axis, part in rock["rotation"].items()} == {"x": 0, "y": 1, "z": 0, "w": 0}


def test_an_entity_that_leaves_its_parent_gets_short_numbers():
    detected(list_at_the_root)
    tower, flag = bpy.data.objects["Tower"], bpy.data.objects["Flag"]
    tower.rotation_euler.z = math.radians(30)
    export()
    select(flag)
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    position = json.loads(export())[2]["transform"]["position"]
    # It is 30 along the tower's X and 18 along its Z.
    assert position == {"x": 38.9808, "y": 2, "z": 2.5885}


@pytest.mark.parametrize("factor", [1 / 3, 1.002, 0.0137])
def test_a_small_parents_scale_has_the_digits_that_its_children_need(factor):
    detected(list_at_the_root)
    tower, mast = bpy.data.objects["Tower"], bpy.data.objects["Mast"]
    for obj in (mast, tower) if factor > 0.1 else (tower,):
        assert_changes_one_value(lambda obj=obj: setattr(obj, "scale", obj.scale * factor), most=3)
    assert_same_places([entity.position for entity in in_file()], positions_in_blender())


@pytest.mark.parametrize(
    ("preset", "file"),
    [("threejs", "public/scenes/town.json"), ("playcanvas", "scenes/town.json"), ("hazel", "Assets/Scenes/town.hazel")],
)
def test_a_new_level_in_a_preset(preset, file, tmp_path):
    start_project(tmp_path, preset)
    bpy.context.scene.name = "town"
    save()
    kinds = {name: kind for kind, name in (*PLACED, ("camera", "Eye"), ("light", "Lamp"), ("prop", "Cart"))}
    for x, (name, kind) in enumerate(kinds.items()):
        place(kind, name, (x, 2, 3))
    api.set_field(bpy.data.objects["Gate"], "target", bpy.data.objects["Back Gate"])
    first = export()
    assert (tmp_path / file).read_text() == first == export()
    reopen()
    bpy.ops.levelsmith.reload()
    assert export() == first
    start_over()
    import_file(file)
    assert {obj.name: obj["ls_kind"] for obj in objects() if obj.name != "Root"} == kinds
    assert api.get_field(bpy.data.objects["Gate"], "target")["entity"] == bpy.data.objects["Back Gate"]["ls_id"]
    assert ("OrthographicSize: 10" in first) == (preset == "hazel")
    assert export() == first


@pytest.mark.parametrize("how", ["reload", "merge"])
@pytest.mark.parametrize("shape", [map_by_id, tagged_components, nested_matrices, unnamed_actors])
def test_a_teammates_change_to_a_parent_is_taken_in_as_it_is(shape, how):
    path, _ = detected(shape)
    save()
    parent = turned_parents()[0]
    parent.location.x, parent.rotation_euler.z, parent.scale = 7, 0.4, parent.scale / 3
    theirs, places = export(), positions_in_blender()
    foreign_scene(shape)
    open_blend()
    path.write_text(theirs)
    getattr(bpy.ops.levelsmith, how)()
    assert_same_places(positions_in_blender(), places)
    assert export() == theirs
