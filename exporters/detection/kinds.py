"""Finds the lights and cameras among a list's entries, and how a new prop or a door is to be written."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...core.geometry.numbers import is_number
from ...core.geometry.space import DEFAULT_SPACE
from ...core.project.kind_tables import builtin_kinds
from ...core.project.layout_tables import kind_name_like
from ...core.project.layouts import Keys, join_keys, overlap
from ...core.values import Raw, RawMap, spell
from ..engines.editing import has_key, part_at, value_at, with_value
from ..engines.layouts.entities import read_color
from ..engines.layouts.folding import WRAPPER
from ..engines.layouts.numbers import read_vector
from ..engines.layouts.siblings import Siblings
from ..engines.layouts.words import as_one_word, ends_in, has_word, words_along, words_in
from .places import WORLD_WORDS, own_positions
from .signs import TRANSFORM_WORDS, Findings, is_majority, only_given, places_of
from .survey import Survey
from .transforms import Transforms, transforms_of

_LIGHT_TYPES = {
    "point": "point",
    "omni": "point",
    "spot": "spot",
    "directional": "directional",
    "dir": "directional",
    "sun": "directional",
    "area": "area",
}
_FILLERS = frozenset(("component", "comp", "c", "actor", "node", "object", "entity", "source", "d", "data"))
_CAMERA_WORDS = frozenset(("camera", "perspective", "orthographic"))
_LIGHT_WORDS = frozenset(("light", "lights"))
_FIELD_WORDS = {
    "light": {
        "color": ("color", "colour", "lightcolor", "radiance", "diffuse", "diffusecolor", "colorvalue"),
        "intensity": ("intensity", "energy", "brightness", "strength"),
        "range": ("range", "outerradius", "radius", "distance"),
    },
    "camera": {
        "fov": ("fov", "fovy", "yfov", "fieldofview", "verticalfov", "verticalfieldofview", "perspectivefov",
                "fovdegrees", "fovdeg", "fovydeg"),
        "near": ("near", "znear", "nearclip", "nearplane", "nearclipplane", "perspectivenear"),
        "far": ("far", "zfar", "farclip", "farplane", "farclipplane", "perspectivefar"),
    },
}  # fmt: skip
_NAMESPACE = re.compile(r".*(\.|::)")
_PLACED_BY_DESIGNERS = ("door", "trigger", "spawner", "player_start")
_DIMMEST_IN_BYTES = 32
"""Below this, whole numbers are more likely a colour that is brighter than white."""
_DIRECTION_WORDS = ("direction", "dir", "lightdirection", "lightdir")


@dataclass(frozen=True)
class Mark:
    """Something that could say what an entry is."""

    holder: Keys = ()
    """Where its values are."""
    has: Keys = ()
    match: dict[Keys, Raw] = field(default_factory=dict)

    def is_on(self, entry: RawMap) -> bool:
        matches = all(value_at(entry, keys) == value for keys, value in self.match.items())
        return matches and (not self.has or has_key(entry, self.has))


@dataclass(frozen=True)
class Rule:
    """A list of the layout for some of a container's entries."""

    title: str
    mark: Mark
    keys: RawMap
    taken: list[Keys]
    transform: Findings = field(default_factory=Findings)
    """Where it differs from that of the container's other entries."""

    @property
    def has_radians(self) -> bool:
        return isinstance(self.keys.get("fields", {}).get("fov"), dict)  # Only then has it a factor.


def rules_of(survey: Survey, taken: list[Keys]) -> list[Rule]:
    """`taken` are the places that the layout accounts for already."""
    rules = []
    for mark, name in _marks(survey):
        words = set(words_in(_NAMESPACE.sub("", name))) - _FILLERS
        if "camera" in words and words <= _CAMERA_WORDS:
            rules.append(_rule("camera", "", mark, survey, taken))
        elif words & _LIGHT_WORDS and words <= {*_LIGHT_WORDS, *_LIGHT_TYPES}:
            rules += (_rule("light", type, own, survey, taken) for type, own in _light_marks(mark, name, survey))
    return rules


def new_entry_of(survey: Survey, rules: list[Rule], looks: list[Keys], transform: list[Keys]) -> Findings:
    found, entry = Findings(), _new_type(survey, rules, looks) | _new_wrapper(survey)
    for keys in _derived_transforms(survey, transform):
        entry = with_value(entry, keys, Siblings(survey.given(keys)).typical)
    if entry:
        found.add("new_entry", entry, "What a new prop is, unless it is a copy.")
    return found


