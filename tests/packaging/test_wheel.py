"""The Python package: what it holds, and that its command works without Blender."""

import sys
import tomllib
import venv
import zipfile

from levelsmith.devtools.process import run, succeeds


def test_holds_the_product_and_nothing_else(wheel, product_files):
    with zipfile.ZipFile(wheel) as file:
        names = {name for name in file.namelist() if ".dist-info/" not in name}
    assert names == {f"levelsmith/{name}" for name in product_files}


def test_command_works_without_bpy(wheel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    venv.create(tmp_path / "venv", symlinks=sys.platform != "win32")
    programs = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run([sys.executable, "-m", "pip", f"--python={tmp_path / 'venv'}", "install", wheel])
    assert not succeeds([programs / "python", "-c", "import bpy"])

    run([programs / "levelsmith", "new", "game", "--preset", "isometric"])
    project = tomllib.loads((tmp_path / "game/levelsmith.toml").read_text(encoding="utf-8"))
    assert project["space"]["up"] == "z"
