"""Tells from a model's shape alone how it can fill a cell, and from many models how large the cell is.

Lengths that are compared with a bare number are shares of the cell.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

from ..geometry.numbers import round_length
from ..geometry.space import Space
from ..project.tile_parts import OPEN_SIDES, PIECES, Piece
from ..vectors import Vec3, multiply, vec3
from .models import Hit, Model, cover, spread

_SIDES = ((1, -1), (0, 1), (1, 1), (0, -1))
"""The axis and the sign of the front, and of the sides that follow it anticlockwise."""
_BACK = 2
_SLACK = 0.03
_SAMPLES = 32
_KERB, _STEP = 0.006, 0.12
"""The least difference in height that marks a road, and the most that is still ground."""
_SMALLEST_CELL = 0.2
_TILE_WORDS = {"floor", "ground", "road", "tile", "wall"}
WALL_WORDS = {"barrier", "fence", "hedge", "railing", "wall"}
_STAIR_WORDS = {"ramp", "slope", "stair", "staircase", "stairs", "steps"}
_THIN = 0.35
_WHOLE = 0.88
"""The least share of its cell that a floor covers."""
OTHER_COLOR = 0.12
"""The distance between two sRGB colours from which they count as different."""

_Profiles = dict[int, Sequence[Sequence[float]]]
"""For each side of a cell, a height or a colour at each point along it."""


class Section(NamedTuple):
    """Where an arm is cut off, at the side of its cell."""

    middle: float
    width: float
    foot: float
    top: float

    def matches(self, other: "Section | Opening") -> bool:
        return (
            isinstance(other, Section)
            and math.isclose(self.top, other.top, rel_tol=0.08)
            and math.isclose(self.width, other.width, rel_tol=0.2, abs_tol=self.top * 0.02)
        )


class Opening(NamedTuple):
    """Which points along a side of a cell are road."""

    points: tuple[bool, ...]

    def matches(self, other: "Section | Opening") -> bool:
        return isinstance(other, Opening) and _agreement(self.points, other.points) > 0.85


@dataclass(frozen=True)
class Fit:
    model: Model
    role: str
    cell: float
    center: Vec3
    """The model's point that belongs on the middle of the cell, at the layer's height."""
    color: Vec3
    sides: frozenset[int] = frozenset()
    """Those towards which it goes on. For stairs, the one towards which they climb."""
    joint: Section | Opening | None = None
    rise: float = 0
    fill: float = 1
    """The share of a wall's face, or of a road's cell, that isn't holes."""
    is_passable: bool = True
    end_color: Vec3 | None = None
    """Where it meets its neighbours. A gate or a zebra crossing changes either this or `color`, but seldom both."""
    stretch: Vec3 = (1, 1, 1)
    """Along the model's own axes, if it is made for a cell of another size."""
    half_turns: int = 0

    @property
    def part(self) -> str:
        return self._part_and_turns()[0]

    @property
    def is_solid(self) -> bool:
        return self.fill > 0.97

    @property
    def is_thin_wall(self) -> bool:
        joint = self.joint
        return self.role == "wall" and isinstance(joint, Section) and joint.width <= min(self.cell * _THIN, joint.top)

    @property
    def faces_left(self) -> bool:
        """Tell whether a straight wall, once turned, has most of its faces, and so its detail, towards -X."""
        axis, sign = _SIDES[(1 - self._part_and_turns()[1]) % 4]
        sides = [round(sign * normal[axis]) for normal in self.model.normals()]
        return sum(it < 0 for it in sides) > 1.5 * sum(it > 0 for it in sides)

    def piece(self, space: Space, scale: Vec3 = (1, 1, 1), weight: float = 1) -> Piece:
        """`scale` is along the model's own axes."""
        scale, turns = multiply(scale, self.stretch), self._part_and_turns()[1] + 2 * self.half_turns
        # An origin that is all but right was meant to be: a stone or a leaf sticks out on one side.
        center = (at if abs(at) > self.cell * 0.01 else 0 for at in self.center)
        offset = space.offset_to_game(vec3(-at * by for at, by in zip(center, scale, strict=True)))
        tidy = vec3(round_length(round(part, 3)) for part in offset)
        return Piece(self.model.file, 0, tidy, space.axes.swap(scale), weight).turned(turns, space)

    def _part_and_turns(self) -> tuple[str, int]:
        wanted = {"model": (_BACK,)} if self.role == "stairs" else dict(zip(PIECES, OPEN_SIDES, strict=True))
        return next(
            (part, turns)
            for (part, sides), turns in product(wanted.items(), range(4))
            if {(side + turns) % 4 for side in self.sides} == set(sides)
        )


