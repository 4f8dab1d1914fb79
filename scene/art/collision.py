"""The .glb that holds the triangles of a level's hull and mesh colliders."""

from pathlib import Path

from ...core.files.disk import check_level_name
from ...core.geometry.space import DEFAULT_SPACE
from ...core.model.colliders import COLLIDER
from ...core.model.level import Level
from ...core.project.settings import Project
from ...core.vectors import ONES
from ...exporters.glb.collision import CollisionFile, Node, collision_glb
from ...exporters.project.overwriting import OverwriteError


def collision_files(level: Level, project: Project, path: Path, force: bool) -> dict[Path, bytes]:
    """Return the file, if the level has any triangles for it. The checks report a collider that has lost its own."""
    kind, file, nodes = project.kind(COLLIDER), CollisionFile(path, level.name), []
    for collider in [it for it in level.entities if it.kind == COLLIDER and kind.is_mesh(it.fields)]:
        if triangles := level.find_triangles(collider.id, collider.fields):
            size = DEFAULT_SPACE.size_to_game(level.space.size_to_blender(kind.size_in(collider.fields) or ONES))
            nodes.append(Node(collider.id, triangles, triangles.scale_to(size)))
        elif file.problem and not force:
            raise OverwriteError(
                f'{file.problem}. It may hold the triangles of "{collider.name}", so nothing was written. Put the '
                "right file back, or force the export to go without them"
            )
    if not nodes:
        return {}
    check_level_name(level.name)
    return {file.path: collision_glb(level.name, nodes)}
