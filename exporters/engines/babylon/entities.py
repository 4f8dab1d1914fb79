"""What the layout can't say of an entity: markers, links, baked scales, cameras and the components that follow it.

`refine` takes that out of the components that the layout has read, and `simplified` puts it back for writing.
"""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from ....core.errors import LevelError
from ....core.files.disk import read_bytes
from ....core.files.gltf import Glb, reading
from ....core.geometry import rotations
from ....core.geometry.numbers import are_numbers, is_number, round_lengths, show
from ....core.geometry.rotations import IDENTITY, Quat
from ....core.model.curve_field import curve_key
from ....core.model.curves import is_sampled_curve
from ....core.model.kinds import Kind
from ....core.model.level import Entity, is_ref
from ....core.project.layout_tables import class_name
from ....core.project.layouts import EntityList, Transform
from ....core.project.settings import Project
from ....core.values import RawMap, Values, same_value
from ....core.vectors import ONES, ZERO, Vec3, add, multiply, subtract, vec3
from ...values import MapReader
from ..editing import as_decimal, ordered_like
from ..layouts.context import Context
from ..layouts.entities import as_listed
from ..layouts.placement import read_numbers
from ..layouts.tree import Node
from ..losses import near
from ..transforms import plain_euler, round_angle, scaled_length, upright_bounds
from . import cameras
from .components import (
    FIRST_PERSON,
    GROUND_POINTS,
    LIGHTS,
    LINKS,
    MARKER,
    MODEL,
    ORBIT,
    PLACED,
    PRIMITIVE,
    anchor_of,
    baked,
    extents,
    field_key,
    is_centred_box,
    model_path,
    model_url,
    shape_of,
    usual_components,
)

Components = dict[str, RawMap]

_LIGHT_KEYS = ("intensity", "diffuse", "range", "angle")
_LOOK_KEYS = ("color", "material", "skin")
_COUNTS = ("segments", "tessellation", "subdivisions", "shadowMapSize", "maxSimultaneousLights", "maxAlive", "count")


def refine(entity: Entity, node: Node, level_name: str, project: Project) -> None:
    """An orbiting camera is left at the origin, until its target has been read."""
    reader = node.reader()
    parts = reader.map("components")
    # An anchor stays even if nothing is left in it, since it says which of the layout's lists applies.
    components = entity.components = {name: dict(entity.components.get(name, {})) for name in parts.data}
    entity.id = entity.name = str(node.key)
    entity.extras = reader.others(frozenset(("tags", "components")))
    anchor = anchor_of(components)
    _refuse_other_shapes(parts)
    if anchor == FIRST_PERSON:
        cameras.read_first_person(entity, parts.map(anchor))
    elif anchor == MODEL:
        entity.scale = vec3([parts.map(MODEL).number("scale", 1)] * 3)
    elif anchor == "Movement" and parts.values(anchor).get("position") is None:
        entity.position = (0, parts.map(anchor).number("feetOffset", 1), 0)
    _read_companions(entity, anchor, node)
    for component, key in LINKS:
        if isinstance(target := components.get(component, {}).get(key), str) and target:
            components[component][key] = {"level": level_name, "entity": target}
    if anchor in (PRIMITIVE, MODEL):
        _read_obstacle(entity)
        if tag := next((tag for tag in entity.tags if _is_marker_kind(tag, entity, project)), None):
            _read_marker(entity, project.kinds[tag], level_name)
    source = components.get(MODEL, {}).get("src")
    if isinstance(source, str) and (model := model_path(source)) and "model" in project.kind(entity.kind).fields:
        entity.fields["model"] = model
        del components[MODEL]["src"]
    for component, values in components.items():
        typed = ("size",) if component in ("Pool", "EntityPool") else project.component(component).fields
        components[component] = _with_decimals(values, typed)


def _refuse_other_shapes(parts: MapReader) -> None:
    """The engine takes three numbers or a map, but not the short lists and the texts that a layout does."""
    for name, placed in PLACED.items():
        for slot in (placed.position, placed.rotation) if name in parts.data else ():
            if slot.keys and not isinstance(parts.values(name).get(slot.keys[-1]), dict):
                parts.map(name).vector(slot.keys[-1], ZERO)


