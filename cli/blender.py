"""Starts Blender's module for the commands that open a .blend. The others never import it."""

from pathlib import Path

from ..core import progress
from ..core.errors import ReadError, blenders_message
from .reporting import CallError


def start() -> None:
    progress.note("Starting Blender")
    try:
        import bpy  # noqa: F401
    except ImportError as error:
        raise CallError(
            f"This command needs Blender ({error}). Run it as `blender --command levelsmith ...`, or install "
            'Levelsmith with `pip install ".[blender]"`'
        ) from None
    from .. import registration

    registration.register()


def open_blend(path: Path) -> None:
    import bpy

    if not path.is_file():
        raise ReadError("there is no such file", file=path)
    progress.note(f"Opening {path.name}")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise ReadError(f"Blender can't open it: {blenders_message(error)}", file=path) from None
