"""Says in sentences what was found, and what had to be assumed."""

from collections import Counter
from collections.abc import Iterator

from ...core.project.layouts import HERE, join_keys
from ...core.values import spell
from ...core.wording import counted
from .detecting import Choices, Detection
from .lists import DetectedList
from .saving import Outcome, missing_models
from .signs import Findings

_ROTATIONS = {
    "euler": "three angles",
    "yaw": "one angle",
    "xyzw": "a quaternion, xyzw",
    "wxyz": "a quaternion, wxyz",
    "angle_axis": "an angle, then its axis",
    "axis_angle": "an axis, then the angle",
    "direction": "the way that it shines",
}
_PARTS = ("id", "name", "position", "matrix", "scale", "rotation", "parent", "children", "nested", "components")


def found_lines(detection: Detection, outcome: Outcome) -> Iterator[str]:
    entities = [entity for file in outcome.levels for entity in file.level.entities]
    kinds = ", ".join(counted(count, kind) for kind, count in Counter(it.kind for it in entities).most_common())
    yield f"{counted(len(entities), 'entity', 'entities')} in {counted(len(outcome.levels), 'level')}: {kinds}"
    if children := sum(entity.parent is not None for entity in entities):
        yield f"{children} of them with a parent"
    for found in detection.lists:
        yield from _list_lines(found)
    if detection.components:
        yield f"{counted(len(detection.components), 'component')} for the inspector"
    if detection.has_angles and "angles" not in detection.reasons:
        yield f"angles in {detection.choices.angles}"


def assumed_lines(detection: Detection, choices: Choices) -> Iterator[str]:
    """A choice that the user has changed is no assumption."""
    claims = {
        "up": f"{choices.up.upper()} is up",
        "handedness": f"the axes are {choices.handedness}-handed",
        "units_per_meter": f"a metre is {counted(choices.units_per_meter, 'unit')}",
        "angles": f"angles are in {choices.angles}",
        "euler_order": f"turns are applied in the order {choices.euler_order}",
    }
    for name, reason in detection.reasons.items():
        if getattr(choices, name) == getattr(detection.choices, name):
            yield f"{claims[name]} ({reason})"
    yield from detection.head.assumed
    yield from detection.added_list.assumed if detection.added_list else ()
    for found in detection.lists:
        yield from _doubted(f"entries {_place(found)}", found.findings)
        for rule in found.rules:
            yield from _doubted(rule.title.replace("_", " "), rule.transform)
        if found.has_parents and "transforms" not in found.findings.keys:
            yield "a child's transform is relative to its parent's"
        if found.models and found.models.has_fbx:
            yield "the engine takes an FBX model's numbers as they are, whatever its unit"
    yield "the engine has more components, and its own player start, so its levels are not checked for those"
    if missing := missing_models(detection):
        unfound = f"{counted(len(missing), 'model')} that Levelsmith can't, such as {spell(missing[0])}"
        yield f"the engine finds {unfound}, so its levels are not checked for missing files"


def _list_lines(found: DetectedList) -> Iterator[str]:
    yield ": ".join(filter(None, (f"entries {_place(found)}", _certain(found.findings))))
    for rule in found.rules:
        if parts := _certain(rule.transform):
            yield f"{rule.title.replace('_', ' ')}: {parts}"
    if others := found.survey.other_entries:
        required = _key(join_keys(found.survey.required))
        yield f"{counted(len(others), 'other entry', 'other entries')} without {required}, kept but not shown"
    if models := found.models:
        yield f"{counted(len(models.paths), 'model')} named by {spell('.'.join(models.asset.slot.keys))}"


def _place(found: DetectedList) -> str:
    path = found.findings.keys["path"]
    return "at the root" if path == HERE else f"under {spell(path)}"


def _certain(findings: Findings) -> str:
    return ", ".join(_part(findings, it) for it in _PARTS if findings.keys.get(it) and it not in findings.doubts)


def _doubted(subject: str, findings: Findings) -> Iterator[str]:
    yield from (f"{subject} have {_part(findings, name)}: {reason}" for name, reason in findings.doubts.items())
    yield from findings.assumed


def _part(findings: Findings, name: str) -> str:
    spelling = f" ({_ROTATIONS[findings.keys['rotations']]})" if name == "rotation" else ""
    return f"{name} {_key(findings.keys[name])}{spelling}"


def _key(value: object) -> str:
    key = value["key"] if isinstance(value, dict) else value
    if key == HERE:
        return "as its keys"
    if isinstance(key, list):
        return f"{_key(key[0])} to {_key(key[-1])}"
    return f'"{key}"' if isinstance(key, str) and key.isprintable() else spell(key)
