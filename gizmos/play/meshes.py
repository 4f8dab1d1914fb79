"""Lit and textured triangles on the GPU."""

from collections import defaultdict
from functools import lru_cache
from weakref import WeakKeyDictionary

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ...core.cache import UNTIL_UNREGISTER
from ...core.play.lights import Lighting
from ...scene.play.models import Floats, Part, Pixels, Texture
from ...scene.play.scenery import Placed, copies_of
from ..shaders import Source, batch_for, compiled

_MOST_MERGED_CORNERS = 1500
"""Copies of a lighter part are merged into one batch. A heavier one is kept once, and drawn for each."""

_LIT = Source(
    "play",
    attributes=("VEC3 pos", "VEC3 color", "VEC2 uv"),
    passed_on=("VEC3 spot", "VEC3 tint", "VEC2 coords"),
    uniforms=("MAT4 model",),
    samplers=("FLOAT_2D image", "FLOAT_2D lights"),
    vertex="""
        vec4 placed = model * vec4(pos, 1.0);
        spot = placed.xyz; tint = color; coords = uv;
        gl_Position = ModelViewProjectionMatrix * placed;
    """,
    fragment="""
        bool is_sharp = texelFetch(lights, ivec2(1, 0), 0).r > 0.0;
        vec2 size = vec2(textureSize(image, 0));
        float lod = log2(max(max(length(dFdx(coords) * size), length(dFdy(coords) * size)), 1.0));
        vec4 texel = is_sharp ? texelFetch(image, ivec2(fract(coords) * size), 0) : textureLod(image, coords, lod);
        vec3 normal = normalize(cross(dFdx(spot), dFdy(spot)));
        if (texel.a < 0.5) { discard; }
        vec4 ambient = texelFetch(lights, ivec2(0, 0), 0);
        vec3 light = ambient.rgb * (0.36 + 0.14 * normal.z + 0.55 * max(dot(normal, vec3(-0.42, 0.28, 0.86)), 0.0));
        for (int row = 1; row <= int(ambient.a); row++) {
            vec4 place = texelFetch(lights, ivec2(0, row), 0);
            vec4 aim = texelFetch(lights, ivec2(2, row), 0);
            vec3 way = -aim.xyz;
            float share = 1.0;
            if (place.w > 0.0) {
                float gap = max(distance(place.xyz, spot), 0.001);
                way = (place.xyz - spot) / gap;
                share = clamp(1.0 - pow(gap / place.w, 4.0), 0.0, 1.0) / (gap * gap + 0.25);
                share *= smoothstep(aim.w, aim.w + 0.03, dot(-way, aim.xyz));
            }
            light += texelFetch(lights, ivec2(1, row), 0).rgb * share * max(dot(normal, way), 0.0);
        }
        light *= inversesqrt(max(max(light.r, light.g), max(light.b, 1.0)));
        result = vec4(tint * texel.rgb * light, 1.0);
    """,
)
"""`lights` has a row for the ambient colour, their number and how to sample, then one for each light.

The shader picks the mipmap itself: Mesa's anisotropic filter gives black where a kit maps a face onto a line.
"""

_PLAIN_LIGHT = Lighting()
_WHITE = Pixels(np.ones((1, 1, 4), np.float32))
_uploaded: WeakKeyDictionary[Pixels, gpu.types.GPUTexture] = UNTIL_UNREGISTER.keep(WeakKeyDictionary())


class Meshes:
    def __init__(self, *groups: Placed) -> None:
        self._batches: list[tuple[gpu.types.GPUBatch, Texture, list[Matrix]]] = []
        merged: dict[Texture, list[tuple[Floats, Floats, Floats]]] = defaultdict(list)
        for part, matrices in (item for group in groups for item in group.items()):
            if len(matrices) > 1 and len(part.points) > _MOST_MERGED_CORNERS:
                batch = _batch(part.points, part.colors, _uvs_of(part))
                self._batches.append((batch, part.image, [Matrix(matrix) for matrix in matrices]))
            else:
                colors, uvs = (np.tile(rows, (len(matrices), 1)) for rows in (part.colors, _uvs_of(part)))
                merged[part.image].append((copies_of(part, np.asarray(matrices)), colors, uvs))
        for image, pieces in merged.items():
            self._batches.append((_batch(*map(np.concatenate, zip(*pieces, strict=True))), image, [Matrix()]))

    def draw(self, at: Matrix | None = None, lighting: Lighting = _PLAIN_LIGHT) -> None:
        shader = compiled(_LIT)
        for batch, image, matrices in self._batches:
            texture, lights = _texture_of(image), _table_of(lighting, isinstance(image, Pixels))
            shader.bind()
            shader.uniform_sampler("image", texture)
            shader.uniform_sampler("lights", lights)
            for matrix in matrices:
                shader.uniform_float("model", matrix if at is None else at @ matrix)
                batch.draw(shader)


def _uvs_of(part: Part) -> Floats:
    return np.zeros((len(part.points), 2), np.float32) if part.uvs is None else part.uvs


def _batch(points: Floats, colors: Floats, uvs: Floats) -> gpu.types.GPUBatch:
    return batch_for(_LIT, "TRIS", {"pos": points, "color": colors, "uv": uvs})


def _texture_of(texture: Texture) -> gpu.types.GPUTexture:
    if isinstance(texture, tuple) and (image := bpy.data.images.get(texture)) and image.size[0]:
        return gpu.texture.from_image(image)
    pixels = texture if isinstance(texture, Pixels) else _WHITE
    if pixels not in _uploaded:
        _uploaded[pixels] = _upload(pixels.rows, "RGBA16F")
    return _uploaded[pixels]


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=4)
def _table_of(lighting: Lighting, is_sharp: bool) -> gpu.types.GPUTexture:
    """A texture that is made from pixels can't be told to repeat, so the shader fetches those itself."""
    rows = [(*lighting.ambient, len(lighting.lights), is_sharp, *[0] * 7)]
    rows += [(*it.position, it.reach, *it.color, 0, *it.direction, it.cone) for it in lighting.lights]
    return _upload(np.array(rows, np.float32).reshape(-1, 3, 4), "RGBA32F")


def _upload(rows: Floats, format: str) -> gpu.types.GPUTexture:
    data = gpu.types.Buffer("FLOAT", rows.size, rows.ravel())
    return gpu.types.GPUTexture((rows.shape[1], rows.shape[0]), format=format, data=data)
