"""Collects coloured lines and triangles without the GPU, and draws them in batches.

Blender's own shaders convert the colour of every pixel, and work out each line six times. These do neither, and so
take linear colours.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache

import gpu
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.colors import to_linear
from ..core.vectors import Vec3
from ..scene.feedback import ui_scale
from ..scene.objects.matrices import Array
from .shaders import Source, batch_for, compiled
from .shapes import fan, loop

Color = tuple[float, float, float, float]

WHITE: Vec3 = (1.0, 1.0, 1.0)
CELL_COLOR: Vec3 = (1.0, 0.93, 0.45)
AXIS_COLORS: dict[str, Vec3] = {"X": (1.0, 0.22, 0.26), "Y": (0.42, 0.86, 0.1), "Z": (0.2, 0.52, 1.0)}
HAIRLINE = 0
"""The width of a line of one pixel that isn't smoothed, which takes half as long to draw."""

_SIDES = np.array((1, -1), np.float32)
_QUAD = np.array((0, 1, 2, 2, 1, 3), np.int32)


_FLAT = Source(
    "flat",
    attributes=("VEC3 pos", "VEC4 color"),
    passed_on=("VEC4 tint",),
    vertex="gl_Position = ModelViewProjectionMatrix * vec4(pos, 1.0); tint = color;",
    fragment="result = tint;",
)

_LINE = Source(
    "line",
    attributes=("VEC3 pos", "VEC4 color", "VEC3 along", "FLOAT side"),
    passed_on=("VEC4 tint", "FLOAT across"),
    uniforms=("VEC2 viewport", "FLOAT reach"),
    vertex="""
        vec4 point = ModelViewProjectionMatrix * vec4(pos, 1.0);
        vec4 way = ModelViewProjectionMatrix * vec4(along, 0.0);
        vec2 heading = (way.xy * point.w - point.xy * way.w) * viewport;
        across = side * reach * point.w;
        point.xy += vec2(-heading.y, heading.x) / max(length(heading), 1e-12) * across * 2.0 / viewport;
        gl_Position = point;
        tint = color;
    """,
    fragment="result = vec4(tint.rgb, tint.a * clamp(reach - abs(across) * gl_FragCoord.w, 0.0, 1.0));",
)
"""Widens a quad on the screen, to `reach` pixels on each side of its line, of which the last fades out."""


class Sketch:
    """Add everything first: the batches are made on the first draw, and kept."""

    def __init__(self) -> None:
        self.lines: list[tuple[Array, Color]] = []
        self.triangles: list[tuple[Array, Color]] = []

    def add_lines(self, ends: ArrayLike, color: Color) -> None:
        if len(points := np.asarray(ends)):  # A batch can't be empty.
            self.lines.append((points, color))

    def add_triangles(self, corners: ArrayLike, color: Color) -> None:
        if len(points := np.asarray(corners)):
            self.triangles.append((points, color))

    def add_polygon(self, ring: ArrayLike, color: Vec3, fill: float, outline: float) -> None:
        """Fill and outline a convex ring of points, each with its own opacity."""
        self.add_triangles(fan(ring), (*color, fill))
        self.add_lines(loop(ring), (*color, outline))

    def add_sketch(self, other: "Sketch") -> None:
        self.lines += other.lines
        self.triangles += other.triangles

    def draw(self, line_width: float = 1.5) -> None:
        draw_triangles([self])
        draw_lines([self], line_width)

    def draw_on_top(self, line_width: float = 1.5) -> None:
        """Draw it with transparency, over whatever is nearer."""
        with blended(behind_geometry=False):
            self.draw(line_width)

    @cached_property
    def triangle_batch(self) -> gpu.types.GPUBatch:
        return batch_for(_FLAT, "TRIS", _vertices(self.triangles))

    @cached_property
    def hairline_batch(self) -> gpu.types.GPUBatch:
        return batch_for(_FLAT, "LINES", _vertices(self.lines))

    @cached_property
    def line_batch(self) -> gpu.types.GPUBatch:
        """Each end of a line becomes two corners of a quad."""
        ends = _vertices(self.lines)
        corners = {name: rows.repeat(2, axis=0) for name, rows in ends.items()}
        corners["along"] = (ends["pos"][1::2] - ends["pos"][::2]).repeat(4, axis=0)
        corners["side"] = np.tile(_SIDES, len(ends["pos"]))
        triangles = np.arange(0, len(corners["pos"]), 4, dtype=np.int32)[:, None] + _QUAD
        return batch_for(_LINE, "TRIS", corners, indices=triangles.reshape(-1, 3))


def draw_triangles(sketches: Iterable[Sketch]) -> None:
    """Many sketches are drawn quicker together, with no change of shader between them."""
    shader = compiled(_FLAT)
    for sketch in sketches:
        if sketch.triangles:
            submit(sketch.triangle_batch, shader)


def draw_lines(sketches: Iterable[Sketch], width: float) -> None:
    shader = compiled(_FLAT if width == HAIRLINE else _LINE)
    if width != HAIRLINE:
        shader.bind()
        shader.uniform_float("viewport", gpu.state.viewport_get()[2:])
        shader.uniform_float("reach", line_reach(width))
    for sketch in sketches:
        if sketch.lines:
            submit(sketch.hairline_batch if width == HAIRLINE else sketch.line_batch, shader)


def line_reach(width: float) -> float:
    """Return how many pixels from its middle a line has faded out."""
    return (width * ui_scale() + 1) / 2


def submit(batch: gpu.types.GPUBatch, shader: gpu.types.GPUShader) -> None:
    """Every sketch reaches the GPU here, which lets the benchmark leave that time out."""
    batch.draw(shader)


@contextmanager
def blended(behind_geometry: bool = True) -> Iterator[None]:
    """Draw with transparency, hidden by nearer geometry or else over it, and restore the GPU's state."""
    blend, depth_test, depth_mask = gpu.state.blend_get(), gpu.state.depth_test_get(), gpu.state.depth_mask_get()
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL" if behind_geometry else "NONE")
    gpu.state.depth_mask_set(False)
    try:
        yield
    finally:
        gpu.state.blend_set(blend)
        gpu.state.depth_test_set(depth_test)
        gpu.state.depth_mask_set(depth_mask)


def _vertices(parts: list[tuple[Array, Color]]) -> dict[str, NDArray[np.float32]]:
    colors = np.array([_linear(color) for _, color in parts], np.float32)
    return {
        "pos": np.concatenate([points for points, _ in parts], dtype=np.float32),
        "color": colors.repeat([len(points) for points, _ in parts], axis=0),
    }


@lru_cache(maxsize=1024)
def _linear(color: Color) -> Color:
    return (*to_linear(color[:3]), color[3])
