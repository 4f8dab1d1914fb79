"""What is in a scene only to help with editing it: things marked Editor Only, and the cutters of modifiers."""

from collections.abc import Iterable

import bpy

from .instance_sources import modifier_inputs


def for_export(objects: Iterable[bpy.types.Object], root: bpy.types.Collection) -> list[bpy.types.Object]:
    """Leave out what is editor-only. The mark on `root` is ignored: it keeps a prefab's original out of the level."""
    left_out = {obj for child in root.children_recursive if child.levelsmith_editor_only for obj in child.all_objects}
    kept = [obj for obj in objects if not obj.levelsmith_editor_only]
    return [obj for obj in kept if obj not in left_out] if left_out else kept


def cutters(shapes: Iterable[bpy.types.Object], users: Iterable[bpy.types.Object]) -> set[bpy.types.Object]:
    """Return the shapes that are drawn without faces and that shape others: cutters, cages and the like."""
    outlined = {obj for obj in shapes if obj.display_type in ("WIRE", "BOUNDS")}
    found: set[bpy.types.Object] = set()
    for modifier in (modifier for user in (users if outlined else ()) for modifier in user.modifiers):
        # Bounds also stand in for heavy art, which may happen to be the centre of a Mirror.
        found.update(obj for obj in operands(modifier) if modifier.type == "BOOLEAN" or obj.display_type == "WIRE")
    return found & outlined


def operands(modifier: bpy.types.Modifier) -> list[bpy.types.Object]:
    """Return the other objects that a modifier works with."""
    if modifier.type == "BOOLEAN":
        named = [modifier.collection if modifier.operand_type == "COLLECTION" else modifier.object]
    elif isinstance(modifier, bpy.types.NodesModifier):
        named = modifier_inputs(modifier)
    else:
        named = [getattr(modifier, spec.identifier) for spec in modifier.bl_rna.properties if spec.type == "POINTER"]
    objects = [obj for data in named if isinstance(data, bpy.types.Collection) for obj in data.all_objects]
    objects += [data for data in named if isinstance(data, bpy.types.Object)]
    return [obj for obj in objects if obj != modifier.id_data]
