"""Finds the copies of entities and solids that an object scatters. Only Blender knows where they go, so it is asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.graphs import reachable
from ..columns import points_of
from ..runtime import lifecycle
from ..staging import Stage, stage, view_layer_of
from ..storage import entities
from ..storage.marks import SOLID
from .instance_sources import ON_MESH, Source, SourceData, Sources, instanced_children, instanced_collection
from .left_out import cutters, for_export

_UNUSED_LEVEL = 2**31 - 1
"""What Blender pads an instance's `persistent_id` with."""

Originals = dict[bpy.types.Object, bpy.types.Object]
"""For each object on a stage, the one that it is a copy of."""


@dataclass(frozen=True)
class Copy:
    """One place where a scatterer shows an object."""

    key: str
    """Tells it from the object's other copies. Objects that were put there together have the same."""
    matrix: NDArray[np.float64] = field(compare=False)
    """In the scatterer's own axes."""
    fellows: list[bpy.types.Object] = field(compare=False)
    """The objects that have this key."""
    beside: bpy.types.Object | None = field(default=None, compare=False)
    """For an object that is disabled in viewports, which Blender leaves out: the fellow that `matrix` places."""

    @property
    def is_particle(self) -> bool:
        return self.key.startswith("p")


_Copies = dict[bpy.types.Object, list[tuple[bpy.types.Object, Copy]]]
"""By scatterer."""


class Reach(NamedTuple):
    """All that some sources lead to, through collections and other scatterers."""

    exported: set[bpy.types.Object]
    left_out: set[bpy.types.Object]
    cutters: set[bpy.types.Object]
    has_entities: bool
    """Or solids, which give entities."""


class Scattering:
    """Works each thing out once. It is for one walk of a level, and knows nothing of later edits."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.sources = Sources()
        self.warnings: list[str] = []
        self._reaches: dict[tuple[Source, ...], Reach] = {}

    def has_entities(self, obj: bpy.types.Object) -> bool:
        """Tell whether an object may scatter entities or solids."""
        return self.reach(self.sources.of(obj)).has_entities or self.may_scatter_itself(obj)

    def entities_of(self, objects: Iterable[bpy.types.Object]) -> set[bpy.types.Object]:
        """Return the entities and solids among the sources of some objects, editor-only ones too."""
        reaches = map(self.reach, {self.sources.of(obj) for obj in objects if may_scatter(obj)})
        return {obj for reach in reaches for obj in reach.exported | reach.left_out if gives_entity(obj)}

    def is_all_art(self, obj: bpy.types.Object) -> bool:
        """Tell whether all that an object scatters belongs in the level's geometry."""
        reach = self.reach(self.sources.of(obj))
        return not (reach.has_entities or reach.left_out or reach.cutters)

    def may_scatter_itself(self, obj: bpy.types.Object) -> bool:
        is_solid_mesh = SOLID in obj and obj.type == "MESH" and entities.KIND not in obj
        return is_solid_mesh and self.sources.turns_into_instances(obj)

    def copies(self, scatterers: Iterable[bpy.types.Object]) -> _Copies:
        """Have Blender scatter: in the scene for what it shows, and else on a stage."""
        view_layer = view_layer_of(self.scene)
        view_layer.update()
        found: _Copies = {}
        hidden, shown = [], {}
        for obj in scatterers:
            if all(it.visible_get(view_layer=view_layer) for it in (obj, *instanced_children(obj))):
                shown[obj] = obj
            else:
                hidden.append(obj)
        if shown:
            found |= self._copies_in(view_layer.depsgraph, shown, {})
        if hidden:
            bpy.context.view_layer.update()
            with stage(self.scene) as temporary:
                originals: Originals = {}
                staged = {add_scatterer(temporary, obj, originals): obj for obj in hidden}
                found |= self._copies_in(temporary.evaluate(), staged, originals)
            # Removing a stage updates every object. Taken for an edit, that would make the live checks run for ever.
            with lifecycle.unreported():
                bpy.context.view_layer.update()
        return found

    def _copies_in(self, depsgraph: bpy.types.Depsgraph, scatterers: Originals, originals: Originals) -> _Copies:
        walks = {shown: InstanceWalk(self, obj, depsgraph, originals) for shown, obj in scatterers.items()}
        for instance in depsgraph.object_instances:
            if instance.is_instance and (walk := walks.get(instance.parent.original)):
                walk.step(instance)
        found = {}
        for shown, walk in walks.items():
            evaluated = shown.evaluated_get(depsgraph)
            found[walk.scatterer] = walk.copies(np.array(evaluated.matrix_world, np.float64))
            self.warnings += walk.losses(has_faces=evaluated.type != "MESH" or bool(evaluated.data.polygons))
        return found

    def reach(self, sources: tuple[Source, ...]) -> Reach:
        if sources not in self._reaches:
            exported = self._objects_behind(sources, only_exported=True)
            left_out = self._objects_behind(sources, only_exported=False) - exported
            helpers = cutters(exported, exported)
            self._reaches[sources] = Reach(exported, left_out, helpers, any(map(gives_entity, exported)))
        return self._reaches[sources]

    def reach_of(self, obj: bpy.types.Object) -> Reach:
        """Return the reach of an object, itself included."""
        return self.reach((Source(obj),))

    def _objects_behind(self, sources: tuple[Source, ...], only_exported: bool) -> set[bpy.types.Object]:
        """Editor Only on a source itself is ignored: it is how the original is kept out of the level."""

        def shown_by(data: SourceData) -> Iterable[SourceData]:
            if isinstance(data, bpy.types.Collection):
                return for_export(data.all_objects, data) if only_exported else data.all_objects
            return filter(None, [instanced_collection(data), *(source.data for source in self.sources.of(data))])

        found = reachable((source.data for source in sources), shown_by)
        return {data for data in found if isinstance(data, bpy.types.Object)}


