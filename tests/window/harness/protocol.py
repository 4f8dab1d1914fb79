"""What pytest and Blender tell each other: one line of Python literals each way for a scenario."""

from typing import NamedTuple

# Starts the line of Blender's output that holds an Outcome.
MARKER = "@scenario-outcome "


class Request(NamedTuple):
    module: str
    function: str
    arguments: dict
    folder: str
    frame_buffer: str
    screenshots: str
    docs_images: str | None


class Outcome(NamedTuple):
    status: str  # "passed", "skipped" or "failed"
    message: str = ""
