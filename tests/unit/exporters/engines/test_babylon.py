import math
from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.errors import LevelError
from levelsmith.core.files.gltf import Glb
from levelsmith.core.geometry import rotations
from levelsmith.core.model.level import Entity
from levelsmith.exporters.glb.surfaces import placed_meshes
from levelsmith.exporters.level_files import read_level_file, render_level
from levelsmith.exporters.syntax import JSON

from ....engine_scenes import OWN, changes

WORKSHOP = OWN["babylon"]
FILE = read_level_file(WORKSHOP)
ENTITIES = {entity.id: entity for entity in FILE.level.entities}


def components(output, name):
    return JSON.parse(output.text.content).data["entities"][name]["components"]


def test_entities_are_read_as_what_they_are():
    kinds = [ENTITIES[name].kind for name in ("Lamp", "Sky", "Eye", "Visitor", "Hatch", "Robot", "Haze")]
    assert kinds == ["light", "light", "camera", "camera", "door", "prop", "prop"]
    turned = rotations.rotate(ENTITIES["Plank"].rotation, (1, 0, 0))
    assert turned == pytest.approx((0.76248, 0.61544, -0.19961), abs=1e-5)
    assert ENTITIES["Hatch"].fields == {"size": [1, 2, 0.5], "target": {"level": "Attic", "entity": "Ladder"}}
    assert (ENTITIES["Lathe"].fields, ENTITIES["Lathe"].scale) == ({"model": "public/models/lathe.glb"}, (1.5,) * 3)
    assert (ENTITIES["Daylight"].position, ENTITIES["Visitor"].position) == ((15, 30, 15), (0, 1.7, 4))
    assert ENTITIES["Ball"].components["PointerDrag"]["pickRadius"] == 2


def test_a_door_and_a_wall_follow_the_convention(fresh):
    door = Entity("a", "door", "Gate", fields={"size": [1, 2, 3], "target": {"level": "cave", "entity": "Mouth"}})
    wall = Entity("b", "collider", "Wall", rotation=rotations.about_axis((0, 1, 0), math.pi / 2), scale=(4, 1, 1))
    entities = fresh("babylon", door, wall)[0]["entities"]
    box = {"primitive": "box", "visible": False, "width": 1, "height": 2, "depth": 3, "position": [0, 0, 0]}
    door_values = {"targetScene": "cave", "targetDoor": "Mouth"}
    assert entities["Gate"] == {"tags": ["door"], "components": {"MeshPrimitive": box, "Door": door_values}}
    assert entities["Wall"]["components"]["Physics"] == {"shapeType": "box", "motionType": "static"}
    assert entities["Wall"]["components"]["Obstacle"] == {"halfWidth": 0.5, "halfDepth": 2}


def test_a_new_camera_aims_at_a_marker_listed_before_it_and_widens_its_limits(fresh):
    entities = fresh("babylon", Entity("a", "camera", "Eye", (0, 2, 0)))[0]["entities"]
    assert list(entities) == ["Eye_Aim", "Eye"]
    assert entities["Eye_Aim"]["components"]["MeshPrimitive"]["position"] == [0, 2, -10]
    orbit = entities["Eye"]["components"]["ArcCamera"]
    assert orbit["target"] == "Eye_Aim"
    assert [orbit[key] for key in ("alpha", "beta", "distance")] == pytest.approx([math.pi / 2, math.pi / 2, 10], 1e-5)
    assert orbit["maxBeta"] >= orbit["beta"]


def test_a_rename_keeps_its_place_and_takes_the_cameras_target_along(edit):
    text = WORKSHOP.read_text("utf-8")
    assert edit(WORKSHOP, "Robot", name="Golem").text.content == text.replace('"Robot"', '"Golem"')


def test_a_name_is_never_repeated(edit):
    output = edit(WORKSHOP, "Boards", name="Ball")
    assert components(output, "Ball") == components(edit(WORKSHOP, "Ball"), "Ball")
    assert components(output, "Ball#2")["MeshPrimitive"]["primitive"] == "ground"


def test_a_light_of_another_type_changes_its_component(edit):
    output = edit(WORKSHOP, "Lamp", fields=ENTITIES["Lamp"].fields | {"type": "point"})
    assert list(components(output, "Lamp")) == ["PointLight"]


def test_the_clear_colour_keeps_its_alpha():
    level = replace(FILE.level, settings={"clear_color": [0.1, 0.1, 1]})
    text = render_level(level, FILE.format, FILE, WORKSHOP, FILE.source.project).text.content
    assert changes(FILE.source.text.content, text)[1:] == ['+"clearColor": [0.1, 0.10, 1, 0.5],']


def test_a_stretched_model_gets_a_file_of_its_own(edit):
    Path("public/models").mkdir(parents=True)
    Path("public/w.json").write_bytes(WORKSHOP.read_bytes())
    Path("public/models/lathe.glb").write_bytes(Glb({"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}).to_bytes())
    output = edit("public/w.json", "Lathe", scale=(-1, 2, 1))
    mesh = components(output, "Lathe")["Mesh"]
    assert "scale" not in mesh
    ((_, world),) = placed_meshes(Glb.parse(output.companions[Path("public" + mesh["src"]).absolute()]).document)
    assert world[:3] == ((-1, 0, 0), (0, 2, 0), (0, 0, 1))


@pytest.mark.parametrize(
    ("id", "change", "warning"),
    [
        ("Ball", {"scale": (1, 2, 1)}, 'Prop "Ball": scale: a sphere'),
        ("Lathe", {"scale": (1, 2, 1)}, 'Prop "Lathe": scale: a model'),
        ("Sky", {"position": (1, 2, 1)}, 'Light "Sky": Babylon can\'t express position'),
        ("Cone", {"name": "7"}, 'Entity "7": JavaScript'),
        ("Haze", {"kind": "light"}, 'Level "Workshop" has 5 lights'),
        ("Cone", {"parent": "Ball"}, 'Prop "Cone": Babylon can\'t express parent'),
        ("Lathe", {"components": {"Physics": {}}}, 'Entity "Lathe": Physics does nothing'),
    ],
)
def test_what_cannot_be_expressed_is_reported(id, change, warning, edit):
    assert [loss[: len(warning)] for loss in edit(WORKSHOP, id, **change).losses] == [warning]


@pytest.mark.parametrize(
    ("primitive", "error"),
    [
        ({"primitive": "cube"}, '"cube" is not a primitive'),
        ({"width": 0}, "width is 0"),
        ({"primitive": "capsule", "radius": 2}, "twice its radius"),
        ({"color": [1, 0]}, "3 numbers"),
    ],
)
def test_what_the_engine_would_throw_on_is_refused(primitive, error, edit):
    with pytest.raises(LevelError, match=f'Entity "Cone": .*{error}'):
        edit(WORKSHOP, "Cone", components={"MeshPrimitive": primitive})


def test_a_length_is_a_decimal_to_the_inspector_and_a_count_is_not():
    bench, ring = ENTITIES["Bench"].components, ENTITIES["Ring"].components
    assert (type(bench["MeshPrimitive"]["width"]), type(ring["Pool"]["size"])) == (float, int)


def test_what_has_no_place_is_not_stacked_on_the_floor(capsys):
    main(["check", str(WORKSHOP)])
    assert "same spot" not in capsys.readouterr().out
