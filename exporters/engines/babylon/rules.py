"""What a scene must satisfy for the engine to load and play it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ....core.errors import suggest
from ....core.geometry.numbers import are_numbers, is_number
from ....core.values import Raw, RawMap, spell
from ..editing import value_at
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
_INDEX = re.compile(r"0|[1-9]\d{0,8}")


def scene_faults(data: RawMap) -> Iterator[str]:
    entities = {name: entry.get("components") or {} for name, entry in data["entities"].items()}
    uses = Counter(chain.from_iterable(entities.values()))
    for component, key in LINKS:
        for name, components in entities.items() if uses[component] else ():
            target = component in components and value_at(components, (component, key))
            if target and not (isinstance(target, str) and PRIMITIVE in entities.get(target, ())):
                yield f'Entity "{name}": {component}.{key} is {spell(target)}. Choose an entity that has a {PRIMITIVE}'
    for name in filter(_INDEX.fullmatch, list(entities)[1:]):
        yield f'Entity "{name}": JavaScript creates entities with such names first. Put a letter in it'
    lights = sum(uses[light] for light in LIGHTS)
    if lights > _USUAL_LIGHTS and not any(value_at(components, _MOST_LIGHTS) for components in entities.values()):
        advice = f"a material takes {_USUAL_LIGHTS}, unless its {_MOST_LIGHTS[-1]} is raised"
        yield f'Level "{data.get("name")}" has {lights} lights, and {advice}'
    for noun, names in (("camera", _CAMERAS), ("light", LIGHTS)):
        if uses.keys().isdisjoint(names):
            yield f'Level "{data.get("name")}" has no {noun}, so the game will show nothing. Place one'


def entry_faults(stored: RawMap) -> Iterator[tuple[str, bool]]:
    """Yield each cause in an entry's components, and whether it is fatal."""
    components = {name: values for name, values in stored.items() if isinstance(values, dict)}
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
