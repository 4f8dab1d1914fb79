"""Lit triangles on the GPU."""

from collections import defaultdict
from functools import cache

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ...scene.play.models import Floats, Part
from ...scene.play.scenery import Placed, copies_of
from ..shaders import Source, batch_for, compiled

_MOST_MERGED_CORNERS = 1500
"""Copies of a lighter part are merged into one batch. A heavier one is kept once, and drawn for each."""

_LIT = Source(
    "play",
    attributes=("VEC3 pos", "VEC3 color", "VEC2 uv"),
    passed_on=("VEC3 spot", "VEC3 tint", "VEC2 coords"),
    uniforms=("MAT4 model",),
    samplers=("FLOAT_2D image",),
    vertex="""
        vec4 placed = model * vec4(pos, 1.0);
        spot = placed.xyz; tint = color; coords = uv;
        gl_Position = ModelViewProjectionMatrix * placed;
    """,
    fragment="""
        vec4 texel = texture(image, coords);
        vec3 normal = normalize(cross(dFdx(spot), dFdy(spot)));
        if (texel.a < 0.5) { discard; }
        float light = 0.36 + 0.14 * normal.z + 0.55 * max(dot(normal, vec3(-0.42, 0.28, 0.86)), 0.0);
        result = vec4(tint * texel.rgb * light, 1.0);
    """,
)

_Image = tuple[str, str | None] | None


class Meshes:
    def __init__(self, *groups: Placed) -> None:
        self._batches: list[tuple[gpu.types.GPUBatch, _Image, list[Matrix]]] = []
        merged: dict[_Image, list[tuple[Floats, Floats, Floats]]] = defaultdict(list)
        for part, matrices in (item for group in groups for item in group.items()):
            if len(matrices) > 1 and len(part.points) > _MOST_MERGED_CORNERS:
                batch = _batch(part.points, part.colors, _uvs_of(part))
                self._batches.append((batch, part.image, [Matrix(matrix) for matrix in matrices]))
            else:
                colors, uvs = (np.tile(rows, (len(matrices), 1)) for rows in (part.colors, _uvs_of(part)))
                merged[part.image].append((copies_of(part, np.asarray(matrices)), colors, uvs))
        for image, pieces in merged.items():
            self._batches.append((_batch(*map(np.concatenate, zip(*pieces, strict=True))), image, [Matrix()]))

    def draw(self, at: Matrix | None = None) -> None:
        shader = compiled(_LIT)
        shader.bind()
        for batch, name, matrices in self._batches:
            image = bpy.data.images.get(name) if name else None
            shader.uniform_sampler("image", gpu.texture.from_image(image) if image and image.size[0] else _white())
            for matrix in matrices:
                shader.uniform_float("model", matrix if at is None else at @ matrix)
                batch.draw(shader)


def _uvs_of(part: Part) -> Floats:
    return np.zeros((len(part.points), 2), np.float32) if part.uvs is None else part.uvs


def _batch(points: Floats, colors: Floats, uvs: Floats) -> gpu.types.GPUBatch:
    return batch_for(_LIT, "TRIS", {"pos": points, "color": colors, "uv": uvs})


@cache
def _white() -> gpu.types.GPUTexture:
    return gpu.types.GPUTexture((1, 1), data=gpu.types.Buffer("FLOAT", 4, [1.0] * 4))


def unregister() -> None:
    _white.cache_clear()
