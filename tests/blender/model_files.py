"""Small model files, written without Blender."""

import base64
import json
import struct
from pathlib import Path

import bpy


def write_model(path, size=(1, 1, 1)):
    """Write a glTF triangle that spans `size` from the origin, in glTF's axes."""
    x, y, z = size
    points = struct.pack("<9f", 0, 0, 0, x, 0, z, 0, y, 0)
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Chest", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "Wood", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": size}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [
            {"byteLength": 36, "uri": "data:application/octet-stream;base64," + base64.b64encode(points).decode()}
        ],
    }
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def shown_size(obj):
    """Return the extents of what Blender draws for an object, in its axes, or None if that is nothing."""
    points = [
        instance.matrix_world @ vertex.co
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.parent and instance.parent.original == obj and instance.object.type == "MESH"
        for vertex in instance.object.data.vertices
    ]
    return tuple(round(max(axis) - min(axis), 4) for axis in zip(*points, strict=True)) or None
