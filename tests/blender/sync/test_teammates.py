"""What a teammate does to a level's file reaches the .blend that has its prefabs, solids and tiles, in any format."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.exporters.level_files import read_level_file
from levelsmith.scene.project import open_and_save
from levelsmith.scene.sync import comparison
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, import_file, open_blend, place, save, select, start_over, use_project
from ..model_files import write_model

ops = bpy.ops.levelsmith


def solid(obj):
    select(obj)
    ops.set_solid(how="WALL")
    return obj


def start(preset="default"):
    use_project(project_text(PRESETS[preset]))
    nest = place("spawner", "Nest", (5, 0, 0), heading=1)
    api.set_field(nest, "count", 3)
    api.set_field(place("trigger", "Alarm", (3, 0, 1)), "targets", [nest])
    place("camera", "Eye", (0, -9, 4)).rotation_euler.x = 1
    return solid(add_cube("Rock", location=(-6, 0, 1)))


def publish():
    path = export_level(bpy.context.scene).path
    save()
    return path


def as_teammate(path, edit):
    """Edit the level from its file alone, and come back to the .blend as it was saved."""
    start_over()
    import_file(path)
    edit()
    ops.export()
    with open_and_save.opening_as_saved():
        open_blend()


def colliders():
    return [obj for obj in bpy.context.scene.objects if obj.get("ls_kind") == "collider"]


def collider_xs(path):
    return sorted(entity.position[0] for entity in read_level_file(path).level.entities if entity.kind == "collider")


def move_collider():
    min(colliders(), key=lambda obj: obj.location.x).location.x -= 1


@pytest.mark.parametrize("take_in", ["reload", "merge"])
@pytest.mark.parametrize("preset", ["default", "pvg", "helios"])
def test_an_edit_to_a_solids_collider_is_kept(preset, take_in):
    start(preset)
    solid(add_cube("Wall", location=(2, 4, 1)))
    path = publish()
    as_teammate(path, move_collider)
    bpy.data.objects["Wall"].location.x = 3
    getattr(ops, take_in)()
    ops.export()
    assert collider_xs(path) == [-7, 3]
    assert (len(colliders()), bpy.data.objects["Rock"].location.x) == (1, -6)


def test_a_solids_deleted_collider_stays_deleted():
    start()
    path = publish()
    as_teammate(path, lambda: bpy.data.objects.remove(colliders()[0]))
    solid(add_cube("Wall", location=(2, 4, 1)))
    ops.reload()
    ops.export()
    assert collider_xs(path) == [2]


def test_a_solid_prop_stays_solid_when_it_is_moved_or_gets_another_model():
    use_project()
    write_model(Path("big.glb").absolute())
    solid(place("prop", "Crate", (1, 0, 0)))
    path = publish()
    as_teammate(path, lambda: setattr(bpy.data.objects["Crate"], "location", (4.1, 0, 0)))
    ops.reload()
    assert not colliders()
    publish()
    api.set_field(bpy.data.objects["Crate"], "model", "big.glb")
    ops.export()
    with open_and_save.opening_as_saved():
        open_blend()
    ops.reload()
    assert not colliders()


@pytest.mark.parametrize("preset", ["default", "pvg", "babylon", "helios"])
def test_what_the_file_cannot_hold_is_neither_a_conflict_nor_a_change(preset):
    start(preset)
    ops.paint_tiles(tile="grass", mode="BRUSH", start=(0, 0), end=(0, 0))
    path = publish()
    assert comparison.compare_with_file(bpy.context.scene, path).changes == []

    def edit():
        bpy.data.objects.remove(bpy.data.objects["Alarm"])
        bpy.data.objects["Nest"].location.x = 7

    as_teammate(path, edit)
    place("door", "Gate")
    ops.merge()
    ops.export()
    names = {entity.name for entity in read_level_file(path).level.entities}
    assert names & {"Alarm", "Gate", "Nest"} == {"Gate", "Nest"}
    nest = bpy.data.objects["Nest"]
    assert (nest.location.x, api.get_field(nest, "count"), "Eye" in bpy.data.objects) == (7, 3, True)
    assert nest.rotation_euler.z == pytest.approx(1, abs=1e-3)


def test_reloading_an_engines_file_leaves_the_model_of_the_tiles_as_it_is():
    start("pvg")
    ops.paint_tiles(tile="grass", mode="BRUSH", start=(0, 0), end=(0, 0))
    model = publish().with_suffix(".glb")
    before = model.read_bytes()
    ops.reload()
    ops.export()
    assert model.read_bytes() == before


def camp():
    select(start(), bpy.data.objects["Nest"])
    ops.make_prefab(name="Camp")
    ops.place_prefab(prefab="Camp", location=(20, 0, 0))


def test_unpacking_keeps_the_id_and_name_of_a_solids_collider():
    camp()
    path = publish()
    before = path.read_bytes()
    ops.unpack_prefab()
    ops.export()
    assert path.read_bytes() == before


def test_an_edit_to_the_collider_of_one_instance_leaves_the_other():
    camp()
    path = publish()
    as_teammate(path, move_collider)
    ops.reload()
    ops.export()
    assert (collider_xs(path), len(colliders())) == ([-7, 9], 1)


def test_a_link_that_only_the_blend_holds_follows_a_teammates_rename():
    use_project(project_text(PRESETS["helios"]))
    town, gate = bpy.context.scene, place("door", "Gate")
    ops.new_level(name="house")
    api.set_field(place("door", "Back"), "target", gate)
    bpy.context.window.scene = town
    as_teammate(publish(), lambda: setattr(bpy.data.objects["Gate"], "name", "Arch"))
    ops.reload()
    assert api.get_field(bpy.data.objects["Back"], "target") == {"level": "Scene", "entity": "Arch"}
