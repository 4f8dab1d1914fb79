import tomllib
from pathlib import Path

import bpy
import pytest

from levelsmith.core.console import log
from levelsmith.scene import projects
from levelsmith.scene.project import loaders


@pytest.fixture
def project_file(tmp_path):
    file = tmp_path / "game/levelsmith.toml"
    file.parent.mkdir()
    file.write_text("# Mine\n[kinds.chest]\n")
    bpy.ops.wm.save_as_mainfile(filepath=str(file.with_name("game.blend")))
    return file


def look_at_files():
    projects.refresh(bpy.context.scene)
    loaders.keep_fresh(bpy.context.scene)


def test_the_button_writes_a_loader_and_lists_it_once(project_file):
    for folder in ("src", "./src/"):
        bpy.ops.levelsmith.generate_loader(language="rust", folder=folder)
    bpy.ops.levelsmith.generate_loader(language="c", folder="", keep_fresh=False)
    assert "pub struct Chest" in (project_file.parent / "src/levelsmith.rs").read_text()
    assert project_file.with_name("levelsmith.h").exists()
    assert tomllib.loads(project_file.read_text())["loaders"] == [{"language": "rust", "folder": "src"}]


def test_an_export_brings_it_up_to_date(project_file):
    bpy.ops.levelsmith.generate_loader(language="c", folder="../engine")
    bpy.ops.levelsmith.define_field(owner="chest", field="gold", type="int")
    bpy.ops.levelsmith.place(kind="chest")
    bpy.ops.levelsmith.export()
    assert "int64_t gold;" in Path("engine/levelsmith.h").read_text()


def test_nothing_is_made_outside_the_project_unasked(project_file):
    project_file.write_text('loaders = [{ language = "c", folder = "../other" }, { language = "c" }]')
    look_at_files()
    assert project_file.with_name("levelsmith.h").exists()
    assert not Path("other").exists()


def test_a_file_of_the_users_is_kept_and_reported_once(project_file):
    mine = project_file.with_name("levelsmith.h")
    mine.write_text("int mine;")
    with pytest.raises(RuntimeError, match="Levelsmith didn't write it"):
        bpy.ops.levelsmith.generate_loader(language="c", folder="")
    assert "loaders" not in project_file.read_text()
    project_file.write_text('[[loaders]]\nlanguage = "c"')
    log.clear()
    look_at_files()
    look_at_files()
    assert ["didn't write it" in line.text for line in log.lines()] == [True]
    assert mine.read_text() == "int mine;"
