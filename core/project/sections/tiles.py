"""`[tiles.NAME]`: the types of tile. `[walking]`: what someone on foot can do."""

from dataclasses import dataclass, field, replace
from typing import Self

from ...errors import suggest
from ...geometry.numbers import round_length
from ...geometry.space import Space
from ...model.field_types import SCALAR_TYPES
from ...model.fields import Field, Scope, fields_in_space, title
from ...parsing.tables import Table
from ...values import Values
from ...vectors import Vec3
from ..kind_tables import read_fields
from ..settings import Project, Section
from ..tile_parts import PIECES, Parts, Piece, read_parts, with_stand_ins
from ..tile_pictures import read_picture

SHAPES = ("flat", "grass", "water", "block", "path", "wall", "doorway", "window", "stairs", "ramp")
ROLES = ("floor", "wall", "road", "stairs", "prop")
PLACES = ("cell", "edge")
LENGTHS = ("size", "rise", "side_height")
"""The keys of a type, and of its palette entry, that are in game units."""
_JOINING_SHAPES = ("path", "wall", "doorway", "window")
_STEP_METERS = 0.5

_BUILTIN_TYPES: Values = {
    "grass": {"color": "#7fbf4d", "shape": "grass"},
    "path": {"color": "#d9b77c", "shape": "path"},
    "water": {"color": "#4aa8e0", "shape": "water", "walkable": False},
    "wall": {"color": "#c2bcb2", "shape": "wall", "walkable": False},
    "sand": {"color": "#efdca4"},
    "floor": {"color": "#b9854f"},
    "grass_bank": {"color": "#7fbf4d", "shape": "grass", "border": True, "border_against": ["water"], "side": True},
    "edge_wall": {"label": "Thin Wall", "color": "#d8d0c2", "shape": "wall", "on": "edge"},
    "edge_doorway": {"label": "Doorway", "color": "#c9a277", "shape": "doorway", "joins_as": "edge_wall"},
    "edge_window": {"label": "Window", "color": "#b9cdd6", "shape": "window", "joins_as": "edge_wall"},
    "plain_stairs": {"color": "#c2bcb2", "shape": "stairs"},
    "plain_ramp": {"color": "#c9a277", "shape": "ramp"},
}


@dataclass(frozen=True)
class TileType:
    name: str
    label: str
    help: str = ""
    color: Vec3 = (0.7, 0.7, 0.7)
    shape: str = "flat"
    """What is drawn where there is no model."""
    parts: Parts = field(default_factory=dict)
    """With the stand-ins: all of `PIECES`, or none."""
    given: frozenset[str] = frozenset()
    """The parts that the project file names."""
    walkable: bool = True
    joins: bool = False
    fields: dict[str, Field] = field(default_factory=dict)
    size: float = 0
    """The cell that its models are made for, or 0 for any."""
    role: str = ""
    on: str = "cell"
    joins_as: str = ""
    random_turns: bool = False
    rise: float = 0
    """How far it climbs; unturned, towards its back."""
    border_against: tuple[str, ...] = ()
    """The types towards which its border is drawn. Without any, all others."""
    side_height: float = 0
    picture: Values = field(default_factory=dict)
    """The keys that make it an image, or a cell of a sheet."""
    is_built_in: bool = False
    """The project file says nothing of it."""

    @property
    def model(self) -> str:
        return self.parts["model"][0].file if "model" in self.parts else ""

    @property
    def models(self) -> tuple[str, ...]:
        """One for each of `PIECES`, or none."""
        return tuple(self.parts[piece][0].file for piece in PIECES if piece in self.parts)

    def palette_entry(self) -> Values:
        """Return what a level file says of this type. It has `parts` only if plain paths can't say it all."""
        plain = all(name in ("model", *PIECES) and it == (Piece(it[0].file),) for name, it in self.parts.items())
        parts = {name: [piece.to_values() for piece in variants] for name, variants in self.parts.items()}
        optional: Values = {
            "model": self.model,
            "models": list(self.models),
            "fields": {name: spec.default for name, spec in self.fields.items()},
            "on": self.on if self.on != "cell" else "",
            **{key: getattr(self, key) for key in ("role", "joins_as", "random_turns", *LENGTHS)},
            "border_against": list(self.border_against),
            "parts": {} if plain else parts,
        }
        return {
            "name": self.name,
            "walkable": self.walkable,
            **{key: it for key, it in optional.items() if it},
        } | self.picture

    def converted(self, old: Space, new: Space) -> Self:
        size, rise, side_height = (round_length(getattr(self, key) * old.ratio_to(new)) for key in LENGTHS)
        fields = fields_in_space(self.fields, old, new)
        parts = {name: tuple(piece.converted(old, new) for piece in variants) for name, variants in self.parts.items()}
        return replace(self, fields=fields, parts=parts, size=size, rise=rise, side_height=side_height)


