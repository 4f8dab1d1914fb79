"""Makes what the Blockout tool draws: volumes, which are entities, and blocks and ramps, which are solid art."""

import math

import bpy

from ...core.errors import LevelError
from ...core.geometry.numbers import round_lengths
from ...core.geometry.outlines import fault_of
from ...core.geometry.shapes import BOX
from ...core.gestures.blockout import MESHES, RAMP, Draft
from ...core.model.colliders import COLLIDER, FLOOR, SLOPE, WALL
from ...core.model.kinds import Kind
from ...core.model.shape_fields import OUTLINE, SHAPE, outline_from_blender
from ...core.project.settings import Project
from ...core.vectors import multiply, vec3
from ..editing import placing
from ..materials import plain_material
from ..migration.preparing import prepare
from ..storage import entities, levels
from . import solids

_MATERIAL = "Blockout"
"""One for all blockout, so that it can be recoloured at once."""
_COLOR = (0.42, 0.47, 0.55)


def drawable_kinds(project: Project) -> list[Kind]:
    return [kind for kind in project.kinds.values() if kind.size_field and kind.shape == "box" and not kind.aimed]


def shapes_for(what: str, project: Project) -> tuple[str, ...]:
    fields = project.kind(what).shape_fields
    return fields[SHAPE].values if fields else (BOX,)


def build(
    scene: bpy.types.Scene, collection: bpy.types.Collection, what: str, draft: Draft, walkable: bool
) -> bpy.types.Object:
    """`what` is `BLOCK`, `RAMP` or the name of a kind."""
    if not all(map(math.isfinite, (*draft.center, *draft.size))) or min(draft.size) <= 0:
        raise LevelError("A box needs a width, a depth and a height. Give two corners that differ on every axis")
    if draft.form and draft.form.corners and (fault := fault_of(draft.form.corners)):
        raise LevelError(f"A polygon can't have an outline that {fault}")
    project = prepare(scene)
    if draft.form and draft.form.name not in shapes_for(what, project):
        raise LevelError(f'"{what}" can\'t be drawn as a {draft.form.name}. Draw a box, or a kind such as "trigger"')
    if what not in MESHES:
        return _build_volume(scene, collection, project.defined_kind(what), draft, walkable)
    corners, faces = MESHES[what]
    mesh = bpy.data.meshes.new(what.title())
    mesh.from_pydata([multiply(corner, draft.size) for corner in corners], (), faces)
    mesh.materials.append(plain_material(_MATERIAL, _COLOR))
    obj = bpy.data.objects.new(what.title(), mesh)
    obj.location, obj.rotation_euler.z = draft.center, draft.heading
    placing.add_to(scene, collection, obj)
    solids.set_solidity(scene, [obj], SLOPE if what == RAMP else FLOOR if walkable else WALL)
    return obj


def _build_volume(
    scene: bpy.types.Scene, collection: bpy.types.Collection, kind: Kind, draft: Draft, walkable: bool
) -> bpy.types.Object:
    space = levels.space_of(scene)
    if kind.size_field is None:
        raise LevelError(f"A {kind.label.lower()} has no size to draw. Add it with the Place tool")
    size = round_lengths(space.size_to_game(draft.size), space.units_per_meter)
    values = kind.resized(vec3(map(kind.size_field.clamped, size)), space).defaults
    if draft.form:
        values = values | {SHAPE: draft.form.name}
        if draft.form.corners:
            values[OUTLINE] = outline_from_blender(draft.form.corners, space, kind.aimed)
    obj = placing.place(scene, collection, kind.name, "", draft.center, draft.heading)
    entities.store_values(obj, kind, scene, values | ({"walkable": walkable} if kind.name == COLLIDER else {}))
    return obj
