"""What reaches the terminal is text, and a project is found in any locale."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.scene import feedback

from ..helpers import add_cube, import_file, place, save, use_project
from .test_cli import IN_ANOTHER_PROCESS

pytestmark = pytest.mark.slow

NAME = "a\x1b[31m\x07\x9b\rb"
SHOWN = r"a\u001b[31m\u0007\u009b"


def is_text(printed):
    return printed.replace("\n", "").isprintable()


def write_level(path, x=0):
    door = {"id": "d", "kind": "door", "name": NAME, "position": [x, 0, 0], "fields": {NAME: 1}}
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps({"levelsmith": 1, "id": "town0001", "name": "town", "entities": [door]}))


@pytest.mark.parametrize(
    "command",
    [
        ["check", "."],
        ["diff", "one.json", "two.json"],
        ["merge", "levels/town.json", "one.json", "two.json"],
        ["convert", "one.json", "-o", "out", "--format", "helios"],
        ["export", "work.blend"],
        ["check", f"{NAME}.json"],
        ["schema", ".", NAME],
    ],
    ids=lambda command: command[0],
)
def test_a_command_shows_control_characters_as_text(command, capfd):
    use_project()
    for x, path in enumerate(("levels/town.json", "one.json", "two.json")):
        write_level(path, x)
    import_file("levels/town.json")
    add_cube(NAME)
    save()
    capfd.readouterr()
    main(command)
    printed = "".join(capfd.readouterr())
    assert SHOWN in printed
    assert is_text(printed)


def test_blender_shows_them_as_text_too(capfd):
    use_project()
    door = place(name=NAME)
    capfd.readouterr()
    bpy.ops.levelsmith.export()
    door.scale.x = 0
    with pytest.raises(RuntimeError) as error:
        bpy.ops.levelsmith.export()
    feedback.alert(NAME, NAME)
    printed = "".join(capfd.readouterr())
    assert SHOWN in printed
    assert SHOWN in str(error.value)
    assert is_text(printed + str(error.value))


@pytest.fixture(params=["C", "de_DE.ISO-8859-1"])
def locale(request, tmp_path):
    """Python would otherwise take the C locale for UTF-8 by itself."""
    if request.param != "C":
        command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / request.param]
        if not shutil.which("localedef") or subprocess.run(command, capture_output=True, check=False).returncode:
            pytest.skip("there is no way to make a Latin-1 locale here")
    return os.environ | {"LC_ALL": request.param, "LOCPATH": str(tmp_path), "PYTHONUTF8": "0"}


@pytest.fixture
def maps():
    Path("карты").mkdir()
    Path("карты/levelsmith.toml").touch()
    bpy.context.scene.name = "город"
    save("карты/мир.blend")
    place()
    add_cube()
    save("карты/мир.blend")
    return Path("карты")


@pytest.mark.skipif(sys.platform != "linux", reason="only there do file names depend on the locale")
def test_a_command_exports_a_project_whose_name_the_locale_lacks(locale, maps):
    command = [sys.executable, "-c", IN_ANOTHER_PROCESS, "export", maps]
    done = subprocess.run(command, env=locale, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert rb"\u0433\u043e\u0440\u043e\u0434.json" in done.stdout
    assert sorted(path.name for path in (maps / "levels").iterdir()) == ["город.glb", "город.json"]


IN_A_SCRIPT = f"""
import os, runpy
runpy.run_path({str(Path(__file__).parents[2] / "importing.py")!r})
import bpy, levelsmith
levelsmith.register()
bpy.ops.wm.open_mainfile(filepath=os.getcwd() + {"/карты/мир.blend"!a})
bpy.ops.wm.save_mainfile()
try:
    bpy.ops.levelsmith.export()
except RuntimeError as error:
    print(ascii(error), flush=True)
os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there do file names depend on the locale")
def test_a_script_is_told_to_use_utf8(locale, maps):
    done = subprocess.run([sys.executable, "-c", IN_A_SCRIPT], env=locale, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode("latin-1")
    assert b"Use a UTF-8 locale" in done.stdout
    assert "Traceback" not in (done.stdout + done.stderr).decode("latin-1")
