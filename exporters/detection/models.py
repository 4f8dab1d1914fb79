"""Finds how entries name their models and primitives, and where the models' files are."""

import os
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath

from ...core.errors import ReadError
from ...core.files import read_bytes, read_text
from ...core.layouts import Asset, AssetTable, Keys, Slot, join_keys
from ...core.level import Value, Values
from ..engines.editing import value_at
from ..engines.layouts.assets import Assets, is_model_path, texts_in
from ..engines.layouts.ids import style_of
from ..engines.layouts.looks import shape_named
from ..engines.layouts.numbers import places_in
from ..engines.layouts.tree import members
from ..engines.layouts.words import words_in
from ..syntax import Syntax
from .survey import ID_WORDS, Survey

_MODEL_WORDS = frozenset(("model", "mesh", "geometry", "render", "renderer", "renderable", "gltf"))
_OTHER_WORDS = frozenset(
    ("material", "materials", "texture", "textures", "anim", "animation", "skel", "skeleton", "shader", "sound",
     "collider", "collision", "physics", "rigidbody", "light", "particle", "particles", "script")
)  # fmt: skip
_SHAPE_WORDS = _MODEL_WORDS | {"type", "shape", "primitive", "kind"}
_ENGINE_MODEL = re.compile(
    r".*\.(\w*mesh|msh|mdl|\w*model|dae|3ds|x3d|vox|usd[acz]?|md[235]|iqm|m3d|blend)", re.IGNORECASE
)
_FILE_NAME = re.compile(r"[^\n]+\.[A-Za-z]\w{0,11}")
_NO_MODEL = re.compile(r".*\.(png|jpe?g|tga|dds|hdr|exr|ktx2?|bmp|wav|ogg|mp3|mat|material|lua|cs)", re.IGNORECASE)
_FBX_UNIT = re.compile(
    rb'UnitScaleFactor(?:S.{0,60}?S\x00{4}D(.{8})|", *"double", *"Number", *"", *([\d.]+))', re.DOTALL
)
_FOLDERS_UP, _MOST_FILES_TRIED, _MOST_FILES_LISTED, _LARGEST_REGISTRY = 5, 40, 20_000, 2**24


@dataclass(frozen=True)
class Models:
    asset: Asset
    """Its folder and its registry are absolute here."""
    paths: list[str] = field(default_factory=list)
    """From the folder."""
    found: int = 0
    factor: float = 1
    """What makes a model as large in Blender as its own numbers say."""

    @property
    def has_no_axes(self) -> bool:
        """Such a file is in the game's own axes, where a glTF or FBX file says which way is up."""
        return bool(self.paths) and all(path.lower().endswith((".obj", ".stl", ".ply")) for path in self.paths)


def models_of(survey: Survey, scenes: list[Value], file: Path, syntax: Syntax) -> Models | None:
    places = sorted(survey.places, key=lambda keys: -len(survey.given(keys)))
    places = [keys for keys in places if survey.given(keys) and not _words(keys) & _OTHER_WORDS]
    scalars = [keys for keys in places if all(type(value) in (str, int) for value in survey.given(keys))]
    pointers = [keys for keys in scalars if _words(keys) & _MODEL_WORDS or "asset" in words_in(keys[-1])]
    candidates = (
        _by_path(survey, scalars),
        _by_table(survey, pointers, scenes[0], ""),
        _by_registry(survey, pointers, file, syntax),
        _by_data_file(survey, scalars),
    )
    for asset in (asset for assets in candidates for asset in assets):
        models = _located(asset, survey, scenes[0], file, syntax)
        if models.paths and (models.found or not asset.is_indirect):
            return models
    return None


def primitive_of(survey: Survey, scenes: list[Value], model: Asset | None) -> Values | None:
    """Return the layout's `primitive`."""
    taken = model.slot.paths if model else []
    size = next((it for it in survey.places if words_in(it[-1]) in (("size",), ("dimensions",)) and len(it) == 1), ())
    size = size if size and all(len(places_in(it, "xyz") or ()) == 3 for it in survey.given(size)) else ()
    extra = {"size": join_keys(size)} if size else {}
    named = [
        it for it in survey.places if _SHAPE_WORDS.intersection(words_in(it[-1])) and not _words(it) & _OTHER_WORDS
    ]
    named = [keys for keys in named if keys not in taken and all(type(it) in (str, int) for it in survey.given(keys))]
    counts = Counter({keys: sum(map(bool, map(shape_named, survey.given(keys)))) for keys in named})
    for keys in named:
        for path, rows in _tables(scenes[0], survey.path):
            value = _commonest_place([row for _, row in rows], shape_named)
            by = _key_of_rows(rows, survey.given(keys), allows_index=False)
            if value and by is not None and _words(keys) & _MODEL_WORDS:
                table = {"path": join_keys(path), "by": by and join_keys(by), "value": join_keys(value)}
                return {"key": join_keys(keys), "table": {key: it for key, it in table.items() if it}}
    if best := [keys for keys, count in counts.most_common() if count]:
        return {"key": join_keys(best[0])} | ({"or": list(map(join_keys, best[1:]))} if best[1:] else {}) | extra
    return {"key": join_keys(size)} | extra if size else None


