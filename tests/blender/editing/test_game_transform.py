"""Typing an entity's place in the world into the inspector."""

import bpy
import pytest

from levelsmith.scene.editing import game_transform


@pytest.mark.parametrize("parent_type", ["OBJECT", "BONE", "VERTEX"])
def test_a_child_goes_where_it_is_typed_however_it_hangs(parent_type):
    add_parent = bpy.ops.mesh.primitive_cube_add if parent_type == "VERTEX" else bpy.ops.object.armature_add
    add_parent(location=(4, 0, 1), rotation=(0, 0, 1))
    parent = bpy.context.object
    bpy.ops.levelsmith.place(kind="spawner")
    child = bpy.context.object
    child.parent, child.parent_type, child.parent_bone = parent, parent_type, "Bone"
    for channel, typed in (("position", (1, 2, 3)), ("rotation", (10, 20, 30))):
        game_transform.write([child], channel, dict(enumerate(typed)))
        assert game_transform.read(child, channel) == pytest.approx(typed, abs=1e-3)
