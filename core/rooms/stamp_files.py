"""A stamp is a room in a file of the project: a zip of its description and of a .blend with its objects."""

import io
import json
import zipfile
import zlib
from dataclasses import astuple
from pathlib import Path

from ..errors import LevelError, NewerVersionError, ReadError, suggest
from ..files.disk import case_twin, check_level_name, read_bytes, write_atomically
from ..geometry.grid import MAX_GRID_CELLS, Cell
from ..geometry.numbers import are_numbers, is_positive
from ..geometry.space import HANDEDNESS, UP_AXES, Space
from ..limits import MAX_FILE_BYTES
from ..tiles.edges import Edge
from ..tiles.editing import Clip
from ..tiles.layer import Layer
from ..tiles.validation import find_fault
from ..values import Raw, RawMap
from ..vectors import Vec3, vec3
from .room import Room, RoomLayer, Source, Thing

_VERSION = 1
_FOLDER, _SUFFIX = "stamps", ".stamp"
_DESCRIPTION, _OBJECTS = "room.json", "objects.blend"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


def names_in(root: Path) -> list[str]:
    return sorted((path.stem for path in (root / _FOLDER).glob(f"[!.]*{_SUFFIX}")), key=str.casefold)


def file_of(root: Path, name: str) -> Path:
    if name not in (names := names_in(root)):
        raise LevelError(f'The project has no stamp "{name}". {suggest(name, names)}')
    return root / _FOLDER / f"{name}{_SUFFIX}"


def write(root: Path, name: str, room: Room, replaces: bool) -> None:
    check_level_name(name, of="stamp")
    path = root / _FOLDER / f"{name}{_SUFFIX}"
    if (twin := case_twin(path)) or (path.exists() and not replaces):
        raise LevelError(f'There is a stamp "{(twin or path).stem}" already. Choose another name, or replace that one')
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), json.dumps(_described(room)), zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo(_OBJECTS), room.blend, zipfile.ZIP_DEFLATED)
    write_atomically(path, content.getvalue())


def read(root: Path, name: str) -> Room:
    path = file_of(root, name)
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ReadError(f"the stamp holds more than the limit of {MAX_FILE_BYTES // 2**20} MiB", file=path)
            values = json.loads(archive.read(_DESCRIPTION))
            if values["levelsmith"] > _VERSION:
                raise NewerVersionError("a newer Levelsmith made this stamp. Update yours", file=path)
            return _room_from(values, archive.read(_OBJECTS), name)
    except _DAMAGE as error:
        raise ReadError(f"the stamp is damaged ({error}). Restore it, or save it again", file=path) from None


def _described(room: Room) -> RawMap:
    return {
        "levelsmith": _VERSION,
        "step": room.step,
        "size": room.size,
        "source": room.source._asdict() | {"space": astuple(room.source.space)},
        "layers": [_described_layer(layer) for layer in room.layers],
        "things": [thing._asdict() for thing in room.things],
    }


def _described_layer(layer: RoomLayer) -> RawMap:
    """In the form that a level file has, but in metres."""
    clip = layer.clip
    cells = {spot: tile for spot, tile in clip.cells.items() if isinstance(spot, Cell)}
    edges = {spot: tile for spot, tile in clip.cells.items() if isinstance(spot, Edge)}
    return Layer(layer.name, layer.rise, clip.tile, list(clip.palette), cells, edges=edges).to_values()


def _room_from(values: RawMap, blend: bytes, name: str) -> Room:
    step, (width, depth), source = values["step"], map(int, values["size"]), values["source"]
    up, handedness, units = source["space"]
    if not (all(map(is_positive, (step, width, depth, units))) and max(width, depth) <= MAX_GRID_CELLS):
        raise ValueError("its size makes no sense")
    if up not in UP_AXES or handedness not in HANDEDNESS:
        raise ValueError("its axes make no sense")
    return Room(
        step,
        (width, depth),
        tuple(_layer_from(layer, width * step, depth * step) for layer in values["layers"]),
        tuple(map(_thing_from, values["things"])),
        Source(
            str(source["level_id"]), str(source["level_name"]), Space(up, handedness, units), _point(source["middle"])
        ),
        blend,
        stamp=name,
    )


def _layer_from(values: RawMap, width: float, depth: float) -> RoomLayer:
    if fault := find_fault(values):
        raise ValueError(fault.cause)
    layer = Layer.read(values)
    size = (round(width / layer.tile), round(depth / layer.tile))
    return RoomLayer(layer.name, layer.height, Clip(size, layer.palette, layer.cells | layer.edges, layer.tile))


def _thing_from(values: RawMap) -> Thing:
    matrix = values["matrix"]
    if len(matrix) != 4 or not all(are_numbers(row, 4) for row in matrix):
        raise ValueError("an object has no place")
    box = _point(values["center"]), _point(values["size"])
    return Thing(str(values["name"]), matrix, *box, str(values["collection"]), bool(values["is_editor_only"]))


def _point(value: Raw) -> Vec3:
    if not are_numbers(value, 3):
        raise ValueError("a point is not three numbers")
    return vec3(value)
