"""Finds the folder from which a scene's paths lead to its models."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ...core.project.layouts import Asset, AssetTable, Slot
from ...core.values import Value
from ..engines.layouts.assets import Assets, is_model_path
from ..engines.layouts.tree import members
from ..syntax import Syntax
from .signs import has_word
from .survey import Survey

_ENGINE_MODEL = re.compile(
    r".*\.(\w*mesh|msh|mdl|\w*model|dae|3ds|x3d|vox|usd[acz]?|md[235]|iqm|m3d|blend)", re.IGNORECASE
)
_is_file, _is_folder = os.path.isfile, os.path.isdir
"""Unlike those of `Path`, these never raise."""
_FOLDERS_UP, _MOST_TRIED, _MOST_FOLDERS_WALKED = 5, 40, 20_000


@dataclass(frozen=True)
class Models:
    asset: Asset
    """Its folder and its registry are absolute here."""
    paths: list[str]
    """From the folder."""
    found: int = 0
    missing: list[str] = field(default_factory=list)
    """Those of the paths that lead to no file."""

    @property
    def has_fbx(self) -> bool:
        return any(path.lower().endswith(".fbx") for path in self.paths)

    @property
    def has_no_axes(self) -> bool:
        """Such a file is in the game's own axes, where a glTF or FBX file says which way is up."""
        return bool(self.paths) and all(path.lower().endswith((".obj", ".stl", ".ply")) for path in self.paths)


def is_model(text: Value) -> bool:
    return isinstance(text, str) and (is_model_path(text) or _ENGINE_MODEL.fullmatch(text) is not None)


def listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def located(asset: Asset, survey: Survey, scene: Value, file: Path, syntax: Syntax) -> Models:
    assets = Assets(scene, syntax, [file.parent])
    values = list(dict.fromkeys(value for keys in asset.slot.paths for value in survey.given(keys)))
    paths = _shown(assets, replace(asset, folder=".", is_indirect=False), values)
    folder = _likeliest_folder(paths, file)
    if folder is None:
        if asset.table and (pattern := _pattern_of(asset.table, assets)):
            return located(replace(asset, table=replace(asset.table, value=pattern)), survey, scene, file, syntax)
        return Models(asset, paths, missing=paths)
    asset = replace(asset, folder=folder.as_posix())
    files = [Path(path) for path in _shown(assets, asset, values) if _is_file(path)]
    if asset.is_indirect:
        return Models(asset, [path.name for path in files], len(files), [])
    return Models(asset, paths, len(files), [path for path in paths if not _is_file(folder / path)])


def _shown(assets: Assets, asset: Asset, values: list[Value]) -> list[str]:
    return list(dict.fromkeys(filter(None, (assets.shown_for(asset, value)[0] for value in values))))


def _likeliest_folder(paths: list[str], file: Path) -> Path | None:
    """Return the folder near a file from which the most paths lead to a file, if any do."""
    above = file.parents[:_FOLDERS_UP]
    beside = [path for folder in above[:3] for path in listing(folder)[:_MOST_TRIED] if _is_folder(path)]
    below = [path for folder in beside for path in listing(folder)[:_MOST_TRIED]]
    folders = (*above, *beside, *(path for path in below if has_word(path.name, ("models", "meshes"))))
    counts = {folder: sum(_is_file(folder / path) for path in paths[:_MOST_TRIED]) for folder in folders}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _pattern_of(table: AssetTable, assets: Assets) -> str | None:
    """A registry may keep each file in a folder that is made of its row's id and version."""
    if not table.file or "{" in table.value:
        return None
    home, asset = Path(table.file).parent, Asset(Slot(), table)
    named = ((assets.named_by(asset, id), row) for id, row in assets.rows(table).items())
    rows = {name: row for name, row in named if is_model(name)}
    for folder, _, files in islice(os.walk(home), _MOST_FOLDERS_WALKED):
        steps = Path(folder).relative_to(home).parts
        for name in sorted(files):
            if name in rows and (pattern := _steps_from(rows[name], steps)):
                return f"{pattern}/{{{table.value}}}"
    return None


def _steps_from(row: Value, steps: tuple[str, ...]) -> str | None:
    """Spell a folder with the row's keys in place of its values, if that accounts for all its numbers."""
    scalars = [(key, value) for key, value in members(row) if type(value) in (str, int)]
    keys = {str(value): key for key, value in reversed(scalars) if not str(key).startswith("_")}
    if keys.keys().isdisjoint(steps) or any(step.isdecimal() and step not in keys for step in steps):
        return None
    return "/".join(f"{{{keys[step]}}}" if step in keys else step for step in steps)
