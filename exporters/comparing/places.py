"""Names a place in a file's data as its reader would: the entity or entry, and the keys within that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...core.comparing.parts import Speaker
from ...core.fields import spell
from ...core.level import Entity, Level, Value
from .items import holds_children, marks_of


class Directory:
    """The entities of a file's versions, by whatever the data may call them."""

    def __init__(self, levels: Iterable[Level], speaker: Speaker) -> None:
        entities = [entity for level in levels for entity in level.entities][::-1]
        self.by_id = {entity.id: entity for entity in entities}
        self.by_name = {entity.name: entity for entity in entities}
        self.speaker = speaker


@dataclass(frozen=True)
class Place:
    directory: Directory
    title: str
    trail: tuple[str, ...] = ()
    """From the root, with each list item under a label that is the same in every version."""
    keys: tuple[str, ...] = ()
    """From what the title names."""
    entity: Entity | None = None

    @property
    def key(self) -> str | None:
        return self.trail[-1] if self.trail else None

    @property
    def part(self) -> str:
        return ".".join(self.keys) or "it"

    def of_member(self, key: str, value: Value) -> "Place":
        trail = (*self.trail, str(key))
        entity = self.directory.by_id.get(key) if self.trail and isinstance(value, dict) else None
        if entity and self._may_hold_entities:
            return self._of_entity(entity, trail)
        return replace(self, trail=trail, keys=(*self.keys, str(key)))

    def of_item(self, label: str, item: Value, position: int) -> "Place":
        marks, trail, directory = marks_of(item), (*self.trail, label), self.directory
        numbered = f"{self.key or 'entry'}#{position}"
        entity = directory.by_id.get(str(marks.id)) or directory.by_name.get(str(marks.name or numbered))
        if entity and self._may_hold_entities:
            return self._of_entity(entity, trail)
        if self.entity is None and isinstance(item, dict):
            name = marks.name or marks.id
            return Place(directory, f"Entry {spell(name)}" if name else f"Entry {numbered}", trail)
        return replace(self, trail=trail, keys=(*self.keys, str(marks.name or marks.type or position)))

    @property
    def _may_hold_entities(self) -> bool:
        return self.entity is None or holds_children(self.key)

    def _of_entity(self, entity: Entity, trail: tuple[str, ...]) -> "Place":
        return Place(self.directory, self.directory.speaker.title(entity), trail, (), entity)
