"""Keeps links between levels whole at an export, when an entity's id in its file or a level's name has changed."""

import contextlib
from dataclasses import dataclass

import bpy

from ...core.edits.relabelling import LevelRename, follow_renames, redirect, refs_of, relabelled, with_level_refs
from ...core.errors import LevelError
from ...core.model.level import Level, Ref
from ...core.project.settings import Project
from ...exporters.format import Source
from ...exporters.project.levels import Change, Rewrite, plan_rewrites
from ..migration import stored_levels
from ..reading import link_index, open_levels
from ..reading.open_levels import known_levels
from ..reading.scene_to_level import read_level
from ..storage import levels, own_file
from .export_plan import Export


@dataclass(frozen=True)
class Relinking:
    rewrites: list[Rewrite]
    """To be written in one step with the export."""
    change: Change
    bases: list[bpy.types.Scene]
    """The open levels whose bases have the old links."""

    def note_written(self, project: Project) -> None:
        open_levels.note_rewrites(self.rewrites, open_levels.own_paths(project))
        for scene in self.bases:
            own_file.change_base(scene, project, self.change)


def plan_relinking(export: Export) -> Relinking | None:
    """Work out what an export to the level's own file does to the project's other levels."""
    scene, project, name = export.scene, export.project, export.level.name
    moved = _moved_ids(export)
    if not moved:
        return None
    others = {levels.name_of(other): other for other in open_levels.open_levels(project) if other != scene}

    def follow(level: Level) -> Level:
        return with_level_refs(level, redirect(name, moved))

    def change(level: Level) -> Level:
        # An open level that was exported since the rename has the new names already.
        if level.name == name or (level.name in others and _has_links_of(others[level.name], level, follow, name)):
            return level
        return follow(level)

    pending = Source(export.text, export.path, project) if export.format.is_of_scene else None
    rewrites = plan_rewrites(project, change, open_levels.own_files(project), pending)
    bases = {other: own_file.base_of(other, project) for other in others.values()}
    behind = [other for other, base in bases.items() if base and change(base.level) is not base.level]
    return Relinking(rewrites, follow, behind)


def _moved_ids(export: Export) -> dict[str, str]:
    """Leave out the new entities, to which no file can link unless another open level was exported with that link."""
    scene = export.scene
    in_file = own_file.ids_in_file(scene)
    moved = {id: (old, new) for id, new in export.ids.items() if (old := in_file.get(id, id)) != new}
    base = own_file.base_of(scene, export.project) if moved else None
    if base is None:
        return {}
    written = {entity.id for entity in base.level.entities}
    texts = [text.content for other in levels.all_levels() if other != scene and (text := own_file.base_text(other))]
    return {old: new for id, (old, new) in moved.items() if id in written or any(old in text for text in texts)}


def _has_links_of(scene: bpy.types.Scene, version: Level, follow: Change, target_level: str) -> bool:
    """Tell whether a version of a level has the links that its scene will have once they follow."""

    def links(level: Level) -> list[tuple[str, Ref]]:
        return [(owner, ref) for owner, ref in refs_of(level) if ref["level"] == target_level]

    with contextlib.suppress(LevelError):
        exported = links(relabelled(version, own_file.scene_ids(scene)))
        return not exported or exported == links(follow(read_level(scene, levels.project_of(scene), version)))
    return False


def mend_stray_links(export: Export) -> bool:
    """Mend links that were made on one branch to a level that another branch has renamed. Return whether any were.

    Such a link came in with the base. It names a level that is gone, and an entity that just one other level has.
    """
    scene, project = export.scene, export.project
    # A level that was last seen under its name is only absent, as on another branch, even if a copy of it is there.
    unseen = export.linked_levels - {export.level.name, *levels.seen_names(scene).values()}
    base = own_file.base_of(scene, project) if unseen and project.root else None
    if base is None:
        return False
    known, renames = known_levels(scene).levels, []
    for name in unseen - {level.name for level in known}:
        ids = {id for level, id in base.links.by_target if level == name}
        holders = [it.file.level for it in known if it.file and it.file.holds_any(ids)]
        if len(holders) == 1 and not link_index.is_uncertain(name):
            renames.append(LevelRename(frozenset(), name, holders[0].name))
    if renames:
        stored_levels.apply([scene], follow_renames(renames))
        link_index.forget_scenes()
    return bool(renames)
