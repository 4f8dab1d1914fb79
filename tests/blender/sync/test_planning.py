"""Planning an export changes neither the .blend nor the disk."""

from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.core.project_file.presets import PRESETS, project_text
from levelsmith.scene.sync.export_plan import plan_export
from levelsmith.scene.sync.exporting import export_level, prepare_export

from ..helpers import add_cube, instance, new_collection, place, use_project
from ..scatterers import by_nodes


def plain(value):
    for convert in ("to_dict", "to_list"):
        if hasattr(value, convert):
            return getattr(value, convert)()
    return value


def blend_data():
    data = {(type(it).__name__, it.name): {key: plain(it[key]) for key in it.keys()} for it in bpy.data.user_map()}  # noqa: SIM118
    for scene in bpy.data.scenes:
        names = (spec.identifier for spec in scene.levelsmith.bl_rna.properties if not spec.is_readonly)
        data["level", scene.name] = {name: getattr(scene.levelsmith, name) for name in names}
    return data | {("place", obj.name): obj.matrix_basis.copy() for obj in bpy.data.objects}


def disk():
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in Path().rglob("*")}


def copy_as_a_script_does(obj):
    obj.users_collection[0].objects.link(obj.copy())


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("preset", ["default", "babylon"])
def test_planning_changes_nothing(preset, force):
    use_project(project_text(PRESETS[preset]))
    scene, floor, gate = bpy.context.scene, add_cube("Floor"), place("door", "Gate")
    export_level(scene)
    bpy.ops.levelsmith.new_level(name="house")
    front = place("door", "Front")
    assert front.name not in scene.objects
    api.set_field(gate, "target", {"level": "house", "entity": front["ls_id"]})
    bpy.context.window.scene = scene
    instance(new_collection("Room", place("door", "Hatch"), in_scene=False), (3, 0, 0))
    by_nodes(place("door", "Scattered"))
    floor.modifiers.new("Bevel", "BEVEL")
    copy_as_a_script_does(gate)
    job = prepare_export(scene, force=force)
    copy_as_a_script_does(front)  # The checks read the level that a door leads to.
    before = blend_data(), disk()
    export = plan_export(job)
    assert (blend_data(), disk()) == before
    assert {"Gate", "Gate.001", "Hatch", "Scattered"} <= {entity.name for entity in export.level.entities}
    assert {export.path, export.art.file} <= set(export.stale_files())
