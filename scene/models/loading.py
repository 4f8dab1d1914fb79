"""Reads a model file with Blender's own importers, and keeps only plain meshes and their materials."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy
from mathutils import Matrix

from ...core.errors import ReadError
from ...core.files.disk import refuse_lfs_pointer
from ...core.files.gltf import GLTF_SUFFIXES, one_mesh_of
from ...core.files.model_files import MODEL_SUFFIXES, metres_per_unit
from ...core.geometry.space import DEFAULT_SPACE
from ...exporters.formats import MESH_READERS
from .. import add_ons
from ..staging import Stage, restoring_window, stage
from ..storage.marks import AS_IMPORTED, Variant

_IMPORTERS = {
    ".glb": ("import_scene", "gltf", add_ons.GLTF),
    ".gltf": ("import_scene", "gltf", add_ons.GLTF),
    ".fbx": ("import_scene", "fbx", add_ons.FBX),
    ".obj": ("wm", "obj_import", None),
    ".stl": ("wm", "stl_import", None),
    ".ply": ("wm", "ply_import", None),
}
_TAKEN_AS_Z_UP = (".stl", ".ply")
_IMPORTED_TYPES = (
    *("objects", "collections", "scenes", "meshes", "curves", "armatures", "actions", "cameras", "lights"),
    *("materials", "images"),
)


def load_parts(path: Path, variant: Variant = AS_IMPORTED) -> list[bpy.types.Object]:
    """Return a file's meshes as new objects that are in no collection, with their transforms applied."""
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise ReadError(f"this type of model can't be shown. Use one of {', '.join(MODEL_SUFFIXES)}", file=path)
    if not path.is_file():
        raise ReadError("there is no such file", file=path)
    refuse_lfs_pointer(path)
    parts: list[bpy.types.Object] = []
    with stage(bpy.context.scene) as scratch:
        before = _all_data()
        try:
            if variant.mesh >= 0 and path.suffix.lower() in GLTF_SUFFIXES:
                _import_one_mesh(path, variant.mesh, scratch.scene)
            else:
                _import(path, scratch.scene)
            meshes = list(_baked_meshes(scratch, _correction(path, variant)))
            # Blender's lists leave out names that start with a dot, and no entity will want one.
            parts = [bpy.data.objects.new(f".{path.name}", mesh) for mesh in meshes]
        finally:
            added, kept = _all_data() - before, data_of(parts)
            scratch.temporary += added.difference(kept, scratch.temporary)  # Each removal walks the whole .blend.
    if not parts:
        raise ReadError("it holds no mesh", file=path)
    for data in added & kept - set(parts):
        data.name = f".{path.stem} {data.name}"
    return parts


def lacks_importer(path: Path) -> bool:
    """Tell whether a file's type is read by an add-on that is disabled."""
    add_on = _IMPORTERS.get(path.suffix.lower(), (None,))[-1]
    return add_on is not None and not add_ons.is_enabled(add_on)


def data_of(parts: Iterable[bpy.types.Object]) -> set[bpy.types.ID]:
    """Return objects with their meshes, materials and images."""
    objects = set(parts)
    meshes = {obj.data for obj in objects}
    materials = {material for mesh in meshes for material in mesh.materials if material}
    nodes = [node for material in materials if material.node_tree for node in material.node_tree.nodes]
    return objects | meshes | materials | {node.image for node in nodes if getattr(node, "image", None)}


def discard(parts: Iterable[bpy.types.Object]) -> None:
    """Remove parts, and of their data what nothing else has come to use."""
    data = data_of(parts)
    layers = [
        [item for item in data if isinstance(item, type)]
        for type in (bpy.types.Object, bpy.types.Mesh, bpy.types.Material, bpy.types.Image)
    ]
    for layer in layers:
        # Even removing nothing makes Blender visit all its data.
        if unused := [item for item in layer if layer is layers[0] or not item.users]:
            bpy.data.batch_remove(unused)


def _all_data() -> set[bpy.types.ID]:
    return {data for name in _IMPORTED_TYPES for data in getattr(bpy.data, name)}


def _import(path: Path, scene: bpy.types.Scene) -> None:
    """Import into a scene of its own, so that the level's selection and mode stay as they are."""
    if path.suffix.lower() in MESH_READERS:
        scene.collection.objects.link(_engines_mesh(path))
        return
    group, name, add_on = _IMPORTERS[path.suffix.lower()]
    quietly = add_ons.quietly(add_on, lambda cause: ReadError(f"it can't be read as a model: {cause}", file=path))
    with quietly, restoring_window() as window:
        window.scene = scene
        with bpy.context.temp_override(window=window, scene=scene, view_layer=scene.view_layers[0]):
            getattr(getattr(bpy.ops, group), name)(filepath=str(path))


def _import_one_mesh(path: Path, number: int, scene: bpy.types.Scene) -> None:
    with tempfile.TemporaryDirectory() as folder:
        single = Path(folder, "mesh.glb")
        single.write_bytes(one_mesh_of(path, number))
        _import(single, scene)


def _correction(path: Path, variant: Variant) -> Matrix:
    is_turned = variant.is_z_up and path.suffix.lower() not in _TAKEN_AS_Z_UP
    scale = variant.scale / metres_per_unit(path) if variant.is_raw else variant.scale
    return Matrix.Scale(scale, 4) @ Matrix.Rotation(-math.pi / 2 * is_turned, 4, "X")


def _engines_mesh(path: Path) -> bpy.types.Object:
    """Return an engine's own kind of model as an unlinked object."""
    points, triangles = MESH_READERS[path.suffix.lower()](path)
    mesh = bpy.data.meshes.new(path.stem)
    mesh.from_pydata([DEFAULT_SPACE.point_to_blender(point) for point in points], [], triangles)
    return bpy.data.objects.new(path.stem, mesh)


def _baked_meshes(scratch: Stage, correction: Matrix) -> Iterator[bpy.types.Mesh]:
    depsgraph = scratch.evaluate()
    placed = [
        (instance.object.original, correction @ instance.matrix_world)
        for instance in depsgraph.object_instances
        if instance.object.type == "MESH" and instance.object.data.polygons
    ]
    for obj, matrix in placed:
        mesh = bpy.data.meshes.new_from_object(
            obj.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
        )
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
        yield mesh
