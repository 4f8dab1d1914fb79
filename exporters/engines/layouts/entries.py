"""Turns an entity into an entry: a new one like its siblings, or the stored one with only what has changed."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ....core import colors
from ....core.bulk import Memo
from ....core.comparing.poses import Pose
from ....core.geometry.numbers import is_integer
from ....core.geometry.rotations import IDENTITY
from ....core.model.fields import Field
from ....core.model.level import Entity, is_ref
from ....core.project.layouts import Container, EntityList, Keys, Layout, Slot, starts_with
from ....core.values import Raw, RawMap, same_value
from ....core.vectors import ONES, Vec3, vec3
from ..editing import (
    has_key,
    in_order_of,
    ordered_like,
    typed_like,
    updated,
    value_at,
    with_extras,
    with_value,
    without,
    without_key,
)
from ..losses import cannot_hold
from ..transforms import round_angle, scaled_size, upright_bounds
from .assets import Assets
from .context import Context
from .entities import component_id_paths, holds_model, is_component, list_title, read_color, rest_of, taken_paths
from .folding import unfolded
from .ids import IdMaker
from .placement import Speller, place_in, read_pose
from .siblings import Siblings
from .tree import Node, points_by_index


class Neighbours:
    """What one write of a level knows of the entries that its file has."""

    def __init__(self, layout: Layout, nodes: list[Node], assets: Assets) -> None:
        self.layout, self.assets = layout, assets
        self._nodes = nodes
        self.in_container: Memo[Container, Siblings] = Memo(self._in_container)
        self.in_list: Memo[EntityList, Siblings] = Memo(
            lambda part: Siblings(it.data for it in nodes if it.part is part)
        )
        self.other_ids: Memo[tuple[Container, Keys], IdMaker] = Memo(
            lambda place: IdMaker(self.in_container[place[0]].at(*place[1]).values)
        )

    @cached_property
    def ids(self) -> IdMaker:
        paths = {part.container: part.id for part in self.layout.lists if part.has_ids}
        nodes = [node for node in self._nodes if node.container in paths and node.id]
        found = (value_at(node.data, paths[node.container]) for node in nodes)
        models = (node.id if id is None else id for id, node in zip(found, nodes, strict=True))
        examples = (value_at(unfolded(it.example, it), keys) for it, keys in paths.items() if it.example)
        ids = IdMaker(models, self.layout.ids, next(examples, None))
        ids.taken.update(node.id for node in nodes)
        return ids

    def _in_container(self, container: Container) -> Siblings:
        entries = [node.data for node in self._nodes if node.container is container and node.part]
        return Siblings(entries or ([unfolded(container.example, container)] if container.example else []))


@dataclass(frozen=True)
class EntryWriter:
    entity: Entity
    part: EntityList
    context: Context
    neighbours: Neighbours
    stored: RawMap
    was: Entity | None
    """What `stored` was read as. None for a new entry."""
    original: Node | None = None
    """The entry that a new one is a copy of."""

    @cached_property
    def speller(self) -> Speller:
        siblings = self.neighbours.in_container[self.part.container]
        return Speller(self.neighbours.layout, self.part.transform, self.stored, siblings)

    def entry(self) -> RawMap:
        data = self._with_stored_places(self._rest()) if self.was else self._start()
        data = self._with_model(self._with_fields(self._with_transform(self._with_name(data))))
        if data is self.stored:
            return data
        if self.was is None:
            data = in_order_of(data, (path[0] for path in self._usual_order() if path))
            data = with_extras(data, typed_like(self.part.new_entry, None))
        data = self._with_own_transform(self._completed(self._with_other_ids(data)), data)
        data = ordered_like(data, self.original.data) if self.original else data
        if not self.neighbours.layout.typed_numbers:
            data = self.speller.siblings.spelled(data, self.stored)
        return self.stored if same_value(data, self.stored) else data

    def _rest(self) -> RawMap:
        """A light that changes its type must lose the component that marked the old one."""
        rest = rest_of(self.entity, self.part)
        if self.was is None and not any(has_key(rest, keys) for keys in self.part.has):
            others = (other for other in self.neighbours.layout.lists if other.kind == self.part.kind)
            rest = without(rest, [keys for other in others for keys in other.has if other.when != self.part.when])
        if self.was is None:
            typed: RawMap = typed_like(rest, None)
            return typed
        return updated(self.stored, rest_of(self.was, self.part), rest, keeps_types=True)

    def _start(self) -> RawMap:
        data, container = self._rest(), self.part.container
        if points_by_index(data, container, self.neighbours.layout):
            cause = "it shares other entries, such as components, with the entity that it is a copy of"
            self.context.note(self.entity, f"{cause}. Give it its own in the engine's editor")
        for keys in self.part.has:
            data = data if has_key(data, keys) else with_value(data, keys, {})
        for keys, value in self.part.match.items():
            data = with_value(data, keys, value)
        return with_value(data, self.part.id, self.neighbours.ids.typed(self.entity.id)) if self.part.id else data

    def _with_stored_places(self, data: RawMap) -> RawMap:
        """A component that was replaced or removed may have held more than the entity's components show."""
        if data is self.stored or self.was is None:
            return data
        fields = self.was.fields.keys() - ({"model"} if not self.entity.fields.get("model") else set())
        ids = component_id_paths(self.stored, self.part)
        paths = [path for path in taken_paths(self.stored, self.part, fields) if path not in ids]
        for path in (*paths, *self.part.has, *_leaves(self.part.new_entry), *ids):
            is_wanted = path not in ids or has_key(data, path[:-1])
            if is_wanted and has_key(self.stored, path) and not has_key(data, path):
                data = with_value(data, path, {} if path in self.part.has else value_at(self.stored, path))
        return data

    def _usual_order(self) -> Iterator[Keys]:
        part, spec, size = self.part, self.part.transform, self.context.kind(self.entity).size_field
        yield from (*part.match, part.id, part.name, spec.matrix, *spec.position.paths)
        yield from part.fields[size.name].paths if size and size.name in part.fields else ()
        yield from (*spec.rotation.paths, *spec.scale.paths, part.tags)
        yield from (path for slot in part.fields.values() for path in slot.paths)

    def _is_usual(self, slot: Slot) -> bool:
        """Tell whether a new entry has a value even at its default."""
        if self.neighbours.layout.omit_defaults:
            return False
        siblings, spec = self.neighbours.in_list[self.part], self.part.transform
        if not siblings.values and slot in (spec.rotation, spec.scale, Slot(self.part.tags)):
            siblings = self.speller.siblings
        return self.was is None and siblings.all_have(slot.axes[0] if slot.axes else self.speller.place(slot))

    def _without_default(self, data: RawMap, keys: Keys, *, is_default: bool) -> RawMap:
        return without_key(data, keys) if is_default and keys and self.neighbours.layout.omit_defaults else data

    def _with_name(self, data: RawMap) -> RawMap:
        entity, was, part = self.entity, self.was, self.part
        if entity.tags != was.tags if was else entity.tags or self._is_usual(Slot(part.tags)):
            data = with_value(data, part.tags, entity.tags)
            data = self._without_default(data, part.tags, is_default=not entity.tags)
        name, old = (it and (it.name if part.has_ids else it.id) for it in (entity, was))
        stem = "[^#]+" if part.label else re.escape(list_title(part))
        if name == old or re.fullmatch(rf"{stem}(#\d+)+(\.\d+)?", str(name)):
            return data
        if not part.name and part.container.keyed_by != "name" and self._is_name_missed():
            self.context.note(entity, cannot_hold(self.neighbours.layout, ["name"]))
        return with_value(data, part.name, name)

    def _is_name_missed(self) -> bool:
        """Only a file whose entries could all have had names of their own is worth the word."""
        entity, stem = self.entity, re.sub(r"\.\d+$", "", self.entity.name)
        is_given = stem != self.context.kind(entity).label and not (self.part.has_ids and entity.name == entity.id)
        is_copy = self.part.has_ids and stem in self.neighbours.ids.taken
        return is_given and not is_copy and any(part.is_automatic for part in self.neighbours.layout.lists)

    def _with_transform(self, data: RawMap) -> RawMap:
        entity, was, speller, spec = self.entity, self.was, self.speller, self.part.transform
        pose, old = Pose.of(entity), Pose.of(was) if was else None
        if self.original:
            stored, old = self.original.data, read_pose(self.original, spec, speller.layout)
            speller = replace(speller, stored=stored)
            data = _with_copies(data, stored, spec.paths)
        if pose == old:
            return data
        if spec.matrix:
            return speller.with_matrix(data, pose, is_only_moved=old is not None and old[1:] == pose[1:])
        if old is None or pose.position != old.position:
            data = speller.with_position(data, pose)
        unturned = None if spec.rotation.default else IDENTITY
        if pose.rotation != (old.rotation if old else unturned) or self._is_usual(spec.rotation):
            data = speller.with_rotation(data, pose)
            data = self._without_default(data, spec.rotation.keys, is_default=pose.rotation == unturned)
        if not speller.holds_scale(pose.scale):
            pose = pose._replace(scale=old.scale if old else ONES)
        if pose.scale != (old.scale if old else ONES) or self._is_usual(spec.scale):
            data = speller.with_scale(data, pose)
            data = self._without_default(data, spec.scale.keys, is_default=pose.scale == ONES)
        return data

    def _with_own_transform(self, completed: RawMap, given: RawMap) -> RawMap:
        """Where a key of the transform was added because the siblings have it, its value is still the entity's."""
        entity, spec = self.entity, self.part.transform
        scale = entity.scale if self.speller.holds_scale(entity.scale) else ONES
        pose = Pose(entity.position, entity.rotation, scale)
        for slot, write in (
            (spec.position, Speller.with_position),
            (spec.rotation, Speller.with_rotation),
            (spec.scale, Speller.with_scale),
        ):
            for keys in slot.paths:
                if has_key(completed, keys) and not has_key(given, keys) and not has_key(self.stored, keys):
                    # Only the siblings that have this key, since the slot may have others.
                    siblings = Siblings([it for it in self.speller.siblings.values if has_key(it, keys)])
                    completed = write(replace(self.speller, stored={}, siblings=siblings), completed, pose)
        return completed

    def _extents(self, entity: Entity, size: Field) -> Vec3:
        """What the transform can't say of a box goes into its size."""
        extents, spec = vec3(self.context.value(entity, size.name)), self.part.transform
        if not self.speller.holds_scale(entity.scale):
            held = self.was.scale if self.was else ONES
            extents = scaled_size(extents, vec3(new / (old or 1) for new, old in zip(entity.scale, held, strict=True)))
        return extents if spec.matrix or spec.rotation.paths else upright_bounds(extents, entity.rotation)

    def _with_fields(self, data: RawMap) -> RawMap:
        entity, was, kind = self.entity, self.was, self.context.kind(self.entity)
        for name, slot in self.part.fields.items():
            spec = kind.possible_fields[name]
            if name in kind.shape_fields:
                data = self._with_shape_field(data, slot, spec)
                continue
            value: Raw
            old: Raw
            if spec is kind.size_field:
                value, old = (it and list(self._extents(it, spec)) for it in (entity, was))
            else:
                value, old = (it and it.fields.get(name, spec.default) for it in (entity, was))
            if not same_value(value, old) if was else self._is_wanted(data, slot, spec, value):
                data = self._with_field(data, slot, spec, value)
        return data

    def _with_shape_field(self, data: RawMap, slot: Slot, spec: Field) -> RawMap:
        """A box writes none unless the engine wants it. A hull or a mesh is its box, for want of its triangles."""
        kind = self.context.kind(self.entity)
        value, old = (
            it.fields.get(spec.name, spec.default) if it and not kind.is_mesh(it.fields) else spec.default
            for it in (self.entity, self.was)
        )
        if same_value(value, old) and (self.was or slot.is_ours or not self._is_usual(slot)):
            return data
        if value is None or (slot.is_ours and value == spec.default):
            return without(data, slot.paths)
        return self._with_field(data, slot, spec, value)

    def _is_wanted(self, data: RawMap, slot: Slot, spec: Field, value: Raw) -> bool:
        if slot.default is not None and spec.name in self.entity.fields:  # The engine's default may be another.
            return True
        if not same_value(value, spec.default):
            return True
        if slot.is_ours:  # The engine's own value of another type stays.
            return not has_key(data, slot.keys)
        has_holder = len(slot.paths[0]) == 1 or has_key(data, slot.paths[0][:-1])
        return self._is_usual(slot) or (has_holder and spec.name in self.entity.fields)

    def _with_field(self, data: RawMap, slot: Slot, spec: Field, value: Raw) -> RawMap:
        speller = self.speller
        keys = speller.place(slot)
        model = speller.model(keys)
        model = value_at(self.part.new_entry, keys) if model is None else model
        if spec.type_problem(value) or (spec.is_link and slot.is_ours):
            return with_value(data, keys, value)
        if spec.is_link:
            return self._with_links(data, slot, spec, value)
        names = spec.axes
        if spec.is_set and is_integer(model):
            return with_value(data, keys, sum(1 << bit for bit, flag in enumerate(spec.values) if flag in value))
        if spec.has_parts and spec.axes:
            value = spec.completed(value)
        if spec.is_list:
            if spec.axes:
                value = [speller.spelled(item, names) for item in value]
            return with_value(data, keys, speller.fresh(value) if spec.is_decimal else value)
        if spec.is_color and read_color(model, names):
            has_alpha = isinstance(model, str) and not colors.from_hex(model)
            text = colors.to_hex(value if has_alpha else value[:3])
            return with_value(data, keys, text if isinstance(model, str) else int(text[1:], 16))
        if spec.axes:
            if spec.is_color and slot.factor > 1:
                value, slot = [round(part * slot.factor) for part in value], replace(slot, factor=1)
            return speller.with_vector(data, slot, value, names)
        if spec.is_decimal:
            value = round_angle(math.radians(value)) if slot.is_in_radians else value
            return speller.with_number(data, keys, value if slot.factor == 1 else round(value * slot.factor, 9))
        if slot.spellings:
            value = dict(slot.spellings).get(value, value)
        elif value in spec.values and is_integer(value_at(self.stored, keys)):
            value = spec.values.index(value)  # One that the file gave as a member's number stays a number.
        elif spec.is_path and isinstance(model, str) and "\\" in model:
            value = value.replace("/", "\\")
        return with_value(data, keys, typed_like(value, model))

    def _with_links(self, data: RawMap, slot: Slot, spec: Field, value: Raw) -> RawMap:
        ids, refs = self.neighbours.ids, [ref for ref in spec.items(value) if is_ref(ref)]
        targets = [ids.typed(ref["entity"]) for ref in refs]
        data = with_value(data, slot.level, refs[0]["level"] if refs else "")
        return with_value(
            data, slot.keys, targets if spec.is_list else next(iter(targets), None if ids.is_numeric else "")
        )

    def _with_model(self, data: RawMap) -> RawMap:
        model, kind = self.part.model, self.context.kind(self.entity)
        if model is None or not holds_model(self.part, kind):
            return data
        path = self.context.value(self.entity, "model")
        if self.was and path == self.was.fields.get("model", kind.fields["model"].default):
            return data
        # A copy has the rest of the component that its model was in.
        choices = [keys for keys in (model.slot.keys, *model.slot.others) if has_key(data, keys[:-1])]
        keys = self.speller.place(Slot(choices[0], others=tuple(choices[1:])) if choices else model.slot)
        if path:
            value = self.neighbours.assets.value_for(model, path, self.speller.siblings.at(*keys).values)
            return data if value is None else with_value(data, keys, value)
        if self.was and model.table:
            return without_key(data, keys)
        if self.was and len(keys) > 1 and (value_at(data, keys[:-1]) or {}).keys() <= {keys[-1]}:
            return without_key(data, keys[:-1])
        is_due = self.was or (len(keys) == 1 and not model.table and self._is_usual(model.slot))
        return with_value(data, keys, "") if is_due and not (self.was is None and has_key(data, keys)) else data

    def _with_other_ids(self, data: RawMap) -> RawMap:
        for path in () if self.was else self.part.unique:
            if not has_key(data, path):
                maker = self.neighbours.other_ids[self.part.container, path]
                data = with_value(data, path, maker.typed(maker.make(f"{self.entity.id} {path}")))
        return data

    def _completed(self, data: RawMap) -> RawMap:
        own, every = self.neighbours.in_list[self.part], self.speller.siblings
        if self.was:
            return every.completed(own.completed(data, self.stored, self._skips), self.stored, self._skips)
        siblings, style = own if own.values else every, self.part.container.components
        # Left to itself, the holder of components would come with those that all siblings have.
        if style and style.at and style.at[0] in siblings.common_keys and siblings.all_have(style.at):
            data = with_value(data, style.at, value_at(data, style.at) or {})
        completed = siblings.completed(data, None, self._skips)
        # What it looks like is for the entity to say.
        for asset in filter(None, (self.part.model, self.part.primitive)):
            keys = place_in(completed, asset.slot)
            if has_key(completed, keys) and not has_key(data, keys) and keys not in self._typed_by:
                is_text = isinstance(value_at(completed, keys), str) and not asset.table
                completed = with_value(completed, keys, "") if is_text else without_key(completed, keys)
        return completed

    @property
    def _typed_by(self) -> set[Keys]:
        """An entry needs a type that the engine knows, even if some types are shown as primitives."""
        part, marks = self.part, {keys for part in self.neighbours.layout.lists for keys in part.match}
        return marks | {part.label} if part.primitive and part.primitive.slot.keys == part.label else marks

    def _skips(self, keys: Keys) -> bool:
        """Tell whether a key that all siblings have is still not one to add: a component, its id, a cleared model."""
        style, model = self.part.container.components, self.part.model
        is_cleared = self.was and self.was.fields.get("model") and not self.entity.fields.get("model")
        if is_cleared and model and any(starts_with(path, keys) for path in model.slot.paths):
            return True
        is_in_component = bool(style and style.at and starts_with(keys, style.at))
        if style and style.id and keys[len(style.at) + 1 :] == (style.id,) and starts_with(keys, style.at):
            return True
        if self.neighbours.layout.omit_defaults and (is_in_component or keys in self.part.own_paths):
            return True
        if style is None or keys[:-1] != style.at:
            return False
        return is_component(self.speller.siblings.at(*keys).example, style.at) and keys not in self.part.container.paths


def _with_copies(data: RawMap, original: RawMap, paths: list[Keys]) -> RawMap:
    for keys in (keys for keys in paths if has_key(original, keys)):
        for holder in (keys[:depth] for depth in range(1, len(keys))):
            if isinstance(value_at(original, holder), list) and not has_key(data, holder):
                data = with_value(data, holder, [])  # Or an index would become a map's key.
        data = with_value(data, keys, typed_like(value_at(original, keys), None))
    return data


def _leaves(data: RawMap, at: Keys = ()) -> Iterator[Keys]:
    for key, value in data.items():
        yield from _leaves(value, (*at, key)) if value and isinstance(value, dict) else [(*at, key)]
