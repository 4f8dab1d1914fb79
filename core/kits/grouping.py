"""Gathers a kit's models into types of tile. Shapes decide; names only settle what a shape can't tell."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..colors import to_hex
from ..geometry.numbers import round_length
from ..geometry.space import Space
from ..project.sections.tiles import ROLES
from ..project.tile_parts import PIECES, Parts, Piece
from ..values import RawMap
from ..vectors import with_component
from .fitting import OTHER_COLOR, WALL_WORDS, Fit, Section, arch_fit, fits_of, post_fit
from .models import Model

_PIECE_WORDS = {"straight", "line"}
_WEAR_WORDS = {
    *("alt", "broken", "cracked", "damaged", "detail", "details", "flowers", "mossy", "old", "rocks", "rocky"),
    *("rubble", "tufts", "variant", "weeds", "worn"),
}
_ROAD_WORDS = {"path", "rail", "river", "road", "street", "track"}
_NATURE_WORDS = {"dirt", "grass", "mud", "sand", "snow"}
_GROUND_WORDS = _NATURE_WORDS | {"floor", "ground", "platform", "terrain"}
_LIQUID_WORDS = {"lava", "river", "water"}
_DOOR_WORDS = {"door", "doorway", "entrance", "gate"}
_ARCH_WORDS = _DOOR_WORDS | {"arch", "archway"}
_RIM_WORDS = {"corner", "edge", "end", "side"}
_OVERHEAD_WORDS = {"ceiling", "roof"}

_PLAIN_WEIGHT = 8
_POST_LIFT = 1.004
"""Or a post's top would flicker against its wall's."""


@dataclass
class Found:
    """A type of tile, before it has its name in a project."""

    name: str
    keys: RawMap
    parts: Parts
    host: "Found | None" = None
    """The type that it joins as."""

    @property
    def role(self) -> str:
        return str((self.host or self).keys["role"])

    @property
    def files(self) -> set[str]:
        return {piece.file for variants in self.parts.values() for piece in variants}


@dataclass
class _Family:
    """Pieces that join each other. The first is its plainest straight."""

    fits: list[Fit] = field(default_factory=list)

    def joins(self, fit: Fit) -> bool:
        base = self.fits[0]
        return bool(base.joint and fit.joint and base.joint.matches(fit.joint)) and (
            (base.role, base.cell) == (fit.role, fit.cell) and (self.is_named_in(fit) or _look_alike(base, fit))
        )

    def is_named_in(self, fit: Fit) -> bool:
        return set(_stem(self.fits[0].model)) <= set(fit.model.words)

    @property
    def has_corner(self) -> bool:
        return any(fit.part in ("corner", "t") for fit in self.fits)

    @property
    def is_named(self) -> bool:
        base = self.fits[0]
        return not (WALL_WORDS if base.role == "wall" else _ROAD_WORDS).isdisjoint(base.model.words)


def find_tiles(models: Sequence[Model], cell: float, space: Space) -> list[Found]:
    """Return floors, walls, roads and stairs, each with the likeliest first. What is in none of them is a prop."""
    left = {model: fits_of(model, cell) for model in models if _OVERHEAD_WORDS.isdisjoint(model.words)}
    families = _families(left)
    for joined in (fit.model for family in families for fit in family.fits):
        del left[joined]
    spare = [model for model, fits in left.items() if not any(map(_stands_alone, fits))]
    found = [it for family in families for it in _joining_types(family, spare, space)]
    storeys = [it.joint.top for family in families if isinstance((it := family.fits[0]).joint, Section)]
    alone = [_snapped(fit, storeys) for fits in left.values() if (fit := _likeliest_alone(fits))]
    floors = [fit for fit in alone if fit.cell == cell and fit.role == "floor"]
    alone = [fit for fit in alone if fit.cell == cell or _is_floor_too(fit, floors)]
    if storeys and not floors:  # A room needs a floor of its walls' size.
        alone += [
            replace(it, cell=cell, stretch=(cell / it.cell, cell / it.cell, 1)) for it in alone if it.cell != cell
        ]
        alone = [fit for fit in alone if fit.cell == cell]
    alone.sort(key=lambda fit: (not fit.is_passable, fit.cell != cell, _rank(fit), _plainness(fit)))
    found += [_plain_type(variants, space) for variants in _with_variants(alone)]
    return sorted(found, key=lambda it: ROLES.index(it.role))


def as_it_is(model: Model, cell: float, space: Space) -> Found:
    """Return a model that fills no cell as a tile all the same."""
    return _plain_type([Fit(model, "prop", cell, (0, 0, 0), model.color_of(model.view(2)), is_passable=False)], space)


def _families(fits: dict[Model, list[Fit]]) -> list[_Family]:
    families: list[_Family] = []
    joining = [[fit for fit in options if fit.joint] for options in fits.values()]
    for options in sorted(filter(None, joining), key=lambda it: (it[0].part != "straight", _plainness(it[0]))):
        pairs = [(fit, family) for fit in options for family in families if family.joins(fit)]
        if pairs:
            fit, family = min(pairs, key=lambda it: (not it[1].is_named_in(it[0]), _color_gap(it[0], it[1].fits[0])))
            family.fits.append(fit)
        elif options[0].part == "straight":
            families.append(_Family([options[0]]))
    likely = [it for it in families if _is_likely(it, families)]
    return sorted(likely, key=lambda it: (-round(it.fits[0].model.size[2], 1), -len(it.fits)))


def _is_likely(family: _Family, families: Sequence[_Family]) -> bool:
    """Half a road can pass for a straight track, and a beam or a cupboard for a wall, but none comes with a corner."""
    base = family.fits[0]
    rivals = [it for it in families if it.fits[0].role == base.role]
    if family.has_corner:
        return True
    if base.role == "road":
        return family.is_named and not (isinstance(base.joint, Section) and any(it.has_corner for it in rivals))
    if not base.is_thin_wall:
        return _stem(base.model)[-1:] == ["wall"]
    return family.is_named or not (base.is_passable or any(it.is_named for it in rivals))


def _joining_types(family: _Family, spare: list[Model], space: Space) -> Iterator[Found]:
    base, fits = family.fits[0], [fit for fit in family.fits if fit.part == "straight"]
    if base.role == "wall":
        fits += [] if any(map(_is_open, fits)) else _arches(base, spare)
        # The pieces of a wall face one way, so the plainest speaks for all.
        faces_left = base.faces_left
        fits = [replace(fit, half_turns=faces_left) for fit in fits]
    straights, *others = _with_variants(fits)
    parts = {"straight": _weighted(straights, space)}
    junctions = [it for it in family.fits if it.part != "straight"]
    junctions.sort(key=lambda it: not any(word.startswith(it.part) for word in it.model.words))  # An end, not a half.
    for fit in junctions:
        if fit.part not in parts:
            parts[fit.part] = (fit.piece(space),)
        elif base.role == "road":
            others.append([fit])
    keys = _keys(base, space)
    if base.role == "wall" and isinstance(base.joint, Section):
        # Only a post can close a corner that has no piece, and only a piece one that is all rails.
        is_on_edge = not family.has_corner or (base.is_thin_wall and base.joint.foot < base.joint.top / 2)
        parts |= _posts(base, base.joint, spare, space)
        keys |= {"on": "edge"} if is_on_edge else {}
    host = Found("_".join(_stem(base.model)), keys, {it: parts[it] for it in (*PIECES, "post") if it in parts})
    yield host
    for variants in others:
        fit, own = variants[0], _weighted(variants, space)
        keys = {"color": to_hex(fit.color)} | ({} if _is_open(fit) and _is_dry(fit) else {"walkable": False})
        parts = {"model": own} if fit.part == "straight" else host.parts | {fit.part: own}
        yield Found("_".join(fit.model.words), keys, parts, host)


def _is_open(fit: Fit) -> bool:
    return fit.is_passable or not _DOOR_WORDS.isdisjoint(fit.model.words)  # Its door may be shut.


def _arches(wall: Fit, spare: list[Model]) -> list[Fit]:
    """The first wall that lacks a doorway and that they suit takes them."""
    fits = (arch_fit(model, wall) for model in spare if not _ARCH_WORDS.isdisjoint(model.words))
    arches = [it for it in fits if it and _color_gap(it, wall) < OTHER_COLOR * 3]
    for arch in arches:
        spare.remove(arch.model)
    return arches


def _posts(wall: Fit, joint: Section, spare: list[Model], space: Space) -> Parts:
    """Where walls on edges meet, a pillar hides the joint. Without one, a short length of the wall does."""
    posts = [it for model in spare if (it := post_fit(model, wall)) and _color_gap(it, wall) < OTHER_COLOR * 3]
    if post := min(posts, key=lambda it: (not _look_alike(it, wall), _plainness(it)), default=None):
        lift = round(max(joint.top * _POST_LIFT / post.model.size[2], 1), 3)
        return {"single": (post.piece(space),), "post": (post.piece(space, (1, 1, lift)),)}
    # Railings close their corners well enough, and would make an odd post.
    has_notch = joint.width >= wall.cell * (0.01 if wall.fill >= 0.6 else 0.05)
    return {"post": (as_post(wall, joint, space),)} if has_notch else {}


def as_post(wall: Fit, joint: Section, space: Space) -> Piece:
    """Return a straight piece, made as short as it is thick."""
    length = round(joint.width * 1.02 / wall.cell, 3)
    return wall.piece(space, with_component((1.02, 1.02, _POST_LIFT), int(0 in wall.sides), length))


def _stands_alone(fit: Fit) -> bool:
    return fit.joint is None


def _likeliest_alone(fits: list[Fit]) -> Fit | None:
    """A block may be a wall or raised ground, and only its name can tell."""
    alone = list(filter(_stands_alone, fits))
    return alone[0 if _GROUND_WORDS.isdisjoint(alone[0].model.words) else -1] if alone else None


def _is_floor_too(fit: Fit, floors: Sequence[Fit]) -> bool:
    """A slab of half or twice the size may as well be a lid."""
    is_named = not _GROUND_WORDS.isdisjoint(fit.model.words)
    return is_named or any(_color_gap(fit, floor) < OTHER_COLOR / 2 for floor in floors)


def _snapped(fit: Fit, storeys: Sequence[float]) -> Fit:
    """The top step is level with the floor above, whose own top is a little over the wall's."""
    near = (height for height in (*storeys, fit.cell) if math.isclose(height, fit.rise, rel_tol=0.05))
    return replace(fit, rise=next(near, fit.rise))


