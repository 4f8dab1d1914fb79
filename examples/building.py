"""What the scripts that build the examples share. Points are Blender's, and headings are degrees from facing -Y."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from mathutils import Euler

import levelsmith
from levelsmith import api
from levelsmith.core.colors import from_hex, to_linear
from levelsmith.core.model.colliders import FLOOR, WALL
from levelsmith.core.model.ids import id_from
from levelsmith.core.project.settings import PROJECT_FILE_NAME
from levelsmith.scene import projects
from levelsmith.scene.migration.preparing import prepare
from levelsmith.scene.solid import solids
from levelsmith.scene.storage import entities, id_properties, levels

Point = tuple[float, float, float]

COLORS = {
    "Grass": "#5d8f57",
    "Moss": "#49784f",
    "Earth": "#6b5541",
    "Path": "#b8a582",
    "Plaster": "#e3d5bb",
    "Roof": "#a8553f",
    "Slate": "#56637a",
    "Timber": "#5e4230",
    "Planks": "#9c7650",
    "Leaves": "#3c7550",
    "Autumn": "#cf8a3c",
    "Water": "#4c8fb8",
    "Stone": "#94979e",
    "Dark Stone": "#5f6370",
    "Iron": "#33363f",
    "Gold": "#f0c04a",
    "Flame": "#ff8a30",
    "Rug": "#8c4a55",
}


@contextmanager
def project(target: Path, first_level: str, with_blend: bool = False) -> Iterator[Path]:
    """Build in a temporary copy of a project, then export every level and copy the result back."""
    levelsmith.register()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bpy.ops.levelsmith.new_project(directory=name, level_name=first_level)
        (folder / f"{first_level}.blend").unlink()
        if (target / PROJECT_FILE_NAME).exists():
            shutil.copy(target / PROJECT_FILE_NAME, folder)
        first = bpy.context.scene
        projects.refresh(first)
        first.levelsmith.level_id = id_from(first_level)
        yield folder
        for scene in sorted(levels.all_levels(), key=lambda scene: scene == first):
            bpy.context.window.scene = scene
            bpy.ops.object.select_all(action="DESELECT")
            bpy.context.view_layer.objects.active = None
            bpy.ops.levelsmith.export()
        if with_blend:
            _set_first_view()
            bpy.data.orphans_purge(do_recursive=True)
            bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{target.name}.blend"), compress=True)
        shutil.copytree(folder, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))


def new_level(name: str) -> None:
    scene = bpy.context.window.scene = bpy.data.scenes.new(name)
    prepare(scene)
    scene.levelsmith.level_id = id_from(name)


def bound_grid(width: int, depth: int | None = None) -> None:
    grid, size = bpy.context.scene.levelsmith_grid, (width, depth or width)
    grid.bounded, grid.size, grid.origin = True, size, (-size[0] // 2, -size[1] // 2)


def place(kind: str, name: str, location: Point, heading: float = 0, **fields: object) -> bpy.types.Object:
    bpy.ops.levelsmith.place(kind=kind, name=name, location=location, heading=math.radians(heading))
    obj = bpy.context.object
    steady_id(obj)
    for field, value in fields.items():
        api.set_field(obj, field, value)
    return obj


def steady_id(obj: bpy.types.Object) -> None:
    """Replace an entity's random id, so that building again changes no line."""
    id_properties.put(obj, entities.ID, id_from(obj.name))
    entities.remember_name(obj, obj.name)


def link_doors(one: bpy.types.Object, other: bpy.types.Object) -> None:
    api.set_field(one, "target", other)
    api.set_field(other, "target", one)


def collider(name: str, low: Point, high: Point) -> None:
    """Add an invisible wall, in a collection that starts hidden so that the art can be seen."""
    scene, (center, (x, y, z)) = bpy.context.scene, _center_and_size(low, high)
    title = f"Invisible Walls ({scene.name})"
    if title not in bpy.data.collections:
        scene.collection.children.link(bpy.data.collections.new(title))
        bpy.context.view_layer.layer_collection.children[title].hide_viewport = True
    wall = place("collider", name, center, size=[x, z, y])
    scene.collection.objects.unlink(wall)
    bpy.data.collections[title].objects.link(wall)


def make_solid(obj: bpy.types.Object, walkable: bool = False) -> None:
    """Have a collider worked out from a mesh at each export."""
    id_properties.put(obj, entities.ID, id_from(obj.name))
    solids.set_solidity(bpy.context.scene, [obj], FLOOR if walkable else WALL)


