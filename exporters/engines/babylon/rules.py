"""What a scene must satisfy for the engine to load and play it."""

import re
from collections.abc import Iterator

from ....core.errors import suggest
from ....core.geometry.numbers import are_numbers, is_number
from ....core.values import Raw, RawMap, spell
from ..editing import value_at
from ..layouts.context import Fault
from .components import DIMENSIONS, FIRST_PERSON, LIGHTS, LINKS, MODEL, ORBIT, PRIMITIVE, dimensions, shape_of

_LENGTHS = {
    PRIMITIVE: {"color": 3},
    "NeonSign": {"color": 3},
    "Fog": {"color": 3},
    "Obstacle": {"center": 2},
    "CabinetLink": {"standPoint": 2},
    "PointerDrag": {"min": 3, "max": 3},
    ORBIT: {"targetOffset": 3},
} | {light: {"diffuse": 3, "specular": 3, "groundColor": 3} for light in LIGHTS}
_USUAL_LIGHTS, _MOST_LIGHTS = 4, (PRIMITIVE, "material", "maxSimultaneousLights")
_CAMERAS = (ORBIT, FIRST_PERSON, "AxisViewCamera")


def faults(data: RawMap) -> Iterator[Fault]:
    entities = {name: entry.get("components") or {} for name, entry in data["entities"].items()}
    for name, components in entities.items():
        present = {component: values for component, values in components.items() if isinstance(values, dict)}
        for cause, fatal in _entity_faults(present, entities):
            yield Fault(f'Entity "{name}": {cause}', fatal)
    for name in list(entities)[1:]:
        if re.fullmatch(r"0|[1-9]\d{0,8}", name):
            yield Fault(f'Entity "{name}": JavaScript creates entities with such names first. Put a letter in it')
    lights = sum(light in components for components in entities.values() for light in LIGHTS)
    if lights > _USUAL_LIGHTS and not any(value_at(components, _MOST_LIGHTS) for components in entities.values()):
        advice = f"a material takes {_USUAL_LIGHTS}, unless its {_MOST_LIGHTS[-1]} is raised"
        yield Fault(f'Level "{data.get("name")}" has {lights} lights, and {advice}')
    used = {component for components in entities.values() for component in components}
    for noun, components in (("camera", _CAMERAS), ("light", LIGHTS)):
        if used.isdisjoint(components):
            yield Fault(f'Level "{data.get("name")}" has no {noun}, so the game will show nothing. Place one')


def _entity_faults(components: dict[str, RawMap], entities: dict[str, RawMap]) -> Iterator[tuple[str, bool]]:
    for component, values in components.items():
        for key, count in _LENGTHS.get(component, {}).items():
            if key in values and not are_numbers(values[key], count):
                yield f"{component}.{key} is {spell(values[key])}. Give it {count} numbers", True
    if PRIMITIVE in components:
        yield from _primitive_faults(components[PRIMITIVE])
    else:
        for component in ("Physics", "KeyboardMover"):
            if component in components:
                yield f"{component} does nothing without a {PRIMITIVE}. Add one", False
    if MODEL in components and (not _is_url(source := components[MODEL].get("src"))):
        yield f"{MODEL}.src is {spell(source)}. Choose a model", False
    for component, key in LINKS:
        target = components.get(component, {}).get(key)
        if target and not (isinstance(target, str) and PRIMITIVE in entities.get(target, ())):
            yield f"{component}.{key} is {spell(target)}. Choose an entity that has a {PRIMITIVE}", False


def _primitive_faults(primitive: RawMap) -> Iterator[tuple[str, bool]]:
    shape = shape_of(primitive)
    if shape not in DIMENSIONS:
        yield f'"{shape}" is not a primitive. {suggest(shape, DIMENSIONS)}', True
        return
    for key in DIMENSIONS[shape]:
        value = primitive.get(key, 1)
        if not is_number(value) or value < 0 or (value == 0 and key not in ("diameterTop", "diameterBottom")):
            yield f"{PRIMITIVE}.{key} is {spell(value)}. Give it a length above 0", True
    lengths = dimensions(primitive)
    if shape == "capsule" and lengths["height"] < 2 * lengths["radius"]:
        yield "a capsule's height is less than twice its radius. Make it taller or thinner", True
    if "scale" in primitive:
        yield f"the engine ignores {PRIMITIVE}.scale. Remove it, and change the lengths", False
    if "color" in primitive and "material" in primitive:
        yield f"{PRIMITIVE}.color hides the whole material. Remove one of them", False


def _is_url(value: Raw) -> bool:
    return isinstance(value, str) and bool(value) and "\\" not in value
