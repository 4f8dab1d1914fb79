import math
from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith import api
from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.storage import entities
from levelsmith.scene.sync import exporting

from ..blender.helpers import add_cube, import_file, place, save
from ..engine_scenes import copy_of

TO_GAME = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def new_game(format):
    start_project(Path.cwd(), format)
    bpy.context.scene.name = "town"
    save()


def export():
    bpy.context.view_layer.update()
    return exporting.export_level(bpy.context.scene)


def add_art():
    """A mirrored, stretched child with a JPEG texture, under a turned parent with a plain colour."""
    parent = add_cube("Tower", location=(4, 2, 1), rotation=(0.3, 0.5, 0.7))
    parent.data.materials.append(bpy.data.materials.new("Plain"))
    child = add_cube("Flag", location=(0, 0, 3), scale=(1, 1, 1))
    child.parent, child.scale = parent, (-1, 0.5, 2)
    image = bpy.data.images.new("Cloth", 16, 16)
    image.file_format = "JPEG"
    image.save(filepath=str(Path("cloth.jpg").absolute()))
    material = bpy.data.materials.new("Cloth")
    material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(Path("cloth.jpg").absolute()))
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    child.data.materials.append(material)
    return [parent, child]


def test_raylib_loads_the_model_with_blenders_bounds(raylib, gltf_errors):
    new_game("pvg")
    art = add_art()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=260, y_subdivisions=260, size=20)
    art.append(bpy.context.object)
    place("collider", "Far Away", (100, 100, 100))
    export()
    path = Path("assets/scenes/town.glb")
    points = np.array([TO_GAME[:3, :3] @ (obj.matrix_world @ v.co) for obj in art for v in obj.data.vertices])
    model = raylib(path)
    assert np.allclose(model["bounds"], [points.min(axis=0), points.max(axis=0)], atol=1e-4)
    assert sum(model["vertices"]) > 65535 >= max(model["vertices"])
    assert model["triangles"] == 2 * 260**2 + 24
    assert model["longest_edge"] <= math.hypot(2, 4) + 1e-4
    assert 16 in model["texture_widths"]
    nodes = Glb.parse(path.read_bytes()).document["nodes"]
    assert {key for node in nodes for key in node} == {"name", "mesh"}
    assert gltf_errors(path) == []


def test_raylib_places_merged_and_shared_tiles(raylib, gltf_errors):
    new_game("default")
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5, segments=8, ring_count=4)
    bpy.ops.export_scene.gltf(filepath=str(Path("ball.glb").absolute()))
    bpy.ops.object.delete()
    with Path("levelsmith.toml").open("a", encoding="utf-8") as project:
        project.write('\n[tiles.ball]\nmodel = "ball.glb"\n')
    bpy.ops.levelsmith.paint_tiles(tile="floor", mode="RECTANGLE", start=(0, 0), end=(69, 1))
    bpy.ops.levelsmith.paint_tiles(tile="ball", mode="RECTANGLE", start=(70, 2), end=(71, 2))
    [path] = export().companions
    model = raylib(path)
    assert np.allclose(model["bounds"], [(0, -0.5, 0), (72, 0.5, 3)], atol=1e-4)
    assert model["triangles"] == 140 * 10 + 2 * 48  # A floor has no underside.
    assert model["longest_edge"] == pytest.approx(math.sqrt(2))
    assert gltf_errors(path) == []


@pytest.mark.parametrize("format", ["default", "babylon", "helios"])
def test_every_model_passes_the_validator(format, gltf_errors):
    new_game(format)
    add_art()
    models = [path for path in export().companions if path.suffix == ".glb"]
    assert len(models) == (3 if format == "helios" else 1)
    assert gltf_errors(*models) == []


def test_the_validator_would_notice(gltf_errors):
    Path("bad.glb").write_bytes(Glb({"asset": {"version": "2.0"}, "nodes": [{"mesh": 7}]}).to_bytes())
    assert [error["code"] for error in gltf_errors("bad.glb")] == ["UNRESOLVED_REFERENCE"]