def _with_decimals(values: Values, defined: Container[str] = ()) -> Values:
    """JavaScript has one type of number, so any that isn't known as a count may be given a fraction."""
    return values | {
        key: _with_decimals(value) if isinstance(value, dict) else as_decimal(value)
        for key, value in values.items()
        if key not in _COUNTS and key not in defined
    }


def _is_marker_kind(tag: str, entity: Entity, project: Project) -> bool:
    kind = project.kinds.get(tag)
    if kind is None or tag == "prop" or kind.aimed:
        return False
    key = curve_key(kind.fields)  # A game may use the tag "spline" for something of its own.
    return key not in kind.fields or any(is_sampled_curve(values.get(key)) for values in entity.components.values())


def _read_companions(entity: Entity, anchor: str, node: Node) -> None:
    """Each component has a place of its own in the world. Make those relative, so that they follow the entity."""
    undo = rotations.inverse(entity.rotation)

    def keep(values: Values, key: str, local_key: str, local: tuple[float, ...]) -> None:
        values.pop(key, None)
        if any(rounded := [round(part, 7) + 0.0 for part in local]):
            values[local_key] = rounded

    for name, placed in PLACED.items():
        values = entity.components.get(name)
        if values is None or name == anchor or (name == MODEL and values.get("follow")):
            continue
        position, aim = (vec3(read_numbers(node, slot, "xyz", ZERO)) for slot in (placed.position, placed.rotation))
        keep(values, "position", "localPosition", rotations.rotate(undo, subtract(position, entity.position)))
        if placed.is_direction:
            keep(values, "direction", "localDirection", rotations.rotate(undo, aim))
        elif placed.rotation.keys:
            turn = rotations.compose(undo, rotations.from_euler(aim, placed.euler_order))
            keep(values, "rotation", "localRotation", plain_euler(turn, placed.euler_order))
    for name, key, local_key in GROUND_POINTS:
        if are_numbers(point := entity.components.get(name, {}).get(key), 2):
            del entity.components[name][key]
            x, _, z = rotations.rotate(undo, subtract((point[0], entity.position[1], point[1]), entity.position))
            entity.components[name][local_key] = [round(x, 7), round(z, 7)]


def _read_obstacle(entity: Entity) -> None:
    """A footprint that fits its primitive is left out, and so goes on fitting it."""
    obstacle, primitive = entity.components.get("Obstacle"), entity.components.get(PRIMITIVE)
    if obstacle is None or primitive is None:
        return
    bounds = upright_bounds(extents(primitive), entity.rotation)
    for key, extent in (("halfWidth", bounds[0]), ("halfDepth", bounds[2])):
        if near(obstacle.setdefault(key, 1), extent / 2):
            del obstacle[key]


def _read_marker(entity: Entity, kind: Kind, level_name: str) -> None:
    components = entity.components
    entity.kind = kind.name
    entity.tags = [tag for tag in entity.tags if tag != kind.name]
    primitive = components.get(PRIMITIVE)
    if kind.size_field and primitive is not None and is_centred_box(primitive):
        entity.fields[kind.size_field.name] = list(extents(primitive))
        for key in ("width", "height", "depth"):
            primitive.pop(key, None)
    values = components.get(class_name(kind.name), {})
    if kind.name == "door" and isinstance(door := values.get("targetDoor", ""), str):
        level = values.get("targetScene", "")
        if isinstance(level, str) and values.keys() & {"targetDoor", "targetScene"}:
            entity.fields["target"] = {"level": level or level_name, "entity": door} if door or level else None
            values.pop("targetDoor", None)
            values.pop("targetScene", None)
    for name in kind.fields:
        if name not in entity.fields and (key := field_key(kind.name, name)) in values:
            entity.fields[name] = values.pop(key)
    if not values:
        components.pop(class_name(kind.name), None)
    usual = usual_components(entity)
    if same_value(usual, {name: components.get(name) for name in usual}):
        for name in usual:
            del components[name]


def anchor_for(entity: Entity, context: Context) -> str:
    """Return the component that is to have an entity's place."""
    object_type = context.kind(entity).object_type
    if object_type == "light":
        type, own = context.value(entity, "type", "point"), _light_in(entity.components)
        return next((name for name in (own, *LIGHTS) if LIGHTS.get(name) == type), "PointLight")
    if object_type == "camera":
        return FIRST_PERSON if FIRST_PERSON in entity.components else ORBIT
    names = [*entity.components, *([MODEL] if entity.fields.get("model") else ())]
    needs_marker = not names or (entity.kind != "prop" and MODEL not in names)
    return PRIMITIVE if needs_marker else anchor_of(names)


