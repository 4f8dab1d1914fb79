"""The add-on as a whole: it comes up in any order of its modules, and is idle where there is no level."""

import sys
from collections import Counter

import bpy
import pytest

import levelsmith
from levelsmith import registration

from .helpers import duplicate, exported, open_blend, place, reopen, save, start_over


@pytest.fixture
def backwards(monkeypatch):
    modules = list(registration._modules())
    monkeypatch.setattr(registration, "_modules", lambda: reversed(modules))
    levelsmith.unregister()
    levelsmith.register()
    yield
    levelsmith.unregister()


def test_the_modules_can_be_registered_backwards(backwards, capfd):
    duplicate(place())
    reopen()
    assert len({entity["id"] for entity in exported().values()}) == 2
    assert "Traceback" not in capfd.readouterr().err


def test_no_two_panels_leave_their_order_to_registration():
    classes = [cls for module in registration._modules() for cls in getattr(module, "classes", ())]
    places = Counter(
        (getattr(cls, "bl_category", ""), getattr(cls, "bl_parent_id", ""), getattr(cls, "bl_order", 0))
        for cls in classes
        if getattr(cls, "bl_region_type", "") == "UI" and issubclass(cls, bpy.types.Panel)
    )
    assert len(places) > 10
    assert [place for place, count in places.items() if count > 1] == []


def own_lines_run_by(work):
    """Count the add-on's lines that are run, which unlike a time is the same on every machine."""
    lines = []

    def trace(frame, _event, _argument):
        if frame.f_globals.get("__name__", "").startswith("levelsmith."):
            lines.append(frame.f_lineno)
            return trace
        return None

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return len(lines)


def move():
    bpy.context.scene.objects[0].location.x += 1
    bpy.context.view_layer.update()


def add():
    bpy.ops.object.empty_add()


def undo():
    bpy.ops.ed.undo_push()
    move()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()


@pytest.mark.parametrize("work", [move, add, undo, save, open_blend])
def test_with_no_entities_the_work_does_not_grow_with_the_objects(work):
    counts = []
    for objects in (10, 10, 200):  # The first round fills caches.
        start_over()
        for _ in range(objects):
            bpy.context.scene.collection.objects.link(bpy.data.objects.new("Plain", None))
        reopen()
        bpy.context.view_layer.update()
        counts.append(own_lines_run_by(work))
    assert 0 < counts[1] == counts[2]
