"""The player's sphere: it stands, climbs, falls, and slides along what is in its way."""

import math
from collections.abc import Iterator
from itertools import product

from ..checks.boxes import EntityBox
from ..checks.tile_solids import STAIR_STEPS, TileBox, is_felt
from ..geometry.mesh_shape import MeshShape
from ..geometry.shapes import compass
from ..vectors import Vec3, add, scaled, subtract
from .boxes import Top, nearest_on_slope, top_over, tops_of, way_out
from .stage import Stage

_GRAVITY = 20
_SKIN = 1e-3
_SIDE_DEPTH = 0.1
"""How far in from a slope's edge the side of its mesh may be."""
_BEVEL = 0.15
"""How far in from the edge of a mesh's step its flat top may start."""
_UNEVEN = 0.01
_MOST_PUSHES = 6
_MOST_STRIDES = 64
_AROUND = compass(2)[::2]
_SWERVES = [math.radians(side * angle) for angle in (15, 30, 45, 60, 75) for side in (1, -1)]


class Body:
    def __init__(self, stage: Stage, feet: Vec3) -> None:
        self.stage, self.radius, self.feet = stage, stage.player.radius, feet
        self._come_to(feet)
        self._least_flatness = math.cos(math.radians(stage.player.slope)) - 1e-4
        self._falling = 0.0
        self._bare_floor: float | None = None
        """Someone who appears over nothing walks at that height, so that a level can be played before it has ground."""
        if self.ground_under(feet) is None:
            self._bare_floor = feet[2]
        self._is_appearing = True
        freed = self._pushed_clear(feet)
        self._is_appearing = False
        if freed and self.ground_under(freed) is not None:
            self.feet = freed

    @property
    def center(self) -> Vec3:
        return add(self.feet, (0, 0, self.radius))

    def advance(self, velocity: tuple[float, float], seconds: float) -> None:
        """Strides are shorter than the sphere is wide, so that no wall is too thin to stop it."""
        distance = math.hypot(*velocity) * seconds
        strides = math.ceil(2 * distance / self.radius)
        for _ in range(min(strides, _MOST_STRIDES)):
            self._stride(velocity[0] * seconds / strides, velocity[1] * seconds / strides)
        self._fall(seconds)

    def ground_under(self, feet: Vec3) -> float | None:
        """Return the height of the highest ground that is at most a step above the feet."""
        x, y, z = feet
        heights = [*self._collider_tops(feet), *self._tile_tops(feet)]
        if footing := self.stage.ground.footing_below(feet):
            heights.append(footing.height)
        art = self.stage.art_below((x, y, z + self._step))
        if art and (art.flatness >= self._least_flatness or art.height <= z + _SKIN):
            heights.append(art.height)
        return max(heights, default=self._bare_floor)

    def _stride(self, east: float, north: float) -> None:
        """Where the ground ends, take the nearest direction that still has some, as slowly as sliding would."""
        self._come_to(self.feet)
        for angle in (0, *_SWERVES):
            cos, sin = math.cos(angle), math.sin(angle)
            move = scaled((east * cos - north * sin, east * sin + north * cos, 0), cos)
            feet = self._pushed_clear(add(self.feet, move))
            if feet is None and self._pushed_clear(self.feet):
                return
            feet = feet or add(self.feet, move)  # Someone who appeared or fell where they don't fit can walk out.
            if (height := self.ground_under(feet)) is not None:
                follows = height > feet[2] or (not self._falling and feet[2] - height <= self._step)
                has_headroom = height <= feet[2] + _SKIN or self._pushed_clear((*feet[:2], height))
                if has_headroom and not self._hits_floor_above((*feet[:2], height)):
                    self.feet = (*feet[:2], height) if follows else feet
                return

    def _come_to(self, feet: Vec3) -> None:
        (x, y, z), reach = feet, 3 * self.radius
        self._tiles = self.stage.solids.within((x - reach, y - reach), (x + reach, y + reach))
        self._is_on_stairs = any(box.is_stairs and box.floor - _SKIN <= z <= box.top for box in self._tiles)
        self._step = self.stage.ground.step * (STAIR_STEPS if self._is_on_stairs else 1)

    def _hits_floor_above(self, feet: Vec3) -> bool:
        """Stairs need a stairwell, even in a floor that has no thickness."""
        is_rising = self._is_on_stairs and feet[2] > self.feet[2]
        return is_rising and self.stage.ground.is_covered(*feet, self._step + 2 * self.radius, self._step)

    def _tile_tops(self, feet: Vec3) -> Iterator[float]:
        """What is no higher than a step is walked over, however rough it is."""
        x, y, z = feet
        for box in self._tiles:
            if box.center[2] - box.half[2] <= z + self._step:
                is_low = box.top <= z + self._step
                tops = tops_of(box, x, y)
                if box.is_wall:
                    yield from (top.height for top in tops if top.height <= box.sill_for(z, self._step))
                    continue
                yield from (top.height for top in tops if is_low or self._is_stood_on(box, top, (x, y), z))

    def _tiles_beside(self, feet: Vec3) -> Iterator[EntityBox]:
        center = add(feet, (0, 0, self.radius))
        for box in self._tiles:
            if not box.is_wall and box.top > feet[2] + self._step and box.contains(center, self.radius):
                yield box

    def _wall_push_of(self, box: TileBox, feet: Vec3) -> Vec3 | None:
        x, y, z = feet
        if not (box.is_wall and isinstance(shape := box.inner, MeshShape)):
            return None
        for center in ((x, y, height) for height in box.probes(z, self._step, self.radius)):
            if not box.contains(center, self.radius):
                continue
            if self._is_appearing and shape.contains(center):
                return way_out(box, center, self.radius)
            for contact in shape.touches(center, self.radius - _SKIN):
                level, above = math.dist((x, y), contact[:2]), contact[2] - center[2]
                if level > _SKIN and is_felt(above, self.radius, box.is_shut):
                    return scaled((x - contact[0], y - contact[1], 0), math.sqrt(self.radius**2 - above**2) / level - 1)
        return None

    def _fall(self, seconds: float) -> None:
        x, y, z = self.feet
        height = self.ground_under(self.feet)
        self._falling += _GRAVITY * seconds
        z -= self._falling * seconds
        if height is None or z <= height:
            z, self._falling = self.feet[2] if height is None else height, 0
        self.feet = (x, y, z)

    def _pushed_clear(self, feet: Vec3) -> Vec3 | None:
        """Return the nearest place at the same height where the sphere touches no wall, or None if it is wedged."""
        for _ in range(_MOST_PUSHES):
            boxes = [*self.stage.colliders.near(*feet[:2]), *self._tiles_beside(feet)]
            pushes = [push for box in boxes for push in self._pushes_of(box, feet)]
            pushes += [self._wall_push_of(box, feet) for box in self._tiles]
            push = max(filter(None, (*pushes, *self._tile_pushes(feet))), key=lambda it: math.hypot(*it), default=None)
            if push is None:
                return feet
            if not math.isfinite(push[0]):
                break
            feet = add(feet, push)
        return None

    def _collider_tops(self, feet: Vec3) -> Iterator[float]:
        """Any collider bears someone who is on it already. Only a walkable one is climbed."""
        for box in self.stage.colliders.near(*feet[:2]):
            for top in tops_of(box, *feet[:2]):
                if self._is_stood_on(box, top, feet[:2], feet[2]):
                    yield top.height

    def _is_stood_on(self, box: EntityBox, top: Top, spot: tuple[float, float], height: float) -> bool:
        """Tell whether the top at a spot bears someone who comes from a height."""
        if top.height <= height + _SKIN:
            return True
        if top.height > height + self._step + _SKIN or not self.stage.value(box.entity, "walkable"):
            return False
        if top.flatness >= self._least_flatness:
            return True
        # A steep face of a mesh may be only the rounded edge of a step.
        beside = (add((*spot, 0), scaled(way, _BEVEL)) for way in (_AROUND if box.is_mesh else ()))
        treads = (it for x, y, _ in beside for it in tops_of(box, x, y) if it.flatness >= self._least_flatness)
        return any(top.height - _UNEVEN <= tread.height <= height + self._step + _SKIN for tread in treads)

    def _pushes_of(self, box: EntityBox, feet: Vec3) -> Iterator[Vec3 | None]:
        contacts = box.shape.contacts(add(feet, (0, 0, self.radius)), self.radius)
        yield next(filter(None, (self._push_of(box, feet, contact) for contact in contacts)), None)
        yield self._side_push_of(box, feet)

    def _push_of(self, box: EntityBox, feet: Vec3, contact: Vec3) -> Vec3 | None:
        center = add(feet, (0, 0, self.radius))
        away = subtract(center, contact)
        distance, level = math.hypot(*away), math.hypot(*away[:2])
        if distance >= self.radius - _SKIN:
            return None
        if self._is_a_step(box, contact, scaled(away, _SKIN / (level or 1)), feet[2]):
            return None
        if distance < 1e-6:
            return way_out(box, center, self.radius)
        if level < 0.05 * distance:  # A ceiling, which no move to the side gets clear of.
            return (math.inf, 0, 0)
        if box.is_mesh:  # The contact may be an edge, which unlike a plane ends: a longer push would throw the player.
            return scaled((away[0], away[1], 0), math.sqrt(self.radius**2 - away[2] ** 2) / level - 1)
        return scaled((away[0], away[1], 0), (self.radius - distance) * distance / level**2)

    def _is_a_step(self, box: EntityBox, contact: Vec3, outward: Vec3, height: float) -> bool:
        """Tell whether what the sphere touches has a top to stand on."""
        # Just inside, so that the line down meets the top and doesn't graze the side.
        inside = subtract(contact, outward)[:2]
        if not box.is_mesh:
            top = top_over(box, (*inside, contact[2])) or top_over(box, contact)
            return bool(top and self._is_stood_on(box, top, inside, height))
        # The sphere may have passed the face already. A top below the contact is a floor beside a thin wall.
        for spot in (inside, add(contact, outward)[:2]):
            top = top_over(box, (*spot, contact[2] - _UNEVEN))
            if top and top.height >= contact[2] - _UNEVEN and self._is_stood_on(box, top, spot, height):
                return True
        return False

    def _side_push_of(self, box: EntityBox, feet: Vec3) -> Vec3 | None:
        """A slope's collider is only a slab. A ramp's mesh gives it sides, and a plank's leaves room to pass under."""
        x, y, z = center = add(feet, (0, 0, self.radius))
        edge = nearest_on_slope(box, x, y)
        if edge is None or edge[2] <= feet[2] + self._step or not self.stage.value(box.entity, "walkable"):
            return None
        distance = math.dist((x, y), edge[:2])
        if not _SKIN < distance < self.radius - _SKIN:
            return None
        under = nearest_on_slope(box, x, y, _SIDE_DEPTH) or edge
        if not self.stage.has_mesh_between(center, (under[0], under[1], z)):
            return None
        return scaled((x - edge[0], y - edge[1], 0), self.radius / distance - 1)

    def _tile_pushes(self, feet: Vec3) -> Iterator[Vec3]:
        """A barred cell, such as water, is a square wall, except to someone who is in one already."""
        x, y, z = feet
        if self._is_barred(self.feet):
            return
        for tile in {floor.tile for floor in self.stage.ground.floors}:
            spans = (range(int((at - self.radius) // tile), int((at + self.radius) // tile) + 1) for at in (x, y))
            for i, j in product(*spans):
                near_x, near_y = min(max(x, i * tile), (i + 1) * tile), min(max(y, j * tile), (j + 1) * tile)
                distance = math.hypot(x - near_x, y - near_y)
                inside = (near_x + ((i + 0.5) * tile - near_x) * _SKIN, near_y + ((j + 0.5) * tile - near_y) * _SKIN, z)
                if distance < self.radius - _SKIN and self._is_barred(inside):
                    share = self.radius / distance - 1 if distance else math.inf
                    yield ((x - near_x) * share, (y - near_y) * share, 0) if distance else (math.inf, 0, 0)

    def _is_barred(self, feet: Vec3) -> bool:
        """A collider over such a tile is a bridge."""
        footing = self.stage.ground.footing_below(feet)
        if footing is None or footing.walkable:
            return False
        return all(height < footing.height - _SKIN for height in self._collider_tops(feet))
