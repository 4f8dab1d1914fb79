"""Picture tiles that can't be drawn."""

from collections.abc import Iterator

from ...files.images import image_problem
from ...project.tile_pictures import picture_fault
from ..findings import Finding
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("bad-tile-picture", "A tile's image is missing or unreadable, or its keys make no sense", WARNING)
def bad_tile_pictures(subject: Subject) -> Iterator[Finding]:
    users: dict[str, str] = {}
    for entry in (
        entry for layer in subject.level.layers for entry in layer.get("palette") or () if entry.get("image")
    ):
        if fault := picture_fault(entry):
            yield subject.finding(None, f'the tile "{entry["name"]}" shows no picture. "{fault[0]}": {fault[1]}')
        else:
            users.setdefault(entry["image"], entry["name"])
    for path, name in users.items():
        if subject.project.root and (problem := image_problem(subject.project.root / path)):
            yield subject.finding(None, f'the image "{path}" of the tile "{name}" {problem}. Put an image there')
