"""three.js and PlayCanvas put every entity where Blender shows it."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith import api
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.storage import entities
from levelsmith.scene.sync.exporting import export_level

from ..blender.helpers import duplicate, hang, import_file, place, save, select
from ..foreign_scenes import SHARED, foreign_scene, map_by_id, nested_matrices

TO_GAME = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
SHAPES = {"threejs": nested_matrices, "playcanvas": map_by_id}


@pytest.fixture(params=SHAPES)
def preset(request):
    start_project(Path.cwd(), request.param)
    bpy.context.scene.name = "town"
    save()
    return request.param


@pytest.fixture
def engine(preset, request):
    return request.getfixturevalue(preset)


def matrix_in_game(obj):
    """Cameras and lights keep their own axes, but for PlayCanvas's beams, which go along -Y."""
    world = TO_GAME @ np.array(obj.matrix_world)
    is_beam = obj.type == "LIGHT" and obj.data.type != "POINT"
    is_playcanvas = bpy.context.scene.levelsmith.base_format.startswith("playcanvas")
    return world if obj.type in ("CAMERA", "LIGHT") and not (is_beam and is_playcanvas) else world @ TO_GAME.T


def assert_engine_agrees(engine, *arguments, roots=0, sheared=()):
    """Return what the engine has, by id. `roots` is how many entities it has that Blender hasn't.

    Blender shows the `sheared` ones without their shear, so only their positions are compared.
    """
    found = engine(export_level(bpy.context.scene).path, *arguments)
    bpy.context.view_layer.update()
    objects = {obj["ls_id"]: obj for obj in entities.in_scene(bpy.context.scene)}
    assert len(found) == len(objects) + roots
    for id, obj in objects.items():
        matrix = np.array(found[id]["matrix"]).reshape(4, 4).T
        compared = slice(3, 4) if id in sheared else slice(4)
        assert np.allclose(matrix[:, compared], matrix_in_game(obj)[:, compared], rtol=1e-4, atol=5e-4), obj.name
        assert obj.parent is None or found[id]["parent"] == obj.parent["ls_id"]
    return found


def is_sheared(numbers):
    axes = np.array(numbers, dtype=float).reshape(4, 4)[:3, :3]
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return not np.allclose(axes @ axes.T, np.eye(3), atol=1e-4)


def edit(parent, moved, deleted):
    parent.location += type(parent.location)((1.5, -2, 0.25))
    parent.rotation_euler = (0.3, -0.7, 1.1)
    parent.scale *= 1.37
    hang(moved, parent)
    door = place("door", "Gate", (3, 1, 2))
    door.rotation_euler, door.scale = (0.5, 0.2, -2), (1, -2, 0.5)
    hang(door, parent)
    duplicate(moved)[0].location.z += 1
    place("spawner", "Nest", (-4, 5, 0))
    select(deleted)
    bpy.ops.object.delete()


def test_an_edited_scene(preset, engine):
    import_file(foreign_scene(SHAPES[preset])[0])
    assert_engine_agrees(engine)
    edit(*(bpy.data.objects[name] for name in ("Tower", "Rock", "Mast")))
    assert_engine_agrees(engine)


def test_a_new_level(preset, engine):
    cart, lamp = place("prop", "Cart", (1, 2, 3)), place("light", "Lamp", (2, 2, 5))
    api.set_field(lamp, "color", [1, 0, 1])
    hang(lamp, cart)
    place("camera", "Eye", (0, -9, 4)).rotation_euler = (1.2, 0, 0.4)
    place("player_start", "Start")
    sun = place("light", "Sun", (0, 0, 9))
    api.set_field(sun, "type", "directional")
    sun.rotation_euler = (0.4, 0.1, 2)
    hang(place("prop", "Flare", (1, 0, 8)), sun)
    roots = preset == "playcanvas"
    assert assert_engine_agrees(engine, roots=roots)[lamp["ls_id"]]["color"] == "ff00ff"
    edit(cart, place("trigger", "Plate", (7, 0, 1)), bpy.data.objects["Start"])
    assert_engine_agrees(engine, roots=roots)
    assert roots == ("settings" in json.loads(export_level(bpy.context.scene).path.read_bytes()))


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared/scenes")
def test_a_scene_from_the_playcanvas_editor(playcanvas):
    start_project(Path.cwd(), "playcanvas")
    path, _ = foreign_scene("playcanvas")
    sheared = {id for id, it in playcanvas(path, "2000767").items() if is_sheared(it["matrix"])}
    import_file(path)
    scene = bpy.context.window.scene = bpy.data.scenes["Spawn"]
    objects = sorted(entities.in_scene(scene), key=lambda obj: (-len(obj.children_recursive), obj.name))
    parent = objects[1]
    edit(parent, next(obj for obj in objects[::-1] if obj not in parent.children_recursive), objects[2])
    assert_engine_agrees(playcanvas, "2000767", sheared=sheared)
