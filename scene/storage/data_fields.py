"""The fields of cameras, lights and curves, which live in Blender's own data for those."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ...core import colors
from ...core.geometry.numbers import round_length, round_lengths
from ...core.geometry.space import Space
from ...core.model import curves
from ...core.model.curve_field import curve_in, curve_key
from ...core.model.curve_merge import merged_curve
from ...core.model.kinds import Kind
from ...core.values import Raw, Value, Values, same_value
from ...core.vectors import vec3
from . import curve_data, id_properties
from .id_properties import short_float

_PROJECTIONS = {"perspective": "PERSP", "orthographic": "ORTHO"}
_LIGHT_TYPES = {"point": "POINT", "spot": "SPOT", "directional": "SUN", "area": "AREA"}
_BLENDER_TYPES = {"camera": "CAMERA", "light": "LIGHT"}


@dataclass(frozen=True)
class Host:
    """A camera, light or curve object, with what its values depend on."""

    obj: bpy.types.Object
    scene: bpy.types.Scene
    space: Space


@dataclass(frozen=True)
class Binding:
    read: Callable[[Host], Value]
    """Gives None where the data has no such value, as a point light has no cone."""
    write: Callable[[Host, Raw], None]


def has_any(obj: bpy.types.Object, kind: Kind) -> bool:
    return kind.aimed or _has_bound_curve(obj, kind)


def _has_bound_curve(obj: bpy.types.Object, kind: Kind) -> bool:
    """A kind without a field for it gets one when a curve is made an entity, or when a file has it."""
    if obj.type != "CURVE":
        return False
    key = curve_key(kind.fields)
    return key in kind.fields or curves.is_curve(id_properties.get_field(obj, key))


def bindings(obj: bpy.types.Object, kind: Kind) -> dict[str, Binding]:
    if _has_bound_curve(obj, kind):
        return {curve_key(kind.fields): _CURVE}
    if not kind.aimed or obj.type != _BLENDER_TYPES[kind.object_type]:
        return {}
    return {name: binding for name, binding in _BINDINGS[kind.object_type].items() if name in kind.fields}


def read(host: Host, kind: Kind) -> Values:
    readings = {name: binding.read(host) for name, binding in bindings(host.obj, kind).items()}
    return {name: value for name, value in readings.items() if value is not None}


def write(host: Host, kind: Kind, values: Values) -> None:
    for name, binding in bindings(host.obj, kind).items():
        if name in values and not (name in kind.fields and kind.fields[name].problem(values[name])):
            binding.write(host, values[name])


def with_readings(stored: Values, then: Values, now: Values) -> Values:
    """A reading that hasn't moved since the value was stored means that value, to its last digit."""
    values = dict(stored)
    for name, reading in now.items():
        before, value = then.get(name), stored.get(name)
        if before == reading:
            continue
        if curves.is_curve(reading):  # The same goes for each of its points, with any keys of the game's own.
            merged = curves.is_curve(before) and curves.is_curve(value) and merged_curve(before, value, reading)
            values[name] = merged or curves.completed(reading)
        else:
            values[name] = reading
    return values


def new_data(kind: Kind, name: str, values: Values) -> bpy.types.ID | None:
    if kind.object_type == "camera":
        camera = bpy.data.cameras.new(name)
        camera.sensor_fit = "VERTICAL"
        return camera
    if kind.object_type == "light":
        light = bpy.data.lights.new(name, "POINT")
        light.use_custom_distance = True
        return light
    return None if curve_in(kind.fields, values) is None else curve_data.new(name)


def needed_type(kind: Kind, values: Values) -> str | None:
    """Return the type that an entity's object must have, if its fields live in Blender's data."""
    if kind.aimed:
        return _BLENDER_TYPES[kind.object_type]
    return None if curve_in(kind.fields, values) is None else "CURVE"


def suits(obj: bpy.types.Object, kind: Kind, values: Values) -> bool:
    return needed_type(kind, values) in (None, obj.type)


def _height_share(host: Host) -> float:
    """Return the picture's height as a share of the side that the sensor is fitted to."""
    render, fit = host.scene.render, host.obj.data.sensor_fit
    aspect: float = render.resolution_y * render.pixel_aspect_y / (render.resolution_x * render.pixel_aspect_x)
    return 1 if fit == "VERTICAL" or (fit == "AUTO" and aspect > 1) else aspect


def _sensor_height(host: Host) -> float:
    camera = host.obj.data
    return float(camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width * _height_share(host))


def _read_fov(host: Host) -> float:
    return round(math.degrees(2 * math.atan(_sensor_height(host) / 2 / host.obj.data.lens)), 4)


def _write_fov(host: Host, degrees: float) -> None:
    host.obj.data.lens = _sensor_height(host) / 2 / math.tan(math.radians(max(degrees, 0.01)) / 2)


def _write_active(host: Host, active: bool) -> None:
    if active or host.scene.camera == host.obj:
        host.scene.camera = host.obj if active else None


def _read_angle(host: Host) -> float | None:
    return round(math.degrees(host.obj.data.spot_size), 4) if host.obj.data.type == "SPOT" else None


def _write_angle(host: Host, degrees: float) -> None:
    if host.obj.data.type == "SPOT":
        host.obj.data.spot_size = math.radians(degrees)


def _length(attribute: str, share: Callable[[Host], float] = lambda _host: 1) -> Binding:
    def read(host: Host) -> float:
        units = host.space.units_per_meter
        return round_length(getattr(host.obj.data, attribute) * share(host) * units, units)

    def write(host: Host, value: float) -> None:
        setattr(host.obj.data, attribute, value / share(host) / host.space.units_per_meter)

    return Binding(read, write)


def _type(types: dict[str, str]) -> Binding:
    names = {blender: name for name, blender in types.items()}
    return Binding(
        lambda host: names.get(host.obj.data.type),
        lambda host, value: setattr(host.obj.data, "type", types.get(value, host.obj.data.type)),
    )


def _write_curve(host: Host, curve: Value) -> None:
    data = host.obj.data
    if not (curves.is_curve(curve) and data.is_editable):
        return
    if not same_value(curves.controls(curve), curve_data.read(data, host.space)):
        curve_data.write(data, curve, host.space)


_CURVE = Binding(lambda host: curve_data.read(host.obj.data, host.space), _write_curve)
_BINDINGS = {
    "camera": {
        "projection": _type(_PROJECTIONS),
        "fov": Binding(_read_fov, _write_fov),
        "ortho_height": _length("ortho_scale", _height_share),
        "near": _length("clip_start"),
        "far": _length("clip_end"),
        "active": Binding(lambda host: host.scene.camera == host.obj, _write_active),
    },
    "light": {
        "type": _type(_LIGHT_TYPES),
        "color": Binding(
            lambda host: round_lengths(colors.to_srgb(vec3(host.obj.data.color))),
            lambda host, value: setattr(host.obj.data, "color", colors.to_linear(vec3(value))),
        ),
        "intensity": Binding(
            lambda host: short_float(host.obj.data.energy),
            lambda host, value: setattr(host.obj.data, "energy", value),
        ),
        "range": _length("cutoff_distance"),
        "angle": Binding(_read_angle, _write_angle),
    },
}
