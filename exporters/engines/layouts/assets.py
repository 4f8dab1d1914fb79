"""The way from what an entry calls its model to the model's path from the project's root, and back."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from ....core.bulk import Memo
from ....core.cache import UNTIL_LOAD
from ....core.errors import ReadError
from ....core.files.disk import read_text
from ....core.files.model_files import MODEL_SUFFIXES
from ....core.files.stamps import Stamp, stamp_of
from ....core.project.layouts import Asset, AssetTable, split_keys
from ....core.values import Raw, RawMap
from ...syntax import Syntax
from ..editing import members, part_at, value_at, with_value
from .ids import IdMaker
from .siblings import Siblings

_ROOT_MARK = re.compile(r"\w\w+://|\./|/|")
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class Assets:
    """The tables that one scene's entries point into. Rows that an export adds are in `grown`."""

    def __init__(self, scene: Raw, syntax: Syntax, folders: list[Path]) -> None:
        """`folders` are where a registry is looked for."""
        self._scene, self._syntax, self._folders = scene, syntax, folders
        self.rows: Memo[AssetTable, RawMap] = Memo(lambda table: {str(id): row for id, row in self._ids(table)})
        self.grown: dict[AssetTable, Raw] = {}
        self.stamps: dict[Path, Stamp] = {}
        """Of the registries, as each was when it was first looked for."""

    def named_by(self, asset: Asset, value: Raw) -> str | None:
        """Return the text that a value stands for: itself, or what its row says."""
        if asset.table and isinstance(value, str | int):
            value = _value_of(self.rows[asset.table].get(str(value)), asset.table)
        return value if value and isinstance(value, str) else None

    def path_of(self, asset: Asset, value: Raw) -> str | None:
        text = self.named_by(asset, value)
        if text is None:
            return None
        text = text.replace("\\", "/")
        if not asset.folder or PureWindowsPath(text).drive:
            return text
        return posixpath.normpath(f"{asset.folder}/{_ROOT_MARK.sub('', text, count=1)}")

    def shown_for(self, asset: Asset, value: Raw) -> tuple[str | None, int | None]:
        """Return the model to show, also one that no field could choose, and which of its meshes if not all."""
        table = asset.table
        row = self.rows[table].get(str(value)) if table else None
        if table and (whole := value_at(row, table.via)) is not None:
            part = value_at(row, table.part)
            return self.path_of(asset, whole), part if type(part) is int else None
        path = self.path_of(asset, value)
        if path and asset.is_indirect:
            named = next((text for text in texts_in(self._data_file(path)) if is_model_path(text)), None)
            path = self.path_of(Asset(asset.slot, folder=asset.folder), named)
        return path, None

    def value_for(self, asset: Asset, path: str, models: list[Raw]) -> Raw:
        """Invert `path_of`, in the style of the values that other entries have. Return None if it can't be done."""
        table = asset.table
        if table is None:
            known = (it for it in dict.fromkeys(filter(_is_text, models)) if self.path_of(asset, it) == path)
            return next(known, None) or _spelled(asset, path, models)
        ids = IdMaker(models or (key for key, _ in self._ids(table)))
        id = next((id for id in self.rows[table] if self.path_of(asset, id) == path), None)
        id = self._add_row(asset, table, path) if id is None else id
        is_index = not (table.by or isinstance(self._held(table), dict))
        return id and (int(id) if is_index else ids.typed(id))

    def _ids(self, table: AssetTable) -> list[tuple[Raw, Raw]]:
        return [(value_at(row, table.by) if table.by else key, row) for key, row in members(self._held(table))]

    def _add_row(self, asset: Asset, table: AssetTable, path: str) -> str | None:
        if table.file or _PLACEHOLDER.search(table.value):
            return None
        held, rows = self._held(table), list(self.rows[table].values())
        row: Raw = _spelled(asset, path, [_value_of(row, table) for row in rows])
        if table.value:
            like = Siblings([row for row in rows if isinstance(row, dict)])
            row = like.completed(with_value({}, split_keys(table.value), row), None, lambda _keys: False)
        ids = IdMaker(id for id, _ in self._ids(table))
        id = ids.make(path, PurePosixPath(path).stem) if table.by or isinstance(held, dict) else str(len(held or ()))
        row = with_value(row, table.by, ids.typed(id)) if table.value else row
        self.grown[table] = with_value(held, (id,), row) if isinstance(held, dict) else [*(held or ()), row]
        del self.rows[table]
        return id

    def _held(self, table: AssetTable) -> Raw:
        for folder in self._folders if table.file else ():
            self.stamps.setdefault(folder / table.file, stamp_of(folder / table.file))
        data = self._data_file(table.file) if table.file else self._scene
        held = self.grown.get(table, part_at(data, table.path))
        return held if isinstance(held, list | dict) else None

    def _data_file(self, path: str) -> Raw:
        files = (folder / path for folder in self._folders if path.isprintable())
        return next((_parsed(file, stamp, self._syntax) for file in files if (stamp := stamp_of(file))), None)


def is_model_path(text: str) -> bool:
    return text.lower().endswith(MODEL_SUFFIXES)


def texts_in(value: Raw) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for _, item in members(value):
        yield from texts_in(item)


@UNTIL_LOAD.keep
@lru_cache(maxsize=256)
def _parsed(file: Path, _stamp: Stamp, syntax: Syntax) -> Raw:
    with suppress(ReadError):  # The level opens without those models.
        return syntax.parse(read_text(file).content).data
    return None


def _is_text(value: Raw) -> bool:
    return bool(value) and isinstance(value, str)


def _value_of(row: Raw, table: AssetTable) -> Raw:
    if not table.value:
        return row
    if not _PLACEHOLDER.search(table.value):
        return value_at(row, split_keys(table.value))
    parts = {key: value_at(row, split_keys(key)) for key in _PLACEHOLDER.findall(table.value)}
    return None if None in parts.values() else _PLACEHOLDER.sub(lambda found: str(parts[found[1]]), table.value)


def _spelled(asset: Asset, path: str, models: list[Raw]) -> str:
    model = next(filter(_is_text, models), "")
    if asset.folder and not PureWindowsPath(path).anchor:
        # Both are anchored deep enough for any `..`, so that the current folder plays no part.
        anchor = "/_" * (1 + asset.folder.count("..") + path.count(".."))
        mark = _ROOT_MARK.match(model)
        path = (mark[0] if mark else "") + posixpath.relpath(f"{anchor}/{path}", f"{anchor}/{asset.folder}")
    return path.replace("/", "\\") if "\\" in model and "/" not in model else path
