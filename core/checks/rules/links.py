"""Links that lead nowhere."""

from collections.abc import Iterator

from ..findings import Finding
from ..rule import level_rule
from ..subjects import Subject


@level_rule("broken-link", "A link's level or entity doesn't exist")
def broken_links(subject: Subject) -> Iterator[Finding]:
    for entity in subject.level.entities:
        for name, ref in entity.refs():
            if ref["level"] == subject.level.name and ref["entity"] not in subject.by_id:
                cause = f'{name} is a broken link: this level has no entity "{ref["entity"]}"'
                yield subject.finding(entity, f"{cause}. Choose another, or clear the field")