def _words(keys: Keys) -> set[str]:
    return {word for key in keys for word in words_in(key)}


def _is_model(text: Value) -> bool:
    return isinstance(text, str) and (is_model_path(text) or _ENGINE_MODEL.fullmatch(text) is not None)


def _slot(survey: Survey, places: list[Keys]) -> Slot:
    """Further keys count only where they stand in for the first."""
    first, *rest = places
    others = [it for it in rest if all(None in (value_at(one, it), value_at(one, first)) for one in survey.entries)]
    return Slot(first, others=tuple(others))


def _by_path(survey: Survey, places: list[Keys]) -> Iterator[Asset]:
    def is_named_so(keys: Keys) -> bool:
        texts = list(filter(None, survey.given(keys)))
        are_files = all(
            isinstance(it, str) and _FILE_NAME.fullmatch(it) and not _NO_MODEL.fullmatch(it) for it in texts
        )
        return bool(texts and are_files and {"model", "mesh"}.intersection(words_in(keys[-1])))

    found = [
        keys for keys in places if any(map(_is_model, survey.given(keys))) and "name" not in words_in(keys[-1])[:1]
    ]
    if found := found or list(filter(is_named_so, places)):
        yield Asset(_slot(survey, found))


def _by_data_file(survey: Survey, places: list[Keys]) -> Iterator[Asset]:
    for keys in places:
        if all(
            isinstance(it, str) and _FILE_NAME.fullmatch(it) and not _NO_MODEL.fullmatch(it)
            for it in survey.given(keys)
            if it
        ):
            yield Asset(Slot(keys), is_indirect=True)


def _tables(data: Value, skipped: Keys | None, at: Keys = ()) -> Iterator[tuple[Keys, list[tuple[Value, Value]]]]:
    if at != skipped and len(at) < 4 and (rows := members(data)):
        if all(isinstance(row, str) for _, row in rows) or all(isinstance(row, dict) for _, row in rows):
            yield at, rows
        for key, value in rows if isinstance(data, dict) and len(rows) < 100 else ():
            yield from _tables(value, skipped, (*at, str(key)))


def _commonest_place(rows: list[Value], fits: Value, depth: int = 2) -> Keys | None:
    """Return where rows have a text that fits. No keys mean that the row is that text."""
    counts: Counter[Keys] = Counter()
    pending: list[tuple[Keys, Value]] = [((), row) for row in rows]
    for keys, value in pending:
        if isinstance(value, dict) and len(keys) < depth:
            pending += (((*keys, str(key)), item) for key, item in value.items())
        elif isinstance(value, str) and fits(value):
            counts[keys] += 1 + (not keys or words_in(keys[-1]) != ("name",)) * 1000
    return counts.most_common(1)[0][0] if counts else None


def _key_of_rows(rows: list[tuple[Value, Value]], values: list[Value], *, allows_index: bool = True) -> Keys | None:
    """Return the key by which values point at rows: none for their own keys, or None if they don't."""
    wanted, first = {str(value) for value in values} - {"", "-1"}, rows[0][1]
    named = (
        [(key,) for key in first if (ID_WORDS | {"name", "key"}).intersection(words_in(key))]
        if isinstance(first, dict)
        else []
    )
    for by in (*([()] if isinstance(rows[0][0], str) else ()), *named, *([()] if allows_index else ())):
        known = {str(value_at(row, by) if by else key) for key, row in rows}
        if wanted and 2 * len(wanted & known) > len(wanted):
            return by
    return None


def _by_table(survey: Survey, places: list[Keys], data: Value, file: str) -> Iterator[Asset]:
    for path, rows in _tables(data, None if file else survey.path):
        value = _commonest_place([row for _, row in rows], _is_model)
        fitting = {keys: _key_of_rows(rows, survey.given(keys)) for keys in places} if value is not None else {}
        found = [keys for keys, by in fitting.items() if by is not None]
        # Any count or flag could pass for an index.
        found = [
            it
            for it in found
            if file
            or (
                (_MODEL_WORDS | ID_WORDS | {"asset"}).intersection(words_in(it[-1]))
                and (_words(it) & _MODEL_WORDS or "asset" in _words(it))
            )
        ]
        if found and value is not None:
            table = AssetTable(path, file, fitting[found[0]] or (), (value and join_keys(value)) or "", (), ())
            yield Asset(_slot(survey, found), _with_parts(table, rows, survey.given(found[0])))


