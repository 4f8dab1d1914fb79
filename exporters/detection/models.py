"""Finds how entries name their models and primitives, and the folder from which those paths lead to the files."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ...core.errors import ReadError
from ...core.files.disk import list_if_readable, read_text
from ...core.project.layouts import Asset, AssetTable, Keys, Slot, join_keys
from ...core.values import Raw, RawMap, Value
from ..engines.editing import members, value_at
from ..engines.layouts.assets import Assets, is_model_path, texts_in
from ..engines.layouts.ids import style_of
from ..engines.layouts.looks import shape_named
from ..engines.layouts.numbers import places_in
from ..engines.layouts.words import has_word, words_along, words_in
from ..syntax import Syntax
from .signs import ID_WORDS, are_scalars, only_given
from .survey import Survey

_MODEL_WORDS = frozenset(("model", "mesh", "geometry", "render", "renderer", "renderable", "gltf"))
_OTHER_WORDS = frozenset(
    ("material", "materials", "texture", "textures", "anim", "animation", "skel", "skeleton", "shader", "sound",
     "collider", "collision", "physics", "rigidbody", "light", "particle", "particles", "script", "font", "sprite")
)  # fmt: skip
_SHAPE_WORDS = _MODEL_WORDS | {"type", "shape", "primitive", "kind"}
_FILE_NAME = re.compile(r"[^\n]+\.[A-Za-z]\w{0,11}")
_NO_MODEL = re.compile(r".*\.(png|jpe?g|tga|dds|hdr|exr|ktx2?|bmp|wav|ogg|mp3|mat|material|lua|cs)", re.IGNORECASE)
_REGISTRY_NAME = re.compile("asset|registry|manifest|resource", re.IGNORECASE)
_MOST_REGISTRIES, _LARGEST_REGISTRY = 10, 2**24
_DEEPEST_TABLE, _MOST_KEYS_ABOVE_A_TABLE = 3, 100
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


class _Table(NamedTuple):
    path: Keys
    rows: list[tuple[Raw, Raw]]
    """Each with its key or index."""


def models_of(survey: Survey, scene: Raw, file: Path, syntax: Syntax) -> Models | None:
    places = [keys for keys in _possible_places(survey) if keys != survey.type_key]  # Such as `Engine.StaticModel`.
    places.sort(key=lambda keys: -len(survey.given(keys)))
    pointers = [keys for keys in places if _is_about_models(keys) or has_word(keys[-1], ["asset"])]
    # Any count or flag could pass for an index.
    indices = [keys for keys in pointers if has_word(keys[-1], _MODEL_WORDS | ID_WORDS | {"asset"})]
    candidates = chain(
        _by_path(survey, places),
        _by_table(survey, indices, scene, ""),
        _by_table(survey, [keys for keys in places if _could_name_rows(keys, survey)], scene, ""),
        _by_registry(survey, pointers, file, syntax),
        _by_data_file(survey, places),
    )
    found = (located(asset, survey, scene, file, syntax) for asset in candidates)
    return next((it for it in found if it.paths and (it.found or not it.asset.is_indirect)), None)


def primitive_of(survey: Survey, scene: Raw, model: Asset | None) -> RawMap | None:
    """Return the layout's `primitive`."""
    taken = model.slot.paths if model else []
    places = [keys for keys in _possible_places(survey) if keys not in taken and has_word(keys[-1], _SHAPE_WORDS)]
    for keys in filter(_is_about_models, places):
        if table := _table_of_shapes(survey.given(keys), scene, survey.path):
            return {"key": join_keys(keys), "table": table}
    counts = Counter(keys for keys in places for value in survey.given(keys) if shape_named(value))
    size = _size_key(survey, [keys[:-1] for keys, _ in counts.most_common(1)])
    naming = [join_keys(keys) for keys, _ in counts.most_common()] or [size]
    return only_given({"key": naming[0], "or": naming[1:], "size": size}) or None


def _possible_places(survey: Survey) -> list[Keys]:
    filled = (keys for keys in survey.places if survey.given(keys) and are_scalars(survey.given(keys)))
    return [keys for keys in filled if not words_along(keys) & _OTHER_WORDS]


