"""What a level looks like in play, and where lines meet it: from its scene if that is open, else from its file."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import ArrayLike

from ...core.console import log
from ...core.errors import LevelError
from ...core.geometry.rays import Ray
from ...core.model.level import Entity
from ...core.play.boxes import Top
from ...core.play.game import CHANNEL
from ...core.play.stage import Stage
from ...core.project.sections.tiles import Tiles
from ...core.project.tile_pictures import Picture
from ...core.tiles.looks import look_of
from ...core.tiles.storeys import is_above
from ...core.vectors import Vec3, subtract
from ..editing.placing import mesh_bounds
from ..models import library
from ..models.images import read_pixels
from ..objects import hiding
from ..objects.decomposing import to_quaternion
from ..objects.matrices import Array
from ..objects.members import Member, placed_members
from ..staging import view_layer_of
from ..storage import entities
from ..tiles.chunks import is_chunk
from ..tiles.model_triangles import loaded_model
from ..viewport.ray_targets import Hit, Triangles, cast_at
from .models import Floats, Model, Part, Pixels, from_glb, from_object, from_picture

Placed = dict[Part, list[Array]]
"""Each part with the matrices of its copies."""


@dataclass(eq=False)
class Scenery:
    root: Path
    """What the paths of models start from."""
    art: Placed = field(default_factory=lambda: defaultdict(list))
    props: Placed = field(default_factory=lambda: defaultdict(list))
    keys: dict[str, Placed] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    """Apart from the other entities, because they vanish."""
    bare: set[str] = field(default_factory=set)
    """The ids of the entities that have no model."""
    pictures: dict[Picture, Model] = field(default_factory=dict)
    _models: dict[Path, Model] = field(default_factory=dict)

    def model(self, path: Path) -> Model:
        """A file that can't be drawn is reported once, and play goes on without it."""
        if path not in self._models:
            try:
                loaded = loaded_model(path)
                parts = [part for obj in loaded.objects for part in from_object(obj)] if loaded else None
                self._models[path] = parts or from_glb(path)
            except LevelError as error:
                self._models[path] = []
                log.add(f"A model is not drawn. {error}", "warn", CHANNEL)
        return self._models[path]

    def model_named(self, text: object) -> Model:
        is_path = isinstance(text, str) and text and text.isprintable()
        return self.model(self.root / str(text).replace("\\", "/")) if is_path else []

    def add_tiles(self, stage: Stage, scene: bpy.types.Scene) -> None:
        """Read their models and pictures now, since drawing code may not."""
        tiles = stage.project.section(Tiles)
        sheets: dict[tuple[str, str], Pixels | None] = {}
        for look in (look_of(entry, tiles) for floor in stage.ground.floors for entry in floor.palette):
            for piece in chain.from_iterable(look.parts.values()):
                self.model_named(piece.file)
            if picture := look.picture:
                if (key := (picture.image, picture.color_key)) not in sheets:
                    sheets[key] = _read_sheet(library.file_for(picture.image, scene), picture.color_key)
                if sheet := sheets[key]:
                    self.pictures[picture] = from_picture(picture, sheet)

    def add_scene(self, scene: bpy.types.Scene, stage: Stage) -> None:
        """Take all that isn't editor-only or hidden by hand. Tiles are drawn from the level's layers."""
        with hiding.revealed(view_layer_of(scene)):
            self._add_shown(scene, stage)

    def _add_shown(self, scene: bpy.types.Scene, stage: Stage) -> None:
        view_layer = view_layer_of(scene)
        members = placed_members(scene)
        owners = {member.obj for member in members if not member.instancers and not is_chunk(member.obj)}
        of_entities: set[tuple[bpy.types.Object, bpy.types.Object]] = set()
        of_keys: dict[tuple[bpy.types.Object, bpy.types.Object], str] = {}
        for member in members:
            if any(map(entities.is_entity, (member.obj, *member.instancers))):
                of_entities.update(_shown_by(member))
                is_bare = entities.is_entity(member.obj) and mesh_bounds(member.obj) is None
                if is_bare and member.selectable.visible_get(view_layer=view_layer):
                    self.bare.add(member.entity_id)
                if stage.keys and member.entity_id in stage.keys:
                    of_keys |= dict.fromkeys(_shown_by(member), member.entity_id)
        view_layer.update()
        models: dict[object, Model] = {}
        for instance in view_layer.depsgraph.object_instances:
            shown, owner = instance.object, (instance.parent or instance.object).original
            if shown.type != "MESH" or owner not in owners or not instance.show_self:
                continue
            if shown.original.levelsmith_editor_only or shown.display_type in ("WIRE", "BOUNDS"):
                continue
            key = (shown.data.as_pointer(), *(slot.name for slot in shown.material_slots))
            if key not in models:
                models[key] = from_object(shown)
            pair = (owner, shown.original)
            group = self.keys[of_keys[pair]] if pair in of_keys else self.props if pair in of_entities else self.art
            _place(group, models[key], np.array(instance.matrix_world))

    def add_file(self, path: Path, stage: Stage) -> None:
        geometry = stage.level.settings.get("geometry")
        if isinstance(geometry, str) and geometry.isprintable():
            _place(self.art, self.model(path.parent / geometry), np.identity(4))
        for entity in stage.level.entities:
            if model := self.model_named(stage.value(entity, "model") or stage.kind_of(entity).model):
                _place(self.keys[entity.id] if entity.id in stage.keys else self.props, model, matrix_of(entity))
            else:
                self.bare.add(entity.id)


