"""The user's preferences. Installed with pip, the add-on has no entry among Blender's, and they last a session."""

from typing import Any

import bpy
from bpy.props import BoolProperty

ADDON = __name__.rsplit(".", 2)[0]


class Preferences:
    """Mixed into both the add-on's preferences and the editor's options, which stand in for them."""

    wheel_on_hover: BoolProperty(
        name="Wheel Steps on Hover",
        description="Let the wheel step a hovered entity's field, such as a spawner's count, without Ctrl. "
        "Anywhere else it still zooms",
    )


def preferences(context: bpy.types.Context) -> Any:
    addon = context.preferences.addons.get(ADDON)
    return (addon and addon.preferences) or context.window_manager.levelsmith
