"""Finds the entries of a scene, and how they hang together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from ....core.errors import ReadError
from ....core.project.layouts import Container, EntityList, Keys, Layout, Reference, join_keys
from ....core.values import Raw, RawMap, same_value, spell
from ...syntax import Document
from ...values import KeyPath, MapReader
from ..editing import has_key, part_at, value_at, without
from .folding import unfolded, wrapper_of


class _HasParent(Protocol):
    parent: Any


Linked = TypeVar("Linked", bound=_HasParent)


@dataclass(eq=False, slots=True)
class Node:
    """One map in a container, whether or not it is an entity."""

    document: Document
    container: Container
    path: KeyPath
    item: RawMap
    """As the file has it."""
    data: RawMap
    """Unfolded."""
    group: int | None
    """The first of the layout's lists that it fits."""
    holder: "Node | None"
    """The entry that it is nested in."""
    parent: "Node | None"
    id: str = ""
    """What the file calls it in references."""
    subject: str = "an entry"

    @property
    def key(self) -> int | str:
        return self.path[-1]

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


class Tree:
    def __init__(
        self, document: Document, path: KeyPath, scene: Raw, layout: Layout, untouched: Iterable[Node] = ()
    ) -> None:
        """`untouched` are entries of the text's last version that it still has."""
        self._untouched = {node.path: node for node in untouched}
        known = {node.id: node for node in self._untouched.values()}
        self.document, self.path, self.scene, self.layout = document, path, scene, layout
        self.nodes: dict[Container, list[Node]] = {}
        """In the file's order, where an entry comes before those that it holds."""
        for container in layout.containers:
            lists = [(group, part) for group, part in enumerate(layout.lists) if part.container == container]
            held, at = held_in(scene, container), (*path, *container.path)
            nodes = self.nodes[container] = list(self._walk(container, lists, held, at, None))
            described = lists[-1][1]
            for node in nodes:
                node.id = _id_of(node, described if node.group is None else layout.lists[node.group], layout, known)
            if container.parent or container.children:
                _find_parents(nodes, container)
        self._untouched.clear()  # They would keep the last version's text alive.

    @cached_property
    def all_nodes(self) -> list[Node]:
        return [node for nodes in self.nodes.values() for node in nodes]

    @cached_property
    def entities(self) -> list[Node]:
        return [node for node in self.all_nodes if node.group is not None]

    def _walk(
        self, container: Container, lists: list[tuple[int, EntityList]], held: Raw, at: KeyPath, holder: Node | None
    ) -> Iterator[Node]:
        if problem := shape_problem(held, container, is_nested=holder is not None):
            raise ReadError(problem, self.document.line_of(at))
        for key, item in members(held):
            if not isinstance(item, dict):
                continue
            data, path = unfolded(item, container), (*at, key)
            if (old := self._untouched.pop(path, None)) and old.container is container and old.data == data:
                group = old.group
            else:
                group = next((group for group, part in lists if fits(data, part)), None)
            node = Node(self.document, container, path, item, data, group, holder, holder)
            yield node
            if container.nested and (inner := value_at(data, container.nested)):
                yield from self._walk(container, lists, inner, node._path_to(container.nested), node)


def held_in(scene: Raw, container: Container) -> Raw:
    return part_at(scene, container.path)


def members(held: Raw) -> list[tuple[Raw, Raw]]:
    return list(held.items() if isinstance(held, dict) else enumerate(held if isinstance(held, list) else ()))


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
    if not is_nested and not any(isinstance(item, dict) for _, item in members(held)):
        return f"{place} holds {spell(members(held)[0][1])}, where the layout wants maps of keys and values"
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


def _id_of(node: Node, part: EntityList, layout: Layout, known: dict[str, Node]) -> str:
    if node.container.keyed_by and not (node.container.keyed_by == "name" and part.id):
        return str(node.key)
    if layout.ids == "index" and not part.id:
        return str(node.key)
    keys = part.id or part.name
    # To see how a number is spelled, the entry's text has to be parsed.
    old = known.get(str(value)) if type(value := value_at(node.data, keys)) is int else None
    return old.id if old and old.data == node.data else node.text(keys)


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
    rooted: set[Linked] = set()
    for start in nodes:
        chain: set[Linked] = set()
        link: Linked | None = start
        while link and link not in rooted:
            chain.add(link)
            if link.parent in chain:
                link.parent = None
            link = link.parent
        rooted |= chain


def parents_first(nodes: Iterable[Linked]) -> Iterator[Linked]:
    done: set[Linked] = set()
    for start in nodes:
        chain: list[Linked] = []
        link: Linked | None = start
        while link and link not in done:
            done.add(link)
            chain.append(link)
            link = link.parent
        yield from reversed(chain)