def simplified(entity: Entity, part: EntityList, context: Context) -> Entity:
    components = {name: dict(values) for name, values in entity.components.items()}
    anchor, object_type, tags = part.title, context.kind(entity).object_type, entity.tags
    if entity.fields.get("model"):
        components[MODEL] = {"src": ""} | components.get(MODEL, {}) | {"src": _model_url(entity, context)}
    if object_type == "light":
        if (own := _light_in(components)) != anchor:
            components[anchor] = components.pop(own, {})
    elif object_type == "camera":
        is_orbit = anchor == ORBIT
        components[anchor] = cameras.write_orbit(entity, context) if is_orbit else cameras.write_first_person(entity)
    elif entity.kind != "prop":
        tags = [entity.kind, *(tag for tag in tags if tag != entity.kind)]
        components = _as_marker(entity, components, context)
    components = components or {PRIMITIVE: dict(MARKER)}
    scale = _write_scale(entity, anchor, components, context)
    _write_companions(entity, anchor, components)
    _write_bodies(entity, components)
    for component, key in LINKS:
        values = components.get(component, {})
        if is_ref(target := values.get(key, "")):
            values[key] = target["entity"]
        elif target is None:
            del values[key]
    is_unturned = part.transform.rotations == "euler" and not any(_euler(entity.rotation, part.transform))
    rotation = IDENTITY if is_unturned else entity.rotation
    return replace(as_listed(entity, part, context), rotation=rotation, scale=scale, tags=tags, components=components)


def in_engines_order(data: RawMap, entity: Entity, anchor: str) -> RawMap:
    """The look goes last, as in the engine's templates, so that a first position needs no comma on the line above."""
    own = entity.components.get(anchor, {})
    look = {key: own[key] for key in _LOOK_KEYS if key in own and anchor in PLACED}
    described = dict.fromkeys((*(_LIGHT_KEYS if anchor in LIGHTS else ()), "position", "rotation", "direction"))
    order = {key: value for key, value in own.items() if key not in look} | described | look
    return ordered_like(data, {"tags": None, "components": entity.components | {anchor: order}})


def public_folder(level_file: Path, project_root: Path | None) -> Path | None:
    """Return the folder that the game serves, if the level is in a game."""
    above = next((folder for folder in level_file.absolute().parents if folder.name == "public"), None)
    if project_root and level_file.absolute().is_relative_to(project_root.absolute()):
        return above if above and above.is_relative_to(project_root.absolute()) else project_root / "public"
    return above


def _light_in(components: Components) -> str:
    return next((name for name in LIGHTS if name in components), "")


def _model_url(entity: Entity, context: Context) -> str:
    path = context.value(entity, "model", "")
    if not path.lower().endswith((".glb", ".gltf")):
        context.note(entity, "model: the engine loads only .glb and .gltf files")
    return model_url(str(path))


def _as_marker(entity: Entity, components: Components, context: Context) -> Components:
    """Doors and the like are a tag, an invisible box and a component of the game's own."""
    kind = context.kind(entity)
    if PRIMITIVE not in components and MODEL not in components:
        components = {name: dict(values) for name, values in usual_components(entity).items()} | components
    fields = {name: value for name, value in entity.fields.items() if name in kind.fields and name != "model"}
    if (size := kind.size_field) and PRIMITIVE in components:
        fields.pop(size.name, None)
        if is_centred_box(components[PRIMITIVE]):
            components[PRIMITIVE] |= zip(("width", "height", "depth"), context.value(entity, size.name), strict=True)
    values: Values = {}
    if entity.kind == "door" and (is_ref(target := fields.get("target", "")) or target is None):
        del fields["target"]
        values = {"targetScene": target["level"] if target else "", "targetDoor": target["entity"] if target else ""}
    if values := values | {field_key(entity.kind, name): value for name, value in fields.items()}:
        components[class_name(entity.kind)] = components.get(class_name(entity.kind), {}) | values
    return components


