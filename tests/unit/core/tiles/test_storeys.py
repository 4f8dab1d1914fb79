"""Which layers make a storey."""

import math

import pytest

from levelsmith.core.tiles.storeys import storey_at, storeys_of


@pytest.mark.parametrize(
    ("heights", "tile", "floors"),
    [
        ([], 1, [0]),
        ([0, 0, 0.25, 0.5], 1, [0]),  # A pier within a step.
        ([3, 0, 3.25], 1, [0, 3]),
        ([0, 1], 1, [0, 1]),
        ([0, 1, 4], 4, [0, 4]),  # A dais in a hall.
        ([0, 2.5], 16, [0, 2.5]),  # Room to stand under it is enough, however large the tiles.
    ],
)
def test_layers_group_by_their_heights(heights, tile, floors):
    assert [storey.height for storey in storeys_of([(height, tile) for height in heights], 0.5)] == floors


def test_storeys_are_counted_from_the_ground():
    storeys = storeys_of([(height, 4) for height in (-4, 0, 4)], 0.5)
    assert [(it.label, it.ceiling) for it in storeys] == [("Cellar 1", 0), ("Ground", 4), ("Storey 1", math.inf)]
    assert [storey_at(storeys, height).number for height in (-9, 0, 3.9, 3.99999, 50)] == [-1, 0, 0, 1, 1]
