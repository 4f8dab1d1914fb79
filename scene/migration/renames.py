"""Renames kinds, components, records, fields and enum values across the project.

The project file records each rename, and each level records those that it has seen. So the open .blend and one
that was closed at the time are migrated in the same way, unexported work included.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import bpy

from ...core.edits.reshaping import has_outlived
from ...core.errors import LevelError
from ...core.model.fields import Field
from ...core.model.level import Entity, Level
from ...core.project.renames import LEVEL, SEEN_RENAMES, Owner, Rename, keys_of, rename_of
from ...core.project.settings import Project
from ...core.project_file import editing
from ...core.values import Values, same_value
from ...exporters.project.levels import Rewrite, plan_rewrites, rewritten, write_rewrites
from .. import projects
from ..runtime import full_undo
from ..storage import entities, id_properties, instance_overrides, levels, own_file

Renames = Sequence[Rename]


def rename_everywhere(scene: bpy.types.Scene, rename: Rename) -> int:
    """Change the project file, the level files and the open levels, or none. Return how many level files changed."""
    project = projects.require(scene)
    edit = editing.rename(project, rename)
    own_files = filter(None, (own_file.linked_file(level, project) for level in levels.all_levels()))
    (rename,) = edit.project.located([rename])
    change = partial(rename.in_level, fields=edit.project.fields_of(rename.owner))
    rewrites = plan_rewrites(edit.project.with_old_name(rename), change, own_files)
    for rewrite in rewrites:
        _refuse_loss(rewrite, change(rewrite.old.level))
    write_rewrites(rewrites, {edit.file: edit.content})
    for level in levels.all_levels():
        projects.refresh(level)
    apply_pending_everywhere(projects.require(scene))
    return len(rewrites)


def apply_pending(scene: bpy.types.Scene, project: Project) -> bool:
    """Apply the renames that a level hasn't seen to its entities, settings and base. Return whether there were any."""
    pending = _pending(scene, project)
    if not pending:
        return False
    full_undo.request()
    # An object that several levels share, or that is in none, is migrated with the last of them to catch up.
    waiting = [other for other in levels.all_levels() if other != scene and _pending(other, project)]
    own = set(scene.objects)
    elsewhere = {obj for other in levels.all_levels() if other != scene for obj in other.objects}
    later = {obj for other in waiting for obj in other.objects}
    for obj in bpy.data.objects:
        is_due = obj not in later if obj in own else not waiting and obj not in elsewhere
        if is_due and obj.library is None:
            _migrate_object(obj, pending, project)
    _migrate_settings(scene, pending, project)
    _migrate_base(scene, pending, project)
    id_properties.put(scene, SEEN_RENAMES, keys_of(project.renames))
    return True


def apply_pending_in_project(project: Project) -> None:
    """Do so for all of a project's levels, since what they share waits for the last of them."""
    for scene in levels.all_levels():
        if projects.cached(scene).project.root == project.root:
            apply_pending(scene, project)


def apply_pending_everywhere(project: Project) -> bool:
    """Do so for every level, and for the entities that are linked from a library that hasn't caught up."""
    changed = [apply_pending(scene, projects.cached(scene).project) for scene in levels.all_levels()]
    # A library keeps no record here, so only names that have gone out of use are changed, and only in memory.
    if bpy.data.libraries and (retired := list(filter(project.has_retired, project.renames))):
        for obj in bpy.data.objects:
            if obj.library or obj.override_library:
                _drop_superseded(obj, retired)
                kind, values = project.kind(entities.kind_name(obj)), id_properties.fields(obj)
                _migrate_object(obj, [it for it in retired if not has_outlived(it, kind, values)], project)
    return any(changed)


def _refuse_loss(rewrite: Rewrite, wanted: Level) -> None:
    """An engine's format may have a place for the old name only."""

    def size(level: Level) -> int:
        entries = (1 + len(e.fields) + sum(map(len, e.components.values())) for e in level.entities)
        return len(level.settings) + sum(entries)

    if size(rewrite.new.level) < size(wanted):
        raise LevelError(f"Nothing was changed, because {rewrite.old.source.path} has no place for the new name")


def _pending(scene: bpy.types.Scene, project: Project) -> Renames:
    if not (project.renames or SEEN_RENAMES in scene) or not levels.is_level(scene) or not scene.is_editable:
        return ()
    seen, keys = list(id_properties.get(scene, SEEN_RENAMES, ())), keys_of(project.renames)
    unseen = [rename for rename, key in zip(project.renames, keys, strict=True) if key not in seen]
    gone = [rename_of(key) for key in seen if key not in keys] if project.root else []
    return project.located([*project.renames_back(gone), *unseen])