def cell_size(models: Sequence[Model]) -> float | None:
    """Return the length that most floors and walls share, or None if nothing looks like either."""
    votes = [vote for model in models for vote in _votes(model) if vote[0] >= _SMALLEST_CELL]
    camps = [[vote for vote in votes if math.isclose(vote[0], size, rel_tol=_SLACK)] for size, _ in sorted(votes)]
    camps = [camp for camp in camps if sum(weight for _, weight in camp) >= 2]
    if not camps:
        return None
    # Kits have many halves and small square things, so larger models count for more.
    sizes = [size for size, _ in max(camps, key=lambda camp: sum(size * weight for size, weight in camp))]
    # Stones stick out of some models, so one that is of a round length knows best.
    spellings = ((float(f"{size:.{digits}g}"), size) for digits in (1, 2, 3, 4) for size in (median(sizes), min(sizes)))
    return next(tidy for tidy, size in spellings if math.isclose(tidy, size, rel_tol=0.004))


def _votes(model: Model) -> Iterator[tuple[float, float]]:
    (short, long), height = sorted(model.size[:2]), model.size[2]
    hint = 1 if _TILE_WORDS.isdisjoint(model.words) else 2
    if short > long * (1 - _SLACK):
        if long and cover(model.view(2)) > 0.9:
            yield long, (3 if height < long * 0.15 else 0.5) * hint
    elif any(fit.is_thin_wall and fit.part == "straight" for fit in _arm_fits(model, long)):
        yield long, 2 * hint


def fits_of(model: Model, cell: float) -> list[Fit]:
    """Return the ways in which a model may be a tile, the likeliest first. A prop has none."""
    if stairs := _stairs(model, cell):
        return [stairs]
    for size in (cell, cell / 2, cell * 2):
        fits = list(_ground_fits(model, size))
        is_slab = model.size[2] < size * 0.35 and min(model.size[:2]) <= size * (1 + _SLACK)
        if fits and (size == cell or (fits[-1].is_passable and is_slab)):
            return fits
    return _arm_fits(model, cell)


def arch_fit(model: Model, wall: Fit) -> Fit | None:
    """Return an arch that was made to stand by itself as a doorway of a wall, shrunk to its length."""
    length = max(model.size[:2])
    fits = _arm_fits(model, length) if 1 - _SLACK <= length / wall.cell <= 2.1 else []
    arch = next((it for it in fits if it.part == "straight" and it.is_passable and it.is_thin_wall), None)
    scale = round(wall.cell / length, 3) if length > wall.cell * (1 + _SLACK) else 1
    is_as_high = 0.85 <= model.size[2] * scale / wall.model.size[2] <= 1.6
    return replace(arch, cell=wall.cell, stretch=(scale, scale, scale)) if arch and is_as_high else None


def post_fit(model: Model, wall: Fit) -> Fit | None:
    """Return a model as the pillar of a wall, if it is as high, about square, and thick enough to hide a joint."""
    (short, long), height = sorted(model.size[:2]), model.size[2]
    fits = (
        isinstance(wall.joint, Section)
        and not _is_hung(model, wall.cell)
        and 0.97 <= height / wall.joint.top <= 1.15
        and max(wall.joint.width * 0.95, long * 0.85) <= short
        and long <= min(wall.cell * 0.45, height * 0.6, max(wall.joint.width * 2.5, wall.cell * 0.2))
        and cover(model.view(0)) > 0.55
    )
    center = (model.middle(0), model.middle(1), _foot(model, wall.cell))
    return Fit(model, "wall", wall.cell, center, model.color_of(model.view(0))) if fits else None


def _is_hung(model: Model, cell: float) -> bool:
    if math.isclose(model.low[2], -cell / 2, rel_tol=_SLACK):
        return False  # Its origin is in the middle of a cube.
    return model.low[2] > cell * 0.1 or -model.low[2] > max(cell * 0.1, model.high[2] * 2)


def _foot(model: Model, cell: float) -> float:
    """A kit's heights agree with each other, so an origin near the ground stays as it is."""
    return 0 if abs(model.low[2]) <= cell * 0.1 else model.low[2]


