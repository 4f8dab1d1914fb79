"""Finds the entries of a scene, and how they hang together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

from ....core.comparing.poses import Pose
from ....core.errors import ReadError
from ....core.geometry.affine import Affine
from ....core.model.level import Entity
from ....core.project.layouts import Container, EntityList, Keys, Layout, Reference, join_keys
from ....core.values import Raw, RawMap, same_value, spell
from ...syntax import Document
from ...values import KeyPath, MapReader
from ..editing import has_key, members, part_at, value_at, without
from .folding import unfolded, wrapper_of


class _HasParent(Protocol):
    parent: Any


Linked = TypeVar("Linked", bound=_HasParent)


class Fault(NamedTuple):
    message: str
    fatal: bool = False
    """The engine would fail to load the file, or misread it."""


class Frame(NamedTuple):
    """Where an entry is in the world, for its children."""

    matrix: Affine
    pose: Pose
    depth: int = 0
    reach: float = 0
    """The length of the way from the top of its hierarchy, along which an error in a rotation grows."""


class Placed(NamedTuple):
    """An entity's place in the world. It holds for as long as the entity and the frame above it stay the same."""

    local: Entity
    above: Frame | None
    world: Entity
    frame: Frame | None
    """Only a parent has one."""


@dataclass(eq=False, slots=True)
class Node:
    """One map in a container, whether or not it is an entity."""

    document: Document
    container: Container
    path: KeyPath
    key: int | str
    """The last of the path."""
    item: RawMap
    """As the file has it."""
    data: RawMap
    """Unfolded."""
    part: EntityList | None
    """The first of the layout's lists that it fits."""
    holder: "Node | None"
    """The entry that it is nested in."""
    parent: "Node | None"
    id: str = ""
    """What the file calls it in references."""
    entity: Entity | None = None
    """What it is read as, with its own transform and an id that need not be unique."""
    placed: Placed | None = None
    faults: tuple[Fault, ...] | None = None
    subject: str = "an entry"

    def error(self, cause: str, keys: Keys = ()) -> ReadError:
        return ReadError(f"{self.subject}: {cause}", self.document.line_of(self._path_to(keys)))

    def reader(self) -> MapReader:
        return MapReader(self.document, self.path, self.item, self.subject)

    def text(self, keys: Keys) -> str:
        """A name or id such as `007` that was left unquoted is taken as it is spelled."""
        value = value_at(self.data, keys)
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, list | dict):
            raise self.error(f'"{keys[-1]}" is {spell(value)}, which is not text', keys)
        try:
            return self.document.spelling(self._path_to(keys))
        except LookupError:  # It is in a component, which stands elsewhere in the file.
            return str(value)

    def _path_to(self, keys: Keys) -> KeyPath:
        wrapper = wrapper_of(self.item, self.container.inside)
        steps = (_step(key, value_at(self.data, keys[:at])) for at, key in enumerate(keys))
        return (*self.path, *([wrapper] if wrapper else ()), *steps)


Untouched = Iterable[Node | None]
"""For each entry of a text that was just written, its node in the base, if it was handed on as it was."""


class Tree:
    def __init__(self, document: Document, path: KeyPath, scene: Raw, layout: Layout, untouched: Untouched) -> None:
        self.document, self.path, self.scene, self.layout = document, path, scene, layout
        self._untouched = iter(untouched)
        self.nodes: dict[Container, list[Node]] = {}
        """In the file's order, where an entry comes before those that it holds."""
        for container in layout.containers:
            lists = [part for part in layout.lists if part.container == container]
            nodes = self.nodes[container] = []
            self._walk(nodes, lists, part_at(scene, container.path), (*path, *container.path), None)
            for node in nodes:
                if not node.id or layout.ids == "index":
                    node.id = _id_of(node, layout)
            if container.parent or container.children:
                _find_parents(nodes, container)
        del self._untouched  # They would keep the last version's text alive.

    @cached_property
    def all_nodes(self) -> list[Node]:
        return [node for nodes in self.nodes.values() for node in nodes]

    @cached_property
    def entities(self) -> list[Node]:
        return [node for node in self.all_nodes if node.part]

    def _walk(self, nodes: list[Node], lists: list[EntityList], held: Raw, at: KeyPath, holder: Node | None) -> None:
        container = lists[0].container
        if problem := shape_problem(held, container, is_nested=holder is not None):
            raise ReadError(problem, self.document.line_of(at))
        for key, item in members(held):
            if not isinstance(item, dict):
                continue
            old = next(self._untouched, None)
            data = old.data if old and old.item is item else unfolded(item, container)
            node = Node(self.document, container, (*at, key), key, item, data, None, holder, holder)
            is_same = old and old.container is container and (old.data is data or old.data == data)
            if old and is_same and not (container.keyed_by and old.key != key):
                node.part, node.id, node.entity, node.placed = old.part, old.id, old.entity, old.placed
                if not old.faults or old.key == key:  # They may name it by its number.
                    node.faults = old.faults
            else:
                node.part = next((part for part in lists if fits(data, part)), None)
            nodes.append(node)
            if container.nested and (inner := value_at(data, container.nested)):
                self._walk(nodes, lists, inner, node._path_to(container.nested), node)


