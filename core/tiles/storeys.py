"""How layers group into storeys. Their heights alone tell, so a level file needs no word of it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

HEADROOM_METERS = 2
_ROUNDING = 1e-4


class Storey(NamedTuple):
    number: int
    """0 is the one at height 0, and cellars are below that."""
    height: float
    """Of its floor, which is its lowest layer."""
    ceiling: float = math.inf
    """The height of the next storey."""

    @property
    def label(self) -> str:
        if self.number:
            return f"Storey {self.number}" if self.number > 0 else f"Cellar {-self.number}"
        return "Ground"

    def holds(self, height: float) -> bool:
        return self.height - _ROUNDING <= height < self.ceiling - _ROUNDING


def is_storey_high(rise: float, tile: float, step: float, units_per_meter: float) -> bool:
    """A pier, a dais or a table top is too low to be a storey of its own."""
    return rise > step + _ROUNDING and rise >= min(tile / 2, HEADROOM_METERS * units_per_meter) - _ROUNDING


def storeys_of(layers: Iterable[tuple[float, float]], step: float, units_per_meter: float = 1) -> list[Storey]:
    """Return at least one, from the lowest up. Each of `layers` is a height and a tile size."""
    floors: list[float] = []
    for height, tile in sorted(layers):
        if not floors or is_storey_high(height - floors[-1], tile, step, units_per_meter):
            floors.append(height)
    floors = floors or [0]
    first = -max(sum(height <= step for height in floors) - 1, 0)
    spans = zip(floors, [*floors[1:], math.inf], strict=True)
    return [Storey(number, *span) for number, span in enumerate(spans, first)]


def storey_at(storeys: list[Storey], height: float) -> Storey:
    """What is below them all counts to the lowest."""
    return next((storey for storey in storeys if storey.holds(height)), storeys[0])


def is_above(bottom: float, top: float, ceiling: float, step: float) -> bool:
    """Tell whether a thing belongs over a ceiling. A floor's slab does; a hanging lamp and a tower don't."""
    return top >= ceiling - step / 10 and bottom >= ceiling - step