def _with_variants(fits: Sequence[Fit]) -> list[list[Fit]]:
    """Gather the models that can stand in for one another at random, such as `floor`, `floor_b` and `floor_cracked`."""

    groups: list[list[Fit]] = []
    for fit in fits:
        if group := next((it for it in groups if _are_variants(it[0], fit)), None):
            group.append(fit)
        else:
            groups.append([fit])
    return groups


def _are_variants(one: Fit, other: Fit) -> bool:
    def is_whole(fit: Fit) -> bool:
        return fit.is_solid if fit.role == "wall" else fit.is_passable and fit.model.size[2] < fit.cell / 4

    def subject(fit: Fit) -> list[str]:
        return [word for word in _stem(fit.model) if word not in _WEAR_WORDS and len(word) > 1 and not word.isdigit()]

    return (
        (one.role, one.cell) == (other.role, other.cell)
        and [] != subject(one) == subject(other)
        and is_whole(one)
        and is_whole(other)
        and _color_gap(one, other) < OTHER_COLOR / 2
        and _gap_at_ends(one, other) < OTHER_COLOR
    )


def _weighted(variants: Sequence[Fit], space: Space) -> tuple[Piece, ...]:
    worn = [not _WEAR_WORDS.isdisjoint(fit.model.words) for fit in variants]
    weights = [_PLAIN_WEIGHT if any(worn) and not is_worn else 1 for is_worn in worn]
    return tuple(fit.piece(space, weight=weight) for fit, weight in zip(variants, weights, strict=True))


