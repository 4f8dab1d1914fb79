"""Says in sentences what was found, and what had to be assumed."""

from collections import Counter
from collections.abc import Iterator

from ...core.fields import spell
from ...core.layouts import HERE
from .detecting import Choices, DetectedList, Detection
from .saving import Outcome, lacks_models

_ROTATIONS = {"euler": "three angles", "yaw": "one angle", "xyzw": "a quaternion, xyzw", "wxyz": "a quaternion, wxyz"}


def found_lines(detection: Detection, outcome: Outcome) -> Iterator[str]:
    entities = [entity for file in outcome.levels for entity in file.level.entities]
    kinds = ", ".join(_counted(count, kind) for kind, count in Counter(it.kind for it in entities).most_common())
    yield f"{_counted(len(entities), 'entity', 'entities')} in {_counted(len(outcome.levels), 'level')}: {kinds}"
    if children := sum(entity.parent is not None for entity in entities):
        yield f"{children} of them with a parent"
    for found in detection.lists:
        yield from _list_lines(found)
    if detection.components:
        yield f"{_counted(len(detection.components), 'component')} for the inspector"
    if detection.has_angles and "angles" not in detection.reasons:
        yield f"angles in {detection.choices.angles}"


def assumed_lines(detection: Detection, choices: Choices) -> Iterator[str]:
    """A choice that the user has changed is no assumption."""
    claims = {
        "up": f"{choices.up.upper()} is up",
        "handedness": f"the axes are {choices.handedness}-handed",
        "units_per_meter": f"a metre is {_counted(choices.units_per_meter, 'unit')}",
        "angles": f"angles are in {choices.angles}",
        "euler_order": f"turns are applied in the order {choices.euler_order}",
    }
    for name, reason in detection.reasons.items():
        if getattr(choices, name) == getattr(detection.choices, name):
            yield f"{claims[name]} ({reason})"
    for found in detection.lists:
        keys = found.findings.keys
        yield from found.findings.assumed
        if keys.keys() & {"nested", "parent", "children"} and "transforms" not in keys:
            yield "a child's transform is relative to its parent's"
        if found.models and found.models.factor != 1:
            yield "the engine takes an FBX model's numbers as they are, whatever its unit"
    if lacks_models(detection):
        yield "the models are elsewhere: none was found near the file, so the check for missing files is off"


def _list_lines(found: DetectedList) -> Iterator[str]:
    keys = found.findings.keys
    place = "at the root" if keys["path"] == HERE else f"under {spell(keys['path'])}"
    parts = [f"{name} {_key(keys[name])}" for name in ("id", "name", "position", "matrix", "scale") if keys.get(name)]
    parts += [f"rotation {_key(keys['rotation'])} ({_ROTATIONS[keys['rotations']]})"] if "rotation" in keys else []
    parts += (f"{name} {_key(keys[name])}" for name in ("parent", "children", "nested", "components") if name in keys)
    yield f"entries {place}: {', '.join(parts)}"
    if models := found.models:
        yield f"{_counted(len(models.paths), 'model')} named by {spell('.'.join(models.asset.slot.keys))}"


def _key(value: object) -> str:
    key = value["key"] if isinstance(value, dict) else value
    return "as its keys" if key == HERE else f'"{key}"' if isinstance(key, str) else spell(key)


def _counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:g} {noun if count == 1 else plural or noun + 's'}"