def shape_problem(held: Raw, container: Container, *, is_nested: bool = False) -> str | None:
    """Say why a value can't be the container. Null and an empty map are an empty list."""
    place = f'"{join_keys(container.nested if is_nested else container.path)}"'
    place = place if container.path or is_nested else "the file's root"
    wanted = f"a map by {container.keyed_by}" if container.keyed_by else "a list"
    if held is None or held in ([], {}):
        return None
    if not isinstance(held, dict if container.keyed_by else list):
        found = "a map" if isinstance(held, dict) else "a list" if isinstance(held, list) else spell(held)
        hint = '. If its keys are the entries\' ids, add keyed_by = "id"' if isinstance(held, dict) else ""
        return f"{place} is {found}, where the layout wants {wanted}{hint}"
    items = held.values() if isinstance(held, dict) else held
    if not is_nested and not any(isinstance(item, dict) for item in items):
        return f"{place} holds {spell(next(iter(items)))}, where the layout wants maps of keys and values"
    return None


def fits(data: RawMap, part: EntityList) -> bool:
    # Every entry is tried against every list, and most lists have only one sort of mark.
    if part.has and not all(has_key(data, keys) for keys in part.has):
        return False
    return not part.match or all(same_value(value_at(data, keys), value) for keys, value in part.match.items())


def named_by(value: Raw, reference: Reference) -> str | None:
    """Return the id in one reference."""
    if reference.item:
        value = value.get(reference.item) if isinstance(value, dict) else None
    return str(value).removeprefix(reference.prefix) if isinstance(value, str | int) else None


def points_by_index(data: RawMap, container: Container, layout: Layout) -> bool:
    """Tell whether an entry names others by their indices, as it does its parent, in places that no layout knows."""
    marks = {reference.item for reference in (container.parent, container.children) if reference and reference.item}

    def has_mark(value: Raw) -> bool:
        is_reference = isinstance(value, dict) and len(value) == 1 and value.keys() <= marks
        return is_reference or any(has_mark(item) for _, item in members(value))

    return layout.ids == "index" and bool(marks) and has_mark(without(data, container.paths))


def targets(nodes: list[Node], reference: Reference) -> dict[str | None, Node]:
    """Return the entries by what such references hold of them. Of two with one id, the first counts."""
    ids = ((str(value_at(node.data, reference.target)) if reference.target else node.id, node) for node in nodes[::-1])
    return {id: node for id, node in ids if id}


def _step(key: str, holder: Raw) -> int | str:
    return int(key) if isinstance(holder, list) and has_key(holder, (key,)) else key


def _id_of(node: Node, layout: Layout) -> str:
    part = node.part or layout.last_list_in(node.container)
    if node.container.keyed_by and not (node.container.keyed_by == "name" and part.id):
        return str(node.key)
    if layout.ids == "index" and not part.id:
        return str(node.key)
    return node.text(part.id or part.name)


def _find_parents(nodes: list[Node], container: Container) -> None:
    if children := container.children:
        by_id = targets(nodes, children)
        for node in nodes:
            for _, item in members(value_at(node.data, children.keys)):
                if (child := by_id.get(named_by(item, children))) and child.parent is None:
                    child.parent = node
    if parent := container.parent:
        by_id = targets(nodes, parent)
        for node in nodes:
            node.parent = by_id.get(named_by(value_at(node.data, parent.keys), parent), node.parent)
    break_loops(nodes)


def break_loops(nodes: Iterable[Linked]) -> None:
    """No engine could place an entry that is its own ancestor, and some mark a root so."""
    met_from: dict[Linked, Linked] = {}
    for start in nodes:
        link: Linked | None = start
        while link and link not in met_from:
            met_from[link] = start
            if met_from.get(link.parent) is start:
                link.parent = None
            link = link.parent
