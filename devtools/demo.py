"""Shows the extension at work, installed from its zip in a profile that is then thrown away."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from . import environments, extension, installed_blender
from .folders import ROOT
from .process import Command, announce

SCRIPTS = Path(__file__).parent


def show(*, headless: bool) -> int:
    blender = installed_blender.find() if has_screen() and not headless else None
    with tempfile.TemporaryDirectory(prefix="levelsmith-demo-", ignore_cleanup_errors=True) as scratch:
        profile, project = Path(scratch, "profile"), Path(scratch, "project")
        profile.mkdir()
        project.mkdir()
        command = _in_window(blender, profile, project) if blender else _in_wheel(project)
        return subprocess.run(command, env={**os.environ, **extension.profile_env(profile)}, check=False).returncode


def _in_window(blender: Path, profile: Path, project: Path) -> Command:
    archive = extension.build(extension.builder_in_blender([blender]), ROOT / "dist")
    extension.install([blender], archive, profile)
    announce(f"Built {archive}\nOpening the example in {blender}. This copy is deleted when you quit Blender")
    return [blender, "--python", SCRIPTS / "demo_in_window.py", "--", project]


def _in_wheel(project: Path) -> Command:
    announce("Running without a window, on the bpy wheel. With Blender and a screen, this opens the example")
    python = environments.for_bpy(environments.default_bpy())
    archive = extension.build(extension.builder_in_wheel(python), ROOT / "dist")
    announce(f"Built {archive}")
    return [python, "-P", SCRIPTS / "demo_in_wheel.py", archive, project]


def has_screen() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
