"""Gives entities other ids, and levels other names, without breaking the links to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..bulk import matched
from ..model.level import Entity, Level, Ref, is_ref, map_refs, refs_in
from ..model.links import GEOMETRY_SETTINGS
from ..project.settings import Project
from ..tiles.layer import without_cells
from ..values import Value, same_value

_NESTED = (list, dict)
_Signature = Callable[[Entity], Hashable]


def with_refs(entity: Entity, change: Callable[[Ref], Ref]) -> Entity:
    """Return the entity with `change` applied to each link. One without links is returned itself."""
    if not _holds_refs(entity.fields) and not _holds_refs(entity.components):
        return entity
    # Field by field, since a kind may have texts that are named "level" and "entity".
    fields = {name: map_refs(it, change) if isinstance(it, _NESTED) else it for name, it in entity.fields.items()}
    return replace(entity, fields=fields, components=map_refs(entity.components, change))


def with_level_refs(level: Level, change: Callable[[Ref], Ref]) -> Level:
    """A level's settings may hold links too, and so may the palettes of its layers."""
    return replace(
        level,
        settings=map_refs(level.settings, change),
        entities=[with_refs(entity, change) for entity in level.entities],
        layers=[layer | map_refs(without_cells(layer), change) for layer in level.layers],
    )


def refs_of(level: Level) -> Iterator[tuple[str, Ref]]:
    """Yield the links that `with_level_refs` changes, each after the id of its entity, if an entity holds it."""
    yield from ((entity.id, ref) for entity in level.entities for _, ref in entity.refs())
    yield from (("", ref) for ref in refs_in([level.settings, *map(without_cells, level.layers)]))


def _holds_refs(collection: Mapping[str, Value] | list[Value]) -> bool:
    for item in collection.values() if isinstance(collection, dict) else collection:
        if isinstance(item, _NESTED) and (is_ref(item) or _holds_refs(item)):
            return True
    return False


def redirect(level_name: str, ids: Mapping[str, str]) -> Callable[[Ref], Ref]:
    """Return a change that makes links into a level follow its entities to their new ids."""
    return lambda ref: (
        ref | {"entity": ids[ref["entity"]]} if ref["level"] == level_name and ref["entity"] in ids else ref
    )


def relabelled(level: Level, ids: Mapping[str, str]) -> Level:
    """Return the level with each id in `ids` replaced, in entities, parents and links."""
    if not ids:
        return level

    def relabel(entity: Entity) -> Entity:
        if entity.id in ids or entity.parent in ids:
            parent = entity.parent and ids.get(entity.parent, entity.parent)
            entity = replace(entity, id=ids.get(entity.id, entity.id), parent=parent)
        return entity

    return with_level_refs(replace(level, entities=list(map(relabel, level.entities))), redirect(level.name, ids))


@dataclass(frozen=True)
class LevelRename:
    level_ids: frozenset[str]
    """The level's id in Blender and in its file. They differ only in a format that has none."""
    old: str
    new: str
    only: Container[str] | None = None
    """If another level has the old name too: the entities that are this one's."""


def follow_renames(renames: Sequence[LevelRename]) -> Callable[[Level], Level]:
    """Return the change that renames make to any level. They happen at once, so two levels may swap names."""
    by_old = {rename.old: rename for rename in renames}

    def change(level: Level) -> Level:
        name = next((rename.new for rename in renames if level.id in rename.level_ids), level.name)

        def follow(ref: Ref) -> Ref:
            if ref["level"] == level.name:
                return ref | {"level": name}
            rename = by_old.get(ref["level"])
            is_meant = rename and (rename.only is None or ref["entity"] in rename.only)
            return ref | {"level": rename.new} if rename and is_meant else ref

        # A name means the same level even under keys that Levelsmith doesn't know.
        entities = [replace(it, extras=map_refs(it.extras, follow)) if it.extras else it for it in level.entities]
        renamed = replace(level, name=name, entities=entities, extras=map_refs(level.extras, follow))
        renamed = with_level_refs(renamed, follow)
        for key in renamed.settings.keys() & (*GEOMETRY_SETTINGS, "geometry_parts"):
            renamed.settings[key] = _geometry_name(renamed.settings[key], level.name, name)
        return renamed

    return change


