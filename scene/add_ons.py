"""Runs Blender's own importers and exporters. Whether their add-ons are enabled is up to the user."""

import contextlib
import io
from collections.abc import Callable, Iterator

from ..core.cache import UNTIL_LOAD
from ..core.errors import LevelError

GLTF, FBX = "io_scene_gltf2", "io_scene_fbx"
LABELS = {GLTF: "glTF 2.0", FBX: "FBX"}

_missed: set[str] = UNTIL_LOAD.keep(set())


def is_enabled(add_on: str) -> bool:
    import addon_utils  # Late, because it is bpy that puts it on the path.

    return bool(addon_utils.check(add_on)[1])


def missing() -> list[str]:
    """Return the add-ons that this file has needed, and that are still disabled."""
    return [add_on for add_on in sorted(_missed) if not is_enabled(add_on)]


@contextlib.contextmanager
def quietly(add_on: str | None, error_for: Callable[[str], LevelError]) -> Iterator[None]:
    """Keep an add-on's operators inside quiet, and turn the cause of a failure into an error."""
    if add_on and not is_enabled(add_on):
        _missed.add(add_on)
        label = LABELS[add_on]
        raise error_for(f"Blender's {label} add-on is disabled. Click Enable {label} at the top of the Level tab")
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            yield
    except (RuntimeError, OSError) as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise error_for(lines[-1].removeprefix("Error: ")) from None
