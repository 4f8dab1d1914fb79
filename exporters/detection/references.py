"""Finds what entries are called, and how they name their parents and children."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.layouts import Keys, Reference, join_keys
from ...core.level import Value
from ..engines.editing import value_at
from ..engines.layouts.ids import style_of
from ..engines.layouts.tree import members, named_by
from ..engines.layouts.words import CHILD_WORDS, PARENT_WORDS, words_in
from .survey import ID_WORDS, Findings, Survey, is_most

_NAME_WORDS = ("name", "displayname", "entityname", "objectname", "label", "title", "tag")
_ENTITY_WORDS = frozenset(("entity", "object", "node", "actor", "instance", "resource", "unique", "game", "scene"))
_IDENTITY_WORDS = frozenset(("tag", "name", "id", "uuid", "info", "meta", "identity", "properties", "props", "base"))
_LINK_WORDS = frozenset(("target", "link", "next", "prev", "previous", "look", "follow", "sibling", "key", "door"))
_TOP_WORDS = frozenset(("root", "scene", "world"))
_OPAQUE = ("uuid", "hex", "random")


class References(NamedTuple):
    findings: Findings
    taken: list[Keys]
    ids: str
    """The layout's `ids`."""


def references_of(survey: Survey, scenes: list[Value]) -> References:
    found = Findings()
    id, *other_ids = list(_id_keys(survey)) or [()]
    name = _name_key(survey, id)
    keys = [str(key) for scene in survey.scenes for key, _ in scene]
    is_keyed_by_id = survey.is_map and (
        bool(name) or style_of(keys) != "text" or keys == [str(value_at(it, id)) for it in survey.entries]
    )
    if is_keyed_by_id and id and keys != [str(value_at(it, id)) for it in survey.entries]:
        id, other_ids = (), [id, *other_ids]
    if survey.is_map:
        found.add("keyed_by", "id" if is_keyed_by_id else "name", "They are a map, and this is what its keys are.")
    if id:
        found.add("id", join_keys(id))
    if other_ids := [it for it in other_ids if len(it) == 1]:
        found.add("unique", list(map(join_keys, other_ids)), "A new entity gets values of its own here too.")
    if name or "keyed_by" not in found.keys or is_keyed_by_id:
        found.add("name", join_keys(name) if name else "")
    tags = next((it for it in survey.places if len(it) == 1 and words_in(it[0]) == ("tags",)), ())
    if tags and all(isinstance(it, list) and all(type(tag) is str for tag in it) for it in survey.given(tags)):
        found.add("tags", join_keys(tags))
    scene_keys = [[str(key) for key, _ in scene] for scene in survey.scenes]
    ids = [[str(value_at(it, id or name)) for it in scene] for scene in survey.entries_by_scene]
    style = style_of(keys if is_keyed_by_id else survey.given(id))
    hierarchy = _Hierarchy(
        survey, scene_keys if survey.is_map and (is_keyed_by_id or not id) else ids, [id, name], scenes
    )
    if not (id or survey.is_map or survey.nested) and not hierarchy.links():
        by_index = _Hierarchy(survey, scene_keys, [name], scenes)
        hierarchy, style = (by_index, "index") if by_index.links() or not name else (hierarchy, style)
    found |= hierarchy.findings(name)
    is_used = style != "index" or "parent" in found.keys or "children" in found.keys
    taken = [id, name, tags, *other_ids, *(it.keys for it in (hierarchy.parent, hierarchy.children) if it)]
    return References(
        found, list(filter(None, taken)), style if is_used and style in ("uuid", "random", "index") else "text"
    )


def _is_the_entitys_own(keys: Keys, survey: Survey) -> bool:
    """Tell whether a key says something of the entity, and not of a thing that it has."""
    at = survey.components.at if survey.components else ()
    holders = keys[len(at) : -1] if keys[: len(at)] == at else keys[:-1]
    return all(_IDENTITY_WORDS.intersection(words_in(key)) for key in holders) and len(holders) < 2


