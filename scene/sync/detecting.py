"""Imports a file that no format knows, with a layout that is detected in it."""

from pathlib import Path

import bpy

from ...core.files.disk import read_if_any, write_atomically
from ...core.project.settings import PROJECT_FILE_NAME
from ...exporters import detection
from .. import projects
from ..storage import levels
from . import importing


class Trial:
    """Shows the file under one set of guesses after another. Each is a whole import, which can be taken back."""

    def __init__(self, path: Path) -> None:
        self.path, self.found = path, detection.detect([path])
        self.project_file = (projects.require_for_file(path).root or self.found.home) / PROJECT_FILE_NAME
        self.choices: detection.Choices | None = None
        """Those that are shown."""
        self.outcome: detection.Outcome | None = None
        self._project_before: bytes | None = None
        self._scene_before = bpy.context.scene
        self._new_scenes: list[bpy.types.Scene] = []

    @property
    def summary(self) -> str:
        return f"Imported {self.path.name}. The layout that was detected in it is in {self.project_file}"

    def show(self, choices: detection.Choices) -> None:
        if choices == self.choices:
            return
        self.take_back()
        outcome = detection.planned(self.found, self.project_file.parent, choices)
        self._project_before = read_if_any(self.project_file)
        detection.save(outcome)
        self.outcome, known = outcome, set(levels.all_levels())
        try:
            for file in reversed(importing.read_levels([self.path])):
                importing.import_and_show(file)
            self.choices = choices
        finally:
            self._new_scenes = [scene for scene in levels.all_levels() if scene not in known]
            if self.choices is None:
                self.take_back()

    def take_back(self) -> None:
        if self._new_scenes:
            importing.show(self._scene_before)
            objects = [obj for scene in self._new_scenes for obj in scene.objects]
            own_data = [obj.data for obj in objects if obj.type in ("CAMERA", "LIGHT")]
            bpy.data.batch_remove([*self._new_scenes, *objects, *own_data])
        # What someone else has made of the project file meanwhile stays.
        if self.outcome and read_if_any(self.project_file) == self.outcome.content:
            if self._project_before is None:
                self.project_file.unlink()
            else:
                write_atomically(self.project_file, self._project_before)
            projects.refresh(self._scene_before)
        self.choices, self.outcome, self._new_scenes = None, None, []
