"""Runs in Blender or on the bpy wheel: installs the zip, runs one benchmark, and prints its results."""

import importlib
import json
import os
import sys
import traceback
from pathlib import Path

import bpy


def measure(name: str, archive: str, folder: str) -> None:
    # Only devtools/ is importable, so a benchmark can reach no other Levelsmith than the installed one.
    sys.path.append(str(Path(__file__).resolve().parents[1]))
    os.chdir(folder)
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    ratios = list(importlib.import_module(f"benchmarks.{name}").measure())
    setting = "{}.{}".format(*bpy.app.version)
    if not bpy.app.background:
        import gpu

        setting += f", {gpu.platform.renderer_get()}"
    marker = importlib.import_module("benchmarks.measuring").MARKER
    print(marker + json.dumps({"setting": setting, "ratios": ratios}))


def measure_and_quit() -> None:
    """Quitting in order takes long after a large scene, and the bpy wheel may hang on it."""
    status = 0
    try:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            measure(*sys.argv[-3:])
    except Exception:  # noqa: BLE001 (it is printed, and fails the run)
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    bpy.context.preferences.view.show_splash = False
    bpy.data.batch_remove(list(bpy.data.objects))
    if bpy.app.background:
        measure_and_quit()
    bpy.app.timers.register(measure_and_quit, first_interval=0.5)  # once the window is up
