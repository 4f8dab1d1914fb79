"""Blender's own commands, used on levels: nothing is lost, or the designer is told."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.console import log
from levelsmith.scene.models import model_updates
from levelsmith.scene.reading import link_index
from levelsmith.scene.storage import levels, unique_ids

from ..helpers import add_cube, export, exported, place, save, select, start_over, use_project
from ..model_files import write_model

ops = bpy.ops


def from_the_menu(operator, *objects, **properties):
    """Run an operator as a click does, which enters it in Blender's history, and return the errors that it logs."""
    select(*objects)
    ops.ed.undo_push()
    log.clear()
    operator("EXEC_DEFAULT", True, **properties)
    bpy.context.view_layer.update()
    return errors()


def errors():
    return [line.text.partition(":")[0] for line in log.lines() if line.level == "error" and ":" in line.text]


def make_prefab(*objects):
    select(*objects)
    ops.levelsmith.make_prefab(name="Room")
    return bpy.context.object


def from_library(operator, type, name, **options):
    """Make the open file a library, and take something from it into a new one."""
    save("library.blend")
    start_over()
    save()
    ops.ed.undo_push()
    operator(directory=f"{Path('library.blend').absolute()}/{type}/", filename=name, **options)


def test_applying_transforms_names_the_entities_that_it_moved():
    crate = add_cube("Crate", location=(4, 4, 4))
    ops.levelsmith.make_entity(kind="prop")
    moved = [crate, place(name="Gate", location=(1, 2, 3)), make_prefab(place(location=(5, 0, 1)))]
    unmoved = [add_cube("Art", location=(9, 0, 0)), place(name="Home"), place("light", "Lamp", (2, 2, 2))]
    told = from_the_menu(ops.object.transform_apply, *moved, *unmoved)
    assert told == ['Apply Object Transform changed "Crate", "Gate", "Room"']
    ops.ed.undo()
    assert exported()["Crate"]["position"] == [4, 4, -4]
    assert errors() == told


def test_applying_scale_speaks_only_of_scale():
    wide, plain = place(name="Wide", location=(1, 0, 0)), place(name="Plain", location=(3, 0, 0))
    wide.scale.x = 2
    told = from_the_menu(ops.object.transform_apply, wide, plain, location=False, rotation=False)
    assert told == ['Apply Object Transform changed "Wide"']
    plain.location.x, wide.scale.x = 0, 3
    bpy.context.view_layer.update()
    assert errors() == told


def test_applying_a_parents_transform_leaves_its_entities_in_place():
    cart, door = add_cube("Cart", location=(1, 0, 0)), place(location=(2, 0, 0))
    door.parent = cart
    assert from_the_menu(ops.object.transform_apply, cart) == []
    assert exported()["Door"]["position"] == [3, 0, 0]


def test_set_origin_does_not_shift_a_model_away_from_its_entities():
    write_model("chest.gltf")
    use_project('[kinds.chest]\nmodel = "chest.gltf"')
    chest, _ = place("chest", "Chest", (3, 0, 0)), place("chest", "Other", (7, 0, 0))
    assert from_the_menu(ops.object.origin_set, chest, type="ORIGIN_CURSOR") == ['Set Origin changed "Chest"']
    model_updates.update_models()
    drawn = (it for it in bpy.context.evaluated_depsgraph_get().object_instances if it.parent)
    assert {it.parent.name: it.matrix_world.translation.x for it in drawn} == {"Chest": 0, "Other": 7}


@pytest.mark.parametrize("how", ["full copy", "append the scene", "paste"])
def test_links_into_and_out_of_a_prefab_follow_the_copies(how):
    if how == "paste" and bpy.app.version < (4, 3):
        pytest.skip("Blender 4.2 doesn't tell what was pasted")
    use_project('[level]\nfields.exit = { type = "ref" }')
    gate, hall = place(name="Gate"), place(name="Hall", location=(5, 0, 0))
    api.set_field(gate, "target", hall)
    api.set_field(hall, "target", gate)
    api.set_setting(bpy.context.scene, "exit", hall)
    room = make_prefab(gate)
    old_ids = {entity["id"] for entity in export("old.json")["entities"]}
    if how == "full copy":
        ops.scene.new(type="FULL_COPY")
    elif how == "append the scene":
        ops.wm.save_as_mainfile(filepath=str(Path("other.blend").absolute()), copy=True)
        ops.wm.append(directory=f"{Path('other.blend').absolute()}/Scene/", filename="Scene")
        bpy.context.window.scene = bpy.data.scenes["Scene.001"]
    else:
        select(room, hall)
        ops.view3d.copybuffer()
        start_over()
        ops.view3d.pastebuffer()
    bpy.context.view_layer.update()
    level = export()
    gate, hall = sorted(level["entities"], key=lambda entity: entity["name"])
    assert not old_ids & {gate["id"], hall["id"]}
    assert (gate["fields"]["target"]["entity"], hall["fields"]["target"]["entity"]) == (hall["id"], gate["id"])
    assert how == "paste" or level["settings"]["exit"]["entity"] == hall["id"]


def test_a_linked_copy_of_a_scene_sees_edits_made_in_the_original():
    door, original = place(), bpy.context.scene
    ops.scene.new(type="LINK_COPY")
    unique_ids.ensure_for_copied_levels()
    copy = bpy.context.scene
    bpy.context.window.scene = original
    bpy.context.view_layer.update()
    assert [node.name for node in link_index.of_scene(copy).nodes.values()] == ["Door"]
    door.name = "Gate"
    bpy.context.view_layer.update()
    assert [node.name for node in link_index.of_scene(copy).nodes.values()] == ["Gate"]


def test_a_new_prefab_stays_out_of_sight_in_a_linked_copy_of_its_scene():
    make_prefab(place())
    original = bpy.context.scene
    ops.scene.new(type="LINK_COPY")
    make_prefab(place(name="Inside"))
    original.view_layers[0].update()
    assert "Inside" not in original.view_layers[0].objects


def test_an_appended_tile_layer_brings_no_art_even_after_redo():
    write_model("rock.gltf")
    use_project('[tiles.rock]\nmodel = "rock.gltf"')
    for i, tile in enumerate(("rock", "grass")):
        ops.levelsmith.paint_tiles(tile=tile, mode="BRUSH", start=(i, 0), end=(i, 0))
    layers = export("library.json")["layers"]
    from_library(ops.wm.append, "Collection", "Tiles: ground")
    ops.ed.undo_push()
    for _ in range(2):
        bpy.context.view_layer.update()
        assert levels.is_level(bpy.context.scene)
        level = export(force=True)
        assert (level["layers"], "geometry" in level["settings"]) == (layers, False)
        drawn = bpy.context.evaluated_depsgraph_get().object_instances
        assert any(it.object.type == "MESH" and it.object.data.polygons for it in drawn)
        ops.ed.undo()
        ops.ed.redo()


@pytest.mark.skipif(bpy.app.version < (4, 3), reason="Blender 4.2 doesn't tell of a reload")
def test_reloading_a_library_keeps_what_was_added_to_an_override():
    place()
    from_library(ops.wm.link, "Object", "Door")
    api.set_tags(bpy.data.objects["Door"].override_create(remap_local_usages=True), ["wooden"])
    bpy.data.libraries[0].reload()
    bpy.context.view_layer.update()
    assert exported()["Door"]["tags"] == ["wooden"]
