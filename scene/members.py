"""Lists what a level holds: its objects and those of its collection instances, less what is editor-only."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import bpy

from . import entities, identity
from .models.marks import is_model

GEOMETRY_TYPES = frozenset(("MESH", "CURVE", "SURFACE", "FONT"))


class Member(NamedTuple):
    obj: bpy.types.Object
    instancers: tuple[bpy.types.Object, ...] = ()
    """The collection instances that it is seen through, outermost first."""

    @property
    def id_prefix(self) -> str:
        return "".join(f"{identity.instance_id(instancer)}/" for instancer in self.instancers)

    @property
    def entity_id(self) -> str:
        """The id that it is exported with."""
        return self.id_prefix + entities.id_of(self.obj)

    @property
    def selectable(self) -> bpy.types.Object:
        """The object in the scene that stands for it."""
        return self.instancers[0] if self.instancers else self.obj


class Contents(NamedTuple):
    """A level's exported members. One export asks for them once, because each walk of a large level is felt."""

    entities: list[Member]
    others: list[Member]

    def art(self) -> list[Member]:
        """An entity's own mesh, or the collection that it shows, is the game's to draw, and isn't art."""
        shapes = (member for member in self.others if member.obj.type in GEOMETRY_TYPES)
        return [member for member in shapes if not any(map(entities.is_entity, member.instancers))]


def exported_members(scene: bpy.types.Scene) -> list[Member]:
    """Hidden objects are among them: hiding is not a way to leave things out."""
    return list(expand(_for_export(scene.objects.values(), scene.collection)))


def contents_of(scene: bpy.types.Scene) -> Contents:
    contents = Contents([], [])
    for member in exported_members(scene):
        (contents.entities if entities.KIND in member.obj else contents.others).append(member)
    return contents


def art_members(scene: bpy.types.Scene) -> list[Member]:
    return contents_of(scene).art()


def expand(objects: Iterable[bpy.types.Object], instancers: tuple[bpy.types.Object, ...] = ()) -> Iterator[Member]:
    for obj in objects:
        yield Member(obj, instancers)
        prefab = obj.instance_collection and prefab_of(obj)
        # The mark on the prefab itself is ignored: it is how its original is kept out of the level.
        if prefab and obj not in instancers:
            yield from expand(_for_export(prefab.all_objects, prefab), (*instancers, obj))


def prefab_of(obj: bpy.types.Object) -> bpy.types.Collection | None:
    """Return the collection that an object instances, unless that only shows a model file."""
    shown = obj.instance_collection
    return shown if shown and obj.instance_type == "COLLECTION" and not is_model(shown) else None


def _for_export(objects: Iterable[bpy.types.Object], root: bpy.types.Collection) -> list[bpy.types.Object]:
    left_out = {obj for child in root.children_recursive if child.levelsmith_editor_only for obj in child.all_objects}
    kept = [obj for obj in objects if not obj.levelsmith_editor_only]
    return [obj for obj in kept if obj not in left_out] if left_out else kept
