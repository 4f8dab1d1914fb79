"""Finds the lights and cameras that keep their position or their direction in their own component."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.project.layouts import Keys, join_keys
from ...core.values import spell
from ..engines.editing import value_at
from ..engines.layouts.numbers import read_vector
from .kinds import Rule
from .places import own_positions
from .signs import Findings, as_one_word
from .survey import Survey
from .transforms import Transforms, transforms_of

_DIRECTION_WORDS = ("direction", "dir", "lightdirection", "lightdir")


def with_own_transform(rule: Rule, survey: Survey, usual: Transforms) -> Rule:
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
