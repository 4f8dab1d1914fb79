"""Starts Blender's module for the commands that open a .blend. The others never import it."""

from pathlib import Path

from ..core import progress
from ..core.errors import ReadError, blenders_message
from .reporting import CallError, note


def start() -> None:
    progress.note("Starting Blender")
    try:
        import bpy
    except ImportError as error:
        raise CallError(
            f"This command needs Blender ({error}). Run it as `blender --command levelsmith ...`, or install "
            'Levelsmith with `pip install ".[blender]"`'
        ) from None
    from .. import registration
    from ..scene import add_ons

    registration.register()
    for add_on, label in add_ons.LABELS.items():
        if bpy.app.background and not add_ons.is_enabled(add_on):  # There is no button, and no preferences are saved.
            note(f"Blender's {label} add-on is disabled. It is used for this command only")
            bpy.ops.preferences.addon_enable(module=add_on)


def open_blend(path: Path) -> None:
    import bpy

    if not path.is_file():
        raise ReadError("there is no such file", file=path)
    progress.note(f"Opening {path.name}")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise ReadError(f"Blender can't open it: {blenders_message(error)}", file=path) from None
