"""A damaged scene is refused with its file and line, or is read and can be edited with nothing lost."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.core.errors import LevelError, ReadError
from levelsmith.core.files.disk import Text
from levelsmith.core.files.gltf import Glb
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project, parse_project
from levelsmith.exporters.format import Source
from levelsmith.exporters.formats import format_named
from levelsmith.exporters.glb.flattening import flattened
from levelsmith.exporters.level_files import parse_level_file, render_level

from ....engine_scenes import OWN
from ....odd_input import with_odd_value

MODEL = Path(__file__).parents[4] / "tests/town/levels/house.glb"
NUMBERED = """
format = "numbered"
[formats.numbered]
rotations = "wxyz"
ids = "numbers"
lists.doors = { kind = "door", id = "id", rotation = "at.turn", tags = "at.tags", fields.target = "to" }
"""


def parsed(text, project=None):
    return parse_level_file(Source(Text(text), Path("scene.txt").absolute(), project or default_project()))


def written(level, file):
    return render_level(level, file.format, file, file.source.path, file.source.project).text.content


def damaged(text, syntax, rng):
    if rng.random() < 0.1:
        return text[: rng.randrange(len(text))]
    return syntax.dump(with_odd_value(syntax.parse(text).data, rng))


def exported(format, project):
    """Return a scene as Levelsmith writes it, with the entries that it makes for itself."""
    entities = [Entity(kind, kind, kind, (1, 2, 3)) for kind in ("camera", "door", "light")]
    entities[1].fields = {"target": {"level": "town", "entity": "door"}}
    level = Level("town", "town", settings={"geometry": "a.glb", "geometry_parts": ["a.glb"]}, entities=entities)
    return render_level(level, format_named(format, project), None, Path("town").absolute(), project).text.content


@pytest.mark.parametrize(
    ("format", "is_exported"),
    [*((format, False) for format in OWN), ("babylon", True), ("helios", True), ("numbered", True)],
)
def test_a_damaged_scene_is_refused_or_can_be_edited(format, is_exported):
    project = parse_project(NUMBERED) if format == "numbered" else default_project()
    text = exported(format, project) if is_exported else OWN[format].read_text("utf-8")
    syntax, rng, refusals, edits = format_named(format, project).syntax, random.Random(1), [], 0
    for _ in range(100):
        content = damaged(text, syntax, rng)
        try:
            file = parsed(content, project)
        except ReadError as error:
            refusals.append(error)
            continue
        assert written(file.level, file) == content
        moved = [replace(it, position=(7, 8, 9), rotation=(0, 0.6, 0, 0.8)) for it in file.level.entities]
        with suppress(LevelError):
            result = written(replace(file.level, entities=[*moved, Entity("new", "door", "New")]), file)
            edits += len(parsed(result, project).level.entities) == len(moved) + 1
    assert all(error.file.name == "scene.txt" and error.line for error in refusals)
    assert min(len(refusals), edits) > 10


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param('"camera": {', '"Eye": {', id="the camera is renamed"),
        pytest.param('"target": "camera_Aim"', '"target": "door"', id="it has another target"),
        pytest.param('"ArcCamera"', '"Unknown"', id="it is gone"),
    ],
)
def test_a_babylon_aim_outlives_an_edit_of_its_camera_by_hand(old, new):
    text = exported("babylon", default_project())
    file = parsed(text.replace(old, new))
    assert written(file.level, file) == file.source.text.content != text


def test_a_renamed_babylon_camera_stays_where_it_was():
    level = parsed(exported("babylon", default_project()).replace('"camera": {', '"Eye": {')).level
    assert next(it.position for it in level.entities if it.id == "Eye") == pytest.approx((1, 2, 3), abs=1e-3)


def test_a_babylon_markers_fields_are_in_their_kinds_order():
    spawner = {"interval": 1, "radius": 2, "count": 3, "pool": "rat"}
    entry = {"tags": ["spawner"], "components": {"MeshPrimitive": {}, "Spawner": spawner}}
    (entity,) = parsed(json.dumps({"entities": {"Nest": entry}})).level.entities
    assert list(entity.fields) == ["spawns", "count", "radius", "interval"]


@pytest.mark.parametrize("rest", ["SceneRoot: {}", "MeshRenderer: {mesh_path: a.glb}"])
def test_helios_entries_that_are_no_entities_are_checked_too(rest):
    with pytest.raises(ReadError, match=r'line 3: .*"Transform" is 5'):
        parsed(f"scene:\n  entities:\n  - {{name: Level Geometry, components: {{Transform: 5, {rest}}}}}\n")


def test_a_layouts_absurd_numbers():
    project = parse_project(NUMBERED)
    with pytest.raises(ReadError, match="not a rotation"):
        parsed('{"doors": [{"at": {"turn": [1e-200, 0, 0, 0]}}]}', project)
    file = parsed(json.dumps({"doors": [{"id": "9" * 5000}, {"id": 4}]}), project)
    level = replace(file.level, entities=[*file.level.entities, Entity("new", "door", "New")])
    assert [door["id"] for door in json.loads(written(level, file))["doors"]] == ["9" * 5000, 4, 5]


def test_a_model_cannot_claim_more_vertices_than_it_holds():
    model = Glb.parse(MODEL.read_bytes())
    for view in model.document["bufferViews"]:
        view["byteStride"] = 0
    with pytest.raises(LevelError, match=r"a\.glb can't be read: its vertices overlap"):
        flattened({Path("a.glb"): model.to_bytes()}, "town")


@pytest.mark.parametrize("value", ["5", "1.5", "true"])
def test_a_helios_scene_under_another_suffix_says_that_its_entities_are_no_list(value):
    with pytest.raises(ReadError, match=f'line 2: "scene.entities" is {value}, where the layout wants a list'):
        parsed(f"scene:\n  entities: {value}\n")
