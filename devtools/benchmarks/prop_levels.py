"""A level of props, from models that each have a texture of their own."""

import json
import random
from pathlib import Path

import bpy

from .entity_levels import new_project

PROPS, MODELS = 5000, 200


def prop_level(props: int = PROPS, models: int = MODELS) -> Path:
    """Return the level's file, in an empty .blend."""
    level_file, chance = new_project("json", count=0, name="props"), random.Random(props)
    root = level_file.parents[1]
    bpy.ops.mesh.primitive_monkey_add()
    statue, material = bpy.data.objects["Suzanne"], bpy.data.materials.new("Paint")
    if material.node_tree is None:
        material.use_nodes = True
    statue.data.materials.append(material)
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    for number in range(models):
        texture.image = bpy.data.images.new(f"Paint {number}", 256, 256)
        texture.image.generated_color = (number / models, chance.random(), chance.random(), 1)
        statue.data.vertices[0].co.z += 0.001
        bpy.ops.export_scene.gltf(filepath=str(root / f"statue_{number}.glb"))
    entities = [
        {
            "id": f"{number:08}",
            "name": f"Statue {number}",
            "kind": "prop",
            "position": [number % 70 * 3, 1, number // 70 * 3],
            "fields": {"model": f"statue_{number % models}.glb"},
        }
        for number in range(props)
    ]
    level = json.loads(level_file.read_bytes()) | {"entities": entities}
    level_file.write_text(json.dumps(level, indent=2), encoding="utf-8")
    bpy.ops.wm.read_homefile(use_empty=True)
    return level_file
