"""A layout holds an entity's shape, in a component of Levelsmith's or in the engine's own keys."""

from pathlib import Path

from levelsmith.core.model.level import Entity
from levelsmith.exporters.level_files import read_level_file

from .scenes import Scene, data_of, detected, write

OUTLINE = [[-1, -1], [1, -1], [0, 1]]


def read_again(output):
    return Scene(read_level_file(write("town.json", output.text.content).absolute()))


def test_a_zone_comes_back_and_a_box_writes_no_shape():
    things = [{"name": name, "position": [0, 0, 0], "components": {"Body": {"mass": 1}}} for name in "ab"]
    zone = Entity("z", "trigger", "Zone", fields={"size": [2, 2, 2], "shape": "polygon", "outline": OUTLINE})
    output = detected({"things": things}).added(zone, Entity("y", "trigger", "Box"))
    written = [it["components"]["Trigger"] for it in data_of(output)["things"][2:]]
    assert output.losses == ()
    assert [(it.get("shape"), it.get("outline")) for it in written] == [("polygon", OUTLINE), (None, None)]

    scene = read_again(output)
    assert (scene["Zone"].fields["shape"], scene["Zone"].fields["outline"]) == ("polygon", OUTLINE)
    plain = {name: value for name, value in scene["Zone"].fields.items() if name not in ("shape", "outline")}
    assert data_of(scene.changed("Zone", fields=plain))["things"][2]["components"]["Trigger"] == written[1]


def test_a_list_maps_the_shape_onto_the_engines_words():
    Path("levelsmith.toml").write_text(
        'format = "f"\n[formats.f.lists.areas]\nkind = "trigger"\nfields.size = "extents"\n'
        'fields.shape = { key = "type", values = { box = "Cube", sphere = "Ball" } }\n',
        encoding="utf-8",
    )
    area = {"name": "a", "position": [0, 0, 0], "extents": [2, 2, 2], "type": "Ball"}
    scene = Scene(read_level_file(write("town.json", {"areas": [area]}).absolute()))
    assert scene["a"].fields["shape"] == "sphere"
    assert data_of(scene.changed("a", fields={"size": [2, 2, 2]}))["areas"] == [area | {"type": "Cube"}]
    assert data_of(scene.added(Entity("b", "trigger", "b")))["areas"][1]["type"] == "Cube"
