"""Curves that a game can't follow."""

from collections.abc import Iterator

from ...model import curves
from ...model.curves import Curve
from ...model.level import Entity
from ...values import same_value
from ..findings import Finding
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("stale-samples", "A curve's samples or automatic handles don't match its control points")
def stale_samples(subject: Subject) -> Iterator[Finding]:
    for entity, label, curve in _curves(subject):
        if curves.is_sampled_curve(curve) and not same_value(curve, curves.completed(curve)):
            cause = f"{label}: its samples don't match its points"
            yield subject.finding(entity, f"{cause}. Export the level again, or run `levelsmith convert` on the file")


@level_rule("empty-curve", "A curve has no spline, or one with a single point", WARNING)
def empty_curves(subject: Subject) -> Iterator[Finding]:
    for entity, label, curve in _curves(subject):
        if min((len(spline["points"]) for spline in curve), default=0) < 2:
            yield subject.finding(entity, f"{label} has nothing to follow. Give each spline two points or more")


def _curves(subject: Subject) -> Iterator[tuple[Entity | None, str, Curve]]:
    for column in subject.columns:
        if column.spec and column.spec.is_curve:
            yield from ((entity, column.label, value) for entity, value in column.rows() if curves.is_curve(value))