def _plain_type(variants: Sequence[Fit], space: Space) -> Found:
    fit = variants[0]
    keys = _keys(fit, space)
    if fit.role == "floor" and not _NATURE_WORDS.isdisjoint(fit.model.words) and _RIM_WORDS.isdisjoint(fit.model.words):
        keys["random_turns"] = True
    if fit.rise:
        keys["rise"] = round_length(round(fit.rise, 3) * space.units_per_meter)
    words = [word for word in fit.model.words if len(word) > 1 or len(variants) == 1]  # Not `floor_a` for a, b and c.
    return Found("_".join(words), keys, {"model": _weighted(variants, space)})


def _keys(fit: Fit, space: Space) -> RawMap:
    keys = {"role": fit.role, "size": round_length(fit.cell * space.units_per_meter), "color": to_hex(fit.color)}
    return keys if fit.role == "wall" or (fit.is_passable and _is_dry(fit)) else keys | {"walkable": False}


def _rank(fit: Fit) -> int:
    """A room gets the first floor, so that should be neither a lawn nor a trap."""
    if not (_NATURE_WORDS | _LIQUID_WORDS).isdisjoint(fit.model.words):
        return 1 if _is_dry(fit) else 3
    return 2 if fit.role == "floor" and (_GROUND_WORDS | {"pavement", "tile"}).isdisjoint(fit.model.words) else 0


def _is_dry(fit: Fit) -> bool:
    return _LIQUID_WORDS.isdisjoint(fit.model.words)


def _stem(model: Model) -> list[str]:
    return [word for word in model.words if word not in _PIECE_WORDS] or list(model.words)


def _plainness(fit: Fit) -> tuple[object, ...]:
    """What is plainer comes first: a wall without holes, a road without lamps, a name without additions."""
    model, bulk = fit.model, round(fit.model.size[2] / fit.cell, 1) if fit.role == "road" else 0
    return (not fit.is_solid, bulk, len(_stem(model)), len(model.triangles), model.file)


def _color_gap(one: Fit, other: Fit) -> float:
    return math.dist(one.color, other.color)


def _gap_at_ends(one: Fit, other: Fit) -> float:
    return math.dist(one.end_color or one.color, other.end_color or other.color)


def _look_alike(one: Fit, other: Fit) -> bool:
    return min(_gap_at_ends(one, other), _color_gap(one, other)) < OTHER_COLOR * 1.5
