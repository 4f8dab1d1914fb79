"""LDtk and Tiled maps in Blender: where their kinds go, and where they are exported to."""

import json
from pathlib import Path

import bpy
import pytest

from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.level_files import levels_in, read_level_file
from levelsmith.scene.storage import levels

from ...other_editors import objects, sample, tile_layer, tmx, world, write
from ..helpers import export, import_file, reopen, save, use_project


def lever_fields():
    return levels.project_of(bpy.context.scene).kinds["Lever"].fields


def test_without_a_project_the_kinds_wait_in_the_scene():
    import_file(write("maps/world.ldtk", world()))
    assert bpy.context.scene.name == "hall"
    assert "vault" in bpy.data.scenes
    reopen()
    assert lever_fields()["pulls"].max == 9
    export("hall.json")
    assert read_level_file(Path("hall.json")).level.entities == levels_in(Path("maps/world.ldtk"))[0].level.entities
    assert not list(Path().rglob("*.toml"))

    write("game/levelsmith.toml", '# Mine\n[space]\nup = "z"\nunits_per_meter = 10\n')
    save("game/work.blend")
    project = project_for(Path("game"))
    assert project.kinds["Gate"].defaults["size"] == [10, 20, 10]
    assert lever_fields()["needs"].values == ("none", "Gold", "Iron")


def test_in_a_project_it_is_exported_in_the_projects_format():
    use_project('format = "yaml"  # Ours\n')
    source = write("levels/world.ldtk", world())
    before = source.read_bytes()
    import_file(source)
    assert Path("levelsmith.toml").read_text().startswith('format = "yaml"  # Ours\n')
    assert lever_fields()["opens"].kinds == ("Gate",)
    bpy.ops.levelsmith.export()
    file = read_level_file(Path("levels/hall.yaml"))
    assert file.level.entities[0].fields["opens"] == {"level": "vault", "entity": "gate"}
    assert file.level.layers == levels_in(source)[0].level.layers
    assert source.read_bytes() == before

    changed, project_text = world(), Path("levelsmith.toml").read_text()
    changed["levels"][0]["layerInstances"][0]["entityInstances"][0]["px"] = [24, 32]
    import_file(write(source, changed))
    bpy.ops.levelsmith.export()
    assert read_level_file(Path("levels/hall.yaml")).level.entities[0].position == (1.5, 0.5, 1.5)
    assert Path("levelsmith.toml").read_text() == project_text


def test_an_unsaved_blend_joins_the_maps_project():
    write("game/levelsmith.toml", "")
    import_file(tmx(objects('<object id="1" type="chest" x="8" y="8"/>'), "game/art/town.tmx"))
    bpy.ops.levelsmith.export()
    assert read_level_file(Path("game/levels/town.json")).level.entities[0].kind == "chest"
    assert "chest" in project_for(Path("game")).kinds


@pytest.mark.parametrize("name", ["world.ldtk", "world.json"])
def test_even_a_forced_export_leaves_the_source(name):
    source = write(name, world())
    import_file(source)
    with pytest.raises(RuntimeError, match="belongs to LDtk, whose files are only read"):
        export(name, force=True)
    assert json.loads(source.read_bytes()) == world()


@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize("handedness", ["right", "left"])
def test_the_map_reads_from_above_as_in_its_editor(up, handedness):
    use_project(f'[space]\nup = "{up}"\nhandedness = "{handedness}"\n')
    import_file(tmx(tile_layer("0,0,0,0,0,1") + objects('<object id="1" name="Here" x="40" y="24"/>')))
    assert bpy.data.objects["Here"].location[:] == (2.5, -1.5, 0)
    drawn = bpy.context.evaluated_depsgraph_get().object_instances
    points = [it.matrix_world @ v.co for it in drawn if it.object.type == "MESH" for v in it.object.data.vertices]
    assert [f(point[axis] for point in points) for axis in (0, 1) for f in (min, max)] == pytest.approx([2, 3, -2, -1])


@pytest.mark.parametrize("name", ["Typical_TopDown_example.ldtk", "isometric.tmx", "orthogonal-complex.tmj"])
def test_a_sample_comes_out_of_blender_as_it_went_in(name):
    import_file(sample(name))
    export("out.json")
    wanted, found = levels_in(sample(name))[0].level, read_level_file(Path("out.json")).level
    assert found.layers == wanted.layers
    assert {it.id: it.fields for it in found.entities} == {it.id: it.fields for it in wanted.entities}
    by_id = {it.id: it for it in found.entities}
    for entity in wanted.entities:
        assert by_id[entity.id].position == pytest.approx(entity.position, abs=2e-4)