def _migrate_object(obj: bpy.types.Object, renames: Renames, project: Project) -> None:
    if entities.is_entity(obj):
        _migrate_entity(obj, renames, project)
    for rename in renames if entities.OVERRIDES in obj else ():
        instance_overrides.change(obj, partial(rename.in_entity, fields=project.fields_of(rename.owner)))


def _migrate_entity(obj: bpy.types.Object, renames: Renames, project: Project) -> None:
    kind = entities.kind_name(obj)
    # Components that can't be read are left for the export to name. Stopping here would migrate the others twice.
    stored = Entity("", kind, "", fields=id_properties.fields(obj), components=entities.components_of(obj))
    # What the level file left out stays out under its new name, so the marks are migrated just like the values.
    omitted = id_properties.get(obj, entities.OMITTED_IN_COMPONENTS, {})
    marks = replace(
        stored,
        fields=_marks(stored.fields, id_properties.get(obj, entities.OMITTED, ())),
        components={name: _marks(values, omitted.get(name, ())) for name, values in stored.components.items()},
    )
    new, new_marks = stored, marks
    for rename in renames:
        new, new_marks = rename.in_entity(new, _fields_for(obj, rename, project)), rename.in_entity(new_marks, {})
    if new is not stored:
        id_properties.put(obj, entities.KIND, new.kind)
        id_properties.replace_fields(obj, new.fields, project.fields_of(Owner("kinds", new.kind)))
        if stored.components:
            id_properties.put_or_drop(obj, entities.COMPONENTS, new.components)
        obj.update_tag()
    if new_marks is not marks:
        id_properties.put_or_drop(obj, entities.OMITTED, _marked(new_marks.fields))
        omitted = {name: _marked(fields) for name, fields in new_marks.components.items() if any(fields.values())}
        id_properties.put_or_drop(obj, entities.OMITTED_IN_COMPONENTS, omitted)


def _drop_superseded(obj: bpy.types.Object, renames: Renames) -> None:
    """An override that has its own value under a new name doesn't need the one that it inherits under the old."""
    if obj.override_library and obj.library is None:
        own, kind = id_properties.fields(obj), Owner("kinds", entities.kind_name(obj))
        for rename in renames:
            is_of_field = rename.field and rename.value is None and rename.owner == kind
            if is_of_field and rename.to in own and rename.old in own:
                inherited = id_properties.fields(obj.override_library.reference)
                if same_value(own[rename.old], inherited.get(rename.old, inherited.get(rename.to))):
                    id_properties.drop_field(obj, rename.old)


def _fields_for(obj: bpy.types.Object, rename: Rename, project: Project) -> dict[str, Field]:
    """What an override only inherits under the new name is as good as a default, and makes way for its own value."""
    fields = project.fields_of(rename.owner)
    if obj.override_library and rename.owner.group == "kinds" and rename.to in fields:
        spec = fields[rename.to]
        inherited = id_properties.get_field(obj.override_library.reference, rename.to, spec.default)
        return {rename.to: replace(spec, default=inherited)}
    return fields


def _migrate_settings(scene: bpy.types.Scene, renames: Renames, project: Project) -> None:
    settings = id_properties.fields(scene)
    marks = _marks(settings, id_properties.get(scene, entities.OMITTED, ()))
    for rename in renames:
        settings = rename.in_values_of(LEVEL, settings, project.fields_of(rename.owner))
        marks = rename.in_values_of(LEVEL, marks, {})
    id_properties.replace_fields(scene, settings, {})
    id_properties.put_or_drop(scene, entities.OMITTED, _marked(marks))


def _marks(values: Values, omitted: Sequence[str]) -> Values:
    return dict.fromkeys(values, False) | dict.fromkeys(omitted, True)


def _marked(marks: Values) -> list[str]:
    return [name for name, is_omitted in marks.items() if is_omitted]


def _migrate_base(scene: bpy.types.Scene, renames: Renames, project: Project) -> None:
    """The base changes just as the level file did, so the file doesn't count as changed by someone else."""
    stages = list(accumulate(reversed(renames), Project.with_old_name, initial=project))[::-1]
    try:
        for rename, (during, after) in zip(renames, pairwise(stages), strict=True):
            if base := own_file.base_of(scene, during):
                base = rewritten(base, partial(rename.in_level, fields=after.fields_of(rename.owner)))
                own_file.set_parsed_base(scene, base)
    except LevelError:
        return  # The old base stays. At worst the user is asked before the file is overwritten.
