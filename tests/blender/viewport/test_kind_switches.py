"""Hiding and locking by kind."""

import bpy
import pytest

from levelsmith.scene.objects import hiding
from levelsmith.scene.viewport.index import index_for

from ..helpers import exported, place, reopen, select


def hidden():
    return sorted(obj.name for obj in bpy.context.view_layer.objects if obj.hide_get())


def test_a_hidden_kind_is_exported_and_showing_it_leaves_what_is_hidden_for_another_reason():
    upstairs, by_hand = place("trigger", "Upstairs"), place("trigger", "By Hand")
    place("trigger", "Trap")
    place("door", "Gate")
    by_hand.hide_set(True)
    hiding.hide_for(bpy.context.scene, bpy.context.view_layer, "test", [upstairs])
    bpy.ops.levelsmith.hide_kind(kind="trigger")
    bpy.ops.levelsmith.lock_kind(kind="door")
    assert hidden() == ["By Hand", "Trap", "Upstairs"]
    assert len(exported()) == 4
    reopen()
    assert [obj.name for obj in bpy.data.objects if obj.hide_select] == ["Gate"]
    bpy.ops.levelsmith.hide_kind(kind="trigger", on=False)
    bpy.ops.levelsmith.lock_kind(kind="door", on=False)
    assert hidden() == ["By Hand", "Upstairs"]
    assert not bpy.data.objects["Gate"].hide_select


def test_a_member_of_a_hidden_kind_loses_its_marker():
    select(place("trigger", "Trap"), place("door", "Gate"))
    bpy.ops.levelsmith.make_prefab(name="Entrance")
    assert len(index_for(bpy.context).markers) == 2
    bpy.ops.levelsmith.hide_kind(kind="trigger")
    assert [marker.name for marker in index_for(bpy.context).markers] == ["Gate"]


def test_an_unknown_kind_is_named():
    place()
    with pytest.raises(RuntimeError, match='Did you mean "door"'):
        bpy.ops.levelsmith.hide_kind(kind="dor")
