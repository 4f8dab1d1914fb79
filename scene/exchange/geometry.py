"""Turns a level's art, its meshes that are not entities, into a .glb."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.app.handlers import persistent
from mathutils import Matrix

from ...core import progress
from ...core.errors import LevelError
from ...exporters.glb import Glb
from ...exporters.overwriting import GENERATOR
from .. import add_ons
from ..decomposing import decompose
from ..geometry_digest import digest_of
from ..matrices import Array, is_composable, member_matrix, world_matrices, worlds_of
from ..members import Member
from ..staging import Stage, stage

_MOST_RECENT = 8
_recent: dict[bytes | None, bytes] = {}
"""The last .glb files that were made, by the digest of their art."""


class Piece(NamedTuple):
    name: str
    mesh: bpy.types.Mesh
    matrix: Array


def to_glb(scene: bpy.types.Scene, art: Sequence[Member], name: str) -> bytes | None:
    """Return standard glTF of the art as the viewport shows it, or None if it has no faces."""
    if not art:
        return None
    # A stage makes Blender update every object of the level, so art that needs no evaluating is recognised without.
    digest = digest_of(name, _unevaluated_pieces(scene, art)) if all(_is_plain(it.obj) for it in art) else None
    if (glb := _recent.pop(digest, None)) is None:
        with stage(scene) as source, stage(scene) as output:
            pieces = sorted(_pieces(scene, art, source), key=lambda piece: (piece.name, piece.matrix.tolist()))
            if not pieces:
                return None
            digest = digest or digest_of(name, pieces)
            glb = _recent.pop(digest, None) or _exported(pieces, output, name)
    if digest:
        _recent[digest] = glb
    if len(_recent) > _MOST_RECENT:
        del _recent[next(iter(_recent))]
    return glb


def _is_plain(obj: bpy.types.Object) -> bool:
    """Tell whether an object shows its mesh just as that is stored."""
    mesh = obj.data
    return (
        obj.type == "MESH"
        and not (obj.modifiers or mesh.shape_keys or mesh.animation_data or mesh.is_editmode)
        and obj.instance_type == "NONE"
        and is_composable(obj)  # What else places an object is stale in the scene after some scripts.
        and not _is_under_instancer(obj)
        and all(slot.link == "DATA" for slot in obj.material_slots)
    )


def _is_under_instancer(obj: bpy.types.Object) -> bool:
    while obj := obj.parent:
        if obj.instance_type != "NONE":
            return True
    return False


def _unevaluated_pieces(scene: bpy.types.Scene, art: Sequence[Member]) -> list[Piece]:
    placed = zip(art, world_matrices(scene, art), strict=True)
    return [Piece(obj.name, obj.data, matrix) for (obj, _), matrix in placed if obj.data.polygons]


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


def _pieces(scene: bpy.types.Scene, art: Sequence[Member], source: Stage) -> Iterator[Piece]:
    """Yield plain meshes: modifiers applied, curves and text converted, scattered instances listed."""
    originals = {member.obj for member in art}
    copies = {source.add_visible_copy(obj): obj for obj in originals}
    depsgraph = source.evaluate()
    meshes: dict[int, bpy.types.Mesh] = {}
    found = defaultdict(list)
    for instance in depsgraph.object_instances:
        shown, owner = instance.object, (instance.parent or instance.object).original
        if owner in copies and shown.type == "MESH" and shown.data.polygons:
            key = shown.data.as_pointer()
            if key not in meshes or any(slot.link == "OBJECT" for slot in shown.material_slots):
                meshes[key] = source.own(_plain_mesh(shown))
            found[copies[owner]].append((meshes[key], np.array(instance.matrix_world, dtype=np.float64)))
    known = worlds_of(scene, {obj for member in art for obj in member.instancers})
    for member in art:
        for mesh, matrix in found[member.obj]:
            own = {instancer: known[instancer] for instancer in member.instancers} | {member.obj: matrix}
            yield Piece(member.obj.name, mesh, member_matrix(member, own))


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
    order = sorted(range(len(materials)), key=lambda index: materials[index].name if materials[index] else "")
    slots = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("material_index", slots)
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
    window = bpy.context.window
    shown = window and (window.scene, window.view_layer)
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            add_ons.quietly(
                add_ons.GLTF, lambda cause: LevelError(f"The level's geometry could not be exported: {cause}")
            ),
            bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0], active_object=None),
        ):
            path = Path(folder, "level.glb")
            bpy.ops.export_scene.gltf(
                filepath=str(path), export_format="GLB", use_active_scene=True, export_animations=False
            )
            return path.read_bytes()
    finally:
        # The exporter switches the window to the scene that it writes.
        if shown and window.scene != shown[0]:
            window.scene, window.view_layer = shown


def _renamed(glb: bytes, names: dict[str, str]) -> bytes:
    """Replace the stage's names, which vary with what else is in the .blend, by the art's own."""
    model = Glb.parse(glb)
    for group in ("scenes", "nodes", "meshes"):
        for item in model.document.get(group, ()):
            item["name"] = names.get(item.get("name"), "")
    # Without Blender's version, teammates on different ones don't rewrite each other's file for nothing.
    model.document["asset"]["generator"] = GENERATOR
    return model.to_bytes()


@persistent
def _forget(*_: object) -> None:
    _recent.clear()


HANDLERS = ((bpy.app.handlers.load_pre, _forget),)
