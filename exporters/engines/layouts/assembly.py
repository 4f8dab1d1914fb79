"""Puts a container's entries in their places, with every reference of their hierarchy whole."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from ....core.bulk import Memo
from ....core.edits.relabelling import UniqueNames
from ....core.errors import LevelError
from ....core.limits import MAX_DEPTH
from ....core.project.layouts import Container, Layout, Reference
from ....core.values import Raw, RawMap
from ...syntax import Edited
from ..editing import has_key, members, value_at, with_value, without_key
from .components import ComponentFiller
from .context import Context, Member
from .folding import folded, unfolded
from .siblings import Siblings
from .tree import Node, named_by, points_by_index, targets

_NO_PARENT: dict[type, Raw] = {int: 0, str: ""}
_DEEPEST_NESTING = MAX_DEPTH // 3


class Assembly:
    def __init__(
        self,
        layout: Layout,
        container: Container,
        nodes: list[Node],
        held: Raw,
        entries: list[Member],
        context: Context,
    ) -> None:
        """The new ones among the `entries` come in their order."""
        self.layout, self.container, self.nodes, self.held, self.entries = layout, container, nodes, held, entries
        self.keys = dict(self._new_keys()) if container.keyed_by else {}
        self._context = context
        self._targets: Memo[Reference, dict[str | None, Node]] = Memo(partial(targets, nodes))
        self.by_node = {member.node: member for member in entries if member.node}
        self.order: list[Member] = []
        """The entries as they come in the file."""
        self._stored: defaultdict[Node | None, dict[Raw, Node]] = defaultdict(dict)
        for node in nodes:
            self._stored[node.holder][node.key] = node
        self._arrivals: defaultdict[Member | None, list[Member]] = defaultdict(list)
        for member in filter(self._has_moved, entries):
            self._arrivals[member.parent].append(member)

    def filled(self) -> Raw:
        """Return the container's new list or map."""
        if self._is_reshaped:
            for member in self.entries:
                self._mend_references(member)
        return self._filled(self.held, None, 0)

    def roots(self, stored: Raw) -> Raw:
        reference = self.container.roots
        return self._listing(stored, reference, None) if reference and self._is_reshaped else stored

    def _new_keys(self) -> Iterator[tuple[Member, str]]:
        names = UniqueNames(str(it.node.key) for it in self.entries if it.node and it.entity is None)
        for member in self.entries:
            if (entity := member.entity) and member.part:
                is_named = self.container.keyed_by == "name" and member.part.id
                key = entity.name if is_named else entity.id
                if member.node is None or str(member.node.key) != key:
                    yield member, names.claim(key)

    @cached_property
    def _is_reshaped(self) -> bool:
        if not (self.container.parent or self.container.children or self.container.roots):
            return False
        edited = ((node, it) for node, it in self.by_node.items() if it.data is not node.data or it in self.keys)
        is_renamed = any(str(self._id(member)) != node.id for node, member in edited)
        return is_renamed or bool(self._arrivals) or len(self.by_node) < len(self.nodes)

    @cached_property
    def _keeps_indices(self) -> bool:
        """Where any value may point at any entry by its index, a deleted one leaves a null so that none shifts."""
        return any(points_by_index(node.data, self.container, self.layout) for node in self.nodes)

    def _has_moved(self, member: Member) -> bool:
        node = member.node
        return node is None or node.parent is not (member.parent and (member.parent.node or member.parent))

    def _filled(self, held: Raw, holder: Member | None, depth: int) -> Raw:
        if depth > _DEEPEST_NESTING and held is not value_at(
            holder and holder.node and holder.node.data, self.container.nested
        ):
            raise LevelError(f"Entities are parented more than {_DEEPEST_NESTING} deep, which a nested file can't hold")
        is_nested, items = bool(self.container.nested), list[tuple[Raw, Raw]]()
        stored = self._stored[holder.node if holder else None] if holder is None or holder.node else {}
        old = members(held)
        for key, item in old:
            node = stored.get(key)
            if node is None:
                items.append((key, item))
            elif (member := self.by_node.get(node)) and not (is_nested and self._has_moved(member)):
                items.append((self.keys.get(member, key), self._item(member, depth)))
            elif self._keeps_indices:
                items.append((key, None))
        for member in self._arrivals[holder] if is_nested else (it for it in self.entries if it.node is None):
            items.append((self.keys.get(member, member.node and member.node.key), self._item(member, depth)))
        if len(old) == len(items) and all(a is b and key == was for (key, a), (was, b) in zip(items, old, strict=True)):
            return held
        if not self.container.keyed_by:
            return [item for _, item in items]
        return Edited(held, items) if held else dict(items)

    def _item(self, member: Member, depth: int) -> RawMap:
        self.order.append(member)
        data, node, nested = member.data, member.node, self.container.nested
        if nested:
            stored = value_at(node.data, nested) if node else None
            if node is None and value_at(data, nested):  # It was modelled on an entry whose children stay there.
                empty: Raw = {} if self.container.keyed_by else []
                data = with_value(data, nested, empty) if self._siblings.all_have(nested) else without_key(data, nested)
            inner = self._filled(stored, member, depth + 1)
            if inner or has_key(data, nested):
                data = with_value(data, nested, value_at(data, nested) if inner is None else inner)
                # An engine that leaves the key out of its leaves gets that.
                data = data if inner or not stored or self._siblings.all_have(nested) else without_key(data, nested)
        if node and data is node.data:
            return Edited(node.item, node.item) if member in self.keys else node.item
        if self._filler:
            data = self._filler.filled(data, node.data if node else {}, member.id, partial(self._note, member))
        return folded(data, self.container, node.item if node else None, self._model_item, member.id)

    def _note(self, member: Member, sentence: str) -> None:
        if member.entity:
            self._context.note(member.entity, sentence)

    @cached_property
    def _siblings(self) -> Siblings:
        entries, example = [node.data for node in self.nodes], self.container.example
        return Siblings(entries or ([unfolded(example, self.container)] if example else []))

    @cached_property
    def _filler(self) -> ComponentFiller | None:
        style = self.container.components
        if style is None:
            return None
        return ComponentFiller(style, self._siblings.values, omits_defaults=self.layout.omit_defaults)

    @cached_property
    def _model_item(self) -> RawMap | None:
        """An entry with components shows how they are spelled."""
        at = self.container.components.at if self.container.components else ()
        other = self.container.example or (self.nodes[0].item if self.nodes else None)
        return next((node.item for node in self.nodes if value_at(node.data, at)), other)

    @cached_property
    def _indices(self) -> dict[Member, int]:
        stored = self._stored[None]
        nodes = (stored.get(key) for key, _ in members(self.held))
        kept = (node for node in nodes if node is None or node in self.by_node or self._keeps_indices)
        slots = [self.by_node.get(node) if node else None for node in kept]
        slots += (member for member in self.entries if member.node is None)
        return {member: index for index, member in enumerate(slots) if member}

    def _id(self, member: Member) -> Raw:
        part = member.part or self.layout.last_list_in(self.container)
        own = value_at(member.data, part.id)
        if self.container.keyed_by:
            return self.keys.get(member, member.node and member.node.key) if own is None else own
        if part.id:
            return own
        return self._indices.get(member) if self.layout.ids == "index" else value_at(member.data, part.name)

    def _name(self, member: Member, reference: Reference) -> str:
        return str(value_at(member.data, reference.target) if reference.target else self._id(member))

    def _spelled(self, member: Member, reference: Reference, like: Raw) -> Raw:
        id = value_at(member.data, reference.target) if reference.target else self._id(member)
        old = like.get(reference.item) if isinstance(like, dict) else like
        id = f"{reference.prefix}{id}" if reference.prefix or (old and isinstance(old, str)) else id
        return with_value(like if isinstance(like, dict) else {}, (reference.item,), id) if reference.item else id

    def _mend_references(self, member: Member) -> None:
        data, node, parent, children = member.data, member.node, self.container.parent, self.container.children
        if parent:
            stored = value_at(node.data, parent.keys) if node else None
            if member.parent is None:
                data = self._without_parent(data, parent) if self._has_moved(member) else data
            elif named_by(stored, parent) != self._name(member.parent, parent) and (
                stored or self._has_moved(member) or stored == 0
            ):
                like = next(filter(None, self._siblings.at(*parent.keys).values), None)
                data = with_value(data, parent.keys, self._spelled(member.parent, parent, like))
        if children:
            stored = value_at(node.data, children.keys) if node else None
            listing = self._listing(stored, children, member)
            if listing is not stored and (listing or has_key(data, children.keys)):
                data = with_value(data, children.keys, listing)
        member.data = data

    def _without_parent(self, data: RawMap, parent: Reference) -> RawMap:
        top = next((node.data for node in self.nodes if node.parent is None), self._siblings.example)
        if top is not None and not has_key(top, parent.keys):
            return without_key(data, parent.keys)
        value = value_at(top, parent.keys)
        if named_by(value, parent) in self._targets[parent]:  # The root is its own parent.
            value = _NO_PARENT.get(type(value))
        return with_value(data, parent.keys, value)

    @cached_property
    def _new_tops(self) -> list[Member]:
        """A layer that holds an entity is not its parent."""
        layers = [it for it in self._arrivals if it and it.entity is None] if self.container.nested else []
        return [member for holder in (None, *layers) for member in self._arrivals[holder]]

    def _listing(self, stored: Raw, reference: Reference, owner: Member | None) -> Raw:
        """Return a list or map of references without those that have left, and with those that have come."""
        known, items = self._targets[reference], list[tuple[Raw, Raw]]()
        for key, item in members(stored):
            node = known.get(named_by(item, reference))
            member = self.by_node.get(node) if node else None
            if node is None or (member and self._name(member, reference) == named_by(item, reference)):
                items += [] if member and self._has_moved(member) else [(key, item)]
            elif member and not self._has_moved(member):
                items.append((key, self._spelled(member, reference, item)))
        others = self._siblings.at(*reference.keys).values if owner else [stored]
        arrivals = self._arrivals[owner] if owner else self._new_tops
        like = next((item for listing in others for _, item in members(listing)), None) if arrivals else None
        # A map's keys say nothing, and need only differ.
        items += ((self._name(it, reference).replace("-", ""), self._spelled(it, reference, like)) for it in arrivals)
        is_map = isinstance(next(iter(others), None) if stored is None else stored, dict)
        if stored is not None and items == members(stored):
            return stored
        return Edited(stored or {}, items) if is_map else [item for _, item in items]
