"""The toolbar's icons, which devtools/tool_icons.py draws."""

from pathlib import Path


def tool_icon(name: str) -> str:
    """Return a tool's `bl_icon`. Blender joins it to its own folder, which an absolute path overrides."""
    return str(Path(__file__).with_name("icons") / name)
