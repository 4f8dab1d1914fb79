"""The keys inside a drag and inside Play, which users can change like any other.

An add-on can't have a modal keymap. These are ordinary ones that no editor uses, and the event loops look into them.
"""

import bpy
from bpy.props import EnumProperty

DRAG_KEYMAP, PLAY_KEYMAP = "Levelsmith: While Dragging", "Levelsmith: While Playing"
_DEFAULTS = {
    DRAG_KEYMAP: {
        "CANCEL": ("ESC", "RIGHTMOUSE"),
        "CONFIRM": ("RET", "NUMPAD_ENTER"),
        "TURN_RAMP": ("R",),
        "REMOVE_CORNER": ("BACK_SPACE",),
    },
    PLAY_KEYMAP: {
        "STOP": ("ESC", "F5"),
        "FORWARD": ("W", "UP_ARROW"),
        "BACK": ("S", "DOWN_ARROW"),
        "LEFT": ("A", "LEFT_ARROW"),
        "RIGHT": ("D", "RIGHT_ARROW"),
        "TURN_LEFT": ("Q",),
        "TURN_RIGHT": ("E",),
        "RESET_CAMERA": ("R",),
        "SHOW_WIRES": ("V",),
        "USE_CAMERAS": ("C",),
    },
}


class LEVELSMITH_OT_inner_key(bpy.types.Operator):
    """Stands for what a key does during a drag or while playing"""

    bl_idname = "levelsmith.inner_key"
    bl_label = "Key"
    bl_options = {"INTERNAL"}

    action: EnumProperty(
        name="Action",
        items=[(name, name.replace("_", " ").title(), "") for actions in _DEFAULTS.values() for name in actions],
    )


def action_of(event: bpy.types.Event, keymap: str = DRAG_KEYMAP) -> str:
    """Return what a key or button stands for, pressed or let go. Modifiers don't count, since a drag uses them."""
    keys = bpy.context.window_manager.keyconfigs.user.keymaps.get(keymap)
    if keys is None:  # Blender makes the user's copy at its next redraw.
        return next((action for action, types in _DEFAULTS[keymap].items() if event.type in types), "")
    found = (item for item in keys.keymap_items if item.active and item.type == event.type)
    return next((str(getattr(item.properties, "action", "")) for item in found), "")


def pressed(event: bpy.types.Event) -> str:
    return action_of(event) if event.value in ("PRESS", "DOUBLE_CLICK") else ""


classes = (LEVELSMITH_OT_inner_key,)


def register() -> None:
    configs = bpy.context.window_manager.keyconfigs
    if configs.addon is None:
        return
    for name, actions in _DEFAULTS.items():
        configs.default.keymaps.new(name)  # The user gets a copy only of the keymaps that are here too.
        items = configs.addon.keymaps.new(name).keymap_items
        for action, types in actions.items():
            for type in types:
                items.new(LEVELSMITH_OT_inner_key.bl_idname, type, "PRESS").properties.action = action


def unregister() -> None:
    configs = bpy.context.window_manager.keyconfigs
    for config in filter(None, (configs.addon, configs.default)):
        for name in _DEFAULTS:
            if name in config.keymaps:
                config.keymaps.remove(config.keymaps[name])
