"""Reads a Scene into a Level."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import bpy

from ...core.bulk import ITEMS_A_STEP, Steps, finished, without_garbage_collection
from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError
from ...core.geometry.numbers import round_lengths
from ...core.model.colliders import no_triangles
from ...core.model.continuity import continue_from, continuing_from
from ...core.model.level import Entity, Level, lineage
from ...core.model.prefab_names import name_prefabs
from ...core.project.sections.export import ExportOptions
from ...core.project.settings import Project
from ...core.values import Values
from ...core.vectors import subtract, vec3
from ...exporters.native import NativeFormat
from ..objects.decomposing import decompose, fine_scale, game_parts, scaled_rows
from ..objects.matrices import world_matrices
from ..objects.members import Contents, Member, contents_of
from ..solid import collider_triangles, solids
from ..storage import defaults, entities, id_properties, levels, own_file, unique_ids
from ..tiles.file_form import read_layers
from .entity_columns import EntityReader

_MOST_PROBLEMS_SHOWN = 10


class WrongLevelError(LevelError):
    """No file can say what the scene holds. Each fault is an entity's id, its description, and the cause."""

    def __init__(self, level_name: str, faults: list[tuple[str, str, str]]) -> None:
        self.faults = faults
        lines = [f"{subject}: {cause}" for _, subject, cause in faults[:_MOST_PROBLEMS_SHOWN]]
        more = [f"and {len(faults) - len(lines)} more"] * (len(faults) > len(lines))
        super().__init__("\n".join([f'Level "{level_name}" can\'t be exported:', *lines, *more]))


@without_garbage_collection()
def read_level(scene: bpy.types.Scene, project: Project, previous: Level | None) -> Level:
    return read_level_as_is(scene, project, previous, ensure_ids(scene))


def ensure_ids(scene: bpy.types.Scene) -> Contents:
    """Give ids to a script's copies, which no handler has seen yet. Return what the level holds."""
    return finished(ensuring_ids(scene))


def ensuring_ids(scene: bpy.types.Scene) -> Steps[Contents]:
    unique_ids.ensure_for_copied_levels()
    contents = contents_of(scene)
    yield
    _ensure_scatterer_ids(contents.scattered)
    unique_ids.ensure(scene)
    return contents


def read_level_as_is(
    scene: bpy.types.Scene, project: Project, previous: Level | None, contents: Contents | None = None
) -> Level:
    """Read a marked scene, and change nothing. `previous`, the level in its file, lends its order and exact numbers.

    Raises if the level would be wrong, naming each object at fault.
    """
    return finished(reading_level(scene, project, previous, contents or contents_of(scene)))


def reading_level(scene: bpy.types.Scene, project: Project, previous: Level | None, contents: Contents) -> Steps[Level]:
    """The scene must not change between the steps."""
    entities.require_readable(scene, levels.EXTRAS)
    space, name = project.space, levels.name_of(scene)
    level, is_local = yield from _reading_entities(scene, project, previous, contents, name)
    yield
    if _names_prefabs(scene, project):
        name_prefabs(level.entities, _prefabs_by_instance(contents))
    level = replace(
        level,
        id=scene.levelsmith.level_id,
        settings=read_settings(scene, project),
        layers=read_layers(scene, previous),
        extras=id_properties.get(scene, levels.EXTRAS, {}),
    )
    return (yield from continuing_from(level, previous and convert_level(previous, space, project), is_local))


def read_part(
    scene: bpy.types.Scene, project: Project, previous: Mapping[str, Entity], contents: Contents
) -> list[Entity]:
    """Read some of a level's entities as an export would. `contents` has their ancestors, and `previous` is by id."""
    level, is_local = finished(_reading_entities(scene, project, None, contents, levels.name_of(scene)))
    if _names_prefabs(scene, project):
        name_prefabs(level.entities, _prefabs_by_instance(contents))
    earlier = [it for entity in level.entities for it in lineage(entity.id, previous)]
    return continue_from(level, replace(level, entities=earlier), is_local).entities


def read_settings(scene: bpy.types.Scene, project: Project) -> Values:
    return entities.from_stored(defaults.settings_for_export(scene, project), levels.name_of(scene))


def read_prefab(scene: bpy.types.Scene, prefab: bpy.types.Collection, project: Project, contents: Contents) -> Level:
    """Read a prefab's contents as a level about its origin. Links within it, or within its level, name no level."""
    try:
        level, _ = finished(_reading_entities(scene, project, None, contents, entities.THIS_LEVEL))
    except WrongLevelError as error:
        raise LevelError("\n".join(f"{subject}: {cause}" for _, subject, cause in error.faults)) from None
    space = project.space
    origin = space.point_to_game(vec3(prefab.instance_offset))
    for entity in level.entities:
        entity.position = vec3(round_lengths(subtract(entity.position, origin), space.units_per_meter))
    return replace(level, name=prefab.name, entities=sorted(level.entities, key=lambda entity: entity.id))


