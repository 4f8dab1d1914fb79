"""Builds, validates and installs the extension's zip with Blender's own tools."""

import tempfile
from pathlib import Path

from . import environments, installed_blender, wheels
from .folders import ROOT, read_manifest
from .process import Command, run

_LOCATE_BPY = "import importlib.util; print(importlib.util.find_spec('bpy').origin)"


def builder_in_blender(blender: Command) -> Command:
    return [*blender, "--command", "extension"]


def builder_in_wheel(python: Path) -> Command:
    """Return the same builder as the executable's, from the bpy wheel that `python` has."""
    bpy_folder = Path(run([python, "-X", "utf8", "-c", _LOCATE_BPY]).strip()).parent
    return [python, next(bpy_folder.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))]


def default_builder() -> Command:
    if blender := installed_blender.find():
        return builder_in_blender([blender])
    return builder_in_wheel(environments.for_bpy(environments.default_bpy()))


def build(builder: Command, folder: Path, source: Path = ROOT) -> Path:
    """Write the zip to `folder`, validate it, and return its path."""
    wheels.fetch(source)
    manifest = read_manifest(source)
    archive = folder / f"{manifest['id']}-{manifest['version']}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="levelsmith-build-") as profile:
        env = profile_env(Path(profile))
        run([*builder, "build", "--source-dir", source, "--output-filepath", archive], env=env)
        run([*builder, "validate", archive], env=env)
    return archive


def install(blender: Command, archive: Path, profile: Path) -> str:
    """Install and enable the zip in a profile, and return what Blender printed."""
    profile.mkdir(exist_ok=True)
    command = [*builder_in_blender(blender), "install-file", "--repo", "user_default", "--enable", archive]
    return run(command, env=profile_env(profile))


def profile_env(profile: Path) -> dict[str, str]:
    """Return what keeps Blender's preferences and extensions in `profile`, a folder that exists."""
    return {"BLENDER_USER_RESOURCES": str(profile)}
