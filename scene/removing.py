"""Takes objects out of their parents, or out of the .blend, with nothing else moving."""

from collections.abc import Collection, Iterable

import bpy
from mathutils import Matrix

from .matrices import worlds_of


def unparent(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    for obj, world in worlds_of(scene, objects).items():
        obj.parent, obj.matrix_world = None, Matrix(world)


def remove_keeping_children(scene: bpy.types.Scene, objects: Collection[bpy.types.Object]) -> None:
    if objects:  # Even removing nothing would make Blender update every object.
        doomed = set(objects)
        unparent(
            scene, (obj for obj in scene.objects if obj.parent in doomed and obj not in doomed and obj.is_editable)
        )
        bpy.data.batch_remove(doomed)