def _reading_entities(
    scene: bpy.types.Scene, project: Project, previous: Level | None, contents: Contents, level_name: str
) -> Steps[tuple[Level, bool]]:
    """Return a level of nothing but entities, and whether the level's file has a hierarchy of local transforms."""
    members, others = contents.entities, contents.others
    matrices = world_matrices(scene, members, contents.tied)
    yield
    parts = decompose(matrices)
    space = project.space
    reader = EntityReader(scene, project, level_name)
    found: list[Entity] = []
    for start in range(0, len(members), ITEMS_A_STEP):
        found += reader.read(members[start : start + ITEMS_A_STEP])
        yield
    aimed = {kind.name for kind in project.kinds.values() if kind.aimed}
    for entity, transform in zip(found, game_parts(parts, [e.kind in aimed for e in found], space), strict=True):
        entity.position, entity.rotation, entity.scale = transform
    yield
    _refuse_wrong_level(levels.name_of(scene), members, found, parts.problems, reader.faults)
    if contents.tied:
        _find_parents(members, found)
    is_local = _has_local_hierarchy(scene, project, [*found, *(previous.entities if previous else ())])
    parents = {entity.parent for entity in found} if is_local else set()
    for row in scaled_rows(parts) if is_local else ():
        if found[row].parent or found[row].id in parents:  # Or children would make up for a rounded scale.
            found[row].scale = fine_scale(parts, row, found[row].kind in aimed, space)
    maybe_solid = [*others, *(members if reader.has_solids or solids.has_solid_kinds(project) else ())]
    fits = solids.fit_solids(scene, maybe_solid, project)
    triangles = {solids.collider_id(member): fit.triangles for member, fit in fits.items() if fit.triangles}
    # An object that was made from a derived collider, while its mesh wasn't solid, gives way to the mesh's own.
    derived = {entity.id: entity for entity in solids.derived_entities(fits, project)}
    if derived:
        found = [entity for entity in found if entity.id not in derived] + list(derived.values())
    finder = collider_triangles.finder(triangles, previous.find_triangles if previous else no_triangles)
    return Level("", level_name, space, entities=found, find_triangles=finder), is_local


def _names_prefabs(scene: bpy.types.Scene, project: Project) -> bool:
    with suppress(LevelError):  # Whoever needs the format says that it is unknown.
        is_asked = project.section(ExportOptions).prefab_names
        return is_asked and isinstance(own_file.format_of(scene, project), NativeFormat)
    return False


def _prefabs_by_instance(contents: Contents) -> dict[str, str]:
    """Only the level's own instances count, so that the rest of an entity's id is its id in the prefab's file."""
    inside = (member for member in contents.entities if member.instancers and not any(member.copies[:1]))
    instances = {member.selectable for member in inside}
    return {unique_ids.instance_id(instance): instance.instance_collection.name for instance in instances}


def _ensure_scatterer_ids(scattered: Sequence[Member]) -> None:
    """Store the ids that copies are named after, so that they outlast a rename. Their sources may be in no level."""
    for obj in {obj for member in scattered for obj in member.instancers}:
        if entities.ID not in obj and obj.is_editable:
            id_properties.put(obj, entities.ID, unique_ids.instance_id(obj))
    twins = defaultdict(list)
    for obj in sorted({member.obj for member in scattered}, key=lambda obj: (obj.is_editable, obj.session_uid)):
        twins[entities.id_of(obj), frozenset(obj.users_collection)].append(obj)
    for same in twins.values():
        for copy in same[1:]:
            unique_ids.renew([copy])


def _find_parents(members: Sequence[Member], found: Sequence[Entity]) -> None:
    """An entity's parent is the nearest entity above it; other objects in between don't count."""
    children = [pair for pair in zip(members, found, strict=True) if pair[0].instancers or pair[0].obj.parent]
    ids = {member: entity.id for member, entity in zip(members, found, strict=True)} if children else {}
    for member, entity in children:
        above = _above(member)
        while above is not None and above not in ids:
            above = _above(above)
        if above is not None:
            entity.parent = ids[above]


def _has_local_hierarchy(scene: bpy.types.Scene, project: Project, versions: Iterable[Entity]) -> bool:
    with suppress(LevelError):  # Whoever needs the format says that it is unknown.
        return any(it.parent for it in versions) and own_file.format_of(scene, project).has_local_transforms
    return False


def _above(member: Member) -> Member | None:
    if parent := member.obj.parent:
        return Member(parent, member.instancers, member.copies)
    return member.instancer() if member.instancers else None


def _refuse_wrong_level(
    name: str,
    members: Sequence[Member],
    found: Sequence[Entity],
    causes: dict[int, str],
    unreadable: dict[bpy.types.Object, str],
) -> None:
    causes = dict(causes)
    first_with_id: dict[str, int] = {}
    has_twins = len({entity.id for entity in found}) < len(found)
    for index, entity in enumerate(found) if unreadable or has_twins else ():
        first = first_with_id.setdefault(entity.id, index)
        if first != index:
            causes[index] = f'it has the id of "{found[first].name}", and both are linked. Make one of them local'
        if members[index].obj in unreadable:
            causes[index] = unreadable[members[index].obj]
    if causes:
        faults = [(found[index].id, _described(members[index]), causes[index]) for index in sorted(causes)]
        raise WrongLevelError(name, faults)


def _described(member: Member) -> str:
    return entities.describe(member.obj) + (f', as "{member.selectable.name}" scatters it' if member.copies else "")
