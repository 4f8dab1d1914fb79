"""Names the objects that the viewport shows and that an export leaves out, or takes only a part of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import bpy

from ...core.graphs import reachable
from ...core.wording import first_few
from ..objects.animation import animated, followed_by
from ..objects.instance_sources import SourceData, Sources
from ..objects.left_out import cutters, for_export, operands
from ..objects.members import GEOMETRY_TYPES, Contents, Member, prefab_of
from ..objects.scattering import gives_entity, may_scatter
from ..staging import view_layer_of
from ..storage import entities
from .meshes import Model

_MOST_NAMES = 20
_TO_MESH = "Convert them to meshes"
_TYPES = {
    "LIGHT": ("Lights that are not entities", "Make them entities"),
    "CAMERA": ("Cameras that are not entities", "Make them entities"),
    "SPEAKER": ("Speakers", "Place entities there"),
    "LIGHT_PROBE": ("Light probes", "Place entities there"),
    "META": ("Metaballs", _TO_MESH),
    "CURVES": ("Hair and curves without faces", _TO_MESH),
    "POINTCLOUD": ("Points", _TO_MESH),
    "VOLUME": ("Volumes", _TO_MESH),
    "GPENCIL": ("Grease Pencil drawings", _TO_MESH),
    "GREASEPENCIL": ("Grease Pencil drawings", _TO_MESH),
    "IMAGE": ("Reference images", "Add them as mesh planes"),
    "FACELESS": ("Meshes and curves without faces", "Give them faces"),
    "PARTICLES": ("Particles that are not shown as objects", "Render them as objects"),
}
"""What a warning calls each, and how it could be exported. Empties, armatures and lattices have no look to lose."""


def object_losses(scene: bpy.types.Scene, contents: Contents, art: Sequence[Member], model: Model) -> Iterator[str]:
    shapes = {member.obj for member in art}
    modified = [obj for obj in shapes if obj.modifiers]
    by_type = defaultdict(set)
    for obj, type in (*model.unheld, *_unheld(contents, shapes, modified)):
        by_type[type].add(obj)
    if faceless := _lone_outlines(contents, model.faceless - {obj for obj, type in model.unheld if type in _TYPES}):
        by_type["FACELESS"] = faceless
    for type, (label, advice) in _TYPES.items():
        if type in by_type:
            yield f"{label} are not exported: {_names(by_type[type])}. {advice}, or tick Editor Only"
    if scatterers := _entities_that_scatter_art(contents):
        yield (
            f"Art that an entity scatters is not exported: {_names(scatterers)}. Scatter it from an object that is no "
            "entity, or make the art an entity"
        )
    if moving := animated(_maybe_animated(scene, contents, modified)):
        yield f"Animation is not exported, so these stay as they are at frame {scene.frame_current}: {_names(moving)}"
    if hidden := _hidden_cutters(scene, shapes, modified):
        yield (
            f"Hidden objects are exported, even the cutters of a Boolean modifier: {_names(hidden)}. To leave them "
            "out, set Display As to Wire, or tick Editor Only"
        )


def _unheld(
    contents: Contents, shapes: set[bpy.types.Object], modified: list[bpy.types.Object]
) -> Iterator[tuple[bpy.types.Object, str]]:
    for obj in {member.obj for member in contents.scenery() if member.obj not in shapes}:
        if obj.type == "EMPTY":
            if obj.empty_display_type == "IMAGE" and obj.data:
                yield obj, "IMAGE"
        elif obj.type not in GEOMETRY_TYPES:
            yield obj, obj.type
    for obj in modified:
        systems = (it.particle_system for it in obj.modifiers if it.type == "PARTICLE_SYSTEM" and it.show_viewport)
        if any(system.settings.render_type not in ("OBJECT", "COLLECTION", "NONE") for system in systems):
            yield obj, "PARTICLES"


def _entities_that_scatter_art(contents: Contents) -> set[bpy.types.Object]:
    sources = Sources()
    objects = (member.obj for member in contents.scatterers + contents.scattered)
    scatterers = {obj for obj in objects if entities.KIND in obj and may_scatter(obj)}
    return {obj for obj in scatterers if _scatters_art(obj, sources)}


def _scatters_art(scatterer: bpy.types.Object, sources: Sources) -> bool:
    """What the entities among its sources show is the game's to draw."""

    def shown_by(data: SourceData) -> Iterable[SourceData]:
        if entities.KIND in data:
            return ()
        if isinstance(data, bpy.types.Collection):
            return for_export(data.all_objects, data)
        return filter(None, [prefab_of(data), *(source.data for source in sources.of(data))])

    found = reachable((source.data for source in sources.of(scatterer)), shown_by)
    objects = {data for data in found if isinstance(data, bpy.types.Object) and entities.KIND not in data}
    shapes = {obj for obj in objects if obj.type in GEOMETRY_TYPES}
    return bool(shapes - cutters(shapes, {scatterer, *objects}))


def _lone_outlines(contents: Contents, faceless: set[bpy.types.Object]) -> set[bpy.types.Object]:
    """Leave out those that show nothing, and those that are there for others, as a path or a set of points is."""
    sources = Sources()
    lone = {obj for obj in faceless if _has_points(obj) and not sources.of(obj)}
    others = {member.obj for member in (*contents.others, *contents.entities)} if lone else ()
    return lone.difference(*map(followed_by, others))


def _has_points(obj: bpy.types.Object) -> bool:
    return bool(obj.data.vertices if obj.type == "MESH" else getattr(obj.data, "splines", obj.type != "EMPTY"))


def _maybe_animated(
    scene: bpy.types.Scene, contents: Contents, modified: list[bpy.types.Object]
) -> set[bpy.types.Object]:
    """Without keyframes or physics, which most levels are, only modifiers and drivers are left to look at."""
    if bpy.data.actions or scene.rigidbody_world:
        members = (*contents.entities, *contents.scenery())
        return {
            it.obj for it in members if it.obj.type != "EMPTY" or it.obj.instance_collection or gives_entity(it.obj)
        }
    return {*modified, *(member.obj for member in contents.others if member.obj.animation_data)}


def _hidden_cutters(
    scene: bpy.types.Scene, shapes: set[bpy.types.Object], modified: list[bpy.types.Object]
) -> set[bpy.types.Object]:
    view_layer = view_layer_of(scene)

    def is_shown(obj: bpy.types.Object) -> bool:
        return bool(obj.visible_get(view_layer=view_layer))

    booleans = [it for obj in modified for it in obj.modifiers if it.type == "BOOLEAN" and it.show_viewport]
    return {
        cutter
        for boolean in booleans
        for cutter in operands(boolean)
        if cutter in shapes and (cutter.hide_viewport or (is_shown(boolean.id_data) and not is_shown(cutter)))
    }


def _names(objects: Iterable[bpy.types.Object]) -> str:
    return first_few(sorted(f'"{obj.name}"' for obj in objects), _MOST_NAMES)