def _new_wrapper(survey: Survey) -> RawMap:
    """JSON has no comments, so people switch an entry off by a mark before its key, as in `_Entity`."""
    wrappers = survey.given((WRAPPER,))
    live = Counter(wrapper for wrapper in wrappers if not str(wrapper).startswith(("_", "/", "#")))
    return {WRAPPER: live.most_common(1)[0][0]} if 0 < live.total() < len(wrappers) else {}


def _derived_transforms(survey: Survey, transform: list[Keys]) -> Iterator[Keys]:
    """Yield the components in which the engine works out every entity's place in the world. It expects them."""
    for at in survey.by_component:
        is_named = has_word(at[-1], WORLD_WORDS) and has_word(at[-1], (*TRANSFORM_WORDS, "matrix", "local"))
        if is_named and _is_free(at, transform) and len(survey.given(at)) == len(survey.entries):
            yield at


def _new_type(survey: Survey, rules: list[Rule], looks: list[Keys]) -> RawMap:
    """Choose an empty type, or else the commonest that names no model or shape under `looks`."""
    key = survey.type_key
    matched = {rule.mark.match.get(key) for rule in rules}
    props = [entry for entry in survey.entries if value_at(entry, key) not in {*matched, None}]
    bare = [entry for entry in props if all(value_at(entry, keys) is None for keys in looks if keys != key)]
    types = Counter(value_at(entry, key) for entry in bare or props)
    return {key[0]: max(types, key=lambda type: (has_word(type, ("empty", "group")), types[type]))} if types else {}


def other_kinds_of(survey: Survey) -> Findings:
    given = [at[-1] for at in survey.by_component] if survey.components else survey.given(survey.type_key)
    names = [name for name in given if isinstance(name, str) and words_in(name)]
    type_key = () if survey.components else _key_for_kinds(survey)
    pattern = _name_pattern(names, survey)
    # The engine's own collider is a part of a prop, and Levelsmith's is a thing by itself.
    others = (kind for kind in builtin_kinds(DEFAULT_SPACE) if kind not in (*_PLACED_BY_DESIGNERS, "prop"))
    clashing = [kind for kind in others if kind_name_like(pattern, kind) in names]
    table = {
        "type": type_key and join_keys(type_key),
        "name": pattern,
        "names": {kind: kind_name_like(pattern, f"level_{kind}") for kind in clashing},
    }
    found = Findings()
    comment = "How a door, a trigger or any other kind without a list of its own is written."
    found.add("other_kinds", only_given(table), comment)
    if given and not names:
        door = kind_name_like(pattern, "door")
        found.assumed.append(f'the engine takes a type such as "{door}", though its own types are numbers')
    return found


def _key_for_kinds(survey: Survey) -> Keys:
    """A type that tells entities from other entries names one of the engine's classes, and a door must keep it."""
    names_classes = any(has_key(entry, survey.type_key) for entry in survey.other_entries)
    if survey.type_key and not names_classes:
        return survey.type_key
    return ("levelsmith_kind",) if ("type",) in survey.places else ("type",)


def _name_pattern(names: list[str], survey: Survey) -> str:
    suffix = "Component" if is_majority(name.endswith("Component") for name in names) else ""
    if not names:
        return "{Kind}" if any(keys[0][0].isupper() for keys in survey.top_places) else "{kind}"
    if is_majority(name.isupper() for name in names):
        return "{KIND}" + suffix
    return ("{kind}" if is_majority(name[0].islower() for name in names) else "{Kind}") + suffix


def _marks(survey: Survey) -> Iterator[tuple[Mark, str]]:
    """Yield each component, each type and the list itself, with its name."""
    for at in survey.by_component:
        yield Mark(holder=at, has=at), at[-1]
    for value in dict.fromkeys(survey.given(survey.type_key)):
        yield Mark(match={survey.type_key: value}), value
    if survey.path and ends_in(survey.path[-1], ["lights"]):
        yield Mark(), survey.path[-1]
    if survey.path and words_in(survey.path[-1]) == ("cameras",):
        yield Mark(), "camera"


def _light_type(text: Raw) -> str | None:
    words = words_in(text) if isinstance(text, str) else ()
    return next((_LIGHT_TYPES[word] for word in words if word in _LIGHT_TYPES), None)


def _light_marks(mark: Mark, name: str, survey: Survey) -> list[tuple[str, Mark]]:
    """Return each type of light with its mark. The type is in the light's name, or in one of its values."""
    if type := _light_type(name):
        return [(type, mark)]
    for keys, values in _values_under(mark, survey).items():
        types = {value: type for value in values if (type := _light_type(value))}
        if types and "type" in words_along(keys[len(mark.holder) :]):
            return [(type, Mark(mark.holder, match=mark.match | {keys: value})) for value, type in types.items()]
    return [("point", mark)]


