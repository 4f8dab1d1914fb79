"""What a scene must satisfy for the engine to load and play it."""

from collections.abc import Iterator

from ....core.errors import suggest
from ....core.fields import spell
from ....core.level import Value, Values
from ....core.numbers import are_numbers, is_number
from ..base import Fault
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
_CAMERAS = (ORBIT, FIRST_PERSON, "AxisViewCamera")


def faults(data: Values) -> Iterator[Fault]:
    entities = {name: entry.get("components") or {} for name, entry in data["entities"].items()}
    for name, components in entities.items():
        present = {component: values for component, values in components.items() if isinstance(values, dict)}
        for cause, fatal in _entity_faults(present, entities):
            yield Fault(f'Entity "{name}": {cause}', fatal)
    used = {component for components in entities.values() for component in components}
    for noun, components in (("camera", _CAMERAS), ("light", LIGHTS)):
        if used.isdisjoint(components):
            yield Fault(f'Level "{data.get("name")}" has no {noun}, so the game will show nothing. Place one')


def _entity_faults(components: dict[str, Values], entities: dict[str, Values]) -> Iterator[tuple[str, bool]]:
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


def _primitive_faults(primitive: Values) -> Iterator[tuple[str, bool]]:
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


def _is_url(value: Value) -> bool:
    return isinstance(value, str) and bool(value) and "\\" not in value
