"""A shape, its size and its outline, where some are a prefab's and the others an instance's."""

from ..geometry.shapes import BOX, POLYGON
from ..geometry.space import Space
from ..model.kinds import Kind
from ..model.shape_fields import OUTLINE, SHAPE
from ..values import Values
from .reshaping import corrected_size


def tied_names(kind: Kind) -> list[str]:
    """Return the fields that follow each other, in the order in which setting them leaves each as it was set."""
    if not (kind.size_field and kind.shape_fields):
        return []
    return [SHAPE, kind.size_field.name, *(kind.shape_fields.keys() & {OUTLINE})]


def agreeing(kind: Kind, values: Values, space: Space) -> Values:
    """Return the values as an entity of that shape has them: a box names no shape, and the size is the bounds."""
    shape = values.get(SHAPE, BOX)
    unused = [name for name in kind.shape_fields if shape == BOX or (name == OUTLINE and shape != POLYGON)]
    values = {name: value for name, value in values.items() if name not in unused}
    if kind.size_field and (bounds := corrected_size(kind, values, space)):
        values[kind.size_field.name] = bounds
    return values
