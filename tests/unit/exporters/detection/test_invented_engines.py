"""Detection and edits on scenes of random shapes, judged by the loader of the engine that wrote them."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.core.model.level import Entity
from levelsmith.core.vectors import add
from levelsmith.exporters import detection
from levelsmith.exporters.format import Source
from levelsmith.exporters.level_files import parse_level_file

from . import invented_engine
from .invented_engine import Engine, Thing
from .scenes import Scene, write

NAMES = ("Hall", "Table", "Lamp", "Barrel", "Well", "Cart", "Bell")

engines = st.builds(
    Engine,
    syntax=st.sampled_from(("json", "yaml")),
    container=st.sampled_from(invented_engine.CONTAINERS),
    hierarchy=st.sampled_from(invented_engine.HIERARCHIES),
    components=st.sampled_from(invented_engine.COMPONENTS),
    vectors=st.sampled_from(invented_engine.VECTORS),
    rotations=st.sampled_from(invented_engine.ROTATIONS),
    ids=st.sampled_from(invented_engine.IDS),
    words=st.sampled_from(invented_engine.WORDS),
    has_one_scale=st.booleans(),
    omits_defaults=st.booleans(),
    wants_decimals=st.booleans(),
    has_zero_for_nobody=st.booleans(),
).filter(lambda engine: not (engine.is_map and engine.hierarchy == "nested"))


def random_things(engine, random):
    """The first two leave nothing at its default, so that the file shows how all is spelled."""
    things, masses = [], random.choice([(None, 2, 0.5), (2,)])
    is_flat = engine.hierarchy == "none" or (engine.hierarchy == "parent" and engine.nobody == 0 and len(masses) == 1)
    for index, name in enumerate(NAMES[: random.randint(3, len(NAMES))]):
        is_plain = index > 1 and random.random() < 0.4
        parent = random.choice([None, *NAMES[:index]]) if index != 1 else NAMES[0]
        position = (random.randint(1, 9), random.randint(-8, 8) / 4, random.randint(-9, 9))
        degrees = (random.choice((0, 15)), random.choice((-45, 30)), random.choice((0, 0, 20)))
        pose = (random.choice([position, (0, 0, 0)]), (0, 0, 0), 1) if is_plain else (position, degrees, 1.5)
        things.append(Thing(name, None if is_flat else parent, *pose, random.choice(masses)))
    return things


def are_close(a, b):
    return all(row == pytest.approx(other, abs=3e-3) for row, other in zip(a, b, strict=True))


class Trial:
    def __init__(self, engine, random):
        self.engine, self.random = engine, random
        text = engine.save(random_things(engine, random), random)
        found = detection.detect([write("town.scene", text)])
        (file,) = detection.planned(found, Path.cwd()).levels
        self.scene, self.before = Scene(file), engine.load(text)

    def pick(self):
        return self.random.choice(self.scene.names)

    def family_of(self, name):
        children = (child for child, loaded in self.before.items() if loaded.parent == name)
        return {name}.union(*map(self.family_of, children))

    def after(self, output, touched):
        """Load an edit's result. The entries that aren't `touched` must be as they were, to the type of each number."""
        assert output.losses == ()
        after = self.engine.load(output.text.content)
        for name in self.before.keys() - touched:
            assert repr(after[name].entry) == repr(self.before[name].entry)
        return after

    def check_nothing_moved(self, after):
        for name in self.before.keys() & after.keys():
            assert are_close(after[name].world, self.before[name].world)

    def check_reading(self):
        assert sorted(self.scene.names) == sorted(self.before)
        for entity in self.scene.entities:
            loaded = self.before[entity.name]
            world = invented_engine.matrix(
                entity.position, dict(zip("xyzw", entity.rotation, strict=True)), entity.scale
            )
            assert are_close(world, loaded.world)
            assert entity.parent == (loaded.parent and self.scene[loaded.parent].id)
        assert self.scene.written(self.scene.entities).text.content == self.scene.text

    def check_moving(self):
        name, step = self.pick(), (2, -1, 3)
        family = self.family_of(name)
        entities = [
            replace(it, position=add(it.position, step)) if it.name in family else it for it in self.scene.entities
        ]
        after = self.after(self.scene.written(entities), touched={name})
        for other, was in self.before.items():
            expected = add(was.position, step) if other in family else was.position
            assert after[other].position == pytest.approx(expected, abs=3e-3)

    def check_reparenting(self):
        name = self.pick()
        parent = self.random.choice([None, *sorted(self.before.keys() - self.family_of(name))])
        output = self.scene.changed(name, parent=parent and self.scene[parent].id)
        after = self.after(output, touched={name, parent, self.before[name].parent})
        assert {it: after[it].parent for it in after} == {it: self.before[it].parent for it in after} | {name: parent}
        self.check_nothing_moved(after)

    def check_adding(self):
        parent = None if self.engine.hierarchy == "none" else self.random.choice([None, self.pick()])
        crate = Entity("crate001", "prop", "Crate", (4, 5, 6), parent=parent and self.scene[parent].id)
        after = self.after(self.scene.added(crate), touched={parent})
        assert after.keys() == {*self.before, "Crate"}
        assert after["Crate"].parent == parent
        assert are_close(after["Crate"].world, [[1, 0, 0, 4], [0, 1, 0, 5], [0, 0, 1, 6], [0, 0, 0, 1]])
        assert self.engine.parts_of(after["Crate"].entry).keys() == {"Transform"}

    def check_deleting(self):
        name = self.pick()
        above = self.before[name].parent
        children = {child for child, loaded in self.before.items() if loaded.parent == name}
        after = self.after(self.scene.deleted(name), touched={name, above, *children})
        assert after.keys() == self.before.keys() - {name}
        assert all(after[child].parent == above for child in children)
        self.check_nothing_moved(after)

    def check_placing_kinds(self):
        def link(id):
            return {"level": "town", "entity": id}

        target, file = self.pick(), self.scene.file
        output = self.scene.added(
            Entity("door0001", "door", "Gate", (1, 2, 3), fields={"target": link("door0002"), "one_way": True}),
            Entity("door0002", "door", "Exit", (7, 2, 3), fields={"key": link(self.scene[target].id)}),
            Entity("trig0001", "trigger", "Alarm", (2, 1, 2), fields={"targets": [link("spawn001"), link("door0001")]}),
            Entity("spawn001", "spawner", "Nest", (5, 0, 5), fields={"spawns": "rat", "count": 3}),
        )
        assert self.after(output, touched=set())["Gate"].position == [1, 2, 3]
        back = Scene(parse_level_file(Source(output.text, file.source.path, file.source.project)))
        gate, way_out, alarm, nest = (back[name] for name in ("Gate", "Exit", "Alarm", "Nest"))
        assert (gate.kind, way_out.kind, alarm.kind, nest.kind) == ("door", "door", "trigger", "spawner")
        assert (gate.fields["target"], gate.fields["one_way"]) == (link(way_out.id), True)
        assert way_out.fields["key"] == link(back[target].id)
        assert alarm.fields["targets"] == [link(nest.id), link(gate.id)]
        assert (nest.fields["spawns"], nest.fields["count"]) == ("rat", 3)


@settings(max_examples=100)
@given(engine=engines, seed=st.integers(0, 1000))
def test_a_scene_of_any_shape_is_read_and_edited_as_its_engine_would(engine, seed):
    trial = Trial(engine, Random(seed))
    trial.check_reading()
    trial.check_moving()
    if engine.hierarchy != "none":
        trial.check_reparenting()
    trial.check_adding()
    trial.check_deleting()
    trial.check_placing_kinds()
