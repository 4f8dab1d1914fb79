"""Chooses the Blender executable for the tests that the bpy wheel can't serve."""

import pytest

from levelsmith.devtools import debian_blender, installed_blender, system
from levelsmith.devtools.folders import is_ready
from levelsmith.devtools.requirements import DEBIAN_RELEASES


def chosen_blender(config):
    """Return its name and the command that starts it."""
    name = config.getoption("--blender") or _available_blender()
    if name in DEBIAN_RELEASES:
        return name, debian_blender.command(name)
    return name, [installed_blender.find() or give_up(config, "No Blender found. Set BLENDER, or use --window trixie")]


def give_up(config, reason):
    """Skip, unless a Blender was asked for."""
    (pytest.fail if config.getoption("--blender") else pytest.skip)(reason)


def _available_blender():
    """Prefer the user's own Blender, and never start a large download unasked."""
    if installed_blender.find() or not system.is_linux_root():
        return "own"
    return next((release for release in DEBIAN_RELEASES if is_ready(debian_blender.root_of(release))), "own")
