"""To a game 1 and 1.0 are one value, and true is another, however deep in an entity they lie."""

from itertools import product

import pytest

from levelsmith.core.model.level import Entity, same_entity

NESTINGS = [lambda it: it, lambda it: [2, it], lambda it: {"in": [{"deep": it}]}]


@pytest.mark.parametrize("part", ["fields", "components", "extras"])
@pytest.mark.parametrize("nested", NESTINGS)
def test_only_a_boolean_differs_from_an_equal_number(part, nested):
    def entity(value):
        return Entity("a", "prop", "A", **{part: {"Health": {"max": nested(value)}}})

    for one, other in product([1, 1.0, True], repeat=2):
        assert same_entity(entity(one), entity(other)) == ((one is True) == (other is True))
