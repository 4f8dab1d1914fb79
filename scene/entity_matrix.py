"""An entity of a level file as a matrix in Blender's world."""

from mathutils import Matrix, Quaternion

from ..core.level import Entity
from ..core.project import Project


def matrix_of(entity: Entity, project: Project) -> Matrix:
    """`project` is in the entity's space."""
    space, aimed = project.space, project.kind(entity.kind).aimed
    x, y, z, w = space.rotation_to_blender(entity.rotation, aimed)
    scale = space.local_axes(aimed).swap(entity.scale)
    return Matrix.LocRotScale(space.point_to_blender(entity.position), Quaternion((w, x, y, z)).normalized(), scale)
