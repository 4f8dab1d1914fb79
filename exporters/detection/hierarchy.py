"""Finds how entries name their parents and children, and how a scene lists those at the top."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.project.layouts import Keys, Reference, join_keys
from ...core.values import Raw, RawMap, spell
from ..engines.editing import members, value_at
from ..engines.layouts.ids import style_of
from ..engines.layouts.tree import named_by
from ..engines.layouts.words import CHILD_WORDS, PARENT_WORDS, has_word, words_in
from .signs import ID_WORDS, Findings, are_scalars, is_collection, maps_in, only_given, shortest
from .survey import Survey

ENTITY_WORDS = frozenset(("entity", "object", "node", "actor", "instance", "resource", "unique", "game", "scene"))

_WORDS_OF_A_PARENT_KEY = PARENT_WORDS | ID_WORDS | ENTITY_WORDS | {"name", "index", "ref"}
_LINK_WORDS = frozenset(
    ("target", "link", "next", "prev", "previous", "look", "follow", "sibling", "key", "door", "type", "model", "mesh")
)
_TOP_WORDS = frozenset(("root", "scene", "world"))
_ASSET_WORDS = frozenset(("materials", "meshes", "models", "textures", "assets", "resources", "prefabs"))
"""An asset is often called after the one entity that uses it."""
_PREFIX = re.compile(r"\S*[!:@#]\s+|[@#$*](?=\w)|")
_NOBODY = re.compile(rf"[^1-9a-e]*|-1|{2**32 - 1}|{2**64 - 1}|[nN]one")
"""What engines write for no entity: only zeros or all bits set, in any spelling."""
_DEEPEST = 3


class _Tally(NamedTuple):
    hits: int
    """The references that name another entry."""
    total: int
    """Those that name anything."""


class Hierarchy:
    def __init__(self, survey: Survey, ids: list[list[str]], taken: list[Keys], scenes: list[Raw]) -> None:
        """`ids` are what references may hold, for each entry of each scene."""
        self.survey, self.ids, self.scenes = survey, ids, scenes
        can_refer = not survey.nested and any(id != "None" for scene in ids for id in scene)
        free = [keys for keys in survey.places if can_refer and keys not in taken and len(keys) <= _DEEPEST]
        self.parent = next(filter(None, map(self._named_parent, free)), None)
        self.children = next(filter(None, map(self._children, free)), None)
        self._is_named = bool(self.parent or self.children)
        if not self._is_named:
            self.parent = next(filter(None, map(self._unnamed_parent, free)), None)

    @property
    def paths(self) -> list[Keys]:
        return [reference.keys for reference in (self.parent, self.children) if reference]

    def links(self) -> int:
        return sum(self._tally(reference).hits for reference in (self.parent, self.children) if reference)

    def pairs(self) -> Iterator[tuple[RawMap, RawMap]]:
        """Yield each child with its parent."""
        survey, reference = self.survey, self.parent or self.children
        for entry in survey.entries if survey.nested else ():
            yield from ((survey.unfolded(item), entry) for item in maps_in(value_at(entry, survey.nested)))
        if reference is None:
            return
        for scene, entries in enumerate(survey.entries_by_scene):
            by_id = dict(zip(self._targets(reference, scene), entries, strict=True))
            for index, id in self._named(reference, scene):
                if id and (other := by_id.get(id)) and other is not entries[index]:
                    yield (entries[index], other) if self.parent else (other, entries[index])

    def is_always_zero(self, *, has_counted_ids: bool) -> bool:
        """Tell whether all parents are 0 and that must mean none: the first entry has it too, or ids are numbers."""
        if self.parent is None or self.children:
            return False
        named = [row for scene in range(len(self.ids)) for row in self._named(self.parent, scene) if row[1]]
        return {id for _, id in named} == {"0"} and (has_counted_ids or (0, "0") in named)

    def findings(self, name: Keys) -> Findings:
        found, roots, children = Findings(), self._roots(), self.children
        if children and roots and not self._tally(children).hits:  # No entity has a child to show the spelling.
            children = replace(children, item=roots.item, prefix=roots.prefix)
        if self.parent:
            found.add("parent", _spelled(self.parent))
        if self.parent and not self._is_named:
            found.doubt("parent", "it holds other entries' ids, though it isn't called so")
        if children:
            found.add("children", _spelled(children))
        if roots:
            found.add("roots", _spelled(roots), "The scene lists the entities that have no parent.")
        elif self.links() and self._has_root(name):
            found.add("root", True, "A new entity without a parent goes under the first that has none.")
        for reference in filter(None, (self.parent, self.children)):
            hits, total = self._tally(reference)
            if hits < total:
                key = spell(join_keys(reference.keys))
                found.assumed.append(f"an id under {key} that no entry has stands for none ({total - hits} of {total})")
        return found

    def _named(self, reference: Reference, scene: int) -> Iterator[tuple[int, str | None]]:
        """Yield each id that an entry of a scene holds, with that entry's index."""
        for index, entry in enumerate(self.survey.entries_by_scene[scene]):
            value = value_at(entry, reference.keys)
            is_one = not is_collection(value) or (isinstance(value, dict) and reference.item in value)
            items = [value] if is_one else [item for _, item in members(value)]
            yield from ((index, named_by(item, reference)) for item in items)

    def _targets(self, reference: Reference, scene: int) -> list[str]:
        entries = self.survey.entries_by_scene[scene]
        return [str(value_at(entry, reference.target)) for entry in entries] if reference.target else self.ids[scene]

    def _tally(self, reference: Reference) -> _Tally:
        hits = misses = 0
        for scene in range(len(self.ids)):
            ids = self._targets(reference, scene)
            known = set(ids)
            others = [id for index, id in self._named(reference, scene) if id and id != ids[index]]
            hits += sum(id in known for id in others)
            misses += sum(id not in known and not _NOBODY.fullmatch(id) for id in others)
        return _Tally(hits, hits + misses)

    def _best(self, keys: Keys, items: list[Raw]) -> Reference | None:
        """Return the way of reading some references by which most name an entry."""
        first, style = next(iter(items), ""), self.survey.components
        # A reference in a component that has an id of its own may well hold another's such id.
        targets = [(*keys[:-1], style.id), ()] if style and style.id and len(keys) > 1 else [()]
        prefix = _PREFIX.match(first) if isinstance(first, str) else None
        prefixes = ["", prefix[0]] if prefix else [""]
        options = [Reference(keys, to, item, start) for to in targets for item in _items(first) for start in prefixes]
        tallies = {option: self._tally(option) for option in options}
        best = max(tallies, key=lambda option: tallies[option].hits, default=None)
        return best if best and 2 * tallies[best].hits >= tallies[best].total else None

    def _named_parent(self, keys: Keys) -> Reference | None:
        values, words = self.survey.given(keys), set(words_in(keys[-1]))
        is_named = words & PARENT_WORDS and words <= _WORDS_OF_A_PARENT_KEY
        if not is_named or any(isinstance(value, list | bool | float) for value in values):
            return None
        return self._best(keys, list(filter(None, values)))

    def _unnamed_parent(self, keys: Keys) -> Reference | None:
        """A link to any other entity looks the same, but few entries have one."""
        if len(keys) > 1 or has_word(keys[0], _LINK_WORDS) or not are_scalars(self.survey.given(keys)):
            return None
        if style_of(id for scene in self.ids for id in scene) == "numbers":  # Those are among each other by chance.
            return None
        count, (hits, total) = len(self.survey.entries), self._tally(Reference(keys))
        is_usual = len(self.survey.places[keys]) == count or 2 * hits >= count
        return Reference(keys) if is_usual and 0 < hits == total < count else None

    def _children(self, keys: Keys) -> Reference | None:
        values = self.survey.given(keys)
        if not (values and has_word(keys[-1], CHILD_WORDS) and all(map(is_collection, values))):
            return None
        return self._best(keys, [item for value in values for _, item in members(value)])

    def _tops(self, scene: int) -> list[int]:
        """Return the indices of a scene's entities that have no parent."""
        below: set[int] = set()
        if self.parent:
            known = set(own := self._targets(self.parent, scene))
            below |= {index for index, id in self._named(self.parent, scene) if id in known and id != own[index]}
        if self.children:
            named = {id for _, id in self._named(self.children, scene)}
            below |= {index for index, id in enumerate(self._targets(self.children, scene)) if id in named}
        entries = enumerate(self.survey.entries_by_scene[scene])
        return [index for index, entry in entries if index not in below and self.survey.is_entity(entry)]

    def _roots(self) -> Reference | None:
        wanted = {self.ids[0][index] for index in self._tops(0)}
        lists = _lists_in(self.scenes[0], self.survey.path) if self.survey.path else ()
        for keys, held in lists:
            if has_word(keys[-1], _ASSET_WORDS):
                continue
            if style_of(wanted) == "numbers" and not has_word(keys[-1], {*_TOP_WORDS, *CHILD_WORDS, "roots", "nodes"}):
                continue
            for item in _items(held[0]):
                reference = Reference(keys, (), item, _prefix_before(held[0], wanted))
                if {named_by(value, reference) for value in held} == wanted and _only_name(held, item):
                    return reference
        return None

    def _has_root(self, name: Keys) -> bool:
        scenes = enumerate(self.survey.entries_by_scene)
        firsts = [entries[tops[0]] for scene, entries in scenes if (tops := self._tops(scene))]
        titles = [(value_at(entry, name), value_at(entry, self.survey.type_key)) for entry in firsts]
        return bool(titles) and all(has_word(own, _TOP_WORDS) or has_word(type, _TOP_WORDS) for own, type in titles)