def _is_about_models(keys: Keys) -> bool:
    return bool(words_along(keys) & _MODEL_WORDS)


def _could_name_rows(keys: Keys, survey: Survey) -> bool:
    """Under any key, the names of a table's rows are no chance. An entity may be called after its model, though."""
    is_own_name = has_word(keys[-1], ID_WORDS | {"name", "label", "title", "tag"})
    return not is_own_name and all(type(value) is str and not value.isdecimal() for value in survey.given(keys))


def _size_key(survey: Survey, holders: list[Keys]) -> str:
    """`holders` are the maps that name the shape. A size is in one, is its own `x`, `y` and `z`, or is the entry's."""
    named = [keys for keys in survey.places if set(words_in(keys[-1])) - _SHAPE_WORDS in ({"size"}, {"dimensions"})]
    beside = [keys for keys in named if keys[:-1] in holders] + list(filter(_is_about_models, holders))
    for keys in (*beside, *(keys for keys in named if len(keys) == 1)):
        lengths = [len(places_in(value, "xyz") or ()) for value in survey.given(keys)]
        # Beside boxes, a plane has two numbers and a sphere may have none.
        if 3 in lengths and (keys in beside or min(lengths) == 3):
            return join_keys(keys)
    return ""


def _table_of_shapes(values: list[Raw], scene: Raw, skipped: Keys) -> RawMap | None:
    for table in _tables(scene, skipped):
        shape = _commonest_place(table, shape_named)
        by = _key_of_rows(table, values, allows_index=False)
        if shape and by is not None:
            return only_given({"path": join_keys(table.path), "by": by and join_keys(by), "value": join_keys(shape)})
    return None


def _slot(survey: Survey, places: list[Keys]) -> Slot:
    """Further keys count only where they stand in for the first."""
    first, *rest = places
    return Slot(first, others=tuple(keys for keys in rest if survey.are_alternatives(first, keys)))


def _could_be_models(values: list[Raw]) -> bool:
    """Tell whether all are the names of files, and none that of a picture, a sound or a script."""
    texts = [str(value) for value in values if value]
    return bool(texts) and all(_FILE_NAME.fullmatch(text) and not _NO_MODEL.fullmatch(text) for text in texts)


def _by_path(survey: Survey, places: list[Keys]) -> Iterator[Asset]:
    no_names = (keys for keys in places if words_in(keys[-1])[:1] != ("name",))
    by_suffix = [keys for keys in no_names if any(map(is_model, survey.given(keys)))]
    by_key = [keys for keys in places if has_word(keys[-1], ("model", "mesh")) and _could_be_models(survey.given(keys))]
    if found := by_suffix or by_key:
        yield Asset(_slot(survey, found))


def _by_data_file(survey: Survey, places: list[Keys]) -> Iterator[Asset]:
    return (Asset(Slot(keys), is_indirect=True) for keys in places if _could_be_models(survey.given(keys)))


def _by_table(survey: Survey, places: list[Keys], data: Raw, file: str) -> Iterator[Asset]:
    for table in _tables(data, None if file else survey.path):
        value = _commonest_place(table, is_model)
        if value is None:
            continue
        pointing = {keys: by for keys in places if (by := _key_of_rows(table, survey.given(keys))) is not None}
        if found := list(filter(_is_about_models, pointing)) or list(pointing):
            described = AssetTable(table.path, file, pointing[found[0]], join_keys(value) if value else "", (), ())
            yield Asset(_slot(survey, found), _with_parts(described, table, survey.given(found[0])))


def _by_registry(survey: Survey, places: list[Keys], file: Path, syntax: Syntax) -> Iterator[Asset]:
    styles = ("uuid", "hex", "random", "numbers")
    places = [keys for keys in places if style_of(filter(None, survey.given(keys))) in styles]
    ids = {str(value) for keys in places for value in survey.given(keys) if len(str(value)) > 3}
    if not ids:
        return
    neighbours = (path for folder in file.parents[:3] for path in list_if_readable(folder) if path != file)
    for other in islice((path for path in neighbours if _REGISTRY_NAME.search(path.name)), _MOST_REGISTRIES):
        with suppress(ReadError):
            text = read_text(other, _LARGEST_REGISTRY).content
            if any(id in text for id in ids):
                yield from _by_table(survey, places, syntax.parse(text).data, other.as_posix())


