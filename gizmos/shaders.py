"""Compiles the overlay's shaders, and makes batches for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import gpu
import numpy as np
from numpy.typing import ArrayLike

from ..core.cache import UNTIL_UNREGISTER

_LENGTHS = {"FLOAT": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


@dataclass(frozen=True, eq=False)
class Source:
    """Each declaration is a type and a name, such as "VEC3 pos". The fragment shader sets `result`."""

    name: str
    attributes: tuple[str, ...]
    passed_on: tuple[str, ...]
    vertex: str
    fragment: str
    uniforms: tuple[str, ...] = ()
    samplers: tuple[str, ...] = ()


@UNTIL_UNREGISTER.keep
@cache
def compiled(source: Source) -> gpu.types.GPUShader:
    info, between = gpu.types.GPUShaderCreateInfo(), gpu.types.GPUStageInterfaceInfo(f"levelsmith_{source.name}")
    for slot, attribute in enumerate(source.attributes):
        info.vertex_in(slot, *attribute.split())
    for value in source.passed_on:
        between.smooth(*value.split())
    for uniform in ("MAT4 ModelViewProjectionMatrix", *source.uniforms):  # Blender sets the matrix.
        info.push_constant(*uniform.split())
    for slot, sampler in enumerate(source.samplers):
        info.sampler(slot, *sampler.split())
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "result")
    info.vertex_source(f"void main() {{ {source.vertex} }}")
    info.fragment_source(f"void main() {{ {source.fragment} }}")
    return gpu.shader.create_from_info(info)


def batch_for(
    source: Source, primitive: str, columns: Mapping[str, ArrayLike], indices: ArrayLike | None = None
) -> gpu.types.GPUBatch:
    """Unlike `batch_for_shader`, this doesn't work out the format each time, which a drag would feel."""
    arrays = {name: np.ascontiguousarray(rows, np.float32) for name, rows in columns.items()}
    vertices = gpu.types.GPUVertBuf(_format(source), len(arrays["pos"]))
    for name, rows in arrays.items():
        vertices.attr_fill(name, rows)
    if indices is None:
        return gpu.types.GPUBatch(type=primitive, buf=vertices)
    order = gpu.types.GPUIndexBuf(type=primitive, seq=np.ascontiguousarray(indices, np.int32))
    return gpu.types.GPUBatch(type=primitive, buf=vertices, elem=order)


@UNTIL_UNREGISTER.keep
@cache
def _format(source: Source) -> gpu.types.GPUVertFormat:
    layout = gpu.types.GPUVertFormat()
    for kind, name in map(str.split, source.attributes):
        layout.attr_add(id=name, comp_type="F32", len=_LENGTHS[kind], fetch_mode="FLOAT")
    return layout