def _id_keys(survey: Survey) -> Iterator[Keys]:
    ranked: list[tuple[tuple[int, ...], Keys]] = []
    for keys, values in survey.places.items():
        words = set(words_in(keys[-1]))
        if not (all(type(it) in (str, int) for it in values) and is_most(len(values), len(survey.entries))):
            continue
        distinct = sum(len({value_at(it, keys) for it in scene} - {None}) for scene in survey.entries_by_scene)
        is_named = bool(words) and words <= ID_WORDS | _ENTITY_WORDS
        is_opaque = (
            style_of(values) in _OPAQUE
            and len(values) > 1
            and not words & (PARENT_WORDS | {"asset", "mesh", "model", "material"})
        )
        is_components_own = survey.components and len(keys) > 1 and keys[-1] == survey.components.id
        is_plain = words & ID_WORDS or is_opaque or type(values[0]) is int
        if (
            is_most(distinct, len(values))
            and ((is_named and is_plain) or is_opaque)
            and not is_components_own
            and _is_the_entitys_own(keys, survey)
        ):
            ranked.append((not is_named, len(keys), not is_opaque, len(ranked), keys))
    return (keys for is_unnamed, *_, keys in sorted(ranked) if not is_unnamed or keys == min(ranked)[-1])


def _name_key(survey: Survey, id: Keys) -> Keys:
    ranked = []
    for keys, values in survey.places.items():
        word = "".join(it for it in words_in(keys[-1]) if it != "component")
        word = (
            "".join(it for it in words_in(keys[-2]) if it != "component")
            if word in ("value", "text") and len(keys) > 1
            else word
        )
        is_text = all(isinstance(it, str | int | float | None) for it in values) and any(
            type(it) is str for it in values
        )
        is_usual = 2 * len(values) >= len(survey.entries) or (word == "name" and len(keys) == 1)
        if word in _NAME_WORDS and is_text and is_usual and keys != id and _is_the_entitys_own(keys, survey):
            ranked.append((_NAME_WORDS.index(word), len(keys), keys))
    return min(ranked)[2] if ranked else ()


