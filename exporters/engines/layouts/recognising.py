"""Tells whether a file is what a layout describes, and what is amiss if it nearly is."""

import difflib
from collections.abc import Iterator

from ....core.errors import ReadError
from ....core.project.layouts import Container, EntityList, Keys, Layout, join_keys
from ....core.values import Raw, RawMap
from ...values import KeyPath
from ..editing import has_key, members, part_at, value_at
from .folding import unfolded
from .numbers import axis_named
from .tree import Tree, shape_problem
from .words import CHILD_WORDS, PARENT_WORDS, POSITION_WORDS, has_word, words_in

_SAMPLE = 200


def scene_paths(root: Raw, layout: Layout) -> list[KeyPath]:
    """Return where a file's scenes are. Without several, the root is the one."""
    if layout.scenes is None or (isinstance(root, dict) and has_container(root, layout)):
        return [()]
    scenes = members(part_at(root, layout.scenes))
    keys = [key for key, scene in scenes if isinstance(scene, dict) and has_container(scene, layout)]
    paths: list[KeyPath] = [(*layout.scenes, key) for key in keys]
    return paths or [()]


def scenes_by_key(root: Raw, layout: Layout) -> dict[str, KeyPath]:
    """A place in a list passes to another scene when one goes, so there a name of its own is the key."""
    held = dict(members(part_at(root, layout.scenes))) if layout.scenes is not None else {}
    paths = list(filter(None, scene_paths(root, layout)))
    names = [value_at(held[path[-1]], layout.level_name) for path in paths]

    def key(place: object, name: Raw) -> str:
        is_own = isinstance(name, str) and name and not name.isdecimal() and names.count(name) == 1
        return str(name if is_own and isinstance(place, int) else place)

    return {key(path[-1], name): path for path, name in zip(paths, names, strict=True)}


def has_container(scene: Raw, layout: Layout) -> bool:
    return any(has_key(scene, it.path) if it.path else isinstance(scene, list | dict) for it in layout.containers)


def has_lists(scene: Raw, layout: Layout) -> bool:
    """Tell whether one of the layout's containers is there, and could be read."""
    present = (it for it in layout.containers if (has_key(scene, it.path) if it.path else scene is not None))
    return any(shape_problem(part_at(scene, container.path), container) is None for container in present)


def has_entries(scene: Raw, layout: Layout) -> bool:
    """Tell whether some entry has its place, and its id, where the layout says."""
    return any(
        _is_described(data, part)
        for container in layout.containers
        for data in _sample(part_at(scene, container.path), container)
        for part in layout.lists
        if part.container is container and not part.is_automatic
    )


def leaves_hierarchy_out(scene: Raw, layout: Layout) -> bool:
    """Tell whether entries have parents of which the layout knows nothing, so that it would misplace them."""
    flat = (container for container in layout.containers if not container.has_hierarchy)
    entries = (data for container in flat for data in _sample(part_at(scene, container.path), container))
    maps = (it for data in entries for it in (data, *data.values()) if isinstance(it, dict))
    return any(has_word(key, PARENT_WORDS | CHILD_WORDS) for it in maps for key in it if it[key])


def leaves_names_out(scene: Raw, layout: Layout) -> bool:
    """Tell whether all entries have a name, and none has it where the layout says."""
    part = layout.lists[0]
    entries = list(_sample(part_at(scene, part.container.path), part.container))

    def has_name(data: RawMap) -> bool:
        return any(words_in(key) == ("name",) for it in (data, *data.values()) if isinstance(it, dict) for key in it)

    return bool(entries) and all(has_name(data) and not has_key(data, part.name) for data in entries)


def _is_described(data: RawMap, part: EntityList) -> bool:
    places = [part.transform.matrix] if part.transform.matrix else part.transform.position.paths
    return any(has_key(data, keys) for keys in places) and (not part.id or has_key(data, part.id))


def _sample(held: Raw, container: Container) -> Iterator[RawMap]:
    for _, item in members(held)[:_SAMPLE]:
        if isinstance(item, dict):
            yield (data := unfolded(item, container))
            yield from _sample(value_at(data, container.nested), container)


def refuse_misspelt_keys(tree: Tree) -> None:
    """A transform's key that no entry has, beside one that nearly is it, would be written where the game won't look."""
    for part in tree.layout.lists:
        nodes = [node for node in tree.nodes[part.container] if node.part is part]
        spec = part.transform
        places = [[spec.matrix]] if spec.matrix else [it.paths for it in (spec.position, spec.rotation, spec.scale)]
        for paths in places if nodes and not part.is_automatic else ():
            if paths and not any(has_key(node.data, keys) for node in nodes for keys in paths):
                nearest = _nearest(paths[0], [node.data for node in nodes], part, is_place=paths is places[0])
                if nearest:
                    title = f"formats.{tree.layout.name}.lists.{part.title}"
                    cause = f'{title} looks for "{join_keys(paths[0])}", but no entry has it'
                    line = tree.document.line_of(nodes[0].path)
                    raise ReadError(f'{cause}. Did you mean "{join_keys(nearest)}"?', line)


def _nearest(keys: Keys, entries: list[RawMap], part: EntityList, *, is_place: bool) -> Keys | None:
    depth = next(depth for depth in range(len(keys)) if not any(has_key(it, keys[: depth + 1]) for it in entries))
    holders = [part_at(data, keys[:depth]) for data in entries]
    known = {path[: depth + 1] for path in (*part.own_paths, *(p for it in part.fields.values() for p in it.paths))}
    found = {key for holder in holders if isinstance(holder, dict) for key in holder}
    choices = {axis_named(key): key for key in sorted(found) if (*keys[:depth], key) not in known}
    close = difflib.get_close_matches(axis_named(keys[depth]), choices, n=1, cutoff=0.8)
    close += [word for word in POSITION_WORDS if word in choices and is_place]
    return (*keys[:depth], choices[close[0]], *keys[depth + 1 :]) if close else None
