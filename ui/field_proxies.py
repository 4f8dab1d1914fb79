"""Gives each field a Blender property, so that it gets a real widget. These store nothing themselves."""

import json
from typing import Any

import bpy
from bpy import props

from ..core.errors import LevelError
from ..core.fields import EMPTY_VALUES, Field
from ..core.level import Value
from ..core.numbers import round_length
from ..core.project import Project
from ..scene import feedback, field_access, storage

_INT32_MAX = 2**31 - 1


class _Registered:
    project: Project | None = None
    cls: type | None = None
    names: dict[tuple[str, str], str] = {}


def property_name(project: Project, kind: str, field: str) -> str | None:
    """Return the name of a field's property on `obj.levelsmith_fields`, if it has one yet."""
    return _Registered.names.get((kind, field)) if _Registered.project is project else None


def follow(project: Project) -> bool:
    """Make the properties those of a project, and return whether they changed. Never call this while drawing."""
    if _Registered.project is project:
        return False
    unregister()
    specs = {(kind.name, spec.name): spec for kind in project.kinds.values() for spec in kind.fields.values()}
    names = {key: f"field_{number}" for number, key in enumerate(specs) if specs[key].type != "ref"}
    annotations = {name: _property_for(specs[key]) for key, name in names.items()}
    cls = type("LevelsmithFields", (bpy.types.PropertyGroup,), {"__annotations__": annotations})
    bpy.utils.register_class(cls)
    bpy.types.Object.levelsmith_fields = props.PointerProperty(type=cls, override={"LIBRARY_OVERRIDABLE"})
    _Registered.project, _Registered.cls, _Registered.names = project, cls, names
    return True


def unregister() -> None:
    if _Registered.cls:
        del bpy.types.Object.levelsmith_fields
        bpy.utils.unregister_class(_Registered.cls)
    _Registered.project = _Registered.cls = None


def _property_for(spec: Field) -> Any:
    def get(proxy: bpy.types.PropertyGroup) -> Any:
        return _to_widget(spec, _current(proxy.id_data, spec))

    def put(proxy: bpy.types.PropertyGroup, shown: Any) -> None:
        obj = proxy.id_data
        try:
            field_access.set_field(obj, spec.name, _from_widget(spec, shown, _current(obj, spec)))
        except LevelError as error:
            feedback.alert("The field was not changed", str(error))

    common = {"name": spec.label, "description": spec.help, "get": get, "set": put, "options": set()}
    common["override"] = {"LIBRARY_OVERRIDABLE"}
    limits = {key: limit for key, limit in (("min", spec.min), ("max", spec.max)) if limit is not None}
    match "list" if spec.is_list else spec.type:
        case "bool":
            return props.BoolProperty(**common)
        case "int":
            return props.IntProperty(**common, **{key: _int32(limit) for key, limit in limits.items()})
        case "float":
            return props.FloatProperty(**common, **limits)
        case "vec3":
            return props.FloatVectorProperty(**common, **limits, subtype="XYZ")
        case "color":
            return props.FloatVectorProperty(**common, **limits, subtype="COLOR_GAMMA")
        case "enum":
            return props.EnumProperty(**common, items=[(f"V{at}", value, "") for at, value in enumerate(spec.values)])
        case _:
            return props.StringProperty(**common, subtype="FILE_PATH" if spec.type == "file" else "NONE")


def _current(obj: bpy.types.Object, spec: Field) -> Value:
    """Blender reads every property of every object at times, so this gives a default instead of raising."""
    try:
        value = field_access.get_field(obj, spec.name)
    except LevelError:
        return spec.default
    return spec.default if spec.type_problem(value) else value


def _to_widget(spec: Field, value: Value) -> Any:
    if spec.is_list:
        return json.dumps(value, ensure_ascii=False)
    if spec.type == "enum":
        return spec.values.index(value) if value in spec.values else 0
    return _int32(value) if spec.type == "int" else value


def _from_widget(spec: Field, shown: Any, old: Value) -> Value:
    if spec.is_list:
        try:
            return json.loads(shown or "[]")
        except ValueError:
            raise LevelError(f"{shown} is not a list, such as {json.dumps([EMPTY_VALUES[spec.type]])}") from None
    if spec.type == "enum":
        return spec.values[shown]
    if spec.type in ("vec3", "color"):
        return [_edited(spec, new, was) for new, was in zip(shown, old, strict=True)]
    return _edited(spec, shown, old) if spec.type == "float" else shown


def _edited(spec: Field, shown: float, old: float) -> float:
    """A widget hands back 32-bit floats, also for the parts of a vector that weren't touched."""
    number = storage.short_float(shown)
    if number == storage.short_float(old):
        return old
    return round_length(number) if spec.is_spatial or spec.type == "color" else number


def _int32(number: float) -> int:
    return int(min(max(number, -_INT32_MAX), _INT32_MAX))
