"""A model has one scale for all axes, so a stretched or mirrored one needs a file of its own."""

from pathlib import Path

from ....core.errors import LevelError
from ....core.files.disk import read_bytes
from ....core.geometry.numbers import show
from ....core.model.level import Entity
from ...glb import Glb, reading
from ..layouts.context import Context
from .components import model_path


def public_folder(level_file: Path, project_root: Path | None) -> Path | None:
    """Return the folder that the game serves, if the level is in a game."""
    above = next((folder for folder in level_file.absolute().parents if folder.name == "public"), None)
    if project_root and level_file.absolute().is_relative_to(project_root.absolute()):
        return above if above and above.is_relative_to(project_root.absolute()) else project_root / "public"
    return above


def stretched(entity: Entity, url: str, context: Context) -> str:
    """Write a copy of a model that has the entity's scale in it, and return its URL."""
    public, path = public_folder(context.path, context.project.root), model_path(str(url))
    if public and path and path.lower().endswith(".glb") and ".." not in Path(path).parts:
        source = public.parent / path
        name = f"{source.stem}.scale_{'_'.join(map(show, entity.scale))}.glb"
        try:
            if source.with_name(name) not in context.companions:
                context.companions[source.with_name(name)] = _with_scale(source, list(entity.scale))
        except LevelError as error:
            context.note(entity, f"scale: a model has one scale for all axes, and no stretched copy was made. {error}")
            return url
        return f"{url.rpartition('/')[0]}/{name}"
    context.note(
        entity, "scale: a model has one scale for all axes, unless it is a .glb in the project's public folder"
    )
    return url


def _with_scale(source: Path, scale: list[float]) -> bytes:
    with reading(source):
        glb = Glb.parse(read_bytes(source))
        scene = glb.document["scenes"][glb.document.get("scene", 0)]
        scene["nodes"] = [glb.add("nodes", {"name": "Scale", "scale": scale, "children": scene["nodes"]})]
        return glb.to_bytes()
