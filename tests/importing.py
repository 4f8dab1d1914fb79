"""Makes the checkout importable as `levelsmith`, whatever its folder is called. Run it with `runpy.run_path`."""

import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

spec = importlib.util.spec_from_file_location(
    "levelsmith", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
)
sys.modules["levelsmith"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["levelsmith"])
