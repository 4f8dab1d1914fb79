"""Makes the checkout importable as `levelsmith`, whatever its folder is called, and sets up Hypothesis."""

import importlib.util
import sys
from pathlib import Path

from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

spec = importlib.util.spec_from_file_location(
    "levelsmith", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
)
sys.modules["levelsmith"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["levelsmith"])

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
