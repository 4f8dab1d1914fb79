"""What is kept under .levelsmith/: the first release's files still count, and a damaged record loses nothing."""

import hashlib
import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.core.model.ids import id_from
from levelsmith.exporters.project.overwriting import ChangedOnDiskError
from levelsmith.scene.project import watching
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, open_blend, place, reopen, save, start_over, use_project

MODEL = Path("levels/Scene.glb")


@pytest.fixture(autouse=True)
def exported_level(empty_file):
    use_project()
    add_cube("Floor")
    place()
    export_level(bpy.context.scene)
    save()


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def keep_only(key, suffix, text):
    shutil.rmtree(".levelsmith", ignore_errors=True)
    Path(".levelsmith").mkdir()
    Path(".levelsmith", id_from(key) + suffix).write_text(text)


def test_a_level_has_one_record():
    export_level(bpy.context.scene, Path("copy.json"))
    assert sorted(path.suffix or path.name for path in Path(".levelsmith").iterdir()) == [".gitignore", ".level"]


def test_the_first_releases_hash_lets_a_copy_be_written_again():
    command = ["export", "work.blend", "-o", "out"]
    bpy.data.objects["Door"].location.x = 3
    save()
    assert main(command) == 0
    bpy.data.objects["Door"].location.x = 4
    save()
    level_id = bpy.context.scene.levelsmith.level_id
    shutil.rmtree(".levelsmith")
    assert main(command) == 1
    keep_only(f"work.blend\n{level_id}\nout/Scene.json", ".sha256", digest("out/Scene.json"))
    assert main(command) == 0
    assert json.loads(Path("out/Scene.json").read_bytes())["entities"][0]["position"][0] == 4


@pytest.mark.parametrize("is_same_blend", [True, False])
def test_the_first_releases_art_log_spares_a_teammates_model_until_the_blend_is_replaced(is_same_blend):
    del bpy.context.scene["ls_model_versions"]
    save()
    status, own = Path("work.blend").stat(), digest(MODEL)
    save("teammate.blend")
    bpy.data.objects["Floor"].location.x = 5
    export_level(bpy.context.scene)
    theirs = digest(MODEL)
    stamp = f"{status.st_size} {status.st_mtime_ns if is_same_blend else 1}"
    keep_only("work.blend", ".art.json", json.dumps([stamp, {"levels/Scene.glb": [own]}]))
    open_blend()
    reopen()
    export_level(bpy.context.scene)
    assert digest(MODEL) == (theirs if is_same_blend else own)


def test_the_first_releases_record_marks_a_level_of_a_closed_blend():
    level_id = bpy.context.scene.levelsmith.level_id
    start_over()
    save("other.blend")
    record = {"id": level_id, "name": "Scene", "blend": "work.blend", "is_unexported": True, "art": "", "glb": ""}
    keep_only(level_id, ".level", json.dumps(record))
    assert watching.rows(bpy.context.scene) == [watching.Row("Scene", is_unexported=True)]


@pytest.mark.parametrize("is_moved", [False, True])
def test_the_first_releases_digest_of_the_art_tells_whether_that_has_changed(is_moved):
    [file] = Path(".levelsmith").glob("*.level")
    as_released = "f5aad09073658bcd1fd2745f6f341f3e08409b412b94541b1b57e574a9ad7e7d"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"art": as_released}))
    open_blend()
    bpy.data.objects["Floor"].location.x = float(is_moved)
    bpy.context.view_layer.update()
    assert watching.rows(bpy.context.scene) == [watching.Row("Scene", is_open=True, is_unexported=is_moved)]


@pytest.mark.parametrize("text", ["", "[]", '{"id": "a", "histories": {"work.blend": {"writes": 3}}}'])
def test_with_a_damaged_record_exports_go_on_and_other_work_is_safe(text):
    keep_only(bpy.context.scene.levelsmith.level_id, ".level", text)
    open_blend()
    bpy.data.objects["Door"].location.x = 4
    path = export_level(bpy.context.scene).path
    path.write_text(path.read_text().replace('"Door"', '"Theirs"'))
    with pytest.raises(ChangedOnDiskError):
        export_level(bpy.context.scene)
