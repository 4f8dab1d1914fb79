"""Finds how entries spell their position, rotation and scale."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core.project.layouts import Keys, join_keys
from ...core.values import Value
from ...core.vectors import dot, normalized, vec3
from ..engines.layouts.numbers import numbers_in, places_in, read_vector
from .places import (
    ROTATION,
    SCALE,
    WEAK,
    WORLD_WORDS,
    Part,
    Place,
    beside,
    is_matrix,
    named_beside,
    other_positions,
)
from .rotation_spellings import Spelling, are_single_angles, spelling_of, unit_named_by
from .signs import TRANSFORM_WORDS, Findings, is_majority, slot_of, starts_with, words_along
from .survey import Survey


@dataclass(frozen=True)
class Transforms:
    findings: Findings
    place: Place
    paths: list[Keys]
    """All the places that the findings name."""
    positions: list[list[float]]
    turns: Counter[int] = field(default_factory=Counter)
    """How many entries are turned about just one axis, by that axis."""
    angles: str = ""
    """Either "degrees", "radians" or "unknown". Empty if the rotations are no angles."""
    is_flat: bool = False

    @property
    def names_its_unit(self) -> bool:
        return any(unit_named_by(keys) for keys in self.paths)

    @property
    def is_world(self) -> bool:
        return bool(WORLD_WORDS & words_along(self.place.first))


def transforms_of(survey: Survey, place: Place) -> Transforms:
    values = place.values(survey)
    if is_matrix(values[0]):
        return _as_matrix(place, values)
    found = Findings()
    others = [other.first for other in other_positions(survey, place) if _stands_in(survey, other, place)]
    found.add("position", slot_of([place.first, *others]) if others else place.spelled())
    if place.weight <= WEAK:
        found.doubt("position", "no key has a name that can only mean that")
    positions = [read_vector(value, "xyz", (0, 0, 0)) or [0, 0, 0] for value in values]
    rotation = next(iter(beside(survey, place, ROTATION)), None)
    turns = rotation.values(survey) if rotation else []
    if plane := _plane(values, positions, turns):
        found.add("plane", plane, "The plane in which the level lies.")
    spelling = (spelling_of(survey, rotation, place) if rotation else None) or Spelling(Findings(), Counter(), "")
    found |= spelling.findings
    rotation = rotation if "rotation" in found.keys else None
    scale = next((it for it in beside(survey, place, SCALE) if plane or len(it.keys) != 2), None)
    if scale:
        found.add("scale", scale.spelled())
    found.assumed += _left_alone(survey, place, ROTATION, rotation)
    found.assumed += _left_alone(survey, place, SCALE, scale)
    paths = [*others, *(keys for part in (place, rotation, scale) if part for keys in part.keys)]
    return Transforms(found, place, paths, positions, spelling.turns, spelling.angles, is_flat=plane == "xy")


def _stands_in(survey: Survey, other: Place, place: Place) -> bool:
    is_kin = other.holder == place.holder or bool(words_along(other.holder) & TRANSFORM_WORDS)
    return is_kin and survey.are_alternatives(other.first, place.first)


def _plane(values: list[Value], positions: list[list[float]], turns: list[Value]) -> str:
    axes = {axis for value in values for axis in places_in(value, "xyz") or ()}
    ys, zs = ({position[axis] for position in positions} for axis in (1, 2))
    if axes == {0, 1} or (are_single_angles(turns) and len(zs) == 1 < len(ys)):
        return "xy"
    return "xz" if axes == {0, 2} else ""


def _left_alone(survey: Survey, position: Place, part: Part, chosen: Place | None) -> Iterator[str]:
    """Name what looks like a rotation or a scale and isn't used, since the level may then look wrong."""
    for keys in named_beside(survey, position, part):
        is_abbreviation = len(keys[-1]) == 1
        if is_abbreviation or (chosen and any(starts_with(own, keys) for own in chosen.keys)):
            continue
        if chosen:
            yield f'the engine goes by "{join_keys(chosen.first)}", so "{join_keys(keys)}" is left as it is'
        else:
            yield f'"{join_keys(keys)}" is in no spelling that Levelsmith knows, so it is neither shown nor changed'


def _as_matrix(place: Place, values: list[Value]) -> Transforms:
    matrices = [numbers_in(value) or [] for value in values]
    found = Findings()
    found.add("matrix", place.spelled())
    if len(matrices[0]) == 16 and not any(any(it[3:12:4]) or any(it[12:15]) for it in matrices):
        found.doubt("matrix", "all is at the origin, so it is taken to be in columns")
    if _are_in_rows(matrices):
        found.add("matrix_order", "rows", "The position is the last number of each row.")
        positions = [matrix[3:12:4] for matrix in matrices]
    else:
        positions = [matrix[12:15] if len(matrix) == 16 else matrix[9:12] for matrix in matrices]
    return Transforms(found, place, [place.first], positions)


def _are_in_rows(matrices: list[list[float]]) -> bool:
    if len(matrices[0]) == 16:
        return any(any(it[3:12:4]) for it in matrices) and not any(any(it[12:15]) for it in matrices)
    # Read the right way, the axes are at right angles.
    return is_majority(_skew(it[0:3], it[4:7], it[8:11]) < _skew(it[0:3], it[3:6], it[6:9]) for it in matrices)


def _skew(*axes: list[float]) -> float:
    """Add up the cosines between the axes. One of no length counts as parallel to the others."""
    x, y, z = (normalized(vec3(axis)) for axis in axes)
    return sum(abs(dot(a, b)) if any(a) and any(b) else 1 for a, b in ((x, y), (y, z), (z, x)))
