"""A level's .glb is written by the .blend that has its art, and by no other."""

import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.exporters.project.overwriting import OverwriteError
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, open_blend, place, reopen, save, use_project


def start(preset):
    use_project(project_text(PRESETS[preset]))
    place()
    path = export_level(bpy.context.scene).path
    save()
    return path.with_name("Scene.glb")


@pytest.mark.parametrize("preset", ["default", "pvg", "babylon", "helios"])
def test_a_clone_exports_art_that_was_saved_before_its_first_export(preset):
    model = start(preset)
    add_cube("Floor")
    save()
    export_level(bpy.context.scene)
    before = model.read_bytes()
    shutil.rmtree(".levelsmith")
    open_blend()
    bpy.data.objects["Floor"].location.x = 5
    export_level(bpy.context.scene)
    assert model.read_bytes() != before


@pytest.mark.parametrize("preset", ["default", "pvg"])
def test_art_that_another_blend_has_added_since_is_not_replaced(preset):
    model = start(preset)
    add_cube("Sketch")
    save("older.blend")
    open_blend()
    add_cube("Floor")
    export_level(bpy.context.scene)
    before = model.read_bytes()
    open_blend("older.blend")
    assert any("made in another .blend" in warning for warning in export_level(bpy.context.scene).warnings)
    assert model.read_bytes() == before


@pytest.mark.parametrize("preset", ["default", "pvg", "babylon", "helios"])
def test_a_blend_whose_art_is_behind_keeps_the_newer_model_until_forced(preset):
    model = start(preset)
    add_cube("Floor")
    export_level(bpy.context.scene)
    save()
    older = model.read_bytes()
    save("teammate.blend")
    bpy.data.objects["Floor"].location.x = 5
    export_level(bpy.context.scene)
    newer = model.read_bytes()
    assert newer != older
    open_blend()
    if preset == "helios":
        with pytest.raises(OverwriteError, match=r"Scene\.glb has changed on disk"):
            export_level(bpy.context.scene)
    else:
        assert any("the file was kept" in warning for warning in export_level(bpy.context.scene).warnings)
    assert model.read_bytes() == newer
    export_level(bpy.context.scene, force=True)
    assert model.read_bytes() == older


def test_art_that_is_put_back_as_it_was_is_written_and_so_is_a_model_that_was_cut_off():
    model = start("default")
    add_cube("Floor")
    export_level(bpy.context.scene)
    first = model.read_bytes()
    for x in (5, 0):
        bpy.data.objects["Floor"].location.x = x
        export_level(bpy.context.scene)
    assert model.read_bytes() == first
    model.write_bytes(first[:30])
    export_level(bpy.context.scene)
    assert model.read_bytes() == first


def teammate_moves_the_floor():
    """Export a floor, then have another .blend move it and export. The first .blend is open again afterwards."""
    add_cube("Floor")
    export_level(bpy.context.scene)
    save()
    save("teammate.blend")
    bpy.data.objects["Floor"].location.x = 5
    export_level(bpy.context.scene)
    save("teammate.blend")
    open_blend()


def test_art_that_has_changed_on_both_sides_is_replaced_only_by_force():
    model = start("default")
    teammate_moves_the_floor()
    theirs = model.read_bytes()
    bpy.data.objects["Floor"].location.x = 7
    with pytest.raises(OverwriteError, match=r"Scene\.glb has changed on disk and so has the art"):
        export_level(bpy.context.scene)
    assert model.read_bytes() == theirs
    for x, force in ((7, True), (8, False)):
        before = model.read_bytes()
        bpy.data.objects["Floor"].location.x = x
        export_level(bpy.context.scene, force=force)
        assert model.read_bytes() != before


def test_taking_back_a_change_that_came_with_a_pulled_blend_is_written():
    model = start("default")
    teammate_moves_the_floor()
    theirs = model.read_bytes()
    shutil.copy("teammate.blend", "work.blend")
    open_blend()
    bpy.data.objects["Floor"].location.x = 0
    reopen()
    export_level(bpy.context.scene)
    assert model.read_bytes() != theirs


