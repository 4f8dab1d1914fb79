"""Reads Blender's curve data into the level file's form, and writes it back."""

import math

import bpy
from mathutils import Vector

from ...core.geometry.numbers import round_lengths
from ...core.geometry.space import Space
from ...core.model import curves
from ...core.model.curves import POINT_DEFAULTS, SPLINE_DEFAULTS, Curve
from ...core.values import Raw, RawMap
from ...core.vectors import vec3
from .id_properties import short_float

_SETTINGS = {"closed": "use_cyclic_u", "resolution": "resolution_u"}
_NURBS_SETTINGS = {"order": "order_u", "endpoint": "use_endpoint_u", "bezier_knots": "use_bezier_u"}
_HANDLES = {"in": "handle_left", "out": "handle_right"}
_MOST_CROOKED = 0.01
"""In radians: how far rounding may have bent a pair of aligned handles."""


def new(name: str) -> bpy.types.Curve:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    return data


def is_bare(data: bpy.types.ID) -> bool:
    """Tell whether data is a curve with nothing that the level file lacks, such as a bevel."""
    return isinstance(data, bpy.types.Curve) and not (
        data.bevel_depth or data.extrude or data.bevel_object or data.materials or data.shape_keys
    )


def read(data: bpy.types.Curve, space: Space) -> Curve:
    """Return only the controls. In Edit Mode, they are those being edited."""
    return curves.controls([_read_spline(spline, space) for spline in data.splines if _points_of(spline)])


def write(data: bpy.types.Curve, curve: Curve, space: Space) -> None:
    """Splines of the right types and lengths are kept, with the hooks and animation that refer to their points."""
    wanted = [SPLINE_DEFAULTS | spline for spline in curves.completed(curve)]
    outline = [(spline["type"].upper(), len(spline["points"])) for spline in wanted]
    if outline != [(spline.type, len(_points_of(spline))) for spline in data.splines]:
        data.splines.clear()
        for spline_type, count in outline:
            _points_of(data.splines.new(spline_type)).add(count - 1)
    if any(point["position"][space.up_axis] for spline in wanted for point in spline["points"]):
        data.dimensions = "3D"
    for spline, values in zip(data.splines, wanted, strict=True):
        for key, attribute in _settings_of(spline).items():
            setattr(spline, attribute, values[key] if isinstance(values[key], bool) else int(values[key]))
        for point, own in zip(_points_of(spline), values["points"], strict=True):
            _write_point(point, POINT_DEFAULTS | own, space)
        # Only now that its neighbours are in place can Blender work out a handle.
        for point, own in zip(spline.bezier_points, values["points"], strict=False):
            point.handle_left_type, point.handle_right_type = _handle_types(own)


def _points_of(spline: bpy.types.Spline) -> Raw:
    return spline.bezier_points if spline.type == "BEZIER" else spline.points


def _settings_of(spline: bpy.types.Spline) -> dict[str, str]:
    return _SETTINGS | _NURBS_SETTINGS if spline.type == "NURBS" else _SETTINGS


def _read_spline(spline: bpy.types.Spline, space: Space) -> RawMap:
    settings = {key: getattr(spline, attribute) for key, attribute in _settings_of(spline).items()}
    points = [_read_point(point, spline.type, space) for point in _points_of(spline)]
    return {"type": spline.type.lower(), **settings, "points": points}


def _read_point(point: Raw, spline_type: str, space: Space) -> RawMap:
    def in_game(offset: Vector) -> list[float]:
        return round_lengths(space.offset_to_game(vec3(offset)), space.units_per_meter)

    values: RawMap = {"position": in_game(point.co.xyz)}
    if spline_type == "BEZIER":
        values |= {side: in_game(getattr(point, attribute) - point.co) for side, attribute in _HANDLES.items()}
        # Python has no name for the automatic handles of an animation curve, nor for those aligned on both sides.
        values["handles"] = [(name or "free").lower() for name in (point.handle_left_type, point.handle_right_type)]
    values["tilt"] = round(math.degrees(point.tilt) * space.axes.determinant, 3) + 0.0
    if point.radius != 1:
        values["radius"] = short_float(point.radius)
    if spline_type == "NURBS":
        values["weight"] = short_float(point.co.w)
    return values


def _write_point(point: Raw, values: RawMap, space: Space) -> None:
    position = Vector(space.offset_to_blender(values["position"]))
    point.tilt, point.radius = math.radians(values["tilt"]) * space.axes.determinant, values["radius"]
    if isinstance(point, bpy.types.BezierSplinePoint):
        point.handle_left_type = point.handle_right_type = "FREE"
        point.co = position
        for side, attribute in _HANDLES.items():
            setattr(point, attribute, position + Vector(space.offset_to_blender(values[side])))
    else:
        point.co = (*position, values["weight"])


def _handle_types(point: RawMap) -> list[Raw]:
    """Blender would straighten aligned handles that the file has bent, and show another curve than the game's."""
    is_bent = (-Vector(point["in"])).angle(Vector(point["out"]), 0) > _MOST_CROOKED
    return ["FREE" if is_bent and name == "aligned" else name.upper() for name in curves.handle_types(point)]
