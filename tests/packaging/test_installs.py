"""Each way of installing runs the main job, from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from levelsmith.devtools import extension
from levelsmith.devtools.folders import ROOT
from levelsmith.devtools.process import run

from ..executable import chosen_blender
from ..git import git

BUILD_A_LEVEL = """
import sys, bpy
if not bpy.app.binary_path:
    import levelsmith
    levelsmith.register()
bpy.ops.wm.read_homefile(use_empty=True)
bpy.context.scene.name = "town"
bpy.ops.mesh.primitive_plane_add(size=10)
bpy.ops.levelsmith.place(kind="player_start", name="Start", location=(0, 0, 0))
bpy.ops.levelsmith.place(kind="light", name="T\\u00fcr \\u6249", location=(1, 2, 3))
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
"""


DISABLE_GLTF = """
import bpy
bpy.ops.preferences.addon_disable(module="io_scene_gltf2")
bpy.ops.wm.save_userpref()
"""

EXPORT_ALL = """
import sys, bpy
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])
bpy.ops.levelsmith.export_all()
assert "io_scene_gltf2" not in bpy.context.preferences.addons
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my spël"


def runner(command, **env):
    def call(*arguments, status=0):
        done = subprocess.run([*command, *arguments], env=os.environ | env, capture_output=True, input=b"", check=False)
        printed = (done.stdout + done.stderr).decode(errors="replace")
        assert done.returncode == status, printed
        assert "Traceback" not in printed
        return printed

    return call


def files_in(profile):
    """Leave out the caches of Python and of Blender."""
    paths = (path for path in profile.rglob("*") if path.is_file() and not {"__pycache__", ".cache"} & set(path.parts))
    return {path: path.stat().st_mtime_ns for path in paths}


def run_the_main_job(levelsmith, script, game):
    levelsmith("new", game)
    script(BUILD_A_LEVEL, game / "town.blend")
    levelsmith("export", game)
    entities = json.loads((game / "levels/town.json").read_bytes())["entities"]
    assert {entity["name"]: entity["position"] for entity in entities} == {"Start": [0, 0, 0], "Tür 扉": [1, 3, -2]}
    assert (game / "levels/town.glb").read_bytes().startswith(b"glTF")
    levelsmith("generate", game, "--language", "c", "-o", game)
    assert "LS_KIND_LIGHT" in (game / "levelsmith.h").read_text(encoding="utf-8")


@pytest.fixture
def git_url(tmp_path):
    """A repository of the working tree, so that what isn't committed yet is tested too."""
    git("init", "--bare", tmp_path / "source.git")
    for command in (["add", "--all"], ["commit", "--message=Source"]):
        git("-C", ROOT, f"--git-dir={tmp_path / 'source.git'}", f"--work-tree={ROOT}", *command)
    return f"git+{(tmp_path / 'source.git').as_uri()}"


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_pip(source, request, game, tmp_path):
    home = tmp_path / "venv"
    venv.create(home, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": home})
    # Lending this environment's bpy saves installing a gigabyte.
    Path(paths["purelib"], "lent.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    found = request.getfixturevalue(source)
    # pip 23.2, which comes with Python 3.11.7, takes a git URL without a host only if it has no name before it.
    wanted = f"levelsmith[blender] @ {found.as_uri()}" if source == "wheel" else found
    run([sys.executable, "-m", "pip", f"--python={home}", "install", "--no-compile", wanted])

    # A Windows console's code page lacks most of Unicode.
    levelsmith = runner([Path(paths["scripts"], "levelsmith")], PYTHONIOENCODING="cp437")
    run_the_main_job(levelsmith, runner([Path(paths["scripts"], "python"), "-c"]), game)
    other = ROOT / "tests/town/levels/house.json"
    assert '\\u6249": removed' in levelsmith("diff", game / "levels/town.json", other, status=1)


def test_the_zip_runs_every_command_in_a_clean_profile(archive, game, tmp_path, pytestconfig):
    _, blender = chosen_blender(pytestconfig)
    extension.install(blender, archive, tmp_path / "profile")
    env = extension.profile_env(tmp_path / "profile")
    levelsmith = runner([*blender, "--command", "levelsmith"], **env)
    in_background = runner([*blender, "--background", "--python-exit-code", "1", "--python-expr"], **env)
    in_background(DISABLE_GLTF)
    profile = files_in(tmp_path / "profile")
    run_the_main_job(levelsmith, lambda script, blend: in_background(script, "--", blend), game)
    (game / "levels/town.glb").unlink()
    in_background(EXPORT_ALL, "--", game / "empty.blend")
    assert (game / "levels/town.glb").read_bytes().startswith(b"glTF")
    assert files_in(tmp_path / "profile") == profile, "The preferences and the extension's own folder stay as they are"

    town, as_yaml, theirs = game / "levels/town.json", game / "yaml/town.yaml", game / "theirs.json"
    levelsmith("check", game)
    levelsmith("convert", town, "-o", as_yaml.parent, "--format", "yaml")
    levelsmith("import", as_yaml, "-o", tmp_path / "again.blend")
    assert (tmp_path / "again.blend").is_file()
    theirs.write_bytes(town.read_bytes().replace(b"[1, 3, -2]", b"[4, 3, -2]"))
    assert "[4, 3, -2]" in levelsmith("diff", town, theirs, status=1)
    levelsmith("merge", shutil.copy(town, game / "base.json"), town, theirs)
    assert town.read_bytes() == theirs.read_bytes()
    levelsmith("map", game, "-o", game / "map.svg")
    assert b"town" in (game / "map.svg").read_bytes()
    with (game / "levelsmith.toml").open("a", encoding="utf-8") as project:
        project.write('\n[commands]\nplay = ["no-such-game", "{file}"]\n')
        project.write('[level]\nfields.song = { type = "enum", values = { file = "a.h", pattern = "[a-z]+" } }\n')
    (game / "a.h").write_text("SONG(lullaby)")
    assert '"lullaby"' in levelsmith("schema", game)
    assert "--trust" in levelsmith("play", town, status=1)
    assert "Install it with pip" in levelsmith("git-setup", game, status=2)
    assert "no such file" in levelsmith("export", game / "absent.blend", status=2)
