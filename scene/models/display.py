"""Makes each entity show its model: its `model` field's, else its kind's, else its picture."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import bpy

from ...core.model.kinds import Kind
from ...core.model.level import Entity
from ...core.project.tile_pictures import FIELD_PREFIX, picture_in
from ...core.values import Value
from ...exporters.engines.shapes import Look
from ...exporters.format import Source
from ..objects.members import objects_behind
from ..storage import entities, id_properties, levels, marks
from . import images, library
from .looks import Looks

MODEL_FIELD = "model"


def _chosen(kind: Kind, field: Callable[[str, Value], Value], look: Look) -> tuple[str, marks.Variant] | None:
    """Return the path of the model that an entity should show, and how the engine takes it."""
    spec = kind.fields.get(MODEL_FIELD)
    own = field(MODEL_FIELD, spec.default) if spec and spec.is_path else None
    whole = marks.Variant(scale=look.scale, is_z_up=look.up == "z", is_raw=look.has_raw_fbx)
    part = whole if look.mesh is None else whole._replace(mesh=look.mesh)
    choices = ((own, whole), (look.model, part), (kind.model, marks.AS_IMPORTED))
    return next(((path, it) for path, it in choices if path and isinstance(path, str) and path.isprintable()), None)


def _picture_model(obj: bpy.types.Object, kind: Kind, scene: bpy.types.Scene) -> bpy.types.Collection | None:
    """Without a box, it is as large as a cell."""
    if f"{FIELD_PREFIX}image" not in kind.fields:
        return None
    space = levels.project_of(scene).space
    values, cell = entities.values_of(obj, kind, scene), levels.grid_of(scene).tile / space.units_per_meter
    size, picture = kind.size_in(values), picture_in(values)
    box = space.size_to_blender(size, kind.aimed) if size else (cell, cell, 0)
    return images.model_for(picture, box, scene) if picture else None


def load_ahead(arriving: Iterable[Entity], scene: bpy.types.Scene, source: Source) -> None:
    """Load the models of entities that are about to be made. Each import is slowed by every object in the .blend."""
    project, looks, wanted = levels.project_of(scene), Looks(scene, source), []
    for entity in arriving:
        kind, look = project.kind(entity.kind), looks.of(entity)
        if not (kind.aimed or look.shape):
            wanted.append(_chosen(kind, entity.fields.get, look))
    for path, variant in filter(None, dict.fromkeys(wanted)):
        library.model_for(library.file_for(path, scene), variant)


def can_show(obj: bpy.types.Object) -> bool:
    """An entity that has a mesh or a collection of its own keeps it."""
    shown = obj.instance_collection
    is_ours = obj.library is None and obj.override_library is None
    return obj.type == "EMPTY" and is_ours and (shown is None or marks.is_model(shown))


def show(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> None:
    """Give objects the models that they name, and take away those that they no longer do."""
    model_at = cache(lambda path, variant: library.model_for(library.file_for(path, scene), variant))
    looks = Looks(scene)
    for obj in [obj for obj in objects if can_show(obj)]:
        model = None
        if entities.is_entity(obj):
            kind = levels.project_of(scene).kind(entities.kind_name(obj))
            wanted = _chosen(kind, partial(id_properties.get_field, obj), looks.of_object(obj))
            model = model_at(*wanted) if wanted else _picture_model(obj, kind, scene)
        # Set Origin shifts the model for all that show it, but not in the game.
        if model and any(model.instance_offset):
            model.instance_offset = (0, 0, 0)
        if obj.instance_collection != model:
            obj.instance_type = "COLLECTION" if model else "NONE"
            obj.instance_collection = model


def show_all() -> None:
    """Bring the models of every level, and of the prefabs that they use, up to date."""
    for scene in levels.all_levels():
        show(objects_behind(scene), scene)
    library.refresh_all()
