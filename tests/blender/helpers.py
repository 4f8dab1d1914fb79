"""What a script or a designer does, in a line each."""

import json
from pathlib import Path

import bpy


def place(kind="door", name="Door", location=(0, 0, 0), **properties):
    bpy.ops.levelsmith.place(kind=kind, name=name, location=location, **properties)
    return bpy.context.object


def export(path="level.json", **properties):
    """Export the current scene, and return the file as Python's own parser reads it."""
    bpy.ops.export_scene.levelsmith(filepath=str(Path(path).absolute()), **properties)
    return json.loads(Path(path).read_bytes())


def exported(path="level.json"):
    """Export the current scene, and return its entities by name."""
    return {entity["name"]: entity for entity in export(path)["entities"]}


def import_file(path):
    bpy.ops.import_scene.levelsmith(filepath=str(Path(path).absolute()))


def import_level(entities, path="level.json", **keys):
    """Write a level file with these entities, import it, and return its path."""
    level = {"levelsmith": 1, "id": "level001", "name": "town", "entities": entities, **keys}
    Path(path).write_text(json.dumps(level, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    import_file(path)
    return Path(path)


def save(path="work.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(path).absolute()))


def open_blend(path="work.blend"):
    bpy.ops.wm.open_mainfile(filepath=str(Path(path).absolute()))


def reopen(path="work.blend"):
    save(path)
    open_blend(path)


def start_over():
    bpy.ops.wm.read_homefile(use_empty=True)


def use_project(text=""):
    """Write a project file, and save the open file beside it."""
    Path("levelsmith.toml").write_text(text, encoding="utf-8")
    save()


def select(*objects):
    bpy.ops.object.select_all(action="DESELECT")
    for obj in objects:
        obj.select_set(True)
        bpy.context.view_layer.objects.active = obj


def duplicate(*objects):
    select(*objects)
    bpy.ops.object.duplicate()
    return list(bpy.context.selected_objects)


def add_cube(name="Cube", **properties):
    bpy.ops.mesh.primitive_cube_add(**properties)
    bpy.context.object.name = name
    return bpy.context.object


def new_collection(name, *objects, in_scene=True):
    collection = bpy.data.collections.new(name)
    if in_scene:
        bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        for old in obj.users_collection:
            old.objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance(collection, location, into=None):
    obj = bpy.data.objects.new(f"{collection.name} Instance", None)
    obj.instance_type, obj.instance_collection, obj.location = "COLLECTION", collection, location
    (into or bpy.context.scene.collection).objects.link(obj)
    return obj


def hang(child, parent):
    """Parent an object where it stands, as Ctrl+P does."""
    select(child, parent)
    bpy.ops.object.parent_set(keep_transform=True)
