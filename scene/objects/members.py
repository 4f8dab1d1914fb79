"""Lists what a level holds: its objects, and those that they instance or scatter, less what is editor-only."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

import bpy

from ..storage import entities, unique_ids
from ..storage.marks import is_model
from .instance_sources import instanced_collection, node_modifiers
from .left_out import cutters, for_export
from .scattering import Copy, Scattering, gives_entity, may_scatter

GEOMETRY_TYPES = frozenset(("MESH", "CURVE", "SURFACE", "FONT"))


class Member(NamedTuple):
    obj: bpy.types.Object
    instancers: tuple[bpy.types.Object, ...] = ()
    """The collection instances and scatterers that it is seen through, outermost first."""
    copies: tuple[Copy | None, ...] = ()
    """For each of those up to the last scatterer, which of its copies this is. A collection instance has None."""

    def steps(self) -> Iterator[tuple[bpy.types.Object, Copy | None]]:
        return zip_longest(self.instancers, self.copies)

    @property
    def id_prefix(self) -> str:
        if not self.instancers:
            return ""
        return "".join(unique_ids.instance_id(obj) + (f"/{copy.key}/" if copy else "/") for obj, copy in self.steps())

    @property
    def entity_id(self) -> str:
        """The id that it is exported with."""
        return self.id_prefix + entities.id_of(self.obj)

    @property
    def selectable(self) -> bpy.types.Object:
        """The object in the scene that stands for it."""
        return self.instancers[0] if self.instancers else self.obj

    @property
    def last_copy(self) -> Copy | None:
        """The copy that it is, unless it is only inside one."""
        return self.copies[-1] if self.copies and len(self.copies) == len(self.instancers) else None

    def instancer(self) -> "Member":
        """Return the innermost of its instancers."""
        outer = self.instancers[:-1]
        copies = self.copies[: len(outer)]
        while copies and copies[-1] is None:
            copies = copies[:-1]
        return Member(self.instancers[-1], outer, copies)


@dataclass
class Contents:
    """A level's exported members. One export asks for them once, because each walk of a large level is felt."""

    entities: list[Member] = field(default_factory=list)
    others: list[Member] = field(default_factory=list)
    scattered: list[Member] = field(default_factory=list)
    """Those of both lists that are scattered copies."""
    scatterers: list[Member] = field(default_factory=list)
    """Those that may scatter, but for the scattered copies."""
    tied: set[bpy.types.Object] = field(default_factory=set)
    """The objects that have a parent, a modifier, a constraint, animation or instances. Only those can be moved by more
    than their own transform, or scatter, so the rest needn't be asked again."""
    editor_only: set[bpy.types.Object] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def scenery(self) -> list[Member]:
        """Leave out what an entity shows, which is the game's to draw, and copies, which their scatterer shows."""
        return [it for it in self.others if not (it.copies or any(map(entities.is_entity, it.instancers)))]

    def art(self) -> list[Member]:
        shapes = [it for it in self.scenery() if it.obj.type in GEOMETRY_TYPES or node_modifiers(it.obj)]
        users = (member.obj for members in (self.others, self.entities) for member in members)
        helpers = cutters((member.obj for member in shapes), users)
        return [member for member in shapes if member.obj not in helpers] if helpers else shapes


def placed_members(scene: bpy.types.Scene) -> list[Member]:
    """Return all but the scattered copies. Blender has nothing to evaluate for that, so drawing code may ask."""
    return _placed(scene, set())


def exported_members(scene: bpy.types.Scene) -> list[Member]:
    """Hidden objects are among them: hiding is not a way to leave things out."""
    return with_scattered(scene, placed_members(scene))


def with_scattered(scene: bpy.types.Scene, members: list[Member]) -> list[Member]:
    return members + _scattered(scene, members, [])