def _items(reference: Raw) -> list[str]:
    """Return the keys under which a reference could have its id. A bare id has the empty one."""
    if not isinstance(reference, dict):
        return [""]
    return [key for key, value in reference.items() if isinstance(value, str | int)]


def _only_name(held: list[Raw], item: str) -> bool:
    """References differ in nothing but whom they name. Rows with values of their own are a table."""
    rests = [[value for key, value in members(row) if key != item] for row in held]
    return all(rest == rests[0] and not any(map(is_collection, rest)) for rest in rests)


def _prefix_before(reference: Raw, ids: set[str]) -> str:
    if not isinstance(reference, str) or reference in ids:
        return ""
    return next((reference.removesuffix(id) for id in sorted(ids) if id and reference.endswith(id)), "")


def _lists_in(data: Raw, skipped: Keys, at: Keys = ()) -> Iterator[tuple[Keys, list[Raw]]]:
    for key, value in members(data) if len(at) < _DEEPEST else ():
        if (keys := (*at, str(key))) != skipped:
            if value and isinstance(value, list):
                yield keys, value
            yield from _lists_in(value, skipped, keys)


def _spelled(reference: Reference) -> Raw:
    table = {
        "key": join_keys(reference.keys),
        "to": reference.target and join_keys(reference.target),
        "item": reference.item,
        "prefix": reference.prefix,
    }
    return shortest(only_given(table))