def _with_parts(table: AssetTable, rows: list[tuple[Value, Value]], values: list[Value]) -> AssetTable:
    """A row without a file may be one mesh of another row's."""
    by_id = {str(value_at(row, table.by) if table.by else key): row for key, row in rows}
    with_files = {id for id, row in by_id.items() if any(map(_is_model, texts_in(row)))}
    for row in (by_id[id] for id in map(str, values) if id in by_id.keys() - with_files):
        holders = [((), row), *(((str(key),), it) for key, it in members(row) if isinstance(it, dict))]
        for at, holder in holders:
            via = next((key for key, it in holder.items() if str(it) in with_files), None)
            part = next((key for key in holder if "index" in words_in(key)), None)
            if via and part:
                return replace(table, via=(*at, via), part=(*at, part))
    return table


def _by_registry(survey: Survey, places: list[Keys], file: Path, syntax: Syntax) -> Iterator[Asset]:
    places = [
        keys for keys in places if style_of(filter(None, survey.given(keys))) in ("uuid", "hex", "random", "numbers")
    ]
    ids = {str(value) for keys in places for value in survey.given(keys) if len(str(value)) > 3}
    neighbours = (it for folder in file.parents[:3] for it in _listing(folder) if it != file) if ids else iter(())
    for other in islice(
        (it for it in neighbours if re.search("asset|registry|manifest|resource", it.name, re.IGNORECASE)), 10
    ):
        with suppress(ReadError):
            text = read_text(other, _LARGEST_REGISTRY).content
            if any(id in text for id in ids):
                yield from _by_table(survey, places, syntax.parse(text).data, other.as_posix())


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _located(asset: Asset, survey: Survey, scene: Value, file: Path, syntax: Syntax) -> Models:
    """Find the folder from which the most paths lead to a file."""
    assets = Assets(scene, syntax, [file.parent])
    values = list(dict.fromkeys(value for keys in asset.slot.paths for value in survey.given(keys)))
    paths = list(
        dict.fromkeys(
            filter(None, (assets.shown_for(replace(asset, folder=".", is_indirect=False), it)[0] for it in values))
        )
    )
    tried = [path for path in paths if path.isprintable()][:_MOST_FILES_TRIED]
    above = file.parents[:_FOLDERS_UP]
    beside = [it for folder in above[:3] for it in _listing(folder)[:_MOST_FILES_TRIED] if os.path.isdir(it)]  # noqa: PTH112
    below = [
        it
        for folder in beside
        for it in _listing(folder)[:_MOST_FILES_TRIED]
        if _words((it.name,)) & {"models", "meshes"}
    ]
    counts = {it: sum(os.path.isfile(it / path) for path in tried) for it in (*above, *beside, *below)}  # noqa: PTH113
    folder = max(counts, key=counts.__getitem__)
    if not counts[folder]:
        pattern = asset.table and asset.table.file and _pattern_of(asset.table, assets)
        if pattern and asset.table:
            return _located(replace(asset, table=replace(asset.table, value=pattern)), survey, scene, file, syntax)
        return Models(asset, paths)
    asset = replace(asset, folder=folder.as_posix())
    shown = [Path(path) for value in values[:_MOST_FILES_TRIED] if (path := assets.shown_for(asset, value)[0])]
    shown = [path for path in shown if os.path.isfile(path)]  # noqa: PTH113
    factors = Counter(_fbx_factor(path) if path.suffix.lower() == ".fbx" else 1 for path in shown)
    return Models(
        asset,
        [it.name for it in shown] if asset.is_indirect else paths,
        len(shown),
        factors.most_common(1)[0][0] if factors else 1,
    )


def _pattern_of(table: AssetTable, assets: Assets) -> str | None:
    """A registry may keep each file in a folder that is made of its row's id and version."""
    if "{" in table.value:
        return None
    home, asset = Path(table.file).parent, Asset(Slot(), table)
    names = {
        assets.named_by(asset, id): row
        for id, row in assets.rows(table).items()
        if _is_model(assets.named_by(asset, id))
    }
    for folder, _, files in islice(os.walk(home), _MOST_FILES_LISTED):
        for name in names.keys() & set(files):
            steps = PurePosixPath(Path(folder).relative_to(home).as_posix()).parts
            keys = {
                str(it): key for key, it in reversed(members(names[name])) if type(it) in (str, int) and key[0] != "_"
            }
            if any(step in keys for step in steps) and all(step in keys for step in steps if step.isdecimal()):
                return "/".join(
                    (*(f"{{{keys[step]}}}" if step in keys else step for step in steps), f"{{{table.value}}}")
                )
    return None


def _fbx_factor(path: Path) -> float:
    """Blender heeds an FBX file's unit, which is usually a centimetre. Most engines take its numbers as they are."""
    with suppress(ReadError, ValueError):
        if found := _FBX_UNIT.search(read_bytes(path)):
            centimetres: float = struct.unpack("<d", found[1])[0] if found[1] else float(found[2])
            return 100 / centimetres if 1e-6 < centimetres < 1e6 else 1
    return 1
