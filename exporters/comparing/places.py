"""Names a place in a file's data as its reader would: the entity or entry, and the keys within that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...core.comparing.parts import Speaker
from ...core.model.level import Entity, Level
from ...core.values import Value, spell
from ..format import in_scene
from .items import holds_children, marks_of


class Directory:
    """The entities of a file's versions, by whatever the data may call them."""

    def __init__(self, levels: Iterable[Level], speaker: Speaker, index: int = 0, scene: str = "") -> None:
        """`index` and `scene` are the place and the name of one among a file's several scenes."""
        entities = [entity for level in levels for entity in level.entities][::-1]
        self.by_id = {entity.id: entity for entity in entities}
        self.by_name = {entity.name: entity for entity in entities}
        self.speaker, self.index, self.scene = speaker, index, scene
        self.scenes: dict[int, Directory] = {}
        """By the `id` of a scene's data in any version. Scenes may use the same ids and names for their entities."""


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
        if scene := self._of_scene(value, trail):
            return scene
        entity = self.directory.by_id.get(key) if self.trail and isinstance(value, dict) else None
        if entity and self._may_hold_entities:
            return self._of_entity(entity, trail)
        return replace(self, trail=trail, keys=(*self.keys, str(key)))

    def of_item(self, label: str, item: Value, position: int) -> "Place":
        marks, trail, directory = marks_of(item), (*self.trail, label), self.directory
        if scene := self._of_scene(item, trail):
            return scene
        numbered = f"{self.key or 'entry'}#{position}"
        entity = directory.by_id.get(str(marks.id)) or directory.by_name.get(str(marks.name or numbered))
        if entity and self._may_hold_entities:
            return self._of_entity(entity, trail)
        if self.entity is None and isinstance(item, dict):
            name = marks.name or marks.id
            return Place(directory, in_scene(f"Entry {spell(name) if name else numbered}", directory.scene), trail)
        return replace(self, trail=trail, keys=(*self.keys, str(marks.name or marks.type or position)))

    @property
    def _may_hold_entities(self) -> bool:
        return self.entity is None or holds_children(self.key)

    def _of_entity(self, entity: Entity, trail: tuple[str, ...]) -> "Place":
        title = in_scene(self.directory.speaker.title(entity), self.directory.scene)
        return Place(self.directory, title, trail, (), entity)

    def _of_scene(self, data: Value, trail: tuple[str, ...]) -> "Place | None":
        directory = self.directory.scenes.get(id(data))
        return Place(directory, in_scene("", directory.scene), trail) if directory else None
