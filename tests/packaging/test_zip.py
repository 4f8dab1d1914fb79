"""The extension's zip: what it holds, and that Blender takes it and lets go of it."""

import fnmatch
import json
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from levelsmith.devtools import extension
from levelsmith.devtools.folders import read_manifest
from levelsmith.devtools.process import run

WHEEL_TAGS = {
    "linux-x64": "manylinux*_x86_64",
    "macos-arm64": "macosx*_arm64",
    "macos-x64": "macosx*_x86_64",
    "windows-arm64": "win_arm64",
    "windows-x64": "win_amd64",
}


def test_holds_the_product_and_nothing_else(archive, product_files):
    wheels = {path.removeprefix("./") for path in read_manifest()["wheels"]}
    with zipfile.ZipFile(archive) as file:
        names = {name for name in file.namelist() if not name.endswith("/")}
    pyyaml = {name for name in names if name.startswith("wheels/yaml/")}
    assert names - pyyaml == product_files | wheels | {"blender_manifest.toml", "LICENSE"}
    assert {name for name in pyyaml if not name.endswith(".py")} == {"wheels/yaml/LICENSE"}
    assert "examples/starter/levelsmith.toml" in names


def test_passes_the_validator_with_the_official_tags(builder, archive):
    scripts = next(folder for folder in builder[-1].parents if folder.name == "scripts")
    tags = scripts / "modules/_bpy_internal/extensions/tags.py"
    assert "Success" in run([*builder, "validate", f"--valid-tags={tags}", archive])


@pytest.mark.parametrize("python", ["cp311", "cp313", "cp314"])
def test_has_a_pyyaml_wheel_wherever_there_is_one(python):
    manifest = read_manifest()
    unserved = [
        platform
        for platform in manifest["platforms"]
        if not fnmatch.filter(manifest["wheels"], f"*/pyyaml-*-{python}-{WHEEL_TAGS[platform]}.whl")
    ]
    assert unserved == (["windows-arm64"] if python == "cp311" else [])


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="PyYAML has a wheel for this Python")
def test_yaml_is_written_and_read_on_windows_on_arm(archive, tmp_path):
    script = Path(__file__).with_name("without_a_wheel.py")
    output = run([sys.executable, "-P", script, archive, tmp_path], env=extension.profile_env(tmp_path))
    assert "Traceback" not in output
    assert [path.name.split("-")[0] for path in tmp_path.glob("extensions/.local/**/*.dist-info")] == ["tomlkit"]
    (door,) = yaml.safe_load((tmp_path / "town.yaml").read_bytes())["entities"]
    assert (door["name"], door["position"]) == ("T\u00fcr", [4, 3, -2])


@pytest.fixture(scope="module")
def life_cycle(archive, tmp_path_factory):
    """What life_cycle.py saw, in a Blender with a clean profile."""
    profile = tmp_path_factory.mktemp("profile")
    report = profile / "report.json"
    script = Path(__file__).with_name("life_cycle.py")
    output = run([sys.executable, "-P", script, archive, report], env=extension.profile_env(profile))
    assert "Traceback" not in output
    return json.loads(report.read_text(encoding="utf-8"))


def test_its_wheels_install_with_the_c_parser(life_cycle):
    assert life_cycle["has_c_parser"]


def test_enabling_adds_the_public_names(life_cycle):
    added = set(life_cycle["enabled"]) - set(life_cycle["before"])
    expected = {"operator levelsmith.place", "property WindowManager.levelsmith", "tool levelsmith.level"}
    assert expected <= added


@pytest.mark.parametrize("moment", ["disabled", "disabled_again"])
def test_disabling_leaves_nothing_behind(life_cycle, moment):
    assert life_cycle[moment] == life_cycle["before"]


def test_enabling_again_gives_the_same(life_cycle):
    assert life_cycle["enabled_again"] == life_cycle["enabled"]