def matrix_of(entity: Entity) -> Array:
    return np.array(Matrix.LocRotScale(entity.position, to_quaternion(entity.rotation).normalized(), entity.scale))


def copies_of(part: Part, matrices: Array) -> Floats:
    """Return the corners of all of a part's copies."""
    points = part.points @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, np.newaxis, :3, 3]
    return np.asarray(points, np.float32).reshape(-1, 3)


def bounds_of(part: Part, matrices: list[Array]) -> Array:
    """Return the lowest and the highest corner of each copy."""
    low, high, stack = part.points.min(axis=0), part.points.max(axis=0), np.array(matrices)
    middle = stack[:, :3, :3] @ ((low + high) / 2) + stack[:, :3, 3]
    reach = np.abs(stack[:, :3, :3]) @ ((high - low) / 2) + 1e-4
    return np.stack((middle - reach, middle + reach), axis=1)


def _read_sheet(file: Path, color_key: str) -> Pixels | None:
    try:
        return Pixels.from_srgb(read_pixels(file, color_key)[::-1])
    except LevelError as error:
        log.add(f"A picture is not drawn. {error}", "warn", CHANNEL)
        return None


def _place(group: Placed, model: Model, matrix: Array) -> None:
    for part in model:
        group[part].append(matrix)


def _shown_by(member: Member) -> list[tuple[bpy.types.Object, bpy.types.Object]]:
    """Return how Blender lists the meshes of an entity: each after the object in the scene that it is seen through."""
    inside = member.obj.instance_collection.all_objects if member.obj.instance_collection else ()
    return [(member.selectable, obj) for obj in (member.obj, *inside)]


class Surfaces:
    """Copies of a part share one search tree, so a forest costs no more than its first pine."""

    def __init__(self, *groups: Placed) -> None:
        placed = [pair for group in groups for pair in group.items()]
        shapes = {part: Triangles(part.points, np.arange(len(part.points)).reshape(-1, 3)) for part, _ in placed}
        self._copies = [(shapes[part], matrix) for part, matrices in placed for matrix in matrices]
        self._bounds = np.concatenate([np.empty((0, 2, 3)), *(bounds_of(*pair) for pair in placed)])
        self._cell: tuple[int, int] | None = None
        self._near: list[int] = []

    def below(self, point: Vec3) -> Top | None:
        self._come_to(point)
        hits = self._hits(point, (0, 0, -1), self._near)
        return max((Top(hit.point.z, abs(hit.normal.z)) for hit in hits), default=None)

    def lie_between(self, start: Vec3, end: Vec3) -> bool:
        """Only the meshes that reach as far as `end` count."""
        self._come_to(end)
        hits = self._hits(start, subtract(end, start), self._near)
        return any(math.dist(hit.point, start) <= math.dist(end, start) for hit in hits)

    def along(self, ray: Ray, reach: float, ceiling: float, step: float) -> float:
        """Return how far a ray gets, up to `reach`, past the meshes that aren't above a ceiling."""
        ends = np.array((ray.origin, ray.at(reach)))
        rows = self._overlapping(ends.min(axis=0), ends.max(axis=0))
        bottoms, tops = self._bounds[:, :, 2].T
        shown = [row for row in rows if not is_above(bottoms[row], tops[row], ceiling, step)]
        hits = self._hits(ray.origin, ray.direction, shown)
        return min([reach, *(math.dist(hit.point, ray.origin) for hit in hits)])

    def _hits(self, start: Vec3, direction: Vec3, rows: list[int]) -> Iterator[Hit]:
        """Yield where a ray first meets each of some copies."""
        return filter(None, (cast_at(*self._copies[row], start, direction) for row in rows))

    def _come_to(self, point: Vec3) -> None:
        x, y = math.floor(point[0]), math.floor(point[1])
        if (x, y) != self._cell:
            self._cell, self._near = (x, y), self._overlapping((x, y, -math.inf), (x + 1, y + 1, math.inf))

    def _overlapping(self, low: ArrayLike, high: ArrayLike) -> list[int]:
        return list(np.flatnonzero(((self._bounds[:, 0] <= high) & (self._bounds[:, 1] >= low)).all(axis=1)).tolist())