def _tables(data: Raw, skipped: Keys | None, at: Keys = ()) -> Iterator[_Table]:
    rows = members(data)
    if not rows or at == skipped or len(at) > _DEEPEST_TABLE:
        return
    if any(all(isinstance(row, type) for _, row in rows) for type in (str, dict)):
        yield _Table(at, rows)
    if isinstance(data, dict) and len(rows) < _MOST_KEYS_ABOVE_A_TABLE:
        for key, value in rows:
            yield from _tables(value, skipped, (*at, key))


def _commonest_place(table: _Table, fits: Callable[[Raw], object]) -> Keys | None:
    """Return where rows have a text that fits. No keys mean that the row is that text."""
    counts: Counter[Keys] = Counter()
    pending: list[tuple[Keys, Raw]] = [((), row) for _, row in table.rows]
    for keys, value in pending:
        if isinstance(value, dict) and len(keys) < 2:
            pending += (((*keys, key), item) for key, item in value.items())
        elif isinstance(value, str) and fits(value):
            counts[keys] += 1
    # A row's name may only be what its file was once called.
    return max(counts, key=lambda keys: (words_along(keys[-1:]) != {"name"}, counts[keys]), default=None)


def _key_of_rows(table: _Table, values: list[Raw], *, allows_index: bool = True) -> Keys | None:
    """Return the key by which values point at rows: none for their own keys, or None if they don't."""
    first_key, first = table.rows[0]
    options: list[Keys] = [()] if isinstance(first_key, str) else []
    options += ((key,) for key, _ in members(first) if has_word(key, ID_WORDS | {"name", "key"}))
    options += [()] if allows_index else []
    wanted = set(map(str, values)) - {"", "-1"}
    return next((by for by in options if 2 * len(wanted & _rows_by(table, by).keys()) > len(wanted)), None)


def _rows_by(table: _Table, by: Keys) -> RawMap:
    return {str(value_at(row, by) if by else key): row for key, row in table.rows}


def _with_parts(described: AssetTable, table: _Table, values: list[Raw]) -> AssetTable:
    """A row without a file may be one mesh of another row's."""
    rows = _rows_by(table, described.by)
    with_files = {id for id, row in rows.items() if any(map(is_model, texts_in(row)))}
    for row in (rows[id] for id in map(str, values) if id in rows and id not in with_files):
        holders = [((), row), *(((str(key),), value) for key, value in members(row))]
        for at, holder in holders:
            via = next((str(key) for key, value in members(holder) if str(value) in with_files), None)
            part = next((key for key, _ in members(holder) if has_word(key, ["index"])), None)
            if via and part:
                return replace(described, via=(*at, via), part=(*at, part))
    return described


def is_model(text: Value) -> bool:
    return isinstance(text, str) and (is_model_path(text) or _ENGINE_MODEL.fullmatch(text) is not None)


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
    beside = [path for folder in above[:3] for path in list_if_readable(folder)[:_MOST_TRIED] if _is_folder(path)]
    below = [path for folder in beside for path in list_if_readable(folder)[:_MOST_TRIED]]
    folders = (*above, *beside, *(path for path in below if has_word(path.name, ("models", "meshes"))))
    counts = {folder: sum(_is_file(folder / path) for path in paths[:_MOST_TRIED]) for folder in folders}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _pattern_of(table: AssetTable, assets: Assets) -> str | None:
    """A registry may keep each file in a folder that is made of its row's id and version."""
    if not table.file or "{" in table.value:
        return None
    home, asset = Path(table.file).parent, Asset(Slot(), table)
    named = ((assets.named_by(asset, id), row) for id, row in assets.rows[table].items())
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
