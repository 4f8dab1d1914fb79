"""What the tools share."""

from pathlib import Path

import bpy


class ObjectModeTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"


def tool_icon(name: str) -> str:
    """Return a tool's `bl_icon`. Blender joins it to its own folder, which an absolute path overrides."""
    return str(Path(__file__).parent.parent / "icons" / name)


def key(idname: str, chord: str, repeat: bool = False, **properties: object) -> tuple[str, object, object]:
    """Return a keymap entry for a chord such as "ctrl D"."""
    *modifiers, name = chord.split()
    event = {"type": name, "value": "PRESS", "repeat": repeat, **dict.fromkeys(modifiers, True)}
    return (idname, event, {"properties": list(properties.items())} if properties else None)


PLAY_KEYS = (
    key("levelsmith.play", "F5"),
    key("levelsmith.play", "shift F5", from_here=True),
    key("levelsmith.play_in_game", "F6"),
    key("levelsmith.play_in_game", "shift F6", from_here=True),
)
