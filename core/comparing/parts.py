"""A level's values as trees of named parts, which is the grain of both diffs and merges."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..edits.relabelling import UniqueNames
from ..geometry.numbers import is_number, show
from ..model import curves
from ..model.curve_merge import are_curves
from ..model.level import Entity, Level, is_ref
from ..model.places import ABSENT
from ..project.settings import Project
from ..values import Raw, RawMap, same_value, spell

KeyPath = tuple[str, ...]

_DEFINED = ("fields", "components", "settings")
_UNSPOKEN = (*_DEFINED, "extras")
Rows = Sequence[RawMap]


def entity_parts(entity: Entity) -> RawMap:
    return {
        "name": entity.name,
        "kind": entity.kind,
        "parent": entity.parent,
        "position": list(entity.position),
        "rotation": list(entity.rotation),
        "scale": list(entity.scale),
        "tags": entity.tags,
        "fields": entity.fields,
        "components": entity.components,
        "extras": entity.extras,
    }


def entity_from(entity_id: str, parts: RawMap) -> Entity:
    vectors: RawMap = {key: tuple(parts[key]) for key in ("position", "rotation", "scale")}
    return Entity(id=entity_id, **(parts | vectors))


def level_parts(level: Level) -> RawMap:
    return {"settings": level.settings, "extras": level.extras}


def is_branch(value: Raw) -> bool:
    """Tell whether a value is made of parts that change one by one. A link, a vector or a list is one value."""
    return isinstance(value, dict) and not is_ref(value)


def differences(old: RawMap, new: RawMap, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Raw, Raw]]:
    for key in old | new:
        before, after = old.get(key, ABSENT), new.get(key, ABSENT)
        if is_branch(before) and is_branch(after):
            yield from differences(before, after, (*path, key))
        elif are_curves(before, after):
            yield from _curve_differences(before, after, (*path, key))
        elif not same_value(before, after):
            has_rows = bool(path) and path[0] in _DEFINED and are_rows(before) and are_rows(after)
            yield from _row_differences(before, after, (*path, key)) if has_rows else [((*path, key), before, after)]


def _curve_differences(old: curves.Curve, new: curves.Curve, path: KeyPath) -> list[tuple[KeyPath, Raw, Raw]]:
    """Name the controls that differ, unless points have come or gone."""

    def numbered(curve: curves.Curve) -> RawMap:
        parts: RawMap = {}
        for number, spline in enumerate(curves.controls(curve), 1):
            points = {f"point {place}": point for place, point in enumerate(spline.pop("points"), 1)}
            parts |= {f"spline {number}": spline | points} if len(curve) > 1 else spline | points
        return parts

    before, after = ([len(spline["points"]) for spline in curve] for curve in (old, new))
    parts = list(differences(numbered(old), numbered(new), path)) if before == after else []
    return parts or [(path, old, new)] * (not same_value(old, new))


def are_rows(value: Raw) -> bool:
    return isinstance(value, list) and all(map(is_branch, value))


def _row_differences(old: Rows, new: Rows, path: KeyPath) -> Iterator[tuple[KeyPath, Raw, Raw]]:
    """Rows that have changed places are told as a change of the whole list."""
    pairs = paired_rows(old, new)
    order = [was for _, was in sorted(pairs.items())]
    if order != sorted(order):
        yield path, old, new
        return
    yield from (((*path, str(was)), row, ABSENT) for was, row in enumerate(old) if was not in order)
    for now, row in enumerate(new):
        place = (*path, str(now))
        yield from differences(old[pairs[now]], row, place) if now in pairs else [(place, ABSENT, row)]


def by_name(items: Iterable[RawMap]) -> dict[str, RawMap]:
    """Key layers or palette entries, whose names may repeat."""
    names = UniqueNames()
    return {names.claim(item.get("name") or ""): item for item in items}


def part_name(path: KeyPath) -> str:
    """Name a part as a designer would: `gold`, `Health.max`, `grid.size`."""
    return ".".join(path[1:] if path[0] in _UNSPOKEN and len(path) > 1 else path)


class Speaker:
    """Puts entities and values into words, with links shown by their targets' names."""

    def __init__(self, project: Project, *versions: Level) -> None:
        self.project = project
        self.level_name = versions[0].name
        self.versions = versions
        self._names: dict[str, str] = {}

    def title(self, entity: Entity) -> str:
        return f"{self.project.kind(entity.kind).label} {spell(entity.name)}"

    def name_of(self, entity_id: str) -> str:
        if not self._names:
            self._names = {entity.id: entity.name for level in reversed(self.versions) for entity in level.entities}
        return spell(self._names.get(entity_id, entity_id))

    def value(self, value: Raw, path: KeyPath = ()) -> str:
        if value is ABSENT or value is None:
            return "nothing"
        if path == ("parent",):
            return self.name_of(value)
        if is_ref(value):
            is_local = value["level"] == self.level_name
            return self.name_of(value["entity"]) if is_local else f"{spell(value['entity'])} in {spell(value['level'])}"
        if curves.is_sampled_curve(value):
            return f"a curve of {curves.summary(value)}"
        if isinstance(value, list):
            return f"[{', '.join(self.value(item) for item in value)}]"
        # Four decimals would hide a change in a fifth.
        return show(value) if is_number(value) and float(show(value)) == value else spell(value)


def paired_rows(old: Rows, new: Rows) -> dict[int, int]:
    """For each new row that isn't an addition, return the old one's number. Rows have no ids: this goes by content."""
    pairs: dict[int, int] = {}

    def pair(are_twins: Callable[[int, int], bool]) -> None:
        free = sorted(set(range(len(old))) - set(pairs.values()))
        for now in range(len(new)):
            if now not in pairs and (was := next((was for was in free if are_twins(was, now)), None)) is not None:
                pairs[now] = was
                free.remove(was)

    if len(old) == len(new):
        pair(lambda was, now: was == now and same_value(old[was], new[now]))
    pair(lambda was, now: same_value(old[was], new[now]))
    pairs |= _most_alike(old, new, pairs)
    if len(old) == len(new) and all(was == now for now, was in pairs.items()):
        pair(lambda was, now: was == now)
    return pairs


def _most_alike(old: Rows, new: Rows, pairs: dict[int, int]) -> dict[int, int]:
    """Pair rows that agree in half their members, and in more than either does with any other that is left."""
    olds, news = set(range(len(old))) - set(pairs.values()), set(range(len(new))) - pairs.keys()
    scores = {(was, now): _agreement(old[was], new[now]) for was in olds for now in news}
    return {
        now: was
        for (was, now), score in scores.items()
        if score * 2 >= len(old[was])
        and all(scores[other, now] < score for other in olds if other != was)
        and all(scores[was, other] < score for other in news if other != now)
    }


def _agreement(a: RawMap, b: RawMap) -> int:
    return sum(key in b and same_value(value, b[key]) for key, value in a.items())
