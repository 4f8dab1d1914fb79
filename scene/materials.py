"""Materials of one colour, shared by all that the add-on makes in that colour."""

import bpy

from ..core.vectors import Vec3


def plain_material(
    name: str, color: Vec3, solid_view_color: Vec3 | None = None, roughness: float = 0.5
) -> bpy.types.Material:
    """Return the material of a name as the user left it, or else make it. Colours are linear."""
    if material := bpy.data.materials.get((name, None)):
        return material
    material = bpy.data.materials.new(name)
    material.diffuse_color, material.roughness = (*(solid_view_color or color), 1), roughness
    if solid_view_color and material.node_tree is None:  # Before 5.0, a new material has no nodes.
        material.use_nodes = True
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = (*color, 1)
            node.inputs["Roughness"].default_value = roughness
    return material
