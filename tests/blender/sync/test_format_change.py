"""The project's `format` changes, and each level's next export puts its new file in place of its old."""

import itertools
import json
import shutil
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.exporters.level_files import read_level_file

from ...killing import forks, is_killed_at
from ..helpers import open_blend, place, save, use_project

pytestmark = [pytest.mark.slow, *forks]
ops = bpy.ops.levelsmith
LAYOUT = '[formats.f.lists.e]\nkind = "spawner"\nfields.count = "count"\n'


def set_format(name):
    Path("levelsmith.toml").write_text(f'format = "{name}"\n{LAYOUT}')


def start(format="json"):
    set_format(format)
    use_project(Path("levelsmith.toml").read_text())
    bpy.context.scene.name = "town"
    api.set_field(place("spawner", "Rats"), "count", 11)
    ops.export()
    save()


def pull():
    (path,) = Path("levels").iterdir()
    text = path.read_text()
    assert text.count(": 11") == 1
    path.write_text(text.replace(": 11", ": 77"))


def levels():
    files = (read_level_file(path) for path in sorted(Path("levels").glob("[!.]*")))
    return [(it.source.path.name, it.format.name, it.level.entities[0].fields["count"]) for it in files]


changes = pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("json", "yaml", "town.yaml"),
        ("yaml", "json", "town.json"),
        ("json", "f", "town.json"),
        ("f", "yaml", "town.yaml"),
    ],
)


@changes
def test_the_command_line_carries_a_pulled_change_over(old, new, name):
    start(old)
    pull()
    set_format(new)
    for _ in range(2):
        assert main(["export", "."]) == 0
        assert levels() == [(name, new, 77)]


@changes
@pytest.mark.parametrize("take_in", ["merge", "reload"])
def test_an_open_level_has_to_take_the_pulled_change_in_first(old, new, name, take_in):
    start(old)
    pull()
    set_format(new)
    before = levels()
    with pytest.raises(RuntimeError, match="has changed on disk"):
        ops.export()
    assert levels() == before
    getattr(ops, take_in)()
    ops.export()
    assert levels() == [(name, new, 77)]


def test_the_format_may_change_back_before_the_blend_is_saved():
    start()
    set_format("yaml")
    ops.export()
    pull()
    set_format("json")
    assert main(["export", "."]) == 0
    assert levels() == [("town.json", "json", 77)]


def test_a_copy_in_another_folder_leaves_the_former_file():
    start()
    set_format("yaml")
    assert main(["export", ".", "-o", "copies"]) == 0
    assert (levels(), Path("copies/town.yaml").exists()) == ([("town.json", "json", 11)], True)


def test_an_engines_file_is_kept_aside_for_what_only_it_holds(capsys):
    start("f")
    file = Path("levels/town.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"music": "rain"}))
    before = file.read_bytes()
    set_format("json")
    assert main(["export", "."]) == 0
    (copy,) = Path(".levelsmith").rglob("town.json")
    assert copy.read_bytes() == before
    assert copy.as_posix() in capsys.readouterr().err


@pytest.mark.parametrize("cause", ["read-only", "symbolic link", "line 1"])
def test_a_former_file_that_may_not_go_stops_the_export(cause):
    start()
    file = Path("levels/town.json")
    if cause == "read-only":
        file.chmod(0o444)
    elif cause == "symbolic link":
        file.symlink_to(file.rename("town.json").absolute())
    else:
        file.write_text("<<<<<<< HEAD\n" + file.read_text())
    set_format("yaml")
    with pytest.raises(RuntimeError, match=cause):
        ops.export()
    assert list(Path("levels").iterdir()) == [file]


def test_a_read_only_level_file_keeps_its_geometry_from_being_written():
    start()
    Path("levels/town.json").chmod(0o444)
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="read-only"):
        ops.export()
    assert not Path("levels/town.glb").exists()


def test_after_any_kill_there_is_one_file():
    start()
    set_format("yaml")
    shutil.copytree("levels", "before")
    outcomes = []
    while is_killed_at(len(outcomes), ops.export):
        open_blend()
        outcomes.append(levels())
        shutil.rmtree("levels")
        shutil.copytree("before", "levels")
        open_blend()
    found = [outcome for outcome, _ in itertools.groupby(outcomes)]
    assert found == [[("town.json", "json", 11)], [("town.yaml", "yaml", 11)]]