def _geometry_name(path: Value, old: str, new: str) -> Value:
    """Only a .glb that export named after the level follows it. An engine may keep it in another folder."""
    if isinstance(path, list):
        return [_geometry_name(item, old, new) for item in path]
    if isinstance(path, str):
        folder, slash, name = path.rpartition("/")
        if name in (f"{old}.glb", f"{old}.tiles.glb"):
            return folder + slash + new + name.removeprefix(old)
        if folder == f"Meshes/{old}" and name.startswith("part_"):  # Helios takes a model for each material.
            return f"Meshes/{new}/{name}"
    return path


def list_name(entity: Entity) -> str | None:
    """An entry that has no name is called after its list and its index, as in `walls#3`. Return that list."""
    found = "#" in entity.name and re.fullmatch(r"(.+)#\d+", entity.name)
    return found[1] if found else None


def without_number(name: str) -> str:
    """Undo what `UniqueNames` does to a repeated name."""
    return re.sub(r"#\d+$", "", name)


def own_id(entity: Entity) -> str | None:
    """Return the id that an engine's file knows an entity by, unless that is only its name or its place."""
    return entity.id if without_number(entity.id) != without_number(entity.name) else None


def paired(
    old: Sequence[Entity], new: Sequence[Entity], *first: _Signature, known: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Match two versions of some entities whose ids say nothing: by name, then by place, then in their lists' order.

    The `known` pairs stay, and any other signatures are tried `first`. A signature of None matches nothing.
    """
    signatures: tuple[_Signature, ...] = (
        *first,
        lambda entity: (entity.name, entity.position),
        lambda entity: None if list_name(entity) else entity.name,
        lambda entity: (entity.kind, entity.position),
        list_name,
    )
    pairs = dict(known or {})
    for signature in signatures:
        taken = set(pairs.values())
        free = ((key, it.id) for it in new if it.id not in taken and (key := signature(it)) is not None)
        pairs.update(matched(((signature(it), it.id) for it in old if it.id not in pairs), free))
    return pairs


def lookalikes(
    old: Sequence[Entity], new: Sequence[Entity], pairs: Mapping[str, str], project: Project
) -> dict[str, str]:
    """Match entities that were both renamed and moved, given both versions whole and the `pairs` found so far.

    Equal contents alone are no proof, since any two new triggers have those. But a new entry goes last in its list, so
    one that stands before the same neighbour isn't new. And nobody sets the same unique values twice by chance.
    """
    if len(pairs) in (len(old), len(new)):
        return {}
    before = _clues(old, pairs, project)
    after = _clues(new, {id: id for id in pairs.values()}, project)
    return {id: after[clue] for clue, id in before.items() if clue in after}


def _clues(entities: Sequence[Entity], pairs: Mapping[str, str], project: Project) -> dict[Hashable, str]:
    """Return the ids of the unpaired entities, by each clue that fits one of them only."""
    kinds = {entity.kind for entity in entities if entity.id not in pairs}
    entities = [entity for entity in entities if entity.kind in kinds]
    contents = [repr((it.kind, it.scale, it.tags, it.fields, it.components, it.extras)) for it in entities]
    uses, neighbours = Counter(contents), {}
    found: defaultdict[Hashable, list[str]] = defaultdict(list)
    for entity, content in zip(reversed(entities), reversed(contents), strict=True):
        if entity.id in pairs:
            neighbours[entity.kind] = pairs[entity.id]
            continue
        if entity.kind in neighbours:
            found[content, neighbours[entity.kind]].append(entity.id)
        defaults = project.kind(entity.kind).defaults
        is_set_up = entity.tags or entity.extras or not same_value(defaults | entity.fields, defaults)
        if is_set_up and uses[content] == 1:
            found[content].append(entity.id)
    return {clue: ids[0] for clue, ids in found.items() if len(ids) == 1}


class UniqueNames:
    """Hands out each name once, and `Name#2`, `Name#3` and so on after that."""

    def __init__(self, taken: Iterable[str] = (), mark: str = "#") -> None:
        self.taken, self._mark = set(taken), mark
        self._last: dict[str, int] = {}

    def claim(self, name: str) -> str:
        unique = name
        while unique in self.taken:
            self._last[name] = self._last.get(name, 1) + 1
            unique = f"{name}{self._mark}{self._last[name]}"
        self.taken.add(unique)
        return unique
