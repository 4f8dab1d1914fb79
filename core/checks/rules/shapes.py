"""Shapes that a game couldn't build, or that disagree with their size."""

from collections.abc import Iterator

from ...edits.reshaping import corrected_size
from ...geometry.outlines import fault_of
from ...geometry.shapes import POLYGON
from ...model.colliders import SHAPE_HASH, collision_file_name
from ...model.shape_fields import OUTLINE, SHAPE
from ...values import spell
from ..findings import DropValue, Finding, SetValue
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("unknown-shape", "An entity's shape is none that Levelsmith knows", WARNING)
def unknown_shapes(subject: Subject) -> Iterator[Finding]:
    for entity in subject.shaped:
        spec = subject.project.kind(entity.kind).shape_fields[SHAPE]
        if cause := spec.problem(entity.fields[SHAPE]):
            text = f"it is taken for a box, because of its shape: {cause}"
            yield subject.finding(entity, text, DropValue("Make It a Box", SHAPE, None))


@level_rule("bad-outline", "A polygon's outline is missing, crosses itself or has no area")
def bad_outlines(subject: Subject) -> Iterator[Finding]:
    for entity in subject.shaped:
        kind = subject.project.kind(entity.kind)
        if entity.fields[SHAPE] != POLYGON or OUTLINE not in kind.shape_fields:
            continue
        if (form := kind.form_in(entity.fields)) is None:
            text = f"a polygon needs an outline of {kind.shape_fields[OUTLINE].expected.wanted}. Choose its shape again"
            yield subject.finding(entity, text, DropValue("Make It a Box", SHAPE, None))
        elif fault := fault_of(form.corners):
            yield subject.finding(entity, f"its outline {fault}. Move or remove a corner")


@level_rule("missing-triangles", "A hull's or a mesh's triangles are not in the level's collision file")
def missing_triangles(subject: Subject) -> Iterator[Finding]:
    file, advice = collision_file_name(subject.level.name), "Export the level from the .blend that has its mesh"
    for entity in subject.shaped:
        if not subject.project.kind(entity.kind).is_mesh(entity.fields):
            continue
        usable = subject.level.find_triangles(entity.id, entity.fields)
        triangles = subject.level.find_node(entity.id) if subject.level.find_node else usable
        if usable and triangles is None:
            text = f"{file} has no node of its id, so the game won't find its triangles. Export the level again"
            yield subject.finding(entity, text)
        elif triangles is None:
            text = f"its triangles can't be read from {file}, so it is taken for a box. {advice}"
            yield subject.finding(entity, text, DropValue("Make It a Box", SHAPE, None))
        elif entity.fields.get(SHAPE_HASH, triangles.digest) != triangles.digest:
            text = f"{file} holds another version of its triangles. {advice}"
            yield subject.finding(entity, text, SetValue("Use That Version", SHAPE_HASH, triangles.digest))


@level_rule("shape-size", "An entity's size is not the bounding box of its shape", WARNING)
def sizes_that_are_not_bounds(subject: Subject) -> Iterator[Finding]:
    for entity in subject.shaped:
        kind = subject.project.kind(entity.kind)
        form, size = kind.form_in(entity.fields), kind.size_in(entity.fields)
        bounds = corrected_size(kind, entity.fields, subject.level.space)
        if form and size and bounds and kind.size_field:
            text = f"its {form.name} measures {spell(bounds)}, but its size is {spell(list(size))}. Make them agree"
            yield subject.finding(entity, text, SetValue("Fit the Size", kind.size_field.name, bounds))
