"""The runtime: the caches' lifetimes, the one sorting of an update, and when jobs run."""

import time
from pathlib import Path

import bpy
import pytest
from mathutils import Matrix

import levelsmith
from levelsmith import subscribers
from levelsmith.core import cache
from levelsmith.core.console import log
from levelsmith.scene import feedback
from levelsmith.scene.runtime import lifecycle, scheduler

from ..helpers import add_cube, place, select, start_over

LIFETIMES = ("EDIT", "UNDO", "LOAD", "UNREGISTER")
STORES = {name: getattr(cache, f"UNTIL_{name}").keep([]) for name in LIFETIMES}


def edit():
    bpy.context.scene.objects[0].location.x += 1
    bpy.context.view_layer.update()


def unreported_edit():
    with lifecycle.unreported():
        edit()


def fail_to_load():
    Path("broken.blend").write_bytes(b"BLENDER-v402 and no more")
    with pytest.raises(RuntimeError):
        bpy.ops.wm.open_mainfile(filepath="broken.blend")


@pytest.fixture
def subscribe():
    """Start the add-on again with other subscribers."""

    def restart(**lists):
        levelsmith.unregister()
        with pytest.MonkeyPatch.context() as patch:
            replaced = lifecycle.Subscribers(**vars(subscribers._BLENDER_EVENTS) | lists)
            patch.setattr(subscribers, "_BLENDER_EVENTS", replaced)
            levelsmith.register()

    yield restart
    levelsmith.unregister()


@pytest.mark.parametrize(
    ("event", "kept"),
    [
        (unreported_edit, "EDIT UNDO LOAD UNREGISTER"),
        (edit, "UNDO LOAD UNREGISTER"),
        (bpy.ops.ed.undo, "LOAD UNREGISTER"),
        (fail_to_load, "LOAD UNREGISTER"),
        (start_over, "UNREGISTER"),
        (levelsmith.unregister, ""),
    ],
    ids=["unreported", "edit", "undo", "failed load", "load", "unregister"],
)
def test_a_store_is_emptied_when_its_lifetime_ends(event, kept):
    add_cube()
    bpy.ops.ed.undo_push()
    edit()
    bpy.ops.ed.undo_push()
    for store in STORES.values():
        store.append("remembered")
    event()
    assert [name for name, store in STORES.items() if store] == kept.split()


def test_each_event_has_one_handler_until_the_add_on_ends():
    def counts():
        lists = (getattr(bpy.app.handlers, event) for event in dir(bpy.app.handlers))
        own = (sum(it.__module__.startswith("levelsmith") for it in found) for found in lists if type(found) is list)
        return set(own)

    assert counts() == {0, 1}
    levelsmith.unregister()
    assert counts() == {0}
    assert not bpy.app.timers.is_registered(scheduler._tick)


def test_an_update_tells_a_move_from_an_edit_and_from_selecting(subscribe):
    cube, seen = add_cube(), []
    bpy.context.view_layer.update()
    subscribe(after_update=[lambda it: seen.append((it.objects, it.edited, it.is_edit, it.may_add_or_remove))])
    edit()
    cube.data.transform(Matrix.Scale(2, 4))
    cube.data.update()
    bpy.context.view_layer.update()
    select()
    bpy.context.view_layer.update()
    assert seen == [([cube], [], True, False), ([cube], [cube], True, False), ([], [], False, False)]
    place()
    bpy.context.view_layer.update()
    assert any(may_add_or_remove for *_, may_add_or_remove in seen)


def test_a_subscriber_that_raises_is_logged_once_and_the_others_go_on(subscribe):
    add_cube()
    calls = []
    subscribe(after_update=[lambda _: calls.append("first"), lambda _: 1 / 0, lambda _: calls.append("last")])
    edit()
    edit()
    assert calls == ["first", "last"] * 2
    assert [line.level for line in log.lines() if "ZeroDivisionError" in line.text] == ["error"]


class Clock:
    def __init__(self):
        self.now = time.monotonic()
        self.calls = []

    def job(self, name):
        return lambda: self.calls.append(name)

    def wait(self, seconds):
        """Return the jobs that ran."""
        self.now += seconds
        self.calls.clear()
        scheduler.run_due_jobs()
        return self.calls


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    yield clock
    levelsmith.unregister()


def test_each_edit_puts_off_an_idle_job_which_then_runs_once(clock):
    add_cube()
    job = clock.job("idle")
    scheduler.when_idle(job, pause=2)
    assert clock.wait(1.5) == []
    edit()
    scheduler.when_idle(job, pause=2)
    assert clock.wait(1.5) == []
    assert clock.wait(1) == ["idle"]
    assert clock.wait(10) == []


def test_only_jobs_that_ask_to_run_during_a_drag(clock):
    scheduler.when_idle(clock.job("idle"))
    scheduler.every(1, clock.job("repeated"))
    scheduler.every(1, clock.job("always"), pause=None)
    scheduler.soon(clock.job("soon"))
    feedback.gesture.selection_box = ((0, 0), (1, 1))
    assert clock.wait(5) == ["always", "soon"]
    feedback.reset()
    assert clock.wait(0.5) == ["idle", "repeated"]


def test_a_job_repeats_through_anothers_failure_and_a_load_until_it_is_cancelled(clock):
    job = clock.job("repeated")
    scheduler.every(2, lambda: 1 / 0)
    scheduler.every(2, job)
    assert clock.wait(1) == ["repeated"]
    assert any("ZeroDivisionError" in line.text for line in log.lines())
    start_over()
    assert bpy.app.timers.is_registered(scheduler._tick)
    assert clock.wait(1) == []
    assert clock.wait(1.5) == ["repeated"]
    scheduler.cancel(job)
    assert clock.wait(10) == []
