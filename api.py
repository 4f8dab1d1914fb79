"""The scripting interface: `bpy.context.window_manager.levelsmith.api`, or with pip `from levelsmith import api`.

Values are spelled as in the level file, in the game's axes and units. Mistakes raise `LevelError`.
"""

from .core.errors import LevelError
from .scene.events import subscribe, unsubscribe
from .scene.field_access import get_field, set_field

__all__ = ["LevelError", "get_field", "set_field", "subscribe", "unsubscribe"]
