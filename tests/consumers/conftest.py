"""Gives exported files to the libraries that the engines are built on, which `dev.py test consumers` installs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import levelsmith

HERE = Path(__file__).parent
collect_ignore = ["loaders"]  # They are a suite of their own, which needs compilers and no bpy.


@pytest.fixture(autouse=True)
def empty_file(tmp_path, monkeypatch):
    import bpy

    levelsmith.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    monkeypatch.chdir(tmp_path)


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


def output_of(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def node_script(script, package):
    modules = Path(os.environ.get("NODE_PATH", ""))
    require(shutil.which("node") and (modules / package).is_dir(), package)
    return lambda *paths: json.loads(output_of("node", HERE / script, *paths))


@pytest.fixture(scope="session")
def babylon():
    return node_script("babylon.mjs", "@babylonjs/core")


@pytest.fixture(scope="session")
def threejs():
    return node_script("threejs.mjs", "three")


@pytest.fixture(scope="session")
def playcanvas():
    return node_script("playcanvas.mjs", "playcanvas")


@pytest.fixture(scope="session")
def recast():
    return node_script("recast.mjs", "recast-navigation")


@pytest.fixture(scope="session")
def gltf_errors():
    return node_script("validate_gltf.cjs", "gltf-validator")


@pytest.fixture(scope="session")
def run_with_raylib():
    python = os.environ.get("LEVELSMITH_RAYLIB_PYTHON")
    require(python, "raylib")
    # raylib loads a model only once it has a window.
    screen = ["xvfb-run", "--auto-servernum"] if sys.platform == "linux" else []
    require(not screen or shutil.which(screen[0]), "Xvfb")
    return lambda script, *arguments: output_of(*screen, python, HERE / script, *arguments).splitlines()


@pytest.fixture(scope="session")
def raylib(run_with_raylib):
    return lambda path: json.loads(run_with_raylib("load_in_raylib.py", path)[-1])


@pytest.fixture(scope="session")
def yaml_cpp(tmp_path_factory):
    require(shutil.which("g++") and Path("/usr/include/yaml-cpp").is_dir(), "yaml-cpp")
    program = tmp_path_factory.mktemp("yaml-cpp") / "read_helios"
    output_of("g++", "-std=c++17", HERE / "read_helios.cpp", "-lyaml-cpp", "-o", program)
    return lambda *paths: output_of(program, *paths).splitlines()
