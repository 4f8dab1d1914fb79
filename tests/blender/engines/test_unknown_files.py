"""Importing a scene whose layout has to be detected, and showing what its engine would draw."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest

from levelsmith.core.files.gltf import Glb
from levelsmith.scene.objects.members import expand
from levelsmith.scene.storage import levels, marks
from levelsmith.scene.sync.detecting import Trial
from levelsmith.scene.viewport.markers import marker_for

from ...unknown_scene import write_yard
from ..helpers import reopen, save


def place_of(name):
    return pytest.approx(tuple(bpy.data.objects[name].matrix_world.translation), abs=1e-4)


def size_of_model(name):
    return pytest.approx(marks.bounds_of(bpy.data.objects[name].instance_collection)[1], abs=1e-4)


def test_import_detects_the_layout_and_shows_models_and_primitives():
    path = write_yard(Path("game").absolute())
    before = path.read_bytes()
    bpy.ops.import_scene.levelsmith(filepath=str(path))
    assert "zone" in tomllib.loads(Path("game/levelsmith.toml").read_text("utf-8"))["formats"]
    assert place_of("Top crate") == (3, 2, 1)
    assert size_of_model("Post 1") == (0.3, 0.3, 3)
    assert tuple(bpy.data.objects["Floor"].dimensions) == pytest.approx((14, 14, 0.2), abs=1e-4)
    assert bpy.data.objects["Lamp"].type == "LIGHT"
    bpy.ops.levelsmith.export()
    assert path.read_bytes() == before


def test_a_script_gives_the_guesses_that_it_knows_better():
    path = write_yard(Path("game").absolute())
    bpy.ops.levelsmith.detect(filepath=str(path), up="y", units_per_meter=50)
    assert place_of("Crate") == (6, 0, 4)
    assert size_of_model("Post 1") == (0.6, 6, 0.6)


@pytest.mark.parametrize("project", [None, b'# Ours\r\nformat = "yaml"\r\n'])
def test_a_trial_that_is_taken_back_leaves_nothing(project):
    path, file = write_yard(Path("game").absolute()), Path("game/levelsmith.toml")
    if project:
        file.write_bytes(project)
    scene, trial = bpy.context.scene, Trial(path)
    trial.show(trial.found.choices)
    trial.show(replace(trial.found.choices, handedness="left"))
    assert (len(bpy.data.scenes), len(bpy.data.lights)) == (2, 1)
    trial.take_back()
    assert (list(bpy.data.scenes), list(bpy.data.lights)) == ([scene], [])
    assert [obj for obj in bpy.data.objects if not marks.is_model(obj)] == []
    assert (file.read_bytes() if file.exists() else None) == project


def test_a_file_with_no_entities_is_refused_with_the_reason():
    Path("package.json").write_text('{"name": "game", "scripts": {"test": "jest"}}', encoding="utf-8")
    with pytest.raises(RuntimeError, match=r"package\.json.*no entities were found"):
        bpy.ops.import_scene.levelsmith(filepath=str(Path("package.json").absolute()))
    assert not Path("levelsmith.toml").exists()


def test_an_entry_shows_one_mesh_of_a_file_without_its_nodes_transform():
    bpy.ops.mesh.primitive_cube_add(size=1, location=(5, 0, 0))
    bpy.ops.mesh.primitive_cube_add(size=3, location=(0, 9, 0))
    bpy.ops.export_scene.gltf(filepath="pack.glb")
    document = Glb.parse(Path("pack.glb").read_bytes()).document
    widths = [
        2 * document["accessors"][it["primitives"][0]["attributes"]["POSITION"]]["max"][0] for it in document["meshes"]
    ]
    Path("levelsmith.toml").write_text(
        '[formats.f.lists.things]\nkind = "prop"\n'
        'model = { key = "mesh", table = { path = "assets", value = "file", via = "pack", part = "number" } }\n',
        encoding="utf-8",
    )
    assets = {"pack": {"file": "pack.glb"}} | {f"m{n}": {"pack": "pack", "number": n} for n in (0, 1)}
    things = [{"name": f"Part {n}", "position": [0, 0, 0], "mesh": f"m{n}"} for n in (0, 1)]
    Path("a.json").write_text(json.dumps({"assets": assets, "things": things}), encoding="utf-8")
    bpy.ops.import_scene.levelsmith(filepath=str(Path("a.json").absolute()))
    for number, width in enumerate(widths):
        assert marks.bounds_of(bpy.data.objects[f"Part {number}"].instance_collection) == ((0, 0, 0), (width,) * 3)


def test_an_entity_that_shows_nothing_is_a_small_box_whatever_its_scale():
    things = [{"name": f"Wall {n}", "position": [n, 0, 0], "scale": [40, 20, 10], "solid": True} for n in (1, 2)]
    Path("a.json").write_text(json.dumps({"things": things}), encoding="utf-8")
    bpy.ops.import_scene.levelsmith(filepath=str(Path("a.json").absolute()))
    wall, project = bpy.data.objects["Wall 1"], levels.project_of(bpy.context.scene)
    marker = marker_for(*expand([wall]), np.array(wall.matrix_world), project)
    assert sorted(marker.box.half) == pytest.approx([0.125, 0.25, 0.5])


def test_an_fbx_in_centimetres_is_as_large_as_its_numbers_beside_other_models():
    path = write_yard(Path("game").absolute())
    addon_utils.enable("io_scene_fbx")
    bpy.ops.mesh.primitive_cube_add(size=2)
    bpy.ops.export_scene.fbx(filepath="game/meshes/post.fbx")  # It writes 200, and says that those are centimetres.
    path.write_text(path.read_text("utf-8").replace("post.obj", "post.fbx"), encoding="utf-8")
    bpy.ops.import_scene.levelsmith(filepath=str(path))
    assert size_of_model("Post 1") == (2, 2, 2)
    assert size_of_model("Crate") == (1, 1, 1)


@pytest.mark.parametrize("is_reopened", [False, True])
def test_undoing_an_exported_deletion_and_move_brings_back_the_same_bytes(is_reopened):
    path = write_yard(Path("game").absolute())
    path.write_bytes(before := path.read_bytes().replace(b"-300.0", b"-300.123456789"))
    bpy.ops.import_scene.levelsmith(filepath=str(path))
    save("game/yard.blend")
    bpy.ops.ed.undo_push(message="Before")
    bpy.data.objects.remove(bpy.data.objects["Lamp"])
    bpy.data.objects["Lone crate"].location.x = 9
    bpy.ops.levelsmith.export()
    bpy.ops.ed.undo_push(message="After")
    assert b"Lamp" not in path.read_bytes()
    bpy.ops.ed.undo()
    if is_reopened:
        reopen("game/yard.blend")
    bpy.ops.levelsmith.export()
    assert path.read_bytes() == before
