"""The models of a type of tile: how each is fitted to its cell, and what stands in for those that a kit lacks."""

import math
from dataclasses import dataclass, replace
from typing import Self

from ..geometry.numbers import are_numbers, is_positive, round_length
from ..geometry.space import Space
from ..parsing.expected import NUMBER, POSITIVE, QUOTED_TEXT, VECTOR, Expected, array_schema
from ..parsing.tables import Table
from ..values import RawMap
from ..vectors import ZERO, Vec3, vec3

PIECES = ("single", "end", "straight", "corner", "t", "crossing")
OPEN_SIDES = ((), (0,), (0, 2), (0, 1), (3, 0, 1), (0, 1, 2, 3))
"""Of each of `PIECES`, unturned. Side 0 is the front, and a quarter turn takes each side to the next."""

RIMS = ("border", "side")
"""A border is drawn towards another terrain, and a side towards an empty cell."""
TRIMS = ("post", *(f"{rim}{shape}" for rim in RIMS for shape in ("", "_corner", "_inner")))
"""The parts that are drawn as well as a tile's own model, where its neighbours call for them."""

MAX_VARIANTS = 256
_UNSCALED: Vec3 = (1, 1, 1)
_SCALE = Expected(
    "a number above 0, or three",
    lambda value: is_positive(value) or (are_numbers(value, 3) and all(map(is_positive, value))),
    {"anyOf": [POSITIVE.schema, array_schema(POSITIVE.schema, 3)]},
)
PIECE_KEYS = {"file": QUOTED_TEXT, "turn": NUMBER, "offset": VECTOR, "scale": _SCALE, "weight": POSITIVE}
"""The same in the project file and in a palette entry."""


@dataclass(frozen=True)
class Piece:
    """A model that is scaled, then turned, then moved, to fit an unturned cell. Axes and lengths are the game's."""

    file: str
    turn: float = 0
    """Degrees, anticlockwise from above."""
    offset: Vec3 = ZERO
    scale: Vec3 = _UNSCALED
    weight: float = 1

    @classmethod
    def of(cls, values: RawMap) -> Self:
        """Read the valid form that `to_values` gives."""
        scale = values.get("scale") or 1
        return cls(
            values["file"],
            values.get("turn") or 0,
            vec3(values.get("offset") or ZERO),
            vec3(scale) if isinstance(scale, list) else (scale, scale, scale),
            values.get("weight") or 1,
        )

    def to_values(self) -> RawMap:
        """Return it as the project file and the level file spell it, without the defaults."""
        scale = self.scale[0] if len(set(self.scale)) == 1 else list(self.scale)
        values = {"turn": self.turn, "offset": list(self.offset), "scale": scale, "weight": self.weight}
        defaults = {"turn": 0, "offset": [0, 0, 0], "scale": 1, "weight": 1}
        return {"file": self.file} | {key: it for key, it in values.items() if it != defaults[key]}

    def turned(self, turns: int, space: Space) -> Self:
        x, y, z = space.axes.to_blender(self.offset)
        for _ in range(turns):
            x, y = -y, x
        offset = vec3(part + 0 for part in space.axes.to_game((x, y, z)))  # Adding 0 makes -0.0 plain.
        return replace(self, turn=(self.turn + 90 * turns) % 360, offset=offset) if turns else self

    def converted(self, old: Space, new: Space) -> Self:
        offset = vec3(map(round_length, new.offset_to_game(old.offset_to_blender(self.offset))))
        return replace(self, offset=offset, scale=new.axes.swap(old.axes.swap(self.scale)))


Parts = dict[str, tuple[Piece, ...]]
"""The variants of "model", of `PIECES` and of `TRIMS`. A rim with none is drawn as a built-in shape."""


def parts_from_values(values: RawMap) -> Parts:
    return {name: tuple(map(Piece.of, variants)) for name, variants in values.items()}


def read_parts(table: Table) -> Parts:
    """Return the parts that a `[tiles.NAME]` table gives."""
    models = table.table("models")
    found = {"model": _read_variants(table, "model")} | {name: _read_variants(models, name) for name in PIECES}
    models.finish()
    shapes: Parts = {}
    for name in TRIMS:
        if name not in RIMS or not isinstance(table.data.get(name), bool):
            found[name] = _read_variants(table, name)
        elif table.flag(name, False):
            shapes[name] = ()
    parts = {name: variants for name, variants in found.items() if variants} | shapes
    for name in parts:
        if (rim := name.partition("_")[0]) not in parts:
            raise table.error(name, f'it needs "{rim}" as well, for the straight stretches')
    return parts


def with_stand_ins(given: Parts, host: Parts, space: Space) -> Parts:
    """Fill in the missing pieces. `host` has the parts of the type that this one joins as, if there is one.

    A stand-in reaches every neighbour if any piece does, with the fewest arms to spare. A doorway can't turn a corner,
    so there its wall stands in.
    """
    own = {name: given[name] for name in PIECES if name in given}
    if "model" in given and (own or host):
        own.setdefault("straight", given["model"])
    parts = ({"post": host["post"]} if "post" in host else {}) | given
    for name, sides in zip(PIECES, OPEN_SIDES, strict=True) if own else ():
        (lacking, *_), nearest, turns = min(
            (_misfit(set(sides), other, turns), other, turns) for other in own for turns in range(4)
        )
        stand_in = tuple(piece.turned(turns, space) for piece in own[nearest])
        parts[name] = host[name] if lacking and name in host else stand_in
    return {name: parts[name] for name in ("model", *PIECES, *TRIMS) if name in parts}


def _misfit(wanted: set[int], piece: str, turns: int) -> tuple[int, int, int]:
    sides = {(side + turns) % 4 for side in OPEN_SIDES[PIECES.index(piece)]}
    return len(wanted - sides), len(sides - wanted), PIECES.index(piece)


def _read_variants(owner: Table, key: str) -> tuple[Piece, ...]:
    def is_piece(value: object) -> bool:
        return isinstance(value, (str, dict))

    def fits(value: object) -> bool:
        return all(map(is_piece, value)) if isinstance(value, list) else is_piece(value)

    wanted = 'a path in quotes, a table such as { file = "wall.glb", turn = 90 }, or a list'
    given = owner.value(key, "", Expected(wanted, fits))
    if not isinstance(given, list):
        return (_read_piece(given, f"{owner.path}.{key}"),) if given != "" else ()
    if len(given) > MAX_VARIANTS:
        raise owner.error(key, f"{len(given)} variants are more than the {MAX_VARIANTS} that a piece can have")
    pieces = tuple(_read_piece(it, f"{owner.path}.{key}[{number}]") for number, it in enumerate(given, 1))
    if math.isinf(sum(piece.weight for piece in pieces)):
        raise owner.error(key, "its weights are too large to add up")
    return pieces


def _read_piece(given: str | RawMap, path: str) -> Piece:
    table = Table({"file": given} if isinstance(given, str) else given, path)
    values: RawMap = {key: table.value(key, None, expected) for key, expected in PIECE_KEYS.items()}
    table.finish()
    if not values["file"]:
        raise table.error("file", "it is missing. Give the model's path from the project's folder")
    return Piece.of(values | {"file": values["file"].replace("\\", "/")})