@dataclass(frozen=True)
class Tiles(Section):
    types: dict[str, TileType]
    """The project's own come first."""
    step: float
    """The greatest difference in height that is walked over, in game units."""

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        types: dict[str, TileType] = {}
        for owner in (Table({"tiles": _BUILTIN_TYPES}), root):
            for name, table in owner.tables("tiles"):
                if not name.strip():
                    raise root.error("tiles", 'a type of tile needs a name, such as "lava"')
                types[name] = _read_type(table, types.get(name) or TileType(name, title(name)), project.scope)
        own = {name: types[name] for name in root.table("tiles").data}
        built_in = {name: replace(it, is_built_in=True) for name, it in types.items() if name not in own}
        types = _completed(own | built_in, root.table("tiles"), project.space)
        walking = root.table("walking")
        step = walking.positive("step", _STEP_METERS * project.space.units_per_meter)
        walking.finish()
        return cls(types, step)

    def converted(self, old: Space, new: Space) -> Self:
        types = {name: it.converted(old, new) for name, it in self.types.items()}
        return replace(self, types=types, step=self.step * old.ratio_to(new))


def _read_type(table: Table, old: TileType, scope: Scope) -> TileType:
    shape, parts = table.choice("shape", old.shape, SHAPES), read_parts(table)
    joins_as, on = table.text("joins_as", old.joins_as), table.choice("on", old.on, PLACES)
    role = table.choice("role", "stairs" if shape in ("stairs", "ramp") or "rise" in table else old.role, ROLES)
    is_solid = shape in ("water", "wall", "block", "window") or (role == "wall" and not joins_as)
    tile = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        color=table.color("color", old.color),
        shape=shape,
        parts=old.parts | parts,
        given=frozenset(parts),
        walkable=table.flag("walkable", old.walkable and not is_solid),
        joins=table.flag("joins", bool(joins_as or parts.keys() & PIECES) or shape in _JOINING_SHAPES),
        size=table.positive("size", old.size),
        role=role,
        on=on,
        joins_as=joins_as,
        random_turns=table.flag("random_turns", old.random_turns),
        rise=table.positive("rise", old.rise),
        border_against=table.texts("border_against", old.border_against),
        side_height=table.positive("side_height", old.side_height),
        picture=read_picture(table),
        fields=read_fields(_with_typed_fields(table), old.fields, scope),
    )
    table.finish()
    return tile


def _completed(types: dict[str, TileType], tables: Table, space: Space) -> dict[str, TileType]:
    """Fill in missing pieces, and give a doorway or window what it leaves to its wall."""
    done = {}
    for name, tile in sorted(types.items(), key=lambda item: bool(item[1].joins_as)):
        table = tables.table(name)
        for key, others in (("joins_as", filter(None, [tile.joins_as])), ("border_against", tile.border_against)):
            if unknown := next((other for other in others if other not in types), None):
                raise table.error(key, f'"{unknown}" is not a type of tile. {suggest(unknown, types)}')
        if not tile.joins_as:
            has_post = tile.on == "edge" and "single" in tile.parts
            given = ({"post": tile.parts["single"]} if has_post else {}) | tile.parts
            done[name] = replace(tile, parts=with_stand_ins(given, {}, space))
            continue
        if further := types[tile.joins_as].joins_as:
            raise table.error("joins_as", f'"{tile.joins_as}" itself joins as "{further}". Name a plain wall or road')
        host = done[tile.joins_as]
        done[name] = replace(
            tile,
            parts=with_stand_ins(tile.parts, host.parts, space),
            on=tile.on if "on" in table else host.on,
            size=tile.size or host.size,
            role=tile.role or host.role,
        )
    return {name: done[name] for name in types}


def _with_typed_fields(owner: Table) -> Table:
    """A type has one value for each field, so `speed = 1.5` may stand for `{ type = "float", default = 1.5 }`."""
    fields = {
        name: {"type": SCALAR_TYPES[type(given)].type, "default": given} if type(given) in SCALAR_TYPES else given
        for name, given in owner.table("fields").data.items()
    }
    return Table({"fields": fields}, owner.path, owner.files)
