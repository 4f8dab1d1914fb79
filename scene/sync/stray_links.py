"""Mends links that were made on one branch to a level that another branch has renamed."""

from collections import defaultdict

import bpy

from ...core.model.links import LevelRename, follow_renames
from ...core.project.settings import Project
from ..migration import stored_levels
from ..reading import link_index
from ..reading.open_levels import known_levels
from ..storage import level_names, own_file


def mend(scene: bpy.types.Scene, project: Project) -> None:
    """Such a link names a level that is gone, and an entity that just one other level has."""
    wanted = _targets_in_unseen_levels(scene, project)
    known = known_levels(scene).levels if wanted else []
    # Where an id is only a name, such as "Door", finding it in another level says nothing.
    levels = [it.file.level for it in known if it.file and it.file.format.has_ids]
    renames = []
    for name in wanted.keys() - {level.name for level in known}:
        holders = [level for level in levels if any(entity.id in wanted[name] for entity in level.entities)]
        if len(holders) == 1 and not link_index.is_uncertain(name):
            renames.append(LevelRename(frozenset(), name, holders[0].name))
    if renames:
        stored_levels.apply([scene], follow_renames(renames))
        link_index.forget_scenes()


def _targets_in_unseen_levels(scene: bpy.types.Scene, project: Project) -> dict[str, set[str]]:
    """A level that was last seen under its name is only absent, as on another branch, even if a copy of it is there."""
    base = own_file.base_of(scene, project) if project.root else None
    seen, targets = set(level_names.seen_by(scene).values()), defaultdict(set)
    for entity in base.level.entities if base else ():
        for _, ref in entity.refs():
            if ref["level"] not in seen:
                targets[ref["level"]].add(ref["entity"])
    return targets
