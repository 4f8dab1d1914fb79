"""Random rigs and random edits of their file: after Reload the scene shows the file, with its rig whole."""

import json
import random
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix, Quaternion

from ..helpers import export, place

TO_BLENDER = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))


def triple(chance, reach):
    return [round(chance.uniform(-reach, reach), 3) for _ in range(3)]


def build(chance):
    objects = []
    for number in range(8):
        obj = place(name=f"Door {number}", location=triple(chance, 20))
        obj.rotation_euler, obj.scale = triple(chance, 7), [chance.choice([1, 2, -1, 0.5])] * 3
        obj.rotation_mode = chance.choice(["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
        match chance.choice(["plain", "parent", "parent", "child of", "deltas", "keyframes"]) if objects else "plain":
            case "parent":
                obj.parent = chance.choice(objects)
            case "child of":
                constraint = obj.constraints.new("CHILD_OF")
                constraint.target, constraint.set_inverse_pending = chance.choice(objects), False
            case "deltas":
                obj.delta_location, obj.delta_rotation_euler = triple(chance, 3), triple(chance, 3)
            case "keyframes":
                obj.keyframe_insert("location")
                obj.parent = chance.choice(objects)
        objects.append(obj)
    return objects


def world_of(entity):
    x, y, z, w = entity["rotation"]
    matrix = Matrix.LocRotScale(entity["position"], Quaternion((w, x, y, z)).normalized(), entity["scale"])
    return TO_BLENDER @ matrix @ TO_BLENDER.inverted()


@pytest.mark.parametrize("seed", range(20))
def test_the_scene_shows_the_file(seed):
    chance = random.Random(seed)
    objects = build(chance)
    level = export()
    for entity in chance.sample(level["entities"], 3):
        w, x, y, z = Euler(triple(chance, 3)).to_quaternion()
        edits = {"position": triple(chance, 20), "rotation": [x, y, z, w], "scale": [chance.choice([3, -1])] * 3}
        entity |= dict(chance.sample(sorted(edits.items()), chance.randint(1, 3)))
    Path("level.json").write_text(json.dumps(level))
    rig = [(obj.parent, len(obj.constraints), bool(obj.animation_data)) for obj in objects]
    bpy.ops.levelsmith.reload()
    bpy.context.scene.frame_set(3)
    assert [(obj.parent, len(obj.constraints), bool(obj.animation_data)) for obj in objects] == rig
    for entity in level["entities"]:
        shown = np.array(bpy.data.objects[entity["name"]].matrix_world)
        assert shown == pytest.approx(np.array(world_of(entity)), abs=1e-3)
    assert export() == level
