"""Turns a level's art, its meshes that are not entities, into a .glb."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core import progress
from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files.gltf import Glb
from ...exporters.project.overwriting import GENERATOR
from .. import add_ons
from ..columns import column
from ..objects.ancestry import with_any_above
from ..objects.animation import is_simulated
from ..objects.decomposing import decompose
from ..objects.matrices import Array, member_matrix, uncomposable, world_matrices, worlds_of
from ..objects.members import GEOMETRY_TYPES, Member
from ..objects.missing_data import missing_images, missing_inputs
from ..objects.scattering import InstanceWalk, Originals, Scattering, add_scatterer, may_scatter
from ..staging import Stage, restoring_window, stage, view_layer_of
from .digest import digest_of, shape_digest
from .material_losses import inspect_material
from .tile_copies import TileCopies
from .uv_noise import have_same_uvs

_MOST_RECENT = 8
_recent: dict[bytes | None, bytes] = UNTIL_LOAD.keep({})
"""The last .glb files that were made, by the digest of their art."""


class Piece(NamedTuple):
    name: str
    mesh: bpy.types.Mesh
    matrix: Array


@dataclass
class Model:
    """Some art as standard glTF, with what that lacks of it."""

    glb: bytes | None = None
    """None if the art has no faces."""
    warnings: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The files that it should be made from and that aren't there, each as a clause."""
    faceless: set[bpy.types.Object] = field(default_factory=set)
    unheld: set[tuple[bpy.types.Object, str]] = field(default_factory=set)
    """Each object that shows something other than meshes, with the type of that."""

    def inspect_materials(self, pieces: Sequence[Piece]) -> None:
        materials = {material for mesh in {piece.mesh for piece in pieces} for material in _used_materials(mesh)}
        inspected = [inspect_material(material) for material in sorted(materials, key=lambda it: it.name_full)]
        self.warnings = [it.warning for it in inspected if it.warning]
        self.missing = missing_images({image for it in inspected for image in it.images})


def to_model(scene: bpy.types.Scene, art: Sequence[Member], name: str) -> Model:
    """Take the art as the viewport shows it."""
    model, digest = Model(), None
    if not art:
        return model
    tiles = TileCopies(scene, art)
    art, looks = tiles.others, [Piece(label, mesh, np.eye(4)) for label, mesh in tiles.meshes()]
    # A stage makes Blender update every object of the level, so art that needs no evaluating is recognised without.
    if _are_plain({member.obj for member in art}) and not any(look.mesh.is_editmode for look in looks):
        pieces = _unevaluated_pieces(scene, art, model) + looks
        model.inspect_materials(pieces)
        digest = digest_of(name, pieces)
    if (glb := _recent.pop(digest, None)) is None:
        with stage(scene) as source, stage(scene) as output:
            pieces = sorted(_pieces(scene, art, source, model), key=lambda piece: (piece.name, piece.matrix.tolist()))
            pieces += [look._replace(mesh=source.plain(look.mesh)) for look in looks]
            model.inspect_materials(pieces)
            model.missing += missing_inputs({member.obj for member in art})
            if not pieces:
                return model
            digest = digest or digest_of(name, pieces)
            glb = _recent.pop(digest, None) or _exported(pieces, output, name)
    if digest:
        _recent[digest] = glb
    if len(_recent) > _MOST_RECENT:
        del _recent[next(iter(_recent))]
    model.glb = tiles.placed_in(glb)
    return model


def _used_materials(mesh: bpy.types.Mesh) -> list[bpy.types.Material]:
    materials = list(mesh.materials)
    if len(materials) > 1:
        slots = np.unique(column(mesh.polygons, "material_index", np.int32).clip(max=len(materials) - 1))
        materials = [materials[slot] for slot in slots.tolist()]
    return list(filter(None, materials))


def _are_plain(objects: set[bpy.types.Object]) -> bool:
    """Tell whether objects show their meshes just as those are stored."""
    return (
        all(map(_has_plain_mesh, objects))
        and not uncomposable(objects)  # What else places an object is stale in the scene after some scripts.
        and not with_any_above(objects, lambda obj: obj.instance_type != "NONE")
    )


def _has_plain_mesh(obj: bpy.types.Object) -> bool:
    mesh = obj.data
    return (
        obj.type == "MESH"
        and not (obj.modifiers or mesh.shape_keys or mesh.animation_data or mesh.is_editmode)
        and all(slot.link == "DATA" for slot in obj.material_slots)
    )


def _unevaluated_pieces(scene: bpy.types.Scene, art: Sequence[Member], model: Model) -> list[Piece]:
    placed = zip(art, world_matrices(scene, art), strict=True)
    pieces = [Piece(obj.name, obj.data, matrix) for (obj, _, _), matrix in placed if obj.data.polygons]
    if len(pieces) < len(art):
        model.faceless = {member.obj for member in art if not member.obj.data.polygons}
    return pieces


def _exported(pieces: list[Piece], output: Stage, name: str) -> bytes:
    progress.note("Exporting geometry")
    unsplittable = decompose(np.array([piece.matrix for piece in pieces])).problems
    names = {output.scene.name: name}
    for index, piece in enumerate(pieces):
        if not np.isfinite(piece.matrix).all():
            raise LevelError(f'Object "{piece.name}": {unsplittable[index]}')
        obj = _add_piece(output, piece, f"ls{index:07}", bake=index in unsplittable)
        names[obj.name] = piece.name
        names.setdefault(obj.data.name, piece.name)
    return _renamed(_run_gltf_exporter(output.scene), names)


