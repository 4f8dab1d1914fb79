"""An incomplete scene never overwrites good files."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, instance, new_collection, open_blend, place, save, start_over, use_project
from ..scatterers import by_nodes, mesh_object


def files(folder="levels"):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def link(group, name):
    with bpy.data.libraries.load(str(Path("kit.blend").absolute()), link=True, relative=True) as (_, wanted):
        setattr(wanted, group, [name])
    return getattr(wanted, group)[0]


def override(name):
    linked = link("objects", name)
    bpy.context.scene.collection.objects.link(linked)  # Blender 5.3 overrides only what the file uses.
    linked.override_create(remap_local_usages=True)


USES = {
    "prefab": lambda: instance(link("collections", "Camp"), (5, 0, 0)),
    "scattered prefab": lambda: by_nodes(link("collections", "Camp")),
    "collection": lambda: bpy.context.scene.collection.children.link(link("collections", "Camp")),
    "entity": lambda: bpy.context.scene.collection.objects.link(link("objects", "Bats")),
    "override": lambda: override("Bats"),
    "mesh": lambda: setattr(mesh_object(), "data", link("meshes", "Cube")),
    "material": lambda: add_cube().data.materials.append(link("materials", "Canvas")),
}


def level_with_library(use):
    add_cube("Tent").data.materials.append(bpy.data.materials.new("Canvas"))
    new_collection("Camp", bpy.data.objects["Tent"], place("spawner", "Bats"))
    save("kit.blend")
    start_over()
    bpy.context.scene.name = "town"
    use_project()
    place("player_start", "Start", (0, 9, 0))
    add_cube("Ground", location=(0, 0, -5))
    made = use()
    export_level(bpy.context.scene)
    save()
    return made


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_missing_library_stops_the_export_and_all_is_as_before_once_it_is_back(use, capfd):
    level_with_library(use)
    good, objects = files(), set(bpy.data.objects.keys())
    Path("kit.blend").rename("away")
    assert main(["export", "work.blend"]) == 1
    assert f"the library {Path('kit.blend').absolute()}" in capfd.readouterr().err
    assert files() == good
    save()
    Path("away").rename("kit.blend")
    assert main(["export", "work.blend"]) == 0
    assert (files(), set(bpy.data.objects.keys())) == (good, objects)


def test_a_library_that_lost_the_prefab_is_named_with_it():
    level_with_library(USES["prefab"])
    open_blend("kit.blend")
    bpy.data.collections["Camp"].name = "Renamed"
    save("kit.blend")
    open_blend()
    with pytest.raises(api.LevelError, match=r'kit\.blend no longer has "Camp"'):
        export_level(bpy.context.scene)


def test_a_forced_export_names_the_library_and_the_instance_stays(capfd):
    level_with_library(USES["prefab"])
    Path("kit.blend").rename("away")
    assert main(["export", "work.blend", "--force"]) == 0
    assert "kit.blend" in capfd.readouterr().err
    assert b"Bats" not in files()["town.json"]
    Path("away").rename("kit.blend")
    open_blend()
    assert "Camp Instance" in bpy.context.scene.objects


def test_a_library_that_only_editor_only_things_need_may_be_missing():
    level_with_library(USES["prefab"]).levelsmith_editor_only = True
    save()
    Path("kit.blend").unlink()
    assert main(["export", "work.blend"]) == 0


def test_a_changed_file_is_not_taken_in_while_a_library_is_missing():
    level_with_library(USES["prefab"])
    path = Path("levels/town.json")
    path.write_text(path.read_text().replace('"Start"', '"Gate"'))
    Path("kit.blend").rename("away")
    open_blend()
    for operator in (bpy.ops.levelsmith.reload, bpy.ops.levelsmith.merge):
        with pytest.raises(RuntimeError, match=r"kit\.blend"):
            operator()
    assert set(bpy.context.scene.objects.keys()) == {"Start", "Ground", "Camp Instance"}
    save()
    Path("away").rename("kit.blend")
    open_blend()
    assert set(bpy.context.scene.objects.keys()) == {"Gate", "Ground", "Camp Instance"}


def picture(name="bricks.png"):
    made = bpy.data.images.new("Made", 4, 4)
    made.file_format = "PNG"
    made.save(filepath=str(Path(name).absolute()))
    bpy.data.images.remove(made)
    return bpy.data.images.load(str(Path(name).absolute()))


def textured_level(format="default"):
    start_project(Path.cwd(), format)
    bpy.context.scene.name = "town"
    material = bpy.data.materials.new("Wall")
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = picture()
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    add_cube("Wall").data.materials.append(material)
    place("prop", "Crate")
    save()
    return texture


def has_texture():
    return "images" in Glb.parse(files()["town.glb"]).document


@pytest.mark.parametrize("content", [None, b"version https://git-lfs.github.com/spec/v1\n"], ids=["gone", "no picture"])
def test_without_its_texture_the_good_glb_stays_unless_forced(content):
    textured_level()
    export_level(bpy.context.scene)
    save()
    good = files()["town.glb"]
    Path("bricks.png").rename("away")
    if content:
        Path("bricks.png").write_bytes(content)
    open_blend()
    bpy.data.objects["Crate"].location.x = 7
    (warning,) = (it for it in export_level(bpy.context.scene).warnings if "bricks.png" in it)
    assert "town.glb was kept" in warning
    level = json.loads(files()["town.json"])
    assert (files()["town.glb"], level["entities"][0]["position"][0]) == (good, 7)
    assert level["settings"]["geometry"] == "town.glb"

    assert any("bricks.png" in it for it in export_level(bpy.context.scene, force=True).warnings)
    assert not has_texture()
    Path("away").replace("bricks.png")
    assert not any("bricks.png" in it for it in export_level(bpy.context.scene).warnings)
    assert files()["town.glb"] == good


@pytest.mark.parametrize("format", ["pvg", "babylon", "helios"])
def test_an_engines_models_stay_too(format, capfd):
    textured_level(format)
    assert main(["export", "work.blend"]) == 0
    good = {name: content for name, content in files(".").items() if name.endswith(".glb")}
    Path("bricks.png").unlink()
    main(["export", "work.blend"])
    assert "bricks.png" in capfd.readouterr().err
    assert good
    assert good.items() <= files(".").items()


def test_with_no_glb_to_keep_nothing_is_written(capfd):
    textured_level()
    Path("bricks.png").unlink()
    assert main(["export", "work.blend"]) == 1
    assert 'the image "bricks.png"' in capfd.readouterr().err
    assert files() == {}


def test_a_packed_or_unused_image_needs_no_file():
    texture = textured_level()
    texture.image.pack()
    texture.id_data.nodes.new("ShaderNodeTexImage").image = picture("spare.png")
    save()
    Path("bricks.png").unlink()
    Path("spare.png").unlink()
    open_blend()
    assert not any(".png" in it for it in export_level(bpy.context.scene).warnings)
    assert has_texture()


def test_the_missing_image_of_a_modifier_is_named():
    textured_level()
    height = bpy.data.textures.new("Height", "IMAGE")
    height.image = picture("height.png")
    bpy.data.objects["Wall"].modifiers.new("Hills", "DISPLACE").texture = height
    Path("height.png").unlink()
    with pytest.raises(api.LevelError, match=r"height\.png"):
        export_level(bpy.context.scene)