@contextmanager
def prefab(name: str) -> Iterator[bpy.types.Collection]:
    """Gather what is built meanwhile in a collection that is in no level."""
    scene, collection = bpy.context.scene, bpy.data.collections.new(name)
    before = set(scene.objects)
    yield collection
    for obj in [obj for obj in scene.objects if obj not in before]:
        for holder in obj.users_collection:
            holder.objects.unlink(obj)
        collection.objects.link(obj)


def instance(of: bpy.types.Collection, location: Point, heading: float = 0, scale: float = 1) -> bpy.types.Object:
    obj = bpy.data.objects.new(of.name, None)
    obj.instance_type, obj.instance_collection, obj.empty_display_size = "COLLECTION", of, 0.15
    id_properties.put(obj, entities.ID, id_from(obj.name))  # Or it gets a random one on arriving in the level.
    obj.location, obj.rotation_euler.z, obj.scale = location, math.radians(heading), (scale,) * 3
    bpy.context.scene.collection.objects.link(obj)
    return obj


@contextmanager
def model(path: Path) -> Iterator[None]:
    """Write what is built meanwhile to a .glb, and leave it out of the level."""
    before = set(bpy.data.objects)
    yield
    parts = [obj for obj in bpy.data.objects if obj not in before]
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in parts)
    path.parent.mkdir(exist_ok=True)
    bpy.ops.export_scene.gltf(filepath=str(path), use_selection=True, use_active_scene=True)
    bpy.data.batch_remove(parts)


def block(name: str, color: str, low: Point, high: Point) -> bpy.types.Object:
    center, size = _center_and_size(low, high)
    bpy.ops.mesh.primitive_cube_add(size=1, location=center, scale=size, calc_uvs=False)
    return finish(name, color)


def solid(name: str, color: str, low: Point, high: Point, walkable: bool = False) -> None:
    make_solid(block(name, color, low, high), walkable)


def gable(name: str, color: str, low: Point, high: Point) -> None:
    """Build a block whose top is drawn together in a ridge along Y."""
    for vertex in block(name, color, low, high).data.vertices:
        if vertex.co.z > 0:
            vertex.co.x *= 0.02


def cone(
    name: str, color: str, base: Point, radii: tuple[float, float], height: float, sides: int = 7
) -> bpy.types.Object:
    center = (base[0], base[1], base[2] + height / 2)
    bpy.ops.mesh.primitive_cone_add(
        vertices=sides, radius1=radii[0], radius2=radii[1], depth=height, location=center, calc_uvs=False
    )
    obj = finish(name, color)
    obj.rotation_euler.z = math.pi / sides
    return obj


def lump(name: str, color: str, center: Point, radii: Point) -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, location=center, scale=radii, calc_uvs=False)
    finish(name, color).rotation_euler.z = center[0] + center[1]


def tree(x: float, y: float, height: float) -> bpy.types.Object:
    """Build a pine, and return its trunk."""
    trunk = cone("Trunk", "Timber", (x, y, 0), (0.16, 0.12), 0.6)
    cone("Tree", "Leaves", (x, y, 0.5), (0.8, 0.25), height * 0.45)
    cone("Tree Top", "Leaves", (x, y, 0.3 + height * 0.4), (0.58, 0), height * 0.55)
    return trunk


def finish(name: str, color: str) -> bpy.types.Object:
    """Name and paint the mesh that was just added."""
    obj = bpy.context.object
    obj.name = name
    material = bpy.data.materials.get(color)
    if material is None:
        material = bpy.data.materials.new(color)
        material.use_nodes = True
        material.diffuse_color = (*to_linear(from_hex(COLORS[color]) or (0, 0, 0)), 1)
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = material.diffuse_color
        inputs["Roughness"].default_value = material.roughness = 1
    obj.data.materials.append(material)
    return obj


def _set_first_view() -> None:
    for area in bpy.context.window.screen.areas:
        if area.type == "VIEW_3D":
            view = area.spaces.active.region_3d
            view.view_location, view.view_distance = (1, 0, 0), 30
            view.view_rotation = Euler((math.radians(55), 0, math.radians(28))).to_quaternion()


def _center_and_size(low: Point, high: Point) -> tuple[Point, Point]:
    (x0, y0, z0), (x1, y1, z1) = low, high
    return ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2), (round(x1 - x0, 4), round(y1 - y0, 4), round(z1 - z0, 4))
