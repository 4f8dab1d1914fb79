"""Merges what changed in a level's file into the open level.

While any conflict is unresolved, nothing is merged and the file still counts as changed, so nothing can be lost.
"""

from dataclasses import dataclass, field

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.comparing.merge import Merged
from ...core.comparing.three_way import Conflict
from ...core.edits.space_conversion import convert_level
from ...core.model.level import Level
from ...core.project.settings import Project
from ...exporters.comparing.version import with_new_names
from ...exporters.format import LevelFile
from ...exporters.round_trip import RoundTrip
from .. import events
from ..migration.preparing import prepare
from ..objects.missing_data import require_libraries
from ..storage import own_file
from . import file_ids, importing, solid_edits


@dataclass
class Dispute:
    conflicts: list[Conflict] = field(default_factory=list)
    for_them: dict[Conflict, bool] = field(default_factory=dict)
    """The choices so far. One lapses when either side changes the value again, which makes it another conflict."""

    def keys_for_them(self) -> set[str]:
        return {conflict.key for conflict, is_taken in self.for_them.items() if is_taken}

    def unresolved(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts if conflict not in self.for_them]


disputes: dict[int, Dispute] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`."""


def merge(scene: bpy.types.Scene, file: LevelFile) -> list[Conflict]:
    """Merge a level's own file into it, unless there are conflicts without a choice. Return those."""
    require_libraries(scene, "merged with its file")
    dispute = disputes.setdefault(scene.session_uid, Dispute())
    project = prepare(scene)
    trip = _round_trip(scene, project, file)
    merged = _merged(scene, project, trip.read_back, file, dispute.keys_for_them())
    dispute.conflicts = merged.conflicts
    if unresolved := dispute.unresolved():
        return unresolved
    del disputes[scene.session_uid]
    untouched = solid_edits.untouched(solid_edits.colliders_in(scene, trip.read_back, project), merged.level)
    importing.write_into(scene, trip.completing(merged.level), file.source.project, untouched, file.source)
    own_file.set_parsed_base(scene, file)
    file_ids.assign(scene, merged.their_ids)
    events.emit("after_import", scene=scene, path=file.source.path, format=file.format.name)
    return []


def is_contained(scene: bpy.types.Scene, project: Project, file: LevelFile) -> bool:
    """Tell whether a file already holds every change that was made here, as it does after git has merged them."""
    merged = _merged(scene, project, _round_trip(scene, project, file).read_back, file, set())
    theirs = convert_level(with_new_names(file).level, merged.level.space, project)
    return not merged.conflicts and not file.format.diff_levels(theirs, merged.level, project)


def _round_trip(scene: bpy.types.Scene, project: Project, file: LevelFile) -> RoundTrip:
    # Where the base is missing, the file lends its exact numbers, so that rounding isn't taken for an edit.
    return file_ids.round_trip_of(scene, file, (own_file.base_of(scene, project) or file).level)


def _merged(scene: bpy.types.Scene, project: Project, ours: Level, file: LevelFile, for_them: set[str]) -> Merged:
    base = own_file.base_of(scene, project)
    if base and (renamed := with_new_names(base)) is not base:
        base = own_file.in_scene_ids(scene, renamed)
    before = base.level if base else Level(ours.id, ours.name, ours.space)
    return file.format.merge_levels(before, ours, with_new_names(file).level, project, for_them, is_open=True)
