"""What a model's collection and a solid object store about themselves."""

from typing import NamedTuple

import bpy

from ...core.vectors import Vec3, vec3

SOLID = "ls_solid"
SOLID_LAYERS = "ls_solid_layers"
"""These two are on an object. The other keys are on a model's collection."""

FILE = "ls_model"
"""The file that it shows: from the project's root if it lies there, else the whole path."""
DIGEST = "ls_digest"
PROBLEM = "ls_problem"
BOUNDS = "ls_bounds"
VARIANT = "ls_variant"
IS_MADE = "ls_is_made"
"""It is not imported, and `FILE` only tells it from others."""


class Variant(NamedTuple):
    """How an engine takes a model's file, where that differs from Blender's importer."""

    mesh: int = -1
    """The one mesh of a glTF file, without its nodes' transforms. All if negative."""
    scale: float = 1
    is_z_up: bool = False
    is_raw: bool = False
    """The unit that the file states is not heeded."""


AS_IMPORTED = Variant()


def variant_of(model: bpy.types.Collection) -> Variant:
    mesh, scale, is_z_up, is_raw = model.get(VARIANT, AS_IMPORTED)
    return Variant(int(mesh), scale, bool(is_z_up), bool(is_raw))


def is_model(data: bpy.types.ID | None) -> bool:
    """Tell whether a collection, or an object in one, only shows a model file."""
    return data is not None and FILE in data


def bounds_of(model: bpy.types.Collection | None) -> tuple[Vec3, Vec3] | None:
    """Return a model's centre and size, or None if the collection is no model or has nothing to show."""
    bounds = model.get(BOUNDS) if model else None
    return (vec3(bounds[:3]), vec3(bounds[3:])) if bounds else None


def problem_of(model: bpy.types.Collection | None) -> str:
    """Say why a model's file could not be read the last time. It then shows the last version that could."""
    return str(model.get(PROBLEM, "")) if model else ""
