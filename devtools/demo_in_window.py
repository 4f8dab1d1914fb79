"""Runs in Blender at start-up: opens the example in the folder that ends the command line."""

import sys

import bpy


def open_example() -> None:
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
        bpy.ops.levelsmith.open_example(directory=sys.argv[-1])


if __name__ == "__main__":
    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(open_example, first_interval=0.1)  # once the window is up