def _stairs(model: Model, cell: float) -> Fit | None:
    """Only a name tells short stairs from an armchair, and stairs with high banisters from a bed."""
    is_named = not _STAIR_WORDS.isdisjoint(model.words)
    for side, (axis, sign) in enumerate(_SIDES) if is_named or max(model.size[:2]) > cell * 0.9 else ():
        length, width = model.size[axis] / cell, model.size[1 - axis] / cell
        if not (0.45 <= length <= 2.1 and 0.3 <= width <= 2.1 and model.size[2] >= cell * 0.2):
            continue
        # Three lines up the middle pass between the banisters.
        along, lines = model.across(axis, 24), spread(model.middle(1 - axis), width * cell * 0.45, 3)
        grid = model.probe(2, along, lines) if axis == 0 else zip(*model.probe(2, lines, along), strict=True)
        treads = [[max(hits) for hits in row] for row in grid if all(row)][::sign]
        heights = [model.low[2], *(min(row).depth for row in treads)]
        rise = heights[-1] - heights[0]
        if (
            len(treads) >= len(along) * 0.7
            and rise >= max(cell * 0.2, 0 if is_named else model.size[2] * 0.45)
            and all(-0.04 <= (upper - lower) / rise <= 0.4 for lower, upper in pairwise(heights))
            and 0.3 <= (heights[len(heights) // 2] - heights[0]) / rise <= 0.8
            and median(max(row).depth - min(row).depth for row in treads) < rise * 0.05
        ):
            center = [model.middle(0), model.middle(1), _foot(model, cell)]
            center[axis] += sign * (length - 1) * cell / 2  # Whatever their length, they end at the next cell.
            top = model.high[2] if model.high[2] - heights[-1] < rise * 0.04 else heights[-1]
            color = model.color_of(row[1] for row in treads)
            return Fit(model, "stairs", cell, vec3(center), color, frozenset([side]), rise=top - center[2])
    return None


def _ground_fits(model: Model, cell: float) -> Iterator[Fit]:
    """Yield a model that covers its cell as a road, if its sides have openings, and then as what else it is."""
    x, y = (_square_center(model, axis, cell) for axis in (0, 1))
    if x is None or y is None:
        return
    grid = model.probe(2, spread(x, cell, _SAMPLES), spread(y, cell, _SAMPLES))
    tops = [max(hits, default=None) for row in grid for hits in row]
    if cover(tops) < 0.75:  # A round bend is a quarter of a disc.
        return
    rims = [[row[0] for row in grid], grid[-1], [row[-1] for row in grid], grid[0]]
    rim_heights = sorted(max(hits).depth for rim in rims for hits in rim if hits) or [model.high[2]]
    ceiling = rim_heights[len(rim_heights) // 4] + cell * _STEP
    ground = [hit for hit in tops if hit and hit.depth <= ceiling]
    level = median(hit.depth for hit in ground) if ground else ceiling - cell * _STEP
    is_block = level - model.low[2] > cell * 0.45
    if is_block and min(cover(model.view(0)), cover(model.view(1))) < 0.6:
        return  # It stands on legs.
    center = (x, y, level if abs(level) > cell * _STEP else 0)
    edges = [[max((hit for hit in hits if hit.depth <= ceiling), default=None) for hits in rim] for rim in rims]
    if cover(tops) >= _WHOLE and len(ground) < len(tops) * 0.7:
        # A house that brings its own ground takes the floor's place, or the two would flicker against each other.
        role = "floor" if level - model.low[2] < cell * _STEP and len(ground) > len(tops) * 0.1 else "prop"
        yield Fit(model, role, cell, (x, y, _foot(model, cell)), model.color_of(tops), is_passable=False)
        return
    if openings := _openings(model, edges, cell):
        middle = slice(_SAMPLES // 3, -_SAMPLES // 3)
        color = model.color_of(max(hits, default=None) for row in grid[middle] for hits in row[middle])
        ends = (hit for side, it in openings.items() for hit, on in zip(edges[side], it.points, strict=True) if on)
        sides, joint = frozenset(openings), max(openings.values())
        yield Fit(model, "road", cell, center, color, sides, joint, fill=cover(tops), end_color=model.color_of(ends))
    if cover(tops) < _WHOLE:
        return
    if is_block and level > cell * _STEP:
        yield Fit(model, "wall", cell, (x, y, _foot(model, cell)), model.color_of(model.view(0)))
    yield Fit(model, "floor", cell, center, model.color_of(ground))


def _square_center(model: Model, axis: int, cell: float) -> float | None:
    """Branches and eaves may hang over the cell, which then shows as corners that are a cell apart."""
    if abs(model.size[axis] / cell - 1) <= _SLACK:
        return model.middle(axis)
    guesses = (0, model.low[axis] + cell / 2, model.high[axis] - cell / 2, model.middle(axis))
    for center in guesses if 1 < model.size[axis] / cell < 1.3 else ():
        ends = (center - cell / 2, center + cell / 2)
        if all(any(abs(point[axis] - end) < cell * 0.002 for point in model.points) for end in ends):
            return center
    return None


def _openings(model: Model, edges: list[list[Hit | None]], cell: float) -> dict[int, Opening]:
    """A side is open if its middle differs from its two ends: in height, or on a flat tile in colour."""
    whole = {side: [hit for hit in edge if hit] for side, edge in enumerate(edges) if all(edge)}
    heights: _Profiles = {side: [(hit.depth,) for hit in edge] for side, edge in whole.items()}
    colors: _Profiles = {side: model.colors_at(edge) for side, edge in whole.items()}
    for (profiles, least), verge in product(((heights, cell * _KERB), (colors, OTHER_COLOR)), (3, 1)):
        openings = {side: it for side, profile in profiles.items() if (it := _opening(profile, least, verge))}
        if openings and all(it.matches(max(openings.values())) for it in openings.values()):
            return openings
    return {}


def _opening(profile: Sequence[Sequence[float]], least: float, verge: int) -> Opening | None:
    ends = [median(parts) for parts in zip(*profile[:verge], *profile[-verge:], strict=True)]
    points = tuple(math.dist(value, ends) > least for value in profile)
    has_verges = not points[verge // 2] and not points[-1 - verge // 2]
    is_open = has_verges and sum(points) >= len(points) / 8 and _agreement(points, points[::-1]) > 0.85
    return Opening(points) if is_open else None


def _agreement(these: Sequence[bool], those: Sequence[bool]) -> float:
    return sum(this == that for this, that in zip(these, those, strict=True)) / len(these)


def _arm_fits(model: Model, cell: float) -> list[Fit]:
    """Find the centres from which narrow arms reach to the middles of the cell's sides, as walls and rails do."""
    if _is_hung(model, cell) or not 0.47 <= max(model.size[:2]) / cell <= 1 + _SLACK:
        return []
    sections = [_section(model, side, cell) for side in range(4)]
    guesses = [
        (
            *(it.middle for it, (along, _) in zip(sections, _SIDES, strict=True) if along != axis),
            *(model.middle(axis), model.low[axis] + cell / 2, model.high[axis] - cell / 2),
        )
        for axis in (0, 1)
    ]
    found: dict[frozenset[int], tuple[float, ...]] = {}
    for center in product(*guesses):
        reaches = [(sign * (model.middle(axis) - center[axis]) + model.size[axis] / 2) / cell for axis, sign in _SIDES]
        arms = frozenset(side for side, reach in enumerate(reaches) if abs(reach - 0.5) <= _SLACK / 2)
        if (
            arms
            and all(-_SLACK <= reach <= 0.42 for side, reach in enumerate(reaches) if side not in arms)
            and all(abs(sections[side].middle - center[1 - _SIDES[side][0]]) <= cell * _SLACK for side in arms)
            and all(sections[side].matches(sections[min(arms)]) for side in arms)
        ):
            found.setdefault(arms, center)
    likeliest = sorted(found, key=lambda arms: (-len(arms), math.hypot(*found[arms])))
    fits = (_arm_fit(model, cell, found[arms], arms, sections[min(arms)]) for arms in likeliest)
    return [fit for fit in fits if fit]


def _section(model: Model, side: int, cell: float) -> Section:
    axis, sign = _SIDES[side]
    end = model.high[axis] if sign > 0 else model.low[axis]
    near = [point for point in model.points if abs(point[axis] - end) <= cell * _SLACK]
    low, high = min(point[1 - axis] for point in near), max(point[1 - axis] for point in near)
    heights = [point[2] - model.low[2] for point in near]
    return Section((low + high) / 2, high - low, min(heights), max(heights))


def _arm_fit(model: Model, cell: float, spot: Sequence[float], arms: frozenset[int], joint: Section) -> Fit | None:
    center, width, top = (spot[0], spot[1], _foot(model, cell)), joint.width / cell, joint.top / cell
    if top <= _STEP:
        is_strip = 0.1 <= width <= 0.85 and model.size[2] <= cell * 0.2
        return Fit(model, "road", cell, center, model.color_of(model.view(2)), arms, joint) if is_strip else None
    has_only_rails = joint.foot > joint.top * 0.6  # So has a table, seen from its end.
    if width > 0.65 or joint.top < model.size[2] * 0.45 or (has_only_rails and WALL_WORDS.isdisjoint(model.words)):
        return None
    axis = _SIDES[min(arms)][0]
    heights = spread(model.low[2] + joint.top / 2, joint.top, 16)
    columns = model.probe(1 - axis, model.across(axis, 24), heights)
    face = [max(hits, default=None) for column in columns for hits in column]
    # A way through is a fifth of the cell wide, and clear from just above a threshold to past half the wall's height.
    clear = "".join(" " if any(column[1:9]) else "|" for column in columns)
    is_passable = top >= 0.45 and "|" * 5 in clear
    fit = Fit(model, "wall", cell, center, model.color_of(face), arms, joint, fill=cover(face), is_passable=is_passable)
    ends = (max(hits, default=None) for column in (*columns[:2], *columns[-2:]) for hits in column)
    return replace(fit, end_color=model.color_of(ends))
