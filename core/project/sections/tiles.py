"""`[tiles.NAME]`: the types of tile. `[walking]`: what someone on foot can do."""

from dataclasses import dataclass, field, replace
from typing import Self

from ...geometry.space import Space
from ...model.field_types import SCALAR_TYPES
from ...model.fields import Field, Scope, fields_in_space, title
from ...parsing.tables import Table
from ...values import Values
from ...vectors import Vec3
from ..kind_tables import read_fields
from ..settings import Project, Section

SHAPES = ("flat", "grass", "water", "block", "path", "wall")
PIECES = ("single", "end", "straight", "corner", "t", "crossing")
_JOINING_SHAPES = ("path", "wall")
_STEP_METERS = 0.5

_BUILTIN_TYPES: Values = {
    "grass": {"color": "#7fbf4d", "shape": "grass"},
    "path": {"color": "#d9b77c", "shape": "path"},
    "water": {"color": "#4aa8e0", "shape": "water", "walkable": False},
    "wall": {"color": "#c2bcb2", "shape": "wall", "walkable": False},
    "sand": {"color": "#efdca4"},
    "floor": {"color": "#b9854f"},
}


@dataclass(frozen=True)
class TileType:
    name: str
    label: str
    help: str = ""
    color: Vec3 = (0.7, 0.7, 0.7)
    shape: str = "flat"
    """What is drawn where there is no model."""
    model: str = ""
    models: tuple[str, ...] = ()
    """One for each of `PIECES`, or none."""
    walkable: bool = True
    joins: bool = False
    fields: dict[str, Field] = field(default_factory=dict)

    def palette_entry(self) -> Values:
        """Return what a level file says of this type."""
        values = {name: spec.default for name, spec in self.fields.items()}
        optional: Values = {"model": self.model, "models": list(self.models), "fields": values}
        return {"name": self.name, "walkable": self.walkable, **{key: it for key, it in optional.items() if it}}


@dataclass(frozen=True)
class Tiles(Section):
    types: dict[str, TileType]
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
        walking = root.table("walking")
        step = walking.positive("step", _STEP_METERS * project.space.units_per_meter)
        walking.finish()
        return cls(types, step)

    def converted(self, old: Space, new: Space) -> Self:
        types = {name: replace(it, fields=fields_in_space(it.fields, old, new)) for name, it in self.types.items()}
        return replace(self, types=types, step=self.step * old.ratio_to(new))


def _read_type(table: Table, old: TileType, scope: Scope) -> TileType:
    shape, models = table.choice("shape", old.shape, SHAPES), _read_models(table)
    tile = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        color=table.color("color", old.color),
        shape=shape,
        model=table.text("model", old.model).replace("\\", "/"),
        models=models,
        walkable=table.flag("walkable", old.walkable and shape not in ("water", "wall", "block")),
        joins=table.flag("joins", bool(models) or shape in _JOINING_SHAPES),
        fields=read_fields(_with_typed_fields(table), old.fields, scope),
    )
    table.finish()
    return tile


def _read_models(owner: Table) -> tuple[str, ...]:
    table = owner.table("models")
    models = tuple(table.text(piece, "").replace("\\", "/") for piece in PIECES)
    table.finish()
    if "models" in owner and not all(models):
        raise table.error(PIECES[models.index("")], f"it is missing. Give a model for each of {', '.join(PIECES)}")
    return models if any(models) else ()


def _with_typed_fields(owner: Table) -> Table:
    """A type has one value for each field, so `speed = 1.5` may stand for `{ type = "float", default = 1.5 }`."""
    fields = {
        name: {"type": SCALAR_TYPES[type(given)].type, "default": given} if type(given) in SCALAR_TYPES else given
        for name, given in owner.table("fields").data.items()
    }
    return Table({"fields": fields}, owner.path, owner.files)