class InstanceWalk:
    """Follows one scatterer's instances in Blender's order, in which each is followed by those inside it."""

    def __init__(
        self, scattering: Scattering, scatterer: bpy.types.Object, depsgraph: bpy.types.Depsgraph, originals: Originals
    ) -> None:
        self.scatterer = scatterer
        self._scattering, self._depsgraph, self._originals = scattering, depsgraph, originals
        self._sources = scattering.sources.of(scatterer)
        self._reach = scattering.reach(self._sources)
        self._objects = [it.data for it in self._sources if isinstance(it.data, bpy.types.Object)]
        self._collections = [it.data for it in self._sources if isinstance(it.data, bpy.types.Collection)]
        self._holders = self._holders_by_member()
        self._open: list[tuple[bpy.types.Object, tuple[int, ...]]] = []
        self._by_mesh: dict[int, bpy.types.Object | None] = {}
        self._counts: Counter[tuple[str, bpy.types.Object]] = Counter()
        self._places: dict[str, dict[bpy.types.Object, NDArray[np.float64]]] = defaultdict(dict)

    def step(self, instance: bpy.types.DepsgraphObjectInstance) -> bool:
        """Take note of the next instance, and return whether it is art: no entity's, and not editor-only."""
        obj = instance.object.original
        obj = self._originals.get(obj, obj)
        path = tuple(takewhile(_UNUSED_LEVEL.__ne__, instance.persistent_id))[::-1]
        while self._open and not self._is_inside(obj, path, *self._open[-1]):
            self._open.pop()
        if not self._open:
            # Unless As Instance is on, Object Info hands on what an object shows, and not the object.
            if obj == self.scatterer:
                if not (owner := self._owner_of_mesh(instance.object)):
                    return True
                obj = owner
            elif holder := self._holders.get(obj):
                inner = np.array(obj.evaluated_get(self._depsgraph).matrix_world, np.float64)
                inner[:3, 3] -= holder.instance_collection.instance_offset
                self._note(holder, instance, path, np.array(instance.matrix_world) @ np.linalg.pinv(inner))
                self._open.append((holder, path[:-1]))
            if not self._open:
                self._note(obj, instance, path, np.array(instance.matrix_world, np.float64))
        self._open.append((obj, path))
        is_art = (it not in self._reach.left_out and entities.KIND not in it for it, _ in self._open)
        return obj not in self._reach.cutters and all(is_art)

    def copies(self, world: NDArray[np.float64]) -> list[tuple[bpy.types.Object, Copy]]:
        """Return what has been noted. `world` is the scatterer's own matrix."""
        inverse = np.linalg.pinv(world) if np.isfinite(world).all() else np.eye(4)
        disabled = self._disabled_fellows()
        found = []
        for key, places in self._places.items():
            absent = {other: obj for obj in places for other in disabled.get(obj, ()) if other not in places}
            fellows = [*places, *absent]
            found += [(obj, Copy(key, inverse @ matrix, fellows)) for obj, matrix in places.items()]
            found += [(other, Copy(key, inverse @ places[obj], fellows, obj)) for other, obj in absent.items()]
        return [(obj, copy) for obj, copy in found if self._leads_to_entities(obj)]

    def losses(self, has_faces: bool) -> Iterator[str]:
        copied, subject = {obj for _, obj in self._counts}, entities.describe(self.scatterer)
        for source in self._sources:
            reach = self._scattering.reach((source,))
            if reach.has_entities and not reach.exported & copied:
                yield (
                    f'{subject} makes no instances of "{source.data.name}", so no entities or colliders are exported '
                    "for copies of that. In Geometry Nodes, turn on As Instance and leave out Realize Instances"
                )
        if SOLID in self.scatterer and not has_faces and not copied:
            yield f"{subject} is solid, but shows only instances of other shapes, which get no collider. Realize them"

    def _leads_to_entities(self, obj: bpy.types.Object) -> bool:
        return obj not in self._reach.left_out and self._scattering.reach_of(obj).has_entities

    def _note(
        self,
        obj: bpy.types.Object,
        instance: bpy.types.DepsgraphObjectInstance,
        path: tuple[int, ...],
        matrix: NDArray[np.float64],
    ) -> None:
        """The key is the point's id, or else its index. The rest of the path shifts when a prefab gains a member."""
        point = f"p{path[0]}-{path[1]}" if instance.particle_system and path[1:] else str(path[0])
        earlier = self._counts[point, obj]
        self._counts[point, obj] += 1
        if matrix[:3, :3].any():  # A scale of zero is a common way to leave an instance out.
            self._places[f"{point}-{earlier}" if earlier else point][obj] = matrix

    def _is_inside(
        self, obj: bpy.types.Object, path: tuple[int, ...], outer: bpy.types.Object, start: tuple[int, ...]
    ) -> bool:
        depth = len(start)
        if len(path) <= depth or obj == self.scatterer:
            return False
        if path[:depth] == start:
            return True
        # In a collection, Blender numbers what is inside an object one higher than the object.
        is_next = depth > 1 and path[:depth] == (*start[:-1], start[-1] + 1)
        reach = self._scattering.reach_of(outer)
        return is_next and outer not in self._objects and (obj in reach.exported or obj in reach.left_out)

    def _holders_by_member(self) -> dict[bpy.types.Object, bpy.types.Object]:
        """Return for each object that can only come from one instance among the sources, that instance."""
        holders = defaultdict(list)
        for holder in self._objects:
            for obj in collection.all_objects if (collection := instanced_collection(holder)) else ():
                holders[obj].append(holder)
        own = {*self._objects, *(obj for collection in self._collections for obj in collection.all_objects)}
        return {obj: found[0] for obj, found in holders.items() if len(found) == 1 and obj not in own}

    def _owner_of_mesh(self, shown: bpy.types.Object) -> bpy.types.Object | None:
        """Return the source whose mesh an instance shows unchanged."""
        if shown.type != "MESH":
            return None
        if (key := shown.data.as_pointer()) not in self._by_mesh:
            meshes = {obj: obj.evaluated_get(self._depsgraph).data for obj in self._objects if obj.type == "MESH"}
            if self._scattering.may_scatter_itself(self.scatterer):
                meshes[self.scatterer] = self.scatterer.data
            points = points_of(shown.data)
            owners = [
                obj
                for obj, mesh in meshes.items()
                if obj.data.name == shown.data.name and np.array_equal(points_of(mesh), points)
            ]
            self._by_mesh[key] = owners[0] if len(owners) == 1 else None
        return self._by_mesh[key]

    def _disabled_fellows(self) -> dict[bpy.types.Object, list[bpy.types.Object]]:
        """Hiding is not a way to leave things out, so a whole collection brings its disabled objects along."""
        found: dict[bpy.types.Object, list[bpy.types.Object]] = {}
        for data, is_whole in self._sources:
            if isinstance(data, bpy.types.Collection):
                for whole in [data] if is_whole else data.children:
                    off = [
                        obj for child in whole.children_recursive if child.hide_viewport for obj in child.all_objects
                    ]
                    off += [obj for obj in whole.all_objects if obj.hide_viewport]
                    found |= dict.fromkeys(whole.all_objects, off)
        return found


def add_scatterer(temporary: Stage, obj: bpy.types.Object, originals: Originals) -> bpy.types.Object:
    """Put an object on a stage with the children that it instances, and note each copy in `originals`."""
    copies = {it: temporary.add_visible_copy(it) for it in (obj, *instanced_children(obj))}
    for original, copy in copies.items():
        originals[copy] = original
        if original != obj and original.parent in copies:
            copy.parent, copy.parent_type = copies[original.parent], original.parent_type
            copy.matrix_parent_inverse = original.matrix_parent_inverse
    return copies[obj]


def may_scatter(obj: bpy.types.Object) -> bool:
    return bool(obj.modifiers) or obj.instance_type in ON_MESH


def gives_entity(obj: bpy.types.Object) -> bool:
    return entities.KIND in obj or SOLID in obj
