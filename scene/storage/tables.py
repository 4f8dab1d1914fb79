"""Reads what many objects store at once: one call into Blender for each, and the rest key by key."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import bpy

from ...core import progress
from ...core.bulk import picked, rows_by, types_of
from ...core.values import Raw, RawMap
from . import entities, id_properties

_BATCH = 500
"""So few objects stay in the processor's cache from one key to the next."""
_PREFIX_LENGTH = len(id_properties.JSON_PREFIX)
_NUMBERS = frozenset((bool, int, float))


class Table:
    """Objects that store the same keys. A column holds what `id_properties.get` would give, with links named."""

    def __init__(self, objects: list[bpy.types.Object], stored: list[RawMap], decoder: "_Decoder") -> None:
        self.objects, self._decoder = objects, decoder
        self._columns = dict(zip(stored[0], zip(*map(dict.values, stored), strict=True), strict=True))

    def __contains__(self, key: str) -> bool:
        return key in self._columns

    def column(self, key: str, default: Raw = None) -> Sequence[Raw]:
        stored = self._columns.get(key)
        if stored is None:
            return [default] * len(self.objects)
        types = types_of(stored)
        if types <= _NUMBERS:
            return stored
        if types == {list} and all(stored) and types_of(chain(*stored)) == {float}:
            return list(map(self._decoder.vectors.setdefault, map(tuple, stored), stored))
        if types == {str}:
            is_encoded = id_properties.JSON_PREFIX in "".join(stored)
            return list(map(self._decoder.__getitem__, stored)) if is_encoded else stored
        return [self._decoder.changed(id_properties.get(obj, key)) for obj in self.objects]

    def fields(self, defaults: RawMap) -> list[RawMap]:
        """Return each object's fields: those that have defaults in their order, then any others by name."""
        if id_properties.LONG_NAMED_FIELDS in self or self.objects[0].override_library:
            found = (sorted(id_properties.fields(obj).items()) for obj in self.objects)
            return [defaults | {name: self._decoder.changed(value) for name, value in own} for own in found]
        keys = sorted(key for key in self._columns if key.startswith(id_properties.FIELD_PREFIX))
        stored = {key.removeprefix(id_properties.FIELD_PREFIX): self.column(key) for key in keys}
        blank = defaults | dict.fromkeys(stored)
        tables = [blank.copy() for _ in self.objects]
        for name, column in stored.items():
            for values, value in zip(tables, column, strict=True):
                values[name] = value
        return tables


def tables_of(objects: list[bpy.types.Object], key: str, level_name: str) -> Iterator[tuple[list[int], Table]]:
    """Yield each table after its objects' places in the list. Within one, all have the same text under `key`.

    Links within the level get `level_name`.
    """
    decoder = _Decoder(level_name)
    for start in range(0, len(objects), _BATCH):
        progress.note("Reading the scene", start / len(objects))
        batch = objects[start : start + _BATCH]
        stored = [own.to_dict() for own in map(bpy.types.ID.id_properties_ensure, batch)]
        overridden = [bool(obj.override_library) for obj in batch] if bpy.data.libraries else [False] * len(batch)
        traits = [(str(own[key]), is_override, *own) for own, is_override in zip(stored, overridden, strict=True)]
        for rows in rows_by(traits).values():
            yield [start + row for row in rows], Table(picked(batch, rows), picked(stored, rows), decoder)


class _Decoder(dict[str, Raw]):
    """The value of each stored text. Equal texts are decoded once, and give one shared value."""

    def __init__(self, level_name: str) -> None:
        def with_level(value: RawMap) -> RawMap:
            if value.get("level") == entities.THIS_LEVEL and type(value.get("entity")) is str:
                value["level"] = level_name
            return value

        self.changed = partial(entities.from_stored, level_name=level_name)
        self.vectors: dict[tuple[float, ...], list[float]] = {}
        self._parse = json.JSONDecoder(object_hook=with_level).raw_decode

    def __missing__(self, text: str) -> Raw:
        try:
            value, end = self._parse(text, _PREFIX_LENGTH)
        except ValueError:
            end = None
        if end != len(text) or not text.startswith(id_properties.JSON_PREFIX):
            value = self.changed(id_properties.decode(text))
        self[text] = value
        return value
