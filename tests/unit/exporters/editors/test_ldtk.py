"""LDtk's rules, on a small project."""

import pytest

from levelsmith.core.errors import ReadError
from levelsmith.exporters.level_files import levels_in

from ....other_editors import world, write

LINK = {"level": "vault", "entity": "gate"}


def read(data, path="world.ldtk"):
    return levels_in(write(path, data))


def with_separate_levels(data):
    for level in data["levels"]:
        path = f"world/{level['identifier']}.ldtkl"
        write(path, level)
        level |= {"layerInstances": None, "externalRelPath": path}
    return data


def test_entities_have_their_box_fields_and_links():
    hall, vault = read(world(), "named-anything.txt")
    (lever,), (gate,) = hall.level.entities, vault.level.entities
    assert (lever.id, lever.kind, lever.position, lever.tags) == ("lever", "Lever", (0.5, 0.5, 1.5), ["Things"])
    assert lever.fields == {
        "size": [1, 1, 1],
        "opens": LINK,
        "pulls": 3,
        "needs": "none",
        "tint": [1, 0, 0],
        "route": [[2.5, 0, 0.5]],
    }
    assert (gate.position, gate.fields) == ((2, 0.5, 0.5), {"size": [2, 1, 1]})
    assert "Not carried over: null, where a field can't be empty: it is left out (delay)" in hall.losses
    assert hall.level.settings["neighbours"] == ["vault"]
    assert vault.level.settings["world_position"] == [3, 0, 0]


def test_definitions_become_kinds():
    kinds = read(world())[0].source.project.kinds
    fields = kinds["Lever"].fields
    assert (fields["pulls"].min, fields["pulls"].max, fields["pulls"].default) == (1, 9, 2)
    assert (fields["pulls"].help, fields["tint"].default, fields["opens"].kinds) == ("How often", [0, 1, 0], ("Gate",))
    assert (kinds["Gate"].color, kinds["Gate"].defaults) == ((0.2, 0.4, 0.6), {"size": [1, 1, 2]})


def test_layers_go_from_the_bottom_up_and_stacked_tiles_get_their_own():
    floor, stacked, walls = read(world())[0].level.layers
    assert [it["name"] for it in (floor, stacked, walls)] == ["Floor", "Floor 2", "Walls"]
    assert floor["rows"] == [[1, 0, 0], [0, 0, 2]]
    assert [(it["name"], it["color"]) for it in floor["palette"]] == [
        ("Stone 1", "#aabbcc"),
        ("Stone 1 mirrored", "#aabbcc"),
    ]
    assert (stacked["palette"][0]["id"], stacked["turns"]) == (0, [[2, 0, 0], [0, 0, 0]])
    assert walls["rows"] == [[1, 1, 0], [0, 0, 2]]
    assert [(it["name"], it["walkable"]) for it in walls["palette"]] == [("wall", False), ("Walls 2", True)]


def test_points_and_rows_follow_the_projects_space_and_cell():
    write("levelsmith.toml", '[space]\nup = "z"\nunits_per_meter = 10\n[grid]\ntile = 20\n')
    hall = read(world())[0].level
    assert (hall.entities[0].position, hall.entities[0].fields["route"]) == ((10, -30, 10), [[50, -10, 0]])
    walls = hall.layers[2]
    assert (walls["tile"], walls["origin"], walls["rows"]) == (20, [0, -2], [[0, 0, 2], [1, 1, 0]])
    assert hall.settings["grid"] == {"tile": 20, "origin": [0, -2], "size": [3, 2]}


def test_separate_level_files_give_the_same_levels():
    wanted = [file.level for file in read(world())]
    path = write("world.ldtk", with_separate_levels(world()))
    assert [file.level for file in levels_in(path)] == wanted
    assert [file.level for file in levels_in(path.parent / "world/hall.ldtkl")] == wanted[:1]
    (path.parent / "world/vault.ldtkl").unlink()
    with pytest.raises(ReadError, match=r'world\.ldtk, line \d+: level "vault" is kept in .*, which is missing'):
        levels_in(path)


def test_a_level_file_without_its_project_is_typed_by_its_values():
    (file,) = read(world()["levels"][0], "hall.ldtkl")
    fields = file.source.project.kinds["Lever"].fields
    assert [fields[name].type for name in ("opens", "pulls", "needs")] == ["ref", "int", "string"]
    assert file.level.entities[0].fields["opens"] == {"level": "vault-id", "entity": "gate"}
    assert any("the names of linked levels" in loss for loss in file.losses)


def test_namesakes_in_several_worlds_are_told_apart():
    data = world()
    hall, vault = data["levels"]
    worlds = [{"identifier": "Day", "levels": [hall]}, {"identifier": "Night", "levels": [vault]}]
    vault["identifier"] = "hall"
    day, night = read(data | {"levels": [], "worlds": worlds})
    assert (day.level.name, night.level.name) == ("Day_hall", "Night_hall")
    assert day.level.entities[0].fields["opens"]["level"] == "Night_hall"


def test_a_field_named_size_keeps_its_name():
    data = world()
    data["defs"]["entities"][1]["fieldDefs"] = [{"identifier": "size", "__type": "Int", "uid": 99}]
    fields = read(data)[1].source.project.kinds["Gate"].fields
    assert (fields["size"].type, fields["size_"].role) == ("int", "size")


def test_a_namesake_of_a_built_in_kind_is_labelled_apart():
    data = world()
    data["defs"]["entities"][1]["identifier"] = "Door"
    kinds = read(data)[0].source.project.kinds
    assert [kinds[name].label for name in ("door", "Door", "Lever")] == ["Door", "Door (LDtk)", "Lever"]