def _pieces(scene: bpy.types.Scene, art: Sequence[Member], source: Stage, model: Model) -> Iterator[Piece]:
    """Yield plain meshes: modifiers applied, curves and text converted, scattered instances listed."""
    meshes: dict[int, bpy.types.Mesh] = {}
    alike: dict[object, bpy.types.Mesh] = {}
    found = defaultdict(list)
    model.faceless = {member.obj for member in art}
    users = Counter(obj.data for obj in model.faceless)
    for owner, instance, is_art in _shown(scene, set(model.faceless), source):
        shown = instance.object
        if not is_art:
            model.faceless.discard(owner)
        elif shown.type == "MESH" and shown.data.polygons:
            key = shown.data.as_pointer()
            if key not in meshes or any(slot.link == "OBJECT" for slot in shown.material_slots):
                # Blender evaluates each linked copy's modifiers anew, and only the result tells if they differ.
                shape = shape_digest(shown.data) if users[owner.data] > 1 and owner.modifiers else None
                look = shape and (owner.data, shape, *(slot.material for slot in shown.material_slots))
                twin = alike.get(look) if look else None
                meshes[key] = twin if twin and have_same_uvs(twin, shown.data) else source.own(_plain_mesh(shown))
                alike.setdefault(look, meshes[key])
            found[owner].append((meshes[key], np.array(instance.matrix_world, dtype=np.float64)))
        elif instance.is_instance and shown.type not in GEOMETRY_TYPES:
            model.unheld.add((owner, shown.type))
        elif instance.is_instance and shown.type == "CURVE" and shown.original.type == "MESH":
            model.unheld.add((owner, "CURVES"))  # Blender lists what nodes make of this type as the older one.
    model.faceless -= found.keys()
    known = worlds_of(scene, {obj for member in art for obj in member.instancers})
    for member in art:
        for mesh, matrix in found[member.obj]:
            own = {instancer: known[instancer] for instancer in member.instancers} | {member.obj: matrix}
            yield Piece(member.obj.name, mesh, member_matrix(member, own))


def _shown(
    scene: bpy.types.Scene, objects: set[bpy.types.Object], source: Stage
) -> Iterator[tuple[bpy.types.Object, bpy.types.DepsgraphObjectInstance, bool]]:
    """Yield each object with each thing that it shows, and whether that is art. Blender reuses what it yields."""
    view_layer = view_layer_of(scene)
    # A copy on the stage would lack what has been simulated so far.
    simulated = {obj: obj for obj in objects if is_simulated(obj) and obj.visible_get(view_layer=view_layer)}
    originals: Originals = {}
    staged = {add_scatterer(source, obj, originals): obj for obj in objects if obj not in simulated}
    if simulated:
        view_layer.update()
    scattering = Scattering(scene)
    for depsgraph, owners in ((source.evaluate(), staged), (view_layer.depsgraph, simulated)):
        walks = {
            obj: InstanceWalk(scattering, obj, depsgraph, originals)
            for obj in owners.values()
            if may_scatter(obj) and not scattering.is_all_art(obj)
        }
        for instance in depsgraph.object_instances if owners else ():
            if owner := owners.get((instance.parent or instance.object).original):
                walk = instance.is_instance and walks.get(owner)
                yield owner, instance, not walk or walk.step(instance)


def _plain_mesh(evaluated: bpy.types.Object) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new_from_object(evaluated)
    mesh.name = "ls mesh"
    for index, slot in enumerate(evaluated.material_slots):
        if slot.material and index < len(mesh.materials):
            mesh.materials[index] = slot.material.original
    if len(mesh.materials) > 1:
        _sort_materials(mesh)
    return mesh


def _sort_materials(mesh: bpy.types.Mesh) -> None:
    """Geometry Nodes orders the materials of tiles by when each was first painted, which differs between .blends."""
    materials = list(mesh.materials)
    names = [material.name if material else "" for material in materials]
    order = sorted(range(len(names)), key=names.__getitem__)
    slots = column(mesh.polygons, "material_index", np.int32)
    mesh.polygons.foreach_set("material_index", np.argsort(order).astype(np.int32).take(slots, mode="clip"))
    for index, old in enumerate(order):
        mesh.materials[index] = materials[old]


def _add_piece(output: Stage, piece: Piece, name: str, bake: bool) -> bpy.types.Object:
    """A glTF node can't hold shear, so such a transform is baked into the vertices."""
    mesh, matrix = piece.mesh, Matrix(piece.matrix)
    if bake:
        mesh = output.own(mesh.copy())
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
    obj = output.add(bpy.data.objects.new(name, mesh))
    obj.matrix_world = Matrix() if bake else matrix
    return obj


def _run_gltf_exporter(scene: bpy.types.Scene) -> bytes:
    """The window is left for the exporter to switch. Doing that first changes rotations' last digits in Blender 4."""
    with (
        tempfile.TemporaryDirectory() as folder,
        add_ons.quietly(add_ons.GLTF, lambda cause: LevelError(f"The level's geometry could not be exported: {cause}")),
        restoring_window(),
        # The exporter would take an active object out of Edit Mode.
        bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0], active_object=None),
    ):
        path = Path(folder, "level.glb")
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_format="GLB", use_active_scene=True, export_animations=False
        )
        return path.read_bytes()


def _renamed(glb: bytes, names: dict[str, str]) -> bytes:
    """Replace the stage's names, which vary with what else is in the .blend, by the art's own."""
    model = Glb.parse(glb)
    for group in ("scenes", "nodes", "meshes"):
        for item in model.document.get(group, ()):
            item["name"] = names.get(item.get("name"), "")
    # Without Blender's version, teammates on different ones don't rewrite each other's file for nothing.
    model.document["asset"]["generator"] = GENERATOR
    return model.to_bytes()
