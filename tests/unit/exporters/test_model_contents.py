"""What is taken from a model's file: all of its default scene, and the files that it names."""

import pytest

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.files.gltf import Glb
from levelsmith.core.files.model_files import files_of
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project
from levelsmith.exporters.glb.flattening import flattened, split_by_material

SQUARE = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
VEC2, VEC3 = ({"componentType": 5126, "type": type} for type in ("VEC2", "VEC3"))


def model(mode=4, indices=(0, 1, 2), **document):
    glb = Glb()
    primitive = {
        "attributes": {"POSITION": glb.add_rows(SQUARE, VEC3, with_bounds=True)},
        "indices": glb.add_rows([(it,) for it in indices], {"componentType": 5123, "type": "SCALAR"}, are_indices=True),
        "mode": mode,
    }
    glb.document |= {"meshes": [{"primitives": [primitive]}], "nodes": [{"name": "Wall", "mesh": 0}]} | document
    return glb


@pytest.fixture(params=["whole", "in parts"])
def convert(request, tmp_path):
    def run(glb):
        models = {tmp_path / "town.glb": glb.to_bytes()}
        if request.param == "whole":
            content, notes = flattened(models, "town")
        else:
            files, notes = split_by_material(models, tmp_path)
            content = files.get(tmp_path / "part_1.glb", Glb().to_bytes())
        return Glb.parse(content), notes

    return run


def primitives(glb):
    return [primitive for mesh in glb.document.get("meshes", ()) for primitive in mesh["primitives"]]


@pytest.mark.parametrize(
    ("mode", "indices", "triangles"),
    [(5, (0, 1, 2, 3), [0, 1, 2, 1, 3, 2]), (5, (0, 1, 2, 2, 2), [0, 1, 2]), (6, (0, 1, 3, 2), [1, 3, 0, 3, 2, 0])],
)
def test_strips_and_fans_become_triangles(convert, mode, indices, triangles):
    glb, notes = convert(model(mode, indices))
    (primitive,) = primitives(glb)
    assert ([index for (index,) in glb.rows(primitive["indices"])], notes) == (triangles, ())


@pytest.mark.parametrize(("default", "name"), [({}, "Day"), ({"scene": 1}, "Night")])
def test_only_the_default_scene_is_taken(convert, default, name):
    nodes = [{"name": name, "mesh": 0} for name in ("Day", "Night", "In No Scene")]
    glb, _ = convert(model(nodes=nodes, scenes=[{"nodes": [0]}, {"nodes": [1]}], **default))
    assert [node["name"] for node in glb.document["nodes"]] == [name]


def test_each_instance_of_a_node_is_taken(convert):
    source = model()
    places = {"TRANSLATION": source.add_rows([(5, 0, 0), (7, 0, 0)], VEC3)}
    source.document["nodes"][0] |= {
        "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": places}},
    }
    glb, _ = convert(source)
    assert [glb.rows(it["attributes"]["POSITION"])[0] for it in primitives(glb)] == [(10, 0, 0), (14, 0, 0)]


def test_lines_and_animations_are_named(convert):
    _, notes = convert(model(1, (0, 1), animations=[{"name": "Sway"}]))
    assert [note.split('"')[1] for note in notes] == ["Wall", "Sway"]


def test_the_uv_map_that_a_material_uses_comes_first(convert):
    source = model(
        textures=[{}], materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 2}}}]
    )
    (primitive,) = primitives(source)
    primitive["material"] = 0
    primitive["attributes"] |= {f"TEXCOORD_{n}": source.add_rows([(n, n)] * 4, VEC2) for n in range(3)}
    glb, notes = convert(source)
    attributes = primitives(glb)[0]["attributes"]
    assert glb.document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] == 0
    assert (glb.rows(attributes["TEXCOORD_0"])[0], "TEXCOORD_2" in attributes, notes) == ((2, 2), False, ())


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("map_Bump -bm 1.0 n.png", "n.png"),
        ("bump -bm 1.0 -clamp on 2 n.png", "2 n.png"),
        ("map_Kd -o 0.5 -0.5 -s 2 2 1 -mm 0 1 old wood.png\r", "old wood.png"),
        ("map_Kd -s 2 1.png", "1.png"),
        ("map_Kd -dash.png", "-dash.png"),
        ('refl -type sphere "maps\\the sky.png"', "maps/the sky.png"),
    ],
)
def test_the_options_of_a_texture_are_no_part_of_its_name(tmp_path, line, name):
    (tmp_path / "crate.obj").write_bytes(b"\xef\xbb\xbfmtllib crate.mtl\n")
    (tmp_path / "crate.mtl").write_bytes(f"newmtl Wood\n{line}\n".encode())
    assert files_of(tmp_path / "crate.obj")[1:] == [tmp_path / "crate.mtl", tmp_path / name]


@pytest.mark.parametrize(("count", "found"), [(1, []), (2, [("extra-player-start", "warning", "start1")])])
def test_a_second_player_start_is_a_warning(count, found):
    project = default_project()
    starts = [Entity(f"start{n}", "player_start", f"Start {n}", (n, 0, 0)) for n in range(count)]
    problems = find_problems(Game(project, [Level("town", "town", project.space, entities=starts)]))
    assert [(it.code, it.severity, it.finding.entity_id) for it in problems] == found