@pytest.mark.parametrize("edited", [False, True])
def test_babylon_puts_each_mesh_and_camera_where_blender_shows_it(edited, babylon, tmp_path):
    import_file(copy_of("babylon", tmp_path))
    objects = bpy.data.objects
    if edited:
        objects["Bench"].rotation_euler, objects["Bench"].scale = (0.4, -1.1, 2.5), (2, 3, 0.5)
        objects["Lathe"].rotation_euler, objects["Lathe"].scale = (math.pi / 2, 0.2, 0), (3, 3, 3)
        objects["Cone"].parent, objects["Robot"].location = objects["Robot"], (1, 2, 3)
        place("trigger", "Zone", (1, 2, 3)).rotation_euler = (0.1, 0.2, 3)
        place("camera", "Crane", (7, -7, 5)).rotation_euler = (1.1, 0, 0.8)
    found = babylon(export().path)
    shown = [obj for obj in entities.in_scene(bpy.context.scene) if obj.name in found]
    assert len(shown) == (12 if edited else 10)
    for obj in shown:
        matrix = np.array(found[obj.name]["matrix"]).reshape(4, 4).T
        # A primitive's scale is in its lengths.
        own = obj.matrix_world.normalized() if obj.type == "MESH" else obj.matrix_world
        expected = TO_GAME @ np.array(own) @ (np.eye(4) if obj.type == "CAMERA" else TO_GAME.T)
        assert np.allclose(matrix, expected, atol=5e-4), obj.name
        if obj.type == "MESH":
            assert found[obj.name]["size"] == pytest.approx(obj.dimensions.xzy[:], abs=0.01), obj.name


def test_yaml_cpp_converts_each_value_of_a_new_project(yaml_cpp):
    new_game("helios")
    for name in ("010", "null", "a: b", "Tür 扉"):
        place("spawner", name)
    api.set_field(place("door", "Gate", (1, 2, 3)), "size", [1, 3, 0.00002])
    place("collider", "Wall").rotation_euler.z = math.radians(30)
    place("camera", "Eye")
    place("light", "Lamp")
    add_cube()
    lines = yaml_cpp(export().path, *Path().glob("*.hve*"), "Assets/Scenes/Main_Scene.hvescn")
    assert {
        *(f'{name}.name "{name}"' for name in ("010", "null", "a: b", "Tür 扉")),
        'town.components.SceneRoot.scene_path "Scenes/town.hvescn"',
        "Gate.components.Transform.position 1 3 -2",
        "Gate.components.BoxCollider.half_extents 0.5 1.5 1e-05",
        "Gate.components.BoxCollider.flags 1",
        "Wall.components.Transform.rotation 0.965926 0 0.258819 0",
        'Wall.components.RigidBody.body_type "Static"',
        'Eye.components.Camera.render_schedule ""',
        "Lamp.components.PointLight.intensity 1",
        'Level Geometry.components.MeshRenderer.material_path ""',
        "Meshes/Cube.hvemesh.Handle 100",
    } <= set(lines)
    values = dict(line.rsplit(" ", 1) for line in lines)
    assert values["StartingScene"] == values["Scenes/Main_Scene.hvescn.Handle"]


def test_yaml_cpp_reads_an_edited_scene_as_before_but_for_the_edit(yaml_cpp, tmp_path):
    path = copy_of("helios", tmp_path)
    before = yaml_cpp(path)
    import_file(path)
    bpy.data.objects["123"].scale.x = 4
    api.set_field(bpy.data.objects["Lookout"], "fov", 70)
    assert "Lookout.components.RenderLayers.mask 8" in before
    assert [line for line in yaml_cpp(export().path) if line not in before] == [
        "Lookout.components.Camera.fov_degrees 70",
        "123.components.Transform.scale 4 2 1",
        "123.components.BoxCollider.half_extents 2 1 0.5",
    ]


@pytest.mark.parametrize("how", ["HULL", "MESH"])
def test_the_collision_file_is_valid(gltf_errors, how):
    new_game("default")
    bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.levelsmith.set_solid(how=how)
    export()
    assert gltf_errors(Path("levels/town.collision.glb").absolute()) == []
