"""Prints what raylib makes of a model. Scrambled indices would show in the longest edge."""

import json
import math
import sys

import raylib

raylib.SetTraceLogLevel(raylib.LOG_ERROR)
raylib.SetConfigFlags(raylib.FLAG_WINDOW_HIDDEN)
raylib.InitWindow(8, 8, b"")
model = raylib.LoadModel(sys.argv[1].encode())
box = raylib.GetModelBoundingBox(model)
meshes = [model.meshes[index] for index in range(model.meshCount)]
longest_edge = 0
for mesh in meshes:
    points = raylib.ffi.unpack(mesh.vertices, mesh.vertexCount * 3)
    corners = [points[index * 3 : index * 3 + 3] for index in raylib.ffi.unpack(mesh.indices, mesh.triangleCount * 3)]
    longest_edge = max(longest_edge, *map(math.dist, corners[::3], corners[1::3]))
textures = [model.materials[index].maps[0].texture for index in range(model.materialCount)]
found = {
    "bounds": [[corner.x, corner.y, corner.z] for corner in (box.min, box.max)],
    "vertices": [mesh.vertexCount for mesh in meshes],
    "triangles": sum(mesh.triangleCount for mesh in meshes),
    "longest_edge": longest_edge,
    "texture_widths": [texture.width for texture in textures],
}
print(json.dumps(found))