def _euler(rotation: Quat, spec: Transform) -> list[float]:
    return [round_angle(angle) for angle in plain_euler(rotation, spec.euler_order)]


def _write_scale(entity: Entity, anchor: str, components: Components, context: Context) -> Vec3:
    """Bake an entity's scale into its primitive and its model. Return what is left for the layout to write."""
    if anchor == PRIMITIVE:
        components[PRIMITIVE], is_exact = baked(components[PRIMITIVE], entity.scale)
        if not is_exact:
            shape = shape_of(components[PRIMITIVE])
            context.note(entity, f"scale: a {shape} can't be stretched so. The largest factor was taken")
    model, factor = components.get(MODEL), entity.scale[0]
    if model is None:
        return ONES
    if max(entity.scale) - min(entity.scale) > 1e-4:
        model["src"] = _stretched_model(entity, model.get("src", ""), context)
    elif anchor == MODEL:
        return (factor, factor, factor)
    elif is_number(own := model.get("scale", 1)) and factor != 1:
        model["scale"] = factor if own == 1 else round(own * factor, 6)
    return ONES


def _stretched_model(entity: Entity, url: str, context: Context) -> str:
    """A model has one scale for all axes, so write a copy that has the entity's scale in it. Return its URL."""
    public, path = public_folder(context.path, context.project.root), model_path(str(url))
    if public and path and path.lower().endswith(".glb") and ".." not in Path(path).parts:
        source = public.parent / path
        name = f"{source.stem}.scale_{'_'.join(map(show, entity.scale))}.glb"
        try:
            if source.with_name(name) not in context.companions:
                context.companions[source.with_name(name)] = _with_scale(source, list(entity.scale))
        except LevelError as error:
            context.note(entity, f"scale: a model has one scale for all axes, and no stretched copy was made. {error}")
            return url
        return f"{url.rpartition('/')[0]}/{name}"
    context.note(
        entity, "scale: a model has one scale for all axes, unless it is a .glb in the project's public folder"
    )
    return url


def _with_scale(source: Path, scale: list[float]) -> bytes:
    with reading(source):
        glb = Glb.parse(read_bytes(source))
        glb.add_root({"name": "Scale", "scale": scale})
        return glb.to_bytes()


def _write_companions(entity: Entity, anchor: str, components: Components) -> None:
    rotation = rotations.unit(entity.rotation)

    def local(values: RawMap, key: str) -> Vec3:
        return vec3(value) if are_numbers(value := values.pop(key, None), 3) else ZERO

    def in_world(offset: Vec3) -> list[float]:
        return round_lengths(add(entity.position, rotations.rotate(rotation, multiply(offset, entity.scale))))

    for name, placed in PLACED.items():
        values = components.get(name)
        if values is None or name == anchor or (name == MODEL and values.get("follow")):
            continue
        values["position"] = in_world(local(values, "localPosition"))
        if placed.rotation.keys and not placed.is_direction:
            turn = rotations.from_euler(local(values, "localRotation"), placed.euler_order)
            values["rotation"] = _euler(rotations.compose(rotation, turn), placed)
        elif any(direction := local(values, "localDirection")):
            values["direction"] = round_lengths(rotations.rotate(rotation, direction))
    for name, key, local_key in GROUND_POINTS:
        if are_numbers(point := components.get(name, {}).pop(local_key, None), 2):
            components[name][key] = in_world((point[0], 0, point[1]))[::2]


def _write_bodies(entity: Entity, components: Components) -> None:
    """Physics would default to a falling sphere, and an Obstacle never takes its primitive's size by itself."""
    primitive = components.get(PRIMITIVE)
    if primitive is None:
        return
    if (physics := components.get("Physics")) is not None and not physics.keys() >= {"shapeType", "motionType"}:
        physics.setdefault("shapeType", shape if (shape := shape_of(primitive)) in ("sphere", "capsule") else "box")
        physics.setdefault("motionType", "dynamic" if physics.get("mass") else "static")
    if (obstacle := components.get("Obstacle")) is not None:
        width, _, depth = upright_bounds(extents(primitive), entity.rotation)
        obstacle.setdefault("halfWidth", scaled_length(width, 0.5))
        obstacle.setdefault("halfDepth", scaled_length(depth, 0.5))
