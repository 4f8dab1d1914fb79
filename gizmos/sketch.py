"""Collects coloured lines and triangles without the GPU, and draws them as two batches."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

from ..core.vectors import Vec3
from ..scene.matrices import Array

Color = tuple[float, float, float, float]

WHITE: Vec3 = (1.0, 1.0, 1.0)
AXIS_COLORS: dict[str, Vec3] = {"X": (1.0, 0.22, 0.26), "Y": (0.42, 0.86, 0.1), "Z": (0.2, 0.52, 1.0)}


def ui_scale() -> float:
    return float(bpy.context.preferences.system.ui_scale or 1)


def transformed(points: ArrayLike, matrix: Array) -> Array:
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def loop(points: ArrayLike) -> Array:
    """Return the line segments that join points in a ring."""
    return np.roll(np.repeat(np.asarray(points, dtype=np.float64), 2, axis=0), -1, axis=0)


def fan(points: ArrayLike) -> Array:
    """Return the triangles that fill a convex ring of points."""
    ring = np.asarray(points, dtype=np.float64)
    return np.array([(ring[0], ring[index], ring[index + 1]) for index in range(1, len(ring) - 1)]).reshape(-1, 3)


def circle(segments: int = 32) -> Array:
    """Return a ring of points of radius 1 in the XY plane."""
    angles = np.linspace(0, math.tau, segments, endpoint=False)
    return np.column_stack((np.cos(angles), np.sin(angles), np.zeros(segments)))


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

    def add_sketch(self, other: "Sketch") -> None:
        self.lines += other.lines
        self.triangles += other.triangles

    def draw_triangles(self) -> None:
        if self.triangles:
            submit(self._triangle_batch, gpu.shader.from_builtin("FLAT_COLOR"))

    def draw_lines(self, width: float) -> None:
        if self.lines:
            shader = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")
            shader.bind()
            shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
            shader.uniform_float("lineWidth", width * ui_scale())
            submit(self._line_batch, shader)

    def draw(self, line_width: float = 1.5) -> None:
        self.draw_triangles()
        self.draw_lines(line_width)

    @cached_property
    def _line_batch(self) -> gpu.types.GPUBatch:
        return _batch("POLYLINE_FLAT_COLOR", "LINES", self.lines)

    @cached_property
    def _triangle_batch(self) -> gpu.types.GPUBatch:
        return _batch("FLAT_COLOR", "TRIS", self.triangles)


def submit(batch: gpu.types.GPUBatch, shader: gpu.types.GPUShader) -> None:
    """The one place where the GPU takes over, which lets the benchmark leave its time out."""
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


def _batch(shader_name: str, primitive: str, parts: list[tuple[Array, Color]]) -> gpu.types.GPUBatch:
    positions = np.concatenate([points for points, _ in parts]).astype(np.float32)
    colors = np.repeat(np.array([color for _, color in parts], np.float32), [len(points) for points, _ in parts], 0)
    return batch_for_shader(gpu.shader.from_builtin(shader_name), primitive, {"pos": positions, "color": colors})