def test_saving_does_not_make_old_art_count_as_changed():
    model = start("default")
    teammate_moves_the_floor()
    theirs = model.read_bytes()
    for name in ("work.blend", "copy.blend"):
        reopen(name)
        export_level(bpy.context.scene)
        assert model.read_bytes() == theirs


@pytest.mark.parametrize("is_clone", [False, True])
def test_a_change_is_written_again_after_git_has_restored_the_model(is_clone):
    model = start("default")
    add_cube("Floor")
    export_level(bpy.context.scene)
    committed = model.read_bytes()
    save()
    if is_clone:
        shutil.rmtree(".levelsmith")
    open_blend()
    bpy.data.objects["Floor"].location.x = 5
    export_level(bpy.context.scene)
    changed = model.read_bytes()
    model.write_bytes(committed)
    export_level(bpy.context.scene)
    assert model.read_bytes() == changed != committed


def test_a_stretched_model_does_not_stop_an_export_that_keeps_newer_art():
    model = start("babylon")
    add_cube("Tree")
    export_level(bpy.context.scene)
    shutil.copy(model, "public/tree.glb")
    prop = place("prop", "Pine")
    prop["lv_model"], prop.scale.z = "public/tree.glb", 2
    teammate_moves_the_floor()
    assert Path("public/tree.scale_1_2_1.glb").exists()
    assert any("the file was kept" in warning for warning in export_level(bpy.context.scene).warnings)


def test_newer_art_is_kept_under_any_name_that_a_layout_gives_it():
    use_project(project_text(PRESETS["pvg"]) + '[formats.pvg]\ngeometry_file = "res/{level}/art.glb"\n')
    teammate_moves_the_floor()
    theirs = Path("res/Scene/art.glb").read_bytes()
    export_level(bpy.context.scene)
    assert Path("res/Scene/art.glb").read_bytes() == theirs


def test_a_model_that_is_left_over_is_named():
    start("pvg")
    floor = add_cube("Floor")
    assert not any("Scene.glb" in warning for warning in export_level(bpy.context.scene).warnings)
    bpy.data.objects.remove(floor)
    assert any("the game will load Scene.glb" in warning for warning in export_level(bpy.context.scene).warnings)


def open_in_a_new_clone():
    shutil.rmtree(".levelsmith")
    open_blend()


@pytest.mark.parametrize("is_renamed", [False, True])
def test_newer_art_is_kept_in_another_clone_and_under_another_name(is_renamed):
    model = start("default")
    teammate_moves_the_floor()
    open_in_a_new_clone()
    if is_renamed:
        bpy.ops.levelsmith.rename_level(name="city")
        model = model.with_name("city.glb")
    theirs = model.read_bytes()
    assert any("the file was kept" in warning for warning in export_level(bpy.context.scene).warnings)
    assert model.read_bytes() == theirs


@pytest.mark.parametrize("preset", ["default", "pvg", "babylon", "helios"])
def test_a_clone_changes_art_that_was_exported_after_the_save_and_renames_its_level(preset):
    start(preset)
    floor = add_cube("Floor")
    export_level(bpy.context.scene)
    floor.location.x = 5
    save()
    export_level(bpy.context.scene)
    open_in_a_new_clone()
    bpy.ops.levelsmith.rename_level(name="city")
    (model,) = Path().rglob("city.glb")
    before = model.read_bytes()
    bpy.data.objects["Floor"].location.x = 7
    export_level(bpy.context.scene)
    assert model.read_bytes() != before


@pytest.mark.parametrize("has_their_tower", [False, True])
def test_a_blend_of_the_first_release_replaces_a_model_of_its_own_objects_only(has_their_tower):
    model = start("default")
    floor = add_cube("Floor")
    export_level(bpy.context.scene)
    del bpy.context.scene["ls_model_versions"]
    floor.location.x = 5
    save()
    if has_their_tower:
        add_cube("Tower")
        export_level(bpy.context.scene)
    before = model.read_bytes()
    open_in_a_new_clone()
    export_level(bpy.context.scene)
    assert (model.read_bytes() == before) == has_their_tower
