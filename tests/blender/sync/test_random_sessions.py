"""Random sequences of what a designer does, against a plain model of what the level must then hold."""

import copy
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from levelsmith import api
from levelsmith.scene.sync.export_plan import plan_export
from levelsmith.scene.sync.exporting import prepare_export

from ..helpers import duplicate, open_blend, place, save, select, start_over

pytestmark = pytest.mark.slow

picks = st.integers(0, 99)
names = st.sampled_from(["Door", "Door.001", "Tür 扉", "no", "a: b"])
with_doors = precondition(lambda session: session.doors)


@dataclass
class Door:
    name: str
    target: int | None = None
    one_way: bool = False


def object_at(x):
    (found,) = (obj for obj in bpy.context.scene.objects if round(obj.location.x) == x)
    return found


class Session(RuleBasedStateMachine):
    """Each door stands at an x that no other has ever had. The model knows it by that, and not by its id."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.blend, self.file = self.folder / "work.blend", self.folder / "levels/Scene.json"
        (self.folder / "levelsmith.toml").touch()
        self.doors, self.ids, self.last_x = {}, {}, 0
        self.in_file = None
        start_over()
        self.save()
        self.start_history()
        self.place("Door")
        self.place("Door")
        self.start_history()  # A scene that is saved from before its first entity is no level.

    def start_history(self):
        self.history, self.undone = [], []
        self.end_step()

    def end_step(self):
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push()
        self.history.append(copy.deepcopy(self.doors))
        self.undone.clear()

    def pick(self, number):
        return sorted(self.doors)[number % len(self.doors)]

    def new_x(self):
        self.last_x += 1
        return self.last_x

    @rule(name=names)
    def place(self, name):
        x = self.new_x()
        place(name=name, location=(x, 0, 0))
        self.doors[x] = Door(name)
        self.end_step()

    @with_doors
    @rule(numbers=st.lists(picks, min_size=1, max_size=3))
    def duplicate(self, numbers):
        moved = {x: self.new_x() for x in sorted({self.pick(number) for number in numbers})}
        for obj in duplicate(*map(object_at, moved)):
            old = round(obj.location.x)
            original = self.doors[old]
            obj.location.x = moved[old]
            target = moved.get(original.target, original.target)
            self.doors[moved[old]] = Door(obj.name, target, original.one_way)
        self.end_step()

    @with_doors
    @rule(number=picks)
    def delete(self, number):
        x = self.pick(number)
        select(object_at(x))
        bpy.ops.object.delete()
        del self.doors[x]
        self.end_step()

    @with_doors
    @rule(near=picks, far=picks)
    def link(self, near, far):
        api.set_field(object_at(self.pick(near)), "target", object_at(self.pick(far)))
        self.doors[self.pick(near)].target = self.pick(far)
        self.end_step()

    @with_doors
    @rule(number=picks, name=names)
    def rename(self, number, name):
        x = self.pick(number)
        # A name that is taken would make some versions of Blender rename its holder.
        self.doors[x].name = object_at(x).name = f"{name} {self.new_x()}"
        self.end_step()

    @precondition(lambda session: len(session.history) > 1)
    @rule(redo=st.booleans())
    def undo(self, redo):
        bpy.ops.ed.undo()
        self.undone.append(self.history.pop())
        if redo:
            bpy.ops.ed.redo()
            self.history.append(self.undone.pop())
        self.doors = copy.deepcopy(self.history[-1])

    @rule()
    def save(self):
        save(self.blend)

    @rule()
    def reopen(self):
        self.save()
        open_blend(self.blend)
        self.start_history()

    @rule()
    def export(self):
        bpy.ops.levelsmith.export()
        self.in_file = copy.deepcopy(self.doors)
        self.end_step()

    @precondition(lambda session: session.in_file is not None)
    @rule()
    def reload(self):
        bpy.ops.levelsmith.reload()
        self.doors = copy.deepcopy(self.in_file)
        self.end_step()

    @with_doors
    @rule(number=picks, is_open=st.booleans())
    def pull(self, number, is_open):
        """A teammate's change to the exported file is merged, or found on opening the .blend."""
        self.export()
        self.save()
        x, level = self.pick(number), json.loads(self.file.read_bytes())
        self.doors[x].one_way ^= True
        next(it for it in level["entities"] if it["position"][0] == x)["fields"]["one_way"] ^= True
        self.file.write_text(json.dumps(level, indent=2), encoding="utf-8")
        self.in_file = copy.deepcopy(self.doors)
        if is_open:
            bpy.ops.levelsmith.merge()
        else:
            open_blend(self.blend)
        self.start_history()  # Undoing a merge makes the file count as changed again, which has tests of its own.

    @invariant()
    def ids_are_unique_and_steady_and_nothing_is_lost(self):
        entities = json.loads(plan_export(prepare_export(bpy.context.scene)).text.content)["entities"]
        assert len({entity["id"] for entity in entities}) == len(entities)
        for entity in entities:
            assert self.ids.setdefault(entity["position"][0], entity["id"]) == entity["id"]
        x_of = {id: x for x, id in self.ids.items()}
        assert len(x_of) == len(self.ids)

        def as_door(entity):
            target = entity["fields"]["target"]
            return Door(entity["name"], target and x_of[target["entity"]], entity["fields"]["one_way"])

        assert {entity["position"][0]: as_door(entity) for entity in entities} == self.doors


def test_random_sessions():
    # Shrinking a failure would take minutes.
    run_state_machine_as_test(Session, settings=settings(max_examples=15, stateful_step_count=25, phases=["generate"]))