def _values_under(mark: Mark, survey: Survey) -> dict[Keys, list[Raw]]:
    """Return what the entries with a mark have at each place in its holder, the shallow places first."""
    found: dict[Keys, list[Raw]] = {}
    for entry in filter(mark.is_on, survey.entries):
        holder = part_at(entry, mark.holder)
        for keys, value in places_of(holder or {}, survey.nested, 3, mark.holder):
            if value is not None:
                found.setdefault(keys, []).append(value)
    return {keys: found[keys] for keys in sorted(found, key=len)}


def _rule(kind: str, light_type: str, mark: Mark, survey: Survey, taken: list[Keys]) -> Rule:
    free = {keys: values for keys, values in _values_under(mark, survey).items() if _is_free(keys, taken)}
    fields, paths = {}, list(mark.match)
    for name, words in _FIELD_WORDS[kind].items():
        for keys, values in free.items():
            is_named = as_one_word(keys[-1]) in words or as_one_word("_".join(keys[-2:])) in words
            if is_named and (factor := _factor(name, values)):
                fields[name] = join_keys(keys) if factor == 1 else {"key": join_keys(keys), "factor": factor}
                paths.append(keys)
                break
    table = {
        "kind": kind,
        "has": mark.has and join_keys(mark.has),
        "match": {join_keys(keys): value for keys, value in mark.match.items()},
        "when": light_type and {"type": light_type},
        "fields": fields,
    }
    return Rule(f"{light_type}_{kind}s".lstrip("_"), mark, only_given(table), paths)


def _is_free(keys: Keys, taken: list[Keys]) -> bool:
    """A light's shadow has a colour and a range too."""
    return not any(overlap(keys, path) for path in taken) and "shadow" not in words_along(keys)


def _factor(name: str, values: list[Raw]) -> float | None:
    """Return what a field is multiplied by in the file, or None if the values aren't the field's."""
    if name == "color":
        return _color_factor(values)
    if not all(map(is_number, values)) or min(values) < 0 or (min(values) == 0 and name != "intensity"):
        return None
    if name != "fov":
        return 1
    if max(values) < math.pi:
        return math.pi / 180
    return 1 if max(values) < 180 else None


def _color_factor(values: list[Raw]) -> float | None:
    colors = [read_color(value) or read_vector(value, "rgb", (0, 0, 0)) for value in values]
    parts = [part for color in colors for part in color or ()]
    if not all(colors) or min(parts) < 0:
        return None
    if max(parts) <= 1:
        return 1
    are_bytes = _DIMMEST_IN_BYTES <= max(parts) <= 255 and all(type(part) is int for part in parts)
    return 255 if are_bytes else None


def with_own_transform(rule: Rule, survey: Survey, usual: Transforms) -> Rule:
    """Some lights and cameras keep their position or their direction in their own component."""
    entries = list(filter(rule.mark.is_on, survey.entries))
    found, paths = Findings(), list[Keys]()
    for place in own_positions(survey, usual.place):
        if place.holder == rule.mark.holder and all(map(place.is_in, entries)):
            own = transforms_of(survey, place)
            unused = (key for key in ("matrix", "rotation", "scale") if key in usual.findings.keys)
            found = Findings(dict.fromkeys(unused, "")) | own.findings
            found.add("position", place.spelled(), "These have their place in their own component.")
            if own.angles in ("degrees", "radians") and own.angles != usual.angles:
                found.add("angles", own.angles)
            paths = own.paths
    is_aimed = rule.keys.get("when", {}).get("type") in ("directional", "spot", "area")
    if is_aimed and not (usual.findings | found).keys.get("matrix") and (keys := _direction_key(rule, survey)):
        found.add("rotation", join_keys(keys))
        found.add("rotations", "direction", 'The way that it shines. For the opposite, write "reverse_direction".')
        found.doubt("rotation", "it could also say where the light comes from")
        paths = [*paths, keys]
    return replace(rule, transform=found, taken=[*rule.taken, *paths])


def unused_positions(survey: Survey, usual: Transforms, rules: list[Rule]) -> Iterator[str]:
    used = {*usual.paths, *(keys for rule in rules for keys in rule.taken)}
    for place in own_positions(survey, usual.place):
        if place.first not in used:
            yield f"{spell(join_keys(place.first))} is only a part's position, so it is neither shown nor changed"


def _direction_key(rule: Rule, survey: Survey) -> Keys:
    entries = list(filter(rule.mark.is_on, survey.entries))
    named = (it for it in survey.places if it[:-1] == rule.mark.holder and as_one_word(it[-1]) in _DIRECTION_WORDS)
    for keys in named:
        if all(any(read_vector(value_at(entry, keys), "xyz", (0, 0, 0)) or ()) for entry in entries):
            return keys
    return ()