def objects_behind(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Return a scene's objects, editor-only ones too, with the prefab members and the entities that they multiply."""
    objects = {member.obj for member in expand(scene.objects)}
    return objects | Scattering(scene).entities_of(objects)


def contents_of(scene: bpy.types.Scene, prefab: bpy.types.Collection | None = None) -> Contents:
    """With a `prefab`, return what that holds, as if its originals were a level."""
    contents = Contents()
    return _filled(contents, scene, _placed(scene, contents.editor_only, prefab))


def contents_among(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> Contents:
    """Return what some of a level's exported objects are, instance and scatter."""
    return _filled(Contents(), scene, list(expand(objects)))


def _filled(contents: Contents, scene: bpy.types.Scene, placed: list[Member]) -> Contents:
    contents.tied = tied = {
        obj
        for obj, _, _ in placed
        if obj.parent or obj.is_instancer or obj.modifiers or obj.constraints or obj.animation_data
    }
    contents.scatterers = [member for member in placed if member.obj in tied and may_scatter(member.obj)]
    contents.scattered = _scattered(scene, contents.scatterers, contents.warnings)
    if contents.scattered:
        placed = _without_stand_ins(placed, contents)
    for member in placed + contents.scattered:
        (contents.entities if entities.KIND in member.obj else contents.others).append(member)
    return contents


def art_members(scene: bpy.types.Scene) -> list[Member]:
    placed = placed_members(scene)
    own = [member for member in placed if entities.KIND in member.obj]
    return Contents(own, [member for member in placed if entities.KIND not in member.obj]).art()


def expand(objects: Iterable[bpy.types.Object]) -> Iterator[Member]:
    """Yield objects and the members of their collection instances."""
    return iter(_expanded(objects, (), (), set()))


def prefab_of(obj: bpy.types.Object) -> bpy.types.Collection | None:
    """Return the collection that an object instances, unless that only shows a model file."""
    shown = instanced_collection(obj)
    return shown if shown and not is_model(shown) else None


def _scattered(scene: bpy.types.Scene, members: list[Member], warnings: list[str]) -> list[Member]:
    """Return the entities and solids that members scatter, and that those scatter in turn."""
    scattering = Scattering(scene)
    found: list[Member] = []
    while scatterers := [
        it for it in members if may_scatter(it.obj) and it.obj not in it.instancers and scattering.has_entities(it.obj)
    ]:
        copies = scattering.copies(dict.fromkeys(member.obj for member in scatterers))
        members = []
        for scatterer in scatterers:
            instancers = (*scatterer.instancers, scatterer.obj)
            outer = tuple(copy for _, copy in scatterer.steps())
            for obj, copy in copies[scatterer.obj]:
                if copy.is_particle:  # Blender shows nothing that a particle's object instances.
                    found.append(Member(obj, instancers, (*outer, copy)))
                else:
                    members += _expanded([obj], instancers, (*outer, copy), set())
        found += members
    warnings += scattering.warnings
    return [member for member in found if gives_entity(member.obj)]


def _without_stand_ins(placed: list[Member], contents: Contents) -> list[Member]:
    """An object that a level file made while a copy wasn't there gives way to the copy."""
    by_id = {member.entity_id: member for member in contents.scattered}
    kept = []
    for member in placed:
        if entities.KIND in member.obj and (copy := by_id.get(member.entity_id)):
            contents.warnings.append(
                f'Object "{member.obj.name}" is not exported: it stood for a copy that "{copy.selectable.name}" '
                "scatters again. Delete it"
            )
        else:
            kept.append(member)
    return kept


def _placed(
    scene: bpy.types.Scene, editor_only: set[bpy.types.Object], prefab: bpy.types.Collection | None = None
) -> list[Member]:
    # Not `scene.collection.all_objects`, which Blender lists in quadratic time after each added object.
    objects, root = (prefab.all_objects, prefab) if prefab else (scene.objects, scene.collection)
    return _expanded(_kept(objects.values(), root, editor_only), (), (), editor_only)


def _expanded(
    objects: Iterable[bpy.types.Object],
    instancers: tuple[bpy.types.Object, ...],
    copies: tuple[Copy | None, ...],
    editor_only: set[bpy.types.Object],
) -> list[Member]:
    members = []
    for obj in objects:
        members.append(Member(obj, instancers, copies))
        prefab = obj.instance_collection and prefab_of(obj)
        if prefab and obj not in instancers:
            inside = _kept(prefab.all_objects.values(), prefab, editor_only)
            members += _expanded(inside, (*instancers, obj), copies, editor_only)
    return members


def _kept(
    objects: list[bpy.types.Object], root: bpy.types.Collection, editor_only: set[bpy.types.Object]
) -> list[bpy.types.Object]:
    kept = for_export(objects, root)
    if len(kept) < len(objects):
        editor_only |= set(objects).difference(kept)
    return kept
