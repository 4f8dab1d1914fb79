"""Finds what entries are called: their ids, names and tags."""

from typing import NamedTuple

from ...core.project.layouts import Keys, join_keys, starts_with
from ...core.values import Value, spell
from ..engines.editing import value_at
from ..engines.layouts.ids import style_of
from ..engines.layouts.words import PARENT_WORDS, has_word, words_in
from .hierarchy import ENTITY_WORDS, Hierarchy
from .signs import ID_WORDS, TRANSFORM_WORDS, Findings, are_scalars, is_most
from .survey import Survey

_NAME_WORDS = ("name", "displayname", "entityname", "objectname", "label", "title", "tag")
_IDENTITY_WORDS = ID_WORDS | {
    "tag", "name", "info", "meta", "metadata", "header", "identity", "identifier", "properties", "props", "base",
}  # fmt: skip
_OTHERS_WORDS = PARENT_WORDS | {"asset", "mesh", "model", "material"}
"""An id under such a key is another thing's."""


class References(NamedTuple):
    findings: Findings
    taken: list[Keys]
    ids: str
    """The layout's `ids`."""
    hierarchy: Hierarchy


class _Identity(NamedTuple):
    id: Keys
    name: Keys
    unique: list[Keys]
    keyed_by: str = ""


def references_of(survey: Survey, scenes: list[Value]) -> References:
    identity = _identity(survey)
    own = [identity.id, identity.name]
    keys = [key for scene in survey.keys_by_scene for key in scene]
    style = style_of(keys if identity.keyed_by == "id" else survey.given(identity.id))
    is_known_by_key = identity.keyed_by == "id" or (identity.keyed_by == "name" and not identity.id)
    ids = survey.keys_by_scene if is_known_by_key else _texts_at(survey, identity.id or identity.name)
    hierarchy = Hierarchy(survey, ids, own, scenes)
    by_index, notes = _by_index(survey, identity, hierarchy, scenes), Findings()
    if by_index and by_index.is_always_zero(has_counted_ids=style in ("numbers", "random")):
        if not identity.id:  # Nothing shows what would stand there for a parent.
            notes.assumed.append(f"{_quoted(by_index)} is 0 for none, and is left as it is, since nothing has a parent")
            hierarchy = Hierarchy(survey, ids, own + by_index.paths, scenes)
        by_index = None
    if by_index:
        notes.assumed.append(f"a number under {_quoted(by_index)} is a place in the list, counted from 0, and no id")
        hierarchy, style = by_index, "index"
        identity = identity._replace(id=(), unique=list(filter(None, (identity.id, *identity.unique))))
    tags = _tags_key(survey)
    found = _spelled(identity, tags) | hierarchy.findings(identity.name) | notes
    if "roots" in found.keys and not (identity.id or identity.keyed_by or by_index):
        found.add("unique_names", True, "That list goes by names, so no two may be the same.")
    taken = list(filter(None, (*own, tags, *identity.unique, *hierarchy.paths)))
    return References(found, taken, style if style in ("uuid", "random", "index") else "text", hierarchy)


def _identity(survey: Survey) -> _Identity:
    id, *others = _id_keys(survey) or [()]
    name = _name_key(survey, id)
    # A second key for the name must not be copied from a sibling.
    others += (keys for keys in survey.top_places if name and keys not in (name, id) and _repeats(survey, keys, name))
    others += (keys for keys in survey.top_places if keys != id and _is_running_number(survey, keys))
    if not survey.is_map:
        return _Identity(id, name, others)
    are_keys_the_ids = survey.keys_by_scene == _texts_at(survey, id)
    if are_keys_the_ids:
        return _Identity(id, name, others, "id")
    if name or style_of(key for scene in survey.keys_by_scene for key in scene) != "text":
        return _Identity((), name, list(filter(None, (id, *others))), "id")
    return _Identity(id, name, others, "name")


def _is_running_number(survey: Survey, keys: Keys) -> bool:
    return words_in(keys[0]) in (("index",), ("idx",)) and len(survey.entries) > 1 and _is_unique(survey, keys)


def _repeats(survey: Survey, keys: Keys, name: Keys) -> bool:
    return words_in(keys[-1]) == words_in(name[-1]) and survey.places[keys] == survey.places[name]


def _by_index(survey: Survey, identity: _Identity, by_id: Hierarchy, scenes: list[Value]) -> Hierarchy | None:
    """Return the hierarchy if entries name each other by their places in the list."""
    if survey.is_map or survey.nested or by_id.links():
        return None
    by_index = Hierarchy(survey, survey.keys_by_scene, [identity.id, identity.name], scenes)
    has_nothing_else = not (identity.id or identity.name)
    return by_index if by_index.links() or (has_nothing_else and by_index.paths) else None


