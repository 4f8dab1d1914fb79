"""A curve as the level file spells it: a list of splines, each a map with its control `points`.

A spline's `samples`, and the handles that are `auto` or `vector`, are derived from the rest.
"""

from typing import TypeGuard

from ..geometry import splines
from ..geometry.numbers import round_lengths
from ..geometry.space import Space
from ..parsing.expected import (
    FLAG,
    NUMBER,
    VECTOR,
    ExpectedKeys,
    array_schema,
    first_misfit,
    integer_from,
    list_of,
    object_schema,
    one_of,
    schemas_of,
)
from ..values import Raw, RawMap, Value, Values, spell
from ..vectors import ZERO, Vec3, add, scaled, vec3
from ..wording import counted

Curve = list[RawMap]

SPLINE_TYPES = ("bezier", "poly", "nurbs")
HANDLE_TYPES = ("free", "aligned", "vector", "auto")
SIDES = ("in", "out")
SAMPLES = "samples"
SPLINE_DEFAULTS: RawMap = {
    "type": "bezier",
    "closed": False,
    "resolution": 12,
    "order": 4,
    "endpoint": False,
    "bezier_knots": False,
}
POINT_DEFAULTS: RawMap = {"tilt": 0.0, "radius": 1.0, "weight": 1.0}

_DERIVED_HANDLES = ("auto", "vector")

_SPLINE_KEYS = {
    "type": one_of(SPLINE_TYPES),
    "closed": FLAG,
    "resolution": integer_from(1, 1024, "a whole number from 1 to 1024"),
    "order": integer_from(2, 64),
    "endpoint": FLAG,
    "bezier_knots": FLAG,
}
_POINT_KEYS = {
    "position": VECTOR,
    "in": VECTOR,
    "out": VECTOR,
    "handles": list_of(one_of(HANDLE_TYPES), f"two of {', '.join(HANDLE_TYPES)}", 2),
    **dict.fromkeys(POINT_DEFAULTS, NUMBER),
}


def fault_in(value: Value) -> str | None:
    """Say why a value is no curve, or return None if it is one."""
    if not isinstance(value, list):
        return f"{spell(value)} is not a list of splines"
    for number, spline in enumerate(value, 1):
        if not (isinstance(spline, dict) and isinstance(spline.get("points"), list) and spline["points"]):
            return f'spline {number} has no "points"'
        if fault := _fault_among(spline, _SPLINE_KEYS):
            return f"spline {number}: {fault}"
        for place, point in enumerate(spline["points"], 1):
            is_placed = isinstance(point, dict) and "position" in point
            if fault := _fault_among(point, _POINT_KEYS) if is_placed else 'it has no "position"':
                return f"spline {number}, point {place}: {fault}"
    return None


def _fault_among(values: RawMap, keys: ExpectedKeys) -> str | None:
    key = first_misfit(values, keys, allows_null=False)
    return key and keys[key].refusal_of(key, values[key])


def is_curve(value: Raw) -> TypeGuard[Curve]:
    return fault_in(value) is None


def is_sampled_curve(value: Raw) -> TypeGuard[Curve]:
    """Recognise a curve by its shape where no field describes it. A game's own lists of points have no samples."""
    is_sampled = isinstance(value, list) and any(isinstance(it, dict) and SAMPLES in it for it in value[:1])
    return is_sampled and is_curve(value)


def schema() -> Values:
    points = array_schema(object_schema(schemas_of(_POINT_KEYS), "position")) | {"minItems": 1}
    keys = schemas_of(_SPLINE_KEYS) | {"points": points, SAMPLES: array_schema(VECTOR.schema)}
    return array_schema(object_schema(keys, "points"))


def handle_types(point: RawMap) -> list[str]:
    """A handle whose type isn't stated is free if it is given, and else automatic."""
    return list(point.get("handles") or ("free" if side in point else "auto" for side in SIDES))


def completed(curve: Curve) -> Curve:
    """Return a curve with all that is derived worked out anew."""
    found = []
    for spline in curve:
        is_bezier = (SPLINE_DEFAULTS | spline)["type"] == "bezier"
        handled = spline | {"points": _with_handles(spline)} if is_bezier else spline
        found.append(handled | {SAMPLES: [round_lengths(point) for point in _samples(SPLINE_DEFAULTS | handled)]})
    return found


def controls(curve: Curve) -> Curve:
    """Return a curve without what is derived, which is nobody's edit."""

    def control(point: RawMap) -> RawMap:
        derived = [side for side, type in zip(SIDES, handle_types(point), strict=True) if type in _DERIVED_HANDLES]
        return {key: value for key, value in point.items() if key not in derived}

    bare = ({key: value for key, value in spline.items() if key != SAMPLES} for spline in curve)
    return [spline | {"points": [control(point) for point in spline["points"]]} for spline in bare]


def converted(curve: Curve, old: Space, new: Space, aimed: bool = False) -> Curve:
    # A mirror reverses the sense of a turn.
    sense = old.local_axes(aimed).determinant * new.local_axes(aimed).determinant

    def part(key: str, value: Raw) -> Raw:
        if key in ("position", *SIDES):
            return round_lengths(new.offset_to_game(old.offset_to_blender(value, aimed), aimed), new.units_per_meter)
        return value * sense + 0.0 if key == "tilt" else value

    def moved(spline: RawMap) -> RawMap:
        return spline | {"points": [{key: part(key, point[key]) for key in point} for point in spline["points"]]}

    return completed([moved(spline) for spline in curve])


def summary(curve: Curve) -> str:
    count = sum(len(spline["points"]) for spline in curve)
    return counted(count, "point") + f" in {len(curve)} splines" * (len(curve) > 1)


def _with_handles(spline: RawMap) -> list[RawMap]:
    positions = [vec3(point["position"]) for point in spline["points"]]
    points = []
    for index, point in enumerate(spline["points"]):
        before, after = splines.steps_around(positions, index, spline.get("closed", False))
        derived = {
            "auto": splines.automatic_handles(before, after),
            "vector": (scaled(before, -1 / 3), scaled(after, 1 / 3)),
        }
        types = handle_types(point)
        handles = {
            side: round_lengths(derived[type][at]) if type in derived else point.get(side, list(ZERO))
            for at, (side, type) in enumerate(zip(SIDES, types, strict=True))
        }
        # Once a handle is given, only its type says that it is automatic.
        stated = {"handles": types} if "auto" in types else {}
        points.append({"position": point["position"], **handles} | point | handles | stated)
    return points


def _samples(spline: RawMap) -> list[Vec3]:
    points, resolution = spline["points"], int(spline["resolution"])
    positions = [vec3(point["position"]) for point in points]
    if spline["type"] == "poly" or len(points) == 1:
        return positions
    if spline["type"] == "nurbs":
        weights = [point.get("weight", 1) for point in points]
        flags = (spline[key] for key in ("closed", "endpoint", "bezier_knots"))
        return splines.Nurbs(positions, weights, int(spline["order"]), *flags).samples(resolution)
    samples = []
    for start in range(len(points) if spline["closed"] else len(points) - 1):
        end = (start + 1) % len(points)
        leaving, arriving = add(positions[start], points[start]["out"]), add(positions[end], points[end]["in"])
        segment = (positions[start], leaving, arriving, positions[end])
        samples += [splines.along_bezier(segment, step / resolution) for step in range(resolution)]
    return samples if spline["closed"] else [*samples, positions[-1]]
