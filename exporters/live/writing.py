"""The editor's side: works out the changes to a level, and appends them to its live file."""

import json
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...core.errors import LevelError
from ...core.files.disk import private_folder
from ...core.model.level import Entity, Level, same_entity
from ...core.tiles.edges import Edge
from ...core.tiles.layer import BLOCK, EMPTY, Tile, edge_rows, read_edges, without_cells
from ...core.tiles.validation import MAX_LAYER_CELLS
from ...core.values import RawMap, Values, same_value
from ..native import entity_data
from .files import LIVE_VERSION, VERSION_KEY, live_file
from .grids import Box, Cells

SMALL_FILE_BYTES = 256 * 1024
"""A file is started afresh once it is this much more than twice its size at the last start."""


class Changes:
    """Is told how things are now, and makes a line for whatever differs from what the game was last told.

    It starts from the level as its file has it. Only `set_level` and `set_layers` look at more than they change.
    """

    def __init__(self, exported: Level) -> None:
        self.level_name = exported.name
        self._entities = exported.by_id()
        self._settings = exported.settings
        self._layers = list(map(without_cells, exported.layers))
        self._cells = list(map(Cells.of_layer, exported.layers))
        self._edges = list(map(read_edges, exported.layers))
        self._unsent: list[bytes] = []
        # All that was ever touched, even if it is as exported again: a game may have missed the undoing.
        self._last_lines: dict[tuple[str, str], bytes] = {}
        self._painted: dict[tuple[int, int, int], Box] = {}
        self._walled: dict[int, dict[Edge, Tile]] = {}
        self._fewest_layers = len(self._layers)

    def entity_ids(self) -> set[str]:
        return set(self._entities)

    def doubt(self, sent_by_another: Iterable[RawMap]) -> None:
        """Forget what the game has of all that these changes touch, so that the next `set_level` sends it."""
        for change in sent_by_another:
            match change:
                case {"op": "set", "entity": {"id": str(id)}} | {"op": "remove", "id": str(id)}:
                    self._entities[id] = Entity(id, kind="", name="")
                case {"op": "settings", "settings": dict(settings)}:
                    self._settings = settings
                case {"op": "layers" | "tiles" | "edges"}:
                    self._layers = [{}]  # So that the game is told to drop its layers even if the level has none.
                    self.describe_layers([])

    def set_level(self, level: Level) -> None:
        self.set_settings(level.settings)
        for id in sorted(self._entities.keys() - level.by_id().keys()):
            self.remove_entity(id)
        for entity in level.entities:
            self.set_entity(entity)
        self.set_layers(level.layers)

    def set_entity(self, entity: Entity) -> None:
        """The entity is kept for the next comparison, so it must not be changed afterwards."""
        known = self._entities.get(entity.id)
        if known is None or not same_entity(known, entity):
            change: Values = {"op": "set", "entity": entity_data(entity)}
            self._note(("entity", entity.id), _line(change, f'Entity "{entity.name}"'))
            self._entities[entity.id] = entity

    def remove_entity(self, id: str) -> None:
        if self._entities.pop(id, None):
            self._note(("entity", id), _line({"op": "remove", "id": id}))

    def set_settings(self, settings: Values) -> None:
        if not same_value(settings, self._settings):
            self._note(("settings", ""), _line({"op": "settings", "settings": settings}, "A level setting"))
            self._settings = settings

    def set_layers(self, layers: list[RawMap]) -> None:
        """Take all the layers, as the level file spells them."""
        cells = list(map(Cells.of_layer, layers))
        # A layer that takes the place of a far one must start empty, or it would have to span both.
        pairs = enumerate(zip(self._cells, cells, strict=False))
        far = (index for index, (old, new) in pairs if old.box.joined(new.box).area > MAX_LAYER_CELLS)
        if (first := next(far, None)) is not None:
            self.describe_layers(layers[:first])
        self.describe_layers(layers)
        for index, new in enumerate(cells):
            self.paint(index, new.within(new.box.joined(self._cells[index].box)))
            self.set_edges(index, dict.fromkeys(self._edges[index], EMPTY) | read_edges(layers[index]))

    def describe_layers(self, layers: list[RawMap]) -> None:
        """Take the layers' names, heights, palettes and so on. Their cells are left to `paint` and `set_edges`."""
        described = list(map(without_cells, layers))
        if same_value(described, self._layers):
            return
        self._note(("layers", ""), _line({"op": "layers", "layers": described}, "A tile layer"))
        count = len(described)
        self._layers, self._fewest_layers = described, min(self._fewest_layers, count)
        self._cells = self._cells[:count] + [Cells() for _ in range(count - len(self._cells))]
        self._edges = self._edges[:count] + [{} for _ in range(count - len(self._edges))]
        self._walled = {index: edges for index, edges in self._walled.items() if index < count}
        self._painted = {block: box for block, box in self._painted.items() if block[0] < count}

    def paint(self, index: int, patch: Cells) -> None:
        """Take all that a rectangle of a layer now holds."""
        boxes: dict[tuple[int, int, int], Box] = {}
        for i, j in self._cells[index].differences(patch):
            block = (index, i // BLOCK, j // BLOCK)
            boxes[block] = boxes.get(block, Box()).joined(Box(i, j, 1, 1))
        self._cells[index].paste(patch)
        for block, box in sorted(boxes.items()):
            self._painted[block] = self._painted.get(block, Box()).joined(box)
            self._unsent.append(self._tiles_line(index, box))

    def set_edges(self, index: int, edges: Mapping[Edge, Tile]) -> None:
        """Take what some edges of a layer now hold: `EMPTY` where there is no wall."""
        if changed := {edge: tile for edge, tile in edges.items() if self._edges[index].get(edge, EMPTY) != tile}:
            self._edges[index] |= changed
            self._walled.setdefault(index, {}).update(changed)
            self._unsent.append(_edges_line(index, changed))

    def take_lines(self) -> bytes:
        """Return the lines that have been made since the last call."""
        lines, self._unsent = self._unsent, []
        return b"".join(lines)

    def summary(self) -> bytes:
        """Return the fewest lines that bring a game up to date, whichever of the earlier ones it has seen."""
        lines = list(self._last_lines.values())
        if self._fewest_layers < len(self._layers):
            # Those that came later have none of the cells of their forerunners.
            lines.insert(0, _line({"op": "layers", "layers": self._layers[: self._fewest_layers]}))
        lines += [self._tiles_line(block[0], box) for block, box in self._painted.items()]
        return b"".join(lines + [_edges_line(index, edges) for index, edges in self._walled.items()])

    def _note(self, subject: tuple[str, str], line: bytes) -> None:
        self._last_lines[subject] = line
        self._unsent.append(line)

    def _tiles_line(self, index: int, box: Box) -> bytes:
        grids = self._cells[index].within(box).grids
        return _line({"op": "tiles", "layer": index, "origin": [box.i, box.j], "grids": grids})


class LiveWriter:
    """Holds no file open between calls, so that nothing is locked and the folder can be deleted at any time."""

    def __init__(self, root: Path, changes: Changes) -> None:
        self.root, self.changes = root, changes
        self.path = live_file(root, changes.level_name)
        self._size: int | None = None
        self._limit = 0

    def flush(self) -> None:
        """Write the changes that have been made since the last call. After a failure, the next call makes up for it."""
        lines, size = self.changes.take_lines(), self._size
        self._size = None
        try:
            if size is not None and size + len(lines) <= self._limit and _size_of(self.path) == size:
                self._size = size + (self._write("ab", lines) if lines else 0)
            else:
                self._start_afresh()
        except OSError as error:
            raise LevelError(f"{self.path} was not written: {error.strerror}") from None

    def stop(self) -> None:
        self._size = None
        clear_live_file(self.root, self.changes.level_name)

    def _start_afresh(self) -> None:
        """In place, since Windows lets no file be replaced or deleted while a game has it open."""
        private_folder(self.root)
        self.path.parent.mkdir(exist_ok=True)
        header = _line({VERSION_KEY: LIVE_VERSION, "start": secrets.token_hex(8)})
        self._size = self._write("wb", header + self.changes.summary())
        self._limit = 2 * self._size + SMALL_FILE_BYTES

    def _write(self, mode: str, content: bytes) -> int:
        with self.path.open(mode) as stream:
            return stream.write(content)


def clear_live_file(root: Path, level_name: str) -> None:
    """Empty a level's file, so that a game that starts later doesn't apply what is out of date."""
    path = live_file(root, level_name)
    try:
        if _size_of(path):
            path.write_bytes(b"")
    except OSError as error:
        raise LevelError(f"{path} was not emptied: {error.strerror}") from None


def _size_of(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None


def _edges_line(index: int, edges: dict[Edge, Tile]) -> bytes:
    return _line({"op": "edges", "layer": index, "edges": edge_rows(edges)})


def _line(change: Values, subject: str = "A change") -> bytes:
    try:
        return json.dumps(change, separators=(",", ":"), allow_nan=False).encode() + b"\n"
    except ValueError:
        raise LevelError(f"{subject} has a number that is not finite, and can't be sent to the game") from None
