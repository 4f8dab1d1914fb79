"""Values of a prefab's members that don't do in an instance what they do in the original."""

from collections import defaultdict
from collections.abc import Iterator

from ...model.level import Entity
from ...values import spell
from ..findings import Finding
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("shared-points", "A prefab's member has the same world points in instances that stand apart", WARNING)
def shared_points(subject: Subject) -> Iterator[Finding]:
    """A route is reported once for each member, however many points it has."""
    reported: set[tuple[str, str | None, str]] = set()
    for column in subject.columns:
        if not (column.spec and column.spec.role == "point"):
            continue
        twins: dict[tuple[str, str], list[Entity]] = defaultdict(list)
        for entity, value in column.rows():
            if entity and "/" in entity.id and value and value != column.spec.default:
                twins[entity.id.rpartition("/")[2], repr(value)].append(entity)
        for (member, _), (first, *others) in twins.items():
            apart = next((other for other in others if other.position != first.position), None)
            if apart and (member, column.component, column.name) not in reported:
                reported.add((member, column.component, column.name))
                yield subject.finding(
                    apart,
                    f"{column.label} is the same as that of its twin at {spell(list(first.position))}, because a point "
                    'in the world doesn\'t follow its instance. Override it, or give the field role = "offset"',
                )
