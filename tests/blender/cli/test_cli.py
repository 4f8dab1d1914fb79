"""The commands that open a .blend."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
import yaml

from levelsmith.cli import main

from ..helpers import add_cube, open_blend, place, save, start_over, use_project

IN_ANOTHER_PROCESS = f"""
import runpy, sys
runpy.run_path({str(Path(__file__).parents[2] / "importing.py")!r})
from levelsmith.cli import main
sys.exit(main())
"""


def two_levels():
    use_project()
    bpy.context.scene.name = "town"
    place(location=(1, 2, 3))
    add_cube()
    bpy.context.window.scene = bpy.data.scenes.new("cave")
    place("spawner", "Bats", (4, 5, 6))
    save()


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_export_writes_every_level_and_another_process_the_same_bytes():
    two_levels()
    assert main(["export", "."]) == 0
    written = files_in("levels")
    assert sorted(written) == ["cave.json", "town.glb", "town.json"]
    assert json.loads(written["town.json"])["entities"][0]["position"] == [1, 3, -2]
    subprocess.run([sys.executable, "-c", IN_ANOTHER_PROCESS, "export", "work.blend", "-o", "again"], check=True)
    assert files_in("again") == written


@pytest.mark.parametrize("is_a_clone", [False, True])
def test_art_that_only_the_command_line_has_exported_is_exported_again(is_a_clone):
    two_levels()
    main(["export", "work.blend"])
    before = Path("levels/town.glb").read_bytes()
    if is_a_clone:
        shutil.rmtree(".levelsmith")
    open_blend()
    bpy.data.objects["Cube"].location.x = 5
    save()
    assert main(["export", "work.blend"]) == 0
    assert Path("levels/town.glb").read_bytes() != before


def test_check_writes_nothing_and_fails_while_a_file_is_stale():
    two_levels()
    assert main(["export", "work.blend", "--check"]) == 1
    assert not Path("levels").exists()
    main(["export", "work.blend"])
    assert main(["export", "work.blend", "--check"]) == 0
    bpy.data.objects["Bats"].location.x += 1
    save()
    assert main(["export", "work.blend", "--check"]) == 1


def test_force_makes_the_blend_win():
    two_levels()
    main(["export", "work.blend"])
    save()
    cave = Path("levels/cave.json")
    before = cave.read_bytes()
    cave.write_bytes(before.replace(b"Bats", b"Rats"))
    main(["export", "work.blend"])
    assert b"Rats" in cave.read_bytes()
    assert main(["export", "work.blend", "--force"]) == 0
    assert cave.read_bytes() == before


def test_one_bad_level_does_not_stop_the_others(capsys):
    two_levels()
    bpy.data.objects["Bats"].scale.z = 0
    save()
    assert main(["export", "work.blend", "--format", "yaml", "-o", "out"]) == 1
    assert 'Spawner "Bats"' in capsys.readouterr().err
    assert yaml.safe_load(Path("out/town.yaml").read_bytes())["name"] == "town"


def test_force_does_not_let_two_levels_share_a_file():
    for blend in ("a.blend", "b.blend"):
        start_over()
        place(name=blend)
        save(blend)
    assert main(["export", "a.blend", "b.blend", "--force"]) == 1
    assert b"a.blend" in Path("levels/Scene.json").read_bytes()


@pytest.mark.parametrize("content", [None, b"not a blend"])
def test_an_unreadable_blend_is_status_2(content, capsys):
    if content:
        Path("bad.blend").write_bytes(content)
    assert main(["export", "bad.blend"]) == 2
    assert "error: bad.blend: " in capsys.readouterr().err


def test_import_builds_a_blend_that_exports_the_same_files():
    two_levels()
    main(["export", "work.blend"])
    arguments = ["import", "levels/town.json", "levels/cave.json", "-o", "new.blend"]
    assert [main(arguments), main(arguments), main([*arguments, "--force"])] == [0, 1, 0]
    open_blend("new.blend")
    assert (bpy.context.scene.name, sorted(bpy.data.scenes.keys())) == ("town", ["cave", "town"])
    assert main(["export", "new.blend", "--check"]) == 0