def _quoted(hierarchy: Hierarchy) -> str:
    return " or ".join(spell(join_keys(keys)) for keys in hierarchy.paths)


def _spelled(identity: _Identity, tags: Keys) -> Findings:
    found = Findings()
    if identity.keyed_by:
        found.add("keyed_by", identity.keyed_by, "They are a map, and this is what its keys are.")
    if identity.id:
        found.add("id", join_keys(identity.id))
    if identity.id and not has_word(identity.id[-1], ID_WORDS | ENTITY_WORDS):
        found.doubt("id", "its values look like ids, though it isn't called so")
    if unique := list(map(join_keys, identity.unique)):
        found.add("unique", unique, "A new entity gets a value of its own under each of these keys.")
    if identity.name:
        found.add("name", join_keys(identity.name))
    elif identity.keyed_by != "name":
        found.add("name", "", "Entities have no names.")
    if tags:
        found.add("tags", join_keys(tags))
    return found


def _texts_at(survey: Survey, keys: Keys) -> list[list[str]]:
    return [[str(value_at(entry, keys)) for entry in scene] for scene in survey.entries_by_scene]


def _tags_key(survey: Survey) -> Keys:
    def are_texts(value: Value) -> bool:
        return isinstance(value, list) and all(type(item) is str for item in value)

    named = (keys for keys in survey.top_places if words_in(keys[0]) == ("tags",))
    return next((keys for keys in named if all(map(are_texts, survey.given(keys)))), ())


def _is_the_entitys_own(keys: Keys, survey: Survey, holder_words: frozenset[str]) -> bool:
    """Tell whether a key says something of the entity, and not of a thing that it has."""
    at = survey.components.at if survey.components else ()
    holders = keys[len(at) : -1] if starts_with(keys, at) else keys[:-1]
    return len(holders) < 2 and all(has_word(key, holder_words) for key in holders)


def _id_keys(survey: Survey) -> list[Keys]:
    """Return the keys that are called like an id, the likeliest first. Without one, a key that only looks like it."""
    named, unnamed = [], []
    for keys, values in survey.places.items():
        is_components_own = survey.components and len(keys) > 1 and keys[-1] == survey.components.id
        if is_components_own or not _is_the_entitys_own(keys, survey, _IDENTITY_WORDS) or not _is_unique(survey, keys):
            continue
        words = set(words_in(keys[-1]))
        is_opaque = len(values) > 1 and style_of(values) in ("uuid", "hex", "random") and not words & _OTHERS_WORDS
        is_id_like = is_opaque or words & ID_WORDS or type(values[0]) is int
        if words and words <= ID_WORDS | ENTITY_WORDS and is_id_like:
            named.append((len(keys), not is_opaque, keys))
        elif is_opaque:
            unnamed.append(keys)
    ranked = [keys for *_, keys in sorted(named, key=lambda row: row[:2])]
    return ranked or sorted(unnamed, key=len)[:1]


def _is_unique(survey: Survey, keys: Keys) -> bool:
    """A hand-written file may repeat or leave out an id here and there."""
    values = survey.places[keys]
    if not are_scalars(values) or not is_most(len(values), len(survey.entries)):
        return False
    scenes = (filter(survey.is_entity, scene) for scene in survey.entries_by_scene)
    distinct = sum(len({value_at(entry, keys) for entry in scene} - {None}) for scene in scenes)
    return is_most(distinct, len(values))


def _name_key(survey: Survey, id: Keys) -> Keys:
    ranked = []
    for keys, values in survey.places.items():
        word = _name_word(keys)
        if word not in _NAME_WORDS or keys == id:
            continue
        is_text = all(isinstance(it, str | int | float | None) for it in values) and str in map(type, values)
        is_common = survey.is_usual(keys) or (word == "name" and len(keys) == 1)
        if is_text and is_common and _is_the_entitys_own(keys, survey, _IDENTITY_WORDS | TRANSFORM_WORDS):
            ranked.append((_NAME_WORDS.index(word), len(keys), len(keys[-1]), keys))
    return min(ranked)[-1] if ranked else ()


def _name_word(keys: Keys) -> str:
    """Return `tag` for `Tag`, and for `TagComponent.value`."""
    *holders, last = ("".join(word for word in words_in(key) if word != "component") for key in keys[-2:])
    return holders[0] if holders and last in ("value", "text") else last
