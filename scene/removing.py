"""Takes objects out of their parents, or out of the .blend, with nothing else moving."""

from collections.abc import Collection, Iterable

import bpy

from .matrices import worlds_of
from .repositioning import move_to


def unparent(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    places = worlds_of(scene, objects)
    for obj in places:
        obj.parent = None
    move_to(scene, places)


def remove_keeping_children(scene: bpy.types.Scene, objects: Collection[bpy.types.Object]) -> None:
    if objects:  # Even removing nothing would make Blender update every object.
        doomed = set(objects)
        unparent(
            scene, (obj for obj in bpy.data.objects if obj.parent in doomed and obj not in doomed and obj.is_editable)
        )
        bpy.data.batch_remove(doomed)
