"""Imports the checkout, and sets up Hypothesis."""

import runpy
from pathlib import Path

from hypothesis import HealthCheck, settings

runpy.run_path(str(Path(__file__).with_name("importing.py")))

# The same examples on every run, and no failure because a machine is busy.
settings.register_profile(
    "repeatable", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    # Here, because pytest reads options before it finds tests/window/conftest.py.
    group = parser.getgroup("window tests")
    group.addoption("--blender", help='"own", or a Debian release; if given, a missing Blender fails')
    group.addoption("--docs-images", action="store_true", help="save the manual's screenshots in docs/images")
