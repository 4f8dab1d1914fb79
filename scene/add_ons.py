"""Runs Blender's own importers and exporters."""

import contextlib
import io
from collections.abc import Callable, Iterator

from ..core.errors import LevelError

GLTF = "io_scene_gltf2"


@contextlib.contextmanager
def quietly(add_on: str | None, error_for: Callable[[str], LevelError]) -> Iterator[None]:
    """Enable an add-on for the operators inside, keep them quiet, and turn the cause of a failure into an error."""
    import addon_utils  # Late, because it is bpy that puts it on the path.

    if add_on and not addon_utils.check(add_on)[1]:
        addon_utils.enable(add_on)
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            yield
    except (RuntimeError, OSError) as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise error_for(lines[-1].removeprefix("Error: ")) from None
