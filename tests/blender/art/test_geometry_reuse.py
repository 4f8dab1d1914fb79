"""Unchanged art is neither exported nor written again, and no change to it is missed."""

import math
from pathlib import Path

import bpy
import pytest

from levelsmith.core.files.gltf import Glb
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.scene.art import meshes
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, new_collection, use_project


@pytest.fixture
def runs(monkeypatch):
    """Count the runs of the real glTF exporter."""
    real, calls = meshes._run_gltf_exporter, []
    monkeypatch.setattr(meshes, "_run_gltf_exporter", lambda scene: calls.append(1) or real(scene))
    return calls


def textured_cube():
    bpy.ops.mesh.primitive_cube_add()
    cube, material = bpy.context.object, bpy.data.materials.new("Stone")
    if material.node_tree is None:
        material.use_nodes = True
    cube.data.materials.append(material)
    tree = material.node_tree
    texture, shader = tree.nodes.new("ShaderNodeTexImage"), tree.nodes["Principled BSDF"]
    texture.image = bpy.data.images.new("Stone", 2, 2)
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return cube, material, texture, shader


def own_material(obj):
    obj.material_slots[0].link = "OBJECT"
    obj.material_slots[0].material = bpy.data.materials.new("Moss")


def export():
    bpy.ops.export_scene.levelsmith(filepath=str(Path("Scene.json").absolute()))
    return Path("Scene.glb").read_bytes()


def test_moving_an_entity_leaves_the_geometry_alone(runs):
    textured_cube()
    bpy.ops.levelsmith.place(kind="spawner")
    export()
    written = Path("Scene.glb").stat()
    bpy.context.object.location.x = 3
    export()
    assert len(runs) == 1
    assert (Path("Scene.glb").stat().st_ino, Path("Scene.glb").stat().st_mtime_ns) == (
        written.st_ino,
        written.st_mtime_ns,
    )


@pytest.mark.parametrize("preset", ["default", "babylon"])
def test_an_export_reads_unchanged_art_once(preset, monkeypatch):
    use_project(project_text(PRESETS[preset]))
    textured_cube()
    model = export_level(bpy.context.scene).art.file
    bpy.ops.levelsmith.place(kind="spawner")
    real, opened = Path.open, []
    monkeypatch.setattr(Path, "open", lambda path, *args, **more: opened.append(path) or real(path, *args, **more))
    export_level(bpy.context.scene)
    assert opened.count(model) == 1


def test_bevelled_art_gives_the_same_bytes_each_time():
    for index in range(12):
        bpy.ops.mesh.primitive_cube_add(size=1 + index)
        bpy.context.object.modifiers.new("Bevel", "BEVEL").segments = 1 + index % 4
    assert len({export() for _ in range(4)}) == 1


def test_plain_meshes_are_recognised_without_an_update_of_the_whole_scene():
    textured_cube()
    bpy.ops.levelsmith.place(kind="spawner", name="Bats")
    export()
    bpy.context.view_layer.update()
    updated = []

    def note(_scene, depsgraph):
        updated.extend(update.id.name for update in depsgraph.updates)

    bpy.app.handlers.depsgraph_update_post.append(note)
    try:
        export()
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(note)
    assert "Bats" not in updated


@pytest.mark.parametrize("is_modified", [False, True])
def test_each_change_that_a_script_makes_reaches_the_file(is_modified):
    cube, material, texture, shader = textured_cube()
    if is_modified:
        cube.modifiers.new("Triangulate", "TRIANGULATE")
    changes = {
        "place": lambda: setattr(cube.location, "x", 2),
        "name": lambda: setattr(cube, "name", "Rock"),
        "vertex": lambda: setattr(cube.data.vertices[0].co, "z", -3),
        "uv": lambda: setattr(cube.data.uv_layers[0].uv[0].vector, "x", 0.9),
        "smoothing": cube.data.shade_smooth,
        "material's name": lambda: setattr(material, "name", "Granite"),
        "culling": lambda: setattr(material, "use_backface_culling", True),
        "socket": lambda: setattr(shader.inputs["Roughness"], "default_value", 0.125),
        "node": lambda: setattr(texture, "interpolation", "Closest"),
        "pixels": lambda: texture.image.pixels.foreach_set([1.0] * 16),
        "pixels again": lambda: texture.image.pixels.foreach_set([0.0, 1.0] * 8),
        "link": material.node_tree.links.clear,
        "the object's own material": lambda: own_material(cube),
        "modifier": lambda: cube.modifiers.new("Bevel", "BEVEL"),
    }
    before = export()
    for name, change in changes.items():
        change()
        now = export()
        assert now != before, name
        before = now


@pytest.mark.parametrize("is_through_parent", [False, True])
def test_a_move_that_the_scene_has_not_evaluated_reaches_the_file(is_through_parent):
    cube = textured_cube()[0]
    target, parent = bpy.data.objects.new("Target", None), bpy.data.objects.new("Parent", None)
    markers = new_collection("Markers", target)
    bpy.context.scene.collection.objects.link(parent)
    cube.parent = parent
    (parent if is_through_parent else cube).constraints.new("COPY_LOCATION").target = target
    before = export()
    assert export() == before
    markers.objects.foreach_set("location", [1, 2, 3])
    assert export() != before


def test_turned_art_has_the_rotation_that_the_first_release_wrote():
    """Or an upgrade would make each .glb stale. Near a pitch of 90 degrees, Blender's rounding shows most."""
    add_cube(rotation=(0.3, math.pi / 2 - 1e-4, 0.7))
    [node] = Glb.parse(export()).document["nodes"]
    assert node["rotation"] == pytest.approx([-0.140506, 0.140540, -0.692972, 0.693034], abs=5e-6)
