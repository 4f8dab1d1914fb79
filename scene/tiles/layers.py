"""A layer is a collection of chunks. Everything about it but its cells is in the collection's ID properties."""

import math

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.edits.relabelling import UniqueNames
from ...core.errors import LevelError, suggest
from ...core.geometry.grid import Cell
from ...core.project.tile_pictures import LAYER_LIFT
from ...core.tiles.layer import GROUND, Extent, Layer, purpose_of
from ...core.values import RawMap
from ..storage import entities, id_properties, levels
from . import chunks

ORDER = "ls_layer"
NAME, HEIGHT, TILE, PALETTE = "ls_layer_name", "ls_height", "ls_tile", "ls_palette"
OWNS_GEOMETRY = "ls_owns_tile_geometry"
"""On the scene: export writes the tiles' meshes, and names them in `tile_geometry`."""
CHOSEN_FLOOR = "ls_chosen_floor"
"""On the scene: the Z of the storey that was last gone to."""
COLLECTION_PREFIX = "Tiles: "

_FORM = "ls_form"
_ACTIVE = "ls_active_layer"
_DEFAULT_CLIP_START = 0.01

_active_before_undo: dict[int, tuple[int, float | None]] = UNTIL_LOAD.keep({})


def all_layers(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    """Return a scene's layers in the order of the level file."""
    found = dict.fromkeys(child for child in scene.collection.children_recursive if ORDER in child)
    return sorted(found, key=lambda layer: layer[ORDER])


def exported_layers(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    marked = [child for child in scene.collection.children_recursive if child.levelsmith_editor_only]
    left_out = {inside for child in marked for inside in (child, *child.children_recursive)}
    return [layer for layer in all_layers(scene) if layer not in left_out]


def active_layer(scene: bpy.types.Scene) -> bpy.types.Collection | None:
    """A storey that has no layer yet has no active one."""
    layers, index = all_layers(scene), scene.get(_ACTIVE, 0)
    return layers[min(index, len(layers) - 1)] if layers and index >= 0 else None


def activate(scene: bpy.types.Scene, layer: bpy.types.Collection | None) -> None:
    scene[_ACTIVE] = all_layers(scene).index(layer) if layer else -1


def layer_named(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    layers = {name_of(layer): layer for layer in all_layers(scene)}
    if name not in layers:
        raise LevelError(f'Level "{levels.name_of(scene)}" has no tile layer "{name}". {suggest(name, layers)}')
    return layers[name]


def scene_of(layer: bpy.types.Collection) -> bpy.types.Scene:
    """Return the level that a layer is in; the current scene if it is in that one, or in none."""
    scenes = (bpy.context.scene, *bpy.data.scenes)
    return next((scene for scene in scenes if layer in all_layers(scene)), bpy.context.scene)


def name_of(layer: bpy.types.Collection) -> str:
    return str(id_properties.get(layer, NAME, layer.name))


def height_of(layer: bpy.types.Collection) -> float:
    height: float = id_properties.get(layer, HEIGHT)
    return height


def is_shown(layer: bpy.types.Collection, view_layer: bpy.types.ViewLayer) -> bool:
    def shows(parent: bpy.types.LayerCollection) -> bool:
        visible = (it for it in parent.children if not (it.exclude or it.hide_viewport or it.collection.hide_viewport))
        return any(child.collection == layer or shows(child) for child in visible)

    return shows(view_layer.layer_collection)


def read_header(collection: bpy.types.Collection) -> Layer:
    """Return the layer without its cells."""
    form = id_properties.get(collection, _FORM)
    return Layer(
        name=name_of(collection),
        height=id_properties.get(collection, HEIGHT),
        tile=id_properties.get(collection, TILE),
        palette=id_properties.get(collection, PALETTE),
        extent=Extent(Cell(*form["origin"]), tuple(form["widths"])),
        spelling=form["spelling"],
    )


def write_header(collection: bpy.types.Collection, layer: Layer) -> None:
    if id_properties.get(collection, NAME) != layer.name:
        collection.name = entities.object_name(COLLECTION_PREFIX + layer.name)
    form = {"origin": layer.extent.origin, "widths": layer.extent.widths, "spelling": layer.spelling}
    stored: RawMap = {NAME: layer.name, HEIGHT: layer.height, TILE: layer.tile, PALETTE: layer.palette, _FORM: form}
    for key, value in stored.items():
        id_properties.put(collection, key, value)


def new_layer(scene: bpy.types.Scene, layer: Layer) -> bpy.types.Collection:
    collection = bpy.data.collections.new("Tiles")
    collection[ORDER] = max((other[ORDER] + 1 for other in all_layers(scene)), default=0)
    collection.color_tag = "COLOR_04"
    write_header(collection, layer)
    scene.collection.children.link(collection)
    return collection


def add_layer(scene: bpy.types.Scene, layer: Layer) -> bpy.types.Collection:
    """Add a layer as a designer does: it becomes the active one, and the first turns on `tile_geometry`."""
    if not all_layers(scene) and id_properties.get_field(scene, "tile_geometry") is None:
        scene[OWNS_GEOMETRY] = True
    collection = new_layer(scene, layer)
    activate(scene, collection)
    return collection


def remove_layer(scene: bpy.types.Scene, layer: bpy.types.Collection) -> None:
    """Whatever else was put into the layer's collection stays in the scene."""
    id_properties.require_editable(layer)
    chunks.remove_chunks([obj for obj in layer.objects if chunks.is_chunk(obj)])
    for obj in layer.objects:
        if obj.name not in scene.collection.objects:
            scene.collection.objects.link(obj)
    for child in layer.children:
        if child.name not in scene.collection.children:
            scene.collection.children.link(child)
    bpy.data.collections.remove(layer)


def unused_name(scene: bpy.types.Scene, wanted: str) -> str:
    return UniqueNames(map(name_of, all_layers(scene)), " ").claim(wanted)


def put_in_order(scene: bpy.types.Scene, layers: list[bpy.types.Collection]) -> None:
    for order, layer in enumerate(layers):
        layer[ORDER] = order
    arrange(scene)


def arrange(scene: bpy.types.Scene) -> None:
    """Give each chunk its layer's height and name, after layers have changed."""
    for layer in all_layers(scene):
        z = drawn_height(scene, layer)
        for place, chunk in chunks.chunks_of(layer).items() if layer.is_editable else ():
            if abs(chunk.location.z - z) > 1e-6:
                chunk.location.z = z
            if not chunk.name.startswith(name := chunk_name(scene, layer, place)):
                chunk.name = name


def drawn_height(scene: bpy.types.Scene, layer: bpy.types.Collection) -> float:
    """Return the Z at which a layer's tiles are drawn."""
    layers, height = all_layers(scene), id_properties.get(layer, HEIGHT)
    beneath = [other for other in layers[: layers.index(layer)] if id_properties.get(other, HEIGHT) == height]
    lift = sum(
        id_properties.get(other, TILE) * LAYER_LIFT for other in beneath if _is_ground(other) and _is_ground(layer)
    )
    return float((height + lift) / levels.space_of(scene).units_per_meter)


def sharpen_depth(scene: bpy.types.Scene, layer: bpy.types.Collection) -> None:
    """With Blender's own Clip Start, a lifted layer seen from afar would flicker against the one beneath."""
    units = levels.space_of(scene).units_per_meter
    if drawn_height(scene, layer) > id_properties.get(layer, HEIGHT) / units:
        for space in (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces):
            if space.type == "VIEW_3D" and math.isclose(space.clip_start, _DEFAULT_CLIP_START, rel_tol=1e-3):
                space.clip_start = max(space.clip_start, id_properties.get(layer, TILE) / units / 10)


def _is_ground(layer: bpy.types.Collection) -> bool:
    """Walls, stairs and props hide no floor, and lifted they would poke through the one above."""
    palette = id_properties.get(layer, PALETTE)
    return not palette or purpose_of(palette[0]) == GROUND


def chunk_name(scene: bpy.types.Scene, layer: bpy.types.Collection, place: chunks.Place) -> str:
    """With the level's id, Blender adds no number, so the name in the .glb is the same from every .blend."""
    return entities.object_name(f"{name_of(layer)[:24]} {place[0]},{place[1]} {scene.levelsmith.level_id[:8]}")


def note_active_layers() -> None:
    _active_before_undo.clear()
    for scene in bpy.data.scenes:
        if _ACTIVE in scene:
            _active_before_undo[scene.session_uid] = (scene[_ACTIVE], scene.get(CHOSEN_FLOOR))


def keep_active_layers() -> None:
    """Choosing a layer is no undo step, so undoing the first stroke on it would send the next one to another.

    Going to another storey is one, and so is the stroke that added the layer.
    """
    for scene in bpy.data.scenes:
        index, floor = _active_before_undo.get(scene.session_uid, (-1, None))
        if 0 <= index < len(all_layers(scene)) and floor == scene.get(CHOSEN_FLOOR):
            scene[_ACTIVE] = index
