"""The committed icons are the ones that the script draws."""

import runpy
from pathlib import Path

SCRIPT = runpy.run_path(str(Path(__file__).resolve().parents[2] / "devtools" / "tool_icons.py"))


def test_the_icons_are_up_to_date():
    found = {path.stem: path.read_bytes() for path in SCRIPT["FOLDER"].glob("*.dat")}
    assert found == {name: SCRIPT["encoded"](icon) for name, icon in SCRIPT["ICONS"].items()}
