"""The wires and faces of an entity's shape, in its own axes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from mathutils.geometry import tessellate_polygon

from ..core.cache import UNTIL_UNREGISTER
from ..core.geometry.shapes import Form
from ..core.vectors import Vec3
from ..scene.objects.matrices import Array
from .shapes import CUBE_LINES, CUBE_TRIANGLES, loop

_SEGMENTS, _PLAIN_SEGMENTS = 32, 12
_MERIDIANS = 4


class Volume(NamedTuple):
    lines: Array
    triangles: Array
    """There is no flat bottom, which would flicker in the floor."""


def volume_of(form: Form | None, size: Vec3, is_plain: bool = False) -> Volume:
    """Without a form it is the box."""
    if form is None:
        return Volume(CUBE_LINES * size, CUBE_TRIANGLES * size)
    return _shaped(form, size, _PLAIN_SEGMENTS if is_plain else _SEGMENTS)


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=256)
def _shaped(form: Form, size: Vec3, segments: int) -> Volume:
    rings = np.array(form.of_size(size).local_rings(segments))
    widths = np.ptp(rings[:, :, 0], axis=1)
    widest = [loop(ring) for ring in rings[np.isclose(widths, widths.max())]]
    uprights = rings if form.corners else rings[:, :: segments // _MERIDIANS]
    upright_lines = np.stack((uprights[:-1], uprights[1:]), axis=2).reshape(-1, 3)

    beside = np.roll(rings, 1, axis=1)
    sides = np.stack((beside[:-1], rings[:-1], rings[1:], beside[:-1], rings[1:], beside[1:]), axis=2).reshape(-1, 3)
    lid = rings[-1][np.array(tessellate_polygon([rings[-1].tolist()]), dtype=int).ravel()]
    return Volume(np.concatenate((*widest, upright_lines)), np.concatenate((sides, lid)))
