"""The triangles of a tile's model, in any format that Blender has read."""

from pathlib import Path

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.geometry.numbers import round_length
from ...core.geometry.triangles import Triangles
from ...core.tiles.looks import Look
from ...exporters.glb.triangles import triangles_of
from ..columns import corners_of
from ..models import library
from ..storage import levels, marks

_by_digest: dict[str, Triangles] = UNTIL_LOAD.keep({})


def loaded_model(path: Path) -> bpy.types.Collection | None:
    """Return a file's model if the .blend holds it already."""
    whole = (it for it in library.all_models() if it.objects and marks.variant_of(it) == marks.AS_IMPORTED)
    return next((model for model in whole if library.file_of(model) == path), None)


def model_triangles(path: Path) -> Triangles | None:
    """A glTF file is read as the command line reads it, so that both find the same."""
    if triangles := triangles_of(path):
        return triangles
    if (model := loaded_model(path)) is None:
        return None
    if (digest := model[marks.DIGEST]) not in _by_digest:
        corners = (corner for part in model.objects for corner in corners_of(part.data).reshape(-1, 3).tolist())
        _by_digest[digest] = Triangles.of([(x, z, -y) for x, y, z in corners])
    return _by_digest[digest]


def model_height(scene: bpy.types.Scene, look: Look) -> float:
    """In game units. It is 0 without a model: a built-in shape is as high as its cell is wide."""
    if not (pieces := look.variants_of("straight")):
        return 0
    triangles, space = model_triangles(library.file_for(pieces[0].file, scene)), levels.space_of(scene)
    top = triangles.bounds.high[1] * pieces[0].scale[space.up_axis] if triangles else 0
    return top and round_length(round(top, 2) * space.units_per_meter + pieces[0].offset[space.up_axis])
