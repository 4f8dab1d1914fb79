"""Where an engine's ids are a counter, two people's new entities get the same one. Theirs are given the next."""

from collections.abc import Container, Iterator
from itertools import count

from ...core.comparing.aligning import states_ids
from ...core.model.level import Level
from ...core.values import Raw
from ..engines.editing import with_value
from ..syntax import Edited, Syntax
from .items import role_of
from .version import Version

_LARGEST_COUNT = 10**7
"""Larger ids are random, so two entities that share one are the same entity."""


def clashing_ids(base: Level, ours: Level, theirs: Level) -> dict[str, str]:
    """Return a free id for each of their new entities that has the id of another of ours."""
    if not states_ids(base, ours, theirs):
        return {}
    old, here = {entity.id for entity in base.entities}, {entity.id: entity for entity in ours.entities}
    clashing = [it.id for it in theirs.entities if it.id not in old and here.get(it.id, it) != it and _is_count(it.id)]
    used = (int(it.id) for level in (base, ours, theirs) for it in level.entities if _is_count(it.id))
    return dict(zip(clashing, map(str, count(max(used, default=0) + 1)), strict=False))


def renumbered(version: Version, index: int, ids: dict[str, str], syntax: Syntax) -> Version:
    """Change ids in a version's data. A number may be a link or an amount, so each key is tried on the level."""
    whole, data = version.document(syntax).data, version.data_of(index, syntax)
    path = [*map(str, version.path_of(index))]  # The file's other scenes count for themselves.

    def changed_under(keys: set[str | None]) -> Version:
        scene = _replaced(data, ids, keys, None)
        return version.with_data(with_value(whole, path, scene) if path else scene, syntax)

    found = dict.fromkeys(_keys_holding(data, ids, None))
    keys = {key for key in found if key is None or role_of(key) in ("id", "members")}
    best = changed_under(keys)
    for key in (key for key in found if key not in keys):
        tried = changed_under(keys | {key})
        if tried.files and _score(tried, index, ids) > _score(best, index, ids):
            best, keys = tried, keys | {key}
    return best if _score(best, index, ids) > 0 else version


def _score(version: Version, index: int, ids: dict[str, str]) -> int:
    """Count the ids, parents and links that have followed."""
    entities = version.files[index].level.entities if version.files else []
    uses = (id for it in entities for id in (it.id, it.parent, *(ref["entity"] for _, ref in it.refs())))
    return sum(id in ids.values() for id in uses)


def _is_count(id: str) -> bool:
    return id.isascii() and id.isdigit() and len(id) < len(str(_LARGEST_COUNT))


def _keys_holding(value: Raw, ids: Container[str], key: str | None) -> Iterator[str | None]:
    """None stands for the keys of a map by id."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from [None] * (name in ids and isinstance(part, dict))
            yield from _keys_holding(part, ids, name)
    elif isinstance(value, list):
        for part in value:
            yield from _keys_holding(part, ids, key)
    elif type(value) in (int, str) and str(value) in ids:
        yield key


def _replaced(value: Raw, ids: dict[str, str], keys: Container[str | None], key: str | None) -> Raw:
    if isinstance(value, dict):
        names = (ids.get(name, str(name)) if isinstance(part, dict) else name for name, part in value.items())
        return Edited(
            value, zip(names, (_replaced(part, ids, keys, name) for name, part in value.items()), strict=True)
        )
    if isinstance(value, list):
        return [_replaced(part, ids, keys, key) for part in value]
    return type(value)(ids[str(value)]) if key in keys and type(value) in (int, str) and str(value) in ids else value
