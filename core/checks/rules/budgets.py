"""Levels that hold or cost more than the project's `[budgets]` allow."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...model.links import GEOMETRY_SETTINGS
from ...project.sections.budgets import MEBIBYTE, Budgets
from ...stats.costs import Cost, cost_of_content, cost_of_file
from ...values import Values
from ..findings import Finding
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("entity-budget", "A level has more entities, in all or of one kind, than its budget")
def too_many_entities(subject: Subject) -> Iterator[Finding]:
    budgets = subject.project.section(Budgets)
    if budgets.entities is not None:
        yield from _over(subject, len(subject.level.entities), budgets.entities, "entities", "entities")
    for kind, most in budgets.kinds.items():
        yield from _over(subject, len(subject.of_kind(kind)), most, f'entities of kind "{kind}"', f"kinds.{kind}")


@level_rule("tile-budget", "A level has more tiles than its budget")
def too_many_tiles(subject: Subject) -> Iterator[Finding]:
    if (most := subject.project.section(Budgets).tiles) is not None:
        yield from _over(subject, sum(count for _, count in subject.memo(_tiles)), most, "tiles", "tiles")


@level_rule("triangle-budget", "A level has more triangles than its budget")
def too_many_triangles(subject: Subject) -> Iterator[Finding]:
    if (most := subject.project.section(Budgets).triangles) is not None:
        yield from _over(subject, _cost(subject).triangles, most, "triangles", "triangles")


@level_rule("draw-call-budget", "A level is estimated to take more draw calls than its budget", WARNING)
def too_many_draw_calls(subject: Subject) -> Iterator[Finding]:
    if (most := subject.project.section(Budgets).draw_calls) is not None:
        yield from _over(subject, _cost(subject).draw_calls, most, "draw calls (estimated)", "draw_calls")


@level_rule("memory-budget", "A level is estimated to take more GPU memory than its budget", WARNING)
def too_much_memory(subject: Subject) -> Iterator[Finding]:
    if (most := subject.project.section(Budgets).gpu_memory) is not None:
        used = round(_cost(subject).gpu_bytes / MEBIBYTE, 2)
        yield from _over(subject, used, most, "MiB of meshes and textures (estimated)", "gpu_memory")


def _over(subject: Subject, used: float, most: float, what: str, key: str) -> Iterator[Finding]:
    if used > most:
        yield subject.finding(
            None, f"it has {used:,} {what}, and the budget is {most:,}. Cut down, or raise budgets.{key}"
        )


def _tiles(subject: Subject) -> list[tuple[Values, int]]:
    """Return each entry of a palette that is in use, with its number of tiles."""
    found = []
    for layer in subject.level.layers:
        counts = Counter(number for row in layer.get("rows") or () for number in row)
        found += [(layer["palette"][int(number) - 1], count) for number, count in counts.items() if number]
    return found


def _models(subject: Subject) -> Counter[str]:
    """Return how often each model is drawn, by its path from the project's root."""
    paths = [
        subject.value(entity, "model") or subject.project.kind(entity.kind).model for entity in subject.level.entities
    ]
    uses = Counter(path for path in paths if path and isinstance(path, str))
    if "tile_geometry" not in subject.level.settings:
        for entry, count in subject.memo(_tiles):
            if isinstance(model := entry.get("model"), str):
                uses[model] += count
    return uses


def _cost(subject: Subject) -> Cost:
    """This is not a memo, because the files may change while the level doesn't."""
    game, root, cost = subject.game, subject.project.root, Cost()
    file = game.files.get(subject.level.name)
    folder = file.parent if file else subject.project.levels_folder
    for name in map(subject.level.settings.get, GEOMETRY_SETTINGS):
        if folder and isinstance(name, str):
            unwritten = game.unwritten.get(Path(name).name)
            cost.add(cost_of_content(unwritten, folder / name) if unwritten else cost_of_file(folder / name))
    if root:
        for path, times in subject.memo(_models).items():
            cost.add(cost_of_file(root / path), times)
    return cost