class _Hierarchy:
    def __init__(self, survey: Survey, ids: list[list[str]], taken: list[Keys], scenes: list[Value]) -> None:
        """`ids` are what references may hold, for each entry of each scene."""
        self.survey, self.ids, self.scenes = survey, ids, scenes
        free = [keys for keys in survey.places if keys not in taken and len(keys) <= 3 and not survey.nested]
        free = free if any(it != "None" for scene in ids for it in scene) else []
        self.parent = next(filter(None, (self._parent(keys, is_named=True) for keys in free)), None)
        self.children = next(filter(None, map(self._children, free)), None)
        if not (self.parent or self.children):
            self.parent = next(filter(None, (self._parent(keys, is_named=False) for keys in free)), None)

    def links(self) -> int:
        return sum(map(self._hits, filter(None, (self.parent, self.children))))

    def findings(self, name: Keys) -> Findings:
        found, tops = Findings(), self._tops()
        roots = self._roots(tops)
        children = self.children
        if children and roots and not self._hits(children):
            children = Reference(children.keys, children.target, roots.item, roots.prefix)
        for key, reference in (("parent", self.parent), ("children", children), ("roots", roots)):
            if reference:
                found.add(
                    key, _spelled(reference), "The scene lists the entities that have no parent." * (key == "roots")
                )
        if (self.parent or self.children) and not roots and self.links() and self._has_root(tops, name):
            found.add("root", True, "A new entity without a parent goes under the first that has none.")
        return found

    def _named(self, reference: Reference, scene: int) -> Iterator[tuple[int, str | None]]:
        """Yield each id that an entry of a scene holds, with that entry's index."""
        for index, entry in enumerate(self.survey.entries_by_scene[scene]):
            value = value_at(entry, reference.keys)
            is_one = not isinstance(value, list | dict) or (isinstance(value, dict) and reference.item in value)
            for item in [value] if is_one else (item for _, item in members(value)):
                yield index, named_by(item, reference)

    def _targets(self, reference: Reference, scene: int) -> list[str]:
        entries = self.survey.entries_by_scene[scene]
        return [str(value_at(entry, reference.target)) for entry in entries] if reference.target else self.ids[scene]

    def _counts(self, reference: Reference) -> tuple[int, int]:
        """Return how many references name another entry, and how many name anything."""
        hits = total = 0
        for scene in range(len(self.ids)):
            ids = self._targets(reference, scene)
            known = set(ids)
            for index, id in self._named(reference, scene):
                hits += id in known and id != ids[index]
                total += id not in (None, "", ids[index]) and (
                    id in known
                    or (
                        bool(re.search(r"[1-9a-e]", id or ""))
                        and id not in ("-1", "4294967295", "18446744073709551615", "none", "None")
                    )
                )
        return hits, total

    def _hits(self, reference: Reference) -> int:
        return self._counts(reference)[0]

    def _best(self, keys: Keys, items: list[Value]) -> Reference | None:
        """A reference in a component that has an id of its own may well hold another's such id."""
        first, style = next(iter(items), ""), self.survey.components
        inner = [key for key, it in first.items() if isinstance(it, str | int)] if isinstance(first, dict) else [""]
        prefix = found[0] if isinstance(first, str) and (found := re.match(r"\S*[!:@#]\s+|[@#$*](?=\w)", first)) else ""
        targets = [(*keys[:-1], style.id), ()] if style and style.id and len(keys) > 1 else [()]
        options = [Reference(keys, target, item, it) for target in targets for item in inner for it in {"", prefix}]
        best = max(options, key=self._hits, default=None)
        hits, total = self._counts(best) if best else (0, 1)
        return best if 2 * hits >= total else None

    def _parent(self, keys: Keys, *, is_named: bool) -> Reference | None:
        values, words = self.survey.given(keys), set(words_in(keys[-1]))
        if any(isinstance(it, list | bool | float) for it in values):
            return None
        if is_named:
            return (
                self._best(keys, list(filter(None, values)))
                if words & PARENT_WORDS and words <= PARENT_WORDS | ID_WORDS | _ENTITY_WORDS | {"name", "index", "ref"}
                else None
            )
        # Small numbers are among each other by chance, and few entries have a link.
        is_chance = style_of(id for scene in self.ids for id in scene) == "numbers"
        if (
            len(keys) > 1
            or is_chance
            or words & (_LINK_WORDS | {"type", "model", "mesh"})
            or not all(isinstance(it, str | int) for it in values)
        ):
            return None
        hits, total = self._counts(Reference(keys))
        is_usual = len(self.survey.places[keys]) == len(self.survey.entries) or 2 * hits >= len(self.survey.entries)
        return Reference(keys) if hits and hits == total < len(self.survey.entries) and is_usual else None

    def _children(self, keys: Keys) -> Reference | None:
        values = self.survey.given(keys)
        if not CHILD_WORDS.intersection(words_in(keys[-1])) or not all(isinstance(it, list | dict) for it in values):
            return None
        return self._best(keys, [item for value in values for _, item in members(value)]) if values else None

    def _tops(self) -> list[list[int]]:
        """Return the indices of each scene's entries that have no parent."""
        tops = []
        for scene, ids in enumerate(self.ids):
            below: set[int] = set()
            if self.parent:
                known = set(own := self._targets(self.parent, scene))
                below |= {at for at, id in self._named(self.parent, scene) if id in known and id != own[at]}
            if self.children:
                named = {id for _, id in self._named(self.children, scene)}
                below |= {at for at, id in enumerate(self._targets(self.children, scene)) if id in named}
            tops.append([index for index in range(len(ids)) if index not in below])
        return tops

    def _roots(self, tops: list[list[int]]) -> Reference | None:
        wanted = {self.ids[0][index] for index in tops[0]}
        for keys, held in _lists_in(self.scenes[0], self.survey.path):
            first = held[0]
            prefix = (
                first[: -len(found)]
                if isinstance(first, str) and (found := next((it for it in wanted if first.endswith(it) and it), ""))
                else ""
            )
            reference = Reference(
                keys, (), next(iter(first), "") if isinstance(first, dict) and len(first) == 1 else "", prefix
            )
            is_telling = style_of(wanted) != "numbers" or (_TOP_WORDS | CHILD_WORDS | {"roots", "nodes"}).intersection(
                words_in(keys[-1])
            )
            if is_telling and {named_by(item, reference) for item in held} == wanted:
                return reference
        return None

    def _has_root(self, tops: list[list[int]], name: Keys) -> bool:
        firsts = [entries[top[0]] for entries, top in zip(self.survey.entries_by_scene, tops, strict=True) if top]
        return bool(firsts) and all(_TOP_WORDS.intersection(words_in(value_at(entry, name))) for entry in firsts)


def _lists_in(data: Value, skipped: Keys, at: Keys = ()) -> Iterator[tuple[Keys, list[Value]]]:
    for key, value in members(data) if len(at) < 3 else ():
        if (keys := (*at, str(key))) != skipped and skipped:
            if value and isinstance(value, list):
                yield keys, value
            yield from _lists_in(value, skipped, keys)


def _spelled(reference: Reference) -> Value:
    options = {
        "to": reference.target and join_keys(reference.target),
        "item": reference.item,
        "prefix": reference.prefix,
    }
    given = {key: value for key, value in options.items() if value}
    return {"key": join_keys(reference.keys)} | given if given else join_keys(reference.keys)
